//! Tags and user data, which `.aseprite` files and their JSON exports both have.

use tempora_core::{Name, Plays};
use tempora_state::ClipDirection;

use crate::error::{LoadError, Result};
use crate::{ImportedClip, Place, limits, text};

/// A named range of frames, which becomes a clip.
pub(super) struct Tag {
    pub(super) name: Name,
    /// The first and last of the sprite's frames.
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) direction: ClipDirection,
    /// 0 is forever.
    pub(super) repeat: u32,
    pub(super) data: Option<Name>,
}

impl Tag {
    pub(super) fn clip(&self, frames: impl IntoIterator<Item = usize>) -> ImportedClip {
        ImportedClip {
            direction: self.direction,
            plays: if self.repeat == 0 { Plays::Forever } else { Plays::Times(self.repeat) },
            data: self.data.clone(),
            ..ImportedClip::new(self.name.clone(), frames)
        }
    }

    /// Checks that the tag runs forwards through a sprite of `frames` frames.
    pub(super) fn check(&self, index: usize, frames: usize) -> Result<()> {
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
pub(super) fn markers(data: &str) -> Vec<Name> {
    let data = data.trim();
    if data.starts_with(['{', '[']) {
        return vec![text::name(data)];
    }
    // One more than the limit is enough for the caller to refuse them.
    let names = data.split([',', '\n']).map(str::trim);
    names.filter(|name| !name.is_empty()).take(limits::CLIP_ENTRIES + 1).map(text::name).collect()
}
