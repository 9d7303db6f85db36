//! Lays RON out as a person would: on one line where it fits, and an entry to a line elsewhere.

use super::tokens::{Token, TokenKind, tokens};

const LINE_WIDTH: usize = 100;
const INDENT: &str = "    ";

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
    let line = one_line(&without_zero_fractions(compact));
    let mut text = String::with_capacity(line.len());
    let (mut code, mut depth, mut line_start) = (tokens(&line), 0, 0);
    let new_line = |text: &mut String, depth| {
        text.push('\n');
        let start = text.len();
        text.extend(std::iter::repeat_n(INDENT, depth));
        start
    };
    while let Some(token) = code.next() {
        match token.kind {
            TokenKind::Open => {
                // One column is kept for the comma.
                let room = LINE_WIDTH.saturating_sub(text.len() - line_start + 1).max(2);
                let mut ahead = code.clone();
                match closing(&mut ahead, token.offset + room).filter(|_| depth > 0) {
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
                text.push(',');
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
    text + "\n"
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
