//! Adds, removes and reorders a clip's frames.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tempora::Name;
use tempora::assets::document::{ClipDoc, ClipFrameDoc, Document, PlaysDoc};

use super::{EditError, Linker, Picture};
use crate::model::default_with;

/// A change to a clip's list of frames, with ranges spelt out. A place past the end is the end.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum FrameEdit {
    /// Inserts pictures before the frame `at`.
    Add { at: usize, pictures: Vec<Picture> },
    /// Inserts the frames of the clip `name` in the sheet `file`, with their durations and markers.
    /// A clip that had no frames also takes its rate, direction and plays.
    AddClip { at: usize, file: PathBuf, name: Name },
    /// Removes these frames.
    Remove(BTreeSet<usize>),
    /// Inserts copies of these frames after the last of them.
    Duplicate(BTreeSet<usize>),
    /// Gathers `frames` before the frame that is now at `before`.
    Move { frames: BTreeSet<usize>, before: usize },
}

impl FrameEdit {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Add { .. } | Self::AddClip { .. } => "add frames",
            Self::Remove(_) => "remove frames",
            Self::Duplicate(_) => "duplicate frames",
            Self::Move { .. } => "move frames",
        }
    }

    pub(super) fn apply(
        self,
        document: &mut Document,
        clip: &str,
        mut linker: Linker<'_>,
    ) -> Result<(), EditError> {
        // Spell ranges out first, while the names still mean what `scope` takes them to.
        let list = named(document, clip)?;
        list.frames = linker.scope.frames_of(list);
        match self {
            Self::Add { at, pictures } => {
                let names = linker.pictures(document, &pictures)?;
                let new = names
                    .into_iter()
                    .map(|name| default_with(|it: &mut ClipFrameDoc| it.frame = name));
                insert(named(document, clip)?, at, new);
            }
            Self::AddClip { at, file, name } => {
                let theirs = copy(document, file, &name, linker)?;
                match named(document, clip)? {
                    ours if ours.frames.is_empty() => *ours = theirs,
                    ours => insert(ours, at, theirs.frames),
                }
            }
            Self::Remove(frames) => {
                take(list, &frames)?;
                linker.drop_unused_sheets(document);
            }
            Self::Duplicate(frames) => {
                let copies = copies(list, &frames)?;
                insert(list, frames.last().map_or(0, |last| last + 1), copies);
            }
            Self::Move { frames, before } => {
                let moved = take(list, &frames)?;
                insert(list, before - frames.range(..before).count(), moved);
            }
        }
        Ok(())
    }
}

pub(super) fn named<'a>(
    document: &'a mut Document,
    name: &str,
) -> Result<&'a mut ClipDoc, EditError> {
    document.clips.get_mut(name).ok_or_else(|| EditError::Missing(format!("clip {name:?}")))
}

fn insert(clip: &mut ClipDoc, at: usize, frames: impl IntoIterator<Item = ClipFrameDoc>) {
    let at = at.min(clip.frames.len());
    clip.frames.splice(at..at, frames);
}

fn copies(clip: &ClipDoc, indices: &BTreeSet<usize>) -> Result<Vec<ClipFrameDoc>, EditError> {
    let copy = |&index: &usize| {
        clip.frames.get(index).cloned().ok_or_else(|| EditError::Missing(format!("frame {index}")))
    };
    indices.iter().map(copy).collect()
}

fn take(clip: &mut ClipDoc, indices: &BTreeSet<usize>) -> Result<Vec<ClipFrameDoc>, EditError> {
    let taken = copies(clip, indices)?;
    let mut keeps = (0..).map(|index| !indices.contains(&index));
    clip.frames.retain(|_| keeps.next() == Some(true));
    Ok(taken)
}

fn copy(
    document: &mut Document,
    file: PathBuf,
    name: &str,
    mut linker: Linker<'_>,
) -> Result<ClipDoc, EditError> {
    let whole = Picture::whole(file);
    let sheet = whole.load_sheet()?;
    let clip = sheet.clips.iter().find(|clip| clip.name == name);
    let clip = clip.ok_or_else(|| EditError::Missing(format!("clip {name:?}")))?;
    let pictures = clip.frames.iter().map(|&index| Picture { index, ..whole.clone() });
    let names = linker.pictures(document, &pictures.collect::<Vec<_>>())?;

    let frames = || clip.frames.iter().map(|&index| &sheet.frames[index]);
    // One duration throughout is better said as a rate, which can then be tuned at once.
    let first = frames().next().and_then(|frame| frame.duration);
    let even = first.filter(|_| frames().all(|frame| frame.duration == first));
    let frames = frames().zip(names).map(|(frame, name)| {
        default_with(|it: &mut ClipFrameDoc| {
            it.frame = name;
            it.markers = frame.markers.clone();
            it.duration = frame.duration.filter(|_| even.is_none());
        })
    });
    Ok(default_with(|it: &mut ClipDoc| {
        it.frames = frames.collect();
        it.fps = even.map_or(clip.fps, |duration| 1000.0 / duration.as_ms());
        it.direction = clip.direction;
        it.plays = PlaysDoc(clip.plays);
    }))
}
