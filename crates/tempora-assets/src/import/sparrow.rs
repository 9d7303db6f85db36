//! Sparrow and Starling XML, as Adobe Animate and TexturePacker write it.

use std::collections::HashMap;

use glam::{BVec2, DVec2, IVec2};
use quick_xml::events::BytesStart;
use tempora_sprite::{Filter, Rotation};

use super::attributes::Attributes;
use super::builder::SheetBuilder;
use super::numbered::Numbering;
use super::pages::AtlasPage;
use super::xml::{self, Node};
use super::{numbered, numbers};
use crate::error::{LoadError, Result, quoted};
use crate::{Format, ImportedFrame, Place, text};

pub(super) fn read(builder: &mut SheetBuilder<'_>, text: &str) -> Result<Format> {
    let mut atlas = Atlas::default();
    builder.numbering = Numbering::Unknown;
    xml::walk(text, |node| match node {
        Node::Element { start, depth } => atlas.open(builder, start, depth),
        Node::Comment(comment) => {
            builder.numbering = Numbering::of_tool(comment).unwrap_or(builder.numbering);
            Ok(())
        }
    })?;
    atlas.set_pivots(builder).map(|()| Format::Sparrow)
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
        let or_zero = |key| attributes.number_or_zero(key);
        let required = |key| attributes.required(key);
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
