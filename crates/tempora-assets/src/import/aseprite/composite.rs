//! Flattens the cels of each frame into one picture.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, UVec2};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use tempora_core::internal::ColdSort;
use tempora_sprite::Image;

use super::blend::{BlendMode, scale};
use super::file::{AseFile, Cel, CelContent, ColorDepth, Palette, TileBits, Tileset};
use crate::error::{LoadError, Result, quoted};
use crate::import::bytes::Bytes;
use crate::limits;
use crate::sheet::blank;

const MOST_PIXELS: u64 = limits::PIXEL_BYTES as u64 / 4;
/// Layers lie on each other, so a sprite draws more pixels than it ends up with.
const MOST_PIXELS_DRAWN: u64 = 4 * MOST_PIXELS;

/// A part of the sprite's canvas, which may be empty.
#[derive(Clone, Copy)]
struct Area {
    min: IVec2,
    max: IVec2,
}

impl Area {
    fn size(self) -> UVec2 {
        (self.max - self.min).max(IVec2::ZERO).as_uvec2()
    }
}

/// A cel, with the part of the canvas that it covers.
struct PlacedCel<'a> {
    cel: &'a Cel<'a>,
    area: Area,
}

pub(super) struct Flattener<'a> {
    file: &'a AseFile<'a>,
    /// The pixels of each tileset that has been used, by id.
    tiles: BTreeMap<u32, Vec<u8>>,
}

impl<'a> Flattener<'a> {
    /// Checks what the whole sprite will cost before any of it is decompressed.
    pub(super) fn new(file: &'a AseFile<'a>) -> Result<Self> {
        if file.size.min_element() == 0 {
            return Err(LoadError::malformed("the canvas has no size"));
        }
        let flattener = Self { file, tiles: BTreeMap::new() };
        let tiles =
            file.tilesets.values().map(|set| pixels_in(set.tile_size) * u64::from(set.count));
        // `kept` is memory that stays in use, and `drawn` is time.
        let (mut kept, mut drawn) = (tiles.fold(0, u64::saturating_add), 0);
        for frame in 0..file.frames.len() {
            let cels = flattener.place(frame)?;
            let canvas = bounds(&cels).map_or(0, |area| pixels_in(area.size()));
            let groups = |placed: &PlacedCel<'_>| file.layers[placed.cel.layer].groups.iter();
            let groups = cels.iter().flat_map(groups).collect::<BTreeSet<_>>().len();
            let cost = |placed: &PlacedCel<'_>| {
                pixels_in(placed.cel.size).max(pixels_in(placed.area.size()))
            };
            let work = cels.iter().map(cost).sum::<u64>() + canvas * groups as u64;
            kept = kept.saturating_add(canvas);
            drawn += work;
            if kept.max(work) > MOST_PIXELS {
                return Err(LoadError::too_many_pixels());
            }
            if drawn > MOST_PIXELS_DRAWN {
                return Err(LoadError::over_limit("the size of all the layers' pixels", "4 GiB"));
            }
        }
        Ok(flattener)
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let unknown =
            self.file.layers.iter().filter(|layer| layer.visible && layer.blend.is_none());
        unknown.map(|layer| {
            let name = quoted(&layer.name);
            format!("the layer {name} has an unknown blend mode, so it is drawn as normal")
        })
    }

    /// The part of a frame that its cels cover, and where that starts. `None` if they cover none.
    pub(super) fn draw(&mut self, frame: usize) -> Result<Option<(Image, IVec2)>> {
        let mut cels = self.place(frame)?;
        let Some(area) = bounds(&cels) else { return Ok(None) };
        let picture = self.flatten(&mut cels, 0, area, &self.file.frames[frame].palette)?;
        Ok(Some((picture, area.min)))
    }

    /// The frame's visible cels that reach the canvas.
    fn place(&self, frame: usize) -> Result<Vec<PlacedCel<'a>>> {
        let mut placed = Vec::new();
        for cel in self.file.visible_cels(frame) {
            let size = match cel.content {
                CelContent::Tiles(_) => cel.size * self.tileset(cel)?.1.tile_size,
                _ => cel.size,
            };
            let max = (cel.position + size.as_ivec2()).min(self.file.size.as_ivec2());
            let area = Area { min: cel.position.max(IVec2::ZERO), max };
            if pixels_in(area.size()) > 0 {
                placed.push(PlacedCel { cel, area });
            }
        }
        Ok(placed)
    }

    /// Draws cels that share their first `level` groups. Each group below that is drawn apart, by
    /// recursion, and then blended as one layer.
    fn flatten(
        &mut self,
        cels: &mut [PlacedCel<'a>],
        level: usize,
        area: Area,
        palette: &Palette,
    ) -> Result<Image> {
        let layers = &self.file.layers;
        let group_of = |placed: &PlacedCel<'_>| layers[placed.cel.layer].groups.get(level).copied();
        cels.cold_sort_by_key(|placed| {
            let (layer, z_index) = match group_of(placed) {
                Some(group) => (&layers[group], 0),
                None => (&layers[placed.cel.layer], placed.cel.z_index),
            };
            // A z-index moves a cel past that many layers, so it wins the tie with the last. Nothing
            // goes behind the background.
            (!layer.background, layer.order as i64 + i64::from(z_index), z_index)
        });

        let mut canvas = Canvas::new(area)?;
        for run in cels.chunk_by_mut(|a, b| group_of(a).is_some() && group_of(a) == group_of(b)) {
            match group_of(&run[0]) {
                Some(group) => {
                    let merged = self.flatten(run, level + 1, area, palette)?;
                    canvas.paint(area, layers[group].blend, layers[group].opacity, |at| {
                        let at = (at - area.min).as_uvec2();
                        merged.pixel(at.x, at.y).unwrap_or_default()
                    });
                }
                None => self.draw_cel(&mut canvas, &run[0], palette)?,
            }
        }
        Ok(canvas.image)
    }

    fn draw_cel(
        &mut self,
        canvas: &mut Canvas,
        placed: &PlacedCel<'a>,
        palette: &Palette,
    ) -> Result<()> {
        let (cel, depth) = (placed.cel, self.file.depth);
        let layer = &self.file.layers[cel.layer];
        let color =
            |pixels: &[u8], index: usize| depth.color(pixels, index, palette, layer.background);
        let (count, opacity) = (pixels_in(cel.size) as usize, scale(cel.opacity, layer.opacity));
        let index_in = |size: UVec2, at: UVec2| at.y as usize * size.x as usize + at.x as usize;

        let pixels = match cel.content {
            CelContent::Raw => Cow::Borrowed({ cel.data }.take(count * depth.bytes())?.rest()),
            CelContent::Compressed => Cow::Owned(inflate(cel.data, count * depth.bytes())?),
            CelContent::Tiles(bits) => {
                let map = inflate(cel.data, count * bits.bytes)?;
                let (set, tiles) = self.tiles(cel)?;
                canvas.paint(placed.area, layer.blend, opacity, |at| {
                    let at = (at - cel.position).as_uvec2();
                    let entry = bits.entry(&map, index_in(cel.size, at / set.tile_size));
                    let texel = bits.texel(entry, set, at % set.tile_size);
                    texel.map_or([0; 4], |texel| color(tiles, texel))
                });
                return Ok(());
            }
        };
        canvas.paint(placed.area, layer.blend, opacity, |at| {
            color(&pixels, index_in(cel.size, (at - cel.position).as_uvec2()))
        });
        Ok(())
    }

    fn tileset(&self, cel: &Cel<'_>) -> Result<(u32, &'a Tileset<'a>)> {
        let layer = &self.file.layers[cel.layer];
        let found = layer.tileset.and_then(|id| Some((id, self.file.tilesets.get(&id)?)));
        found.ok_or_else(|| {
            let message =
                format_args!("the layer {} has tiles but no tileset", quoted(&layer.name));
            LoadError::malformed(message).at(cel.data.place())
        })
    }

    fn tiles(&mut self, cel: &Cel<'_>) -> Result<(&'a Tileset<'a>, &[u8])> {
        let (id, set) = self.tileset(cel)?;
        if !self.tiles.contains_key(&id) {
            let external = || {
                LoadError::unsupported("a tileset is in another file; export the sprite as JSON")
            };
            let length =
                pixels_in(set.tile_size) as usize * set.count as usize * self.file.depth.bytes();
            self.tiles.insert(id, inflate(set.data.ok_or_else(external)?, length)?);
        }
        Ok((set, &self.tiles[&id]))
    }
}

struct Canvas {
    image: Image,
    corner: IVec2,
}

impl Canvas {
    fn new(area: Area) -> Result<Self> {
        Ok(Self { image: blank(area.size())?, corner: area.min })
    }

    fn paint(
        &mut self,
        area: Area,
        mode: Option<BlendMode>,
        opacity: u8,
        top: impl Fn(IVec2) -> [u8; 4],
    ) {
        let (mode, stride) = (mode.unwrap_or(BlendMode::Normal), self.image.width() as usize);
        let start = (area.min - self.corner).as_usizevec2();
        let lines = self.image.pixels_mut().chunks_exact_mut(stride).skip(start.y);
        for (y, line) in (area.min.y..area.max.y).zip(lines) {
            for (x, back) in (area.min.x..area.max.x).zip(&mut line[start.x..]) {
                *back = mode.blend(*back, top(IVec2::new(x, y)), opacity);
            }
        }
    }
}

impl ColorDepth {
    fn bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Gray => 2,
            Self::Indexed { .. } => 1,
        }
    }

    fn color(self, pixels: &[u8], index: usize, palette: &Palette, background: bool) -> [u8; 4] {
        match self {
            Self::Rgba => pixels.as_chunks().0[index],
            Self::Gray => {
                let [gray, alpha] = pixels.as_chunks().0[index];
                [gray, gray, gray, alpha]
            }
            Self::Indexed { transparent } if pixels[index] == transparent && !background => [0; 4],
            Self::Indexed { .. } => palette[usize::from(pixels[index])],
        }
    }
}

impl TileBits {
    fn entry(self, map: &[u8], index: usize) -> u32 {
        let bytes = &map[index * self.bytes..][..self.bytes];
        bytes.iter().rev().fold(0, |entry, &byte| entry << 8 | u32::from(byte))
    }

    /// Which of the tileset's pixels shows at `at` within a tile, if any does.
    fn texel(self, entry: u32, set: &Tileset<'_>, at: UVec2) -> Option<usize> {
        let size = set.tile_size;
        let x = if entry & self.flip_x != 0 { size.x - 1 - at.x } else { at.x };
        let y = if entry & self.flip_y != 0 { size.y - 1 - at.y } else { at.y };
        let (x, y) = if entry & self.transpose != 0 { (y, x) } else { (x, y) };
        let id = entry & self.id;
        (id < set.count && x < size.x && y < size.y)
            .then(|| (id as usize * size.y as usize + y as usize) * size.x as usize + x as usize)
    }
}

fn pixels_in(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

fn bounds(cels: &[PlacedCel<'_>]) -> Option<Area> {
    let areas = cels.iter().map(|placed| placed.area);
    areas.reduce(|a, b| Area { min: a.min.min(b.min), max: a.max.max(b.max) })
}

/// Decompresses exactly `length` bytes. Memory is taken as they arrive, not on the file's word.
fn inflate(data: Bytes<'_>, length: usize) -> Result<Vec<u8>> {
    let pixels = decompress_to_vec_zlib_with_limit(data.rest(), length).ok();
    pixels
        .filter(|pixels| pixels.len() == length)
        .ok_or_else(|| LoadError::malformed("the compressed pixels are damaged").at(data.place()))
}
