//! Clips as time passes.

use glam::{Vec2, vec2};
use tempora_core::{FrameId, Group, MAX_CYCLES_PER_STEP, PlayState, Plays, Rng, Time, ms, secs};
use tempora_state::{Animator, ClipDef, ClipDirection, ClipFrame, Looping};

use crate::stage::{QUIET, Stage, marked, strip};

const YEAR: Time = ms(365 * 24 * 3_600_000);

fn walk() -> ClipDef {
    marked(strip("walk", 0, 4), &[(1, "step")])
}

fn sway(frames: u32) -> ClipDef {
    strip("sway", 0, frames).direction(ClipDirection::PingPong)
}

#[test]
fn a_frame_changes_exactly_on_its_boundary() {
    let mut stage = Stage::playing([strip("a", 0, 10)]);
    stage.step_by(ms(300) - Time::TICK);
    assert_eq!(stage.frame(), 2);
    stage.step_by(Time::TICK);
    assert_eq!(stage.frame(), 3);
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
fn a_step_of_a_year_has_a_count_in_place_of_its_events() {
    let mut stage = Stage::playing([walk()]);
    let events = stage.step_by(YEAR + ms(250));
    let (singly, rest) = events.split_at(2 * MAX_CYCLES_PER_STEP as usize);
    assert_eq!(singly.last().unwrap(), "409600 looped");
    assert_eq!(rest, ["409700 step", "31536000000 looped 78838976 times", "31536000100 step"]);
    assert_eq!(stage.frame(), 2);
    assert_eq!(stage.step(150), ["31536000400 looped"]);
}

#[test]
fn a_long_step_completes_a_clip_of_many_plays_on_time() {
    let mut stage = Stage::playing([sway(3).plays(1_000_001)]);
    let events = stage.step_by(YEAR);
    assert_eq!(events.last().unwrap(), "200000300 completed");
    assert_eq!(stage.frame(), 2);
}

#[test]
fn the_fastest_speed_keeps_its_phase_for_a_century() {
    let mut stage = Stage::with_animator([strip("a", 0, 7)], |a| a.with_speed(5000.0).unwrap());
    for year in 1..100 {
        stage.step_by(YEAR);
        assert_eq!(i64::from(stage.frame()), year * 365 * 864_000 * 5000 % 7);
    }
}

#[test]
fn markers_fire_on_the_first_frame_and_on_every_pass() {
    let mut stage = Stage::playing([marked(strip("a", 0, 2), &[(0, "left"), (0, "dust")])]);
    assert_eq!(stage.step(0), ["0 left", "0 dust"]);
    assert_eq!(stage.step(0), QUIET);
    assert_eq!(stage.step(200), ["200 looped", "200 left", "200 dust"]);
}

#[test]
fn frame_events_are_opt_in() {
    let mut stage = Stage::playing([strip("a", 0, 3).direction(ClipDirection::Reverse)]);
    assert_eq!(stage.step(100), QUIET);
    stage.control().set_frame_events(true);
    assert_eq!(stage.steps(2, 100), ["200 frame 0", "300 looped", "300 frame 2"]);
}

#[test]
fn a_finite_clip_completes_after_its_last_frame_and_stays_on_it() {
    let mut stage = Stage::playing([strip("a", 0, 3).plays(2)]);
    assert_eq!(stage.step(599), ["300 looped"]);
    assert_eq!(stage.playback(), PlayState::Active);
    assert_eq!(stage.step(1), ["600 completed"]);
    assert_eq!(stage.step(1000), QUIET);
    assert_eq!((stage.frame(), stage.playback()), (2, PlayState::Complete));
    assert_eq!(stage.control().time(), ms(600));
}

#[test]
fn a_one_frame_clip_played_once_completes() {
    assert_eq!(Stage::playing([strip("a", 0, 1).plays(Plays::ONCE)]).step(500), ["100 completed"]);
}

#[test]
fn ping_pong_does_not_double_its_end_frames() {
    assert_eq!(Stage::playing([sway(3)]).film(), [0, 1, 2, 1, 0, 1]);
    assert_eq!(Stage::playing([sway(3).plays(2)]).film(), [0, 1, 2, 1, 0, 0, 0]);
    assert_eq!(Stage::playing([sway(3).plays(3)]).film(), [0, 1, 2, 1, 0, 1, 2, 2]);
    assert_eq!(Stage::playing([sway(2).plays(2)]).film(), [0, 1, 0, 0]);
    assert_eq!(Stage::playing([sway(1)]).film(), [0, 0, 0]);
    let reversed = sway(3).direction(ClipDirection::PingPongReverse);
    assert_eq!(Stage::playing([reversed]).film(), [2, 1, 0, 1, 2, 1]);
}

#[test]
fn a_marker_on_the_turning_frame_fires_once() {
    let mut stage = Stage::playing([marked(sway(3).plays(3), &[(2, "tip")])]);
    assert_eq!(
        stage.step(1000),
        ["200 tip", "300 looped", "500 looped", "600 tip", "700 completed"]
    );
}

#[test]
fn speed_scales_every_duration_and_carries_its_remainder() {
    let def = ClipDef::new("a", [ClipFrame::new(FrameId(0)).duration(ms(30)), FrameId(1).into()]);
    let mut stage = Stage::with_animator([def.fps(10.0)], |a| a.with_speed(0.1).unwrap());
    (1..7).for_each(|_| drop(stage.step_by(Time::TICK)));
    stage.step_by(ms(300) - Time::TICK * 7);
    assert_eq!(stage.frame(), 0);
    stage.step_by(Time::TICK);
    assert_eq!(stage.frame(), 1);
    assert_eq!(stage.step(1000), ["1300 looped"]);
}

#[test]
fn the_loop_setting_outlasts_a_change_of_clip() {
    let clips = || [strip("once", 0, 2).plays(Plays::ONCE), strip("loop", 10, 2)];
    let mut stage = Stage::with_animator(clips(), |a| a.with_looping(Looping::Always));
    assert_eq!(stage.step(200), ["200 looped"]);

    let mut stage = Stage::with_animator(clips(), |a| a.with_looping(Looping::Once));
    stage.control().play("loop").unwrap();
    assert_eq!(stage.step(900), ["200 completed"]);
}

#[test]
fn a_loop_set_to_once_finishes_the_play_under_way() {
    let mut stage = Stage::playing([strip("a", 0, 4)]);
    stage.step(950);
    stage.control().set_looping(Looping::Once);
    assert_eq!(stage.step(1000), ["1200 completed"]);
    assert_eq!(stage.frame(), 3);
}

#[test]
fn an_animator_can_begin_part_way_in_without_that_frames_marker() {
    let mut stage = Stage::with_animator([walk()], |a| a.with_offset(ms(150)).unwrap());
    assert_eq!((stage.step(0), stage.frame()), (vec![], 1));
    assert_eq!(stage.step(250), ["250 looped"]);

    let mut stage = Stage::with_animator([strip("a", 0, 10)], |a| a.with_phase(0.3).unwrap());
    assert_eq!(stage.film(), [3, 4]);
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
