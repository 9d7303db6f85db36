//! mint's types are tweened as they are.

use glam::{Quat, Vec3};
use hecs::World;
use mint::{Point2, Point3, Quaternion, Vector2, Vector3, Vector4};
use tempora_core::{Clocks, ms};
use tempora_schedule::Serial;
use tempora_tween::{Tween, Tweenable, Tweens, field};

fn halfway<V: Tweenable>(from: impl Into<V>, to: impl Into<V>) -> V {
    let (mut world, mut clocks, mut tweens) = (World::new(), Clocks::new(), Tweens::new());
    let entity = world.spawn(((from.into(),),));
    let tween = Tween::to(entity, field!((V,), 0), to.into(), ms(100));
    tweens.start(&mut world, &clocks, tween).unwrap();
    clocks.advance(ms(50)).unwrap();
    tweens.step(&mut world, &clocks, &Serial);
    world.get::<&(V,)>(entity).unwrap().0
}

#[test]
fn vectors_and_points_move_in_a_straight_line() {
    assert_eq!(halfway::<Vector2<f32>>([0.0; 2], [2.0, 4.0]), [1.0, 2.0].into());
    assert_eq!(halfway::<Point2<f32>>([0.0; 2], [2.0, 4.0]), [1.0, 2.0].into());
    assert_eq!(halfway::<Vector3<f32>>([0.0; 3], [2.0, 4.0, 6.0]), [1.0, 2.0, 3.0].into());
    assert_eq!(halfway::<Point3<f32>>([0.0; 3], [2.0, 4.0, 6.0]), [1.0, 2.0, 3.0].into());
    assert_eq!(
        halfway::<Vector4<f32>>([0.0; 4], [2.0, 4.0, 6.0, 8.0]),
        [1.0, 2.0, 3.0, 4.0].into()
    );
}

#[test]
fn those_of_f64_keep_their_precision() {
    const FAR: f64 = 1e12;
    assert_eq!(halfway::<Vector2<f64>>([FAR; 2], [FAR + 1.0, FAR]), [FAR + 0.5, FAR].into());
    assert_eq!(
        halfway::<Point3<f64>>([FAR; 3], [FAR, FAR, FAR + 1.0]),
        [FAR, FAR, FAR + 0.5].into()
    );
}

#[test]
fn a_quaternion_turns_along_an_arc() {
    let about_z = |angle| Quat::from_axis_angle(Vec3::Z, angle);
    let turned = halfway::<Quaternion<f32>>(about_z(0.0).to_array(), about_z(2.0).to_array());
    assert!(Quat::from_array(turned.into()).abs_diff_eq(about_z(1.0), 1e-5), "{turned:?}");
}
