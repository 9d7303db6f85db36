use std::num::ParseIntError;

use hecs::World;
use tempora_schedule::{
    Commands, IntoSystem, Local, Pinned, Query, Resources, RunError, Schedule, Serial, Stage,
};

use crate::support::{HEAVY, Log, Position, executors, logs};

fn error_of(schedule: &mut Schedule) -> RunError {
    schedule.run(&mut World::new(), &mut Resources::new(), &Serial).unwrap_err()
}

#[test]
fn an_error_reaches_the_caller_with_its_systems_name() {
    fn parse() -> Result<(), ParseIntError> {
        "twelve".parse::<u8>().map(drop)
    }
    for executor in [1, 2, 8].into_iter().flat_map(executors) {
        let mut schedule = Schedule::new();
        schedule.add((|| {}).cost(HEAVY)).add(parse.cost(HEAVY));
        let error = schedule.run(&mut World::new(), &mut Resources::new(), &executor).unwrap_err();
        assert_eq!(error.system(), Some("parse"));
        assert!(matches!(error, RunError::Failed { source, .. } if source.is::<ParseIntError>()));
    }
}

#[test]
fn a_panic_in_a_batch_names_its_system_and_the_next_run_works() {
    fn fragile(mut rows: Query<&mut Position>, calls: &mut u32) {
        *calls += 1;
        rows.par_for_each(|position| assert!(*calls > 1 || position.0 != 7, "unlucky"));
    }
    for executor in [1, 2, 8].into_iter().flat_map(executors) {
        let (mut world, mut resources) = (World::new(), Resources::new());
        world.extend((0..20).map(|n| (Position(n),)));
        resources.insert(0_u32);
        let mut schedule = Schedule::new();
        schedule.add((|| {}).cost(HEAVY)).add(fragile.cost_per_row(HEAVY));

        let error = schedule.run(&mut world, &mut resources, &executor).unwrap_err();
        assert_eq!(error.to_string(), "`fragile` panicked: unlucky");
        schedule.run(&mut world, &mut resources, &executor).unwrap();
        assert_eq!(resources.get(), Some(&2_u32));
    }
}

#[test]
fn a_failure_leaves_the_same_state_on_any_thread_count() {
    fn spawner(id: i64, fails: bool) -> tempora_schedule::System {
        let system = move |mut commands: Commands, mut has_run: Local<bool>| {
            if std::mem::replace(&mut *has_run, true) {
                return Ok(());
            }
            commands.spawn((Position(id),));
            if fails { Err("no") } else { Ok(()) }
        };
        system.named(id.to_string()).cost(HEAVY)
    }
    for executor in [1, 2, 3, 8].into_iter().flat_map(executors) {
        let (mut world, mut resources) = (World::new(), Resources::new());
        resources.insert(Log::new());
        let mut schedule = Schedule::new();
        schedule.add(logs("same wave")).add(logs("next wave"));
        (0..4).for_each(|id| _ = schedule.add(spawner(id, id % 2 == 1)));

        let error = schedule.run(&mut world, &mut resources, &executor).unwrap_err();
        assert_eq!(error.to_string(), "`1` failed: no");
        assert_eq!(resources.get::<Log>().unwrap(), &["same wave"]);
        assert_eq!(world.len(), 2);
        // The discarded commands do not turn up later.
        schedule.run(&mut world, &mut resources, &executor).unwrap();
        assert!(world.query_mut::<&Position>().into_iter().eq(&[Position(0), Position(2)]));
    }
}

#[test]
fn a_panic_in_a_command_or_condition_names_its_owner() {
    let queues = |mut commands: Commands| commands.queue(|_| panic!("late"));
    let doubts = || -> bool { panic!("unsure") };
    let errors = [
        error_of(Schedule::new().add(queues.named("queues"))),
        error_of(Schedule::new().add((|| {}).named("guarded").run_if(doubts))),
        error_of(Schedule::new().add_stage(Stage::new("play").run_if(doubts))),
    ];
    assert_eq!(
        errors.map(|error| error.to_string()),
        ["`queues` panicked: late", "`guarded` panicked: unsure", "`play` panicked: unsure"]
    );
}

#[test]
fn a_missing_or_read_only_resource_stops_the_run_before_it_starts() {
    let mut schedule = Schedule::new();
    schedule
        .add(|world: &mut World| _ = world.spawn(()))
        .add((|_: &mut Position| {}).named("move"));
    let (mut world, mut resources) = (World::new(), Resources::new());

    let missing = schedule.run(&mut world, &mut resources, &Serial).unwrap_err();
    let read_only = schedule.run(&mut world, resources.lend(&Position(0)), &Serial).unwrap_err();
    assert_eq!(
        [missing.to_string(), read_only.to_string()],
        [
            "`move` needs the resource `Position`, which was neither inserted nor lent",
            "`move` changes the resource `Position`, which was lent read-only"
        ]
    );
    assert!(world.is_empty());
}

#[test]
fn a_system_needs_its_resources_only_when_it_runs() {
    let mut schedule = Schedule::new();
    schedule.add((|_: Pinned<Position>| {}).named("draw").run_if(|open: &bool| *open));
    let (mut world, mut resources) = (World::new(), Resources::new());
    schedule.run(&mut world, resources.lend(&false), &Serial).unwrap();
    let error = schedule.run(&mut world, resources.lend(&true), &Serial).unwrap_err();
    assert!(matches!(error, RunError::MissingResource { system, .. } if system == "draw"));
}

#[test]
fn a_failure_in_a_nested_run_names_both_systems() {
    fn outer(world: &mut World) -> Result<(), RunError> {
        let inner = (|| Err::<(), _>("lost")).named("inner");
        Schedule::new().add(inner).run(world, &mut Resources::new(), &Serial)
    }
    let error = error_of(Schedule::new().add(outer));
    assert_eq!(error.to_string(), "`outer` failed: `inner` failed: lost");
}
