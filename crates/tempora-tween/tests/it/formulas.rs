//! The kernels against plain formulas in double precision, which serve as their oracle.

use glam::{DVec2, DVec4, Quat, Vec3, vec2};
use tempora_core::{Color, ColorSpace, Ease, Rng, Time, ms, secs};
use tempora_tween::{Path, Spring, Tween, field};

use crate::random::pick;
use crate::rig::{ANGLE, Body, Look, POSITION, Rig, TINT, X, YEAR};

/// The share of a motion's size by which a kernel may differ from its formula.
const TOLERANCE: f64 = 1e-5;
const SIZES: [f32; 5] = [1e-30, 1e-3, 1.0, 1e4, 1e37];

#[track_caller]
fn assert_agrees(actual: f64, expected: f64, size: f64, seed: u64) {
    let error = (actual - expected).abs() / size;
    assert!(error <= TOLERANCE, "seed {seed}: {actual} is not {expected}, by {error} of {size}");
}

/// The displacement and velocity of a spring, `seconds` after it had the given ones.
fn spring_after(spring: Spring, [displacement, velocity]: [f64; 2], seconds: f64) -> [f64; 2] {
    let (stiffness, decay) = (spring.stiffness(), spring.damping() / 2.0);
    let spread = decay * decay - stiffness;
    let (rate, envelope) = (spread.abs().sqrt(), libm::exp(-decay * seconds));
    // The two solutions: one that starts at 1 with no slope of its own, and one at 0 with slope 1.
    let (even, odd) = if spread.abs() < 1e-10 * stiffness {
        (envelope, envelope * seconds)
    } else if spread < 0.0 {
        let (sin, cos) = libm::sincos(rate * seconds);
        (envelope * cos, envelope * sin / rate)
    } else {
        let slow = libm::exp(-stiffness / (decay + rate) * seconds);
        let fast = libm::exp(-(decay + rate) * seconds);
        ((slow + fast) / 2.0, (slow - fast) / (2.0 * rate))
    };
    [
        displacement * (even + decay * odd) + velocity * odd,
        velocity * (even - decay * odd) - displacement * (stiffness * odd),
    ]
}

fn any_spring(rng: &mut Rng) -> Spring {
    let stiffness: f64 = pick(rng, &[1e-6, 0.01, 170.0, 1e5, 1e10]);
    let ratio = pick(rng, &[1e-3, 0.3, 0.999_999, 1.0, 1.000_001, 1.01, 3.0, 1e3]);
    Spring::new(stiffness, 2.0 * ratio * stiffness.sqrt()).unwrap()
}

/// A share of `time` that is often tiny.
fn part_of(rng: &mut Rng, time: Time) -> Time {
    secs(time.as_secs() * f64::from(rng.unit()) * pick(rng, &[1e-6, 1e-3, 0.05, 0.3]))
}

#[test]
fn springs_agree_at_any_stiffness_size_and_age() {
    struct Precise(f64);
    for seed in 0..600 {
        let (rng, (mut rig, entity)) = (&mut Rng::new(seed), Rig::new());
        let (spring, size) = (any_spring(rng), pick(rng, &SIZES));
        let (from, goal) = (size * rng.between(-1.0, -0.1), size * rng.unit());
        let scale = pick(rng, &[1e-250, 1.0, 1e250]);
        rig.world.insert_one(entity, Precise(f64::from(from) * scale)).unwrap();
        rig.step_by(YEAR * pick(rng, &[0, 10])).set_x(entity, from);
        rig.start(Tween::spring(entity, X, goal, spring));
        rig.start(Tween::spring(entity, field!(Precise, 0), f64::from(goal) * scale, spring));

        let (mut elapsed, distance) = (Time::ZERO, f64::from(from) - f64::from(goal));
        for _ in 0..3 {
            let dt = part_of(rng, spring.settling_time());
            elapsed += dt;
            let expected =
                f64::from(goal) + spring_after(spring, [distance, 0.0], elapsed.as_secs())[0];
            assert_agrees(rig.step_by(dt).x(entity).into(), expected, distance.abs(), seed);
            let precise = rig.world.get::<&Precise>(entity).unwrap().0;
            assert_agrees(precise / scale, expected, distance.abs(), seed);
        }
    }
}

#[test]
fn retargeted_springs_carry_their_velocity() {
    for seed in 0..400 {
        let (rng, (mut rig, entity)) = (&mut Rng::new(seed), Rig::new());
        let (spring, size) = (any_spring(rng), pick(rng, &SIZES[..4]));
        let mut goal = size;
        let id = rig.start(Tween::spring(entity, X, goal, spring));
        let mut state = [-f64::from(goal), 0.0];
        for _ in 0..3 {
            let dt =
                part_of(rng, spring.settling_time()).min(secs(1.0 / spring.stiffness().sqrt()));
            state = spring_after(spring, state, dt.as_secs());
            let expected = f64::from(goal) + state[0];
            assert_agrees(rig.step_by(dt).x(entity).into(), expected, size.into(), seed);
            goal = size * rng.between(-1.0, 1.0);
            state[0] = expected - f64::from(goal);
            rig.control(id).retarget(goal).unwrap();
        }
    }
}

/// A point and its direction, a share `t` of the way along some Bézier curves, each cut into 256 chords.
fn along_curves(points: &[DVec2], t: f64) -> (DVec2, DVec2) {
    let at = |chords: f64| {
        let curve = ((chords / 256.0) as usize).min(points.len() / 3 - 1);
        let (t, p) = (chords / 256.0 - curve as f64, &points[3 * curve..]);
        let [a, b, c] = [0, 1, 2].map(|index| p[index].lerp(p[index + 1], t));
        let (near, far) = (a.lerp(b, t), b.lerp(c, t));
        (near.lerp(far, t), far - near)
    };
    let chord_length = |chord: usize| at(chord as f64).0.distance(at(chord as f64 + 1.0).0);
    let chords = points.len() / 3 * 256;
    let (mut left, mut chord) = (t * (0..chords).map(chord_length).sum::<f64>(), 0);
    while chord + 1 < chords && chord_length(chord) < left {
        left -= chord_length(chord);
        chord += 1;
    }
    at(chord as f64 + left / chord_length(chord))
}

#[test]
fn paths_agree_at_any_size_and_duration() {
    for seed in 0..100 {
        let (rng, (mut rig, entity)) = (&mut Rng::new(seed), Rig::new());
        let size = pick(rng, &SIZES);
        // Each goes further to the right, so that there is no cusp, where a heading means nothing.
        let points = Vec::from_iter(
            (0..7).map(|n| vec2(n as f32 + rng.unit(), 6.0 * rng.unit()) / 7.0 * size),
        );
        let (path, duration) =
            (Path::bezier(&points).unwrap(), pick(rng, &[ms(100), secs(90.0), YEAR]));
        rig.start(Tween::along(entity, POSITION, &path, duration).facing(ANGLE));
        let precise = Vec::from_iter(points.iter().map(|point| point.as_dvec2()));
        for seventh in 1..=7 {
            let dt = Time::from_ticks(duration.ticks() / 7);
            let Body { position, angle } = rig.step_by(dt).get(entity);
            let (point, direction) = along_curves(&precise, f64::from(seventh) / 7.0);
            assert_agrees(position.as_dvec2().distance(point), 0.0, size.into(), seed);
            assert_agrees(angle.into(), libm::atan2(direction.y, direction.x), 3.0, seed);
        }
        assert_eq!(rig.position(entity), points[6]);
    }
}

#[test]
fn colours_agree_with_mixing_them_one_by_one() {
    for seed in 0..300 {
        let (rng, (mut rig, entity)) = (&mut Rng::new(seed), Rig::new());
        let size = pick(rng, &[1e-4, 0.05, 1.0, 50.0]);
        let [from, to] =
            [(); 2].map(|()| Color::from_array([(); 4].map(|()| size * rng.between(0.1, 1.0))));
        let space = pick(rng, &[ColorSpace::Linear, ColorSpace::Oklab]);
        rig.start(Tween::from_to(entity, TINT, from, to, ms(800)).color_space(space));
        for eighth in 1..=8 {
            let tint = rig.step(100).get::<Look>(entity).tint;
            let expected = from.mix(to, eighth as f32 / 8.0, space);
            for (actual, expected) in tint.to_array().into_iter().zip(expected.to_array()) {
                assert_agrees(actual.into(), expected.into(), size.into(), seed);
            }
        }
        assert_eq!(rig.get::<Look>(entity).tint, to);
    }
}

#[test]
fn rotations_agree_with_a_slerp_however_near_their_ends_are() {
    #[derive(Clone, Copy)]
    struct Attitude(Quat);
    for seed in 0..300 {
        let (rng, mut rig) = (&mut Rng::new(seed), Rig::default());
        let angle = pick(rng, &[0.0, 1e-6, 1e-3, 1.0, 3.1, 3.2, 6.2]);
        let mut axis = || Vec3::from_array([(); 3].map(|()| rng.between(-1.0, 1.0))).normalize();
        let from = Quat::from_axis_angle(axis(), 1.0);
        let to = (from * Quat::from_axis_angle(axis(), angle)).normalize();
        let entity = rig.world.spawn((Attitude(from),));
        rig.start(Tween::to(entity, field!(Attitude, 0), to, ms(800)));
        for eighth in 1..8 {
            let actual = rig.step(100).get::<Attitude>(entity).0.as_dquat();
            let expected = from.as_dquat().slerp(to.as_dquat(), f64::from(eighth) / 8.0);
            assert_agrees(DVec4::from(actual).distance(expected.into()), 0.0, 1.0, seed);
        }
        assert_eq!(rig.step(100).get::<Attitude>(entity).0, to);
    }
}

#[test]
fn a_shake_is_its_seeded_noise_to_the_bit() {
    let knot = |seed: u64, index: u64| {
        let rng = &mut Rng::keyed(seed, index);
        let axes = DVec2::from_array([(); 2].map(|()| rng.between(-1.0, 1.0).into()));
        if index == 0 { DVec2::ZERO } else { axes }
    };
    for seed in 0..100 {
        let (rng, (mut rig, entity)) = (&mut Rng::new(seed), Rig::new());
        let (size, duration) = (vec2(3.0, 1.0) * pick(rng, &SIZES), pick(rng, &[ms(700), YEAR]));
        let shake = Tween::shake(entity, POSITION, size, duration).frequency(24.0).seed(seed);
        rig.start(shake.ease(Ease::Linear));
        let mut elapsed = Time::ZERO;
        for _ in 0..3 {
            let dt = part_of(rng, duration);
            elapsed += dt;
            let t = elapsed.ticks() as f64 / duration.ticks() as f64;
            let cycles = t * duration.as_secs() * 24.0;
            let (index, share) = (cycles as u64, cycles.fract());
            let smooth = share * share * (3.0 - 2.0 * share);
            let noise = knot(seed, index) * (1.0 - smooth) + knot(seed, index + 1) * smooth;
            let expected = (size.as_dvec2() * noise * (1.0 - t)).as_vec2();
            assert_eq!(rig.step_by(dt).position(entity), expected, "seed {seed}");
        }
    }
}
