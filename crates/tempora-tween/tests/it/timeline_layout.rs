//! Where a timeline's children go.

use tempora_core::{Ease, ms};
use tempora_tween::{At, Child, Slot, TimelineDef, Tween};

use crate::rig::{IT, Rig, X, Y, slide};

/// When each child starts and ends, in milliseconds.
fn spans(def: TimelineDef) -> Vec<(i64, i64)> {
    let timeline = def.build().unwrap();
    let spans = timeline.child_spans().iter();
    spans.map(|(start, end)| (start.as_ms() as i64, end.as_ms() as i64)).collect()
}

#[test]
fn children_follow_each_other() {
    let def = TimelineDef::new()
        .then(slide(IT, 1.0, 100))
        .wait(ms(50))
        .call("call")
        .then(slide(IT, 1.0, 100).delay(ms(10)).plays(2).repeat_delay(ms(40)).speed(2.0))
        .then(slide([IT, Slot(1), Slot(2)], 1.0, 100).stagger(ms(10)))
        .then(TimelineDef::new().wait(ms(30)).plays(3).repeat_delay(ms(5)));
    assert_eq!(spans(def), [(0, 100), (100, 150), (150, 150), (155, 275), (275, 395), (395, 495)]);
}

#[test]
fn every_position_is_the_same_typed_and_as_text() {
    let label = || At::label("mark");
    let positions = [
        ("", At::END, 1000),
        ("1.5", ms(1500).into(), 1500),
        ("40ms", ms(40).into(), 40),
        ("<", At::WITH_PREVIOUS, 200),
        (">", At::AFTER_PREVIOUS, 300),
        ("+=50ms", At::END.after(ms(50)), 1050),
        ("-=0.25s", At::END.before(ms(250)), 750),
        ("mark", label(), 600),
        ("mark+=50ms", label().after(ms(50)), 650),
        ("mark-=50ms", label().before(ms(50)), 550),
        ("<+=50ms", At::WITH_PREVIOUS.after(ms(50)), 250),
        ("<-=50ms", At::WITH_PREVIOUS.before(ms(50)), 150),
        (">+=50ms", At::AFTER_PREVIOUS.after(ms(50)), 350),
        (">-=50ms", At::AFTER_PREVIOUS.before(ms(50)), 250),
    ];
    for (text, typed, start) in positions {
        assert_eq!(text.parse(), Ok(typed.clone()));
        assert_eq!(typed.to_string().parse(), Ok(typed));
        let def = TimelineDef::new()
            .wait(ms(1000))
            .at(ms(200), slide(IT, 1.0, 100))
            .at(ms(600), Child::label("mark"))
            .at(text, Child::call("here"));
        assert_eq!(spans(def)[3].0, start, "{text}");
    }
}

#[test]
fn a_label_first_named_in_a_position_is_set_at_the_end_so_far() {
    let def = TimelineDef::new().wait(ms(100)).at("new+=20ms", slide(IT, 1.0, 100));
    let timeline = def.at("new", Child::call("call")).build().unwrap();
    assert_eq!(timeline.label("new"), Ok(ms(100)));
    assert_eq!(timeline.child_spans()[1..], [(ms(120), ms(220)), (ms(100), ms(100))]);
    assert!(timeline.label("now").unwrap_err().to_string().contains("new"));
}

#[test]
fn calls_waits_and_groups_count_as_the_last_child_and_labels_do_not() {
    let after = |child: Child| {
        let def = TimelineDef::new().wait(ms(1000)).at(ms(200), child);
        spans(def.at(">", Child::call("here")))[2].0
    };
    let group = TimelineDef::parallel().wait(ms(70));
    let children = [Child::call("c"), Child::wait(ms(50)), group.into(), Child::label("l")];
    assert_eq!(children.map(after), [200, 250, 270, 1000]);
}

#[test]
fn a_parallel_group_counts_from_its_own_start_and_lasts_as_its_longest() {
    let group = TimelineDef::parallel()
        .wait(ms(300))
        .call("start")
        .at(ms(20), Child::call("time"))
        .at("+=30ms", Child::wait(ms(50)))
        .at(">", Child::call("chained"));
    let (mut rig, hero) = Rig::new();
    rig.play_on(hero, TimelineDef::new().wait(ms(100)).then(group).call("after"));
    assert_eq!(rig.step(1000).calls(), "start@100 time@120 chained@180 after@400");
}

#[test]
fn defaults_reach_nested_tweens_that_have_none_of_their_own() {
    let (mut rig, hero) = Rig::new();
    let together =
        [Tween::to(IT, X, 100.0, None), Tween::to(IT, Y, 100.0, ms(400)).ease(Ease::Linear)];
    let def = TimelineDef::new().default_duration(ms(200)).default_ease(Ease::QuadIn);
    rig.play_on(hero, def.together(together));
    assert_eq!(rig.step(100).position(hero).to_array(), [25.0, 25.0]);
}

#[test]
fn a_staged_sequence_waits_for_each_stage() {
    let def = TimelineDef::new()
        .then(slide(IT, 1.0, 100))
        .together([slide(IT, 2.0, 50), slide(Slot(1), 2.0, 200)])
        .wait(ms(30));
    assert_eq!(spans(def), [(0, 100), (100, 300), (300, 330)]);
}

#[test]
fn the_total_has_no_repeat_delay_after_the_last_play() {
    let def = TimelineDef::new().wait(ms(100)).repeat_delay(ms(20));
    assert_eq!(def.clone().plays(3).build().unwrap().total_duration(), Some(ms(340)));
    assert_eq!(def.forever().build().unwrap().total_duration(), None);
}
