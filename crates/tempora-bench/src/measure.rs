//! Timing a workload beside its baselines.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::{Result, Scenario, Setup, Timings, Workload, floor};

/// Two and a half seconds: every tween has turned, and every buffer has found its size.
const WARM_UP_STEPS: usize = 150;

/// The workload and its baselines take turns, so that a noisy moment falls on all of them.
const ROUNDS: u32 = 10;

/// What the program's allocator has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapUse {
    /// The bytes in use.
    pub bytes: usize,
    /// The number of allocations and reallocations ever made.
    pub allocations: usize,
}

/// The result of one run. Times are medians in nanoseconds, per step and [unit](Workload::units).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// What ran.
    pub workload: Workload,
    /// On how many entities.
    pub entities: usize,
    /// On how many threads.
    pub threads: usize,
    /// The instruction set picked.
    pub simd: &'static str,
    /// The workload's time.
    pub ns: f64,
    /// Its 99th percentile.
    pub p99_ns: f64,
    /// The times of its [parts](Scenario::parts), in the order that they run.
    pub parts: Vec<PartTime>,
    /// The draw calls that its last frame needs, if it fills a list.
    pub draw_calls: Option<usize>,
    /// The GPU [adapter](Scenario::adapter) that it drew on, if it did.
    pub adapter: Option<String>,
    /// The time of the [`floor`], per entity, on one thread.
    pub floor_ns: f64,
    /// The time of the [plain loop](Workload::plain_loop), on one thread.
    pub plain_ns: Option<f64>,
    /// The time of `mixed` on as many threads, [for other kinds of tweening](Workload::is_compared_with_mixed).
    pub mixed_ns: Option<f64>,
    /// The heap bytes that animating adds, per unit.
    pub bytes: f64,
    /// The allocations per step.
    pub allocations: f64,
    /// Of the values written by the end of the warm-up.
    pub checksum: String,
}

/// The time of one part of a step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartTime {
    /// What the part does.
    pub name: &'static str,
    /// The median, in the units of [`Measurement::ns`].
    pub ns: f64,
}

/// Runs the steps that come before timing. Their number is fixed, so checksums compare.
///
/// # Errors
/// If the scenario fails.
pub fn warm_up(scenario: &mut dyn Scenario) -> Result {
    (0..WARM_UP_STEPS).try_for_each(|_| timed_step(scenario).map(drop))
}

/// Prepares and takes one step, and returns how long the step alone took.
///
/// # Errors
/// If the scenario fails.
pub fn timed_step(scenario: &mut dyn Scenario) -> Result<Duration> {
    scenario.prepare()?;
    let start = Instant::now();
    scenario.step()?;
    Ok(start.elapsed())
}

/// Times `workload` for about `budget`, and each of its baselines for a third of that.
///
/// # Errors
/// If the threads cannot be started, or the library refuses a call.
pub fn measure(
    workload: Workload,
    setup: Setup,
    budget: Duration,
    heap: &dyn Fn() -> HeapUse,
) -> Result<Measurement> {
    let Setup { entities, threads, simd } = setup;
    let bare_world = workload.bare_world(entities);
    let without_animation = heap().bytes;
    drop(bare_world);
    let mut ours = workload.build_for(setup)?;
    warm_up(&mut *ours)?;
    ours.settle()?;
    let bytes = heap().bytes.saturating_sub(without_animation + ours.harness_bytes());
    let checksum = format!("{:08x}", ours.checksum());

    let mut ours = Series::new(ours, workload.units(entities));
    let mut floor = Series::new(floor(entities), entities);
    let mut plain = workload.plain_loop().map(|build| Series::new(build(entities), entities));
    let mixed = workload.is_compared_with_mixed().then(|| Workload::Mixed.build_for(setup));
    let mut mixed = mixed.transpose()?.map(|mixed| Series::new(mixed, entities));
    plain.iter_mut().chain(&mut mixed).try_for_each(|baseline| warm_up(&mut *baseline.scenario))?;
    let turn = budget / ROUNDS;
    for _ in 0..ROUNDS {
        ours.take_turn(turn, heap)?;
        std::iter::once(&mut floor)
            .chain(&mut plain)
            .chain(&mut mixed)
            .try_for_each(|baseline| baseline.take_turn(turn / 3, heap))?;
    }
    Ok(Measurement {
        workload,
        entities,
        threads,
        simd: simd.name(),
        ns: ours.timings.percentile(50),
        p99_ns: ours.timings.percentile(99),
        parts: ours.part_times(),
        draw_calls: ours.scenario.drawing().map(|(list, _)| list.stats().draw_calls),
        adapter: ours.scenario.adapter(),
        floor_ns: floor.timings.percentile(50),
        plain_ns: plain.map(|plain| plain.timings.percentile(50)),
        mixed_ns: mixed.map(|mixed| mixed.timings.percentile(50)),
        bytes: bytes as f64 / workload.units(entities).max(1) as f64,
        allocations: ours.allocations as f64 / ours.steps as f64,
        checksum,
    })
}

struct Series {
    scenario: Box<dyn Scenario>,
    timings: Timings,
    /// One for each of the scenario's parts.
    parts: Vec<Timings>,
    steps: usize,
    allocations: usize,
}

impl Series {
    fn new(scenario: Box<dyn Scenario>, units: usize) -> Self {
        let parts = vec![Timings::new(units); scenario.parts().len()];
        Self { scenario, timings: Timings::new(units), parts, steps: 0, allocations: 0 }
    }

    fn part_times(&self) -> Vec<PartTime> {
        let parts = self.scenario.parts().iter().zip(&self.parts);
        parts.map(|(&(name, _), times)| PartTime { name, ns: times.percentile(50) }).collect()
    }

    fn take_turn(&mut self, length: Duration, heap: &dyn Fn() -> HeapUse) -> Result {
        self.timings.take_turn(length, || {
            self.scenario.prepare()?;
            let (before, start) = (heap().allocations, Instant::now());
            self.scenario.step()?;
            let time = start.elapsed();
            self.allocations += heap().allocations - before;
            self.steps += 1;
            for (times, &(_, time)) in self.parts.iter_mut().zip(self.scenario.parts()) {
                times.push(time);
            }
            Ok(time)
        })
    }
}
