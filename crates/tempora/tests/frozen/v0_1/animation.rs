//! Time, tweens, timelines, clips, machines, particles and rollback.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::future::Future;
use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use tempora::glam::{Quat, Vec3, Vec4};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    AnimatorError, AnimatorEvent, Between, CancelReason, ClipChoice, ClipDirection, ClipFault,
    ClipFrame, ColorSpace, Cue, CueError, EmitterError, EmitterShape, Emitters, Ending, Jump,
    Looping, ParticleSpace, Path, Restore, Simd, Snapshot, StaggerOrigin, TimeError, Trigger, Turn,
    TweenError, ValueKind,
};

use super::{Outcome, assert_near, get, position};

fn with_one_entity() -> (World, Animations, Entity) {
    let mut world = World::new();
    let entity = world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0))));
    (world, Animations::new(), entity)
}

#[test]
fn times_eases_colours_and_random_numbers() -> Outcome {
    assert_eq!(Time::TICKS_PER_SECOND, 705_600_000);
    assert_eq!(Time::frames(30, 60), ms(500));
    assert_eq!(Time::from(Duration::from_millis(1500)), secs(1.5));
    assert_eq!("3f@24".parse::<Time>()?, ms(125));
    assert_eq!((ms(250) * 2 - ms(100)).as_secs(), 0.4);
    assert_eq!(ms(-1).check(), Err(TimeError::Negative));

    assert_eq!("easeInOutSine".parse::<Ease>()?, Ease::SineInOut);
    assert_eq!(Ease::QuadIn.apply(0.5), 0.25);
    assert_eq!(Ease::steps(4, Jump::End)?.apply(0.3), 0.25);
    assert_near(Ease::cubic_bezier(0.4, 0.0, 0.6, 1.0)?.apply(0.5), 0.5);
    assert_eq!(Ease::custom("cube", |t| t * t * t).apply(0.5), 0.125);

    assert_eq!("#ff8800".parse::<Color>()?, Color::hex(0xff8800));
    assert_eq!(Color::BLACK.mix(Color::WHITE, 0.5, ColorSpace::Linear).to_rgba8()[0], 188);
    assert_eq!(Color::WHITE.with_alpha(0.5), Color { r: 1.0, g: 1.0, b: 1.0, a: 0.5 });

    assert_eq!(Rng::new(7).next_u64(), Rng::new(7).next_u64());
    assert!((2.0..=3.0).contains(&Rng::keyed(7, 1).between(2.0, 3.0)));
    assert_eq!(tempora::math::lerp(2.0, 4.0, 0.5), 3.0);
    Ok(())
}

#[test]
fn tweens_move_any_field() -> Outcome {
    #[derive(Clone, Default)]
    struct Body {
        mass: f64,
        lives: u8,
        velocity: Vec3,
        wide: Vec4,
        attitude: Quat,
    }
    const LIVES: Field<u8> = field!(Body, lives, "lives");

    let (mut world, mut anim, hero) = with_one_entity();
    world.insert(hero, (Body::default(), Camera::new(64, 64)))?;
    let tween = Tween::to(hero, Transform::X, 10.0, secs(1.0))
        .and_by(Transform::Y, 4.0)
        .and_from(Transform::SCALE, vec2(3.0, 5.0))
        .and_from_to(Sprite::ALPHA, 0.0, 1.0)
        .and_to(Sprite::DEPTH, 2.0)
        .and_to(Sprite::FRAME, FrameId(8))
        .and_to(Camera::ZOOM, 3.0)
        .and_to(LIVES, 4)
        .and_to(field!(Body, mass), 1.0)
        .and_to(field!(Body, velocity.z), 6.0)
        .and_to(field!(Body, wide), Vec4::ONE)
        .and_to(field!(Body, attitude), Quat::from_rotation_z(1.0));
    anim.start(&mut world, tween)?;
    anim.step(&mut world, ms(500))?;

    let Transform { position, rotation, scale } = get(&world, hero);
    assert_eq!((position, rotation, scale), (vec2(5.0, 2.0), 0.0, vec2(2.0, 3.0)));
    let Sprite { frame, tint, depth, .. } = get(&world, hero);
    assert_eq!((frame, tint.a, depth), (FrameId(4), 0.5, 1.0));
    assert_eq!(get::<Camera>(&world, hero).zoom, 2.0);
    let body = get::<Body>(&world, hero);
    assert_eq!((body.mass, body.lives, body.velocity.z, body.wide.w), (0.5, 2, 3.0, 0.5));
    assert_near(body.attitude.angle_between(Quat::IDENTITY), 0.5);

    anim.registry_mut().add_field(LIVES);
    assert_eq!(anim.registry().field("lives")?.kind(), ValueKind::Integer);
    assert_eq!(anim.registry().field("x")?.typed(), Some(Transform::X));
    Ok(())
}

#[test]
fn tweens_have_many_motions_and_options() -> Outcome {
    let after = |time, tween: &dyn Fn(Entity) -> Tween| -> Outcome<Transform> {
        let (mut world, mut anim, entity) = with_one_entity();
        anim.start(&mut world, tween(entity))?;
        anim.step(&mut world, ms(time))?;
        Ok(get(&world, entity))
    };
    let x_after = |time, tween: &dyn Fn(Entity) -> Tween| after(time, tween).unwrap().position.x;
    let slide = |e| Tween::from_to(e, Transform::X, 0.0, 100.0, secs(1.0));

    assert_near(x_after(250, &|e| Tween::from(e, Transform::X, 8.0, secs(1.0))), 6.0);
    assert_near(x_after(1250, &|e| slide(e).ease(Ease::QuadOut).yoyo().forever()), 93.75);
    assert_near(x_after(1250, &|e| slide(e).ease(Ease::QuadOut).yoyo_same_curve().plays(2)), 56.25);
    assert_near(x_after(300, &|e| slide(e).delay(ms(200)).speed(2.0)), 40.0);
    assert_near(x_after(100, &|e| slide(e).offset(ms(500))), 60.0);
    assert_near(x_after(1700, &|e| slide(e).plays(Plays::Times(2)).repeat_delay(ms(500))), 20.0);
    assert_near(
        x_after(250, &|e| Tween::by(e, Transform::X, 2.0, ms(100)).plays(3).accumulate()),
        5.0,
    );
    assert_near(x_after(1000, &|e| slide(e).additive()), 0.0);
    assert_near(
        x_after(90, &|e| Tween::shake(e, Transform::X, 5.0, ms(90)).frequency(9.0).seed(1)),
        0.0,
    );
    assert_near(x_after(90, &|e| Tween::punch(e, Transform::X, 5.0, ms(90))), 0.0);

    let keys = [Keyframe::new(4.0, ms(100)), Keyframe::new(8.0, ms(100)).ease(Ease::QuadIn)];
    assert_near(x_after(150, &|e| Tween::keyframes(e, Transform::X, keys)), 5.0);
    let spring = Spring::new(100.0, 20.0)?;
    assert_near(x_after(100, &|e| Tween::spring(e, Transform::X, 100.0, spring)), 26.424);
    assert!(Spring::with_bounce(ms(300), 0.2)?.settling_time() > Time::ZERO);

    let corners = [Vec2::ZERO, vec2(10.0, 0.0), vec2(10.0, 10.0), vec2(10.0, 30.0)];
    let path = Path::polyline(&corners)?;
    let along =
        |e| Tween::along(e, Transform::POSITION, &path, ms(400)).facing(Transform::ROTATION);
    assert_near(after(300, &along)?.position.y, 20.0);
    assert_near(after(300, &along)?.rotation, FRAC_PI_2);
    assert_eq!(Path::bezier(&corners)?.point(1.0), Path::catmull_rom(&corners)?.point(1.0));

    let turn = |e| Tween::to(e, Transform::ROTATION, TAU - 0.2, ms(100)).turn(Turn::Shortest);
    assert_near(after(50, &turn)?.rotation.rem_euclid(TAU), TAU - 0.1);
    Ok(())
}

#[test]
fn tweens_are_controlled_chained_staggered_and_heard() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    anim.set_executor(Arc::new(Serial));
    anim.set_simd(Simd::detect());
    let first: TweenId = anim.create(&mut world, Tween::to(hero, Transform::X, 10.0, ms(100)))?;
    let second = anim.chain(&mut world, first, Tween::to(hero, Transform::X, 20.0, ms(100)))?;
    let (sender, heard) = mpsc::channel();
    anim.on_complete(&mut world, second, move |time, _: &mut Animations, _: &mut World| {
        sender.send(time).unwrap();
    });
    let finished = pin!(anim.finished(&mut world, second)?);

    let mut control = anim.tween(&mut world, first)?;
    assert_eq!(control.state(), PlayState::Idle);
    control.start();
    control.pause();
    control.seek(ms(50))?;
    assert_eq!((control.state(), control.time()), (PlayState::Paused, ms(50)));
    assert_eq!((control.progress(), control.eased_progress()), (0.5, 0.5));
    control.reverse();
    assert!(control.is_reversed());
    control.restart();
    control.set_speed(2.0)?;
    anim.step(&mut world, ms(200))?;
    assert_eq!((position(&world, hero).x, heard.try_recv()), (20.0, Ok(ms(150))));
    assert_eq!(
        finished.poll(&mut Context::from_waker(Waker::noop())),
        Poll::Ready(Ending::Completed)
    );
    anim.tween(&mut world, first)?.release();
    assert!(matches!(anim.tween(&mut world, first), Err(TweenError::Ended)));

    let ui = anim.clocks_mut().add_group("ui");
    anim.clocks_mut().set_group_speed(ui, 0.5)?;
    anim.clocks_mut().pause(Group::DEFAULT);
    let tiles: Vec<Entity> = (0..4).map(|_| world.spawn((Transform::IDENTITY,))).collect();
    let ripple = Stagger::new(ms(10)).origin(StaggerOrigin::Last).columns(2);
    let drop = Tween::by(tiles.clone(), Transform::Y, 100.0, ms(100)).stagger(ripple).group(ui);
    let ids: Vec<TweenId> = anim.start_each(&mut world, drop.report_updates())?;
    anim.step(&mut world, ms(100))?;
    assert_near(position(&world, tiles[3]).y, 50.0);
    assert_near(position(&world, tiles[1]).y, 40.0);

    anim.stop_entity(&mut world, tiles[0]);
    anim.stop_group(&mut world, ui);
    anim.step(&mut world, Time::ZERO)?;
    let stopped = anim.events().filter(|event| match event {
        Event::Tween(event) => {
            ids.contains(&event.tween)
                && event.kind == TweenEventKind::Cancelled(CancelReason::Stopped)
        }
        _ => false,
    });
    assert_eq!(stopped.count(), 4);
    Ok(())
}

#[test]
fn timelines_arrange_tweens_calls_and_cues() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let it = Slot(0);
    let timeline: Timeline = TimelineDef::new()
        .default_duration(ms(100))
        .default_ease(Ease::Linear)
        .then(Tween::to(it, Transform::X, 10.0, None))
        .label("middle")
        .together([
            Tween::to(it, Transform::Y, 4.0, None),
            Tween::to(it, Sprite::ALPHA, 0.0, ms(50)),
        ])
        .at("<+=50ms", Child::call("halfway"))
        .at(At::label("middle").after(ms(60)), Child::burst(it, "sparks", 3))
        .then(TimelineDef::parallel().wait(ms(100)))
        .plays(2)
        .yoyo()
        .repeat_delay(ms(50))
        .build()?;
    assert_eq!((timeline.duration(), timeline.total_duration()), (ms(300), Some(ms(650))));
    assert_eq!(timeline.label("middle")?, ms(100));

    let id: TimelineId =
        anim.start_timeline(&mut world, timeline.on([hero]).speed(2.0).paused().kept())?;
    let mut control = anim.timeline(&mut world, id)?;
    control.seek("middle+=25ms")?;
    control.play();
    assert_eq!((control.time(), control.speed()), (ms(125), 2.0));
    assert_eq!(position(&world, hero), vec2(10.0, 1.0));

    anim.step(&mut world, ms(50))?;
    let mut told = Vec::new();
    for event in anim.events() {
        let Event::Timeline(event) = event else { continue };
        match event.kind {
            TimelineEventKind::Call(name) => told.push(name.to_string()),
            TimelineEventKind::Cue(_, Cue::Burst { emitter, count, .. }) => {
                told.push(format!("{count} {emitter}"))
            }
            TimelineEventKind::Cue(_, Cue::PlayClip { clip, .. }) => told.push(clip.to_string()),
            _ => {}
        }
    }
    assert_eq!(told, ["halfway", "3 sparks"]);
    assert!(matches!(anim.failed_cues()[0].cause, CueError::Emitter(_)));

    let mut control = anim.timeline(&mut world, id)?;
    control.add(At::END, Child::wait(ms(1)))?;
    control.finish();
    assert_eq!(control.state(), PlayState::Complete);
    let endless = TimelineDef::new().then(TimelineDef::new().wait(ms(1)).forever()).build();
    assert!(matches!(endless.unwrap_err().cause(), TweenError::EndlessChild));
    Ok(())
}

#[test]
fn animators_play_clips() -> Outcome {
    let (mut world, mut anim, hero) = with_one_entity();
    let frames = [
        ClipFrame::new(FrameId(1)).duration(ms(50)),
        ClipFrame::new(FrameId(2)).offset(vec2(0.0, -1.0)).marker("step"),
    ];
    let walk = anim.add_clip(ClipDef::new("walk", frames).fps(10.0))?;
    let back = ClipDef::new("back", (4..8).map(FrameId)).direction(ClipDirection::Reverse).plays(1);
    let back = anim.clips_mut().insert(back)?;
    assert_eq!(anim.clips().get(back).unwrap().total_duration(), Some(Time::frames(4, 12)));
    assert_eq!(
        anim.add_clip(ClipDef::new("none", [FrameId(0); 0])).unwrap_err().fault,
        ClipFault::NoFrames
    );

    let animator =
        Animator::new(walk).with_speed(2.0)?.with_phase(0.0)?.with_looping(Looping::Clip);
    world.insert_one(hero, animator)?;
    let (step, (sender, heard)) = (anim.clips().marker("step")?, mpsc::channel());
    anim.on(&mut world, hero, move |event: &AnimatorEvent, _, _| {
        if let AnimatorEventKind::Marker { marker, frame, .. } = event.kind {
            sender.send((marker, frame, event.time)).unwrap();
        }
    });
    anim.step(&mut world, ms(30))?;
    anim.off(hero);
    assert_eq!(heard.try_recv(), Ok((step, 1, ms(25))));
    assert_eq!(get::<Sprite>(&world, hero).offset, vec2(0.0, -1.0));

    let mut control = anim.animator(&mut world, hero)?;
    control.play_with("back", PlayOptions::new().restart().fade(ms(100)).plays(2))?;
    control.set_speed(1.0)?;
    assert!(
        matches!(control.play("wlak"), Err(AnimatorError::UnknownName(name)) if name.nearest() == Some("walk"))
    );
    anim.step(&mut world, ms(25))?;
    let sprite = get::<Sprite>(&world, hero);
    assert_eq!(
        (sprite.frame, sprite.fade.frame, sprite.fade.weight),
        (FrameId(7), FrameId(2), 0.25)
    );

    let mut control = anim.animator(&mut world, hero)?;
    control.play(walk)?;
    control.seek(ms(60))?;
    assert_eq!(control.pose().map(|pose| pose.index), Some(1));
    control.stop();
    assert_eq!((control.state(), control.time()), (PlayState::Stopped, Time::ZERO));
    Ok(())
}

#[test]
fn machines_choose_clips() -> Outcome {
    struct Hurt;

    let (mut world, mut anim, hero) = with_one_entity();
    for (name, frame) in [("idle", 1), ("left", 2), ("right", 3), ("attack", 4)] {
        anim.add_clip(ClipDef::new(name, [FrameId(frame)]).fps(10.0))?;
    }
    anim.add_condition("hurt", |world: &World, entity| world.get::<&Hurt>(entity).is_ok());
    let to = Transition::to;
    let sideways = ClipChoice::by_direction("facing", [(Vec2::NEG_X, "left"), (Vec2::X, "right")]);
    let knight = anim.add_machine(
        MachineDef::new("knight")
            .bool("tired")
            .number("speed")
            .trigger("strike")
            .direction("facing")
            .state(
                "walk",
                sideways,
                [to("idle").when_fn("hurt"), to("idle").when_lte("speed", 0.0)],
            )
            .state("idle", "idle", [to("walk").when_gt("speed", 0.0).unless("tired").keep_phase()])
            .state(
                "attack",
                "attack",
                [to("idle").on_finish().fade(ms(10)), to("walk").at(secs(9.0))],
            )
            .any_state(to("attack").when_triggered("strike").reenter())
            .initial("idle"),
    )?;
    world.insert_one(hero, StateMachine::new(knight))?;
    let shown_after = |anim: &mut Animations, world: &mut World, time| {
        anim.step(world, ms(time)).unwrap();
        get::<Sprite>(world, hero).frame.0
    };

    let speed = anim.machines().param::<f32>(knight, "speed")?;
    world.get::<&mut StateMachine>(hero)?.set(speed, 2.0)?;
    anim.animator(&mut world, hero)?.set("facing", vec2(3.0, 1.0))?;
    assert_eq!(shown_after(&mut anim, &mut world, 0), 3);
    world.insert_one(hero, Hurt)?;
    assert_eq!(shown_after(&mut anim, &mut world, 0), 1);

    let strike = anim.machines().param::<Trigger>(knight, "strike")?;
    let mut control = anim.animator(&mut world, hero)?;
    control.set("tired", true)?;
    control.trigger(strike)?;
    assert_eq!([0, 99, 1].map(|time| shown_after(&mut anim, &mut world, time)), [4, 4, 1]);

    anim.animator(&mut world, hero)?.enter("attack")?;
    let state = get::<StateMachine>(&world, hero).state().unwrap();
    assert_eq!(anim.machines().state_name(state), Some("attack"));
    assert!(anim.machines().get(knight).unwrap().to_graphviz().contains("attack"));
    Ok(())
}

#[test]
fn emitters_bear_particles() -> Outcome {
    let (mut world, mut anim, torch) = with_one_entity();
    let mut def = EmitterDef::new([FrameId(1), FrameId(2)]);
    (def.capacity, def.rate, def.fps, def.seed) = (12, 100.0, 10.0, Some(1));
    (def.shape, def.space) = (EmitterShape::Circle { radius: 0.0 }, ParticleSpace::Local);
    (def.lifetime, def.speed) = ((secs(2.0)..=secs(3.0)).into(), 100.0.into());
    (def.start_size, def.end_color) = (Between { min: 2.0, max: 4.0 }, Some(Color::TRANSPARENT));
    def.on_marker.push(MarkerBurst::new("step", 2));
    anim.add_emitter(&mut world, torch, "flame", Arc::new(def))?;
    anim.step(&mut world, ms(100))?;

    let mut flame = anim.emitter(&mut world, torch, "flame")?;
    assert_near(flame.particles().map(|particle| particle.position.x).fold(0.0, f32::max), 9.0);
    flame.burst(Burst::new(5).at(vec2(0.0, 4.0)).towards(FRAC_PI_2))?;
    assert_eq!((flame.live_count(), flame.dropped()), (12, 3));
    flame.clear();
    flame.edit(|def| def.rate = 10.0)?;
    flame.play();
    flame.prewarm(ms(500))?;
    flame.teleport();
    flame.stop();
    assert!(matches!(
        flame.edit(|def| def.drag = f32::NAN),
        Err(EmitterError::Field { field: "drag", .. })
    ));
    assert_eq!(world.get::<&Emitters>(torch)?.get("flame")?.live_count(), 5);
    anim.remove_emitter(&mut world, torch, "flame")?;
    assert!(anim.emitter(&mut world, torch, "flame").is_err());
    Ok(())
}

#[test]
fn a_snapshot_rolls_back() -> Outcome {
    #[derive(Clone)]
    struct Note(&'static str);

    let (mut world, mut anim, hero) = with_one_entity();
    anim.register_unsaved_component::<Note>().set_snapshot_particles(false);
    world.insert_one(hero, Note("here"))?;
    anim.start(&mut world, Tween::to(hero, Transform::X, 8.0, ms(100)))?;
    let mut snapshot = Snapshot::new();
    anim.snapshot(&world, &mut snapshot);

    let mut runs = Vec::new();
    for scope in [Restore::Animation, Restore::World] {
        anim.restore(&mut world, &snapshot, scope);
        anim.step(&mut world, ms(100))?;
        assert_eq!((position(&world, hero).x, get::<Note>(&world, hero).0), (8.0, "here"));
        runs.push((anim.checksum(&world), Vec::from_iter(anim.events().map(|event| event.id()))));
        world.despawn(hero)?;
    }
    assert_eq!(runs[0], runs[1]);
    Ok(())
}
