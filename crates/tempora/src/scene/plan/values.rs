//! Values as files write them, and as fields hold them.

use std::time::Duration;

use glam::{DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec4};
use tempora_assets::document::{Value, Vary};
use tempora_assets::internal::color_of;
use tempora_core::internal::Speed;
use tempora_core::{Color, Time};
use tempora_sprite::{CameraMask, Sprite};
use tempora_tween::internal::holds;
use tempora_tween::{AnyField, Tweenable, ValueKind};

use super::scope::Scope;
use crate::scene::error::{Result, SceneError, require};
use crate::scene::variation::{Numbers, Varied};

/// A value made of floats.
pub(super) trait Finite: Copy {
    fn is_finite(self) -> bool;
}

impl Finite for f32 {
    fn is_finite(self) -> bool {
        self.is_finite()
    }
}

impl Finite for Vec2 {
    fn is_finite(self) -> bool {
        self.is_finite()
    }
}

impl Finite for Color {
    fn is_finite(self) -> bool {
        self.to_array().into_iter().all(f32::is_finite)
    }
}

pub(super) fn finite<T: Finite>(&value: &T) -> Result<T> {
    require(value.is_finite(), "this must be finite, and within the range of 32-bit floats")?;
    Ok(value)
}

pub(super) fn mask(channels: &[u32]) -> Result<CameraMask> {
    channels.iter().try_fold(CameraMask(0), |CameraMask(bits), &channel| {
        require(channel < u32::BITS, format_args!("a channel is from 0 to 31, not {channel}"))?;
        Ok(CameraMask(bits | 1 << channel))
    })
}

pub(super) fn time(vary: &Vary<Time>) -> Result<Varied<Time>> {
    Varied::new(vary, |time| Ok(time.check()?))
}

pub(super) fn speed(vary: &Vary<f64>) -> Result<Varied<f64>> {
    Varied::new(vary, |&speed| Ok(Speed::new(speed).map(|_| speed)?))
}

/// Checks a value against the kind of `field`. Degrees become radians, and frames' names their ids.
pub(super) fn of_field(
    field: AnyField,
    vary: &Vary<Value>,
    scope: &Scope<'_>,
) -> Result<Varied<Numbers>> {
    Varied::new(vary, |value| {
        let numbers = numbers(field, value, scope)?;
        let is_finite = match field.kind() {
            ValueKind::F64 | ValueKind::Integer | ValueKind::DVec2 | ValueKind::DVec3 => {
                numbers.values.is_finite()
            }
            _ => numbers.values.as_vec4().is_finite(),
        };
        require(is_finite, "this must be finite, and within the range of its field")
            .map(|()| numbers)
    })
}

fn numbers(field: AnyField, value: &Value, scope: &Scope<'_>) -> Result<Numbers> {
    let is_rgb = field == Sprite::RGB.into();
    let (width, expected) = match field.kind() {
        _ if is_rgb => (3, r##"a colour with no alpha, such as "#ff8800""##),
        ValueKind::Vec2 => (2, "(x, y), or one number for both"),
        ValueKind::Vec3 => (3, "(x, y, z), or one number for all"),
        ValueKind::DVec2 => (2, r#""(x, y)" in quotes, which keep every digit, or one number"#),
        ValueKind::DVec3 => (3, r#""(x, y, z)" in quotes, which keep every digit, or one number"#),
        ValueKind::Vec4 => (4, "four numbers, or one for all"),
        ValueKind::Quat => (4, "a rotation as (x, y, z, w)"),
        ValueKind::Color => (4, r##"a colour, such as "#ff8800""##),
        _ if holds::<bool>(field) => (1, "true or false"),
        _ if holds::<Duration>(field) => (1, "a number of seconds"),
        ValueKind::Integer => (1, "a number, or the name of a frame"),
        _ => (1, "a number"),
    };
    let wrong = || SceneError::new(format_args!("the field {:?} takes {expected}", field.name()));
    match (field.kind(), value) {
        (kind, _) if kind == ValueKind::Color || is_rgb => {
            let color =
                color_of(value).filter(|color| !is_rgb || color.a == 1.0).ok_or_else(wrong)?;
            Ok(Numbers { values: Vec4::from(color.to_array()).as_dvec4(), varies_as_one: true })
        }
        (_, &Value::Bool(flag)) if holds::<bool>(field) => Ok(Numbers::all(flag.into())),
        _ if holds::<bool>(field) => Err(wrong()),
        (ValueKind::DVec2 | ValueKind::DVec3, Value::Vector(_) | Value::Text(_)) => {
            let mut axes = wide_axes(value).filter(|axes| axes.len() == width).ok_or_else(wrong)?;
            axes.resize(4, 0.0);
            Ok(Numbers { values: DVec4::from_slice(&axes), varies_as_one: false })
        }
        (ValueKind::Integer, Value::Text(frame)) => {
            Ok(Numbers::all(scope.assets.frame(frame)?.0.into()))
        }
        (ValueKind::Quat, Value::Number(_)) => Err(wrong()),
        (_, Value::Number(degrees)) if scope.options.is_angle(field) => {
            Ok(Numbers::all(degrees.to_radians()))
        }
        (_, Value::Number(number)) => Ok(Numbers::all(*number)),
        (_, Value::Vector(axes)) if axes.len() == width => {
            let values =
                std::array::from_fn(|axis| axes.get(axis).map_or(0.0, |&value| value.into()));
            Ok(Numbers { values: DVec4::from_array(values), varies_as_one: false })
        }
        _ => Err(wrong()),
    }
}

/// The axes of a vector of `f64`s. Without quotes a document would have rounded them to `f32`s.
fn wide_axes(value: &Value) -> Option<Vec<f64>> {
    let Value::Text(text) = value else { return None };
    let axes = text.trim().strip_prefix('(')?.strip_suffix(')')?.split(',');
    axes.map(|axis| axis.trim().parse().ok()).collect()
}

/// The type that stands for one [`ValueKind`].
pub(super) trait FromNumbers: Tweenable {
    fn from_numbers(numbers: DVec4) -> Self;
}

macro_rules! from_numbers {
    ($($type:ty: |$numbers:ident| $value:expr;)*) => {$(
        impl FromNumbers for $type {
            fn from_numbers($numbers: DVec4) -> Self {
                $value
            }
        }
    )*};
}

from_numbers! {
    f32: |numbers| numbers.x as f32;
    f64: |numbers| numbers.x;
    i64: |numbers| numbers.x.round() as i64;
    Vec2: |numbers| numbers.truncate().truncate().as_vec2();
    Vec3: |numbers| numbers.truncate().as_vec3();
    DVec2: |numbers| numbers.truncate().truncate();
    DVec3: |numbers| numbers.truncate();
    Vec4: |numbers| numbers.as_vec4();
    Quat: |numbers| Quat::from_vec4(numbers.normalize_or(DVec4::W).as_vec4());
    Color: |numbers| Color::from_array(numbers.as_vec4().to_array());
}
