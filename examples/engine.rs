//! A small engine with its own loop, components and threads, which uses only the scheduler.
//!
//! It simulates a fountain at a fixed rate, and draws it as text between the steps:
//!
//! ```text
//! cargo run --release -p tempora-examples --example engine [TRACE.json]
//! ```

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use hecs::{Entity, World};
use tempora_schedule::{
    BatchOutput, Commands, EventReader, EventWriter, Executor, FixedSteps, IntoSystem, Local,
    PinnedMut, Profile, Query, Resources, Schedule,
};

const STEPS_PER_SECOND: u32 = 30;
const STEP_SECONDS: f32 = 1.0 / STEPS_PER_SECOND as f32;
const DROPS_PER_STEP: u32 = 800;
const GRAVITY: f32 = 24.0;
const COLUMNS: usize = 72;
const LINES: usize = 20;

/// The engine's threads. Safe Rust lends a borrowed task only to scoped threads, so each fork
/// starts its own; an engine with a job system would hand the tasks to that.
struct Threads {
    count: usize,
    /// Threads not at work, shared by nested forks so that they stay within `count`.
    spare: AtomicUsize,
}

impl Threads {
    fn new(count: usize) -> Self {
        Self { count, spare: AtomicUsize::new(count - 1) }
    }

    fn take_spare(&self) -> bool {
        self.spare.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)).is_ok()
    }
}

impl Executor for Threads {
    fn threads(&self) -> usize {
        self.count
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        thread::scope(|scope| {
            for index in (0..tasks).rev() {
                // The caller keeps the last task, and any that finds no thread.
                if index > 0 && self.take_spare() {
                    scope.spawn(move || {
                        task(index);
                        self.spare.fetch_add(1, Relaxed);
                    });
                } else {
                    task(index);
                }
            }
        });
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Position([f32; 2]);

/// The position one step ago, to draw between the two.
struct Previous([f32; 2]);

struct Velocity([f32; 2]);

/// A drop has reached the ground.
struct Splash;

#[derive(Debug, Default, PartialEq)]
struct Splashes(usize);

/// How far the frame is from the last step towards the next.
struct Alpha(f32);

/// Stands in for a window, which most platforms keep on one thread.
struct Screen(io::StdoutLock<'static>);

fn spray(mut sprayed: Local<u32>, mut commands: Commands) {
    const NOZZLE: [f32; 2] = [COLUMNS as f32 / 2.0, 0.0];
    // Multiples of an irrational fraction spread evenly from 0 to 1.
    let spread = |drop: u32, fraction: u32| drop.wrapping_mul(fraction) as f32 / u32::MAX as f32;
    for drop in *sprayed..*sprayed + DROPS_PER_STEP {
        let sideways = 26.0 * spread(drop, 0xc13f_a9a9) - 13.0;
        let upwards = 26.0 + 4.0 * spread(drop, 0x91e1_0da5);
        commands.spawn((Position(NOZZLE), Previous(NOZZLE), Velocity([sideways, upwards])));
    }
    *sprayed += DROPS_PER_STEP;
}

fn remember(mut drops: Query<(&mut Previous, &Position)>) {
    drops.par_for_each(|(previous, position)| previous.0 = position.0);
}

fn pull(mut drops: Query<&mut Velocity>) {
    drops.par_for_each_slice(|velocities| {
        velocities.iter_mut().for_each(|Velocity([_, up])| *up -= GRAVITY * STEP_SECONDS);
    });
}

fn fly(mut drops: Query<(&mut Position, &Velocity)>) {
    drops.par_for_each(|(Position([x, y]), Velocity([across, up]))| {
        *x += across * STEP_SECONDS;
        *y += up * STEP_SECONDS;
    });
}

fn land(
    mut drops: Query<(Entity, &Position)>,
    mut landed: Local<BatchOutput<Entity>>,
    mut splashes: EventWriter<Splash>,
    mut commands: Commands,
) {
    drops.par_collect(&mut landed, |(drop, Position([_, y])), landed| {
        landed.extend((*y < 0.0).then_some(drop));
    });
    for drop in landed.drain() {
        commands.despawn(drop);
        splashes.send(Splash);
    }
}

fn tally(splashes: EventReader<Splash>, total: &mut Splashes) {
    total.0 += splashes.len();
}

fn draw(
    mut drops: Query<(&Previous, &Position)>,
    &Alpha(alpha): &Alpha,
    splashes: &Splashes,
    mut screen: PinnedMut<Screen>,
) -> io::Result<()> {
    const SHADES: &[u8] = b" .:+*#";
    let mut density = [[0_usize; COLUMNS]; LINES];
    for (Previous(from), Position(to)) in &mut drops {
        let [x, y] = [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * alpha) as usize);
        if let Some(cell) = density.get_mut(y).and_then(|line| line.get_mut(x)) {
            *cell += 1;
        }
    }
    let shade = |drops: usize| SHADES[drops.div_ceil(40).min(SHADES.len() - 1)];
    for line in density.iter().rev() {
        screen.0.write_all(&line.map(shade))?;
        writeln!(screen.0)?;
    }
    writeln!(screen.0, "{:>6} drops {:>7} splashes", drops.len(), splashes.0)
}

fn simulation() -> Schedule {
    let mut schedule = Schedule::new();
    schedule.add(spray).add(remember).add(pull).add(fly).add(land);
    schedule.add(tally.run_if(|splashes: EventReader<Splash>| !splashes.is_empty()));
    schedule
}

fn main() -> Result<(), Box<dyn Error>> {
    let threads = Threads::new(thread::available_parallelism()?.get());
    let mut world = World::new();
    let mut resources = Resources::new();
    resources.insert(Splashes::default());
    let mut screen = Screen(io::stdout().lock());

    let mut step = simulation();
    step.start_profile(Profile::new());
    let mut frame = Schedule::new();
    frame.add(draw);
    println!("{}", step.plan()?);

    let mut clock = FixedSteps::per_second(STEPS_PER_SECOND)?;
    let start = Instant::now();
    let mut last_frame = start;
    let mut is_last = false;
    while !is_last {
        thread::sleep(Duration::from_millis(15));
        let now = Instant::now();
        for _ in 0..clock.advance(now - last_frame)? {
            step.run(&mut world, &mut resources, &threads)?;
        }
        last_frame = now;
        is_last = now - start > Duration::from_secs(4);

        // A terminal shows every frame in one place, and a pipe gets only the last.
        if is_last || screen.0.is_terminal() {
            let alpha = Alpha(clock.alpha());
            frame.run(&mut world, resources.lend(&alpha).lend_pinned_mut(&mut screen), &threads)?;
            if !is_last {
                write!(screen.0, "\x1b[{}A", LINES + 1)?;
            }
        }
    }

    if let Some(profile) = step.profile() {
        println!("\n{profile}");
        if let Some(path) = std::env::args_os().nth(1) {
            // An earlier trace stays until this one is whole.
            let unfinished = Path::new(&path).with_added_extension("part");
            profile.write_trace(BufWriter::new(File::create(&unfinished)?))?;
            fs::rename(unfinished, path)?;
        }
    }
    Ok(())
}

#[test]
fn the_fountain_is_the_same_on_one_thread_and_three() {
    let fountain = |threads| {
        let (mut world, mut resources, mut step) = (World::new(), Resources::new(), simulation());
        resources.insert(Splashes::default());
        for _ in 0..70 {
            step.run(&mut world, &mut resources, &Threads::new(threads)).unwrap();
        }
        let drops = world.query_mut::<(Entity, &Position)>().into_iter();
        let drops: Vec<_> = drops.map(|(drop, position)| (drop, *position)).collect();
        (resources.remove::<Splashes>().unwrap(), drops)
    };
    let alone = fountain(1);
    assert_ne!(alone.0, Splashes(0));
    assert!(alone == fountain(3));
}
