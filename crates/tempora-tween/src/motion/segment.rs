//! Segments: the stretches of a motion that one kernel can run unattended.

use glam::DVec4;
use tempora_core::internal::Playhead;
use tempora_core::{Ease, Time};

use super::columns::{InUse, Params, raw};
use super::span::{Elapsed, Precision, Progress, Span, span, span_between};
use super::spring::kernel::SpringState;
use super::{Kernel, Mixer, Program, Table};
use crate::field::Raw;
use crate::time_range::TimeRange;

/// Which way one time or share goes as another rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Rising,
    Falling,
}

impl Direction {
    #[inline]
    pub(crate) fn falling_if(falls: bool) -> Self {
        if falls { Self::Falling } else { Self::Rising }
    }
}

/// Where a playhead is within a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    /// The playhead's position.
    pub(crate) position: Time,
    /// The motion's own time there, from zero to its length.
    pub(crate) local: Time,
    /// Which way that goes as the position rises.
    pub(crate) direction: Direction,
}

impl Cursor {
    /// The position at which the motion's own time is `local`.
    #[inline]
    fn position_of(self, local: Time) -> Time {
        match self.direction {
            Direction::Rising => self.position + (local - self.local),
            Direction::Falling => self.position - (local - self.local),
        }
    }

    /// The positions at the ends of `range`.
    #[inline]
    pub(crate) fn positions_of(self, range: TimeRange) -> [Time; 2] {
        [self.position_of(range.first), self.position_of(range.last)]
    }
}

/// An eased run from one value to another. Times are the motion's own.
///
/// Most segments are no more than this, which is small enough to stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) from: Raw,
    pub(crate) to: Raw,
    pub(crate) ease: Ease,
    pub(super) span: TimeRange,
    /// The last time at which it gives the motion's value.
    pub(super) last_valid: Time,
}

impl Run {
    /// Puts this on a clock that shows `now` as the motion's time is `local`, and that keeps pace with
    /// it in `direction`. Returns its span, and the time on that clock at which it runs out.
    #[inline(always)]
    pub(crate) fn place(
        &self,
        now: Time,
        local: Time,
        direction: Direction,
    ) -> Option<(Span, Time)> {
        let TimeRange { first, last } = self.span;
        let (elapsed, left) = match direction {
            Direction::Rising => (local - first, self.last_valid - local),
            Direction::Falling => (last - local, local - first),
        };
        let span = span(Precision::Single, now - elapsed, last - first, direction)?;
        Some((span, now + left + Time::TICK))
    }
}

/// A stretch of a motion, with all that is constant in it worked out. Times are the motion's own.
pub(crate) struct Segment {
    pub(crate) program: Program,
    pub(crate) params: Params,
    pub(crate) table: Option<Table>,
    /// Over which progress runs between 0 and 1.
    pub(super) span: TimeRange,
    /// Which way progress goes over the span.
    pub(super) direction: Direction,
    /// In which it gives the motion's values.
    pub(super) valid: TimeRange,
}

impl Segment {
    /// A segment with no motion yet, whose progress rises over `span`.
    ///
    /// It is too large to move cheaply, so the rest is filled in where it lies.
    #[inline(always)]
    pub(super) fn new(mixer: Mixer, ease: Ease, span: TimeRange) -> Self {
        let program = Program { kernel: Kernel::Hold, mixer, ease, is_reflected: false };
        let direction = Direction::Rising;
        Self { program, params: Params::new(), table: None, span, direction, valid: span }
    }

    /// Makes it `run`.
    #[inline]
    pub(super) fn take_run(&mut self, run: Run) {
        self.program.kernel = self.program.mixer.kernel();
        self.program.ease = run.ease;
        self.program.mixer.prepare(run.from, run.to, &mut self.params);
        self.span = run.span;
        self.valid = TimeRange { last: run.last_valid, ..run.span };
    }

    /// Makes it a value for the one instant `time`.
    #[cold]
    pub(super) fn hold(&mut self, value: Raw, time: Time) {
        *self = Self::new(self.program.mixer, Ease::Linear, TimeRange::between(time, time));
        self.params.push_value(self.program.mixer.kind, value);
    }

    /// The value at the time `local`, which has been moving in `direction`.
    pub(super) fn value_at(&self, local: Time, direction: Direction) -> Raw {
        let mut value = [[0]; 4];
        let elapsed = self.elapsed(local, direction);
        let (params, tables) = (self.params.columns(), self.table.as_slice());
        self.program.evaluate(InUse::ALL, &elapsed, ease_one, params, tables, &mut value);
        raw(self.program.mixer.kind, &value, 0)
    }

    /// The velocity per second of a spring at the time `local`.
    pub(super) fn velocity_at(&self, local: Time) -> DVec4 {
        let progress = self.elapsed(local, Direction::Rising).double(InUse::ALL);
        let (mut state, mut speeds) =
            (SpringState::new(InUse::ALL, &self.program, self.params.columns()), [[0]; 4]);
        state.set_time(&progress).velocity(&mut speeds);
        DVec4::from_array(speeds.map(|[bits]| f32::from_bits(bits).into()))
    }

    #[inline]
    fn elapsed(&self, local: Time, direction: Direction) -> Elapsed {
        let TimeRange { first, last } = self.span;
        let time = if direction == Direction::Rising { local - first } else { last - local };
        Elapsed { time, length: last - first, falls: direction != self.direction }
    }

    /// Puts this on the clock of a moving `playhead`, and returns the columns of its span.
    ///
    /// That never fails: a segment too short or too long for a span becomes the `value` that its
    /// motion has at `cursor`, for that instant.
    #[inline]
    pub(crate) fn place(
        &mut self,
        playhead: &Playhead,
        cursor: Cursor,
        value: impl FnOnce() -> Raw,
    ) -> Span {
        let mut ends = cursor.positions_of(self.span);
        if self.direction == Direction::Falling {
            ends.reverse();
        }
        span_between(self.program.kernel.precision(), playhead, ends).unwrap_or_else(|| {
            self.hold(value(), cursor.local);
            Span::default()
        })
    }

    /// The first position outside this that `playhead` comes to from `cursor`.
    #[inline]
    pub(crate) fn exit(&self, playhead: &Playhead, cursor: Cursor) -> Time {
        let [a, b] = cursor.positions_of(self.valid);
        if playhead.is_backwards() { a.min(b) - Time::TICK } else { a.max(b) + Time::TICK }
    }
}

fn ease_one(ease: &Ease, shares: &mut [f32]) {
    shares[0] = ease.apply(shares[0]);
}
