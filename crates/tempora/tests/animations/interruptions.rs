//! Steps that are stopped half way, and closures that panic or step.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::systems::{self, Delta};
use tempora::{DespawnAfter, EventSource};

use crate::{clip, frame_of, scene};

fn slide(anim: &mut Animations, world: &mut World, millis: i64) -> TweenId {
    let entity = world.spawn((Transform::IDENTITY,));
    anim.start(world, Tween::to(entity, Transform::X, 1.0, ms(millis))).unwrap()
}

fn record<S>(anim: &mut Animations, world: &mut World, source: S) -> Receiver<S::Event>
where
    S: EventSource<Event: Clone + Send + 'static>,
{
    let (sender, heard) = mpsc::channel();
    anim.on(world, source, move |event, _, _| sender.send(event.clone()).unwrap());
    heard
}

fn times(heard: &Receiver<tempora::TweenEvent>) -> Vec<Time> {
    heard.try_iter().map(|event| event.time).collect()
}

#[test]
fn a_step_that_stops_after_any_system_loses_no_event_cue_burst_or_despawn() {
    for systems_run in 1..=4 {
        let (mut world, mut anim, hero) = scene();
        let world = &mut world;
        let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
        anim.add_clip(ClipDef::new("pose", [FrameId(9)])).unwrap();
        world.insert_one(hero, Animator::new(walk)).unwrap();
        let actor = world.spawn((Sprite::new(FrameId(0)), Animator::new(walk)));
        let mut dust = EmitterDef::new([FrameId(0)]);
        (dust.rate, dust.lifetime) = (0.0, secs(9.0).into());
        dust.on_marker.push(MarkerBurst::new("step", 2));
        anim.add_emitter(world, hero, "dust", dust).unwrap();
        let cue = TimelineDef::new().wait(ms(150)).then(Child::play_clip(actor, "pose"));
        anim.start_timeline(world, cue.build().unwrap()).unwrap();
        let tween = slide(&mut anim, world, 150);
        let doomed = world.spawn((DespawnAfter::tween(tween),));
        let (of_tween, of_hero) = (record(&mut anim, world, tween), record(&mut anim, world, hero));

        anim.step(world, ms(100)).unwrap();
        systems::clocks(&mut anim, &Delta(ms(150))).unwrap();
        for system in &[systems::tweens, systems::animators, systems::effects][..systems_run - 1] {
            system(&mut anim, world, &Serial);
        }
        (0..2).for_each(|_| anim.step(world, ms(10)).unwrap());

        let particles = anim.emitter(world, hero, "dust").unwrap().live_count();
        let counts = (of_tween.try_iter().count(), of_hero.try_iter().count(), particles);
        assert_eq!(counts, (2, 1, 2), "after {systems_run} systems");
        assert_eq!((frame_of(world, actor), world.contains(doomed)), (9, false));
    }
}

#[test]
fn a_closure_that_panics_costs_the_others_nothing() {
    let (mut world, mut anim, _) = scene();
    let world = &mut world;
    let [first, second] = [10, 200].map(|millis| slide(&mut anim, world, millis));
    anim.on(world, second, |_, _, _| panic!("a script error"));
    let heard = [first, second].map(|tween| record(&mut anim, world, tween));

    let panic = catch_unwind(AssertUnwindSafe(|| anim.step(world, ms(100)))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"a script error"));
    anim.step(world, ms(100)).unwrap();
    assert_eq!(heard.each_ref().map(times), [[0, 10].map(ms), [0, 200].map(ms)]);
}

#[test]
fn a_closure_that_steps_leaves_every_event_heard_once_and_in_order() {
    let ((mut world, mut anim, _), (sender, heard)) = (scene(), mpsc::channel());
    let world = &mut world;
    for millis in [10, 20, 150] {
        let (tween, sender) = (slide(&mut anim, world, millis), sender.clone());
        anim.on(world, tween, move |event, anim, world| {
            if millis == 150 && event.kind == TweenEventKind::Started {
                anim.step(world, ms(100)).unwrap();
            }
            sender.send(*event).unwrap();
        });
    }
    anim.step(world, ms(100)).unwrap();
    assert_eq!(times(&heard), [0, 0, 0, 10, 20, 150].map(ms));
}

#[test]
fn a_closure_that_steps_at_every_event_does_not_hang_the_step() {
    let (mut world, mut anim, hero) = scene();
    let endless = Tween::to(hero, Transform::X, 1.0, ms(10)).forever();
    let tween = anim.start(&mut world, endless).unwrap();
    anim.on(&mut world, tween, |_, anim, world| anim.step(world, ms(10)).unwrap());
    let heard = record(&mut anim, &mut world, tween);
    (0..2).for_each(|_| anim.step(&mut world, Time::ZERO).unwrap());
    assert_eq!(times(&heard), [0, 10, 20, 30].map(ms));
}
