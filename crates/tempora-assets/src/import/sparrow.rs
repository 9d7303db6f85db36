//! Sparrow and Starling XML, as Adobe Animate and TexturePacker write it.

use std::collections::HashMap;

use glam::{BVec2, DVec2, IVec2};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use tempora_sprite::{Filter, Rotation};

use super::builder::SheetBuilder;
use super::numbered::Numbering;
use super::pages::AtlasPage;
use super::{numbered, numbers};
use crate::error::{LoadError, Result, malformed, quoted};
use crate::{Format, ImportedFrame, Place, limits, text};

pub(super) fn read(builder: &mut SheetBuilder<'_>, text: &str) -> Result<Format> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut atlas = Atlas::default();
    let mut depth = 0;
    builder.numbering = Numbering::Unknown;
    loop {
        let start = reader.buffer_position() as usize;
        let here = |error: LoadError| error.at(Place::in_text(text, start));
        match reader.read_event().map_err(|error| here(LoadError::malformed(error)))? {
            Event::Start(_) if depth == limits::NESTING => {
                return Err(here(LoadError::over_limit("the depth of nesting", limits::NESTING)));
            }
            Event::Start(element) => {
                atlas.open(builder, &element, depth).map_err(here)?;
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => {
                return Err(here(LoadError::malformed("the XML is cut short")));
            }
            Event::Eof => return atlas.set_pivots(builder).map(|()| Format::Sparrow),
            Event::Comment(comment) => {
                let named = Numbering::of_tool(&String::from_utf8_lossy(&comment));
                builder.numbering = named.unwrap_or(builder.numbering);
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Atlas {
    page: usize,
    /// The pivot that each frame gives, in pixels.
    pivots: Vec<Option<DVec2>>,
}

impl Atlas {
    fn open(
        &mut self,
        builder: &mut SheetBuilder<'_>,
        element: &BytesStart<'_>,
        depth: usize,
    ) -> Result<()> {
        let tag = element.local_name();
        let is = |name: &str| tag.as_ref().eq_ignore_ascii_case(name.as_bytes());
        match depth {
            0 if is("TextureAtlas") => self.add_page(builder, &Attributes::of(element)?),
            0 => Err(LoadError::unsupported(format_args!(
                "this XML is not a Sparrow atlas: its root is {}, not \"TextureAtlas\"",
                quoted(&String::from_utf8_lossy(tag.as_ref()))
            ))),
            _ if is("SubTexture") => self.add_frame(builder, &Attributes::of(element)?),
            1 if is("sprite") => Err(LoadError::unsupported(
                "this is TexturePacker's generic XML; export it as Sparrow or JSON",
            )),
            _ => Ok(()),
        }
    }

    fn add_page(&mut self, builder: &mut SheetBuilder<'_>, attributes: &Attributes) -> Result<()> {
        let size = attributes.number("width")?.zip(attributes.number("height")?);
        self.page = builder.add_atlas_page(&AtlasPage {
            name: attributes.text("imagePath").unwrap_or_default(),
            size: size.map(|(width, height)| numbers::size(width, height)).transpose()?,
            filter: Filter::Linear,
            premultiplied: false,
            is_only_page: builder.sheet.pages.is_empty(),
        })?;
        Ok(())
    }

    fn add_frame(&mut self, builder: &mut SheetBuilder<'_>, attributes: &Attributes) -> Result<()> {
        let or_zero = |key| attributes.number(key).map(Option::unwrap_or_default);
        let required =
            |key| attributes.number(key)?.ok_or_else(|| malformed!("`{key}` is missing"));
        let name = text::name(attributes.text("name").unwrap_or_default());
        // The first version of the format has `w` and `h`.
        let side = |key, short| {
            let is_short = attributes.text(key).is_none() && attributes.text(short).is_some();
            required(if is_short { short } else { key })
        };
        let rect = [required("x")?, required("y")?, side("width", "w")?, side("height", "h")?];
        let mut frame = ImportedFrame::new(name, self.page, numbers::rect(rect)?);
        if attributes.flag("rotated")? {
            frame.rotation = Rotation::Clockwise;
        }

        let kept = frame.trimmed_size();
        let untrimmed = numbers::untrimmed_size(or_zero("frameWidth")?, or_zero("frameHeight")?)?;
        frame.source_size = if untrimmed.min_element() > 0 { untrimmed } else { kept };
        let offset = -numbers::offset(or_zero("frameX")?, or_zero("frameY")?)?;
        frame.flip = BVec2::new(attributes.flag("flipX")?, attributes.flag("flipY")?);
        let mirrored = frame.source_size.as_ivec2() - kept.as_ivec2() - offset;
        frame.trim_offset = IVec2::select(frame.flip, mirrored, offset);

        self.pivots.push(match (attributes.number("pivotX")?, attributes.number("pivotY")?) {
            (None, None) => None,
            (x, y) => Some(DVec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))),
        });
        builder.add_frame(frame).map(drop)
    }

    /// Animate writes a pivot on a clip's first frame only, so each holds until the clip's next.
    fn set_pivots(mut self, builder: &mut SheetBuilder<'_>) -> Result<()> {
        let mut latest = HashMap::new();
        let names = numbered::split_all(&builder.sheet.frames, builder.numbering);
        for (pivot, (clip, number)) in self.pivots.iter_mut().zip(names) {
            if number.is_some() {
                let latest = latest.entry(clip).or_insert(None);
                *pivot = pivot.or(*latest);
                *latest = *pivot;
            }
        }
        for (index, (frame, pivot)) in builder.sheet.frames.iter_mut().zip(self.pivots).enumerate()
        {
            if let Some(pixels) = pivot.filter(|_| frame.source_size.min_element() > 0) {
                let share = pixels / frame.source_size.as_dvec2();
                let at_frame =
                    |error: LoadError| error.at(Place::entry("frame", index, &frame.name));
                frame.pivot = Some(numbers::pivot(share.x, share.y).map_err(at_frame)?);
            }
        }
        Ok(())
    }
}

struct Attributes(Vec<(Vec<u8>, String)>);

impl Attributes {
    fn of(element: &BytesStart<'_>) -> Result<Self> {
        let pairs = element.attributes().map(|attribute| {
            let attribute = attribute.map_err(LoadError::malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            Ok((attribute.key.as_ref().to_vec(), value.map_err(LoadError::malformed)?.into_owned()))
        });
        pairs.collect::<Result<_>>().map(Self)
    }

    /// `None` if it is absent or blank.
    fn text(&self, key: &str) -> Option<&str> {
        let (_, value) =
            self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.as_bytes()))?;
        (!value.trim().is_empty()).then_some(value)
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse =
            |text| numbers::parse(text).ok_or_else(|| numbers::unexpected(key, text, "a number"));
        self.text(key).map(parse).transpose()
    }

    fn flag(&self, key: &str) -> Result<bool> {
        self.text(key).map_or(Ok(false), |text| {
            numbers::parse_flag(text).ok_or_else(|| numbers::unexpected(key, text, "true or false"))
        })
    }
}
