//! An open file: its edits, their history, and how it stands with the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempora::Color;
use tempora::assets::document::{
    CameraDoc, ClipDoc, ColorDoc, Document, EntityDoc, GridDoc, SheetDoc,
};
use tempora::assets::{Disk, FileSource, LoadError, LoadedScene, Loader};

use super::disk::{self, FileVersion, Fingerprint};
use super::history::{History, Undo};
use super::{Edit, EditError, NameScope, OpenError, default_with, edit, paths, play};

/// A clip or a scene that is being edited. Nothing is written until it is [saved](Self::save).
#[derive(Debug)]
pub struct OpenFile {
    pub(super) path: PathBuf,
    pub(super) history: History<Arc<FileVersion>>,
    /// What was last read from the file or written to it.
    pub(super) saved: Option<(Arc<FileVersion>, Fingerprint)>,
    /// For a new sheet, the file that it was made from and the version that it began as.
    source: Option<(PathBuf, Arc<FileVersion>)>,
    pub(super) disk: DiskState,
    /// The file's revision when it was last looked at.
    looked_at: Option<u64>,
    /// Remembers the files that `scope` came from.
    loader: Loader,
    scope: NameScope,
    /// Why `scope` is out of date.
    error: Option<LoadError>,
    revision: u64,
}

/// What others have done to an open file's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiskState {
    /// Nothing, since it was last read or saved.
    Unchanged,
    /// It has been changed, and so has the open file.
    Changed,
    /// It has been changed into something that cannot be read.
    Broken(OpenError),
    /// It has been deleted or moved.
    Missing,
}

impl OpenFile {
    /// Opens an `.esanim`, or any other file as RON.
    ///
    /// # Errors
    /// If it cannot be read or parsed. A fault in what it refers to is left to [`Self::loaded`].
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, OpenError> {
        let path = path.into();
        let read = disk::read(&path)?;
        let mut file = Self::new(path, read.version);
        file.saved = Some((file.history.present().clone(), read.fingerprint));
        Ok(file)
    }

    /// A clip with no frames, named after the RON or `.esanim` file that it will be saved as.
    pub fn new_clip(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let document = default_with(|it: &mut Document| {
            it.clips.insert(paths::name_stem(&path), ClipDoc::default());
        });
        Self::never_saved(path, document)
    }

    /// A scene that has only a camera, centred on the origin.
    pub fn new_scene(path: impl Into<PathBuf>) -> Self {
        let camera = default_with(|it: &mut EntityDoc| {
            it.name = Some("camera".into());
            it.camera = Some(CameraDoc::default());
        });
        let document = default_with(|it: &mut Document| {
            it.view.background = ColorDoc(Color::hex(0x28_2c3c));
            it.entities.push(camera);
        });
        Self::never_saved(path.into(), document)
    }

    /// A sheet that takes its frames from an image or an atlas, to look at or to add to. It is
    /// named after that file, and there is nothing to save until it is edited.
    pub fn new_sheet(
        source: &Path,
        grid: Option<GridDoc>,
        is_taken: impl Fn(&Path) -> bool,
    ) -> Self {
        let stem = paths::name_stem(source);
        let path = |name: &str| source.with_file_name(format!("{name}.ron"));
        let path = path(&paths::unused(&format!("{stem}_sheet"), |name| {
            path(name).exists() || is_taken(&path(name))
        }));
        let file = Some(paths::link(&path, source));
        let sheet = default_with(|it: &mut SheetDoc| (it.file, it.grid) = (file, grid));
        let mut file = Self::never_saved(
            path,
            default_with(|it: &mut Document| it.sheets.insert(stem, sheet)),
        );
        file.source = Some((source.to_owned(), file.history.present().clone()));
        file
    }

    /// Whether it began as the [`new_sheet`](Self::new_sheet) of this image or atlas.
    pub fn is_made_from(&self, art: &Path) -> bool {
        self.source.as_ref().is_some_and(|(source, _)| source == art)
    }

    /// That image or atlas, for as long as it has been neither edited nor saved.
    pub fn source(&self) -> Option<&Path> {
        let (source, first) = self.source.as_ref().filter(|_| self.is_new())?;
        (first == self.history.present()).then_some(source)
    }

    pub(super) fn never_saved(path: PathBuf, document: Document) -> Self {
        Self::new(path, FileVersion { document, origin: None })
    }

    pub(super) fn new(path: PathBuf, version: FileVersion) -> Self {
        let mut file = Self {
            path,
            history: History::new(Arc::new(version)),
            saved: None,
            source: None,
            disk: DiskState::Unchanged,
            looked_at: None,
            loader: Loader::new(Disk),
            scope: NameScope::default(),
            error: None,
            revision: 0,
        };
        file.load_references(None);
        file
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
    pub fn scope(&self) -> &NameScope {
        &self.scope
    }

    /// The document with its images and includes, ready to play.
    ///
    /// # Errors
    /// If one of those cannot be loaded.
    pub fn loaded(&self) -> Result<&LoadedScene, &LoadError> {
        match &self.error {
            Some(error) => Err(error),
            None => Ok(self.scope.0.as_ref().expect("loading gives a scope or an error")),
        }
    }

    /// A number that grows whenever [`loaded`](Self::loaded) may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether closing it would lose something that is not on disk.
    pub fn is_unsaved(&self) -> bool {
        self.is_edited() && self.source().is_none() || self.disk != DiskState::Unchanged
    }

    /// Whether it has never been on disk.
    pub fn is_new(&self) -> bool {
        self.saved.is_none()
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
        let (name, undo) = edit.describe();
        let base = match edit {
            Edit::Drag(_) => self.history.start_of_step(name),
            _ => self.history.present(),
        };
        let document = self.edited(edit, &base.document)?;
        self.record(document, name, undo);
        Ok(())
    }

    /// What an edit makes of a version of its document.
    pub(super) fn edited(&self, edit: Edit, document: &Document) -> Result<Document, EditError> {
        let mut document = document.clone();
        edit.apply(&mut document, &self.path, &self.scope)?;
        Ok(document)
    }

    pub(super) fn record(&mut self, document: Document, name: &'static str, undo: Undo) {
        let FileVersion { document: before, origin } = &**self.history.present();
        // Once entries have come or gone and others have changed, a save could only guess whose a
        // comment is. So any step but a gesture, which only changes values, is written in by itself.
        let written = origin
            .as_ref()
            .filter(|_| undo == Undo::Alone && document != *before)
            .filter(|it| it.esanim.is_none() && it.text.has_comments())
            .and_then(|it| it.patched(before)?.patched(&document));
        let origin = written.map(Arc::new).or_else(|| origin.clone());
        self.history.record(Arc::new(FileVersion { document, origin }), name, undo);
        self.follow_edit();
    }

    /// The first path in it that leads to no file, as it is written.
    pub fn broken_link(&self) -> Option<&str> {
        let mut links = edit::links(self.document()).map(String::as_str);
        self.error
            .as_ref()
            .and_then(|_| links.find(|link| !paths::folder(&self.path).join(link).exists()))
    }

    /// The files that it takes its art from.
    pub fn files_used(&self) -> Vec<PathBuf> {
        self.loader.clone().take_files_read().iter().map(|file| Disk.canonical(file)).collect()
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
        self.follow_edit();
    }

    /// Does the last step that was undone again, if there is one.
    pub fn redo(&mut self) {
        self.history.redo();
        self.follow_edit();
    }

    /// Follows changes to its images and includes. A change to its own file is
    /// [loaded](Self::reload) if the open file has no edits, and otherwise shows in [`Self::disk`].
    pub fn poll(&mut self) {
        if !self.loader.changed_files().is_empty() {
            self.load_references(None);
        }
        let revision = Disk.revision(&self.path);
        let Some((_, known)) = self.saved.as_ref().filter(|_| revision != self.looked_at) else {
            return;
        };
        self.looked_at = revision;
        self.disk = match disk::fingerprint_of(&self.path) {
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
        let read = disk::read(&self.path)?;
        self.history.record(Arc::new(read.version), "reload", Undo::Alone);
        self.saved = Some((self.history.present().clone(), read.fingerprint));
        self.disk = DiskState::Unchanged;
        self.load_references(None);
        Ok(())
    }

    fn is_edited(&self) -> bool {
        let present = self.history.present();
        !self.saved.as_ref().is_some_and(|(it, _)| Arc::ptr_eq(it, present) || it == present)
    }

    /// Brings `scope` up to date with the document, reading files only if it names others now.
    pub(super) fn follow_edit(&mut self) {
        let earlier = self.scope.0.clone().filter(|_| self.error.is_none());
        self.load_references(earlier.as_ref());
    }

    /// Loads what the document refers to, unless `earlier` has all of it.
    fn load_references(&mut self, earlier: Option<&LoadedScene>) {
        let document = &self.history.present().document;
        match play::load(&mut self.loader, earlier, document, &self.path) {
            Ok(loaded) => {
                self.scope = NameScope(Some(loaded));
                self.error = None;
            }
            Err(error) => self.error = Some(error),
        }
        self.revision += 1;
    }
}
