//! Puts the `ron` crate's errors in the words of someone who writes scenes, not Rust.

use ::ron::error::{Error, Position, SpannedError};
use tempora_core::UnknownName;

use super::salvage::Repair;
use super::structure::{self, BACKSLASH_ADVICE};
use super::tokens::{Token, TokenKind, is_color, tokens};
use crate::document::Version;
use crate::document::vary::HALF_A_RANGE;
use crate::error::{LoadError, quoted};
use crate::{Place, limits};

const TEXT: &str = r#"text in double quotes: a name, or a time with its unit such as "250ms""#;

/// What the `ron` crate calls a word that it does not know.
const UNIT: &str = "a unit value";

/// What is wrong, and how to read on. `offset` finds one of the error's positions in `text`.
pub(super) fn explain(
    text: &str,
    error: &SpannedError,
    offset: impl Fn(Position) -> usize,
) -> (LoadError, Repair) {
    let end = offset(error.span.end);
    if let Some(found) = misuse(text, &error.code, end) {
        return found;
    }
    if let Some(fault) = structure::fault(text, end) {
        return (fault, Repair::None);
    }
    // The span is the last thing that was read. Either that is at fault, or what comes next is.
    let place = match &error.code {
        // The span of a word is the space after it.
        Error::InvalidValueForType { found, .. } if found == UNIT => {
            let before = tokens(&text[..end]).filter(Token::is_code).last();
            before.map_or(end, |word| word.offset)
        }
        Error::Message(_)
        | Error::NoSuchStructField { .. }
        | Error::NoSuchEnumVariant { .. }
        | Error::DuplicateStructField { .. }
        | Error::InvalidValueForType { .. }
        | Error::IntegerOutOfBounds => start_of_token(text, offset(error.span.start)),
        _ => end,
    };
    let last_read = tokens(text).filter(Token::is_code).take_while(|it| it.offset < end).last();
    let after_last = last_read.map_or(0, |token| token.end());
    let repair = match &error.code {
        Error::ExceededRecursionLimit => Repair::None,
        Error::ExpectedComma if after_last <= end => {
            // The comma takes the place of a space, so that what follows keeps its column.
            let space = usize::from(text[after_last..].starts_with(' '));
            Repair::Replace(after_last..after_last + space, ",".into())
        }
        Error::MissingStructField { field: "version", .. } => {
            let is_first =
                last_read.is_none_or(|it| matches!(it.kind, TokenKind::Open | TokenKind::Comma));
            let field = format!(
                "{}version: {}",
                if is_first { "" } else { "," },
                Version::CURRENT.number()
            );
            Repair::Replace(after_last..after_last, field)
        }
        Error::MissingStructField { .. } => Repair::DropBrackets(end),
        Error::Message(message) if message == HALF_A_RANGE => Repair::DropBrackets(end),
        _ => Repair::DropEntry(place),
    };
    (cause(&error.code).at(Place::in_text(text, place)), repair)
}

/// A habit from another language that the parser met at `end`, and has no words of its own for.
fn misuse(text: &str, error: &Error, end: usize) -> Option<(LoadError, Repair)> {
    let is_escape = matches!(error, Error::InvalidEscape(_) | Error::Utf8Error(_));
    // A `#` that seems to touch a string is inside one, after a quote has gone missing.
    let is_apart = |token: &Token<'_>| !text[..token.offset].ends_with('"');
    let hash = tokens(text)
        .find(|token| token.text.starts_with('#') && token.kind != TokenKind::Attribute);
    let escaped = tokens(text).take_while(|it| it.offset < end).last().filter(|_| is_escape);
    let (token, message, with) = match (hash.filter(is_apart), escaped) {
        (_, Some(string)) if string.is_string() && !string.text.contains(r#"\""#) => {
            let message = format!("a single backslash starts an escape; {BACKSLASH_ADVICE}");
            (string, message, Some(string.text.replace('\\', "/")))
        }
        (Some(hash), _) if is_color(&text[hash.offset..]) => {
            (hash, format!("a colour goes in double quotes: \"{}\"", hash.text), None)
        }
        (Some(hash), _) => {
            (hash, "a comment starts with `//`, not `#`".to_owned(), Some(String::new()))
        }
        _ => return None,
    };
    // The parser meets a colour in its turn, and the faults before it must come first.
    if with.is_none() && token.offset > end {
        return None;
    }
    let repair = with.map_or(Repair::DropEntry(token.offset), |with| {
        Repair::Replace(token.offset..token.end(), with)
    });
    Some((LoadError::malformed(message).at(Place::in_text(text, token.offset)), repair))
}

/// The span of a string begins inside its quotes.
fn start_of_token(text: &str, offset: usize) -> usize {
    let around = tokens(text).find(|token| offset < token.offset + token.text.len());
    around.map_or(offset, |token| token.offset.min(offset))
}

pub(super) fn cause(error: &Error) -> LoadError {
    LoadError::malformed(match error {
        Error::ExceededRecursionLimit => {
            return LoadError::over_limit("the nesting", limits::NESTING);
        }
        Error::NoSuchStructField { expected, found, .. } => unknown("field", found, expected),
        Error::NoSuchEnumVariant { expected, found, .. } => unknown("choice", found, expected),
        Error::MissingStructField { field: "version", .. } => {
            format!("the version is missing: begin with `version: {},`", Version::CURRENT.number())
        }
        Error::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
        Error::DuplicateStructField { field, .. } => format!("the field `{field}` is given twice"),
        Error::InvalidValueForType { expected, .. } if expected == "a string" => {
            format!("expected {TEXT}")
        }
        Error::InvalidValueForType { expected, found } => {
            let found = match found.as_str() {
                UNIT => "a word without quotes, or nothing".to_owned(),
                found => found.chars().take(200).collect(),
            };
            format!("expected {}, not {found}", plain_type(expected))
        }
        Error::ExpectedDifferentLength { expected, found } => {
            format!("expected {}, not {found}", plain_type(expected))
        }
        Error::ExpectedString => format!("expected {TEXT}"),
        Error::ExpectedFloat => "expected a number".into(),
        Error::ExpectedInteger => "expected a whole number".into(),
        Error::IntegerOutOfBounds => "this number is out of range".into(),
        Error::ExpectedBoolean => "expected `true` or `false`".into(),
        Error::ExpectedIdentifier => "expected a name without quotes".into(),
        Error::ExpectedStructLike
        | Error::ExpectedNamedStructLike(_)
        | Error::ExpectedDifferentStructName { .. } => "expected `(`".into(),
        Error::ExpectedStructLikeEnd => "expected `)`".into(),
        Error::Eof => "the file ends too soon".into(),
        Error::Message(message) => message.clone(),
        other => {
            let mut message = other.to_string();
            if let Some(first) = message.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            message
        }
    })
}

fn plain_type(expected: &str) -> &str {
    match expected {
        "f32" | "f64" => "a number",
        "u32" | "u64" | "usize" => "a whole number",
        vector if vector.contains("Vec2") || vector.contains("sequence of 2") => "(x, y)",
        other => other,
    }
}

fn unknown(kind: &'static str, found: &str, known: &[&str]) -> String {
    let hint = match (advice(found, known), UnknownName::new(kind, found, known).nearest()) {
        (Some(advice), _) => advice.to_owned(),
        (None, Some(nearest)) => format!("did you mean {nearest:?}?"),
        (None, None) => format!("expected one of {}", known.join(", ")),
    };
    format!("there is no {kind} {}; {hint}", quoted(found))
}

/// What to write for a word that other tools use. The `known` fields tell where it stands.
fn advice(found: &str, known: &[&str]) -> Option<&'static str> {
    let place =
        ["tint", "sprite", "start_color", "keyframes"].into_iter().find(|it| known.contains(it))?;
    Some(match (found, place) {
        ("opacity" | "alpha", "tint") => {
            r##"it is the alpha of the tint, as in `tint: "#ffffff80"`"##
        }
        ("opacity" | "alpha", "sprite") => {
            r##"it is the alpha of the sprite's tint, as in `sprite: (tint: "#ffffff80")`"##
        }
        ("opacity" | "alpha", "start_color") => "it is the alpha of `start_color` and `end_color`",
        ("opacity" | "alpha", "keyframes") => r#"write `field: "alpha"`, and a `to` from 0 to 1"#,
        ("color" | "colour", "tint") => "it is called `tint`",
        ("color" | "colour" | "tint", "sprite") => {
            r##"it is the sprite's, as in `sprite: (tint: "#f80")`"##
        }
        _ => return None,
    })
}
