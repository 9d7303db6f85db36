//! What the host does to a whole world: emptying it, choosing its ids, and changing it for another.

use hecs::{Entity, World};
use tempora_core::ms;
use tempora_tween::TweenEventKind::{Cancelled, Started};
use tempora_tween::{CancelReason, TimelineDef, TimelineEventKind, Tween};

use crate::rig::{Body, IT, Rig, X, Y, slide};

fn despawn_all_but(world: &mut World, kept: Entity) {
    let doomed = Vec::from_iter(world.iter().map(|it| it.entity()).filter(|&it| it != kept));
    doomed.into_iter().for_each(|entity| world.despawn(entity).unwrap());
}

#[test]
fn despawning_everything_but_what_is_kept_cancels_nothing_of_that() {
    for newcomers in [0, 1, 5] {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(slide(hero, 100.0, 100));
        for x in [25.0, 50.0, 75.0] {
            despawn_all_but(&mut rig.world, hero);
            rig.crowd(newcomers);
            assert_eq!(rig.step(25).x(hero), x);
        }
        assert_eq!(rig.history(id), [(0.0, Started)]);
        assert_eq!(rig.world.len() as usize, 2 + newcomers);
    }
}

#[test]
fn a_clear_is_noticed_however_the_ids_are_used_afterwards() {
    for turnovers in 0..3 {
        let (mut rig, hero) = Rig::new();
        let id = rig.start(slide(hero, 100.0, 100));
        rig.step(10).world.clear();
        let heir = rig.spawn();
        for _ in 0..turnovers {
            rig.crowd(3);
            despawn_all_but(&mut rig.world, heir);
        }
        rig.crowd(3);
        assert_eq!((heir, rig.step(10).x(heir)), (hero, 0.0));
        assert_eq!(rig.history(id)[1..], [(10.0, Cancelled(CancelReason::TargetGone))]);
    }
}

#[test]
fn a_host_that_chooses_its_ids_can_keep_its_tweens() {
    let (mut rig, mut server) = (Rig::default(), World::new());
    rig.tweens.set_cancel_on_clear(false);
    let hero = server.spawn(());
    rig.world.spawn_at(hero, (Body::default(),));
    rig.start(slide(hero, 100.0, 100));
    for x in [25.0, 50.0, 75.0] {
        let newcomer = server.spawn(());
        rig.world.spawn_at(newcomer, (Body::default(),));
        assert_eq!(rig.step(25).x(hero), x);
        assert_eq!(rig.x(newcomer), 0.0);
    }
}

#[test]
fn two_worlds_by_turns_say_so_and_gather_no_entities() {
    let (mut rig, hero) = Rig::new();
    let mut other = World::new();
    assert_eq!(other.spawn((Body::default(),)), hero);
    for turn in 0..6 {
        let id = rig.start(slide(hero, 100.0, 100));
        std::mem::swap(&mut rig.world, &mut other);
        let cancelled = (f64::from(10 * turn), Cancelled(CancelReason::WorldChanged));
        assert_eq!(rig.step(10).history(id)[1..], [cancelled]);
        assert_eq!(rig.x(hero), 0.0);
    }
    assert_eq!((rig.world.len(), other.len()), (2, 2));
}

#[test]
fn leaving_a_world_leaves_no_trace_in_it() {
    let (mut rig, hero) = Rig::new();
    let rise = TimelineDef::new().then(Tween::to(IT, Y, 100.0, ms(100)));
    let timeline = rig.play_on(hero, rise.at(ms(0), Tween::shake(IT, Y, 5.0, ms(100))));
    let shake = rig.start(Tween::shake(hero, X, 5.0, ms(100)).kept());
    assert_ne!(rig.step(25).x(hero), 0.0);

    rig.tweens.leave_world(&mut rig.world, &rig.clocks);
    assert_eq!((rig.world.len(), rig.position(hero).to_array()), (1, [0.0, 25.0]));
    assert!(!rig.tweens.contains(shake) && !rig.tweens.contains_timeline(timeline));

    let _old = std::mem::take(&mut rig.world);
    let next = rig.spawn();
    rig.start(slide(next, 100.0, 100));
    assert_eq!(rig.step(10).x(next), 10.0);
    assert_eq!(rig.history(shake)[1..], [(25.0, Cancelled(CancelReason::Stopped))]);
    let stopped = TimelineEventKind::Cancelled(CancelReason::Stopped);
    assert_eq!(rig.timeline_history(timeline)[1..], [(25.0, stopped)]);
}

#[test]
fn a_timeline_that_stands_still_goes_with_its_last_target() {
    let (mut rig, hero) = Rig::new();
    let survivor = rig.spawn();
    let hop = || TimelineDef::new().then(Tween::by(IT, X, 1.0, ms(20)));
    let [paused, complete] = [hop().forever(), hop()].map(|def| rig.play_on(hero, def));
    let shared = rig.play_on(hero, hop().then(slide(survivor, 1.0, 1)));
    rig.step(30).timeline(paused).pause();
    rig.world.despawn(hero).unwrap();
    (0..64).for_each(|_| _ = rig.step(0));

    let live = [paused, complete, shared].map(|id| rig.tweens.contains_timeline(id));
    assert_eq!(live, [false, false, true]);
    let last = |id| rig.timeline_history(id).pop().unwrap();
    assert_eq!(last(paused), (30.0, TimelineEventKind::Cancelled(CancelReason::TargetGone)));
    assert_eq!(last(complete), (20.0, TimelineEventKind::Completed));
}
