//! Tempora, through the very scenarios that `tempora bench` runs.

use tempora_bench::{Result, Scenario, Workload};

use super::hecs;
use crate::contender::{Contender, Executor, FORK_THREADS, Library, Values};
use crate::expected::EXACT;

pub const LIBRARY: Library = Library {
    name: "tempora",
    workloads: Workload::ALL,
    executors: Executor::BOTH,
    build,
    curves: EXACT,
};

fn build(workload: Workload, entities: usize, executor: Executor) -> Result<Box<dyn Contender>> {
    let threads = if executor == Executor::MultiThreaded { FORK_THREADS } else { 1 };
    Ok(Box::new(Ours { workload, scenario: workload.build(entities, threads)? }))
}

struct Ours {
    workload: Workload,
    scenario: Box<dyn Scenario>,
}

impl Contender for Ours {
    fn prepare(&mut self) -> Result {
        self.scenario.prepare()
    }

    fn step(&mut self) -> Result {
        self.scenario.step()
    }

    fn values(&self) -> Values {
        match self.workload {
            Workload::Clips => hecs::frames(self.scenario.world()),
            Workload::Aged => hecs::positions_by_row(self.scenario.world()),
            Workload::Schedule | Workload::Forks => Values::Counters(self.scenario.checksum()),
            _ => hecs::positions(self.scenario.world()),
        }
    }
}
