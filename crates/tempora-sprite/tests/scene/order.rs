use glam::vec2;
use tempora_sprite::{DrawOrder, HierarchyError, Parent, Sprite, Transform, bring_to_front};

use crate::stage::Stage;

#[test]
fn lower_depths_are_drawn_first() {
    let mut stage = Stage::new();
    let depths =
        [(3, 0.5), (5, f32::INFINITY), (1, -2.0), (4, 1e30), (2, -1e-30), (0, f32::NEG_INFINITY)];
    for (label, depth) in depths {
        stage.add(label, depth, 0.0);
    }
    assert_eq!(stage.labels(), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn both_zeros_are_one_depth() {
    let mut stage = Stage::new();
    stage.add(1, 0.0, 0.0);
    stage.add(2, -0.0, 0.0);
    assert_eq!(stage.labels(), [1, 2]);
}

#[test]
fn equal_depths_keep_their_order_when_one_gains_a_component_or_another_is_despawned() {
    let mut stage = Stage::new();
    let entities = [0, 1, 2, 3, 4].map(|label| stage.add(label, 0.0, 0.0));
    stage.world.insert_one(entities[1], "a new component").unwrap();
    assert_eq!(stage.labels(), [0, 1, 2, 3, 4]);
    stage.world.despawn(entities[0]).unwrap();
    assert_eq!(stage.labels(), [1, 2, 3, 4]);
}

#[test]
fn a_new_sprite_is_on_top_even_with_a_reused_id() {
    let mut stage = Stage::new();
    let first = stage.add(0, 0.0, 0.0);
    stage.add(1, 0.0, 0.0);
    stage.world.despawn(first).unwrap();
    assert_eq!(stage.add(2, 0.0, 0.0).id(), first.id());
    assert_eq!(stage.labels(), [1, 2]);
}

#[test]
fn sprites_spawned_by_hecs_are_numbered_when_first_seen_in_entity_order() {
    let mut stage = Stage::new();
    let spawn =
        |stage: &mut Stage, label| stage.world.spawn((Transform::IDENTITY, stage.labelled(label)));
    let entities = [0, 1, 2, 3].map(|label| spawn(&mut stage, label));
    stage.world.insert_one(entities[0], "moved to a later archetype").unwrap();
    assert_eq!(stage.labels(), [0, 1, 2, 3]);

    stage.world.despawn(entities[1]).unwrap();
    spawn(&mut stage, 4);
    assert_eq!(stage.labels(), [0, 2, 3, 4]);
}

#[test]
fn a_sprite_gets_its_place_even_while_hidden_or_out_of_view() {
    let mut stage = Stage::new();
    let mut hidden = stage.labelled(0);
    hidden.visible = false;
    let hidden = stage.world.spawn((Transform::IDENTITY, hidden));
    let far = stage.world.spawn((Transform::at(vec2(1e6, 0.0)), stage.labelled(1)));
    stage.draw();
    stage.add(2, 0.0, 0.0);

    stage.sprite(hidden).visible = true;
    *stage.transform(far) = Transform::IDENTITY;
    assert_eq!(stage.labels(), [0, 1, 2]);
}

#[test]
fn a_copy_of_a_sprite_is_a_new_sprite_and_equal_to_it() {
    let mut stage = Stage::new();
    let original = stage.add(0, 0.0, 0.0);
    stage.add(1, 0.0, 0.0);
    let sprite = *stage.sprite(original);
    let copy = stage.world.spawn((Transform::IDENTITY, sprite));
    assert_eq!(stage.labels(), [0, 1, 0]);
    assert_eq!(*stage.sprite(copy), sprite);
}

#[test]
fn a_fresh_order_carries_on_from_the_numbers_in_the_world() {
    let mut stage = Stage::new();
    stage.add(0, 0.0, 0.0);
    stage.add(1, 0.0, 0.0);
    stage.order = DrawOrder::new();
    stage.world.spawn((Transform::IDENTITY, stage.labelled(2)));
    assert_eq!(stage.labels(), [0, 1, 2]);
}

#[test]
fn sorting_by_y_is_chosen_per_depth() {
    let mut stage = Stage::new();
    for (label, depth, y) in
        [(0, 0.0, 9.0), (1, 0.0, -9.0), (2, 1.0, 9.0), (3, 1.0, -9.0), (4, 1.0, 9.0)]
    {
        stage.add(label, depth, y);
    }
    stage.order.sort_by_y(1.0, true);
    assert_eq!(stage.labels(), [0, 1, 3, 2, 4]);
    stage.order.sort_all_by_y(true);
    assert_eq!(stage.labels(), [1, 0, 3, 2, 4]);
    stage.order.sort_by_y(1.0, false);
    assert_eq!(stage.labels(), [1, 0, 2, 3, 4]);
    stage.order.sort_by_y(1.0, true);
    assert_eq!(stage.labels(), [1, 0, 3, 2, 4]);
}

#[test]
fn sorting_by_y_goes_by_the_world_position_and_not_the_picture() {
    let mut stage = Stage::new();
    stage.order.sort_by_y(0.0, true);
    let parent = stage.world.spawn((Transform::at(vec2(0.0, 100.0)),));
    stage.world.spawn((Transform::IDENTITY, stage.labelled(2), Parent(parent)));
    let tall = stage.labelled(1).with_size(vec2(1.0, 400.0)).with_pivot(vec2(0.5, 1.0));
    stage.spawn(Transform::at(vec2(0.0, 50.0)), tall);
    stage.add(0, 0.0, 40.0);
    assert_eq!(stage.labels(), [0, 1, 2]);
}

#[test]
fn one_call_puts_a_sprite_above_everything_so_far() {
    for top in [0.0, 7.5, 1e30] {
        let mut stage = Stage::new();
        stage.order.sort_all_by_y(true);
        let first = stage.add(0, 0.0, 0.0);
        let second = stage.add(1, top, 50.0);
        bring_to_front(&mut stage.world, first).unwrap();
        assert_eq!(stage.labels(), [1, 0]);

        let depth = stage.sprite(first).depth;
        bring_to_front(&mut stage.world, first).unwrap();
        assert_eq!(stage.sprite(first).depth, depth);
        bring_to_front(&mut stage.world, second).unwrap();
        assert_eq!(stage.labels(), [0, 1]);
    }
}

#[test]
fn a_tree_comes_to_the_front_in_its_own_order() {
    let mut stage = Stage::new();
    let card = stage.add(1, 0.0, 0.0);
    for (label, depth) in [(2, 0.5), (0, -0.5)] {
        stage.world.spawn((stage.labelled(label).with_depth(depth), Parent(card)));
    }
    stage.add(9, 3.0, 0.0);
    bring_to_front(&mut stage.world, card).unwrap();
    assert_eq!(stage.labels(), [9, 0, 1, 2]);

    stage.world.despawn(card).unwrap();
    assert_eq!(bring_to_front(&mut stage.world, card), Err(HierarchyError::NoEntity(card)));
}

#[test]
fn spawning_an_entity_with_no_sprite_is_plain_spawning() {
    let mut stage = Stage::new();
    let entity = stage.order.spawn(&mut stage.world, (Transform::IDENTITY,));
    assert!(
        stage.world.satisfies::<&Transform>(entity) && !stage.world.satisfies::<&Sprite>(entity)
    );
    assert_eq!(stage.order, DrawOrder::new());
}

#[test]
fn a_new_order_spawns_above_the_sprites_that_a_world_already_has() {
    let mut stage = Stage::new();
    (1..=3).for_each(|label| _ = stage.add(label, 0., 0.));
    stage.order = tempora_sprite::DrawOrder::new();
    stage.add(4, 0., 0.);
    assert_eq!(stage.labels(), [1, 2, 3, 4]);
}
