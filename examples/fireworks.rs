//! Fireworks, with over 200,000 particles alive in more than a thousand emitters.
//!
//! A rocket's embers are its children, and each leaves a trail of sparks. One timeline lifts the
//! rocket, throws the embers outwards and lets them all sink.

use std::f32::consts::TAU;
use std::sync::Arc;

use tempora::prelude::*;
use tempora::schedule::FixedSteps;
use tempora::window::{BoxError, Button, Stage};
use tempora::{Emitter, Emitters, TimelineEvent, despawn_tree};
use tempora_examples::palette::{BRIGHT, GOLD};
use tempora_examples::scenery::add_layers;
use tempora_examples::{Art, Demo, hud};

/// The time between launches.
const INTERVAL: Time = ms(300);
const EMBERS: usize = 110;
const CLIMB: Time = ms(900);
const BURN: Time = ms(1400);
const LONGEST_GLOW: Time = ms(2000);

fn main() -> Result<(), BoxError> {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(8));
    let art = Art::install(&mut stage)?;
    add_layers(&mut stage, Color::hex(0x161a38))?;

    // Begin in the middle of the show.
    for _ in 0..15 {
        launch(&mut stage, &art, None, &mut rng)?;
        for _ in 0..6 {
            stage.animations.step(&mut stage.world, ms(50))?;
        }
    }

    let mut launches = FixedSteps::new(INTERVAL)?;
    let demo = Demo::new("Fireworks", "Click: launch a rocket");
    demo.pointer(|_| vec2(-40., -60.)).tap(Button::Left, [80]).run(&mut stage, |stage| {
        for _ in 0..launches.advance(stage.dt)? {
            launch(stage, &art, None, &mut rng)?;
        }
        if stage.input.pressed(Button::Left) {
            launch(stage, &art, stage.pointer_in_world(), &mut rng)?;
        }
        let emitters = stage.world.query_mut::<&Emitters>().into_iter().flat_map(Emitters::iter);
        let alive: usize = emitters.map(Emitter::live_count).sum();
        hud::statistics(stage, &format!("particles {alive:>8}"));
        Ok(())
    })
}

/// Sends a rocket to `aim`, or to anywhere in the sky.
fn launch(stage: &mut Stage, art: &Art, aim: Option<Vec2>, rng: &mut Rng) -> Result<(), BoxError> {
    let Stage { world, animations: anim, .. } = stage;
    let aim = aim.unwrap_or_else(|| vec2(rng.between(-270., 270.), rng.between(-110., 20.)));
    let rocket = world.spawn((Transform::at(vec2(aim.x * 0.7, 170.)),));
    anim.add_emitter(world, rocket, "sparks", sparks(art, GOLD, ms(500))?)?.play();

    let (size, color) = (rng.between(55., 110.), rng.pick(&BRIGHT).copied().unwrap_or(GOLD));
    let trail = Arc::new(sparks(art, color, LONGEST_GLOW)?);
    let mut bloom = TimelineDef::parallel().default_duration(BURN);
    let embers = [(); EMBERS].map(|()| world.spawn((Transform::IDENTITY, Parent(rocket))));
    for ember in embers {
        anim.add_emitter(world, ember, "sparks", Arc::clone(&trail))?;
        // A point of a sphere, seen from the side.
        let towards_us = rng.unit();
        let radius = size * (1. - towards_us * towards_us).sqrt();
        let end = Vec2::from_angle(rng.between(0., TAU)) * radius;
        bloom = bloom.then(Tween::to(ember, Transform::POSITION, end, None).ease(Ease::QuadOut));
    }

    let flight = TimelineDef::new()
        .then(Tween::to(rocket, Transform::POSITION, aim, CLIMB).ease(Ease::QuadOut))
        .call("burst")
        .then(bloom.then(Tween::by(rocket, Transform::Y, 26., None).ease(Ease::QuadIn)))
        .call("burn out")
        .wait(LONGEST_GLOW)
        .build()?;
    let flight = anim.start_timeline(world, flight)?;
    anim.on(world, flight, move |event, anim, world| {
        if let Err(error) = follow_flight(event, anim, world, rocket, &embers) {
            eprintln!("{error}");
        }
    });
    Ok(())
}

fn follow_flight(
    event: &TimelineEvent,
    anim: &mut Animations,
    world: &mut World,
    rocket: Entity,
    embers: &[Entity],
) -> Result<(), BoxError> {
    match &event.kind {
        TimelineEventKind::Call(name) if *name == "burst" => {
            anim.emitter(world, rocket, "sparks")?.stop();
            for &ember in embers {
                anim.emitter(world, ember, "sparks")?.play();
            }
        }
        TimelineEventKind::Call(name) if *name == "burn out" => {
            for &ember in embers {
                anim.emitter(world, ember, "sparks")?.stop();
            }
        }
        TimelineEventKind::Completed => {
            despawn_tree(world, rocket)?;
        }
        _ => {}
    }
    Ok(())
}

fn sparks(art: &Art, color: Color, longest_life: Time) -> Result<EmitterDef, BoxError> {
    let mut sparks = art.emitter("square")?;
    sparks.autoplay = false;
    sparks.rate = 360.;
    sparks.capacity = 512;
    sparks.spread = TAU;
    sparks.speed = (0.0..=2.5).into();
    sparks.acceleration = vec2(0., 9.);
    sparks.lifetime = (ms(400)..=longest_life).into();
    sparks.start_size = (0.6..=1.0).into();
    sparks.end_size = Some(0.3.into());
    sparks.start_color = color.with_alpha(0.7);
    sparks.end_color = Some(color.with_alpha(0.));
    sparks.color_ease = Ease::QuadOut;
    sparks.blend = Blend::Add;
    Ok(sparks)
}
