//! Fonts as people and importers describe them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tempora_core::FrameId;

/// The handle of a font in its [`Sheets`](crate::Sheets). [`Sheet::font`](crate::Sheet::font) gives it.
// It is the first frame of the font's sheet, so saved games find it again as they do any frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FontId(pub(crate) FrameId);

impl FontId {
    /// The font of [`Text`](crate::Text): printable ASCII, 6 px apart on lines of 11 px.
    pub const BUILT_IN: Self = Self(FrameId(u32::MAX));
}

/// How a sheet's frames are set as text. Lengths are in their texels, at the first frame's density.
///
/// ```
/// use tempora_sprite::{FontDef, Glyph, Grid, Image, Label, SheetDef, Sheets};
///
/// let mut sheets = Sheets::new();
/// let page = sheets.add_texture(Image::filled(40, 6, [255; 4])?)?;
/// let digits = FontDef::new(7.0, ('0'..='9').map(|digit| Glyph::new(digit, 5.0)));
/// let sheet = sheets.add_sheet(SheetDef::grid("digits", [page], Grid::new(4, 6)).with_font(digits))?;
///
/// let font = sheets[sheet].font().ok_or("it is no font")?;
/// assert_eq!(Label::new(font, 250).size(&sheets).to_array(), [15.0, 7.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FontDef {
    /// From the top of one line to the top of the next.
    pub line_height: f32,
    /// One for each frame, from the first on. Of several with one character, the first counts.
    /// That of U+FFFD stands for every character that the font lacks.
    pub glyphs: Vec<Glyph>,
    /// Pairs of characters, and what is added to the advance between them.
    pub kerning: Vec<(char, char, f32)>,
}

impl FontDef {
    /// A font with no kerning.
    pub fn new(line_height: f32, glyphs: impl IntoIterator<Item = Glyph>) -> Self {
        Self { line_height, glyphs: glyphs.into_iter().collect(), kerning: Vec::new() }
    }
}

/// How one frame of a font is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Glyph {
    /// The character that it shows.
    pub character: char,
    /// From the pen, at the top of the line, to the top left of the untrimmed frame.
    pub offset: Vec2,
    /// How far the pen moves on.
    pub advance: f32,
}

impl Glyph {
    /// A glyph with no offset.
    pub const fn new(character: char, advance: f32) -> Self {
        Self { character, offset: Vec2::ZERO, advance }
    }

    /// Sets the [`offset`](Self::offset).
    #[must_use]
    pub const fn with_offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }
}
