//! Aseprite: its documents, and the tags, slices and user data of its JSON export.
//!
//! For a document, `parser` reads the chunks into a `file`, `composite` flattens each frame's layers,
//! and the pictures are packed. For an export, `texture_packer` has read the frames already: `layout`
//! works out which of the sprite's they are, and `export` adds the rest.
//!
//! Documents are parsed here, not by a crate. `aseprite-loader` 0.4 panics or overflows the stack
//! on damaged user properties, misreads layer flags and refuses palettes of over 256 colours, and
//! `asefile` refuses reverse ping-pong tags.

mod blend;
mod bytes;
mod composite;
pub(super) mod export;
mod file;
mod layout;
mod parser;
mod tag;

use glam::IVec2;
use tempora_core::ms;
use tempora_sprite::{Filter, PixelRect};

use self::composite::Flattener;
pub(super) use self::parser::is_aseprite;
use super::builder::{DEFAULT_CLIP, SheetBuilder};
use crate::error::Result;
use crate::files::path;
use crate::sheet::Packer;
use crate::{Format, ImportedClip, ImportedFrame, text};

pub(super) fn read(builder: &mut SheetBuilder<'_>, bytes: &[u8]) -> Result<Format> {
    let file = parser::parse(bytes)?;
    let count = file.frames.len();
    for (index, tag) in file.tags.iter().enumerate() {
        tag.check(index, count)?;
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

    for tag in &file.tags {
        builder.add_clip(tag.clip(tag.from as usize..=tag.to as usize))?;
    }
    if file.tags.is_empty() && count > 0 {
        builder.add_clip(ImportedClip::new(DEFAULT_CLIP, 0..count))?;
    }
    builder.sheet.slices = file.slices.clone();
    Ok(Format::Aseprite)
}
