//! Structs as files write them: defaults left out, unknown fields refused, and a short form.
//!
//! Serde's derive would need a pair of functions for every default, and has no short forms.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{
    self, DeserializeSeed, Deserializer, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess,
    Unexpected, Visitor,
};
use serde::ser::{Serialize, SerializeStruct, Serializer};
use tempora_core::{Name, Time};

/// Defines a struct of the document model.
///
/// A field with no `= default` is required. With `or just field`, a bare string or number stands
/// for the struct with only that field set.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident $(or just $short:ident)? {
            $($(#[$field_attribute:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
        }
    ) => {
        $(#[$attribute])*
        $(#[doc = concat!("\n\nA file can give just its `", stringify!($short), "`.")])?
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: record!(@either $($default,)? Default::default(),),)* }
            }
        }

        impl $crate::document::record::Record for $name {
            const FIELDS: &[&str] = &[$(stringify!($field)),*];
            const OPTIONAL: &[bool] = &[$(record!(@given $($default)?)),*];

            fn read_field<'de, D: serde::Deserializer<'de>>(
                &mut self,
                field: &str,
                from: D,
            ) -> Result<(), D::Error> {
                match field {
                    $(stringify!($field) => self.$field = serde::Deserialize::deserialize(from)?,)*
                    _ => unreachable!("{field} is not among `FIELDS`"),
                }
                Ok(())
            }

            fn write_field<S: serde::Serializer>(&self, field: &str, to: S) -> Result<S::Ok, S::Error> {
                match field {
                    $(stringify!($field) => serde::Serialize::serialize(&self.$field, to),)*
                    _ => unreachable!("{field} is not among `FIELDS`"),
                }
            }

            $(
                const SHORT: Option<&str> = Some(stringify!($short));

                fn from_short<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
                    Ok(Self { $short: serde::Deserialize::deserialize(value)?, ..Self::default() })
                }
            )?
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::document::record::read(from)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let default = Self::default();
                $(if $crate::document::record::Short::is_short(&self.$short)
                    && *self == (Self { $short: Clone::clone(&self.$short), ..Self::default() })
                {
                    return self.$short.serialize(to);
                })?
                let is_written = [$(!record!(@given $($default)?) || self.$field != default.$field),*];
                $crate::document::record::write(self, stringify!($name), &is_written, to)
            }
        }
    };
    (@either $first:expr, $($second:expr,)?) => { $first };
    (@given $default:expr) => { true };
    (@given) => { false };
}
pub(super) use record;

/// What [`record!`] tells [`read`] and [`write()`] about a struct.
pub(super) trait Record: Default {
    /// The names of its fields. At most 64, since the reader notes those that it has seen in a `u64`.
    const FIELDS: &[&str];
    /// For each field, whether it has a default.
    const OPTIONAL: &[bool];
    /// The field that a bare value stands for.
    const SHORT: Option<&str> = None;

    fn read_field<'de, D: Deserializer<'de>>(
        &mut self,
        field: &str,
        from: D,
    ) -> Result<(), D::Error>;

    fn write_field<S: Serializer>(&self, field: &str, to: S) -> Result<S::Ok, S::Error>;

    fn from_short<'de, D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("expected fields in parentheses"))
    }
}

/// A field that can stand for its struct.
pub(super) trait Short {
    /// Whether this value is written as one string or number.
    fn is_short(&self) -> bool {
        true
    }
}

impl Short for Name {}
impl Short for String {}
impl Short for Time {}
impl Short for u32 {}
impl Short for f32 {}

impl<T: Short> Short for Option<T> {
    fn is_short(&self) -> bool {
        self.as_ref().is_some_and(T::is_short)
    }
}

pub(super) fn read<'de, R: Record, D: Deserializer<'de>>(from: D) -> Result<R, D::Error> {
    let visitor = RecordVisitor(PhantomData);
    match R::SHORT {
        Some(_) => from.deserialize_any(visitor),
        // With no name, so that the names of Rust types are no part of the format.
        None => from.deserialize_struct("", R::FIELDS, visitor),
    }
}

/// Writes the fields for which `is_written` is true.
pub(super) fn write<R: Record, S: Serializer>(
    record: &R,
    name: &'static str,
    is_written: &[bool],
    to: S,
) -> Result<S::Ok, S::Error> {
    let written = R::FIELDS.iter().zip(is_written).filter(|(_, is_written)| **is_written);
    let mut fields = to.serialize_struct(name, written.clone().count())?;
    for (field, _) in written {
        fields.serialize_field(field, &FieldOf(record, field))?;
    }
    fields.end()
}

/// One field of a record, by name. The `ron` crate's code for a field is large, and this has it
/// compiled once for each record instead of once for each type of field.
struct FieldOf<R>(R, &'static str);

impl<R: Record> Serialize for FieldOf<&R> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.write_field(self.1, to)
    }
}

impl<'de, R: Record> DeserializeSeed<'de> for FieldOf<&mut R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.read_field(self.1, from)
    }
}

struct RecordVisitor<R>(PhantomData<R>);

impl<'de, R: Record> Visitor<'de> for RecordVisitor<R> {
    type Value = R;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fields in parentheses")?;
        R::SHORT.map_or(Ok(()), |short| write!(f, ", or just the `{short}`"))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<R, E> {
        R::from_short(AsSome(text.into_deserializer()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<R, E> {
        R::from_short(AsSome(number.into_deserializer()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<R, E> {
        R::from_short(AsSome(number.into_deserializer()))
    }

    /// Empty parentheses.
    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<R, S::Error> {
        match items.next_element::<IgnoredAny>()? {
            None => self.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>())),
            Some(_) => Err(de::Error::invalid_type(Unexpected::Other("a list"), &self)),
        }
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<R, M::Error> {
        let (mut record, mut seen) = (R::default(), 0_u64);
        while let Some(index) = map.next_key_seed(FieldIndex(R::FIELDS))? {
            if seen >> index & 1 == 1 {
                return Err(de::Error::duplicate_field(R::FIELDS[index]));
            }
            seen |= 1 << index;
            map.next_value_seed(FieldOf(&mut record, R::FIELDS[index]))?;
        }
        match first_missing(R::OPTIONAL, seen) {
            Some(index) => Err(de::Error::missing_field(R::FIELDS[index])),
            None => Ok(record),
        }
    }
}

/// The first required field whose bit is not set in `seen`.
fn first_missing(optional: &[bool], seen: u64) -> Option<usize> {
    (0..optional.len()).find(|&index| !optional[index] && seen >> index & 1 == 0)
}

/// Reads the name of a field as its place among these.
pub(super) struct FieldIndex(pub(super) &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldIndex {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldIndex {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.0.iter().position(|&field| field == name).ok_or_else(|| E::unknown_field(name, self.0))
    }
}

/// A value that an `Option` reads as `Some`.
struct AsSome<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for AsSome<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_some(self.0)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
