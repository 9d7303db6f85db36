//! A saved game of version 1. `files/game.save` is what `play` gave at that version.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};
use tempora::glam::{Quat, Vec3, Vec4};
use tempora::prelude::*;
use tempora::{
    ClipChoice, ClipFrame, ColorSpace, EmitterShape, Grid, Image, Jump, ParallaxLayer, Path,
    Restore, SheetDef, StaggerOrigin, Turn,
};

use super::{Outcome, assert_near, get, position};

/// The game's own state, which finds the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Cast {
    entities: BTreeMap<String, Entity>,
    tweens: Vec<TweenId>,
    timelines: Vec<TimelineId>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Body {
    lives: i64,
    mass: f64,
    velocity: Vec3,
    wide: Vec4,
    attitude: Quat,
}

const LIVES: Field<i64> = field!(Body, lives, "lives");
const MASS: Field<f64> = field!(Body, mass, "mass");
const VELOCITY: Field<Vec3> = field!(Body, velocity, "velocity");
const WIDE: Field<Vec4> = field!(Body, wide, "wide");
const ATTITUDE: Field<Quat> = field!(Body, attitude, "attitude");

/// What a program does on starting, before it plays or loads.
fn start_up() -> Outcome<(World, Animations, Sheets)> {
    let (mut anim, mut sheets) = (Animations::new(), Sheets::new());
    let page = sheets.add_texture(Image::filled(8, 1, [255; 4])?)?;
    let art = sheets.add_sheet(SheetDef::grid("art", [page], Grid::new(1, 1)))?;
    let frames = Vec::from_iter(sheets[art].frames());

    anim.register_component::<Cast>("cast").register_component::<Body>("body");
    let registry = anim.registry_mut();
    registry
        .add_field(LIVES)
        .add_field(MASS)
        .add_field(VELOCITY)
        .add_field(WIDE)
        .add_field(ATTITUDE);
    registry.add_ease("cube", |t| t * t * t);
    anim.add_clip(ClipDef::new("idle", [frames[0]]))?;
    let walk = [
        ClipFrame::new(frames[1]).marker("step"),
        frames[2].into(),
        frames[3].into(),
        frames[4].into(),
    ];
    anim.add_clip(ClipDef::new("walk", walk).fps(10.0))?;
    let go = ClipChoice::by_number("pace", [(0.0, "idle"), (1.0, "walk")]);
    let machine =
        MachineDef::new("brain").number("pace").bool("calm").trigger("hit").direction("facing");
    anim.add_machine(machine.state("rest", "idle", []).state("go", go, []))?;
    Ok((World::new(), anim, sheets))
}

/// Saves at 250 ms, with every kind of animation under way.
fn play() -> Outcome<Vec<u8>> {
    let (mut world, mut anim, sheets) = start_up()?;
    let (world, frame) = (&mut world, sheets[sheets.id("art")?].frame(0).ok_or("no frame")?);
    let mut cast = Cast::default();
    let mut spawn = |world: &mut World, name: &str| {
        let entity = world.spawn((Transform::IDENTITY, Sprite::new(frame)));
        cast.entities.insert(name.into(), entity);
        entity
    };
    let (second, x) = (secs(1.0), Transform::X);
    let slide = |entity| Tween::to(entity, x, 100.0, second);
    let slow = anim.clocks_mut().add_group("slow");
    anim.clocks_mut().set_group_speed(slow, 0.5)?;

    let (body, path) =
        (spawn(world, "body"), Path::polyline(&[Vec2::ZERO, vec2(3.0, 0.0), vec2(3.0, 9.0)])?);
    world.insert_one(body, Body::default())?;
    let shaken = spawn(world, "offsets");
    let keyframes = [Keyframe::new(4.0, ms(250)), Keyframe::new(8.0, ms(500)).ease(Ease::QuadIn)];
    let curve = [Vec2::ZERO, vec2(0.0, 4.0), vec2(8.0, 4.0), vec2(8.0, 0.0)];
    for tween in [
        slide(spawn(world, "plain")),
        slide(spawn(world, "slow")).group(slow).report_updates(),
        slide(spawn(world, "delayed")).delay(ms(400)).ease(Ease::steps(20, Jump::End)?),
        slide(spawn(world, "custom")).ease(anim.registry().ease("cube")?),
        slide(spawn(world, "css")).ease(Ease::cubic_bezier(0.4, 0.0, 0.6, 1.0)?),
        slide(spawn(world, "yoyo")).speed(2.5).ease(Ease::QuadOut).yoyo_same_curve().forever(),
        Tween::from(spawn(world, "from"), x, 8.0, second),
        Tween::by(spawn(world, "by"), x, 10.0, ms(200)).repeat_delay(ms(200)).plays(3).accumulate(),
        Tween::keyframes(spawn(world, "keyframes"), x, keyframes),
        Tween::along(spawn(world, "polyline"), Transform::POSITION, &path, second)
            .facing(Transform::ROTATION),
        Tween::along(spawn(world, "bezier"), Transform::POSITION, &Path::bezier(&curve)?, second),
        Tween::along(
            spawn(world, "catmull rom"),
            Transform::POSITION,
            &Path::catmull_rom(&curve)?,
            second,
        ),
        Tween::spring(spawn(world, "spring"), x, 100.0, Spring::new(100.0, 20.0)?),
        Tween::shake(shaken, x, 50.0, ms(400)).seed(1),
        Tween::punch(shaken, x, 50.0, ms(400)),
        slide(spawn(world, "additive")).additive(),
        Tween::to(spawn(world, "turn"), Transform::ROTATION, TAU - 1.0, second)
            .turn(Turn::Shortest),
        Tween::from_to(body, Sprite::TINT, Color::BLACK, Color::WHITE, second)
            .color_space(ColorSpace::Oklab),
        Tween::to(body, LIVES, 8, second)
            .and_to(MASS, 1.0)
            .and_to(VELOCITY, Vec3::ONE)
            .and_to(WIDE, Vec4::ONE)
            .and_to(ATTITUDE, Quat::from_rotation_z(1.0)),
    ] {
        anim.start(world, tween)?;
    }
    let chained = spawn(world, "chained");
    let first = anim.start(world, Tween::to(chained, x, 10.0, ms(400)))?;
    anim.chain(world, first, Tween::by(chained, x, 10.0, ms(200)))?;
    let [idle, paused, complete] =
        ["idle", "paused", "complete"].map(|name| slide(spawn(world, name)).kept());
    let tweens =
        vec![anim.create(world, idle)?, anim.start(world, paused)?, anim.start(world, complete)?];

    let (hero, actor, extra) = (spawn(world, "hero"), spawn(world, "actor"), spawn(world, "extra"));
    world.insert_one(hero, StateMachine::new(anim.machines().id("brain")?))?;
    world.insert(
        actor,
        (
            Animator::new(anim.clips().id("idle")?).with_frame_events(true),
            Camera::new(64, 48).with_zoom(2.0),
        ),
    )?;
    let mut dust = EmitterDef::new([frame]);
    (dust.rate, dust.speed, dust.shape) =
        (10.0, 100.0.into(), EmitterShape::Circle { radius: 0.0 });
    dust.on_marker.push(MarkerBurst::new("step", 2));
    anim.add_emitter(world, actor, "dust", dust)?;
    let (sky, child) = (spawn(world, "sky"), spawn(world, "child"));
    let mut layer = LayerDef::texture(frame, 0.5);
    (layer.drift, layer.repeat_x) = (vec2(8.0, 0.0), true);
    anim.add_layer(world, &sheets, sky, layer)?;
    anim.add_layer(world, &sheets, extra, LayerDef::tree(2.0))?;
    world.insert_one(child, Parent(extra))?;

    let ripple = Stagger::new(ms(100)).origin(StaggerOrigin::Last);
    let timeline = TimelineDef::new()
        .default_duration(second)
        .then(Tween::to([Slot(0), Slot(1)], x, 10.0, None).stagger(ripple))
        .at("300ms", Child::label("act"))
        .at(
            "act",
            TimelineDef::parallel().call("bang").then(Child::burst(actor, "dust", 3)).wait(ms(10)),
        )
        .at(At::AFTER_PREVIOUS.after(ms(40)), Child::play_clip(Slot(0), "walk"))
        .yoyo()
        .plays(2)
        .build()?;
    let timelines = vec![
        anim.start_timeline(world, timeline.on([actor, extra]))?,
        anim.start_timeline(world, timeline.on([child, sky]).paused().kept())?,
    ];
    let gone = world.spawn(());
    world.despawn(gone)?;

    // These leave events waiting for the next step.
    anim.step(world, ms(250))?;
    anim.tween(world, tweens[1])?.pause();
    anim.tween(world, tweens[2])?.finish();
    let mut control = anim.animator(world, hero)?;
    control.set("pace", 2.0)?;
    control.set("calm", true)?;
    control.set("facing", Vec2::Y)?;
    control.trigger("hit")?;
    control.enter_with("go", PlayOptions::new().fade(second))?;
    world.spawn((Cast { tweens, timelines, ..cast },));
    Ok(anim.save(world, &sheets)?)
}

/// Loads `bytes`, and looks at everything at 500 ms.
fn check(bytes: &[u8]) -> Outcome {
    let (mut world, mut anim, sheets) = start_up()?;
    anim.load(&mut world, &sheets, bytes, Restore::World)?;
    let world = &mut world;
    let cast = world.query_mut::<&Cast>().into_iter().next().ok_or("no cast")?.clone();
    let named = |name: &str| cast.entities[name];
    assert_eq!((anim.clocks().host_now(), position(world, named("plain")).x), (ms(250), 25.0));
    anim.step(world, ms(250))?;

    for (name, x) in [
        ("plain", 50.0),
        ("slow", 25.0),
        ("delayed", 10.0),
        ("custom", 12.5),
        ("css", 50.0),
        ("yoyo", 56.25),
        ("from", 4.0),
        ("by", 15.0),
        ("keyframes", 5.0),
        ("polyline", 3.0),
        ("bezier", 4.0),
        ("catmull rom", 4.0),
        ("spring", 95.957),
        ("offsets", 0.0),
        ("additive", 50.0),
        ("chained", 15.0),
        ("idle", 0.0),
        ("paused", 25.0),
        ("complete", 100.0),
        ("actor", 4.0),
        ("extra", 5.0),
        ("child", 0.0),
    ] {
        let found = position(world, named(name)).x;
        assert!((found - x).abs() < 0.01, "{name}: {found}");
    }
    assert_near(get::<Transform>(world, named("polyline")).rotation, FRAC_PI_2);
    assert_near(get::<Transform>(world, named("turn")).rotation.rem_euclid(TAU), TAU - 0.5);
    assert_eq!(get::<Sprite>(world, named("body")).tint.to_rgba8()[0], 99);
    let body = get::<Body>(world, named("body"));
    assert_eq!((body.lives, body.mass, body.velocity.z, body.wide.w), (4, 0.5, 0.5, 0.5));
    assert_near(body.attitude.angle_between(Quat::IDENTITY), 0.5);
    let states =
        Vec::from_iter(cast.tweens.iter().map(|&id| anim.tween(world, id).unwrap().state()));
    assert_eq!(states, [PlayState::Idle, PlayState::Paused, PlayState::Complete]);
    assert_eq!(anim.timeline(world, cast.timelines[0])?.time(), ms(500));
    assert_eq!(anim.timeline(world, cast.timelines[1])?.timeline().label("act")?, ms(300));

    let happened = |time, is_it: &dyn Fn(Event) -> bool| {
        anim.events().any(|event| event.time() == ms(time) && is_it(event))
    };
    assert!(happened(
        250,
        &|event| matches!(event, Event::Tween(event) if event.kind == TweenEventKind::Completed)
    ));
    assert!(happened(
        250,
        &|event| matches!(event, Event::Animator(event) if matches!(event.kind, AnimatorEventKind::StateChanged { .. }))
    ));
    assert!(happened(
        300,
        &|event| matches!(event, Event::Timeline(event) if event.kind == TimelineEventKind::Call("bang".into()))
    ));

    let art = &sheets[sheets.id("art")?];
    let (hero, machine) =
        (get::<Sprite>(world, named("hero")), get::<StateMachine>(world, named("hero")));
    assert_eq!(
        (Some(hero.frame), Some(hero.fade.frame), hero.fade.weight),
        (art.frame(3), art.frame(0), 0.25)
    );
    let brain = anim.machines().get(machine.machine()).ok_or("no machine")?;
    assert_eq!(machine.state(), Some(brain.state("go")?));
    assert_eq!(
        (machine.get(brain.param::<f32>("pace")?)?, machine.get(brain.param::<Vec2>("facing")?)?),
        (2.0, Vec2::Y)
    );
    assert!(
        machine.get(brain.param::<bool>("calm")?)? && machine.is_triggered(brain.param("hit")?)?
    );
    assert_eq!(Some(get::<Sprite>(world, named("actor")).frame), art.frame(2));

    // Five from the rate, three from the timeline and two from the marker.
    let dust = anim.emitter(world, named("actor"), "dust")?;
    assert_eq!(
        (dust.live_count(), dust.particles().map(|particle| particle.age).max()),
        (10, Some(ms(400)))
    );
    assert_eq!(world.get::<&ParallaxLayer>(named("sky"))?.drifted().x, 4.0);
    assert_eq!(anim.layer(world, named("extra"))?.def(), &LayerDef::tree(2.0));
    assert_eq!(
        (get::<Camera>(world, named("actor")).zoom, get::<Parent>(world, named("child"))),
        (2.0, Parent(named("extra")))
    );
    Ok(())
}

#[test]
fn the_stored_game_opens_whole() -> Outcome {
    check(include_bytes!("files/game.save"))
}

#[test]
fn the_same_game_saved_now_opens_whole() -> Outcome {
    check(&play()?)
}
