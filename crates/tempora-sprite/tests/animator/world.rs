//! Animators as ordinary components of a world that the host changes freely.

use tempora_core::{Clocks, FrameId, PlayState};
use tempora_sprite::{Animators, Sprite};
use tempora_state::{Animator, AnimatorError, MachineDef, StateMachine};

use crate::stage::{QUIET, Stage, UNWRITTEN, marked, strip};

fn stage() -> Stage {
    Stage::playing([marked(strip("a", 0, 4), &[(1, "step")]), strip("b", 10, 4)])
}

#[test]
fn an_animator_needs_no_sprite() {
    let mut stage = stage();
    stage.world.remove_one::<Sprite>(stage.hero).unwrap();
    assert_eq!(stage.steps(3, 50), ["100 step"]);
    assert_eq!(stage.control().pose().unwrap().frame, FrameId(1));
}

#[test]
fn gaining_a_component_misses_no_frame() {
    let mut stage = stage();
    stage.step(90);
    stage.world.insert_one(stage.hero, "moved").unwrap();
    assert_eq!((stage.step(10), stage.frame()), (vec!["100 step".to_owned()], 1));
}

#[test]
fn an_entity_that_reuses_an_id_is_untouched() {
    for clear in [false, true] {
        let mut stage = stage();
        stage.step(50);
        let old = stage.hero;
        if clear {
            stage.world.clear();
        } else {
            stage.world.despawn(old).unwrap();
        }
        assert_eq!(stage.spawn(()).id(), old.id());
        assert_eq!((stage.step(500), stage.frame()), (vec![], UNWRITTEN));
        let control = stage.animators.control(&mut stage.world, &stage.clocks, old);
        assert_eq!(control.unwrap_err(), AnimatorError::NoAnimator);
    }
}

#[test]
fn a_copy_of_a_running_animator_keeps_in_step_unless_it_is_changed() {
    let mut stage = stage();
    stage.step(250);
    let running = stage.control().animator();
    stage.spawn((running,));
    assert_eq!((stage.step(50), stage.frame()), (vec![], 3));
    stage.spawn((running.with_speed(2.0).unwrap(),));
    assert_eq!(stage.step(50), ["350 step"]);
}

#[test]
fn a_machine_can_be_added_to_and_removed_from_a_running_animator() {
    let mut stage = stage();
    let machine = stage.animators.add_machine(MachineDef::new("m").state("B", "b", [])).unwrap();
    stage.step(250);
    stage.world.insert_one(stage.hero, StateMachine::new(machine)).unwrap();
    assert_eq!(stage.film(), [10, 11]);
    stage.world.remove_one::<StateMachine>(stage.hero).unwrap();
    assert_eq!(stage.film(), [11, 12]);
}

#[test]
fn a_machine_takes_its_speed_and_phase_from_the_animator_beside_it() {
    let mut stage = Stage::new([strip("b", 10, 8)]);
    let machine = stage.animators.add_machine(MachineDef::new("m").state("B", "b", [])).unwrap();
    let animator = Animator::default().with_speed(2.0).unwrap().with_phase(0.25).unwrap();
    stage.spawn((animator, StateMachine::new(machine)));
    assert_eq!(stage.film(), [12, 14, 16]);
}

#[test]
fn ids_from_another_engine_are_reported_once() {
    let mut other = Animators::new();
    let clip = other.add_clip(strip("a", 0, 4)).unwrap();
    let machine = other.add_machine(MachineDef::new("m").state("A", "a", [])).unwrap();

    let mut stage = Stage::new([]);
    stage.spawn((StateMachine::new(machine),));
    stage.spawn((Animator::new(clip),));
    assert_eq!(stage.step(100), ["0 unknown machine", "0 unknown clip"]);
    assert_eq!(stage.step(100), QUIET);
    assert_eq!((stage.frame(), stage.playback()), (UNWRITTEN, PlayState::Idle));
}

#[test]
fn a_group_that_the_clocks_lack_reads_as_the_default() {
    let foreign = Clocks::new().add_group("ui");
    let mut stage = Stage::with_animator([strip("a", 0, 4)], |a| a.with_group(foreign));
    assert_eq!(stage.film(), [0, 1, 2]);
}

#[test]
fn stepping_twice_without_advancing_repeats_nothing() {
    let mut stage = stage();
    assert_eq!(stage.step(150), ["100 step"]);
    stage.spawn((Animator::new(stage.clip("a")),));
    assert_eq!((stage.finish_step(), stage.frame()), (vec![], 0));
}

#[test]
fn clones_of_the_engine_clocks_and_components_replay_the_same() {
    let mut stage = stage();
    stage.step(50);
    stage.control().restart();
    let saved = (stage.animators.clone(), stage.clocks.clone(), stage.control().animator());
    let first_run = stage.steps(8, 70);

    (stage.animators, stage.clocks) = (saved.0, saved.1);
    stage.world.insert_one(stage.hero, saved.2).unwrap();
    assert_eq!(first_run, ["150 step", "450 looped", "550 step"]);
    assert_eq!(stage.steps(8, 70), first_run);
}
