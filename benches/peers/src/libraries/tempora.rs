//! Tempora, through the very scenarios that `tempora bench` runs.

use tempora_bench::{Result, Scenario, Workload};

use super::hecs;
use crate::WORKLOADS;
use crate::contender::{Contender, Executor, Library, Values};
use crate::expected::EXACT;

pub const LIBRARY: Library = Library {
    name: "tempora",
    workloads: &WORKLOADS,
    executors: &[Executor::SingleThreaded],
    build,
    curves: EXACT,
};

fn build(workload: Workload, entities: usize, _: Executor) -> Result<Box<dyn Contender>> {
    Ok(Box::new(Ours { workload, scenario: workload.build(entities, 1)? }))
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
            Workload::Schedule => Values::Counters(self.scenario.checksum()),
            _ => hecs::positions(self.scenario.world()),
        }
    }
}
