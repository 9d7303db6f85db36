//! Sheets as files describe them.

use glam::{IVec2, UVec2, Vec2};
use tempora_core::{Name, Plays, Time};
use tempora_sprite::{Filter, Rotation};
use tempora_state::ClipDirection;

use super::record::record;
use super::{Named, PlaysDoc};

record! {
    /// A sheet: one imported from a `file`, or else one spelt out as `pages` and `frames`.
    pub struct SheetDoc or just file {
        /// Any file or folder that can be imported, relative to the document.
        file: Option<String> = None,
        /// Cuts `file`, which must be an image, into equal cells.
        grid: Option<GridDoc> = None,
        /// How `file`, which must be a TrueType or OpenType font, is drawn.
        font: Option<FontDoc> = None,
        /// The pivot of every frame that gets none from `frames`, from 0 to 1.
        pivot: Option<Vec2> = None,
        /// The slice whose pivot, or else whose centre, is the pivot of each frame that it is on.
        pivot_slice: Option<Name> = None,
        /// The filter of every page.
        filter: Option<Filter> = None,
        /// Whether the frames are packed onto new pages when loaded, to save draw calls.
        pack: bool = false,
        /// The images that `frames` are cut from.
        pages: Vec<PageDoc> = Vec::new(),
        /// Rectangles of the pages.
        frames: Vec<SheetFrameDoc> = Vec::new(),
        /// Clips of this sheet's frames. One replaces an imported clip of the same name.
        clips: Named<SheetClipDoc> = Named::new(),
        /// Named areas of frames.
        slices: Vec<SliceDoc> = Vec::new(),
    }
}

record! {
    /// See [`FontOptions`](crate::FontOptions).
    pub struct FontDoc or just size {
        /// The size of the font's em, in pixels.
        size: f32,
        /// Texels per pixel.
        density: f32 = 1.0,
        /// The characters to draw, in place of the usual ones.
        characters: Option<String> = None,
    }
}

record! {
    /// Equal cells, numbered along the rows from the top left.
    pub struct GridDoc {
        /// The size of a cell.
        cell: UVec2,
        /// The pixels before the first column and row.
        margin: UVec2 = UVec2::ZERO,
        /// The pixels between columns and between rows.
        spacing: UVec2 = UVec2::ZERO,
    }
}

record! {
    /// An image that frames are cut from.
    pub struct PageDoc or just image {
        /// Its file, relative to the document.
        image: String,
        /// How it is sampled.
        filter: Filter = Filter::Nearest,
    }
}

record! {
    /// One picture of a sheet.
    pub struct SheetFrameDoc {
        /// What it is known by.
        name: Option<Name> = None,
        /// The index of its page.
        page: usize = 0,
        /// The x, y, width and height that it occupies on the page. All of it by default.
        rect: Option<[u32; 4]> = None,
        /// How it is turned on the page.
        rotation: Rotation = Rotation::None,
        /// Whether it is stored mirrored left to right.
        flip_x: bool = false,
        /// Whether it is stored mirrored top to bottom.
        flip_y: bool = false,
        /// Where the kept part starts in the untrimmed picture.
        trim_offset: IVec2 = IVec2::ZERO,
        /// The size of the untrimmed picture. That of the kept part by default.
        source_size: Option<UVec2> = None,
        /// From 0 to 1 of the untrimmed size. The sheet's by default, or else the centre.
        pivot: Option<Vec2> = None,
        /// Page pixels per world pixel.
        density: f32 = 1.0,
        /// How long the sheet's clips show it, in place of their own rate.
        duration: Option<Time> = None,
        /// The markers that fire when one of the sheet's clips enters it.
        markers: Vec<Name> = Vec::new(),
    }
}

record! {
    /// A clip that belongs to a sheet, whose frames carry their own durations and markers.
    pub struct SheetClipDoc {
        /// Names of the sheet's frames, or ranges such as `#0-7`.
        frames: Vec<Name>,
        /// The rate of frames that have no duration.
        fps: f64 = 12.0,
        /// The order that it plays in.
        direction: ClipDirection = ClipDirection::Forward,
        /// How many times it plays.
        plays: PlaysDoc = PlaysDoc(Plays::Forever),
        /// Any text, for the host.
        data: Option<Name> = None,
    }
}

record! {
    /// A named area that may move from frame to frame.
    pub struct SliceDoc {
        /// What it is known by.
        name: Name,
        /// Any text, for the host.
        data: Option<Name> = None,
        /// Where it is. Each holds until the next.
        keys: Vec<SliceKeyDoc>,
    }
}

record! {
    /// Where a slice is, from one frame on.
    pub struct SliceKeyDoc {
        /// The index of the first frame that it applies to.
        frame: usize = 0,
        /// The x, y, width and height in the untrimmed frame. With no area, the slice is hidden.
        bounds: (i32, i32, u32, u32) = (0, 0, 0, 0),
        /// The part that a 9-slice stretches, relative to `bounds`.
        center: Option<(i32, i32, u32, u32)> = None,
        /// In pixels, relative to `bounds`.
        pivot: Option<IVec2> = None,
    }
}
