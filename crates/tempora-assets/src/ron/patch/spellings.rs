//! How a file spells the strings that Tempora would write another way, such as `"60f@24"`.

use std::collections::HashMap;

use super::tree::Value;
use crate::ron::tokens::{TokenKind, tokens};

/// By the name of a field and Tempora's own text. In another field that text could mean another thing.
#[derive(Default)]
pub(super) struct Spellings<'a>(HashMap<(&'a str, &'a str), &'a str>);

impl<'a> Spellings<'a> {
    /// Compares a value as it is `written` with Tempora's `own` text for it.
    pub(super) fn of(written: &Value<'a>, own: &Value<'a>) -> Self {
        let mut spellings = Self::default();
        spellings.gather(written, own);
        spellings
    }

    fn gather(&mut self, written: &Value<'a>, own: &Value<'a>) {
        if written.digest == own.digest {
            return;
        }
        let is_record = written.bracket() == ")" && own.entries().iter().all(|it| it.key.is_some());
        for (index, entry) in written.entries().iter().enumerate() {
            let twin = match is_record {
                true => own.entries().iter().find(|it| it.name() == entry.name()),
                false => own.entries().get(index),
            };
            let Some(twin) = twin else { continue };
            let (ours, theirs) = (twin.value.text, entry.value.text);
            if let Some(name) = entry.name().filter(|_| is_record)
                && ours != theirs
                && ours.starts_with('"')
                && theirs.starts_with('"')
            {
                self.0.entry((name, ours)).or_insert(theirs);
            }
            self.gather(&entry.value, &twin.value);
        }
    }

    /// A value on one line, with each of its fields spelt as the file spells it elsewhere.
    pub(super) fn apply(&self, line: &str) -> String {
        let (mut spelt, mut copied, mut name) = (String::with_capacity(line.len()), 0, "");
        for token in tokens(line).filter(|token| token.kind != TokenKind::Colon) {
            if let Some(spelling) = self.0.get(&(name, token.text)) {
                spelt.extend([&line[copied..token.offset], spelling]);
                copied = token.end();
            }
            name = token.text;
        }
        spelt + &line[copied..]
    }
}
