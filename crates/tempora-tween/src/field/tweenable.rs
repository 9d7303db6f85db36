//! The types that can be tweened as they are, and how each becomes raw bits.

use std::time::Duration;

use glam::{DVec2, DVec3, Quat, Vec2, Vec3, Vec3A, Vec4};
use tempora_core::{Color, FrameId};

use super::value::{Parts, Raw, ValueKind};

/// The part of [`Tweenable`] that is ours to change.
pub trait Packing: Sized {
    /// The bits of one of its [parts](ValueKind::parts).
    fn to_raw(self, part: usize) -> Raw;
    /// The value whose parts have these bits.
    fn from_raw(parts: impl Fn(usize) -> Raw) -> Self;
}

/// A type that can be tweened as it is.
///
/// For a newtype of your own, tween what it wraps: `field!(Health, 0)`. Any other type needs a
/// [`Mapping`](crate::Mapping).
pub trait Tweenable: Packing + Copy + Send + Sync + 'static {
    /// How values of this type mix.
    const KIND: ValueKind;
}

/// The bits of each part of `value`, and then zeros.
#[inline(always)]
pub(crate) fn parts_of<V: Tweenable>(value: V) -> Parts {
    let raw = |part| if part < V::KIND.parts() { value.to_raw(part) } else { Raw::default() };
    [raw(0), raw(1), raw(2)]
}

macro_rules! tweenable {
    ($($type:ty: $kind:ident, |$value:ident, $part:pat_param| $to_raw:expr, |$parts:ident| $from_raw:expr;)*) => {$(
        impl Tweenable for $type {
            const KIND: ValueKind = ValueKind::$kind;
        }

        impl Packing for $type {
            #[inline]
            fn to_raw(self, $part: usize) -> Raw {
                let $value = self;
                $to_raw
            }

            #[inline]
            fn from_raw($parts: impl Fn(usize) -> Raw) -> Self {
                $from_raw
            }
        }
    )*};
}

/// Types that convert to and from an array of this many `f32`s.
macro_rules! floats {
    ($($type:ty: $kind:ident, $len:literal;)*) => {
        tweenable! {$(
            $type: $kind,
            |value, _| Raw::from_floats(&<[f32; $len]>::from(value)),
            |parts| std::array::from_fn::<_, $len, _>(|axis| parts(0).floats()[axis]).into();
        )*}
    };
}

/// Types that convert to and from an array of this many `f64`s, each of which is a part.
macro_rules! doubles {
    ($($type:ty: $kind:ident, $len:literal;)*) => {
        tweenable! {$(
            $type: $kind,
            |value, axis| Raw::from_wide(<[f64; $len]>::from(value)[axis]),
            |parts| std::array::from_fn::<_, $len, _>(|axis| parts(axis).wide()).into();
        )*}
    };
}

macro_rules! integers {
    ($($type:ty),*) => {
        tweenable! {$(
            $type: Integer, |n, _| Raw::from_wide(n as f64), |parts| parts(0).wide() as $type;
        )*}
    };
}

tweenable! {
    f32: F32, |x, _| Raw::from_floats(&[x]), |parts| parts(0).floats()[0];
    f64: F64, |x, _| Raw::from_wide(x), |parts| parts(0).wide();
    Quat: Quat, |q, _| Raw::from_floats(&q.to_array()), |parts| Quat::from_array(parts(0).floats());
    Color: Color, |c, _| Raw::from_floats(&c.to_array()), |parts| Color::from_array(parts(0).floats());
    FrameId: Integer, |frame, _| frame.0.to_raw(0), |parts| FrameId(u32::from_raw(parts));
    bool: Integer, |flag, _| u8::from(flag).to_raw(0), |parts| u8::from_raw(parts) > 0;
    Duration: F64, |time, _| Raw::from_wide(time.as_secs_f64()), |parts| duration(parts(0).wide());
}
integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

floats! {
    Vec2: Vec2, 2;
    Vec3: Vec3, 3;
    Vec3A: Vec3, 3;
    Vec4: Vec4, 4;
    [f32; 1]: F32, 1;
    [f32; 2]: Vec2, 2;
    [f32; 3]: Vec3, 3;
    [f32; 4]: Vec4, 4;
}

doubles! {
    DVec2: DVec2, 2;
    DVec3: DVec3, 3;
    [f64; 2]: DVec2, 2;
    [f64; 3]: DVec3, 3;
}

#[cfg(feature = "mint")]
floats! {
    mint::Vector2<f32>: Vec2, 2;
    mint::Vector3<f32>: Vec3, 3;
    mint::Vector4<f32>: Vec4, 4;
    mint::Point2<f32>: Vec2, 2;
    mint::Point3<f32>: Vec3, 3;
    mint::Quaternion<f32>: Quat, 4;
}

#[cfg(feature = "mint")]
doubles! {
    mint::Vector2<f64>: DVec2, 2;
    mint::Vector3<f64>: DVec3, 3;
    mint::Point2<f64>: DVec2, 2;
    mint::Point3<f64>: DVec3, 3;
}

/// Saturates, as an integer does, since an ease or a spring may overshoot zero.
#[inline]
fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}
