//! The importers. Each format's reader fills a [`Draft`], which applies the rules they share.

mod aseprite;
mod draft;
mod esanim;
mod images;
mod json;
mod libgdx;
mod numbered;
mod numbers;
mod pages;
mod ron_sheet;
mod scene;
mod sparrow;
mod texture_packer;

use std::path::{Path, PathBuf};

use tempora_sprite::Grid;

use self::draft::Draft;
use self::json::{Json, Shape};
pub(crate) use self::scene::{document, scene, scene_from};
use crate::error::{LoadError, LoadErrorKind, Result};
use crate::files::{FileReader, path};
use crate::{Format, ImportedSheet, png, ron};

/// Imports a file of any format, or a folder.
pub(crate) fn sheet(files: FileReader<'_>, path: &Path) -> Result<ImportedSheet> {
    Draft::build(files, path, |draft| {
        let bytes = draft.files.read(path);
        file_or_folder(draft, path, bytes)
    })
}

/// Imports `path`, given what came of reading it as a file.
fn file_or_folder(draft: &mut Draft<'_>, path: &Path, bytes: Result<Vec<u8>>) -> Result<Format> {
    match bytes {
        Ok(bytes) => by_content(draft, &bytes),
        Err(error) if error.kind() != LoadErrorKind::Limit && draft.files.enter(path) => {
            images::read_folder(draft)
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn grid(files: FileReader<'_>, path: &Path, grid: Grid) -> Result<ImportedSheet> {
    Draft::build(files, path, |draft| images::read_grid(draft, grid))
}

pub(crate) fn images(files: FileReader<'_>, paths: &[PathBuf]) -> Result<ImportedSheet> {
    let first = paths.first().ok_or_else(|| LoadError::malformed("no images were given"))?;
    Draft::build(files, first, |draft| {
        let named = paths.iter().map(|file| (path::file_name(file).into_owned(), file.clone()));
        images::read_files(draft, named)
    })
}

fn by_content(draft: &mut Draft<'_>, bytes: &[u8]) -> Result<Format> {
    if png::is_png(bytes) {
        return images::read_one(draft, bytes);
    }
    if aseprite::is_document(bytes) {
        return aseprite::read_document(draft, bytes);
    }
    png::refuse_other_formats(bytes)?;

    let text = draft.decode_text(bytes)?;
    match text.trim_start().as_bytes() {
        [] => Err(LoadError::malformed("the file is empty")),
        [b'<', ..] => sparrow::read(draft, &text),
        _ if ron::is_ron(&text) => ron_sheet::read_only_sheet(draft, &text),
        [b'{', ..] | [b'/', b'/' | b'*', ..] => {
            let json = Json::new(&text)?;
            match json.shape()? {
                Shape::Atlas => texture_packer::read(draft, &json),
                Shape::Clip => esanim::read(draft, &json),
            }
        }
        [b'`', b'`', b'`', ..] => Err(LoadError::malformed(
            "the text is inside a Markdown code fence; remove the lines that start with ```",
        )),
        _ if libgdx::is_atlas(&text) => libgdx::read(draft, &text),
        _ => Err(LoadError::unsupported(
            "this is not a sprite sheet: expected Aseprite, TexturePacker, PixiJS or Phaser JSON, \
             Sparrow XML, a libGDX atlas, an .aseprite or .esanim file, RON, a PNG or a folder",
        )),
    }
}
