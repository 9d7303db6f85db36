use std::f32::consts::FRAC_PI_4;
use std::time::Duration;

use glam::{Vec2, vec2};
use tempora_core::{FrameId, Rng};
use tempora_schedule::Serial;
use tempora_sprite::{
    Blend, Camera, DrawList, Frame, Parent, PixelRect, SheetDef, Sprite, Texture, Transform,
};

use crate::stage::{Stage, blank, label_of};

#[test]
fn what_is_outside_the_view_is_culled_and_counted() {
    let mut stage = Stage::new();
    for (label, y) in (0..).zip([0.0, 507.9, 508.0, -507.9, -508.0]) {
        stage.add(label, 0.0, y);
    }
    assert_eq!((stage.labels(), stage.counts()), (vec![0, 1, 3], (3, 2, 0)));
}

#[test]
fn culling_goes_by_the_quad_and_not_the_position() {
    let mut stage = Stage::new();
    let outside = Transform::at(vec2(510.0, 0.0));
    stage.spawn(outside, stage.labelled(0));
    stage.spawn(outside.with_rotation(FRAC_PI_4), stage.labelled(1));
    stage.spawn(outside.with_scale(Vec2::splat(-2.0)), stage.labelled(2));
    stage.spawn(outside, stage.labelled(3).with_pivot(Vec2::ONE));
    stage.spawn(Transform::at(vec2(490.0, 0.0)), stage.labelled(4).with_pivot(vec2(-1.0, 0.0)));
    assert_eq!(stage.labels(), [1, 2, 3]);
}

#[test]
fn no_sprite_with_a_corner_on_screen_is_culled_under_any_camera() {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(3));
    for label in 0..300 {
        let position = vec2(rng.between(-200.0, 200.0), rng.between(-200.0, 200.0));
        let scale = vec2(rng.between(-4.0, 4.0), rng.between(-4.0, 4.0));
        stage.spawn(
            Transform { position, rotation: rng.between(0.0, 7.0), scale },
            stage.labelled(label),
        );
    }
    let all = stage.draw().to_vec();
    for _ in 0..30 {
        let camera = Camera::new(160, 90)
            .with_zoom(rng.between(0.7, 3.0))
            .with_rotation(rng.between(0.0, 7.0));
        stage.camera = camera;
        let drawn = stage.labels();
        let on_screen = |corner| {
            let point = camera.world_to_screen(corner);
            point.cmpgt(Vec2::ZERO).all() && point.cmplt(vec2(160.0, 90.0)).all()
        };
        let mut needed = all.iter().filter(|quad| quad.corners().into_iter().any(on_screen));
        assert!(needed.all(|quad| drawn.contains(&label_of(quad))));
        assert!((1..150).contains(&drawn.len()));
    }
}

#[test]
fn a_hidden_sprite_is_neither_drawn_nor_counted_and_its_children_still_show() {
    let mut stage = Stage::new();
    let parent = stage.add(0, 0.0, 0.0);
    stage.world.spawn((stage.labelled(1), Parent(parent)));
    stage.sprite(parent).visible = false;
    assert_eq!((stage.labels(), stage.counts()), (vec![1], (1, 0, 0)));
}

#[test]
fn a_number_that_is_not_finite_skips_the_sprite_and_its_children() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let transforms = [
            Transform::at(vec2(bad, 0.0)),
            Transform::at(vec2(0.0, bad)),
            Transform::IDENTITY.with_rotation(bad),
            Transform::IDENTITY.with_scale(vec2(1.0, bad)),
        ];
        for transform in transforms {
            let mut stage = Stage::new();
            stage.order.sort_all_by_y(true);
            let parent = stage.spawn(transform, stage.labelled(0));
            stage.world.spawn((Transform::IDENTITY, stage.labelled(1), Parent(parent)));
            let shifted = stage.add(2, 0.0, 0.0);
            stage.sprite(shifted).offset.x = bad;
            stage.add(3, 0.0, 0.0);
            assert_eq!((stage.labels(), stage.counts()), (vec![3], (1, 0, 3)), "{transform:?}");
        }
    }
}

#[test]
fn a_nan_depth_and_an_unknown_or_empty_frame_are_skipped() {
    let mut stage = Stage::new();
    let empty = Frame::new(stage.texture_of(stage.block), PixelRect::new(3, 3, 0, 0));
    let sheet = stage.sheets.add_sheet(SheetDef::frames("empty", [empty])).unwrap();
    stage.add(0, f32::NAN, 0.0);
    stage.spawn(Transform::IDENTITY, Sprite::new(FrameId(u32::MAX)));
    stage.spawn(Transform::IDENTITY, Sprite::new(stage.sheets[sheet].frame(0).unwrap()));
    assert_eq!(stage.counts(), (0, 0, 3));
    assert_eq!(stage.list.batches(), []);
}

#[test]
fn textures_a_b_a_at_rising_depths_draw_in_that_order() {
    let mut stage = Stage::new();
    let (a, b) = (stage.block, stage.sheets.add_image("b", blank(4, 4)).unwrap());
    for (frame, depth) in [(a, 2.0), (a, 0.0), (b, 1.0), (a, 2.0)] {
        stage.spawn(Transform::IDENTITY, Sprite::new(frame).with_depth(depth));
    }
    stage.draw();
    let batches: Vec<_> =
        stage.list.batches().iter().map(|batch| (batch.texture, batch.instances.clone())).collect();
    let (a, b) = (stage.texture_of(a), stage.texture_of(b));
    assert_eq!(batches, [(a, 0..1), (b, 1..2), (a, 2..4)]);
    assert_eq!(stage.list.stats().draw_calls, 1);
    assert_eq!(stage.list.draw_calls()[0].textures(), [a, b]);
}

#[test]
fn one_atlas_is_one_draw_call_unless_it_multiplies() {
    let mut stage = Stage::new();
    let blends = [Blend::Alpha, Blend::Add].into_iter().cycle().take(5000);
    let entities: Vec<_> = blends
        .map(|blend| stage.spawn(Transform::IDENTITY, Sprite::new(stage.block).with_blend(blend)))
        .collect();
    stage.draw();
    assert_eq!(stage.list.stats().draw_calls, 1);

    stage.sprite(entities[3000]).blend = Blend::Multiply;
    stage.draw();
    let batches: Vec<_> = stage
        .list
        .batches()
        .iter()
        .map(|batch| (batch.multiply, batch.instances.clone()))
        .collect();
    assert_eq!(batches, [(false, 0..3000), (true, 3000..3001), (false, 3001..5000)]);
}

#[test]
fn statistics_time_each_stage() {
    let mut stage = Stage::new();
    for label in 0..2000 {
        stage.add(label, -(label as f32), 0.0);
    }
    stage.draw();
    let stats = stage.list.stats();
    assert!(
        [stats.cull_time, stats.sort_time, stats.fill_time]
            .iter()
            .all(|time| *time > Duration::ZERO)
    );
}

#[test]
fn several_cameras_draw_in_one_frame_and_can_be_components() {
    let mut stage = Stage::new();
    for (label, y) in (0..).zip([0.0, 100.0, 200.0]) {
        stage.add(label, 0.0, y);
    }
    let cameras = [50.0, 150.0]
        .map(|y| stage.world.spawn((Camera::new(100, 100).with_position(vec2(0.0, y)),)));
    let lists = cameras.map(|camera| {
        let camera = *stage.world.get::<&Camera>(camera).unwrap();
        let mut list = DrawList::new();
        list.extract(&mut stage.world, &mut stage.order, &stage.sheets, &camera, &Serial);
        assert_eq!(*list.view(), camera.view());
        list
    });
    let labels = lists.map(|list| list.instances().iter().map(label_of).collect::<Vec<_>>());
    assert_eq!(labels, [[0, 1], [1, 2]]);
}

#[test]
fn a_cameras_target_can_be_a_sprites_texture_but_is_not_drawn_on_itself() {
    let mut stage = Stage::new();
    let minimap = stage.sheets.add_image("minimap", Texture::external(64, 64).unwrap()).unwrap();
    let (target, block) = (stage.texture_of(minimap), stage.texture_of(stage.block));
    assert!(stage.sheets.texture(target).unwrap().image().is_none());
    for frame in [stage.block, minimap, stage.block] {
        stage.spawn(Transform::IDENTITY, Sprite::new(frame));
    }
    let batches = |stage: &mut Stage| {
        stage.draw();
        stage
            .list
            .batches()
            .iter()
            .map(|batch| (batch.texture, batch.instances.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(batches(&mut stage), [(block, 0..1), (target, 1..2), (block, 2..3)]);

    stage.camera = Camera::new(64, 64).with_target(target);
    assert_eq!(batches(&mut stage), [(block, 0..1), (block, 2..3)]);
    assert_eq!(stage.counts(), (2, 0, 1));
}

#[test]
fn a_list_can_be_handed_to_a_render_thread() {
    let mut stage = Stage::new();
    stage.add(7, 0.0, 0.0);
    stage.draw();
    let list = stage.list.clone();
    assert_eq!(std::thread::spawn(move || label_of(&list.instances()[0])).join().unwrap(), 7);
}
