//! Play, pause, stop, seek and the other controls.

use tempora_core::{PlayState, Plays, Time, ms, secs};
use tempora_state::{AnimatorError, ClipDef, PlayOptions};

use crate::rig::{QUIET, Rig, marked, strip};

const RESTART: PlayOptions = PlayOptions::new().restart();

fn clips() -> [ClipDef; 3] {
    [
        marked(strip("walk", 0, 4), &[(0, "a"), (1, "b"), (2, "c"), (3, "d")]),
        marked(strip("run", 10, 8).fps(40.0), &[(0, "go"), (5, "five")]),
        marked(strip("hit", 20, 3).plays(Plays::ONCE), &[(2, "ouch")]),
    ]
}

fn walked(dt: i64) -> Rig {
    let mut rig = Rig::playing(clips());
    rig.step(dt);
    rig
}

#[test]
fn another_clip_can_keep_the_phase_and_fires_no_marker_again() {
    let mut rig = walked(250);
    rig.play_with("run", PlayOptions::new().keep_phase()).unwrap();
    assert_eq!((rig.frame(), rig.time()), (15, ms(125)));
    assert_eq!(rig.step(75), ["325 looped", "325 go"]);
}

#[test]
fn asking_for_the_current_clip_every_step_does_not_restart_it() {
    let mut rig = walked(0);
    for _ in 0..25 {
        rig.play("walk").unwrap();
        rig.step(10);
    }
    assert_eq!(rig.frame(), 2);
}

#[test]
fn playing_the_current_clip_resumes_it_if_paused_or_stopped() {
    let mut rig = walked(250);
    rig.control().pause();
    rig.play("walk").unwrap();
    assert_eq!(rig.step(50), ["300 d"]);

    rig.control().stop();
    rig.play("walk").unwrap();
    assert_eq!(rig.step(100), ["300 a", "400 b"]);
}

#[test]
fn a_finished_clip_is_left_be_until_restarted() {
    let mut rig = walked(0);
    rig.play("hit").unwrap();
    rig.step(500);
    rig.play("hit").unwrap();
    assert_eq!((rig.frame(), rig.playback()), (22, PlayState::Complete));

    rig.play_with("hit", RESTART).unwrap();
    assert_eq!((rig.frame(), rig.playback()), (20, PlayState::Active));
    assert_eq!(rig.step(500), ["700 ouch", "800 completed"]);
    rig.control().restart();
    assert_eq!((rig.frame(), rig.playback()), (20, PlayState::Active));
}

#[test]
fn a_plays_override_lasts_for_one_play() {
    let mut rig = walked(0);
    rig.play_with("hit", PlayOptions::new().plays(2)).unwrap();
    assert_eq!(rig.step(600), ["200 ouch", "300 looped", "500 ouch", "600 completed"]);
    rig.play_with("hit", RESTART).unwrap();
    assert_eq!(rig.step(600), ["800 ouch", "900 completed"]);
    rig.play_with("hit", RESTART.plays(Plays::Forever)).unwrap();
    rig.step(6000);
    assert_eq!(rig.playback(), PlayState::Active);
}

#[test]
fn a_pause_keeps_the_time_within_the_frame() {
    let mut rig = walked(130);
    rig.control().pause();
    assert_eq!(rig.step(1000), QUIET);
    assert_eq!((rig.frame(), rig.playback()), (1, PlayState::Paused));
    rig.control().resume();
    assert_eq!(rig.step(100), ["1200 c"]);
}

#[test]
fn a_pause_on_a_boundary_does_not_fire_its_marker_twice() {
    let mut rig = walked(100);
    rig.control().pause();
    rig.control().resume();
    assert_eq!(rig.step(0), QUIET);
}

#[test]
fn stop_rewinds_and_holds() {
    let mut rig = walked(250);
    rig.control().stop();
    assert_eq!((rig.frame(), rig.playback()), (0, PlayState::Stopped));
    assert_eq!(rig.step(1000), QUIET);
    rig.control().resume();
    assert_eq!(rig.step(100), ["1250 a", "1350 b"]);
}

#[test]
fn an_animator_that_begins_paused_shows_its_frame_and_saves_its_marker() {
    let mut rig = Rig::with_animator(clips(), |animator| animator.with_playing(false));
    assert_eq!((rig.step(500), rig.frame()), (vec![], 0));
    rig.control().resume();
    assert_eq!(rig.step(0), ["500 a"]);
}

#[test]
fn a_change_of_speed_keeps_the_position_and_zero_holds_it() {
    let mut rig = walked(50);
    rig.control().set_speed(0.0).unwrap();
    assert_eq!((rig.step(1000), rig.playback()), (vec![], PlayState::Active));
    rig.control().set_speed(2.0).unwrap();
    assert_eq!(rig.step(75), ["1075 b", "1125 c"]);
}

#[test]
fn a_seek_is_silent_and_in_the_clips_own_time_whatever_the_speed() {
    let mut rig = walked(0);
    rig.control().set_speed(4.0).unwrap();
    rig.control().seek(ms(1060)).unwrap();
    assert_eq!(rig.frame(), 2);
    assert_eq!(rig.step(10), ["10 d"]);
}

#[test]
fn a_seek_can_fire_the_markers_crossed_in_either_direction() {
    let mut rig = walked(50);
    rig.control().seek_firing(ms(500)).unwrap();
    assert_eq!(rig.step(0), ["50 b", "50 c", "50 d", "50 a", "50 b"]);

    rig.control().seek(ms(4350)).unwrap();
    rig.control().seek_firing(ms(150)).unwrap();
    assert_eq!(rig.step(0), ["50 c", "50 b"]);
}

#[test]
fn a_firing_seek_over_a_century_has_a_count() {
    let mut rig = walked(0);
    rig.control().seek_firing(Time::LIMIT).unwrap();
    let events = rig.step(0);
    assert_eq!((events.len(), events[4096].as_str()), (4097, "0 looped 7889398976 times"));
    rig.step(650);
    assert_eq!(rig.frame(), 2);
}

#[test]
fn a_seek_past_the_end_completes_in_silence_and_one_back_leaves_it_paused() {
    let mut rig = walked(0);
    rig.play("hit").unwrap();
    rig.control().seek(secs(9.0)).unwrap();
    assert_eq!((rig.frame(), rig.playback()), (22, PlayState::Complete));
    assert_eq!(rig.step(100), QUIET);

    rig.control().seek(ms(150)).unwrap();
    assert_eq!((rig.frame(), rig.playback()), (21, PlayState::Paused));
    rig.control().resume();
    assert_eq!(rig.step(500), ["150 ouch", "250 completed"]);
}

#[test]
fn a_disabled_animator_stays_active_and_owes_its_markers() {
    let mut rig = Rig::with_animator(clips(), |animator| animator.with_enabled(false));
    rig.play("run").unwrap();
    assert_eq!((rig.step(500), rig.playback()), (vec![], PlayState::Active));
    rig.control().set_enabled(true);
    assert_eq!(rig.step(125), ["500 go", "625 five"]);
}

#[test]
fn a_refused_control_changes_nothing() {
    let mut rig = walked(250);
    let before = *rig.player.animator();
    assert_eq!(rig.play_with("run", RESTART.plays(0)), Err(AnimatorError::NoPlays));
    assert!(matches!(rig.play_with("run", RESTART.fade(ms(-1))), Err(AnimatorError::Time(_))));
    assert!(matches!(rig.control().seek_firing(Time::NEVER), Err(AnimatorError::Time(_))));
    assert!(matches!(rig.control().set_speed(f64::NAN), Err(AnimatorError::Speed(_))));
    assert_eq!((rig.step(0), *rig.player.animator()), (vec![], before));
}

#[test]
fn an_idle_animator_keeps_its_settings_for_its_first_clip() {
    let mut rig = Rig::idle(clips());
    rig.control().set_speed(2.0).unwrap();
    rig.control().stop();
    assert_eq!((rig.step(100), rig.playback()), (vec![], PlayState::Idle));
    rig.play("walk").unwrap();
    assert_eq!(rig.step(50), ["100 a", "150 b"]);
}
