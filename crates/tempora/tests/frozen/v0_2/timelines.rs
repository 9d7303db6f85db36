//! Cues for state machines, held starts, hand-overs, pooling and despawns.

use tempora::events::DespawnAfter;
use tempora::prelude::*;
use tempora::timelines::{Cue, CueValue};

use super::Outcome;

fn with_one_entity() -> (World, Animations, Entity) {
    let mut world = World::new();
    let entity = world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0))));
    (world, Animations::new(), entity)
}

/// Each clip has four frames of 100 ms: `idle` from 0, `walk` from 10, and `wave`, once, from 20.
fn with_a_machine() -> Outcome<(World, Animations, Entity)> {
    let (mut world, mut anim, hero) = with_one_entity();
    let clip = |name: &str, first: u32| ClipDef::new(name, (first..first + 4).map(FrameId));
    anim.add_clip(clip("idle", 0).fps(10.0))?;
    anim.add_clip(clip("walk", 10).fps(10.0))?;
    anim.add_clip(clip("wave", 20).fps(10.0).plays(1))?;
    let def = MachineDef::new("hero")
        .number("speed")
        .bool("armed")
        .direction("facing")
        .trigger("halt")
        .state("idle", "idle", [Transition::to("walk").when_gt("speed", 1.0)])
        .state("walk", "walk", [Transition::to("idle").when_triggered("halt")]);
    world.insert_one(hero, StateMachine::new(anim.add_machine(def)?))?;
    Ok((world, anim, hero))
}

fn x_of(world: &World, entity: Entity) -> f32 {
    world.get::<&Transform>(entity).unwrap().position.x
}

#[test]
fn cues_steer_a_machine_at_their_exact_times() -> Outcome {
    let wave = PlayOptions::new().backwards().then_resume();
    let cutscene = TimelineDef::new()
        .at(ms(110), Child::set_param(Slot(0), "speed", 2.0))
        .at(ms(120), Child::set_param(Slot(0), "speed", 0.0))
        .at(ms(430), Child::trigger(Slot(0), "halt"))
        .at(ms(670), Child::play_clip_with(Slot(0), "wave", wave))
        .at(ms(1610), Child::enter(Slot(0), "walk"))
        .build()?;
    for (time, frame) in [(320, 12), (540, 1), (780, 22), (1180, 1), (1920, 13)] {
        let (mut world, mut anim, hero) = with_a_machine()?;
        anim.start_timeline(&mut world, cutscene.on([hero]))?;
        anim.step(&mut world, ms(time))?;
        assert_eq!(world.get::<&Sprite>(hero)?.frame, FrameId(frame), "at {time} ms");
        assert!(anim.failed_cues().is_empty());
    }
    Ok(())
}

#[test]
fn cues_are_events_too_and_one_that_fails_is_reported() -> Outcome {
    let (mut world, mut anim, hero) = with_a_machine()?;
    let def = TimelineDef::new()
        .then(Child::set_param(hero, "armed", true))
        .then(Child::set_param(hero, "speed", 0.5))
        .then(Child::set_param(hero, "facing", Vec2::X))
        .then(Child::trigger(hero, "halt"))
        .then(Child::play_clip_with(hero, "wave", PlayOptions::default().then_resume()))
        .at(ms(50), Child::enter(hero, "swim"));
    anim.start_timeline(&mut world, def.build()?)?;
    anim.step(&mut world, ms(100))?;

    let (mut names, mut values) = (Vec::new(), Vec::new());
    for event in anim.tweens().timeline_events() {
        assert!(!matches!(event.kind, TimelineEventKind::Omitted(_)));
        let TimelineEventKind::Cue(_, cue) = &event.kind else { continue };
        match cue {
            Cue::SetParam { param, value, .. } => {
                names.push(param.as_str());
                values.push(*value);
            }
            Cue::Trigger { trigger, .. } => names.push(trigger.as_str()),
            Cue::Enter { state, .. } => names.push(state.as_str()),
            Cue::PlayClip { options, .. } => assert!(options.then_resume && !options.backwards),
            _ => panic!("{cue:?} was not asked for"),
        }
    }
    assert_eq!(names, ["armed", "speed", "facing", "halt", "swim"]);
    assert_eq!(values, [CueValue::Bool(true), CueValue::Number(0.5), CueValue::Direction(Vec2::X)]);
    let failed = Vec::from_iter(anim.failed_cues().iter().map(|cue| (cue.entity, cue.time)));
    assert_eq!(failed, [(hero, ms(50))]);
    Ok(())
}

#[test]
fn the_first_tween_on_a_field_holds_its_start_on_every_play() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let slide_in = Tween::from(hero, Transform::X, 80.0, ms(100)).hold_start();
    let def = TimelineDef::new().wait(ms(100)).then(slide_in).wait(ms(100)).forever();
    anim.start_timeline(&mut world, def.build()?)?;
    assert_eq!(x_of(&world, hero), 80.0);
    for (dt, x) in [(50, 80.0), (100, 40.0), (100, 0.0), (100, 80.0), (100, 40.0)] {
        anim.step(&mut world, ms(dt))?;
        assert!((x_of(&world, hero) - x).abs() < 1e-3, "{} is not {x}", x_of(&world, hero));
    }
    Ok(())
}

#[test]
fn a_child_finds_what_a_tween_shows_at_that_instant_whatever_the_step() -> Outcome {
    for dt in [300, 100, 10] {
        let (mut world, mut anim, hero) = with_one_entity();
        anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(200)))?;
        let def = TimelineDef::new().at(ms(100), Tween::to(hero, Transform::X, 0.0, ms(400)));
        anim.start_timeline(&mut world, def.build()?)?;
        for _ in 0..300 / dt {
            anim.step(&mut world, ms(dt))?;
        }
        assert!((x_of(&world, hero) - 25.0).abs() < 1e-3, "in steps of {dt} ms");
    }
    Ok(())
}

#[test]
fn a_child_cannot_follow() {
    let (_, _, hero) = with_one_entity();
    let homing = Tween::follow_for(Slot(0), Transform::X, hero, Transform::X, ms(100));
    assert!(TimelineDef::new().then(homing).build().is_err());
}

#[test]
fn a_timeline_plays_on_without_a_pooled_target_unless_it_has_no_other() -> Outcome {
    let (mut world, mut anim, pooled) = with_one_entity();
    let other = world.spawn((Transform::IDENTITY,));
    let shared = TimelineDef::new().then(Tween::to([pooled, other], Transform::X, 100.0, ms(400)));
    anim.start_timeline(&mut world, shared.build()?)?;
    let own = TimelineDef::new().then(Tween::to(pooled, Transform::Y, 100.0, ms(400)));
    let own = anim.start_timeline(&mut world, own.build()?.playback().kept())?;
    anim.step(&mut world, ms(100))?;

    anim.stop_all_on(&mut world, [pooled]);
    anim.step(&mut world, ms(200))?;
    assert_eq!((x_of(&world, pooled), x_of(&world, other)), (25.0, 75.0));
    assert_eq!(anim.timeline(&mut world, own)?.state(), PlayState::Stopped);
    Ok(())
}

#[test]
fn an_entity_is_despawned_when_a_timeline_completes() -> Outcome {
    let (mut world, mut anim, banner) = with_one_entity();
    let wait = anim.start_timeline(&mut world, TimelineDef::new().wait(ms(400)).build()?)?;
    world.insert_one(banner, DespawnAfter::timeline(wait))?;
    for (dt, lives) in [(399, true), (1, false)] {
        anim.step(&mut world, ms(dt))?;
        assert_eq!(world.contains(banner), lives);
    }
    Ok(())
}
