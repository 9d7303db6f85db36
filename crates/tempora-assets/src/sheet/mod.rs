//! [`ImportedSheet`], which every format is imported into, and what can be done with it.
//!
//! `install` registers it with a host, after `pack` has gathered any loose images onto pages.
//! `convert` spells it out as RON, `report` describes it as JSON, and `pixels` restores its frames.

mod convert;
pub(crate) mod install;
mod pack;
pub(crate) mod pixels;
pub(crate) mod report;
mod slice;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{BVec2, IVec2, UVec2, Vec2};
use tempora_core::{Name, Plays, Time};
use tempora_sprite::{Filter, FontDef, Grid, Image, PixelRect, Rotation};
use tempora_state::{ClipDef, ClipDirection};

pub use self::install::InstalledSheet;
pub(crate) use self::pack::Packer;
pub(crate) use self::pixels::{blank, rows};
pub use self::report::Report;
pub use self::slice::{Slice, SliceKey, SliceRect};
use crate::error::{LoadError, LoadErrorKind, Place, Result, Warning, malformed};
use crate::files::path;

/// A sheet as its file describes it. Change what you like, then [`install`](Self::install) it.
///
/// Names can repeat and frames can share pixels, so the parts refer to each other by index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportedSheet {
    /// The file or folder that was loaded.
    pub file: PathBuf,
    /// What it turned out to be.
    pub format: Format,
    /// The images that frames are cut from.
    pub pages: Vec<ImportedPage>,
    /// In the file's order. A load gives at least one.
    pub frames: Vec<ImportedFrame>,
    /// The file's clips or, if it declares none, those that numbered frame names imply. Their
    /// names are distinct.
    pub clips: Vec<ImportedClip>,
    /// Named areas of frames: Aseprite's slices, and other formats' 9-slice borders.
    pub slices: Vec<Slice>,
    /// The grid that the frames were cut by. While they still match it, the installed sheet can
    /// find them by [column and row](tempora_sprite::Sheet::cell).
    pub grid: Option<Grid>,
    /// How the frames are set as text, if the file is a font.
    pub font: Option<FontDef>,
    /// What had to be worked round: the first hundred, then a count of the rest.
    pub warnings: Vec<Warning>,
}

impl ImportedSheet {
    /// A sheet of images that a program made, each one frame. `file` is what errors name.
    pub fn from_images(
        file: impl AsRef<Path>,
        images: impl IntoIterator<Item = (Name, Image)>,
    ) -> Self {
        let mut sheet = Self::empty(file.as_ref());
        for (page, (name, image)) in images.into_iter().enumerate() {
            sheet.frames.push(ImportedFrame::new(&name, page, PixelRect::of_size(image.size())));
            let (name, image) = (name.to_string(), Some(Arc::new(image)));
            sheet.pages.push(ImportedPage { name, file: None, image, filter: Filter::Nearest });
        }
        sheet
    }

    pub(crate) fn empty(file: &Path) -> Self {
        let (pages, frames, clips, slices, warnings) = Default::default();
        let (file, format) = (file.to_owned(), Format::Images);
        Self { file, format, pages, frames, clips, slices, grid: None, font: None, warnings }
    }

    /// A name for it in a document: its file's, without the characters that references use.
    pub(crate) fn name(&self) -> Name {
        match path::name_stem(&self.file) {
            stem if stem.is_empty() => "sheet".into(),
            stem => crate::text::name(&stem),
        }
    }

    /// Checks that every page has its image, and that every frame lies on its page. The fields are
    /// public, so this is done on each use.
    pub(crate) fn check_pages(&self) -> Result<()> {
        let at = |error: LoadError, place| error.at(place).in_file(&self.file);
        if let Some((index, page)) =
            self.pages.iter().enumerate().find(|(_, page)| page.image.is_none())
        {
            let error = LoadError::new(
                LoadErrorKind::NotFound,
                "its image was not found, or cannot be decoded",
            );
            return Err(at(error, Place::entry("page", index, &page.name)));
        }
        self.frames.iter().enumerate().try_for_each(|(index, frame)| {
            self.check_rect(frame)
                .map_err(|error| at(error, Place::entry("frame", index, &frame.name)))
        })
    }

    /// Checks that a frame lies on its page, as far as the page's size is known.
    pub(crate) fn check_rect(&self, frame: &ImportedFrame) -> Result<()> {
        let no_page = || malformed!("there is no page {}", frame.page);
        match &self.pages.get(frame.page).ok_or_else(no_page)?.image {
            Some(image) if !frame.rect.is_empty() && !frame.rect.fits_in(image.size()) => {
                let (rect, width, height) = (frame.rect, image.width(), image.height());
                Err(malformed!("{rect} is outside the image, which is {width} × {height}"))
            }
            _ => Ok(()),
        }
    }

    /// Whether its frames are on separate images, which are better packed.
    fn is_loose(&self) -> bool {
        matches!(self.format, Format::Images | Format::Esanim) && self.pages.len() > 1
    }
}

/// The kinds of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Aseprite's JSON export, as a hash or an array.
    AsepriteJson,
    /// An `.aseprite` or `.ase` document.
    Aseprite,
    /// TexturePacker's JSON, as a hash or an array.
    TexturePacker,
    /// TexturePacker's JSON with PixiJS's animations or related packs.
    Pixi,
    /// A Phaser 3 multi-atlas.
    Phaser,
    /// Sparrow or Starling XML.
    Sparrow,
    /// A libGDX or Spine `.atlas`.
    LibGdx,
    /// An ESEngine `.esanim` clip.
    Esanim,
    /// One image, cut into equal cells.
    Grid,
    /// Images that are each one frame.
    Images,
    /// A RON [document](crate::document) that spells out its one sheet.
    Ron,
    /// An animated GIF, PNG or WebP.
    Animation,
    /// A BMFont file: text, XML or binary.
    BmFont,
    /// A TrueType or OpenType font.
    TrueType,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AsepriteJson => "aseprite-json",
            Self::Aseprite => "aseprite",
            Self::TexturePacker => "texturepacker",
            Self::Pixi => "pixi",
            Self::Phaser => "phaser",
            Self::Sparrow => "sparrow",
            Self::LibGdx => "libgdx",
            Self::Esanim => "esanim",
            Self::Grid => "grid",
            Self::Images => "images",
            Self::Ron => "ron",
            Self::Animation => "animation",
            Self::BmFont => "bmfont",
            Self::TrueType => "truetype",
        })
    }
}

/// An image that frames are cut from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportedPage {
    /// As written in the file. Empty for a page that packing made.
    pub name: String,
    /// Where the image was found.
    pub file: Option<PathBuf>,
    /// Its pixels, with straight alpha, or `None` if it was not found.
    pub image: Option<Arc<Image>>,
    /// What the file asks for. Otherwise linear for packers' atlases, and nearest for the rest.
    pub filter: Filter,
}

/// One picture: where it is stored, and how to restore it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportedFrame {
    /// As written in the file, with accents composed. Empty if it has none.
    pub name: Name,
    /// Its index in [`ImportedSheet::pages`].
    pub page: usize,
    /// The pixels that it occupies on the page. Empty for a blank frame.
    pub rect: PixelRect,
    /// How it is turned on the page.
    pub rotation: Rotation,
    /// The axes on which the kept part must be mirrored, once it is upright.
    pub flip: BVec2,
    /// Where the kept part starts in the upright, untrimmed picture, from its top left.
    pub trim_offset: IVec2,
    /// The size of the upright, untrimmed picture.
    pub source_size: UVec2,
    /// From 0 to 1 of the untrimmed size, from its top left. `None` means the centre.
    pub pivot: Option<Vec2>,
    /// Page pixels per world pixel: the scale that the art was exported at.
    pub density: f32,
    /// How long clips show it. `None` leaves that to each clip's [`fps`](ImportedClip::fps).
    pub duration: Option<Time>,
    /// The markers that fire when a clip enters it.
    pub markers: Vec<Name>,
}

impl ImportedFrame {
    /// An upright, untrimmed frame with no timing.
    pub fn new(name: impl Into<Name>, page: usize, rect: PixelRect) -> Self {
        Self {
            name: name.into(),
            page,
            rect,
            rotation: Rotation::None,
            flip: BVec2::FALSE,
            trim_offset: IVec2::ZERO,
            source_size: rect.size(),
            pivot: None,
            density: 1.0,
            duration: None,
            markers: Vec::new(),
        }
    }

    /// The cells of a grid on the first page, along the rows.
    pub(crate) fn cells(grid: &Grid, page_size: UVec2) -> impl Iterator<Item = Self> {
        let (count, name) = (grid.count(page_size), Name::default());
        let places =
            (0..count.y).flat_map(move |row| (0..count.x).map(move |column| (column, row)));
        places.filter_map(move |(column, row)| {
            let rect = grid.cell_rect(page_size, column, row)?;
            Some(Self { pivot: Some(grid.pivot), ..Self::new(&name, 0, rect) })
        })
    }

    /// The size of the kept part when upright.
    pub fn trimmed_size(&self) -> UVec2 {
        match self.rotation {
            Rotation::None => self.rect.size(),
            _ => UVec2::new(self.rect.height, self.rect.width),
        }
    }
}

/// A run of frames that plays as an animation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportedClip {
    /// The name to register it under.
    pub name: Name,
    /// Indices in [`ImportedSheet::frames`], before the direction is applied.
    pub frames: Vec<usize>,
    /// The rate of frames that have no duration of their own.
    pub fps: f64,
    /// The order that it plays in.
    pub direction: ClipDirection,
    /// How many times it plays. Each leg of a ping-pong is one play.
    pub plays: Plays,
    /// The user data of an Aseprite tag.
    pub data: Option<Name>,
}

impl ImportedClip {
    /// A clip that loops forwards at 12 frames a second.
    pub fn new(name: impl Into<Name>, frames: impl IntoIterator<Item = usize>) -> Self {
        Self {
            name: name.into(),
            frames: frames.into_iter().collect(),
            fps: ClipDef::DEFAULT_FPS,
            direction: ClipDirection::Forward,
            plays: Plays::Forever,
            data: None,
        }
    }
}
