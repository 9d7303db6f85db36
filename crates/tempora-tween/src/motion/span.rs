//! A lane's place in time, and the progress that follows from it.
//!
//! A span's first two columns are its *origin*, the time on its group's clock at which progress is
//! 0. The rest give its length, which is negative if progress falls.
//!
//! | Precision | Length | For |
//! |---|---|---|
//! | Single | An `f32`, in units of 32 ticks | Eased motions of `f32`s |
//! | Double | An `f64`, in ticks, and the fraction of a tick that the origin was rounded up by | Integers, which change on exact boundaries, and anything that swings |
//!
//! Milliseconds and frames at every common rate are whole units. Progress depends only on the time
//! since the origin, never on how long the program has been up.

use tempora_core::Time;
use tempora_core::internal::Playhead;

use super::Direction;
use super::columns::{Column, InUse, float, wide};

pub(super) const UNIT_BITS: u32 = 5;

/// A time splits here into two words, whose differences are each exact as an `f32` count of units.
/// Their sum is then rounded once, as the whole difference would be.
const LOW_BITS: u32 = UNIT_BITS + f32::MANTISSA_DIGITS;

/// Beyond this, about 50 years, the difference of two high words would wrap.
const LONGEST: Time = Time::from_ticks((1 << (LOW_BITS + 31)) - (1 << LOW_BITS));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
}

impl Precision {
    /// How many columns a span takes.
    #[inline(always)]
    pub(crate) const fn columns(self) -> usize {
        match self {
            Self::Single => 3,
            Self::Double => 6,
        }
    }
}

/// The columns of one lane's span, of which a single-precision one uses the first three.
pub(crate) type Span = [u32; Precision::Double.columns()];

/// The span in which a moving `playhead` passes between the positions with progress 0 and 1.
#[inline]
pub(super) fn span_between(
    precision: Precision,
    playhead: &Playhead,
    [at_zero, at_one]: [Time; 2],
) -> Option<Span> {
    let (zero, one) = (playhead.reaches(at_zero), playhead.reaches(at_one));
    let (start, end) = (zero.min(one), zero.max(one));
    let direction = Direction::falling_if(one < zero);
    let mut span = span(precision, start, end - start, direction).filter(|_| end != Time::NEVER)?;
    if precision == Precision::Double {
        let lateness = playhead.lateness(at_zero);
        let length = (one - zero).ticks() as f64 + (lateness - playhead.lateness(at_one));
        span[2..].copy_from_slice([words(length), words(lateness)].as_flattened());
    }
    Some(span)
}

/// The span that begins at `start` on its clock, unless it is shorter than a unit or longer than 50 years.
#[inline(always)]
pub(crate) fn span(
    precision: Precision,
    start: Time,
    length: Time,
    direction: Direction,
) -> Option<Span> {
    if units(length) <= 0 || length > LONGEST {
        return None;
    }
    // A falling span of units counts whole ones from its start too, and so reaches 0 on one of them.
    let counted = match precision {
        Precision::Single => units(length) << UNIT_BITS,
        Precision::Double => length.ticks(),
    };
    let falls = direction == Direction::Falling;
    let [high, low] = split(start + Time::from_ticks(if falls { counted } else { 0 }));
    let signed = if falls { -counted } else { counted };
    let [first, second] = match precision {
        Precision::Single => [((signed >> UNIT_BITS) as f32).to_bits(), 0],
        Precision::Double => words(signed as f64),
    };
    Some([high, low, first, second, 0, 0])
}

#[inline(always)]
fn words(wide: f64) -> [u32; 2] {
    [wide.to_bits() as u32, (wide.to_bits() >> 32) as u32]
}

/// A time as two words, high and low.
#[inline(always)]
pub(crate) fn split(time: Time) -> [u32; 2] {
    [(time.ticks() >> LOW_BITS) as u32, time.ticks() as u32 & ((1 << LOW_BITS) - 1)]
}

/// The inverse of [`split`], for a time that a clock can show.
#[inline]
pub(super) fn join([high, low]: [u32; 2]) -> Time {
    Time::from_ticks(i64::from(high) << LOW_BITS | i64::from(low))
}

#[inline(always)]
fn units(time: Time) -> i64 {
    time.ticks() >> UNIT_BITS
}

/// The share of the way through a segment, before easing, for each of `N` lanes.
pub(crate) trait Progress<const N: usize> {
    fn single(&self, lanes: InUse<N>) -> [f32; N];
    fn double(&self, lanes: InUse<N>) -> [f64; N];
}

/// The progress of lanes, from the columns of their spans and the time on their clock.
pub(crate) struct OnClock<'a, const N: usize, T> {
    pub(crate) span: &'a [Column<N>],
    /// Gives a lane's time, [`split`].
    pub(crate) now: T,
}

impl<const N: usize, T: Fn(usize) -> [u32; 2]> OnClock<'_, N, T> {
    /// The differences of the high and low words of now and the origin.
    #[inline(always)]
    fn since_origin(&self, lane: usize) -> [i32; 2] {
        let [high, low] = (self.now)(lane);
        let high = high.wrapping_sub(self.span[0][lane]);
        let low = low.wrapping_sub(self.span[1][lane]);
        [high as i32, low as i32]
    }

    #[inline(always)]
    pub(super) fn ticks_since_origin(&self, lane: usize) -> f64 {
        let [high, low] = self.since_origin(lane);
        f64::from(high) * f64::from(1 << LOW_BITS) + f64::from(low)
    }
}

impl<const N: usize, T: Fn(usize) -> [u32; 2]> Progress<N> for OnClock<'_, N, T> {
    #[inline(always)]
    fn single(&self, lanes: InUse<N>) -> [f32; N] {
        let (mut progress, lengths) = ([0.0; N], &self.span[2]);
        for lane in lanes {
            let [high, low] = self.since_origin(lane);
            let units =
                high as f32 * (1 << f32::MANTISSA_DIGITS) as f32 + (low >> UNIT_BITS) as f32;
            progress[lane] = units / float(lengths, lane);
        }
        progress
    }

    #[inline(always)]
    fn double(&self, lanes: InUse<N>) -> [f64; N] {
        let (mut progress, (lengths, lateness)) = ([0.0; N], self.span[2..6].split_at(2));
        for lane in lanes {
            let ticks = self.ticks_since_origin(lane) + wide(lateness, lane);
            let share = ticks / wide(lengths, lane);
            // Unlike `clamp`, these are one instruction each.
            let share = if share > 0.0 { share } else { 0.0 };
            progress[lane] = if share < 1.0 { share } else { 1.0 };
        }
        progress
    }
}

/// The progress of one lane that is not on a clock. At normal speed it is a lane's, to the bit.
pub(super) struct Elapsed {
    pub(super) time: Time,
    pub(super) length: Time,
    /// Whether progress runs from 1 to 0.
    pub(super) falls: bool,
}

impl Elapsed {
    /// The progress as a fraction, counted in ticks or in units.
    #[inline]
    fn fraction(&self, count: impl Fn(Time) -> i64) -> (i64, i64) {
        let (elapsed, length) = match count(self.length) {
            _ if self.time >= self.length => (1, 1),
            0 => (self.time.ticks(), self.length.ticks()),
            whole => (count(self.time), whole),
        };
        (if self.falls { length - elapsed } else { elapsed }, length)
    }
}

impl Progress<1> for Elapsed {
    #[inline]
    fn single(&self, _: InUse<1>) -> [f32; 1] {
        let (covered, length) = self.fraction(units);
        [covered as f32 / length as f32]
    }

    #[inline]
    fn double(&self, _: InUse<1>) -> [f64; 1] {
        let (covered, length) = self.fraction(Time::ticks);
        [covered as f64 / length as f64]
    }
}
