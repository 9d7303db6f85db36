//! Carrying out waves that overlap.
//!
//! A system may have run by the time that one of an earlier wave fails, and cannot be undone. So
//! that timing makes no difference, every system runs that does not wait for a failed one, inline
//! or forked. The failure that is reported is the one that the waves would have stopped at.

use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::dispatch::dispatch;
use super::run::{CallReport, FirstFailure, StageRunner, pick};
use crate::executor::lock;
use crate::param::{Notice, RunContext};
use crate::plan::{Overlap, Step};
use crate::resources::{ResourceTable, Slots};
use crate::system::{Node, Portable, Set};

/// What is left of a step's turn once conditions have been called.
enum Turn<'n> {
    Over,
    Failed,
    /// The system is not due, and misses the events that have been sent by then.
    Skip(&'n mut (dyn Portable + Send)),
    Call {
        system: &'n mut (dyn Portable + Send),
        name: &'n str,
        nanos_per_row: usize,
    },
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
        let mut nanos = vec![0; steps.len()];
        let mut reports = Vec::from_iter(steps.iter().map(|_| CallReport::default()));
        let mut turns = Vec::from_iter(steps.iter().map(|_| Turn::Over));
        for (node, &step) in pick(nodes, &overlap.systems).zip(&overlap.system_steps) {
            // A system that waits has no conditions. Its turn has yet to come, so it is too soon to
            // tell its readers that it is skipped.
            let is_due = match steps[step].waits {
                0 => node.is_due(sets, self.world, &self.host),
                _ => Ok(node.enabled),
            };
            let turn = match is_due {
                Ok(true) => {
                    nanos[step] = node.estimate_nanos(self.world);
                    let (name, nanos_per_row) = (&*node.system.name, node.system.nanos_per_row);
                    let system = node.system.callable.portable();
                    system.map(|system| Turn::Call { system, name, nanos_per_row })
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
            turns[step] = turn.unwrap_or(Turn::Over);
        }
        self.share_turns(steps, &nanos, turns.into_iter().zip(&mut reports));
        for (index, (step, report)) in steps.iter().zip(reports).enumerate() {
            if let Some(system) = step.system {
                self.settle(&mut nodes[system], report, index, failure);
            }
        }
    }

    /// Takes the turn of each step on some thread, and fills in its report.
    fn share_turns<'n>(
        &self,
        steps: &[Step],
        nanos: &[usize],
        turns: impl Iterator<Item = (Turn<'n>, &'n mut CallReport)>,
    ) {
        let (world, executor, observers) = (&*self.world, self.host.executor, self.observers());
        // Only one thread takes each turn. The locks prove that to the compiler.
        let turns = Vec::from_iter(turns.map(Mutex::new));
        let mut claims = self.host.table.shared.claim_all();
        let slots = claims.locks();
        dispatch(executor, steps, nanos, &|step| {
            let table = ResourceTable { shared: Slots::Locks(&slots), pinned: Slots::Locks(&[]) };
            let host = RunContext { table, executor };
            let (turn, report) = &mut *lock(&turns[step]);
            match turn {
                Turn::Over => {}
                Turn::Failed => return false,
                Turn::Skip(system) => system.notify(&mut Notice::Skipped(&host.table)),
                Turn::Call { system, name, nanos_per_row } => {
                    **report = observers.report(name, || system.call(world, &host, *nanos_per_row));
                }
            }
            report.fault.is_none()
        });
    }
}
