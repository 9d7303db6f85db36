//! Sixteen lanes with one ease and one clock, and the branch-free kernels over them.
//!
//! The vectors are spelt out: left to itself, the compiler makes masked loads and half-scalar code here.
//! They are as wide as the block, since a wide load of what two narrow stores wrote stalls.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use tempora_core::{Ease, Group};

use super::leg::{LONGEST_LEG_UNITS, Leg, Narrow};

pub(super) const LANES: usize = 16;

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
        let end = load(simd, &self.origin_units) + load(simd, &self.length).max(0);
        let left = end - now.units;
        let is_used = load(simd, &LANE_NUMBERS).simd_lt(i32::from(len));
        let is_running = left.simd_gt(0);
        let waits = (is_used & is_running).select(left, i32x16::splat(simd, LONGEST_LEG_UNITS));
        let soonest = waits.reduce_min().min(LONGEST_LEG_UNITS);
        ((is_used & !is_running).to_bitmask() as u32, now.units.wrapping_add(soonest))
    }

    /// The eased progress of every lane.
    #[inline(always)]
    pub(super) fn eased<S: Simd>(&self, simd: S, now: Narrow, ease: &Ease) -> Floats {
        let mut origin_ticks = [0; LANES];
        for (wide, &narrow) in origin_ticks.iter_mut().zip(&self.origin_ticks) {
            *wide = i32::from(narrow);
        }
        // Minus one where the ticks have to borrow a unit.
        let borrow = (i32x16::splat(simd, now.ticks.into()) - load(simd, &origin_ticks)) >> 31;
        let since_origin = i32x16::splat(simd, now.units) - load(simd, &self.origin_units) + borrow;
        let length: f32x16<S> = load(simd, &self.length).to_float();
        let mut progress = Floats::default();
        (since_origin.to_float::<f32x16<S>>() / length).store_slice(&mut progress.0);
        ease.apply_lanes(&mut progress.0);
        progress
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &[i32; LANES]) -> i32x16<S> {
    i32x16::from_slice(simd, lanes)
}

/// Mixes `ends`, which is `WIDTH` starts and then `WIDTH` ends, into each lane's floats in turn.
///
/// The arithmetic is that of [`tempora_core::math::lerp`].
#[inline(always)]
pub(super) fn mix<S: Simd, const WIDTH: usize>(
    simd: S,
    ends: &[Floats],
    t: &Floats,
    values: &mut [f32],
) {
    let (ends, values) = (&ends[..2 * WIDTH], &mut values[..WIDTH * LANES]);
    let t = f32x16::from_slice(simd, &t.0);
    let is_early = t.simd_lt(0.5);
    let share = is_early.select(t, t - 1.0);
    let mut axes = [t; WIDTH];
    for (axis, mixed) in axes.iter_mut().enumerate() {
        let from = f32x16::from_slice(simd, &ends[axis].0);
        let to = f32x16::from_slice(simd, &ends[WIDTH + axis].0);
        *mixed = is_early.select(from, to) + (to - from) * share;
    }
    interleave(axes, values);
}

#[inline(always)]
fn interleave<S: Simd, const WIDTH: usize>(axes: [f32x16<S>; WIDTH], values: &mut [f32]) {
    let mut store = |nth: usize, (low, high): (f32x16<S>, f32x16<S>)| {
        low.store_slice(&mut values[2 * nth * LANES..][..LANES]);
        high.store_slice(&mut values[(2 * nth + 1) * LANES..][..LANES]);
    };
    match axes[..] {
        [x] => x.store_slice(values),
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
