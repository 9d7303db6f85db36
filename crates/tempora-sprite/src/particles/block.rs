//! Eight particles as columns.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};
use tempora_core::Time;
use tempora_core::internal::SetBits;

use crate::masks::CACHE_LINE;

/// The particles in a block, which is the least that a pool allocates.
pub(super) const LANES: usize = 8;

/// One value for each particle of a block.
pub(super) type Lanes<T = f32> = [T; LANES];

/// What is fixed about a particle when it is born. Everything else follows from its age.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct BirthState {
    pub(super) birth: Time,
    pub(super) death: Time,
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) start_size: f32,
    pub(super) end_size: f32,
    /// In whole turns.
    pub(super) rotation: f32,
    /// In whole turns a second.
    pub(super) spin: f32,
    /// From 0 up to 1. A share, unlike an index, stays valid when the list of frames is edited.
    pub(super) frame_pick: f32,
}

/// The fields of [`BirthState`], as columns.
///
/// A lane holds a live particle if its `death` is still to come. One that is not in use has zero.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct ParticleBlock {
    pub(super) birth: Lanes<i64>,
    pub(super) death: Lanes<i64>,
    pub(super) x: Lanes,
    pub(super) y: Lanes,
    pub(super) velocity_x: Lanes,
    pub(super) velocity_y: Lanes,
    pub(super) start_size: Lanes,
    pub(super) end_size: Lanes,
    pub(super) rotation: Lanes,
    pub(super) spin: Lanes,
    pub(super) frame_pick: Lanes,
}

impl ParticleBlock {
    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> BirthState {
        BirthState {
            birth: Time::from_ticks(self.birth[lane]),
            death: Time::from_ticks(self.death[lane]),
            position: Vec2::new(self.x[lane], self.y[lane]),
            velocity: Vec2::new(self.velocity_x[lane], self.velocity_y[lane]),
            start_size: self.start_size[lane],
            end_size: self.end_size[lane],
            rotation: self.rotation[lane],
            spin: self.spin[lane],
            frame_pick: self.frame_pick[lane],
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, particle: BirthState) {
        self.birth[lane] = particle.birth.ticks();
        self.death[lane] = particle.death.ticks();
        self.x[lane] = particle.position.x;
        self.y[lane] = particle.position.y;
        self.velocity_x[lane] = particle.velocity.x;
        self.velocity_y[lane] = particle.velocity.y;
        self.start_size[lane] = particle.start_size;
        self.end_size[lane] = particle.end_size;
        self.rotation[lane] = particle.rotation;
        self.spin[lane] = particle.spin;
        self.frame_pick[lane] = particle.frame_pick;
    }

    /// The lanes whose lives go on after `time`.
    #[inline(always)]
    pub(super) fn outliving(&self, time: Time) -> LaneSet {
        LaneSet::of::<LANES>(
            #[inline(always)]
            |lane| self.death[lane] > time.ticks(),
        )
    }

    /// Asks memory for the block. Evaluation visits its columns out of order, which the processor
    /// cannot foresee, so each of its loops would wait in turn.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        for offset in (0..size_of::<Self>()).step_by(CACHE_LINE) {
            prefetch_index(bytemuck::bytes_of(self), offset);
        }
    }

    /// Asks memory for the times of death.
    #[inline(always)]
    pub(super) fn prefetch_deaths(&self) {
        prefetch_index(self.death.as_slice(), 0);
        prefetch_index(self.death.as_slice(), LANES - 1);
    }
}

/// Some of the lanes of a block, or of a pair of blocks. Iterates over them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct LaneSet(u16);

impl LaneSet {
    pub(super) const EMPTY: Self = Self(0);

    /// Those of the first `N` lanes that `includes` holds for.
    #[inline(always)]
    pub(super) fn of<const N: usize>(includes: impl Fn(usize) -> bool) -> Self {
        let mut bits = 0;
        for lane in 0..N {
            bits |= u32::from(includes(lane)) << lane;
        }
        Self(bits as u16)
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.count_ones() as usize
    }

    /// Adds the lanes of a pair's first (0) or second (1) block.
    #[inline(always)]
    pub(super) fn insert_half(&mut self, half: usize, lanes: Self) {
        self.0 |= lanes.0 << (half * LANES);
    }

    /// The lanes of a pair's first (0) or second (1) block.
    #[inline(always)]
    pub(super) fn half(self, half: usize) -> Self {
        Self(self.0 >> (half * LANES) & ((1 << LANES) - 1))
    }

    /// Removes up to `count` of the lowest lanes, and returns how many that was.
    #[inline(always)]
    pub(super) fn remove_first(&mut self, count: usize) -> usize {
        let mut rest = self.into_iter();
        let removed = rest.by_ref().take(count).count();
        self.0 = rest.0 as u16;
        removed
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl IntoIterator for LaneSet {
    type Item = usize;
    type IntoIter = SetBits<{ 2 * LANES }>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        SetBits(self.0.into())
    }
}
