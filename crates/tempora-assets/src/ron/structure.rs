//! Finds the quote or bracket that is missing from a text, where the parser sees only what follows.

use super::tokens::{Token, TokenKind, tokens};
use crate::Place;
use crate::error::LoadError;

pub(crate) const BACKSLASH_ADVICE: &str = r"write `/` in a path, or `\\` for a backslash";

/// The fault in a text's quotes or brackets, if it has one. The parser gave up at `stopped`.
pub(super) fn fault(text: &str, stopped: usize) -> Option<LoadError> {
    let (offset, message) = unclosed_string(text).or_else(|| unpaired_bracket(text, stopped))?;
    Some(LoadError::malformed(message).at(Place::in_text(text, offset)))
}

/// A string that lacks its closing quote ends at the next one's opening quote, or with the text.
fn unclosed_string(text: &str) -> Option<(usize, String)> {
    let runs_on = |string: &Token<'_>| match text[string.end()..].chars().next() {
        Some(next) => next.is_alphanumeric() || "#._".contains(next),
        None => true,
    };
    let string = tokens(text).filter(Token::is_string).find(runs_on)?;
    let message = match string.text.contains(r#"\""#) {
        true => format!(r#"this text does not end at `\"`; {BACKSLASH_ADVICE}"#),
        false => "this text has no closing quote".to_owned(),
    };
    Some((string.offset, message))
}

fn unpaired_bracket(text: &str, stopped: usize) -> Option<(usize, String)> {
    let mut open: Vec<Token<'_>> = Vec::new();
    let (mut open_when_stopped, mut misfit) = (None, None);
    for token in tokens(text).filter(Token::is_code) {
        if token.offset >= stopped && open_when_stopped.is_none() {
            open_when_stopped = Some(open.clone());
        }
        match token.kind {
            TokenKind::Open => open.push(token),
            TokenKind::Close if open.pop_if(|it| partner(it.text) == token.text).is_some() => {}
            TokenKind::Close => {
                misfit = Some(token);
                break;
            }
            _ => {}
        }
    }
    let count = |bracket: &str| tokens(text).filter(|token| token.text == bracket).count();
    let unclosed = open.last().filter(|it| count(it.text) > count(partner(it.text)));
    let Some(&unclosed) = unclosed else {
        let misfit = misfit?;
        let (close, open) = (misfit.text, partner(misfit.text));
        let message = format!("this `{close}` has no `{open}` left to close: look here and before");
        return Some((misfit.offset, message));
    };

    // A bracket that lacks its partner takes that of the one around it, and so on outwards while
    // they are of one kind. The parser stops in the innermost, at what does not belong there.
    let inside = open_when_stopped.unwrap_or_default();
    let chain = inside.iter().skip_while(|it| it.offset != unclosed.offset);
    let innermost = chain.clone().last().filter(|it| it.offset != unclosed.offset);
    let innermost = innermost.filter(|_| chain.clone().all(|it| it.text == unclosed.text));
    let (bracket, line) = (unclosed.text, |offset: usize| text[..offset].matches('\n').count() + 1);
    Some(match (innermost, misfit) {
        (Some(inner), _) => {
            let next = tokens(&text[stopped..]).find(Token::is_code).map_or(0, |it| it.offset);
            let line = line(stopped + next);
            (
                inner.offset,
                format!("this `{bracket}` is not closed before what follows it on line {line}"),
            )
        }
        (None, Some(misfit)) => {
            let (close, line) = (misfit.text, line(misfit.offset));
            (
                unclosed.offset,
                format!("this `{bracket}` is not closed before the `{close}` on line {line}"),
            )
        }
        (None, None) => {
            (unclosed.offset, format!("the file ends before this `{bracket}` is closed"))
        }
    })
}

fn partner(bracket: &str) -> &'static str {
    match bracket {
        "(" => ")",
        ")" => "(",
        "[" => "]",
        "]" => "[",
        "{" => "}",
        _ => "{",
    }
}
