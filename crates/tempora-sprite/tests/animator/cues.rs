//! Playing a clip as of an exact time within a step.

use tempora_core::{Group, Plays, ms};
use tempora_state::{Animator, AnimatorError, ClipDef, PlayOptions};

use crate::stage::{Stage, marked, strip};

const CUT: PlayOptions = PlayOptions::new();

fn clips() -> [ClipDef; 3] {
    [
        marked(strip("a", 0, 4), &[(1, "a1"), (3, "a3")]),
        marked(strip("b", 10, 4), &[(0, "b0"), (1, "b1")]),
        strip("once", 20, 2).plays(Plays::ONCE),
    ]
}

#[test]
fn cues_give_the_same_in_one_long_step_as_in_many_short_ones() {
    let cues = [(250, "b", CUT), (430, "a", CUT.keep_phase().fade(ms(680)))];
    for dt in [600, 200, 50, 10] {
        let (mut stage, mut events) = (Stage::playing(clips()), Vec::new());
        for start in (0..600).step_by(dt) {
            let end = start + dt as i64;
            stage.clocks.advance(ms(dt as i64)).unwrap();
            for (time, clip, options) in cues.into_iter().filter(|c| start < c.0 && c.0 <= end) {
                stage.control().play_at(clip, options, ms(time)).unwrap();
            }
            events.extend(stage.finish_step());
        }
        assert_eq!(events, ["100 a1", "250 b0", "350 b1", "550 a3"], "steps of {dt} ms");
        assert_eq!((stage.frame(), stage.fade()), (3, Some((11, 0.25))));
    }
}

#[test]
fn a_cue_is_in_host_time_whatever_the_groups_speed() {
    let mut stage = Stage::playing(clips());
    stage.clocks.set_group_speed(Group::DEFAULT, 0.5).unwrap();
    stage.clocks.advance(ms(600)).unwrap();
    stage.control().play_at("b", CUT, ms(300)).unwrap();
    assert_eq!(stage.finish_step(), ["200 a1", "300 b0", "500 b1"]);
    assert_eq!(stage.control().time(), ms(150));
}

#[test]
fn a_clip_started_in_answer_to_an_event_carries_the_leftover() {
    let mut stage = Stage::playing(clips());
    stage.control().play("once").unwrap();
    assert_eq!(stage.step(330), ["200 completed"]);
    let time = stage.animators.events()[0].time;
    stage.control().play_at("b", CUT, time).unwrap();
    assert_eq!((stage.frame(), stage.control().time()), (11, ms(130)));
    assert_eq!(stage.step(270), ["200 b0", "300 b1", "600 looped", "600 b0"]);
}

#[test]
fn an_entity_spawned_in_answer_to_an_event_carries_the_leftover() {
    let mut stage = Stage::new(clips());
    stage.step(330);
    stage.spawn((Animator::new(stage.clip("b")),));
    stage.control().play_at("b", CUT, ms(200)).unwrap();
    assert_eq!(stage.frame(), 11);
    assert_eq!(stage.step(0), ["200 b0", "300 b1"]);
}

#[test]
fn a_time_before_the_step_is_its_start_and_one_after_it_is_refused() {
    let mut stage = Stage::playing(clips());
    stage.steps(2, 150);
    let refused = stage.control().play_at("b", CUT, ms(301));
    assert_eq!(refused, Err(AnimatorError::NotYet { time: ms(301), now: ms(300) }));
    stage.control().play_at("b", CUT, ms(0)).unwrap();
    assert_eq!(stage.control().time(), ms(150));
}

#[test]
fn a_plain_control_before_the_step_acts_at_the_steps_end() {
    let mut stage = Stage::playing(clips());
    stage.step(50);
    stage.clocks.advance(ms(200)).unwrap();
    stage.control().play("b").unwrap();
    assert_eq!(stage.finish_step(), ["100 a1", "250 b0"]);
}
