//! A bare `bevy_ecs` schedule, with the systems that Tempora's has.

use bevy::app::TaskPoolOptions;
use bevy::ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};
use bevy::prelude::*;
use tempora_bench::{Result, Workload, checksum};

use super::bevy_forks;
use crate::contender::{Contender, Executor, Library, Values};
use crate::expected::EXACT;

pub const LIBRARY: Library = Library {
    name: "bevy_ecs",
    workloads: &[Workload::Schedule, Workload::Forks],
    executors: Executor::BOTH,
    build,
    curves: EXACT,
};

pub const KINDS: usize = 10;
pub const SYSTEMS_PER_KIND: u32 = 10;

#[derive(Component)]
struct Counter<const KIND: u8>(u32);

fn count<const KIND: u8>(mut counters: Query<&mut Counter<KIND>>) {
    counters.iter_mut().for_each(|mut counter| counter.0 = counter.0.wrapping_add(1));
}

fn build(workload: Workload, bystanders: usize, executor: Executor) -> Result<Box<dyn Contender>> {
    let mut systems = Systems::default();
    match executor {
        Executor::SingleThreaded => systems.schedule.set_executor(SingleThreadedExecutor::new()),
        Executor::MultiThreaded => systems.schedule.set_executor(MultiThreadedExecutor::new()),
    };
    systems.world.spawn_batch((0..bystanders).map(|_| Transform::IDENTITY));
    if workload == Workload::Forks {
        bevy_forks::add_jobs(&mut systems, bystanders)?;
        return Ok(Box::new(systems));
    }
    // The pools that an app has. They are global, and whoever comes first decides their size.
    TaskPoolOptions::default().create_default_pools();
    macro_rules! add_kinds {
        ($($kind:literal)*) => { $(systems.add_kind::<$kind>();)* };
    }
    add_kinds!(0 1 2 3 4 5 6 7 8 9);
    Ok(Box::new(systems))
}

pub(super) type Reader = Box<dyn Fn(&World) -> Option<u32>>;

#[derive(Default)]
pub(super) struct Systems {
    pub(super) world: World,
    pub(super) schedule: Schedule,
    pub(super) readers: Vec<Reader>,
}

impl Systems {
    fn add_kind<const KIND: u8>(&mut self) {
        let entity = self.world.spawn(Counter::<KIND>(0)).id();
        self.readers.push(Box::new(move |world| Some(world.get::<Counter<KIND>>(entity)?.0)));
        for _ in 0..SYSTEMS_PER_KIND {
            self.schedule.add_systems(count::<KIND>);
        }
    }
}

impl Contender for Systems {
    fn step(&mut self) -> Result {
        self.schedule.run(&mut self.world);
        Ok(())
    }

    fn values(&self) -> Values {
        Values::Counters(checksum(self.readers.iter().filter_map(|read| read(&self.world))))
    }
}
