//! Several writers on one field: taking over, and offsets on top.

use glam::{Vec2, vec2};
use tempora_core::ms;
use tempora_tween::TweenEventKind::{Cancelled, Completed, Started};
use tempora_tween::{CancelReason, Tween};

use crate::rig::{POSITION, Rig, X, Y, assert_near, slide};

#[test]
fn a_new_tween_takes_over_from_where_the_old_one_is() {
    for is_delayed in [false, true] {
        let (mut rig, hero) = Rig::new();
        let old = rig.start(slide(hero, 100.0, 1000));
        rig.start(Tween::to(hero, Y, 100.0, ms(1000)));
        let waited = if is_delayed { 0 } else { 250 };
        rig.step(waited).start(slide(hero, 0.0, 250).delay(ms(250 - waited)));
        assert_eq!(rig.xs(hero, [375 - waited, 125, 500]), [12.5, 0.0, 0.0]);
        assert_eq!(rig.position(hero).y, 100.0);
        assert_eq!(rig.history(old)[1..], [(250.0, Cancelled(CancelReason::Overwritten))]);
    }
}

#[test]
fn a_tween_is_cancelled_only_when_it_has_lost_every_scalar() {
    let (mut rig, hero) = Rig::new();
    let both = rig.start(Tween::to(hero, POSITION, vec2(100.0, 100.0), ms(1000)));
    rig.step(250).start(slide(hero, -5.0, 100));
    assert_eq!(rig.step(250).position(hero), vec2(-5.0, 50.0));
    assert!(rig.tweens.contains(both));
    rig.start(Tween::to(hero, Y, 7.0, ms(100)));
    assert_eq!(rig.step(250).position(hero), vec2(-5.0, 7.0));
    assert_eq!(rig.history(both)[1..], [(500.0, Cancelled(CancelReason::Overwritten))]);
}

#[test]
fn a_whole_field_takes_over_from_its_parts_even_if_they_are_paused() {
    let (mut rig, hero) = Rig::new();
    let parts = [X, Y].map(|field| rig.start(Tween::to(hero, field, 100.0, ms(100))));
    rig.step(50).control(parts[0]).pause();
    rig.start(Tween::to(hero, POSITION, Vec2::ZERO, ms(100)));
    assert_eq!(parts.map(|id| rig.tweens.contains(id)), [false; 2]);
    assert_eq!(rig.step(50).position(hero), vec2(25.0, 25.0));
}

#[test]
fn a_tween_that_ends_as_the_next_begins_completes() {
    let (mut rig, hero) = Rig::new();
    rig.start(slide(hero, 30.0, 100).delay(ms(100)));
    let first = rig.start(slide(hero, 10.0, 100));
    assert_eq!(rig.step(150).x(hero), 20.0);
    assert_eq!(rig.history(first), [(0.0, Started), (100.0, Completed)]);
}

#[test]
fn a_kept_tween_that_plays_on_takes_its_scalars_back() {
    let (mut rig, hero) = Rig::new();
    let old = rig.start(slide(hero, 100.0, 100).kept());
    let new = rig.step(25).start(slide(hero, -100.0, 1000));
    rig.step(500).control(old).play();
    assert_eq!((rig.x(hero), rig.step(25).x(hero)), (25.0, 50.0));
    assert!(!rig.tweens.contains(new));
}

#[test]
fn a_move_under_two_shakes_ends_exactly_even_if_one_is_stopped() {
    let (mut rig, hero) = Rig::new();
    rig.start(slide(hero, 100.0, 1000));
    let first = rig.start(Tween::shake(hero, POSITION, vec2(9.0, 9.0), ms(900)));
    rig.start(Tween::shake(hero, X, 5.0, ms(1000)).delay(ms(200)));
    assert!(rig.xs(hero, [10; 45]).windows(2).any(|pair| pair[1] < pair[0]), "it never shook");
    rig.control(first).stop();
    rig.xs(hero, [10; 75]);
    assert_eq!(rig.position(hero), vec2(100.0, 0.0));
}

#[test]
fn an_additive_tween_lies_on_top_and_leaves_nothing_behind() {
    let (mut rig, hero) = Rig::new();
    rig.start(slide(hero, 100.0, 100));
    rig.start(slide(hero, 8.0, 200).additive());
    assert_eq!(rig.xs(hero, [50, 100, 50]), [52.0, 106.0, 100.0]);
}

#[test]
fn a_tween_starts_from_the_base_beneath_the_offsets() {
    for delay in [0, 10] {
        let (mut rig, hero) = Rig::new();
        rig.start(Tween::from_to(hero, X, 1000.0, 1000.0, ms(500)).additive());
        rig.step(10).start(slide(hero, 100.0, 100).delay(ms(delay)));
        assert_eq!(rig.step(delay + 25).x(hero), 1025.0);
    }
}

#[test]
fn what_the_host_writes_under_an_offset_is_the_new_base() {
    let (mut rig, hero) = Rig::new();
    rig.start(Tween::to(hero, POSITION, vec2(8.0, 8.0), ms(100)).additive());
    rig.step(25).set_x(hero, 40.0);
    assert_eq!(rig.step(25).position(hero), vec2(44.0, 4.0));
    assert_eq!(rig.step(50).position(hero), vec2(40.0, 0.0));
}

#[test]
fn a_punch_swings_about_the_base_and_dies_away() {
    let (mut rig, hero) = Rig::new();
    rig.set_x(hero, 0.1);
    rig.start(Tween::punch(hero, X, 16.0, ms(1000)).frequency(1.0));
    let [out, back, end] = rig.xs(hero, [250, 500, 250]);
    assert_near(out, 12.1, 1e-5);
    assert_near(back, -3.9, 1e-5);
    assert_eq!(end, 0.1);
}

#[test]
fn shakes_stay_within_their_size_and_differ_unless_seeded() {
    let (mut rig, hero) = Rig::new();
    let mut trace = |shape: fn(Tween) -> Tween| {
        rig.start(shape(Tween::shake(hero, X, 3.0, ms(400))));
        rig.xs(hero, [10; 40])
    };
    let free = trace(|shake| shake);
    assert!(free.iter().all(|x| x.abs() <= 3.0) && free.iter().any(|x| x.abs() > 1.0));
    assert_ne!(free, trace(|shake| shake));
    assert_eq!(trace(|shake| shake.seed(4)), trace(|shake| shake.seed(4)));
}

#[test]
fn many_offsets_on_one_entity_add_up_and_end_in_any_order() {
    let (mut rig, hero) = Rig::new();
    // The oldest begin last, so that each goes in beneath all the others.
    let lift =
        |index: i64| Tween::from_to(hero, X, 1.0, 1.0, ms(100)).additive().delay(ms(40 - index));
    let ids = Vec::from_iter((0..40).map(|index| rig.start(lift(index))));
    assert_eq!(rig.xs(hero, [20, 20]), [20.0, 40.0]);
    for (stopped, left) in (0..20).map(|nth| nth * 7 % 40).zip((20..40).rev()) {
        rig.control(ids[stopped]).stop();
        assert_eq!(rig.x(hero), left as f32);
    }
    assert_eq!(rig.xs(hero, [10, 100]), [20.0, 0.0]);
}
