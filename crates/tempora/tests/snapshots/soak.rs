//! Long runs under constant churn.

use tempora::prelude::*;
use tempora::{Emitters, Restore, Snapshot};

use crate::scene::Scene;

/// Things that repeat for ever, on a clock that the script leaves alone but for the global speed.
fn add_metronomes(world: &mut World, anim: &mut Animations) -> (Entity, Group) {
    let group = anim.clocks_mut().add_group("metronome");
    let walk = Animator::new(anim.clips().id("walk").unwrap()).with_group(group);
    let parts = (Transform::IDENTITY, Sprite::new(FrameId(0)), walk.with_speed(0.7).unwrap());
    let entity = world.spawn(parts);
    let swing = Tween::to(entity, Transform::X, 100.0, ms(777)).ease(Ease::SineInOut);
    anim.start(world, swing.yoyo().forever().group(group)).unwrap();
    let nod = TimelineDef::new().then(Tween::to(Slot(0), Transform::Y, 9.0, ms(311))).forever();
    anim.start_timeline(world, nod.build().unwrap().on([entity]).group(group)).unwrap();
    let mut drip = EmitterDef::new([FrameId(0)]);
    (drip.rate, drip.group) = (7.3, group);
    anim.add_emitter(world, entity, "drip", drip).unwrap();
    (entity, group)
}

fn read_metronomes(world: &World, entity: Entity) -> (Transform, FrameId, Vec<Time>) {
    let mut query = world.query_one::<(&Transform, &Sprite, &Emitters)>(entity);
    let (transform, sprite, emitters) = query.get().unwrap();
    let ages = emitters.get("drip").unwrap().particles().map(|particle| particle.age);
    (*transform, sprite.frame, ages.collect())
}

/// Runs the scene for ten rounds of `round` steps, with a rollback every hundred.
fn soak(round: usize) {
    let (mut scene, mut snapshot) = (Scene::new(9), Snapshot::new());
    let (entity, group) = add_metronomes(&mut scene.world, &mut scene.anim);
    let mut held = Vec::with_capacity(10);
    for _ in 0..10 {
        let growth = allocation_counter::measure(|| {
            for _ in 0..round / 100 {
                scene.anim.snapshot(&scene.world, &mut snapshot);
                (0..8).for_each(|_| scene.step());
                scene.anim.restore(&mut scene.world, &snapshot, Restore::World);
                (0..100).for_each(|_| scene.step());
            }
        });
        held.push(held.last().unwrap_or(&0) + growth.bytes_current);
    }
    println!("bytes held after each round: {held:?}");
    let (early, late) = (held[..5].iter().max().unwrap(), held[5..].iter().max().unwrap());
    assert!(*late < early + early / 5, "memory grows: {held:?}");

    let Scene { mut world, mut anim, .. } = Scene::new(9);
    let (twin, _) = add_metronomes(&mut world, &mut anim);
    anim.step(&mut world, scene.anim.clocks().now(group)).unwrap();
    assert_eq!(read_metronomes(&scene.world, entity), read_metronomes(&world, twin));
}

#[test]
fn ten_thousand_steps_of_churn_keep_memory_flat_and_land_where_one_long_step_does() {
    soak(1000);
}

#[test]
#[ignore = "takes minutes without --release"]
fn long_run_of_a_million_steps_keeps_memory_flat_and_lands_where_one_long_step_does() {
    soak(100_000);
}
