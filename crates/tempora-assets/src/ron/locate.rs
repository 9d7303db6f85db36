//! Finds a part of a document in its text, so that the model need not carry positions.

use std::collections::VecDeque;
use std::fmt;
use std::iter::Peekable;

use super::tokens::{Token, TokenKind, tokens};
use crate::Place;

/// The way from the top of a document to one of its values, such as `entities[3].sprite.frame`.
///
/// It is built from the inside out, as an error travels up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldPath(VecDeque<PathStep>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PathStep {
    Field(&'static str),
    Item(usize),
}

impl FieldPath {
    /// This path, starting from the struct that has it under `field`.
    #[must_use]
    pub fn in_field(mut self, field: &'static str) -> Self {
        self.0.push_front(PathStep::Field(field));
        self
    }

    /// This path, starting from the list or map that has it at `index`.
    #[must_use]
    pub fn in_item(mut self, index: usize) -> Self {
        self.0.push_front(PathStep::Item(index));
        self
    }

    /// The place of the value, or of the nearest that is written out around it.
    pub(crate) fn place(&self, text: Option<&str>) -> Place {
        let Some(text) = text else { return Place::Entry(self.to_string()) };
        let mut code = tokens(text).filter(Token::is_code).peekable();
        let mut offset = code.peek().map_or(0, |token| token.offset);
        for &step in &self.0 {
            match descend(&mut code, step) {
                Some(token) => offset = token.offset,
                None => break,
            }
        }
        Place::in_text(text, offset)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            PathStep::Field(name) if depth == 0 => f.write_str(name),
            PathStep::Field(name) => write!(f, ".{name}"),
            PathStep::Item(index) => write!(f, "[{index}]"),
        })
    }
}

/// The first token of one of the outermost struct's values.
pub(super) fn field_of_root<'a>(text: &'a str, field: &'static str) -> Option<Token<'a>> {
    descend(&mut tokens(text).filter(Token::is_code).peekable(), PathStep::Field(field))
}

/// Moves from the start of a value to the start of one inside it.
fn descend<'a>(
    code: &mut Peekable<impl Iterator<Item = Token<'a>>>,
    step: PathStep,
) -> Option<Token<'a>> {
    // The name of a variant.
    code.next_if(|token| token.kind == TokenKind::Atom);
    let is_map = code.next_if(|token| token.kind == TokenKind::Open)?.text == "{";
    for index in 0.. {
        let is_found = match step {
            PathStep::Item(wanted) if is_map => index == wanted && code.nth(1).is_some(),
            PathStep::Item(wanted) => index == wanted,
            PathStep::Field(name) => {
                // RON lets any name be written as a raw identifier.
                code.next_if(|token| token.text.trim_start_matches("r#") == name).is_some()
                    && code.next_if(|token| token.kind == TokenKind::Colon).is_some()
            }
        };
        if is_found {
            break;
        }
        let mut depth = 0_usize;
        loop {
            match code.next()?.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth = depth.checked_sub(1)?,
                TokenKind::Comma if depth == 0 => break,
                _ => {}
            }
        }
    }
    code.peek().copied()
}
