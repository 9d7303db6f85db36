//! How frames come out of a page that they share.

use glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use tempora_core::{Color, FrameId};
use tempora_sprite::{
    Camera, Filter, Frame, Grid, Image, PixelRect, Rotation, SheetDef, Sprite, Texture, Transform,
};

use crate::support::*;

on_both_renderers!(
    a_trimmed_frame_flips_about_its_pivot,
    trimmed_rotated_and_plain_atlases_draw_the_same_pixels,
    a_neighbouring_cell_never_bleeds_in,
    at_three_times_each_texel_is_three_by_three,
    filtered_edges_have_no_dark_fringe,
);

/// A frame that is the whole of `page`.
fn add_frame(scene: &mut Scene, page: Image, describe: impl FnOnce(Frame) -> Frame) -> FrameId {
    let whole = PixelRect::of_size(page.size());
    let frame = describe(Frame::new(scene.sheets.add_texture(page).unwrap(), whole));
    let sheet = scene.sheets.add_sheet(SheetDef::frames("sheet", [frame])).unwrap();
    scene.sheets[sheet].frame(0).unwrap()
}

fn sixteenths() -> impl Iterator<Item = f32> {
    (0..16).map(|step| step as f32 / 16.0)
}

fn a_trimmed_frame_flips_about_its_pivot(backend: Backend) {
    let mut canvas = backend.canvas(32, 1);
    for (pivot, flip, span) in
        [(16., false, -12..-2), (16., true, 2..12), (8., false, -4..6), (8., true, -6..4)]
    {
        let mut scene = Scene::new();
        let kept = Image::filled(10, 32, RED).unwrap();
        let frame = add_frame(&mut scene, kept, |frame| {
            frame.with_trim(ivec2(4, 0), uvec2(32, 32)).with_pivot(vec2(pivot / 32., 0.5))
        });
        scene.spawn(Sprite::new(frame).with_flips(flip, false), Transform::IDENTITY);
        let expected: String =
            (-16..16).map(|x| if span.contains(&x) { 'R' } else { '.' }).collect();
        assert_eq!(letters(&canvas.shoot(&mut scene, Camera::new(32, 1))), [expected]);
    }
}

fn trimmed_rotated_and_plain_atlases_draw_the_same_pixels(backend: Backend) {
    const SOURCE: UVec2 = uvec2(12, 10);
    const CORNER: IVec2 = ivec2(2, 5);
    let kept = Image::from_fn(5, 3, |x, y| [50 + 40 * x as u8, 60 + 70 * y as u8, 9, 255]).unwrap();
    let plain = Image::from_fn(SOURCE.x, SOURCE.y, |x, y| {
        let inside = uvec2(x, y).wrapping_sub(CORNER.as_uvec2());
        kept.pixel(inside.x, inside.y).unwrap_or([0; 4])
    });
    let clockwise = Image::from_fn(3, 5, |x, y| kept.pixel(y, 2 - x).unwrap()).unwrap();
    let anticlockwise = Image::from_fn(3, 5, |x, y| kept.pixel(4 - y, x).unwrap()).unwrap();

    let mut scene = Scene::new();
    let plain = add_frame(&mut scene, plain.unwrap(), |frame| frame);
    let packed = [
        (kept, Rotation::None),
        (clockwise, Rotation::Clockwise),
        (anticlockwise, Rotation::Anticlockwise),
    ]
    .map(|(page, turn)| {
        add_frame(&mut scene, page, |frame| frame.with_rotation(turn).with_trim(CORNER, SOURCE))
    });

    let mut canvas = backend.canvas(40, 40);
    // At a half, the centres of pixels fall on the lines between texels.
    for (scale, offset) in [(1., 0.), (1., 0.5), (2.5, 0.), (3., 0.25), (3., 0.5)] {
        for (flip_x, flip_y) in [(false, false), (true, false), (true, true)] {
            let mut draw = |frame| {
                scene.world.clear();
                let transform = Transform::at(Vec2::splat(offset)).with_scale(Vec2::splat(scale));
                scene.spawn(Sprite::new(frame).with_flips(flip_x, flip_y), transform);
                canvas.shoot(&mut scene, Camera::new(40, 40))
            };
            let expected = draw(plain);
            assert!(expected.pixels().iter().filter(|pixel| **pixel != BLACK).count() >= 15);
            for frame in packed {
                assert!(
                    draw(frame) == expected,
                    "{frame:?} at {scale}× + {offset}, flips {flip_x} {flip_y}"
                );
            }
        }
    }
}

fn a_neighbouring_cell_never_bleeds_in(backend: Backend) {
    let mut canvas = backend.canvas(52, 52);
    let in_middle = |texel| (16..32).contains(&texel);
    let page =
        Image::from_fn(48, 48, |x, y| if in_middle(x) && in_middle(y) { RED } else { GREEN })
            .unwrap();
    for filter in [Filter::Nearest, Filter::Linear] {
        let mut scene = Scene::new();
        let page =
            scene.sheets.add_texture(Texture::new(page.clone()).with_filter(filter)).unwrap();
        let sheet =
            scene.sheets.add_sheet(SheetDef::grid("cells", [page], Grid::new(16, 16))).unwrap();
        let red = Sprite::new(scene.sheets[sheet].cell(1, 1).unwrap());
        for (scale, offset) in [1., 2.5, 3.]
            .into_iter()
            .flat_map(|scale| sixteenths().map(move |offset| (scale, offset)))
        {
            scene.world.clear();
            scene.spawn(red, Transform::at(Vec2::splat(offset)).with_scale(Vec2::splat(scale)));
            let image = canvas.shoot(&mut scene, Camera::new(52, 52));
            let total = |channel: usize| {
                image.pixels().iter().map(|pixel| f32::from(pixel[channel]) / 255.).sum::<f32>()
            };
            assert_eq!(total(1), 0., "green with {filter:?} at {scale}× + {offset}");
            assert!(
                (total(0) - 256. * scale * scale).abs() < 2.,
                "{} red with {filter:?} at {scale}× + {offset}",
                total(0)
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_neighbouring_cell_never_bleeds_in_with_multisampling() {
    a_neighbouring_cell_never_bleeds_in(Backend::Gpu(PLAIN.with_samples(4)));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn multisampling_smooths_edges() {
    let mut scene = Scene::new();
    let block = Sprite::new(scene.block(1, 1, WHITE));
    scene.place(block, 0.5, 0.);
    assert_close(
        scene.picture(Backend::Gpu(PLAIN.with_samples(4)), 2, 1).pixels(),
        &[[128, 128, 128, 255]; 2],
    );
}

fn at_three_times_each_texel_is_three_by_three(backend: Backend) {
    let (mut scene, mut canvas) = (Scene::new(), backend.canvas(50, 50));
    let texels = Image::from_fn(16, 16, |x, y| [x as u8, y as u8, 255, 255]).unwrap();
    let sprite = Sprite::new(scene.sheets.add_image("texels", texels.clone()).unwrap())
        .with_size(vec2(48., 48.));
    for offset in sixteenths() {
        scene.world.clear();
        scene.place(sprite, offset, offset);
        let first = u32::from(offset > 0.5);
        let texel = |pixel: u32| pixel.wrapping_sub(first) / 3;
        let expected =
            Image::from_fn(50, 50, |x, y| texels.pixel(texel(x), texel(y)).unwrap_or(BLACK))
                .unwrap();
        assert!(canvas.shoot(&mut scene, Camera::top_left(50, 50)) == expected, "at {offset}");
    }
}

fn filtered_edges_have_no_dark_fringe(backend: Backend) {
    let mut scene = Scene::new();
    scene.background = Color::WHITE;
    let dot = Image::from_fn(3, 3, |x, y| if (x, y) == (1, 1) { RED } else { [0; 4] }).unwrap();
    let dot = scene.sheets.add_image("dot", Texture::new(dot).with_filter(Filter::Linear)).unwrap();
    scene.place(Sprite::new(dot).with_size(vec2(24., 24.)), 0., 0.);
    let image = scene.picture(backend, 24, 24);
    // Any mix of red and white has full red.
    assert!(image.pixels().iter().all(|pixel| pixel[0] >= 254));
    assert!(image.pixels().iter().filter(|pixel| (50..200).contains(&pixel[1])).count() > 50);
}
