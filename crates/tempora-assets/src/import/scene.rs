//! Reads a document with all that it includes, and every sheet that those name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::SheetBuilder;
use super::ron_sheet::{self, SheetLocation};
use crate::document::Document;
use crate::error::{LoadError, LoadErrorKind, Result};
use crate::files::FileReader;
use crate::ron::{FieldPath, Salvaged};
use crate::{DocumentFile, ImportedSheet, LoadedScene, Warning, limits, ron, text};

/// Loads a RON file as the scene that it describes, and any other as a scene of that one sheet.
pub(crate) fn scene(files: FileReader<'_>, path: &Path) -> Result<LoadedScene> {
    load(&mut SheetBuilder::new(files, path), path)
}

/// Loads what it can of a scene, and gives every fault that it met.
pub(crate) fn salvage_scene(
    files: FileReader<'_>,
    path: &Path,
) -> (Option<LoadedScene>, Vec<LoadError>) {
    let mut builder = SheetBuilder::new(files, path);
    builder.faults = Some(Vec::new());
    let loaded = load(&mut builder, path);
    let mut faults = builder.faults.unwrap_or_default();
    (loaded.map_err(|error| faults.push(error)).ok(), faults)
}

fn load(builder: &mut SheetBuilder<'_>, path: &Path) -> Result<LoadedScene> {
    let bytes = builder.files.read(path);
    if bytes.as_deref().is_ok_and(is_document) {
        let root = parse(builder, path, &bytes?)?;
        return gather(builder, root);
    }
    let sheet = builder.import(path, |builder| super::file_or_folder(builder, path, bytes))?;
    sheet.check_pages()?;
    Ok(sheet.into())
}

pub(crate) fn scene_from(
    files: FileReader<'_>,
    document: Document,
    path: &Path,
) -> Result<LoadedScene> {
    gather(&mut SheetBuilder::new(files, path), DocumentFile::new(path, document))
}

pub(crate) fn document(files: FileReader<'_>, path: &Path) -> Result<DocumentFile> {
    let mut builder = SheetBuilder::new(files, path);
    let bytes = builder.files.read(path)?;
    parse(&mut builder, path, &bytes)
}

fn is_document(bytes: &[u8]) -> bool {
    bytes.len() <= limits::METADATA_BYTES
        && !crate::decode::is_image(bytes)
        && !super::aseprite::is_aseprite(bytes)
        && !super::truetype::is_font(bytes)
        && text::decode(bytes).is_ok_and(|text| ron::is_ron(&text.content))
}

fn parse(builder: &mut SheetBuilder<'_>, path: &Path, bytes: &[u8]) -> Result<DocumentFile> {
    builder.within(path, |builder| {
        let text: Arc<str> = text::composed(&builder.decode_text(bytes)?).into();
        let Some(noted) = &mut builder.faults else {
            let file = DocumentFile::new(path, ron::read(&text)?);
            return Ok(DocumentFile { text: Some(text), ..file });
        };
        let mut faults = Vec::new();
        let salvaged = ron::salvage(&text, &mut faults);
        let last = if salvaged.is_none() { faults.pop() } else { None };
        noted.extend(faults.into_iter().map(|fault| fault.in_file(path)));
        let Salvaged { document, text, damage } = salvaged
            .ok_or_else(|| last.unwrap_or_else(|| LoadError::malformed("it cannot be read")))?;
        let file = DocumentFile::new(path, document);
        Ok(DocumentFile { text: Some(text.into()), damage, ..file })
    })
}

fn gather(builder: &mut SheetBuilder<'_>, root: DocumentFile) -> Result<LoadedScene> {
    let mut files = SceneFiles::default();
    files.add(builder, root)?;
    Ok(LoadedScene { files: files.files, warnings: files.warnings, is_sheet: false })
}

#[derive(Default)]
struct SceneFiles {
    /// Each after those that it includes.
    files: Vec<DocumentFile>,
    warnings: Vec<Warning>,
    /// By canonical path. A file that is included twice counts once.
    seen: HashSet<PathBuf>,
    sheets: usize,
    frames: usize,
}

impl SceneFiles {
    fn add(&mut self, builder: &mut SheetBuilder<'_>, mut file: DocumentFile) -> Result<()> {
        self.warnings.append(&mut builder.sheet.warnings);
        let (path, document) = (file.path.clone(), file.document.clone());
        let text = file.text.clone();
        let locate = |field, index| {
            let text = text.as_deref();
            move |error: LoadError| {
                error.at(FieldPath::default().in_item(index).in_field(field).place(text))
            }
        };
        builder.within(&path, |builder| {
            builder.opening(&path, |builder| {
                for (index, written) in document.include.iter().enumerate() {
                    let included = self.include(builder, written).map_err(locate("include", index));
                    file.damage.lacks_file |= builder.survive(included)?.is_none();
                }
                for (index, (_, doc)) in document.sheets.iter().enumerate() {
                    let (location, item) =
                        (SheetLocation { text: text.as_deref(), index }, ("sheets".into(), index));
                    let sheet = (!file.damage.items.contains(&item)).then(|| {
                        let sheet = builder
                            .import(&path, |builder| ron_sheet::read(builder, doc, location))?;
                        sheet.check_pages().map(|()| sheet)
                    });
                    let sheet =
                        builder.survive(sheet.transpose())?.flatten().unwrap_or_else(|| {
                            file.damage.items.insert(item);
                            file.damage.lacks_sheet = true;
                            ImportedSheet::empty(&path)
                        });
                    self.count(sheet.frames.len()).map_err(locate("sheets", index))?;
                    self.warnings.extend_from_slice(&sheet.warnings);
                    file.sheets.push(Arc::new(sheet));
                }
                Ok(())
            })
        })?;
        self.files.push(file);
        Ok(())
    }

    fn include(&mut self, builder: &mut SheetBuilder<'_>, written: &str) -> Result<()> {
        let wanted = builder.beside(written);
        builder.refuse_cycle(&wanted)?;
        if self.seen.contains(&builder.files.canonical(&wanted)) {
            return Ok(());
        }
        let (path, bytes) =
            builder.files.find(&wanted)?.ok_or_else(|| builder.not_found(written))?;
        builder.refuse_cycle(&path)?;
        if !self.seen.insert(builder.files.canonical(&path)) {
            return Ok(());
        }
        if !is_document(&bytes) && !crate::files::path::has_extension(&path, &["ron"]) {
            let message = "only RON files can be included; name a sheet under `sheets`";
            return Err(LoadError::new(LoadErrorKind::Unsupported, message));
        }
        let file = parse(builder, &path, &bytes)?;
        self.add(builder, file)
    }

    fn count(&mut self, frames: usize) -> Result<()> {
        self.sheets += 1;
        self.frames += frames;
        if self.sheets > limits::SHEETS {
            return Err(LoadError::over_limit("the number of sheets", limits::SHEETS));
        }
        if self.frames > limits::FRAMES {
            let what = "the number of frames in all sheets";
            return Err(LoadError::over_limit(what, limits::FRAMES));
        }
        Ok(())
    }
}
