//! Changes a sheet's pivots and slices, frame by frame, and the files that a document names.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{IVec2, Vec2};
use tempora::Name;
use tempora::assets::document::{Document, SheetClipDoc, SheetDoc, SliceDoc, SliceKeyDoc};
use tempora::assets::internal::FrameRange;
use tempora::assets::{Disk, ImportedSheet, LoadedScene, Loader};

use super::{EditError, Result, checked_name, follow, nth, rename_key};
use crate::model::history::Undo;
use crate::model::references::{Reference, each_name};
use crate::model::{NameScope, default_with, paths, play};

/// A change to one of a document's sheets. Slices are given by their index among its own.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum SheetEdit {
    /// Replaces it.
    Set(Box<SheetDoc>),
    /// Adds a clip of these frames.
    AddClip(BTreeSet<usize>),
    /// Renames one of its own clips, also wherever the document names it.
    RenameClip { clip: Name, to: Name },
    /// Puts the pivot of these frames at a share of their size.
    Pivot { frames: BTreeSet<usize>, to: Vec2 },
    /// Adds a slice that is on every frame, under `name` or one like it.
    AddSlice { name: Name, key: SliceKeyDoc },
    /// Puts a slice somewhere on these frames, and leaves it as it is on the rest.
    PlaceSlice { slice: usize, frames: BTreeSet<usize>, to: SliceKeyDoc },
    /// Renames a slice, also wherever the document names it.
    RenameSlice { slice: usize, to: Name },
    /// Removes a slice.
    RemoveSlice(usize),
}

impl SheetEdit {
    pub(super) fn describe(&self) -> (&'static str, Undo) {
        match self {
            Self::Set(_) => ("change sheet", Undo::WithGesture),
            Self::AddClip(_) => ("add clip", Undo::Alone),
            Self::RenameClip { .. } => ("rename clip", Undo::WithGesture),
            Self::Pivot { .. } => ("move pivot", Undo::WithGesture),
            Self::AddSlice { .. } => ("add slice", Undo::Alone),
            Self::PlaceSlice { .. } => ("change slice", Undo::WithGesture),
            Self::RenameSlice { .. } => ("rename slice", Undo::WithGesture),
            Self::RemoveSlice(_) => ("remove slice", Undo::Alone),
        }
    }

    pub(super) fn apply(self, document: &mut Document, name: &Name, scope: &NameScope) -> Result {
        let missing = || EditError::Missing(format!("sheet {name:?}"));
        let doc = document.sheets.get_mut(name).ok_or_else(missing)?;
        let loaded = || scope.sheet(name).ok_or_else(missing);
        match self {
            Self::Set(to) => *doc = *to,
            Self::AddClip(frames) => {
                let sheet = loaded()?;
                let may_imply_clips = doc.clips.0.is_empty() && !sheet.clips.is_empty();
                let unused =
                    paths::unused("clip", |it| sheet.clips.iter().any(|clip| clip.name == it));
                doc.clips.insert(unused, clip_of(&Vec::from_iter(frames)));
                if may_imply_clips {
                    keep_implied_clips(document, name, sheet, scope);
                }
            }
            Self::RenameClip { clip, to } => {
                let mut is_taken = loaded()?.clips.iter().any(|it| it.name == to);
                // What now falls through this set to another clip of that name would find this one.
                each_name(document, &mut |kind, used, set| {
                    is_taken |= kind == Reference::Clip && *used == to && set == Some(name);
                });
                let clips = &mut document.sheets.get_mut(name).ok_or_else(missing)?.clips;
                rename_key(clips, &clip, checked_name(&to, is_taken && to != clip, "clip")?);
                each_name(document, &mut |kind, used, set| {
                    if kind != Reference::Clip {
                        return;
                    }
                    let is_short = *used == clip && scope.implied_sheet(kind, used) == Some(name);
                    if *used == clip && set == Some(name) {
                        *used = to.clone();
                    } else if is_short || **used == format!("{name}/{clip}") {
                        *used = format!("{name}/{to}").into();
                    }
                });
            }
            Self::Pivot { frames, to } => set_pivots(doc, loaded()?, &frames, to),
            Self::AddSlice { name, key } => {
                let slice = new_slice(doc, loaded()?, &name);
                doc.slices[slice].keys.push(key);
            }
            Self::PlaceSlice { slice, frames, to } => {
                let count = loaded()?.frames.len();
                place(nth(&mut doc.slices, slice, "slice")?, count, |frame| {
                    frames.contains(&frame).then(|| to.clone())
                });
            }
            Self::RenameSlice { slice, to } => {
                let old = nth(&mut doc.slices, slice, "slice")?.name.clone();
                let is_taken = to != old && has_slice(doc, scope.sheet(name), &to);
                doc.slices[slice].name = checked_name(&to, is_taken, "slice")?.clone();
                doc.pivot_slice.iter_mut().for_each(|name| _ = follow(name, &old, Some(&to)));
                // Another sheet's slice of that name may be the one that an entity means.
                let mut others = scope.sheets().filter(|(other, _)| *other != name);
                if !others.any(|(_, sheet)| sheet.slices.iter().any(|it| it.name == old)) {
                    for entity in &mut document.entities {
                        let panel = entity.sprite.iter_mut().flat_map(|it| &mut it.nine_slice);
                        panel
                            .chain(&mut entity.socket)
                            .for_each(|name| _ = follow(name, &old, Some(&to)));
                    }
                }
            }
            Self::RemoveSlice(slice) => {
                let old = nth(&mut doc.slices, slice, "slice")?.name.clone();
                doc.slices.remove(slice);
                doc.pivot_slice.take_if(|name| *name == old);
            }
        }
        Ok(())
    }
}

fn clip_of(frames: &[usize]) -> SheetClipDoc {
    let runs = frames.chunk_by(|a, b| a + 1 == *b);
    let runs = runs.map(|run| FrameRange { first: run[0], last: run[run.len() - 1] });
    default_with(|it: &mut SheetClipDoc| {
        it.frames = runs.map(|run| run.to_string().into()).collect();
    })
}

/// A sheet's first clip puts an end to those that its frames' names implied, so they are written out.
fn keep_implied_clips(
    document: &mut Document,
    name: &Name,
    before: &ImportedSheet,
    scope: &NameScope,
) {
    let load = |loaded: &LoadedScene| {
        play::load(&mut Loader::new(Disk), None, document, loaded.root().path()).ok()
    };
    let after = NameScope(scope.0.as_ref().and_then(load));
    let Some((after, doc)) = after.sheet(name).zip(document.sheets.get_mut(name)) else { return };
    let kept: BTreeSet<_> = after.clips.iter().map(|clip| &clip.name).collect();
    let lost = before.clips.iter().filter(|clip| !kept.contains(&clip.name));
    doc.clips.0.splice(..0, lost.map(|clip| (clip.name.clone(), clip_of(&clip.frames))));
}

/// The key that is in force on a frame. Where there is none, it has no area.
pub(crate) fn key_on(slice: &SliceDoc, frame: usize) -> SliceKeyDoc {
    let begun = slice.keys.iter().filter(|key| key.frame <= frame);
    let mut key = begun.max_by_key(|key| key.frame).cloned().unwrap_or_default();
    key.frame = 0;
    key
}

/// The key of a slice that is only a point, such as a socket.
pub(crate) fn point_key(point: IVec2) -> SliceKeyDoc {
    default_with(|it: &mut SliceKeyDoc| {
        (it.bounds, it.pivot) = ((point.x, point.y, 1, 1), Some(IVec2::ZERO));
    })
}

/// Gives each frame the key that `change` has for it, if any, in as few keys as will say so.
fn place(slice: &mut SliceDoc, frames: usize, change: impl Fn(usize) -> Option<SliceKeyDoc>) {
    let (mut keys, mut last) = (Vec::new(), SliceKeyDoc::default());
    for frame in 0..frames {
        let mut key = change(frame).unwrap_or_else(|| key_on(slice, frame));
        if key != last {
            last = key.clone();
            key.frame = frame;
            keys.push(key);
        }
    }
    slice.keys = keys;
}

/// Whether a sheet has a slice called `name`, of its own or from the file that it imports.
fn has_slice(doc: &SheetDoc, loaded: Option<&ImportedSheet>, name: &str) -> bool {
    doc.slices.iter().any(|it| it.name == name)
        || loaded.is_some_and(|sheet| sheet.slices.iter().any(|it| it.name == name))
}

/// Adds a slice with no keys, and gives its index.
fn new_slice(doc: &mut SheetDoc, sheet: &ImportedSheet, name: &str) -> usize {
    let name = paths::unused(name, |name| has_slice(doc, Some(sheet), name));
    doc.slices.push(default_with(|it: &mut SliceDoc| it.name = name));
    doc.slices.len() - 1
}

/// An imported frame has no entry to hold a pivot of its own, so those go in a `pivot_slice`.
fn set_pivots(doc: &mut SheetDoc, sheet: &ImportedSheet, frames: &BTreeSet<usize>, to: Vec2) {
    let own = doc.slices.iter().position(|it| Some(&it.name) == doc.pivot_slice.as_ref());
    let (count, was_sliced) = (sheet.frames.len(), doc.pivot_slice.is_some());
    if !was_sliced && frames.len() == count {
        doc.pivot = Some(to);
        doc.frames.iter_mut().for_each(|frame| frame.pivot = None);
    } else if !was_sliced && !doc.frames.is_empty() {
        let chosen = doc.frames.iter_mut().enumerate().filter(|(index, _)| frames.contains(index));
        chosen.for_each(|(_, frame)| frame.pivot = Some(to));
    } else {
        let slice = own.unwrap_or_else(|| new_slice(doc, sheet, "pivot"));
        doc.pivot_slice = Some(doc.slices[slice].name.clone());
        place(&mut doc.slices[slice], count, |index| {
            let frame = &sheet.frames[index];
            // The pivots that an imported slice gave would be lost along with its name.
            let kept = frame.pivot.filter(|_| was_sliced && own.is_none());
            let pivot = frames.contains(&index).then_some(to).or(kept)?;
            Some(point_key((pivot * frame.source_size.as_vec2()).round().as_ivec2()))
        });
    }
}

/// The paths of the sheets, pages and includes of a document, as they are written.
pub(crate) fn links(document: &Document) -> impl Iterator<Item = &String> {
    let of_sheets = document
        .sheets
        .iter()
        .flat_map(|(_, sheet)| sheet.file.iter().chain(sheet.pages.iter().map(|page| &page.image)));
    document.include.iter().chain(of_sheets)
}

/// Has every one of those links that is `written` lead to `file`.
pub(super) fn relink(document: &mut Document, path: &Path, written: &str, file: &Path) {
    let of_sheets = document.sheets.0.iter_mut().flat_map(|(_, sheet)| {
        sheet.file.iter_mut().chain(sheet.pages.iter_mut().map(|page| &mut page.image))
    });
    for link in document.include.iter_mut().chain(of_sheets).filter(|link| *link == written) {
        *link = paths::link(path, file);
    }
}
