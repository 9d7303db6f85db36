use std::rc::Rc;

use hecs::{Entity, World};
use tempora_schedule::{
    Executor, IntoSystem, Local, Pinned, Query, Resources, Schedule, Serial, View,
};

use crate::support::{NeverForks, Player, Position, Velocity};

#[test]
fn a_method_that_takes_the_world_is_a_system_and_still_a_plain_method() {
    struct Spawner(Vec<Entity>);
    impl Spawner {
        fn step(&mut self, world: &mut World, velocity: &Velocity, executor: &dyn Executor) {
            self.0.push(world.spawn((Position(velocity.0 * executor.threads() as i64),)));
        }
    }
    let (mut world, mut spawner) = (World::new(), Spawner(Vec::new()));
    spawner.step(&mut world, &Velocity(3), &Serial);
    let mut schedule = Schedule::new();
    let mut resources = Resources::new();
    let loans = resources.lend_mut(&mut spawner).lend(&Velocity(3));
    schedule.add(Spawner::step).run(&mut world, loans, &NeverForks).unwrap();

    let positions = spawner.0.iter().map(|&entity| world.get::<&Position>(entity).unwrap().0);
    assert!(positions.eq([3, 24]));
    assert!(schedule.plan().unwrap().order().eq(["Spawner::step"]));
}

#[test]
fn a_loan_hides_a_stored_resource_for_one_run() {
    let mut schedule = Schedule::new();
    schedule.add(|position: &mut Position| position.0 += 1);
    let (mut world, mut resources, mut lent) = (World::new(), Resources::new(), Position(10));
    assert_eq!(resources.insert(Position(-1)), None);
    assert_eq!(resources.insert(Position(0)), Some(Position(-1)));
    schedule.run(&mut world, resources.lend_mut(&mut lent), &Serial).unwrap();
    schedule.run(&mut world, &mut resources, &Serial).unwrap();
    assert_eq!((lent, resources.remove()), (Position(11), Some(Position(1))));
    assert_eq!(resources.get_mut::<Position>(), None);
}

#[test]
fn optional_resources_may_come_and_go() {
    let mut schedule = Schedule::new();
    schedule.add(|position: Option<&mut Position>, velocity: Option<&Velocity>| {
        if let Some(position) = position {
            position.0 += velocity.map_or(1, |velocity| velocity.0);
        }
    });
    let (mut world, mut resources) = (World::new(), Resources::new());
    schedule.run(&mut world, &mut resources, &Serial).unwrap();
    resources.insert(Position(0));
    schedule.run(&mut world, &mut resources, &Serial).unwrap();
    schedule.run(&mut world, resources.lend(&Velocity(10)), &Serial).unwrap();
    assert_eq!(resources.get(), Some(&Position(11)));
}

#[test]
fn each_system_has_its_own_local_state_and_tuples_bundle_parameters() {
    type Tally<'a> = (Local<'a, i64>, &'a mut Vec<i64>);
    fn tally((mut sum, sums): Tally, step: Pinned<Rc<i64>>) {
        *sum += **step;
        sums.push(*sum);
    }
    let (mut sums, step) = (Vec::<i64>::new(), Rc::new(2_i64));
    let mut schedule = Schedule::new();
    for _ in 0..2 {
        let mut resources = Resources::new();
        let loans = resources.lend_pinned(&step).lend_mut(&mut sums);
        schedule.add(tally).run(&mut World::new(), loans, &Serial).unwrap();
    }
    assert_eq!(sums, [2, 4, 2]);
}

#[test]
fn queries_follow_new_archetypes_other_worlds_and_clearing() {
    fn sum(mut rows: Query<(Entity, &Position)>, view: View<&Position>, total: &mut i64) {
        assert_eq!(rows.iter().len(), rows.len());
        *total = rows.iter().map(|(entity, _)| view.get(entity).unwrap().0).sum();
    }
    let mut schedule = Schedule::new();
    schedule.add(sum).add((|| {}).run_if(|rows: Query<&Position>| rows.is_empty()));
    let mut total_in = |world: &mut World| {
        let mut total = -1_i64;
        schedule.run(world, Resources::new().lend_mut(&mut total), &NeverForks).unwrap();
        total
    };
    let (mut world, mut other) = (World::new(), World::new());
    world.spawn((Position(1),));
    assert_eq!(total_in(&mut world), 1);
    world.spawn((Position(2), Player));
    assert_eq!(total_in(&mut world), 3);
    other.spawn((Velocity(0),));
    other.spawn((Position(7), Velocity(0)));
    assert_eq!(total_in(&mut other), 7);
    other.clear();
    assert_eq!(total_in(&mut other), 0);
}
