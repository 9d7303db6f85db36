//! Sixteen lanes with one ease and one clock, and the branch-free kernels over them.
//!
//! The vectors are spelt out: left to itself, the compiler makes masked loads and half-scalar code here.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use tempora_core::{Ease, Group};

use super::leg::{LONGEST_LEG_UNITS, Leg, Narrow};

pub(super) const LANES: usize = 16;

/// A block is worked on as two vectors of this many lanes.
const HALF: usize = LANES / 2;

const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// One float of every lane in a block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Floats(pub(super) [f32; LANES]);

/// What is known of a block without loading it. Its first `len` lanes are in use; the rest hold leftovers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    /// No leg ends before this unit.
    pub(super) wake: i32,
    pub(super) group: Group,
    pub(super) family: u8,
    pub(super) len: u8,
}

impl Head {
    /// The lanes in use, one bit each.
    #[inline(always)]
    pub(super) fn used(self) -> u32 {
        (1 << self.len) - 1
    }

    #[inline(always)]
    pub(super) fn is_due(self, now: Narrow) -> bool {
        now.units.wrapping_sub(self.wake) >= 0
    }

    /// Makes sure that the block is due by the end of `leg`.
    #[inline]
    pub(super) fn expect(&mut self, leg: Leg) {
        self.wake = self.wake.wrapping_add(leg.end().wrapping_sub(self.wake).min(0));
    }
}

/// The timing of a block's lanes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block {
    origin_units: [i32; LANES],
    length: [i32; LANES],
    origin_ticks: [u8; LANES],
    pub(super) cell: [u16; LANES],
}

impl Block {
    #[inline]
    pub(super) fn leg(&self, lane: usize) -> Leg {
        let origin = Narrow { units: self.origin_units[lane], ticks: self.origin_ticks[lane] };
        Leg { origin, length: self.length[lane] }
    }

    #[inline]
    pub(super) fn set_leg(&mut self, lane: usize, leg: Leg) {
        self.origin_units[lane] = leg.origin.units;
        self.origin_ticks[lane] = leg.origin.ticks;
        self.length[lane] = leg.length;
    }

    /// Of the first `len` lanes, those whose legs have ended or will within two units, one bit each,
    /// and the unit at which the first of the others ends.
    #[inline(always)]
    pub(super) fn ending<S: Simd>(&self, simd: S, len: u8, now: Narrow) -> (u32, i32) {
        let (mut ending, mut soonest) = (0, i32x8::splat(simd, LONGEST_LEG_UNITS));
        for first in [0, HALF] {
            let end =
                half(simd, &self.origin_units, first) + half(simd, &self.length, first).max(0);
            let left = end - now.units;
            let is_used = half(simd, &LANE_NUMBERS, first).simd_lt(i32::from(len));
            let is_running = left.simd_gt(0);
            ending |= ((is_used & !is_running).to_bitmask() as u32) << first;
            soonest = (is_used & is_running).select(left.min(soonest), soonest);
        }
        (ending, now.units.wrapping_add(soonest.reduce_min()))
    }

    /// The eased progress of every lane.
    #[inline(always)]
    pub(super) fn eased<S: Simd>(&self, simd: S, now: Narrow, ease: &Ease) -> [f32; LANES] {
        let mut origin_ticks = [0; LANES];
        for (wide, &narrow) in origin_ticks.iter_mut().zip(&self.origin_ticks) {
            *wide = i32::from(narrow);
        }
        let mut progress = [0.0; LANES];
        for first in [0, HALF] {
            // Minus one where the ticks have to borrow a unit.
            let borrow =
                (i32x8::splat(simd, now.ticks.into()) - half(simd, &origin_ticks, first)) >> 31;
            let since_origin =
                i32x8::splat(simd, now.units) - half(simd, &self.origin_units, first) + borrow;
            let length: f32x8<S> = half(simd, &self.length, first).to_float();
            (since_origin.to_float::<f32x8<S>>() / length)
                .store_slice(&mut progress[first..first + HALF]);
        }
        ease.apply_lanes(&mut progress);
        progress
    }
}

#[inline(always)]
fn half<S: Simd>(simd: S, lanes: &[i32; LANES], first: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &lanes[first..first + HALF])
}

/// Mixes `ends`, which is `WIDTH` starts and then `WIDTH` ends, into each lane's floats in turn.
///
/// The arithmetic is that of [`tempora_core::math::lerp`].
#[inline(always)]
pub(super) fn mix<S: Simd, const WIDTH: usize>(
    simd: S,
    ends: &[Floats],
    t: &[f32; LANES],
    values: &mut [f32],
) {
    let (ends, values) = (&ends[..2 * WIDTH], &mut values[..WIDTH * LANES]);
    for first in [0, HALF] {
        let t = f32x8::from_slice(simd, &t[first..first + HALF]);
        let is_early = t.simd_lt(0.5);
        let share = is_early.select(t, t - 1.0);
        let mut axes = [t; WIDTH];
        for (axis, mixed) in axes.iter_mut().enumerate() {
            let from = f32x8::from_slice(simd, &ends[axis].0[first..first + HALF]);
            let to = f32x8::from_slice(simd, &ends[WIDTH + axis].0[first..first + HALF]);
            *mixed = is_early.select(from, to) + (to - from) * share;
        }
        interleave(axes, &mut values[first * WIDTH..(first + HALF) * WIDTH]);
    }
}

#[inline(always)]
fn interleave<S: Simd, const WIDTH: usize>(axes: [f32x8<S>; WIDTH], values: &mut [f32]) {
    let mut store = |nth: usize, (low, high): (f32x8<S>, f32x8<S>)| {
        low.store_slice(&mut values[2 * nth * HALF..][..HALF]);
        high.store_slice(&mut values[(2 * nth + 1) * HALF..][..HALF]);
    };
    match axes[..] {
        [x, y] => store(0, x.interleave(y)),
        [x, y, z, w] => {
            let (xz, yw) = (x.interleave(z), y.interleave(w));
            store(0, xz.0.interleave(yw.0));
            store(1, xz.1.interleave(yw.1));
        }
        _ => {
            for (index, value) in values.iter_mut().enumerate() {
                *value = axes[index % WIDTH][index / WIDTH];
            }
        }
    }
}
