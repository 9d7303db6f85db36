//! Writes the patched text: what was written wherever it still holds, and new parts in its style.

use std::borrow::Cow;

use super::pair::{Outcome, absorbed, outcomes};
use super::spellings::Spellings;
use super::tree::{Body, Entry, LINE_BREAKS, Tree, Value, comments, line_breaks};
use crate::ron::layout::{LINE_WIDTH, Style, Syntax, one_line};

/// A line that an edit lengthens stays one line up to here, since its author chose that it be one.
const LONGEST_EDITED_LINE: usize = 160;
/// A new value this short is never broken up, however far along its line it starts.
const LEAST_ROOM: usize = 40;

/// `written`, with the changes that turn `old` into `new`. `None` if a text is not one value.
pub(super) fn splice(written: &str, old: &str, new: &str, syntax: Syntax) -> Option<String> {
    let style = Style::of(written, syntax);
    let (written, old, new) = (Tree::parse(written)?, Tree::parse(old)?, Tree::parse(new)?);
    let spellings = Spellings::of(&written.root, &old.root);
    let mut out =
        Splicer { text: String::new(), line_start: 0, style, spellings, is_in_one_line: false };
    out.push(written.before);
    out.value(&written.root, Some(&old.root), &new.root);
    out.push(written.after);
    Some(out.text)
}

struct Splicer<'a> {
    text: String,
    line_start: usize,
    style: Style<'a>,
    spellings: Spellings<'a>,
    /// Whether the brackets that are being written open and close on one line.
    is_in_one_line: bool,
}

impl Splicer<'_> {
    /// Writes `new` in the place of `written`. `old` is `None` where that spelt out a default.
    fn value(&mut self, written: &Value<'_>, old: Option<&Value<'_>>, new: &Value<'_>) {
        if old.is_some_and(|old| old.digest == new.digest) {
            return self.push(written.text);
        }
        // Tempora leaves `Some` out, and people may not.
        if let ("Some", [only]) = (written.atom, written.entries())
            && new.atom != "Some"
            && new.atom != "None"
        {
            let start = only.value.text.as_ptr().addr() - written.text.as_ptr().addr();
            self.push(&written.text[..start]);
            self.value(&only.value, old, new);
            return self.push(&written.text[start + only.value.text.len()..]);
        }
        // Brackets that held nothing have no layout to keep.
        let body = written.body.as_ref().filter(|it| !it.entries.is_empty() || !is_blank(it));
        match body.zip(outcomes(written, old, new)) {
            Some((body, outcomes)) => {
                let is_one_line = !written.text.contains(LINE_BREAKS);
                let fits = |text: &str| self.column() + text.len() <= LONGEST_EDITED_LINE;
                let overflows = is_one_line
                    && new.size > old.unwrap_or(written).size
                    && fits(written.text)
                    && !fits(&one_line(new.text));
                let outer = std::mem::replace(&mut self.is_in_one_line, is_one_line && !overflows);
                let gaps = if overflows { Gaps::Spread } else { Gaps::AsWritten };
                let old = old.map(Value::entries).filter(|old| old.len() == body.entries.len());
                let absorbed = absorbed(&body.entries, old.unwrap_or_default(), &outcomes);
                self.body(body, &outcomes, &absorbed, gaps);
                self.is_in_one_line = outer;
            }
            None => self.replace(written, old, new),
        }
    }

    /// Writes `new` afresh, after the comments that `written` had.
    fn replace(&mut self, written: &Value<'_>, old: Option<&Value<'_>>, new: &Value<'_>) {
        comments(written.text).into_iter().for_each(|it| self.comment(&written.text[it]));
        let mut line = one_line(new.text);
        // A short form that gains fields keeps its spelling: `"3f@24"` in `(each: "3f@24", …)`.
        if let Some((short, spelling)) = old.and_then(only_atom).zip(only_atom(written))
            && let Some(field) = new.entries().iter().find(|it| it.value.text == short)
            && let Some(name) = field.name()
        {
            line = line.replacen(&format!("{name}: {short}"), &format!("{name}: {spelling}"), 1);
        }
        self.fresh(&line);
    }

    /// Writes a comment that has lost its place, so that code can follow it.
    fn comment(&mut self, comment: &str) {
        let after = if comment.starts_with("//") { self.line_break(0) } else { " ".into() };
        self.push(comment);
        self.push(&after);
    }

    fn fresh(&mut self, line: &str) {
        let room = match self.is_in_one_line {
            true => LONGEST_EDITED_LINE,
            false => LINE_WIDTH.saturating_sub(self.column() + 1).max(LEAST_ROOM),
        };
        let text = self.style.wrap(&self.spellings.apply(line), self.margin(), room);
        self.push(&text);
    }

    fn body(
        &mut self,
        body: &Body<'_>,
        outcomes: &[Outcome<'_>],
        absorbed: &[(usize, usize)],
        gaps: Gaps,
    ) {
        let (inner_break, outer_break) = (self.line_break(1), self.line_break(0));
        let entries = &body.entries;
        let (leads, mut tail) = leads_after_removals(body, outcomes, absorbed, &inner_break);
        let is_spread = gaps == Gaps::Spread || entries.is_empty() && !self.is_in_one_line;
        // What starts a line of entries, and what goes before one that had no such place.
        let line_lead =
            entries.iter().find_map(|entry| last_line(entry.lead)).unwrap_or(&inner_break);
        let is_one_to_a_line = is_spread || entries.iter().all(|it| last_line(it.lead).is_some());
        let between = if is_one_to_a_line && !self.is_in_one_line { line_lead } else { " " };
        let first = entries.first().map_or("", |entry| split_spaces(entry.lead).0);
        let has_last_comma = match entries.last() {
            Some(last) if !is_spread => last.has_comma,
            _ => is_spread && self.style.syntax == Syntax::Ron,
        };

        self.push(body.opening);
        self.push(body.remark);
        if entries.is_empty() {
            // Comments in empty brackets say what is to come, so they go before it.
            self.push(body.tail.trim_end());
            tail = body.tail[body.tail.trim_end().len()..].into();
        }
        let mut remark = body.remark;
        for (place, outcome) in outcomes.iter().enumerate() {
            let index = outcome.index();
            let (own, comments) = split_spaces(index.map_or("", |index| &leads[index]));
            let spaces = match index {
                _ if is_spread => line_lead,
                _ if place == 0 && !(own.contains(LINE_BREAKS) && first.is_empty()) => first,
                Some(index) if index > 0 => own,
                _ if self.column() >= LINE_WIDTH && !self.is_in_one_line => line_lead,
                _ => between,
            };
            self.gap(remark, spaces, line_lead);
            self.push(comments);
            for &(index, _) in absorbed.iter().filter(|&&(_, host)| host == place) {
                entries[index].comments().for_each(|comment| self.comment(comment));
            }
            self.entry(entries, outcome);
            let written = index.map(|index| &entries[index]);
            self.push(written.map_or("", |entry| entry.before_comma));
            self.push(if place + 1 < outcomes.len() || has_last_comma { "," } else { "" });
            remark = written.map_or("", |entry| entry.remark);
            self.push(remark);
        }
        if outcomes.is_empty() && tail.trim().is_empty() {
            tail = "".into();
        } else if gaps == Gaps::Spread {
            tail = format!("{}{outer_break}", tail.trim_end()).into();
        }
        self.gap(remark, &tail, &outer_break);
        self.push(body.closing);
    }

    fn entry(&mut self, entries: &[Entry<'_>], outcome: &Outcome<'_>) {
        match *outcome {
            Outcome::Kept(index) => {
                self.key(&entries[index], None);
                self.push(entries[index].value.text);
            }
            Outcome::Emptied(index) => {
                self.key(&entries[index], None);
                entries[index]
                    .value
                    .body
                    .iter()
                    .for_each(|it| self.body(it, &[], &[], Gaps::AsWritten));
            }
            Outcome::Changed { index, key, old, new } => {
                self.key(&entries[index], key);
                self.value(&entries[index].value, old, new);
            }
            Outcome::Added(entry) => {
                self.key(entry, None);
                self.fresh(&one_line(entry.value.text));
            }
        }
    }

    fn key(&mut self, entry: &Entry<'_>, renamed: Option<&str>) {
        self.push(renamed.or(entry.key.as_ref().map(|key| key.text)).unwrap_or_default());
        self.push(entry.colon);
    }

    /// Writes `gap`, but first ends the line if the `remark` before it would swallow what follows.
    fn gap(&mut self, remark: &str, gap: &str, line_break: &str) {
        if remark.contains("//") && !gap.starts_with(LINE_BREAKS) {
            self.push(line_break);
            self.push(gap.trim_start());
        } else {
            self.push(gap);
        }
    }

    /// A new line that is indented by `levels` more than this one.
    fn line_break(&self, levels: usize) -> String {
        [self.style.newline, self.margin(), &self.style.indent.repeat(levels)].concat()
    }

    fn margin(&self) -> &str {
        split_spaces(&self.text[self.line_start..]).0
    }

    fn column(&self) -> usize {
        self.text.len() - self.line_start
    }

    fn push(&mut self, text: &str) {
        if let Some(at) = text.rfind(LINE_BREAKS) {
            self.line_start = self.text.len() + at + 1;
        }
        self.text.push_str(text);
    }
}

/// What goes between the entries of a pair of brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    AsWritten,
    /// They have outgrown their line, and get one each.
    Spread,
}

/// The lead of each written entry, and the tail, once those that were removed have passed theirs on.
///
/// The lines of comments above a removed entry stay, since they may be about those that follow too.
/// So does the remark of a field, which only goes because it has its default value again.
fn leads_after_removals<'a>(
    body: &Body<'a>,
    outcomes: &[Outcome<'_>],
    absorbed: &[(usize, usize)],
    line_break: &str,
) -> (Vec<Cow<'a, str>>, Cow<'a, str>) {
    let mut stays = vec![false; body.entries.len()];
    outcomes.iter().filter_map(Outcome::index).for_each(|index| stays[index] = true);
    let mut left = String::new();
    let mut leads = Vec::with_capacity(stays.len());
    for (index, (entry, stays)) in body.entries.iter().zip(stays).enumerate() {
        if absorbed.binary_search_by_key(&index, |&(lost, _)| lost).is_ok() {
            leads.push("".into());
            continue;
        }
        let lead = joined(std::mem::take(&mut left), entry.lead);
        if stays {
            leads.push(lead);
        } else {
            // A comment on the entry's own line goes with it.
            let own = entry.lead.len() - line_breaks(entry.lead).last().map_or(0, |at| at + 1);
            let own = split_spaces(&entry.lead[entry.lead.len() - own..]).1.len();
            left = lead.into_owned();
            left.truncate(left.len() - own);
            if entry.key.is_some() && body.closing == ")" && !entry.remark.trim().is_empty() {
                left.extend([entry.remark.trim(), last_line(entry.lead).unwrap_or(line_break)]);
            }
            leads.push("".into());
        }
    }
    let tail = if left.trim().is_empty() { body.tail.into() } else { joined(left, body.tail) };
    (leads, tail)
}

/// One gap in the place of two, with the comments of both and the wider of the spaces between them.
fn joined(mut first: String, second: &str) -> Cow<'_, str> {
    if first.is_empty() {
        return second.into();
    }
    let (spaces, comments) = split_spaces(second);
    let end = first.trim_end().len();
    let breaks = |spaces: &str| spaces.matches(LINE_BREAKS).count();
    if breaks(spaces) >= breaks(&first[end..]) {
        first.replace_range(end.., spaces);
    }
    (first + comments).into()
}

/// The spaces and line breaks that a text starts with, and the rest.
fn split_spaces(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start().len())
}

/// The last line break of a lead, with the indentation after it.
fn last_line(lead: &str) -> Option<&str> {
    let last = line_breaks(lead).last()?;
    let start = last - usize::from(lead[..=last].ends_with("\r\n"));
    Some(split_spaces(&lead[start..]).0)
}

fn is_blank(body: &Body<'_>) -> bool {
    body.remark.trim().is_empty() && body.tail.trim().is_empty()
}

/// The text of an atom, or of the one atom in brackets such as `Wait("1s")`.
fn only_atom<'a>(value: &Value<'a>) -> Option<&'a str> {
    match value.entries() {
        [only] if only.key.is_none() => only_atom(&only.value),
        _ => value.body.is_none().then_some(value.text),
    }
}
