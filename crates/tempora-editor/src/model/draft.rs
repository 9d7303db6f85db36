//! An open file: its edits, their history, and how it stands with the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempora::Color;
use tempora::assets::document::{CameraDoc, ClipDoc, ColorDoc, Document, EntityDoc};
use tempora::assets::{Disk, FileSource, LoadError, LoadedScene, Loader};

use super::file::{self, Fingerprint, Version};
use super::history::History;
use super::{Art, Edit, EditError, OpenError, made, paths, play};

/// A clip or a scene that is being edited. Nothing is written until it is [saved](Self::save).
#[derive(Debug)]
pub struct Draft {
    pub(super) path: PathBuf,
    pub(super) history: History<Arc<Version>>,
    /// What was last read from the file or written to it.
    pub(super) saved: Option<(Arc<Version>, Fingerprint)>,
    pub(super) disk: DiskState,
    /// The file's revision when it was last looked at.
    looked_at: Option<u64>,
    /// Remembers the files that `art` came from.
    loader: Loader,
    art: Art,
    /// Why `art` is out of date.
    error: Option<LoadError>,
    revision: u64,
}

/// What others have done to a draft's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiskState {
    /// Nothing, since it was last read or saved.
    Unchanged,
    /// It has been changed, and so has the draft.
    Changed,
    /// It has been changed into something that cannot be read.
    Broken(OpenError),
    /// It has been deleted or moved.
    Missing,
}

impl Draft {
    /// Opens an `.esanim`, or any other file as RON.
    ///
    /// # Errors
    /// If it cannot be read or parsed. A fault in what it refers to is left to [`Self::loaded`].
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, OpenError> {
        let path = path.into();
        let read = file::read(&path)?;
        let mut draft = Self::new(path, read.version);
        draft.saved = Some((draft.history.present().clone(), read.fingerprint));
        Ok(draft)
    }

    /// A clip with no frames, named after the RON or `.esanim` file that it will be saved as.
    pub fn new_clip(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let document =
            made(|it: &mut Document| it.clips.insert(paths::name_stem(&path), ClipDoc::default()));
        Self::new(path, Version { document, origin: None })
    }

    /// A scene that has only a camera, centred on the origin.
    pub fn new_scene(path: impl Into<PathBuf>) -> Self {
        let camera = made(|it: &mut EntityDoc| {
            it.name = Some("camera".into());
            it.camera = Some(CameraDoc::default());
        });
        let document = made(|it: &mut Document| {
            it.view.background = ColorDoc(Color::hex(0x28_2c3c));
            it.entities.push(camera);
        });
        Self::new(path.into(), Version { document, origin: None })
    }

    fn new(path: PathBuf, version: Version) -> Self {
        let mut draft = Self {
            path,
            history: History::new(Arc::new(version)),
            saved: None,
            disk: DiskState::Unchanged,
            looked_at: None,
            loader: Loader::new(Disk),
            art: Art::default(),
            error: None,
            revision: 0,
        };
        draft.link(false);
        draft
    }

    /// The file that it is saved as.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it says now. An `.esanim` reads as a document of one clip.
    pub fn document(&self) -> &Document {
        &self.history.present().document
    }

    /// What its names refer to, as of the last time that its files could be loaded.
    pub fn art(&self) -> &Art {
        &self.art
    }

    /// The document with its images and includes, ready to play.
    ///
    /// # Errors
    /// If one of those cannot be loaded.
    pub fn loaded(&self) -> Result<&LoadedScene, &LoadError> {
        match &self.error {
            Some(error) => Err(error),
            None => Ok(self.art.0.as_ref().expect("linking gives art or an error")),
        }
    }

    /// A number that grows whenever [`loaded`](Self::loaded) may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether closing it would lose something that is not on disk.
    pub fn is_unsaved(&self) -> bool {
        self.is_edited() || self.disk != DiskState::Unchanged
    }

    /// How its file stood at the last [`poll`](Self::poll).
    pub fn disk(&self) -> &DiskState {
        &self.disk
    }

    /// Makes an edit. Until [`end_gesture`](Self::end_gesture), a run of moves, renamings or
    /// changes of values is undone as one.
    ///
    /// # Errors
    /// If it names something that is missing, or brings in a file that would break the document.
    pub fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        let (name, gradual) = edit.describe();
        let mut document = self.document().clone();
        edit.apply(&mut document, &self.path, &self.art)?;
        let origin = self.history.present().origin.clone();
        self.history.record(Arc::new(Version { document, origin }), name, gradual);
        self.link(true);
        Ok(())
    }

    /// Makes the next edit a step of its own.
    pub fn end_gesture(&mut self) {
        self.history.close_step();
    }

    /// What [`undo`](Self::undo) would take back, such as `move entity`.
    pub fn next_undo(&self) -> Option<&'static str> {
        self.history.next_undo()
    }

    /// What [`redo`](Self::redo) would do again.
    pub fn next_redo(&self) -> Option<&'static str> {
        self.history.next_redo()
    }

    /// Takes back the last of up to a thousand steps, if there is one. Saving keeps them.
    pub fn undo(&mut self) {
        self.history.undo();
        self.link(true);
    }

    /// Does the last step that was undone again, if there is one.
    pub fn redo(&mut self) {
        self.history.redo();
        self.link(true);
    }

    /// Follows changes to its images and includes. A change to its own file is
    /// [loaded](Self::reload) if the draft has no edits, and otherwise shows in [`Self::disk`].
    pub fn poll(&mut self) {
        if !self.loader.changed_files().is_empty() {
            self.link(false);
        }
        let revision = Disk.revision(&self.path);
        let Some((_, known)) = self.saved.as_ref().filter(|_| revision != self.looked_at) else {
            return;
        };
        self.looked_at = revision;
        self.disk = match file::fingerprint_of(&self.path) {
            None => DiskState::Missing,
            Some(found) if found == *known => DiskState::Unchanged,
            Some(_) if self.is_edited() => DiskState::Changed,
            Some(_) => self.reload().map_or_else(DiskState::Broken, |()| DiskState::Unchanged),
        };
    }

    /// Takes the version on disk, as a step that can be undone.
    ///
    /// # Errors
    /// As for [`open`](Self::open). Nothing changes then.
    pub fn reload(&mut self) -> Result<(), OpenError> {
        let read = file::read(&self.path)?;
        self.history.record(Arc::new(read.version), "reload", false);
        self.saved = Some((self.history.present().clone(), read.fingerprint));
        self.disk = DiskState::Unchanged;
        self.link(false);
        Ok(())
    }

    fn is_edited(&self) -> bool {
        let present = self.history.present();
        !self.saved.as_ref().is_some_and(|(it, _)| Arc::ptr_eq(it, present) || it == present)
    }

    /// Loads what the document refers to, unless `reuse` allows what was loaded before.
    pub(super) fn link(&mut self, reuse: bool) {
        let earlier = self.art.0.as_ref().filter(|_| reuse && self.error.is_none());
        let document = &self.history.present().document;
        match play::load(&mut self.loader, earlier, document, &self.path) {
            Ok(loaded) => {
                self.art = Art(Some(loaded));
                self.error = None;
            }
            Err(error) => self.error = Some(error),
        }
        self.revision += 1;
    }
}
