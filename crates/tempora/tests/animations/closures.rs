use std::sync::{Arc, mpsc};

use tempora::CancelReason;
use tempora::prelude::*;

use crate::{clip, scene, x_of};

fn slide(entity: Entity, to: f32, millis: i64) -> Tween {
    Tween::to(entity, Transform::X, to, ms(millis))
}

#[test]
fn closures_hear_what_the_queue_holds_in_the_same_order() {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    world.insert_one(hero, Animator::new(walk)).unwrap();
    let tween = anim.start(&mut world, slide(hero, 1.0, 150).plays(3)).unwrap();
    let timeline = TimelineDef::new().wait(ms(250)).call("cue").wait(ms(100)).build().unwrap();
    let timeline = anim.start_timeline(&mut world, timeline).unwrap();

    let (sender, heard) = mpsc::channel();
    let [a, b, c] = [(); 3].map(|()| sender.clone());
    anim.on(&mut world, tween, move |event, _, _| a.send(Event::Tween(*event)).unwrap());
    anim.on(&mut world, timeline, move |event, _, _| {
        b.send(Event::Timeline(event.clone())).unwrap();
    });
    anim.on(&mut world, hero, move |event, _, _| c.send(Event::Animator(*event)).unwrap());
    anim.step(&mut world, ms(500)).unwrap();

    let heard: Vec<_> = heard.try_iter().collect();
    assert_eq!(heard, anim.events().collect::<Vec<_>>());
    let times: Vec<_> = heard.iter().map(Event::time).collect();
    assert_eq!(times, [0, 0, 150, 200, 250, 300, 350, 400, 450].map(ms));
}

#[test]
fn a_tween_started_in_answer_begins_with_the_leftover() {
    let (mut world, mut anim, hero) = scene();
    let first = anim.start(&mut world, slide(hero, 10.0, 100)).unwrap();
    anim.on_complete(&mut world, first, move |time, anim, world| {
        assert_eq!(time, ms(100));
        anim.start(world, slide(hero, 20.0, 100).begin_at(time)).unwrap();
    });
    (0..7).for_each(|_| anim.step(&mut world, ms(16)).unwrap());
    assert_eq!(x_of(&world, hero), 11.2);
}

#[test]
fn stopping_every_other_tween_from_its_closure_leaves_half() {
    let (mut world, mut anim, _) = scene();
    let tweens: Vec<_> = (0..10_000)
        .map(|index| {
            let entity = world.spawn((Transform::IDENTITY,));
            let tween = anim.start(&mut world, slide(entity, 1.0, 100).forever()).unwrap();
            anim.on(&mut world, tween, move |event, anim, world| {
                if index % 2 == 0 && event.kind == TweenEventKind::Repeated(1) {
                    anim.tween(world, event.tween).unwrap().stop();
                }
            });
            tween
        })
        .collect();
    anim.step(&mut world, ms(150)).unwrap();
    let alive = tweens.iter().map(|&tween| anim.tween(&mut world, tween).is_ok());
    assert!(alive.eq((0..10_000).map(|index| index % 2 == 1)));

    anim.step(&mut world, ms(1)).unwrap();
    let stopped = TweenEventKind::Cancelled(CancelReason::Stopped);
    assert_eq!(anim.tweens().events().iter().filter(|event| event.kind == stopped).count(), 5000);
}

#[test]
fn completion_closures_run_once_and_not_on_a_stop() {
    let (mut world, mut anim, hero) = scene();
    let (sender, heard) = mpsc::channel();
    let stopped = anim.start(&mut world, Tween::to(hero, Transform::Y, 1.0, ms(100))).unwrap();
    let kept = anim.start(&mut world, slide(hero, 1.0, 100).kept()).unwrap();
    for tween in [stopped, kept] {
        let sender = sender.clone();
        anim.on_complete(&mut world, tween, move |_, _, _| sender.send(tween).unwrap());
    }
    anim.tween(&mut world, stopped).unwrap().stop();
    for _ in 0..2 {
        anim.step(&mut world, ms(100)).unwrap();
        anim.tween(&mut world, kept).unwrap().restart();
    }
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), [kept]);
}

#[test]
fn a_closure_is_dropped_once_its_source_is_gone() {
    let (mut world, mut anim, hero) = scene();
    let held = Arc::new(());
    let holder = || {
        let held = held.clone();
        move || assert!(Arc::strong_count(&held) > 1)
    };
    for _ in 0..1000 {
        let entity = world.spawn((Transform::IDENTITY,));
        let (finishing, kept) = (slide(entity, 1.0, 10), slide(hero, 1.0, 10).kept());
        let [finishing, kept] =
            [finishing, kept].map(|tween| anim.start(&mut world, tween).unwrap());
        for tween in [finishing, kept] {
            let hold = holder();
            anim.on(&mut world, tween, move |_, _, _| hold());
        }
        let hold = holder();
        anim.on(&mut world, entity, move |_, _, _| hold());
        anim.step(&mut world, ms(10)).unwrap();
        anim.tween(&mut world, kept).unwrap().release();
        world.despawn(entity).unwrap();
    }
    assert!(Arc::strong_count(&held) < 20);
}

#[test]
fn a_closure_can_remove_itself() {
    let (mut world, mut anim, hero) = scene();
    let (sender, heard) = mpsc::channel();
    let tween = anim.start(&mut world, slide(hero, 1.0, 10).forever()).unwrap();
    anim.on(&mut world, tween, move |event, anim, _| {
        sender.send(event.kind).unwrap();
        anim.off(event.tween);
    });
    anim.step(&mut world, ms(100)).unwrap();
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), [TweenEventKind::Started]);
}

#[test]
fn an_entity_that_reuses_a_handle_after_a_clear_inherits_no_closure() {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    let (sender, heard) = mpsc::channel();
    anim.on(&mut world, hero, move |event, _, _| sender.send(*event).unwrap());
    world.clear();
    assert_eq!(world.spawn((Animator::new(walk),)), hero);
    anim.step(&mut world, ms(500)).unwrap();
    assert_eq!((anim.events().count(), heard.try_iter().count()), (2, 0));
}
