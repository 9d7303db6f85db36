//! Reads an `.aseprite` file: a header, then frames made of chunks.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{IVec2, UVec2};
use tempora_state::ClipDirection;

use super::blend::BlendMode;
use super::file::{
    AseFile, AseFrame, AseLayer, Cel, CelContent, ColorDepth, Palette, TileBits, Tileset,
};
use super::tag::{Tag, markers};
use crate::error::{LoadError, Result, malformed};
use crate::import::builder::too_many_markers;
use crate::import::bytes::Bytes;
use crate::import::numbers;
use crate::{Slice, SliceKey, SliceRect, limits};

const FRAME_MAGIC: u16 = 0xF1FA;
/// A cel names its layer in 16 bits.
const MOST_LAYERS: usize = 1 << 16;

mod chunk {
    pub(super) const OLD_PALETTE: u16 = 0x0004;
    pub(super) const OLD_PALETTE_6_BIT: u16 = 0x0011;
    pub(super) const LAYER: u16 = 0x2004;
    pub(super) const CEL: u16 = 0x2005;
    pub(super) const CEL_EXTRA: u16 = 0x2006;
    pub(super) const TAGS: u16 = 0x2018;
    pub(super) const PALETTE: u16 = 0x2019;
    pub(super) const USER_DATA: u16 = 0x2020;
    pub(super) const SLICE: u16 = 0x2022;
    pub(super) const TILESET: u16 = 0x2023;
}

pub(in crate::import) fn is_aseprite(bytes: &[u8]) -> bool {
    // Text could contain the magic number, but not the zero that is the colour depth's high byte.
    bytes.get(4..6) == Some(&[0xE0, 0xA5]) && bytes.get(13).is_none_or(|&high| high == 0)
}

/// What the next user data chunk belongs to.
#[derive(Clone, Copy)]
enum UserDataOwner {
    Other,
    Cel { layer: usize },
    Tag(usize),
    Slice(usize),
}

struct Parser<'a> {
    file: AseFile<'a>,
    layers_have_opacity: bool,
    groups_blend: bool,
    /// The latest layer at each level of nesting.
    ancestors: Vec<usize>,
    /// Files have both kinds of palette chunk, and the old kind must not overwrite the new.
    has_new_palette: bool,
    owner: UserDataOwner,
    /// This and the next two are totals so far, for the limits.
    chunks: usize,
    text_bytes: usize,
    markers: usize,
}

pub(super) fn parse(bytes: &[u8]) -> Result<AseFile<'_>> {
    const LAYERS_HAVE_OPACITY: u32 = 1;
    const GROUPS_BLEND: u32 = 2;

    let mut bytes = Bytes::new(bytes);
    let mut header = bytes.take(128)?;
    header.skip(6)?;
    let frames = header.u16()?;
    let size = read_size(&mut header)?;
    let at_depth = header.place();
    let bits = header.u16()?;
    let flags = header.u32()?;
    let default_ms = header.u16()?;
    header.skip(8)?;
    let transparent = header.u8()?;
    header.skip(5)?;
    let pixel_ratio = header.array()?;
    let depth = match bits {
        32 => ColorDepth::Rgba,
        16 => ColorDepth::Gray,
        8 => ColorDepth::Indexed { transparent },
        _ => {
            let message = format_args!("a colour depth of {bits} bits is not 8, 16 or 32");
            return Err(LoadError::malformed(message).at(at_depth));
        }
    };

    let mut parser = Parser {
        file: AseFile {
            size,
            pixel_ratio,
            depth,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
        },
        layers_have_opacity: flags & LAYERS_HAVE_OPACITY != 0,
        groups_blend: flags & GROUPS_BLEND != 0,
        ancestors: Vec::new(),
        has_new_palette: false,
        owner: UserDataOwner::Other,
        chunks: 0,
        text_bytes: 0,
        markers: 0,
    };
    for _ in 0..frames {
        let frame = parser.frame(bytes.block()?, default_ms)?;
        parser.file.frames.push(frame);
    }
    Ok(parser.file)
}

impl<'a> Parser<'a> {
    fn frame(&mut self, mut bytes: Bytes<'a>, default_ms: u16) -> Result<AseFrame<'a>> {
        let start = bytes.place();
        if bytes.u16()? != FRAME_MAGIC {
            return Err(LoadError::malformed("a frame should start here").at(start));
        }
        let (short_count, own_ms) = (bytes.u16()?, bytes.u16()?);
        bytes.skip(2)?;
        // Older files have only the 16-bit count of chunks, and 0 here.
        let count = Some(bytes.u32()?).filter(|&count| count > 0).unwrap_or(short_count.into());

        let previous = self.file.frames.last().map(|frame| frame.palette.clone());
        let mut frame = AseFrame {
            duration_ms: [own_ms, default_ms].into_iter().find(|&ms| ms > 0).unwrap_or(100),
            palette: previous.unwrap_or_else(|| Rc::new([[0; 4]; 256])),
            cels: BTreeMap::new(),
        };
        self.owner = UserDataOwner::Other;
        for _ in 0..count {
            let start = bytes.place();
            self.chunk(bytes.block()?, &mut frame).map_err(|error| error.at(start))?;
        }
        Ok(frame)
    }

    fn chunk(&mut self, mut bytes: Bytes<'a>, frame: &mut AseFrame<'a>) -> Result<()> {
        let kind = bytes.u16()?;
        self.count_chunk(kind, bytes.rest().len())?;
        let owner = std::mem::replace(&mut self.owner, UserDataOwner::Other);
        match kind {
            chunk::LAYER => self.layer(bytes)?,
            chunk::CEL => self.cel(bytes, frame)?,
            chunk::CEL_EXTRA => self.owner = owner,
            chunk::TAGS => self.tags(bytes)?,
            chunk::SLICE => self.slice(bytes)?,
            chunk::TILESET => self.tileset(bytes)?,
            chunk::USER_DATA => self.user_data(bytes, owner, frame)?,
            chunk::PALETTE => {
                self.has_new_palette = true;
                read_palette(bytes, Rc::make_mut(&mut frame.palette))?;
            }
            chunk::OLD_PALETTE | chunk::OLD_PALETTE_6_BIT if !self.has_new_palette => {
                let top = if kind == chunk::OLD_PALETTE { 255 } else { 63 };
                read_old_palette(bytes, top, Rc::make_mut(&mut frame.palette))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The file may be large for its pixels' sake, but the rest is held to the usual limits.
    fn count_chunk(&mut self, kind: u16, length: usize) -> Result<()> {
        self.chunks += 1;
        if matches!(kind, chunk::LAYER | chunk::TAGS | chunk::SLICE | chunk::USER_DATA) {
            self.text_bytes += length;
        }
        if self.chunks > limits::FRAMES {
            Err(LoadError::over_limit("the number of chunks", limits::FRAMES))
        } else if self.text_bytes > limits::METADATA_BYTES {
            let what = "the size of the layers, tags, slices and user data";
            Err(LoadError::over_limit(what, "64 MiB"))
        } else {
            Ok(())
        }
    }

    fn layer(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const TILEMAP: u16 = 2;

        let (flags, kind, level) = (bytes.u16()?, bytes.u16()?, usize::from(bytes.u16()?));
        bytes.skip(4)?;
        let (blend, opacity) = (bytes.u16()?, bytes.u8()?);
        bytes.skip(3)?;
        let name = bytes.string()?;
        if self.file.layers.len() == MOST_LAYERS {
            return Err(LoadError::over_limit("the number of layers", MOST_LAYERS));
        }
        if level > limits::NESTING {
            return Err(LoadError::over_limit("the depth of layer groups", limits::NESTING));
        }
        if level > self.ancestors.len() {
            return Err(LoadError::malformed("a layer is inside a group that does not exist"));
        }

        let layers = &mut self.file.layers;
        let order = match self.ancestors.get(level) {
            _ if !self.groups_blend => layers.len(),
            Some(&sibling) => layers[sibling].order + 1,
            None => 0,
        };
        self.ancestors.truncate(level);
        let is_gray = matches!(self.file.depth, ColorDepth::Gray);
        let background = flags & BACKGROUND != 0;
        layers.push(AseLayer {
            name,
            visible: flags & (VISIBLE | REFERENCE) == VISIBLE
                && self.ancestors.last().is_none_or(|&parent| layers[parent].visible),
            background,
            order,
            opacity: if self.layers_have_opacity && !background { opacity } else { 255 },
            blend: BlendMode::from_code(blend)
                .map(|mode| if is_gray { mode.in_gray() } else { mode }),
            tileset: (kind == TILEMAP).then(|| bytes.u32()).transpose()?,
            groups: if self.groups_blend { self.ancestors.clone() } else { Vec::new() },
        });
        self.ancestors.push(layers.len() - 1);
        Ok(())
    }

    fn cel(&mut self, mut bytes: Bytes<'a>, frame: &mut AseFrame<'a>) -> Result<()> {
        const LINKED: u16 = 1;

        let layer = usize::from(bytes.u16()?);
        let position = IVec2::new(bytes.i16()?.into(), bytes.i16()?.into());
        let (opacity, kind, z_index) = (bytes.u8()?, bytes.u16()?, bytes.i16()?);
        bytes.skip(5)?;
        if layer >= self.file.layers.len() {
            return Err(malformed!("a cel is on layer {layer}, which does not exist"));
        }

        let cel = if kind == LINKED {
            let target = bytes.u16()?;
            let linked = self.file.frames.get(usize::from(target)).and_then(|f| f.cels.get(&layer));
            let linked = linked.ok_or_else(|| {
                malformed!("a cel is linked to frame {target}, which has no cel before it")
            })?;
            Cel { position, opacity, z_index, ..linked.clone() }
        } else {
            let size = read_size(&mut bytes)?;
            let content = match kind {
                0 => CelContent::Raw,
                2 => CelContent::Compressed,
                3 => CelContent::Tiles(read_tile_bits(&mut bytes)?),
                _ => {
                    return Err(LoadError::unsupported(format_args!(
                        "a cel is of the unknown type {kind}"
                    )));
                }
            };
            Cel {
                layer,
                position,
                opacity,
                z_index,
                size,
                content,
                data: bytes,
                markers: Rc::default(),
            }
        };
        frame.cels.insert(layer, cel);
        self.owner = UserDataOwner::Cel { layer };
        Ok(())
    }

    fn tags(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        self.owner = UserDataOwner::Tag(self.file.tags.len());
        let count = bytes.u16()?;
        bytes.skip(8)?;
        for _ in 0..count {
            let (from, to) = (bytes.u16()?.into(), bytes.u16()?.into());
            let direction = match bytes.u8()? {
                0 => ClipDirection::Forward,
                1 => ClipDirection::Reverse,
                2 => ClipDirection::PingPong,
                3 => ClipDirection::PingPongReverse,
                code => {
                    return Err(malformed!("a tag has the unknown direction {code}"));
                }
            };
            let repeat = bytes.u16()?.into();
            bytes.skip(10)?;
            self.file.tags.push(Tag {
                name: bytes.string()?,
                from,
                to,
                direction,
                repeat,
                data: None,
            });
        }
        Ok(())
    }

    fn slice(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        let (count, flags) = (bytes.u32()?, bytes.u32()?);
        bytes.skip(4)?;
        let name = bytes.string()?;
        let point = |bytes: &mut Bytes<'_>| Ok(IVec2::new(bytes.i32()?, bytes.i32()?));
        let rect = |bytes: &mut Bytes<'_>| {
            Ok(SliceRect { position: point(bytes)?, size: UVec2::new(bytes.u32()?, bytes.u32()?) })
        };
        let keys = (0..count).map(|_| {
            Ok(SliceKey {
                frame: bytes.u32()? as usize,
                bounds: rect(&mut bytes)?,
                center: (flags & 1 != 0).then(|| rect(&mut bytes)).transpose()?,
                pivot: (flags & 2 != 0).then(|| point(&mut bytes)).transpose()?,
            })
        });
        let keys = keys.collect::<Result<Vec<_>>>()?;
        self.owner = UserDataOwner::Slice(self.file.slices.len());
        self.file.slices.push(Slice::new(name, keys));
        Ok(())
    }

    fn tileset(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        const LINKED: u32 = 1;
        const EMBEDDED: u32 = 2;

        let (id, flags, count) = (bytes.u32()?, bytes.u32()?, bytes.u32()?);
        let tile_size = read_size(&mut bytes)?;
        bytes.skip(16)?;
        bytes.string()?;
        bytes.skip(if flags & LINKED != 0 { 8 } else { 0 })?;
        let data = (flags & EMBEDDED != 0)
            .then(|| bytes.u32().and_then(|length| bytes.take(length as usize)));
        self.file.tilesets.insert(id, Tileset { tile_size, count, data: data.transpose()? });
        Ok(())
    }

    fn user_data(
        &mut self,
        mut bytes: Bytes<'a>,
        owner: UserDataOwner,
        frame: &mut AseFrame<'a>,
    ) -> Result<()> {
        let has_text = bytes.u32()? & 1 != 0;
        let text = has_text.then(|| bytes.string()).transpose()?;
        match owner {
            UserDataOwner::Cel { layer } => {
                if let Some((cel, text)) = frame.cels.get_mut(&layer).zip(text) {
                    cel.markers = markers(&text).into();
                    self.markers += cel.markers.len();
                    if self.markers > limits::CLIP_ENTRIES {
                        return Err(too_many_markers());
                    }
                }
            }
            // One chunk follows for each tag in turn.
            UserDataOwner::Tag(index) => {
                if let Some(tag) = self.file.tags.get_mut(index) {
                    tag.data = text;
                    self.owner = UserDataOwner::Tag(index + 1);
                }
            }
            UserDataOwner::Slice(index) => self.file.slices[index].data = text,
            UserDataOwner::Other => {}
        }
        Ok(())
    }
}

fn read_size(bytes: &mut Bytes<'_>) -> Result<UVec2> {
    let place = bytes.place();
    numbers::size(bytes.u16()?.into(), bytes.u16()?.into()).map_err(|error| error.at(place))
}

fn read_tile_bits(bytes: &mut Bytes<'_>) -> Result<TileBits> {
    let bits = bytes.u16()?;
    if ![8, 16, 32].contains(&bits) {
        return Err(malformed!("a tile of {bits} bits is not 8, 16 or 32"));
    }
    let (id, flip_x, flip_y, transpose) = (bytes.u32()?, bytes.u32()?, bytes.u32()?, bytes.u32()?);
    bytes.skip(10)?;
    Ok(TileBits { bytes: usize::from(bits / 8), id, flip_x, flip_y, transpose })
}

fn read_palette(mut bytes: Bytes<'_>, palette: &mut Palette) -> Result<()> {
    bytes.skip(4)?;
    let (first, last) = (bytes.u32()?, bytes.u32()?);
    bytes.skip(8)?;
    // No pixel can name an entry past 255.
    for index in first..=last.min(255) {
        let has_name = bytes.u16()? & 1 != 0;
        palette[index as usize] = bytes.array()?;
        if has_name {
            bytes.string()?;
        }
    }
    Ok(())
}

/// `top` is the value of a channel at full strength.
fn read_old_palette(mut bytes: Bytes<'_>, top: u16, palette: &mut Palette) -> Result<()> {
    let mut index = 0;
    for _ in 0..bytes.u16()? {
        index += usize::from(bytes.u8()?);
        // A count of 0 stands for 256.
        for _ in 0..=bytes.u8()?.wrapping_sub(1) {
            let [r, g, b] =
                bytes.array()?.map(|channel| (u16::from(channel).min(top) * 255 / top) as u8);
            if let Some(entry) = palette.get_mut(index) {
                *entry = [r, g, b, 255];
            }
            index += 1;
        }
    }
    Ok(())
}
