//! Small values that can be written in more than one way.

use std::fmt;

use glam::Vec2;
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::{self, SerializeTuple};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tempora_core::{Color, Name, Plays};

use crate::{LoadError, ron};

/// A value whose meaning depends on the field or parameter that it is for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number. For a vector, every axis has it.
    Number(f64),
    /// Two to four numbers, as in `(3, 4)`.
    Vector(Vec<f32>),
    /// A colour in hex, or the name of a frame.
    Text(Name),
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Vec2> for Value {
    fn from(vector: Vec2) -> Self {
        Self::Vector(vector.to_array().into())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(to),
            Self::Number(number) => number.serialize(to),
            Self::Text(text) => text.serialize(to),
            Self::Vector(numbers) => {
                let mut tuple = to.serialize_tuple(numbers.len())?;
                numbers.iter().try_for_each(|number| tuple.serialize_element(number))?;
                tuple.end()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ValueVisitor("a number, numbers in parentheses, text, true or false"))
    }
}

/// Holds what is expected, for messages.
#[derive(Clone, Copy)]
struct ValueVisitor(&'static str);

impl ValueVisitor {
    /// Reads a value, and narrows it to what is expected.
    fn read<'de, T, D: Deserializer<'de>>(
        self,
        from: D,
        narrow: impl FnOnce(Value) -> Option<T>,
    ) -> Result<T, D::Error> {
        let wrong = || de::Error::custom(format_args!("expected {}", self.0));
        narrow(from.deserialize_any(self)?).ok_or_else(wrong)
    }
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Value, S::Error> {
        let numbers = std::iter::from_fn(|| items.next_element().transpose());
        let numbers = numbers.collect::<Result<Vec<f32>, _>>()?;
        match numbers.len() {
            2..=4 => Ok(Value::Vector(numbers)),
            count => Err(de::Error::invalid_length(count, &"two to four numbers")),
        }
    }
}

/// A colour: `"#f80"`, `"#ff8800"` or `"#ff880080"`, or three or four channels from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColorDoc(pub Color);

/// The colour that a value spells, if it spells one.
pub fn color_of(value: &Value) -> Option<Color> {
    match value {
        Value::Text(text) => text.parse().ok(),
        Value::Vector(channels) => match channels[..] {
            [r, g, b] => Some(Color::rgb(r, g, b)),
            [r, g, b, a] => Some(Color::rgba(r, g, b, a)),
            _ => None,
        },
        _ => None,
    }
}

impl Serialize for ColorDoc {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match Color::from_rgba8(self.0.to_rgba8()) == self.0 {
            true => to.collect_str(&self.0),
            false => self.0.to_array().serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for ColorDoc {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ValueVisitor(r##"a colour: "#rgb", "#rrggbb", "#rrggbbaa", or (r, g, b, a) from 0 to 1"##)
            .read(from, |value| color_of(&value).map(Self))
    }
}

/// A scale: `2`, or `(2, 1)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scale {
    /// The same along both axes, even when drawn from a range.
    Uniform(f32),
    /// Along x and y.
    Axes(Vec2),
}

impl Scale {
    /// The scale along x and y.
    pub fn axes(self) -> Vec2 {
        match self {
            Self::Uniform(scale) => Vec2::splat(scale),
            Self::Axes(axes) => axes,
        }
    }
}

impl Serialize for Scale {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Uniform(scale) => scale.serialize(to),
            Self::Axes(axes) => axes.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ValueVisitor("a number, or (x, y)").read(from, |value| match value {
            Value::Number(scale) => Some(Self::Uniform(scale as f32)),
            Value::Vector(axes) if axes.len() == 2 => Some(Self::Axes(Vec2::from_slice(&axes))),
            _ => None,
        })
    }
}

/// A total number of plays: `3`, or `"forever"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaysDoc(pub Plays);

impl Serialize for PlaysDoc {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Plays::Times(count) => count.serialize(to),
            Plays::Forever => "forever".serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for PlaysDoc {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ValueVisitor(r#"a whole number of plays, or "forever""#).read(from, |value| match value {
            Value::Number(count) if f64::from(count as u32) == count => {
                Some(Self(Plays::Times(count as u32)))
            }
            Value::Text(text) if text == "forever" => Some(Self(Plays::Forever)),
            _ => None,
        })
    }
}

/// Any RON value, kept as text for the host's own type to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawRon(String);

impl RawRon {
    /// Keeps a value, on one line and without its comments.
    ///
    /// # Errors
    ///
    /// If `text` is not one RON value.
    pub fn new(text: &str) -> Result<Self, LoadError> {
        ron::parse::<de::IgnoredAny>(text)?;
        Ok(Self(ron::one_line(text)))
    }

    /// The value as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Reads the value as a `T`. As everywhere in a document, `Some` can be left out.
    ///
    /// # Errors
    ///
    /// If it is not a `T`.
    pub fn parse<T: de::DeserializeOwned>(&self) -> Result<T, LoadError> {
        ron::parse(&self.0)
    }
}

impl Serialize for RawRon {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        ::ron::value::RawValue::from_ron(&self.0).map_err(ser::Error::custom)?.serialize(to)
    }
}

impl<'de> Deserialize<'de> for RawRon {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let raw = Box::<::ron::value::RawValue>::deserialize(from)?;
        Ok(Self(ron::one_line(raw.get_ron())))
    }
}
