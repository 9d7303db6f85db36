//! Text in the built-in [`font`], laid out as one [`Region`] for each glyph.

pub(crate) mod font;

use glam::Vec2;
use tempora_core::Color;

use self::font::{ADVANCE, GLYPH};
use crate::{Rect, Region, TextureId};

/// Text in the built-in font, for [`DrawList::draw_text`](crate::DrawList::draw_text).
///
/// It lasts one frame and needs no entity, which suits debugging. A game's text is a
/// [`Label`](crate::Label).
///
/// At scale 1 a glyph is 5 × 9 px, characters are 6 px apart and lines 11 px. A newline starts a
/// line, and a character that is not printable ASCII or white space shows as a box.
///
/// ```
/// use glam::vec2;
/// use tempora_sprite::{Camera, DrawList, Text};
///
/// let mut list = DrawList::new();
/// list.begin(&Camera::new(640, 360));
///
/// let score = Text::new("Score: 42", vec2(8., 8.)).with_scale(2.).on_screen();
/// list.draw_text(&score);
/// assert_eq!(score.size(), vec2(106., 18.));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text<'a> {
    /// What it says.
    pub text: &'a str,
    /// The top left corner of the first glyph.
    pub position: Vec2,
    /// Pixels per texel of the font; 1 by default. Whole numbers look best.
    pub scale: f32,
    /// White by default.
    pub color: Color,
    /// The colour of a copy that is drawn behind, one texel down and right. None by default.
    pub shadow: Option<Color>,
    /// Whether the position is in pixels from the top left of the viewport, not in the world.
    pub on_screen: bool,
}

impl<'a> Text<'a> {
    /// White text that starts at a point of the world.
    pub const fn new(text: &'a str, position: Vec2) -> Self {
        Self { text, position, scale: 1.0, color: Color::WHITE, shadow: None, on_screen: false }
    }

    /// Sets the [`scale`](Self::scale).
    #[must_use]
    pub const fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the [`color`](Self::color).
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the [`shadow`](Self::shadow).
    #[must_use]
    pub const fn with_shadow(self, color: Color) -> Self {
        Self { shadow: Some(color), ..self }
    }

    /// Fixes it to the viewport, so that the camera does not move it.
    #[must_use]
    pub const fn on_screen(self) -> Self {
        Self { on_screen: true, ..self }
    }

    /// The width and height that it covers, without its shadow.
    pub fn size(&self) -> Vec2 {
        let columns = self.text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let count = Vec2::new(columns as f32, self.text.lines().count() as f32);
        ((count - 1.0) * ADVANCE.as_vec2() + GLYPH.as_vec2()).max(Vec2::ZERO) * self.scale
    }

    /// A region for each glyph, all the shadows first.
    pub(super) fn regions(&self) -> impl Iterator<Item = Region> {
        let shadow = self.shadow.map(|color| (self.position + self.scale, color));
        let copies = shadow.into_iter().chain([(self.position, self.color)]);
        copies.flat_map(|(position, color)| self.glyphs(position, color))
    }

    fn glyphs(&self, position: Vec2, color: Color) -> impl Iterator<Item = Region> {
        self.text.lines().enumerate().flat_map(move |(row, line)| {
            line.chars().enumerate().filter_map(move |(column, character)| {
                let min = position
                    + Vec2::new(column as f32, row as f32) * ADVANCE.as_vec2() * self.scale;
                let destination = Rect { min, max: min + GLYPH.as_vec2() * self.scale };
                let region = Region::new(TextureId::FONT, font::glyph(character)?, destination);
                Some(Region { tint: color, on_screen: self.on_screen, ..region })
            })
        })
    }
}
