//! Goals that move: other entities' fields, and many springs retargeted at once.

use glam::vec2;
use hecs::Entity;
use tempora_core::{Ease, Group, PlayState, Rng, ms};
use tempora_tween::TweenEventKind::{Completed, Started};
use tempora_tween::{Spring, TimelineDef, Tween, TweenError};

use crate::rig::{Body, FRAME, GLOW, IT, Look, POSITION, Rig, X, assert_near, slide};

fn spring() -> Spring {
    Spring::with_bounce(ms(300), 0.3).unwrap()
}

/// A follower, and a leader in a later page, which a step therefore reaches after it.
fn pair() -> (Rig, Entity, Entity) {
    let (mut rig, follower) = Rig::new();
    let leader = rig.spawn_far();
    (rig, follower, leader)
}

#[test]
fn a_spring_that_follows_moves_as_one_that_the_host_retargets_before_each_step() {
    let (mut rig, follower, leader) = pair();
    let twin = rig.spawn();
    rig.start(Tween::follow(follower, X, leader, X, spring()));
    let by_hand = rig.start(Tween::spring(twin, X, 0.0, spring()).kept());
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let goal = rng.between(-100.0, 100.0);
        rig.set_x(leader, goal);
        rig.control(by_hand).retarget(goal).unwrap();
        assert_near(rig.step(16).x(follower), rig.x(twin), 1e-3);
    }
    assert_ne!(rig.x(follower), 0.0);
}

#[test]
fn a_spring_that_has_settled_goes_on_following() {
    let (mut rig, follower, leader) = pair();
    rig.set_x(leader, 10.0);
    let id = rig.start(Tween::follow(follower, X, leader, X, spring()));
    assert_eq!(rig.xs(follower, [5000, 60_000]), [10.0, 10.0]);
    rig.set_x(leader, -4.0);
    let [early, late] = rig.xs(follower, [16, 5000]);
    assert!(8.0 < early && early < 10.0 && late == -4.0, "{early}, then {late}");
    assert_eq!(rig.history(id), [(0.0, Started)]);
}

#[test]
fn a_timed_tween_lands_exactly_on_a_goal_that_a_tween_is_moving() {
    let (mut rig, follower, leader) = pair();
    rig.start(Tween::to(leader, POSITION, vec2(333.0, -71.0), ms(1000)).ease(Ease::SineIn));
    let id = rig.start(Tween::follow_for(follower, POSITION, leader, POSITION, ms(400)));
    rig.step(200);
    assert_eq!(rig.position(follower), rig.position(leader) / 2.0);
    rig.step(190).step(30);
    let landing = rig.position(leader);
    assert_eq!(rig.position(follower), landing);
    assert_eq!(rig.history(id), [(0.0, Started), (400.0, Completed)]);
    assert_eq!(rig.step(100).position(follower), landing);
}

#[test]
fn a_goal_can_be_another_field_of_any_kind_and_is_read_beneath_its_offsets() {
    let (mut rig, follower, leader) = pair();
    rig.set_x(leader, 8.0);
    rig.world.get::<&mut Look>(leader).unwrap().frame = 20;
    rig.start(Tween::shake(leader, X, 50.0, ms(1000)));
    rig.step(10).start(Tween::follow_for(follower, GLOW, leader, X, ms(100)));
    rig.start(Tween::follow_for(follower, FRAME, leader, FRAME, ms(100)));
    let Look { glow, frame, .. } = rig.step(50).get(follower);
    assert_eq!((glow, frame), (4.0, 10));
}

#[test]
fn the_last_goal_holds_once_its_entity_is_gone_or_not_finite() {
    let losses: [fn(&mut Rig, Entity); 3] = [
        |rig, leader| {
            rig.world.despawn(leader).unwrap();
            let heir = rig.spawn();
            assert_eq!(heir.id(), leader.id());
            rig.set_x(heir, -500.0);
        },
        |rig, leader| _ = rig.world.remove_one::<Body>(leader).unwrap(),
        |rig, leader| rig.set_x(leader, f32::NAN),
    ];
    for lose in losses {
        let (mut rig, sprung, leader) = pair();
        let timed = rig.spawn();
        rig.start(Tween::follow(sprung, X, leader, X, spring()));
        rig.start(Tween::follow_for(timed, X, leader, X, ms(400)));
        rig.set_x(leader, 30.0);
        lose(rig.step(50), leader);
        rig.step(50).step(5000);
        assert_eq!((rig.x(sprung), rig.x(timed)), (30.0, 30.0));
    }
}

#[test]
fn a_delayed_or_chained_follower_starts_for_where_its_goal_is_by_then() {
    let (mut rig, delayed, leader) = pair();
    let chained = rig.spawn();
    rig.start(Tween::follow_for(delayed, X, leader, X, ms(100)).delay(ms(100)));
    let first = rig.start(Tween::to(chained, GLOW, 1.0, ms(100)));
    rig.chain(first, Tween::follow_for(chained, X, leader, X, ms(100)));
    rig.step(80).set_x(leader, 40.0);
    rig.step(70);
    assert_eq!((rig.x(delayed), rig.x(chained)), (20.0, 20.0));
}

#[test]
fn a_follower_with_a_successor_lands_on_a_goal_that_the_host_has_just_moved() {
    let (mut rig, follower, leader) = pair();
    let first = rig.start(Tween::follow_for(follower, X, leader, X, ms(100)));
    rig.chain(first, Tween::to(follower, GLOW, 1.0, ms(100)));
    rig.step(90).set_x(leader, 40.0);
    assert_eq!(rig.step(20).x(follower), 40.0);
}

#[test]
fn a_follower_can_be_paused_overwritten_and_covered_by_a_timeline() {
    let (mut rig, follower, leader) = pair();
    let id = rig.start(Tween::follow(follower, X, leader, X, spring()));
    rig.control(id).pause();
    rig.set_x(leader, 10.0);
    assert_eq!(rig.step(5000).x(follower), 0.0);
    rig.control(id).resume();
    assert_eq!(rig.step(5000).x(follower), 10.0);

    rig.play_on(follower, TimelineDef::new().then(Tween::from_to(IT, X, 0.0, 4.0, ms(100))));
    assert_eq!(rig.xs(follower, [50, 100]), [2.0, 10.0]);
    assert_eq!(rig.control(id).state(), PlayState::Active);
    rig.start(slide(follower, 0.0, 100));
    assert_eq!(rig.step(100).x(follower), 0.0);
    assert!(!rig.tweens.contains(id));
}

#[test]
fn what_cannot_follow_is_refused() {
    let (mut rig, follower, leader) = pair();
    let bare = rig.world.spawn(());
    let follow = |goal| Tween::follow_for(follower, X, goal, X, ms(100));
    let mut start = |tween| rig.tweens.start(&mut rig.world, &rig.clocks, tween).unwrap_err();
    assert!(matches!(start(follow(bare)), TweenError::NoTarget { entity, .. } if entity == bare));
    assert!(matches!(start(follow(leader).plays(2)), TweenError::Unsuitable(_)));
    assert!(matches!(start(follow(leader).additive()), TweenError::Unsuitable(_)));
    assert!(TimelineDef::new().then(follow(leader)).build().is_err());
    let id = rig.start(Tween::follow(follower, X, leader, X, spring()));
    assert!(matches!(rig.control(id).retarget(1.0_f32), Err(TweenError::Unsuitable(_))));
}

#[test]
fn retargeting_many_at_once_is_retargeting_each() {
    let [each, at_once] = [false, true].map(|at_once| {
        let (mut rig, mut rng) = (Rig::default(), Rng::new(2));
        let (cast, slow) = (rig.crowd(150), rig.clocks.add_group("slow"));
        rig.clocks.set_group_speed(slow, 0.3).unwrap();
        let ids = Vec::from_iter(cast.iter().map(|&entity| {
            let spring = Spring::with_bounce(ms(100), rng.between(-0.5, 0.5).into()).unwrap();
            let group = if rng.chance(0.3) { slow } else { Group::DEFAULT };
            let delay = ms(rng.below(3) as i64 * 20);
            rig.start(Tween::spring(entity, X, 5.0, spring).group(group).delay(delay).kept())
        }));
        for millis in [16, 16, 0, 16, 2000, 16] {
            let goals = Vec::from_iter(ids.iter().map(|&id| (id, rng.between(-9.0, 9.0))));
            if at_once {
                rig.tweens.retarget_each(&mut rig.world, &rig.clocks, goals).unwrap();
            } else {
                goals.into_iter().for_each(|(id, goal)| rig.control(id).retarget(goal).unwrap());
            }
            rig.step(millis);
        }
        (Vec::from_iter(cast.iter().map(|&entity| rig.bits(entity))), rig.log)
    });
    assert_eq!(each, at_once);
    assert!(each.1.iter().any(|event| event.kind == Completed));
}

#[test]
fn retargeting_many_passes_over_stale_handles_and_reports_the_first_fault() {
    let (mut rig, first, second) = pair();
    let stale = rig.start(slide(first, 0.0, 1));
    let plain = rig.step(5).start(slide(first, 1.0, 100));
    let sprung = rig.start(Tween::spring(second, X, 1.0, spring()));
    let mut retarget =
        |goals: &[_]| rig.tweens.retarget_each(&mut rig.world, &rig.clocks, goals.to_vec());
    assert_eq!(retarget(&[(stale, 2.0_f32)]), Ok(()));
    assert!(matches!(retarget(&[(sprung, f32::NAN)]), Err(TweenError::NotFinite(_))));
    assert!(matches!(retarget(&[(plain, 2.0), (sprung, 7.0)]), Err(TweenError::Unsuitable(_))));
    rig.step(5000);
    assert_eq!((rig.x(first), rig.x(second)), (1.0, 7.0));
}

#[test]
fn a_spring_that_is_reversed_goes_on_following() {
    let (mut rig, follower, leader) = pair();
    let spring = rig.start(Tween::follow(follower, X, leader, X, spring()));
    rig.step(16);
    rig.control(spring).reverse();
    rig.set_x(leader, 50.0);
    assert_near(rig.step(5000).x(follower), 50.0, 1e-3);
    assert_eq!(rig.control(spring).state(), PlayState::Active);
}
