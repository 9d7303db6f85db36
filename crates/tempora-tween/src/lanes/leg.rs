//! The narrow clock that lanes run on.
//!
//! A lane counts in *units* of 32 ticks, in 32 bits that wrap. Milliseconds and frames at every
//! common rate are whole units. The ticks left over are kept too, so a lane's progress depends only
//! on the time since its leg began, never on how long the program has been up.

use tempora_core::Time;
use tempora_core::internal::{CyclePoint, Playhead};

const UNIT_BITS: u32 = 5;

/// The longest leg that a lane can hold: about 48 s.
const LONGEST_LEG: Time = Time::from_ticks((LONGEST_LEG_UNITS as i64) << UNIT_BITS);
pub(super) const LONGEST_LEG_UNITS: i32 = 1 << 30;

/// After a longer step than this, about 24 s, lanes cannot tell whether their clock has wrapped.
pub(crate) const LONGEST_STEP: Time = Time::from_ticks(1 << (29 + UNIT_BITS));

/// A time as lanes see it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Narrow {
    pub(super) units: i32,
    pub(super) ticks: u8,
}

impl From<Time> for Narrow {
    #[inline(always)]
    fn from(time: Time) -> Self {
        Self {
            units: (time.ticks() >> UNIT_BITS) as i32,
            ticks: time.ticks().rem_euclid(1 << UNIT_BITS) as u8,
        }
    }
}

/// A stretch of a group's time in which progress runs steadily from 0 to 1, or from 1 to 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// When progress is zero: the start, or the end if it falls.
    pub(super) origin: Narrow,
    /// In units, and negative if progress falls.
    pub(super) length: i32,
}

impl Leg {
    /// The leg that begins at `start`, unless it is too short or too long for a lane.
    #[inline]
    pub(crate) fn new(start: Time, length: Time, falls: bool) -> Option<Self> {
        let units = Narrow::from(length).units;
        if length > LONGEST_LEG || units <= 0 {
            return None;
        }
        let start = Narrow::from(start);
        Some(if falls {
            Self {
                origin: Narrow { units: start.units.wrapping_add(units), ..start },
                length: -units,
            }
        } else {
            Self { origin: start, length: units }
        })
    }

    /// The unit in which it ends, or up to two before.
    #[inline]
    pub(super) fn end(self) -> i32 {
        self.origin.units.wrapping_add(self.length.max(0))
    }

    /// The leg in which a moving `playhead` passes between the positions with progress 0 and 1.
    pub(crate) fn between(playhead: &Playhead, at_zero: Time, at_one: Time) -> Option<Self> {
        let (zero, one) = (playhead.reaches(at_zero), playhead.reaches(at_one));
        let (start, end) = (zero.min(one), zero.max(one));
        Self::new(start, end - start, one < zero).filter(|_| end != Time::NEVER)
    }
}

/// The progress that a lane computes at `point` in a play of `length`, for scalar code to match.
#[inline]
pub(crate) fn progress(point: CyclePoint, length: Time) -> f32 {
    let units = |time: Time| time.ticks() >> UNIT_BITS;
    let (elapsed, length) = match units(length) {
        0 if point.elapsed >= length => (1, 1),
        0 => (point.elapsed.ticks(), length.ticks()),
        whole => (units(point.elapsed), whole),
    };
    (if point.mirrored { length - elapsed } else { elapsed }) as f32 / length as f32
}
