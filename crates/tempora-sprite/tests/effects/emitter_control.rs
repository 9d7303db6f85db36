//! Adding, controlling, editing and removing emitters.

use glam::{Vec2, vec2};
use tempora_core::{Color, PlayState, Time, TimeError, ms, secs};
use tempora_sprite::{
    Between, Burst, EmitterDef, EmitterError, EmitterShape, Emitters, MarkerBurst, ParticleSpace,
    Transform,
};

use crate::stage::{NAME, Stage, def, frames};

/// Ten particles a second, each living a second and differing from the others.
fn steady() -> EmitterDef {
    def(|def| (def.rate, def.speed, def.seed) = (10.0, (0.0..=50.0).into(), Some(1)))
}

#[test]
fn an_emitter_without_autoplay_waits_for_play() {
    let (mut stage, entity) = Stage::with(def(|def| (def.rate, def.autoplay) = (10.0, false)));
    stage.step(ms(550));
    assert_eq!(stage.emitter(entity).state(), PlayState::Stopped);
    stage.emitter(entity).play();
    assert_eq!(stage.emitter(entity).state(), PlayState::Active);
    stage.step(ms(230));
    assert_eq!(stage.ages(entity), [ms(130), ms(30)]);
}

#[test]
fn asking_to_play_in_every_step_changes_nothing() {
    let (mut stage, entity) = Stage::with(steady());
    for _ in 0..25 {
        stage.emitter(entity).play();
        stage.step(ms(10));
    }
    assert_eq!(stage.ages(entity), [ms(150), ms(50)]);
}

#[test]
fn after_a_stop_live_particles_finish_and_bursts_still_work() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(300));
    stage.emitter(entity).stop();
    stage.step(ms(850));
    assert_eq!(stage.ages(entity), [ms(950), ms(850)]);
    stage.step(ms(150));
    assert_eq!(stage.ages(entity), []);
    stage.emitter(entity).burst(4).unwrap();
    assert_eq!(stage.ages(entity), [ms(0); 4]);
}

#[test]
fn clear_stops_and_removes() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(300));
    stage.emitter(entity).clear();
    assert_eq!((stage.live(entity), stage.emitter(entity).state()), (vec![], PlayState::Stopped));
    stage.step(ms(300));
    assert_eq!(stage.live(entity), []);
}

#[test]
fn a_pause_holds_particles_and_births_alike() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(250));
    let before = stage.live(entity);
    stage.emitter(entity).pause();
    stage.step(secs(9.0));
    assert_eq!((stage.live(entity), stage.emitter(entity).state()), (before, PlayState::Paused));
    stage.emitter(entity).resume();
    stage.step(ms(50));
    assert_eq!(stage.ages(entity), [ms(200), ms(100), ms(0)]);
}

#[test]
fn a_disabled_emitter_stands_still_and_ignores_bursts_while_a_hidden_one_runs() {
    let mut stage = Stage::new();
    let [disabled, hidden] = [(); 2].map(|()| stage.spawn(Transform::IDENTITY, steady()));
    stage.step(ms(100));
    stage.emitter(disabled).set_enabled(false);
    stage.emitter(hidden).set_visible(false);
    stage.emitter(disabled).burst(5).unwrap();
    stage.clocks.advance(ms(100)).unwrap();
    stage.particles.burst_at(&mut stage.world, &stage.clocks, disabled, NAME, ms(150), 5).unwrap();
    stage.run_engines();
    assert_eq!((stage.ages(disabled), stage.ages(hidden)), (vec![ms(0)], vec![ms(100), ms(0)]));
    stage.emitter(disabled).set_enabled(true);
    stage.step(ms(100));
    assert_eq!(stage.ages(disabled), [ms(100), ms(0)]);
}

#[test]
fn an_emitter_follows_its_own_speed_and_its_group() {
    let mut stage = Stage::new();
    let slow = stage.clocks.add_group("slow");
    stage.clocks.set_group_speed(slow, 0.1).unwrap();
    let entity = stage.spawn(Transform::IDENTITY, def(|def| (def.rate, def.group) = (10.0, slow)));
    stage.emitter(entity).set_speed(2.0).unwrap();
    stage.step(secs(1.0));
    assert_eq!(stage.ages(entity), [ms(100), ms(0)]);
    stage.clocks.pause(slow);
    stage.step(secs(1.0));
    assert_eq!(stage.emitter(entity).time(), ms(200));

    stage.emitter(entity).edit(|def| def.group = Default::default()).unwrap();
    stage.step(ms(10));
    assert_eq!((stage.ages(entity), stage.emitter(entity).speed()), (vec![ms(120), ms(20)], 2.0));
}

#[test]
fn prewarming_equals_running() {
    let (mut ran, entity) = Stage::with(steady());
    ran.steps(120, Time::frames(1, 60));
    let (mut by_call, _) = Stage::with(steady());
    by_call.emitter(entity).prewarm(secs(2.0)).unwrap();
    let mut warm = steady();
    warm.prewarm = secs(2.0);
    let (mut by_data, _) = Stage::with(warm);
    for _ in 0..2 {
        assert_eq!(ran.live(entity).len(), 10);
        assert_eq!(by_call.live(entity), ran.live(entity));
        assert_eq!(by_data.live(entity), ran.live(entity));
        [&mut ran, &mut by_call, &mut by_data].into_iter().for_each(|stage| stage.step(ms(333)));
    }
}

#[test]
fn seeking_and_restarting_do_not_depend_on_history() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(750));
    let first_time = stage.live(entity);
    stage.emitter(entity).burst(1000).unwrap();
    stage.step(secs(5.0));
    stage.emitter(entity).seek(ms(750)).unwrap();
    assert_eq!(stage.live(entity), first_time);

    stage.emitter(entity).stop();
    stage.emitter(entity).restart();
    assert_eq!((stage.live(entity), stage.emitter(entity).dropped()), (vec![], 0));
    stage.step(ms(750));
    assert_eq!(stage.live(entity), first_time);
}

#[test]
fn a_seed_can_be_set_on_a_live_emitter() {
    let mut stage = Stage::new();
    let [a, b] = [(); 2].map(|()| stage.spawn(Transform::IDENTITY, steady()));
    stage.emitter(b).set_seed(2);
    stage.step(ms(500));
    assert_eq!((stage.emitter(a).seed(), stage.emitter(b).seed()), (1, 2));
    assert_ne!(stage.live(a), stage.live(b));
}

#[test]
fn a_change_between_the_clocks_and_the_step_does_not_reach_back() {
    let (mut stage, entity) = Stage::with(steady());
    stage.clocks.advance(ms(250)).unwrap();
    stage.emitter(entity).stop();
    stage.run_engines();
    assert_eq!(stage.ages(entity), [ms(150), ms(50)]);
}

#[test]
fn a_new_rate_keeps_the_share_of_the_wait_that_has_passed() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(50));
    stage.emitter(entity).edit(|def| def.rate = 100.0).unwrap();
    stage.step(ms(16));
    assert_eq!(stage.ages(entity), [ms(11), ms(1)]);
}

#[test]
fn live_particles_follow_edits_of_their_looks_and_keep_what_they_drew() {
    let (mut stage, entity) = Stage::with(def(|def| def.frames = frames(4)));
    stage.emitter(entity).burst(20).unwrap();
    stage.step(ms(500));
    let edited = def(|def| {
        (def.start_color, def.acceleration) = (Color::BLACK, vec2(0.0, 8.0));
        (def.start_size, def.capacity) = (99.0.into(), 5);
    });
    stage.emitter(entity).set_def(edited.clone()).unwrap();
    assert_eq!(stage.emitter(entity).def(), &edited);
    stage.emitter(entity).burst(1).unwrap();
    let looks = stage.live(entity).into_iter().map(|p| (p.color, p.position, p.size, p.frame));
    assert!(looks.eq([(Color::BLACK, Vec2::Y, 8.0, frames(1)[0]); 20]));

    stage.emitter(entity).edit(|def| def.space = ParticleSpace::Local).unwrap();
    assert_eq!(stage.live(entity), []);
}

#[test]
fn an_entity_has_several_emitters_by_name() {
    let (mut stage, entity) = Stage::with(steady());
    let Stage { particles, world, clocks, .. } = &mut stage;
    particles.add(world, clocks, entity, "dust", def(|_| {})).unwrap().burst(3).unwrap();
    let twice = particles.add(world, clocks, entity, "dust", steady()).unwrap_err();
    assert_eq!(twice, EmitterError::Duplicate("dust".into()));
    let misspelt = particles.control(world, clocks, entity, "dsut").unwrap_err();
    assert_eq!(misspelt.to_string(), r#"there is no emitter "dsut"; did you mean "dust"?"#);

    stage.step(ms(100));
    let emitters = stage.world.get::<&Emitters>(entity).unwrap();
    let counts: Vec<_> = emitters.iter().map(|e| (e.name().as_str(), e.live_count())).collect();
    assert_eq!(counts, [(NAME, 1), ("dust", 3)]);
}

#[test]
fn a_pool_is_freed_on_request() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(500));
    assert!(stage.emitter(entity).pool_bytes() > 0);
    stage.emitter(entity).free_pool();
    assert_eq!(stage.emitter(entity).pool_bytes(), 0);
    stage.emitter(entity).burst(2).unwrap();
    assert_eq!(stage.live(entity).len(), 2);

    stage.particles.remove(&mut stage.world, entity, NAME).unwrap();
    assert!(!stage.world.satisfies::<&Emitters>(entity));
    assert!(matches!(
        stage.particles.remove(&mut stage.world, entity, NAME),
        Err(EmitterError::UnknownName(_))
    ));
}

#[test]
fn an_emitter_goes_with_its_entity_and_leaves_nothing_to_the_next() {
    let shared = std::sync::Arc::new(steady());
    for clear in [false, true] {
        let mut stage = Stage::new();
        let Stage { particles, world, clocks, .. } = &mut stage;
        let entity = world.spawn((Transform::IDENTITY,));
        particles.add(world, clocks, entity, NAME, shared.clone()).unwrap();
        clocks.advance(ms(50)).unwrap();
        particles.burst_at(world, clocks, entity, NAME, ms(10), 9).unwrap();
        if clear {
            world.clear();
        } else {
            world.despawn(entity).unwrap();
        }
        assert_eq!(std::sync::Arc::strong_count(&shared), 1);
        let gone = particles.control(world, clocks, entity, NAME).unwrap_err();
        assert_eq!(gone, EmitterError::NoEntity(entity));
        assert_eq!(particles.add(world, clocks, entity, NAME, steady()).unwrap_err(), gone);

        let heir = stage.spawn(Transform::IDENTITY, steady());
        stage.run_engines();
        assert_eq!(stage.live(heir), []);
    }
}

#[test]
fn the_memory_of_a_pool_stays_in_proportion_to_its_capacity() {
    let (mut stage, entity) = Stage::with(def(|def| {
        (def.capacity, def.rate, def.lifetime) = (5000, 8000.0, (ms(1)..=secs(2.0)).into());
    }));
    stage.steps(600, Time::frames(1, 30));
    let bytes = stage.emitter(entity).pool_bytes();
    assert!(bytes < 5000 * 56 * 3, "{bytes} bytes");
}

#[test]
fn a_pool_of_ten_particles_takes_at_most_three_times_their_size() {
    let (mut stage, entity) =
        Stage::with(def(|def| (def.rate, def.lifetime) = (10.0, secs(1.0).into())));
    stage.steps(300, Time::frames(1, 60));
    let emitter = stage.emitter(entity);
    assert_eq!(emitter.live_count(), 10);
    assert!(emitter.pool_bytes() <= 3 * 52 * 10, "{} bytes", emitter.pool_bytes());
}

#[test]
fn an_emitter_that_has_fallen_idle_takes_at_most_a_kilobyte() {
    let shared = std::sync::Arc::new(def(|def| (def.capacity, def.rate) = (5000, 0.0)));
    let mut stage = Stage::new();
    let used = allocation_counter::measure(|| {
        for index in 0..1024 {
            let Stage { particles, world, clocks, .. } = &mut stage;
            let entity = world.spawn((Transform::IDENTITY,));
            let mut emitter = particles.add(world, clocks, entity, NAME, shared.clone()).unwrap();
            emitter.burst(if index % 64 == 0 { 1500 } else { 40 }).unwrap();
        }
        stage.step(secs(60.0));
        // The engine's working space is not the emitters'.
        stage.particles = Default::default();
    });
    assert!(used.bytes_current <= 1024 * 1024, "{} bytes each", used.bytes_current / 1024);
}

#[test]
fn an_idle_emitter_keeps_its_time_and_follows_its_entity() {
    let (mut stage, entity) = Stage::with(def(|def| def.rate = 0.0));
    stage.emitter(entity).set_speed(0.5).unwrap();
    for x in [10.0, 20.0, 30.0] {
        stage.transform(entity).position.x = x;
        stage.step(ms(100));
    }
    assert_eq!(stage.world.get::<&Emitters>(entity).unwrap().get(NAME).unwrap().time(), ms(150));

    stage.transform(entity).position.x = 50.0;
    let Stage { particles, world, clocks, .. } = &mut stage;
    clocks.advance(ms(100)).unwrap();
    particles.burst_at(world, clocks, entity, NAME, ms(350), 1).unwrap();
    stage.run_engines();
    let born: Vec<_> = stage.live(entity).iter().map(|p| (p.position.x, p.age)).collect();
    assert_eq!(born, [(40.0, ms(25))]);
}

#[test]
fn a_bad_description_is_refused_by_field_and_changes_nothing() {
    type Spoil = fn(&mut EmitterDef);
    let cases: [(&str, Spoil); 22] = [
        ("frames", |def| def.frames.clear()),
        ("fps", |def| def.fps = -1.0),
        ("capacity", |def| def.capacity = 0),
        ("capacity", |def| def.capacity = u32::MAX),
        ("rate", |def| def.rate = f64::NAN),
        ("rate", |def| def.rate = 1e30),
        ("lifetime", |def| def.lifetime = Time::ZERO.into()),
        ("lifetime", |def| def.lifetime = Between { min: ms(2), max: ms(1) }),
        ("lifetime", |def| def.lifetime.max = Time::NEVER),
        ("prewarm", |def| def.prewarm = secs(f64::NAN)),
        ("shape", |def| def.shape = EmitterShape::Circle { radius: -1.0 }),
        ("spread", |def| def.spread = f32::INFINITY),
        ("drag", |def| def.drag = -0.5),
        ("direction", |def| def.direction = f32::NAN),
        ("depth", |def| def.depth = f32::NAN),
        ("offset", |def| def.offset.y = f32::NAN),
        ("acceleration", |def| def.acceleration.x = f32::INFINITY),
        ("end_color", |def| def.end_color = Some(Color::WHITE.with_alpha(f32::NAN))),
        ("speed", |def| def.speed = Between { min: 2.0, max: 1.0 }),
        ("spin", |def| def.spin = f32::INFINITY.into()),
        ("end_size", |def| def.end_size = Some((-1.0).into())),
        ("burst.position", |def| {
            def.on_marker.push(MarkerBurst::new("hit", Burst::new(1).at(Vec2::NAN)));
        }),
    ];
    let (mut stage, entity) = Stage::with(steady());
    for (expected, spoil) in cases {
        let edited = stage.emitter(entity).edit(spoil).unwrap_err();
        assert!(
            matches!(edited, EmitterError::Field { field, .. } if field == expected),
            "{edited}"
        );
        let added = stage.particles.add(&mut stage.world, &stage.clocks, entity, "bad", def(spoil));
        assert!(matches!(added, Err(EmitterError::Field { field, .. }) if field == expected));
    }
    assert_eq!(stage.emitter(entity).def(), &steady());
    let message = def(|def| def.drag = -0.5).check().unwrap_err().to_string();
    assert_eq!(message, "an emitter's `drag` must be finite and not negative, not -0.5");
}

#[test]
fn bad_times_speeds_and_bursts_are_refused() {
    let (mut stage, entity) = Stage::with(steady());
    stage.step(ms(100));
    let mut emitter = stage.emitter(entity);
    assert_eq!(emitter.seek(ms(-1)), Err(TimeError::Negative.into()));
    assert_eq!(emitter.prewarm(secs(f64::NAN)), Err(TimeError::NotANumber.into()));
    assert_eq!(emitter.prewarm(Time::LIMIT), Err(TimeError::TooLong.into()));
    assert!(matches!(emitter.set_speed(-1.0), Err(EmitterError::Speed(_))));
    assert!(emitter.burst(Burst::new(1).towards(f32::NAN)).is_err());
    let Stage { particles, world, clocks, .. } = &mut stage;
    let timeless = particles.burst_at(world, clocks, entity, NAME, secs(f64::NAN), 1);
    assert_eq!(timeless, Err(TimeError::NotANumber.into()));
    assert_eq!(stage.ages(entity), [ms(0)]);
}
