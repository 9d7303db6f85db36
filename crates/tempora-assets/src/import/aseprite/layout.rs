//! Works out which frame of the source sprite each entry of a JSON export is.
//!
//! Tags, cels and slices count the source's frames. The export lists just those, in order, only if
//! it has one sprite, merges its layers and leaves nothing out. Otherwise the names must tell.

use std::collections::HashMap;

use tempora_core::Name;

use super::Tag;
use crate::ImportedFrame;
use crate::error::Result;
use crate::import::numbered::{self, Run};

pub(super) struct Layout {
    pub(super) tracks: Vec<Track>,
    /// Each tag's frames, if they are named after it. Numbers may then repeat in the track.
    pub(super) tagged: Option<Vec<Vec<usize>>>,
}

/// One copy of the source sprite in the export: all of it, or one of its layers.
pub(super) struct Track {
    pub(super) layer: Option<Name>,
    /// Each frame's number in the source and its index in the sheet, in order of number.
    pub(super) frames: Vec<(u64, usize)>,
}

impl Track {
    /// The indices of the frames with these numbers, and those between.
    pub(super) fn between(&self, from: u32, to: u32) -> impl Iterator<Item = usize> {
        let start = self.frames.partition_point(|&(number, _)| number < from.into());
        let within =
            self.frames[start..].iter().take_while(move |&&(number, _)| number <= to.into());
        within.map(|&(_, index)| index)
    }
}

impl Layout {
    /// The layout of the export that fills `sheet` from `first` on.
    pub(super) fn infer(sheet: &[ImportedFrame], first: usize, tags: &[Tag]) -> Result<Self> {
        let frames = &sheet[first..];
        let runs = numbered::group(frames.iter().zip(first..).map(|(frame, index)| {
            let (name, number) = numbered::split(&frame.name);
            (name, number.unwrap_or(0), index)
        }));
        let tags_fit =
            tags.iter().enumerate().try_for_each(|(index, tag)| tag.check(index, frames.len()));

        let is_in_place = |(tag, run): (&Tag, &Vec<usize>)| {
            run.iter().map(|index| index - first).eq(tag.from as usize..=tag.to as usize)
        };
        let tagged =
            named_after(tags, &runs).filter(|runs| !tags.iter().zip(runs).all(is_in_place));
        if let Some(tagged) = tagged {
            let numbers = tags.iter().flat_map(|tag| u64::from(tag.from)..=u64::from(tag.to));
            let mut frames: Vec<_> = numbers.zip(tagged.iter().flatten().copied()).collect();
            frames.sort_unstable();
            return Ok(Self { tracks: vec![Track { layer: None, frames }], tagged: Some(tagged) });
        }
        if let Some(tracks) = by_default_names(frames, runs, tags_fit.is_ok()) {
            return Ok(Self { tracks, tagged: None });
        }
        tags_fit?;
        let track = Track { layer: None, frames: (0..).zip(first..sheet.len()).collect() };
        Ok(Self { tracks: vec![track], tagged: None })
    }

    /// Whether every frame's index in the sheet is its number in the source.
    pub(super) fn is_plain(&self) -> bool {
        self.tracks
            .iter()
            .flat_map(|track| &track.frames)
            .all(|&(number, index)| number == index as u64)
    }
}

/// For each tag, the run with its name and length, if every tag has one.
fn named_after(tags: &[Tag], runs: &[Run]) -> Option<Vec<Vec<usize>>> {
    let mut unclaimed: HashMap<_, Vec<&Run>> = HashMap::new();
    for run in runs.iter().rev() {
        // When it splits tags, Aseprite names frames `title #tag 0.aseprite`.
        let tag = run.name.rsplit_once(" #").map_or(&*run.name, |(_, tag)| tag);
        unclaimed.entry((tag, run.frames.len() as u64)).or_default().push(run);
    }
    // Sprites that share a sheet may share a tag's name too. Both are listed in the same order.
    let claims = tags.iter().map(|tag| {
        let length = u64::from(tag.to.checked_sub(tag.from)?) + 1;
        Some(unclaimed.get_mut(&(&*tag.name, length))?.pop()?.indices().collect())
    });
    claims.collect()
}

/// The tracks that Aseprite's default names describe: `title 3.aseprite`, or
/// `title (layer) 3.aseprite`. `None` if they give no reason to doubt the order of the entries.
fn by_default_names(
    frames: &[ImportedFrame],
    runs: Vec<Run>,
    tags_fit: bool,
) -> Option<Vec<Track>> {
    let is_default =
        |frame: &ImportedFrame| frame.name.ends_with(".aseprite") || frame.name.ends_with(".ase");
    let is_distinct = |run: &Run| run.frames.is_sorted_by(|a, b| a.0 < b.0);
    if !frames.iter().all(is_default) || !runs.iter().all(is_distinct) {
        return None;
    }
    if let [run] = &runs[..] {
        let is_unbroken = run.frames.is_sorted_by(|a, b| b.0 - a.0 == 1 && a.1 < b.1);
        let is_plain = is_unbroken && (tags_fit || run.frames[0].0 == 0);
        return (!is_plain).then(|| vec![Track { layer: None, frames: run.frames.clone() }]);
    }
    let track = |run: Run| {
        let (_, layer) = run.name.strip_suffix(')')?.split_once(" (")?;
        Some(Track { layer: Some(layer.into()), frames: run.frames })
    };
    runs.into_iter().map(track).collect()
}
