//! Play, pause, stop, seek and the other controls.

use tempora_core::{PlayState, Plays, Time, ms, secs};
use tempora_state::{Animator, AnimatorError, ClipDef, Clips, PlayOptions};

use crate::stage::{QUIET, Stage, UNWRITTEN, marked, strip};

const RESTART: PlayOptions = PlayOptions::new().restart();

fn clips() -> [ClipDef; 3] {
    [
        marked(strip("walk", 0, 4), &[(0, "a"), (1, "b"), (2, "c"), (3, "d")]),
        marked(strip("run", 10, 8).fps(40.0), &[(0, "go"), (5, "five")]),
        marked(strip("hit", 20, 3).plays(Plays::ONCE), &[(2, "ouch")]),
    ]
}

fn walked(dt: i64) -> Stage {
    let mut stage = Stage::playing(clips());
    stage.step(dt);
    stage
}

#[test]
fn another_clip_shows_its_first_frame_at_once_and_reports_with_the_next_step() {
    let mut stage = walked(250);
    stage.control().play("run").unwrap();
    assert_eq!(stage.frame(), 10);
    assert_eq!(stage.step(30), ["250 go"]);
    assert_eq!(stage.frame(), 11);
}

#[test]
fn another_clip_can_keep_the_phase_and_fires_no_marker_again() {
    let mut stage = walked(250);
    stage.control().play_with("run", PlayOptions::new().keep_phase()).unwrap();
    assert_eq!((stage.frame(), stage.control().time()), (15, ms(125)));
    assert_eq!(stage.step(75), ["325 looped", "325 go"]);
}

#[test]
fn asking_for_the_current_clip_every_step_does_not_restart_it() {
    let mut stage = walked(0);
    let walk = stage.clip("walk");
    for _ in 0..25 {
        stage.control().play(walk).unwrap();
        stage.step(10);
    }
    assert_eq!(stage.frame(), 2);
}

#[test]
fn playing_the_current_clip_resumes_it_if_paused_or_stopped() {
    let mut stage = walked(250);
    stage.control().pause();
    stage.control().play("walk").unwrap();
    assert_eq!(stage.step(50), ["300 d"]);

    stage.control().stop();
    stage.control().play("walk").unwrap();
    assert_eq!(stage.step(100), ["300 a", "400 b"]);
}

#[test]
fn a_finished_clip_is_left_be_until_restarted() {
    let mut stage = walked(0);
    stage.control().play("hit").unwrap();
    stage.step(500);
    stage.control().play("hit").unwrap();
    assert_eq!((stage.frame(), stage.playback()), (22, PlayState::Complete));

    stage.control().play_with("hit", RESTART).unwrap();
    assert_eq!((stage.frame(), stage.playback()), (20, PlayState::Active));
    assert_eq!(stage.step(500), ["700 ouch", "800 completed"]);
    stage.control().restart();
    assert_eq!((stage.frame(), stage.playback()), (20, PlayState::Active));
}

#[test]
fn a_plays_override_lasts_for_one_play() {
    let mut stage = walked(0);
    stage.control().play_with("hit", PlayOptions::new().plays(2)).unwrap();
    assert_eq!(stage.step(600), ["200 ouch", "300 looped", "500 ouch", "600 completed"]);
    stage.control().play_with("hit", RESTART).unwrap();
    assert_eq!(stage.step(600), ["800 ouch", "900 completed"]);
    stage.control().play_with("hit", RESTART.plays(Plays::Forever)).unwrap();
    stage.step(6000);
    assert_eq!(stage.playback(), PlayState::Active);
}

#[test]
fn a_pause_keeps_the_time_within_the_frame() {
    let mut stage = walked(130);
    stage.control().pause();
    assert_eq!(stage.step(1000), QUIET);
    assert_eq!((stage.frame(), stage.playback()), (1, PlayState::Paused));
    stage.control().resume();
    assert_eq!(stage.step(100), ["1200 c"]);
}

#[test]
fn a_pause_on_a_boundary_does_not_fire_its_marker_twice() {
    let mut stage = walked(100);
    stage.control().pause();
    stage.control().resume();
    assert_eq!(stage.step(0), QUIET);
}

#[test]
fn stop_rewinds_and_holds() {
    let mut stage = walked(250);
    stage.control().stop();
    assert_eq!((stage.frame(), stage.playback()), (0, PlayState::Stopped));
    assert_eq!(stage.step(1000), QUIET);
    stage.control().resume();
    assert_eq!(stage.step(100), ["1250 a", "1350 b"]);
}

#[test]
fn an_animator_that_begins_paused_shows_its_frame_and_saves_its_marker() {
    let mut stage = Stage::with_animator(clips(), |animator| animator.with_playing(false));
    assert_eq!((stage.step(500), stage.frame()), (vec![], 0));
    stage.control().resume();
    assert_eq!(stage.step(0), ["500 a"]);
}

#[test]
fn a_disabled_animator_stands_and_leaves_its_sprite_alone() {
    let mut stage = Stage::with_animator(clips(), |animator| animator.with_enabled(false));
    assert_eq!(stage.step(500), QUIET);
    stage.control().play("run").unwrap();
    assert_eq!((stage.step(500), stage.frame()), (vec![], UNWRITTEN));
    assert_eq!(stage.playback(), PlayState::Active);

    stage.control().set_enabled(true);
    assert_eq!(stage.frame(), 10);
    assert_eq!((stage.step(25), stage.frame()), (vec!["1000 go".to_owned()], 11));
}

#[test]
fn a_change_of_speed_keeps_the_position_and_zero_holds_it() {
    let mut stage = walked(50);
    stage.control().set_speed(0.0).unwrap();
    assert_eq!((stage.step(1000), stage.playback()), (vec![], PlayState::Active));
    stage.control().set_speed(2.0).unwrap();
    assert_eq!(stage.step(75), ["1075 b", "1125 c"]);
}

#[test]
fn a_seek_is_silent_and_in_the_clips_own_time_whatever_the_speed() {
    let mut stage = walked(0);
    stage.control().set_speed(4.0).unwrap();
    stage.control().seek(ms(1060)).unwrap();
    assert_eq!(stage.frame(), 2);
    assert_eq!(stage.step(10), ["10 d"]);
}

#[test]
fn a_seek_can_fire_the_markers_crossed_in_either_direction() {
    let mut stage = walked(50);
    stage.control().seek_firing(ms(500)).unwrap();
    assert_eq!(stage.step(0), ["50 b", "50 c", "50 d", "50 a", "50 b"]);

    stage.control().seek(ms(4350)).unwrap();
    stage.control().seek_firing(ms(150)).unwrap();
    assert_eq!(stage.step(0), ["50 c", "50 b"]);
}

#[test]
fn a_firing_seek_over_a_century_has_a_count() {
    let mut stage = walked(0);
    stage.control().seek_firing(Time::LIMIT).unwrap();
    let events = stage.step(0);
    assert_eq!((events.len(), events[4096].as_str()), (4097, "0 looped 7889398976 times"));
    stage.step(650);
    assert_eq!(stage.frame(), 2);
}

#[test]
fn a_seek_past_the_end_completes_in_silence_and_one_back_leaves_it_paused() {
    let mut stage = walked(0);
    stage.control().play("hit").unwrap();
    stage.control().seek(secs(9.0)).unwrap();
    assert_eq!((stage.frame(), stage.playback()), (22, PlayState::Complete));
    assert_eq!(stage.step(100), QUIET);

    stage.control().seek(ms(150)).unwrap();
    assert_eq!((stage.frame(), stage.playback()), (21, PlayState::Paused));
    stage.control().resume();
    assert_eq!(stage.step(500), ["150 ouch", "250 completed"]);
}

#[test]
fn bad_arguments_are_errors_that_change_nothing() {
    let mut stage = walked(250);
    let strips = (0..9).map(|index| strip(&index.to_string(), 0, 1));
    let foreign = Clips::new().insert_all(strips).unwrap()[8];
    let mut control = stage.control();
    let before = control.animator();

    assert_eq!(
        control.play("rnu").unwrap_err().to_string(),
        r#"there is no clip "rnu"; did you mean "run"?"#
    );
    assert_eq!(control.play(foreign), Err(AnimatorError::UnknownClip(foreign)));
    assert_eq!(control.play_with("run", RESTART.plays(0)), Err(AnimatorError::NoPlays));
    for time in [secs(f64::NAN), ms(-1), Time::NEVER] {
        let results = [
            control.seek(time),
            control.seek_firing(time),
            control.play_with("run", RESTART.fade(time)),
            control.play_at("run", RESTART, time),
            before.with_offset(time).map(drop),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(AnimatorError::Time(_)))));
    }
    for number in [f64::NAN, -1.0, f64::INFINITY] {
        assert!(matches!(control.set_speed(number), Err(AnimatorError::Speed(_))));
        assert!(matches!(before.with_speed(number), Err(AnimatorError::Speed(_))));
        assert!(matches!(before.with_phase(number), Err(AnimatorError::Phase(_))));
    }
    assert_eq!(control.enter("idle"), Err(AnimatorError::NoMachine));
    assert_eq!(control.set("speed", 1.0), Err(AnimatorError::NoMachine));
    assert_eq!(control.animator(), before);
    assert_eq!(stage.step(0), QUIET);
}

#[test]
fn an_animator_with_no_clip_waits_for_one() {
    let mut stage = Stage::new(clips());
    stage.spawn((Animator::default(),));
    let mut control = stage.control();
    control.restart();
    control.stop();
    control.seek_firing(ms(100)).unwrap();
    control.set_speed(2.0).unwrap();
    assert_eq!((control.state(), control.pose()), (PlayState::Idle, None));
    assert_eq!((stage.step(100), stage.frame()), (vec![], UNWRITTEN));

    stage.control().play_with("walk", PlayOptions::new().fade(ms(100)).keep_phase()).unwrap();
    assert_eq!(stage.fade(), None);
    assert_eq!(stage.step(50), ["100 a", "150 b"]);
}
