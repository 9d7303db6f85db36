//! A timeline's controls, calls and events.

use tempora_core::{PlayState, ms};
use tempora_tween::TimelineEventKind::{Cancelled, Completed, Repeated, Skipped, Started, Updated};
use tempora_tween::{CancelReason, Child, Cue, TimelineDef, TimelineEventKind};

use crate::rig::{IT, Rig, YEAR, slide};

/// A second in which x goes to 100, with calls at its start, middle and end.
fn marked() -> TimelineDef {
    TimelineDef::new()
        .call("start")
        .then(slide(IT, 100.0, 1000))
        .call("end")
        .at(ms(500), Child::call("mid"))
        .at(ms(750), Child::label("late"))
}

#[test]
fn calls_on_step_boundaries_fire_once_each() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, marked());
    assert_eq!([0, 0, 500].map(|dt| rig.step(dt).calls()), ["start@0", "", "mid@500"]);
    let mut control = rig.timeline(id);
    control.pause();
    control.resume();
    assert_eq!([0, 500, 0, 1000].map(|dt| rig.step(dt).calls()), ["", "end@1000", "", ""]);
}

#[test]
fn calls_fire_for_every_play_in_a_long_step() {
    let (mut rig, hero) = Rig::new();
    rig.play_on(hero, marked().plays(2));
    assert_eq!(rig.step(5000).calls(), "start@0 mid@500 end@1000 start@1000 mid@1500 end@2000");
}

#[test]
fn a_call_at_a_yoyos_turn_fires_once() {
    let yoyo = marked().yoyo().plays(3);
    for def in [yoyo.clone(), TimelineDef::new().then(yoyo)] {
        for millis in [250, 3000] {
            let (mut rig, hero) = Rig::new();
            rig.play_on(hero, def.clone());
            (0..3000 / millis).for_each(|_| _ = rig.step(millis));
            assert_eq!(
                rig.calls(),
                "start@0 mid@500 end@1000 mid@1500 start@2000 mid@2500 end@3000"
            );
        }
    }
}

#[test]
fn calls_at_one_time_fire_in_the_opposite_order_going_backwards() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().wait(ms(100)).call("a").call("b").wait(ms(100));
    let id = rig.play_on(hero, def);
    rig.step(150).timeline(id).reverse();
    assert_eq!(rig.step(500).calls(), "a@100 b@100 b@200 a@200");
}

#[test]
fn turning_round_in_a_repeat_delay_passes_the_last_call_again() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, marked().plays(2).repeat_delay(ms(500)));
    rig.step(1000).step(200).calls();
    rig.timeline(id).reverse();
    assert_eq!(rig.step(300).calls(), "end@1400");
}

#[test]
fn a_seek_is_silent_unless_asked() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, marked());
    rig.step(100).calls();
    let mut control = rig.timeline(id);
    control.seek("late").unwrap();
    assert_eq!(control.time(), ms(750));
    assert_eq!((rig.x(hero), rig.step(0).calls()), (75.0, String::new()));
    rig.timeline(id).seek_firing(ms(0)).unwrap();
    assert_eq!(rig.step(0).calls(), "mid@100 start@100");
    rig.timeline(id).seek("late-=250ms").unwrap();
    assert_eq!((rig.x(hero), rig.step(100).calls()), (50.0, String::new()));
}

#[test]
fn an_offset_skips_the_calls_before_it_and_a_late_start_does_not() {
    let (mut rig, hero) = Rig::new();
    let timeline = marked().build().unwrap();
    rig.play(timeline.on([hero]).offset(ms(500)));
    assert_eq!(rig.step(600).calls(), "mid@0 end@500");

    let late = rig.spawn();
    rig.play(timeline.on([late]).begin_at(ms(350)));
    assert_eq!(rig.x(late), 25.0);
    assert_eq!(rig.step(1000).calls(), "start@600 mid@850 end@1350");
}

#[test]
fn events_tell_the_whole_life() {
    let (mut rig, hero) = Rig::new();
    let timeline = TimelineDef::new().then(slide(IT, 1.0, 100)).plays(2).build().unwrap();
    let id = rig.play(timeline.on([hero]).report_updates());
    let events = [
        (0.0, Started),
        (100.0, Repeated(1)),
        (150.0, Updated(ms(150))),
        (200.0, Updated(ms(200))),
        (200.0, Completed),
    ];
    assert_eq!(rig.step(150).step(150).step(150).timeline_history(id), events);
    assert!(!rig.tweens.contains_timeline(id));
}

#[test]
fn a_timeline_made_paused_starts_when_it_is_played() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play(marked().build().unwrap().on([hero]).paused());
    rig.step(300).step(300).timeline(id).play();
    let events = [(600.0, Started), (600.0, TimelineEventKind::Call("start".into()))];
    assert_eq!(rig.step(100).timeline_history(id), events);
}

#[test]
fn cues_are_stamped_with_their_exact_time_and_target() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().wait(ms(30)).then(Child::play_clip(IT, "hit"));
    let id = rig.play_on(hero, def.at(ms(45), Child::burst(IT, "sparks", 8)));
    let history = rig.step(100).timeline_history(id);
    let cues = history[1..3].iter().map(|(time, kind)| match kind {
        TimelineEventKind::Cue(entity, Cue::PlayClip { clip, .. }) => {
            (*time, *entity, clip.as_str(), None)
        }
        TimelineEventKind::Cue(entity, Cue::Burst { emitter, count, .. }) => {
            (*time, *entity, emitter.as_str(), Some(*count))
        }
        other => panic!("{other:?} is no cue"),
    });
    assert_eq!(Vec::from_iter(cues), [(30.0, hero, "hit", None), (45.0, hero, "sparks", Some(8))]);
}

#[test]
fn reverse_sets_the_direction_and_completes_at_the_start() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, TimelineDef::new().then(slide(IT, 100.0, 100)));
    let mut control = rig.step(75).timeline(id);
    control.pause();
    control.reverse();
    control.reverse();
    assert!(control.is_reversed());
    assert_eq!(rig.step(25).x(hero), 50.0);
    rig.timeline(id).pause();
    assert_eq!(rig.step(500).timeline(id).state(), PlayState::Paused);
    rig.timeline(id).resume();
    assert_eq!(rig.xs(hero, [25, 500]), [25.0, 0.0]);
    assert_eq!(rig.timeline_history(id), [(0.0, Started), (650.0, Completed)]);
    rig.timeline(id).play();
    assert_eq!(rig.step(25).x(hero), 25.0);
}

#[test]
fn a_restart_goes_forwards_and_keeps_the_speed() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, marked());
    rig.step(400).calls();
    let mut control = rig.timeline(id);
    control.set_speed(2.0).unwrap();
    control.reverse();
    control.restart();
    assert_eq!((control.speed(), control.is_reversed()), (2.0, false));
    assert_eq!((rig.x(hero), rig.step(250).x(hero)), (0.0, 50.0));
    assert_eq!(rig.calls(), "start@400 mid@650");
}

#[test]
fn a_killed_timeline_stays_where_it_is() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play(TimelineDef::new().then(slide(hero, 100.0, 100)).build().unwrap());
    rig.step(10).step(15).timeline(id).stop();
    assert_eq!((rig.step(500).x(hero), rig.tweens.contains_timeline(id)), (25.0, false));
    assert_eq!(rig.timeline_history(id)[1..], [(25.0, Cancelled(CancelReason::Stopped))]);
}

#[test]
fn finishing_shows_the_end_and_fires_no_calls() {
    for def in [marked(), marked().forever()] {
        let (mut rig, hero) = Rig::new();
        let id = rig.play_on(hero, def);
        rig.step(100).calls();
        let mut control = rig.timeline(id);
        control.finish();
        assert_eq!(control.state(), PlayState::Complete);
        assert_eq!(rig.x(hero), 100.0);
        assert_eq!(rig.step(2000).timeline_history(id), [(100.0, Completed)]);
    }
}

#[test]
fn a_kept_timeline_plays_again_until_released() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, marked());
    assert_eq!(rig.step(2000).timeline(id).state(), PlayState::Complete);
    rig.timeline(id).play();
    assert_eq!((rig.x(hero), rig.step(250).x(hero)), (0.0, 25.0));
    rig.timeline(id).release();
    assert_eq!((rig.step(250).x(hero), rig.tweens.contains_timeline(id)), (25.0, false));
}

#[test]
fn an_empty_timeline_completes_on_its_first_step() {
    let mut rig = Rig::default();
    let id = rig.play(TimelineDef::new().build().unwrap());
    assert_eq!(rig.timeline(id).state(), PlayState::Active);
    assert_eq!(rig.step(0).timeline_history(id), [(0.0, Started), (0.0, Completed)]);
}

#[test]
fn a_year_of_plays_comes_as_a_count_and_the_next_step_carries_on() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, marked().forever());
    assert_eq!(rig.step_by(YEAR + ms(250)).x(hero), 25.0);
    let history = rig.timeline_history(id);
    let plays = history.iter().map(|(_, kind)| if let Repeated(count) = kind { *count } else { 0 });
    assert_eq!(plays.sum::<u64>(), 31_536_000);
    assert!(history.len() < 5000);
    rig.calls();
    assert_eq!(rig.step(500).calls(), "mid@31536000500");
}

#[test]
fn the_plays_of_a_nested_timeline_that_do_not_fire_are_counted() {
    let (mut rig, hero) = Rig::new();
    let inner = TimelineDef::new().wait(ms(1)).call("c").wait(ms(1)).plays(5000);
    let id = rig.play_on(hero, TimelineDef::new().then(inner));
    let history = rig.step(20_000).timeline_history(id);
    let plays = history.iter().map(|(_, kind)| match kind {
        TimelineEventKind::Call(_) => 1,
        Skipped(count) => *count,
        _ => 0,
    });
    assert_eq!(plays.sum::<u64>(), 5000);
    assert!(history.len() < 1100);
}

#[test]
fn a_call_added_behind_the_playhead_does_not_fire() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, TimelineDef::new().wait(ms(1000)).call("end"));
    // Adding moves it out of its page, so the second round finds it asleep somewhere else.
    for behind in [100, 300] {
        rig.step(10).step(190);
        rig.timeline(id).add(ms(behind), Child::call("behind")).unwrap();
    }
    assert_eq!(rig.step(600).calls(), "end@1000");
}
