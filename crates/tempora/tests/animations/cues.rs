use tempora::prelude::*;
use tempora::{Burst, CueValue, Emitters, MarkerBurst};

use crate::{clip, frame_of, scene, step_and_replay};

/// The frame, the markers' times and the particles' ages after 700 ms, in steps of `step`.
fn after_cues(step: i64) -> (u32, Vec<Time>, Vec<Time>) {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    anim.add_clip(clip("cheer", 10, "shout")).unwrap();
    world.insert_one(hero, Animator::new(walk)).unwrap();
    let mut confetti = EmitterDef::new([FrameId(0)]);
    confetti.on_marker.push(MarkerBurst::new("shout", Burst::new(1)));
    anim.add_emitter(&mut world, hero, "confetti", confetti).unwrap();
    let celebration = TimelineDef::new()
        .at(ms(330), Child::play_clip(Slot(0), "cheer"))
        .at(ms(410), Child::burst(Slot(0), "confetti", 2))
        .build()
        .unwrap();
    anim.start_timeline(&mut world, celebration.on([hero])).unwrap();

    let mut markers = Vec::new();
    for _ in 0..700 / step {
        anim.step(&mut world, ms(step)).unwrap();
        assert!(anim.failed_cues().is_empty());
        let events = anim.animators().events().iter();
        markers.extend(
            events
                .filter(|event| matches!(event.kind, AnimatorEventKind::Marker { .. }))
                .map(|event| event.time),
        );
    }
    let emitters = world.get::<&Emitters>(hero).unwrap();
    let mut ages: Vec<_> =
        emitters.get("confetti").unwrap().particles().map(|particle| particle.age).collect();
    ages.sort();
    (frame_of(&world, hero), markers, ages)
}

#[test]
fn cues_land_at_their_exact_time_whatever_the_step() {
    // The walk's second marker, at 600 ms, never fires: the cheer has replaced it.
    let expected = (13, vec![ms(200), ms(530)], vec![ms(170), ms(290), ms(290)]);
    for step in [700, 100, 7] {
        assert_eq!(after_cues(step), expected, "steps of {step} ms");
    }
}

#[test]
fn a_cue_that_cannot_be_carried_out_is_reported_and_a_dead_target_is_skipped() {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    world.insert_one(hero, Animator::new(walk)).unwrap();
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    let def = TimelineDef::new()
        .then(Child::play_clip(hero, "wlak"))
        .then(Child::burst(dead, "sparks", 1));
    anim.start_timeline(&mut world, def.build().unwrap()).unwrap();
    anim.step(&mut world, ms(1)).unwrap();

    let [failure] = anim.failed_cues() else { panic!("{:?}", anim.failed_cues()) };
    assert_eq!(failure.entity, hero);
    assert!(failure.to_string().contains("did you mean \"walk\""), "{failure}");
}

#[test]
fn cues_steer_a_machine_at_their_exact_times_whatever_the_step() {
    for step in [2000, 250, 40] {
        let (mut world, mut anim, hero) = scene();
        anim.add_clip(clip("idle", 0, "mark")).unwrap();
        anim.add_clip(clip("walk", 10, "mark")).unwrap();
        anim.add_clip(clip("wave", 20, "mark").plays(Plays::ONCE)).unwrap();
        let def = MachineDef::new("hero")
            .number("speed")
            .trigger("halt")
            .state("idle", "idle", [Transition::to("walk").when_gt("speed", 1.0)])
            .state("walk", "walk", [Transition::to("idle").when_triggered("halt")]);
        world.insert_one(hero, StateMachine::new(anim.add_machine(def).unwrap())).unwrap();
        let wave = PlayOptions::new().backwards().then_resume();
        let cutscene = TimelineDef::new()
            .at(ms(110), Child::set_param(hero, "speed", 2.0))
            .at(ms(120), Child::set_param(hero, "speed", 0.0))
            .at(ms(430), Child::trigger(hero, "halt"))
            .at(ms(670), Child::play_clip_with(hero, "wave", wave))
            .at(ms(1610), Child::enter(hero, "walk"));
        anim.start_timeline(&mut world, cutscene.build().unwrap()).unwrap();

        let mut markers = Vec::new();
        for _ in 0..2000 / step {
            step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(step));
            assert!(anim.failed_cues().is_empty());
            let events = anim.animators().events().iter();
            markers.extend(
                events
                    .filter(|it| matches!(it.kind, AnimatorEventKind::Marker { .. }))
                    .map(|it| it.time),
            );
        }
        assert_eq!(markers, [310, 630, 770, 1270, 1810].map(ms), "steps of {step} ms");
        assert_eq!(frame_of(&world, hero), 13);
    }
}

#[test]
fn a_cue_that_could_suit_no_target_is_refused_by_build() {
    let fault = |child: Child| TimelineDef::new().then(child).build().unwrap_err().to_string();
    let play = |options| fault(Child::play_clip_with(Slot(0), "wave", options));
    assert!(play(PlayOptions::new().plays(0)).ends_with("must be at least 1"));
    assert!(play(PlayOptions::new().fade(ms(-1))).contains("bad fade"));
    for value in [CueValue::from(f32::NAN), Vec2::INFINITY.into()] {
        assert!(fault(Child::set_param(Slot(0), "speed", value)).ends_with("is not finite"));
    }
}

#[test]
fn a_cue_plays_its_clip_as_its_options_say() {
    let (mut world, mut anim, hero) = scene();
    let wave = anim.add_clip(clip("wave", 20, "mark")).unwrap();
    world.insert_one(hero, Animator::new(wave)).unwrap();
    let twice = Child::play_clip_with(hero, "wave", PlayOptions::new().plays(2));
    anim.start_timeline(&mut world, TimelineDef::new().at(ms(50), twice).build().unwrap()).unwrap();
    for (step, state) in [(840, PlayState::Active), (20, PlayState::Complete)] {
        step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(step));
        assert_eq!(anim.animator(&mut world, hero).unwrap().state(), state);
    }
}
