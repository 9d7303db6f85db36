//! Conditions, and the transitions that are tried once a step.

use tempora_core::{Plays, ms};
use tempora_state::{AnimatorError, ClipDef, MachineDef, PlayOptions, Transition};

use crate::rig::{QUIET, Rig, marked, strip};

fn clips() -> [ClipDef; 3] {
    [
        marked(strip("a", 0, 4), &[(1, "a1")]),
        marked(strip("b", 10, 4), &[(0, "b0")]),
        strip("once", 20, 2).plays(Plays::ONCE),
    ]
}

fn to(state: &str) -> Transition {
    Transition::to(state)
}

fn machine() -> MachineDef {
    MachineDef::new("m").bool("flag").number("n").trigger("go")
}

/// Two states, with one way from the first to the second.
fn pair(transition: Transition) -> Rig {
    Rig::running(clips(), machine().state("A", "a", [transition]).state("B", "b", []))
}

fn is_set(rig: &Rig, trigger: &str) -> bool {
    rig.machine().is_triggered(rig.param(trigger)).unwrap()
}

#[test]
fn a_machine_begins_in_its_initial_state() {
    let def = machine().state("A", "a", []).state("B", "b", []).initial("B");
    let mut rig = Rig::running(clips(), def);
    assert_eq!(rig.step(150), ["0 b0"]);
    assert_eq!((rig.state(), rig.frame()), ("B", 11));
}

#[test]
fn a_transition_is_taken_after_the_clip_has_advanced() {
    let mut rig = pair(to("B").when("flag"));
    assert_eq!(rig.step(50), QUIET);
    rig.set("flag", true).unwrap();
    assert_eq!(rig.step(100), ["100 a1", "150 A to B", "150 b0"]);
    assert_eq!(rig.frame(), 10);
}

#[test]
fn each_comparison_is_exact_at_its_boundary() {
    let taken = |transition: Transition| {
        [0.5, 1.0, 1.5].map(|n| {
            let mut rig = pair(transition.clone());
            rig.set("n", n).unwrap();
            rig.step(0);
            rig.state() == "B"
        })
    };
    assert_eq!(taken(to("B").when_eq("n", 1.0)), [false, true, false]);
    assert_eq!(taken(to("B").when_gt("n", 1.0)), [false, false, true]);
    assert_eq!(taken(to("B").when_gte("n", 1.0)), [false, true, true]);
    assert_eq!(taken(to("B").when_lt("n", 1.0)), [true, false, false]);
    assert_eq!(taken(to("B").when_lte("n", 1.0)), [true, true, false]);
}

#[test]
fn unset_is_false_or_zero() {
    assert_eq!(pair(to("B").unless("flag").when_eq("n", 0.0)).step(0), ["0 A to B", "0 b0"]);
}

#[test]
fn a_trigger_waits_for_all_other_conditions_and_is_then_consumed() {
    let mut rig = pair(to("B").when_triggered("go").when("flag"));
    rig.trigger("go").unwrap();
    rig.steps(3, 10);
    assert_eq!((rig.state(), is_set(&rig, "go")), ("A", true));
    rig.set("flag", true).unwrap();
    rig.step(10);
    assert_eq!((rig.state(), is_set(&rig, "go")), ("B", false));
}

#[test]
fn a_trigger_outlives_a_transition_that_does_not_use_it_until_reset() {
    let ways = [to("B").when("flag"), to("B").when_triggered("go")];
    let mut rig = Rig::running(clips(), machine().state("A", "a", ways).state("B", "b", []));
    rig.set("flag", true).unwrap();
    rig.trigger("go").unwrap();
    rig.step(0);
    assert_eq!((rig.state(), is_set(&rig, "go")), ("B", true));
    rig.reset_trigger("go").unwrap();
    assert!(!is_set(&rig, "go"));
}

#[test]
fn any_state_transitions_come_first_and_then_declaration_order() {
    let def = machine().state("A", "a", [to("B"), to("C")]).state("B", "a", []).state("C", "a", []);
    assert_eq!(Rig::running(clips(), def.clone()).step(0), ["0 A to B"]);
    assert_eq!(Rig::running(clips(), def.any_state(to("C"))).step(0), ["0 A to C"]);
}

#[test]
fn two_states_that_always_lead_to_each_other_take_one_turn_a_step() {
    let def = machine().state("A", "once", [to("B")]).state("B", "once", [to("A")]);
    assert_eq!(Rig::running(clips(), def).steps(3, 10), ["10 A to B", "20 B to A", "30 A to B"]);
}

#[test]
fn an_any_state_transition_does_not_reenter_its_target_unless_asked() {
    let run = |transition| {
        let def = machine().state("A", "a", []).state("B", "once", []).any_state(transition);
        Rig::running(clips(), def).steps(2, 10)
    };
    assert_eq!(run(to("B")), ["10 A to B"]);
    assert_eq!(run(to("B").reenter()), ["10 A to B", "20 B to B"]);
}

#[test]
fn entering_a_state_restarts_even_the_same_clip_unless_the_phase_is_kept() {
    let frame_after = |transition| {
        let def = machine().state("A", "a", [transition]).state("B", "a", []);
        let mut rig = Rig::running(clips(), def);
        assert_eq!(rig.step(150), ["100 a1", "150 A to B"]);
        rig.frame()
    };
    assert_eq!(frame_after(to("B")), 0);
    assert_eq!(frame_after(to("B").keep_phase()), 1);
}

#[test]
fn no_transition_is_taken_while_paused_stopped_or_disabled() {
    let holds: [fn(&mut Rig); 3] = [
        |rig| rig.control().pause(),
        |rig| rig.control().stop(),
        |rig| rig.control().set_enabled(false),
    ];
    for hold in holds {
        let mut rig = pair(to("B").when("flag"));
        hold(&mut rig);
        rig.set("flag", true).unwrap();
        assert_eq!(rig.steps(2, 100), QUIET);
        rig.control().resume();
        rig.control().set_enabled(true);
        assert_eq!(rig.step(0), ["200 A to B", "200 b0"]);
    }
}

#[test]
fn a_transition_can_fade() {
    let mut rig = pair(to("B").fade(ms(200)));
    rig.step(250);
    assert_eq!(rig.fade(), Some((2, 0.0)));
    rig.step(100);
    assert_eq!((rig.frame(), rig.fade()), (11, Some((2, 0.5))));
}

#[test]
fn a_clip_played_by_hand_lasts_until_the_state_changes() {
    let mut rig = pair(to("B").when("flag"));
    rig.play("once").unwrap();
    rig.set("n", 1.0).unwrap();
    rig.step(100);
    assert_eq!((rig.state(), rig.frame()), ("A", 21));
    rig.set("flag", true).unwrap();
    rig.step(0);
    assert_eq!((rig.state(), rig.frame()), ("B", 10));
}

#[test]
fn transitions_go_on_at_zero_speed() {
    let mut rig = pair(to("B").when("flag"));
    rig.control().set_speed(0.0).unwrap();
    assert_eq!(rig.step(500), QUIET);
    rig.set("flag", true).unwrap();
    assert_eq!(rig.step(10), ["510 A to B", "510 b0"]);
}

#[test]
fn entering_a_state_needs_no_transition_and_takes_options() {
    let mut rig = pair(to("B").when("flag"));
    rig.step(150);
    let no_plays = rig.enter_with("B", PlayOptions::new().plays(0));
    assert_eq!((no_plays, rig.state()), (Err(AnimatorError::NoPlays), "A"));

    rig.enter_with("B", PlayOptions::new().plays(1)).unwrap();
    assert_eq!(rig.step(500), ["150 A to B", "150 b0", "550 completed"]);
}
