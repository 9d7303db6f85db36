//! Sixteen lanes with one ease and one clock, and the branch-free kernels over them.

use tempora_core::Ease;
use tempora_core::math::lerp;

use super::leg::{Leg, Narrow};

pub(super) const LANES: usize = 16;

/// One float of every lane in a block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Floats(pub(super) [f32; LANES]);

/// The timing of a block's lanes. The first `len` are in use; the rest hold leftovers.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub(super) len: u8,
    pub(super) family: u8,
    origin_ticks: [u8; LANES],
    pub(super) cell: [u16; LANES],
    origin_units: [i32; LANES],
    length: [i32; LANES],
}

impl Block {
    pub(super) fn new(family: u8) -> Self {
        Self { family, ..Self::default() }
    }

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

    /// The lanes in use, one bit each.
    #[inline(always)]
    pub(super) fn used(&self) -> u32 {
        (1 << self.len) - 1
    }

    /// The lanes whose legs have ended, or will within two units, one bit each.
    #[inline(always)]
    pub(super) fn ending(&self, now: Narrow) -> u32 {
        let mut ending = 0;
        for lane in 0..LANES {
            let since_origin = now.units.wrapping_sub(self.origin_units[lane]);
            ending |= if since_origin >= self.length[lane].max(0) { 1 << lane } else { 0 };
        }
        ending & self.used()
    }

    /// The eased progress of every lane.
    #[inline(always)]
    pub(super) fn eased(&self, now: Narrow, ease: &Ease) -> [f32; LANES] {
        let mut progress = [0.0; LANES];
        for (lane, progress) in progress.iter_mut().enumerate() {
            let borrow = i32::from(i32::from(now.ticks) < i32::from(self.origin_ticks[lane]));
            let since_origin = now.units.wrapping_sub(self.origin_units[lane]).wrapping_sub(borrow);
            *progress = since_origin as f32 / self.length[lane] as f32;
        }
        ease.apply_lanes(&mut progress);
        progress
    }
}

/// Mixes `ends`, which is `WIDTH` starts and then `WIDTH` ends, into each lane's floats in turn.
#[inline(always)]
pub(super) fn mix<const WIDTH: usize>(ends: &[Floats], t: &[f32; LANES], values: &mut [f32]) {
    let (ends, values) = (&ends[..2 * WIDTH], &mut values[..WIDTH * LANES]);
    let mut mixed = [[0.0; WIDTH]; LANES];
    for (lane, mixed) in mixed.iter_mut().enumerate() {
        for (axis, mixed) in mixed.iter_mut().enumerate() {
            *mixed = lerp(ends[axis].0[lane], ends[WIDTH + axis].0[lane], t[lane]);
        }
    }
    values.copy_from_slice(mixed.as_flattened());
}
