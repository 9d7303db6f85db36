//! Large scenes, checked against a plain stable sort.

use glam::vec2;
use hecs::Entity;
use tempora_core::{Clocks, FrameId, Rng};
use tempora_sprite::{CrossFade, EmitterDef, Parent, Particles, Sprite, Transform};

use crate::stage::{Stage, Threads, label_of};

/// Gives sprite number `index` its depth and y.
type Spread = fn(&mut Rng, u32) -> (f32, f32);

/// What should be drawn, given the entities in order of creation, labelled by their index.
fn expected(stage: &mut Stage, entities: &[Entity]) -> Vec<u32> {
    let mut quads = Vec::new();
    for (label, &entity) in (0..).zip(entities) {
        if let Ok((sprite, transform)) = stage.world.query_one_mut::<(&Sprite, &Transform)>(entity)
            && sprite.visible
            && transform.position.x == 0.0
        {
            let y =
                if stage.order.is_sorted_by_y(sprite.depth) { transform.position.y } else { 0.0 };
            let count = 1 + usize::from(sprite.fade.is_running());
            quads.extend(std::iter::repeat_n(((sprite.depth, y), label), count));
        }
    }
    quads.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
    quads.into_iter().map(|(_, label)| label).collect()
}

fn populate(count: u32, spread: Spread) -> (Stage, Vec<Entity>) {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(u64::from(count)));
    let add = |label| {
        let (depth, y) = spread(&mut rng, label);
        stage.add(label, depth, y)
    };
    let entities: Vec<_> = (0..count).map(add).collect();
    // Moving some to another archetype shuffles the rows of the rest.
    for &entity in entities.iter().filter(|_| rng.chance(0.3)) {
        stage.world.insert_one(entity, 0_u8).unwrap();
    }
    (stage, entities)
}

#[test]
fn keys_of_any_spread_come_out_as_a_stable_sort_has_them() {
    let spreads: [(&str, Spread); 7] = [
        ("even", |rng, _| (0.0, rng.between(-400.0, 400.0))),
        ("all alike", |_, _| (0.0, 0.0)),
        ("rows of tiles", |_, index| (0.0, (index % 7) as f32)),
        ("a few depths", |rng, _| (rng.below(4) as f32 - 1.0, rng.between(-400.0, 400.0))),
        ("a depth each", |rng, _| (rng.between(-1e6, 1e6), 0.0)),
        ("descending", |_, index| (-(index as f32), 0.0)),
        ("a clump and outliers", |rng, index| match index % 1000 {
            0 => (rng.between(-1e38, 1e38), 400.0),
            _ => (0.0, rng.between(1.0, 1.000_01)),
        }),
    ];
    for (name, spread) in spreads {
        for count in [97, 1500, 18_000] {
            let (mut stage, entities) = populate(count, spread);
            stage.order.sort_by_y(0.0, true);
            let expected = expected(&mut stage, &entities);
            // The second frame shares the work out by what the first one found.
            for frame in 0..2 {
                assert!(stage.labels() == expected, "{name}, {count}, frame {frame}");
            }
            stage.draw();
            assert!(!stage.list.stats().sorted, "{name}, {count}");
        }
    }
}

#[test]
fn the_list_does_not_depend_on_the_number_of_threads() {
    let (mut stage, entities) =
        populate(40_000, |rng, _| (rng.below(2) as f32, rng.between(-400.0, 400.0)));
    stage.order.sort_by_y(1.0, true);
    let pivot = stage.world.spawn((Transform::IDENTITY.with_rotation(0.3),));
    for &entity in entities.iter().step_by(9) {
        stage.world.insert_one(entity, Parent(pivot)).unwrap();
    }
    let instances = stage.draw().to_vec();
    let batches = stage.list.batches().to_vec();
    assert_eq!((instances.len(), batches.len()), (40_000, 1));

    for threads in [2, 3, 8] {
        assert!(stage.draw_on(&Threads(threads)) == instances, "{threads} threads");
        assert_eq!(stage.list.batches(), batches);
    }
}

#[test]
fn a_large_scene_stays_sorted_as_parts_of_it_move_jump_and_vanish() {
    let (mut stage, entities) =
        populate(30_000, |rng, _| (rng.below(2) as f32, rng.between(-400.0, 400.0)));
    stage.order.sort_by_y(1.0, true);
    let mut rng = Rng::new(6);
    // How many sprites to move, to what band of y, and how many of those to put out of view.
    let moves = [
        (0, 0.0, 0.0),
        (1, 400.0, 0.0),
        (30_000, 1.0, 0.0),
        (0, 0.0, 0.0),
        (30_000, 400.0, 0.9),
        (30_000, 400.0, 0.0),
        (9, 400.0, 0.5),
    ];
    for (frame, (count, band, hidden)) in moves.into_iter().enumerate() {
        for &entity in &entities[..count] {
            let x = if rng.chance(hidden) { 1e4 } else { 0.0 };
            stage.transform(entity).position = vec2(x, rng.between(-band, band));
        }
        let drawn: Vec<_> = stage.draw_on(&Threads(1 + frame / 2)).iter().map(label_of).collect();
        assert!(drawn == expected(&mut stage, &entities), "frame {frame}");
    }
}

#[test]
fn emitters_find_their_places_among_many_sprites() {
    let (mut stage, mut entities) =
        populate(20_000, |rng, _| (rng.below(3) as f32, rng.below(400) as f32));
    stage.order.sort_by_y(1.0, true);
    let (mut particles, clocks, mut rng) = (Particles::new(), Clocks::new(), Rng::new(7));
    // Each emitter is spawned last and shares its entity with a sprite, so its particles must
    // directly follow that sprite.
    let mut counts = vec![0; entities.len()];
    for index in 0..40 {
        let (depth, y) = if index < 36 {
            (1.0, index as f32 * 11.0)
        } else {
            ([-1.0, 0.0, 2.0, 3.0][index - 36], 0.0)
        };
        let entity = stage.add(entities.len() as u32, depth, y);
        let count = if index == 20 { 5000 } else { 1 + rng.below(300) as u32 };
        let mut def = EmitterDef::new([stage.block]);
        (def.depth, def.capacity, def.start_color) = (depth, count, stage.sprite(entity).tint);
        particles.add(&mut stage.world, &clocks, entity, "puff", def).unwrap();
        particles.control(&mut stage.world, &clocks, entity, "puff").unwrap().burst(count).unwrap();
        entities.push(entity);
        counts.push(count as usize);
    }
    let with_particles = |label: u32| std::iter::repeat_n(label, 1 + counts[label as usize]);
    let expected: Vec<_> =
        expected(&mut stage, &entities).into_iter().flat_map(with_particles).collect();
    for threads in [1, 1, 3] {
        let drawn: Vec<_> = stage.draw_on(&Threads(threads)).iter().map(label_of).collect();
        assert!(drawn == expected, "{threads} threads");
        assert_eq!(stage.list.stats().draw_calls, 1);
    }
}

#[test]
fn a_reused_list_follows_every_kind_of_change() {
    let (mut stage, mut entities) =
        populate(60, |rng, _| (rng.below(3) as f32, rng.below(9) as f32));
    let mut rng = Rng::new(5);
    let mut sorts = 0;
    for _ in 0..2000 {
        let entity = *rng.pick(&entities).unwrap();
        match rng.below(11) {
            0 => entities.push(stage.add(entities.len() as u32, 1.0, 4.0)),
            1 => entities.push(
                stage.world.spawn((Transform::IDENTITY, stage.labelled(entities.len() as u32))),
            ),
            2 => stage.order.sort_by_y(rng.below(3) as f32, rng.chance(0.5)),
            _ if !stage.world.contains(entity) => {}
            3 => stage.world.despawn(entity).unwrap(),
            4 => stage.world.insert_one(entity, 0_u16).unwrap(),
            5 => drop(stage.world.remove_one::<u16>(entity)),
            6 => stage.sprite(entity).depth = rng.below(3) as f32,
            7 => stage.sprite(entity).visible ^= true,
            8 => {
                stage.sprite(entity).fade = CrossFade {
                    frame: FrameId(0),
                    weight: rng.between(0.0, 2.0),
                    ..CrossFade::NONE
                }
            }
            9 => stage.transform(entity).position.x = rng.below(2) as f32 * 1e4,
            _ => stage.transform(entity).position.y = rng.below(9) as f32,
        }
        assert_eq!(stage.labels(), expected(&mut stage, &entities));
        sorts += usize::from(stage.list.stats().sorted);
    }
    assert!((200..1800).contains(&sorts), "both paths must be taken, but {sorts} frames sorted");
}

#[test]
fn a_reused_list_follows_a_world_that_shrinks_and_grows() {
    let mut stage = Stage::new();
    for count in [9000, 10, 0, 9000, 4096, 4097] {
        stage.world.clear();
        let entities: Vec<_> =
            (0..count).map(|label| stage.add(label, (label % 3) as f32, 0.0)).collect();
        assert!(stage.labels() == expected(&mut stage, &entities), "{count}");
    }
}

#[test]
fn the_sort_is_skipped_when_the_order_cannot_have_changed() {
    let mut stage = Stage::new();
    stage.order.sort_by_y(1.0, true);
    let (ground, walker) = (stage.add(0, 0.0, 0.0), stage.add(1, 1.0, 0.0));
    let sorts = |stage: &mut Stage| {
        stage.draw();
        stage.list.stats().sorted
    };
    assert!(sorts(&mut stage));

    stage.transform(ground).position = vec2(30.0, 40.0);
    stage.transform(walker).position.x = 5.0;
    stage.sprite(walker).tint = stage.labelled(7).tint;
    stage.camera.position.x = 20.0;
    assert!(!sorts(&mut stage));
    let [below, above] = stage.list.instances().try_into().unwrap();
    assert_eq!((below.bounds().center(), label_of(&above)), (vec2(30.0, 40.0), 7));

    stage.transform(walker).position.y = 5.0;
    assert!(sorts(&mut stage));
    stage.sprite(ground).depth = 2.0;
    assert!(sorts(&mut stage));
    assert!(!sorts(&mut stage));
}
