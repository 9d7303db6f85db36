//! Checking and timing the libraries on one workload.

use std::time::Duration;

use tempora::Simd;
use tempora_bench::{Result, Timings, Workload};

use crate::contender::{Contender, Executor, Library};
use crate::expected;
use crate::libraries::{PEERS, TEMPORA};
use crate::report::{PROCESSOR, Row, version};

/// The libraries take turns, so that a noisy moment falls on all of them.
const ROUNDS: u32 = 5;

/// Tempora on one thread, or two in `forks`, against the peers that can run the same workload, on any executor.
pub struct Heat {
    pub workload: Workload,
    pub entities: usize,
}

impl Heat {
    /// Times each entrant for about `budget`. Returns Tempora's row, then each peer's fastest.
    pub fn run(&self, budget: Duration) -> Result<Vec<Row>> {
        let mut entrants = self.entrants()?;
        entrants.iter_mut().try_for_each(|entrant| self.warm_up_and_check(entrant))?;
        for _ in 0..ROUNDS {
            for Entrant { contender, timings, .. } in &mut entrants {
                timings.take_turn(budget / ROUNDS, || contender.timed_step())?;
            }
        }
        let tempora_ns = entrants[0].median();
        entrants
            .chunk_by(|a, b| a.library.name == b.library.name)
            .filter_map(|tries| tries.iter().min_by(|a, b| a.median().total_cmp(&b.median())))
            .map(|fastest| {
                Ok(Row {
                    workload: self.workload,
                    entities: self.entities,
                    library: fastest.library.name,
                    version: version(fastest.library.name)?,
                    executor: fastest.executor,
                    processor: &PROCESSOR,
                    simd: Simd::detect().name(),
                    ns: fastest.median(),
                    ratio: fastest.median() / tempora_ns,
                })
            })
            .collect()
    }

    /// Tempora comes first.
    fn entrants(&self) -> Result<Vec<Entrant>> {
        let ours = match self.workload {
            Workload::Forks => Executor::MultiThreaded,
            _ => Executor::SingleThreaded,
        };
        let mut entrants = vec![self.enter(&TEMPORA, ours)?];
        for peer in PEERS.iter().filter(|peer| peer.workloads.contains(&self.workload)) {
            for &executor in peer.executors {
                entrants.push(self.enter(peer, executor)?);
            }
        }
        Ok(entrants)
    }

    fn enter(&self, library: &'static Library, executor: Executor) -> Result<Entrant> {
        let contender = (library.build)(self.workload, self.entities, executor)?;
        let timings = Timings::new(self.workload.units(self.entities));
        Ok(Entrant { library, executor, contender, timings })
    }

    fn warm_up_and_check(&self, entrant: &mut Entrant) -> Result {
        // In a second every hop has ended and every clip has looped. Steps of `start` are all
        // alike, and slow.
        let checkpoints: &[u32] =
            if self.workload == Workload::Start { &[1, 2] } else { &[1, 17, 38, 60] };
        let mut steps = 0;
        for &checkpoint in checkpoints {
            while steps < checkpoint {
                entrant.contender.timed_step()?;
                steps += 1;
            }
            self.check(entrant, steps)?;
        }
        Ok(())
    }

    fn check(&self, Entrant { library, executor, contender, .. }: &Entrant, steps: u32) -> Result {
        let Self { workload, entities } = *self;
        expected::check(workload, entities, steps, library.curves, &contender.values()).map_err(
            |why| {
                let (name, executor) = (library.name, executor.name());
                format!("{name} ({executor}) is wrong at step {steps} of {workload}: {why}").into()
            },
        )
    }
}

struct Entrant {
    library: &'static Library,
    executor: Executor,
    contender: Box<dyn Contender>,
    timings: Timings,
}

impl Entrant {
    fn median(&self) -> f64 {
        self.timings.percentile(50)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::libraries::WORKLOADS;

    fn heats() -> impl Iterator<Item = Heat> {
        // `forks` is the last, and has to be the one that makes Bevy's pool.
        WORKLOADS.iter().rev().copied().map(|workload| Heat { workload, entities: 500 })
    }

    #[test]
    fn every_library_computes_the_same_values() {
        for heat in heats() {
            let rows = heat.run(Duration::ZERO).unwrap();
            assert!(rows.len() > 1, "{} has no peer", heat.workload);
        }
    }

    #[test]
    fn a_library_that_misses_a_step_is_caught() {
        for heat in heats() {
            for mut entrant in heat.entrants().unwrap() {
                let taken = if heat.workload == Workload::Start { 0 } else { 9 };
                for _ in 0..taken {
                    entrant.contender.timed_step().unwrap();
                }
                let error = heat.check(&entrant, taken + 1).unwrap_err().to_string();
                assert!(error.starts_with(entrant.library.name), "{error}");
            }
        }
    }
}
