//! The built-in bitmap font: printable ASCII, all of one width.

use glam::UVec2;

use crate::{Image, PixelRect};

/// The glyphs as they lie on the texture, a character for a texel: from the space to the tilde,
/// and then a box that stands for every other character.
const GLYPHS: &str = include_str!("glyphs.txt");
const COLUMNS: u32 = 16;
const ROWS: u32 = 6;
const BOX: u32 = COLUMNS * ROWS - 1;

/// Capitals take the top seven rows, and descenders the last two.
pub(crate) const GLYPH: UVec2 = UVec2::new(5, 9);
/// From one glyph to the next on the texture.
const CELL: UVec2 = UVec2::new(6, 10);
/// From one glyph to the next in text, along a line and down to the next line.
pub(crate) const ADVANCE: UVec2 = UVec2::new(6, 11);

/// One white texel, a corner of the box, for drawing plain rectangles.
pub(crate) const SOLID: PixelRect = PixelRect { width: 1, height: 1, ..cell(BOX) };

/// The font's texture: white glyphs on nothing.
pub(crate) fn atlas() -> Image {
    let lines: Vec<_> = GLYPHS.lines().map(str::as_bytes).collect();
    let lit =
        |x: u32, y: u32| lines.get(y as usize).and_then(|line| line.get(x as usize)) == Some(&b'#');
    Image::from_fn(
        COLUMNS * CELL.x,
        ROWS * CELL.y,
        |x, y| if lit(x, y) { [255; 4] } else { [0; 4] },
    )
    .expect("the font's texture is small")
}

/// The texels of a character, or `None` for white space.
pub(crate) fn glyph(character: char) -> Option<PixelRect> {
    match character {
        '!'..='~' => Some(cell(character as u32 - ' ' as u32)),
        _ if character.is_whitespace() => None,
        _ => Some(cell(BOX)),
    }
}

const fn cell(index: u32) -> PixelRect {
    PixelRect::new(index % COLUMNS * CELL.x, index / COLUMNS * CELL.y, GLYPH.x, GLYPH.y)
}
