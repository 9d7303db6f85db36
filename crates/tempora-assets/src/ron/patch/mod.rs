//! Writes an edit into the text that a person wrote, and leaves every other byte alone.
//!
//! Three versions are compared: the text as `written`, and what Tempora itself would write for the
//! `old` content and for the `new`. Where the last two agree nothing was edited, however the first
//! spells it. Each is read as a `tree` of brackets, `pair` finds which entries became which, and
//! `splice` writes the result. What has to be written afresh keeps the file's `spellings`.
//!
//! The tree serves JSON too, and comes from the tokens that the reader's own checks use. The lossless
//! RON crates each have a grammar of their own, and neither reads JSON.

mod pair;
mod spellings;
mod splice;
mod tree;

use serde_json::Value as JsonValue;

use self::splice::splice;
use super::layout::Syntax;
use super::{has_comments, read, write};
use crate::LoadError;
use crate::document::Document;
use crate::import::json::Json;
use crate::text::{self, ExactText};

/// A RON or JSON file as it was read.
#[derive(Debug, PartialEq)]
pub struct Original(ExactText);

impl Original {
    /// # Errors
    /// If the bytes are not text.
    pub fn new(bytes: &[u8]) -> Result<Self, LoadError> {
        ExactText::decode(bytes).map(Self)
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.encode(&self.0.content)
    }

    /// Whether it has comments, which a file that is written afresh would lack.
    pub fn has_comments(&self) -> bool {
        has_comments(&self.0.content)
    }

    /// This RON file, changed as little as it takes to say what the RON in `new` says. `None` if
    /// the result would not read back as that.
    pub fn patch_ron(&self, new: &str) -> Option<Vec<u8>> {
        let tidied = |bytes: &[u8]| {
            let document: Document = read(&text::decode(bytes).ok()?.content).ok()?;
            write(&document).ok()
        };
        let old = tidied(&self.to_bytes())?;
        let patched = self.0.encode(&splice(&self.0.content, &old, new, Syntax::Ron)?);
        (tidied(&patched)? == tidied(new.as_bytes())?).then_some(patched)
    }

    /// The same for JSON.
    pub fn patch_json(&self, new: &str) -> Option<Vec<u8>> {
        let parsed = |bytes: &[u8]| -> Option<JsonValue> {
            Json::new(&text::decode(bytes).ok()?.content).ok()?.parse().ok()
        };
        // A clip's writer copies the values that were not edited, so the text is its own old version.
        let written = &self.0.content;
        let patched = self.0.encode(&splice(written, written, new, Syntax::Json)?);
        (parsed(&patched)? == parsed(new.as_bytes())?).then_some(patched)
    }
}
