//! Transitions on finish and at exit times.

use tempora_core::{Plays, ms};
use tempora_state::{ClipDef, MachineDef, Transition};

use crate::stage::{QUIET, Stage, marked, strip};

fn clips() -> [ClipDef; 3] {
    [
        strip("attack", 0, 3).plays(Plays::ONCE),
        strip("idle", 10, 4),
        marked(strip("walk", 20, 4), &[(0, "left"), (2, "right")]),
    ]
}

fn to(state: &str) -> Transition {
    Transition::to(state)
}

/// A state that plays `clip` and has one way out, to idle.
fn leaving(clip: &str, transition: Transition) -> Stage {
    let def = MachineDef::new("m").bool("flag").state("first", clip, [transition]);
    Stage::running(clips(), def.state("idle", "idle", []).state("walk", "walk", []))
}

#[test]
fn on_finish_happens_at_its_exact_time_and_carries_the_leftover() {
    for (count, dt) in [(1, 450), (45, 10), (6, 75)] {
        let mut stage = leaving("attack", to("idle").on_finish());
        assert_eq!(stage.steps(count, dt), ["300 completed", "300 first to idle"]);
        assert_eq!((stage.frame(), stage.control().time()), (11, ms(150)));
    }
}

#[test]
fn an_exit_time_may_fall_within_a_frame_and_is_in_the_clips_own_time() {
    let mut stage = leaving("attack", to("idle").at(ms(250)));
    stage.control().set_speed(2.0).unwrap();
    assert_eq!(stage.steps(20, 10), ["125 first to idle"]);
    assert_eq!(stage.control().time(), ms(150));
}

#[test]
fn an_exit_time_beyond_the_end_holds_the_last_frame() {
    let mut stage = leaving("attack", to("idle").at(ms(2000)));
    assert_eq!((stage.step(1999), stage.frame()), (vec!["300 completed".to_owned()], 2));
    assert_eq!(stage.step(200), ["2000 first to idle"]);
}

#[test]
fn timed_transitions_chain_within_one_step_and_an_ordinary_one_follows() {
    let def = MachineDef::new("m")
        .state("A", "attack", [to("B").on_finish()])
        .state("B", "idle", [to("C").at(ms(50))])
        .state("C", "idle", [to("D")])
        .state("D", "idle", [to("A")]);
    assert_eq!(
        Stage::running(clips(), def).step(500),
        ["300 completed", "300 A to B", "350 B to C", "500 C to D"]
    );
}

#[test]
fn on_finish_leaves_a_loop_at_the_end_of_the_play_in_which_its_conditions_hold() {
    let mut stage = leaving("walk", to("idle").on_finish().when("flag"));
    assert_eq!(stage.step(450), ["0 left", "200 right", "400 looped", "400 left"]);
    stage.control().set("flag", true).unwrap();
    assert_eq!(stage.steps(10, 50), ["600 right", "800 first to idle"]);
}

#[test]
fn a_missed_exit_time_comes_round_again() {
    let mut stage = leaving("idle", to("idle").at(ms(150)).when("flag"));
    stage.step(200);
    stage.control().set("flag", true).unwrap();
    assert_eq!(stage.step(400), ["400 looped", "550 first to idle"]);
}

#[test]
fn after_completion_a_timed_transition_waits_only_for_its_conditions() {
    for transition in [to("idle").on_finish(), to("idle").at(ms(100))] {
        let mut stage = leaving("attack", transition.when("flag"));
        assert_eq!(stage.step(1000), ["300 completed"]);
        stage.control().set("flag", true).unwrap();
        assert_eq!(stage.step(10), ["1010 first to idle"]);
    }
}

#[test]
fn a_timed_fade_starts_at_the_exit_from_the_frame_shown_then() {
    let mut stage = leaving("attack", to("idle").at(ms(200)).fade(ms(400)));
    stage.step(400);
    assert_eq!((stage.frame(), stage.fade()), (12, Some((1, 0.5))));
}

#[test]
fn a_kept_phase_fires_the_marker_of_a_frame_that_begins_at_the_exit_once() {
    let run = |exit| leaving("walk", to("walk").at(ms(exit)).keep_phase()).step(300);
    assert_eq!(run(200), ["0 left", "200 first to walk", "200 right"]);
    assert_eq!(run(250), ["0 left", "200 right", "250 first to walk"]);
}

#[test]
fn a_pause_puts_off_an_exit_time() {
    let mut stage = leaving("attack", to("idle").at(ms(150)));
    stage.step(120);
    stage.control().pause();
    assert_eq!(stage.step(1000), QUIET);
    stage.control().resume();
    assert_eq!(stage.step(100), ["1150 first to idle"]);
}

#[test]
fn a_year_of_timed_transitions_has_a_count_and_ends_in_the_right_place() {
    let def = MachineDef::new("m").state("A", "attack", [to("B").on_finish()]).state(
        "B",
        "idle",
        [to("A").at(ms(200))],
    );
    let mut stage = Stage::running(clips(), def);
    let events = stage.step(365 * 24 * 3_600_000 + 450);
    assert_eq!((stage.state(), stage.frame()), ("B", 11));

    let singly = events.iter().filter(|event| event.contains(" to ")).count();
    let skipped: Vec<_> = events.iter().filter_map(|event| event.split_once("skipped ")).collect();
    assert_eq!((singly, skipped.len()), (2 * 1024 + 1, 1));
    assert_eq!(singly + skipped[0].1.parse::<usize>().unwrap(), 365 * 86_400 * 4 + 1);
}

#[test]
fn a_long_step_does_not_skip_past_a_distant_exit_time() {
    let events = leaving("idle", to("walk").at(ms(3_000_050))).step(3_000_100);
    assert_eq!(events[events.len() - 2..], ["3000050 first to walk", "3000050 left"]);
}
