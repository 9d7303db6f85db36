//! When machines change state, and what their sprites show.

use std::collections::BTreeSet;

use tempora::PlayOptions;
use tempora::prelude::*;

use crate::{clip, frame_of, scene};

/// A hero whose `attack`, of frames 0 to 3, leads to `idle`, of frames 10 to 19.
fn attacker(exit: Transition) -> (World, Animations, Entity) {
    let (mut world, mut anim, hero) = scene();
    anim.add_clip(clip("attack", 0, "hit").plays(1)).unwrap();
    anim.add_clip(ClipDef::new("idle", (10..20).map(FrameId)).fps(10.0)).unwrap();
    anim.add_clip(ClipDef::new("dead", [FrameId(99)])).unwrap();
    let machine = anim.add_machine(machine([exit])).unwrap();
    world.insert_one(hero, StateMachine::new(machine)).unwrap();
    (world, anim, hero)
}

fn machine(exits: impl IntoIterator<Item = Transition>) -> MachineDef {
    MachineDef::new("m")
        .bool("ready")
        .trigger("die")
        .state("attack", "attack", exits)
        .state("idle", "idle", [])
        .state("dead", "dead", [])
        .any_state(Transition::to("dead").when_triggered("die"))
}

#[test]
fn a_timed_transition_that_is_due_already_is_taken_at_the_start_of_the_step() {
    let to_idle = || Transition::to("idle");
    type Cause<'a> = &'a dyn Fn(&mut World, &mut Animations, Entity);
    let seek: Cause<'_> =
        &|world, anim, hero| anim.animator(world, hero).unwrap().seek(ms(400)).unwrap();
    let reload: Cause<'_> = &|world, anim, _| {
        anim.step(world, ms(900)).unwrap();
        anim.add_machine(machine([to_idle().on_finish()])).unwrap();
    };
    let by_hand: Cause<'_> = &|world, anim, hero| {
        let mut control = anim.animator(world, hero).unwrap();
        control.play_with("dead", PlayOptions::new().plays(1)).unwrap();
        control.seek(secs(1.0)).unwrap();
    };
    let waiting = || to_idle().on_finish().when("ready");
    for (index, (exit, cause)) in [
        (to_idle().on_finish(), seek),
        (to_idle().at(ms(250)), seek),
        (waiting(), reload),
        (to_idle().on_finish(), by_hand),
    ]
    .into_iter()
    .enumerate()
    {
        for steps in [1, 10] {
            let (mut world, mut anim, hero) = attacker(exit.clone());
            cause(&mut world, &mut anim, hero);
            (0..steps).for_each(|_| anim.step(&mut world, ms(500 / steps)).unwrap());
            assert_eq!(frame_of(&world, hero), 15, "case {index}, in {steps} steps");
        }
    }
}

#[test]
fn an_ordinary_transition_that_comes_first_still_beats_a_due_one() {
    let (mut world, mut anim, hero) = attacker(Transition::to("idle").on_finish());
    let mut control = anim.animator(&mut world, hero).unwrap();
    control.seek(ms(400)).unwrap();
    control.trigger("die").unwrap();
    anim.step(&mut world, ms(100)).unwrap();
    assert_eq!((frame_of(&world, hero), anim.events().count()), (99, 1));
}

#[test]
fn a_machine_whose_group_is_paused_waits_for_it_to_resume() {
    let (mut world, mut anim, hero) = attacker(Transition::to("idle").when("ready"));
    anim.clocks_mut().pause(Group::DEFAULT);
    anim.animator(&mut world, hero).unwrap().set("ready", true).unwrap();
    (0..2).for_each(|_| anim.step(&mut world, ms(16)).unwrap());
    assert_eq!(frame_of(&world, hero), 0);
    anim.clocks_mut().resume(Group::DEFAULT);
    anim.step(&mut world, ms(16)).unwrap();
    assert_eq!(frame_of(&world, hero), 10);
}

#[test]
fn a_crowd_keeps_its_phases_through_its_first_transitions_and_no_others() {
    let (mut world, mut anim, _) = scene();
    for (name, first) in [("rest", 0), ("rise", 10), ("walk", 20)] {
        anim.add_clip(clip(name, first, "m")).unwrap();
    }
    let def = MachineDef::new("m")
        .bool("tired")
        .trigger("hit")
        .state("rest", "rest", [Transition::to("rise").unless("tired")])
        .state("rise", "rise", [Transition::to("walk")])
        .state("walk", "walk", [Transition::to("rest").when("tired")])
        .any_state(Transition::to("rise").when_triggered("hit"));
    let (machine, rng) = (StateMachine::new(anim.add_machine(def).unwrap()), &mut Rng::new(1));
    let [struck, crowd @ ..] = [(); 40].map(|()| {
        let animator = Animator::default().with_random_phase(rng);
        world.spawn((Sprite::new(FrameId(0)), animator, machine.clone()))
    });
    let frames = |world: &World| BTreeSet::from_iter(crowd.map(|member| frame_of(world, member)));

    anim.animator(&mut world, struck).unwrap().trigger("hit").unwrap();
    anim.step(&mut world, ms(16)).unwrap();
    assert_eq!(anim.animator(&mut world, struck).unwrap().time(), Time::ZERO);
    (0..2).for_each(|_| anim.step(&mut world, ms(16)).unwrap());
    assert_eq!(frames(&world), BTreeSet::from_iter(20..24));

    for member in crowd {
        anim.animator(&mut world, member).unwrap().set("tired", true).unwrap();
    }
    anim.step(&mut world, ms(16)).unwrap();
    assert_eq!(frames(&world), [0].into());
}

#[test]
fn a_replaced_sprite_shows_its_animators_frame_from_the_next_step() {
    let (mut world, mut anim, hero) = scene();
    let [walk, run] = [("walk", 4), ("run", 8)].map(|(name, first)| clip(name, first, "m"));
    let [walk, run] = [walk, run].map(|clip| anim.add_clip(clip).unwrap());
    world.insert_one(hero, Animator::new(walk)).unwrap();
    anim.step(&mut world, ms(10)).unwrap();
    let earlier = *world.get::<&Sprite>(hero).unwrap();
    anim.step(&mut world, ms(100)).unwrap();
    anim.animator(&mut world, hero).unwrap().pause();
    for sprite in [Sprite::new(FrameId(0)), earlier] {
        anim.step(&mut world, ms(1)).unwrap();
        world.insert_one(hero, sprite).unwrap();
        anim.step(&mut world, ms(1)).unwrap();
        assert_eq!(frame_of(&world, hero), 5);
    }

    // A frame that the host writes is its own affair.
    world.get::<&mut Sprite>(hero).unwrap().frame = FrameId(77);
    anim.step(&mut world, ms(1)).unwrap();
    assert_eq!(frame_of(&world, hero), 77);

    // The outgoing frame of a fade goes with the old sprite.
    anim.animator(&mut world, hero)
        .unwrap()
        .play_with(run, PlayOptions::new().fade(ms(90)))
        .unwrap();
    world.insert_one(hero, Sprite::new(FrameId(0))).unwrap();
    anim.step(&mut world, ms(1)).unwrap();
    assert_eq!(*world.get::<&Sprite>(hero).unwrap(), Sprite::new(FrameId(8)));
}
