//! The importers: one file or folder for each format.
//!
//! [`by_content`] recognises a file and calls its format's `read`, which adds pages, frames and clips
//! to a [`SheetBuilder`]. The builder applies the limits and rules that all formats share, and gives
//! an [`ImportedSheet`]. `attributes`, `bytes`, `json`, `numbers`, `numbered`, `pages`, `polygons`
//! and `xml` help the readers, and `scene` follows a RON document to its includes and sheets.
//!
//! To add a format, write its `read` (`sparrow` is the shortest), give it a [`Format`], and teach
//! `by_content` to recognise it.

mod aseprite;
mod attributes;
mod bmfont;
mod builder;
mod bytes;
pub(crate) mod esanim;
mod images;
mod json;
mod libgdx;
mod numbered;
mod numbers;
mod pages;
mod polygons;
mod ron_sheet;
mod scene;
mod sparrow;
mod texture_packer;
pub(crate) mod truetype;
mod xml;

use std::path::{Path, PathBuf};

use tempora_sprite::Grid;

use self::builder::SheetBuilder;
use self::json::{Json, JsonFormat};
pub(crate) use self::scene::{document, salvage_scene, scene, scene_from};
use crate::error::{LoadError, LoadErrorKind, Result};
use crate::files::{FileReader, path};
use crate::{FontOptions, Format, ImportedSheet, decode, ron};

/// Imports a file of any format, or a folder.
pub(crate) fn sheet(files: FileReader<'_>, path: &Path) -> Result<ImportedSheet> {
    SheetBuilder::build(files, path, |builder| {
        let bytes = builder.files.read(path);
        file_or_folder(builder, path, bytes)
    })
}

/// Imports `path`, given what came of reading it as a file.
fn file_or_folder(
    builder: &mut SheetBuilder<'_>,
    path: &Path,
    bytes: Result<Vec<u8>>,
) -> Result<Format> {
    match bytes {
        Ok(bytes) => by_content(builder, &bytes),
        Err(error) if error.kind() != LoadErrorKind::Limit && builder.files.enter(path) => {
            images::read_folder(builder)
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn grid(files: FileReader<'_>, path: &Path, grid: Grid) -> Result<ImportedSheet> {
    SheetBuilder::build(files, path, |builder| images::read_grid(builder, grid))
}

pub(crate) fn images(files: FileReader<'_>, paths: &[PathBuf]) -> Result<ImportedSheet> {
    let first = paths.first().ok_or_else(|| LoadError::malformed("no images were given"))?;
    SheetBuilder::build(files, first, |builder| {
        let named = paths.iter().map(|file| (path::file_name(file).into_owned(), file.clone()));
        images::read_files(builder, named)
    })
}

fn by_content(builder: &mut SheetBuilder<'_>, bytes: &[u8]) -> Result<Format> {
    if decode::is_image(bytes) {
        return images::read_one(builder, bytes);
    }
    if aseprite::is_aseprite(bytes) {
        return aseprite::read(builder, bytes);
    }
    if bmfont::is_binary(bytes) {
        return bmfont::read_binary(builder, bytes);
    }
    if truetype::is_font(bytes) {
        return truetype::read(builder, bytes, &FontOptions::default());
    }

    let text = builder.decode_text(bytes)?;
    match text.trim_start().as_bytes() {
        [] => Err(LoadError::malformed("the file is empty")),
        [b'<', ..] if xml::has_root(&text, "font") => bmfont::read_xml(builder, &text),
        [b'<', ..] => sparrow::read(builder, &text),
        _ if ron::is_ron(&text) => ron_sheet::read_only_sheet(builder, &text),
        [b'{', ..] | [b'/', b'/' | b'*', ..] => {
            let json = Json::new(&text)?;
            match json.format()? {
                JsonFormat::Atlas => texture_packer::read(builder, &json),
                JsonFormat::Esanim => esanim::read(builder, &json),
            }
        }
        [b'`', b'`', b'`', ..] => Err(LoadError::malformed(
            "the text is inside a Markdown code fence; remove the lines that start with ```",
        )),
        _ if bmfont::is_text(&text) => bmfont::read_text(builder, &text),
        _ if libgdx::is_atlas(&text) => libgdx::read(builder, &text),
        _ => Err(LoadError::unsupported(
            "this is not a sprite sheet: expected Aseprite, TexturePacker, PixiJS or Phaser JSON, \
             Sparrow XML, a libGDX atlas, an .aseprite or .esanim file, RON, a font, an image or a \
             folder",
        )),
    }
}
