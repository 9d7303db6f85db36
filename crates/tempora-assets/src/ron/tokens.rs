//! Splits RON text into brackets, separators and the rest. It accepts any text at all.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Open,
    Close,
    Comma,
    Colon,
    /// A string, a number or a name.
    Atom,
    Comment,
    /// From a `#` to the end of its line: a comment in other languages, and a mistake here.
    HashComment,
    /// `#![enable(…)]`.
    Attribute,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    pub(super) offset: usize,
}

impl Token<'_> {
    pub(super) fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::HashComment | TokenKind::Attribute)
    }

    /// Whether it is a string that has escapes, and not a raw one.
    pub(super) fn is_string(&self) -> bool {
        self.text.starts_with('"')
    }

    pub(super) fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (kind, length) = match rest.as_bytes() {
            [] => return None,
            [b'(' | b'[' | b'{', ..] => (TokenKind::Open, Some(1)),
            [b')' | b']' | b'}', ..] => (TokenKind::Close, Some(1)),
            [b',', ..] => (TokenKind::Comma, Some(1)),
            [b':', ..] => (TokenKind::Colon, Some(1)),
            [b'/', b'/', ..] => (TokenKind::Comment, rest.find('\n')),
            [b'/', b'*', ..] => (TokenKind::Comment, block_comment(rest.as_bytes())),
            [b'#', ..] if rest[1..].trim_start().starts_with('!') => {
                (TokenKind::Attribute, rest.find(']').map(|end| end + 1))
            }
            [b'#', ..] if !is_color(rest) => (TokenKind::HashComment, rest.find('\n')),
            _ => (TokenKind::Atom, atom(rest)),
        };
        let offset = text.len() - rest.len();
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        rest = after;
        Some(Token { kind, text: token, offset })
    })
}

/// Whether `text` starts with a colour that has lost its quotes, such as `#f80,`.
pub(super) fn is_color(text: &str) -> bool {
    let Some(digits) = text.strip_prefix('#') else { return false };
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_hexdigit());
    matches!(digits.len() - rest.len(), 3 | 4 | 6 | 8)
        && rest.trim_start().starts_with([',', ')', ']'])
}

/// The length of the atom that `text` starts with, or `None` if it runs to the end.
fn atom(text: &str) -> Option<usize> {
    let ends_word = |c: char| c.is_whitespace() || "()[]{},:/\"'".contains(c);
    let word = text.find(ends_word)?;
    let prefix = text[..word].trim_end_matches('#');
    match (prefix, text.as_bytes()[word]) {
        ("r" | "br", b'"') => {
            let closing = format!("\"{}", &text[prefix.len()..word]);
            Some(word + 1 + text[word + 1..].find(&closing)? + closing.len())
        }
        ("" | "b", quote @ (b'"' | b'\'')) => {
            let mut is_escaped = false;
            let end = text[word + 1..].bytes().position(|byte| {
                let closes = byte == quote && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            })?;
            Some(word + end + 2)
        }
        // Only a lone slash ends a word before it has begun.
        _ => Some(word.max(1)),
    }
}

/// Block comments nest.
fn block_comment(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1_usize, 2);
    while depth > 0 {
        let pair = bytes.get(at..at + 2)?;
        depth = depth + usize::from(pair == b"/*") - usize::from(pair == b"*/");
        at += if pair == b"/*" || pair == b"*/" { 2 } else { 1 };
    }
    Some(at)
}
