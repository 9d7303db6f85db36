//! Draw calls that bind many textures at once.

use tempora_core::{Color, FrameId};
use tempora_sprite::{Camera, DrawCall, Filter, Image, Sprite, Texture};
use tempora_wgpu::wgpu::Limits;
use tempora_wgpu::{CameraBuffers, Offscreen, Renderer};

use crate::support::*;

on_both_renderers!(
    each_texture_of_a_call_keeps_its_own_filter,
    a_texture_that_is_replaced_or_empty_does_not_disturb_the_others_of_its_call,
);

fn color_of(texture: usize) -> Pixel {
    [texture as u8, 255 - texture as u8, 7, 255]
}

/// A row of sprites, of which each covers all but the first pixel of the one before.
fn row(textures: usize, len: usize, texture_at: impl Fn(usize) -> usize) -> (Scene, Vec<Pixel>) {
    let mut scene = Scene::new();
    let frames: Vec<FrameId> = (0..textures).map(|it| scene.block(3, 1, color_of(it))).collect();
    for x in 0..len {
        scene.place(Sprite::new(frames[texture_at(x)]), x as f32, 0.);
    }
    (scene, (0..len).map(|x| color_of(texture_at(x))).collect())
}

#[test]
#[ignore = "needs a GPU adapter"]
fn any_number_of_textures_keep_their_order_within_the_limits_of_webgl2() {
    let (device, queue) = device_with(Limits::downlevel_webgl2_defaults());
    let renderer = Renderer::new(&device, &queue, PLAIN).unwrap();
    let mut offscreen = Offscreen::new(renderer, 160, 1).unwrap();
    for (textures, calls) in [(2, 1), (DrawCall::MAX_TEXTURES, 1), (17, 10), (200, 10)] {
        let (mut scene, expected) = row(textures, 160, |x| x % textures);
        let (list, mut buffers) = (scene.extract(Camera::top_left(160, 1)), CameraBuffers::new());
        offscreen.renderer_mut().prepare(&mut buffers, &list, &scene.sheets).unwrap();
        assert_eq!((buffers.draw_calls(), list.stats().draw_calls), (calls, calls));
        let image = offscreen.render(Color::BLACK, [&list], &scene.sheets).unwrap();
        assert_eq!(image.pixels(), expected, "{textures} textures");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn more_sets_of_textures_than_are_kept_still_draw() {
    let mut canvas = Backend::Gpu(PLAIN).canvas(200, 200);
    let (mut scene, mut rng) = (Scene::new(), tempora_core::Rng::new(1));
    let frames: Vec<FrameId> = (0..200).map(|it| scene.block(1, 1, color_of(it))).collect();
    let mut expected = Vec::new();
    for index in 0..200 * 200 {
        let texture = rng.below(200) as usize;
        scene.place(Sprite::new(frames[texture]), (index % 200) as f32, (index / 200) as f32);
        expected.push(color_of(texture));
    }
    let list = scene.extract(Camera::top_left(200, 200));
    assert!(list.stats().draw_calls > 2048);
    for _ in 0..2 {
        assert!(canvas.render(&scene, &[&list]).pixels() == expected);
    }
}

fn each_texture_of_a_call_keeps_its_own_filter(backend: Backend) {
    let mut scene = Scene::new();
    for (y, filter) in [(0., Filter::Nearest), (1., Filter::Linear)] {
        let texture = Texture::new(art(&["RG"])).with_filter(filter);
        let frame = scene.sheets.add_image("pair", texture).unwrap();
        scene.place(Sprite::new(frame).with_size(glam::vec2(4., 1.)), 0., y);
    }
    assert_eq!(letters(&scene.picture(backend, 4, 2)), ["RRGG", "R??G"]);
}

fn a_texture_that_is_replaced_or_empty_does_not_disturb_the_others_of_its_call(backend: Backend) {
    let (mut scene, mut canvas) = (Scene::new(), backend.canvas(3, 1));
    let empty = scene.sheets.add_image("empty", Texture::external(1, 1).unwrap()).unwrap();
    let frames = [scene.block(1, 1, RED), empty, scene.block(1, 1, GREEN)];
    for (x, frame) in frames.into_iter().enumerate() {
        scene.place(Sprite::new(frame), x as f32, 0.);
    }
    assert_eq!(letters(&canvas.shoot(&mut scene, Camera::top_left(3, 1))), ["R.G"]);

    let green = scene.sheets.frame(frames[2]).unwrap().texture;
    scene.sheets.replace_texture(green, Image::filled(1, 1, BLUE).unwrap()).unwrap();
    assert_eq!(letters(&canvas.shoot(&mut scene, Camera::top_left(3, 1))), ["R.B"]);
}
