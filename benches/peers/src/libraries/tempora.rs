//! Tempora, through the very scenarios that `tempora bench` runs.

use std::thread;

use tempora_bench::{Result, Scenario, Workload};

use super::hecs;
use crate::WORKLOADS;
use crate::contender::{Contender, Executor, Library, Values};
use crate::expected::mirrored_yoyo;

pub const LIBRARY: Library = Library {
    name: "tempora",
    workloads: &WORKLOADS,
    executors: Executor::BOTH,
    build,
    yoyo: mirrored_yoyo,
};

fn build(workload: Workload, entities: usize, executor: Executor) -> Result<Box<dyn Contender>> {
    let threads = match executor {
        Executor::SingleThreaded => 1,
        Executor::MultiThreaded => thread::available_parallelism()?.get().max(2),
    };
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
            Workload::Schedule => Values::Counters(self.scenario.checksum()),
            _ => hecs::positions(self.scenario.world()),
        }
    }
}
