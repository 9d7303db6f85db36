//! The structure of an `.aseprite` file. Pixels stay compressed until they are drawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{IVec2, UVec2};
use tempora_core::Name;

use super::blend::BlendMode;
use super::tag::Tag;
use crate::Slice;
use crate::import::bytes::Bytes;

pub(super) type Palette = [[u8; 4]; 256];

#[derive(Clone, Copy)]
pub(super) enum ColorDepth {
    Rgba,
    Gray,
    Indexed { transparent: u8 },
}

pub(super) struct AseFile<'a> {
    pub(super) size: UVec2,
    /// The width and height of a pixel. With a 0 in it, pixels are square.
    pub(super) pixel_ratio: [u8; 2],
    pub(super) depth: ColorDepth,
    pub(super) layers: Vec<AseLayer>,
    pub(super) frames: Vec<AseFrame<'a>>,
    pub(super) tilesets: BTreeMap<u32, Tileset<'a>>,
    pub(super) tags: Vec<Tag>,
    pub(super) slices: Vec<Slice>,
}

pub(super) struct AseLayer {
    pub(super) name: Name,
    /// Whether it and all the groups around it are shown.
    pub(super) visible: bool,
    pub(super) background: bool,
    /// Its place among the layers that a z-index counts. A group that is drawn apart counts as one
    /// layer, and its children count among themselves.
    pub(super) order: usize,
    pub(super) opacity: u8,
    /// `None` for a mode from a later version of Aseprite.
    pub(super) blend: Option<BlendMode>,
    pub(super) tileset: Option<u32>,
    /// The groups around it that are drawn apart and then blended as a whole, outermost first.
    pub(super) groups: Vec<usize>,
}

pub(super) struct AseFrame<'a> {
    pub(super) duration_ms: u16,
    pub(super) palette: Rc<Palette>,
    /// By layer.
    pub(super) cels: BTreeMap<usize, Cel<'a>>,
}

#[derive(Clone)]
pub(super) struct Cel<'a> {
    pub(super) layer: usize,
    pub(super) position: IVec2,
    pub(super) opacity: u8,
    pub(super) z_index: i16,
    /// In pixels, or in tiles for a tilemap.
    pub(super) size: UVec2,
    pub(super) content: CelContent,
    pub(super) data: Bytes<'a>,
    pub(super) markers: Rc<[Name]>,
}

#[derive(Clone, Copy)]
pub(super) enum CelContent {
    Raw,
    Compressed,
    Tiles(TileBits),
}

/// How a tilemap's entries are encoded.
#[derive(Clone, Copy)]
pub(super) struct TileBits {
    pub(super) bytes: usize,
    pub(super) id: u32,
    pub(super) flip_x: u32,
    pub(super) flip_y: u32,
    pub(super) transpose: u32,
}

pub(super) struct Tileset<'a> {
    pub(super) tile_size: UVec2,
    pub(super) count: u32,
    /// The tiles, one above another. `None` if they are in another file.
    pub(super) data: Option<Bytes<'a>>,
}

impl<'a> AseFile<'a> {
    /// From the bottom layer up.
    pub(super) fn visible_cels(&self, frame: usize) -> impl Iterator<Item = &Cel<'a>> {
        self.frames[frame].cels.values().filter(|cel| self.layers[cel.layer].visible)
    }
}
