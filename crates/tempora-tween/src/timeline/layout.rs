//! A timeline laid out for playing.

use std::collections::BTreeMap;

use tempora_core::internal::Cycles;
use tempora_core::{Name, Time};

use super::channel_plan::ChannelPlan;
use super::{Target, TimelineDef};
use crate::event::Cue;
use crate::field::Raw;
use crate::motion::{Curve, FieldMotion, Sampler};
use crate::time_range::TimeRange;

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(super) def: TimelineDef,
    /// The timeline itself, then everything in it that repeats. Parents come first.
    pub(super) scopes: Vec<LoopScope>,
    /// In the order added, so that adding more keeps each one's index.
    pub(crate) tweens: Vec<FieldTween>,
    pub(crate) channels: Vec<ChannelPlan>,
    /// The scopes that a player must wake in: the timeline's own, and those that hold signals.
    pub(super) signal_scopes: Vec<usize>,
    pub(super) labels: BTreeMap<Name, Time>,
    pub(super) child_spans: Vec<(Time, Time)>,
    pub(super) targets: Vec<Target>,
    pub(super) slots: usize,
}

impl Layout {
    #[inline]
    pub(crate) fn cycles(&self) -> &Cycles {
        &self.scopes[0].cycles
    }
}

/// Something with a time of its own, because it repeats. What plays once is merged into its parent.
#[derive(Debug)]
pub(super) struct LoopScope {
    pub(super) parent: usize,
    /// In its parent's time.
    pub(super) start: Time,
    pub(super) cycles: Cycles,
    /// In the order added.
    pub(super) signals: Vec<Signal>,
    /// Every time within a play at which a signal fires, begins or ends, in order.
    pub(super) signal_times: Vec<Time>,
}

impl LoopScope {
    /// All its plays, in its parent's time.
    #[inline]
    pub(super) fn extent(&self) -> TimeRange {
        TimeRange { first: self.start, last: self.start + self.cycles.total() }
    }
}

#[derive(Debug)]
pub(super) enum Signal {
    Call(Time, Name),
    Cue(Time, Target, Cue),
    /// A scope that has signals of its own.
    Scope(usize),
}

/// One field of one target of one tween.
#[derive(Debug)]
pub(crate) struct FieldTween {
    pub(super) target: Target,
    pub(crate) motion: FieldMotion,
    pub(crate) curve: Curve,
    pub(super) scope: usize,
    /// In its scope's time.
    pub(super) start: Time,
    /// Whether its scope holds the tween's own repeats, and nothing else.
    pub(super) fills_scope: bool,
    /// When the playhead first reaches it, in the timeline's time.
    pub(super) first_start: Time,
    /// The range of the timeline's time outside which its value cannot change.
    pub(super) reach: TimeRange,
    /// What it shows until the playhead reaches it, in place of what it found.
    pub(super) held_start: Option<Raw>,
}

impl FieldTween {
    /// When it reads its field, in the timeline's time. That must be before a held start covers it.
    #[inline]
    pub(super) fn first_read(&self) -> Time {
        if self.held_start.is_some() { Time::ZERO } else { self.first_start }
    }

    /// What it shows while it is ahead of the playhead, having found `found` in its field.
    #[inline]
    pub(super) fn value_ahead(&self, found: Raw) -> Raw {
        self.held_start.unwrap_or(found)
    }

    /// One play of it, in its scope's time.
    #[inline]
    pub(super) fn extent(&self) -> TimeRange {
        TimeRange { first: self.start, last: self.start + self.curve.length }
    }

    /// Its motion, having found `found` in its field.
    #[inline]
    pub(super) fn sampler(&self, found: Raw, seed: u64) -> Sampler<'_> {
        let FieldMotion { ref motion, mixer, start, .. } = self.motion;
        Sampler { motion, mixer, curve: &self.curve, start: start.unwrap_or(found), seed }
    }
}
