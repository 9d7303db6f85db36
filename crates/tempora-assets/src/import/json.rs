//! JSON as exporters and people write it: with comments, trailing commas, numbers in quotes, and
//! line breaks and tabs inside strings.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer, IgnoredAny, Unexpected, Visitor};

use super::numbers;
use crate::error::{LoadError, Result, quoted};
use crate::{Place, limits};

/// Text that is within the limits on depth and length, with comments and trailing commas blanked.
pub(crate) struct Json<'a> {
    text: &'a str,
    /// Has every byte of `text` in its place, but for the `escapes`.
    strict: Vec<u8>,
    /// Where `text` has a line break or a tab inside a string. Each takes two bytes in `strict`.
    escapes: Vec<usize>,
}

/// Which reader a document is for.
pub(super) enum JsonFormat {
    Atlas,
    Esanim,
}

impl<'a> Json<'a> {
    pub(crate) fn new(text: &'a str) -> Result<Self> {
        let mut strict = text.as_bytes().to_vec();
        // For each open bracket, the commas directly inside it.
        let mut commas = Vec::new();
        let mut last_comma = None;
        let mut escapes = Vec::new();
        let mut at = 0;
        while let Some(&byte) = strict.get(at) {
            let over =
                |what, limit| LoadError::over_limit(what, limit).at(Place::in_text(text, at));
            if let Some(length) = comment_length(text, at) {
                strict[at..at + length].iter_mut().filter(|b| **b != b'\n').for_each(|b| *b = b' ');
                at += length;
                continue;
            }
            match (byte, commas.last_mut()) {
                (b'"', _) => at = closing_quote(&strict, at, &mut escapes),
                (b'{' | b'[', _) => {
                    commas.push(0);
                    if commas.len() > limits::NESTING {
                        return Err(over("the depth of nesting", limits::NESTING));
                    }
                }
                (b'}' | b']', _) => {
                    commas.pop();
                    if let Some(trailing) = last_comma {
                        strict[trailing] = b' ';
                    }
                }
                (b',', Some(count)) => {
                    *count += 1;
                    if *count > limits::FRAMES {
                        return Err(over("the number of entries in this list", limits::FRAMES));
                    }
                }
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                last_comma = (byte == b',').then_some(at);
            }
            at += 1;
        }
        Ok(Self { text, strict: escaped(strict, &escapes), escapes })
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.strict).map_err(|error| {
            let lines = self.strict.split_inclusive(|&byte| byte == b'\n');
            let before = lines.take(error.line().saturating_sub(1)).map(<[u8]>::len).sum::<usize>();
            let in_strict = before + error.column().saturating_sub(1);
            let added =
                self.escapes.iter().enumerate().take_while(|&(nth, at)| at + nth < in_strict);
            let offset = in_strict - added.count();
            if error.is_syntax()
                && let Some(quote) = self.unclosed_string_before(offset)
            {
                let message = "this string has no closing quote on its line";
                return LoadError::malformed(message).at(Place::in_text(self.text, quote));
            }
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let message = if error.is_eof() {
                "the JSON is cut short".to_owned()
            } else if error.is_syntax() {
                format!("{cause}, near {}", quoted(word_at(self.text, offset)))
            } else {
                cause.to_owned()
            };
            LoadError::malformed(message).at(Place::in_text(self.text, offset))
        })
    }

    /// The start of a string that ends just before `offset`, if it ran on past the end of a line.
    fn unclosed_string_before(&self, offset: usize) -> Option<usize> {
        let inside = self.text[..self.text.floor_char_boundary(offset)].strip_suffix('"')?;
        let start = inside.rfind('"')?;
        inside[start..].contains('\n').then_some(start)
    }

    /// Tells the formats apart by the keys of their frames, since every other key is optional.
    pub(super) fn format(&self) -> Result<JsonFormat> {
        #[derive(Deserialize)]
        #[serde(expecting = "a sprite sheet")]
        struct Outline {
            frames: Option<Entries<Keys>>,
            textures: Option<IgnoredAny>,
        }
        #[derive(Deserialize)]
        #[serde(expecting = "a frame")]
        struct Keys {
            frame: Option<IgnoredAny>,
            texture: Option<IgnoredAny>,
            cell: Option<IgnoredAny>,
        }

        let is_clip = |keys: &Keys| keys.frame.is_none() && keys.texture.or(keys.cell).is_some();
        match self.parse()? {
            Outline { frames: None, textures: None } => Err(LoadError::unsupported(
                "this JSON is not a sprite sheet: it has neither `frames` nor `textures`",
            )),
            Outline { frames: Some(frames), .. } if frames.values().any(is_clip) => {
                Ok(JsonFormat::Esanim)
            }
            _ => Ok(JsonFormat::Atlas),
        }
    }
}

/// The length of the comment that starts at byte `at`, if one does.
fn comment_length(text: &str, at: usize) -> Option<usize> {
    let end = match text.as_bytes().get(at..at + 2)? {
        b"//" => "\n",
        b"/*" => "*/",
        _ => return None,
    };
    let body = &text[at + 2..];
    Some(2 + body.find(end).map_or(body.len(), |found| found + end.len()))
}

/// The character at a byte offset, with any letters and digits that follow it.
fn word_at(text: &str, offset: usize) -> &str {
    let rest = &text[text.floor_char_boundary(offset)..];
    let end = rest.char_indices().skip(1).find(|(_, c)| !c.is_alphanumeric());
    &rest[..end.map_or(rest.len(), |(end, _)| end)]
}

/// Finds the end of a string, and adds the places in it that need an escape to `escapes`.
fn closing_quote(bytes: &[u8], opening: usize, escapes: &mut Vec<usize>) -> usize {
    let mut at = opening + 1;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
        // Aseprite writes user data as it was typed.
        if matches!(byte, b'\n' | b'\t') {
            escapes.push(at);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    at
}

fn escaped(bytes: Vec<u8>, escapes: &[usize]) -> Vec<u8> {
    if escapes.is_empty() {
        return bytes;
    }
    let (mut strict, mut copied) = (Vec::with_capacity(bytes.len() + escapes.len()), 0);
    for &at in escapes {
        strict.extend_from_slice(&bytes[copied..at]);
        strict.extend_from_slice(if bytes[at] == b'\n' { br"\n" } else { br"\t" });
        copied = at + 1;
    }
    strict.extend_from_slice(&bytes[copied..]);
    strict
}

/// A finite number.
#[derive(Clone, Copy, Default)]
pub(super) struct Number(pub(super) f64);

/// A whole number that is not negative.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count(pub(super) u32);

/// A whole number that 32 bits hold, but for its sign.
#[derive(Clone, Copy)]
pub(super) struct Integer(pub(super) i64);

/// True or false, in any of the ways that [`numbers::parse_flag`] knows.
#[derive(Clone, Copy, Default)]
pub(super) struct Flag(pub(super) bool);

/// A name. One that is all digits may have lost its quotes.
#[derive(Debug, Default)]
pub(super) struct JsonName(pub(super) String);

/// A value that may be written with or without quotes.
trait Scalar: Sized {
    const EXPECTED: &'static str;

    fn from_text(text: &str) -> Option<Self>;

    fn from_number(number: f64) -> Option<Self> {
        Self::from_text(&number.to_string())
    }
}

impl Scalar for Number {
    const EXPECTED: &'static str = "a number";

    fn from_text(text: &str) -> Option<Self> {
        numbers::parse(text).map(Self)
    }

    fn from_number(number: f64) -> Option<Self> {
        Some(Self(number))
    }
}

impl Scalar for Count {
    const EXPECTED: &'static str = "a whole number that is not negative";

    fn from_text(text: &str) -> Option<Self> {
        Self::from_number(numbers::parse(text)?)
    }

    fn from_number(number: f64) -> Option<Self> {
        (f64::from(number as u32) == number).then_some(Self(number as u32))
    }
}

impl Scalar for Integer {
    const EXPECTED: &'static str = "a whole number";

    fn from_text(text: &str) -> Option<Self> {
        Self::from_number(numbers::parse(text)?)
    }

    fn from_number(number: f64) -> Option<Self> {
        Count::from_number(number.abs()).map(|_| Self(number as i64))
    }
}

impl Scalar for Flag {
    const EXPECTED: &'static str = "true or false";

    fn from_text(text: &str) -> Option<Self> {
        numbers::parse_flag(text).map(Self)
    }
}

impl Scalar for JsonName {
    const EXPECTED: &'static str = "a name";

    fn from_text(text: &str) -> Option<Self> {
        Some(Self(text.to_owned()))
    }
}

struct ScalarVisitor<T>(PhantomData<T>);

impl<T: Scalar> Visitor<'_> for ScalarVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<T, E> {
        T::from_text(if flag { "true" } else { "false" })
            .ok_or_else(|| E::invalid_type(Unexpected::Bool(flag), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        T::from_number(number as f64)
            .ok_or_else(|| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        T::from_number(number as f64)
            .ok_or_else(|| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        T::from_number(number).ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

macro_rules! deserialize_as_scalar {
    ($($scalar:ty),*) => {$(
        impl<'de> Deserialize<'de> for $scalar {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(ScalarVisitor(PhantomData))
            }
        }
    )*};
}
deserialize_as_scalar!(Number, Count, Integer, Flag, JsonName);

/// A list, or a map in document order with its repeated keys kept.
pub(super) struct Entries<T>(pub(super) Vec<(Option<String>, T)>);

impl<T> Entries<T> {
    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, value)| value)
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(value) = list.next_element()? {
            self.0.push((None, value));
        }
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0.push((Some(key), value));
        }
        Ok(self)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a point with `x` and `y`")]
pub(super) struct Point {
    pub(super) x: Number,
    pub(super) y: Number,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a rectangle with `x`, `y`, `w` and `h`")]
pub(super) struct JsonRect {
    x: Number,
    y: Number,
    #[serde(alias = "width")]
    w: Number,
    #[serde(alias = "height")]
    h: Number,
}

impl JsonRect {
    pub(super) fn numbers(self) -> [f64; 4] {
        [self.x.0, self.y.0, self.w.0, self.h.0]
    }
}
