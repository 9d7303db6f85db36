//! Describing animators and machines by name, and building them again.

use tempora_core::internal::saving::Fault;
use tempora_core::{Clocks, ms};
use tempora_state::internal::{SavedAnimator, SavedMachine};
use tempora_state::{ClipDef, MachineDef, Transition};

use crate::rig::{Rig, strip};

fn clips() -> [ClipDef; 2] {
    [strip("a", 0, 4), strip("b", 10, 4)]
}

/// 150 ms into a state with an exit time in its next frame, with a parameter set.
fn under_way(clips: impl IntoIterator<Item = ClipDef>) -> (Rig, Clocks) {
    let def = MachineDef::new("m").number("n").state("A", "a", [Transition::to("B").at(ms(270))]);
    let mut rig = Rig::running(clips, def.state("B", "b", []));
    rig.control().set_speed(1.5).unwrap();
    rig.set("n", 3.0).unwrap();
    rig.step(150);
    let mut clocks = Clocks::new();
    clocks.advance(ms(150)).unwrap();
    (rig, clocks)
}

#[test]
fn a_description_loads_by_name_where_the_ids_differ() {
    let (saver, clocks) = under_way(clips());
    let (loader, _) = under_way(clips().into_iter().rev());
    assert_ne!(saver.clip("a"), loader.clip("a"));

    let machine = SavedMachine::of(saver.machine(), &saver.machines);
    let mut machine = machine.load(&loader.machines).unwrap();
    let animator = SavedAnimator::of(saver.player.animator(), &saver.clips, &clocks);
    let animator =
        animator.load(Some(&mut machine), None, &loader.clips, &loader.machines, &clocks);
    assert_eq!(animator.as_ref(), Ok(loader.player.animator()));
    assert_eq!(&machine, loader.machine());
}

#[test]
fn a_clip_or_machine_that_is_not_there_is_named_in_the_error() {
    let (saver, clocks) = under_way(clips());
    let loader = Rig::idle([]);
    let missing = |fault: Fault| fault.to_string();

    let animator = SavedAnimator::of(saver.player.animator(), &saver.clips, &clocks);
    let animator = animator.load(None, None, &loader.clips, &loader.machines, &clocks);
    assert_eq!(missing(animator.unwrap_err()), r#"there is no clip "a""#);
    let machine = SavedMachine::of(saver.machine(), &saver.machines).load(&loader.machines);
    assert_eq!(missing(machine.unwrap_err()), r#"there is no machine "m""#);
}
