//! A position in an animation as a function of a clock.

use serde::{Deserialize, Serialize};

use super::speed::Speed;
use crate::Time;

/// Maps a clock's time to a position in an animation.
///
/// It remembers where it was when its motion last changed and computes the rest, so nothing is
/// stepped and no error builds up.
///
/// ```
/// use tempora_core::internal::{Playhead, Speed};
/// use tempora_core::ms;
///
/// let mut playhead = Playhead::new(ms(1000), ms(0));
/// playhead.set_speed(ms(1100), Speed::new(0.5)?);
/// assert_eq!(playhead.at(ms(1300)), ms(200));
/// assert_eq!(playhead.reaches(ms(400)), ms(1700));
/// # Ok::<(), tempora_core::SpeedError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Playhead {
    /// The time on the clock when the motion last changed.
    since: Time,
    /// The position at `since`.
    position: Time,
    /// The fraction of a tick covered beyond `position`, as [`Speed::scale`] counts it.
    carry: u32,
    speed: Speed,
    backwards: bool,
    paused: bool,
}

impl Playhead {
    /// A playhead that is at `position` when its clock shows `now`, moving forwards at normal
    /// speed.
    #[inline]
    pub const fn new(now: Time, position: Time) -> Self {
        Self { since: now, position, carry: 0, speed: Speed::ONE, backwards: false, paused: false }
    }

    /// The position when the clock shows `now`.
    #[inline]
    pub fn at(&self, now: Time) -> Time {
        self.travelled(now).0
    }

    /// The first time on the clock that the playhead is at or past `position`, in its direction.
    ///
    /// While it moves, this may be in the past. While it stands, this is [`Time::NEVER`] for a
    /// position ahead, and the time that it stopped for any other.
    #[inline]
    pub fn reaches(&self, position: Time) -> Time {
        let distance =
            if self.backwards { self.position - position } else { position - self.position };
        match self.pace().time_to_cover(distance, self.carry) {
            Time::NEVER => Time::NEVER,
            time => self.since + time,
        }
    }

    /// The speed that it has when not paused.
    #[inline]
    pub const fn speed(&self) -> Speed {
        self.speed
    }

    /// Whether it moves towards zero.
    #[inline]
    pub const fn is_backwards(&self) -> bool {
        self.backwards
    }

    /// Whether it is paused.
    #[inline]
    pub const fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether it is neither paused nor at speed zero.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.pace() != Speed::ZERO
    }

    /// Jumps to `position`.
    #[inline]
    pub fn seek(&mut self, now: Time, position: Time) {
        self.since = now;
        self.position = position;
        self.carry = 0;
    }

    /// Changes the speed from `now` on.
    pub fn set_speed(&mut self, now: Time, speed: Speed) {
        self.rebase(now);
        self.speed = speed;
    }

    /// Pauses or resumes from `now` on.
    pub fn set_paused(&mut self, now: Time, paused: bool) {
        self.rebase(now);
        self.paused = paused;
    }

    /// Sets the direction from `now` on.
    pub fn set_backwards(&mut self, now: Time, backwards: bool) {
        if backwards != self.backwards {
            // The carry counts in the old direction, so turning round drops it.
            self.seek(now, self.at(now));
            self.backwards = backwards;
        }
    }

    /// The same motion, measured from `now`. Playheads that move alike are then equal.
    #[must_use]
    pub fn rebased(mut self, now: Time) -> Self {
        self.rebase(now);
        self
    }

    fn rebase(&mut self, now: Time) {
        (self.position, self.carry) = self.travelled(now);
        self.since = now;
    }

    #[inline]
    fn pace(&self) -> Speed {
        if self.paused { Speed::ZERO } else { self.speed }
    }

    /// The position and the carry at `now`.
    #[inline]
    fn travelled(&self, now: Time) -> (Time, u32) {
        let (distance, carry) = self.pace().scale(now - self.since, self.carry);
        (if self.backwards { self.position - distance } else { self.position + distance }, carry)
    }
}
