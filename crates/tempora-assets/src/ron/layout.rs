//! Lays RON out as a person would: on one line where it fits, and an entry to a line elsewhere.

use super::tokens::{Token, TokenKind, tokens};

pub(super) const LINE_WIDTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Ron,
    /// Has no comma after a last entry.
    Json,
}

/// How a file ends and indents its lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style<'a> {
    pub(super) newline: &'a str,
    pub(super) indent: &'a str,
    pub(super) syntax: Syntax,
}

/// The same value with regular spacing, and no comments or trailing commas.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut code = tokens(text).filter(Token::is_code).peekable();
    while let Some(token) = code.next() {
        match token.kind {
            TokenKind::Comma if code.peek().is_some_and(|next| next.kind == TokenKind::Close) => {}
            TokenKind::Comma | TokenKind::Colon => line.extend([token.text, " "]),
            _ => line.push_str(token.text),
        }
    }
    line
}

/// A whole document, from the `ron` crate's compact form.
pub(super) fn wrapped(compact: &str) -> String {
    Style::DEFAULT.wrap(&one_line(&without_zero_fractions(compact)), "", 0) + "\n"
}

impl<'a> Style<'a> {
    const DEFAULT: Self = Self { newline: "\n", indent: "    ", syntax: Syntax::Ron };

    /// The style of a text's first line, and of its first indented line of code.
    pub(super) fn of(text: &'a str, syntax: Syntax) -> Self {
        let ending = text.find(['\r', '\n']).map_or("", |at| &text[at..]);
        let newline = ["\r\n", "\r"].into_iter().find(|&newline| ending.starts_with(newline));
        let mut lines = text.split(['\r', '\n']).skip_while(|line| !line.starts_with(['(', '{']));
        let indent = lines.find_map(|line| {
            let code = line.trim_start();
            Some(&line[..line.len() - code.len()]).filter(|it| !it.is_empty() && !code.is_empty())
        });
        let Self { newline: unix, indent: four, .. } = Self::DEFAULT;
        Self { newline: newline.unwrap_or(unix), indent: indent.unwrap_or(four), syntax }
    }

    /// Breaks the brackets of [`one_line`] that do not fit. The outermost have `room` columns, on a
    /// line that is indented by `margin`.
    pub(super) fn wrap(&self, line: &str, margin: &str, room: usize) -> String {
        let mut text = String::with_capacity(line.len());
        let (mut code, mut depth, mut line_start) = (tokens(line), 0, 0);
        let new_line = |text: &mut String, depth| {
            text.push_str(self.newline);
            let start = text.len();
            text.push_str(margin);
            text.extend(std::iter::repeat_n(self.indent, depth));
            start
        };
        while let Some(token) = code.next() {
            match token.kind {
                TokenKind::Open => {
                    // One column is kept for the comma.
                    let rest = LINE_WIDTH.saturating_sub(text.len() - line_start + 1).max(2);
                    let room = if depth == 0 { room } else { rest };
                    let mut ahead = code.clone();
                    match closing(&mut ahead, token.offset + room) {
                        Some(end) => {
                            text.push_str(&line[token.offset..=end]);
                            code = ahead;
                        }
                        None => {
                            text.push_str(token.text);
                            depth += 1;
                            line_start = new_line(&mut text, depth);
                        }
                    }
                }
                TokenKind::Close => {
                    text.extend((self.syntax == Syntax::Ron).then_some(','));
                    depth -= 1;
                    line_start = new_line(&mut text, depth);
                    text.push_str(token.text);
                }
                TokenKind::Comma => {
                    text.push(',');
                    line_start = new_line(&mut text, depth);
                }
                TokenKind::Colon => text.push_str(": "),
                _ => text.push_str(token.text),
            }
        }
        text
    }
}

/// The offset of the bracket that closes the one just read, if it comes before `limit`.
fn closing<'a>(code: impl Iterator<Item = Token<'a>>, limit: usize) -> Option<usize> {
    let mut depth = 1;
    let mut near = code.take_while(|token| token.offset < limit);
    let close = near.find(|token| {
        depth +=
            i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        depth == 0
    });
    close.map(|token| token.offset)
}

/// Writes `3.0` as `3`, except in the host's components, where the difference may matter.
fn without_zero_fractions(compact: &str) -> String {
    /// Whole numbers that are written out are read as integers, which have a smaller range.
    const LONGEST: usize = 9;
    let mut text = String::with_capacity(compact.len());
    let (mut depth, mut components_depth) = (0_usize, None);
    for token in tokens(compact) {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => {
                depth -= 1;
                components_depth = components_depth.filter(|&outer| outer < depth);
            }
            _ if token.text == "components" => components_depth = components_depth.or(Some(depth)),
            _ => {}
        }
        let whole = token.text.strip_suffix(".0");
        let whole = whole.filter(|whole| whole.len() <= LONGEST && components_depth.is_none());
        text.push_str(whole.filter(|&whole| whole != "-0").unwrap_or(token.text));
    }
    text
}
