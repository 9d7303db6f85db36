//! Carrying out a plan, one wave at a time.
//!
//! Inline or [forked](super::fork), the same systems run before a failure stops the run, and the same
//! failure is reported: a wave always finishes, and its earliest-added failure wins. Waves that
//! [overlap](super::overlap) have a rule of their own.

use std::mem;

use hecs::World;

use super::Systems;
use crate::error::{CallError, Cause, RunError};
use crate::executor::{hand_off_nanos, threads_worth};
use crate::hook::{Hook, observed};
use crate::param::{Notice, RunContext, WorldRef};
use crate::plan::StagePlan;
use crate::profile::Profile;
use crate::system::{Node, Set, Stage, Stopwatch, System};

/// What the host has lent to one run.
pub(super) struct StageRunner<'a, 'r> {
    pub(super) world: &'a mut World,
    pub(super) host: RunContext<'a, 'r>,
    pub(super) can_fork: bool,
    /// Whether some declared resource is missing, or read-only where it is written.
    pub(super) lacks_resources: bool,
    pub(super) profile: Option<&'a mut Profile>,
    pub(super) hook: Option<&'a Hook>,
    pub(super) timing: StageTiming,
}

/// How the stage under way learns what its systems cost. By default it does not.
#[derive(Clone, Copy, Default)]
pub(super) struct StageTiming {
    times_inline_calls: bool,
    /// What a system is taken to cost until it has been timed. That is enough for a thread, so that
    /// heavy systems overlap from their first run.
    unknown_nanos: usize,
}

impl StageRunner<'_, '_> {
    /// Runs every stage of a schedule that has been planned, or `only` one.
    pub(super) fn stages(
        &mut self,
        systems: &mut Systems,
        only: Option<usize>,
    ) -> Result<(), RunError> {
        let Systems { nodes, stages, sets, plan, .. } = systems;
        let sets = &mut sets.all;
        sets.iter_mut().for_each(Set::start_run);
        for plan in plan.iter().flat_map(|plan| plan.chosen_stages(only)) {
            self.stage(&mut stages[plan.stage], plan, nodes, sets)?;
            plan.last_of_sets.iter().for_each(|&set| sets[set].end_turn(&self.host));
        }
        Ok(())
    }

    fn stage(
        &mut self,
        stage: &mut Stage,
        plan: &StagePlan,
        nodes: &mut [Node],
        sets: &mut [Set],
    ) -> Result<(), RunError> {
        let is_due = stage.conditions.hold(self.world, &self.host);
        if !is_due.map_err(|fault| fault.in_system(&stage.name))? {
            let skipped = &mut Notice::Skipped(&self.host.table);
            stage.conditions.notify(skipped);
            plan.order.iter().for_each(|&index| nodes[index].notify_readers(skipped));
            return Ok(());
        }
        let executor = self.host.executor;
        let may_fork = self.can_fork && plan.order.len() > plan.waves.len();
        let stopwatch = may_fork.then(|| Stopwatch::start(executor)).flatten();
        let timing = stopwatch.map(|_| StageTiming {
            times_inline_calls: !stage.was_brief,
            unknown_nanos: hand_off_nanos(executor),
        });
        // This may be a stage of a nested schedule.
        let outer = mem::replace(&mut self.timing, timing.unwrap_or_default());
        let outcome = self.waves(plan, nodes, sets);
        self.timing = outer;
        if let Some(stopwatch) = stopwatch {
            stage.was_brief = stopwatch.is_brief_for(plan.order.len());
        }
        outcome
    }

    fn waves(
        &mut self,
        plan: &StagePlan,
        nodes: &mut [Node],
        sets: &mut [Set],
    ) -> Result<(), RunError> {
        let mut failure = FirstFailure::default();
        for waves in plan.waves.chunk_by(|_, next| next.starts_early) {
            let (wave, last) = (&waves[0], &waves[waves.len() - 1]);
            if let Some(overlap) = &wave.overlap {
                self.run_overlap(overlap, nodes, sets, &mut failure);
            } else if self.can_fork && self.threads_for(&wave.systems, nodes) > 1 {
                self.run_forked(&wave.systems, nodes, sets, &mut failure);
            } else {
                self.run_inline(&wave.systems, nodes, sets, &mut failure);
            }
            // After a failure no later wave comes to apply what the other systems have recorded.
            let recorded = if failure.0.is_some() { &plan.order } else { &last.then_commands_of };
            self.apply_commands(recorded, nodes, &mut failure);
            if let Some((_, error)) = failure.0 {
                return Err(error);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn estimate_nanos(&self, node: &mut Node) -> usize {
        node.estimate_nanos(self.world, self.timing.unknown_nanos)
    }

    /// How many threads the systems are worth. Forking saves at most all but the heaviest.
    pub(super) fn threads_for(&self, systems: &[usize], nodes: &mut [Node]) -> usize {
        if systems.len() < 2 {
            return 1;
        }
        let (mut heaviest, mut others) = (0, 0_usize);
        for &index in systems {
            let node = &mut nodes[index];
            let nanos = if node.enabled { self.estimate_nanos(node) } else { 0 };
            others = others.saturating_add(nanos.min(heaviest));
            heaviest = nanos.max(heaviest);
        }
        threads_worth(self.host.executor, others).min(systems.len())
    }

    fn run_inline(
        &mut self,
        systems: &[usize],
        nodes: &mut [Node],
        sets: &mut [Set],
        failure: &mut FirstFailure,
    ) {
        for &index in systems {
            if let Err(fault) = self.take_turn(&mut nodes[index], sets) {
                failure.note(index, nodes[index].fail(fault));
            }
        }
    }

    /// Calls a system on this thread, if it is due.
    #[inline(always)]
    pub(super) fn take_turn(&mut self, node: &mut Node, sets: &mut [Set]) -> Result<(), CallError> {
        let is_watched =
            self.profile.is_some() | self.hook.is_some() | self.timing.times_inline_calls;
        if is_watched | !node.enabled | !node.is_plain {
            return self.take_turn_in_full(node, sets);
        }
        let System { callable, name, nanos_per_row, .. } = &mut node.system;
        let world = Some(WorldRef::Unique(self.world));
        observed(None, name, || callable.call(world, &self.host, *nanos_per_row)).map(drop)
    }

    /// Kept out of line, where it costs the plain turns no registers.
    #[inline(never)]
    fn take_turn_in_full(&mut self, node: &mut Node, sets: &mut [Set]) -> Result<(), CallError> {
        if node.is_due(sets, self.world, &self.host)? { self.call(node) } else { Ok(()) }
    }

    fn call(&mut self, node: &mut Node) -> Result<(), CallError> {
        let System { callable, nested, name, nanos_per_row, .. } = &mut node.system;
        let start = self.profile.as_deref().map(Profile::now);
        let executor = self.host.executor;
        let stopwatch =
            self.timing.times_inline_calls.then(|| Stopwatch::start(executor)).flatten();
        let outcome = observed(self.hook, name, || {
            let runs =
                callable.call(Some(WorldRef::Unique(self.world)), &self.host, *nanos_per_row)?;
            if let Some(nested) = nested {
                self.repeat(nested, runs).map_err(|error| CallError::new(Cause::Named(error)))?;
            }
            Ok(runs)
        });
        if let Some(stopwatch) = stopwatch {
            node.measured.note_call(stopwatch.nanos());
        }
        if let (Some(profile), Some(start)) = (&mut self.profile, start) {
            profile.record(node.id, name, profile.span_since(start));
        }
        outcome.map(drop)
    }

    fn repeat(&mut self, nested: &mut Systems, runs: u32) -> Result<(), RunError> {
        if self.lacks_resources && runs > 0 {
            nested.check_resources(None, &self.host.table)?;
        }
        (0..runs).try_for_each(|_| self.stages(nested, None))
    }

    fn apply_commands(
        &mut self,
        systems: &[usize],
        nodes: &mut [Node],
        failure: &mut FirstFailure,
    ) {
        for &index in systems {
            if let Err(fault) = nodes[index].apply_commands(self.world, &self.host.table) {
                let error = nodes[index].fail(fault);
                failure.0.get_or_insert((index, error));
                // Failing has recorded a despawn for each entity that the system reserved.
                _ = nodes[index].apply_commands(self.world, &self.host.table);
            }
        }
    }
}

/// The failure to report, with its rank: the index of its system, or of its step in an overlap.
#[derive(Default)]
pub(super) struct FirstFailure(Option<(usize, RunError)>);

impl FirstFailure {
    #[cold]
    pub(super) fn note(&mut self, rank: usize, error: RunError) {
        if self.0.as_ref().is_none_or(|(earliest, _)| rank < *earliest) {
            self.0 = Some((rank, error));
        }
    }
}
