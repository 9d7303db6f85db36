//! The text form, which has a tag on each line, and the XML form, which has an element for each.

use glam::vec2;
use tempora_sprite::Filter;

use super::{CHARSETS, Channels, Character, Description};
use crate::error::{LoadError, Result, malformed};
use crate::import::attributes::Attributes;
use crate::import::builder::SheetBuilder;
use crate::import::numbers;
use crate::import::xml::{self, Node};
use crate::{Format, Place, limits};

pub(in crate::import) fn is_text(text: &str) -> bool {
    const LINES_SEARCHED: usize = 16;
    text.lines().take(LINES_SEARCHED).map(split_line).any(|(tag, attributes)| {
        let is = |name: &str, key| tag.eq_ignore_ascii_case(name) && attributes.text(key).is_some();
        is("info", "size") || is("common", "lineHeight")
    })
}

pub(in crate::import) fn read_text(builder: &mut SheetBuilder<'_>, text: &str) -> Result<Format> {
    let mut font = Description::default();
    for (line, number) in text.lines().zip(1..) {
        let (tag, attributes) = split_line(line);
        let here = |error: LoadError| error.at(Place::Text { line: number, column: 1 });
        font.add_tag(tag, &attributes).map_err(here)?;
    }
    font.build(builder)
}

pub(in crate::import) fn read_xml(builder: &mut SheetBuilder<'_>, text: &str) -> Result<Format> {
    let mut font = Description::default();
    xml::walk(text, |node| match node {
        Node::Element { start, .. } => {
            let tag = start.local_name();
            font.add_tag(&String::from_utf8_lossy(tag.as_ref()), &Attributes::of(start)?)
        }
        Node::Comment(_) => Ok(()),
    })?;
    font.build(builder)
}

/// Splits `tag key=1 other="a b"`.
fn split_line(line: &str) -> (&str, Attributes) {
    fn word(text: &str) -> (&str, &str) {
        let text = text.trim_start();
        text.split_once(char::is_whitespace).unwrap_or((text, ""))
    }
    let ((tag, mut rest), mut pairs) = (word(line), Vec::new());
    while let Some((before, after)) = rest.split_once('=') {
        let value;
        (value, rest) = match after.trim_start().strip_prefix('"') {
            // Nothing is escaped, so in `letter="""` only the last quote ends the value.
            Some(quoted) => {
                let ends = |&end: &usize| !quoted[end + 1..].starts_with('"');
                let end = quoted.match_indices('"').map(|(end, _)| end).find(ends);
                end.map_or((quoted, ""), |end| (&quoted[..end], &quoted[end + 1..]))
            }
            // A key may have no value, as in `charset= unicode=1`.
            None if word(after).0.contains('=') => ("", after),
            None => word(after),
        };
        let key = before.split_whitespace().next_back().unwrap_or_default();
        pairs.push((key.as_bytes().to_vec(), value.to_owned()));
        // No tag has half as many, and a line of endless `=` must not take for ever.
        if pairs.len() == limits::NESTING {
            break;
        }
    }
    (tag, Attributes(pairs))
}

impl Description {
    fn add_tag(&mut self, tag: &str, attributes: &Attributes) -> Result<()> {
        let or_zero = |key| attributes.number_or_zero(key);
        let id = |key| match attributes.required(key)? {
            id if id.fract() == 0.0 => Ok(id as i64),
            id => Err(numbers::unexpected(key, &id.to_string(), "a whole number")),
        };
        let length = |key| match attributes.required(key)? {
            length if length.abs() <= limits::SIDE.into() => Ok(length as f32),
            _ => Err(LoadError::over_limit(format_args!("`{key}`"), limits::SIDE)),
        };
        match tag.to_ascii_lowercase().as_str() {
            "info" => {
                let name = attributes.text("charset").unwrap_or_default();
                let charset = CHARSETS.iter().find(|it| it.1.eq_ignore_ascii_case(name));
                let is_unicode = attributes.flag("unicode")?;
                self.code_page = charset.filter(|_| !is_unicode).map(|it| it.2);
                let is_smooth = attributes.flag("smooth")? || or_zero("aa")? > 1.0;
                self.filter = if is_smooth { Filter::Linear } else { Filter::Nearest };
            }
            "common" => {
                self.line_height = Some(length("lineHeight")?);
                self.page_size = Some(numbers::size(or_zero("scaleW")?, or_zero("scaleH")?)?);
                let is_packed = attributes.flag("packed")?;
                self.channels = Channels { is_packed, alpha: or_zero("alphaChnl")? as u8 };
            }
            "page" => {
                let file =
                    attributes.text("file").ok_or_else(|| malformed!("`file` is missing"))?;
                self.pages.insert(id("id")?, file.to_owned());
            }
            "chars" => self.count = or_zero("count")? as usize,
            "char" => {
                let [x, y, width, height] =
                    ["x", "y", "width", "height"].map(|key| attributes.required(key));
                self.add_character(Character {
                    id: id("id")?,
                    rect: numbers::rect([x?, y?, width?, height?])?,
                    offset: vec2(length("xoffset")?, length("yoffset")?),
                    advance: length("xadvance")?,
                    page: or_zero("page")? as i64,
                    channel: or_zero("chnl")? as u8,
                })?;
            }
            "kerning" => self.add_kerning(id("first")?, id("second")?, length("amount")?)?,
            "distancefield" => {
                let message = "this font is a distance field; export it as plain glyphs";
                return Err(LoadError::unsupported(message));
            }
            _ => {}
        }
        Ok(())
    }
}
