use tempora::prelude::*;
use tempora::{DrawList, DrawOrder, Emitters, Image, Inherit, Instance, world_transform};

use crate::step_and_replay;

/// Sheets whose frame 0 is white, and 2 pixels square.
pub(crate) fn dot() -> Sheets {
    let mut sheets = Sheets::new();
    sheets.add_image("dot", Image::filled(2, 2, [255; 4]).unwrap()).unwrap();
    sheets
}

/// The quads of the world, sorted by y. A second frame must give the same.
pub(crate) fn drawn(world: &mut World, camera: &Camera) -> Vec<Instance> {
    let (mut list, mut order, anim) = (DrawList::new(), DrawOrder::new(), Animations::new());
    order.sort_by_y(0.0, true);
    let [first, second] = [(); 2].map(|()| {
        list.extract(world, &mut order, &dot(), camera, anim.executor());
        list.instances().to_vec()
    });
    assert!(first == second);
    first
}

pub(crate) const CAMERA: Camera = Camera::new(999, 999);
const DOT: Sprite = Sprite::new(FrameId(0));

#[test]
fn each_part_passes_down_only_through_links_that_have_it() {
    let mut world = World::new();
    let hero = world.spawn((DOT.with_tint(Color::rgba(1.0, 0.0, 1.0, 0.4)),));
    let arm = world.spawn((Parent(hero), Inherit::ALL));
    world.spawn((DOT.with_tint(Color::rgba(0.0, 1.0, 1.0, 0.5)), Parent(arm), Inherit::ALL));
    let bar = world.spawn((DOT, Parent(hero), Inherit::NONE.with_alpha(true)));
    world.spawn((DOT, Parent(bar), Inherit::ALL));
    step_and_replay(&mut world, &mut Animations::new(), &dot(), ms(1));

    let colors =
        |world: &mut World| Vec::from_iter(drawn(world, &CAMERA).iter().map(|it| it.color));
    let faded = [255, 255, 255, 102];
    assert_eq!(colors(&mut world), [[255, 0, 255, 102], [0, 0, 255, 51], faded, faded]);
    world.get::<&mut Sprite>(hero).unwrap().visible = false;
    assert_eq!(colors(&mut world), [faded, faded]);
}

#[test]
fn a_flip_mirrors_the_child_and_its_descendants() {
    let mut world = World::new();
    let hero = world.spawn((Transform::at(vec2(50.0, 0.0)), DOT.with_flips(true, false)));
    let sword = world.spawn((Transform::at(vec2(10.0, 0.0)), DOT, Parent(hero), Inherit::ALL));
    let gem = world.spawn((Transform::at(vec2(5.0, 1.0)), DOT, Parent(sword)));
    assert_eq!(world_transform(&world, gem).unwrap().translation, vec2(35.0, 1.0));
    let quads =
        Vec::from_iter(drawn(&mut world, &CAMERA).iter().map(|it| (it.origin.x, it.x_axis.x)));
    assert_eq!(quads, [(51.0, -2.0), (41.0, -2.0), (36.0, -2.0)]);
}

#[test]
fn an_emitter_bears_where_an_inherited_flip_puts_it() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let hero = world.spawn((DOT.with_flips(true, false),));
    let muzzle = world.spawn((Transform::at(vec2(10.0, 0.0)), Parent(hero), Inherit::ALL));
    let mut smoke = EmitterDef::new([FrameId(0)]);
    (smoke.rate, smoke.speed) = (100.0, 0.0.into());
    anim.add_emitter(&mut world, muzzle, "smoke", smoke).unwrap().play();
    anim.step(&mut world, ms(35)).unwrap();
    let emitters = world.get::<&Emitters>(muzzle).unwrap();
    let places = Vec::from_iter(emitters.get("smoke").unwrap().particles().map(|it| it.position));
    assert_eq!(places, [vec2(-10.0, 0.0); 3]);
}

#[test]
fn nothing_comes_between_the_sprites_of_a_tree() {
    const TREES: usize = 3000;
    for (depth, pixel_perfect) in [(0.0, false), (0.0, true), (5.0, false)] {
        let mut world = World::new();
        // The tint names the tree and the part, and hundreds of roots share each y.
        let part = |tree: usize, part: u8| {
            let [low, high, ..] = tree.to_le_bytes();
            DOT.with_tint(Color::from_rgba8([high, low, part, 255]))
        };
        let root = |tree| {
            (Transform::at(vec2(0.0, (tree % 7) as f32 * 0.3)), part(tree, 1).with_depth(depth))
        };
        let roots = Vec::from_iter((0..TREES).map(|tree| world.spawn(root(tree))));
        for (number, rise, y) in [(3, 2.0, -40.0), (0, -1.0, 40.0), (2, 0.0, -9.0)] {
            for (tree, &root) in roots.iter().enumerate() {
                let (sprite, inherit) =
                    (part(tree, number).with_depth(depth + rise), Inherit::NONE.with_order(true));
                world.spawn((Transform::at(vec2(0.0, y)), sprite, Parent(root), inherit));
            }
        }
        let mut trees = Vec::from_iter(0..TREES);
        trees.sort_by_key(|tree| if depth == 0.0 { tree % 7 } else { 0 });
        let expected =
            trees.iter().flat_map(|&tree| (0..4).map(move |it| part(tree, it).tint.to_rgba8()));
        let quads = drawn(&mut world, &CAMERA.with_pixel_perfect(pixel_perfect));
        assert!(quads.iter().map(|quad| quad.color).eq(expected), "at depth {depth}");
    }
}

#[test]
fn a_cycle_of_inheriting_parents_is_not_drawn() {
    let mut world = World::new();
    let first = world.spawn((DOT, Inherit::ALL));
    let second = world.spawn((DOT, Inherit::ALL, Parent(first)));
    world.insert_one(first, Parent(second)).unwrap();
    assert_eq!(drawn(&mut world, &CAMERA), []);
}
