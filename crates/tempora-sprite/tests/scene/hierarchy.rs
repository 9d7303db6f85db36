use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use hecs::{Entity, World};
use tempora_core::Rng;
use tempora_sprite::{
    HierarchyError, Parent, Rect, Sprite, Transform, despawn_tree, despawn_trees, set_parent,
    tree_bounds, world_transform,
};

use crate::stage::{Stage, assert_near, label_of};

/// `len` sprites, each the child of the one before and a pixel to its right.
fn chain(stage: &mut Stage, len: u32) -> Vec<Entity> {
    let entities: Vec<_> =
        (0..len).map(|label| stage.spawn(Transform::at(Vec2::X), stage.labelled(label))).collect();
    for pair in entities.windows(2) {
        stage.world.insert_one(pair[1], Parent(pair[0])).unwrap();
    }
    entities
}

#[test]
fn a_child_moves_turns_and_scales_with_its_ancestors_at_once() {
    let mut stage = Stage::new();
    let root =
        Transform::at(vec2(100.0, 0.0)).with_rotation(FRAC_PI_2).with_scale(Vec2::splat(2.0));
    let root = stage.world.spawn((root,));
    let arm = stage.world.spawn((Transform::at(vec2(10.0, 0.0)), Parent(root)));
    let hand = stage.spawn(Transform::at(vec2(0.0, 5.0)), Sprite::new(stage.block));
    set_parent(&mut stage.world, hand, arm).unwrap();
    assert_eq!(stage.draw()[0].bounds(), Rect::around(vec2(90.0, 20.0), Vec2::splat(32.0)));

    stage.transform(root).position.y = -20.0;
    assert_near(stage.draw()[0].bounds().center(), vec2(90.0, 0.0));
    assert_near(world_transform(&stage.world, hand).unwrap().translation, vec2(90.0, 0.0));

    stage.world.remove_one::<Parent>(hand).unwrap();
    assert_near(stage.draw()[0].bounds().center(), vec2(0.0, 5.0));
}

#[test]
fn a_turned_child_of_a_stretched_parent_is_stretched_along_the_parents_axes() {
    let mut stage = Stage::new();
    let parent = stage.world.spawn((Transform::IDENTITY.with_scale(vec2(3.0, 1.0)),));
    stage.world.spawn((
        Transform::IDENTITY.with_rotation(FRAC_PI_2),
        Sprite::new(stage.block),
        Parent(parent),
    ));
    assert_near(stage.draw()[0].bounds().size(), vec2(48.0, 16.0));
}

#[test]
fn a_missing_transform_counts_as_the_identity() {
    let mut stage = Stage::new();
    let root = stage.world.spawn((Transform::at(vec2(7.0, 0.0)),));
    let folder = stage.world.spawn((Parent(root),));
    stage.world.spawn((Sprite::new(stage.block), Parent(folder)));
    stage.world.spawn((Sprite::new(stage.block),));
    let centers: Vec<_> = stage.draw().iter().map(|quad| quad.bounds().center()).collect();
    assert_eq!(centers, [vec2(7.0, 0.0), Vec2::ZERO]);
}

#[test]
fn sprites_in_a_random_forest_are_drawn_exactly_at_their_world_transforms() {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(1));
    let mut entities: Vec<Entity> = Vec::new();
    for label in 0..3000 {
        let transform = Transform::at(vec2(rng.between(-9.0, 9.0), 1.0)).with_rotation(rng.unit());
        let entity = stage.spawn(transform, stage.labelled(label).with_pivot(Vec2::ZERO));
        if let Some(&parent) = rng.pick(&entities).filter(|_| label % 50 != 0) {
            set_parent(&mut stage.world, entity, parent).unwrap();
        }
        entities.push(entity);
    }
    assert_eq!(stage.draw().len(), entities.len());
    for quad in stage.list.instances() {
        let matrix = world_transform(&stage.world, entities[label_of(quad) as usize]).unwrap();
        assert_eq!((quad.origin, quad.x_axis), (matrix.translation, matrix.x_axis * 16.0));
    }
}

#[test]
fn setting_a_parent_refuses_cycles_and_dead_entities() {
    let mut stage = Stage::new();
    let [a, b, c] = chain(&mut stage, 3).try_into().unwrap();
    let world = &mut stage.world;
    let dead = world.spawn(());
    world.despawn(dead).unwrap();

    for pair in [(a, c), (b, b)] {
        let error = set_parent(world, pair.0, pair.1).unwrap_err();
        assert!(
            matches!(error, HierarchyError::Cycle { child, parent, .. } if (child, parent) == pair)
        );
    }
    assert_eq!(set_parent(world, a, dead), Err(HierarchyError::NoEntity(dead)));
    assert_eq!(set_parent(world, dead, a), Err(HierarchyError::NoEntity(dead)));
    assert_eq!(world_transform(world, c).unwrap().translation, vec2(3.0, 0.0));
}

#[test]
fn a_cycle_of_parents_and_what_hangs_from_it_is_skipped_until_it_is_broken() {
    let mut stage = Stage::new();
    let [a, b, c] = chain(&mut stage, 3).try_into().unwrap();
    let own_parent = stage.add(3, 0.0, 0.0);
    stage.add(4, 0.0, 0.0);
    stage.world.insert_one(a, Parent(b)).unwrap();
    stage.world.insert_one(own_parent, Parent(own_parent)).unwrap();

    assert_eq!((stage.labels(), stage.counts()), (vec![4], (1, 0, 4)));
    assert_eq!(world_transform(&stage.world, c), Err(HierarchyError::TooDeep(c)));
    stage.world.remove_one::<Parent>(a).unwrap();
    assert_eq!(stage.labels(), [0, 1, 2, 4]);
}

#[test]
fn the_limit_on_ancestors_is_the_same_everywhere() {
    let mut stage = Stage::new();
    let entities = chain(&mut stage, 300);
    let deepest = Parent::MAX_DEPTH as usize;
    assert_eq!(stage.counts(), (deepest + 1, 0, 299 - deepest));
    assert!(world_transform(&stage.world, entities[deepest]).is_ok());
    assert!(world_transform(&stage.world, entities[deepest + 1]).is_err());

    let leaf = stage.world.spawn(());
    assert_eq!(set_parent(&mut stage.world, leaf, entities[deepest - 1]), Ok(()));
    assert_eq!(
        set_parent(&mut stage.world, leaf, entities[deepest]),
        Err(HierarchyError::TooDeep(leaf))
    );
}

#[test]
fn an_orphan_is_skipped_and_is_not_adopted_by_a_reused_id() {
    let mut stage = Stage::new();
    let [parent, child] = chain(&mut stage, 2).try_into().unwrap();
    stage.world.despawn(parent).unwrap();
    assert_eq!(stage.add(9, 0.0, 0.0).id(), parent.id());
    assert_eq!((stage.labels(), stage.counts()), (vec![9], (1, 0, 1)));
    assert_eq!(world_transform(&stage.world, child), Err(HierarchyError::NoEntity(parent)));
}

#[test]
fn despawning_a_tree_takes_its_descendants_and_nothing_else() {
    let mut stage = Stage::new();
    let entities = chain(&mut stage, 4);
    stage.world.spawn((stage.labelled(4), Parent(entities[1])));
    stage.world.spawn((stage.labelled(5), Parent(entities[0])));

    assert_eq!(despawn_tree(&mut stage.world, entities[1]), Ok(4));
    assert_eq!((stage.labels(), stage.world.len()), (vec![0, 5], 2));
    assert_eq!(
        despawn_tree(&mut stage.world, entities[1]),
        Err(HierarchyError::NoEntity(entities[1]))
    );
}

#[test]
fn despawning_copes_with_cycles_long_chains_and_overlapping_roots() {
    let mut stage = Stage::new();
    let ring = chain(&mut stage, 5000);
    stage.world.insert_one(ring[0], Parent(ring[4999])).unwrap();
    assert_eq!(despawn_tree(&mut stage.world, ring[7]), Ok(5000));

    let line = chain(&mut stage, 5);
    assert_eq!(despawn_trees(&mut stage.world, [line[3], line[1], line[3], ring[0]]), 4);
    assert_eq!(stage.world.len(), 1);
}

#[test]
fn the_ids_that_a_despawned_tree_frees_do_not_depend_on_rows() {
    let freed = |shuffle: bool| {
        let mut world = World::new();
        let root = world.spawn(());
        let children = [(); 4].map(|()| world.spawn((Parent(root),)));
        if shuffle {
            world.insert_one(children[0], 0_u8).unwrap();
        }
        despawn_tree(&mut world, root).unwrap();
        world.freelist().collect::<Vec<_>>()
    };
    assert_eq!(freed(true), freed(false));
}

#[test]
fn a_trees_bounds_hold_its_visible_sprites() {
    let mut stage = Stage::new();
    let entities = chain(&mut stage, 4);
    stage.sprite(entities[3]).visible = false;
    let bounds = |root| tree_bounds(&stage.world, &stage.sheets, root);
    assert_eq!(bounds(entities[1]), Some(Rect::new(-6.0, -8.0, 17.0, 16.0)));
    assert_eq!(bounds(entities[3]), None);
}

#[test]
fn ropes_spawned_level_by_level_follow_their_roots_from_frame_to_frame() {
    let mut stage = Stage::new();
    let roots: Vec<_> = (0..300).map(|_| stage.world.spawn((Transform::IDENTITY,))).collect();
    let mut tips = roots.clone();
    for level in 1..=10 {
        for tip in &mut tips {
            *tip = stage.world.spawn((Transform::at(Vec2::X), stage.labelled(level), Parent(*tip)));
        }
    }
    for start in [0.0, 50.0] {
        roots.iter().for_each(|&root| stage.transform(root).position.x = start);
        assert_eq!(stage.draw().len(), 3000);
        for quad in stage.list.instances() {
            assert_eq!(quad.bounds().center().x, start + label_of(quad) as f32);
        }
    }
}
