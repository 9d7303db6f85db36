//! Keyframes.

use std::sync::Arc;

use tempora_core::{Ease, Time};

use super::Mixer;
use crate::error::{TweenError, span};
use crate::field::{Raw, Tweenable};

/// One segment of [`Tween::keyframes`](crate::Tween::keyframes): a value, and how to get there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe<V> {
    pub(super) value: V,
    pub(super) duration: Time,
    pub(super) ease: Ease,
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
pub(crate) struct Keys(pub(super) Arc<[(Time, Keyframe<Raw>)]>);

impl Keys {
    pub(crate) fn new<V: Tweenable>(keys: impl IntoIterator<Item = Keyframe<V>>) -> Self {
        let timed = keys.into_iter().scan(Time::ZERO, |end, Keyframe { value, duration, ease }| {
            *end += duration;
            Some((*end, Keyframe { value: value.to_raw(), duration, ease }))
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

    /// The value a share `t` of the way through, starting from `found`.
    pub(super) fn sample(&self, mixer: Mixer, found: Raw, t: f64) -> Raw {
        let time =
            Time::from_ticks((t.clamp(0.0, 1.0) * self.duration().ticks() as f64).round() as i64);
        let passed = self.0.partition_point(|&(end, _)| end <= time);
        let from = passed.checked_sub(1).map_or(found, |before| self.0[before].1.value);
        let Some(&(end, key)) = self.0.get(passed) else { return from };
        let share = (time - (end - key.duration)).ticks() as f64 / key.duration.ticks() as f64;
        mixer.mix(mixer.start(from, key.value), key.value, super::eased(&key.ease, share))
    }
}
