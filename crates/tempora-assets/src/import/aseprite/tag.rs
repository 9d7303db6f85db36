//! Tags and user data, which `.aseprite` files and their JSON exports both have.

use tempora_core::{Name, Plays};
use tempora_state::ClipDirection;

use super::repeats::InnerTags;
use crate::error::{Result, quoted};
use crate::import::builder::SheetBuilder;
use crate::{ImportedClip, limits, text};

/// A named range of frames, which becomes a clip.
pub(super) struct Tag {
    pub(super) name: Name,
    /// The first and last of the sprite's frames. Readers leave out a tag whose `to` is the lower.
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) direction: ClipDirection,
    /// 0 is forever.
    pub(super) repeat: u32,
    pub(super) data: Option<Name>,
}

impl Tag {
    pub(super) fn length(&self) -> u64 {
        u64::from(self.to - self.from) + 1
    }

    pub(super) fn is_inside(&self, outer: &Self) -> bool {
        outer.from <= self.from && self.to <= outer.to && self.length() < outer.length()
    }

    /// Whether this must be another sprite's tag, if it is listed just after `before`. Aseprite
    /// keeps a sprite's tags in order of their first frames, the longer first.
    pub(super) fn cannot_follow(&self, before: &Self) -> bool {
        self.from < before.from
            || self.from == before.from && (self.to > before.to || self.name == before.name)
    }

    /// Adds its clip if any of its frames are there, and warns if some are not.
    pub(super) fn add_clip(
        &self,
        builder: &mut SheetBuilder<'_>,
        inner_tags: &mut InnerTags<'_>,
        TagFrames { sprite, layer, frames, holder }: TagFrames<'_>,
    ) -> Result<()> {
        let (found, wanted, shown) = (frames.len() as u64, self.length(), quoted(&self.name));
        if found < wanted {
            builder.warn(format_args!(
                "{holder} holds {found} of the {wanted} frames of the tag {shown}"
            ));
        }
        if found == 0 {
            return Ok(());
        }
        let indices = inner_tags.spell_out(sprite, self, frames).unwrap_or_else(|| {
            builder.warn(format_args!(
                "the tags inside {shown} repeat too often to be spelt out, so each plays once"
            ));
            frames.iter().map(|frame| frame.index).collect()
        });
        let name =
            layer.map_or(self.name.clone(), |layer| format!("{} ({layer})", self.name).into());
        builder.add_clip(ImportedClip {
            direction: self.direction,
            plays: if self.repeat == 0 { Plays::Forever } else { Plays::Times(self.repeat) },
            data: self.data.clone(),
            ..ImportedClip::new(name, indices)
        })
    }
}

/// What a file has of one tag.
pub(super) struct TagFrames<'a> {
    pub(super) sprite: usize,
    /// The layer that they show, if the layers were split.
    pub(super) layer: Option<&'a str>,
    pub(super) frames: &'a [NumberedFrame],
    /// What to call the file in a warning.
    pub(super) holder: &'static str,
}

/// One of a sprite's frames, as a sheet holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NumberedFrame {
    /// Its number in the sprite, which is what tags, cels and slices count.
    pub(super) number: u64,
    /// Its place among the sheet's frames.
    pub(super) index: usize,
}

impl NumberedFrame {
    /// The frames of a sheet that is one whole sprite.
    pub(super) fn in_order(count: usize) -> Vec<Self> {
        (0..count).map(|index| Self { number: index as u64, index }).collect()
    }
}

/// The frames with these numbers and those between, of some that are in order of number.
pub(super) fn between(frames: &[NumberedFrame], from: u32, to: u32) -> &[NumberedFrame] {
    let rest = &frames[frames.partition_point(|frame| frame.number < from.into())..];
    &rest[..rest.partition_point(|frame| frame.number <= to.into())]
}

/// The warning for a tag that ends before it starts.
pub(super) fn backwards_warning(name: &str, from: i64, to: i64) -> String {
    format!("the tag {} runs from frame {from} to frame {to}, so it was left out", quoted(name))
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
