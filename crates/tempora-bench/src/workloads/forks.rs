//! The workload of systems that are worth threads. It gives the scheduler no hints.

use tempora::hecs::World;
use tempora::schedule::{Query, Rayon, Resources, Schedule};

use super::spawn_transforms;
use crate::scenario::checksum;
use crate::{Result, Scenario};

/// Calls `$then!` with `(reads writes micros)` for each [`Job`], so that the kinds can be types.
/// They were drawn at random.
#[macro_export]
macro_rules! with_jobs {
    ($then:ident) => {
        $then! {
            (2 9 50) (4 1 1000) (7 11 500) (3 1 1000) (0 6 500) (9 0 1000) (4 3 50) (5 0 50)
            (0 10 50) (6 10 100) (6 0 100) (7 11 100) (5 3 100) (7 4 50) (6 8 50) (2 10 200)
            (1 5 500) (8 10 100) (4 11 1000) (8 6 50) (7 3 500) (6 10 100) (5 8 300) (1 7 50)
            (2 8 500) (5 7 50) (7 0 200) (11 9 500) (10 2 100) (8 3 50) (3 8 100) (6 8 300)
        }
    };
}

macro_rules! list {
    ($(($reads:literal $writes:literal $micros:literal))*) => {
        &[$(Job { reads: $reads, writes: $writes, micros: $micros }),*]
    };
}

/// The systems of `forks`, in the order added.
pub const JOBS: &[Job] = with_jobs!(list);

/// How many kinds of component they use. Each is one number on an entity of its own, at first its kind.
pub const TALLIES: usize = 12;

/// A round is a shift, an exclusive or and a product in a row: about 2 ns.
const ROUNDS_PER_MICRO: usize = 500;

/// A system that reads one kind of component and writes another.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// The kind that it reads.
    pub reads: usize,
    /// The kind that it writes.
    pub writes: usize,
    /// About how long it takes at 100,000 entities.
    pub micros: usize,
}

impl Job {
    /// What it makes of the two numbers. Any change of order between conflicting jobs shows.
    // Every library must run the same machine code.
    #[inline(never)]
    pub fn work(self, entities: usize, read: u32, written: u32) -> u32 {
        let rounds = self.micros * ROUNDS_PER_MICRO / 1000 * entities / 100;
        let start = written.rotate_left(7).wrapping_add(read);
        (0..rounds).fold(start, |value, _| (value ^ value >> 15).wrapping_mul(0x2c1b_3c6d))
    }

    /// Whether either writes what the other uses.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes == other.writes || self.writes == other.reads || self.reads == other.writes
    }
}

struct Tally<const KIND: usize>(u32);

type Reader = fn(&World) -> u32;

struct Forks {
    world: World,
    schedule: Schedule,
    resources: Resources,
    executor: Rayon,
    readers: [Option<Reader>; TALLIES],
}

impl Forks {
    fn add<const READS: usize, const WRITES: usize>(&mut self, micros: usize, entities: usize) {
        self.spawn::<READS>();
        self.spawn::<WRITES>();
        let job = Job { reads: READS, writes: WRITES, micros };
        self.schedule.add(
            move |mut read: Query<&Tally<READS>>, mut written: Query<&mut Tally<WRITES>>| {
                for (read, written) in read.iter().zip(&mut written) {
                    written.0 = job.work(entities, read.0, written.0);
                }
            },
        );
    }

    fn spawn<const KIND: usize>(&mut self) {
        self.readers[KIND].get_or_insert_with(|| {
            self.world.spawn((Tally::<KIND>(KIND as u32),));
            |world| world.query::<&Tally<KIND>>().iter().map(|tally| tally.0).sum()
        });
    }
}

pub(crate) fn systems(executor: Rayon, entities: usize) -> Box<dyn Scenario> {
    let (world, schedule, resources) = (World::new(), Schedule::new(), Resources::new());
    let mut forks = Forks { world, schedule, resources, executor, readers: [None; TALLIES] };
    spawn_transforms(&mut forks.world, entities);
    forks.schedule.set_overlap(true);
    macro_rules! add {
        ($(($reads:literal $writes:literal $micros:literal))*) => {
            $(forks.add::<$reads, $writes>($micros, entities);)*
        };
    }
    with_jobs!(add);
    Box::new(forks)
}

impl Scenario for Forks {
    fn step(&mut self) -> Result {
        Ok(self.schedule.run(&mut self.world, &mut self.resources, &self.executor)?)
    }

    fn world(&self) -> &World {
        &self.world
    }

    fn checksum(&self) -> u32 {
        checksum(self.readers.iter().flatten().map(|read| read(&self.world)))
    }
}
