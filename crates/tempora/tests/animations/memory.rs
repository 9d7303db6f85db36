//! Memory is given back, and grows no faster than the job.

use std::sync::Arc;

use allocation_counter::measure;
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{DespawnAfter, Snapshot};

use crate::{clip, scene};

/// Enough for every sweep and every trim to come round twice.
fn idle(world: &mut World, anim: &mut Animations) {
    (0..200).for_each(|_| anim.step(world, ms(1)).unwrap());
}

/// The most bytes that `burst` takes, and those still held some steps after its world has gone.
fn peak_and_rest(burst: impl FnOnce(&mut World, &mut Animations)) -> (u64, i64) {
    let mut anim = Animations::with_executor(Arc::new(Serial));
    let memory = measure(|| {
        let mut world = World::new();
        burst(&mut world, &mut anim);
        world = World::new();
        idle(&mut world, &mut anim);
    });
    (memory.bytes_max, memory.bytes_current)
}

#[test]
fn a_burst_of_animators_with_closures_and_endings_leaves_nothing_behind() {
    for count in [20_000, 80_000] {
        let (peak, rest) = peak_and_rest(|world, anim| {
            let blast = anim.add_clip(clip("blast", 0, "bang").plays(1)).unwrap();
            let rng = &mut Rng::new(1);
            for _ in 0..count {
                let animator = Animator::new(blast).with_random_phase(rng);
                let entity = world.spawn((animator, DespawnAfter::clip(blast)));
                anim.on(world, entity, |_, _, _| {});
            }
            anim.step(world, secs(1.0)).unwrap();
            assert!(world.is_empty());
        });
        assert!(peak > 5_000_000 && rest < 25_000, "{rest} of {peak} bytes stay");
    }
}

#[test]
fn a_burst_of_particles_leaves_nothing_behind() {
    let (peak, rest) = peak_and_rest(|world, anim| {
        let (entity, mut def) = (world.spawn(()), EmitterDef::new([FrameId(0)]));
        def.capacity = 50_000;
        let mut emitter = anim.add_emitter(world, entity, "blast", def).unwrap();
        (0..2).for_each(|_| emitter.burst(50_000).unwrap());
    });
    assert!(peak > 2_000_000 && rest < 20_000, "{rest} of {peak} bytes stay");
}

#[test]
fn spent_closures_and_dropped_futures_of_a_kept_tween_do_not_pile_up() {
    let (mut world, mut anim, hero) = scene();
    let tween = Tween::to(hero, Transform::X, 1.0, ms(1)).kept();
    let [replayed, waiting] = [(); 2].map(|()| anim.create(&mut world, tween.clone()).unwrap());
    let mut play = |rounds| {
        for _ in 0..rounds {
            anim.tween(&mut world, replayed).unwrap().restart();
            anim.on_complete(&mut world, replayed, |_, _, _| {});
            drop(anim.finished(&mut world, waiting).unwrap());
            anim.step(&mut world, ms(1)).unwrap();
        }
    };
    play(128);
    let grown = measure(|| play(1280)).bytes_current;
    assert!(grown < 1000, "{grown} bytes");
}

#[test]
fn the_closures_of_despawned_entities_are_dropped_with_no_more_attached() {
    let ((mut world, mut anim, _), held) = (scene(), Arc::new(()));
    let entities = Vec::from_iter((0..5000).map(|_| world.spawn(())));
    for &entity in &entities {
        let held = held.clone();
        anim.on(&mut world, entity, move |_, _, _| _ = &held);
    }
    anim.step(&mut world, ms(1)).unwrap();
    entities.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    (0..128).for_each(|_| anim.step(&mut world, ms(1)).unwrap());
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn adding_clips_and_machines_between_steps_and_snapshots_copies_no_registry() {
    let allocated = |count: usize| {
        let ((mut world, mut anim, _), mut snapshot) = (scene(), Snapshot::new());
        let memory = measure(|| {
            for name in (0..count).map(|index| format!("c{index}")) {
                let missed = anim.clips().id(&name);
                anim.add_clip(clip(&name, 0, "m")).unwrap();
                anim.add_machine(MachineDef::new(&*name).state("s", &*name, [])).unwrap();
                anim.step(&mut world, ms(1)).unwrap();
                anim.snapshot(&world, &mut snapshot);
                assert!(missed.is_err());
            }
        });
        memory.bytes_total
    };
    let (few, many) = (allocated(50), allocated(500));
    assert!(many < 12 * few, "{few} and {many} bytes");
}

#[test]
fn a_failed_look_up_works_out_its_suggestion_only_when_asked() {
    let mut anim = Animations::new();
    for index in 0..500 {
        anim.add_clip(clip(&format!("creature_{index}/walk"), 0, "m")).unwrap();
    }
    let mut error = None;
    let memory = measure(|| error = anim.clips().id("creature_7/wlak").err());
    assert!(memory.bytes_total < 200, "{} bytes", memory.bytes_total);
    anim.add_clip(clip("creature_7/wlak2", 0, "m")).unwrap();
    assert_eq!(error.unwrap().nearest(), Some("creature_7/walk"));
}
