//! What a burst of events or commands took is given back. This has a process to itself, since it
//! counts every allocation.

use std::alloc::System;

use hecs::{Entity, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use tempora_schedule::{
    Commands, EventReader, EventWriter, IntoSystem, Local, Resources, Schedule, Serial,
};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn heap() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

fn burst(mut events: EventWriter<u64>, mut commands: Commands) {
    events.extend(0..100_000);
    (0..100_000).for_each(|_| commands.despawn(Entity::DANGLING));
}

#[test]
fn queues_and_command_buffers_shrink_after_a_burst() {
    let once = |mut has_run: Local<bool>| !std::mem::replace(&mut *has_run, true);
    let (mut world, mut resources, mut schedule) =
        (World::new(), Resources::new(), Schedule::new());
    schedule.add(burst.run_if(once)).add(|_: EventReader<u64>| {});
    let before = heap();
    let mut held_after = |runs| {
        (0..runs).for_each(|_| schedule.run(&mut world, &mut resources, &Serial).unwrap());
        heap().saturating_sub(before)
    };
    let (peak, rest) = (held_after(1), held_after(130));
    assert!(peak > 2_000_000 && rest < 20_000, "{rest} of {peak} bytes stay");
}
