//! Fitting an animator to clips and machines that were replaced while it played.

use tempora_core::{PlayState, Plays, ms};
use tempora_state::{ClipDef, MachineDef, Transition};

use crate::rig::{QUIET, Rig, marked, strip};

fn replace_clip(rig: &mut Rig, def: ClipDef) {
    let earlier = rig.clips.clone();
    rig.clips.insert(def).unwrap();
    rig.control().refit(&earlier);
}

/// 250 ms into state A, whose machine has just been replaced by `def`.
fn with_machine_replaced(def: MachineDef) -> Rig {
    let clips = [strip("short", 0, 4), strip("long", 10, 8)];
    let mut rig = Rig::running(clips, MachineDef::new("m").state("A", "short", []));
    rig.step(250);
    rig.machines.insert(def, &rig.clips).unwrap();
    let earlier = rig.clips.clone();
    rig.control().refit(&earlier);
    rig
}

#[test]
fn a_longer_clip_keeps_the_phase_and_fires_nothing_for_it() {
    let mut rig = Rig::playing([strip("a", 0, 4)]);
    rig.step(100);
    replace_clip(&mut rig, marked(strip("a", 50, 8), &[(2, "here"), (3, "next")]));
    assert_eq!((rig.frame(), rig.time()), (52, ms(200)));
    assert_eq!(rig.step(100), ["200 next"]);
}

#[test]
fn a_complete_clip_stays_complete_unless_it_has_become_endless() {
    let mut rig = Rig::playing([strip("a", 0, 2).plays(Plays::ONCE)]);
    rig.step(500);
    replace_clip(&mut rig, strip("a", 50, 6).plays(Plays::ONCE));
    assert_eq!((rig.frame(), rig.playback()), (55, PlayState::Complete));
    replace_clip(&mut rig, strip("a", 70, 6));
    assert_eq!((rig.film(), rig.playback()), ([70, 71], PlayState::Active));
}

#[test]
fn a_state_that_remains_takes_its_new_clip_and_exits() {
    let def = MachineDef::new("m").state("A", "long", [Transition::to("B").at(ms(550))]);
    let mut rig = with_machine_replaced(def.state("B", "short", []));
    assert_eq!(rig.step(0), QUIET);
    assert_eq!(rig.frame(), 15);
    assert_eq!(rig.step(100), ["300 A to B"]);
}

#[test]
fn a_state_that_is_gone_gives_way_to_the_initial_one() {
    let mut rig = with_machine_replaced(MachineDef::new("m").state("B", "long", []));
    assert_eq!(rig.step(100), ["250 A to B"]);
    assert_eq!(rig.frame(), 11);
}
