//! Gathers an export's frames into the runs that the exporter wrote.

use std::collections::{HashMap, HashSet};

use tempora_core::Name;
use tempora_core::internal::ColdSort;

use super::names::{self, Label, Vocabulary};
use super::{NumberedFrame, between};
use crate::import::aseprite::tag::Tag;

/// Frames whose names differ only in their number and their layer: a sprite, or one of its tags.
#[derive(Clone)]
pub(super) struct Run<'a> {
    /// The name of its first frame, for messages.
    pub(super) name: &'a str,
    pub(super) label: Label,
    /// Whether its names have numbers. Otherwise its frames are numbered as they come.
    pub(super) is_numbered: bool,
    /// Each layer's frames, in order of number.
    pub(super) layers: Vec<(Option<Name>, Vec<NumberedFrame>)>,
    /// The numbers in any layer, in order and once each. Never empty.
    pub(super) numbers: Vec<u64>,
}

impl Run<'_> {
    pub(super) fn first(&self) -> u64 {
        self.numbers[0]
    }

    pub(super) fn last(&self) -> u64 {
        self.numbers[self.numbers.len() - 1]
    }

    /// Whether any layer has a frame with one of a tag's numbers.
    pub(super) fn touches(&self, tag: &Tag) -> bool {
        self.layers.iter().any(|(_, frames)| !between(frames, tag.from, tag.to).is_empty())
    }

    /// How many of its numbers are lower than this one.
    pub(super) fn rank(&self, number: u64) -> u64 {
        self.numbers.partition_point(|&other| other < number) as u64
    }

    /// The run with other numbers, which must keep their order.
    pub(super) fn renumbered(&self, change: impl Fn(u64) -> u64) -> Self {
        let mut run = self.clone();
        let in_layers = run.layers.iter_mut().flat_map(|(_, frames)| frames);
        for number in in_layers.map(|frame| &mut frame.number).chain(&mut run.numbers) {
            *number = change(*number);
        }
        run
    }
}

/// The frames of one layer of a run.
struct Strip<'a> {
    text: &'a str,
    is_numbered: bool,
    frames: Vec<NumberedFrame>,
}

/// The runs, in order of their first frames.
pub(super) fn gather<'a>(names: &[&'a str], vocabulary: &Vocabulary) -> Vec<Run<'a>> {
    let mut runs: Vec<Run<'a>> = Vec::new();
    let (mut repeats, mut places) = (HashMap::new(), HashMap::new());
    for Strip { text, is_numbered, mut frames } in strips(names, vocabulary) {
        let (label, name) = (vocabulary.label(text), names[frames[0].index]);
        // The second `fox (body)` goes with the second `fox (tail)`.
        let kind = (label.title.clone(), label.tag, label.layer.is_some());
        let repeat = repeats.entry((kind.clone(), label.layer.clone())).or_insert(0_usize);
        *repeat += 1;
        let layer = label.layer.clone();
        let place = *places.entry((kind, *repeat)).or_insert_with(|| {
            runs.push(Run { name, label, is_numbered, layers: Vec::new(), numbers: Vec::new() });
            runs.len() - 1
        });
        frames.cold_sort();
        runs[place].numbers.extend(frames.iter().map(|frame| frame.number));
        runs[place].layers.push((layer, frames));
    }
    for run in &mut runs {
        run.numbers.cold_sort();
        run.numbers.dedup();
    }
    runs
}

fn strips<'a>(names: &[&'a str], vocabulary: &Vocabulary) -> Vec<Strip<'a>> {
    let mut alike: HashMap<_, Vec<_>> = HashMap::new();
    for (index, (text, number)) in vocabulary.split_all(names).into_iter().enumerate() {
        let frames = alike.entry((text, number.is_some())).or_default();
        frames.push(NumberedFrame { number: number.unwrap_or(frames.len() as u64), index });
    }
    // A tool that sorts keys puts 10 before 2, and that is no new start.
    let may_be_reordered = names.is_sorted() || names.iter().all(|name| names::is_default(name));

    let mut strips = Vec::new();
    for ((text, is_numbered), frames) in alike {
        let mut seen = HashSet::new();
        let is_distinct = frames.iter().all(|frame| seen.insert(frame.number));
        let tag = vocabulary.label(text).tag;
        let longest = tag.map_or(u64::MAX, |id| vocabulary.namesakes[id].longest);
        let mut open: Vec<NumberedFrame> = Vec::new();
        for frame in frames {
            let starts_another = open.first().zip(open.last()).is_some_and(|(first, last)| {
                let restarts = frame.number <= last.number && !(is_distinct && may_be_reordered);
                // An outer tag goes on after an inner one, but no further than its length.
                let overruns = frame.number.saturating_sub(first.number) >= longest;
                restarts || overruns && frame.index > last.index + 1
            });
            if starts_another {
                strips.push(Strip { text, is_numbered, frames: std::mem::take(&mut open) });
            }
            open.push(frame);
        }
        strips.push(Strip { text, is_numbered, frames: open });
    }
    strips.cold_sort_by_key(|strip| strip.frames[0].index);
    strips
}
