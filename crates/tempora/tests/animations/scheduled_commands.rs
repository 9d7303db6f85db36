//! `Animate`: starting and controlling animation from a system.

use tempora::prelude::*;
use tempora::schedule::{
    EventReader, Executor, FailedCommand, IntoSystem, Query, Resources, Schedule, Serial, Spawner,
    State,
};
use tempora::systems::{self, Animate};
use tempora::{DespawnAfter, Restore, Snapshot, TweenError};

use crate::{clip, frame_of, run, scene, x_of};

fn slide(entity: Entity) -> Tween {
    Tween::to(entity, Transform::X, 100.0, secs(1.0))
}

fn rise() -> Timeline {
    TimelineDef::new().then(Tween::to(Slot(0), Transform::Y, 100.0, secs(1.0))).build().unwrap()
}

/// Runs `system` alone, once.
fn command<R: Default + Send + Sync + 'static>(
    world: &mut World,
    anim: &mut Animations,
    mut system: impl FnMut(&mut Animate) -> R + Send + 'static,
) -> R {
    let (mut schedule, mut result) = (Schedule::new(), R::default());
    schedule.add(move |mut animate: Animate, result: &mut R| *result = system(&mut animate));
    schedule.run(world, Resources::new().lend_mut(anim).lend_mut(&mut result), &Serial).unwrap();
    result
}

#[test]
fn commands_do_just_what_the_calls_do() {
    let build = || {
        let (mut world, mut anim, hero) = scene();
        let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
        anim.add_clip(clip("run", 4, "step")).unwrap();
        world.insert_one(hero, Animator::new(walk)).unwrap();
        (world, anim, hero)
    };
    let back = |hero| Tween::to(hero, Transform::X, 0.0, secs(1.0));
    let (mut world, mut anim, hero) = build();
    let first = anim.start(&mut world, slide(hero)).unwrap();
    let next = anim.chain(&mut world, first, back(hero)).unwrap();
    let timeline = anim.start_timeline(&mut world, rise().on([hero])).unwrap();
    anim.tween(&mut world, first).unwrap().set_speed(2.0).unwrap();
    anim.timeline(&mut world, timeline).unwrap().pause();
    anim.animator(&mut world, hero).unwrap().play("run").unwrap();
    let sparks = || EmitterDef::new([FrameId(0)]);
    anim.add_emitter(&mut world, hero, "sparks", sparks()).unwrap().burst(3).unwrap();
    anim.step(&mut world, ms(750)).unwrap();

    let (mut other, mut queued, _) = build();
    let handles = command(&mut other, &mut queued, move |animate| {
        let first = animate.start(slide(hero));
        let next = animate.chain(first, back(hero));
        let timeline = animate.start_timeline(rise().on([hero]));
        animate.tween(first, |tween| tween.set_speed(2.0));
        animate.timeline(timeline, |timeline| timeline.pause());
        animate.animator(hero, |animator| animator.play("run"));
        animate.add_emitter(hero, "sparks", sparks());
        animate.emitter(hero, "sparks", |emitter| emitter.burst(3));
        Some((first, next, timeline))
    });
    queued.step(&mut other, ms(750)).unwrap();
    assert_eq!(handles, Some((first, next, timeline)));
    assert_eq!((x_of(&other, hero), frame_of(&other, hero)), (75.0, 7));
    assert!(queued.events().eq(anim.events()));
    assert_eq!(queued.checksum(&other), anim.checksum(&world));
}

#[test]
fn a_handle_works_after_a_rollback_and_a_load_and_then_goes_stale() {
    let (mut world, mut anim, _) = scene();
    let far = world.spawn_batch((0..5000).map(|_| (Transform::IDENTITY,))).last().unwrap();
    let (tween, timeline) = command(&mut world, &mut anim, move |animate| {
        Some((animate.start(slide(far)), animate.start_timeline(rise().on([far]))))
    })
    .unwrap();
    anim.step(&mut world, ms(100)).unwrap();
    let (mut snapshot, sheets) = (Snapshot::new(), Sheets::new());
    world
        .remove_one::<Sprite>(world.iter().find(|it| it.has::<Sprite>()).unwrap().entity())
        .unwrap();
    anim.snapshot(&world, &mut snapshot);
    let bytes = anim.save(&world, &sheets).unwrap();
    let times = |anim: &mut Animations, world: &mut World| {
        let of_tween = anim.tween(world, tween).map(|it| it.time());
        (of_tween, anim.timeline(world, timeline).map(|it| it.time()))
    };

    anim.step(&mut world, secs(1.0)).unwrap();
    anim.start(&mut world, slide(far)).unwrap();
    assert_eq!(times(&mut anim, &mut world), (Err(TweenError::Ended), Err(TweenError::Ended)));
    anim.restore(&mut world, &snapshot, Restore::World);
    assert_eq!(times(&mut anim, &mut world), (Ok(ms(100)), Ok(ms(100))));
    anim.load(&mut world, &sheets, &bytes, Restore::Replace).unwrap();
    assert_eq!(times(&mut anim, &mut world), (Ok(ms(100)), Ok(ms(100))));
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Hopper<const KIND: u8>(Option<TweenId>);

fn hop<const KIND: u8>(mut hoppers: Query<(Entity, &mut Hopper<KIND>)>, mut animate: Animate) {
    for (entity, Hopper(hop)) in &mut hoppers {
        if !hop.is_some_and(|hop| animate.tweens().contains(hop)) {
            let length = ms(30 + i64::from(entity.id() % 50));
            *hop = Some(animate.start(Tween::by(entity, Transform::X, 1.0, length)));
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn handles_are_the_same_on_any_threads_and_in_a_replay() {
    let play = |executor: &dyn Executor| {
        let (mut world, mut anim, mut resources) =
            (World::new(), Animations::new(), Resources::new());
        anim.register_component::<Hopper<0>>("first").register_component::<Hopper<1>>("second");
        world.extend((0..100).map(|_| (Transform::IDENTITY, Hopper::<0>(None))));
        world.extend((0..100).map(|_| (Transform::IDENTITY, Hopper::<1>(None))));
        let mut schedule = Schedule::new();
        systems::add_declared::<&mut Transform>(schedule.add(hop::<0>).add(hop::<1>));
        let mut advance = |world: &mut World, anim: &mut Animations| {
            for _ in 0..10 {
                run(&mut schedule, (world, anim, &mut resources), ms(16), executor).unwrap();
            }
            anim.checksum(world)
        };
        let (early, mut snapshot) = (advance(&mut world, &mut anim), Snapshot::new());
        anim.snapshot(&world, &mut snapshot);
        let late = advance(&mut world, &mut anim);
        anim.restore(&mut world, &snapshot, Restore::World);
        assert_eq!(advance(&mut world, &mut anim), late);
        assert_ne!(early, late);
        late
    };
    assert_eq!(play(&Serial), play(&tempora::schedule::Rayon::with_threads(3).unwrap()));
}

#[test]
fn a_tween_of_a_new_entity_takes_part_in_the_step_that_follows() {
    fn pop_up(mut animate: Animate, mut spawner: Spawner, last: &mut Option<Entity>) {
        let number = *last.insert(spawner.spawn((Transform::IDENTITY,)));
        let slide = animate.start(slide(number));
        spawner.insert_one(number, DespawnAfter::tween(slide));
    }
    let (mut world, mut anim, mut resources) = (World::new(), Animations::new(), Resources::new());
    resources.insert(None::<Entity>);
    let mut schedule = Schedule::new();
    systems::add_to(schedule.add(pop_up));
    run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(500), &Serial).unwrap();
    let first = resources.get::<Option<Entity>>().unwrap().unwrap();
    assert_eq!(x_of(&world, first), 50.0);
    run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(500), &Serial).unwrap();
    assert!(!world.contains(first));
}

#[test]
fn failures_are_events_and_stop_a_run_that_would_not_hear_them() {
    let (mut world, mut anim, hero) = scene();
    let gone = world.spawn(());
    let clumsy = move |mut animate: Animate| {
        let stale = animate.start(slide(gone));
        animate.tween(stale, |tween| tween.stop());
        animate.animator(hero, |animator| animator.pause());
        animate.start(slide(hero));
    };
    let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
    schedule.add(clumsy.named("clumsy"));
    let error = run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(0), &Serial);
    let error = error.unwrap_err();
    assert!(std::error::Error::source(&error).unwrap().is::<TweenError>());
    assert_eq!(
        error.to_string(),
        format!("`clumsy` failed: entity {gone:?} is despawned or has no {}", Transform::X.name())
    );
    anim.step(&mut world, ms(500)).unwrap();
    assert_eq!(x_of(&world, hero), 50.0);

    let hear = |failures: EventReader<FailedCommand>, heard: &mut Vec<FailedCommand>| {
        heard.extend_from_slice(&failures);
    };
    schedule.add(hear.after("clumsy"));
    resources.insert(Vec::<FailedCommand>::new());
    run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(0), &Serial).unwrap();
    let heard = resources.get::<Vec<FailedCommand>>().unwrap();
    // Each run has two failures, and the first of all was the error above.
    assert!(heard.iter().map(|failure| &*failure.system).eq(["clumsy"; 3]));
    assert!(matches!(heard[1].cause.downcast_ref(), Some(TweenError::NoTarget { .. })));
}

#[test]
fn a_system_that_fails_starts_nothing() {
    let (mut world, mut anim, hero) = scene();
    let mut schedule = Schedule::new();
    schedule.add(move |mut animate: Animate| {
        animate.start(slide(hero));
        Err("no")
    });
    run(&mut schedule, (&mut world, &mut anim, &mut Resources::new()), ms(0), &Serial).unwrap_err();
    anim.step(&mut world, ms(500)).unwrap();
    assert_eq!((x_of(&world, hero), anim.events().count()), (0.0, 0));
}

#[test]
fn a_plug_in_that_animates_can_be_appended_nested_and_sent() {
    #[derive(PartialEq)]
    struct Playing;

    let (mut world, mut anim, hero) = scene();
    let mut plug_in = Schedule::new();
    plug_in.add((move |mut animate: Animate| _ = animate.start(slide(hero))).on_enter(Playing));
    systems::add_declared::<&mut Transform>(&mut plug_in);
    let (mut game, mut frame) = (Schedule::new(), Schedule::new());
    game.add_state::<Playing>().add(|_: &State<Playing>| {}).append(plug_in);
    frame.add(game.repeated("game", || 3));
    let frame = frame.into_send().unwrap();
    let play = move || {
        let mut resources = Resources::new();
        resources.insert(State::new(Playing));
        let mut frame = frame.into_schedule();
        run(&mut frame, (&mut world, &mut anim, &mut resources), ms(250), &Serial).unwrap();
        x_of(&world, hero)
    };
    assert_eq!(std::thread::spawn(play).join().unwrap(), 75.0);
}

#[test]
fn a_command_for_an_entity_that_dies_in_the_same_frame_is_passed_over() {
    let (mut world, mut anim, hero) = scene();
    let mut schedule = Schedule::new();
    schedule.add(move |mut commands: tempora::schedule::Commands, mut animate: Animate| {
        commands.despawn(hero);
        let first = animate.start(slide(hero));
        animate.chain(first, slide(hero));
        animate.animator(hero, |animator| animator.pause());
        animate.add_emitter(hero, "dust", EmitterDef::new([FrameId(0)]));
    });
    systems::add_to(&mut schedule);
    run(&mut schedule, (&mut world, &mut anim, &mut Resources::new()), ms(16), &Serial).unwrap();
    assert_eq!((anim.clocks().host_now(), anim.events().count()), (ms(16), 0));
}

#[test]
fn a_plug_in_brings_its_overlap_along() {
    let plan = |schedule: &mut Schedule| schedule.plan().unwrap().to_string();
    let declared = || {
        let mut schedule = Schedule::new();
        systems::add_declared::<&mut Transform>(schedule.add(|_: Query<&mut Sprite>| {}));
        schedule
    };
    assert_eq!(plan(Schedule::new().append(declared())), plan(&mut declared()));
}
