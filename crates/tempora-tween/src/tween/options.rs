//! Everything about a tween but its target, and the checks on that.

use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::{Cycles, Speed};
use tempora_core::{Clocks, Ease, Group, Plays, Time};

use super::Stagger;
use super::state::IN_EXTRAS;
use crate::error::{TweenError, span};
use crate::event::Moment;
use crate::field::AnyField;
use crate::motion::{Curve, FieldMotion};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TweenOptions {
    pub(crate) fields: SmallVec<[FieldMotion; 1]>,
    /// What its first value follows.
    pub(crate) goal: Option<Box<Goal>>,
    pub(crate) duration: Option<Time>,
    pub(crate) ease: Option<Ease>,
    pub(crate) delay: Time,
    pub(crate) offset: Time,
    pub(crate) begin_at: Option<Time>,
    pub(crate) stagger: Option<Box<Stagger>>,
    pub(crate) group: Group,
    pub(crate) kept: bool,
    pub(crate) reports_updates: bool,
    pub(crate) gap: Time,
    pub(crate) plays: Plays,
    pub(crate) speed: f64,
    pub(crate) yoyo: bool,
    pub(crate) same_curve: bool,
    pub(crate) accumulate: bool,
    pub(crate) additive: bool,
    pub(crate) holds_start: bool,
    /// The first option that was used where it makes no sense.
    pub(crate) misuse: Option<&'static str>,
}

/// A field of another entity, whose value is a tween's goal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    pub(crate) entity: Entity,
    /// Its parts, one for each of the tween's first fields.
    pub(crate) fields: SmallVec<[AnyField; 1]>,
}

/// The timing of a tween that has passed its checks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub(crate) curve: Curve,
    pub(crate) cycles: Cycles,
    pub(crate) speed: Speed,
}

impl TweenOptions {
    /// When a tween that is started now counts from.
    #[inline(always)]
    pub(crate) fn beginning(&self, clocks: &Clocks) -> Moment {
        let group = self.group;
        match self.begin_at.filter(|&host| host != clocks.host_now()) {
            Some(host) => Moment { host, group, time: clocks.group_time(group, host) },
            None => Moment::now(clocks, group),
        }
    }

    /// Whether the values that it starts from are those that the fields have as it is started.
    #[inline]
    pub(crate) fn reads_at_once(&self) -> bool {
        self.delay == Time::ZERO && !self.additive
    }

    /// Whether it has no options but a built-in ease, a group, a start in the past and simple repeats.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        let is_flagged =
            self.kept | self.reports_updates | self.same_curve | self.accumulate | self.additive;
        !is_flagged
            && !self.holds_start
            && self.misuse.is_none()
            && self.goal.is_none()
            && (self.delay, self.gap, self.speed) == (Time::ZERO, Time::ZERO, 1.0)
            && self.plays.count().is_none_or(|count| (1..IN_EXTRAS.into()).contains(&count))
            && self.ease.is_none_or(|ease| ease.index().is_some())
    }

    /// A tween with no options.
    #[inline]
    pub(crate) fn new(fields: SmallVec<[FieldMotion; 1]>, duration: Option<Time>) -> Self {
        Self {
            fields,
            goal: None,
            duration,
            ease: None,
            delay: Time::ZERO,
            offset: Time::ZERO,
            begin_at: None,
            stagger: None,
            group: Group::DEFAULT,
            kept: false,
            reports_updates: false,
            gap: Time::ZERO,
            plays: Plays::ONCE,
            speed: 1.0,
            yoyo: false,
            same_curve: false,
            accumulate: false,
            additive: false,
            holds_start: false,
            misuse: None,
        }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<Timing, TweenError> {
        if let Some(misuse) = self.misuse {
            return Err(TweenError::Unsuitable(misuse));
        }
        for field in &self.fields {
            field.check()?;
        }
        let Some(length) = self.duration else { return Err(TweenError::NoDuration) };
        span("duration", length)?;
        span("delay", self.delay)?;
        span("offset", self.offset)?;
        span("time to begin at", self.begin_at.unwrap_or_default())?;
        let cycles =
            check_cycles(Cycles { length, gap: self.gap, plays: self.plays, yoyo: self.yoyo })?;
        let follows = self.goal.is_some();
        if follows && (self.plays != Plays::ONCE || self.additive) {
            return Err(TweenError::Unsuitable(
                "a tween that follows cannot repeat or be additive",
            ));
        }
        let has_start = |field: &FieldMotion| field.given_start().is_some();
        if self.holds_start && (self.additive || !self.fields.iter().any(has_start)) {
            return Err(TweenError::Unsuitable(
                "only a tween that has a `from`, and is not additive, can hold its start",
            ));
        }
        let curve = Curve {
            length,
            ease: self.ease.unwrap_or_default(),
            same_curve: self.same_curve,
            accumulate: self.accumulate && !self.yoyo,
            additive: self.additive,
            follows,
        };
        let speed = if self.speed == 1.0 { Speed::ONE } else { Speed::new(self.speed)? };
        Ok(Timing { curve, cycles, speed })
    }
}

/// Checks everything about `cycles` but its length.
#[inline(always)]
pub(crate) fn check_cycles(cycles: Cycles) -> Result<Cycles, TweenError> {
    span("repeat delay", cycles.gap)?;
    match cycles.plays {
        Plays::Times(0) => Err(TweenError::NoPlays),
        Plays::Times(_) => span("total duration", cycles.total()).map(|_| cycles),
        Plays::Forever if cycles.period() == Time::ZERO => Err(TweenError::EndlessLoopOfNoLength),
        Plays::Forever => Ok(cycles),
    }
}

/// Endless `cycles` cut short, so that the play at `position` is the last.
///
/// Going to that play's end would not do: a boundary shows the start of the next.
pub(crate) fn cycles_ending_at(cycles: Cycles, position: Time) -> Cycles {
    let plays = cycles.locate(position).play + 1;
    let same_parity = u32::MAX - u32::from(plays.is_multiple_of(2));
    Cycles { plays: Plays::Times(plays.try_into().unwrap_or(same_parity)), ..cycles }
}
