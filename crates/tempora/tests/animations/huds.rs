use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    CameraMask, DrawList, DrawOrder, Image, Inherit, Instance, LayerDef, LayerSet, PixelRect,
    ScreenSpace, despawn_tree,
};

use crate::step_and_replay;
use crate::trees::{CAMERA, dot, drawn};

const DOT: Sprite = Sprite::new(FrameId(0));
const MAP: CameraMask = CameraMask(0b10);

#[test]
fn a_camera_draws_only_what_shares_a_channel_with_it() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let hero = world.spawn((DOT,));
    world.spawn((DOT, CameraMask::ALL));
    let blip = world.spawn((DOT, MAP));
    world.spawn((DOT, MAP, Parent(hero), Inherit::ALL));
    let mut pings = EmitterDef::new([FrameId(0)]);
    pings.linger = true;
    anim.add_emitter(&mut world, blip, "pings", pings).unwrap().burst(10).unwrap();
    let grid = world.spawn((MAP,));
    anim.add_layer(&mut world, &dot(), grid, LayerDef::texture(FrameId(0), 1.0)).unwrap();
    let minimap = world.spawn((CAMERA.with_mask(MAP).with_screen_scale(2.0),));
    step_and_replay(&mut world, &mut anim, &dot(), ms(10));

    let minimap = *world.get::<&Camera>(minimap).unwrap();
    assert_eq!(minimap, CAMERA.with_mask(MAP).with_screen_scale(2.0));
    let cameras = [CAMERA, minimap, CAMERA.with_mask(CameraMask(0))];
    assert_eq!(cameras.map(|camera| drawn(&mut world, &camera).len()), [2, 14, 0]);
    despawn_tree(&mut world, blip).unwrap();
    assert_eq!(cameras.map(|camera| drawn(&mut world, &camera).len()), [2, 13, 0]);
}

#[test]
fn screen_space_is_above_the_world_wherever_the_camera_looks() {
    let (mut world, mut anim, far) = (World::new(), Animations::new(), vec2(9000.0, 0.0));
    let panel = world.spawn((DOT.with_depth(-5.0), Transform::at(vec2(10.0, 20.0)), ScreenSpace));
    world.spawn((DOT, Transform::at(vec2(5.0, 0.0)), Parent(panel), ScreenSpace));
    anim.add_emitter(&mut world, panel, "stars", EmitterDef::new([FrameId(0)]))
        .unwrap()
        .burst(1)
        .unwrap();
    world.spawn((DOT, Transform::at(far)));
    step_and_replay(&mut world, &mut anim, &dot(), ms(10));

    let camera = CAMERA.with_position(far).with_zoom(3.0).with_rotation(1.0).with_screen_scale(2.0);
    let quads = drawn(&mut world, &camera);
    let found = Vec::from_iter(quads.iter().map(|it| (it.bounds().center(), it.flags)));
    let on_screen = |x| (vec2(x, 40.0), Instance::SCREEN);
    assert_eq!(found, [(far, 0), on_screen(20.0), on_screen(30.0), on_screen(20.0)]);
}

#[test]
fn picking_finds_the_top_sprite_that_shows_at_a_point() {
    let (mut world, mut anim, mut sheets) = (World::new(), Animations::new(), dot());
    let half = Image::from_fn(2, 2, |x, _| [255 * x as u8; 4]).unwrap();
    let right_half = Sprite::new(sheets.add_image("half", half).unwrap());
    let above = world.spawn((right_half.with_depth(1.0),));
    let below = world.spawn((DOT,));
    world.spawn((DOT.with_depth(2.0).with_tint(Color::TRANSPARENT),));
    world.spawn((DOT.with_depth(3.0), MAP));

    let camera = CAMERA.with_viewport(PixelRect::new(100, 0, 40, 40)).with_zoom(10.0);
    let (mut list, mut order) = (DrawList::new(), DrawOrder::new());
    assert_eq!(list.pick(&world, &sheets, Vec2::ZERO), None);
    let mut picks = |world: &mut World| {
        list.extract(world, &mut order, &sheets, &camera, &Serial);
        [105.0, 115.0, 125.0, f32::NAN].map(|x| list.pick(world, &sheets, vec2(x, 20.0)))
    };
    assert_eq!(picks(&mut world), [None, Some(below), Some(above), None]);

    let (fence, mut layer) = (world.spawn((DOT.with_depth(-9.0),)), LayerDef::tree(1.0));
    layer.set = LayerSet::InFront;
    anim.add_layer(&mut world, &sheets, fence, layer).unwrap();
    let button = world.spawn((DOT, Transform::at(vec2(25.0, 20.0)), ScreenSpace));
    assert_eq!(picks(&mut world), [None, Some(fence), Some(button), None]);
}

#[test]
fn picking_all_lists_each_sprite_once_from_the_top_down() {
    let (mut world, sheets, mut list) = (World::new(), dot(), DrawList::new());
    let flashing = world.spawn((DOT.with_depth(1.0), tempora::Flash::new(Color::WHITE, 0.5)));
    let veil = world.spawn((DOT.with_size(Vec2::splat(99.0)), ScreenSpace));
    let below = world.spawn((DOT,));
    world.spawn((DOT, Transform::at(vec2(5.0, 0.0))));
    list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(40, 40), &Serial);
    assert_eq!(list.pick_all(&world, &sheets, Vec2::splat(20.0)), [veil, flashing, below]);
}

#[test]
fn a_burst_can_be_put_on_another_channel() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let burst = anim.spawn_burst(&mut world, EmitterDef::new([FrameId(0)]), 3, Color::WHITE);
    world.insert_one(burst.unwrap(), MAP).unwrap();
    step_and_replay(&mut world, &mut anim, &dot(), ms(10));
    let counts = [CAMERA, CAMERA.with_mask(MAP)].map(|camera| {
        let mut list = DrawList::new();
        list.extract(&mut world, &mut DrawOrder::new(), &dot(), &camera, &Serial);
        list.instances().len()
    });
    assert_eq!(counts, [0, 3]);
}
