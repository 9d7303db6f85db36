//! Plays the tags that repeat inside a longer one, as Aseprite does.
//!
//! A clip has one direction and one count, so the inner plays are spelt out in its frames.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tempora_state::ClipDirection;

use super::tag::{NumberedFrame, Tag, between};
use crate::limits;

/// The tags that change how a longer one plays.
pub(super) struct InnerTags<'a> {
    /// By sprite, first frame and last frame, so that an outer tag comes before those inside it.
    tags: BTreeMap<(usize, u32, Reverse<u32>), &'a Tag>,
    /// How many more steps and frames all clips together may take. Repeats multiply.
    room: usize,
}

impl<'a> InnerTags<'a> {
    /// From each tag with its sprite. A tag with no `repeat` is only another way to play its frames.
    pub(super) fn new(all: impl Iterator<Item = (usize, &'a Tag)>) -> Self {
        let mut tags = BTreeMap::new();
        for (sprite, tag) in all {
            if tag.repeat > 1 || tag.repeat == 1 && starts_backwards(tag) {
                tags.entry((sprite, tag.from, Reverse(tag.to))).or_insert(tag);
            }
        }
        Self { tags, room: limits::FRAMES }
    }

    /// The indices that one play of `tag` shows, before its own direction is applied.
    /// `None` if they would be too many, or too deeply nested.
    pub(super) fn spell_out(
        &mut self,
        sprite: usize,
        tag: &Tag,
        frames: &[NumberedFrame],
    ) -> Option<Vec<usize>> {
        let mut shown = self.pass(sprite, tag, frames, starts_backwards(tag), 0)?;
        if starts_backwards(tag) {
            shown.reverse();
        }
        Some(shown)
    }

    /// One pass through a tag, in the order shown.
    fn pass(
        &mut self,
        sprite: usize,
        tag: &Tag,
        frames: &[NumberedFrame],
        is_backwards: bool,
        depth: usize,
    ) -> Option<Vec<usize>> {
        let plain = |from, to| {
            let mut indices: Vec<_> = between(frames, from, to).iter().map(|it| it.index).collect();
            if is_backwards {
                indices.reverse();
            }
            indices
        };
        let mut parts = Vec::new();
        // The first frame that is in no part yet, and the first where an inner tag may still start.
        let (mut next, mut search) = (Some(tag.from), Some(tag.from));
        while let Some(start) = search.filter(|&start| start <= tag.to && tag.from < tag.to) {
            let end = if start == tag.from { tag.to - 1 } else { tag.to };
            let found = self.tags.range((sprite, start, Reverse(end))..).next();
            let found = found.filter(|(key, inner)| key.0 == sprite && inner.from <= tag.to);
            let Some((_, &inner)) = found else { break };
            self.spend(1)?;
            if inner.to > tag.to {
                search = Some(inner.from);
                continue;
            }
            if let Some(from) = next.filter(|&from| from < inner.from) {
                parts.push(plain(from, inner.from - 1));
            }
            parts.push(self.plays(sprite, inner, frames, is_backwards, depth + 1)?);
            next = inner.to.checked_add(1);
            search = next;
        }
        parts.extend(next.map(|from| plain(from, tag.to)));
        if is_backwards {
            parts.reverse();
        }
        Some(parts.concat())
    }

    /// Every play of an inner tag. Its direction is relative to that of the pass that it is in.
    fn plays(
        &mut self,
        sprite: usize,
        tag: &Tag,
        frames: &[NumberedFrame],
        in_backwards_pass: bool,
        depth: usize,
    ) -> Option<Vec<usize>> {
        if depth > limits::NESTING {
            return None;
        }
        let is_backwards = in_backwards_pass != starts_backwards(tag);
        let out = self.pass(sprite, tag, frames, is_backwards, depth)?;
        self.spend(out.len().saturating_mul(tag.repeat as usize))?;
        let turns =
            matches!(tag.direction, ClipDirection::PingPong | ClipDirection::PingPongReverse);
        if !turns || out.len() < 2 {
            return Some(out.repeat(tag.repeat as usize));
        }
        // Each leg is a play, and the frame that it turns on is not shown twice.
        let mut shown = out.clone();
        for leg in 1..tag.repeat {
            match leg % 2 {
                1 => shown.extend(out.iter().rev().skip(1)),
                _ => shown.extend(&out[1..]),
            }
        }
        Some(shown)
    }

    fn spend(&mut self, count: usize) -> Option<()> {
        self.room = self.room.checked_sub(count)?;
        Some(())
    }
}

fn starts_backwards(tag: &Tag) -> bool {
    matches!(tag.direction, ClipDirection::Reverse | ClipDirection::PingPongReverse)
}
