//! The workloads do the work that they claim, and the baselines do the same.

use tempora::Instance;
use tempora::prelude::*;
use tempora_bench::{Motion, STEP, Scenario, Workload, timed_step};

fn after(mut scenario: Box<dyn Scenario>, steps: usize) -> Box<dyn Scenario> {
    for _ in 0..steps {
        timed_step(&mut *scenario).unwrap();
    }
    scenario
}

/// Each entity's position and frame, in order of id.
fn values(scenario: &dyn Scenario) -> Vec<(Vec2, Option<FrameId>)> {
    let mut query = scenario.world().query::<(Entity, &Transform, Option<&Sprite>)>();
    let mut rows: Vec<_> = query.iter().collect();
    rows.sort_by_key(|row| row.0.id());
    rows.iter()
        .map(|(_, transform, sprite)| (transform.position, sprite.map(|sprite| sprite.frame)))
        .collect()
}

#[test]
fn checksums_are_equal_on_one_and_two_threads() {
    for workload in Workload::portable() {
        let entities = if workload == Workload::Mixed { 40_000 } else { 9000 };
        let [one, two] =
            [1, 2].map(|threads| after(workload.build(entities, threads).unwrap(), 3).checksum());
        assert_eq!(one, two, "{workload}");
    }
}

#[test]
fn every_busy_workload_changes_what_its_checksum_covers() {
    for workload in Workload::portable().filter(|workload| {
        ![Workload::Idle, Workload::Start, Workload::FrameStill].contains(workload)
    }) {
        let [early, late] =
            [1, 20].map(|steps| after(workload.build(200, 1).unwrap(), steps).checksum());
        assert_ne!(early, late, "{workload}");
    }
}

#[test]
fn tweens_follow_the_closed_form() {
    let found = values(&*after(Workload::Mixed.build(500, 1).unwrap(), 100));
    assert_eq!(found.len(), 500);
    for (index, (position, _)) in found.into_iter().enumerate() {
        assert!(position.distance(Motion::mixed(index).position(STEP * 100)) < 0.05, "{index}");
    }
}

#[test]
fn plain_loops_compute_the_same_values() {
    let plain_loops =
        Workload::ALL.iter().filter_map(|&workload| Some((workload, workload.plain_loop()?)));
    // These step springs by Euler's method, or have other entities, and have tests of their own.
    let inexact = [Workload::Springs, Workload::Horde, Workload::Numbers];
    for (workload, plain) in plain_loops.filter(|(workload, _)| !inexact.contains(workload)) {
        let ours = values(&*after(workload.build(500, 1).unwrap(), 40));
        let theirs = values(&*after(plain(500), 40));
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert!(
                ours.0.distance(theirs.0) < 0.5 && ours.1 == theirs.1,
                "{workload}: {ours:?}, {theirs:?}"
            );
        }
    }
}

#[test]
fn labels_draw_the_same_quads_as_a_sprite_for_each_digit() {
    let ours = after(Workload::Numbers.build(300, 1).unwrap(), 70);
    let theirs = after(Workload::Numbers.plain_loop().unwrap()(300), 70);
    let [ours, theirs] = [&ours, &theirs].map(|it| it.drawing().unwrap().0.instances());
    assert!(ours.len() == theirs.len() && ours.len() > 600);
    // The sprites of one number tie in y, and are in the order of their entities.
    for quad in ours {
        let is_alike = |it: &&Instance| (it.region, it.color) == (quad.region, quad.color);
        assert!(theirs.iter().filter(is_alike).any(|it| it.origin.abs_diff_eq(quad.origin, 0.01)));
    }
}

#[test]
fn the_plain_springs_stay_near_the_exact_ones() {
    let ours = values(&*after(Workload::Springs.build(500, 1).unwrap(), 40));
    let theirs = values(&*after(Workload::Springs.plain_loop().unwrap()(500), 40));
    let mut errors: Vec<_> = ours.iter().zip(&theirs).map(|(a, b)| a.0.distance(b.0)).collect();
    errors.sort_by(f32::total_cmp);
    assert!(errors[250] < 1.0 && errors[450] < 40.0, "{} and {}", errors[250], errors[450]);
}

#[test]
fn frames_show_the_share_of_their_sprites_that_they_claim() {
    let shares = [
        (Workload::FrameWide, 0.01),
        (Workload::FrameStill, 1.0),
        (Workload::FrameTrees, 1.0),
        (Workload::Horde, 1.0 / 3.0),
    ];
    for (workload, share) in shares {
        let scenario = after(workload.build(2000, 1).unwrap(), 5);
        let stats = scenario.drawing().unwrap().0.stats();
        let shown = stats.quads_drawn as f64 / (stats.quads_drawn + stats.quads_culled) as f64;
        assert!((shown / share - 1.0).abs() < 0.15, "{workload}: {shown}");
        assert_eq!(stats.quads_skipped, 0, "{workload}");
    }
}

#[test]
fn the_horde_takes_one_draw_call_for_its_four_sheets() {
    let scenario = after(Workload::Horde.build(2000, 1).unwrap(), 5);
    let (list, _) = scenario.drawing().unwrap();
    assert_eq!(Vec::from_iter(list.draw_calls().iter().map(|call| call.textures().len())), [4]);
}

#[test]
fn the_styled_horde_shows_every_effect_in_one_draw_call_and_leaves_nothing_behind() {
    let scenario = after(Workload::HordeStyled.build(1000, 1).unwrap(), 45);
    let (list, _) = scenario.drawing().unwrap();
    for effect in [Instance::SILHOUETTE, Instance::OUTLINE, Instance::DISSOLVE] {
        assert!(list.instances().iter().any(|quad| quad.flags & effect != 0), "{effect:b}");
    }
    assert_eq!(list.stats().draw_calls, 1);
    let entities = scenario.world().len();
    assert!(after(scenario, 45).world().len().abs_diff(entities) < 50);
}
