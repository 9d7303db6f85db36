//! Finds and decodes the images that a sheet names.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;
use tempora_sprite::Filter;

use super::builder::{FoundImage, SheetBuilder};
use crate::ImportedPage;
use crate::error::{LoadErrorKind, Result, quoted};
use crate::files::path;

/// What an atlas says of one of its pages.
pub(super) struct AtlasPage<'a> {
    pub(super) name: &'a str,
    pub(super) size: Option<UVec2>,
    pub(super) filter: Filter,
    pub(super) premultiplied: bool,
    /// Whether the file has no other page, so that an image named after the file must be this one.
    pub(super) is_only_page: bool,
}

impl SheetBuilder<'_> {
    /// Adds an atlas's page, with its image if that can be found, and returns its index.
    pub(super) fn add_atlas_page(&mut self, def: &AtlasPage<'_>) -> Result<usize> {
        let mut found = self.find_image(path::candidates(&self.file, def.name))?;
        if found.is_none() {
            found = self.find_image(self.guesses(def))?;
            if let Some((file, _)) = found.as_ref().filter(|_| !def.name.is_empty()) {
                let (name, used) = (quoted(def.name), quoted(&path::file_name(file)));
                self.warn(format_args!("{used} was used in place of the image {name}"));
            }
        }
        if let Some((_, image)) = &mut found {
            if let Some(size) = def.size.filter(|&size| size != image.size() && size != UVec2::ZERO)
            {
                let (name, actual) = (quoted(def.name), image.size());
                self.warn(format_args!(
                    "the image {name} is {} × {}, not {} × {}; one of the files may be out of date",
                    actual.x, actual.y, size.x, size.y
                ));
            }
            if def.premultiplied {
                self.images.count_bytes(image.as_bytes().len())?;
                Arc::make_mut(image).pixels_mut().iter_mut().for_each(unpremultiply);
            }
        }
        Ok(self.add_page(def.name, found, def.filter))
    }

    /// Adds a page, warning if it has no image, and returns its index.
    pub(super) fn add_page(
        &mut self,
        name: &str,
        found: Option<FoundImage>,
        filter: Filter,
    ) -> usize {
        match (&found, name) {
            (Some(_), _) => {}
            (None, "") => self.warn("it names no image, and no PNG has its name"),
            (None, _) => self.warn(format_args!("the image {} was not found", quoted(name))),
        }
        let (file, image) = found.unzip();
        self.sheet.pages.push(ImportedPage { name: name.to_owned(), file, image, filter });
        self.sheet.pages.len() - 1
    }

    /// The first of these paths that holds an image.
    pub(super) fn find_image(&mut self, paths: Vec<PathBuf>) -> Result<Option<FoundImage>> {
        for path in paths {
            let key = self.files.canonical(&path);
            if !self.images.decoded.contains_key(&key) {
                let Some((file, bytes)) = self.files.find(&path)? else { continue };
                let found = match self.images.decode(&file, &bytes) {
                    Ok(image) => Some((file, image)),
                    Err(error) if error.kind() == LoadErrorKind::Unsupported => {
                        self.warn(format_args!("{}: {}", path::file_name(&file), error.message()));
                        None
                    }
                    Err(error) => return Err(error),
                };
                self.images.decoded.insert(key.clone(), found);
            }
            if let Some(found) = &self.images.decoded[&key] {
                return Ok(Some(found.clone()));
            }
        }
        Ok(None)
    }

    /// Where the image may be if its name is stale: converted to PNG, or renamed with the sheet.
    fn guesses(&self, def: &AtlasPage<'_>) -> Vec<PathBuf> {
        let mut paths = path::candidates(&self.file, def.name);
        if def.is_only_page {
            paths.push(self.file.clone());
            // Also without a second extension, as in `hero.atlas.txt`.
            paths.push(self.file.with_extension(""));
        }
        paths.iter().map(|path| path.with_extension("png")).collect()
    }
}

fn unpremultiply(pixel: &mut [u8; 4]) {
    let alpha = u32::from(pixel[3]);
    for channel in &mut pixel[..3] {
        let straight = (u32::from(*channel) * 255 + alpha / 2).checked_div(alpha);
        *channel = straight.unwrap_or(0).min(255) as u8;
    }
}
