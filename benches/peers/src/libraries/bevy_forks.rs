//! The systems of `forks`, for `bevy_ecs`.

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use tempora_bench::{JOBS, Job, Result, TALLIES, with_jobs};

use super::bevy_ecs::{Reader, Systems};
use crate::contender::FORK_THREADS;

#[derive(Component)]
struct Tally<const KIND: usize>(u32);

/// The job with this index.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Place(usize);

pub(super) fn add_jobs(systems: &mut Systems, entities: usize) -> Result {
    // The thread that runs a schedule takes no system from the pool, so the pool needs them all.
    let pool =
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(FORK_THREADS).build());
    if pool.thread_num() != FORK_THREADS {
        return Err("another workload has sized Bevy's pool of threads: name `forks` first".into());
    }
    let mut jobs = Jobs { systems, entities, added: 0, readers: [const { None }; TALLIES] };
    macro_rules! add {
        ($(($reads:literal $writes:literal $micros:literal))*) => {
            $(jobs.add::<$reads, $writes>();)*
        };
    }
    with_jobs!(add);
    jobs.systems.readers.extend(jobs.readers.into_iter().flatten());
    Ok(())
}

struct Jobs<'a> {
    systems: &'a mut Systems,
    entities: usize,
    added: usize,
    readers: [Option<Reader>; TALLIES],
}

impl Jobs<'_> {
    fn add<const READS: usize, const WRITES: usize>(&mut self) {
        self.spawn::<READS>();
        self.spawn::<WRITES>();
        let (job, entities): (Job, _) = (JOBS[self.added], self.entities);
        let system = move |read: Query<&Tally<READS>>, mut written: Query<&mut Tally<WRITES>>| {
            for (read, mut written) in read.iter().zip(&mut written) {
                written.0 = job.work(entities, read.0, written.0);
            }
        };
        // Bevy leaves the order of conflicting systems to chance, unless it is stated.
        let rivals = (0..self.added).filter(|&earlier| job.conflicts_with(JOBS[earlier]));
        let system = rivals.fold(system.in_set(Place(self.added)), |it, on| it.after(Place(on)));
        self.systems.schedule.add_systems(system);
        self.added += 1;
    }

    fn spawn<const KIND: usize>(&mut self) {
        self.readers[KIND].get_or_insert_with(|| {
            let entity = self.systems.world.spawn(Tally::<KIND>(KIND as u32)).id();
            Box::new(move |world| Some(world.get::<Tally<KIND>>(entity)?.0))
        });
    }
}
