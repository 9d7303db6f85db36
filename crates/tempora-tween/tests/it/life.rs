//! The timing, states, controls and events of one tween.

use tempora_core::{Ease, PlayState, Time, ms};
use tempora_tween::TweenEventKind::{Cancelled, Completed, Repeated, Started, Updated};
use tempora_tween::{CancelReason, TimelineDef, Tween, TweenError};

use crate::rig::{IT, Rig, X, Y, YEAR, slide};

#[test]
fn a_finished_tween_frees_itself() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100));
    rig.step(100).set_x(hero, 7.0);
    assert_eq!(rig.step(100).x(hero), 7.0);
    let control = rig.tweens.control(&mut rig.world, &rig.clocks, id);
    assert_eq!(control.unwrap_err(), TweenError::Ended);
}

#[test]
fn repeat_delays_hold_the_pose_and_none_follows_the_last_play() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).delay(ms(30)).plays(3).repeat_delay(ms(50)));
    let xs = rig.xs(hero, [30, 100, 49, 1, 25, 225]);
    assert_eq!(xs, [0.0, 100.0, 100.0, 0.0, 25.0, 100.0]);
    let events = [(30.0, Started), (180.0, Repeated(1)), (330.0, Repeated(1)), (430.0, Completed)];
    assert_eq!(rig.history(id), events);
}

#[test]
fn speed_scales_the_delay_too_and_can_change_on_the_way() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).delay(ms(100)).speed(2.0));
    assert_eq!(rig.step(75).x(hero), 50.0);
    rig.control(id).set_speed(0.0).unwrap();
    assert_eq!(rig.step(25).x(hero), 50.0);
    let mut control = rig.control(id);
    control.set_speed(0.25).unwrap();
    assert_eq!(control.speed(), 0.25);
    assert_eq!(rig.xs(hero, [100, 500]), [75.0, 100.0]);
    assert_eq!(rig.history(id), [(50.0, Started), (300.0, Completed)]);
}

#[test]
fn an_offset_begins_part_way_without_the_repeats_before() {
    for delay in [0, 10] {
        let (mut rig, hero) = Rig::new();
        let id =
            rig.start(slide(hero, 100.0, 100).yoyo().plays(2).offset(ms(125)).delay(ms(delay)));
        assert_eq!(rig.xs(hero, [delay, 25, 500]), [75.0, 50.0, 0.0]);
        assert_eq!(rig.history(id), [(delay as f64, Started), (delay as f64 + 75.0, Completed)]);
    }
}

#[test]
fn a_yoyo_mirrors_time_unless_it_keeps_the_curve() {
    let (mut rig, mirrored) = Rig::new();
    let same = rig.spawn();
    rig.start(slide(mirrored, 100.0, 1000).ease(Ease::QuadOut).plays(2).yoyo());
    rig.start(slide(same, 100.0, 1000).ease(Ease::QuadOut).plays(2).yoyo_same_curve());
    assert_eq!((rig.step(1250).x(mirrored), rig.x(same)), (93.75, 56.25));
    assert_eq!((rig.step(750).x(mirrored), rig.x(same)), (0.0, 0.0));
}

#[test]
fn a_tween_of_no_length_jumps_when_its_delay_ends() {
    let (mut rig, hero) = Rig::new();
    rig.set_x(hero, 5.0);
    let id = rig.start(slide(hero, 9.0, 0).delay(ms(100)));
    assert_eq!(rig.xs(hero, [99, 1, 1]), [5.0, 9.0, 9.0]);
    assert_eq!(rig.history(id), [(100.0, Started), (100.0, Completed)]);
}

#[test]
fn a_kept_tween_passes_through_every_state() {
    let (mut rig, hero) = Rig::new();
    let id = rig.create(slide(hero, 100.0, 100).ease(Ease::QuadIn));
    assert_eq!((rig.step(50).control(id).state(), rig.x(hero)), (PlayState::Idle, 0.0));
    let mut control = rig.control(id);
    control.play();
    assert_eq!(control.state(), PlayState::Active);

    let mut control = rig.step(50).control(id);
    assert_eq!((control.time(), control.progress(), control.eased_progress()), (ms(50), 0.5, 0.25));
    assert_eq!((control.target(), control.duration()), (hero, ms(100)));
    control.pause();
    assert_eq!(control.state(), PlayState::Paused);
    let mut control = rig.step(500).control(id);
    control.resume();
    control.stop();
    assert_eq!(control.state(), PlayState::Stopped);
    assert_eq!(rig.step(500).x(hero), 25.0);

    rig.control(id).play();
    assert_eq!((rig.step(50).control(id).state(), rig.x(hero)), (PlayState::Complete, 100.0));
    let stopped = Cancelled(CancelReason::Stopped);
    assert_eq!(rig.history(id), [(50.0, Started), (600.0, stopped), (1150.0, Completed)]);
}

#[test]
fn a_kept_tween_plays_again_until_released() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).kept());
    rig.step(150).control(id).play();
    assert_eq!((rig.x(hero), rig.step(150).x(hero)), (0.0, 100.0));
    rig.control(id).release();
    assert!(!rig.step(0).tweens.contains(id));
    let events = [(0.0, Started), (100.0, Completed), (150.0, Started), (250.0, Completed)];
    assert_eq!(rig.history(id), events);
}

#[test]
fn a_pause_holds_the_delay_and_leaves_the_field_to_the_host() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).delay(ms(100)));
    rig.step(50).control(id).pause();
    rig.step(1000).control(id).resume();
    rig.step(75).control(id).pause();
    rig.set_x(hero, -1.0);
    assert_eq!(rig.step(1000).x(hero), -1.0);
    rig.control(id).resume();
    assert_eq!((rig.step(25).x(hero), rig.history(id)), (50.0, vec![(1100.0, Started)]));
}

#[test]
fn finishing_completes_at_once() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).delay(ms(500)));
    let mut control = rig.step(10).control(id);
    control.finish();
    assert_eq!(control.state(), PlayState::Complete);
    assert_eq!(rig.x(hero), 100.0);
    assert_eq!(rig.step(1000).history(id), [(10.0, Started), (10.0, Completed)]);
}

#[test]
fn finishing_an_endless_tween_ends_the_play_that_it_is_in() {
    for (millis, end) in [(250, 100.0), (350, 0.0)] {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(slide(hero, 100.0, 100).yoyo().forever());
        rig.step(millis).control(id).finish();
        assert_eq!(rig.x(hero), end);
    }
}

#[test]
fn restarting_reuses_the_start_value_and_starting_reads_it_afresh() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100));
    rig.step(50).control(id).restart();
    assert_eq!((rig.x(hero), rig.step(50).x(hero)), (0.0, 50.0));
    rig.control(id).start();
    assert_eq!(rig.xs(hero, [50, 50]), [75.0, 100.0]);
    let events = [(0.0, Started), (50.0, Started), (100.0, Started), (200.0, Completed)];
    assert_eq!(rig.history(id), events);
}

#[test]
fn a_seek_shows_its_value_at_once_and_raises_no_repeats() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).plays(5));
    rig.control(id).seek(ms(325)).unwrap();
    assert_eq!((rig.x(hero), rig.step(25).x(hero)), (25.0, 50.0));
    rig.control(id).seek(ms(9000)).unwrap();
    assert_eq!(rig.x(hero), 100.0);
    assert_eq!(rig.step(10).history(id), [(0.0, Started), (25.0, Completed)]);
}

#[test]
fn seeking_an_idle_tween_leaves_it_paused() {
    let (mut rig, hero) = Rig::new();
    let id = rig.create(slide(hero, 100.0, 100));
    let mut control = rig.control(id);
    control.seek(ms(25)).unwrap();
    assert_eq!(control.state(), PlayState::Paused);
    assert_eq!(rig.step(50).x(hero), 25.0);
}

#[test]
fn a_reversed_tween_completes_at_its_start() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).kept());
    let mut control = rig.step(150).control(id);
    control.reverse();
    control.reverse();
    assert!(control.is_reversed());
    assert_eq!(rig.xs(hero, [25, 500]), [75.0, 0.0]);
    assert_eq!(rig.history(id), [(0.0, Started), (100.0, Completed), (250.0, Completed)]);
    rig.control(id).play();
    assert_eq!(rig.step(25).x(hero), 25.0);
}

#[test]
fn updates_are_opt_in_and_carry_the_eased_progress() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 8.0, 100).ease(Ease::QuadIn).delay(ms(20)).report_updates());
    rig.step(10).step(60).step(500);
    let events =
        [(20.0, Started), (70.0, Updated(0.25)), (120.0, Updated(1.0)), (120.0, Completed)];
    assert_eq!(rig.history(id), events);
}

#[test]
fn events_come_by_time_and_then_by_age_and_last_one_step() {
    let (mut rig, near) = Rig::new();
    let far = rig.spawn_far();
    let ids = [slide(far, 1.0, 30), slide(near, 1.0, 30), Tween::to(far, Y, 1.0, ms(20))]
        .map(|tween| rig.start(tween));
    let events = rig.step(0).step(50).tweens.events();
    let order: Vec<_> = events.iter().map(|event| (event.tween, event.target)).collect();
    assert_eq!(order, [(ids[2], far), (ids[0], far), (ids[1], near)]);
    assert_eq!(rig.step(50).tweens.events(), []);
}

#[test]
fn stopping_an_entity_or_a_group_spares_the_rest_and_all_timelines() {
    let mut rig = Rig::default();
    let (cast, ui) = (rig.crowd(3), rig.clocks.add_group("ui"));
    let rise = TimelineDef::new().then(Tween::to(IT, Y, 100.0, ms(100))).build().unwrap();
    for (&entity, group) in cast.iter().zip([Default::default(), ui, Default::default()]) {
        rig.start(slide(entity, 100.0, 100).group(group));
        rig.start(Tween::by(entity, X, 1.0, ms(10)).delay(ms(200)).group(group));
        rig.play(rise.on([entity]).group(group));
    }
    rig.step(25);
    rig.tweens.stop_entity(&mut rig.world, &rig.clocks, cast[0]);
    rig.tweens.stop_group(&mut rig.world, &rig.clocks, ui);
    rig.step(1000);
    let positions: Vec<_> = cast.iter().map(|&entity| rig.position(entity).to_array()).collect();
    assert_eq!(positions, [[25.0, 100.0], [25.0, 100.0], [101.0, 100.0]]);
    let stops = rig.log.iter().filter(|event| event.kind == Cancelled(CancelReason::Stopped));
    assert_eq!(stops.count(), 4);
}

#[test]
fn a_year_of_repeats_comes_as_a_count() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 400).forever());
    assert_eq!(rig.step_by(YEAR + ms(100)).x(hero), 25.0);
    let history = rig.history(id);
    assert_eq!(history[1024], (409_600.0, Repeated(1)));
    assert_eq!(history[1025..], [(YEAR.as_ms(), Repeated(78_840_000 - 1024))]);
}

#[test]
fn a_step_that_was_missed_is_made_up() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100));
    // Long enough for the narrow clock of a lane to wrap.
    rig.clocks.advance(ms(150_000)).unwrap();
    assert_eq!(rig.step_by(Time::TICK).x(hero), 100.0);
    assert!(!rig.tweens.contains(id));
}

#[test]
fn a_tween_can_begin_at_a_time_to_come() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).begin_at(ms(500)));
    assert_eq!((rig.xs(hero, [499, 26]), rig.history(id)), ([0.0, 25.0], vec![(500.0, Started)]));
}
