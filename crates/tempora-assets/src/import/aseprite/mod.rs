//! Aseprite: its documents, and the tags, slices and user data of its JSON export.
//!
//! Documents are parsed here, not by a crate. `aseprite-loader` 0.4 panics or overflows the stack
//! on damaged user properties, misreads layer flags and refuses palettes of over 256 colours, and
//! `asefile` refuses reverse ping-pong tags.

mod blend;
mod bytes;
mod composite;
mod document;
pub(super) mod export;
mod layout;
mod parser;

use glam::IVec2;
use tempora_core::{Name, Plays, ms};
use tempora_sprite::{Filter, PixelRect};
use tempora_state::ClipDirection;

use self::composite::Compositor;
pub(super) use self::parser::is_document;
use super::draft::{DEFAULT_CLIP, Draft};
use crate::error::{LoadError, Result};
use crate::files::path;
use crate::sheet::Packer;
use crate::{Format, ImportedClip, ImportedFrame, Place, limits, text};

/// A tag, from either kind of file.
struct Tag {
    name: Name,
    /// The first and last of the sprite's frames.
    from: u32,
    to: u32,
    direction: ClipDirection,
    /// 0 is forever.
    repeat: u32,
    data: Option<Name>,
}

impl Tag {
    fn clip(&self, frames: impl IntoIterator<Item = usize>) -> ImportedClip {
        ImportedClip {
            direction: self.direction,
            plays: if self.repeat == 0 { Plays::Forever } else { Plays::Times(self.repeat) },
            data: self.data.clone(),
            ..ImportedClip::new(self.name.clone(), frames)
        }
    }

    /// Checks that the tag runs forwards through a sprite of `frames` frames.
    fn check(&self, index: usize, frames: usize) -> Result<()> {
        let (from, to) = (self.from, self.to);
        let message = if from > to {
            format!("it runs from frame {from} back to frame {to}")
        } else if to as usize >= frames {
            format!("it runs from frame {from} to frame {to}, but there are only {frames} frames")
        } else {
            return Ok(());
        };
        Err(LoadError::malformed(message).at(Place::entry("tag", index, &self.name)))
    }
}

/// The markers in a cel's user data: one to a line or between commas, unless the text is JSON.
fn markers(data: &str) -> Vec<Name> {
    let data = data.trim();
    if data.starts_with(['{', '[']) {
        return vec![text::name(data)];
    }
    // One more than the limit is enough for the caller to refuse them.
    let names = data.split([',', '\n']).map(str::trim);
    names.filter(|name| !name.is_empty()).take(limits::CLIP_ENTRIES + 1).map(text::name).collect()
}

pub(super) fn read_document(draft: &mut Draft<'_>, bytes: &[u8]) -> Result<Format> {
    let document = parser::parse(bytes)?;
    let count = document.frames.len();
    for (index, tag) in document.tags.iter().enumerate() {
        tag.check(index, count)?;
    }
    let mut compositor = Compositor::new(&document)?;
    for warning in compositor.warnings() {
        draft.warn(warning);
    }

    let title = text::name(&path::stem(&draft.file));
    let (mut packer, mut kept) = (Packer::default(), Vec::new());
    for (index, source) in document.frames.iter().enumerate() {
        // The names that Aseprite's own export gives.
        let name = if count > 1 {
            format!("{title} {index}.aseprite")
        } else {
            format!("{title}.aseprite")
        };
        let (picture, corner) = compositor.draw(index)?.unzip();
        kept.push(picture.and_then(|picture| packer.add(&picture)));
        draft.sheet.frames.push(ImportedFrame {
            trim_offset: corner.unwrap_or(IVec2::ZERO),
            source_size: document.size,
            duration: Some(ms(source.duration_ms.into())),
            ..ImportedFrame::new(name, 0, PixelRect::default())
        });
        for cel in document.visible_cels(index) {
            draft.add_markers(index, &cel.markers)?;
        }
    }
    draft.sheet.pages = packer.finish(&mut draft.sheet.frames, &kept, Filter::Nearest)?;

    for tag in &document.tags {
        draft.add_clip(tag.clip(tag.from as usize..=tag.to as usize))?;
    }
    if document.tags.is_empty() && count > 0 {
        draft.add_clip(ImportedClip::new(DEFAULT_CLIP, 0..count))?;
    }
    draft.sheet.slices = document.slices.clone();
    Ok(Format::Aseprite)
}
