//! Views, viewports and targets.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use tempora_core::Color;
use tempora_sprite::{
    Blend, Camera, PixelRect, Rect, Region, Sprite, Texture, TextureId, Transform,
};

use crate::support::*;

on_both_renderers!(
    the_picture_follows_position_zoom_and_rotation,
    a_pixel_perfect_camera_keeps_texels_square,
    several_cameras_draw_in_one_frame_each_inside_its_viewport,
    a_camera_that_sees_nothing_leaves_the_background,
    a_sprite_shows_what_a_camera_drew_on_its_target,
    a_target_composes_as_if_its_sprites_were_drawn_directly,
    a_target_is_cleared_once_in_each_frame_that_draws_on_it,
    a_camera_does_not_see_its_own_target,
    a_target_shows_nothing_until_it_is_drawn_on_at_its_present_size,
);

/// Four pixels around the world's origin.
fn corners() -> Scene {
    let mut scene = Scene::new();
    let frame = scene.sheets.add_image("corners", art(&["RG", "BW"])).unwrap();
    scene.spawn(Sprite::new(frame), Transform::IDENTITY);
    scene
}

/// Adds a target of this size, and a sprite that shows it to the camera that is returned.
fn monitor(scene: &mut Scene, width: u32, height: u32) -> (TextureId, Camera) {
    let frame =
        scene.sheets.add_image("monitor", Texture::external(width, height).unwrap()).unwrap();
    scene.spawn(Sprite::new(frame), Transform::at(vec2(100., 0.)));
    (
        scene.sheets.frame(frame).unwrap().texture,
        Camera::new(width, height).with_position(vec2(100., 0.)),
    )
}

fn the_picture_follows_position_zoom_and_rotation(backend: Backend) {
    let (mut scene, mut canvas, camera) = (corners(), backend.canvas(4, 2), Camera::new(4, 2));
    let mut shoot = |camera| letters(&canvas.shoot(&mut scene, camera));
    assert_eq!(shoot(camera), [".RG.", ".BW."]);
    assert_eq!(shoot(camera.with_position(vec2(1., -1.))), ["....", "RG.."]);
    assert_eq!(shoot(camera.with_zoom(2.)), ["RRGG", "BBWW"]);
    assert_eq!(shoot(camera.with_rotation(FRAC_PI_2)), [".GW.", ".RB."]);
}

fn a_pixel_perfect_camera_keeps_texels_square(backend: Backend) {
    let camera =
        Camera::new(6, 4).with_zoom(2.4).with_position(vec2(0.15, -0.2)).with_pixel_perfect(true);
    let image = backend.canvas(6, 4).shoot(&mut corners(), camera);
    assert_eq!(letters(&image), [".RRGG.", ".RRGG.", ".BBWW.", ".BBWW."]);
}

fn several_cameras_draw_in_one_frame_each_inside_its_viewport(backend: Backend) {
    let mut scene = corners();
    let left = scene.extract(Camera::new(2, 2).with_zoom(9.));
    let mut inset = scene.extract(
        Camera::new(0, 0).with_viewport(PixelRect::new(3, 1, 2, 2)).with_position(vec2(-1., -1.)),
    );
    inset.draw_region(
        &scene.sheets,
        &Region::solid(Rect::new(-5., -5., 6., 6.), Color::WHITE).on_screen(),
    );
    let overhanging =
        scene.extract(Camera::new(0, 0).with_viewport(PixelRect::new(6, 2, 4, 4)).with_zoom(2.));
    let image = backend.canvas(7, 3).render(&scene, &[&left, &inset, &overhanging]);
    assert_eq!(letters(&image), ["RG.....", "BW.W...", "....R.R"]);
}

fn a_camera_that_sees_nothing_leaves_the_background(backend: Backend) {
    let (mut scene, mut canvas, camera) = (corners(), backend.canvas(2, 2), Camera::new(2, 2));
    scene.background = Color::from_rgba8(BLUE);
    let off_the_picture = camera.with_viewport(PixelRect::new(50, 0, 2, 2));
    for blind in
        [Camera::new(0, 2), camera.with_zoom(0.), camera.with_position(Vec2::NAN), off_the_picture]
    {
        assert_eq!(letters(&canvas.shoot(&mut scene, blind)), ["BB", "BB"]);
    }
    assert_eq!(letters(&canvas.render(&scene, &[])), ["BB", "BB"]);
}

fn a_sprite_shows_what_a_camera_drew_on_its_target(backend: Backend) {
    let mut scene = corners();
    let (target, viewer) = monitor(&mut scene, 4, 2);
    let (seen, filmed) =
        (scene.extract(viewer), scene.extract(Camera::new(4, 2).with_zoom(2.).with_target(target)));
    let mut canvas = backend.canvas(4, 2);
    assert_eq!(letters(&canvas.render(&scene, &[&seen, &filmed])), ["RRGG", "BBWW"]);
    assert_eq!(letters(&canvas.render(&scene, &[&seen])), ["RRGG", "BBWW"], "it keeps its pixels");
}

fn a_target_composes_as_if_its_sprites_were_drawn_directly(backend: Backend) {
    let mut scene = Scene::new();
    scene.background = Color::rgb(0.2, 0.4, 0.6);
    let glass = Sprite::new(scene.block(1, 1, [250, 120, 0, 128]));
    scene.place(glass, 0., 0.);
    scene.place(glass.with_blend(Blend::Add), 1., 0.);
    let direct = scene.picture(backend, 3, 1);

    let (target, viewer) = monitor(&mut scene, 3, 1);
    let lists = [scene.extract(Camera::top_left(3, 1).with_target(target)), scene.extract(viewer)];
    assert_close(backend.canvas(3, 1).render(&scene, &lists.each_ref()).pixels(), direct.pixels());
}

fn a_target_is_cleared_once_in_each_frame_that_draws_on_it(backend: Backend) {
    let (mut scene, mut canvas) = (corners(), backend.canvas(4, 2));
    let (target, viewer) = monitor(&mut scene, 4, 2);
    let [left, right] = [0, 2].map(|x| {
        scene.extract(
            Camera::new(0, 0).with_viewport(PixelRect::new(x, 0, 2, 2)).with_target(target),
        )
    });
    let seen = scene.extract(viewer);
    assert_eq!(letters(&canvas.render(&scene, &[&left, &right, &seen])), ["RGRG", "BWBW"]);
    assert_eq!(letters(&canvas.render(&scene, &[&right, &seen])), ["..RG", "..BW"]);
}

fn a_camera_does_not_see_its_own_target(backend: Backend) {
    let (mut scene, mut canvas) = (corners(), backend.canvas(2, 2));
    let (target, viewer) = monitor(&mut scene, 2, 2);
    let [filmed, feedback, seen] =
        [Camera::new(2, 2).with_target(target), viewer.with_target(target), viewer]
            .map(|camera| scene.extract(camera));
    assert_eq!(letters(&canvas.render(&scene, &[&filmed, &seen])), ["RG", "BW"]);
    assert_eq!(letters(&canvas.render(&scene, &[&feedback, &seen])), ["..", ".."]);
}

fn a_target_shows_nothing_until_it_is_drawn_on_at_its_present_size(backend: Backend) {
    let (mut scene, mut canvas) = (corners(), backend.canvas(2, 2));
    let (target, viewer) = monitor(&mut scene, 2, 2);
    let [filmed, seen] =
        [Camera::new(2, 2).with_target(target), viewer].map(|camera| scene.extract(camera));
    assert_eq!(letters(&canvas.render(&scene, &[&seen])), ["..", ".."]);
    assert_eq!(letters(&canvas.render(&scene, &[&filmed, &seen])), ["RG", "BW"]);
    scene.sheets.replace_texture(target, Texture::external(8, 8).unwrap()).unwrap();
    assert_eq!(letters(&canvas.render(&scene, &[&seen])), ["..", ".."]);
    assert_eq!(letters(&canvas.render(&scene, &[&filmed, &seen])), ["RG", "BW"]);
}
