//! Writes `.aseprite` files, a chunk at a time.

use miniz_oxide::deflate::compress_to_vec_zlib;

pub(crate) type Chunk = Vec<u8>;

pub(crate) const LAYERS_HAVE_OPACITY: u32 = 1;
pub(crate) const GROUPS_BLEND: u32 = 2;

/// Joins the little-endian bytes of numbers, and byte strings after `..`.
macro_rules! bytes {
    ($($(..$run:expr)? $(=> $number:expr)?),*) => {
        [$($(&$run[..])? $(&$number.to_le_bytes()[..])?),*].concat()
    };
}

fn block(body: &[u8]) -> Vec<u8> {
    bytes!(=> body.len() as u32 + 4, ..body)
}

fn string(text: &str) -> Vec<u8> {
    bytes!(=> text.len() as u16, ..text.as_bytes())
}

pub(crate) fn chunk(kind: u16, body: &[u8]) -> Chunk {
    block(&bytes!(=> kind, ..body))
}

#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    pub(crate) size: [u16; 2],
    pub(crate) depth: u16,
    pub(crate) flags: u32,
    pub(crate) transparent: u8,
}

impl Sprite {
    pub(crate) fn new(width: u16, height: u16) -> Self {
        Self { size: [width, height], depth: 32, flags: LAYERS_HAVE_OPACITY, transparent: 0 }
    }

    /// Frame `n` lasts `100 + n` ms.
    pub(crate) fn write(self, frames: &[Vec<Chunk>]) -> Vec<u8> {
        let mut body = bytes!(
            => 0xA5E0_u16, => frames.len() as u16, => self.size[0], => self.size[1], => self.depth,
            => self.flags, ..[0; 10], => self.transparent, ..[0; 99]
        );
        for (duration, chunks) in (100_u16..).zip(frames) {
            let count = chunks.len() as u16;
            body.extend(block(
                &bytes!(=> 0xF1FA_u16, => count, => duration, ..[0; 6], ..chunks.concat()),
            ));
        }
        block(&body)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layer {
    pub(crate) flags: u16,
    pub(crate) kind: u16,
    pub(crate) level: u16,
    pub(crate) blend: u16,
    pub(crate) opacity: u8,
}

impl Layer {
    pub(crate) const PLAIN: Self = Self { flags: 1, kind: 0, level: 0, blend: 0, opacity: 255 };
    pub(crate) const GROUP: Self = Self { kind: 1, ..Self::PLAIN };
    pub(crate) const CHILD: Self = Self { level: 1, ..Self::PLAIN };
    /// Uses tileset 0.
    pub(crate) const TILEMAP: Self = Self { kind: 2, ..Self::PLAIN };

    pub(crate) fn chunk(self) -> Chunk {
        let body = bytes!(
            => self.flags, => self.kind, => self.level, ..[0; 4], => self.blend, => self.opacity,
            ..[0; 3], ..string("layer"), ..[0; 4]
        );
        chunk(0x2004, &body)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cel {
    pub(crate) layer: u16,
    pub(crate) at: [i16; 2],
    pub(crate) opacity: u8,
    pub(crate) z_index: i16,
}

pub(crate) const FLIP_X: u32 = 1 << 31;
pub(crate) const FLIP_Y: u32 = 1 << 30;
pub(crate) const TRANSPOSE: u32 = 1 << 29;

impl Cel {
    pub(crate) fn on(layer: u16) -> Self {
        Self { layer, at: [0, 0], opacity: 255, z_index: 0 }
    }

    pub(crate) fn at(self, x: i16, y: i16) -> Self {
        Self { at: [x, y], ..self }
    }

    pub(crate) fn pixels(self, width: u16, height: u16, pixels: &[u8]) -> Chunk {
        self.chunk(2, &bytes!(=> width, => height, ..compress_to_vec_zlib(pixels, 6)))
    }

    pub(crate) fn dot(self, pixel: [u8; 4]) -> Chunk {
        self.chunk(0, &bytes!(=> 1_u16, => 1_u16, ..pixel))
    }

    pub(crate) fn linked_to(self, frame: u16) -> Chunk {
        self.chunk(1, &frame.to_le_bytes())
    }

    /// One row of tiles.
    pub(crate) fn tiles(self, tiles: &[u32]) -> Chunk {
        let map: Vec<_> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
        let body = bytes!(
            => tiles.len() as u16, => 1_u16, => 32_u16, => TRANSPOSE - 1, => FLIP_X, => FLIP_Y,
            => TRANSPOSE, ..[0; 10], ..compress_to_vec_zlib(&map, 6)
        );
        self.chunk(3, &body)
    }

    fn chunk(self, kind: u16, content: &[u8]) -> Chunk {
        let body = bytes!(
            => self.layer, => self.at[0], => self.at[1], => self.opacity, => kind, => self.z_index,
            ..[0; 5], ..content
        );
        chunk(0x2005, &body)
    }
}

/// Tileset 0, of square tiles.
pub(crate) fn tileset(side: u16, count: u32, pixels: &[u8]) -> Chunk {
    let data = compress_to_vec_zlib(pixels, 6);
    let body = bytes!(
        => 0_u32, => 6_u32, => count, => side, => side, ..[0; 16], ..string("tiles"),
        => data.len() as u32, ..data
    );
    chunk(0x2023, &body)
}

/// Each tag is its name, first and last frame, direction and repeat.
pub(crate) fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Chunk {
    let mut body = bytes!(=> tags.len() as u16, ..[0; 8]);
    for (name, from, to, direction, repeat) in tags {
        body.extend(bytes!(=> from, => to, => direction, => repeat, ..[0; 10], ..string(name)));
    }
    chunk(0x2018, &body)
}

pub(crate) fn user_data(text: Option<&str>) -> Chunk {
    chunk(0x2020, &bytes!(=> u32::from(text.is_some()), ..text.map(string).unwrap_or_default()))
}

/// A slice with one key: its frame, bounds, centre and pivot.
pub(crate) fn slice(name: &str, key: [i32; 11]) -> Chunk {
    let key = key.map(i32::to_le_bytes).concat();
    chunk(0x2022, &bytes!(=> 1_u32, => 3_u32, => 0_u32, ..string(name), ..key))
}

pub(crate) fn palette(first: u32, colors: &[[u8; 4]]) -> Chunk {
    let end = first + colors.len() as u32;
    let entries: Vec<_> = colors.iter().flat_map(|color| bytes!(=> 0_u16, ..color)).collect();
    chunk(0x2019, &bytes!(=> end, => first, => end - 1, ..[0; 8], ..entries))
}
