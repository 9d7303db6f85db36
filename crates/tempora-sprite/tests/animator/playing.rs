//! Clips as time passes, on sprites and under clocks.

use glam::{Vec2, vec2};
use tempora_core::{FrameId, Group, Rng, Time, ms, secs};
use tempora_state::{Animator, ClipDef, ClipFrame};

use crate::stage::{QUIET, Stage, marked, strip};

fn walk() -> ClipDef {
    marked(strip("walk", 0, 4), &[(1, "step")])
}

#[test]
fn an_hour_at_60_hz_does_not_drift() {
    let mut stage = Stage::playing([strip("a", 0, 7).fps(12.0)]);
    for step in 1..=216_000 {
        stage.step_by(Time::frames(1, 60));
        assert_eq!(stage.frame(), step / 5 % 7);
    }
}

#[test]
fn a_frame_has_its_own_duration_and_offset() {
    let first = ClipFrame::new(FrameId(5)).duration(ms(250)).offset(vec2(3.0, -1.0));
    let mut stage = Stage::playing([ClipDef::new("a", [first, FrameId(70).into()]).fps(10.0)]);
    stage.step(249);
    assert_eq!((stage.frame(), stage.sprite().offset), (5, vec2(3.0, -1.0)));
    stage.step(1);
    assert_eq!((stage.frame(), stage.sprite().offset), (70, Vec2::ZERO));
    assert_eq!(stage.step(100), ["350 looped"]);
}

#[test]
fn one_long_step_fires_the_same_markers_as_many_short_ones() {
    let expected = [
        "100 step",
        "400 looped",
        "500 step",
        "800 looped",
        "900 step",
        "1200 looped",
        "1300 step",
    ];
    for (count, dt) in [(1, 1350), (135, 10)] {
        let mut stage = Stage::playing([walk()]);
        assert_eq!(stage.steps(count, dt), expected);
        assert_eq!(stage.frame(), 1);
    }
}

#[test]
fn random_phases_spread_a_crowd_over_the_cycle() {
    let (mut stage, mut rng) = (Stage::new([walk()]), Rng::new(1));
    let walker = Animator::new(stage.clip("walk"));
    let crowd: Vec<_> =
        (0..400).map(|_| stage.spawn((walker.with_random_phase(&mut rng),))).collect();
    stage.step(0);
    let mut counts = [0; 4];
    for entity in crowd {
        stage.hero = entity;
        counts[stage.frame() as usize] += 1;
    }
    assert!(counts.iter().all(|count| (70..130).contains(count)), "{counts:?}");
}

#[test]
fn an_animator_follows_its_group_and_reports_in_host_time() {
    let mut stage = Stage::new([walk()]);
    let ui = stage.clocks.add_group("ui");
    stage.clocks.set_group_speed(Group::DEFAULT, 0.5).unwrap();
    let walker = Animator::new(stage.clip("walk"));
    stage.spawn((walker,));
    stage.spawn((walker.with_group(ui),));
    assert_eq!(stage.step(250), ["100 step", "200 step"]);

    stage.clocks.pause(Group::DEFAULT);
    assert_eq!(stage.step(200), ["400 looped"]);
    stage.control().set_group(Group::DEFAULT);
    assert_eq!(stage.step(1000), QUIET);
    assert_eq!(stage.control().time(), ms(450));
}

#[test]
fn an_animator_spawned_late_begins_at_the_start_of_its_first_step() {
    let mut stage = Stage::new([walk()]);
    stage.step_by(secs(30.0 * 86_400.0));
    stage.spawn((Animator::new(stage.clip("walk")),));
    assert_eq!(stage.step(150), ["2592000100 step"]);
}
