//! A place in a clip, stored as the time at which the next frame is due.

use serde::{Deserialize, Serialize};
use tempora_core::Time;
use tempora_core::internal::Speed;

/// Every [`Speed`] covers a whole number of these parts of a tick in each tick.
const PARTS: u32 = 720_000;
/// Beyond any position that playing reaches, and low enough to add to without overflow.
const FURTHEST: i64 = 2 * Time::LIMIT.ticks();

/// A position in a clip, to the part of a tick that speeds need in order to lose nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SubTickTime {
    pub(crate) whole: Time,
    parts: u32,
}

impl SubTickTime {
    pub(crate) const ZERO: Self = Self::at(Time::ZERO);

    pub(crate) const fn at(whole: Time) -> Self {
        Self { whole, parts: 0 }
    }

    /// Whether playing could lead here.
    pub(crate) fn is_possible(self) -> bool {
        (0..=FURTHEST).contains(&self.whole.ticks()) && self.parts < PARTS
    }

    /// The same phase of the same cycle, when a cycle lasts `new` in place of `old`.
    pub(crate) fn stretched(self, old: Time, new: Time) -> Self {
        if old == new {
            return self;
        }
        let (whole, old, new) = (self.whole.ticks(), old.ticks(), new.ticks());
        let cycles = (whole / old).min(Time::LIMIT.ticks() / new);
        let within = i128::from(whole % old) * i128::from(new) / i128::from(old);
        Self::at(Time::from_ticks(cycles * new + within as i64))
    }

    /// The way from here to `end`, which is not before it.
    pub(crate) fn until(self, end: Time) -> Self {
        match self.parts {
            0 => Self::at(end - self.whole),
            parts => Self { whole: end - self.whole - Time::TICK, parts: PARTS - parts },
        }
    }

    /// What is left after taking out every whole `span`.
    pub(crate) fn modulo(self, span: Time) -> Self {
        Self { whole: Time::from_ticks(self.whole.ticks() % span.ticks()), ..self }
    }
}

/// Says that the clip's own time reaches `goal` when the clock shows `wake`.
///
/// That one fact and the speed give the position at any time, so nothing is stepped: until `wake`
/// there is nothing to do, and then the timer is [aimed](Self::aim) at the next frame's end.
/// A timer that stands still wakes never, and is at its goal.
///
/// ```text
/// position(now) = goal + ((now - wake) * pace + excess) / PARTS
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FrameTimer {
    pub(crate) wake: Time,
    pub(crate) goal: Time,
    /// How many parts past the goal it is at `wake`, which has to be a whole tick.
    excess: u32,
    /// The speed, in parts for each tick of the clock.
    pace: u32,
}

impl FrameTimer {
    /// At zero and at normal speed, and due whatever the time.
    pub(crate) const DUE: Self =
        Self { wake: Time::from_ticks(i64::MIN), goal: Time::ZERO, excess: 0, pace: PARTS };

    /// This timer's speed, due whatever the time.
    pub(crate) const fn rewound(self) -> Self {
        Self { pace: self.pace, ..Self::DUE }
    }

    pub(crate) fn speed(&self) -> f64 {
        f64::from(self.pace) / f64::from(PARTS)
    }

    /// Changes the speed. The timer must then be placed again.
    pub(crate) fn set_speed(&mut self, speed: Speed) {
        self.pace = speed.scale(Time::from_ticks(PARTS.into()), 0).0.ticks() as u32;
    }

    pub(crate) const fn has_speed(&self) -> bool {
        self.pace > 0
    }

    /// The position when the clock shows `now`, and never below zero.
    pub(crate) fn position(&self, now: Time) -> SubTickTime {
        let now = if self.wake == Time::NEVER { self.wake } else { now };
        let (ticks, parts) = self.past_goal(now);
        match i128::from(self.goal.ticks()) + ticks {
            ..0 => SubTickTime::ZERO,
            whole => {
                let whole = Time::from_ticks(whole.min(FURTHEST.into()) as i64);
                SubTickTime { whole, parts }
            }
        }
    }

    /// How many ticks of the clip's time lie between the goal and the position at `now`.
    pub(crate) fn lead(&self, now: Time) -> i128 {
        self.past_goal(now).0
    }

    /// Puts the timer at `position` at `now`. It must then be aimed or held.
    pub(crate) fn place(&mut self, now: Time, position: SubTickTime) {
        self.wake = now;
        self.goal = position.whole;
        self.excess = position.parts;
    }

    /// Stops the timer at its goal.
    pub(crate) fn hold(&mut self) {
        self.wake = Time::NEVER;
        self.excess %= PARTS;
    }

    /// Moves the goal on by `distance`, which is from a tick to an hour. It must have a speed.
    #[inline]
    pub(crate) fn aim(&mut self, distance: Time) {
        let distance = distance.ticks();
        let wait = if self.pace == PARTS {
            distance
        } else {
            let pace = i64::from(self.pace);
            // The wait is rounded up to a whole tick. What that overshoots by is the new excess,
            // and comes off the next wait, so rounding never adds up.
            let needed = distance * i64::from(PARTS) - i64::from(self.excess);
            let wait = (needed.max(0) as u64).div_ceil(self.pace.into()) as i64;
            self.excess = (wait * pace - needed) as u32;
            wait
        };
        // Clocks and positions stay far from overflow, so these have no need to saturate.
        self.wake = Time::from_ticks(self.wake.ticks() + wait);
        self.goal = Time::from_ticks(self.goal.ticks() + distance);
    }

    /// [Aims](Self::aim) the timer if it is due at `now` and then no longer is, and says whether it
    /// did.
    #[inline]
    pub(crate) fn aim_past(&mut self, distance: Time, now: Time) -> bool {
        if self.pace == PARTS {
            self.aim_past_inline(distance, now)
        } else {
            self.aim_past_dividing(distance, now)
        }
    }

    // A division needs particular registers, which a loop over a crowd would have to keep free.
    #[cold]
    #[inline(never)]
    fn aim_past_dividing(&mut self, distance: Time, now: Time) -> bool {
        self.aim_past_inline(distance, now)
    }

    #[inline(always)]
    fn aim_past_inline(&mut self, distance: Time, now: Time) -> bool {
        // No clock goes further, and a timer that stands must not seem due.
        let (now, mut aimed) = (now.min(Time::LIMIT), *self);
        if aimed.wake > now {
            return false;
        }
        aimed.aim(distance);
        let is_past = aimed.wake > now;
        if is_past {
            *self = aimed;
        }
        is_past
    }

    /// Lets `ticks` of the clip's time go by, at most the [`lead`](Self::lead), without moving the
    /// goal: the caller is skipping something that repeats.
    pub(crate) fn skip(&mut self, ticks: i128) {
        let pace = i128::from(self.pace);
        let needed = ticks * i128::from(PARTS) - i128::from(self.excess);
        let wait = (needed.max(0) + pace - 1) / pace;
        self.excess = (wait * pace - needed) as u32;
        self.wake += Time::from_ticks(wait as i64);
    }

    /// The whole ticks and the parts by which the position at `now` is past the goal.
    fn past_goal(&self, now: Time) -> (i128, u32) {
        let elapsed = i128::from(now.ticks()) - i128::from(self.wake.ticks());
        if self.pace == PARTS {
            return (elapsed, self.excess);
        }
        let parts = elapsed * i128::from(self.pace) + i128::from(self.excess);
        let ticks = parts.div_euclid(PARTS.into());
        (ticks, (parts - ticks * i128::from(PARTS)) as u32)
    }
}
