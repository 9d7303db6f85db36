use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Vec2, vec2};
use tempora_core::Rng;
use tempora_sprite::{Camera, Parent, PixelRect, Rect, Sprite, Text, Transform};

use crate::stage::{Stage, assert_near, counts};

#[test]
fn position_zoom_rotation_and_viewport_all_place_the_world() {
    let camera = Camera::new(200, 100).with_position(vec2(1000.0, 500.0));
    let point = vec2(1010.0, 500.0);
    assert_eq!(camera.world_to_screen(point), vec2(110.0, 50.0));
    assert_eq!(camera.with_zoom(3.0).world_to_screen(point), vec2(130.0, 50.0));
    assert_eq!(camera.with_rotation(FRAC_PI_2).world_to_screen(point), vec2(100.0, 40.0));
    let right_half = camera.with_viewport(PixelRect::new(200, 20, 200, 100));
    assert_eq!(right_half.world_to_screen(point), vec2(310.0, 70.0));
    assert_eq!(right_half.view().world_to_viewport().transform_point2(point), vec2(110.0, 50.0));
    assert_eq!(Camera::top_left(201, 100).world_to_screen(point), point);
}

#[test]
fn screen_to_world_undoes_world_to_screen() {
    let mut rng = Rng::new(2);
    for _ in 0..200 {
        let mut point = || vec2(rng.between(-200.0, 200.0), rng.between(-200.0, 200.0));
        let (position, point) = (point(), point());
        let camera = Camera::new(0, 0)
            .with_viewport(PixelRect::new(30, 40, 641, 360))
            .with_position(position)
            .with_zoom(rng.between(0.3, 4.0))
            .with_rotation(rng.between(-7.0, 7.0))
            .with_pixel_perfect(rng.chance(0.5));
        assert_near(camera.screen_to_world(camera.world_to_screen(point)), point);
    }
}

#[test]
fn a_rectangle_is_visible_when_any_of_it_is_in_view() {
    let camera = Camera::new(200, 100).with_zoom(2.0);
    assert_eq!(camera.view().bounds(), Some(Rect::new(-50.0, -25.0, 100.0, 50.0)));
    assert!(camera.is_visible(Rect::new(49.0, 24.0, 10.0, 10.0)));
    assert!(camera.is_visible(Rect::new(-1e6, -1e6, 2e6, 2e6)));
    assert!(camera.is_visible(Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY }));
    assert!(!camera.is_visible(Rect::new(50.0, 0.0, 10.0, 10.0)));
    assert!(!camera.is_visible(Rect::new(0.0, -36.0, 10.0, 10.0)));
    assert!(!camera.is_visible(Rect::new(f32::NAN, 0.0, 10.0, 10.0)));
}

#[test]
fn a_turned_camera_does_not_see_the_corners_of_its_bounds() {
    let camera = Camera::new(100, 100).with_rotation(FRAC_PI_4);
    assert!(camera.is_visible(Rect::around(vec2(68.0, 0.0), Vec2::ONE)));
    assert!(!camera.is_visible(Rect::around(vec2(45.0, 45.0), Vec2::ONE)));
    assert!(!camera.is_visible(Rect::around(vec2(45.0, -45.0), Vec2::ONE)));
}

#[test]
fn a_pixel_perfect_camera_rounds_its_zoom() {
    let zoom = |zoom| Camera::new(100, 100).with_zoom(zoom).with_pixel_perfect(true).view().zoom();
    assert_eq!([2.6, 1.4, 0.9, 0.45, 0.26].map(zoom), [3.0, 1.0, 1.0, 0.5, 0.25]);
}

#[test]
fn a_pixel_perfect_camera_keeps_sprites_on_whole_pixels_and_in_step_with_each_other() {
    let mut stage = Stage::new();
    stage.camera = Camera::new(321, 181).with_zoom(3.0).with_pixel_perfect(true);
    for position in [vec2(-10.45, 0.2), vec2(7.1, -3.5)] {
        stage.spawn(Transform::at(position), Sprite::new(stage.block));
    }
    let mut last = Vec2::INFINITY;
    for step in -20..20 {
        stage.camera.position = Vec2::splat(step as f32 * 0.13);
        let quads: [_; 2] = stage.draw().try_into().unwrap();
        let [a, b] = quads.map(|quad| stage.camera.world_to_screen(quad.origin));
        assert_near(a, a.round());
        assert_near(b - a, vec2(53.0, -11.0));
        assert!(a.round().cmple(last).all(), "it moved backwards");
        last = a.round();
    }
}

#[test]
fn a_degenerate_camera_sees_nothing() {
    let mut stage = Stage::new();
    stage.add(0, 0.0, 0.0);
    let good = stage.camera;
    let zooms = [0.0, -1.0, f32::NAN, f32::INFINITY, 1e-45].map(|zoom| good.with_zoom(zoom));
    let others = [
        Camera::new(0, 100),
        good.with_position(Vec2::NAN),
        good.with_position(Vec2::INFINITY),
        good.with_rotation(f32::NAN),
        good.with_rotation(f32::INFINITY),
    ];
    for camera in zooms.into_iter().chain(others) {
        for pixel_perfect in [false, true] {
            stage.camera = camera.with_pixel_perfect(pixel_perfect);
            stage.draw();
            stage.list.draw_text(&Text::new("x", Vec2::ONE).on_screen());
            assert_eq!(counts(&stage.list).0, 0, "{:?}", stage.camera);
            assert_eq!(stage.camera.view().bounds(), None);
            assert!(
                !stage.camera.is_visible(Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY })
            );
        }
    }
}

/// The screen pixels of the quads' corners, as the camera draws them.
fn corners(stage: &mut Stage) -> Vec<Vec2> {
    let view = stage.camera.view().world_to_viewport();
    let corners = stage.draw().iter().map(|quad| view.transform_point2(quad.origin));
    corners
        .inspect(|corner| assert!(corner.abs_diff_eq(corner.round(), 0.01)))
        .map(Vec2::round)
        .collect()
}

#[test]
fn what_a_pixel_perfect_camera_follows_stands_still_with_its_children() {
    for (side, viewport, zoom) in
        [(16., 64, 1.), (15., 64, 1.), (15., 201, 3.), (16., 201, 3.), (15., 300, 5.)]
    {
        let mut stage = Stage::new();
        let sprite = Sprite::new(stage.block).with_size(Vec2::splat(side));
        let hero = stage.spawn(Transform::IDENTITY, sprite);
        let arm = stage.spawn(Transform::at(vec2(3.3, -0.5)), sprite);
        let sword = stage.spawn(Transform::at(vec2(1.25, 0.7)), sprite);
        stage.world.insert_one(arm, Parent(hero)).unwrap();
        stage.world.insert_one(sword, Parent(arm)).unwrap();
        stage.camera = Camera::new(viewport, viewport).with_zoom(zoom).with_pixel_perfect(true);
        let at_rest = corners(&mut stage);
        assert_eq!(at_rest.len(), 3);
        for step in -100..100 {
            stage.camera.position = vec2(0.3125, 7.1) * step as f32;
            stage.transform(hero).position = stage.camera.position;
            assert_eq!(corners(&mut stage), at_rest, "{side} px, zoom {zoom}, step {step}");
        }
        for step in 0..40 {
            stage.transform(arm).position = vec2(0.11, 0.05) * step as f32;
            let corners = corners(&mut stage);
            assert_eq!(corners[2] - corners[1], at_rest[2] - at_rest[1]);
        }
    }
}

#[test]
fn an_edge_that_lies_on_a_whole_pixel_stays_there() {
    for (side, viewport) in [(15., 64), (16., 64), (15., 65), (16., 65)] {
        let mut stage = Stage::new();
        let sprite = Sprite::new(stage.block).with_size(Vec2::splat(side));
        stage.spawn(Transform::at(Vec2::splat(4. + side / 2.)), sprite);
        stage.camera = Camera::top_left(viewport, viewport).with_pixel_perfect(true);
        assert_eq!(corners(&mut stage), [Vec2::splat(4.)]);
    }
}
