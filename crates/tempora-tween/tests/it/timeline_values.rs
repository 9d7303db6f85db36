//! What a timeline writes.

use glam::vec2;
use hecs::Entity;
use tempora_core::{Ease, PlayState, ms};
use tempora_tween::{CancelReason, Slot, TimelineDef, TimelineEventKind, TimelineId, Tween};

use crate::rig::{IT, POSITION, Rig, X, Y, assert_near, slide};

/// The x of `entity` after each of these seeks.
fn sought<const N: usize>(rig: &mut Rig, id: TimelineId, entity: Entity, to: [i64; N]) -> [f32; N] {
    to.map(|millis| {
        rig.timeline(id).seek(ms(millis)).unwrap();
        rig.x(entity)
    })
}

#[test]
fn seeks_give_the_same_values_in_any_order() {
    let stops = [(1500, 75.0), (250, 25.0), (0, 0.0)];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let (mut rig, hero) = Rig::new();
        let def = TimelineDef::new().then(slide(IT, 100.0, 1000)).then(slide(IT, 50.0, 1000));
        let id = rig.play_on(hero, def);
        assert_eq!(
            sought(&mut rig, id, hero, order.map(|n| stops[n].0)),
            order.map(|n| stops[n].1)
        );
    }
}

#[test]
fn start_values_are_read_when_first_reached_and_reused_on_later_plays() {
    let (mut rig, hero) = Rig::new();
    rig.play_on(hero, TimelineDef::new().wait(ms(100)).then(slide(IT, 100.0, 100)).plays(2));
    rig.step(99).set_x(hero, 60.0);
    assert_eq!(rig.xs(hero, [51, 100]), [80.0, 60.0]);
    rig.set_x(hero, -1.0);
    assert_eq!(rig.step(100).x(hero), 80.0);
}

#[test]
fn a_later_tween_starts_from_what_the_host_wrote_after_an_earlier_one() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().then(slide(IT, 10.0, 100)).at(ms(200), slide(IT, 100.0, 100));
    rig.play_on(hero, def);
    rig.step(150).set_x(hero, 60.0);
    assert_eq!(rig.step(100).x(hero), 80.0);
}

#[test]
fn the_later_starter_wins_while_it_runs_from_the_value_at_that_instant() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().at(ms(200), slide(IT, 0.0, 100)).at(ms(0), slide(IT, 80.0, 800));
    rig.play_on(hero, def);
    assert_eq!(rig.xs(hero, [250, 50, 100, 400]), [10.0, 0.0, 40.0, 80.0]);
}

#[test]
fn overlapping_children_compete_scalar_by_scalar() {
    let (mut rig, hero) = Rig::new();
    let both = Tween::to(IT, POSITION, vec2(80.0, 80.0), ms(800));
    rig.play_on(hero, TimelineDef::new().then(both).at(ms(200), slide(IT, 0.0, 400)));
    assert_eq!(rig.step(400).position(hero), vec2(10.0, 40.0));
}

#[test]
fn seeking_back_before_a_tween_restores_what_it_found() {
    let (mut rig, hero) = Rig::new();
    rig.set_x(hero, 7.0);
    let def = TimelineDef::new().wait(ms(100)).then(Tween::from_to(IT, X, 40.0, 60.0, ms(100)));
    let id = rig.play_on(hero, def);
    assert_eq!(sought(&mut rig, id, hero, [50, 150, 100, 99, 200, 0]), [7., 50., 40., 7., 60., 7.]);
}

#[test]
fn children_at_one_time_act_in_the_order_added_and_undo_in_the_opposite() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new()
        .wait(ms(100))
        .then(slide(IT, 5.0, 0))
        .then(Tween::by(IT, X, 2.0, ms(0)))
        .wait(ms(100));
    let id = rig.play_on(hero, def);
    assert_eq!(rig.step(150).x(hero), 7.0);
    rig.timeline(id).reverse();
    assert_eq!(rig.step(100).x(hero), 0.0);
}

#[test]
fn a_field_whose_tween_is_over_is_left_to_the_host() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().then(slide(IT, 10.0, 100)).then(Tween::to(IT, Y, 8.0, ms(100)));
    rig.play_on(hero, def);
    rig.step(125).set_x(hero, -1.0);
    assert_eq!(rig.step(500).position(hero), vec2(-1.0, 8.0));
}

#[test]
fn a_boundary_shows_the_next_play_and_a_repeat_delay_holds_the_pose() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().then(slide(IT, 100.0, 100)).plays(2);
    rig.play_on(hero, def.clone());
    assert_eq!(rig.xs(hero, [100, 100]), [0.0, 100.0]);
    rig.set_x(hero, 0.0);
    rig.play_on(hero, def.repeat_delay(ms(50)));
    assert_eq!(rig.xs(hero, [100, 49, 1, 25]), [100.0, 100.0, 0.0, 25.0]);
}

#[test]
fn yoyos_mirror_time_at_every_level() {
    let ease_out = || slide(IT, 100.0, 1000).ease(Ease::QuadOut);
    let outer = TimelineDef::new().then(ease_out()).yoyo().plays(2);
    let cases = [
        (outer.clone(), 93.75),
        (TimelineDef::new().then(outer), 93.75),
        (TimelineDef::new().then(ease_out().yoyo().plays(2)), 93.75),
        (TimelineDef::new().then(ease_out().yoyo_same_curve().plays(2)), 56.25),
    ];
    for (def, returning) in cases {
        let (mut rig, hero) = Rig::new();
        rig.play_on(hero, def);
        assert_eq!(rig.xs(hero, [1000, 250, 750]), [100.0, returning, 0.0]);
    }
}

#[test]
fn an_offset_in_a_timeline_lies_on_top_only_while_it_runs() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().then(slide(IT, 80.0, 800));
    let id = rig.play_on(hero, def.at(ms(100), slide(IT, 8.0, 200).additive()));
    assert_eq!(rig.xs(hero, [200, 200]), [24.0, 40.0]);
    assert_eq!(sought(&mut rig, id, hero, [200, 50, 200]), [24.0, 5.0, 24.0]);
    rig.timeline(id).stop();
    assert_eq!(rig.x(hero), 20.0);
    rig.timeline(id).play();
    assert_eq!(rig.x(hero), 24.0);
}

#[test]
fn a_paused_timeline_writes_nothing_until_it_is_played_and_then_at_once() {
    let def = TimelineDef::new().then(Tween::to(IT, Y, 8.0, ms(100))).then(Tween::from_to(
        IT,
        X,
        40.0,
        80.0,
        ms(100),
    ));
    for resumes in [false, true] {
        let (mut rig, hero) = Rig::new();
        let id = rig.play(def.clone().build().unwrap().on([hero]).offset(ms(125)).paused());
        assert_eq!(rig.step(500).position(hero), vec2(0.0, 0.0));
        let mut control = rig.timeline(id);
        if resumes {
            control.resume();
        } else {
            control.play();
        }
        assert_eq!(rig.position(hero), vec2(50.0, 8.0));
        assert_eq!(rig.step(25).position(hero), vec2(60.0, 8.0));
    }
}

#[test]
fn a_timeline_made_paused_can_be_built_over_time() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play(TimelineDef::new().build().unwrap().playback().paused());
    rig.step(500).timeline(id).add("", slide(hero, 100.0, 100)).unwrap();
    let mut control = rig.step(500).timeline(id);
    control.add(">", slide(hero, 0.0, 100)).unwrap();
    control.play();
    assert_eq!(rig.xs(hero, [50, 75]), [50.0, 75.0]);
}

#[test]
fn a_child_added_behind_the_playhead_shows_as_if_it_had_always_been_there() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, TimelineDef::new().then(slide(IT, 100.0, 100)).wait(ms(900)));
    rig.step(500).step(100);
    rig.timeline(id).add(ms(25), slide(IT, 0.0, 50).and_to(Y, 8.0)).unwrap();
    assert_eq!(rig.position(hero), vec2(100.0, 8.0));
    assert_eq!(rig.step(10).position(hero), vec2(100.0, 8.0));
    assert_eq!(sought(&mut rig, id, hero, [50]), [12.5]);
}

#[test]
fn a_seek_undoes_what_a_late_start_or_a_finish_has_shown() {
    let (mut rig, hero) = Rig::new();
    let def = TimelineDef::new().wait(ms(50)).then(slide(IT, 100.0, 100)).forever();
    let id = rig.step(100).play(def.build().unwrap().on([hero]).begin_at(ms(0)).kept());
    assert_eq!((rig.x(hero), sought(&mut rig, id, hero, [10])), (50.0, [0.0]));
    rig.timeline(id).finish();
    assert_eq!((rig.x(hero), sought(&mut rig, id, hero, [160])), (100.0, [0.0]));
}

#[test]
fn dead_targets_are_skipped() {
    let (mut rig, doomed) = Rig::new();
    let survivor = rig.spawn();
    let def = TimelineDef::new().then(slide([doomed, survivor, Entity::DANGLING], 100.0, 100));
    let id = rig.play(def.then(slide([doomed, survivor], 0.0, 100)).build().unwrap());
    rig.step(25).world.despawn(doomed).unwrap();
    let heir = rig.spawn();
    assert_eq!((rig.step(100).x(survivor), rig.x(heir)), (75.0, 0.0));
    assert_eq!(rig.step(100).timeline_history(id)[1..], [(200.0, TimelineEventKind::Completed)]);
}

#[test]
fn an_endless_timeline_with_no_living_target_ends_at_its_next_turn() {
    let (mut rig, first) = Rig::new();
    let second = rig.spawn();
    let def = TimelineDef::new().then(slide([IT, Slot(1)], 1.0, 100)).forever();
    let id = rig.play(def.build().unwrap().on([first, second]).kept());
    rig.step(50).world.despawn(first).unwrap();
    rig.step(100).world.despawn(second).unwrap();
    assert_eq!(rig.step(49).timeline(id).state(), PlayState::Active);
    let gone = TimelineEventKind::Cancelled(CancelReason::TargetGone);
    assert_eq!(rig.step(1000).timeline_history(id)[2..], [(200.0, gone)]);
    assert!(!rig.tweens.contains_timeline(id));
}

#[test]
fn one_timeline_plays_on_many_entities_each_with_its_own_start_offset_and_speed() {
    let mut rig = Rig::default();
    let crowd = rig.crowd(5000);
    let timeline = TimelineDef::new().then(Tween::by(IT, X, 1024.0, ms(1024))).build().unwrap();
    for (&entity, n) in crowd.iter().zip(0..) {
        rig.set_x(entity, n as f32);
        rig.play(timeline.on([entity]).offset(ms(n % 100)).speed((1 << (n % 3)) as f64));
    }
    rig.step(10).step(90);
    for (&entity, n) in crowd.iter().zip(0..) {
        assert_near(rig.x(entity), (n + n % 100 + (100 << (n % 3))) as f32, 1e-3);
    }
}

#[test]
fn a_running_timeline_has_the_last_word_over_tweens_and_older_timelines() {
    let (mut rig, hero) = Rig::new();
    let hold = |x, millis| Tween::from_to(hero, X, x, x, ms(millis));
    rig.play_on(hero, TimelineDef::new().then(hold(2.0, 200)));
    rig.play_on(hero, TimelineDef::new().then(hold(3.0, 100)));
    rig.start(hold(1.0, 300));
    assert_eq!(rig.xs(hero, [50; 6]), [3.0, 3.0, 2.0, 2.0, 1.0, 1.0]);
}

#[test]
fn a_timeline_carries_on_exactly_from_a_tween_or_an_older_timeline_that_has_ended() {
    for (from_timeline, millis) in [(false, 10), (false, 150), (true, 10), (true, 150)] {
        let (mut rig, hero) = Rig::new();
        if from_timeline {
            rig.play_on(hero, TimelineDef::new().then(slide(IT, 40.0, 100)));
        } else {
            rig.start(slide(hero, 40.0, 100));
        }
        rig.play_on(hero, TimelineDef::new().at(ms(100), slide(IT, 80.0, 100)));
        (0..150 / millis).for_each(|_| _ = rig.step(millis));
        assert_eq!(rig.x(hero), 60.0);
    }
}

#[test]
fn a_tween_carries_on_exactly_from_a_timeline_if_it_answers_the_completion() {
    let (mut rig, hero) = Rig::new();
    rig.play_on(hero, TimelineDef::new().then(slide(IT, 40.0, 100)));
    let completion = rig.step(150).tweens.timeline_events()[1].time;
    rig.start(slide(hero, 80.0, 100).begin_at(completion));
    assert_eq!(rig.x(hero), 60.0);
}

#[test]
fn a_seek_takes_off_an_offset_that_it_leaves_behind() {
    let (mut rig, hero) = Rig::new();
    let id = rig.play_on(hero, TimelineDef::new().at(ms(100), slide(IT, 8.0, 100).additive()));
    assert_eq!(sought(&mut rig, id, hero, [150, 50]), [4.0, 0.0]);
}
