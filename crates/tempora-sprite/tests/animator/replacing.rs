//! Replacing clips and machines while they play.

use tempora_core::{PlayState, Plays, ms};
use tempora_state::{Animator, AnimatorError, ClipDef, MachineDef, StateMachine, Transition};

use crate::stage::{QUIET, Stage, marked, strip};

fn clips() -> [ClipDef; 3] {
    [strip("a", 0, 4), strip("b", 10, 4), strip("c", 20, 8)]
}

/// 250 ms into state B, with `n` at 3.
fn in_second_state() -> Stage {
    let def = MachineDef::new("m").bool("unused").number("n").state("A", "a", []);
    let mut stage = Stage::running(clips(), def.state("B", "b", []));
    stage.control().enter("B").unwrap();
    stage.control().set("n", 3.0).unwrap();
    stage.step(250);
    stage
}

#[test]
fn a_replaced_clip_goes_on_at_the_same_phase() {
    let mut stage = Stage::playing([strip("a", 0, 8)]);
    stage.step(1450);
    stage.animators.add_clip(marked(strip("a", 50, 2), &[(1, "new")])).unwrap();
    assert_eq!((stage.step(0), stage.frame()), (vec![], 51));
    assert_eq!(stage.step(150), ["1487.5 looped", "1587.5 new"]);
}

#[test]
fn a_replacement_is_as_of_the_start_of_the_next_step() {
    let mut stage = Stage::playing([strip("a", 0, 4)]);
    stage.step(200);
    stage.animators.add_clip(strip("a", 0, 3)).unwrap();
    stage.animators.add_clip(strip("a", 50, 8)).unwrap();
    stage.step(100);
    assert_eq!(stage.frame(), 55);
}

#[test]
fn paused_complete_and_new_animators_survive_a_replacement_of_all_clips() {
    let mut stage = Stage::new([strip("a", 0, 4).plays(Plays::ONCE), strip("gone", 30, 8)]);
    let (animator, gone) = (Animator::new(stage.clip("a")), Animator::new(stage.clip("gone")));
    let halfway = animator.with_phase(0.5).unwrap();
    let [complete, paused, orphan] =
        [animator, halfway.with_playing(false), gone].map(|animator| stage.spawn((animator,)));
    stage.step(500);
    let new = stage.spawn((halfway,));

    stage.animators.clips_mut().replace_all([strip("a", 50, 6).plays(Plays::ONCE)]).unwrap();
    assert_eq!(stage.step(100), QUIET);
    let shown = [complete, paused, new, orphan].map(|entity| {
        stage.hero = entity;
        (stage.frame(), stage.playback())
    });
    use PlayState::{Active, Complete, Paused};
    assert_eq!(shown, [(55, Complete), (53, Paused), (54, Active), (36, Active)]);
}

#[test]
fn an_animator_that_missed_a_replacement_still_plays() {
    let mut stage = Stage::playing([strip("a", 0, 8)]);
    stage.step(750);
    let stashed = stage.world.remove_one::<Animator>(stage.hero).unwrap();
    stage.animators.add_clip(strip("a", 50, 2)).unwrap();
    stage.step(0);
    stage.world.insert_one(stage.hero, stashed).unwrap();
    stage.step(50);
    assert_eq!(stage.film(), [50, 51, 50]);
}

#[test]
fn a_replaced_machine_keeps_state_phase_parameters_and_handles_by_name() {
    let mut stage = in_second_state();
    let id = stage.animators.machines().id("m").unwrap();
    let n = stage.animators.machines().param::<f32>(id, "n").unwrap();

    let def = MachineDef::new("m").trigger("new").number("n").state("New", "a", []);
    let def = def.state("B", "c", [Transition::to("New").when_gt("n", 5.0)]);
    assert_eq!(stage.animators.add_machine(def), Ok(id));
    assert_eq!(stage.step(0), QUIET);
    assert_eq!((stage.state(), stage.frame()), ("B", 25));
    assert_eq!(stage.world.get::<&StateMachine>(stage.hero).unwrap().get(n), Ok(3.0));

    stage.control().set(n, 6.0).unwrap();
    assert_eq!(stage.step(0), ["250 B to New"]);
}

#[test]
fn new_transitions_apply_to_those_already_in_their_state() {
    let with = |transition| {
        let mut stage = in_second_state();
        let def =
            MachineDef::new("m").number("n").state("A", "a", []).state("B", "b", [transition]);
        stage.animators.add_machine(def).unwrap();
        stage.step(40)
    };
    assert_eq!(with(Transition::to("A").when_eq("n", 3.0)), ["290 B to A"]);
    assert_eq!(with(Transition::to("A").at(ms(270))), ["270 B to A"]);
}

#[test]
fn an_entity_whose_state_is_gone_enters_the_initial_one() {
    let mut stage = in_second_state();
    let removed = stage.control().machine_state().unwrap();
    stage.animators.add_machine(MachineDef::new("m").state("C", "c", [])).unwrap();
    assert_eq!((stage.step(100), stage.frame()), (vec!["250 B to C".to_owned()], 21));
    assert_eq!(stage.control().enter(removed), Err(AnimatorError::UnknownState));
}

#[test]
fn a_parameter_that_changes_kind_starts_unset() {
    let mut stage = in_second_state();
    let def = MachineDef::new("m").bool("n").state("A", "a", []);
    stage.animators.add_machine(def.state("B", "b", [Transition::to("A").when("n")])).unwrap();
    assert_eq!(stage.step(0), QUIET);
}

#[test]
fn a_refused_replacement_leaves_the_old_version_running() {
    let mut stage = in_second_state();
    assert!(stage.animators.add_clip(strip("b", 0, 0)).is_err());
    assert!(stage.animators.add_machine(MachineDef::new("m").state("C", "missing", [])).is_err());
    assert_eq!(stage.step(50), QUIET);
    assert_eq!((stage.state(), stage.frame()), ("B", 13));
}
