//! Works out which frame of the source sprite each entry of a JSON export is.
//!
//! Tags, cels and slices count the source's frames. The export lists just those, in order, only if
//! it has one sprite, merges its layers and leaves nothing out. Otherwise the names must tell.

use std::collections::HashMap;

use tempora_core::Name;

use super::tag::Tag;
use crate::ImportedFrame;
use crate::error::Result;
use crate::import::numbered::{self, Sequence};

pub(super) struct ExportLayout {
    pub(super) copies: Vec<SpriteCopy>,
    /// Each tag's frames, if they are named after it. Their numbers may then repeat.
    pub(super) tagged: Option<Vec<Vec<usize>>>,
}

/// One copy of the source sprite in the export: all of it, or one of its layers.
pub(super) struct SpriteCopy {
    pub(super) layer: Option<Name>,
    /// Each frame's number in the source and its index in the sheet, in order of number.
    pub(super) frames: Vec<(u64, usize)>,
}

impl SpriteCopy {
    /// The indices of the frames with these numbers, and those between.
    pub(super) fn between(&self, from: u32, to: u32) -> impl Iterator<Item = usize> {
        let start = self.frames.partition_point(|&(number, _)| number < from.into());
        let within =
            self.frames[start..].iter().take_while(move |&&(number, _)| number <= to.into());
        within.map(|&(_, index)| index)
    }
}

impl ExportLayout {
    /// The layout of the export that fills `sheet` from `first` on.
    pub(super) fn infer(sheet: &[ImportedFrame], first: usize, tags: &[Tag]) -> Result<Self> {
        let frames = &sheet[first..];
        let sequences = numbered::group(frames.iter().zip(first..).map(|(frame, index)| {
            let (name, number) = numbered::split(&frame.name);
            (name, number.unwrap_or(0), index)
        }));
        let tags_fit =
            tags.iter().enumerate().try_for_each(|(index, tag)| tag.check(index, frames.len()));

        // First choice: the frames are named after the tags, and are not where the tags say.
        let is_in_place = |(tag, sequence): (&Tag, &Vec<usize>)| {
            sequence.iter().map(|index| index - first).eq(tag.from as usize..=tag.to as usize)
        };
        let tagged = named_after(tags, &sequences)
            .filter(|sequences| !tags.iter().zip(sequences).all(is_in_place));
        if let Some(tagged) = tagged {
            let numbers = tags.iter().flat_map(|tag| u64::from(tag.from)..=u64::from(tag.to));
            let mut frames: Vec<_> = numbers.zip(tagged.iter().flatten().copied()).collect();
            frames.sort_unstable();
            return Ok(Self {
                copies: vec![SpriteCopy { layer: None, frames }],
                tagged: Some(tagged),
            });
        }
        // Second: Aseprite's default names show split layers, or frames left out or reordered.
        if let Some(copies) = by_default_names(frames, sequences, tags_fit.is_ok()) {
            return Ok(Self { copies, tagged: None });
        }
        // Otherwise the export is the whole sprite, in order.
        tags_fit?;
        let copy = SpriteCopy { layer: None, frames: (0..).zip(first..sheet.len()).collect() };
        Ok(Self { copies: vec![copy], tagged: None })
    }

    /// Whether every frame's index in the sheet is its number in the source.
    pub(super) fn is_plain(&self) -> bool {
        let mut frames = self.copies.iter().flat_map(|copy| &copy.frames);
        frames.all(|&(number, index)| number == index as u64)
    }
}

/// For each tag, the sequence with its name and length, if every tag has one.
fn named_after(tags: &[Tag], sequences: &[Sequence]) -> Option<Vec<Vec<usize>>> {
    let mut unclaimed: HashMap<_, Vec<&Sequence>> = HashMap::new();
    for sequence in sequences.iter().rev() {
        // When it splits tags, Aseprite names frames `title #tag 0.aseprite`.
        let tag = sequence.name.rsplit_once(" #").map_or(&*sequence.name, |(_, tag)| tag);
        unclaimed.entry((tag, sequence.frames.len() as u64)).or_default().push(sequence);
    }
    // Sprites that share a sheet may share a tag's name too. Both are listed in the same order.
    let claims = tags.iter().map(|tag| {
        let length = u64::from(tag.to.checked_sub(tag.from)?) + 1;
        Some(unclaimed.get_mut(&(&*tag.name, length))?.pop()?.indices().collect())
    });
    claims.collect()
}

/// The copies that Aseprite's default names describe: `title 3.aseprite`, or
/// `title (layer) 3.aseprite`. `None` if they give no reason to doubt the order of the entries.
fn by_default_names(
    frames: &[ImportedFrame],
    sequences: Vec<Sequence>,
    tags_fit: bool,
) -> Option<Vec<SpriteCopy>> {
    let is_default =
        |frame: &ImportedFrame| frame.name.ends_with(".aseprite") || frame.name.ends_with(".ase");
    let is_distinct = |sequence: &Sequence| sequence.frames.is_sorted_by(|a, b| a.0 < b.0);
    if !frames.iter().all(is_default) || !sequences.iter().all(is_distinct) {
        return None;
    }
    if let [sequence] = &sequences[..] {
        let is_unbroken = sequence.frames.is_sorted_by(|a, b| b.0 - a.0 == 1 && a.1 < b.1);
        let is_plain = is_unbroken && (tags_fit || sequence.frames[0].0 == 0);
        return (!is_plain)
            .then(|| vec![SpriteCopy { layer: None, frames: sequence.frames.clone() }]);
    }
    let copy = |sequence: Sequence| {
        let (_, layer) = sequence.name.strip_suffix(')')?.split_once(" (")?;
        Some(SpriteCopy { layer: Some(layer.into()), frames: sequence.frames })
    };
    sequences.into_iter().map(copy).collect()
}
