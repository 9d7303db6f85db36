//! Textures that are drawn shrunk.

use std::sync::Arc;

use glam::{Vec2, vec2};
use tempora_core::{FrameId, Rng};
use tempora_sprite::{
    Camera, Filter, Frame, Image, PixelRect, SheetDef, Sprite, Texture, Transform,
};

use crate::support::*;

on_both_renderers!(
    a_shrunk_pattern_is_an_even_grey_wherever_it_is,
    no_neighbour_bleeds_into_a_frame_at_any_scale,
    invisible_texels_lend_no_colour,
    shrinking_moves_nothing_and_fades_from_one_level_to_the_next,
    art_that_is_not_shrunk_looks_as_it_does_without_mipmaps,
);

fn checks(side: u32) -> Image {
    Image::from_fn(side, side, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK }).unwrap()
}

/// A scene with one frame, which is `rect` of `page`.
fn scene_of(page: Image, filter: Filter, rect: PixelRect) -> (Scene, FrameId) {
    let mut scene = Scene::new();
    let page = scene.sheets.add_texture(Texture::new(page).with_filter(filter)).unwrap();
    let sheet = scene.sheets.add_sheet(SheetDef::frames("one", [Frame::new(page, rect)])).unwrap();
    let frame = scene.sheets[sheet].frame(0).unwrap();
    (scene, frame)
}

fn a_shrunk_pattern_is_an_even_grey_wherever_it_is(backend: Backend) {
    let (mut scene, mut canvas, page) = (Scene::new(), backend.canvas(8, 8), Arc::new(checks(64)));
    let frame = scene.sheets.add_image("checks", Texture::new(page.clone())).unwrap();
    let id = scene.sheets.frame(frame).unwrap().texture;
    scene.place(Sprite::new(frame).with_size(Vec2::splat(11.0)), -1.3, -0.6);
    // The image stays the same one, so only the filter tells a renderer to upload again.
    for (filter, is_even) in [(Filter::Linear, false), (Filter::Mipmapped, true)] {
        scene.sheets.replace_texture(id, Texture::new(page.clone()).with_filter(filter)).unwrap();
        let picture = canvas.shoot(&mut scene, Camera::top_left(8, 8));
        let is_grey = |&pixel: &Pixel| distance(pixel, [128, 128, 128, 255]) <= 1;
        assert_eq!(picture.pixels().iter().all(is_grey), is_even, "{filter:?}");
    }
}

fn no_neighbour_bleeds_into_a_frame_at_any_scale(backend: Backend) {
    let (mut canvas, mut rng) = (backend.canvas(64, 64), Rng::new(5));
    for _ in 0..40 {
        let [x, y, width, height] = [(); 4].map(|()| 1 + rng.below(45) as u32);
        let is_inside = |u, v| (x..x + width).contains(&u) && (y..y + height).contains(&v);
        let page = Image::from_fn(91, 97, |u, v| if is_inside(u, v) { RED } else { GREEN });
        let rect = PixelRect::new(x, y, width, height);
        let (mut scene, frame) = scene_of(page.unwrap(), Filter::Mipmapped, rect);
        for _ in 0..60 {
            let place = Transform::at(vec2(rng.unit(), rng.unit()) * 64.0)
                .with_rotation(rng.between(0.0, 6.0))
                .with_scale(vec2(rng.unit(), rng.unit()) * rng.unit());
            scene.spawn(Sprite::new(frame), place);
        }
        let picture = canvas.shoot(&mut scene, Camera::top_left(64, 64));
        assert!(picture.pixels().contains(&RED), "{rect:?}");
        assert!(picture.pixels().iter().all(|pixel| [RED, BLACK].contains(pixel)), "{rect:?}");
    }
}

fn invisible_texels_lend_no_colour(backend: Backend) {
    let page = Image::from_fn(8, 8, |x, _| if x % 2 == 0 { RED } else { [0, 255, 0, 0] }).unwrap();
    let (mut scene, frame) = scene_of(page, Filter::Mipmapped, PixelRect::new(0, 0, 8, 8));
    scene.place(Sprite::new(frame).with_size(Vec2::ONE), 0.0, 0.0);
    assert_close(scene.picture(backend, 1, 1).pixels(), &[[128, 0, 0, 255]]);
}

fn shrinking_moves_nothing_and_fades_from_one_level_to_the_next(backend: Backend) {
    // Every level of a ramp is the same ramp, so red shows where each pixel was sampled. Stripes
    // of green, two texels high, are whole in level 1 and gone in level 2.
    let texel = |x: u32, y: u32| [4 * x as u8, if y % 4 < 2 { 200 } else { 0 }, 0, 255];
    let page = Image::from_fn(64, 8, texel).unwrap();
    let (mut scene, frame) = scene_of(page, Filter::Mipmapped, PixelRect::new(3, 0, 60, 8));
    scene.place(Sprite::new(frame).with_size(vec2(20.0, 4.0)), 0.0, 0.0);
    let expected: Vec<Pixel> = (1..18).map(|x| [4 * (3 + 3 * x + 1), 150, 0, 255]).collect();
    assert_close(&scene.picture(backend, 20, 1).pixels()[1..18], &expected);
}

fn art_that_is_not_shrunk_looks_as_it_does_without_mipmaps(backend: Backend) {
    let [linear, mipmapped] = [Filter::Linear, Filter::Mipmapped].map(|filter| {
        let (mut scene, frame) = scene_of(checks(16), filter, PixelRect::new(3, 1, 9, 10));
        scene.place(Sprite::new(frame), 0.25, 0.5);
        scene.place(Sprite::new(frame).with_size(vec2(20.0, 13.0)), 10.0, 0.0);
        scene.picture(backend, 32, 16)
    });
    assert!(linear == mipmapped);
}
