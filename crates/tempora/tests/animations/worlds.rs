//! Choosing entities' ids, and moving from one world to the next.

use std::sync::Arc;

use tempora::prelude::*;

use crate::{scene, x_of};

#[test]
fn a_host_that_chooses_ids_keeps_its_tweens() {
    let (mut world, mut anim, hero) = scene();
    anim.set_cancel_on_clear(false);
    anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(100))).unwrap();
    let mut server = World::new();
    for entity in (0..10).map(|_| server.spawn(())).skip(1) {
        world.spawn_at(entity, (Transform::IDENTITY,));
    }
    anim.step(&mut world, ms(50)).unwrap();
    assert_eq!(x_of(&world, hero), 50.0);
}

#[test]
fn leaving_a_world_drops_tweens_and_closures_and_frees_the_engine_for_another() {
    let (mut world, mut anim, hero) = scene();
    let slide = anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(100))).unwrap();
    let captured = Arc::new(());
    let held = Arc::clone(&captured);
    anim.on(&mut world, slide, move |_, _, _| drop(Arc::clone(&held)));
    anim.step(&mut world, ms(25)).unwrap();
    anim.leave_world(&mut world);
    assert_eq!((world.len(), Arc::strong_count(&captured)), (1, 1));

    let (mut next, _, same_id) = scene();
    anim.start(&mut next, Tween::to(same_id, Transform::Y, 100.0, ms(100))).unwrap();
    anim.step(&mut next, ms(50)).unwrap();
    assert_eq!(next.get::<&Transform>(same_id).unwrap().position, vec2(0.0, 50.0));
    assert_eq!(x_of(&world, hero), 25.0);
}
