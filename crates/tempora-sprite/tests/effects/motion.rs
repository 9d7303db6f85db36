//! How a particle changes over its life.

use glam::{DVec2, dvec2, vec2};
use tempora_core::{Color, Ease, Time, ms, secs};
use tempora_sprite::{EmitterDef, Particle};

use crate::stage::{Stage, YEAR, assert_at, assert_near, def};

fn one_after(age: Time, change: impl FnOnce(&mut EmitterDef)) -> Particle {
    let (mut stage, entity) = Stage::with(def(|def| {
        def.lifetime = secs(4.0).into();
        change(def);
    }));
    stage.emitter(entity).burst(1).unwrap();
    stage.step(age);
    stage.live(entity)[0]
}

#[test]
fn drag_slows_a_particle_exponentially() {
    let particle = one_after(secs(1.0), |def| (def.speed, def.drag) = (100.0.into(), 2.0));
    assert_at(particle.position, vec2(43.233, 0.0));
}

#[test]
fn acceleration_makes_a_parabola() {
    let fall = |def: &mut EmitterDef| (def.speed, def.acceleration) = (5.0.into(), vec2(0.0, 10.0));
    assert_eq!(one_after(secs(2.0), fall).position, vec2(10.0, 20.0));
}

#[test]
fn motion_under_any_drag_matches_a_fine_integration() {
    const SUBSTEPS: u32 = 20_000;
    for drag in [1e-30, 1e-6, 0.01, 0.3, 0.49, 0.51, 2.0, 40.0] {
        for age in [ms(16), secs(1.0), secs(3.0)] {
            let (mut position, mut velocity) = (DVec2::ZERO, dvec2(100.0, 0.0));
            let dt = age.as_secs() / f64::from(SUBSTEPS);
            let pull = |velocity: DVec2| dvec2(-20.0, 90.0) - velocity * f64::from(drag);
            for _ in 0..SUBSTEPS {
                let midway = velocity + pull(velocity) * (dt / 2.0);
                (position, velocity) = (position + midway * dt, velocity + pull(midway) * dt);
            }
            let particle = one_after(age, |def| {
                (def.speed, def.acceleration, def.drag) = (100.0.into(), vec2(-20.0, 90.0), drag);
            });
            assert_at(particle.position, position.as_vec2());
        }
    }
}

#[test]
fn an_enormous_drag_holds_a_particle_still() {
    let particle = one_after(secs(3.0), |def| (def.speed, def.drag) = (100.0.into(), f32::MAX));
    assert_at(particle.position, vec2(0.0, 0.0));
}

#[test]
fn size_and_color_follow_their_own_eases_over_life() {
    let eased = |def: &mut EmitterDef| {
        (def.start_size, def.end_size) = (10.0.into(), Some(50.0.into()));
        (def.start_color, def.end_color) = (Color::BLACK, Some(Color::rgba(1.0, 0.0, 0.5, 0.0)));
        (def.size_ease, def.color_ease) = (Ease::QuadIn, Ease::QuadOut);
    };
    let (newborn, halfway) = (one_after(ms(0), eased), one_after(secs(2.0), eased));
    assert_eq!((newborn.size, newborn.color), (10.0, Color::BLACK));
    assert_eq!((halfway.size, halfway.color), (20.0, Color::rgba(0.75, 0.0, 0.375, 0.25)));
}

#[test]
fn without_end_values_size_and_color_stay() {
    let tint = Color::hex(0x3366cc);
    let particle =
        one_after(secs(3.0), |def| (def.start_size, def.start_color) = (3.3.into(), tint));
    assert_eq!((particle.size, particle.color), (3.3, tint));
}

#[test]
fn spin_turns_a_particle_from_its_first_angle() {
    let particle = one_after(secs(2.0), |def| (def.rotation, def.spin) = (1.0.into(), 4.0.into()));
    assert_near(particle.rotation, 9.0);
}

#[test]
fn a_particle_moves_as_smoothly_after_a_year_of_uptime() {
    let path = |uptime| {
        let (mut stage, entity) =
            Stage::with(def(|def| (def.speed, def.drag) = (100.0.into(), 2.0)));
        stage.step(uptime);
        stage.emitter(entity).burst(1).unwrap();
        [(); 30].map(|()| {
            stage.step(Time::frames(1, 60));
            stage.positions(entity)[0]
        })
    };
    assert_eq!(path(YEAR), path(Time::ZERO));
}
