//! What several tests share.

use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use hecs::World;
use tempora_schedule::{Executor, IntoSystem, Resources, Schedule, Serial, System};

/// A cost that is always worth another thread.
pub(crate) const HEAVY: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position(pub(crate) i64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Velocity(pub(crate) i64);

pub(crate) struct Player;

pub(crate) type Log = Vec<&'static str>;

/// A system called `name` that adds its name to the log.
pub(crate) fn logs(name: &'static str) -> System {
    (move |log: &mut Log| log.push(name)).named(name)
}

/// The log of one run on an empty world.
pub(crate) fn log_of(schedule: &mut Schedule) -> Log {
    let mut log = Log::new();
    schedule.run(&mut World::new(), Resources::new().lend_mut(&mut log), &Serial).unwrap();
    log
}

/// Why the schedule has no plan.
pub(crate) fn complaint(schedule: &mut Schedule) -> String {
    schedule.plan().unwrap_err().to_string()
}

/// Starts a thread for every task, as the simplest host would.
pub(crate) struct ScopedThreads(pub(crate) usize);

impl Executor for ScopedThreads {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        thread::scope(|scope| {
            for index in 0..tasks {
                scope.spawn(move || task(index));
            }
        });
    }
}

/// Claims many threads, and fails the test if it is asked for one. It has no clock.
pub(crate) struct NeverForks;

impl Executor for NeverForks {
    fn threads(&self) -> usize {
        8
    }

    fn run(&self, _: usize, _: &(dyn Fn(usize) + Sync)) {
        panic!("small work was handed to the executor");
    }

    fn now(&self) -> Option<Duration> {
        None
    }
}

/// Every kind of executor in this build, each with `threads` threads.
pub(crate) fn executors(threads: usize) -> Vec<Box<dyn Executor>> {
    vec![
        Box::new(ScopedThreads(threads)),
        #[cfg(feature = "rayon")]
        Box::new(tempora_schedule::Rayon::with_threads(threads).unwrap()),
        #[cfg(feature = "rayon")]
        Box::new(tempora_schedule::Rayon::with_pool(pool(threads))),
    ]
}

#[cfg(feature = "rayon")]
pub(crate) fn pool(threads: usize) -> std::sync::Arc<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().into()
}

/// A barrier that fails instead of hanging when its parties do not run at the same time.
pub(crate) struct Meeting {
    absent: Mutex<usize>,
    arrival: Condvar,
}

impl Meeting {
    pub(crate) fn of(parties: usize) -> Self {
        Self { absent: Mutex::new(parties), arrival: Condvar::new() }
    }

    pub(crate) fn attend(&self) {
        let mut absent = self.absent.lock().unwrap();
        *absent = absent.saturating_sub(1);
        self.arrival.notify_all();
        let patience = Duration::from_secs(30);
        let (absent, _) = self.arrival.wait_timeout_while(absent, patience, |n| *n > 0).unwrap();
        assert_eq!(*absent, 0, "the parties did not overlap");
    }
}
