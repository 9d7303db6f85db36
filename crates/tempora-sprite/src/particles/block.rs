//! Sixteen particles as columns.

use std::mem::offset_of;
use std::ops::BitAnd;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};
use tempora_core::Time;
use tempora_core::internal::SetBits;

/// How many particles are evaluated together.
pub(super) const LANES: usize = 16;
const CACHE_LINE: usize = 64;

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
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct ParticleBlock {
    pub(super) birth: Lanes<i64>,
    /// In ticks. It is rounded, but half as much to read as `death`.
    pub(super) lifetime: Lanes,
    pub(super) x: Lanes,
    pub(super) y: Lanes,
    pub(super) velocity_x: Lanes,
    pub(super) velocity_y: Lanes,
    pub(super) start_size: Lanes,
    pub(super) end_size: Lanes,
    pub(super) rotation: Lanes,
    pub(super) spin: Lanes,
    pub(super) frame_pick: Lanes,
    pub(super) death: Lanes<i64>,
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
        self.lifetime[lane] = (particle.death - particle.birth).ticks() as f32;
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

    /// The lanes whose lives go on after `time`. That says nothing of a lane that is not in use.
    #[inline(always)]
    pub(super) fn outliving(&self, time: Time) -> LaneSet {
        LaneSet::of(
            #[inline(always)]
            |lane| self.death[lane] > time.ticks(),
        )
    }

    /// Asks memory for the columns that every frame reads. Evaluation visits them out of
    /// order, which the processor cannot foresee, so each of its loops would wait in turn.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        for offset in (0..offset_of!(Self, frame_pick)).step_by(CACHE_LINE) {
            prefetch_index(bytemuck::bytes_of(self), offset);
        }
    }

    /// Asks memory for the times of death.
    #[inline(always)]
    pub(super) fn prefetch_deaths(&self) {
        for lane in (0..LANES).step_by(CACHE_LINE / size_of::<i64>()) {
            prefetch_index(self.death.as_slice(), lane);
        }
    }
}

/// Some of a block's lanes. Iterates over them in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LaneSet(u16);

impl LaneSet {
    pub(super) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(super) fn of(includes: impl Fn(usize) -> bool) -> Self {
        let mut bits = 0;
        for lane in 0..LANES {
            bits |= u32::from(includes(lane)) << lane;
        }
        Self(bits as u16)
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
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

impl BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl IntoIterator for LaneSet {
    type Item = usize;
    type IntoIter = SetBits<LANES>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        SetBits(self.0.into())
    }
}
