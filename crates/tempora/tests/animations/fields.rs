use tempora::TweenError;
use tempora::prelude::*;

use crate::{frame_of, scene};

#[test]
fn every_built_in_field_moves_its_own_place() {
    let (mut world, mut anim, hero) = scene();
    world.insert_one(hero, Camera::new(64, 64)).unwrap();
    let other = world.spawn((Transform::IDENTITY, Sprite::new(FrameId(0))));
    let whole = Tween::to(hero, Transform::POSITION, vec2(2.0, 4.0), ms(100))
        .and_to(Transform::ROTATION, 6.0)
        .and_to(Transform::SCALE, vec2(3.0, 5.0))
        .and_to(Sprite::TINT, Color::TRANSPARENT)
        .and_from_to(Sprite::SIZE, Vec2::ZERO, vec2(8.0, 10.0))
        .and_to(Sprite::DEPTH, 12.0)
        .and_to(Sprite::FRAME, FrameId(14))
        .and_to(Camera::POSITION, vec2(16.0, 18.0))
        .and_to(Camera::ZOOM, 7.0)
        .and_to(Camera::ROTATION, 1.0);
    let parts = Tween::to(other, Transform::X, 2.0, ms(100))
        .and_to(Transform::Y, 4.0)
        .and_to(Transform::SCALE_X, 3.0)
        .and_to(Transform::SCALE_Y, 5.0)
        .and_to(Sprite::ALPHA, 0.0);
    for tween in [whole, parts] {
        anim.start(&mut world, tween).unwrap();
    }
    anim.step(&mut world, ms(50)).unwrap();

    let halfway = Transform::at(vec2(1.0, 2.0)).with_scale(vec2(2.0, 3.0));
    let (transform, sprite, camera) =
        world.query_one_mut::<(&Transform, &Sprite, &Camera)>(hero).unwrap();
    assert_eq!(*transform, halfway.with_rotation(3.0));
    assert_eq!(sprite.tint, Color::rgba(0.5, 0.5, 0.5, 0.5));
    assert_eq!((sprite.size, sprite.depth, sprite.frame), (vec2(4.0, 5.0), 6.0, FrameId(7)));
    assert_eq!((camera.position, camera.zoom, camera.rotation), (vec2(8.0, 9.0), 4.0, 0.5));
    let (transform, sprite) = world.query_one_mut::<(&Transform, &Sprite)>(other).unwrap();
    assert_eq!((*transform, sprite.tint), (halfway, Color::WHITE.with_alpha(0.5)));
}

#[test]
fn alpha_takes_one_scalar_out_of_a_tint() {
    let (mut world, mut anim, hero) = scene();
    anim.start(&mut world, Tween::to(hero, Sprite::TINT, Color::BLACK, ms(100))).unwrap();
    anim.start(&mut world, Tween::to(hero, Sprite::ALPHA, 0.0, ms(200))).unwrap();
    anim.step(&mut world, ms(100)).unwrap();
    assert_eq!(world.get::<&Sprite>(hero).unwrap().tint, Color::BLACK.with_alpha(0.5));
}

#[test]
fn a_frame_tween_loops_frames_for_equal_times() {
    let (mut world, mut anim, hero) = scene();
    let flip = Tween::from_to(hero, Sprite::FRAME, FrameId(2), FrameId(5), ms(300)).forever();
    anim.start(&mut world, flip).unwrap();
    let shown = [(); 8].map(|()| {
        let frame = frame_of(&world, hero);
        anim.step(&mut world, ms(50)).unwrap();
        frame
    });
    assert_eq!(shown, [2, 2, 3, 3, 4, 4, 2, 2]);
}

#[test]
fn a_size_that_was_never_set_is_no_start_value() {
    let (mut world, mut anim, hero) = scene();
    let grow = Tween::to(hero, Sprite::SIZE, vec2(8.0, 8.0), ms(100));
    assert_eq!(anim.start(&mut world, grow.clone()), Err(TweenError::NoStartValue("size")));

    // One that reads its start later cannot be refused, and still arrives.
    anim.start(&mut world, grow.delay(ms(10))).unwrap();
    anim.step(&mut world, ms(110)).unwrap();
    assert_eq!(world.get::<&Sprite>(hero).unwrap().size, vec2(8.0, 8.0));
}

#[test]
fn built_in_fields_are_registered_by_name() {
    let registry = Animations::new().registry().clone();
    assert_eq!(registry.field("scale_x").unwrap().typed(), Some(Transform::SCALE_X));
    assert_eq!(registry.field("positon").unwrap_err().nearest(), Some("position"));
}

#[test]
fn a_flash_of_the_rgb_leaves_a_fade_running() {
    let (mut world, mut anim, hero) = scene();
    anim.start(&mut world, Tween::to(hero, Sprite::ALPHA, 0.0, ms(400))).unwrap();
    anim.start(&mut world, Tween::from(hero, Sprite::RGB, tempora::glam::Vec3::X, ms(200)))
        .unwrap();
    for tint in [Color::rgba(1.0, 0.5, 0.5, 0.75), Color::rgba(1.0, 1.0, 1.0, 0.5)] {
        crate::step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(100));
        assert_eq!(world.get::<&Sprite>(hero).unwrap().tint, tint);
    }
}
