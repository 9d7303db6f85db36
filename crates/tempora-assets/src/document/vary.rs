//! Values that differ from one copy or particle to the next.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tempora_core::Name;

use super::record::{FieldIndex, Short};

pub(crate) const HALF_A_RANGE: &str = "give both `min` and `max`, or else only `pick`";

/// A value, or a seeded choice of one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Vary<T> {
    /// Always this: `3`.
    One(T),
    /// Drawn evenly from a range: `(min: 1, max: 5)`. Names have no range.
    Between(T, T),
    /// One of a list: `(pick: [1, 2, 5])`. Emitters take no lists.
    Pick(Vec<T>),
}

impl<T> Vary<T> {
    /// The value, if it does not vary.
    pub fn one(&self) -> Option<&T> {
        match self {
            Self::One(value) => Some(value),
            _ => None,
        }
    }
}

impl<T: Default> Default for Vary<T> {
    fn default() -> Self {
        Self::One(T::default())
    }
}

impl<T> From<T> for Vary<T> {
    fn from(value: T) -> Self {
        Self::One(value)
    }
}

impl From<&str> for Vary<Name> {
    fn from(name: &str) -> Self {
        Self::One(name.into())
    }
}

impl<T: Short> Short for Vary<T> {
    fn is_short(&self) -> bool {
        self.one().is_some_and(T::is_short)
    }
}

impl<T: Serialize> Serialize for Vary<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::One(value) => value.serialize(to),
            Self::Between(min, max) => {
                let mut fields = to.serialize_struct("Between", 2)?;
                fields.serialize_field("min", min)?;
                fields.serialize_field("max", max)?;
                fields.end()
            }
            Self::Pick(values) => {
                let mut fields = to.serialize_struct("Pick", 1)?;
                fields.serialize_field("pick", values)?;
                fields.end()
            }
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Vary<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(VaryVisitor(PhantomData))
    }
}

struct VaryVisitor<T>(PhantomData<T>);

/// Hands a kind of plain value on to `T`.
macro_rules! visit_one {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Vary<T>, E> {
            T::deserialize(value.into_deserializer()).map(Vary::One)
        }
    )*};
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for VaryVisitor<T> {
    type Value = Vary<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, (min: …, max: …) or (pick: […])")
    }

    visit_one!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<Vary<T>, S::Error> {
        T::deserialize(SeqAccessDeserializer::new(items)).map(Vary::One)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Vary<T>, M::Error> {
        const FIELDS: &[&str] = &["min", "max", "pick"];
        let (mut min, mut max, mut pick) = (None, None, None);
        while let Some(index) = map.next_key_seed(FieldIndex(FIELDS))? {
            let is_repeated = match FIELDS[index] {
                "min" => min.replace(map.next_value()?).is_some(),
                "max" => max.replace(map.next_value()?).is_some(),
                _ => pick.replace(map.next_value()?).is_some(),
            };
            if is_repeated {
                return Err(de::Error::duplicate_field(FIELDS[index]));
            }
        }
        match (min, max, pick) {
            (Some(min), Some(max), None) => Ok(Vary::Between(min, max)),
            (None, None, Some(values)) => Ok(Vary::Pick(values)),
            _ => Err(de::Error::custom(HALF_A_RANGE)),
        }
    }
}
