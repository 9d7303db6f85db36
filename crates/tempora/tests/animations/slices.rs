use std::f32::consts::FRAC_PI_2;

use tempora::glam::{ivec2, uvec2};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    DrawList, DrawOrder, Frame, Image, Inherit, PixelRect, SheetDef, SliceDef, Socket,
    follow_sockets, world_slice, world_transform,
};

use crate::step_and_replay;

/// Three trimmed frames of 16 × 16 texels. `body` is the kept part of the first two.
fn sheets() -> Sheets {
    let mut sheets = Sheets::new();
    let page = sheets.add_texture(Image::filled(8, 8, [255; 4]).unwrap()).unwrap();
    let frame = Frame::new(page, PixelRect::new(0, 0, 4, 6))
        .with_trim(ivec2(10, 2), uvec2(16, 16))
        .with_density(2.0);
    let body = Rect::new(10.0, 2.0, 4.0, 6.0);
    let slices = [
        SliceDef::new("hand", 1..2, body).with_pivot(vec2(16.0, 0.0)),
        SliceDef::new("body", 0..2, body),
        SliceDef::new("hand", 0..1, body),
    ];
    sheets.add_sheet(SheetDef::frames("hero", vec![frame; 3]).with_slices(slices)).unwrap();
    sheets
}

#[test]
fn a_slice_lies_where_its_texels_are_drawn() {
    let (mut world, sheets, mut list) = (World::new(), sheets(), DrawList::new());
    let cart = world.spawn((Transform::at(vec2(30.0, 5.0)).with_rotation(0.7),));
    let mut sprite =
        Sprite::new(FrameId(1)).with_size(vec2(24.0, 40.0)).with_pivot(vec2(0.25, 1.0));
    (sprite.offset, sprite.flip_x) = (vec2(1.0, -2.0), true);
    let hero = world.spawn((Transform::IDENTITY.with_scale(vec2(2.0, 1.0)), sprite, Parent(cart)));
    list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(999, 999), &Serial);

    let body = world_slice(&world, &sheets, hero, "body").unwrap();
    for (corner, drawn) in body.corners.into_iter().zip(list.instances()[0].corners()) {
        assert!(corner.distance(drawn) < 1e-3, "{corner} and {drawn}");
    }
    assert!(body.contains(body.pivot) && !body.contains(body.bounds().min));
    assert_eq!(world_slice(&world, &sheets, hero, "tail"), None);
    world.get::<&mut Sprite>(hero).unwrap().frame = FrameId(2);
    assert_eq!(world_slice(&world, &sheets, hero, "body"), None);
}

#[test]
fn slices_overlap_only_where_they_share_area() {
    let (mut world, sheets) = (World::new(), sheets());
    let mut body_at = |transform: Transform| {
        let entity = world.spawn((transform, Sprite::new(FrameId(0))));
        world_slice(&world, &sheets, entity, "body").unwrap()
    };
    let body = body_at(Transform::IDENTITY);
    assert!(body.overlaps(&body_at(Transform::at(vec2(1.5, 0.0)))));
    assert!(!body.overlaps(&body_at(Transform::at(vec2(2.0, 0.0)))));
    assert!(!body.overlaps(&body_at(Transform::IDENTITY.with_rotation(FRAC_PI_2))));
}

#[test]
fn a_socket_follows_the_frames_and_the_flip() {
    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), sheets());
    let swing = anim.add_clip(ClipDef::new("swing", (0..3).map(FrameId)).fps(10.0)).unwrap();
    let hero = world.spawn((Sprite::new(FrameId(0)).with_flips(true, false), Animator::new(swing)));
    let sword = world.spawn((Transform::IDENTITY, Parent(hero), Socket::new("hand")));
    let shield =
        world.spawn((Transform::IDENTITY, Parent(hero), Socket::new("hand"), Inherit::ALL));
    for expected in [vec2(-4.0, -4.0), Vec2::ZERO, vec2(-2.0, -1.5)] {
        step_and_replay(&mut world, &mut anim, &sheets, ms(100));
        follow_sockets(&mut world, &sheets);
        let places = [sword, shield].map(|it| world_transform(&world, it).unwrap().translation);
        assert_eq!(places, [expected; 2]);
    }
}
