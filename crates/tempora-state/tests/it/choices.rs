//! States that pick among clips.

use glam::{Vec2, vec2};
use tempora_core::{Plays, ms};
use tempora_state::{AnimatorError, ClipChoice, MachineDef, Transition};

use crate::rig::{QUIET, Rig, marked, strip};

fn walker(plays: Plays, ways_out: impl IntoIterator<Item = Transition>) -> Rig {
    let ways = [(Vec2::X, "east"), (Vec2::NEG_Y * 5.0, "north"), (Vec2::NEG_X, "west")];
    let clips = ways
        .iter()
        .zip([0, 10, 20])
        .map(|((_, name), first)| marked(strip(name, first, 4).plays(plays), &[(2, "step")]));
    let def = MachineDef::new("m").direction("facing");
    let def = def.state("walk", ClipChoice::by_direction("facing", ways), ways_out);
    Rig::running(clips, def.state("rest", "east", []))
}

fn face(rig: &mut Rig, direction: Vec2) -> u32 {
    rig.set("facing", direction).unwrap();
    assert_eq!(rig.step(0), QUIET);
    rig.frame()
}

#[test]
fn a_turn_keeps_the_phase_and_fires_no_marker_again() {
    let mut rig = walker(Plays::Forever, []);
    assert_eq!((rig.step(250), rig.frame()), (vec!["200 step".to_owned()], 2));
    assert_eq!(face(&mut rig, Vec2::NEG_Y), 12);
    assert_eq!(rig.step(350), ["400 looped", "600 step"]);
}

#[test]
fn the_nearest_direction_wins_a_tie_goes_to_the_first_and_zero_changes_nothing() {
    let mut rig = walker(Plays::Forever, []);
    assert_eq!(face(&mut rig, vec2(-1e30, -0.9e30)), 20);
    assert_eq!(face(&mut rig, Vec2::ZERO), 20);
    assert_eq!(face(&mut rig, vec2(0.9e-30, -1e-30)), 10);
    assert_eq!(face(&mut rig, vec2(3.0, -3.0)), 0);
    assert_eq!(rig.set("facing", vec2(f32::NAN, 1.0)), Err(AnimatorError::NotFinite));
}

#[test]
fn a_turn_does_not_put_off_the_finish_or_replay_a_complete_clip() {
    let mut rig = walker(Plays::Times(2), [Transition::to("rest").at(ms(1000))]);
    rig.step(650);
    assert_eq!(face(&mut rig, Vec2::NEG_X), 22);
    assert_eq!(rig.step(250), ["800 completed"]);
    assert_eq!(face(&mut rig, Vec2::NEG_Y), 13);
    assert_eq!(rig.step(150), ["1000 walk to rest"]);
}

#[test]
fn a_number_picks_the_highest_threshold_reached_and_keeps_the_phase() {
    let clips = [strip("walk", 0, 4), strip("run", 10, 8).fps(40.0)];
    let gait = ClipChoice::by_number("speed", [(5.0, "run"), (1.0, "walk")]);
    let mut rig = Rig::running(clips, MachineDef::new("m").number("speed").state("go", gait, []));
    rig.step(250);
    let frames = [5.0, 4.9, 100.0, -3.0].map(|speed| {
        rig.set("speed", speed).unwrap();
        rig.step(0);
        rig.frame()
    });
    assert_eq!(frames, [15, 2, 15, 2]);
}
