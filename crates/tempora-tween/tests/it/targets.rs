//! Targets that vanish or move, and handles that are stale or foreign.

use hecs::{Entity, World};
use tempora_core::ms;
use tempora_schedule::Serial;
use tempora_tween::TweenEventKind::{Cancelled, Completed};
use tempora_tween::{CancelReason, TimelineDef, TimelineEventKind, Tween, TweenError, Tweens};

use crate::rig::{Body, GLOW, IT, Look, Rig, Tag, X, Y, slide};

const GONE: CancelReason = CancelReason::TargetGone;

/// Takes an entity's body away, and returns an entity that must then be left alone.
type Removal = fn(&mut Rig, Entity) -> Entity;

const REMOVALS: [Removal; 3] = [
    |rig, entity| {
        rig.world.despawn(entity).unwrap();
        let heir = rig.spawn();
        assert_eq!(heir.id(), entity.id());
        heir
    },
    |rig, entity| {
        rig.world.remove_one::<Body>(entity).unwrap();
        rig.spawn()
    },
    |rig, entity| {
        rig.world.clear();
        assert_eq!(rig.spawn(), entity);
        entity
    },
];

/// Neighbours in consecutive rows are written as an array, which must notice a changed generation.
#[test]
fn an_heir_in_the_very_row_of_a_dead_target_is_left_alone() {
    for animated_one_in in [1, 2] {
        let (mut rig, hero) = Rig::new();
        // The tweens' own entity takes its id now, so that the crowd's ids are consecutive.
        rig.start(slide(hero, 100.0, 100));
        let crowd = rig.crowd(200);
        let ids: Vec<_> = (crowd.iter().step_by(animated_one_in))
            .map(|&entity| rig.start(slide(entity, 100.0, 100)))
            .collect();
        rig.step(10).log.clear();

        // The last row fills the gap, and then leaves it to the heir.
        rig.world.despawn(crowd[100]).unwrap();
        let heir = rig.spawn();
        rig.world.insert_one(crowd[199], Tag).unwrap();
        let rows = rig.world.archetypes().map(hecs::Archetype::ids);
        let neighbours = [crowd[99].id(), heir.id(), crowd[101].id()];
        assert!(rows.flat_map(|ids| ids.windows(3)).any(|ids| ids == neighbours));

        rig.step(40);
        assert_eq!([crowd[98], heir, crowd[102]].map(|entity| rig.x(entity)), [50.0, 0.0, 50.0]);
        let events: Vec<_> = rig.log.iter().map(|event| (event.tween, event.kind)).collect();
        assert_eq!(events, [(ids[100 / animated_one_in], Cancelled(GONE))]);
    }
}

#[test]
fn a_tween_that_loses_its_target_is_cancelled_once_and_touches_no_other() {
    let kinds: [fn(Tween) -> Tween; 7] = [
        |plain| plain,
        Tween::kept,
        Tween::additive,
        Tween::report_updates,
        |tween| tween.and_to(Y, 5.0),
        |tween| tween.delay(ms(55)),
        |tween| tween.delay(ms(1_000_000)),
    ];
    for (remove, kind) in REMOVALS.into_iter().flat_map(|remove| kinds.map(|kind| (remove, kind))) {
        for (played, pauses) in [(0, false), (50, false), (50, true), (99, false)] {
            let (mut rig, hero) = Rig::new();
            let id = rig.start(kind(slide(hero, 100.0, 100)));
            rig.step(played);
            if pauses {
                rig.control(id).pause();
            }
            rig.log.clear();
            let bystander = remove(&mut rig, hero);
            assert_eq!(rig.xs(bystander, [10; 64]), [0.0; 64]);
            let kinds: Vec<_> = rig.log.iter().map(|event| event.kind).collect();
            assert_eq!((kinds, rig.tweens.contains(id)), (vec![Cancelled(GONE)], false));
        }
    }
}

#[test]
fn a_completed_tween_is_not_cancelled_when_its_target_goes() {
    for remove in REMOVALS {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(slide(hero, 100.0, 100).kept());
        let bystander = remove(rig.step(100), hero);
        rig.xs(bystander, [10; 64]);
        assert_eq!(rig.history(id)[1..], [(100.0, Completed)]);
        assert!(!rig.tweens.contains(id));
    }
}

#[test]
fn a_paused_tween_notices_its_loss_when_asked() {
    for remove in REMOVALS {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(slide(hero, 100.0, 100));
        rig.step(10).control(id).pause();
        remove(&mut rig, hero);
        let control = rig.tweens.control(&mut rig.world, &rig.clocks, id);
        assert_eq!(control.unwrap_err(), TweenError::Ended);
        assert_eq!(rig.step(10).history(id)[1..], [(10.0, Cancelled(GONE))]);
    }
}

#[test]
fn the_heir_of_an_id_can_be_animated_at_once() {
    for remove in REMOVALS {
        let (mut rig, hero) = Rig::new();
        let old = rig.start(slide(hero, -100.0, 100));
        rig.play_on(hero, TimelineDef::new().then(Tween::to(IT, Y, -100.0, ms(100))));
        let heir = remove(rig.step(10), hero);
        rig.start(slide(heir, 100.0, 100));
        assert_eq!(rig.step(25).position(heir).to_array(), [25.0, 0.0]);
        assert_eq!(rig.history(old)[1..], [(10.0, Cancelled(GONE))]);
    }
}

#[test]
fn losing_one_of_two_components_cancels_the_whole_tween() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100).and_to(GLOW, 1.0));
    rig.step(10).world.remove_one::<Look>(hero).unwrap();
    assert_eq!(rig.step(10).history(id)[1..], [(10.0, Cancelled(GONE))]);
}

#[test]
fn moving_between_archetypes_misses_no_step() {
    let mut rig = Rig::default();
    let crowd = rig.crowd(16);
    let rise = TimelineDef::new().then(Tween::to(IT, Y, 16.0, ms(160))).build().unwrap();
    for (&entity, scale) in crowd.iter().zip(1..) {
        rig.start(slide(entity, 16.0 * scale as f32, 160));
        rig.play(rise.on([entity]));
    }
    for (&moved, step) in crowd.iter().zip(1..) {
        rig.world.insert_one(moved, Tag).unwrap();
        rig.step(10);
        for (&entity, scale) in crowd.iter().zip(1..) {
            assert_eq!(rig.position(entity).to_array(), [(step * scale) as f32, step as f32]);
        }
    }
}

#[test]
fn a_stale_handle_does_not_reach_what_took_its_place() {
    let (mut rig, hero) = Rig::new();
    let timeline = TimelineDef::new().then(Tween::by(hero, Y, 100.0, ms(100))).build().unwrap();
    let stale = (rig.start(slide(hero, 100.0, 100)), rig.play(&timeline));
    rig.step(100).start(slide(hero, 200.0, 100));
    rig.play(&timeline);

    let Rig { world, clocks, tweens, .. } = &mut rig;
    assert_eq!(tweens.control(world, clocks, stale.0).unwrap_err(), TweenError::Ended);
    assert_eq!(tweens.control_timeline(world, clocks, stale.1).unwrap_err(), TweenError::Ended);
    assert_eq!(tweens.chain(world, clocks, stale.0, slide(hero, 0.0, 1)), Err(TweenError::Ended));
    assert_eq!(rig.step(50).position(hero).to_array(), [150.0, 150.0]);
}

#[test]
fn stopping_every_other_one_of_ten_thousand_leaves_five_thousand() {
    let mut rig = Rig::default();
    let crowd = rig.crowd(10_000);
    let all = slide(crowd.clone(), 100.0, 100);
    let ids = rig.tweens.start_each(&mut rig.world, &rig.clocks, all).unwrap();
    for started in rig.step(25).log.clone().iter().step_by(2) {
        rig.control(started.tween).stop();
    }
    rig.step(25);
    assert_eq!(ids.iter().filter(|&&id| rig.tweens.contains(id)).count(), 5000);
    assert!(crowd.chunks(2).all(|pair| (rig.x(pair[0]), rig.x(pair[1])) == (25.0, 50.0)));
}

#[test]
fn clearing_the_world_cancels_timelines_and_forgets_offsets() {
    let (mut rig, hero) = Rig::new();
    let shaken = TimelineDef::new().then(Tween::shake(IT, X, 5.0, ms(100)));
    let ids = [shaken.clone(), shaken].map(|def| rig.play_on(hero, def));
    rig.step(10).world.clear();
    let heir = rig.spawn();
    assert_eq!(rig.xs(heir, [10; 3]), [0.0; 3]);
    for id in ids {
        assert_eq!(rig.timeline_history(id)[1..], [(10.0, TimelineEventKind::Cancelled(GONE))]);
    }
}

#[test]
fn two_engines_share_a_world() {
    let (mut rig, hero) = Rig::new();
    let mut other = Tweens::new();
    rig.start(slide(hero, 100.0, 100));
    other.start(&mut rig.world, &rig.clocks, Tween::to(hero, Y, 8.0, ms(100))).unwrap();
    rig.step(25);
    other.step(&mut rig.world, &rig.clocks, &Serial);
    assert_eq!(rig.position(hero).to_array(), [25.0, 2.0]);
}

#[test]
fn a_handle_that_names_nothing_in_this_engine_is_refused() {
    let mut foreign = Rig::default();
    let far = foreign.spawn_far();
    let crowd = [foreign.crowd(3), vec![far]].concat();
    let tweens = crowd.iter().map(|&entity| foreign.start(slide(entity, 1.0, 10))).collect();
    let timeline = foreign.play_on(far, TimelineDef::new().then(slide(IT, 1.0, 10)));

    let (mut rig, hero) = Rig::new();
    let own = rig.start(slide(hero, 100.0, 100));
    for id in Vec::into_iter(tweens) {
        assert!(rig.tweens.control(&mut rig.world, &rig.clocks, id).is_err());
        assert_eq!(rig.control(own).chain(id).unwrap_err(), TweenError::Ended);
    }
    assert!(rig.tweens.control_timeline(&mut rig.world, &rig.clocks, timeline).is_err());
    rig.tweens.stop_entity(&mut rig.world, &rig.clocks, far);
    rig.tweens.stop_entity(&mut rig.world, &rig.clocks, Entity::DANGLING);
    assert_eq!(rig.step(50).x(hero), 50.0);
}

#[test]
fn stepping_another_world_cancels_everything_and_writes_nothing() {
    let (mut rig, hero) = Rig::new();
    let id = rig.start(slide(hero, 100.0, 100));
    rig.world = World::new();
    assert_eq!(rig.spawn(), hero);
    assert_eq!(rig.step(50).x(hero), 0.0);
    assert_eq!(rig.history(id)[1..], [(0.0, Cancelled(GONE))]);
}
