//! One file of a library, and what reading it showed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use tempora::assets::document::{ClipDoc, Document, GridDoc};
use tempora::assets::{Disk, FileSource, Format, ImportedSheet, LoadError, LoadedScene, Loader};
use tempora::schedule::Serial;
use tempora::{CpuRenderer, Image, ms};

use super::{NameScope, Picture, PlayingScene, Source, paths, play};

/// The longest side of a thumbnail, in pixels.
const THUMBNAIL: u32 = 128;
/// Only this many of a file's clips get a thumbnail.
const MOST_THUMBNAILS: usize = 256;
/// A scene with more entities and particles than this is not played for its thumbnail.
const MOST_TO_PICTURE: usize = 50_000;

/// An image, sheet, clip or scene on disk.
#[derive(Debug)]
pub struct Asset {
    path: PathBuf,
    kind: AssetKind,
    contents: Option<Result<Contents, LoadError>>,
    /// Remembers the files that `contents` came from.
    loader: Loader,
    /// Those files, by their canonical paths.
    files_read: Vec<PathBuf>,
    /// The images that it cuts into cells, and how.
    pub(super) grids: Vec<(PathBuf, GridDoc)>,
    is_stale: bool,
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    /// A picture, which may be animated.
    Image,
    /// An atlas or an Aseprite file.
    Sheet,
    /// A BMFont, TrueType or OpenType font.
    Font,
    /// An `.esanim`, or RON with clips and no entities.
    Clip,
    /// Any other RON.
    Scene,
}

/// What an asset that could be read has to offer.
#[derive(Clone, Debug)]
pub struct Contents {
    /// A small picture of it.
    pub thumbnail: Option<Arc<Image>>,
    /// Its size or its totals, in a few words.
    pub summary: String,
    /// The clips, machines and emitters that a scene can take from it, or else its first picture.
    pub parts: Vec<AssetPart>,
}

/// Something that an asset has for a scene.
#[derive(Clone, Debug)]
pub struct AssetPart {
    /// What it is.
    pub source: Source,
    /// A small picture of it.
    pub thumbnail: Option<Arc<Image>>,
}

impl AssetKind {
    pub(crate) fn by_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" | "apng" | "jpg" | "jpeg" | "gif" | "webp" => Some(Self::Image),
            "json" | "xml" | "atlas" | "aseprite" | "ase" => Some(Self::Sheet),
            "txt" if paths::name_stem(path).ends_with(".atlas") => Some(Self::Sheet),
            "fnt" | "ttf" | "otf" => Some(Self::Font),
            "esanim" => Some(Self::Clip),
            "ron" => Some(Self::Scene),
            _ => None,
        }
    }

    /// Whether it is a clip or a scene. The others are sources of frames.
    pub fn is_editable(self) -> bool {
        matches!(self, Self::Clip | Self::Scene)
    }
}

impl Asset {
    pub(super) fn new(path: PathBuf) -> Self {
        let kind = AssetKind::by_extension(&path).unwrap_or(AssetKind::Sheet);
        let (files_read, grids) = Default::default();
        Self {
            path,
            kind,
            contents: None,
            loader: Loader::new(Disk),
            files_read,
            grids,
            is_stale: true,
        }
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it is. Until it has been read, this goes by its extension.
    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    /// What it has, if it has been read and is whole.
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.as_ref()?.as_ref().ok()
    }

    /// Why it cannot be used.
    pub fn error(&self) -> Option<&LoadError> {
        self.contents.as_ref()?.as_ref().err()
    }

    /// Whether it takes anything from another file, given by its canonical path.
    pub(super) fn uses(&self, file: &Path) -> bool {
        self.files_read.iter().any(|read| read == file) && Disk.canonical(&self.path) != file
    }

    pub(super) fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub(super) fn look_for_changes(&mut self) {
        self.is_stale |= !self.loader.changed_files().is_empty();
    }

    pub(super) fn examine(&mut self) {
        self.loader.take_files_read();
        self.is_stale = false;
        let loaded = self.loader.scene(&self.path);
        let files_read = self.loader.clone().take_files_read();
        self.files_read = files_read.iter().map(|file| Disk.canonical(file)).collect();
        self.grids = loaded.iter().flat_map(|it| grids(it.root().document(), &self.path)).collect();
        self.contents = Some(loaded.and_then(|loaded| match loaded.as_sheet() {
            Some(sheet) => Ok(self.of_sheet(sheet)),
            None => self.of_document(&loaded),
        }));
    }

    fn of_sheet(&mut self, sheet: &ImportedSheet) -> Contents {
        let picture = |index: usize| thumbnail(sheet, index).map(Arc::new);
        if let Some(font) = &sheet.font {
            self.kind = AssetKind::Font;
            let letter = font.glyphs.iter().position(|glyph| glyph.character == 'A');
            let thumbnail = picture(letter.unwrap_or(sheet.frames.len() / 2));
            let parts = vec![AssetPart {
                source: Source::Font(self.path.clone()),
                thumbnail: thumbnail.clone(),
            }];
            return Contents {
                thumbnail,
                summary: count(sheet.frames.len(), "glyph", "glyphs"),
                parts,
            };
        }
        let clips = sheet.clips.iter().filter(|_| sheet.format != Format::Images);
        let parts = clips.enumerate().map(|(nth, clip)| AssetPart {
            source: Source::SheetClip { file: self.path.clone(), name: clip.name.clone() },
            thumbnail: (nth < MOST_THUMBNAILS).then(|| picture(*clip.frames.first()?)).flatten(),
        });
        let (mut parts, thumbnail): (Vec<_>, _) = (parts.collect(), picture(0));
        let summary = match &sheet.frames[..] {
            [only] if self.kind == AssetKind::Image => {
                format!("{} × {}", only.source_size.x, only.source_size.y)
            }
            frames => count(frames.len(), "frame", "frames"),
        };
        if parts.is_empty() {
            let source = Source::Picture(Picture::whole(&self.path));
            parts.push(AssetPart { source, thumbnail: thumbnail.clone() });
        }
        Contents { thumbnail, summary, parts }
    }

    fn of_document(&mut self, loaded: &LoadedScene) -> Result<Contents, LoadError> {
        let (root, file) = (loaded.root(), self.path.clone());
        let document = root.document();
        let is_library = loaded.files().iter().all(|it| it.document().entities.is_empty());
        let first_clip = document.clips.0.first().filter(|_| is_library).map(|(_, clip)| clip);
        let is_sheet = is_library && is_only_a_sheet(document);
        self.kind = match first_clip {
            Some(_) => AssetKind::Clip,
            None if is_sheet => AssetKind::Sheet,
            None => AssetKind::Scene,
        };
        // Leaving out a game's components loses the text, and with it a fault's line and column.
        let has_components = document.entities.iter().any(|it| !it.components.0.is_empty());
        let playable = match has_components {
            true => play::load(&mut self.loader, Some(loaded), document, &file)?,
            false => loaded.clone(),
        };
        let totals = play::summarise(&playable)?;
        if let (AssetKind::Sheet, Some(sheet)) = (self.kind, root.sheets().next()) {
            return Ok(self.of_sheet(sheet));
        }

        let scope = NameScope(Some(loaded.clone()));
        let cover = |clip: &ClipDoc| {
            let (sheet, index) = scope.frame(&clip.frames.first()?.frame)?;
            thumbnail(sheet, index).map(Arc::new)
        };
        let (thumbnail, summary) = match first_clip {
            Some(clip) if document.clips.0.len() == 1 => {
                (cover(clip), count(scope.frames_of(clip).len(), "frame", "frames"))
            }
            Some(clip) => (cover(clip), count(document.clips.0.len(), "clip", "clips")),
            None => {
                let is_small = totals.entities + totals.particles <= MOST_TO_PICTURE;
                let picture = is_small.then(|| picture_of(&playable)).flatten();
                (picture.map(Arc::new), count(totals.entities, "entity", "entities"))
            }
        };
        let clips = document.clips.iter().enumerate().map(|(nth, (name, clip))| AssetPart {
            source: Source::Clip { file: file.clone(), name: name.clone() },
            thumbnail: (nth < MOST_THUMBNAILS).then(|| cover(clip)).flatten(),
        });
        let machines = document.machines.iter().map(|(name, _)| AssetPart {
            source: Source::Machine { file: file.clone(), name: name.clone() },
            thumbnail: thumbnail.clone(),
        });
        let emitters = document.emitters.iter().map(|(name, emitter)| {
            let frame = emitter.frames.first().and_then(|name| scope.frame(name));
            AssetPart {
                source: Source::Emitter { file: file.clone(), name: name.clone() },
                thumbnail: frame
                    .and_then(|(sheet, index)| self::thumbnail(sheet, index))
                    .map(Arc::new),
            }
        });
        // Including a scene would bring its entities along.
        let parts =
            if is_library { clips.chain(machines).chain(emitters).collect() } else { Vec::new() };
        Ok(Contents { thumbnail, summary, parts })
    }
}

/// Whether a document has one sheet, and nothing that plays it.
pub(crate) fn is_only_a_sheet(document: &Document) -> bool {
    let others = document.clips.0.len()
        + document.machines.0.len()
        + document.emitters.0.len()
        + document.timelines.0.len();
    document.sheets.0.len() == 1 && document.entities.is_empty() && others == 0
}

/// The images that the document at `path` cuts into cells, by their canonical paths, and how.
pub(crate) fn grids(document: &Document, path: &Path) -> impl Iterator<Item = (PathBuf, GridDoc)> {
    document.sheets.iter().filter_map(move |(_, sheet)| {
        let (grid, file) = (sheet.grid.clone()?, paths::folder(path).join(sheet.file.as_ref()?));
        Some((Disk.canonical(&file), grid))
    })
}

pub(crate) fn count(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// One of a sheet's frames, made smaller if it is large.
pub(crate) fn thumbnail(sheet: &ImportedSheet, index: usize) -> Option<Image> {
    shrunk(&sheet.frame_image(index)?, THUMBNAIL)
}

/// A copy of an image that has no side longer than this.
pub(crate) fn shrunk(image: &Image, side: u32) -> Option<Image> {
    let step = image.size().max_element().div_ceil(side);
    let (width, height) = (image.width().div_ceil(step), image.height().div_ceil(step));
    Image::from_fn(width, height, |x, y| image.pixel(x * step, y * step).unwrap_or_default()).ok()
}

/// A scene shortly after its start, by when things have usually appeared.
fn picture_of(loaded: &LoadedScene) -> Option<Image> {
    let mut scene = PlayingScene::new();
    scene.show(loaded);
    scene.step(ms(1500));
    let view = scene.view()?.size.as_vec2();
    let size = (view * THUMBNAIL as f32 / view.max_element()).as_uvec2().max(UVec2::ONE);
    let cameras = scene.cameras(size);
    let background = scene.view()?.background.0;
    let input = scene.extract(&cameras);
    let mut renderer = CpuRenderer::new(size.x, size.y).ok()?;
    renderer.render(background, input.lists, input.sheets, &Serial).ok()
}
