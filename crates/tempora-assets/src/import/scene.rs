//! Reads a document with all that it includes, and every sheet that those name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::Draft;
use super::ron_sheet::{self, Site};
use crate::document::Document;
use crate::error::{LoadError, LoadErrorKind, Result};
use crate::files::FileReader;
use crate::{DocumentFile, FieldPath, LoadedScene, Warning, limits, ron, text};

/// Loads a RON file as the scene that it describes, and any other as a scene of that one sheet.
pub(crate) fn scene(files: FileReader<'_>, path: &Path) -> Result<LoadedScene> {
    let mut draft = Draft::new(files, path);
    let bytes = draft.files.read(path);
    if bytes.as_deref().is_ok_and(is_document) {
        let root = parse(&mut draft, path, &bytes?)?;
        return gather(draft, root);
    }
    let sheet = draft.import(path, |draft| super::file_or_folder(draft, path, bytes))?;
    sheet.check_pages()?;
    Ok(sheet.into())
}

pub(crate) fn scene_from(
    files: FileReader<'_>,
    document: Document,
    path: &Path,
) -> Result<LoadedScene> {
    gather(Draft::new(files, path), DocumentFile::new(path, document))
}

pub(crate) fn document(files: FileReader<'_>, path: &Path) -> Result<DocumentFile> {
    let mut draft = Draft::new(files, path);
    let bytes = draft.files.read(path)?;
    parse(&mut draft, path, &bytes)
}

fn is_document(bytes: &[u8]) -> bool {
    bytes.len() <= limits::METADATA_BYTES
        && !crate::png::is_png(bytes)
        && !super::aseprite::is_document(bytes)
        && text::decode(bytes).is_ok_and(|text| ron::is_ron(&text.content))
}

fn parse(draft: &mut Draft<'_>, path: &Path, bytes: &[u8]) -> Result<DocumentFile> {
    draft.within(path, |draft| {
        let text: Arc<str> = text::composed(&draft.decode_text(bytes)?).into();
        Ok(DocumentFile { text: Some(text.clone()), ..DocumentFile::new(path, ron::read(&text)?) })
    })
}

fn gather(mut draft: Draft<'_>, root: DocumentFile) -> Result<LoadedScene> {
    let mut gathered = Gathered::default();
    gathered.add(&mut draft, root)?;
    Ok(LoadedScene { files: gathered.files, warnings: gathered.warnings, is_sheet: false })
}

#[derive(Default)]
struct Gathered {
    /// Each after those that it includes.
    files: Vec<DocumentFile>,
    warnings: Vec<Warning>,
    /// By canonical path. A file that is included twice counts once.
    seen: HashSet<PathBuf>,
    sheets: usize,
    frames: usize,
}

impl Gathered {
    fn add(&mut self, draft: &mut Draft<'_>, mut file: DocumentFile) -> Result<()> {
        self.warnings.append(&mut draft.sheet.warnings);
        let (path, document) = (file.path.clone(), file.document.clone());
        let text = file.text.clone();
        let blame = |field, index| {
            let text = text.as_deref();
            move |error: LoadError| {
                error.at(FieldPath::default().in_item(index).in_field(field).place(text))
            }
        };
        draft.within(&path, |draft| {
            draft.opening(&path, |draft| {
                for (index, written) in document.include.iter().enumerate() {
                    self.include(draft, written).map_err(blame("include", index))?;
                }
                for (index, (_, doc)) in document.sheets.iter().enumerate() {
                    let site = Site { text: text.as_deref(), index };
                    let sheet = draft.import(&path, |draft| ron_sheet::read(draft, doc, site))?;
                    sheet.check_pages()?;
                    self.count(sheet.frames.len()).map_err(blame("sheets", index))?;
                    self.warnings.extend_from_slice(&sheet.warnings);
                    file.sheets.push(Arc::new(sheet));
                }
                Ok(())
            })
        })?;
        self.files.push(file);
        Ok(())
    }

    fn include(&mut self, draft: &mut Draft<'_>, written: &str) -> Result<()> {
        let wanted = draft.beside(written);
        draft.refuse_cycle(&wanted)?;
        if self.seen.contains(&draft.files.canonical(&wanted)) {
            return Ok(());
        }
        let (path, bytes) = draft.files.find(&wanted)?.ok_or_else(|| draft.not_found(written))?;
        draft.refuse_cycle(&path)?;
        if !self.seen.insert(draft.files.canonical(&path)) {
            return Ok(());
        }
        if !is_document(&bytes) && !crate::files::path::has_extension(&path, &["ron"]) {
            let message = "only RON files can be included; name a sheet under `sheets`";
            return Err(LoadError::new(LoadErrorKind::Unsupported, message));
        }
        let file = parse(draft, &path, &bytes)?;
        self.add(draft, file)
    }

    fn count(&mut self, frames: usize) -> Result<()> {
        self.sheets += 1;
        self.frames += frames;
        if self.sheets > limits::SHEETS {
            return Err(LoadError::over_limit("the number of sheets", limits::SHEETS));
        }
        if self.frames > limits::FRAMES {
            return Err(LoadError::over_limit(
                "the number of frames in all sheets",
                limits::FRAMES,
            ));
        }
        Ok(())
    }
}
