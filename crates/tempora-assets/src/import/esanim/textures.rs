//! Finds the textures of an `.esanim`, which names them by UUID or by a path from its project.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempora_sprite::Filter;

use crate::error::Result;
use crate::files::path;
use crate::import::builder::SheetBuilder;
use crate::import::json::Json;
use crate::{Disk, FileSource, limits, text};

#[derive(Default)]
pub(super) struct TexturePages {
    /// By the texture's name as written.
    pages: HashMap<String, usize>,
    /// The image that each `.meta` file read so far describes, by its UUID in lower case.
    by_uuid: HashMap<String, (PathBuf, Filter)>,
    metas_read: HashSet<PathBuf>,
    /// How many of the [`search_areas`] have been covered.
    areas_searched: usize,
}

/// The `<image>.meta` file that the engine keeps beside each image.
#[derive(Deserialize)]
struct MetaFile {
    uuid: String,
    importer: Option<Importer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Importer {
    filter_mode: Option<String>,
}

impl TexturePages {
    /// The page of a texture, which is added when it is first named.
    pub(super) fn page(&mut self, builder: &mut SheetBuilder<'_>, texture: &str) -> Result<usize> {
        if let Some(&page) = self.pages.get(texture) {
            return Ok(page);
        }
        let (paths, filter) = match uuid(texture).map(|uuid| self.find(builder, &uuid)) {
            Some(Some((image, filter))) => (vec![image], filter),
            Some(None) => (Vec::new(), Filter::Nearest),
            None => (from_project(builder, texture), Filter::Nearest),
        };
        let found = builder.find_image(paths)?;
        let page = builder.add_page(texture, found, filter);
        self.pages.insert(texture.to_owned(), page);
        Ok(page)
    }

    /// Widens the search only as far as it takes.
    fn find(&mut self, builder: &mut SheetBuilder<'_>, uuid: &str) -> Option<(PathBuf, Filter)> {
        while !self.by_uuid.contains_key(uuid) {
            let (folder, depth) = search_areas(builder).into_iter().nth(self.areas_searched)?;
            self.areas_searched += 1;
            for file in builder.files.walk(&folder, depth, &["meta"]).unwrap_or_default() {
                let image = file.with_extension("");
                if path::has_extension(&image, &["png"])
                    && self.metas_read.insert(builder.files.canonical(&file))
                {
                    // Other assets' files are no concern of this clip, so a broken one is passed over.
                    if let Ok(meta) =
                        builder.files.read(&file).and_then(|bytes| MetaFile::parse(&bytes))
                    {
                        let uuid = meta.uuid.trim().to_ascii_lowercase();
                        self.by_uuid.entry(uuid).or_insert((image, meta.filter()));
                    }
                }
            }
        }
        self.by_uuid.get(uuid).cloned()
    }
}

impl MetaFile {
    fn parse(bytes: &[u8]) -> Result<Self> {
        Json::new(&text::decode(bytes)?.content)?.parse()
    }

    fn filter(&self) -> Filter {
        let mode = self.importer.as_ref().and_then(|importer| importer.filter_mode.as_ref());
        let is_linear = mode.is_some_and(|mode| mode.eq_ignore_ascii_case("linear"));
        if is_linear { Filter::Linear } else { Filter::Nearest }
    }
}

/// How a clip names an image: by the UUID in its `.meta` file, as the engine does, or else by path.
pub(super) fn texture_name(clip: &Path, image: &Path) -> String {
    let bytes = Disk.read(&image.with_added_extension("meta"), limits::METADATA_BYTES).ok();
    let meta = bytes.and_then(|bytes| MetaFile::parse(&bytes).ok());
    meta.map_or_else(|| path::link(clip, image), |meta| format!("@uuid:{}", meta.uuid))
}

fn uuid(texture: &str) -> Option<String> {
    let texture = texture.trim();
    let is_bare =
        texture.len() == 36 && texture.bytes().all(|b| b == b'-' || b.is_ascii_hexdigit());
    texture.strip_prefix("@uuid:").or(is_bare.then_some(texture)).map(str::to_ascii_lowercase)
}

/// Folders to search for `.meta` files and how deep, nearest first: the clip's own, then the
/// `assets` folder that it is in or, failing that, the folders beside and below its own.
fn search_areas(builder: &mut SheetBuilder<'_>) -> Vec<(PathBuf, usize)> {
    let own = path::folder(&builder.file).to_owned();
    let canonical = builder.files.canonical(&own);
    let is_assets = |folder: &&Path| path::file_name(folder).eq_ignore_ascii_case("assets");
    let mut areas = vec![(own.clone(), 0)];
    match canonical.ancestors().find(is_assets) {
        Some(assets) => areas.push((assets.to_owned(), limits::NESTING)),
        None => areas.extend([(own, 3), (path::folder(&canonical).to_owned(), 1)]),
    }
    areas
}

/// Where a path may lead. The project's root is not known, so each folder above the clip is tried.
fn from_project(builder: &mut SheetBuilder<'_>, texture: &str) -> Vec<PathBuf> {
    let mut paths = path::candidates(&builder.file, texture);
    let written = path::written(texture);
    if !paths.is_empty() && written.is_relative() && written.components().count() > 1 {
        let own = builder.files.canonical(path::folder(&builder.file));
        paths.splice(1..1, own.ancestors().skip(1).map(|root| root.join(&written)));
    }
    paths
}
