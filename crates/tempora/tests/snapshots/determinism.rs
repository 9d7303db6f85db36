//! One stored hash guards every result.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempora::Simd;
use tempora::prelude::*;
use tempora::schedule::Executor;

use crate::scene::{Body, Scene, interrupt};

#[track_caller]
fn assert_is_stored(hash: u64, how: &str) {
    let stored = include_str!("scene.hash").trim();
    assert_eq!(format!("{hash:016x}"), stored, "{how}, the scene does not hash to scene.hash");
}

#[test]
fn the_scene_has_the_stored_hash_at_every_simd_level() {
    for simd in Simd::available() {
        let mut scene = Scene::new(0);
        scene.anim.set_simd(simd);
        assert_is_stored(scene.hash(|_, _| ()), simd.name());
    }
}

#[cfg(feature = "rayon")]
#[test]
fn the_scene_has_the_stored_hash_on_any_number_of_threads() {
    for threads in [1, 2, 3, 8] {
        let mut scene = Scene::new(0);
        scene.anim.set_executor(Arc::new(tempora::schedule::Rayon::with_threads(threads).unwrap()));
        assert_is_stored(scene.hash(|_, _| ()), &format!("on {threads} threads"));
    }
}

#[test]
fn the_scene_has_the_stored_hash_through_rollbacks_and_loads() {
    assert_is_stored(Scene::new(0).hash(interrupt), "through rollbacks and loads");
}

/// Gives each task a thread, and counts how often it is given several.
#[derive(Default)]
struct Forks(AtomicUsize);

impl Executor for Forks {
    fn threads(&self) -> usize {
        8
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_add(usize::from(tasks > 1), Ordering::Relaxed);
        std::thread::scope(|scope| {
            (0..tasks).for_each(|index| _ = scope.spawn(move || task(index)));
        });
    }
}

#[test]
fn the_scene_is_big_enough_to_be_shared_between_threads() {
    let (mut scene, forks) = (Scene::new(0), Arc::new(Forks::default()));
    scene.anim.set_executor(forks.clone());
    assert_is_stored(scene.hash(|_, _| ()), "on a host's executor");
    // Tweens, animators and particles, in each of the crowd's three steps.
    assert!(forks.0.load(Ordering::Relaxed) >= 9, "{:?} forks", forks.0);
}

#[test]
fn drawing_does_not_change_the_checksum() {
    let (mut drawn, mut unseen) = (Scene::new(1), Scene::new(1));
    for _ in 0..60 {
        assert!(!drawn.draw().is_empty());
        assert_eq!(drawn.record(1), unseen.record(1));
    }
}

#[test]
fn the_order_of_rows_does_not_change_the_checksum() {
    let mut scene = Scene::after(2, 40);
    let rows = |world: &World| Vec::from_iter(world.iter().map(|found| found.entity()));
    let (before, checksum) = (rows(&scene.world), scene.checksum());
    for &entity in before.iter().rev() {
        scene.world.insert_one(entity, 0_u8).unwrap();
        scene.world.remove_one::<u8>(entity).unwrap();
    }
    assert_ne!(rows(&scene.world), before);
    assert_eq!(scene.checksum(), checksum);
}

#[test]
fn the_checksum_notices_a_change_to_any_part() {
    let mut scene = Scene::after(3, 10);
    let Scene { world, anim, assets, .. } = &mut scene;
    let idle = Animator::new(anim.clips().id("idle").unwrap());
    let hero = world.spawn((Transform::IDENTITY, Body::default(), idle));
    let tween = anim.start(world, Tween::to(hero, Transform::X, 1.0, ms(900))).unwrap();
    let timeline = anim.start_timeline(world, assets.timelines[0].on([hero])).unwrap();
    anim.add_emitter(world, hero, "sparks", assets.emitters[0].clone()).unwrap();
    anim.add_layer(world, &assets.sheets, hero, LayerDef::tree(0.5)).unwrap();
    anim.step(world, ms(10)).unwrap();

    type Change<'a> = &'a dyn Fn(&mut Animations, &mut World);
    let changes: [Change<'_>; 10] = [
        &|anim, _| anim.clocks_mut().set_speed(1.01).unwrap(),
        &|anim, world| anim.tween(world, tween).unwrap().pause(),
        &|anim, world| anim.timeline(world, timeline).unwrap().pause(),
        &|anim, world| anim.animator(world, hero).unwrap().set_frame_events(true),
        &|anim, world| anim.emitter(world, hero, "sparks").unwrap().teleport(),
        &|anim, world| anim.layer(world, hero).unwrap().pause(),
        &|_, world| world.get::<&mut Transform>(hero).unwrap().rotation = f32::MIN_POSITIVE,
        &|_, world| world.get::<&mut Body>(hero).unwrap().health += 1,
        &|_, world| _ = world.spawn(()),
        &|_, world| {
            let passing = world.spawn(());
            world.despawn(passing).unwrap();
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let before = anim.checksum(world);
        change(anim, world);
        assert_ne!(anim.checksum(world), before, "change {index}");
    }
}
