//! A clip in the form that plays: its direction unrolled into one cycle of timed showings.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::Vec2;
use tempora_core::{FrameId, Name, Plays, Time, ms};

use super::{ClipDef, ClipDirection, ClipFault, ClipFrame, MarkerId};
use crate::name_table::Asset;

/// The longest frame or exit time. An hour at the slowest speed still fits a clock's range, so
/// playing needs only 64-bit arithmetic.
pub(crate) const LONGEST_WAIT: Time = ms(3_600_000);
const LONGEST_CYCLE: Time = ms(366 * 24 * 3_600_000);
const MOST_ITEMS: usize = i32::MAX as usize;

/// What a clip shows at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The picture.
    pub frame: FrameId,
    /// Its draw offset, in pixels.
    pub offset: Vec2,
    /// Its index in [`ClipDef::frames`], whatever the direction.
    pub index: u32,
}

/// One showing of a frame within a cycle. A ping-pong has two for each of its inner frames.
///
/// ```text
/// frame        0  1  2  3  2  1 | 0  1  2  3 ...     a ping-pong of four frames
/// play         0  0  0  0  1  1   1  2  2  2
/// opens_play      *        *         *
/// ```
///
/// The first `*` opens no play, since play 0 began a frame sooner. [`Clip::ends_play`] knows that.
#[derive(Clone, Debug)]
pub(crate) struct Showing {
    pub(crate) pose: Pose,
    /// Whether the showing before it ends a play.
    opens_play: bool,
    /// Whether it opens a play or has markers.
    eventful: bool,
    pub(crate) duration: Time,
    /// When it ends, from the start of the cycle.
    end: Time,
    /// Its part of the clip's list of markers.
    markers: Range<u32>,
}

/// Where a position falls in a clip that is taken to be endless.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShowingSpan {
    pub(crate) showing: u32,
    /// The position at which that showing was entered.
    pub(crate) start: Time,
    /// The position at which it is left.
    pub(crate) end: Time,
}

/// A checked, immutable clip, as held by [`Clips`](crate::Clips). Cloning shares it.
#[derive(Clone, Debug)]
pub struct Clip {
    showings: Arc<[Showing]>,
    markers: Arc<[MarkerId]>,
    def: Arc<ClipDef>,
    plays: Plays,
    cycle: Time,
    /// For a ping-pong of several frames, where its first leg ends.
    turn: Option<Time>,
    /// Made when it first runs backwards. Boxed, since most clips never do.
    opposite: Arc<OnceLock<Box<Self>>>,
}

impl Clip {
    /// Finds the first fault in `def`, if it has one.
    pub(super) fn check(def: &ClipDef) -> Result<(), ClipFault> {
        let usable = |duration: Time| (Time::TICK..=LONGEST_WAIT).contains(&duration);
        if def.frames.is_empty() {
            return Err(ClipFault::NoFrames);
        }
        if def.plays == Plays::Times(0) {
            return Err(ClipFault::NoPlays);
        }
        if !usable(frame_time(def.fps)) {
            return Err(ClipFault::Fps(def.fps));
        }
        for (frame, ClipFrame { duration, offset, .. }) in def.frames.iter().enumerate() {
            if let Some(duration) = duration.filter(|&duration| !usable(duration)) {
                return Err(ClipFault::Duration { frame, duration });
            }
            if !offset.is_finite() {
                return Err(ClipFault::Offset { frame });
            }
        }
        let cycle: Time = order(def, is_reversed(def)).map(|index| duration_of(def, index)).sum();
        let items: usize = def.frames.iter().map(|frame| 1 + frame.markers.len()).sum();
        if cycle > LONGEST_CYCLE || items > MOST_ITEMS {
            return Err(ClipFault::TooLong);
        }
        Ok(())
    }

    /// Builds a clip from a `def` that has passed [`check`](Self::check).
    pub(super) fn new(def: ClipDef, intern: impl FnMut(&Name) -> MarkerId) -> Self {
        let markers = def.frames.iter().flat_map(|frame| &frame.markers).map(intern).collect();
        let reversed = is_reversed(&def);
        Self::unroll(Arc::new(def), markers, reversed)
    }

    /// The same frames, from the other end.
    #[cold]
    pub(crate) fn opposite(&self) -> &Self {
        let unroll =
            || Self::unroll(self.def.clone(), self.markers.clone(), !is_reversed(&self.def));
        self.opposite.get_or_init(|| Box::new(unroll()))
    }

    /// Whether that many plays look the same backwards.
    pub(crate) fn is_palindrome(&self, plays: Plays) -> bool {
        self.turn.is_some() && plays.count().is_none_or(|count| count % 2 == 0)
    }

    /// `markers` are those of each frame in turn.
    fn unroll(def: Arc<ClipDef>, markers: Arc<[MarkerId]>, reversed: bool) -> Self {
        let marker_ranges = Vec::from_iter(def.frames.iter().scan(0, |end, frame| {
            let first = *end;
            *end += frame.markers.len() as u32;
            Some(first..*end)
        }));
        let (count, bounces) = (def.frames.len(), bounces(&def));
        let mut end = Time::ZERO;
        let showings = order(&def, reversed).enumerate().map(|(showing, index)| {
            let ClipFrame { frame, offset, .. } = def.frames[index];
            let duration = duration_of(&def, index);
            let markers = marker_ranges[index].clone();
            // A leg of a ping-pong begins one showing after each end frame.
            let opens_play =
                if bounces { showing % (count - 1) == 1 % (count - 1) } else { showing == 0 };
            let eventful = opens_play || !markers.is_empty();
            let pose = Pose { frame, offset, index: index as u32 };
            end += duration;
            Showing { pose, opens_play, eventful, duration, end, markers }
        });
        let showings: Arc<[Showing]> = showings.collect();
        let turn = bounces.then(|| showings[count - 1].end);
        Self {
            showings,
            markers,
            plays: def.plays,
            def,
            cycle: end,
            turn,
            opposite: Arc::default(),
        }
    }

    /// The name that it is registered as.
    pub fn name(&self) -> &str {
        &self.def.name
    }

    /// The definition that it was built from.
    pub fn def(&self) -> &ClipDef {
        &self.def
    }

    /// The time after which its frames repeat: one play, or both legs of a ping-pong.
    #[inline]
    pub fn cycle(&self) -> Time {
        self.cycle
    }

    /// The length of all its plays together, or `None` if it is endless.
    pub fn total_duration(&self) -> Option<Time> {
        self.plays.count().map(|_| self.length(self.plays))
    }

    /// What it shows `position` after its start. Outside its plays, that is the first or last
    /// frame.
    pub fn pose_at(&self, position: Time) -> Pose {
        let last = self.length(self.plays).min(Time::LIMIT) - Time::TICK;
        self.showing(self.locate(position.clamp(Time::ZERO, last)).showing).pose
    }

    /// The length of `plays` plays: [`Time::NEVER`] if endless.
    #[inline]
    pub(crate) fn length(&self, plays: Plays) -> Time {
        let Some(plays) = plays.count().map(i64::from) else { return Time::NEVER };
        // A ping-pong ends on a whole end frame: the far one after an odd number of legs, and
        // otherwise the first, which belongs to the next cycle.
        match self.turn {
            None => self.cycle * plays,
            Some(turn) if plays % 2 == 1 => self.cycle * (plays / 2) + turn,
            Some(_) => self.cycle * (plays / 2) + self.showings[0].end,
        }
    }

    #[inline]
    pub(crate) fn plays(&self) -> Plays {
        self.plays
    }

    pub(crate) fn plays_per_cycle(&self) -> u64 {
        if self.turn.is_some() { 2 } else { 1 }
    }

    pub(crate) fn showing_count(&self) -> u32 {
        self.showings.len() as u32
    }

    /// The showing at `index`. One left over from an earlier version of the clip reads as the
    /// first.
    #[inline]
    pub(crate) fn showing(&self, index: u32) -> &Showing {
        self.showings.get(index as usize).unwrap_or_else(|| &self.showings[0])
    }

    /// The showing that follows `index`, wrapping round.
    #[inline]
    pub(crate) fn after(&self, index: u32) -> (u32, &Showing) {
        let next = index as usize + 1;
        let next = std::hint::select_unpredictable(next < self.showings.len(), next, 0);
        (next as u32, &self.showings[next])
    }

    /// The showing that follows `index` in the same cycle, if entering it raises no event.
    #[inline]
    pub(crate) fn quiet_showing_after(&self, index: u32) -> Option<&Showing> {
        self.showings.get(index as usize + 1).filter(|showing| !showing.eventful)
    }

    /// Whether a play ends when `next` is entered at `position`.
    ///
    /// Only the first leg of a ping-pong includes the frame that it starts from.
    #[inline]
    pub(crate) fn ends_play(&self, next: &Showing, position: Time) -> bool {
        next.opens_play && self.turn.is_none_or(|turn| position >= turn)
    }

    #[inline]
    pub(crate) fn markers(&self, showing: &Showing) -> &[MarkerId] {
        &self.markers[showing.markers.start as usize..showing.markers.end as usize]
    }

    /// The place of a position that is not negative. A boundary belongs to the next showing.
    pub(crate) fn locate(&self, position: Time) -> ShowingSpan {
        let within = Time::from_ticks(position.ticks() % self.cycle.ticks());
        let index = self.showings.partition_point(|showing| showing.end <= within);
        let showing = &self.showings[index];
        let end = position - within + showing.end;
        ShowingSpan { showing: index as u32, start: end - showing.duration, end }
    }
}

impl Asset for Clip {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.def, &other.def)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.is_same(other) || self.def == other.def
    }
}

fn bounces(def: &ClipDef) -> bool {
    matches!(def.direction, ClipDirection::PingPong | ClipDirection::PingPongReverse)
        && def.frames.len() > 1
}

fn is_reversed(def: &ClipDef) -> bool {
    matches!(def.direction, ClipDirection::Reverse | ClipDirection::PingPongReverse)
}

/// The frame indices of one cycle.
fn order(def: &ClipDef, reversed: bool) -> impl Iterator<Item = usize> + use<> {
    let last = def.frames.len() - 1;
    let way_back = if bounces(def) { 1..last } else { 0..0 };
    (0..=last).chain(way_back.rev()).map(move |index| if reversed { last - index } else { index })
}

fn duration_of(def: &ClipDef, index: usize) -> Time {
    def.frames[index].duration.unwrap_or_else(|| frame_time(def.fps))
}

/// Rounds down, so that at a rate that does not divide a second's ticks no boundary comes late.
fn frame_time(fps: f64) -> Time {
    /// Keeps a rate such as `1.0 / 0.3` from losing a tick to floating point.
    const SLACK: f64 = 1e-3;
    Time::from_ticks((Time::TICKS_PER_SECOND as f64 / fps + SLACK) as i64)
}
