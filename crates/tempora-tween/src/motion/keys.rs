//! Keyframes.

use std::sync::Arc;

use tempora_core::{Ease, Time};

use super::{Direction, Mixer, Run, Segment};
use crate::error::{TweenError, span};
use crate::field::{Raw, Tweenable};
use crate::prefetch::prefetch_whole;
use crate::time_range::TimeRange;

/// One segment of [`Tween::keyframes`](crate::Tween::keyframes): a value, and how to get there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe<V> {
    pub(crate) value: V,
    pub(crate) duration: Time,
    pub(crate) ease: Ease,
}

impl<V> Keyframe<V> {
    /// Reaches `value` in `duration` from the key before. With no duration, it jumps there.
    pub const fn new(value: V, duration: Time) -> Self {
        Self { value, duration, ease: Ease::Linear }
    }

    /// Sets the ease of the segment that leads to this key.
    #[must_use]
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }
}

/// Keys, each with the time at which it is reached.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Keys(pub(crate) Arc<[(Time, Keyframe<Raw>)]>);

impl Keys {
    /// One part of the value of each of `keys`.
    pub(crate) fn new<V: Tweenable>(keys: &[Keyframe<V>], part: usize) -> Self {
        let timed = keys.iter().scan(Time::ZERO, |end, &Keyframe { value, duration, ease }| {
            *end += duration;
            Some((*end, Keyframe { value: value.to_raw(part), duration, ease }))
        });
        Self(timed.collect())
    }

    pub(crate) fn duration(&self) -> Time {
        self.0.last().map_or(Time::ZERO, |&(end, _)| end)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Raw> {
        self.0.iter().map(|(_, key)| key.value)
    }

    pub(super) fn check(&self) -> Result<(), TweenError> {
        if self.0.is_empty() {
            return Err(TweenError::Unsuitable("keyframes need at least one key"));
        }
        self.0.iter().try_for_each(|(_, key)| span("duration of a key", key.duration).map(drop))
    }

    /// Starts loading the keys.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch_whole(&self.0[..self.0.len().min(8)]);
    }

    /// The run between two keys that holds `time`, when all of them take `length`. Past the last, it is
    /// that key for an instant.
    #[inline(always)]
    pub(super) fn run(&self, mixer: Mixer, found: Raw, length: Time, time: Time) -> Run {
        // A timeline may play them at another speed.
        let duration = self.duration();
        let scaled = |time: Time| match length == duration {
            true => time,
            false => scale(time, length, duration),
        };
        let passed = self.0.partition_point(|&(end, _)| scaled(end) <= time);
        let from = passed.checked_sub(1).map_or(found, |before| self.0[before].1.value);
        let Some((end, key)) = self.0.get(passed) else {
            let span = TimeRange::between(time, time);
            return Run { from, to: from, ease: Ease::Linear, span, last_valid: time };
        };
        let span = TimeRange { first: scaled(*end - key.duration), last: scaled(*end) };
        // The instant at which a key is reached belongs to the run that leaves it.
        let last_valid = span.last - Time::TICK;
        Run { from: mixer.start(from, key.value), to: key.value, ease: key.ease, span, last_valid }
    }

    /// The value a share `t` of the way through, starting from `found`.
    pub(super) fn value_at(&self, mixer: Mixer, found: Raw, t: f64) -> Raw {
        let length = self.duration();
        let time = Time::from_ticks((t.clamp(0.0, 1.0) * length.ticks() as f64).round() as i64);
        let mut segment = Segment::new(mixer, Ease::Linear, TimeRange::between(Time::ZERO, length));
        segment.take_run(self.run(mixer, found, length, time));
        segment.value_at(time, Direction::Rising)
    }
}

/// `time * numerator / denominator`, rounded up.
#[cold]
fn scale(time: Time, numerator: Time, denominator: Time) -> Time {
    let [time, numerator, denominator] =
        [time, numerator, denominator].map(|time| u128::from(time.ticks().unsigned_abs()));
    Time::from_ticks((time * numerator).div_ceil(denominator.max(1)) as i64)
}
