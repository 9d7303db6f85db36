use tempora::glam::{ivec2, uvec2};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    DrawList, DrawOrder, Frame, Image, NineSlice, PixelRect, Rect, Rotation, ScreenSpace, SheetDef,
    SliceDef,
};

use crate::sprite_effects::picture;
use crate::step_and_replay;

/// A frame of 5 × 3 letters, whose first column has been trimmed away, stored in this way.
fn panel(rotation: Rotation) -> (Sheets, Sprite) {
    let (stored, mut sheets): (&[&str], _) = (
        match rotation {
            Rotation::Clockwise => &["iea", "jfb", "kgc", "lhd"],
            Rotation::Anticlockwise => &["dhl", "cgk", "bfj", "aei"],
            _ => &["abcd", "efgh", "ijkl"],
        },
        Sheets::new(),
    );
    let size = uvec2(stored[0].len() as u32, stored.len() as u32);
    let texel = |x, y| [stored[y as usize].as_bytes()[x as usize], 0, 0, 255];
    let page = sheets.add_texture(Image::from_fn(size.x, size.y, texel).unwrap()).unwrap();
    let frame = Frame::new(page, PixelRect::of_size(size))
        .with_name("panel")
        .with_rotation(rotation)
        .with_trim(ivec2(1, 0), uvec2(5, 3));
    let slice = SliceDef::new("panel", 0..1, Rect::new(0.0, 0.0, 5.0, 3.0))
        .with_center(Rect::new(2.0, 1.0, 1.0, 1.0));
    sheets.add_sheet(SheetDef::frames("ui", [frame]).with_slices([slice])).unwrap();
    (sheets, Sprite::new(FrameId(0)))
}

/// The rows of a picture 8 pixels square that have any letter.
fn letters(world: &mut World, sheets: &Sheets) -> Vec<String> {
    let image = picture(world, sheets, 8);
    let letter = |pixel: &[u8; 4]| char::from(pixel[0].max(b'.'));
    let rows = image.pixels().chunks(8).map(|row| String::from_iter(row.iter().map(letter)));
    rows.filter(|row| row != "........").collect()
}

#[test]
fn only_the_centre_stretches_however_the_frame_is_packed() {
    for rotation in [Rotation::None, Rotation::Clockwise, Rotation::Anticlockwise] {
        let ((sheets, sprite), mut world, mut anim) =
            (panel(rotation), World::new(), Animations::new());
        let panel = world.spawn((sprite.with_size(vec2(4.0, 2.0)), NineSlice::new("panel")));
        anim.start(&mut world, Tween::to(panel, Sprite::SIZE, vec2(8.0, 4.0), ms(100))).unwrap();
        assert_eq!(letters(&mut world, &sheets), ["...acd..", "...ikl.."]);
        step_and_replay(&mut world, &mut anim, &sheets, ms(100));
        assert_eq!(letters(&mut world, &sheets), [".abbbbcd", ".effffgh", ".effffgh", ".ijjjjkl"]);
    }
}

#[test]
fn a_panel_flips_about_its_pivot_and_falls_back_on_its_frames_own_slice() {
    let ((sheets, sprite), mut world) = (panel(Rotation::None), World::new());
    let sprite = sprite.with_size(vec2(6.0, 3.0)).with_pivot(Vec2::ZERO).with_flips(true, false);
    world.spawn((sprite, Transform::at(vec2(2.0, 0.0)), NineSlice::new("another frame's")));
    assert_eq!(letters(&mut world, &sheets), ["dcbba...", "hgffe...", "lkjji..."]);
}

#[test]
fn borders_that_do_not_fit_shrink_to_the_size() {
    let ((sheets, sprite), mut world) = (panel(Rotation::None), World::new());
    let panel = world.spawn((sprite.with_size(vec2(2.0, 1.0)), NineSlice::new("panel")));
    assert_eq!(tempora::tree_bounds(&world, &sheets, panel), Some(Rect::new(-0.5, -0.5, 1.5, 1.0)));
}

#[test]
fn a_panel_on_screen_is_snapped_as_a_whole() {
    let ((sheets, sprite), mut world) = (panel(Rotation::None), World::new());
    let sprite = sprite.with_size(vec2(101.25, 3.0));
    world.spawn((sprite, Transform::at(vec2(100.0, 50.0)), NineSlice::new("panel"), ScreenSpace));
    for (side, scale, left) in [(400, 1.0, 49.0), (401, 1.0, 49.0), (401, 1.5, 74.0)] {
        let camera = Camera::new(side, side).with_pixel_perfect(true).with_screen_scale(scale);
        let mut list = DrawList::new();
        list.extract(&mut world, &mut DrawOrder::new(), &sheets, &camera, &Serial);
        let [first, middle, last] = [0, 1, 2].map(|index| list.instances()[index].bounds());
        let gaps = [first.min.x - left, middle.min.x - first.max.x, last.min.x - middle.max.x];
        let trimmed = [scale, 0.0, 0.0];
        assert!(gaps.iter().zip(trimmed).all(|(a, b)| (a - b).abs() < 1e-3), "{side}: {gaps:?}");
    }
}
