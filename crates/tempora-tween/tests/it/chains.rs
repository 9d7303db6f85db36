//! One tween starting when another completes.

use tempora_core::{Group, PlayState, ms};
use tempora_tween::TweenEventKind::{Cancelled, Completed, Started};
use tempora_tween::{CancelReason, Tween, TweenError};

use crate::rig::{Rig, X, YEAR, assert_near, slide};

#[test]
fn leftover_time_carries_into_the_next_tween() {
    let (mut rig, hero) = Rig::new();
    let first = rig.start(slide(hero, 10.0, 100));
    let second = rig.chain(first, slide(hero, 20.0, 100));
    assert_near(rig.xs(hero, [16; 7])[6], 11.2, 1e-5);
    assert_eq!(rig.history(first), [(0.0, Started), (100.0, Completed)]);
    assert_eq!(rig.history(second), [(100.0, Started)]);
}

#[test]
fn a_tween_started_in_answer_to_an_event_can_begin_at_its_time() {
    let (mut rig, hero) = Rig::new();
    rig.start(slide(hero, 10.0, 100));
    rig.xs(hero, [16; 7]);
    let completion = rig.tweens.events()[0].time;
    let answer = rig.start(slide(hero, 20.0, 100).begin_at(completion));
    assert_near(rig.x(hero), 11.2, 1e-5);
    assert_eq!(rig.step(500).history(answer), [(100.0, Started), (200.0, Completed)]);
}

#[test]
fn one_step_runs_a_long_chain_across_pages_and_groups() {
    let (mut rig, near) = Rig::new();
    let (far, fast) = (rig.spawn_far(), rig.clocks.add_group("fast"));
    rig.clocks.set_group_speed(fast, 2.0).unwrap();
    let mut last = rig.start(slide(near, 0.0, 0));
    for _ in 0..2000 {
        last = rig.chain(last, Tween::by(far, X, 1.0, ms(10)).group(fast));
        last = rig.chain(last, Tween::by(near, X, 2.0, ms(10)).delay(ms(5)));
    }
    assert_eq!((rig.step(39_995).x(near), rig.x(far)), (3999.0, 2000.0));
    assert_eq!(rig.history(last), [(39_990.0, Started)]);
}

#[test]
fn a_chain_waits_for_a_pause_and_follows_a_finish() {
    let (mut rig, hero) = Rig::new();
    let first = rig.start(slide(hero, 10.0, 100));
    let second = rig.chain(first, Tween::from_to(hero, X, 50.0, 60.0, ms(100)));
    rig.step(50).control(first).pause();
    assert_eq!(rig.step(500).control(second).state(), PlayState::Idle);
    rig.control(first).finish();
    assert_eq!((rig.x(hero), rig.step(50).x(hero)), (50.0, 55.0));
}

#[test]
fn stopping_or_overwriting_a_tween_cancels_the_rest_of_its_chain() {
    for overwrites in [false, true] {
        let (mut rig, hero) = Rig::new();
        let first = rig.start(slide(hero, 10.0, 100));
        let second = rig.chain(first, slide(hero, 20.0, 100));
        let third = rig.chain(second, slide(hero, 30.0, 100));
        if overwrites {
            rig.start(slide(hero, 5.0, 10).delay(ms(50)));
        } else {
            rig.step(50).control(first).stop();
        }
        assert_eq!(rig.step(1000).x(hero), 5.0);
        for id in [second, third] {
            assert_eq!(rig.history(id), [(50.0, Cancelled(CancelReason::ChainBroken))]);
        }
    }
}

#[test]
fn kept_tweens_chain_in_a_loop_that_no_step_can_hang() {
    let (mut rig, hero) = Rig::new();
    let [out, back] = [100.0, 0.0].map(|to| rig.create(slide(hero, to, 100)));
    rig.control(back).chain(out).unwrap();
    let mut control = rig.control(out);
    control.chain(back).unwrap();
    control.start();
    assert_eq!(rig.xs(hero, [1025, 100]), [25.0, 75.0]);
    assert!(rig.step_by(YEAR).tweens.events().len() < 5000);
    assert_eq!(rig.step(50).x(hero), 50.0);
}

#[test]
fn a_loop_of_no_length_is_refused() {
    let (mut rig, hero) = Rig::new();
    let [on, off] = [1.0, 0.0].map(|to| rig.create(slide(hero, to, 0)));
    rig.control(on).chain(off).unwrap();
    for next in [on, off] {
        assert_eq!(rig.control(off).chain(next).unwrap_err(), TweenError::EndlessLoopOfNoLength);
    }
    rig.control(on).start();
    assert_eq!(rig.step(10).log.len(), 4);
}

#[test]
fn an_instant_follower_in_a_standing_group_does_not_complete_before_it_starts() {
    let (mut rig, hero) = Rig::new();
    let (other, ui) = (rig.spawn(), rig.clocks.add_group("ui"));
    rig.clocks.pause(Group::DEFAULT);
    let first = rig.start(slide(hero, 1.0, 100).group(ui));
    let second = rig.chain(first, slide(other, 1.0, 0));
    let third = rig.chain(second, slide(hero, 9.0, 100).group(ui));
    assert_eq!(rig.step(150).history(second), [(100.0, Started), (100.0, Completed)]);
    assert_eq!((rig.history(third), rig.x(hero)), (vec![(100.0, Started)], 5.0));
}

#[test]
fn a_follower_with_two_leaders_goes_with_the_first_to_end_whatever_the_step() {
    for (steps, despawns) in [(1, false), (12, false), (1, true), (12, true)] {
        let (mut rig, first) = Rig::new();
        let [second, third] = [(); 2].map(|()| rig.spawn_far());
        let slow = rig.start(slide(first, 1.0, 9000));
        let between = rig.chain(slow, slide(first, 1.0, 1));
        let follower = rig.chain(between, slide(third, 100.0, 100));
        let quick = rig.start(slide(second, 1.0, 250));
        rig.control(quick).chain(follower).unwrap();
        if despawns {
            rig.world.despawn(first).unwrap();
        } else {
            rig.start(slide(first, 2.0, 50).delay(ms(100)));
        }
        (0..steps).for_each(|_| _ = rig.step(600 / steps));
        let time = if despawns { 0.0 } else { 100.0 };
        assert_eq!(rig.history(follower), [(time, Cancelled(CancelReason::ChainBroken))]);
    }
}
