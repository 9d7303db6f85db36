//! Runs each operation at a size and at ten times it, and flags any whose cost is far from linear.
//!
//! ```sh
//! cargo bench -p tempora-benches --bench growth -- [PART_OF_A_NAME]
//! ```

mod animators;
mod programs;
mod sprites;
mod timelines;
mod tweens;

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempora::prelude::*;
use tempora::schedule::Serial;

const SIZE: usize = 1000;
/// Ten times the work can cost up to about this much more, as it leaves a cache. Quadratic is 100.
const MOST_RATIO: f64 = 30.0;
const RUNS: usize = 5;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Does a job of some size in a fresh game, and returns the time of the part that counts.
type Operation = fn(&mut Game, usize) -> Result<Duration>;

struct Game {
    world: World,
    anim: Animations,
    sheets: Sheets,
}

impl Game {
    fn new() -> Self {
        let anim = Animations::with_executor(Arc::new(Serial));
        Self { world: World::new(), anim, sheets: Sheets::new() }
    }

    fn bodies(&mut self, count: usize) -> Vec<Entity> {
        self.world.spawn_batch((0..count).map(|_| (Transform::IDENTITY,))).collect()
    }

    fn start(&mut self, tween: Tween) -> Result<TweenId> {
        Ok(self.anim.start(&mut self.world, tween)?)
    }

    /// Plays for `duration`, in ten steps.
    fn play(&mut self, duration: Time) -> Result {
        (0..10).try_for_each(|_| {
            Ok(self.anim.step(&mut self.world, Time::from_ticks(duration.ticks() / 10))?)
        })
    }
}

fn timed(work: impl FnOnce() -> Result) -> Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

fn least_millis(operation: Operation, size: usize) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        Ok(least.min(operation(&mut Game::new(), size)?.as_secs_f64() * 1e3))
    })
}

fn main() -> Result {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let all = [tweens::ALL, timelines::ALL, animators::ALL, sprites::ALL, programs::ALL].concat();
    println!("{:48} {:>9} {:>9}  ratio", "ms at a size of", SIZE, 10 * SIZE);
    for (name, operation) in all.into_iter().filter(|(name, _)| name.contains(&filter)) {
        let (small, large) = (least_millis(operation, SIZE)?, least_millis(operation, 10 * SIZE)?);
        let flag = if large > MOST_RATIO * small { "  NOT LINEAR" } else { "" };
        println!("{name:48} {small:9.2} {large:9.2} {:6.1}{flag}", large / small);
    }
    Ok(())
}
