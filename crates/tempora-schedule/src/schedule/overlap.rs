//! Carrying out waves that overlap.
//!
//! A system may have run by the time that one of an earlier wave fails, and cannot be undone. So
//! that timing makes no difference, every system runs that does not wait for a failed one, inline
//! or forked. The failure that is reported is the one that the waves would have stopped at.

use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::dispatch::{ReadyQueue, dispatch};
use super::fork::{Job, pick};
use super::run::{FirstFailure, StageRunner};
use crate::executor::lock;
use crate::param::{Notice, RunContext};
use crate::plan::Overlap;
use crate::resources::{ResourceTable, Slots};
use crate::system::{CallReport, Node, Portable, Set};

/// What is left of a step's turn once conditions have been called.
enum Turn<'n> {
    Over,
    Failed,
    /// The system is not due, and misses the events that have been sent by then.
    Skip(&'n mut (dyn Portable + Send)),
    Call(Job<'n>),
}

impl StageRunner<'_, '_> {
    pub(super) fn run_overlap(
        &mut self,
        overlap: &Overlap,
        nodes: &mut [Node],
        sets: &mut [Set],
        failure: &mut FirstFailure,
    ) {
        if self.can_fork && self.threads_for(&overlap.systems, nodes) > 1 {
            return self.fork_overlap(overlap, nodes, sets, failure);
        }
        let mut blocked = FixedBitSet::new();
        for (index, step) in overlap.steps.iter().enumerate() {
            if blocked.contains(index) {
                blocked.extend(step.next.iter().copied());
            } else if let Some(system) = step.system
                && let Err(fault) = self.take_turn(&mut nodes[system], sets)
            {
                failure.note(index, nodes[system].fail(fault));
                blocked.extend(step.next.iter().copied());
            }
        }
    }

    fn fork_overlap(
        &mut self,
        overlap: &Overlap,
        nodes: &mut [Node],
        sets: &mut [Set],
        failure: &mut FirstFailure,
    ) {
        let steps = &overlap.steps;
        let mut queue = ReadyQueue::new(steps);
        // Only one thread takes each turn. The locks prove that to the compiler.
        let mut turns = Vec::from_iter(steps.iter().map(|_| Mutex::new(Turn::Over)));
        for (node, &step) in pick(nodes, &overlap.systems).zip(&overlap.system_steps) {
            // An executor that panicked in an earlier run may have left a report behind.
            node.report = CallReport::default();
            // A system that waits has no conditions. Its turn has yet to come, so it is too soon to
            // tell its readers that it is skipped.
            let is_due = match steps[step].waits {
                0 => node.is_due(sets, self.world, &self.host),
                _ => Ok(node.enabled),
            };
            let turn = match is_due {
                Ok(true) => {
                    queue.set_cost(step, self.estimate_nanos(node));
                    Job::of(node).map(Turn::Call)
                }
                Ok(false) if node.misses_events() => {
                    node.system.callable.portable().map(Turn::Skip)
                }
                Ok(false) => None,
                Err(fault) => {
                    failure.note(step, node.fail(fault));
                    Some(Turn::Failed)
                }
            };
            turns[step] = Mutex::new(turn.unwrap_or(Turn::Over));
        }
        self.share_turns(queue, &turns);
        for (&system, &step) in overlap.systems.iter().zip(&overlap.system_steps) {
            self.settle(&mut nodes[system], step, failure);
        }
    }

    /// Takes the turn of each step on some thread.
    fn share_turns(&mut self, queue: ReadyQueue<'_>, turns: &[Mutex<Turn<'_>>]) {
        let mut claims = self.host.table.shared.claim_all();
        let slots = claims.locks();
        let fork = self.fork();
        let executor = fork.executor;
        dispatch(executor, queue, &|step| {
            let table = ResourceTable { shared: Slots::Locks(&slots), pinned: Slots::Locks(&[]) };
            let host = RunContext { table, executor };
            match &mut *lock(&turns[step]) {
                Turn::Over => true,
                Turn::Failed => false,
                Turn::Skip(system) => {
                    system.notify(&mut Notice::Skipped(&host.table));
                    true
                }
                Turn::Call(job) => {
                    job.call(&fork, &host);
                    job.report.fault.is_none()
                }
            }
        });
    }
}
