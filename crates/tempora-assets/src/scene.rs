//! A scene's files, read and ready to be spawned.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::document::{Document, SheetDoc};
use crate::files::path;
use crate::ron::{Damage, FieldPath};
use crate::{FileSource, ImportedSheet, LoadError, LoadErrorKind, Loader, Warning, import, ron};

/// A document with everything that it refers to. Cloning shares all of it.
///
/// Its files are whole, but the names in them are not yet checked: `tempora::scene` does that.
/// An [`ImportedSheet`] converts into a scene that has only that sheet.
#[derive(Clone, Debug)]
pub struct LoadedScene {
    /// Never empty.
    pub(crate) files: Vec<DocumentFile>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) is_sheet: bool,
}

impl LoadedScene {
    /// The file that was asked for.
    pub fn root(&self) -> &DocumentFile {
        &self.files[self.files.len() - 1]
    }

    /// Every document, each after those that it includes. The last is the [root](Self::root).
    pub fn files(&self) -> &[DocumentFile] {
        &self.files
    }

    /// The sheet, if that is what the file was, and not RON.
    pub fn as_sheet(&self) -> Option<&ImportedSheet> {
        self.root().sheets().next().filter(|_| self.is_sheet)
    }

    /// What had to be worked round, in all of its files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// This scene with an edited root document, without reading anything again.
    ///
    /// `None` if the edit changed its `include` or `sheets`: use
    /// [`Loader::scene_from`](crate::Loader::scene_from) then.
    pub fn edited(&self, document: &Document) -> Option<Self> {
        let old = self.root().document();
        if (&old.include, &old.sheets) != (&document.include, &document.sheets) {
            return None;
        }
        let mut edited = Self { is_sheet: false, ..self.clone() };
        let root = edited.files.last_mut()?;
        root.document = Arc::new(document.clone());
        root.text = None;
        Some(edited)
    }
}

impl From<ImportedSheet> for LoadedScene {
    fn from(sheet: ImportedSheet) -> Self {
        let entry =
            SheetDoc { file: Some(path::file_name(&sheet.file).into()), ..SheetDoc::default() };
        let sheets = [(sheet.name(), entry)].into_iter().collect();
        let mut file = DocumentFile::new(&sheet.file, Document { sheets, ..Document::default() });
        let warnings = sheet.warnings.clone();
        file.sheets.push(Arc::new(sheet));
        Self { files: vec![file], warnings, is_sheet: true }
    }
}

/// A document, with where it came from.
#[derive(Clone, Debug)]
pub struct DocumentFile {
    pub(crate) path: PathBuf,
    pub(crate) document: Arc<Document>,
    /// `None` for a document that was made in memory.
    pub(crate) text: Option<Arc<str>>,
    pub(crate) sheets: Vec<Arc<ImportedSheet>>,
    /// Nothing, unless it was loaded by [`salvage_scene`].
    pub(crate) damage: Damage,
}

impl DocumentFile {
    pub(crate) fn new(path: &Path, document: Document) -> Self {
        let (path, document) = (path.to_owned(), Arc::new(document));
        Self { path, document, text: None, sheets: Vec::new(), damage: Damage::default() }
    }

    /// The file, which the paths in it are relative to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it says.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Whether the file has comments, which saving the document would drop.
    pub fn has_comments(&self) -> bool {
        self.text.as_deref().is_some_and(ron::has_comments)
    }

    /// In a [`LoadedScene`], what each of the document's `sheets` loaded as. Otherwise nothing.
    pub fn sheets(&self) -> impl ExactSizeIterator<Item = &ImportedSheet> {
        self.sheets.iter().map(Arc::as_ref)
    }
}

/// An error about one of a document's values, with its line and column if it has any.
/// With an empty path, it is about the whole file and has no place.
pub fn error_in(
    file: &DocumentFile,
    kind: LoadErrorKind,
    at: &FieldPath,
    message: impl Display,
) -> LoadError {
    let error = LoadError::new(kind, message);
    let is_whole_file = *at == FieldPath::default();
    let error = if is_whole_file { error } else { error.at(at.place(file.text.as_deref())) };
    error.in_file(&file.path)
}

/// Takes the host's own components out of every file, for a program that cannot read them.
pub fn drop_components(scene: &mut LoadedScene) {
    for file in &mut scene.files {
        if file.document.entities.iter().any(|entity| !entity.components.0.is_empty()) {
            let entities = &mut Arc::make_mut(&mut file.document).entities;
            entities.iter_mut().for_each(|entity| entity.components.0.clear());
        }
    }
}

/// A warning about one of a document's values.
pub fn warning_in(file: &DocumentFile, at: &FieldPath, message: impl Display) -> Warning {
    let place = Some(at.place(file.text.as_deref()));
    Warning { file: file.path.clone(), place, message: message.to_string() }
}

/// Loads a scene for a check, reading on past its faults, which it returns too. If there are any,
/// the scene has [gaps](damage_of) and must not be spawned. A sheet that failed has no frames.
pub fn salvage_scene(
    loader: &mut Loader<impl FileSource>,
    path: &Path,
) -> (Option<LoadedScene>, Vec<LoadError>) {
    import::salvage_scene(loader.files(), path)
}

/// What [`salvage_scene`] had to leave out of a document.
pub fn damage_of(file: &DocumentFile) -> &Damage {
    &file.damage
}
