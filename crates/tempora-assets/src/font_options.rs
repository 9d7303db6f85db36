//! How a font of outlines becomes pictures.

use crate::document::FontDoc;
use crate::error::{LoadError, Result, malformed};
use crate::limits;

/// How a TrueType or OpenType font is drawn as a sheet. That happens once, as it loads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FontOptions {
    /// The size of the font's em in pixels, as CSS's `font-size` is. 16 by default.
    pub size: f32,
    /// Texels per pixel: 2 for text that may be shown at twice its size. 1 by default.
    pub density: f32,
    /// The characters to draw, in any order and with repeats, so a game's whole text will do.
    ///
    /// By default they are ASCII, the Latin, Greek and Cyrillic letters of today's European
    /// languages, combining accents and common punctuation.
    pub characters: Option<String>,
}

impl FontOptions {
    /// The usual characters at this [`size`](Self::size).
    pub const fn new(size: f32) -> Self {
        Self { size, density: 1.0, characters: None }
    }

    /// Sets the [`density`](Self::density).
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets the [`characters`](Self::characters).
    #[must_use]
    pub fn with_characters(self, characters: impl Into<String>) -> Self {
        Self { characters: Some(characters.into()), ..self }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let Self { size, density, .. } = self;
        if ![size, density].iter().all(|it| it.is_normal() && *it > 0.0) {
            Err(malformed!("a font's size and density must be above 0, not {size} and {density}"))
        } else if size * density > limits::FONT_TEXELS as f32 {
            Err(LoadError::over_limit("the font's size times its density", limits::FONT_TEXELS))
        } else {
            Ok(self)
        }
    }
}

impl Default for FontOptions {
    fn default() -> Self {
        Self::new(16.0)
    }
}

impl FontOptions {
    pub(crate) fn of(doc: &FontDoc) -> Self {
        Self { size: doc.size, density: doc.density, characters: doc.characters.clone() }
    }
}
