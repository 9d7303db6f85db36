//! Conditions and states, through an entity's controls.

use hecs::{Entity, World};
use tempora_core::{Plays, ms};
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
fn transitions_go_on_at_zero_speed_and_after_completion() {
    let mut stage = pair(to("B").when("flag"));
    stage.control().set_speed(0.0).unwrap();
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
