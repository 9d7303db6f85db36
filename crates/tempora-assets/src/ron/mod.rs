//! Documents to and from RON text. The `ron` crate parses; this adds limits, places and layout.
//!
//! Reading checks the version and size from the `tokens` alone, parses a `padded` copy, and has
//! `messages` explain any error. `locate` finds a value's line for errors that come later. Writing
//! passes the crate's compact text through `layout`, and reads it back to be sure. `structure` finds
//! a missing quote or bracket, and `salvage` reads on past faults for a check. `patch` writes an edit
//! into a file's own text.

mod layout;
mod locate;
mod messages;
mod padded;
mod patch;
mod salvage;
mod structure;
mod tokens;

use ::ron::Options;
use ::ron::error::Position;
use ::ron::extensions::Extensions;
use serde::de::DeserializeOwned;

pub(crate) use self::layout::one_line;
pub use self::locate::FieldPath;
use self::padded::PaddedText;
pub use self::patch::Original;
pub use self::salvage::Damage;
use self::salvage::Repair;
pub(crate) use self::salvage::{Salvaged, salvage};
pub(crate) use self::structure::BACKSLASH_ADVICE;
use self::tokens::{TokenKind, tokens};
use crate::document::{Document, Version};
use crate::error::{LoadError, Result, malformed};
use crate::{Place, limits};

fn options() -> Options {
    // Serde descends several times for one bracket. The real limit is in `check_size`.
    Options::default()
        .with_recursion_limit(4 * limits::NESTING + 16)
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Whether the text starts as a document does, and as no other format does.
pub(crate) fn is_ron(text: &str) -> bool {
    let mut tokens = tokens(text).filter(|token| token.is_code());
    match tokens.next() {
        Some(first) if first.kind == TokenKind::Atom => {
            // A name before the parenthesis is a mistake that deserves a RON error.
            tokens.next().is_some_and(|next| next.text == "(")
                && tokens.nth(1).is_some_and(|colon| colon.kind == TokenKind::Colon)
        }
        // A libGDX atlas starts with the name of an image, which could be `(1).png`.
        first => {
            first.is_some_and(|first| first.text == "(")
                && tokens.nth(1).is_none_or(|third| third.kind != TokenKind::Close)
        }
    }
}

pub(crate) fn has_comments(text: &str) -> bool {
    tokens(text).any(|token| token.kind == TokenKind::Comment)
}

pub(crate) fn read(text: &str) -> Result<Document> {
    try_read(text.strip_prefix('\u{feff}').unwrap_or(text)).map_err(|(error, _)| error)
}

fn try_read(text: &str) -> Result<Document, (LoadError, Repair)> {
    check_version(text).and_then(|()| check_size(text)).map_err(|error| (error, Repair::None))?;
    let padded = PaddedText::new(text);
    options().from_str(padded.as_str()).map_err(|error| {
        messages::explain(text, &error, |position| {
            padded.original(offset(padded.as_str(), position))
        })
    })
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    check_size(text)?;
    options()
        .from_str(text)
        .map_err(|error| messages::explain(text, &error, |at| offset(text, at)).0)
}

fn offset(text: &str, Position { line, col }: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    start + text[start..].chars().take(col - 1).map(char::len_utf8).sum::<usize>()
}

pub(crate) fn write(document: &Document) -> Result<String> {
    let compact = options().to_string(document).map_err(|error| messages::cause(&error))?;
    let text = layout::wrapped(&compact);
    // The error loses its line and column, which would be in a text that nobody sees.
    read(&text).map_err(|error| LoadError::new(error.kind(), error.message()))?;
    Ok(text)
}

/// Comes before parsing, since a newer file may have fields and syntax that mean nothing here.
fn check_version(text: &str) -> Result<()> {
    let Some(token) = locate::field_of_root(text, "version") else { return Ok(()) };
    let current = Version::CURRENT.number();
    let error = match token.text.parse::<u128>() {
        Ok(version) if (1..=current.into()).contains(&version) => return Ok(()),
        Ok(version) if version > 0 => LoadError::unsupported(format_args!(
            "this file is of version {version}, and needs a newer Tempora: this one reads up to \
             version {current}"
        )),
        _ => malformed!("the version is a whole number, such as {current}"),
    };
    Err(error.at(Place::in_text(text, token.offset)))
}

/// Refuses what would take too much stack or memory to parse.
fn check_size(text: &str) -> Result<()> {
    if text.len() > limits::METADATA_BYTES {
        return Err(LoadError::over_limit("the size of the text", "64 MiB"));
    }
    // For each open bracket, its entries so far if it is a list or a map.
    let mut open: Vec<Option<usize>> = Vec::new();
    let (mut entries, mut awaits_entry) = (0, false);
    for token in tokens(text).filter(|token| token.is_code()) {
        let over = |what, limit| {
            Err(LoadError::over_limit(what, limit).at(Place::in_text(text, token.offset)))
        };
        if awaits_entry
            && token.kind != TokenKind::Close
            && let Some(Some(count)) = open.last_mut()
        {
            *count += 1;
            entries += 1;
            if *count > limits::FRAMES {
                return over("the length of this list", limits::FRAMES);
            }
            if entries > limits::CLIP_ENTRIES {
                return over("the length of all lists together", limits::CLIP_ENTRIES);
            }
        }
        awaits_entry = matches!(token.kind, TokenKind::Open | TokenKind::Comma);
        match token.kind {
            TokenKind::Open if open.len() == limits::NESTING => {
                return over("the nesting", limits::NESTING);
            }
            TokenKind::Open => open.push((token.text != "(").then_some(0)),
            TokenKind::Close => drop(open.pop()),
            _ => {}
        }
    }
    Ok(())
}
