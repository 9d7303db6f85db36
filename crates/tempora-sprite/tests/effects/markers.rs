//! Bursts that are bound to markers.

use glam::vec2;
use hecs::Entity;
use tempora_core::{FrameId, Time, ms, secs};
use tempora_sprite::{Burst, EmitterDef, Emitters, MarkerBurst, Transform};
use tempora_state::{Animator, ClipDef, ClipFrame};

use crate::stage::{Stage, YEAR, assert_at, def};

/// Dust of which each footstep raises `count` particles.
fn dust(count: u32) -> EmitterDef {
    def(|def| {
        (def.lifetime, def.speed) = (secs(2.0).into(), (0.0..=9.0).into());
        def.on_marker.push(MarkerBurst::new("footstep", count));
    })
}

/// An entity that walks in a loop of 400 ms, with a footstep at 100 ms and a breath at 300 ms.
fn walker(stage: &mut Stage, emitter: EmitterDef) -> Entity {
    let plain = ClipFrame::new(FrameId(0));
    let frames =
        [plain.clone(), plain.clone().marker("footstep"), plain.clone(), plain.marker("breath")];
    let walk = stage.animators.add_clip(ClipDef::new("walk", frames).fps(10.0)).unwrap();
    let entity = stage.spawn(Transform::IDENTITY, emitter);
    stage.world.insert_one(entity, Animator::new(walk)).unwrap();
    entity
}

#[test]
fn a_bound_burst_is_born_at_the_exact_time_and_place_of_its_marker() {
    let mut stage = Stage::new();
    let bound = MarkerBurst::new("footstep", Burst::new(1).at(vec2(0.0, 8.0)));
    let entity = walker(&mut stage, def(|def| def.on_marker.push(bound)));
    stage.transform(entity).position.x = 950.0;
    stage.step(ms(950));
    assert_eq!(stage.ages(entity), [ms(850), ms(450), ms(50)]);
    for (position, x) in stage.positions(entity).into_iter().zip([100.0, 500.0, 900.0]) {
        assert_at(position, vec2(x, 8.0));
    }
}

#[test]
fn marker_bursts_are_the_same_in_one_long_step_as_in_many_short_ones() {
    let [long, short] = [1, 1350].map(|count| {
        let (mut stage, mut def) = (Stage::new(), dust(7));
        (def.rate, def.capacity) = (10.0, 30);
        let entity = walker(&mut stage, def);
        stage.clocks.set_speed(0.7).unwrap();
        stage.steps(count, ms(13_500 / count as i64));
        (stage.live(entity), stage.emitter(entity).dropped())
    });
    assert_eq!(long, short);
    assert!(long.1 > 0);
}

#[test]
fn a_marker_sets_off_only_what_is_bound_to_it_on_its_own_entity() {
    let mut stage = Stage::new();
    let entity = walker(&mut stage, dust(2));
    let steam = def(|def| {
        def.on_marker =
            ["breath", "footstep", "sneeze"].map(|name| MarkerBurst::new(name, 5)).into();
    });
    stage.particles.add(&mut stage.world, &stage.clocks, entity, "steam", steam).unwrap();
    let bystander = stage.spawn(Transform::IDENTITY, dust(2));
    stage.step(ms(350));
    assert_eq!(stage.live(bystander), []);
    let emitters = stage.world.get::<&Emitters>(entity).unwrap();
    assert!(emitters.iter().map(|emitter| emitter.live_count()).eq([2, 10]));
}

#[test]
fn a_burst_keeps_the_moment_of_its_marker_on_the_clock_of_another_group() {
    let (mut stage, mut def) = (Stage::new(), dust(1));
    def.group = stage.clocks.add_group("slow");
    stage.clocks.set_group_speed(def.group, 0.25).unwrap();
    let entity = walker(&mut stage, def);
    stage.step(ms(300));
    assert_eq!(stage.ages(entity), [ms(50)]);
}

#[test]
fn a_marker_fired_by_a_call_bursts_as_of_that_call() {
    let mut stage = Stage::new();
    let entity = walker(&mut stage, dust(1));
    stage.step(ms(10));
    let mut animator = stage.animators.control(&mut stage.world, &stage.clocks, entity).unwrap();
    animator.seek_firing(ms(150)).unwrap();
    stage.step(ms(30));
    assert_eq!(stage.ages(entity), [ms(30)]);
}

#[test]
fn after_a_step_of_a_year_the_markers_of_the_last_play_have_burst() {
    let mut stage = Stage::new();
    let entity = walker(&mut stage, dust(1));
    stage.step(YEAR + ms(250));
    assert_eq!(stage.ages(entity).last(), Some(&ms(150)));
    stage.step(Time::ZERO);
    assert_eq!(stage.ages(entity).iter().filter(|&&age| age == ms(150)).count(), 1);
}
