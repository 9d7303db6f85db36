//! Transitions on finish and at exit times.

use tempora_core::{Plays, ms};
use tempora_state::{ClipDef, MachineDef, Transition};

use crate::rig::{QUIET, Rig, marked, strip};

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
fn leaving(clip: &str, transition: Transition) -> Rig {
    let def = MachineDef::new("m").bool("flag").state("first", clip, [transition]);
    Rig::running(clips(), def.state("idle", "idle", []).state("walk", "walk", []))
}

#[test]
fn on_finish_happens_at_its_exact_time_and_carries_the_leftover() {
    for (count, dt) in [(1, 450), (45, 10), (6, 75)] {
        let mut rig = leaving("attack", to("idle").on_finish());
        assert_eq!(rig.steps(count, dt), ["300 completed", "300 first to idle"]);
        assert_eq!((rig.frame(), rig.time()), (11, ms(150)));
    }
}

#[test]
fn an_exit_time_may_fall_within_a_frame_and_is_in_the_clips_own_time() {
    let mut rig = leaving("attack", to("idle").at(ms(250)));
    rig.control().set_speed(2.0).unwrap();
    assert_eq!(rig.steps(20, 10), ["125 first to idle"]);
    assert_eq!(rig.time(), ms(150));
}

#[test]
fn an_exit_time_beyond_the_end_holds_the_last_frame() {
    let mut rig = leaving("attack", to("idle").at(ms(2000)));
    assert_eq!((rig.step(1999), rig.frame()), (vec!["300 completed".to_owned()], 2));
    assert_eq!(rig.step(200), ["2000 first to idle"]);
}

#[test]
fn timed_transitions_chain_within_one_step_and_an_ordinary_one_follows() {
    let def = MachineDef::new("m")
        .state("A", "attack", [to("B").on_finish()])
        .state("B", "idle", [to("C").at(ms(50))])
        .state("C", "idle", [to("D")])
        .state("D", "idle", [to("A")]);
    assert_eq!(
        Rig::running(clips(), def).step(500),
        ["300 completed", "300 A to B", "350 B to C", "500 C to D"]
    );
}

#[test]
fn on_finish_leaves_a_loop_at_the_end_of_the_play_in_which_its_conditions_hold() {
    let mut rig = leaving("walk", to("idle").on_finish().when("flag"));
    assert_eq!(rig.step(450), ["0 left", "200 right", "400 looped", "400 left"]);
    rig.set("flag", true).unwrap();
    assert_eq!(rig.steps(10, 50), ["600 right", "800 first to idle"]);
}

#[test]
fn a_missed_exit_time_comes_round_again() {
    let mut rig = leaving("idle", to("idle").at(ms(150)).when("flag"));
    rig.step(200);
    rig.set("flag", true).unwrap();
    assert_eq!(rig.step(400), ["400 looped", "550 first to idle"]);
}

#[test]
fn after_completion_a_timed_transition_waits_only_for_its_conditions() {
    for transition in [to("idle").on_finish(), to("idle").at(ms(100))] {
        let mut rig = leaving("attack", transition.when("flag"));
        assert_eq!(rig.step(1000), ["300 completed"]);
        rig.set("flag", true).unwrap();
        assert_eq!(rig.step(10), ["1010 first to idle"]);
    }
}

#[test]
fn a_timed_fade_starts_at_the_exit_from_the_frame_shown_then() {
    let mut rig = leaving("attack", to("idle").at(ms(200)).fade(ms(400)));
    rig.step(400);
    assert_eq!((rig.frame(), rig.fade()), (12, Some((1, 0.5))));
}

#[test]
fn a_kept_phase_fires_the_marker_of_a_frame_that_begins_at_the_exit_once() {
    let run = |exit| leaving("walk", to("walk").at(ms(exit)).keep_phase()).step(300);
    assert_eq!(run(200), ["0 left", "200 first to walk", "200 right"]);
    assert_eq!(run(250), ["0 left", "200 right", "250 first to walk"]);
}

#[test]
fn a_pause_puts_off_an_exit_time() {
    let mut rig = leaving("attack", to("idle").at(ms(150)));
    rig.step(120);
    rig.control().pause();
    assert_eq!(rig.step(1000), QUIET);
    rig.control().resume();
    assert_eq!(rig.step(100), ["1150 first to idle"]);
}

#[test]
fn a_year_of_timed_transitions_has_a_count_and_ends_in_the_right_place() {
    let def = MachineDef::new("m").state("A", "attack", [to("B").on_finish()]).state(
        "B",
        "idle",
        [to("A").at(ms(200))],
    );
    let mut rig = Rig::running(clips(), def);
    let events = rig.step(365 * 24 * 3_600_000 + 450);
    assert_eq!((rig.state(), rig.frame()), ("B", 11));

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
