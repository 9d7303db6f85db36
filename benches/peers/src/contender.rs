//! What the libraries have in common.

use std::time::{Duration, Instant};

use serde::Serialize;
use tempora::glam::Vec2;
use tempora::{Ease, Spring, Time};
use tempora_bench::{Result, Workload};

/// How many threads each library has at work in `forks`.
pub const FORK_THREADS: usize = 2;

/// A library, and how to set it to work.
pub struct Library {
    /// The name of its package.
    pub name: &'static str,
    /// The workloads that it can run.
    pub workloads: &'static [Workload],
    /// The ways in which it can run them.
    pub executors: &'static [Executor],
    /// Sets up one of its workloads on a number of entities.
    pub build: fn(Workload, usize, Executor) -> Result<Box<dyn Contender>>,
    /// What it should compute.
    pub curves: Curves,
}

/// The motions that libraries define in their own ways.
#[derive(Clone, Copy)]
pub struct Curves {
    /// How far a yoyo is from its start to its end, after 0 to 2 legs.
    pub yoyo: fn(Ease, legs: f32) -> f32,
    /// How far a spring is from its start to its goal, some time after it was let go.
    pub spring: fn(Spring, Time) -> f32,
}

/// How a library's systems are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Executor {
    SingleThreaded,
    MultiThreaded,
}

impl Executor {
    pub const BOTH: &[Self] = &[Self::SingleThreaded, Self::MultiThreaded];

    pub fn name(self) -> &'static str {
        match self {
            Self::SingleThreaded => "single-threaded",
            Self::MultiThreaded => "multi-threaded",
        }
    }
}

/// One library at work on one workload. It is a [`tempora_bench::Scenario`] that needs no hecs.
pub trait Contender {
    /// Does what comes between steps and is not timed.
    fn prepare(&mut self) -> Result {
        Ok(())
    }

    /// Does what is timed.
    fn step(&mut self) -> Result;

    /// What it has written.
    fn values(&self) -> Values;

    /// Prepares and takes one step, and returns how long the step alone took.
    fn timed_step(&mut self) -> Result<Duration> {
        self.prepare()?;
        let start = Instant::now();
        self.step()?;
        Ok(start.elapsed())
    }
}

/// What a workload writes, with entities in the order in which they were spawned.
pub enum Values {
    Positions(Vec<Vec2>),
    Frames(Vec<u32>),
    /// The checksum of the counters in `schedule` or `forks`.
    Counters(u32),
}
