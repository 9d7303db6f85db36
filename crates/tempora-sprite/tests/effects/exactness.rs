//! Results that depend on neither step size, threads, instruction set nor row order.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Vec2, vec2};
use hecs::Entity;
use tempora_core::{Color, Ease, Rng, Simd, Time, ms, secs};
use tempora_schedule::{Executor, Rayon, Serial};
use tempora_sprite::{Camera, EmitterDef, EmitterShape, ParticleSpace, Transform};

use crate::stage::{NAME, Stage, YEAR, def, frames};

/// An emitter that uses every feature. About half of them overflow their pools.
pub(crate) fn random_def(rng: &mut Rng) -> EmitterDef {
    let shapes = [
        EmitterShape::Point,
        EmitterShape::Circle { radius: 9.0 },
        EmitterShape::Box { size: vec2(30.0, 4.0) },
        EmitterShape::Cone { radius: 5.0, angle: 1.0 },
    ];
    let shortest = Time::from_ticks(1 + rng.below(ms(300).ticks() as u64) as i64);
    let longest = shortest + if rng.chance(0.4) { Time::ZERO } else { ms(rng.below(400) as i64) };
    def(|def| {
        (def.frames, def.fps) = (frames(4), *rng.pick(&[0.0, 12.0]).unwrap());
        def.capacity = 1 + rng.below(60) as u32;
        def.rate = f64::from(rng.between(0.0, 400.0));
        def.lifetime = (shortest..=longest).into();
        def.shape = *rng.pick(&shapes).unwrap();
        def.space = *rng.pick(&[ParticleSpace::World, ParticleSpace::Local]).unwrap();
        (def.direction, def.spread) = (rng.between(0.0, TAU), rng.between(0.0, TAU));
        (def.speed, def.spin) = ((5.0..=200.0).into(), (-9.0..=9.0).into());
        (def.start_size, def.end_size) = ((4.0..=8.0).into(), Some((1.0..=20.0).into()));
        def.end_color = Some(Color::rgba(1.0, 0.2, 0.0, 0.1));
        (def.acceleration, def.drag) = (vec2(3.0, 90.0), rng.between(-2.0, 6.0).max(0.0));
        def.size_ease = *rng.pick(&Ease::ALL).unwrap();
        def.color_ease = *rng.pick(&Ease::ALL).unwrap();
    })
}

/// Everything observable, as text: `Debug` tells any two floats apart, signed zeros included.
fn outcome(stage: &mut Stage, entity: Entity) -> String {
    format!("{} dropped, {:?}", stage.emitter(entity).dropped(), stage.live(entity))
}

fn random_time(rng: &mut Rng, below: Time) -> Time {
    Time::from_ticks(rng.below(below.ticks() as u64) as i64)
}

#[test]
fn one_long_step_equals_many_short_ones_bit_for_bit() {
    let mut overflowed = 0;
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let (def, total) = (random_def(rng), secs(0.5) + random_time(rng, secs(12.0)));
        let (speed, group_speed) =
            (*rng.pick(&[1.0, 0.7]).unwrap(), *rng.pick(&[1.0, 1.3]).unwrap());
        let bursts: Vec<_> =
            (0..rng.below(5)).map(|_| (random_time(rng, total), rng.below(40) as u32)).collect();

        let mut run = |longest_step: Option<Time>| {
            let mut stage = Stage::new();
            let entity =
                stage.spawn(Transform::at(vec2(3.3, -7.1)).with_rotation(0.4), def.clone());
            stage.clocks.set_speed(group_speed).unwrap();
            stage.emitter(entity).set_speed(speed).unwrap();
            while stage.clocks.host_now() < total {
                let before = stage.clocks.host_now();
                let dt = longest_step.map_or(total, |longest| random_time(rng, longest));
                let Stage { particles, world, clocks, .. } = &mut stage;
                clocks.advance(dt.min(total - before)).unwrap();
                for &(time, count) in &bursts {
                    if before < time && time <= clocks.host_now() {
                        particles.burst_at(world, clocks, entity, NAME, time, count).unwrap();
                    }
                }
                stage.run_engines();
            }
            let list = stage.draw(&Camera::new(90, 70));
            let drawn = format!("{} {:?}", outcome(&mut stage, entity), list.instances());
            (drawn, stage.emitter(entity).dropped())
        };
        let long = run(None);
        assert_eq!(run(Some(ms(40))), long, "seed {seed}");
        assert_eq!(run(Some(secs(4.0))), long, "seed {seed}");
        overflowed += u32::from(long.1 > 0);
    }
    assert!((50..130).contains(&overflowed), "{overflowed} of 150 pools overflowed");
}

#[test]
fn a_pool_of_many_pages_gives_the_same_at_any_step_size() {
    let crowded = def(|def| {
        (def.capacity, def.rate) = (6000, 9000.0);
        (def.lifetime, def.speed) = ((ms(100)..=ms(1500)).into(), (0.0..=9.0).into());
    });
    let [long, short] = [1, 200].map(|count| {
        let (mut stage, entity) = Stage::with(crowded.clone());
        stage.steps(count, ms(4000 / count as i64));
        assert!(stage.emitter(entity).dropped() > 0);
        outcome(&mut stage, entity)
    });
    assert_eq!(long, short);
}

#[test]
fn a_step_of_a_year_ends_in_the_right_state() {
    let (mut stage, entity) = Stage::with(def(|def| def.rate = 100.0));
    stage.step(YEAR);
    assert_eq!(stage.ages(entity), (0..100).map(|n| ms(990 - 10 * n)).collect::<Vec<_>>());
    assert_eq!(stage.emitter(entity).dropped(), 0);

    // Each second, the first 10 of 100 births find room.
    let (mut stage, entity) = Stage::with(def(|def| (def.rate, def.capacity) = (100.0, 10)));
    stage.step(YEAR);
    assert_eq!(stage.ages(entity), (0..10).map(|n| ms(990 - 10 * n)).collect::<Vec<_>>());
    assert_eq!(stage.emitter(entity).dropped(), 365 * 86_400 * 90);
}

#[test]
fn a_year_in_one_step_equals_a_year_in_uneven_ones() {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let mut def = random_def(rng);
        if seed % 2 == 0 {
            def.lifetime.min = def.lifetime.max;
        } else {
            def.capacity = (def.rate * def.lifetime.max.as_secs()) as u32 + 2;
        }
        let [(mut long, entity), (mut uneven, _)] = [(); 2].map(|()| Stage::with(def.clone()));
        long.emitter(entity).burst(25).unwrap();
        long.step(YEAR);
        uneven.emitter(entity).burst(25).unwrap();
        for _ in 0..30 {
            uneven.step(random_time(rng, YEAR - uneven.clocks.host_now()));
        }
        uneven.step(YEAR - uneven.clocks.host_now());
        assert_eq!(outcome(&mut long, entity), outcome(&mut uneven, entity), "seed {seed}");
    }
}

#[test]
fn an_overflowing_pool_of_varied_lifetimes_is_exact_for_a_thousand_lifetimes() {
    let overflowing = def(|def| {
        (def.capacity, def.rate, def.lifetime) = (5, 200.0, (ms(20)..=ms(100)).into());
    });
    let [long, short] = [1, 1024].map(|count| {
        let (mut stage, entity) = Stage::with(overflowing.clone());
        stage.steps(count, ms(102_400 / count as i64));
        outcome(&mut stage, entity)
    });
    assert_eq!(long, short);
}

#[test]
fn over_a_year_such_a_pool_drops_at_the_pace_that_it_does_over_a_minute() {
    let overflowing = def(|def| {
        (def.capacity, def.rate, def.lifetime) = (20, 2000.0, (ms(20)..=ms(100)).into());
    });
    let [minute, year] = [secs(60.0), YEAR].map(|time| {
        let (mut stage, entity) = Stage::with(overflowing.clone());
        stage.step(time);
        assert!((18..=20).contains(&stage.live(entity).len()));
        stage.emitter(entity).dropped() as f64 / time.as_secs()
    });
    assert!((year / minute - 1.0).abs() < 0.005, "{year} against {minute} a second");
}

#[test]
fn the_most_extreme_emitters_survive_the_longest_step() {
    let day = secs(86_400.0);
    for rate in [1e-6, 1e8] {
        for lifetime in [Time::TICK..=Time::TICK, Time::TICK..=day, day..=day] {
            let (mut stage, entity) = Stage::with(def(|def| {
                (def.capacity, def.rate, def.lifetime) = (3, rate, lifetime.into());
            }));
            stage.emitter(entity).set_speed(5000.0).unwrap();
            stage.steps(2, YEAR * 49);
            assert_eq!(stage.emitter(entity).time(), Time::LIMIT);
            assert!(stage.live(entity).len() <= 3);
        }
    }
}

/// The bytes that a camera sees of one large emitter and many small, moving ones.
fn busy_scene(executor: Box<dyn Executor>, simd: Simd, shuffle_rows: bool) -> Vec<u8> {
    let (mut stage, rng) = (Stage { executor, ..Stage::new() }, &mut Rng::new(5));
    stage.particles.set_simd(simd);
    let mut large = random_def(rng);
    (large.capacity, large.rate, large.lifetime) = (60_000, 3e5, (ms(50)..=ms(500)).into());
    let mut entities = vec![stage.spawn(Transform::IDENTITY, large)];
    entities.extend((0..400).map(|_| stage.spawn(Transform::IDENTITY, random_def(rng))));
    for step in 0..4 {
        for (index, &entity) in entities.iter().enumerate() {
            stage.transform(entity).position +=
                Vec2::new(rng.unit() - 0.5, rng.unit() - 0.5) * 60.0;
            if shuffle_rows && index % 5 == step {
                stage.world.insert_one(entity, "another archetype").unwrap();
            }
        }
        stage.step(ms(90));
    }
    let list = stage.draw(&Camera::new(160, 120));
    assert!(list.stats().quads_drawn > 30_000 && list.stats().quads_culled > 100, "{list:?}");
    bytemuck::cast_slice(list.instances()).to_vec()
}

#[test]
fn threads_instruction_sets_and_row_order_change_no_bit() {
    let expected = busy_scene(Box::new(Serial), Simd::detect(), false);
    for threads in [2, 3, 8] {
        let pool = Box::new(Rayon::with_threads(threads).unwrap());
        assert!(busy_scene(pool, Simd::detect(), threads == 3) == expected, "{threads} threads");
    }
    for simd in Simd::available() {
        assert!(busy_scene(Box::new(Serial), simd, false) == expected, "{simd:?}");
    }
}

/// Claims four threads, and notes the most tasks that it was handed at once.
#[derive(Default)]
struct Widest(AtomicUsize);

impl Executor for Widest {
    fn threads(&self) -> usize {
        4
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_max(tasks, Ordering::Relaxed);
        (0..tasks).for_each(task);
    }
}

#[test]
fn one_huge_emitter_and_thousands_of_small_ones_both_use_every_thread() {
    for (emitters, capacity) in [(1, 50_000), (2500, 20)] {
        let widest = Arc::new(Widest::default());
        let mut stage = Stage { executor: Box::new(widest.clone()), ..Stage::new() };
        let full = def(|def| (def.capacity, def.rate) = (capacity, capacity.into()));
        for _ in 0..emitters {
            stage.spawn(Transform::IDENTITY, full.clone());
        }
        stage.step(secs(1.0));
        assert_eq!(widest.0.swap(0, Ordering::Relaxed), 4, "stepping {emitters}");
        assert_eq!(stage.draw(&Camera::new(64, 64)).instances().len(), 50_000);
        assert_eq!(widest.0.load(Ordering::Relaxed), 4, "drawing {emitters}");
    }
}

#[test]
fn a_copy_of_the_state_runs_on_alike() {
    let (mut stage, entity) = Stage::with(random_def(&mut Rng::new(3)));
    stage.step(ms(700));
    let emitters = (*stage.world.get::<&tempora_sprite::Emitters>(entity).unwrap()).clone();
    let saved = (stage.clocks.clone(), stage.particles.clone());
    stage.step(ms(130));
    let first = outcome(&mut stage, entity);

    stage.world.insert_one(entity, emitters).unwrap();
    (stage.clocks, stage.particles) = saved;
    assert_ne!(outcome(&mut stage, entity), first);
    stage.step(ms(130));
    assert_eq!(outcome(&mut stage, entity), first);
}
