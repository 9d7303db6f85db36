//! Counts allocations, and so has a process and its only test to itself.

use std::alloc::System;
use std::time::Duration;

use hecs::{Entity, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tempora_schedule::{
    BatchOutput, Commands, EventReader, EventWriter, Executor, IntoSystem, Local, Query, Resources,
    Schedule, Serial, View,
};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

struct Position(u32);
struct Velocity(u32);
struct Age(u32);

fn drift(mut bodies: Query<(&mut Position, &Velocity)>) {
    bodies.par_for_each(|(position, velocity)| position.0 += velocity.0);
}

fn grow_old(mut ages: Query<&mut Age>) {
    ages.par_for_each_slice(|ages| ages.iter_mut().for_each(|age| age.0 += 1));
}

fn report(
    mut bodies: Query<(Entity, &Position)>,
    mut found: Local<BatchOutput<Entity>>,
    mut events: EventWriter<Entity>,
) {
    bodies.par_collect(&mut found, |(entity, _), found| found.push(entity));
    events.extend(found.drain());
}

fn renew(events: EventReader<Entity>, ages: View<&Age>, mut commands: Commands) {
    for &entity in events {
        commands.despawn(entity);
        commands.spawn((Position(0), Velocity(1), Age(ages.get(entity).map_or(0, |age| age.0))));
    }
}

/// Takes the parallel paths without threads or a clock, which make allocations depend on timing.
struct OneAtATime;

impl Executor for OneAtATime {
    fn threads(&self) -> usize {
        4
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..tasks).for_each(task);
    }

    fn now(&self) -> Option<Duration> {
        None
    }
}

/// Allocations and bytes in five runs, once the buffers have grown.
fn allocations(entities: u32, executor: &dyn Executor) -> (usize, usize) {
    let (mut world, mut resources) = (World::new(), Resources::new());
    world.extend((0..entities).map(|n| (Position(n), Velocity(1), Age(0))));
    let mut schedule = Schedule::new();
    let per_row = Duration::from_micros(1);
    schedule.add(drift.cost_per_row(per_row)).add(grow_old.cost_per_row(per_row));
    schedule.add(report.cost_per_row(per_row)).add(renew);
    let mut run =
        || (0..5).for_each(|_| schedule.run(&mut world, &mut resources, executor).unwrap());
    run();
    let region = Region::new(ALLOCATOR);
    run();
    let change = region.change();
    (change.allocations + change.reallocations, change.bytes_allocated)
}

#[test]
fn allocations_per_run_do_not_grow_with_entities() {
    for executor in [&Serial as &dyn Executor, &OneAtATime] {
        assert_eq!(allocations(500, executor), allocations(10_000, executor));
    }
}
