//! What can be tweened, from where to where, and along which curve.

use glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use tempora_core::{Color, ColorSpace, Ease, FrameId, Time, ms};
use tempora_tween::{
    Registry, Stagger, StaggerOrigin, Turn, Tween, TweenError, TweenEventKind, field,
};

use crate::rig::{ANGLE, Body, FRAME, GLOW, Look, POSITION, Rig, TINT, X, Y, assert_near, slide};

#[test]
fn every_numeric_type_of_a_users_component_can_be_tweened() {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Everything(f32, f64, Vec2, Vec3, Vec4, u8, i64, FrameId);
    #[derive(Clone, Copy)]
    struct Spin(Quat);

    let mut rig = Rig::default();
    let it = rig.world.spawn((Everything::default(), Spin(Quat::IDENTITY)));
    let second = ms(1000);
    rig.start(Tween::to(it, field!(Everything, 0), 4.0, second));
    rig.start(Tween::to(it, field!(Everything, 1), 4e300, second));
    rig.start(Tween::to(it, field!(Everything, 2), vec2(4.0, 8.0), second));
    rig.start(Tween::to(it, field!(Everything, 3), vec3(4.0, 8.0, 12.0), second));
    rig.start(Tween::to(it, field!(Everything, 4), vec4(4.0, 8.0, 12.0, 16.0), second));
    rig.start(Tween::to(it, field!(Everything, 5), 200, second));
    rig.start(Tween::to(it, field!(Everything, 6), -(1 << 50), second));
    rig.start(Tween::to(it, field!(Everything, 7), FrameId(8), second));
    rig.start(Tween::to(it, field!(Spin, 0), Quat::from_rotation_z(2.0), second));
    rig.step(250);

    let (v2, v3, v4) = (vec2(1.0, 2.0), vec3(1.0, 2.0, 3.0), vec4(1.0, 2.0, 3.0, 4.0));
    let expected = Everything(1.0, 1e300, v2, v3, v4, 50, -(1 << 48), FrameId(2));
    assert_eq!(rig.get::<Everything>(it), expected);
    assert!(rig.get::<Spin>(it).0.abs_diff_eq(Quat::from_rotation_z(0.5), 1e-6));
}

#[test]
fn an_integer_shows_each_value_for_equal_times_and_the_last_only_on_completion() {
    let frames = |tween: fn(Tween) -> Tween, from, to| {
        let (mut rig, hero) = Rig::new();
        rig.start(tween(Tween::from_to(hero, FRAME, from, to, ms(700))));
        let first = rig.get::<Look>(hero).frame;
        let rest = (0..700).map(|_| rig.step(1).get::<Look>(hero).frame);
        std::iter::once(first).chain(rest).collect::<Vec<_>>()
    };
    let rising: Vec<_> = (0..=700).map(|millis| 2 + millis / 100).collect();
    assert_eq!(frames(|once| once, 2, 9), rising);
    assert_eq!(frames(|once| once, 9, 2), Vec::from_iter(rising.iter().map(|frame| 11 - frame)));
    assert_eq!(frames(Tween::forever, 2, 9)[699..], [8, 2]);
}

#[test]
fn an_integer_that_overshoots_saturates() {
    #[derive(Clone, Copy)]
    struct Level(u8);
    let mut rig = Rig::default();
    let it = rig.world.spawn((Level(0),));
    rig.start(Tween::to(it, field!(Level, 0), 250, ms(1000)).ease(Ease::BackOut));
    assert_eq!([600, 400].map(|millis| rig.step(millis).get::<Level>(it).0), [255, 250]);
}

#[test]
fn one_tween_writes_several_components_and_completes_once() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(
        slide(hero, 100.0, 100).and_from_to(GLOW, 4.0, 8.0).and_from(Y, 40.0).and_by(FRAME, 8),
    );
    let look: Look = rig.step(25).get(hero);
    assert_eq!((rig.position(hero), look.glow, look.frame), (vec2(25.0, 30.0), 5.0, 2));
    let ends = [(0.0, TweenEventKind::Started), (100.0, TweenEventKind::Completed)];
    assert_eq!(rig.step(500).history(id), ends);
}

#[test]
fn to_from_and_by_are_measured_from_the_value_found() {
    let trace = |make: fn(hecs::Entity) -> Tween| {
        let (mut rig, hero) = Rig::new();
        rig.set_x(hero, 20.0);
        rig.start(make(hero));
        (rig.x(hero), rig.xs(hero, [25, 75]))
    };
    assert_eq!(trace(|e| Tween::to(e, X, 60.0, ms(100))), (20.0, [30.0, 60.0]));
    assert_eq!(trace(|e| Tween::from(e, X, 60.0, ms(100))), (60.0, [50.0, 20.0]));
    assert_eq!(trace(|e| Tween::from_to(e, X, 4.0, 8.0, ms(100))), (4.0, [5.0, 8.0]));
    assert_eq!(trace(|e| Tween::by(e, X, 60.0, ms(100))), (20.0, [35.0, 80.0]));
}

#[test]
fn a_relative_tween_adds_up_over_plays_only_if_asked() {
    let (mut rig, repeats) = Rig::new();
    let adds = rig.spawn();
    rig.start(Tween::by(repeats, X, 10.0, ms(100)).plays(3));
    rig.start(Tween::by(adds, X, 10.0, ms(100)).plays(3).accumulate());
    assert_eq!((rig.step(250).x(repeats), rig.x(adds)), (5.0, 25.0));
    assert_eq!((rig.step(250).x(repeats), rig.x(adds)), (10.0, 30.0));
}

#[test]
fn start_values_are_read_after_the_delay() {
    let (mut rig, hero) = Rig::new();
    rig.start(slide(hero, 100.0, 100).delay(ms(100)));
    rig.step(99).set_x(hero, 60.0);
    assert_eq!(rig.xs(hero, [0, 51]), [60.0, 80.0]);
}

#[test]
fn a_tween_ends_exactly_on_its_value_wherever_it_began() {
    for start in [1e8, f32::MIN, f32::INFINITY, f32::NAN] {
        // One that would start from a value that is not finite is refused, unless it reads that later.
        for delay in i64::from(!start.is_finite())..2 {
            let (mut rig, hero) = Rig::new();
            rig.set_x(hero, start);
            rig.start(slide(hero, 1.0, 100).delay(ms(delay)).ease(Ease::ElasticOut));
            assert_eq!(rig.step(70).step(70).x(hero), 1.0, "from {start}");
        }
    }
}

#[test]
fn lanes_and_scalar_code_follow_every_ease_to_the_same_bits() {
    let mut registry = Registry::new();
    let custom = registry.add_ease("root", f32::sqrt);
    let css = ["cubic-bezier(0.3, -0.5, 0.6, 1.4)", "steps(4)"].map(|s| registry.ease(s).unwrap());
    for ease in Ease::ALL.into_iter().chain(css).chain([custom]) {
        let (mut rig, hero) = Rig::new();
        let tween = |field| Tween::to(hero, field, 1.0, ms(1000)).ease(ease);
        rig.start(tween(X));
        rig.start(tween(Y).report_updates());
        for step in 1..=16 {
            let position = rig.step_by(Time::frames(1, 16)).position(hero);
            assert_eq!(position.x, position.y, "{ease}");
            assert_near(position.x, ease.apply(step as f32 / 16.0), 1e-6);
        }
    }
}

#[test]
fn hundreds_of_different_eases_on_one_field_all_run() {
    let mut rig = Rig::default();
    let ease = |index: usize| Ease::cubic_bezier(0.3, index as f32 / 300.0, 0.7, 1.0).unwrap();
    let crowd = rig.crowd(300);
    for (index, &entity) in crowd.iter().enumerate() {
        rig.start(slide(entity, 1.0, 100).ease(ease(index)));
    }
    rig.step(25);
    for (index, &entity) in crowd.iter().enumerate() {
        assert_near(rig.x(entity), ease(index).apply(0.25), 1e-6);
    }
}

#[test]
fn overshoot_is_not_clamped() {
    let (mut rig, hero) = Rig::new();
    rig.start(Tween::to(hero, TINT, Color::WHITE, ms(1000)).ease(Ease::BackOut));
    assert!(rig.step(600).get::<Look>(hero).tint.to_array()[0] > 1.05);
}

#[test]
fn angles_go_the_way_that_is_asked() {
    let halfway = |from: f32, to: f32, turn| {
        let (mut rig, hero) = Rig::new();
        let (from, to) = (from.to_radians(), to.to_radians());
        rig.start(Tween::from_to(hero, ANGLE, from, to, ms(100)).turn(turn));
        let halfway = rig.step(50).get::<Body>(hero).angle.to_degrees().round().rem_euclid(360.0);
        assert_eq!(rig.step(50).get::<Body>(hero).angle, to);
        halfway
    };
    let turns = [Turn::default(), Turn::Shortest, Turn::Clockwise, Turn::Anticlockwise];
    assert_eq!(turns.map(|turn| halfway(350.0, 10.0, turn)), [180.0, 0.0, 0.0, 180.0]);
    assert_eq!(turns.map(|turn| halfway(10.0, 350.0, turn)), [180.0, 0.0, 180.0, 0.0]);
    assert_eq!(turns.map(|turn| halfway(30.0, 390.0, turn)), [210.0, 30.0, 30.0, 30.0]);
}

#[test]
fn by_two_turns_turns_twice() {
    let (mut rig, hero) = Rig::new();
    rig.start(Tween::by(hero, ANGLE, 720_f32.to_radians(), ms(100)).turn(Turn::Shortest));
    let angles = [25, 75].map(|millis| rig.step(millis).get::<Body>(hero).angle.to_degrees());
    assert_eq!(angles.map(f32::round), [180.0, 720.0]);
}

#[test]
fn colours_mix_in_the_space_that_is_asked() {
    let spaces = [(ColorSpace::default(), 128), (ColorSpace::Linear, 188), (ColorSpace::Oklab, 99)];
    for (space, grey) in spaces {
        let (mut rig, hero) = Rig::new();
        rig.start(Tween::to(hero, TINT, Color::WHITE, ms(100)).color_space(space));
        assert_eq!(rig.step(50).get::<Look>(hero).tint.to_rgba8(), [grey, grey, grey, 255]);
        assert_eq!(rig.step(50).get::<Look>(hero).tint, Color::WHITE);
    }
}

/// When each of `count` targets starts, in milliseconds.
fn starts(count: usize, stagger: Stagger) -> Vec<f64> {
    let mut rig = Rig::default();
    let tween = slide(rig.crowd(count), 1.0, 10).delay(ms(1000)).stagger(stagger);
    let ids = rig.tweens.start_each(&mut rig.world, &rig.clocks, tween).unwrap();
    rig.step(5000);
    ids.iter().map(|&id| rig.history(id)[0].0.round() - 1000.0).collect()
}

#[test]
fn a_stagger_spreads_starts_from_its_origin() {
    let from = |origin| Stagger::new(ms(100)).origin(origin);
    assert_eq!(starts(4, ms(100).into()), [0.0, 100.0, 200.0, 300.0]);
    assert_eq!(starts(4, from(StaggerOrigin::Last)), [300.0, 200.0, 100.0, 0.0]);
    assert_eq!(starts(4, from(StaggerOrigin::Center)), [100.0, 0.0, 0.0, 100.0]);
    assert_eq!(starts(4, from(StaggerOrigin::Index(1))), [100.0, 0.0, 100.0, 200.0]);
    let ripple = [141.0, 100.0, 141.0, 100.0, 0.0, 100.0, 141.0, 100.0, 141.0];
    assert_eq!(starts(9, from(StaggerOrigin::Center).columns(3)), ripple);
    assert_eq!(starts(0, from(StaggerOrigin::Center).columns(3)), []);
}

#[test]
fn a_random_stagger_is_a_shuffle_fixed_by_its_seed() {
    let shuffled = |seed| starts(12, Stagger::new(ms(100)).origin(StaggerOrigin::Random(seed)));
    assert_eq!(shuffled(1), shuffled(1));
    assert_ne!(shuffled(1), shuffled(2));
    let mut sorted = shuffled(1);
    sorted.sort_by(f64::total_cmp);
    assert_eq!(sorted, starts(12, ms(100).into()));
}

#[test]
fn a_registry_finds_fields_by_name_and_suggests_the_nearest() {
    let mut registry = Registry::new();
    registry.add_field(POSITION).add_field(GLOW);
    let found = registry.field("Body.position").unwrap();
    assert_eq!((found.typed::<Vec2>(), found.typed::<f32>()), (Some(POSITION), None));
    assert!(registry.field("Look.glw").unwrap_err().to_string().contains("Look.glow"));
}

#[test]
fn a_rotation_by_is_about_its_own_axes_and_takes_the_shorter_arc() {
    #[derive(Clone, Copy)]
    struct Spin(Quat);
    let (mut rig, start) = (Rig::default(), Quat::from_rotation_x(1.0));
    for (angle, halfway) in [(1.0, 0.5), (std::f32::consts::TAU - 1.0, -0.5)] {
        let it = rig.world.spawn((Spin(start),));
        rig.start(Tween::by(it, field!(Spin, 0), Quat::from_rotation_z(angle), ms(100)));
        let found = rig.step(50).get::<Spin>(it).0;
        assert_near(found.dot(start * Quat::from_rotation_z(halfway)).abs(), 1.0, 1e-6);
    }
}

#[test]
fn a_zero_quaternion_is_refused() {
    struct Spin(Quat);
    let (spin, zero, time) = (field!(Spin, 0), Quat::from_array([0.0; 4]), ms(100));
    let Rig { mut world, clocks, mut tweens, .. } = Rig::default();
    let [sound, unset] = [Quat::IDENTITY, zero].map(|value| world.spawn((Spin(value),)));
    let mut start = |tween| tweens.start(&mut world, &clocks, tween).map(drop);
    for tween in [
        Tween::to(sound, spin, zero, time),
        Tween::by(sound, spin, zero, time),
        Tween::from_to(sound, spin, zero, Quat::IDENTITY, time),
    ] {
        assert_eq!(start(tween), Err(TweenError::ZeroQuaternion(spin.name())));
    }
    let from_unset = Tween::to(unset, spin, Quat::IDENTITY, time);
    assert_eq!(start(from_unset), Err(TweenError::NoStartValue(spin.name())));
    assert_eq!(start(Tween::from_to(unset, spin, Quat::IDENTITY, Quat::IDENTITY, time)), Ok(()));
}
