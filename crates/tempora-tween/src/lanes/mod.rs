//! The hot path: running tweens as SIMD lanes.
//!
//! A lane is one leg of one field of one entity. It knows nothing of delays, repeats or events:
//! when its leg ends, its owner is woken to decide what comes next.

mod block;
mod leg;
mod track;

use std::ops::{Index, IndexMut};

use educe::Educe;
pub(crate) use leg::{LONGEST_STEP, Leg, progress};
use tempora_core::{Clocks, Ease, Group, Simd};
pub(crate) use track::Track;

use crate::columns::Shard;
use crate::field::{AnyField, Cells, Raw};

/// One lane, out of its columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane {
    pub(crate) ease: Ease,
    pub(crate) group: Group,
    pub(crate) leg: Leg,
    pub(crate) from: Raw,
    pub(crate) to: Raw,
    pub(crate) owner: u32,
}

/// The place of a track among a page's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TrackId(u16);

/// Working space for [`Tracks::write`], one for each thread.
#[derive(Debug, Default)]
pub(crate) struct WriteBuffers {
    order: Vec<u16>,
    values: Vec<f32>,
    missed: Vec<u16>,
}

/// A page's tracks, one for each field that has had a lane. No two lanes write the same scalar.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Tracks(Vec<Track>);

impl Tracks {
    /// The number of lanes.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(Track::len).sum()
    }

    /// Adds a lane, unless there is no room for another kind.
    #[inline]
    pub(crate) fn insert(&mut self, field: AnyField, cell: u16, lane: &Lane) -> Option<TrackId> {
        let index = self.0.iter().position(|track| track.field() == field).unwrap_or_else(|| {
            self.0.push(Track::new(field));
            self.0.len() - 1
        });
        let id = TrackId(index.try_into().ok()?);
        self.0[index].insert(cell, lane).map(|()| id)
    }

    /// Adds to `due` the owner of each lane whose leg may have ended, or of every lane if `all`.
    #[inline]
    pub(crate) fn collect_due(
        &mut self,
        clocks: &Clocks,
        simd: Simd,
        all: bool,
        due: &mut Vec<u32>,
    ) {
        self.0.iter_mut().for_each(|track| track.collect_due(clocks, simd, all, due));
    }

    /// Evaluates every lane and writes its value. `lost` hears of each owner whose target is gone.
    #[inline]
    pub(crate) fn write(
        &self,
        clocks: &Clocks,
        simd: Simd,
        shard: &mut Shard<'_>,
        cells: Cells<'_>,
        WriteBuffers { order, values, missed }: &mut WriteBuffers,
        mut lost: impl FnMut(u32),
    ) {
        for track in self.0.iter().filter(|track| track.len() > 0) {
            track.deliver(shard, cells, track.evaluate(clocks, simd, order, values), missed);
            missed.drain(..).for_each(|cell| lost(track.owner(cell)));
        }
    }
}

impl Index<TrackId> for Tracks {
    type Output = Track;

    #[inline]
    fn index(&self, id: TrackId) -> &Track {
        &self.0[usize::from(id.0)]
    }
}

impl IndexMut<TrackId> for Tracks {
    #[inline]
    fn index_mut(&mut self, id: TrackId) -> &mut Track {
        &mut self.0[usize::from(id.0)]
    }
}

/// The lanes of one page. Timelines write after tweens, so they have tracks of their own.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct PageLanes {
    pub(crate) tweens: Tracks,
    pub(crate) timelines: Tracks,
}

impl PageLanes {
    /// The number of lanes.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.tweens.len() + self.timelines.len()
    }
}
