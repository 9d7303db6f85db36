//! What extraction skips, because it is far away or as it was, never changes a list.

use glam::{Vec2, vec2};
use hecs::Entity;
use tempora_core::{Color, Rng, Simd};
use tempora_schedule::Serial;
use tempora_sprite::{
    Camera, CrossFade, DrawList, Instance, Parent, Rect, Region, Sprite, Transform,
};

use crate::stage::{Stage, blank, counts};

/// Sprites of every shape, some with parents, within `extent` of the origin.
fn varied(count: u32, extent: f32) -> (Stage, Vec<Entity>) {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(9));
    stage.order.sort_all_by_y(true);
    let mut entities: Vec<Entity> = Vec::new();
    for label in 0..count {
        let mut pair = |size: f32| vec2(rng.between(-size, size), rng.between(-size, size));
        let (position, scale) = (pair(extent), pair(2.0));
        let (size, pivot, offset) = (pair(150.0), pair(4.0), pair(100.0));
        let mut sprite = stage.labelled(label).with_flips(rng.chance(0.5), rng.chance(0.5));
        match rng.below(8) {
            0 => sprite.size = size,
            1 => sprite.pivot = pivot,
            2 => sprite.offset = offset,
            3 => sprite = sprite.with_size(size).with_pivot(pivot),
            4 => sprite.fade = CrossFade { frame: stage.block, offset, weight: 0.5 },
            _ => {}
        }
        let rotation = if label < count / 2 { 0.0 } else { rng.between(-4.0, 4.0) };
        let entity = stage.spawn(Transform { position, rotation, scale }, sprite);
        if let Some(&parent) = rng.pick(&entities).filter(|_| label % 4 == 0) {
            stage.world.insert_one(entity, Parent(parent)).unwrap();
        }
        entities.push(entity);
    }
    (stage, entities)
}

fn bytes(list: &DrawList) -> &[u8] {
    bytemuck::cast_slice(list.instances())
}

fn fresh_list(stage: &mut Stage, simd: Simd) -> DrawList {
    let mut list = DrawList::new();
    list.set_simd(simd);
    list.extract(&mut stage.world, &mut stage.order, &stage.sheets, &stage.camera, &Serial);
    list
}

#[test]
fn exactly_the_quads_that_reach_into_the_view_are_drawn() {
    let (mut stage, _) = varied(4000, 600.0);
    stage.camera = Camera::new(1_000_000, 1_000_000);
    let all = stage.draw().to_vec();
    for position in [Vec2::ZERO, vec2(-410.0, 275.0), vec2(700.0, 0.0)] {
        stage.camera = Camera::new(300, 200).with_position(position);
        let is_seen = |quad: &&Instance| stage.camera.is_visible(quad.bounds());
        let expected: Vec<Instance> = all.iter().filter(is_seen).copied().collect();
        assert!(stage.draw() == expected, "at {position}");
        assert_eq!(counts(&stage.list), (expected.len(), all.len() - expected.len(), 0));
    }
}

#[test]
fn a_distant_sprite_that_cannot_be_drawn_counts_as_skipped() {
    let mut stage = Stage::new();
    let (far, sprite) = (Transform::at(vec2(1e5, 0.0)), Sprite::new(stage.block));
    // Rejecting by distance begins only once some sprites have been culled.
    (0..300).for_each(|_| _ = stage.spawn(far, sprite));
    stage.spawn(far, sprite.with_depth(f32::NAN));
    stage.spawn(far.with_rotation(f32::INFINITY), sprite);
    stage.spawn(far.with_scale(vec2(1.0, f32::NAN)), sprite);
    stage.spawn(Transform::at(vec2(1e5, f32::NAN)), sprite);
    stage.spawn(far, Sprite::new(tempora_core::FrameId(99)));
    assert_eq!(stage.counts(), (0, 300, 5));
}

#[test]
fn every_instruction_set_gives_the_same_list() {
    let (mut stage, _) = varied(3000, 600.0);
    stage.camera = stage.camera.with_rotation(0.3).with_pixel_perfect(true);
    let widest = fresh_list(&mut stage, Simd::detect());
    for simd in Simd::available() {
        let list = fresh_list(&mut stage, simd);
        assert!(bytes(&list) == bytes(&widest) && counts(&list) == counts(&widest), "{simd:?}");
    }
}

#[test]
fn a_list_that_is_kept_equals_a_fresh_one_however_little_changes() {
    let ((mut stage, entities), mut rng) = (varied(16_000, 400.0), Rng::new(2));
    let other = stage.sheets.add_image("other", blank(16, 16)).unwrap();
    for change in (0..7).cycle().take(21) {
        let entity = *rng.pick(&entities).unwrap();
        match change {
            0 => stage.sprite(entity).tint = Color::BLACK,
            1 => stage.transform(entity).position.x += 1.0,
            2 => stage.sprite(entity).frame = other,
            3 => stage.sprite(entity).visible ^= true,
            4 => stage.transform(entity).position.y *= -1.0,
            5 => stage.list.begin(&stage.camera),
            _ => {}
        }
        let cover = Region::solid(Rect::new(0.0, 0.0, 9.0, 9.0), Color::WHITE);
        stage.list.draw_region(&stage.sheets, &cover);
        stage.draw();
        let fresh = fresh_list(&mut stage, Simd::detect());
        assert!(bytes(&stage.list) == bytes(&fresh), "change {change}");
        assert_eq!(stage.list.draw_calls(), fresh.draw_calls());
    }
}
