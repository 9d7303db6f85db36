//! The workload of the scheduler by itself.

use tempora::hecs::World;
use tempora::schedule::{Query, Rayon, Resources, Schedule};

use super::spawn_transforms;
use crate::scenario::checksum;
use crate::{Result, Scenario};

pub(crate) const SYSTEMS: usize = 100;

/// Ten kinds, each on one entity, so that some systems conflict and most do not.
struct Counter<const KIND: u8>(u32);

fn count<const KIND: u8>(mut counters: Query<&mut Counter<KIND>>) {
    counters.iter().for_each(|counter| counter.0 = counter.0.wrapping_add(1));
}

struct Systems {
    world: World,
    schedule: Schedule,
    resources: Resources,
    executor: Rayon,
    readers: Vec<fn(&World) -> u32>,
}

impl Systems {
    fn add_kind<const KIND: u8>(&mut self) {
        self.world.spawn((Counter::<KIND>(0),));
        self.readers
            .push(|world| world.query::<&Counter<KIND>>().iter().map(|counter| counter.0).sum());
        for _ in 0..SYSTEMS / 10 {
            self.schedule.add(count::<KIND>);
        }
    }
}

pub(crate) fn systems(executor: Rayon, bystanders: usize) -> Box<dyn Scenario> {
    let (world, schedule, resources) = (World::new(), Schedule::new(), Resources::new());
    let mut systems = Systems { world, schedule, resources, executor, readers: Vec::new() };
    spawn_transforms(&mut systems.world, bystanders);
    macro_rules! add_kinds {
        ($($kind:literal)*) => { $(systems.add_kind::<$kind>();)* };
    }
    add_kinds!(0 1 2 3 4 5 6 7 8 9);
    Box::new(systems)
}

impl Scenario for Systems {
    fn step(&mut self) -> Result {
        Ok(self.schedule.run(&mut self.world, &mut self.resources, &self.executor)?)
    }

    fn world(&self) -> &World {
        &self.world
    }

    fn checksum(&self) -> u32 {
        checksum(self.readers.iter().map(|read| read(&self.world)))
    }
}
