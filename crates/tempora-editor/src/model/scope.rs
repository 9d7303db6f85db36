//! What the names in a document can refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tempora::Name;
use tempora::assets::document::{ClipDoc, ClipFrameDoc, Document, EntityDoc, Named};
use tempora::assets::internal::FrameRange;
use tempora::assets::{ImportedSheet, LoadedScene, limits};

use super::default_with;
use super::references::Reference;

/// The sheets, clips, machines and emitters of a document and of the files that it includes.
#[derive(Clone, Debug, Default)]
pub struct NameScope(pub(super) Option<LoadedScene>);

impl NameScope {
    /// Every sheet, with its name.
    pub fn sheets(&self) -> impl Iterator<Item = (&Name, &ImportedSheet)> {
        let files = self.0.iter().flat_map(LoadedScene::files);
        files
            .flat_map(|file| file.document().sheets.iter().map(|(name, _)| name).zip(file.sheets()))
    }

    /// A name for every clip: the documents' own, and then the sheets'.
    pub fn clips(&self) -> Vec<Name> {
        let of_sheets = self.sheets().flat_map(|(name, sheet)| {
            sheet.clips.iter().map(move |clip| format!("{name}/{}", clip.name).into())
        });
        self.names(|document| &document.clips).cloned().chain(of_sheets).collect()
    }

    /// The markers of all those clips.
    pub fn markers(&self) -> BTreeSet<&Name> {
        let files = self.0.iter().flat_map(LoadedScene::files);
        let clips = files.flat_map(|file| file.document().clips.iter());
        let of_documents = clips.flat_map(|(_, clip)| &clip.frames).flat_map(|it| &it.markers);
        let of_sheets = self.sheets().flat_map(|(_, sheet)| {
            let indices = sheet.clips.iter().flat_map(|clip| &clip.frames);
            indices.flat_map(|&index| &sheet.frames[index].markers)
        });
        of_documents.chain(of_sheets).collect()
    }

    /// The names in one section of all the documents.
    pub fn names<'a, T: 'a>(
        &'a self,
        section: fn(&Document) -> &Named<T>,
    ) -> impl Iterator<Item = &'a Name> {
        let files = self.0.iter().flat_map(LoadedScene::files);
        files.flat_map(move |file| section(file.document()).iter().map(|(name, _)| name))
    }

    /// What a name in one of those sections stands for, and the file that defines it.
    pub fn find<T>(&self, section: fn(&Document) -> &Named<T>, name: &str) -> Option<(&Path, &T)> {
        let mut files = self.0.iter().flat_map(LoadedScene::files);
        files.find_map(|file| Some((file.path(), section(file.document()).get(name)?)))
    }

    /// Whether a section of `document`, or of a file that it includes, has `name`. The scope's own
    /// copy of the document is out of date whenever a file cannot be loaded.
    pub(super) fn is_taken<T>(
        &self,
        document: &Document,
        section: fn(&Document) -> &Named<T>,
        name: &str,
    ) -> bool {
        self.included().chain([document]).any(|it| section(it).get(name).is_some())
    }

    /// The same for the name of an entity.
    pub(crate) fn is_entity_taken(&self, document: &Document, name: &str) -> bool {
        self.included().chain([document]).any(|it| it.entity_index(name).is_some())
    }

    fn included(&self) -> impl Iterator<Item = &Document> {
        let files = self.0.iter().flat_map(|loaded| loaded.files().iter().rev().skip(1));
        files.map(|file| file.document())
    }

    /// The entity called `name`.
    pub fn entity(&self, name: &str) -> Option<&EntityDoc> {
        let mut documents = self.0.iter().flat_map(LoadedScene::files).map(|file| file.document());
        documents.find_map(|document| Some(&document.entities[document.entity_index(name)?]))
    }

    /// How many copies an entity has, over all those of its ancestors.
    pub(super) fn copies_of(&self, name: &str) -> usize {
        let line = std::iter::successors(self.entity(name), |it| self.entity(it.parent.as_ref()?));
        line.take(limits::NESTING).map(|it| it.copies.count as usize).fold(1, usize::saturating_mul)
    }

    /// The sheets that have clips.
    pub fn clip_sets(&self) -> impl Iterator<Item = &Name> {
        self.sheets().filter(|(_, sheet)| !sheet.clips.is_empty()).map(|(name, _)| name)
    }

    /// The names of the slices of all the sheets.
    pub fn slices(&self) -> BTreeSet<&Name> {
        self.sheets().flat_map(|(_, sheet)| &sheet.slices).map(|slice| &slice.name).collect()
    }

    /// The sheet that has the frame called `name`, and its index there.
    pub fn frame(&self, name: &str) -> Option<(&ImportedSheet, usize)> {
        let called = |sheet: &ImportedSheet, name: &str| {
            sheet.frames.iter().position(|frame| frame.name == name)
        };
        let by_index = || {
            let (sheet, range) = FrameRange::split(name)?;
            let sheet = self.sheet(sheet)?;
            (range.first < sheet.frames.len()).then_some((sheet, range.first))
        };
        let in_full = || {
            let (sheet, frame) = name.split_once('/')?;
            self.sheet(sheet).and_then(|sheet| Some((sheet, called(sheet, frame)?)))
        };
        let whole = || Some((self.sheet(name).filter(|sheet| sheet.frames.len() == 1)?, 0));
        let short = || self.sheets().find_map(|(_, sheet)| Some((sheet, called(sheet, name)?)));
        by_index().or_else(in_full).or_else(whole).or_else(short)
    }

    /// A clip's frames one by one, with runs such as `hero#0-7` spelt out.
    pub fn frames_of(&self, clip: &ClipDoc) -> Vec<ClipFrameDoc> {
        let mut frames = Vec::with_capacity(clip.frames.len());
        for entry in &clip.frames {
            let run = FrameRange::split(&entry.frame).and_then(|(name, range)| {
                let indices = range.indices(self.sheet(name)?.frames.len()).ok()?;
                (frames.len() + indices.len() <= limits::CLIP_ENTRIES).then_some((name, indices))
            });
            match run {
                Some((sheet, indices)) => frames.extend(indices.map(|index| {
                    let mut frame = entry.clone();
                    frame.frame = format!("{sheet}#{index}").into();
                    frame
                })),
                None => frames.push(entry.clone()),
            }
        }
        frames
    }

    /// The reverse of [`frames_of`](Self::frames_of): puts each range that was `written` back where
    /// `frames` still spell it out, so that a save does not lengthen a list that nobody edited.
    pub(super) fn restore_ranges(&self, frames: &mut Vec<ClipFrameDoc>, written: &[ClipFrameDoc]) {
        let mut by_first = BTreeMap::<Name, Vec<_>>::new();
        for entry in written {
            let run =
                self.frames_of(&default_with(|it: &mut ClipDoc| it.frames.push(entry.clone())));
            if run.len() > 1 {
                by_first.entry(run[0].frame.clone()).or_default().push((entry, run));
            }
        }
        let spelt_out = std::mem::take(frames);
        let mut rest = &spelt_out[..];
        while let [first, ..] = rest {
            let mut ranges = by_first.get(&first.frame).into_iter().flatten();
            let range = ranges.find(|(_, run)| rest.starts_with(run));
            let (entry, len) = range.map_or((first, 1), |(entry, run)| (entry, run.len()));
            frames.push(entry.clone());
            rest = &rest[len..];
        }
    }

    /// The sheet that a name without one is taken from, if there is exactly one that it could be.
    pub(super) fn implied_sheet(&self, kind: Reference, name: &str) -> Option<&Name> {
        let is_exact = match kind {
            Reference::Frame => self.sheet(name).is_some_and(|sheet| sheet.frames.len() == 1),
            Reference::Clip => self.names(|document| &document.clips).any(|clip| *clip == name),
        };
        let has_it = |sheet: &ImportedSheet| match kind {
            Reference::Frame if is_bare_range(name) => true,
            Reference::Frame => sheet.frames.iter().any(|frame| frame.name == name),
            Reference::Clip => sheet.clips.iter().any(|clip| clip.name == name),
        };
        let mut owners = self.sheets().filter(|(_, sheet)| !is_exact && has_it(sheet));
        owners.next().filter(|_| owners.next().is_none()).map(|(name, _)| name)
    }

    /// The sheet called `name`. The empty name stands for a document's only sheet.
    pub fn sheet(&self, name: &str) -> Option<&ImportedSheet> {
        let is_it = |known: &Name| *known == name || name.is_empty() && self.sheets().count() == 1;
        self.sheets().find(|(known, _)| is_it(known)).map(|(_, sheet)| sheet)
    }
}

/// Whether a name is like `#3`, which needs there to be only one sheet.
pub(super) fn is_bare_range(name: &str) -> bool {
    matches!(FrameRange::split(name), Some(("", _)))
}
