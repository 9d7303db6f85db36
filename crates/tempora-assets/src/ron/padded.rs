//! Makes `()` readable as a struct with all its defaults.
//!
//! Where a value may take several forms, the `ron` crate reports `()` just as it does a word that
//! has lost its quotes. With a space inside, it reports an empty list.

use super::tokens::{TokenKind, tokens};

/// A text with `( )` for each `()`.
pub(super) struct PaddedText {
    text: String,
    /// The offset of each space that was added.
    spaces: Vec<usize>,
}

impl PaddedText {
    pub(super) fn new(original: &str) -> Self {
        let (mut text, mut spaces) = (String::with_capacity(original.len()), Vec::new());
        let mut copied = 0;
        for open in tokens(original).filter(|token| token.kind == TokenKind::Open) {
            if original[open.offset..].starts_with("()") {
                text.push_str(&original[copied..=open.offset]);
                spaces.push(text.len());
                text.push(' ');
                copied = open.offset + 1;
            }
        }
        text.push_str(&original[copied..]);
        Self { text, spaces }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    /// Where `offset` is in the text as it was written.
    pub(super) fn original(&self, offset: usize) -> usize {
        offset - self.spaces.partition_point(|&space| space < offset)
    }
}
