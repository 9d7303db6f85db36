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
#[serde(try_from = "SavedPlayhead", into = "SavedPlayhead")]
pub struct Playhead {
    /// The time on the clock when the motion last changed.
    since: Time,
    /// The position at `since`.
    position: Time,
    speed: Speed,
    /// The fraction of a tick covered beyond `position`, as [`Speed::scale`] counts it, and two
    /// flags above that. As fields they would add a third to a playhead, and every tween has one.
    bits: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedPlayhead {
    since: Time,
    position: Time,
    carry: u32,
    speed: Speed,
    backwards: bool,
    paused: bool,
}

impl Playhead {
    const PAUSED: u32 = 1 << 31;
    const BACKWARDS: u32 = 1 << 30;
    const CARRY: u32 = Self::BACKWARDS - 1;

    /// A playhead that is at `position` when its clock shows `now`, moving forwards at normal speed.
    #[inline]
    pub const fn new(now: Time, position: Time) -> Self {
        Self { since: now, position, speed: Speed::ONE, bits: 0 }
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
            if self.is_backwards() { self.position - position } else { position - self.position };
        match self.pace().time_to_cover(distance, self.carry()) {
            Time::NEVER => Time::NEVER,
            time => self.since + time,
        }
    }

    /// By what fraction of a tick [`reaches`](Self::reaches) is rounded up, while it moves.
    #[inline]
    pub fn lateness(&self, position: Time) -> f64 {
        if self.speed == Speed::ONE {
            return 0.0;
        }
        let (landed, carry) = self.travelled(self.reaches(position));
        let whole_ticks = landed.ticks().abs_diff(position.ticks()) as f64;
        (whole_ticks + f64::from(carry) / f64::from(Speed::DENOMINATOR)) / self.speed.factor()
    }

    /// The speed that it has when not paused.
    #[inline]
    pub const fn speed(&self) -> Speed {
        self.speed
    }

    /// Whether it moves towards zero.
    #[inline]
    pub const fn is_backwards(&self) -> bool {
        self.bits & Self::BACKWARDS != 0
    }

    /// Whether it is paused.
    #[inline]
    pub const fn is_paused(&self) -> bool {
        self.bits & Self::PAUSED != 0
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
        self.bits &= !Self::CARRY;
    }

    /// Changes the speed from `now` on.
    #[inline]
    pub fn set_speed(&mut self, now: Time, speed: Speed) {
        self.rebase(now);
        self.speed = speed;
    }

    /// Pauses or resumes from `now` on.
    #[inline]
    pub fn set_paused(&mut self, now: Time, paused: bool) {
        self.rebase(now);
        self.set_flag(Self::PAUSED, paused);
    }

    /// Sets the direction from `now` on.
    #[inline]
    pub fn set_backwards(&mut self, now: Time, backwards: bool) {
        if backwards != self.is_backwards() {
            // The carry counts in the old direction, so turning round drops it.
            self.seek(now, self.at(now));
            self.set_flag(Self::BACKWARDS, backwards);
        }
    }

    /// The same motion, measured from `now`. Playheads that move alike are then equal.
    #[must_use]
    pub fn rebased(mut self, now: Time) -> Self {
        self.rebase(now);
        self
    }

    /// The time at which it was at zero, if it is *steady*: going forwards, at normal speed.
    #[inline]
    pub fn steady_origin(&self) -> Option<Time> {
        let is_steady = self.speed == Speed::ONE && self.bits & !Self::CARRY == 0;
        is_steady.then(|| self.since - self.position)
    }

    #[inline]
    fn rebase(&mut self, now: Time) {
        let (position, carry) = self.travelled(now);
        self.seek(now, position);
        self.bits |= carry;
    }

    #[inline]
    fn carry(&self) -> u32 {
        self.bits & Self::CARRY
    }

    #[inline]
    fn set_flag(&mut self, flag: u32, is_set: bool) {
        self.bits = if is_set { self.bits | flag } else { self.bits & !flag };
    }

    #[inline]
    fn pace(&self) -> Speed {
        if self.is_paused() { Speed::ZERO } else { self.speed }
    }

    /// The position and the carry at `now`.
    #[inline]
    fn travelled(&self, now: Time) -> (Time, u32) {
        let (distance, carry) = self.pace().scale(now - self.since, self.carry());
        (
            if self.is_backwards() { self.position - distance } else { self.position + distance },
            carry,
        )
    }
}

impl From<Playhead> for SavedPlayhead {
    fn from(playhead: Playhead) -> Self {
        Self {
            since: playhead.since,
            position: playhead.position,
            carry: playhead.carry(),
            speed: playhead.speed,
            backwards: playhead.is_backwards(),
            paused: playhead.is_paused(),
        }
    }
}

impl TryFrom<SavedPlayhead> for Playhead {
    type Error = &'static str;

    fn try_from(saved: SavedPlayhead) -> Result<Self, Self::Error> {
        let SavedPlayhead { since, position, carry, speed, backwards, paused } = saved;
        if carry >= Speed::DENOMINATOR {
            return Err("a playhead carries a whole tick or more");
        }
        let mut playhead = Self { since, position, speed, bits: carry };
        playhead.set_flag(Self::BACKWARDS, backwards);
        playhead.set_flag(Self::PAUSED, paused);
        Ok(playhead)
    }
}
