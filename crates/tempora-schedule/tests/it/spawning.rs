use hecs::{Entity, World};
use tempora_schedule::{
    Commands, Executor, IntoSystem, Query, Resources, Schedule, Serial, Spawner,
};

use crate::support::{HEAVY, Position, complaint, executors};

/// The entity that `spawn` returned just before this one.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Link(Entity);

fn rows_after_three_runs(executor: &dyn Executor) -> Vec<(Entity, Position, Option<Link>)> {
    let mut schedule = Schedule::new();
    for system in 0..4 {
        let renew = move |mut rows: Query<(Entity, &Position)>, mut spawner: Spawner| {
            let own = rows.iter().filter(|(_, position)| position.0 == system);
            own.for_each(|(entity, _)| spawner.despawn(entity));
            for _ in 0..50 {
                let first = spawner.spawn((Position(system),));
                spawner.spawn((Position(system), Link(first)));
            }
        };
        schedule.add(renew.cost(HEAVY));
        schedule.add((|mut commands: Commands| commands.spawn((Position(9),))).cost(HEAVY));
    }
    let mut world = World::new();
    (0..3).for_each(|_| schedule.run(&mut world, &mut Resources::new(), executor).unwrap());
    for (position, link) in &mut world.query::<(&Position, &Link)>() {
        assert_eq!(*world.get::<&Position>(link.0).unwrap(), *position);
    }
    let rows = world.query_mut::<(Entity, &Position, Option<&Link>)>().into_iter();
    rows.map(|(entity, &position, link)| (entity, position, link.copied())).collect()
}

#[test]
fn spawned_ids_are_the_same_on_any_thread_count() {
    let expected = rows_after_three_runs(&Serial);
    assert_eq!(expected.len(), 4 * 100 + 3 * 4);
    for executor in [2, 8].into_iter().flat_map(executors) {
        assert_eq!(rows_after_three_runs(&executor), expected);
    }
}

#[test]
fn spawners_wait_only_for_each_other() {
    let mut schedule = Schedule::new();
    schedule.add((|_: Spawner| {}).named("a")).add((|_: Spawner| {}).named("b"));
    let plan = schedule.add((|_: Commands, _: Query<Entity>| {}).named("c")).plan().unwrap();
    assert!(plan.waves().eq([&["a", "c"][..], &["b"]]));
    assert!(plan.to_string().contains("b: waits for a (Entity)"), "{plan}");
    assert_eq!(
        complaint(Schedule::new().add((|_: &mut World, _: Spawner| {}).named("both"))),
        "`both` conflicts with itself: it borrows `World` twice and may change it"
    );
}

#[test]
fn a_failure_leaves_no_empty_entities() {
    fn fails(mut spawner: Spawner) -> Result<(), &'static str> {
        spawner.spawn((Position(0),));
        Err("no")
    }
    fn panics_later(mut spawner: Spawner) {
        spawner.queue(|_| panic!("late"));
        spawner.spawn((Position(0),));
    }
    for system in [fails.into_system(), panics_later.into_system()] {
        let mut world = World::new();
        Schedule::new().add(system).run(&mut world, &mut Resources::new(), &Serial).unwrap_err();
        world.flush();
        assert!(world.is_empty());
    }
}
