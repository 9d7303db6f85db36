//! The scheduler, alone and with Tempora's systems.

use std::cell::Cell;
use std::time::Duration;

use tempora::prelude::*;
use tempora::schedule::{
    BatchOutput, BuildError, Commands, EventCursor, EventReader, EventWriter, Events, Executor,
    FixedSteps, IntoSystem, Local, Pinned, Profile, Query, Rayon, Resources, RunError, Schedule,
    Serial, Stage, View, pinned,
};
use tempora::systems::{self, Delta};

use super::{Outcome, position};

struct Height(i32);
struct Gravity(i32);
struct Landed(Entity);
struct Count(usize);

/// A host's own threads.
struct Backwards;

impl Executor for Backwards {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..tasks).rev().for_each(task);
    }
}

fn spawn(mut commands: Commands, mut spawned: Local<i32>) {
    *spawned += 1;
    commands.spawn((Height(*spawned),));
}

fn fall(mut bodies: Query<&mut Height>, gravity: &Gravity) {
    bodies.par_for_each(|height| height.0 -= gravity.0);
}

fn land(
    mut bodies: Query<(Entity, &Height)>,
    mut found: Local<BatchOutput<Entity>>,
    mut landed: EventWriter<Landed>,
) {
    bodies.par_collect(&mut found, |(entity, height), found| {
        found.extend((height.0 == 0).then_some(entity))
    });
    found.drain().for_each(|entity| landed.send(Landed(entity)));
}

fn tally(landed: EventReader<Landed>, heights: View<&Height>, count: &mut Count) {
    count.0 += landed.iter().filter(|landed| heights.contains(landed.0)).count();
}

#[test]
fn systems_run_in_order_on_any_executor() -> Outcome {
    let executors: [&dyn Executor; 3] = [&Serial, &Rayon::with_threads(2)?, &Backwards];
    for executor in executors {
        let (mut world, mut resources, mut schedule) =
            (World::new(), Resources::new(), Schedule::new());
        resources.insert(Count(0));
        schedule.add_stage("first").add(spawn);
        schedule.add_stage(Stage::new("second").run_if(|gravity: &Gravity| gravity.0 > 0));
        schedule
            .add(land.after(fall))
            .add(fall.cost_per_row(Duration::from_nanos(9)))
            .add(tally.after("land"));
        schedule.add(
            pinned(|runs: Pinned<Cell<u32>>| runs.set(runs.get() + 1))
                .named("count")
                .in_stage("first"),
        );
        assert!(schedule.plan()?.order().eq(["spawn", "count", "fall", "land", "tally"]));

        schedule.start_profile(Profile::new());
        let (mut clock, runs) = (FixedSteps::per_second(60)?.max_steps(4), Cell::new(0_u32));
        for _ in 0..clock.advance(Duration::from_millis(50))? {
            schedule.run(&mut world, resources.lend(&Gravity(1)).lend_pinned(&runs), executor)?;
        }
        assert_eq!((runs.get(), world.len(), resources.get::<Count>().unwrap().0), (3, 3, 2));
        assert!(
            schedule
                .profile()
                .unwrap()
                .timings()
                .any(|timing| timing.name() == "fall" && timing.calls() == 3)
        );
    }
    Ok(())
}

#[test]
fn faults_and_events_are_values() -> Outcome {
    let (mut world, mut resources, mut schedule) =
        (World::new(), Resources::new(), Schedule::new());
    schedule.add((|_: &mut World| Err::<(), _>("no")).named("refuse"));
    let error = schedule.run(&mut world, &mut resources, &Serial).unwrap_err();
    assert!(matches!(&error, RunError::Failed { system, .. } if system == "refuse"));
    schedule.set_enabled("refuse", false)?;
    schedule.run(&mut world, &mut resources, &Serial)?;
    assert!(matches!(schedule.remove("other"), Err(BuildError::UnknownSystem { .. })));

    let (mut keys, mut cursor) = (Events::new(), EventCursor::new());
    assert!(keys.read(&mut cursor).is_empty());
    keys.send('w');
    assert_eq!(keys.read(&mut cursor), ['w']);
    Ok(())
}

#[test]
fn a_system_runs_between_temporas_own() -> Outcome {
    fn clamp(mut bodies: Query<&mut Transform>) {
        bodies.par_for_each_slice(|bodies| {
            bodies.iter_mut().for_each(|body| body.position.x = body.position.x.min(3.0))
        });
    }

    let (mut world, mut anim, mut resources) = (World::new(), Animations::new(), Resources::new());
    let hero = world.spawn((Transform::IDENTITY,));
    anim.start(&mut world, Tween::to(hero, Transform::POSITION, vec2(8.0, 8.0), ms(100)))?;
    let mut schedule = Schedule::new();
    systems::add_to(&mut schedule).add(clamp.after(systems::tweens).before(systems::animators));
    schedule.run(
        &mut world,
        resources.lend_mut(&mut anim).lend(&Delta(ms(50))),
        &Rayon::default(),
    )?;
    assert_eq!(position(&world, hero), vec2(3.0, 4.0));
    Ok(())
}

#[test]
fn values_can_cross_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Animations, Sheets, Timeline, Tween, Event, Resources)>();
    shared::<(tempora::Snapshot, tempora::DrawList, tempora::scene::Scene)>();
}
