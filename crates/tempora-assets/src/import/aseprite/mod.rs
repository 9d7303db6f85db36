//! Aseprite: its documents, and the tags, slices and user data of its JSON export.
//!
//! For a document, `parser` reads the chunks into a `file`, `composite` flattens each frame's layers,
//! and the pictures are packed. For an export, `texture_packer` has read the frames already: `layout`
//! works out which of the sprite's they are, and `export` adds the rest. Both make their clips
//! through `tag` and `repeats`.
//!
//! Documents are parsed here, not by a crate. `aseprite-loader` 0.4 panics or overflows the stack
//! on damaged user properties, misreads layer flags and refuses palettes of over 256 colours, and
//! `asefile` refuses reverse ping-pong tags.

mod blend;
mod composite;
pub(super) mod export;
mod file;
mod layout;
mod parser;
mod repeats;
mod tag;

use glam::IVec2;
use tempora_core::ms;
use tempora_sprite::{Filter, PixelRect};

use self::composite::Flattener;
pub(super) use self::parser::is_aseprite;
use self::repeats::InnerTags;
use self::tag::{NumberedFrame, TagFrames, backwards_warning, between};
use super::builder::{DEFAULT_CLIP, SheetBuilder};
use crate::error::Result;
use crate::files::path;
use crate::sheet::Packer;
use crate::{Format, ImportedClip, ImportedFrame, text};

pub(super) fn read(builder: &mut SheetBuilder<'_>, bytes: &[u8]) -> Result<Format> {
    let file = parser::parse(bytes)?;
    let count = file.frames.len();
    if let [width @ 1..=u8::MAX, height @ 1..=u8::MAX] = file.pixel_ratio
        && width != height
    {
        builder.warn(format_args!(
            "its pixels are {width}:{height}, but are drawn square; a scale of ({width}, {height}) \
             restores their shape"
        ));
    }
    let mut flattener = Flattener::new(&file)?;
    for warning in flattener.warnings() {
        builder.warn(warning);
    }

    let title = text::name(&path::stem(&builder.file));
    let (mut packer, mut kept) = (Packer::default(), Vec::new());
    for (index, source) in file.frames.iter().enumerate() {
        // The names that Aseprite's own export gives.
        let name = if count > 1 {
            format!("{title} {index}.aseprite")
        } else {
            format!("{title}.aseprite")
        };
        let (picture, corner) = flattener.draw(index)?.unzip();
        kept.push(picture.and_then(|picture| packer.add(&picture)));
        builder.sheet.frames.push(ImportedFrame {
            trim_offset: corner.unwrap_or(IVec2::ZERO),
            source_size: file.size,
            duration: Some(ms(source.duration_ms.into())),
            ..ImportedFrame::new(name, 0, PixelRect::default())
        });
        for cel in file.visible_cels(index) {
            builder.add_markers(index, &cel.markers)?;
        }
    }
    builder.sheet.pages = packer.finish(&mut builder.sheet.frames, &kept, Filter::Nearest)?;

    let (tags, backwards): (Vec<_>, _) = file.tags.iter().partition(|tag| tag.from <= tag.to);
    for tag in backwards {
        builder.warn(backwards_warning(&tag.name, tag.from.into(), tag.to.into()));
    }
    let frames = NumberedFrame::in_order(count);
    let mut inner_tags = InnerTags::new(tags.iter().map(|&tag| (0, tag)));
    for tag in tags {
        let frames = between(&frames, tag.from, tag.to);
        let frames = TagFrames { sprite: 0, layer: None, frames, holder: "the sprite" };
        tag.add_clip(builder, &mut inner_tags, frames)?;
    }
    if builder.sheet.clips.is_empty() && count > 0 {
        builder.add_clip(ImportedClip::new(DEFAULT_CLIP, 0..count))?;
    }
    builder.sheet.slices = file.slices.clone();
    Ok(Format::Aseprite)
}
