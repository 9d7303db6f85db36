//! Reads past a document's faults, so that a check can report them all.
//!
//! The parser stops at the first fault. So the text is mended there, or the field or item at fault
//! is blanked out, and it is parsed again. Every line and column that is left stays where it was.

use std::collections::HashSet;
use std::ops::Range;

use tempora_core::Name;

use super::tokens::{Token, TokenKind, tokens};
use crate::document::Document;
use crate::{LoadError, limits};

/// How to get past a fault.
pub(super) enum Repair {
    /// What comes after it cannot be trusted.
    None,
    /// It is clear what was meant.
    Replace(Range<usize>, String),
    /// Leave out the field or item at this offset.
    DropEntry(usize),
    /// Leave out the one whose brackets are around this offset.
    DropBrackets(usize),
}

/// What a document lost on its way past its faults. Later faults may only follow from that.
#[derive(Clone, Debug, Default)]
pub struct Damage {
    /// The items that lack a part, each as its section and its index there.
    pub items: HashSet<(Name, usize)>,
    /// The strings that were left out, any of which may have defined a name.
    pub lost_names: HashSet<Name>,
    /// Whether a sheet is missing, and with it frames, clips and markers of any name.
    pub lacks_sheet: bool,
    /// Whether a whole file is missing.
    pub lacks_file: bool,
}

/// What is left of a document.
pub(crate) struct Salvaged {
    pub(crate) document: Document,
    pub(crate) text: String,
    pub(crate) damage: Damage,
}

/// Adds the text's faults to `faults`. `None` if nothing can be made of it.
pub(crate) fn salvage(text: &str, faults: &mut Vec<LoadError>) -> Option<Salvaged> {
    let mut text = text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
    let mut damage = Damage::default();
    // Where each gap starts, and the item that it is in. They come in order.
    let mut gaps: Vec<(usize, Option<(Name, usize)>)> = Vec::new();
    // Each round parses the whole text, and a fault can take a few.
    let rounds = (limits::METADATA_BYTES / text.len().max(1)).clamp(1, 4 * limits::FAULTS);
    for _ in 0..rounds {
        let (error, repair) = match super::try_read(&text) {
            Ok(document) => {
                damage.items = gaps.into_iter().filter_map(|(_, item)| item).collect();
                return Some(Salvaged { document, text, damage });
            }
            Err(failure) => failure,
        };
        let mut levels = match repair {
            Repair::None => Vec::new(),
            Repair::Replace(range, with) => {
                faults.push(error);
                text.replace_range(range, &with);
                continue;
            }
            Repair::DropEntry(offset) | Repair::DropBrackets(offset) => levels_at(&text, offset),
        };
        if matches!(repair, Repair::DropBrackets(_)) {
            levels.pop();
        }
        while levels.pop_if(|level| !level.can_be_dropped()).is_some() {}
        let Some(start) = levels.last().and_then(|level| level.entry).map(|token| token.offset)
        else {
            faults.push(error);
            return None;
        };

        // A field that is missed only since it was blanked out is no new fault.
        let earlier = gaps.partition_point(|&(gap, _)| gap < start);
        if earlier == gaps.len() {
            faults.push(error);
        }
        gaps.truncate(earlier);
        let range = start..start + entry_length(&text[start..]);
        gaps.push((start, damage.lose(&levels, &text[range.clone()])));
        let blank = text[range.clone()].chars().map(|c| if c == '\n' { c } else { ' ' });
        let blank: String = blank.collect();
        text.replace_range(range, &blank);
    }
    None
}

impl Damage {
    /// Notes the loss of the innermost level's entry, and returns the item that it was a part of.
    fn lose(&mut self, levels: &[Level<'_>], entry: &str) -> Option<(Name, usize)> {
        let strings = tokens(entry).filter(Token::is_string).map(|it| it.text.trim_matches('"'));
        self.lost_names.extend(strings.clone().map(Name::from));
        let section = levels[0].entry?.text;
        // A misspelt section could be either.
        let may_be_any = levels.len() == 1 && strings.into_iter().any(|name| name.contains('.'));
        self.lacks_sheet |= section == "sheets" || may_be_any;
        self.lacks_file |= section == "include" || may_be_any;
        (levels.len() > 2).then(|| (section.into(), levels[1].index))
    }
}

/// A pair of brackets, and the entry in it that an offset lies in.
struct Level<'a> {
    is_list: bool,
    index: usize,
    /// The entry's first token.
    entry: Option<Token<'a>>,
    has_key: bool,
}

impl Level<'_> {
    /// A tuple needs all its entries.
    fn can_be_dropped(&self) -> bool {
        self.entry.is_some() && (self.is_list || self.has_key)
    }
}

/// The brackets around an offset, outermost first.
fn levels_at(text: &str, offset: usize) -> Vec<Level<'_>> {
    let mut levels: Vec<Level<'_>> = Vec::new();
    let mut code = tokens(text).filter(Token::is_code).peekable();
    while let Some(token) = code.next() {
        let is_reached = token.end() > offset;
        match (token.kind, levels.last_mut()) {
            (TokenKind::Close | TokenKind::Comma, _) if is_reached => break,
            (TokenKind::Close, _) => drop(levels.pop()),
            (TokenKind::Comma, Some(level)) => {
                level.index += 1;
                level.entry = None;
            }
            (_, Some(level)) if level.entry.is_none() => {
                level.entry = Some(token);
                level.has_key = code.peek().is_some_and(|next| next.kind == TokenKind::Colon);
            }
            _ => {}
        }
        if is_reached {
            break;
        }
        if token.kind == TokenKind::Open {
            levels.push(Level {
                is_list: token.text != "(",
                index: 0,
                entry: None,
                has_key: false,
            });
        }
    }
    levels
}

/// The length of the entry that `text` starts with, and of its comma.
fn entry_length(text: &str) -> usize {
    let mut depth = 0_usize;
    for token in tokens(text) {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close if depth == 0 => return token.offset,
            TokenKind::Close => depth -= 1,
            TokenKind::Comma if depth == 0 => return token.end(),
            _ => {}
        }
    }
    text.len()
}
