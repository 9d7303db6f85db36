//! The `.atlas` files of libGDX and Spine, in both the legacy and the current spelling.
//!
//! A file is a series of sections: a name, then `key: value` lines. A section with a position is
//! a region and any other is a page, so a stray or lost blank line does no harm.

use glam::{BVec2, IVec2};
use tempora_sprite::{Filter, Rotation};

use super::builder::SheetBuilder;
use super::pages::AtlasPage;
use super::{numbered, numbers};
use crate::error::{LoadError, Result, malformed, quoted};
use crate::{Format, ImportedClip, ImportedFrame, Place, text};

const KEYS: [&str; 13] = [
    "xy", "bounds", "size", "orig", "offset", "offsets", "rotate", "index", "split", "pad",
    "filter", "pma", "scale",
];

pub(super) fn is_atlas(text: &str) -> bool {
    lines(text).any(|line| matches!(line.entry(), Some(("xy" | "bounds" | "size", _))))
}

pub(super) fn read(builder: &mut SheetBuilder<'_>, text: &str) -> Result<Format> {
    let is_only_page =
        sections(text).flatten().filter(|section| !section.is_region()).take(2).count() == 1;
    let mut page = None;
    let mut indexed = Vec::new();
    for section in sections(text) {
        let section = section?;
        let at_name = |error| section.name.locate(error);
        if !section.is_region() {
            let [scale] = section.numbers("scale")?.unwrap_or([1.0]);
            let density = numbers::density(scale).map_err(at_name)?;
            page = Some((add_page(builder, &section, is_only_page).map_err(at_name)?, density));
            continue;
        }
        let no_page =
            || at_name(LoadError::malformed("a region comes before any page's image name"));
        let (page, density) = page.ok_or_else(no_page)?;
        let frame = add_region(builder, &section, page).map_err(at_name)?;
        builder.sheet.frames[frame].density = density;
        if let Some([index]) = section.numbers("index")?.filter(|[index]| *index >= 0.0) {
            indexed.push((index as u64, frame));
        }
    }

    let named = |&(index, frame): &(u64, usize)| (&*builder.sheet.frames[frame].name, index, frame);
    for sequence in numbered::group(indexed.iter().map(named)) {
        builder.add_clip(ImportedClip::new(sequence.name.clone(), sequence.indices()))?;
    }
    Ok(Format::LibGdx)
}

fn add_page(
    builder: &mut SheetBuilder<'_>,
    section: &Section<'_>,
    is_only_page: bool,
) -> Result<usize> {
    let name = section.name.text;
    let is_image = numbered::without_extension(name) != name;
    if !is_image && !section.follows_gap {
        let message = format_args!("the region {} has no `bounds` or `xy`", quoted(name));
        return Err(LoadError::malformed(message));
    }
    // The first filter is for shrinking and the second for enlarging.
    let is_linear = section.value("filter").is_some_and(|(_, filters)| {
        filters.rsplit(',').next().is_some_and(|last| last.to_ascii_lowercase().contains("linear"))
    });
    let premultiplied = section.value("pma").map_or(Ok(false), |(line, text)| {
        numbers::parse_flag(text)
            .ok_or_else(|| line.locate(numbers::unexpected("pma", text, "true or false")))
    })?;
    let size = section.numbers("size")?.map(|[width, height]| numbers::size(width, height));
    builder.add_atlas_page(&AtlasPage {
        name,
        size: size.transpose()?,
        filter: if is_linear { Filter::Linear } else { Filter::Nearest },
        premultiplied,
        is_only_page,
    })
}

fn add_region(builder: &mut SheetBuilder<'_>, section: &Section<'_>, page: usize) -> Result<usize> {
    let bounds =
        match (section.numbers("bounds")?, section.numbers("xy")?, section.numbers("size")?) {
            (Some(bounds), ..) => bounds,
            (_, Some([x, y]), Some([width, height])) => [x, y, width, height],
            _ => return Err(LoadError::malformed("the region has `xy` but no `size`")),
        };
    let (rotation, flip) = orientation(section)?;
    let name = text::name(section.name.text);
    let mut frame = ImportedFrame::new(name.clone(), page, numbers::turned_rect(bounds, rotation)?);
    frame.rotation = rotation;
    frame.flip = flip;

    let [left, bottom, width, height] = match section.numbers("offsets")? {
        Some(offsets) => offsets,
        None => {
            let [left, bottom] = section.numbers("offset")?.unwrap_or([0.0; 2]);
            let [width, height] = section.numbers("orig")?.unwrap_or([0.0; 2]);
            [left, bottom, width, height]
        }
    };
    let (kept, untrimmed) = (frame.trimmed_size(), numbers::untrimmed_size(width, height)?);
    frame.source_size = if untrimmed.max_element() > 0 { untrimmed } else { kept };
    let offset = numbers::offset(left, bottom)?;
    // The offset is from the bottom left, and ours is from the top left.
    frame.trim_offset = IVec2::new(offset.x, frame.source_size.y as i32 - offset.y - kept.y as i32);

    let size = frame.source_size;
    let index = builder.add_frame(frame)?;
    let split = section.numbers::<4>("split")?;
    // A side whose padding is -1 is padded by its border.
    let or_split = |pad: [f64; 4]| {
        std::array::from_fn(|side| split.filter(|_| pad[side] < 0.0).unwrap_or(pad)[side])
    };
    for (sides, suffix) in [(split, ""), (section.numbers("pad")?.map(or_split), " pad")] {
        if let Some([left, right, top, bottom]) = sides {
            let borders = [left, top, right, bottom].map(|border| border.max(0.0));
            let center = numbers::inside_borders(size, borders)?;
            builder.add_nine_slice(format!("{name}{suffix}").into(), index, center);
        }
    }
    Ok(index)
}

/// `rotate` is a flag for a quarter turn anticlockwise, or that direction's degrees.
fn orientation(section: &Section<'_>) -> Result<(Rotation, BVec2)> {
    let (line, text) = section.value("rotate").unwrap_or((section.name, "false"));
    let degrees = numbers::parse_flag(text).map(|turned| if turned { 90.0 } else { 0.0 });
    match degrees.or_else(|| numbers::parse(text)) {
        Some(0.0) => Ok((Rotation::None, BVec2::FALSE)),
        Some(90.0) => Ok((Rotation::Anticlockwise, BVec2::FALSE)),
        Some(180.0) => Ok((Rotation::None, BVec2::TRUE)),
        Some(270.0) => Ok((Rotation::Clockwise, BVec2::FALSE)),
        _ => Err(line.locate(numbers::unexpected("rotate", text, "true, false, 90, 180 or 270"))),
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn entry(self) -> Option<(&'a str, &'a str)> {
        // The colon in `C:\art\hero.png` does not make it an entry.
        let is_path =
            |(key, value): &(&str, &str)| key.len() == 1 && value.starts_with(['\\', '/']);
        let (key, value) = self.text.split_once(':').filter(|entry| !is_path(entry))?;
        Some((key.trim(), value.trim()))
    }

    fn locate(self, error: LoadError) -> LoadError {
        error.at(Place::Text { line: self.number, column: self.indent + 1 })
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines()).map(|(number, line)| {
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        Line { number, indent, text: line.trim() }
    })
}

struct Section<'a> {
    name: Line<'a>,
    /// Whether it is the first, or comes after a blank line, as pages do.
    follows_gap: bool,
    /// The line and value of each of [`KEYS`].
    values: [Option<(Line<'a>, &'a str)>; KEYS.len()],
}

impl<'a> Section<'a> {
    fn is_region(&self) -> bool {
        self.value("xy").or(self.value("bounds")).is_some()
    }

    fn value(&self, key: &str) -> Option<(Line<'a>, &'a str)> {
        self.values[KEYS.iter().position(|known| *known == key)?]
    }

    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>> {
        let Some((line, text)) = self.value(key) else { return Ok(None) };
        let parsed: Option<Vec<_>> = text.splitn(N + 1, ',').map(numbers::parse).collect();
        parsed.and_then(|parsed| parsed.try_into().ok()).map(Some).ok_or_else(|| {
            let expected = if N == 1 { "a number".to_owned() } else { format!("{N} numbers") };
            line.locate(numbers::unexpected(key, text, &expected))
        })
    }
}

fn sections(text: &str) -> impl Iterator<Item = Result<Section<'_>>> {
    let is_name = |line: &Line<'_>| !line.text.is_empty() && line.entry().is_none();
    // Entries before the first page are a header that nothing here needs.
    let mut lines = lines(text).skip_while(move |line| !is_name(line)).peekable();
    let mut follows_gap = true;
    std::iter::from_fn(move || {
        let mut section = Section { name: lines.next()?, follows_gap, values: [None; KEYS.len()] };
        follows_gap = false;
        while let Some(line) = lines.next_if(|line| !is_name(line)) {
            follows_gap = line.text.is_empty();
            let Some((key, value)) = line.entry() else { continue };
            let Some(slot) = KEYS.iter().position(|known| key.eq_ignore_ascii_case(known)) else {
                continue;
            };
            if section.values[slot].replace((line, value)).is_some() {
                return Some(Err(line.locate(malformed!(
                    "{} has `{key}` twice; a region's name may be missing, or contain a colon",
                    quoted(section.name.text)
                ))));
            }
        }
        Some(Ok(section))
    })
}
