//! Carrying out a plan, one wave at a time.
//!
//! Inline or forked, the same systems run before a failure stops the run, and the same failure is
//! reported: a wave always finishes, and its earliest-added failure wins. Waves that
//! [overlap](super::overlap) have a rule of their own.

use std::cmp::Reverse;
use std::mem;
use std::sync::Mutex;

use hecs::World;

use super::Systems;
use crate::error::{CallError, Cause, RunError};
use crate::executor::{lock, threads_worth};
use crate::hook::{Hook, observed};
use crate::param::{Notice, RunContext, WorldRef};
use crate::plan::StagePlan;
use crate::profile::Profile;
use crate::resources::{ResourceTable, Slots};
use crate::system::{CallReport, CallResult, Node, Portable, Set, Stage, System};

/// What the host has lent to one run.
pub(super) struct StageRunner<'a, 'r> {
    pub(super) world: &'a mut World,
    pub(super) host: RunContext<'a, 'r>,
    pub(super) can_fork: bool,
    /// Whether some declared resource is missing, or read-only where it is written.
    pub(super) lacks_resources: bool,
    pub(super) profile: Option<&'a mut Profile>,
    pub(super) hook: Option<&'a Hook>,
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

    /// How many threads the systems are worth. Forking saves at most all but the heaviest.
    pub(super) fn threads_for(&self, systems: &[usize], nodes: &mut [Node]) -> usize {
        if systems.len() < 2 {
            return 1;
        }
        let (mut heaviest, mut others) = (0, 0_usize);
        for &index in systems {
            let node = &mut nodes[index];
            let nanos = if node.enabled { node.estimate_nanos(self.world) } else { 0 };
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
    #[inline]
    pub(super) fn take_turn(&mut self, node: &mut Node, sets: &mut [Set]) -> Result<(), CallError> {
        if node.is_due(sets, self.world, &self.host)? { self.call(node) } else { Ok(()) }
    }

    #[inline]
    fn call(&mut self, node: &mut Node) -> Result<(), CallError> {
        let System { callable, nested, name, nanos_per_row, .. } = &mut node.system;
        let start = self.profile.as_deref().map(Profile::now);
        let outcome = observed(self.hook, name, || {
            let runs = callable.call(WorldRef::Unique(self.world), &self.host, *nanos_per_row)?;
            if let Some(nested) = nested {
                self.repeat(nested, runs).map_err(|error| CallError::new(Cause::Named(error)))?;
            }
            Ok(runs)
        });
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

    fn run_forked(
        &mut self,
        systems: &[usize],
        nodes: &mut [Node],
        sets: &mut [Set],
        failure: &mut FirstFailure,
    ) {
        // Nothing in a wave writes what a condition in it reads, so they can all be called first.
        let mut due = Vec::with_capacity(systems.len());
        for &index in systems {
            match nodes[index].is_due(sets, self.world, &self.host) {
                Ok(is_due) => due.extend(is_due.then_some(index)),
                Err(fault) => failure.note(index, nodes[index].fail(fault)),
            }
        }
        let threads = self.threads_for(&due, nodes);
        self.share(threads, pick(nodes, &due));
        due.into_iter().for_each(|index| self.settle(&mut nodes[index], index, failure));
    }

    /// Records how a forked call went. `rank` is as for [`FirstFailure`].
    pub(super) fn settle(&mut self, node: &mut Node, rank: usize, failure: &mut FirstFailure) {
        let report = mem::take(&mut node.report);
        if let (Some(profile), Some(span)) = (&mut self.profile, report.span) {
            profile.record(node.id, &node.system.name, span);
        }
        if let Some(fault) = report.fault {
            failure.note(rank, node.fail(fault));
        }
    }

    pub(super) fn observers(&self) -> Observers<'_> {
        Observers { profile: self.profile.as_deref(), hook: self.hook }
    }

    /// Calls the systems on up to `threads` threads, this one included.
    fn share<'n>(&self, threads: usize, systems: impl Iterator<Item = &'n mut Node>) {
        let world = &*self.world;
        let executor = self.host.executor;
        let observers = self.observers();
        let (mut pinned, mut jobs) = (Vec::new(), Vec::new());
        for node in systems {
            let nanos = node.estimate_nanos(self.world);
            let nanos_per_row = node.system.nanos_per_row;
            if node.pinned {
                pinned.push(node);
            } else {
                let (system, name) = (node.system.callable.portable(), &*node.system.name);
                jobs.extend(system.map(|system| Job {
                    system,
                    name,
                    report: &mut node.report,
                    nanos,
                    nanos_per_row,
                }));
            }
        }
        // With the heaviest first, the threads finish close together.
        jobs.sort_by_key(|job| Reverse(job.nanos));
        let (tasks, has_pinned) = (threads.min(jobs.len()), !pinned.is_empty());
        let jobs = Mutex::new(jobs.into_iter());

        let table = &self.host.table;
        // Cells cannot be shared between threads, so for this wave the resources go behind locks.
        let mut shared_claims = table.shared.claim_all();
        let mut pinned_claims = table.pinned.claim_all();
        let shared_slots = shared_claims.locks();
        let pinned_slots = pinned_claims.locks();
        let host = |pinned| {
            let table =
                ResourceTable { shared: Slots::Locks(&shared_slots), pinned: Slots::Locks(pinned) };
            RunContext { table, executor }
        };
        let take_jobs = |_| {
            // Only the calling thread may see pinned resources.
            let host = host(&[]);
            for job in std::iter::from_fn(|| lock(&jobs).next()) {
                *job.report =
                    observers.report(job.name, || job.system.call(world, &host, job.nanos_per_row));
            }
        };
        let mut call_pinned = || {
            let host = host(&pinned_slots);
            for Node { system, report, .. } in &mut pinned {
                let call =
                    || system.callable.call(WorldRef::Shared(world), &host, system.nanos_per_row);
                *report = observers.report(&system.name, call);
            }
        };
        if threads <= 1 {
            call_pinned();
            take_jobs(0);
        } else if has_pinned {
            executor.run_beside(tasks, &take_jobs, &mut call_pinned);
        } else {
            executor.run(tasks, &take_jobs);
        }
    }

    fn apply_commands(
        &mut self,
        systems: &[usize],
        nodes: &mut [Node],
        failure: &mut FirstFailure,
    ) {
        for &index in systems {
            if let Err(fault) = nodes[index].apply_commands(self.world) {
                let error = nodes[index].fail(fault);
                failure.0.get_or_insert((index, error));
                // Failing has recorded a despawn for each entity that the system reserved.
                _ = nodes[index].apply_commands(self.world);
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

/// A system that any thread may take.
struct Job<'n> {
    system: &'n mut (dyn Portable + Send),
    name: &'n str,
    report: &'n mut CallReport,
    nanos: usize,
    nanos_per_row: usize,
}

/// What watches the calls of a forked wave.
#[derive(Clone, Copy)]
pub(super) struct Observers<'a> {
    profile: Option<&'a Profile>,
    hook: Option<&'a Hook>,
}

impl Observers<'_> {
    pub(super) fn report(self, name: &str, call: impl FnOnce() -> CallResult) -> CallReport {
        let started = self.profile.map(|profile| (profile, profile.now()));
        let fault = observed(self.hook, name, call).err();
        CallReport { fault, span: started.map(|(profile, start)| profile.span_since(start)) }
    }
}

/// The nodes at `indices`, which ascend.
pub(super) fn pick<'n>(
    nodes: &'n mut [Node],
    indices: &[usize],
) -> impl Iterator<Item = &'n mut Node> {
    let mut nodes = nodes.iter_mut();
    let mut next = 0;
    indices.iter().map_while(move |&index| {
        let skip = index - mem::replace(&mut next, index + 1);
        nodes.nth(skip)
    })
}
