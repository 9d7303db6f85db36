use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::mem::offset_of;

use glam::{UVec2, Vec2, ivec2, uvec2, vec2};
use tempora_core::{Color, FrameId};
use tempora_sprite::{
    Blend, CrossFade, Frame, Image, Instance, PixelRect, Rect, Rotation, SheetDef, Sprite,
    Transform,
};

use crate::stage::{Stage, assert_near, blank};

const STILL: Transform = Transform::IDENTITY;

/// Adds `page`, and the frame that `describe` makes of the whole of it.
fn add_frame(stage: &mut Stage, page: Image, describe: impl FnOnce(Frame) -> Frame) -> FrameId {
    let whole = PixelRect::of_size(page.size());
    let page = stage.sheets.add_texture(page).unwrap();
    let def = SheetDef::frames("", [describe(Frame::new(page, whole))]);
    let sheet = stage.sheets.add_sheet(def).unwrap();
    stage.sheets[sheet].frame(0).unwrap()
}

/// Where the centre of each of a quad's opaque texels is drawn, in eighths of a pixel, by colour.
fn texels(stage: &Stage, quad: &Instance) -> BTreeMap<[u8; 4], [i32; 2]> {
    let image = stage.sheets.texture(quad.texture).unwrap().image().unwrap();
    let source = quad.source();
    let cells = (0..source.height).flat_map(|y| (0..source.width).map(move |x| uvec2(x, y)));
    let drawn = cells.map(|cell| {
        let share = (cell.as_vec2() + 0.5) / source.size().as_vec2();
        let point = quad.origin + share.x * quad.x_axis + share.y * quad.y_axis;
        let color = image.pixel(source.x + cell.x, source.y + cell.y).unwrap();
        (color, (point * 8.0).round().as_ivec2().to_array())
    });
    drawn.filter(|(color, _)| color[3] > 0).collect()
}

#[test]
fn the_components_and_the_instance_have_their_documented_sizes() {
    assert_eq!((size_of::<Transform>(), size_of::<Sprite>(), size_of::<Instance>()), (20, 80, 40));
    let offsets = [
        offset_of!(Instance, origin),
        offset_of!(Instance, x_axis),
        offset_of!(Instance, y_axis),
        offset_of!(Instance, region),
        offset_of!(Instance, color),
        offset_of!(Instance, texture),
        offset_of!(Instance, flags),
    ];
    assert_eq!(offsets, [0, 8, 16, 24, 32, 36, 38]);
}

#[test]
fn a_sprite_takes_its_size_and_pivot_from_its_frame() {
    let mut stage = Stage::new();
    let feet = add_frame(&mut stage, blank(10, 20), |frame| frame.with_pivot(vec2(0.5, 1.0)));
    let at = Transform::at(vec2(100.0, 50.0));
    assert_eq!(stage.quad(at, Sprite::new(feet)).bounds(), Rect::new(95.0, 30.0, 10.0, 20.0));
    assert_eq!(
        stage.quad(at, Sprite::new(stage.block)).bounds(),
        Rect::new(92.0, 42.0, 16.0, 16.0)
    );
}

#[test]
fn a_sprites_own_size_and_pivot_replace_the_frames_axis_by_axis() {
    let mut stage = Stage::new();
    let block = Sprite::new(stage.block);
    let mut bounds = |sprite| stage.quad(STILL, sprite).bounds();
    assert_eq!(bounds(block.with_size(vec2(40.0, 4.0))), Rect::new(-20.0, -2.0, 40.0, 4.0));
    assert_eq!(bounds(block.with_pivot(vec2(0.0, 1.0))), Rect::new(0.0, -16.0, 16.0, 16.0));
    let mixed = block.with_size(Sprite::AUTO.with_x(32.0)).with_pivot(Sprite::AUTO.with_y(0.0));
    assert_eq!(bounds(mixed), Rect::new(-16.0, 0.0, 32.0, 16.0));
}

#[test]
fn a_dense_frame_is_drawn_smaller() {
    let mut stage = Stage::new();
    let dense = add_frame(&mut stage, blank(8, 8), |frame| {
        frame.with_trim(ivec2(4, 0), uvec2(16, 8)).with_density(2.0)
    });
    assert_eq!(stage.quad(STILL, Sprite::new(dense)).bounds(), Rect::new(-2.0, -2.0, 4.0, 4.0));
}

#[test]
fn a_transform_scales_then_turns_clockwise_then_moves() {
    let mut stage = Stage::new();
    let transform =
        Transform::at(vec2(100.0, 0.0)).with_rotation(FRAC_PI_2).with_scale(vec2(2.0, 1.0));
    let corners = stage.quad(transform, Sprite::new(stage.block)).corners();
    assert_eq!(
        corners,
        [vec2(108.0, -16.0), vec2(108.0, 16.0), vec2(92.0, 16.0), vec2(92.0, -16.0)]
    );
}

#[test]
fn a_trimmed_sprite_flips_about_its_pivot() {
    let mut stage = Stage::new();
    let frame =
        add_frame(&mut stage, blank(10, 10), |frame| frame.with_trim(ivec2(4, 4), uvec2(32, 32)));
    for (pivot, plain, flipped) in
        [(16.0, (-12.0, -2.0), (2.0, 12.0)), (8.0, (-4.0, 6.0), (-6.0, 4.0))]
    {
        let sprite = Sprite::new(frame).with_pivot(Vec2::splat(pivot / 32.0));
        let mut spans = |flip_x, flip_y| {
            let Rect { min, max } = stage.quad(STILL, sprite.with_flips(flip_x, flip_y)).bounds();
            [(min.x, max.x), (min.y, max.y)]
        };
        assert_eq!(spans(false, false), [plain, plain]);
        assert_eq!(spans(true, false), [flipped, plain]);
        assert_eq!(spans(false, true), [plain, flipped]);
    }
}

#[test]
fn trimmed_rotated_and_plain_atlases_put_each_texel_in_the_same_place() {
    const OFFSET: UVec2 = uvec2(1, 2);
    const KEPT: UVec2 = uvec2(4, 2);
    const SOURCE: UVec2 = uvec2(8, 8);
    let kept =
        |x: u32, y: u32| if x < KEPT.x && y < KEPT.y { [x as u8, y as u8, 0, 255] } else { [0; 4] };
    let mut stage = Stage::new();

    let whole =
        Image::from_fn(8, 8, |x, y| kept(x.wrapping_sub(OFFSET.x), y.wrapping_sub(OFFSET.y)));
    let plain = add_frame(&mut stage, whole.unwrap(), |frame| frame);
    let packed = [
        (Rotation::None, Image::from_fn(KEPT.x, KEPT.y, kept)),
        (Rotation::Clockwise, Image::from_fn(KEPT.y, KEPT.x, |x, y| kept(y, KEPT.y - 1 - x))),
        (Rotation::Anticlockwise, Image::from_fn(KEPT.y, KEPT.x, |x, y| kept(KEPT.x - 1 - y, x))),
    ]
    .map(|(rotation, page)| {
        add_frame(&mut stage, page.unwrap(), |frame| {
            frame.with_rotation(rotation).with_trim(OFFSET.as_ivec2(), SOURCE)
        })
    });

    let turned = Transform::at(vec2(5.0, 7.0)).with_rotation(FRAC_PI_2).with_scale(vec2(3.0, 2.0));
    let stretched = Sprite::new(plain).with_size(vec2(16.0, 4.0)).with_pivot(vec2(0.25, 1.0));
    for (transform, style) in [(STILL, Sprite::new(plain)), (turned, stretched)] {
        for (flip_x, flip_y) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut draw = |frame| {
                let mut sprite = style.with_flips(flip_x, flip_y);
                sprite.frame = frame;
                let quad = stage.quad(transform, sprite);
                texels(&stage, &quad)
            };
            let expected = draw(plain);
            assert_eq!(expected.len(), 8);
            packed.into_iter().for_each(|frame| assert_eq!(draw(frame), expected));
        }
    }
}

#[test]
fn an_untrimmed_frame_stored_on_its_side_is_drawn_upright() {
    let mut stage = Stage::new();
    let frame =
        add_frame(&mut stage, blank(20, 10), |frame| frame.with_rotation(Rotation::Clockwise));
    assert_eq!(stage.quad(STILL, Sprite::new(frame)).bounds(), Rect::new(-5.0, -10.0, 10.0, 20.0));
}

#[test]
fn a_draw_offset_flips_and_stretches_with_the_picture() {
    let mut stage = Stage::new();
    let mut sprite = Sprite::new(stage.block);
    sprite.offset = vec2(3.0, -1.0);
    let mut center = |sprite| stage.quad(STILL, sprite).bounds().center();
    assert_near(center(sprite), vec2(3.0, -1.0));
    assert_near(center(sprite.with_flips(true, false)), vec2(-3.0, -1.0));
    assert_near(center(sprite.with_size(vec2(32.0, 64.0))), vec2(6.0, -4.0));
}

#[test]
fn a_tint_is_clamped_when_drawn_and_not_in_the_component() {
    let mut stage = Stage::new();
    let tint = Color::rgba(1.3, -0.2, 0.5, 0.25);
    let entity = stage.spawn(STILL, Sprite::new(stage.block).with_tint(tint));
    assert_eq!(stage.draw()[0].color, [255, 0, 128, 64]);
    assert_eq!(stage.sprite(entity).tint, tint);

    stage.sprite(entity).tint = Color::rgba(f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1.0);
    assert_eq!(stage.draw()[0].color, [0, 255, 0, 255]);
}

#[test]
fn a_quad_carries_its_sprites_blend_mode() {
    let mut stage = Stage::new();
    for blend in [Blend::Alpha, Blend::Add, Blend::Multiply] {
        assert_eq!(stage.quad(STILL, Sprite::new(stage.block).with_blend(blend)).blend(), blend);
    }
}

#[test]
fn a_cross_fade_draws_both_frames_with_the_outgoing_one_behind() {
    let mut stage = Stage::new();
    let outgoing = stage.sheets.add_image("outgoing", blank(4, 4)).unwrap();
    stage.add(1, 0.0, 0.0);
    let fading = stage.add(2, 0.0, 0.0);
    stage.add(3, 0.0, 0.0);
    stage.sprite(fading).tint.a = 0.8;
    stage.sprite(fading).fade =
        CrossFade { frame: outgoing, offset: vec2(10.0, 0.0), weight: 0.25 };

    assert_eq!(stage.labels(), [1, 2, 2, 3]);
    let [_, old, new, _] = stage.draw().try_into().unwrap();
    assert_eq!((old.bounds(), old.color[3]), (Rect::new(8.0, -2.0, 4.0, 4.0), 153));
    assert_eq!((new.bounds(), new.color[3]), (Rect::new(-8.0, -8.0, 16.0, 16.0), 51));

    stage.sprite(fading).fade.weight = 1.0;
    assert_eq!(stage.labels(), [1, 2, 3]);
}
