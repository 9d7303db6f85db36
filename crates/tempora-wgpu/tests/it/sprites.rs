//! How sprites, regions and text come out.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use tempora_core::{Color, Rng};
use tempora_sprite::{
    Blend, Camera, CrossFade, Filter, PixelRect, Rect, Region, Sprite, Text, Texture, Transform,
    set_parent,
};

use crate::support::*;

on_both_renderers!(
    sprites_are_flipped_sized_turned_and_hidden,
    a_child_is_drawn_with_its_world_transform,
    tints_multiply_and_are_clamped_only_when_drawn,
    alpha_covers_add_brightens_and_multiply_darkens,
    a_transparent_background_comes_back_with_straight_alpha,
    a_fade_draws_both_frames,
    the_filter_is_chosen_per_texture,
    a_replaced_texture_shows_in_the_next_frame,
    textures_are_drawn_in_order_of_depth,
    equal_depths_keep_their_order_when_rows_move,
    quads_that_share_edges_leave_no_gap_and_no_overlap,
    a_transform_that_is_not_finite_is_skipped,
    a_region_is_drawn_without_an_entity,
    text_is_drawn_without_an_entity,
);

fn sprites_are_flipped_sized_turned_and_hidden(backend: Backend) {
    let mut scene = Scene::new();
    let sprite = Sprite::new(scene.sheets.add_image("corners", art(&["RG", "BW"])).unwrap());
    let at = |x| Transform::at(vec2(x, 1.));
    scene.spawn(sprite, at(1.));
    scene.spawn(sprite.with_flips(true, false), at(4.));
    scene.spawn(sprite.with_flips(false, true), at(7.));
    scene.spawn(sprite, at(10.).with_rotation(FRAC_PI_2));
    scene.spawn(sprite.with_size(vec2(4., 2.)), at(14.));
    let hidden = scene.spawn(sprite, at(18.));
    scene.world.get::<&mut Sprite>(hidden).unwrap().visible = false;
    assert_eq!(
        letters(&scene.picture(backend, 19, 2)),
        ["RG.GR.BW.BR.RRGG...", "BW.WB.RG.WG.BBWW..."]
    );
}

fn a_child_is_drawn_with_its_world_transform(backend: Backend) {
    let mut scene = Scene::new();
    let dot = Sprite::new(scene.block(1, 1, RED));
    let parent = scene.world.spawn((Transform::at(vec2(1., 0.)).with_scale(vec2(2., 1.)),));
    let child = scene.place(dot, 1., 0.);
    set_parent(&mut scene.world, child, parent).unwrap();
    assert_eq!(letters(&scene.picture(backend, 6, 1)), ["...RR."]);
}

fn tints_multiply_and_are_clamped_only_when_drawn(backend: Backend) {
    let mut scene = Scene::new();
    let dot = Sprite::new(scene.block(1, 1, [200, 100, 50, 255]));
    scene.place(dot.with_tint(Color::rgb(0.5, 1., 0.)), 0., 0.);
    scene.place(dot.with_tint(Color::rgba(3., -1., 1., 2.)), 1., 0.);
    assert_close(scene.picture(backend, 2, 1).pixels(), &[[100, 100, 0, 255], [200, 0, 50, 255]]);
}

fn alpha_covers_add_brightens_and_multiply_darkens(backend: Backend) {
    let mut scene = Scene::new();
    scene.background = Color::from_rgba8([100, 100, 200, 255]);
    let dot = Sprite::new(scene.block(1, 1, [200, 0, 100, 255]));
    for (x, blend) in [(0., Blend::Alpha), (1., Blend::Add), (2., Blend::Multiply)] {
        scene.place(dot.with_blend(blend), x, 0.);
        scene.place(dot.with_blend(blend).with_tint(Color::WHITE.with_alpha(0.5)), x, 1.);
    }
    let image = scene.picture(backend, 3, 2);
    assert_close(
        &image.pixels()[..3],
        &[[200, 0, 100, 255], [255, 100, 255, 255], [78, 0, 78, 255]],
    );
    assert_close(
        &image.pixels()[3..],
        &[[150, 50, 150, 255], [200, 100, 250, 255], [89, 50, 139, 255]],
    );
}

fn a_transparent_background_comes_back_with_straight_alpha(backend: Backend) {
    let mut scene = Scene::new();
    scene.background = Color::TRANSPARENT;
    let glass = Sprite::new(scene.block(1, 1, [255, 0, 255, 102]));
    scene.place(glass, 0., 0.);
    scene.place(glass.with_blend(Blend::Multiply), 1., 0.);
    assert_close(scene.picture(backend, 2, 1).pixels(), &[[255, 0, 255, 102], [0; 4]]);
}

fn a_fade_draws_both_frames(backend: Backend) {
    let mut scene = Scene::new();
    let mut sprite = Sprite::new(scene.block(1, 1, GREEN));
    sprite.fade = CrossFade { frame: scene.block(1, 1, RED), offset: Vec2::X, weight: 0.25 };
    scene.place(sprite, 0., 0.);
    assert_close(scene.picture(backend, 2, 1).pixels(), &[[0, 64, 0, 255], [191, 0, 0, 255]]);
}

fn the_filter_is_chosen_per_texture(backend: Backend) {
    let mut scene = Scene::new();
    for (y, filter) in [(0., Filter::Nearest), (1., Filter::Linear)] {
        let ramp =
            scene.sheets.add_image("ramp", Texture::new(art(&[".W"])).with_filter(filter)).unwrap();
        scene.place(Sprite::new(ramp).with_size(vec2(4., 1.)), 0., y);
    }
    let greys = [0, 0, 255, 255, 0, 64, 191, 255].map(|grey| [grey, grey, grey, 255]);
    assert_close(scene.picture(backend, 4, 2).pixels(), &greys);
}

fn a_replaced_texture_shows_in_the_next_frame(backend: Backend) {
    let mut canvas = backend.canvas(4, 1);
    let camera = Camera::top_left(4, 1);
    let stretched = |texture: Texture| {
        let mut scene = Scene::new();
        let frame = scene.sheets.add_image("page", texture).unwrap();
        scene.place(Sprite::new(frame).with_size(vec2(4., 1.)), 0., 0.);
        (scene.sheets.frame(frame).unwrap().texture, scene)
    };
    let (id, mut scene) = stretched(art(&["RG"]).into());
    assert_eq!(letters(&canvas.shoot(&mut scene, camera)), ["RRGG"]);
    scene.sheets.replace_texture(id, art(&["BWR"])).unwrap();
    assert_eq!(letters(&canvas.shoot(&mut scene, camera)), ["BBWW"]);
    let smooth = scene.sheets.texture(id).unwrap().clone().with_filter(Filter::Linear);
    scene.sheets.replace_texture(id, smooth).unwrap();
    assert_eq!(letters(&canvas.shoot(&mut scene, camera)), ["B??W"]);

    let (same_id, mut other_scene) = stretched(art(&["GR"]).into());
    assert_eq!(same_id, id);
    assert_eq!(letters(&canvas.shoot(&mut other_scene, camera)), ["GGRR"]);
}

fn textures_are_drawn_in_order_of_depth(backend: Backend) {
    let mut scene = Scene::new();
    let (a, b) = (Sprite::new(scene.block(3, 1, RED)), Sprite::new(scene.block(3, 1, GREEN)));
    scene.place(a.with_depth(2.), 2., 0.);
    scene.place(a.with_depth(0.), 0., 0.);
    scene.place(b.with_depth(1.), 1., 0.);
    assert_eq!(letters(&scene.picture(backend, 5, 1)), ["RGRRR"]);
}

fn equal_depths_keep_their_order_when_rows_move(backend: Backend) {
    let mut scene = Scene::new();
    let (mut canvas, camera) = (backend.canvas(7, 1), Camera::top_left(7, 1));
    let [white, red, ..] = [(0., WHITE), (1., RED), (2., GREEN), (3., BLUE)].map(|(x, color)| {
        let bar = scene.block(4, 1, color);
        scene.place(Sprite::new(bar), x, 0.)
    });
    assert_eq!(letters(&canvas.shoot(&mut scene, camera)), ["WRGBBBB"]);
    scene.world.insert_one(red, "a new component").unwrap();
    assert_eq!(letters(&canvas.shoot(&mut scene, camera)), ["WRGBBBB"]);
    scene.world.despawn(white).unwrap();
    assert_eq!(letters(&canvas.shoot(&mut scene, camera)), [".RGBBBB"]);
}

fn quads_that_share_edges_leave_no_gap_and_no_overlap(backend: Backend) {
    let (mut scene, mut canvas, mut rng) = (Scene::new(), backend.canvas(48, 48), Rng::new(1));
    let tile = Sprite::new(scene.block(4, 4, [100, 100, 100, 255])).with_blend(Blend::Add);
    for index in 0..24 * 24 {
        scene.place(tile, (index % 24 * 4 - 48) as f32, (index / 24 * 4 - 48) as f32);
    }
    let on_pixel_centres = Camera::new(48, 48).with_position(vec2(0.5, 0.5));
    let turned = (0..20).map(|_| {
        on_pixel_centres.with_zoom(rng.between(0.8, 3.)).with_rotation(rng.between(0., 6.))
    });
    for camera in turned.chain([on_pixel_centres]) {
        let image = canvas.shoot(&mut scene, camera);
        assert!(image.pixels().iter().all(|pixel| pixel[0] == 100), "{camera:?}");
    }
}

fn a_transform_that_is_not_finite_is_skipped(backend: Backend) {
    let mut scene = Scene::new();
    let (good, bad) = (Sprite::new(scene.block(1, 1, GREEN)), Sprite::new(scene.block(9, 9, RED)));
    scene.place(good, 1., 0.);
    scene.place(bad, f32::NAN, 0.);
    scene.spawn(bad, Transform::IDENTITY.with_scale(Vec2::INFINITY));
    scene.spawn(bad, Transform::IDENTITY.with_rotation(f32::NAN));
    scene.spawn(bad, Transform::at(vec2(0.5, 0.5)).with_scale(Vec2::ZERO));
    assert_eq!(letters(&scene.picture(backend, 3, 1)), [".G."]);
}

fn a_region_is_drawn_without_an_entity(backend: Backend) {
    let mut scene = Scene::new();
    let page = scene.sheets.add_texture(art(&["BRW", "BBB"])).unwrap();
    let mut list = scene.extract(Camera::top_left(4, 4).with_position(vec2(102., 2.)));
    let region = Region::new(page, PixelRect::new(1, 0, 2, 1), Rect::new(102., 2., 4., 1.));
    list.draw_region(&scene.sheets, &region.with_origin(vec2(2., 0.)).with_rotation(FRAC_PI_2));
    let corner = Region::new(page, PixelRect::new(2, 0, 1, 1), Rect::new(3., 3., 1., 1.));
    list.draw_region(&scene.sheets, &corner.with_tint(Color::rgb(0., 1., 0.)).on_screen());
    let image = backend.canvas(4, 4).render(&scene, &[&list]);
    assert_eq!(letters(&image), [".R..", ".R..", ".W..", ".W.G"]);
}

fn text_is_drawn_without_an_entity(backend: Backend) {
    let mut scene = Scene::new();
    let mut list = scene.extract(Camera::new(11, 7).with_zoom(5.));
    list.draw_text(&Text::new("HT", Vec2::ZERO).with_color(Color::rgb(1., 0., 0.)).on_screen());
    let image = backend.canvas(11, 7).render(&scene, &[&list]);
    let expected = [
        "R...R.RRRRR",
        "R...R...R..",
        "R...R...R..",
        "RRRRR...R..",
        "R...R...R..",
        "R...R...R..",
        "R...R...R..",
    ];
    assert_eq!(letters(&image), expected);
}
