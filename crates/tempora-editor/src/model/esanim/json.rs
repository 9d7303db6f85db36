//! JSON objects that keep their fields in order, and the text of each value as it was written.

use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

#[derive(Clone, Debug, Default)]
pub(super) struct Object(Vec<(String, Node)>);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Node {
    Text(Box<RawValue>),
    Objects(Vec<Object>),
}

impl Object {
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.keys().any(|known| known == key)
    }

    /// A field that has not been set as a list of objects, if it is a `T`.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        match self.0.iter().find(|(known, _)| known == key)? {
            (_, Node::Text(text)) => serde_json::from_str(text.get()).ok(),
            _ => None,
        }
    }

    /// Replaces a field where it is, or adds it at the end.
    pub(super) fn set(&mut self, key: &str, value: impl Serialize) {
        self.put(key, Node::Text(to_raw_value(&value).expect("plain values are always JSON")));
    }

    /// The same, with no `.0` after a whole number.
    pub(super) fn set_number(&mut self, key: &str, number: f64) {
        match number as i64 {
            whole if whole as f64 == number => self.set(key, whole),
            _ => self.set(key, number),
        }
    }

    pub(super) fn set_objects(&mut self, key: &str, objects: Vec<Self>) {
        self.put(key, Node::Objects(objects));
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    fn put(&mut self, key: &str, node: Node) {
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
            self.0.push((key, Node::Text(text)));
        }
        Ok(self)
    }
}

/// UTF-8, or UTF-16 with a byte order mark.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
}

/// The text without comments and trailing commas, and whether it had comments.
pub(super) fn strict(text: &str) -> (String, bool) {
    let (mut kept, mut rest, mut had_comments) = (String::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'"', ..] => string_length(rest),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if matches!(first, '}' | ']') && kept.trim_end().ends_with(',') {
            kept.remove(kept.trim_end().len() - 1);
        }
        match first == '/' && length > 1 {
            true => had_comments = true,
            false => kept.push_str(token),
        }
        rest = after;
    }
    (kept, had_comments)
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 1)
}
