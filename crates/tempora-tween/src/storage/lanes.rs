//! All the lanes of one page, in the order that they write.
//!
//! A lane is one segment of one field of one entity. It knows nothing of delays, repeats or events:
//! its owner wakes when the segment ends, to decide what comes next.

use educe::Educe;
use tempora_core::Group;

use super::track::Track;
use crate::field::{FieldId, Mask};

/// When in a step a lane writes. Of two lanes on one scalar, the later has the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Tweens,
    /// Tweens whose goal is this field of another entity.
    Following(FieldId),
    /// Timelines, by their rank among those that share the field.
    Timelines(u32),
    /// The offsets in this range of a page's slots. Their lanes go by slot, and not by entity.
    Offsets(u32),
}

/// What the lanes of one track have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrackKey {
    pub(crate) pass: Pass,
    pub(crate) field: FieldId,
    /// Fewer than all, where a newer writer has taken the others.
    pub(crate) scalars: Mask,
    pub(crate) group: Group,
}

impl TrackKey {
    /// The key as one number, which sorts by pass.
    #[inline(always)]
    fn number(self) -> u64 {
        let (pass, within) = match self.pass {
            Pass::Tweens => (0, 0),
            Pass::Following(goal) => (1, goal.0.into()),
            Pass::Timelines(rank) => (2, rank),
            Pass::Offsets(range) => (3, range),
        };
        let rest = u64::from(self.field.0) << 20 | (self.group.index() as u64) << 4;
        pass << 62 | u64::from(within) << 36 | rest | u64::from(self.scalars)
    }
}

/// The place for one lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneAddress {
    pub(crate) track: TrackKey,
    pub(crate) id: u16,
}

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Lanes {
    /// The [`number`](TrackKey::number) of each key, in order, apart so that a search reads little.
    numbers: Vec<u64>,
    keys: Vec<TrackKey>,
    tracks: Vec<Track>,
}

impl Lanes {
    #[inline(always)]
    pub(crate) fn track(&self, key: TrackKey) -> Option<&Track> {
        self.numbers.binary_search(&key.number()).ok().map(|index| &self.tracks[index])
    }

    /// The track of `key`, which is added if there is none.
    #[inline(always)]
    pub(crate) fn track_mut(&mut self, key: TrackKey) -> &mut Track {
        let index = self.numbers.binary_search(&key.number());
        let index = index.unwrap_or_else(|index| self.insert(index, key));
        &mut self.tracks[index]
    }

    #[cold]
    fn insert(&mut self, index: usize, key: TrackKey) -> usize {
        self.numbers.insert(index, key.number());
        self.keys.insert(index, key);
        self.tracks.insert(index, Track::default());
        index
    }

    /// The tracks that have lanes, in the order that they write.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (TrackKey, &Track)> {
        self.keys.iter().copied().zip(&self.tracks).filter(|(_, track)| track.len() > 0)
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (TrackKey, &mut Track)> {
        self.keys.iter().copied().zip(&mut self.tracks).filter(|(_, track)| track.len() > 0)
    }

    /// Gives back the memory of lanes that have gone.
    pub(crate) fn trim(&mut self) {
        let in_use = || self.tracks.iter().map(|track| track.len() > 0);
        retain_where(&mut self.numbers, in_use());
        retain_where(&mut self.keys, in_use());
        self.tracks.retain(|track| track.len() > 0);
        self.tracks.iter_mut().for_each(Track::trim);
    }
}

fn retain_where<T>(items: &mut Vec<T>, mut kept: impl Iterator<Item = bool>) {
    items.retain(|_| kept.next() == Some(true));
}
