//! Animation's events, through `EventReader`.

use std::time::Duration;

use tempora::prelude::*;
use tempora::schedule::{
    EventReader, EventWriter, Events, FixedSteps, IntoSystem, Resources, Schedule, Serial,
};
use tempora::systems::{self, Delta};

use crate::{clip, run, scene};

const STEP: Time = Time::frames(1, 60);

fn hear(events: EventReader<Event>, heard: &mut Vec<Event>) {
    heard.extend_from_slice(&events);
}

/// A scene with events of tweens and animators, some in every step.
fn busy() -> (World, Animations, Resources) {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    world.insert_one(hero, Animator::new(walk)).unwrap();
    anim.start(&mut world, Tween::to(hero, Transform::X, 1.0, ms(10)).forever()).unwrap();
    let mut resources = Resources::new();
    resources.insert(Vec::<Event>::new());
    (world, anim, resources)
}

fn events_of(steps: usize) -> Vec<Event> {
    let (mut world, mut anim, _) = busy();
    let step = |_| {
        anim.step(&mut world, STEP).unwrap();
        Vec::from_iter(anim.events())
    };
    (0..steps).flat_map(step).collect()
}

#[test]
fn a_reader_at_any_frame_rate_sees_each_event_once() {
    for fps in [30, 60, 144] {
        let (mut world, mut anim, mut resources) = busy();
        resources.insert(FixedSteps::<Duration>::per_second(60).unwrap());
        let (mut step, mut frame) = (Schedule::new(), Schedule::new());
        systems::add_to(&mut step).add(systems::events);
        let due = |clock: &mut FixedSteps<Duration>, dt: &Duration| clock.advance(*dt);
        frame.add(step.repeated("animation", due)).add(hear);
        let dt = Duration::from_nanos(1_000_000_000_u64.div_ceil(fps));
        for _ in 0..fps {
            let loans = resources.lend_mut(&mut anim).lend(&Delta(STEP)).lend(&dt);
            frame.run(&mut world, loans, &Serial).unwrap();
        }
        assert_eq!(resources.get(), Some(&events_of(60)), "{fps} fps");
    }
}

#[test]
fn the_events_of_a_step_that_failed_arrive_with_the_next() {
    let (mut world, mut anim, mut resources) = busy();
    let mut schedule = Schedule::new();
    systems::add_to(&mut schedule).add(systems::events).add(hear);
    let fail = |fails: &bool| if *fails { Err("no") } else { Ok(()) };
    schedule.add(fail.after(systems::animators).before(systems::effects));
    for step in 0..30 {
        resources.insert(step % 3 == 1);
        let outcome = run(&mut schedule, (&mut world, &mut anim, &mut resources), STEP, &Serial);
        assert_eq!(outcome.is_err(), step % 3 == 1);
    }
    assert_eq!(resources.get(), Some(&events_of(30)));
}

#[test]
fn a_host_that_sends_the_events_itself_gets_no_more() {
    let (mut world, mut anim, mut resources) = busy();
    let mut schedule = Schedule::new();
    let forward = |anim: &Animations, mut events: EventWriter<Event>| events.extend(anim.events());
    systems::add_to(&mut schedule).add(forward);
    run(&mut schedule, (&mut world, &mut anim, &mut resources), STEP, &Serial).unwrap();
    assert!(resources.get_mut::<Events<Event>>().unwrap().drain().eq(events_of(1)));
}

#[test]
fn leaving_the_world_within_a_step_loses_none_of_its_events() {
    let (mut world, mut anim, mut resources) = busy();
    let mut schedule = Schedule::new();
    systems::add_to(&mut schedule).add(systems::events).add(hear);
    let leave = |leaves: &bool, mut animate: systems::Animate| {
        if *leaves {
            animate.queue(Animations::leave_world);
        }
    };
    schedule.add(leave.after(systems::effects).before(systems::closures));
    for leaves in [false, true] {
        resources.insert(leaves);
        run(&mut schedule, (&mut world, &mut anim, &mut resources), STEP, &Serial).unwrap();
    }
    assert!(resources.get::<Vec<Event>>().unwrap().starts_with(&events_of(2)));
}
