//! Springs, keyframes and paths.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use tempora_core::{Ease, ms};
use tempora_tween::{Keyframe, Path, Spring, Tween};

use crate::rig::{ANGLE, Body, POSITION, Rig, X, assert_near};

fn critical() -> Spring {
    Spring::new(100.0, 20.0).unwrap()
}

#[test]
fn a_critically_damped_spring_is_the_same_at_any_step_size() {
    for millis in [1, 20, 100] {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(Tween::spring(hero, X, 100.0, critical()));
        let run = |rig: &mut Rig, span| (0..span / millis).for_each(|_| _ = rig.step(millis));
        run(&mut rig, 100);
        assert_near(rig.x(hero), 26.424, 1e-3);
        assert_near(rig.control(id).velocity().unwrap(), 367.88, 1e-2);
        run(&mut rig, 400);
        assert_near(rig.x(hero), 95.957, 1e-3);
        assert_eq!((rig.step(1000).x(hero), rig.tweens.contains(id)), (100.0, false));
    }
}

#[test]
fn springs_agree_with_a_fine_simulation() {
    let by_look = [-0.5, 0.0, 0.6].map(|bounce| Spring::with_bounce(ms(500), bounce).unwrap());
    for spring in by_look.into_iter().chain([Spring::new(170.0, 5.0).unwrap()]) {
        let (mut rig, hero) = Rig::new();
        rig.start(Tween::spring(hero, X, 100.0, spring));
        let (mut x, mut velocity, dt) = (0.0, 0.0, 1e-5);
        for _ in 0..10 {
            for _ in 0..5000 {
                velocity += (spring.stiffness() * (100.0 - x) - spring.damping() * velocity) * dt;
                x += velocity * dt;
            }
            assert_near(rig.step(50).x(hero), x as f32, 0.02);
        }
    }
}

#[test]
fn only_a_spring_with_bounce_overshoots() {
    let peak = |bounce| {
        let (mut rig, hero) = Rig::new();
        rig.start(Tween::spring(hero, X, 100.0, Spring::with_bounce(ms(300), bounce).unwrap()));
        rig.xs(hero, [10; 100]).into_iter().fold(0.0, f32::max)
    };
    assert_eq!(peak(0.0), 100.0);
    assert_near(peak(0.5), 116.3, 0.1);
}

#[test]
fn a_new_goal_keeps_the_velocity_however_it_is_given() {
    let pull = |hero, goal| Tween::spring(hero, X, goal, critical());
    for way in ["retarget", "new spring", "delayed spring"] {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(pull(hero, 100.0));
        match way {
            "retarget" => rig.step(100).control(id).retarget(0.0_f32).unwrap(),
            "new spring" => _ = rig.step(100).start(pull(hero, 0.0)),
            _ => _ = rig.start(pull(hero, 0.0).delay(ms(100))),
        }
        // By superposition: the first spring at 0.2 s, less the same spring at 0.1 s.
        assert_near(rig.step_by(ms(200) - rig.clocks.host_now()).x(hero), 59.399 - 26.424, 2e-3);
    }
}

#[test]
fn a_kept_spring_at_rest_wakes_for_a_new_goal() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(Tween::spring(hero, X, 100.0, critical()).kept());
    rig.step(5000).control(id).retarget(200.0_f32).unwrap();
    assert_near(rig.step(100).x(hero), 126.424, 1e-3);
}

#[test]
fn each_keyframe_segment_has_its_own_ease() {
    let (mut rig, hero) = Rig::new();
    rig.set_x(hero, 20.0);
    let keys = [
        Keyframe::new(100.0, ms(100)),
        Keyframe::new(200.0, ms(200)).ease(Ease::QuadIn),
        Keyframe::new(-8.0, ms(0)),
        Keyframe::new(0.0, ms(100)),
    ];
    rig.start(Tween::keyframes(hero, X, keys));
    assert_eq!(rig.xs(hero, [50, 50, 100, 100, 50, 50]), [60.0, 100.0, 125.0, -8.0, -4.0, 0.0]);
}

#[test]
fn curves_are_followed_at_constant_speed_from_end_to_end() {
    let points = [Vec2::ZERO, vec2(60.0, 0.0), vec2(200.0, 30.0), vec2(220.0, 200.0)];
    for path in [Path::bezier(&points).unwrap(), Path::catmull_rom(&points).unwrap()] {
        let (mut rig, hero) = Rig::new();
        rig.start(Tween::along(hero, POSITION, &path, ms(1000)));
        for _ in 0..200 {
            let stride = rig.position(hero).distance(rig.step(5).position(hero));
            assert_near(stride / (path.length() / 200.0), 1.0, 0.01);
        }
        assert_eq!(rig.position(hero), points[3]);
    }
}

#[test]
fn a_catmull_rom_path_passes_through_its_points() {
    let points = [Vec2::ZERO, vec2(50.0, 80.0), vec2(100.0, 0.0)];
    assert!(Path::catmull_rom(&points).unwrap().point(0.5).abs_diff_eq(points[1], 1e-3));
}

#[test]
fn a_tween_can_face_along_its_path() {
    let (mut rig, hero) = Rig::new();
    let corner = [Vec2::ZERO, vec2(30.0, 0.0), vec2(30.0, 0.0), vec2(30.0, 10.0)];
    rig.start(
        Tween::along(hero, POSITION, &Path::polyline(&corner).unwrap(), ms(400)).facing(ANGLE),
    );
    assert_eq!(rig.step(200).get::<Body>(hero), Body { position: vec2(20.0, 0.0), angle: 0.0 });
    let turned = Body { position: vec2(30.0, 5.0), angle: FRAC_PI_2 };
    assert_eq!(rig.step(150).get::<Body>(hero), turned);
}
