//! Animation and extraction beside the host's systems.

use tempora::prelude::*;
use tempora::schedule::{
    Executor, IntoSystem, PartialWorld, Query, Resources, RunError, Schedule, Serial,
};
use tempora::systems::{self, Drawn, UndeclaredField};
use tempora::{DrawList, DrawOrder, Image};

use crate::{run, scene, x_of};

struct Brain(f32);

#[cfg(feature = "rayon")]
mod on_two_threads {
    use std::sync::{Arc, Condvar, Mutex};
    use std::time::Duration;

    use tempora::schedule::Rayon;

    use super::*;

    /// Has the systems of these two names wait for each other, within their turns.
    fn must_overlap(schedule: &mut Schedule, names: [&'static str; 2]) {
        let meeting = Arc::new((Mutex::new(0), Condvar::new()));
        let attend = move |count: u32| {
            let mut present = meeting.0.lock().unwrap();
            *present += 1;
            meeting.1.notify_all();
            let waited =
                meeting.1.wait_timeout_while(present, Duration::from_secs(30), |n| *n < count);
            assert!(*waited.unwrap().0 >= count, "{names:?} did not overlap");
        };
        schedule.set_hook(move |name, call| {
            if !names.contains(&name) {
                return call();
            }
            attend(2);
            call();
            attend(4);
        });
        let (mut world, mut anim, hero) = scene();
        world.insert_one(hero, Brain(0.0)).unwrap();
        anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, secs(1.0))).unwrap();
        let mut resources = drawing_resources();
        let threads = Rayon::with_threads(2).unwrap();
        run(schedule, (&mut world, &mut anim, &mut resources), ms(500), &threads).unwrap();
        assert_eq!(x_of(&world, hero), 50.0);
    }

    fn think(mut brains: Query<&mut Brain>) {
        brains.iter().for_each(|brain| brain.0 += 1.0);
    }

    #[test]
    fn animation_does_not_come_between_systems_that_touch_no_component() {
        let mut schedule = Schedule::new();
        systems::add_to(schedule.add((|| {}).named("audio"))).add((|| {}).named("network"));
        must_overlap(&mut schedule, ["audio", "network"]);
    }

    #[test]
    fn a_system_that_touches_no_component_runs_beside_each_part() {
        for part in ["tweens", "animators", "effects", "closures"] {
            let mut schedule = Schedule::new();
            systems::add_to(&mut schedule).add((|| {}).named("audio"));
            must_overlap(&mut schedule, ["audio", part]);
        }
    }

    #[test]
    fn a_query_of_another_component_runs_beside_declared_tweens() {
        let mut schedule = Schedule::new();
        systems::add_declared::<&mut Transform>(schedule.add(think));
        must_overlap(&mut schedule, ["think", "tweens"]);
    }

    #[test]
    fn a_query_of_another_component_runs_beside_extraction() {
        let mut schedule = Schedule::new();
        systems::add_to(&mut schedule).add(extract).add(think);
        must_overlap(&mut schedule, ["think", "extract"]);
    }
}

fn extract(
    world: PartialWorld<Drawn>,
    (list, order): (&mut DrawList, &mut DrawOrder),
    sheets: &Sheets,
    executor: &dyn Executor,
) {
    list.extract_shared(&world, order, sheets, &Camera::new(640, 360), executor);
    assert_eq!(list.stats().quads_drawn, 1);
}

fn drawing_resources() -> Resources {
    let (mut resources, mut sheets) = (Resources::new(), Sheets::new());
    sheets.add_image("block", Image::filled(16, 16, [255; 4]).unwrap()).unwrap();
    resources.insert(sheets);
    resources.insert(DrawList::new());
    resources.insert(DrawOrder::new());
    resources
}

#[test]
fn extraction_is_ordered_after_a_system_that_moves_sprites() {
    let (mut world, mut anim, _) = scene();
    let (mut schedule, mut resources) = (Schedule::new(), drawing_resources());
    schedule.add(|mut all: Query<&mut Transform>| all.iter().for_each(|it| it.position.x = 50.0));
    assert_eq!(schedule.add(extract).plan().unwrap().waves().count(), 2);
    run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(0), &Serial).unwrap();
    assert_eq!(resources.get::<DrawList>().unwrap().instances()[0].origin.x, 42.0);
}

/// Chains, followers, shakes and timelines over two pages.
fn crowd() -> (World, Animations, Vec<Entity>) {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let all = Vec::from_iter(world.spawn_batch((0..4200).map(|_| (Transform::IDENTITY,))));
    let all = Vec::from_iter(all.into_iter().step_by(70));
    let spin = Tween::by(Slot(0), Transform::ROTATION, 1.0, ms(90));
    let spin = TimelineDef::new().then(spin).call("done").build().unwrap();
    for (&entity, &leader) in all.iter().zip(all.iter().rev()) {
        let out = Tween::to(entity, Transform::Y, 50.0, ms(20 + i64::from(entity.id() % 90)));
        let first = anim.start(&mut world, out).unwrap();
        let chase = Tween::follow_for(entity, Transform::X, leader, Transform::Y, ms(60));
        anim.chain(&mut world, first, chase).unwrap();
        anim.start(&mut world, Tween::shake(entity, Transform::SCALE, Vec2::ONE, ms(150))).unwrap();
        anim.start_timeline(&mut world, spin.on([entity])).unwrap();
    }
    (world, anim, all)
}

#[test]
fn declared_tweens_give_the_state_and_events_of_exclusive_ones() {
    let play = |add: fn(&mut Schedule) -> &mut Schedule| {
        let (mut world, mut anim, all) = crowd();
        let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
        let fail = |step: &usize| if *step == 4 { Err("no") } else { Ok(()) };
        add(&mut schedule).add(fail.after(systems::tweens).before(systems::animators));
        let step = |step: usize| {
            world.despawn(all[step]).unwrap();
            if step == 7 {
                let own = world.iter().find(|it| !it.has::<Transform>()).unwrap().entity();
                world.despawn(own).unwrap();
            }
            resources.insert(step);
            let outcome =
                run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(16), &Serial);
            (outcome.is_ok(), anim.checksum(&world), Vec::from_iter(anim.events()))
        };
        Vec::from_iter((0..14).map(step))
    };
    assert_eq!(play(systems::add_declared::<&mut Transform>), play(systems::add_to));
}

#[test]
fn a_component_that_was_not_declared_is_an_error_that_names_its_field() {
    let (mut world, mut anim, hero) = scene();
    world.insert_one(hero, Brain(0.0)).unwrap();
    anim.start(&mut world, Tween::to(hero, field!(Brain, 0), 1.0, secs(1.0))).unwrap();
    let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
    systems::add_declared::<(&mut Transform, &Brain)>(&mut schedule);
    for _ in 0..2 {
        let outcome = run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(16), &Serial);
        let error = outcome.unwrap_err();
        assert_eq!(
            error.to_string(),
            "`tweens` failed: Brain.0 is animated or followed, but `add_declared` has no `&mut` of its component"
        );
        assert!(matches!(error, RunError::Failed { source, .. } if source.is::<UndeclaredField>()));
    }
    assert_eq!(world.get::<&Brain>(hero).unwrap().0, 0.0);
    anim.leave_world(&mut world);
    run(&mut schedule, (&mut world, &mut anim, &mut resources), ms(16), &Serial).unwrap();
}
