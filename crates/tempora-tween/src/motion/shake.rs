//! Shakes and punches: offsets that swing about zero, and die away as their ease rises.
//!
//! Their parameters are the size, the seconds in a play, the frequency and, for a shake, its seed.

use tempora_core::Rng;
use tempora_core::math::sin_turns;

use super::columns::{Column, InUse, Value, float, narrow, wide, widen};
use super::math::whole_part;
use crate::field::{Raw, ValueKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shake {
    pub(crate) size: Raw,
    /// Cycles a second.
    pub(crate) frequency: f32,
    pub(crate) form: ShakeForm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ShakeForm {
    /// Without a seed, each playing has its own.
    Noise { seed: Option<u64> },
    /// A punch.
    Wave,
}

/// The seed for one part of a value, so that the axes of a vector of `f64`s do not move as one.
#[inline]
pub(crate) fn seed_of_part(seed: u64, part: usize) -> u64 {
    seed ^ (part as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Smooth noise from -1 to 1 on each axis, which starts at zero and has a random value each cycle.
#[inline(always)]
pub(super) fn noise<const N: usize>(
    lanes: InUse<N>,
    kind: ValueKind,
    progress: &[f64; N],
    t: &[f64; N],
    params: &[Column<N>],
    value: &mut Value<N>,
) {
    let (timing, seeds) = params[kind.words()..][..5].split_at(3);
    let (mut knots, mut smooth) = ([0; N], [0.0; N]);
    for lane in lanes {
        let cycle = cycles(progress, timing, lane).abs();
        let share = cycle - cycle.trunc();
        knots[lane] = whole_part(cycle);
        smooth[lane] = share * share * (3.0 - 2.0 * share);
    }
    let mut last = [const { Rng::new(0) }; N];
    let mut next = [const { Rng::new(0) }; N];
    for lane in lanes {
        let seed = wide(seeds, lane).to_bits();
        last[lane] = Rng::keyed(seed, knots[lane]);
        next[lane] = Rng::keyed(seed, knots[lane].wrapping_add(1));
    }

    let mut vector = [[0.0; N]; 4];
    widen(lanes, kind, params, &mut vector);
    for axis in &mut vector[..kind.axes()] {
        for lane in lanes {
            let from = f64::from(last[lane].between(-1.0, 1.0));
            let from = if knots[lane] == 0 { 0.0 } else { from };
            let to = f64::from(next[lane].between(-1.0, 1.0));
            let noise = from * (1.0 - smooth[lane]) + to * smooth[lane];
            axis[lane] = axis[lane] * noise * (1.0 - t[lane]);
        }
    }
    narrow(lanes, kind, &mut vector, value);
}

/// A sine wave.
#[inline(always)]
pub(super) fn wave<const N: usize>(
    lanes: InUse<N>,
    kind: ValueKind,
    progress: &[f64; N],
    t: &[f64; N],
    params: &[Column<N>],
    value: &mut Value<N>,
) {
    let timing = &params[kind.words()..][..3];
    let mut swing = [0.0; N];
    for lane in lanes {
        let cycle = cycles(progress, timing, lane);
        swing[lane] = f64::from(sin_turns((cycle - cycle.trunc()) as f32));
    }
    let mut vector = [[0.0; N]; 4];
    widen(lanes, kind, params, &mut vector);
    for axis in &mut vector[..kind.axes()] {
        for lane in lanes {
            axis[lane] = axis[lane] * swing[lane] * (1.0 - t[lane]);
        }
    }
    narrow(lanes, kind, &mut vector, value);
}

/// How many cycles a lane has been through, given the columns of its seconds and its frequency.
#[inline(always)]
fn cycles<const N: usize>(progress: &[f64; N], timing: &[Column<N>], lane: usize) -> f64 {
    progress[lane] * wide(timing, lane) * f64::from(float(&timing[2], lane))
}
