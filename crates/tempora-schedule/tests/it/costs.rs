//! Sharing systems out by what they are seen to cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use hecs::World;
use tempora_schedule::{Executor, IntoSystem, Resources, Schedule};

use crate::support::{Meeting, executors};

/// Counts its forks and the readings of its clock, which only systems move.
struct Watched {
    micros: Arc<AtomicU64>,
    forks: AtomicUsize,
    readings: AtomicUsize,
    threads: usize,
}

/// How many microseconds each system takes.
struct Load(u64);

impl Watched {
    fn new(threads: usize) -> Self {
        let (micros, forks, readings) = Default::default();
        Self { micros, forks, readings, threads }
    }

    fn schedule(&self, systems: usize) -> Schedule {
        let mut schedule = Schedule::new();
        for _ in 0..systems {
            let micros = Arc::clone(&self.micros);
            schedule.add(move |load: &Load| _ = micros.fetch_add(load.0, SeqCst));
        }
        schedule
    }

    /// The forks and the readings of one run.
    fn run(&self, schedule: &mut Schedule, micros: u64) -> (usize, usize) {
        schedule.run(&mut World::new(), Resources::new().lend(&Load(micros)), self).unwrap();
        (self.forks.swap(0, SeqCst), self.readings.swap(0, SeqCst))
    }
}

impl Executor for Watched {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        self.forks.fetch_add(1, SeqCst);
        (0..tasks).for_each(task);
    }

    fn now(&self) -> Option<Duration> {
        self.readings.fetch_add(1, SeqCst);
        Some(Duration::from_micros(self.micros.load(SeqCst)))
    }
}

#[test]
fn systems_with_no_hint_overlap_from_their_first_run() {
    let attend = |meeting: &Meeting| meeting.attend();
    for executor in executors(2) {
        let (mut inner, mut schedule) = (Schedule::new(), Schedule::new());
        inner.add(attend).add(attend);
        schedule.add(inner.nested("inner"));
        schedule.run(&mut World::new(), Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
    }
}

#[test]
fn chains_with_no_hint_overlap() {
    let attend = |meeting: &Meeting| meeting.attend();
    for executor in executors(2) {
        let mut schedule = Schedule::new();
        schedule.add_chain((attend, || {})).add_chain((|| {}, attend)).set_overlap(true);
        schedule.run(&mut World::new(), Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
    }
}

#[test]
fn forking_follows_what_systems_have_lately_cost() {
    let executor = Watched::new(2);
    let mut schedule = executor.schedule(2);
    let loads = [0, 0, 200, 200, 200, 0, 0, 0, 0, 0];
    let forks = loads.map(|micros| executor.run(&mut schedule, micros).0);
    // One run notices the load, the next times each system, and then the load fades by halves.
    assert_eq!(forks, [1, 0, 0, 0, 1, 1, 1, 1, 0, 0]);
}

#[test]
fn small_systems_are_not_timed_one_by_one() {
    let executor = Watched::new(2);
    let mut schedule = executor.schedule(100);
    schedule.add((|| {}).run_if(|| false)).add((|| {}).run_if(|| false));
    executor.run(&mut schedule, 0);
    assert_eq!(executor.run(&mut schedule, 0), (0, 2));
}

#[test]
fn one_thread_reads_no_clock() {
    let executor = Watched::new(1);
    assert_eq!(executor.run(&mut executor.schedule(2), 200), (0, 0));
}
