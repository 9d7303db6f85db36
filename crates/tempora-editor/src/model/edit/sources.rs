//! Makes what is in other files nameable in a document.

use std::path::{Path, PathBuf};

use tempora::assets::document::{Document, FontDoc, GridDoc, SheetDoc};
use tempora::assets::{Disk, ImportedSheet, LoadError, Loader};
use tempora::{Grid, Name};

use super::EditError;
use crate::model::references::{Reference, each_name};
use crate::model::scope::is_bare_range;
use crate::model::{NameScope, default_with, paths, play};

/// What a TrueType or OpenType font is first drawn at, in pixels.
const FONT_SIZE: f32 = 32.0;

/// One frame of an image or a sheet on disk.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The image or sheet.
    pub file: PathBuf,
    /// The cells that an image is cut into.
    pub grid: Option<GridDoc>,
    /// Which frame or cell, from 0.
    pub index: usize,
}

impl Picture {
    /// The whole of an image, or the first frame of a sheet.
    pub fn whole(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), grid: None, index: 0 }
    }

    /// The sheet that it is a frame of.
    ///
    /// # Errors
    /// If the file cannot be loaded, or no cell of the grid fits it.
    pub fn load_sheet(&self) -> Result<ImportedSheet, LoadError> {
        let Some(cells) = &self.grid else { return Loader::new(Disk).sheet(&self.file) };
        let mut grid = Grid::new(cells.cell.x, cells.cell.y);
        grid.margin = cells.margin;
        grid.spacing = cells.spacing;
        Loader::new(Disk).grid(&self.file, grid)
    }

    fn shares_sheet(&self, other: &Self) -> bool {
        (&self.file, &self.grid) == (&other.file, &other.grid)
    }
}

/// Something in another file that an entity can show or play.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Source {
    /// A still picture.
    Picture(Picture),
    /// The font in this file.
    Font(PathBuf),
    /// The clip `name` that comes with the sheet or `.esanim` `file`.
    SheetClip { file: PathBuf, name: Name },
    /// The clip `name` of the RON `file`, which is included.
    Clip { file: PathBuf, name: Name },
    /// The machine `name` of the RON `file`, which is included.
    Machine { file: PathBuf, name: Name },
    /// The emitter `name` of the RON `file`, which is included.
    Emitter { file: PathBuf, name: Name },
}

impl Source {
    /// Whether it is a clip, of a sheet or of a document.
    pub fn is_clip(&self) -> bool {
        matches!(self, Self::SheetClip { .. } | Self::Clip { .. })
    }

    /// Its own name, or that of the picture's or the font's file.
    pub fn name(&self) -> Name {
        match self {
            Self::Picture(Picture { file, .. }) | Self::Font(file) => paths::name_stem(file).into(),
            Self::SheetClip { name, .. }
            | Self::Clip { name, .. }
            | Self::Machine { name, .. }
            | Self::Emitter { name, .. } => name.clone(),
        }
    }
}

/// Adds sheets and includes to the document at `path`.
pub(super) struct Linker<'a> {
    path: &'a Path,
    /// As it was before the edit.
    pub(super) scope: &'a NameScope,
}

impl<'a> Linker<'a> {
    pub(super) fn new(path: &'a Path, scope: &'a NameScope) -> Self {
        Self { path, scope }
    }

    /// The name by which the document now knows `source`.
    pub(super) fn source(
        &mut self,
        document: &mut Document,
        source: &Source,
    ) -> Result<Name, EditError> {
        self.without_breaking(document, |this, document| match source {
            Source::Picture(picture) => this.frame(document, picture, &picture.load_sheet()?),
            Source::Font(file) => {
                let name = this.sheet(document, &Picture::whole(file));
                if let Some(sheet) = document
                    .sheets
                    .get_mut(&name)
                    .filter(|_| paths::has_extension(file, &["ttf", "otf"]))
                {
                    sheet.font.get_or_insert_with(|| {
                        default_with(|it: &mut FontDoc| it.size = FONT_SIZE)
                    });
                }
                Ok(name)
            }
            Source::SheetClip { file, name } => {
                Ok(format!("{}/{name}", this.sheet(document, &Picture::whole(file))).into())
            }
            Source::Clip { file, name }
            | Source::Machine { file, name }
            | Source::Emitter { file, name } => {
                if !document.include.iter().any(|known| paths::leads_to(this.path, known, file)) {
                    document.include.push(paths::link(this.path, file));
                }
                Ok(name.clone())
            }
        })
    }

    /// The same for each of several pictures.
    pub(super) fn pictures(
        &mut self,
        document: &mut Document,
        pictures: &[Picture],
    ) -> Result<Vec<Name>, EditError> {
        self.without_breaking(document, |this, document| {
            let mut names = Vec::new();
            for run in pictures.chunk_by(Picture::shares_sheet) {
                let sheet = run[0].load_sheet()?;
                for picture in run {
                    names.push(this.frame(document, picture, &sheet)?);
                }
            }
            Ok(names)
        })
    }

    /// Drops the sheets that were added for a clip's frames and no longer have any in use, unless
    /// they have been given pivots, slices or anything else since.
    pub(super) fn drop_unused_sheets(&self, document: &mut Document) {
        let mut names = Vec::new();
        each_name(document, &mut |kind, name, _| {
            names.push(self.scope.implied_sheet(kind, name).unwrap_or(name).clone());
        });
        let entities = document.entities.iter();
        let fonts = entities.clone().filter_map(|it| it.label.as_ref()?.font.as_ref());
        let sets = entities.filter_map(|it| it.animator.as_ref()?.clip_set.as_ref());
        let of_machines = document.machines.iter().filter_map(|(_, it)| it.clip_set.as_ref());
        names.extend(fonts.chain(sets).chain(of_machines).cloned());
        let prefix = self.prefix();
        document.sheets.0.retain(|(sheet, doc)| {
            let is_ours = sheet.starts_with(&prefix)
                && *doc == bare_sheet(doc.file.clone(), doc.grid.clone());
            !is_ours || names.iter().any(|name| name.split(['/', '#']).next() == Some(sheet))
        });
    }

    /// Runs `import`, and sees to it that what it adds breaks nothing that worked.
    fn without_breaking<T>(
        &self,
        document: &mut Document,
        import: impl FnOnce(&Self, &mut Document) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let count = |document: &Document| document.sheets.0.len() + document.include.len();
        let before = document.clone();
        let outcome = import(self, document)?;
        if count(document) == count(&before) {
            return Ok(outcome);
        }
        let checked =
            play::load(&mut Loader::new(Disk), None, document, self.path).and_then(|loaded| {
                self.qualify(document, &NameScope(Some(loaded.clone())));
                let qualified =
                    play::load(&mut Loader::new(Disk), Some(&loaded), document, self.path)?;
                play::check(&qualified)
            });
        match checked {
            Err(error) if play::plays(&before, self.path) => Err(error.into()),
            _ => Ok(outcome),
        }
    }

    /// Puts its sheet before each short name that has become ambiguous in the scope `after`.
    fn qualify(&self, document: &mut Document, after: &NameScope) {
        each_name(document, &mut |kind, name, set| {
            // A clip set settles a short name, and would have no say over a long one.
            let sheet = self.scope.implied_sheet(kind, name).filter(|&it| Some(it) != set);
            if let Some(sheet) = sheet.filter(|_| after.implied_sheet(kind, name) != sheet) {
                let is_range = kind == Reference::Frame && is_bare_range(name);
                *name = format!("{sheet}{}{name}", if is_range { "" } else { "/" }).into();
            }
        });
    }

    /// The name by which the document now knows one frame of `sheet`.
    fn frame(
        &self,
        document: &mut Document,
        picture: &Picture,
        sheet: &ImportedSheet,
    ) -> Result<Name, EditError> {
        let (index, frames) = (picture.index, &sheet.frames);
        let missing = || EditError::Missing(format!("frame {index} in {}", picture.file.display()));
        let own = &frames.get(index).ok_or_else(missing)?.name;
        // A name outlasts a new export that adds frames, which an index does not.
        let is_named = !own.is_empty()
            && !own.contains('#')
            && frames.iter().position(|frame| frame.name == *own) == Some(index);
        let sheet = self.sheet(document, picture);
        Ok(match frames.len() {
            1 => sheet,
            _ if is_named => format!("{sheet}/{own}").into(),
            _ => format!("{sheet}#{index}").into(),
        })
    }

    /// The name of the sheet that a picture is from, which is added if the document lacks it.
    fn sheet(&self, document: &mut Document, Picture { file, grid, .. }: &Picture) -> Name {
        let is_it = |doc: &SheetDoc| {
            let is_file = |written: &String| paths::leads_to(self.path, written, file);
            doc.grid == *grid && doc.file.as_ref().is_some_and(is_file)
        };
        if let Some((name, _)) = document.sheets.iter().find(|(_, doc)| is_it(doc)) {
            return name.clone();
        }
        let is_clip_file = document.entities.is_empty() && !document.clips.0.is_empty();
        let prefix = if is_clip_file { self.prefix() } else { String::new() };
        let name = paths::unused(&(prefix + &paths::name_stem(file)), |name| {
            self.scope.is_taken(document, |it| &it.sheets, name)
        });
        document.sheets.insert(&name, bare_sheet(Some(paths::link(self.path, file)), grid.clone()));
        name
    }

    /// A scene shares one set of names with all the clips that it includes, so each clip's sheets
    /// are named after its file.
    fn prefix(&self) -> String {
        paths::name_stem(self.path) + "."
    }
}

fn bare_sheet(file: Option<String>, grid: Option<GridDoc>) -> SheetDoc {
    default_with(|it: &mut SheetDoc| (it.file, it.grid) = (file, grid))
}
