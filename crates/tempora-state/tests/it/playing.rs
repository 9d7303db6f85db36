//! Clips as time passes.

use tempora_core::{FrameId, MAX_CYCLES_PER_STEP, PlayState, Plays, Time, ms};
use tempora_state::{ClipDef, ClipDirection, ClipFrame, Looping};

use crate::rig::{QUIET, Rig, marked, strip};

const YEAR: Time = ms(365 * 24 * 3_600_000);

fn walk() -> ClipDef {
    marked(strip("walk", 0, 4), &[(1, "step")])
}

fn sway(frames: u32) -> ClipDef {
    strip("sway", 0, frames).direction(ClipDirection::PingPong)
}

#[test]
fn a_frame_changes_exactly_on_its_boundary() {
    let mut rig = Rig::playing([strip("a", 0, 10)]);
    rig.step_by(ms(300) - Time::TICK);
    assert_eq!(rig.frame(), 2);
    rig.step_by(Time::TICK);
    assert_eq!(rig.frame(), 3);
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
        let mut rig = Rig::playing([walk()]);
        assert_eq!(rig.steps(count, dt), expected);
        assert_eq!(rig.frame(), 1);
    }
}

#[test]
fn a_step_of_a_year_has_a_count_in_place_of_its_events() {
    let mut rig = Rig::playing([walk()]);
    let events = rig.step_by(YEAR + ms(250));
    let (singly, rest) = events.split_at(2 * MAX_CYCLES_PER_STEP as usize);
    assert_eq!(singly.last().unwrap(), "409600 looped");
    assert_eq!(rest, ["409700 step", "31536000000 looped 78838976 times", "31536000100 step"]);
    assert_eq!(rig.frame(), 2);
    assert_eq!(rig.step(150), ["31536000400 looped"]);
}

#[test]
fn a_long_step_completes_a_clip_of_many_plays_on_time() {
    let mut rig = Rig::playing([sway(3).plays(1_000_001)]);
    let events = rig.step_by(YEAR);
    assert_eq!(events.last().unwrap(), "200000300 completed");
    assert_eq!(rig.frame(), 2);
}

#[test]
fn the_fastest_speed_keeps_its_phase_for_a_century() {
    let mut rig = Rig::with_animator([strip("a", 0, 7)], |a| a.with_speed(5000.0).unwrap());
    for year in 1..100 {
        rig.step_by(YEAR);
        assert_eq!(i64::from(rig.frame()), year * 365 * 864_000 * 5000 % 7);
    }
}

#[test]
fn markers_fire_on_the_first_frame_and_on_every_pass() {
    let mut rig = Rig::playing([marked(strip("a", 0, 2), &[(0, "left"), (0, "dust")])]);
    assert_eq!(rig.step(0), ["0 left", "0 dust"]);
    assert_eq!(rig.step(0), QUIET);
    assert_eq!(rig.step(200), ["200 looped", "200 left", "200 dust"]);
}

#[test]
fn frame_events_are_opt_in() {
    let mut rig = Rig::playing([strip("a", 0, 3).direction(ClipDirection::Reverse)]);
    assert_eq!(rig.step(100), QUIET);
    rig.control().set_frame_events(true);
    assert_eq!(rig.steps(2, 100), ["200 frame 0", "300 looped", "300 frame 2"]);
}

#[test]
fn a_finite_clip_completes_after_its_last_frame_and_stays_on_it() {
    let mut rig = Rig::playing([strip("a", 0, 3).plays(2)]);
    assert_eq!(rig.step(599), ["300 looped"]);
    assert_eq!(rig.playback(), PlayState::Active);
    assert_eq!(rig.step(1), ["600 completed"]);
    assert_eq!(rig.step(1000), QUIET);
    assert_eq!((rig.frame(), rig.playback()), (2, PlayState::Complete));
    assert_eq!(rig.time(), ms(600));
}

#[test]
fn a_one_frame_clip_played_once_completes() {
    assert_eq!(Rig::playing([strip("a", 0, 1).plays(Plays::ONCE)]).step(500), ["100 completed"]);
}

#[test]
fn ping_pong_does_not_double_its_end_frames() {
    assert_eq!(Rig::playing([sway(3)]).film(), [0, 1, 2, 1, 0, 1]);
    assert_eq!(Rig::playing([sway(3).plays(2)]).film(), [0, 1, 2, 1, 0, 0, 0]);
    assert_eq!(Rig::playing([sway(3).plays(3)]).film(), [0, 1, 2, 1, 0, 1, 2, 2]);
    assert_eq!(Rig::playing([sway(2).plays(2)]).film(), [0, 1, 0, 0]);
    assert_eq!(Rig::playing([sway(1)]).film(), [0, 0, 0]);
    let reversed = sway(3).direction(ClipDirection::PingPongReverse);
    assert_eq!(Rig::playing([reversed]).film(), [2, 1, 0, 1, 2, 1]);
}

#[test]
fn a_marker_on_the_turning_frame_fires_once() {
    let mut rig = Rig::playing([marked(sway(3).plays(3), &[(2, "tip")])]);
    assert_eq!(rig.step(1000), ["200 tip", "300 looped", "500 looped", "600 tip", "700 completed"]);
}

#[test]
fn speed_scales_every_duration_and_carries_its_remainder() {
    let def = ClipDef::new("a", [ClipFrame::new(FrameId(0)).duration(ms(30)), FrameId(1).into()]);
    let mut rig = Rig::with_animator([def.fps(10.0)], |a| a.with_speed(0.1).unwrap());
    (1..7).for_each(|_| drop(rig.step_by(Time::TICK)));
    rig.step_by(ms(300) - Time::TICK * 7);
    assert_eq!(rig.frame(), 0);
    rig.step_by(Time::TICK);
    assert_eq!(rig.frame(), 1);
    assert_eq!(rig.step(1000), ["1300 looped"]);
}

#[test]
fn the_loop_setting_outlasts_a_change_of_clip() {
    let clips = || [strip("once", 0, 2).plays(Plays::ONCE), strip("loop", 10, 2)];
    let mut rig = Rig::with_animator(clips(), |a| a.with_looping(Looping::Always));
    assert_eq!(rig.step(200), ["200 looped"]);

    let mut rig = Rig::with_animator(clips(), |a| a.with_looping(Looping::Once));
    rig.play("loop").unwrap();
    assert_eq!(rig.step(900), ["200 completed"]);
}

#[test]
fn a_loop_set_to_once_finishes_the_play_under_way() {
    let mut rig = Rig::playing([strip("a", 0, 4)]);
    rig.step(950);
    rig.control().set_looping(Looping::Once);
    assert_eq!(rig.step(1000), ["1200 completed"]);
    assert_eq!(rig.frame(), 3);
}

#[test]
fn an_animator_can_begin_part_way_in_without_that_frames_marker() {
    let mut rig = Rig::with_animator([walk()], |a| a.with_offset(ms(150)).unwrap());
    assert_eq!((rig.step(0), rig.frame()), (vec![], 1));
    assert_eq!(rig.step(250), ["250 looped"]);

    let mut rig = Rig::with_animator([strip("a", 0, 10)], |a| a.with_phase(0.3).unwrap());
    assert_eq!(rig.film(), [3, 4]);
}
