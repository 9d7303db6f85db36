//! Takes a frame's name apart into a title, a layer, a tag and a number.
//!
//! The artist chooses the format of names, so the parts are recognised by what the export lists:
//! its tags and its layers. Those are compared word by word, whatever lies between the words.

use std::collections::HashMap;
use std::ops::Range;

use tempora_core::Name;

use crate::import::aseprite::tag::Tag;
use crate::import::numbered;

const SEPARATORS: &[char] =
    &[' ', '_', '-', '.', '/', '\\', ':', '#', '(', ')', '[', ']', '|', ',', '@'];
/// Every stretch of words is looked up, so only this many at the end of a name count.
const MOST_WORDS: usize = 16;
/// The most digits at the end of a tag's name that are told from a frame's number.
const MOST_DIGITS: usize = 8;

/// The words of a text in lower case, and where each was.
pub(super) struct Words {
    pub(super) words: Vec<String>,
    spans: Vec<Range<usize>>,
}

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let (mut words, mut spans, mut start) = (Vec::new(), Vec::new(), 0);
        for word in text.split(SEPARATORS) {
            if !word.is_empty() {
                words.push(word.to_lowercase());
                spans.push(start..start + word.len());
            }
            start += word.len() + 1;
        }
        Self { words, spans }
    }

    /// The last and then the longest stretch that is one of `names` and is acceptable, in bytes.
    fn find<T: Clone>(
        &self,
        names: &HashMap<Vec<String>, T>,
        accept: impl Fn(&Range<usize>) -> bool,
    ) -> Option<(Range<usize>, T)> {
        let (count, first) = (self.words.len(), self.words.len().saturating_sub(MOST_WORDS));
        let mut stretches =
            (first..count).rev().flat_map(|end| (first..=end).map(move |i| (i, end)));
        stretches.find_map(|(start, end)| {
            let span = self.spans[start].start..self.spans[end].end;
            let found = accept(&span).then(|| names.get(&self.words[start..=end]))??;
            Some((span, found.clone()))
        })
    }
}

/// The tags that have one name. Sprites that share a sheet often share such names.
#[derive(Default)]
pub(super) struct Namesakes {
    /// Their places in the list of tags.
    pub(super) tags: Vec<usize>,
    /// The most frames that one of them has.
    pub(super) longest: u64,
    highest_frame: u32,
    has_one_of_one_frame: bool,
}

/// What to recognise in names. The default recognises nothing, so all but a number is the title.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// Places in `namesakes`.
    tags: HashMap<Vec<String>, usize>,
    pub(super) namesakes: Vec<Namesakes>,
    has_tag_ending_in_digit: bool,
    /// `None` if not even a word in parentheses is a layer.
    layers: Option<HashMap<Vec<String>, Name>>,
}

/// What the text before a frame's number says.
#[derive(Clone)]
pub(super) struct Label {
    /// The words that are neither the layer nor the tag.
    pub(super) title: Vec<String>,
    pub(super) layer: Option<Name>,
    /// A place in [`Vocabulary::namesakes`].
    pub(super) tag: Option<usize>,
    /// Whether a `#` shows that the tag is not just a word of the title.
    pub(super) is_marked: bool,
    /// Whether a tag's place in the name was left empty, as in `fox__3`.
    pub(super) is_untagged: bool,
}

impl Vocabulary {
    pub(super) fn with_tags(mut self, tags: &[Tag]) -> Self {
        for (index, tag) in tags.iter().enumerate() {
            let id = *self.tags.entry(Words::of(&tag.name).words).or_insert_with(|| {
                self.namesakes.push(Namesakes::default());
                self.namesakes.len() - 1
            });
            let namesakes = &mut self.namesakes[id];
            namesakes.tags.push(index);
            namesakes.longest = namesakes.longest.max(tag.length());
            namesakes.highest_frame = namesakes.highest_frame.max(tag.to);
            namesakes.has_one_of_one_frame |= tag.length() == 1;
            self.has_tag_ending_in_digit |= tag.name.ends_with(|c: char| c.is_ascii_digit());
        }
        self
    }

    /// Recognises these layers, and any in parentheses.
    pub(super) fn with_layers(self, listed: &[Name]) -> Self {
        let layers = listed.iter().map(|layer| (Words::of(layer).words, layer.clone()));
        Self { layers: Some(layers.collect()), ..self }
    }

    pub(super) fn label(&self, text: &str) -> Label {
        let words = Words::of(text);
        let mark = text.find('#');
        let mut parentheses = last_parentheses(&text[..mark.unwrap_or(text.len())]);
        let is_apart = |span: &Range<usize>, other: &Option<Range<usize>>| {
            other.as_ref().is_none_or(|other| span.end <= other.start || other.end <= span.start)
        };
        let is_layer = |span: &Range<usize>| {
            parentheses.as_ref().is_some_and(|it| it.start <= span.start && span.end <= it.end)
        };
        let after_mark = |span: &Range<usize>| mark.is_some_and(|mark| mark < span.start);
        let tag = words.find(&self.tags, after_mark);
        let (tag_span, tag) =
            tag.or_else(|| words.find(&self.tags, |span| !is_layer(span))).unzip();

        parentheses = parentheses.filter(|span| is_apart(span, &tag_span));
        let layer = self.layers.as_ref().and_then(|listed| match parentheses {
            Some(span) => Some((span.clone(), text[span].into())),
            None => words.find(listed, |span| is_apart(span, &tag_span)),
        });
        let (layer_span, layer) = layer.unzip();

        let title = words.words.into_iter().zip(&words.spans);
        let title = title.filter(|(_, at)| is_apart(at, &tag_span) && is_apart(at, &layer_span));
        let title: Vec<_> = title.map(|(word, _)| word).collect();
        let before_last = text.strip_suffix(SEPARATORS).unwrap_or(text);
        Label {
            layer,
            tag,
            is_marked: tag_span.zip(mark).is_some_and(|(span, mark)| mark < span.end),
            is_untagged: tag.is_none()
                && (title.is_empty()
                    || text.starts_with(SEPARATORS)
                    || before_last.ends_with(|c| c != ')' && SEPARATORS.contains(&c))),
            title,
        }
    }

    /// Each name as the text before its number, and that number.
    pub(super) fn split_all<'a>(&self, names: &[&'a str]) -> Vec<(&'a str, Option<u64>)> {
        // The text of the names just before, with their first and last number.
        let mut streak: Option<(&str, u64, u64)> = None;
        let split = |name: &&'a str| {
            let (text, digits) = at_number(name);
            let plain = (text, parse(digits));
            let first = streak.and_then(|(before, first, last)| {
                (before == text && plain.1? > last).then_some(first)
            });
            let parts = match plain.1 {
                Some(number) if self.has_tag_ending_in_digit => {
                    // `hit10` is a frame of `hit` if it follows `hit9`, and else one of `hit1`.
                    let own = self.tag_ending(text).map(|(_, namesakes)| namesakes);
                    let goes_on = own.zip(first).is_some_and(|(own, at)| number - at < own.longest);
                    let other = || self.split_in_digits(name, text.len(), digits, own.is_some());
                    if goes_on { plain } else { other().unwrap_or(plain) }
                }
                _ => plain,
            };
            let first = first.filter(|_| parts == plain);
            streak = parts.1.map(|number| (parts.0, first.unwrap_or(number), number));
            parts
        };
        names.iter().map(split).collect()
    }

    /// Splits a name after a tag that takes some of the `digits` at `start`, if there is such a tag.
    fn split_in_digits<'a>(
        &self,
        name: &'a str,
        start: usize,
        digits: &str,
        has_other_tag: bool,
    ) -> Option<(&'a str, Option<u64>)> {
        (1..=digits.len().min(MOST_DIGITS)).rev().find_map(|taken| {
            let (text, number) = (&name[..start + taken], parse(&digits[taken..]));
            let (span, namesakes) = self.tag_ending(text)?;
            // Frame 3 of a font is not the tag "3".
            let is_tag = span.start < start || name[..start].ends_with('#');
            let fits = match number {
                Some(number) => number <= u64::from(namesakes.highest_frame) + 1,
                None => namesakes.has_one_of_one_frame || !has_other_tag,
            };
            (is_tag && fits).then_some((text, number))
        })
    }

    /// The tags whose name `text` ends with, but for separators.
    fn tag_ending(&self, text: &str) -> Option<(Range<usize>, &Namesakes)> {
        let end = text.trim_end_matches(SEPARATORS).len();
        let (span, id) = Words::of(text).find(&self.tags, |span| span.end == end)?;
        Some((span, &self.namesakes[id]))
    }
}

/// Whether a name is as Aseprite makes it by default: `title (layer) #tag 3.aseprite`.
pub(super) fn is_default(name: &str) -> bool {
    name.ends_with(".aseprite") || name.ends_with(".ase")
}

/// Whether a name is nothing but a number.
pub(super) fn is_bare(name: &str) -> bool {
    at_number(name).0.is_empty()
}

/// The start of a name, and the digits that end it.
fn at_number(name: &str) -> (&str, &str) {
    // A sprite that was never saved has an empty extension.
    let stem = numbered::without_extension(name).trim_end_matches('.');
    let split = |stem: &str| stem.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    // Windows numbers files as `walk (1).png`.
    let in_parentheses = stem
        .strip_suffix(')')
        .filter(|open| !is_default(name) && open[..split(open)].ends_with('('));
    let stem = in_parentheses.unwrap_or(stem);
    stem.split_at(split(stem))
}

fn parse(digits: &str) -> Option<u64> {
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(u64::MAX))
}

/// What is inside the last pair of parentheses, which may hold others.
fn last_parentheses(text: &str) -> Option<Range<usize>> {
    let (end, mut depth) = (text.rfind(')')?, 1_usize);
    let start = text.as_bytes()[..end].iter().rposition(|&byte| {
        depth = depth + usize::from(byte == b')') - usize::from(byte == b'(');
        depth == 0
    })?;
    Some(start + 1..end)
}
