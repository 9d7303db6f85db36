//! Steps with more events than one step may list.

use tempora_core::{MAX_EVENTS_PER_STEP, ms};
use tempora_schedule::{Executor, Rayon, Serial};
use tempora_tween::TweenEventKind::{Completed, Omitted, Repeated, Started};
use tempora_tween::{TimelineDef, TimelineEventKind};

use crate::rig::{IT, Rig, slide};

/// Two pages of tweens that each play 600 times, and one that plays 100 times.
fn loops(executor: &dyn Executor) -> Rig {
    let (mut rig, calm) = Rig::new();
    rig.start(slide(calm, 1.0, 6).plays(100));
    for _ in 0..2 {
        rig.spawn_far();
        for entity in rig.crowd(1000) {
            rig.start(slide(entity, 1.0, 1).plays(600));
        }
    }
    rig.step_with(ms(600), executor);
    rig
}

#[test]
fn repeats_that_are_left_out_are_counted_on_any_threads() {
    let rig = loops(&Serial);
    assert!(rig.log == loops(&Rayon::with_threads(3).unwrap()).log);
    // 2,000 tweens fit with 256 events each, and a count.
    assert_eq!(rig.log.len(), 101 + 2000 * 257);
    assert!(rig.log.is_sorted_by_key(|event| event.time));

    let (calm, busy) = (rig.history(rig.log[0].tween), rig.history(rig.log[1].tween));
    assert!(calm[1..100].iter().all(|&(_, kind)| kind == Repeated(1)));
    assert_eq!((busy[0], busy[256]), ((0.0, Started), (600.0, Completed)));
    assert_eq!(
        busy[127..130],
        [(127.0, Repeated(1)), (472.0, Repeated(345)), (473.0, Repeated(1))]
    );
}

#[test]
fn a_step_within_the_bound_lists_everything() {
    let mut rig = Rig::default();
    for entity in rig.crowd(MAX_EVENTS_PER_STEP / 1024) {
        rig.start(slide(entity, 1.0, 1).plays(1023));
    }
    assert_eq!(rig.step(1023).log.len(), MAX_EVENTS_PER_STEP);
}

#[test]
fn the_laps_of_chains_and_the_calls_of_timelines_are_counted_too() {
    let mut rig = Rig::default();
    let tick = TimelineDef::new().call("tick").then(slide(IT, 1.0, 1)).plays(1000).build().unwrap();
    for entity in rig.crowd(300) {
        rig.play(tick.on([entity]));
    }
    for entity in rig.crowd(300) {
        let lap = rig.start(slide(entity, 1.0, 1).kept());
        rig.control(lap).chain(lap).unwrap();
    }
    rig.step(1000);
    assert!(rig.log.len().max(rig.timeline_log.len()) <= MAX_EVENTS_PER_STEP);

    let laps = rig.history(rig.log[0].tween).into_iter();
    let count = |(_, kind)| if let Omitted(count) = kind { count } else { 1 };
    assert_eq!(laps.map(count).sum::<u64>(), 2001);
    let (mut plays, mut calls) = (1, 0);
    for (_, kind) in rig.timeline_history(rig.timeline_log[0].timeline) {
        match kind {
            TimelineEventKind::Repeated(count) => plays += count,
            TimelineEventKind::Omitted(count) => calls += count,
            TimelineEventKind::Call(_) => calls += 1,
            _ => {}
        }
    }
    assert_eq!((plays, calls), (1000, 1000));
}
