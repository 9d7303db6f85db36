//! The timing of a cross-fade.

use serde::{Deserialize, Serialize};
use tempora_core::Time;

/// The timing of an animator's cross-fade. The default is no fade.
///
/// It follows the animator's clock, not its speed, and stands while the animator does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fade {
    /// Zero when there is no fade.
    length: Time,
    /// When it ends or, negated, how much is left while it stands.
    end: Time,
}

impl Fade {
    /// No fade.
    pub const NONE: Self = Self { length: Time::ZERO, end: Time::ZERO };

    pub(crate) fn new(now: Time, length: Time) -> Self {
        if length > Time::ZERO { Self { length, end: now + length } } else { Self::NONE }
    }

    /// The share of the incoming frame when the animator's clock shows `now`: at least 0 and
    /// below 1. `None` once the fade is over.
    #[inline]
    pub fn weight(&self, now: Time) -> Option<f32> {
        let left = self.left(now);
        (left > Time::ZERO).then(|| {
            let weight = (self.length - left).ticks() as f64 / self.length.ticks() as f64;
            (weight as f32).min(1f32.next_down())
        })
    }

    /// Stops the fade where it is at `now`.
    pub(crate) fn hold(&mut self, now: Time) {
        let left = self.left(now);
        *self = if left > Time::ZERO { Self { end: -left, ..*self } } else { Self::NONE };
    }

    /// Lets a fade that was held go on from `now`.
    pub(crate) fn release(&mut self, now: Time) {
        if self.end < Time::ZERO {
            self.end = now - self.end;
        }
    }

    #[inline]
    fn left(&self, now: Time) -> Time {
        let left = if self.end < Time::ZERO { -self.end } else { self.end - now };
        left.min(self.length)
    }
}
