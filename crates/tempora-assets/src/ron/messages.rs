//! Puts the `ron` crate's errors in the words of someone who writes scenes, not Rust.

use ::ron::error::{Error, Position, SpannedError};
use tempora_core::UnknownName;

use super::tokens::{Token, TokenKind, tokens};
use crate::document::Version;
use crate::error::{LoadError, quoted};
use crate::{Place, limits};

const TEXT: &str = r#"text in double quotes: a name, or a time with its unit such as "250ms""#;

/// What the `ron` crate calls a word that it does not know.
const UNIT: &str = "a unit value";

/// `offset` finds one of the error's positions in `text`.
pub(super) fn explain(
    text: &str,
    error: &SpannedError,
    offset: impl Fn(Position) -> usize,
) -> LoadError {
    let end = offset(error.span.end);
    let is_cut_short = error.code == Error::Eof || !tokens(&text[end..]).any(|next| next.is_code());
    if is_cut_short && let Some(open) = unclosed(text) {
        let message = format_args!("the file ends before this `{}` is closed", open.text);
        return LoadError::malformed(message).at(Place::in_text(text, open.offset));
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
    cause(&error.code).at(Place::in_text(text, place))
}

/// The span of a string begins inside its quotes.
fn start_of_token(text: &str, offset: usize) -> usize {
    let around = tokens(text).find(|token| offset < token.offset + token.text.len());
    around.map_or(offset, |token| token.offset.min(offset))
}

/// The innermost bracket that is still open at the end of the text.
fn unclosed(text: &str) -> Option<Token<'_>> {
    let mut open = Vec::new();
    for token in tokens(text) {
        match token.kind {
            TokenKind::Open => open.push(token),
            TokenKind::Close => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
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
    let hint = match UnknownName::new(kind, found, known).nearest() {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => format!("expected one of {}", known.join(", ")),
    };
    format!("there is no {kind} {}; {hint}", quoted(found))
}
