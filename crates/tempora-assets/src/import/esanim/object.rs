//! JSON objects that keep their fields in order, and the text of each value as it was written.

use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

#[derive(Clone, Debug, Default)]
pub(super) struct Object(Vec<(String, JsonValue)>);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum JsonValue {
    Text(Box<RawValue>),
    Objects(Vec<Object>),
}

impl Object {
    pub(super) fn keys_except(&self, known: &[&str]) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str()).filter(|key| !known.contains(key))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(known, _)| known == key)
    }

    /// A field that has not been set as a list of objects, if it is a `T`.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        match self.0.iter().find(|(known, _)| known == key)? {
            (_, JsonValue::Text(text)) => serde_json::from_str(text.get()).ok(),
            _ => None,
        }
    }

    /// Replaces a field where it is, or adds it at the end.
    pub(super) fn set(&mut self, key: &str, value: impl Serialize) {
        self.put(key, JsonValue::Text(to_raw_value(&value).expect("plain values are always JSON")));
    }

    /// The same, with no `.0` after a whole number.
    pub(super) fn set_number(&mut self, key: &str, number: f64) {
        match number as i64 {
            whole if whole as f64 == number => self.set(key, whole),
            _ => self.set(key, number),
        }
    }

    pub(super) fn set_objects(&mut self, key: &str, objects: Vec<Self>) {
        self.put(key, JsonValue::Objects(objects));
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    fn put(&mut self, key: &str, node: JsonValue) {
        match self.0.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = node,
            None => self.0.push((key.to_owned(), node)),
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(key, node)| (key, node)))
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, text)) = map.next_entry()? {
            self.0.push((key, JsonValue::Text(text)));
        }
        Ok(self)
    }
}
