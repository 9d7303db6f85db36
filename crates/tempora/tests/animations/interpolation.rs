use std::f32::consts::PI;

use tempora::prelude::*;
use tempora::schedule::FixedSteps;
use tempora::{Interpolator, LayerDef, ParallaxLayer};

use crate::trees::{CAMERA, dot, drawn};
use crate::{scene, x_of};

#[test]
fn sixty_steps_are_drawn_evenly_at_144_hz_and_the_checksum_is_untouched() {
    let (mut world, mut anim, tweened) = scene();
    anim.start(&mut world, Tween::by(tweened, Transform::X, 144.0, secs(1.0))).unwrap();
    let walker = world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0))));
    let camera = world.spawn((CAMERA,));
    anim.start(&mut world, Tween::by(camera, Camera::POSITION, vec2(144.0, 0.0), secs(1.0)))
        .unwrap();
    let mut sparks = EmitterDef::new([FrameId(0)]);
    sparks.speed = 144.0.into();
    anim.spawn_burst(&mut world, sparks, 1, Color::WHITE).unwrap();
    let mut clouds = LayerDef::tree(1.0);
    clouds.drift = vec2(144.0, 0.0);
    let sky = world.spawn((Transform::IDENTITY,));
    anim.add_layer(&mut world, &dot(), sky, clouds).unwrap();

    let (step, mut interpolator) = (Time::frames(1, 60), Interpolator::new());
    let mut clock = FixedSteps::new(step).unwrap();
    for frame in 1..100 {
        for _ in 0..clock.advance(Time::frames(1, 144)).unwrap() {
            interpolator.record(&mut world);
            world.get::<&mut Transform>(walker).unwrap().position.x += 2.4;
            anim.step(&mut world, step).unwrap();
        }
        let checksum = anim.checksum(&world);
        let mut shown = interpolator.interpolate(&mut world, clock.alpha());
        let mut xs =
            Vec::from_iter(drawn(&mut shown, &CAMERA).iter().map(|it| it.bounds().center().x));
        xs.push(shown.get::<&Camera>(camera).unwrap().position.x);
        xs.push(shown.get::<&ParallaxLayer>(sky).unwrap().drifted().x as f32);
        drop(shown);
        // Each goes a pixel a frame, one step behind the game.
        let expected = (frame as f32 - 2.4).max(0.0);
        assert!(xs.len() == 5 && xs.iter().all(|x| (x - expected).abs() < 0.01), "{frame}: {xs:?}");
        assert_eq!(anim.checksum(&world), checksum);
    }
}

#[test]
fn a_particle_is_not_drawn_before_its_birth() {
    let (mut world, mut anim, mut interpolator) =
        (World::new(), Animations::new(), Interpolator::new());
    let (torch, mut flame) = (world.spawn((Transform::IDENTITY,)), EmitterDef::new([FrameId(0)]));
    flame.rate = 100.0;
    anim.add_emitter(&mut world, torch, "flame", flame).unwrap();
    interpolator.record(&mut world);
    anim.step(&mut world, ms(100)).unwrap();
    let counts = [0.35, -1.0, 0.75, f32::NAN]
        .map(|alpha| drawn(&mut interpolator.interpolate(&mut world, alpha), &CAMERA).len());
    assert_eq!(counts, [3, 0, 7, 10]);
}

#[test]
fn jumps_flips_wraps_and_reused_ids_are_not_swept_through() {
    let (mut world, _, jumper) = scene();
    let turner = world.spawn((Transform::IDENTITY.with_rotation(PI - 0.1),));
    let dead = world.spawn((Transform::IDENTITY,));
    let mut interpolator = Interpolator::new();
    interpolator.record(&mut world);

    let far = Transform::at(vec2(500.0, 0.0));
    world.insert_one(jumper, far).unwrap();
    interpolator.teleport(jumper);
    let turned = Transform::IDENTITY.with_rotation(0.1 - PI).with_scale(vec2(-1.0, 3.0));
    world.insert_one(turner, turned).unwrap();
    world.despawn(dead).unwrap();
    let newcomer = world.spawn((far,));
    assert_eq!(newcomer.id(), dead.id());

    let shown = interpolator.interpolate(&mut world, 0.5);
    assert_eq!([jumper, newcomer].map(|it| x_of(&shown, it)), [500.0; 2]);
    let Transform { rotation, scale, .. } = *shown.get::<&Transform>(turner).unwrap();
    assert!((rotation.abs() - PI).abs() < 1e-5 && scale == vec2(-1.0, 2.0));
}

#[test]
fn particles_advance_evenly_through_a_burst_and_their_entitys_death() {
    for is_burst in [true, false] {
        let (mut world, mut anim, mut interpolator) =
            (World::new(), Animations::new(), Interpolator::new());
        let mut spark = EmitterDef::new([FrameId(0)]);
        (spark.speed, spark.direction, spark.spread) = (200.0.into(), 0.0, 0.0);
        (spark.rate, spark.linger) = (0.0, true);
        let torch = world.spawn((Transform::IDENTITY,));
        let mut places = Vec::new();
        for step in 0..3 {
            match step {
                0 if !is_burst => {
                    anim.add_emitter(&mut world, torch, "s", spark.clone())
                        .unwrap()
                        .burst(1)
                        .unwrap();
                    interpolator.record(&mut world);
                }
                0 => {
                    interpolator.record(&mut world);
                    anim.spawn_burst(&mut world, spark.clone(), 1, Color::WHITE).unwrap();
                }
                _ => interpolator.record(&mut world),
            }
            anim.step(&mut world, ms(100)).unwrap();
            if step == 1 {
                tempora::despawn_tree(&mut world, torch).unwrap();
            }
            places.extend([0.0, 0.5].map(|alpha| {
                let quads = drawn(&mut interpolator.interpolate(&mut world, alpha), &CAMERA);
                quads[0].bounds().center().x.round()
            }));
        }
        assert_eq!(places, [0.0, 10.0, 20.0, 30.0, 40.0, 50.0], "{is_burst}");
    }
}

#[test]
fn a_ribbon_leaves_no_streak_when_its_entitys_parent_jumps() {
    let (mut world, mut anim, mut interpolator) =
        (World::new(), Animations::new(), Interpolator::new());
    let hero = world.spawn((Transform::IDENTITY,));
    let sword = world.spawn((Transform::IDENTITY, Parent(hero)));
    let mut trail = EmitterDef::new([FrameId(0)]);
    (trail.rate, trail.ribbon) = (200.0, true);
    anim.add_emitter(&mut world, sword, "trail", trail).unwrap();
    let mut step_to = |x, jumps| {
        interpolator.record(&mut world);
        world.get::<&mut Transform>(hero).unwrap().position.x = x;
        if jumps {
            interpolator.teleport(hero);
            anim.emitter(&mut world, sword, "trail").unwrap().teleport();
        }
        anim.step(&mut world, ms(20)).unwrap();
        let quads = drawn(&mut interpolator.interpolate(&mut world, 0.6), &CAMERA);
        quads.iter().map(|quad| quad.bounds().max.x.round()).fold(0.0, f32::max)
    };
    assert_eq!(step_to(20.0, false), 12.0);
    assert_eq!(step_to(400.0, true), 20.0);
}
