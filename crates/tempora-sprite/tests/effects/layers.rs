//! Parallax layers in a draw list.

use glam::{Vec2, dvec2, vec2};
use hecs::Entity;
use tempora_core::{Color, FrameId, Time, TimeError, ms, secs};
use tempora_sprite::{
    Blend, Camera, DrawList, LayerDef, LayerError, LayerSet, ParallaxLayer, Parent, Rect, Sprite,
    Transform,
};

use crate::stage::{Stage, assert_at, counts, def, shown};

const CAMERA: Camera = Camera::new(160, 96);

/// A layer of a 16 px frame, changed from the defaults by `change`.
fn texture(frame: u32, factor: f32, change: impl FnOnce(&mut LayerDef)) -> LayerDef {
    let mut def = LayerDef::texture(FrameId(frame), factor);
    change(&mut def);
    def
}

/// Where the first quad starts, in pixels from the middle of the screen.
fn on_screen(stage: &mut Stage, camera: Camera) -> Vec2 {
    let origin = stage.draw(&camera).instances()[0].origin;
    camera.world_to_screen(origin) - camera.viewport.size().as_vec2() * 0.5
}

fn covered(list: &DrawList) -> Rect {
    list.instances().iter().map(|quad| quad.bounds()).reduce(Rect::union).unwrap()
}

impl Stage {
    fn branch(&mut self, root: Entity, frame: u32, position: Vec2, depth: f32) -> Entity {
        let sprite = Sprite::new(FrameId(frame)).with_depth(depth).with_pivot(Vec2::ZERO);
        self.order.spawn(&mut self.world, (Transform::at(position), sprite, Parent(root)))
    }

    /// A layer whose tree is one sprite at its origin.
    fn tree(&mut self, def: LayerDef) -> Entity {
        let root = self.world.spawn((Transform::IDENTITY,));
        self.branch(root, 0, Vec2::ZERO, 0.0);
        self.make_layer(root, def);
        root
    }
}

#[test]
fn a_layer_passes_the_camera_at_its_factor() {
    for (factor, passed) in [(0.0, 0.0), (0.5, 10.0), (1.0, 20.0), (1.5, 30.0)] {
        let (mut textured, mut tree) = (Stage::new(), Stage::new());
        textured.add_layer(texture(0, factor, |_| {}));
        tree.tree(LayerDef::tree(factor));
        for stage in [&mut textured, &mut tree] {
            assert_eq!(
                on_screen(stage, CAMERA.with_position(vec2(20.0, -20.0))),
                vec2(-passed, passed)
            );
        }
    }
}

#[test]
fn y_can_have_its_own_factor() {
    let mut stage = Stage::new();
    stage.add_layer(texture(0, 0.5, |def| def.factor_y = Some(0.0)));
    assert_eq!(on_screen(&mut stage, CAMERA.with_position(vec2(20.0, 900.0))), vec2(-10.0, 0.0));
}

#[test]
fn the_offset_and_the_position_of_the_entity_both_move_a_layer() {
    let mut stage = Stage::new();
    let entity = stage.world.spawn((Transform::at(vec2(1.0, 2.0)),));
    stage.make_layer(entity, texture(0, 0.0, |def| def.offset = vec2(10.0, 20.0)));
    assert_eq!(on_screen(&mut stage, CAMERA), vec2(11.0, 22.0));
}

#[test]
fn zoom_scales_a_layer_like_the_rest() {
    let mut stage = Stage::new();
    stage.add_layer(texture(0, 0.5, |def| def.offset = vec2(12.0, 0.0)));
    let camera = CAMERA.with_position(vec2(10.0, 0.0)).with_zoom(3.0);
    let corners = stage.draw(&camera).instances()[0].corners().map(|c| camera.world_to_screen(c));
    assert_eq!((corners[0], corners[2]), (vec2(101.0, 48.0), vec2(149.0, 96.0)));
}

#[test]
fn a_texture_is_tiled_over_the_view_on_the_axes_where_it_repeats() {
    let cases =
        [(false, false, 1, 1), (true, false, 11, 1), (false, true, 1, 7), (true, true, 11, 7)];
    for (repeat_x, repeat_y, columns, rows) in cases {
        let mut stage = Stage::new();
        stage.add_layer(texture(1, 0.5, |def| (def.repeat_x, def.repeat_y) = (repeat_x, repeat_y)));
        let list = stage.draw(&CAMERA.with_position(vec2(-10.0, 6.0)));
        assert_eq!(shown(&list), vec![1; columns * rows]);
        let min = vec2(if repeat_x { -101.0 } else { -5.0 }, if repeat_y { -45.0 } else { 3.0 });
        assert_eq!(
            covered(&list),
            Rect::new(min.x, min.y, 16.0 * columns as f32, 16.0 * rows as f32)
        );
    }
}

#[test]
fn tiles_meet_exactly_and_cover_a_turned_view_far_from_the_origin() {
    let mut stage = Stage::new();
    stage.add_layer(texture(0, 0.37, |def| (def.repeat_x, def.repeat_y) = (true, true)));
    for position in [vec2(0.1, -0.7), vec2(65_530.3, 1e6)] {
        let camera = CAMERA.with_position(position).with_zoom(0.13).with_rotation(0.6);
        let (list, view) = (stage.draw(&camera), camera.view().bounds().unwrap());
        assert_eq!(covered(&list).union(view), covered(&list));
        assert!((covered(&list).size() - view.size()).max_element() < 32.0);
        assert!(list.instances().len() > 4096);
        let rows: Vec<_> = list.instances().chunk_by(|a, b| a.origin.y == b.origin.y).collect();
        assert!(rows.iter().all(|row| row.is_sorted_by(|a, b| a.origin + a.x_axis == b.origin)));
        assert!(rows.is_sorted_by(|a, b| a[0].origin + a[0].y_axis == b[0].origin));
    }
}

#[test]
fn a_texture_has_a_scale_a_tint_and_a_blend_mode() {
    let mut stage = Stage::new();
    stage.add_layer(texture(0, 1.0, |def| {
        (def.scale, def.repeat_x) = (vec2(5.0, 2.0), true);
        (def.tint, def.blend) = (Color::hex(0x102030), Blend::Add);
    }));
    let list = stage.draw(&CAMERA);
    let bounds: Vec<_> = list.instances().iter().map(|quad| quad.bounds()).collect();
    assert_eq!(bounds, [Rect::new(-80.0, 0.0, 80.0, 32.0), Rect::new(0.0, 0.0, 80.0, 32.0)]);
    assert_eq!(
        (list.instances()[0].color, list.instances()[0].blend()),
        ([16, 32, 48, 255], Blend::Add)
    );
}

#[test]
fn drift_is_the_same_at_any_step_size_and_follows_the_group() {
    let [long, short] = [1, 600].map(|count| {
        let mut stage = Stage::new();
        let sky = stage.clocks.add_group("sky");
        stage.clocks.set_group_speed(sky, 0.5).unwrap();
        stage.add_layer(texture(0, 0.0, |def| (def.drift, def.group) = (vec2(-3.3, 1.0), sky)));
        stage.steps(count, Time::frames(600 / count as i64, 60));
        on_screen(&mut stage, CAMERA)
    });
    assert_eq!(long, short);
    assert_at(long, vec2(-16.5, 5.0));
}

#[test]
fn drift_is_still_smooth_after_a_month() {
    let mut stage = Stage::new();
    stage.add_layer(texture(0, 0.0, |def| (def.drift, def.repeat_x) = (vec2(-32.0, 0.0), true)));
    stage.step(secs(30.0 * 86_400.0));
    for step in 1..20 {
        stage.step(ms(10));
        assert_at(on_screen(&mut stage, CAMERA), vec2(-80.0 - 0.32 * step as f32, 0.0));
    }
}

#[test]
fn drift_can_be_paused_sped_up_changed_and_sought() {
    let mut stage = Stage::new();
    let fast = stage.clocks.add_group("fast");
    stage.clocks.set_group_speed(fast, 10.0).unwrap();
    let layer = stage.add_layer(texture(0, 0.0, |def| def.drift = vec2(2.0, 0.0)));
    let mut after_a_second = |change: &dyn Fn(&mut tempora_sprite::LayerControl<'_>)| {
        change(&mut stage.layer(layer));
        stage.step(secs(1.0));
        stage.world.get::<&ParallaxLayer>(layer).unwrap().drifted()
    };
    assert_eq!(after_a_second(&|layer| layer.set_speed(3.0).unwrap()), dvec2(6.0, 0.0));
    assert_eq!(after_a_second(&|layer| layer.pause()), dvec2(6.0, 0.0));
    assert_eq!(
        after_a_second(&|layer| layer.edit(|def| def.group = fast).unwrap()),
        dvec2(6.0, 0.0)
    );
    assert_eq!(after_a_second(&|layer| layer.resume()), dvec2(66.0, 0.0));
    assert_eq!(
        after_a_second(&|layer| layer.edit(|def| def.drift = Vec2::Y).unwrap()),
        dvec2(66.0, 30.0)
    );
    assert_eq!(after_a_second(&|layer| layer.seek(secs(5.0)).unwrap()), dvec2(0.0, 35.0));
    assert_eq!(after_a_second(&|layer| layer.restart()), dvec2(0.0, 30.0));
}

#[test]
fn snapping_is_on_for_pixel_perfect_cameras_unless_the_layer_says_otherwise() {
    let cases = [
        (None, false, -0.3),
        (None, true, 0.0),
        (Some(true), false, 0.0),
        (Some(false), true, -0.7),
    ];
    for (snap, pixel_perfect, expected) in cases {
        let mut stage = Stage::new();
        stage.add_layer(texture(0, 0.5, |def| def.snap = snap));
        let camera = CAMERA.with_position(vec2(0.6, 0.0)).with_pixel_perfect(pixel_perfect);
        assert_at(on_screen(&mut stage, camera), vec2(expected, 0.0));
    }
}

#[test]
fn a_snapped_layer_never_moves_backwards_on_screen() {
    for (factor, zoom, width) in
        [(0.5, 1.0, 160), (0.1, 3.0, 481), (0.93, 2.0, 320), (1.2, 1.0, 161)]
    {
        let (mut textured, mut tree) = (Stage::new(), Stage::new());
        textured.add_layer(texture(0, factor, |def| def.drift.x = -1.0));
        tree.tree(LayerDef::tree(factor));
        for stage in [&mut textured, &mut tree] {
            let mut before = f32::INFINITY;
            for step in -100..100 {
                let camera = Camera::new(width, 96).with_zoom(zoom).with_pixel_perfect(true);
                let camera = camera.with_position(vec2(0.3 * step as f32, 0.0));
                stage.step(ms(16));
                let x = camera.world_to_screen(stage.draw(&camera).instances()[0].origin).x;
                assert!((x - x.round()).abs() < 1e-3, "{x} is no whole pixel");
                assert!(x.round() <= before, "factor {factor} went from {before} to {x}");
                before = x.round();
            }
        }
    }
}

#[test]
fn a_snapped_layer_of_factor_one_never_parts_from_the_world() {
    let mut stage = Stage::new();
    stage.add_layer(texture(0, 1.0, |def| def.offset = vec2(4.0, 0.0)));
    for step in -100..100 {
        let camera = CAMERA.with_position(vec2(0.1 * step as f32, 0.0)).with_zoom(3.0);
        assert_at(
            stage.draw(&camera.with_pixel_perfect(true)).instances()[0].origin,
            vec2(4.0, 0.0),
        );
    }
}

#[test]
fn layers_are_behind_or_in_front_of_the_whole_scene_by_depth_and_then_order_added() {
    let mut stage = Stage::new();
    let doomed = stage.world.spawn(());
    stage.add_layer(texture(3, 0.0, |def| (def.set, def.depth) = (LayerSet::InFront, -1e9)));
    stage.add_layer(texture(2, 0.0, |def| def.depth = 1e9));
    stage.add_layer(texture(1, 0.0, |_| {}));
    stage.world.despawn(doomed).unwrap();
    stage.tree(LayerDef::tree(0.0));
    stage.order.spawn(&mut stage.world, (Sprite::new(FrameId(1)).with_depth(-5.0),));
    let emitter = stage.spawn(Transform::IDENTITY, def(|def| def.depth = 5.0));
    stage.emitter(emitter).burst(1).unwrap();
    let list = stage.draw(&CAMERA);
    assert_eq!((shown(&list), list.stats().draw_calls), (vec![1, 0, 2, 1, 0, 3], 1));
}

#[test]
fn the_sprites_of_a_tree_keep_their_places_and_their_own_order() {
    let mut stage = Stage::new();
    let root = stage.world.spawn((Transform::at(vec2(5.0, 0.0)),));
    let trunk = stage.branch(root, 2, vec2(10.0, 0.0), 7.0);
    stage.branch(trunk, 1, vec2(0.0, -8.0), 3.0);
    stage.make_layer(root, LayerDef::tree(0.75));
    let list = stage.draw(&CAMERA.with_position(vec2(40.0, 0.0)));
    let origins: Vec<_> = list.instances().iter().map(|quad| quad.origin).collect();
    assert_eq!((shown(&list), origins), (vec![1, 2], vec![vec2(25.0, -8.0), vec2(25.0, 0.0)]));
    assert_eq!(stage.transform(root).position, vec2(5.0, 0.0));
}

#[test]
fn a_texture_outside_the_view_is_culled_unless_culling_is_off() {
    let mut stage = Stage::new();
    let layer =
        stage.add_layer(texture(0, 1.0, |def| (def.repeat_x, def.offset.y) = (true, 500.0)));
    assert_eq!(counts(&stage.draw(&CAMERA)), (0, 1, 0));
    stage.layer(layer).edit(|def| def.cull = false).unwrap();
    assert_eq!(counts(&stage.draw(&CAMERA)), (10, 0, 0));
}

#[test]
fn a_tree_is_culled_by_its_bounds_which_can_be_measured_again() {
    let mut stage = Stage::new();
    let root = stage.tree(LayerDef::tree(0.5));
    assert_eq!(stage.layer(root).bounds(), Some(Rect::new(0.0, 0.0, 16.0, 16.0)));
    stage.branch(root, 1, vec2(500.0, 0.0), 0.0);
    let camera = CAMERA.with_position(vec2(1000.0, 0.0));
    assert_eq!(counts(&stage.draw(&camera)), (0, 2, 0));

    stage.layer(root).edit(|def| def.cull = false).unwrap();
    assert_eq!(shown(&stage.draw(&camera)), [1]);
    stage.layer(root).edit(|def| def.cull = true).unwrap();
    let measured = stage.parallax.measure(&mut stage.world, &stage.sheets, root);
    assert_eq!(measured, Ok(Some(Rect::new(0.0, 0.0, 516.0, 16.0))));
    assert_eq!(shown(&stage.draw(&camera)), [1]);

    stage.transform(root).position.y = 300.0;
    assert_eq!(shown(&stage.draw(&CAMERA.with_position(vec2(0.0, 600.0)))), [0]);
}

#[test]
fn a_tree_that_is_planted_after_its_layer_is_drawn() {
    let mut stage = Stage::new();
    let root = stage.add_layer(LayerDef::tree(0.0));
    stage.branch(root, 3, Vec2::ZERO, 0.0);
    assert_eq!(shown(&stage.draw(&CAMERA.with_position(vec2(9000.0, 0.0)))), [3]);
}

#[test]
fn hidden_layers_are_not_drawn() {
    let mut stage = Stage::new();
    for layer in [stage.add_layer(texture(1, 0.0, |_| {})), stage.tree(LayerDef::tree(0.0))] {
        stage.layer(layer).edit(|def| def.visible = false).unwrap();
    }
    assert_eq!(stage.draw(&CAMERA).instances(), []);
}

#[test]
fn each_camera_sees_a_layer_in_its_own_place() {
    let mut stage = Stage::new();
    stage.tree(LayerDef::tree(0.25));
    let origin = |x| stage.draw(&CAMERA.with_position(vec2(x, 0.0))).instances()[0].origin.x;
    assert_eq!([100.0, -40.0, 100.0].map(origin), [75.0, -30.0, 75.0]);
}

#[test]
fn layers_that_cannot_be_drawn_are_skipped() {
    let mut stage = Stage::new();
    stage.add_layer(texture(99, 0.5, |_| {}));
    let nowhere = stage.world.spawn((Transform::at(Vec2::NAN),));
    stage.make_layer(nowhere, texture(0, 0.5, |def| (def.repeat_x, def.cull) = (true, false)));
    assert_eq!(counts(&stage.draw(&CAMERA)), (0, 0, 2));

    stage.add_layer(texture(0, 0.5, |def| (def.repeat_x, def.repeat_y) = (true, true)));
    for zoom in [1e-4, 1e-30, 0.0, f32::NAN] {
        assert_eq!(stage.draw(&CAMERA.with_zoom(zoom)).instances(), []);
    }
}

#[test]
fn bad_descriptions_and_wrong_entities_are_refused() {
    type Spoil = fn(&mut LayerDef);
    let cases: [(&str, Spoil); 8] = [
        ("factor", |def| def.factor = f32::NAN),
        ("factor_y", |def| def.factor_y = Some(f32::INFINITY)),
        ("depth", |def| def.depth = f32::NAN),
        ("offset", |def| def.offset.x = f32::NAN),
        ("drift", |def| def.drift.y = f32::INFINITY),
        ("repeat_y", |def| def.repeat_y = true),
        ("scale", |def| def.scale.x = 0.0),
        ("tint", |def| def.tint.g = f32::NAN),
    ];
    let mut stage = Stage::new();
    let layer = stage.add_layer(LayerDef::tree(0.5));
    for (expected, spoil) in cases {
        let error = stage.layer(layer).edit(spoil).unwrap_err();
        assert!(matches!(error, LayerError::Field { field, .. } if field == expected), "{error}");
    }
    assert_eq!(stage.layer(layer).def(), &LayerDef::tree(0.5));
    assert_eq!(stage.layer(layer).seek(ms(-1)), Err(TimeError::Negative.into()));
    assert!(matches!(stage.layer(layer).set_speed(f64::NAN), Err(LayerError::Speed(_))));

    let Stage { parallax, world, clocks, sheets, .. } = &mut stage;
    let plain = world.spawn(());
    assert!(parallax.add(world, clocks, sheets, plain, LayerDef::tree(f32::NAN)).is_err());
    assert_eq!(parallax.control(world, clocks, plain).unwrap_err(), LayerError::NoLayer(plain));
    world.despawn(layer).unwrap();
    let dead = LayerError::NoEntity(layer);
    assert_eq!(parallax.measure(world, sheets, layer).unwrap_err(), dead);
    assert_eq!(parallax.add(world, clocks, sheets, layer, LayerDef::tree(0.5)).unwrap_err(), dead);
}
