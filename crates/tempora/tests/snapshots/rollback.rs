//! Snapshots in memory.

use std::collections::BTreeSet;
use std::sync::Arc;

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{Emitters, Particle, Restore, Snapshot};

use crate::scene::{Body, Marked, Order, Scene};

fn snapshot_of(anim: &Animations, world: &World) -> Snapshot {
    let mut snapshot = Snapshot::new();
    anim.snapshot(world, &mut snapshot);
    snapshot
}

fn x_of(world: &World, entity: Entity) -> f32 {
    world.get::<&Transform>(entity).unwrap().position.x
}

#[test]
fn a_replay_from_step_100_gives_the_same_checksums_and_events() {
    for seed in 0..4 {
        let mut scene = Scene::after(seed, 100);
        let snapshot = snapshot_of(&scene.anim, &scene.world);
        let before = (scene.checksum(), Vec::from_iter(scene.anim.events()));
        let first = scene.record(8);
        for _ in 0..2 {
            scene.anim.restore(&mut scene.world, &snapshot, Restore::World);
            assert_eq!((scene.checksum(), scene.anim.events().collect()), before);
            assert_eq!(scene.record(8), first);
        }
    }
}

#[test]
fn rolling_back_at_every_step_from_a_wrong_guess_leaves_no_trace() {
    let (mut scene, mut straight) = (Scene::new(5), Scene::new(5));
    let mut ring = [(); 3].map(|()| Snapshot::new());
    for step in 0..150 {
        let snapshot = &mut ring[step % 3];
        scene.anim.snapshot(&scene.world, snapshot);
        for director in scene.world.query_mut::<&mut crate::scene::Director>() {
            director.rng = Rng::new(step as u64);
        }
        (0..4).for_each(|_| scene.step());
        scene.anim.restore(&mut scene.world, snapshot, Restore::World);
        assert_eq!(scene.record(1), straight.record(1), "step {step}");
    }
}

#[test]
fn a_snapshot_restores_forwards_into_a_cleared_world_and_into_another_program() {
    let mut scene = Scene::after(6, 30);
    let earlier = snapshot_of(&scene.anim, &scene.world);
    scene.record(30);
    let later = snapshot_of(&scene.anim, &scene.world);
    let expected = scene.record(8);

    scene.anim.restore(&mut scene.world, &earlier, Restore::World);
    scene.anim.restore(&mut scene.world, &later, Restore::World);
    assert_eq!(scene.record(8), expected);

    scene.world.clear();
    scene.anim.restore(&mut scene.world, &later, Restore::World);
    assert_eq!(scene.record(8), expected);

    let mut other = Scene::empty(Arc::new(Serial), Order::Usual);
    other.anim.restore(&mut other.world, &later, Restore::World);
    assert_eq!(other.record(8), expected);
}

#[test]
fn newer_entities_go_dead_ones_return_and_the_same_handles_are_issued_again() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    anim.register_component::<Marked>("marked").register_unsaved_component::<u16>();
    let freed = [(); 3].map(|()| world.spawn(()));
    let survivor = world.spawn((Marked("before".into()), 1_u8));
    let doomed = world.spawn((Marked("doomed".into()), 2_u8, 7_u16));
    [1, 0, 2].into_iter().for_each(|index| world.despawn(freed[index]).unwrap());
    let snapshot = snapshot_of(&anim, &world);

    let newer = [(); 6].map(|()| world.spawn((Transform::IDENTITY,)));
    world.despawn(doomed).unwrap();
    world.despawn(newer[4]).unwrap();
    world.insert(survivor, (Marked("after".into()), Transform::IDENTITY, 3_u8)).unwrap();
    anim.restore(&mut world, &snapshot, Restore::World);

    assert_eq!(world.len(), 2);
    let found = world.query_one_mut::<(&Marked, &u8, Option<&Transform>)>(survivor).unwrap();
    assert_eq!(found, (&Marked("before".into()), &3, None));
    let found = world.query_one_mut::<(&Marked, Option<&u8>, &u16)>(doomed).unwrap();
    assert_eq!(found, (&Marked("doomed".into()), None, &7));
    assert_eq!([(); 6].map(|()| world.spawn(())), newer);
}

#[test]
fn a_handle_from_after_the_snapshot_is_stale_and_one_from_before_works_again() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let hero = world.spawn((Transform::IDENTITY,));
    let nothing = snapshot_of(&anim, &world);
    let old = anim.start(&mut world, Tween::to(hero, Transform::X, 8.0, ms(80))).unwrap();
    let snapshot = snapshot_of(&anim, &world);
    anim.step(&mut world, ms(100)).unwrap();
    let new = anim.start(&mut world, Tween::to(hero, Transform::Y, 8.0, ms(80))).unwrap();

    anim.restore(&mut world, &snapshot, Restore::World);
    assert!(anim.tween(&mut world, new).is_err());
    anim.tween(&mut world, old).unwrap().seek(ms(20)).unwrap();
    assert_eq!(x_of(&world, hero), 2.0);

    anim.restore(&mut world, &nothing, Restore::World);
    assert!(anim.tween(&mut world, old).is_err());
    assert_eq!((world.len(), x_of(&world, hero)), (1, 0.0));
}

#[test]
fn restoring_only_animation_spawns_and_despawns_nothing() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let [hero, gone] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
    anim.start_each(&mut world, Tween::to([hero, gone], Transform::X, 100.0, ms(100))).unwrap();
    anim.step(&mut world, ms(10)).unwrap();
    let snapshot = snapshot_of(&anim, &world);

    anim.step(&mut world, ms(50)).unwrap();
    world.despawn(gone).unwrap();
    let heir = world.spawn((Transform::at(vec2(-1., 0.)), Sprite::new(FrameId(0))));
    world.insert_one(hero, Sprite::new(FrameId(0))).unwrap();
    anim.restore(&mut world, &snapshot, Restore::Animation);

    assert_eq!((heir.id(), world.contains(gone)), (gone.id(), false));
    assert_eq!([hero, heir].map(|entity| world.satisfies::<&Sprite>(entity)), [false, true]);
    anim.step(&mut world, ms(10)).unwrap();
    assert_eq!([hero, heir].map(|entity| x_of(&world, entity)), [20.0, -1.0]);
}

#[test]
fn restoring_only_animation_takes_back_newer_bursts_and_brings_back_older_ones() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let sparks = Arc::new(EmitterDef::new([FrameId(0)]));
    anim.spawn_burst(&mut world, sparks.clone(), 3, Color::WHITE).unwrap();
    anim.step(&mut world, ms(500)).unwrap();
    let particles = |world: &mut World| {
        let emitters = world.query_mut::<&tempora::Emitters>().into_iter();
        Vec::from_iter(emitters.flat_map(|it| it.iter()).flat_map(|it| it.particles()))
    };
    let (snapshot, before) = (snapshot_of(&anim, &world), particles(&mut world));

    anim.spawn_burst(&mut world, sparks.clone(), 5, Color::WHITE).unwrap();
    anim.step(&mut world, ms(600)).unwrap();
    anim.spawn_burst(&mut world, sparks, 7, Color::WHITE).unwrap();
    anim.restore(&mut world, &snapshot, Restore::Animation);
    assert_eq!((before.len(), particles(&mut world)), (3, before));

    anim.step(&mut world, ms(600)).unwrap();
    let hosts = world.spawn((Transform::IDENTITY,));
    anim.restore(&mut world, &snapshot, Restore::Animation);
    assert!(world.contains(hosts) && particles(&mut world).is_empty());
}

#[test]
fn a_host_that_rebuilds_its_own_entities_gets_the_same_replay() {
    for knows_every_entity in [true, false] {
        let mut scene = Scene::after(7, 60);
        let snapshot = snapshot_of(&scene.anim, &scene.world);
        let is_hosts = |found: &tempora::hecs::EntityRef<'_>| {
            found.has::<Transform>()
                || found.has::<Camera>()
                || found.has::<tempora::ParallaxLayer>()
        };
        let entities = scene.world.iter().filter(|found| knows_every_entity || is_hosts(found));
        let entities = Vec::from_iter(entities.map(|found| found.entity()));
        let free = Vec::from_iter(scene.world.freelist());
        let expected = scene.record(8);

        scene.world.clear();
        entities.iter().for_each(|&entity| scene.world.spawn_at(entity, ()));
        scene.world.set_freelist(&free);
        scene.anim.restore(&mut scene.world, &snapshot, Restore::Animation);
        assert_eq!(scene.record(8), expected, "{knows_every_entity}");
    }
}

#[test]
fn a_replayed_event_has_the_id_that_it_had() {
    let mut scene = Scene::after(8, 50);
    let snapshot = snapshot_of(&scene.anim, &scene.world);
    let first = Vec::from_iter(scene.record(8).into_iter().flat_map(|(_, events)| events));
    let heard = BTreeSet::from_iter(first.iter().map(Event::id));
    let distinct = BTreeSet::from_iter(first.iter().map(|event| format!("{event:?}")));
    assert_eq!(heard.len(), distinct.len());

    let mut other = Scene::empty(Arc::new(Serial), Order::Usual);
    scene.anim.restore(&mut scene.world, &snapshot, Restore::World);
    other.load(&scene.save()).unwrap();
    for scene in [&mut scene, &mut other] {
        let again = scene.record(8).into_iter().flat_map(|(_, events)| events);
        assert_eq!(BTreeSet::from_iter(again.map(|event| event.id())), heard);
    }
}

#[test]
fn a_clip_replaced_since_the_snapshot_plays_on_at_the_same_phase() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let walk = anim.add_clip(ClipDef::new("walk", (0..4).map(FrameId)).fps(10.0)).unwrap();
    let hero = world.spawn((Sprite::new(FrameId(0)), Animator::new(walk)));
    anim.step(&mut world, ms(200)).unwrap();
    let snapshot = snapshot_of(&anim, &world);

    anim.add_clip(ClipDef::new("walk", (10..18).map(FrameId)).fps(10.0)).unwrap();
    anim.step(&mut world, ms(300)).unwrap();
    anim.restore(&mut world, &snapshot, Restore::World);
    anim.step(&mut world, ms(10)).unwrap();
    assert_eq!(world.get::<&Sprite>(hero).unwrap().frame, FrameId(14));
}

#[test]
fn without_particles_a_replay_ends_with_the_same_ones_and_none_twice() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    anim.set_snapshot_particles(false);
    let mut def = EmitterDef::new([FrameId(0)]);
    (def.rate, def.capacity, def.speed) = (9000.0, 9000, (0.0..=50.0).into());
    def.lifetime = (ms(50)..=ms(400)).into();
    let torch = world.spawn((Transform::IDENTITY,));
    anim.add_emitter(&mut world, torch, "flame", def).unwrap();
    anim.step(&mut world, ms(500)).unwrap();
    let (snapshot, checksum) = (snapshot_of(&anim, &world), anim.checksum(&world));

    let play = |anim: &mut Animations, world: &mut World| -> Vec<Particle> {
        anim.step(world, ms(70)).unwrap();
        anim.emitter(world, torch, "flame").unwrap().burst(40).unwrap();
        anim.step(world, ms(70)).unwrap();
        world.get::<&Emitters>(torch).unwrap().get("flame").unwrap().particles().collect()
    };
    let first = play(&mut anim, &mut world);
    anim.restore(&mut world, &snapshot, Restore::World);
    assert_eq!(anim.checksum(&world), checksum);
    assert_eq!(play(&mut anim, &mut world), first);

    world.despawn(torch).unwrap();
    anim.restore(&mut world, &snapshot, Restore::World);
    assert_eq!(anim.checksum(&world), checksum);
    assert_eq!(anim.emitter(&mut world, torch, "flame").unwrap().live_count(), 0);
}

#[test]
fn warm_snapshots_and_restores_allocate_nothing_for_each_entity() {
    let allocations = |count: usize| {
        let Scene { mut world, mut anim, assets, .. } =
            Scene::empty(Arc::new(Serial), Order::Usual);
        let machine = StateMachine::new(anim.machines().id("fighter").unwrap());
        for _ in 0..count {
            let parts = (Transform::IDENTITY, Sprite::new(FrameId(0)), Body::default());
            let hero = world.spawn(parts);
            world.insert_one(hero, machine.clone()).unwrap();
            let plain = Tween::to(hero, Transform::X, 1.0, secs(9.0));
            let first = anim.start(&mut world, plain.clone()).unwrap();
            anim.chain(&mut world, first, plain).unwrap();
            let world = &mut world;
            anim.start(world, Tween::to(hero, Sprite::DEPTH, 1.0, secs(9.0))).unwrap();
            anim.start(world, Tween::to(hero, Body::MASS, 1.0, ms(9)).delay(secs(9.0))).unwrap();
            anim.start(world, Tween::shake(hero, Transform::Y, 1.0, secs(9.0))).unwrap();
            for _ in 0..2 {
                anim.start_timeline(world, assets.timelines[0].on([hero])).unwrap();
            }
            anim.add_emitter(world, hero, "sparks", assets.emitters[1].clone()).unwrap();
        }
        anim.step(&mut world, ms(10)).unwrap();
        let mut snapshot = snapshot_of(&anim, &world);
        anim.step(&mut world, ms(1)).unwrap();
        anim.restore(&mut world, &snapshot, Restore::World);
        anim.step(&mut world, ms(1)).unwrap();
        let measured = allocation_counter::measure(|| {
            anim.restore(&mut world, &snapshot, Restore::World);
            anim.snapshot(&world, &mut snapshot);
        });
        measured.count_total
    };
    let (few, many) = (allocations(10), allocations(500));
    assert!(many <= few && few <= 4, "{few} and {many} allocations");
}

#[test]
fn after_any_churn_the_same_entities_live_and_the_same_handles_follow() {
    let churn = |world: &mut World, rng: &mut Rng, most: u64| {
        let mut living = Vec::from_iter(world.query_mut::<Entity>());
        let share_of_spawns = rng.unit();
        for _ in 0..rng.below(most) {
            if living.is_empty() || rng.chance(share_of_spawns) {
                living.push(world.spawn((rng.next_u64(),)));
            } else {
                world.despawn(living.swap_remove(rng.below(living.len() as u64) as usize)).unwrap();
            }
        }
    };
    let future = |world: &mut World| {
        let living = BTreeSet::from_iter(world.query_mut::<Entity>());
        (living, Vec::from_iter((0..1500).map(|_| world.spawn(()))))
    };
    for seed in 0..40 {
        let ((mut world, mut anim), rng) = ((World::new(), Animations::new()), &mut Rng::new(seed));
        let most = [20, 700][seed as usize % 2];
        (0..3).for_each(|_| churn(&mut world, rng, most));
        let (snapshot, mut twin) = (snapshot_of(&anim, &world), World::new());
        let rng_again = &mut Rng::new(seed);
        (0..3).for_each(|_| churn(&mut twin, rng_again, most));

        (0..2).for_each(|_| churn(&mut world, rng, most));
        let archetypes = world.archetypes().len();
        anim.restore(&mut world, &snapshot, Restore::World);
        assert_eq!(world.archetypes().len(), archetypes, "seed {seed} built a new world");
        assert_eq!(future(&mut world), future(&mut twin), "seed {seed}");
    }
}

#[test]
fn a_world_whose_host_has_lost_ids_is_restored_all_the_same() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let [first, kept, last] = [1_u8, 2, 3].map(|number| world.spawn((number,)));
    let snapshot = snapshot_of(&anim, &world);
    [first, last].into_iter().for_each(|entity| world.despawn(entity).unwrap());
    world.set_freelist(&[]);
    anim.restore(&mut world, &snapshot, Restore::World);
    assert!(world.contains(first) && world.contains(last));
    assert_eq!((*world.get::<&u8>(kept).unwrap(), world.len()), (2, 3));
    assert_eq!(world.spawn(()).id(), 3);
}

#[test]
fn entities_that_are_reserved_and_not_yet_flushed_live_after_a_restore() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let [low, _, high] = [(); 3].map(|()| world.spawn(()));
    [low, high].into_iter().for_each(|entity| world.despawn(entity).unwrap());
    let reserved = [(); 4].map(|()| world.reserve_entity());
    let (snapshot, checksum) = (snapshot_of(&anim, &world), anim.checksum(&world));
    let next = world.spawn(());
    anim.restore(&mut world, &snapshot, Restore::World);
    assert_eq!(anim.checksum(&world), checksum);
    assert_eq!((reserved.map(|it| world.contains(it)), world.spawn(())), ([true; 4], next));
}
