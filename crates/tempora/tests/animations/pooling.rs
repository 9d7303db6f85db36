use tempora::prelude::*;

use crate::{clip, frame_of, scene, step_and_replay, x_of};

#[test]
fn nothing_moves_an_entity_after_stop_all_on() {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    world.insert_one(hero, Animator::new(walk)).unwrap();
    anim.add_emitter(&mut world, hero, "dust", EmitterDef::new([FrameId(0)])).unwrap().play();
    anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(1000))).unwrap();
    let def = TimelineDef::new().together([
        Tween::to(hero, Transform::Y, 100.0, ms(1000)),
        Tween::shake(hero, Transform::X, 5.0, ms(1000)),
    ]);
    let moving = anim.start_timeline(&mut world, def.build().unwrap()).unwrap();
    let def = TimelineDef::new().at(ms(300), Child::play_clip(hero, "walk"));
    let cueing = anim.start_timeline(&mut world, def.build().unwrap()).unwrap();
    anim.step(&mut world, ms(250)).unwrap();

    anim.stop_all_on(&mut world, [hero, Entity::DANGLING]);
    step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(300));
    assert_eq!(world.get::<&Transform>(hero).unwrap().position, vec2(25.0, 25.0));
    assert_eq!(frame_of(&world, hero), 0);
    assert!([moving, cueing].iter().all(|&id| !anim.tweens().contains_timeline(id)));
    assert_eq!(anim.emitter(&mut world, hero, "dust").unwrap().state(), PlayState::Stopped);
}

#[test]
fn a_shared_timeline_plays_on_for_its_other_targets() {
    let (mut world, mut anim, pooled) = scene();
    let other = world.spawn((Transform::IDENTITY,));
    let def = TimelineDef::new()
        .then(Tween::to([pooled, other], Transform::X, 100.0, ms(400)))
        .at(ms(200), Child::play_clip(pooled, "missing"));
    anim.start_timeline(&mut world, def.forever().build().unwrap()).unwrap();
    anim.step(&mut world, ms(100)).unwrap();

    anim.stop_all_on(&mut world, [pooled]);
    for x in [75.0, 25.0] {
        step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(200));
        assert_eq!((x_of(&world, pooled), x_of(&world, other)), (25.0, x));
        assert!(anim.failed_cues().is_empty());
    }
}

#[test]
fn neither_a_cue_nor_a_trigger_from_before_outlasts_stop_all_on() {
    let (mut world, mut anim, hero) = scene();
    for (name, first) in [("walk", 0), ("hurt", 10)] {
        anim.add_clip(clip(name, first, "step")).unwrap();
    }
    let def = MachineDef::new("m").trigger("hit").state("hurt", "hurt", []);
    let def = def.state("walk", "walk", [Transition::to("hurt").when_triggered("hit")]);
    let machine = anim.add_machine(def).unwrap();
    world.insert(hero, (Animator::default(), StateMachine::new(machine))).unwrap();
    let def = TimelineDef::new().at(ms(100), Child::play_clip(hero, "hurt")).wait(ms(500));
    let cueing = anim.start_timeline(&mut world, def.build().unwrap()).unwrap();
    anim.timeline(&mut world, cueing).unwrap().seek_firing(ms(200)).unwrap();
    anim.animator(&mut world, hero).unwrap().trigger("hit").unwrap();

    anim.stop_all_on(&mut world, [hero]);
    anim.animator(&mut world, hero).unwrap().enter("walk").unwrap();
    anim.step(&mut world, ms(150)).unwrap();
    assert_eq!(frame_of(&world, hero), 1);
}
