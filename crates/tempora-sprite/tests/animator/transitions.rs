//! Conditions, and the transitions that are tried once a step.

use hecs::{Entity, World};
use tempora_core::{Group, Plays, ms};
use tempora_state::{
    AnimatorError, ClipDef, MachineDef, PlayOptions, StateMachine, Transition, Trigger,
};

use crate::stage::{QUIET, Stage, marked, strip};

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
fn pair(transition: Transition) -> Stage {
    Stage::running(clips(), machine().state("A", "a", [transition]).state("B", "b", []))
}

fn is_set(stage: &Stage, trigger: &str) -> bool {
    let instance = stage.world.get::<&StateMachine>(stage.hero).unwrap();
    let trigger = stage.animators.machines().param(instance.machine(), trigger).unwrap();
    instance.is_triggered(trigger).unwrap()
}

#[test]
fn a_machine_begins_in_its_initial_state() {
    let def = machine().state("A", "a", []).state("B", "b", []).initial("B");
    let mut stage = Stage::running(clips(), def);
    assert_eq!(stage.step(150), ["0 b0"]);
    assert_eq!((stage.state(), stage.frame()), ("B", 11));
}

#[test]
fn a_transition_is_taken_after_the_clip_has_advanced() {
    let mut stage = pair(to("B").when("flag"));
    assert_eq!(stage.step(50), QUIET);
    stage.control().set("flag", true).unwrap();
    assert_eq!(stage.step(100), ["100 a1", "150 A to B", "150 b0"]);
    assert_eq!(stage.frame(), 10);
}

#[test]
fn each_comparison_is_exact_at_its_boundary() {
    let taken = |transition: Transition| {
        [0.5, 1.0, 1.5].map(|n| {
            let mut stage = pair(transition.clone());
            stage.control().set("n", n).unwrap();
            stage.step(0);
            stage.state() == "B"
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
    let mut stage = pair(to("B").when_triggered("go").when("flag"));
    stage.control().trigger("go").unwrap();
    stage.steps(3, 10);
    assert_eq!((stage.state(), is_set(&stage, "go")), ("A", true));
    stage.control().set("flag", true).unwrap();
    stage.step(10);
    assert_eq!((stage.state(), is_set(&stage, "go")), ("B", false));
}

#[test]
fn a_trigger_outlives_a_transition_that_does_not_use_it_until_reset() {
    let ways = [to("B").when("flag"), to("B").when_triggered("go")];
    let mut stage = Stage::running(clips(), machine().state("A", "a", ways).state("B", "b", []));
    stage.control().set("flag", true).unwrap();
    stage.control().trigger("go").unwrap();
    stage.step(0);
    assert_eq!((stage.state(), is_set(&stage, "go")), ("B", true));
    stage.control().reset_trigger("go").unwrap();
    assert!(!is_set(&stage, "go"));
}

#[test]
fn a_function_is_asked_every_step_and_can_read_the_world() {
    struct Health(i32);
    let is_dead =
        |world: &World, entity: Entity| world.get::<&Health>(entity).is_ok_and(|h| h.0 <= 0);
    let mut stage = Stage::new(clips());
    stage.animators.add_condition("dead", |_, _| false);
    let def = machine().state("A", "a", [to("B").when_fn("dead")]).state("B", "b", []);
    let id = stage.animators.add_machine(def).unwrap();
    stage.animators.add_condition("dead", is_dead);
    let healthy = stage.spawn((StateMachine::new(id), Health(5)));
    let hurt = stage.spawn((StateMachine::new(id), Health(5)));

    assert_eq!(stage.step(10), QUIET);
    stage.world.get::<&mut Health>(hurt).unwrap().0 = 0;
    assert_eq!(stage.step(10), ["20 A to B", "20 b0"]);
    assert_eq!(stage.state(), "B");
    stage.hero = healthy;
    assert_eq!(stage.state(), "A");
}

#[test]
fn any_state_transitions_come_first_and_then_declaration_order() {
    let def = machine().state("A", "a", [to("B"), to("C")]).state("B", "a", []).state("C", "a", []);
    assert_eq!(Stage::running(clips(), def.clone()).step(0), ["0 A to B"]);
    assert_eq!(Stage::running(clips(), def.any_state(to("C"))).step(0), ["0 A to C"]);
}

#[test]
fn two_states_that_always_lead_to_each_other_take_one_turn_a_step() {
    let def = machine().state("A", "once", [to("B")]).state("B", "once", [to("A")]);
    assert_eq!(Stage::running(clips(), def).steps(3, 10), ["10 A to B", "20 B to A", "30 A to B"]);
}

#[test]
fn an_any_state_transition_does_not_reenter_its_target_unless_asked() {
    let run = |transition| {
        let def = machine().state("A", "a", []).state("B", "once", []).any_state(transition);
        Stage::running(clips(), def).steps(2, 10)
    };
    assert_eq!(run(to("B")), ["10 A to B"]);
    assert_eq!(run(to("B").reenter()), ["10 A to B", "20 B to B"]);
}

#[test]
fn entering_a_state_restarts_even_the_same_clip_unless_the_phase_is_kept() {
    let frame_after = |transition| {
        let def = machine().state("A", "a", [transition]).state("B", "a", []);
        let mut stage = Stage::running(clips(), def);
        assert_eq!(stage.step(150), ["100 a1", "150 A to B"]);
        stage.frame()
    };
    assert_eq!(frame_after(to("B")), 0);
    assert_eq!(frame_after(to("B").keep_phase()), 1);
}

#[test]
fn transitions_go_on_at_zero_speed_on_a_standing_clock_and_after_completion() {
    let mut stage = pair(to("B").when("flag"));
    stage.control().set_speed(0.0).unwrap();
    stage.clocks.pause(Group::DEFAULT);
    stage.step(10);
    stage.control().set("flag", true).unwrap();
    assert_eq!(stage.step(10), ["20 A to B", "20 b0"]);

    let def = machine().state("A", "once", [to("B").when("flag")]).state("B", "a", []);
    let mut stage = Stage::running(clips(), def);
    assert_eq!(stage.step(500), ["200 completed"]);
    stage.control().set("flag", true).unwrap();
    assert_eq!(stage.step(0), ["500 A to B"]);
}

#[test]
fn no_transition_is_taken_while_paused_stopped_or_disabled() {
    let holds: [fn(&mut Stage); 3] = [
        |stage| stage.control().pause(),
        |stage| stage.control().stop(),
        |stage| stage.control().set_enabled(false),
    ];
    for hold in holds {
        let mut stage = pair(to("B").when("flag"));
        hold(&mut stage);
        stage.control().set("flag", true).unwrap();
        assert_eq!(stage.steps(2, 100), QUIET);
        stage.control().resume();
        stage.control().set_enabled(true);
        assert_eq!(stage.step(0), ["200 A to B", "200 b0"]);
    }
}

#[test]
fn a_transition_can_fade() {
    let mut stage = pair(to("B").fade(ms(200)));
    stage.step(250);
    assert_eq!(stage.fade(), Some((2, 0.0)));
    stage.step(100);
    assert_eq!((stage.frame(), stage.fade()), (11, Some((2, 0.5))));
}

#[test]
fn a_state_can_be_entered_directly_and_at_once() {
    let mut stage = pair(to("B").when("flag"));
    stage.step(150);
    stage.control().enter_with("B", PlayOptions::new().fade(ms(100))).unwrap();
    assert_eq!((stage.state(), stage.frame(), stage.fade()), ("B", 10, Some((1, 0.0))));
    assert_eq!(stage.step(150), ["150 A to B", "150 b0"]);

    let current = stage.control().machine_state().unwrap();
    stage.control().enter(current).unwrap();
    assert_eq!(stage.frame(), 10);
}

#[test]
fn a_clip_played_by_hand_lasts_until_the_state_changes() {
    let mut stage = pair(to("B").when("flag"));
    stage.control().play("once").unwrap();
    stage.control().set("n", 1.0).unwrap();
    stage.step(100);
    assert_eq!((stage.state(), stage.frame()), ("A", 21));
    stage.control().set("flag", true).unwrap();
    stage.step(0);
    assert_eq!((stage.state(), stage.frame()), ("B", 10));
}

#[test]
fn unknown_mistyped_and_foreign_names_are_errors() {
    let mut stage = pair(to("B").when("flag"));
    let other =
        stage.animators.add_machine(MachineDef::new("other").trigger("go").state("A", "a", []));
    let (machines, other) = (stage.animators.machines(), other.unwrap());
    let state = machines.state(other, "A").unwrap();
    let trigger = machines.param::<Trigger>(other, "go").unwrap();
    let mut control = stage.control();

    let message = |result: Result<(), AnimatorError>| result.unwrap_err().to_string();
    assert_eq!(
        message(control.set("falg", true)),
        r#"there is no parameter "falg"; did you mean "flag"?"#
    );
    assert_eq!(message(control.enter("b")), r#"there is no state "b"; did you mean "B"?"#);
    assert_eq!(message(control.set("flag", 1.0)), r#"parameter "flag" is a bool, not a number"#);
    assert_eq!(control.set("n", f32::NAN), Err(AnimatorError::NotFinite));
    assert_eq!(control.enter(state), Err(AnimatorError::UnknownState));
    assert_eq!(control.trigger(trigger), Err(AnimatorError::UnknownParam));
    assert_eq!(stage.step(0), QUIET);
}
