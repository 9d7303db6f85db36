//! When and where particles are born, and what they draw at birth.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};
use tempora_core::{FrameId, Time, ms, secs};
use tempora_sprite::{
    Burst, EmitterDef, EmitterShape, Emitters, Particle, ParticleSpace, Sprite, Transform,
};

use crate::stage::{NAME, Stage, assert_at, assert_near, assert_spans, def, frames};

/// 2,000 particles of one burst, `age` after it.
fn crowd(age: Time, change: impl FnOnce(&mut EmitterDef)) -> Vec<Particle> {
    let mut def = def(change);
    def.capacity = 2000;
    let (mut stage, entity) = Stage::with(def);
    stage.emitter(entity).burst(2000).unwrap();
    stage.step(age);
    stage.live(entity)
}

fn angle(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}

#[test]
fn particles_are_born_at_their_exact_times_along_the_path_of_a_step() {
    let (mut stage, entity) = Stage::with(def(|def| def.rate = 100.0));
    stage.transform(entity).position.x = 100.0;
    stage.step(ms(100));
    let live = stage.live(entity);
    assert_eq!(live.len(), 10);
    for (particle, number) in live.iter().zip(1..) {
        assert_at(particle.position, vec2(10.0 * number as f32, 0.0));
        assert_eq!(particle.age, ms(100 - 10 * number));
    }
}

#[test]
fn a_teleport_leaves_no_trail_and_covers_only_the_next_move() {
    let (mut stage, entity) = Stage::with(def(|def| def.rate = 100.0));
    stage.emitter(entity).teleport();
    stage.step(ms(10));
    stage.transform(entity).position.x = 100.0;
    stage.step(ms(30));
    stage.transform(entity).position.x = 200.0;
    stage.step(ms(20));
    let xs: Vec<_> = stage.positions(entity).iter().map(|position| position.x).collect();
    assert_eq!(xs, [0.0, 100.0, 100.0, 100.0, 150.0, 200.0]);
}

#[test]
fn all_the_emitters_of_an_entity_can_teleport_together() {
    let steady = def(|def| def.rate = 100.0);
    let (mut stage, entity) = Stage::with(steady.clone());
    stage.particles.add(&mut stage.world, &stage.clocks, entity, "smoke", steady).unwrap();
    stage.world.get::<&mut Emitters>(entity).unwrap().teleport();
    stage.transform(entity).position.y = 50.0;
    stage.step(ms(50));
    let emitters = stage.world.get::<&Emitters>(entity).unwrap();
    let ys: Vec<_> = emitters.iter().flat_map(|e| e.particles()).map(|p| p.position.y).collect();
    assert_eq!(ys, [50.0; 10]);
}

#[test]
fn a_turning_emitter_sweeps_within_a_step() {
    let (mut stage, entity) = Stage::with(def(|def| {
        def.rate = 30.0;
        def.offset = vec2(10.0, 0.0);
    }));
    stage.transform(entity).rotation = FRAC_PI_2;
    stage.step(ms(100));
    let positions = stage.positions(entity);
    assert_eq!(positions.len(), 3);
    for (position, expected) in
        positions.into_iter().zip([vec2(8.660, 5.), vec2(5., 8.660), vec2(0., 10.)])
    {
        assert_at(position, expected);
    }
}

#[test]
fn a_rate_bears_the_same_number_at_any_step_rate() {
    for (rate, expected) in [(7.0, 70), (11.0, 110), (0.3, 3)] {
        for hertz in [30, 1000] {
            let (mut stage, entity) = Stage::with(def(|def| {
                def.rate = rate;
                def.lifetime = secs(60.0).into();
            }));
            stage.steps(10 * hertz as usize - 1, Time::frames(1, hertz));
            stage.step(Time::frames(1, hertz) - Time::TICK);
            assert_eq!(stage.emitter(entity).live_count(), expected - 1);
            stage.step(Time::TICK);
            assert_eq!(stage.emitter(entity).live_count(), expected);
        }
    }
}

#[test]
fn a_particle_dies_exactly_at_the_end_of_its_life() {
    let (mut stage, entity) = Stage::with(def(|def| def.lifetime = ms(250).into()));
    stage.emitter(entity).burst(3).unwrap();
    stage.step(ms(250) - Time::TICK);
    assert_eq!(stage.live(entity).len(), 3);
    stage.step(Time::TICK);
    assert_eq!(stage.live(entity).len(), 0);
}

#[test]
fn a_circle_is_filled_evenly() {
    let live = crowd(ms(0), |def| {
        def.shape = EmitterShape::Circle { radius: 10.0 };
        def.offset = vec2(100.0, 0.0);
    });
    let places: Vec<_> = live.iter().map(|p| p.position - vec2(100.0, 0.0)).collect();
    assert_spans(places.iter().map(|place| place.length()), 0.0, 10.0);
    assert_spans(places.iter().copied().map(angle), -PI, PI);
    let inner = places.iter().filter(|place| place.length() < 5.0).count();
    assert!((430..570).contains(&inner), "{inner} of 2,000 are in a quarter of the area");
}

#[test]
fn a_box_is_filled_to_its_edges() {
    let live = crowd(ms(0), |def| def.shape = EmitterShape::Box { size: vec2(40.0, 6.0) });
    assert_spans(live.iter().map(|p| p.position.x), -20.0, 20.0);
    assert_spans(live.iter().map(|p| p.position.y), -3.0, 3.0);
}

#[test]
fn particles_of_a_cone_start_inside_it_and_head_away_from_its_tip() {
    let cone = |def: &mut EmitterDef| {
        def.shape = EmitterShape::Cone { radius: 10.0, angle: 1.0 };
        def.direction = FRAC_PI_2;
        def.speed = 40.0.into();
    };
    let (start, later) = (crowd(ms(0), cone), crowd(ms(500), cone));
    assert_spans(start.iter().map(|p| angle(p.position)), FRAC_PI_2 - 0.5, FRAC_PI_2 + 0.5);
    assert_spans(start.iter().map(|p| p.position.length()), 0.0, 10.0);
    for (start, later) in start.iter().zip(&later) {
        assert_at(later.position, start.position + start.position.normalize() * 20.0);
    }
}

#[test]
fn particles_head_within_the_spread_around_the_direction() {
    let live =
        crowd(ms(500), |def| (def.direction, def.spread, def.speed) = (-1.0, 0.5, 8.0.into()));
    assert_spans(live.iter().map(|p| angle(p.position)), -1.25, -0.75);
}

#[test]
fn each_particle_draws_from_the_ranges() {
    let live = crowd(ms(500), |def| {
        def.lifetime = (secs(1.0)..=secs(3.0)).into();
        def.speed = (10.0..=30.0).into();
        def.start_size = (2.0..=4.0).into();
        def.spin = (-2.0..=6.0).into();
    });
    assert_spans(live.iter().map(|p| p.lifetime.as_secs_f32()), 1.0, 3.0);
    assert_spans(live.iter().map(|p| p.position.x), 5.0, 15.0);
    assert_spans(live.iter().map(|p| p.size), 2.0, 4.0);
    assert_spans(live.iter().map(|p| p.rotation), -1.0, 3.0);

    let dying = crowd(secs(1.0) - Time::TICK, |def| {
        def.end_size = Some((20.0..=40.0).into());
        def.rotation = (1.0..=2.0).into();
    });
    assert_spans(dying.iter().map(|p| p.size), 20.0, 40.0);
    assert_spans(dying.iter().map(|p| p.rotation), 1.0, 2.0);
}

#[test]
fn at_frame_rate_zero_each_particle_keeps_a_random_frame() {
    let shown = |age| -> Vec<_> {
        crowd(age, |def| def.frames = frames(4)).iter().map(|p| p.frame).collect()
    };
    let at_birth = shown(ms(0));
    assert_eq!(at_birth, shown(ms(900)));
    for frame in frames(4) {
        let count = at_birth.iter().filter(|&&shown| shown == frame).count();
        assert!((430..570).contains(&count), "{frame:?} was picked {count} times in 2,000");
    }
}

#[test]
fn frames_cycle_and_change_exactly_on_their_boundaries() {
    let order = [3, 0, 2].map(FrameId);
    let (mut stage, entity) = Stage::with(def(|def| {
        (def.frames, def.fps, def.lifetime) = (order.to_vec(), 10.0, secs(10.0).into());
    }));
    stage.emitter(entity).burst(1).unwrap();
    for frame in order.into_iter().cycle().take(50) {
        assert_eq!(stage.live(entity)[0].frame, frame);
        stage.step(ms(100) - Time::TICK);
        assert_eq!(stage.live(entity)[0].frame, frame);
        stage.step(Time::TICK);
    }
}

#[test]
fn a_burst_has_its_own_position_and_direction_relative_to_the_entity() {
    let mut stage = Stage::new();
    let turned = Transform::at(vec2(100.0, 100.0)).with_rotation(FRAC_PI_2);
    let entity = stage.spawn(turned, def(|def| (def.offset, def.speed) = (Vec2::X, 10.0.into())));
    stage.emitter(entity).burst(1).unwrap();
    stage.emitter(entity).burst(Burst::new(1).at(vec2(20.0, 0.0)).towards(FRAC_PI_2)).unwrap();
    stage.step(ms(500));
    let positions = stage.positions(entity);
    assert_at(positions[0], vec2(100.0, 106.0));
    assert_at(positions[1], vec2(95.0, 120.0));
}

#[test]
fn a_burst_is_born_where_the_entity_is_at_the_call() {
    let (mut stage, entity) = Stage::with(def(|_| {}));
    stage.transform(entity).position = vec2(30.0, 40.0);
    stage.emitter(entity).burst(1).unwrap();
    assert_eq!(stage.positions(entity), [vec2(30.0, 40.0)]);
}

#[test]
fn a_burst_at_a_time_within_the_step_is_born_then_and_there() {
    let (mut stage, entity) = Stage::with(def(|_| {}));
    stage.step(ms(1000));
    stage.clocks.set_speed(0.5).unwrap();
    stage.clocks.advance(ms(100)).unwrap();
    stage.transform(entity).position.x = 100.0;
    for time in [1080, 1020, 5000, 0] {
        stage
            .particles
            .burst_at(&mut stage.world, &stage.clocks, entity, NAME, ms(time), 1)
            .unwrap();
    }
    stage.run_engines();
    assert_eq!(stage.ages(entity), [ms(50), ms(40), ms(10), ms(0)]);
    for (position, x) in stage.positions(entity).into_iter().zip([0.0, 20.0, 80.0, 100.0]) {
        assert_near(position.x, x);
    }
}

#[test]
fn world_space_takes_the_scale_and_angle_at_birth_and_local_space_does_not() {
    let pose = Transform::at(vec2(5.0, 0.0)).with_rotation(0.5).with_scale(Vec2::splat(2.0));
    let mut stage = Stage::new();
    let [world, local] = [ParticleSpace::World, ParticleSpace::Local].map(|space| {
        let entity = stage.spawn(pose, def(|def| (def.space, def.speed) = (space, 10.0.into())));
        stage.emitter(entity).burst(1).unwrap();
        entity
    });
    stage.step(ms(500));
    let (world, local) = (stage.live(world)[0], stage.live(local)[0]);
    assert_eq!((local.position, local.size, local.rotation), (vec2(5.0, 0.0), 8.0, 0.0));
    assert_at(world.position, pose.matrix().transform_point2(local.position));
    assert_near(world.size, 16.0);
    assert_near(world.rotation, 0.5);
}

#[test]
fn an_emitter_can_face_the_way_that_its_sprite_does_without_sweeping_round() {
    for (flip_with_sprite, side) in [(true, -1.0), (false, 1.0)] {
        let (mut stage, entity) = Stage::with(def(|def| {
            (def.rate, def.offset, def.flip_with_sprite) = (40.0, vec2(6.0, 2.0), flip_with_sprite);
        }));
        stage.world.insert_one(entity, Sprite::new(FrameId(0)).with_flips(true, false)).unwrap();
        stage.step(ms(100));
        assert_eq!(stage.positions(entity), [vec2(6.0 * side, 2.0); 4]);
        assert!(stage.live(entity).iter().all(|p| (p.size, p.rotation) == (8.0, 0.0)));
    }
}

#[test]
fn a_transform_that_is_not_a_number_spoils_only_the_particles_of_that_step() {
    let (mut stage, entity) = Stage::with(def(|def| def.rate = 20.0));
    stage.transform(entity).position.x = f32::NAN;
    stage.step(ms(100));
    stage.transform(entity).position.x = 7.0;
    stage.step(ms(100));
    assert_eq!(stage.positions(entity)[2..], [vec2(7.0, 0.0); 2]);
}

#[test]
fn two_emitters_differ_unless_given_one_seed() {
    let scattered =
        |seed| def(|def| (def.rate, def.speed, def.seed) = (50.0, (0.0..=9.0).into(), seed));
    let mut stage = Stage::new();
    let seeds = [None, None, Some(7), Some(7), Some(8)];
    let entities = seeds.map(|seed| stage.spawn(Transform::IDENTITY, scattered(seed)));
    let twin = entities[0];
    stage.particles.add(&mut stage.world, &stage.clocks, twin, "twin", scattered(None)).unwrap();
    stage.step(ms(500));
    let [a, b, c, d, e] = entities.map(|entity| stage.live(entity));
    assert_ne!(a, b);
    assert_eq!(c, d);
    assert_ne!(d, e);
    let emitters = stage.world.get::<&Emitters>(twin).unwrap();
    assert!(emitters.get("twin").unwrap().particles().ne(a));
}

#[test]
fn a_full_pool_drops_new_particles_and_counts_them() {
    let (mut stage, entity) = Stage::with(def(|def| (def.capacity, def.rate) = (10, 100.0)));
    stage.step(secs(1.0));
    assert_eq!(stage.ages(entity), (0..10).map(|n| ms(990 - 10 * n)).collect::<Vec<_>>());
    assert_eq!(stage.emitter(entity).dropped(), 90);

    // The first dies at 1,010 ms, and the birth of that very instant takes its place.
    stage.step(ms(10));
    assert_eq!(stage.ages(entity)[9], ms(0));
    stage.emitter(entity).burst(u32::MAX).unwrap();
    assert_eq!(stage.emitter(entity).dropped(), 90 + u64::from(u32::MAX));
}

#[test]
fn a_place_is_free_as_soon_as_its_particle_dies() {
    let (mut stage, entity) = Stage::with(def(|def| {
        (def.capacity, def.lifetime) = (3000, (ms(1)..=ms(2000)).into());
    }));
    for _ in 0..40 {
        let mut emitter = stage.emitter(entity);
        let room = 3000 - emitter.live_count() as u32;
        emitter.burst(room).unwrap();
        assert_eq!((emitter.live_count(), emitter.dropped()), (3000, 0));
        stage.step(ms(130));
        assert!(stage.ages(entity).is_sorted_by(|older, newer| older >= newer));
    }
}
