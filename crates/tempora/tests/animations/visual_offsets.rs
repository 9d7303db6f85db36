use tempora::prelude::*;
use tempora::{Inherit, VisualOffset, world_transform};

use crate::trees::{CAMERA, drawn};
use crate::{scene, step_and_replay, x_of};

#[test]
fn a_shake_is_drawn_and_never_leaks_into_a_walk() {
    for rate in [10, 30, 60] {
        let (mut world, mut anim, enemy) = scene();
        world.insert_one(enemy, VisualOffset::NONE).unwrap();
        anim.start(
            &mut world,
            Tween::shake(enemy, VisualOffset::POSITION, vec2(8.0, 0.0), ms(900)),
        )
        .unwrap();
        let mut furthest = 0.0_f32;
        for _ in 0..rate {
            world.get::<&mut Transform>(enemy).unwrap().position.x += 60.0 / rate as f32;
            step_and_replay(&mut world, &mut anim, &Sheets::new(), Time::frames(1, rate));
            let shown = drawn(&mut world, &CAMERA)[0].bounds().center().x;
            furthest = furthest.max((shown - x_of(&world, enemy)).abs());
        }
        assert!(x_of(&world, enemy) == 60.0 && furthest > 0.5, "at {rate} Hz");
    }
}

#[test]
fn descendants_are_drawn_with_the_offset_and_placed_without_it() {
    let (mut world, _, hero) = scene();
    let offset = VisualOffset { position: vec2(5.0, 0.0), scale: vec2(2.0, 1.0), rotation: 0.0 };
    world.insert_one(hero, offset).unwrap();
    let child = (Transform::at(vec2(10.0, 0.0)), Sprite::new(FrameId(0)), Parent(hero));
    let [hat, sword] = [child; 2].map(|child| world.spawn(child));
    world.insert(sword, (Inherit::ALL, offset)).unwrap();
    let centres =
        Vec::from_iter(drawn(&mut world, &CAMERA).iter().map(|it| it.bounds().center().x));
    assert_eq!(centres, [5.0, 35.0, 25.0]);
    assert_eq!(world_transform(&world, hat).unwrap().translation.x, 10.0);
}
