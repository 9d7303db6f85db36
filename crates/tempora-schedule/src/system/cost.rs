//! How long a system's next call may take. That decides where it runs, and never a result.
//!
//! Reading the clock costs more than a small system does. So a call is timed only if it is forked, or
//! if its stage took so long last time that the readings make no difference.

use std::time::Duration;

use hecs::{Archetype, World};

use super::saturating_nanos;
use crate::executor::{Executor, hand_off_nanos};

/// Systems that take this long on average are slowed by a twentieth if each is timed.
const NANOS_WORTH_TIMING: usize = 1000;

/// Times something on an executor's clock.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch<'a> {
    executor: &'a dyn Executor,
    start: Duration,
}

impl<'a> Stopwatch<'a> {
    /// `None` if the executor has no clock.
    pub(crate) fn start(executor: &'a dyn Executor) -> Option<Self> {
        Some(Self { executor, start: executor.now()? })
    }

    pub(crate) fn nanos(self) -> usize {
        self.executor.now().map_or(0, |now| saturating_nanos(now.saturating_sub(self.start)))
    }

    /// Whether the time so far is too short for timing each of as many `systems` to pay.
    pub(crate) fn is_brief_for(self, systems: usize) -> bool {
        self.nanos() < hand_off_nanos(self.executor).max(systems.saturating_mul(NANOS_WORTH_TIMING))
    }
}

/// What a system's recent calls took, in nanoseconds.
#[derive(Debug, Default)]
pub(crate) struct MeasuredCost(Option<usize>);

impl MeasuredCost {
    /// A long call counts in full at once, and fades, so a system that is heavy at every few turns
    /// stays shared out.
    pub(crate) fn note_call(&mut self, nanos: usize) {
        self.0 = Some(nanos.max(self.0.unwrap_or(0) / 2));
    }

    /// A system that is always skipped must not count as unknown for good.
    #[inline]
    pub(crate) fn note_skip(&mut self) {
        self.0.get_or_insert(0);
    }

    #[inline]
    pub(super) fn or(&self, unknown: usize) -> usize {
        self.0.unwrap_or(unknown)
    }
}

/// Counts the rows of a system's queries without asking hecs to match them each run.
///
/// Archetypes are only ever added, so their number says when to match again. Another world with
/// the same number can spoil an estimate, but never a result.
#[derive(Debug, Default)]
pub(super) struct RowCounter {
    queries: Vec<fn(&Archetype) -> bool>,
    archetypes_seen: usize,
    /// An archetype's index, once for each query that matches it.
    matches: Vec<usize>,
}

impl RowCounter {
    pub(super) fn new(queries: Vec<fn(&Archetype) -> bool>) -> Self {
        Self { queries, ..Self::default() }
    }

    #[inline]
    pub(super) fn count(&mut self, world: &World) -> usize {
        if self.archetypes_seen != world.archetypes().len() {
            self.match_again(world);
        }
        let archetypes = self.matches.iter().filter_map(|&index| world.archetypes().nth(index));
        archetypes.map(|archetype| archetype.len() as usize).sum()
    }

    #[cold]
    fn match_again(&mut self, world: &World) {
        self.archetypes_seen = world.archetypes().len();
        self.matches.clear();
        for (index, archetype) in world.archetypes().enumerate() {
            let matching = self.queries.iter().filter(|matches| matches(archetype));
            self.matches.extend(matching.map(|_| index));
        }
    }
}
