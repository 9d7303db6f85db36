//! Repeats: how many plays there are, and which one a playhead is in.

use serde::{Deserialize, Serialize};

use crate::Time;

/// How many whole cycles of one source raise their own events in a step.
///
/// The rest become one event with a count, so that a step of a year returns quickly.
pub const MAX_CYCLES_PER_STEP: u64 = 1024;

/// The most events that one step lists for tweens, and as many for timelines and for animators.
///
/// A step that has more keeps the first and last few events of each animation, at least 16, and gives
/// counts in place of those between. The counts come on top of this number.
pub const MAX_EVENTS_PER_STEP: usize = 1 << 19;

/// The total number of plays. Each leg of a yoyo or ping-pong is one play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Plays {
    /// This many. Zero is refused wherever it is used.
    Times(u32),
    /// Until stopped.
    Forever,
}

impl Plays {
    /// A single play.
    pub const ONCE: Self = Self::Times(1);

    /// The number of plays, or `None` for forever.
    #[inline]
    pub const fn count(self) -> Option<u32> {
        match self {
            Self::Times(count) => Some(count),
            Self::Forever => None,
        }
    }
}

impl From<u32> for Plays {
    fn from(count: u32) -> Self {
        Self::Times(count)
    }
}

/// Something of a fixed length, played a number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cycles {
    /// The length of one play.
    pub length: Time,
    /// The rest between plays, during which the pose is held. None follows the last play.
    pub gap: Time,
    /// How many plays there are.
    pub plays: Plays,
    /// Whether every second play runs from the end to the start.
    pub yoyo: bool,
}

/// A place within [`Cycles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CyclePoint {
    /// The play, counted from 0.
    pub play: u64,
    /// The time since that play began, at most its length.
    pub elapsed: Time,
    /// Whether that play runs from the end to the start.
    pub mirrored: bool,
}

impl Cycles {
    /// One play of `length`.
    #[inline]
    pub const fn once(length: Time) -> Self {
        Self { length, gap: Time::ZERO, plays: Plays::ONCE, yoyo: false }
    }

    /// The time from the start of one play to the start of the next.
    #[inline]
    pub fn period(&self) -> Time {
        self.length + self.gap
    }

    /// The time from the first play's start to the last one's end: [`Time::NEVER`] if endless.
    #[inline]
    pub fn total(&self) -> Time {
        match self.plays {
            Plays::Times(_) => self.start_of(self.last_play()) + self.length,
            Plays::Forever => Time::NEVER,
        }
    }

    /// The number of the last play, counted from 0.
    #[inline]
    pub fn last_play(&self) -> u64 {
        self.plays.count().map_or(u64::MAX, |count| u64::from(count.saturating_sub(1)))
    }

    /// When `play` begins.
    #[inline]
    pub fn start_of(&self, play: u64) -> Time {
        self.period() * i64::try_from(play).unwrap_or(i64::MAX)
    }

    /// Whether `play` runs from the end to the start.
    #[inline]
    pub fn is_mirrored(&self, play: u64) -> bool {
        self.yoyo && play % 2 == 1
    }

    /// The place at `position`, clamped to the whole run. A boundary belongs to the next play.
    #[inline]
    pub fn locate(&self, position: Time) -> CyclePoint {
        let position = position.max(Time::ZERO);
        let period = self.period();
        let play = if position < period {
            0
        } else {
            let play = position.ticks().checked_div(period.ticks());
            play.map_or(u64::MAX, i64::unsigned_abs).min(self.last_play())
        };
        let elapsed = (position - self.start_of(play)).min(self.length);
        CyclePoint { play, elapsed, mirrored: self.is_mirrored(play) }
    }

    /// The time within one play that is shown at `point`.
    #[inline]
    pub fn local(&self, point: CyclePoint) -> Time {
        if point.mirrored { self.length - point.elapsed } else { point.elapsed }
    }
}
