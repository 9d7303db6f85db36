//! Collecting the times of steps, a turn at a time.

use std::time::{Duration, Instant};

use crate::Result;

const FEWEST_STEPS_PER_TURN: usize = 3;
const MOST_STEPS_PER_TURN: usize = 2000;

/// The times that one thing's steps took, in the turns that it shared with others.
#[derive(Clone, Debug)]
pub struct Timings {
    units: usize,
    times: Vec<Duration>,
}

impl Timings {
    /// No times yet, for steps that each handle `units` things.
    pub fn new(units: usize) -> Self {
        Self { units, times: Vec::new() }
    }

    /// Calls `step`, which times itself, for about `length`, and keeps at least three of its times.
    ///
    /// # Errors
    /// If `step` fails.
    pub fn take_turn(
        &mut self,
        length: Duration,
        mut step: impl FnMut() -> Result<Duration>,
    ) -> Result {
        // The others have just had the caches.
        step()?;
        let turn = Instant::now();
        for taken in 0..MOST_STEPS_PER_TURN {
            if taken >= FEWEST_STEPS_PER_TURN && turn.elapsed() >= length {
                break;
            }
            self.times.push(step()?);
        }
        Ok(())
    }

    /// Adds one time that was taken elsewhere.
    pub fn push(&mut self, time: Duration) {
        self.times.push(time);
    }

    /// The nanoseconds per unit that `percent` of the steps stayed within; NaN before any turn.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut times = self.times.clone();
        times.sort_unstable();
        let time = times.get(times.len().saturating_sub(1) * percent.min(100) / 100);
        time.map_or(f64::NAN, |time| time.as_secs_f64() * 1e9 / self.units.max(1) as f64)
    }
}
