use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{CpuRenderer, Dissolve, DrawList, DrawOrder, Flash, Image, Inherit, Outline};

use crate::trees::{CAMERA, dot, drawn};
use crate::{scene, step_and_replay};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

/// A square picture of the world over blue, which must take one draw call at most.
pub(crate) fn picture(world: &mut World, sheets: &Sheets, side: u32) -> Image {
    let mut list = DrawList::new();
    list.extract(world, &mut DrawOrder::new(), sheets, &Camera::new(side, side), &Serial);
    assert!(list.stats().draw_calls <= 1);
    CpuRenderer::new(side, side).unwrap().render(BLUE, [&list], sheets, &Serial).unwrap()
}

fn count(image: &Image, pixel: [u8; 4]) -> usize {
    image.pixels().iter().filter(|it| **it == pixel).count()
}

#[test]
fn a_flash_mixes_the_colour_and_keeps_the_alpha() {
    let mut sheets = Sheets::new();
    let green = sheets.add_image("green", Image::filled(2, 2, [0, 255, 0, 255]).unwrap()).unwrap();
    for (alpha, amount, expected) in
        [(1.0, 1.0, [255, 0, 0]), (1.0, 0.2, [51, 204, 0]), (0.4, 0.5, [51, 51, 153])]
    {
        let mut world = World::new();
        let sprite = Sprite::new(green).with_tint(Color::WHITE.with_alpha(alpha));
        world.spawn((sprite, Flash::new(RED, amount)));
        let found = picture(&mut world, &sheets, 2).pixels()[0];
        assert!(found.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?}");
    }
}

#[test]
fn an_outline_surrounds_a_sprite_and_never_shows_through_it() {
    let (mut world, _, hero) = scene();
    world.insert_one(hero, Outline::new(RED, 2.0)).unwrap();
    assert_eq!(count(&picture(&mut world, &dot(), 10), [255, 0, 0, 255]), 6 * 6 - 4);

    world.get::<&mut Sprite>(hero).unwrap().tint.a = 0.4;
    let faded = picture(&mut world, &dot(), 10);
    assert_eq!([[102, 0, 153, 255], [102, 102, 255, 255]].map(|it| count(&faded, it)), [32, 4]);

    // The sprite is out of view, and the last column of its outline is not.
    world.insert(hero, (Transform::at(vec2(-7.0, 0.0)), Sprite::new(FrameId(0)))).unwrap();
    assert_eq!(count(&picture(&mut world, &dot(), 10), [255, 0, 0, 255]), 6);
}

#[test]
fn a_dissolve_removes_its_share_and_brings_nothing_back() {
    let (mut world, mut sheets) = (World::new(), Sheets::new());
    let block = sheets.add_image("block", Image::filled(64, 64, [255; 4]).unwrap()).unwrap();
    let hero = world.spawn((Sprite::new(block),));
    let mut before = picture(&mut world, &sheets, 64);
    for amount in [0.25, 0.5, 0.75, 1.0] {
        world.insert_one(hero, Dissolve::new(amount)).unwrap();
        let after = picture(&mut world, &sheets, 64);
        assert!((count(&after, [0, 0, 255, 255]) as f32 / 4096.0 - amount).abs() < 0.03);
        assert!(after.pixels().iter().zip(before.pixels()).all(|(new, old)| new[0] <= old[0]));
        before = after;
    }
    assert_eq!(count(&before, [255; 4]), 0);
}

#[test]
fn effects_at_rest_or_out_of_range_leave_a_plain_quad() {
    let (mut world, _, hero) = scene();
    let plain = drawn(&mut world, &CAMERA);
    for value in [0.0, -3.0, f32::NAN] {
        let effects = (Flash::new(RED, value), Outline::new(RED, value), Dissolve::new(value));
        world.insert(hero, effects).unwrap();
        assert_eq!(drawn(&mut world, &CAMERA), plain);
    }
}

#[test]
fn effects_are_tweened_saved_and_drawn_on_children_that_inherit() {
    let (mut world, mut anim, hero) = scene();
    let effects = (Flash::NONE, Outline::NONE, Dissolve::NONE);
    let sword = world.spawn((Sprite::new(FrameId(0)), Parent(hero), Inherit::ALL));
    for entity in [hero, sword] {
        world.insert(entity, effects).unwrap();
        for field in [Flash::AMOUNT, Outline::WIDTH, Dissolve::AMOUNT] {
            anim.start(&mut world, Tween::to(entity, field, 1.0, secs(1.0))).unwrap();
        }
    }
    step_and_replay(&mut world, &mut anim, &dot(), ms(500));
    let quads = drawn(&mut world, &CAMERA);
    assert_eq!(quads[..3], quads[3..]);
    let half_gone = 64 << 9;
    let flags = Vec::from_iter(quads[..3].iter().map(|quad| quad.flags));
    assert_eq!(flags, [half_gone | 2 << 4, half_gone, half_gone | tempora::Instance::SILHOUETTE]);
}
