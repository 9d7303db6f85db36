//! The exact times of births at a steady rate.

use tempora_core::Time;

const MILLIONTHS: i64 = 1_000_000;
/// What a meter gains between two births.
const PERIOD: i128 = (Time::TICKS_PER_SECOND * MILLIONTHS) as i128;

/// Evenly spaced births.
///
/// Think of a meter that reads `ticks × rate`, with a birth each time that it has gained
/// [`PERIOD`]. All of it is whole numbers, so no rate drifts and any birth can be jumped to.
#[derive(Clone, Copy, Debug)]
pub(super) struct BirthStream {
    /// Millionths of a birth a second.
    rate: i64,
    /// The meter's reading at the next birth.
    due: i128,
}

impl BirthStream {
    /// A stream with no births.
    pub(super) const EMPTY: Self = Self { rate: 0, due: PERIOD };

    /// A stream at rate zero that has `wait` to go to its next birth, or `None` if no stream could.
    pub(super) fn waiting(wait: i64) -> Option<Self> {
        (1..=PERIOD).contains(&wait.into()).then_some(Self { rate: 0, due: wait.into() })
    }

    /// What the meter has to gain from `now` to the next birth.
    pub(super) fn wait(&self, now: Time) -> i64 {
        (self.due - self.meter(now)) as i64
    }

    /// Changes the rate from `now` on. The share of the wait that has passed is kept, so a rate
    /// that is changed in every step still bears particles.
    pub(super) fn set_rate(&mut self, now: Time, per_second: f64) {
        let wait = self.due - self.meter(now);
        self.rate = (per_second * MILLIONTHS as f64).round() as i64;
        self.due = self.meter(now) + wait;
    }

    /// How many births there are up to and including `time`.
    #[inline]
    pub(super) fn count_until(&self, time: Time) -> u64 {
        u128::try_from(self.meter(time) - self.due)
            .map_or(0, |past| (past / PERIOD as u128) as u64 + 1)
    }

    /// The time of the birth that has `earlier` others before it. The rate must not be zero.
    #[inline]
    pub(super) fn time_of(&self, earlier: u64) -> Time {
        let reading = self.due + i128::from(earlier) * PERIOD;
        Time::from_ticks((reading as u128).div_ceil(self.rate as u128) as i64)
    }

    /// The time of the next birth, or [`Time::NEVER`].
    pub(super) fn next_birth(&self) -> Time {
        if self.rate == 0 { Time::NEVER } else { self.time_of(0) }
    }

    /// Moves past `count` births.
    #[inline]
    pub(super) fn skip(&mut self, count: u64) {
        self.due += i128::from(count) * PERIOD;
    }

    /// The most births that fall within any `span`, its start included and its end not.
    pub(super) fn most_within(&self, span: Time) -> u64 {
        (self.meter(span) as u128).div_ceil(PERIOD as u128) as u64
    }

    /// Whether every `span` that starts at a birth holds as many, however they round to ticks.
    pub(super) fn fills_evenly(&self, span: Time) -> bool {
        (i128::from(self.most_within(span)) - 1) * PERIOD <= self.meter(span - Time::TICK)
    }

    #[inline]
    fn meter(&self, time: Time) -> i128 {
        i128::from(time.ticks()) * i128::from(self.rate)
    }
}
