//! Text as nested brackets and entries, with all that lies between them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::Peekable;

use crate::limits;
use crate::ron::tokens::{Token, TokenKind, tokens};

pub(super) const LINE_BREAKS: [char; 2] = ['\r', '\n'];

/// A whole text: one value, and the comments around it.
pub(super) struct Tree<'a> {
    pub(super) before: &'a str,
    pub(super) root: Value<'a>,
    pub(super) after: &'a str,
}

pub(super) struct Value<'a> {
    pub(super) text: &'a str,
    /// The string, number or word that it is, or the name before its bracket.
    pub(super) atom: &'a str,
    pub(super) body: Option<Body<'a>>,
    /// The same for values that differ only in comments, spaces and last commas.
    pub(super) digest: u64,
    /// How many values it is made of, itself included.
    pub(super) size: usize,
}

/// A pair of brackets. Its parts, in this order, are all of its value's text.
pub(super) struct Body<'a> {
    /// The name, if any, and the opening bracket.
    pub(super) opening: &'a str,
    /// The rest of that line, if no entry starts on it.
    pub(super) remark: &'a str,
    pub(super) entries: Vec<Entry<'a>>,
    /// The spaces and comments after the last entry's line.
    pub(super) tail: &'a str,
    pub(super) closing: &'a str,
}

/// An item of a list, or a field. Its parts, in this order, are all of its text.
pub(super) struct Entry<'a> {
    /// The spaces and comments before it.
    pub(super) lead: &'a str,
    pub(super) key: Option<Value<'a>>,
    /// The colon, and what surrounds it.
    pub(super) colon: &'a str,
    pub(super) value: Value<'a>,
    pub(super) before_comma: &'a str,
    pub(super) has_comma: bool,
    /// The rest of its line, if nothing else starts on it.
    pub(super) remark: &'a str,
}

impl<'a> Tree<'a> {
    /// `None` if the text is not one value.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        // The tokens' comments end only at `\n`. This copy has every byte in the same place.
        let unix = text.replace('\r', "\n");
        let code = tokens(&unix).filter(Token::is_code).peekable();
        let mut parser = Parser { text, code, at: 0 };
        let (before, root) = (parser.gap(), parser.value(0)?);
        let after = parser.gap();
        parser.code.peek().is_none().then_some(Self { before, root, after })
    }
}

impl<'a> Value<'a> {
    /// Its entries, of which an atom has none.
    pub(super) fn entries(&self) -> &[Entry<'a>] {
        self.body.as_ref().map_or(&[], |body| &body.entries)
    }

    /// The closing bracket, or nothing for an atom.
    pub(super) fn bracket(&self) -> &'a str {
        self.body.as_ref().map_or("", |body| body.closing)
    }

    /// Whether both have the same name and kind of bracket, or are the same atom.
    pub(super) fn is_shaped_like(&self, other: &Self) -> bool {
        (self.atom, self.bracket()) == (other.atom, other.bracket())
    }
}

impl<'a> Entry<'a> {
    /// The name of the field that it is, or the text of its key.
    pub(super) fn name(&self) -> Option<&'a str> {
        self.key.as_ref().map(|key| key.text.strip_prefix("r#").unwrap_or(key.text))
    }

    /// Its comments: those above it, within it and on its line.
    pub(super) fn comments(&self) -> impl Iterator<Item = &'a str> {
        let parts = [self.lead, self.colon, self.value.text, self.before_comma, self.remark];
        parts.into_iter().flat_map(|part| comments(part).into_iter().map(move |it| &part[it]))
    }

    pub(super) fn digest(&self) -> u64 {
        digest_of((self.key.as_ref().map(|key| key.digest), self.value.digest))
    }
}

fn digest_of(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

struct Parser<'a, Code: Iterator> {
    text: &'a str,
    code: Peekable<Code>,
    /// How much of the text is in the tree.
    at: usize,
}

impl<'a, 't, Code: Iterator<Item = Token<'t>>> Parser<'a, Code> {
    fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        let start = self.at;
        let atom = self.take(TokenKind::Atom);
        let body = match self.take(TokenKind::Open) {
            Some(_) if depth == limits::NESTING => return None,
            Some(_) => Some(self.body(start, depth)?),
            None => atom.map(|_| None)?,
        };
        let text = &self.text[start..self.at];
        let mut value = Value { text, atom: atom.unwrap_or_default(), body, digest: 0, size: 1 };
        let digests: Vec<_> = value.entries().iter().map(Entry::digest).collect();
        value.digest = digest_of((value.atom, value.bracket(), digests));
        value.size += value.entries().iter().map(|entry| entry.value.size).sum::<usize>();
        Some(value)
    }

    fn body(&mut self, start: usize, depth: usize) -> Option<Body<'a>> {
        let opening = &self.text[start..self.at];
        let remark = self.remark();
        let mut entries = Vec::new();
        loop {
            let gap = self.gap();
            match self.take(TokenKind::Close) {
                Some(closing) => {
                    return Some(Body { opening, remark, entries, tail: gap, closing });
                }
                None => entries.push(self.entry(gap, depth + 1)?),
            }
        }
    }

    fn entry(&mut self, lead: &'a str, depth: usize) -> Option<Entry<'a>> {
        let first = self.value(depth)?;
        let end_of_first = self.at;
        let (key, colon, value) = match self.take(TokenKind::Colon) {
            Some(_) => {
                self.gap();
                (Some(first), &self.text[end_of_first..self.at], self.value(depth)?)
            }
            None => (None, "", first),
        };
        let has_comma = self.code.peek()?.kind == TokenKind::Comma;
        let before_comma = if has_comma { self.gap() } else { "" };
        self.take(TokenKind::Comma);
        Some(Entry { lead, key, colon, value, before_comma, has_comma, remark: self.remark() })
    }

    /// The next token if it is of this kind. It passes over what comes before that token.
    fn take(&mut self, kind: TokenKind) -> Option<&'a str> {
        let token = self.code.next_if(|token| token.kind == kind)?;
        self.at = token.end();
        Some(&self.text[token.offset..token.end()])
    }

    /// The spaces and comments up to the next token.
    fn gap(&mut self) -> &'a str {
        let end = self.code.peek().map_or(self.text.len(), |token| token.offset);
        &self.text[std::mem::replace(&mut self.at, end)..end]
    }

    /// The gap up to the first line break outside a block comment, or nothing if it has none.
    fn remark(&mut self) -> &'a str {
        let start = self.at;
        let gap = self.gap();
        self.at = start + line_breaks(gap).next().unwrap_or(0);
        &self.text[start..self.at]
    }
}

/// Where lines end in a gap, other than within block comments.
pub(super) fn line_breaks(gap: &str) -> impl Iterator<Item = usize> {
    let comments = comments(gap);
    let mut ahead = comments.into_iter().peekable();
    gap.match_indices(LINE_BREAKS).map(|(at, _)| at).filter(move |&at| {
        while ahead.next_if(|comment| comment.end <= at).is_some() {}
        ahead.peek().is_none_or(|comment| at < comment.start)
    })
}

/// Where the comments are in any text.
pub(super) fn comments(text: &str) -> Vec<std::ops::Range<usize>> {
    if !text.contains('/') {
        return Vec::new();
    }
    let unix = text.replace('\r', "\n");
    let comments = tokens(&unix).filter(|token| token.kind == TokenKind::Comment);
    comments.map(|token| token.offset..token.end()).collect()
}
