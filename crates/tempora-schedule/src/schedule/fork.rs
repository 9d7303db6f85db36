//! Sharing the systems of one wave among threads, and what overlapping waves share with that.

use std::cmp::Reverse;
use std::mem;
use std::sync::{Mutex, RwLock};

use hecs::World;

use super::run::{FirstFailure, StageRunner};
use crate::access::WorldUse;
use crate::executor::{Executor, lock};
use crate::hook::{Hook, observed};
use crate::param::{RunContext, WorldRef};
use crate::profile::Profile;
use crate::resources::{ResourceTable, Slots, uncontended};
use crate::system::{CallReport, CallResult, Node, Portable, Set, Stopwatch};

impl StageRunner<'_, '_> {
    pub(super) fn run_forked(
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
        if let Some(nanos) = report.nanos {
            node.measured.note_call(nanos);
        }
        if let Some(fault) = report.fault {
            failure.note(rank, node.fail(fault));
        }
    }

    /// What every thread of a fork is lent.
    pub(super) fn fork(&mut self) -> Fork<'_> {
        Fork {
            world: RwLock::new(self.world),
            executor: self.host.executor,
            profile: self.profile.as_deref(),
            hook: self.hook,
        }
    }

    /// Calls the systems on up to `threads` threads, this one included.
    fn share<'n>(&mut self, threads: usize, systems: impl Iterator<Item = &'n mut Node>) {
        let (mut local, mut jobs) = (Vec::new(), Vec::new());
        for node in systems {
            if node.access.is_pinned || node.access.is_exclusive() {
                local.push(node);
            } else {
                let nanos = self.estimate_nanos(node);
                jobs.extend(Job::of(node).map(|job| (nanos, job)));
            }
        }
        // With the heaviest first, the threads finish close together.
        jobs.sort_by_key(|&(nanos, _)| Reverse(nanos));
        let (tasks, has_local) = (threads.min(jobs.len()), !local.is_empty());
        let jobs = Mutex::new(jobs.into_iter());

        // Cells cannot be shared between threads, so for this wave the resources go behind locks.
        let mut shared_claims = self.host.table.shared.claim_all();
        let mut pinned_claims = self.host.table.pinned.claim_all();
        let shared_slots = shared_claims.locks();
        let pinned_slots = pinned_claims.locks();
        let fork = self.fork();
        let executor = fork.executor;
        let host = |pinned| {
            let table =
                ResourceTable { shared: Slots::Locks(&shared_slots), pinned: Slots::Locks(pinned) };
            RunContext { table, executor }
        };
        let take_jobs = |_| {
            // Only the calling thread may see pinned resources.
            let host = host(&[]);
            std::iter::from_fn(|| lock(&jobs).next())
                .for_each(|(_, mut job)| job.call(&fork, &host));
        };
        let mut call_local = || {
            let host = host(&pinned_slots);
            for Node { system, access, report, .. } in &mut local {
                *report = fork.report(&system.name, access.world_use(), |world| {
                    system.callable.call(world, &host, system.nanos_per_row)
                });
            }
        };
        if threads <= 1 {
            call_local();
            take_jobs(0);
        } else if has_local {
            executor.run_beside(tasks, &take_jobs, &mut call_local);
        } else {
            executor.run(tasks, &take_jobs);
        }
    }
}

/// What the threads of a fork have in common, apart from resources.
pub(super) struct Fork<'a> {
    /// The plan keeps an exclusive system apart from the world's other users, so nothing waits here.
    world: RwLock<&'a mut World>,
    pub(super) executor: &'a dyn Executor,
    profile: Option<&'a Profile>,
    hook: Option<&'a Hook>,
}

impl Fork<'_> {
    /// Makes the `call` of the system `name`, with as much of the world as it uses.
    fn report(
        &self,
        name: &str,
        world: WorldUse,
        call: impl FnOnce(Option<WorldRef<'_>>) -> CallResult,
    ) -> CallReport {
        let started = self.profile.map(|profile| (profile, profile.now()));
        let stopwatch = Stopwatch::start(self.executor);
        let outcome = observed(self.hook, name, || match world {
            WorldUse::None => call(None),
            WorldUse::Shared => {
                let world = uncontended(self.world.try_read());
                call(Some(WorldRef::Shared(&world)))
            }
            WorldUse::Exclusive => {
                let mut world = uncontended(self.world.try_write());
                call(Some(WorldRef::Unique(&mut world)))
            }
        });
        CallReport {
            fault: outcome.err(),
            nanos: stopwatch.map(Stopwatch::nanos),
            span: started.map(|(profile, start)| profile.span_since(start)),
        }
    }
}

/// A call of a system that is not pinned.
pub(super) struct Job<'n> {
    system: &'n mut (dyn Portable + Send),
    name: &'n str,
    world: WorldUse,
    nanos_per_row: usize,
    pub(super) report: &'n mut CallReport,
}

impl<'n> Job<'n> {
    pub(super) fn of(Node { system, access, report, .. }: &'n mut Node) -> Option<Self> {
        Some(Self {
            system: system.callable.portable()?,
            name: &system.name,
            world: access.world_use(),
            nanos_per_row: system.nanos_per_row,
            report,
        })
    }

    pub(super) fn call(&mut self, fork: &Fork<'_>, host: &RunContext<'_, '_>) {
        *self.report = fork.report(self.name, self.world, |world| {
            self.system.call(world, host, self.nanos_per_row)
        });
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
