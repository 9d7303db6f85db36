//! A timeline laid out for playing.

use std::collections::BTreeMap;

use tempora_core::internal::Cycles;
use tempora_core::{Name, Time};

use super::TimelineDef;
use crate::event::Cue;
use crate::field::{AnyField, Mask};
use crate::motion::{Part, Shape};
use crate::target::Target;

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) def: TimelineDef,
    /// The timeline itself, then everything in it that repeats. Parents come first.
    pub(super) levels: Vec<Level>,
    /// In the order added, so that adding more keeps each one's index.
    pub(super) leaves: Vec<Leaf>,
    /// The leaves that write base values, in the order that the playhead first reaches them.
    pub(super) by_start: Vec<usize>,
    /// The leaves that are offsets.
    pub(super) additive: Vec<usize>,
    pub(super) channels: Vec<Channel>,
    pub(super) labels: BTreeMap<Name, Time>,
    pub(super) child_spans: Vec<(Time, Time)>,
    pub(super) targets: Vec<Target>,
    pub(super) slots: usize,
    pub(super) components: Vec<AnyField>,
}

impl Layout {
    #[inline]
    pub(super) fn cycles(&self) -> &Cycles {
        &self.levels[0].cycles
    }
}

/// Something with a time of its own, because it repeats. What plays once is merged into its parent.
#[derive(Debug)]
pub(super) struct Level {
    pub(super) parent: usize,
    /// In its parent's time.
    pub(super) start: Time,
    pub(super) cycles: Cycles,
    /// Every time within a play at which something starts, ends or fires, in order.
    pub(super) marks: Vec<Time>,
    /// In the order added.
    pub(super) signals: Vec<Signal>,
}

#[derive(Debug)]
pub(super) enum Signal {
    Call(Time, Name),
    Cue(Time, Target, Cue),
    /// A level that has signals of its own.
    Level(usize),
}

/// One field of one target of one tween.
#[derive(Debug)]
pub(super) struct Leaf {
    pub(super) target: Target,
    pub(super) part: Part,
    pub(super) shape: Shape,
    pub(super) level: usize,
    /// In its level's time.
    pub(super) start: Time,
    /// Whether its level holds the tween's own repeats, and nothing else.
    pub(super) fills_level: bool,
    /// When the playhead first reaches it, in the timeline's time.
    pub(super) first_start: Time,
    /// The stretch of the timeline's time outside which its value cannot change.
    pub(super) reach: Stretch,
    pub(super) channel: usize,
}

/// The leaves that write one field of one target, or scalars within that field.
#[derive(Debug)]
pub(super) struct Channel {
    pub(super) field: AnyField,
    pub(super) reach: Stretch,
    pub(super) by_start: Vec<Member>,
    pub(super) by_end: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) leaf: usize,
    /// Which of the channel's scalars it writes.
    pub(super) scalars: Mask,
}

/// A range of time that includes both its ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    pub(super) first: Time,
    pub(super) last: Time,
}

impl Stretch {
    #[inline]
    pub(super) fn between(a: Time, b: Time) -> Self {
        Self { first: a.min(b), last: a.max(b) }
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}
