//! The component that shows text.

use std::borrow::Cow;
use std::fmt::Display;

use educe::Educe;
use glam::Vec2;
use hecs::World;
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, ToSmolStr};

use super::layout::{count_characters, lacks};
use super::{Font, FontId, Layout};
use crate::Sheets;

/// Text that is drawn in place of the frame of this entity's [`Sprite`](crate::Sprite).
///
/// The sprite treats the text's box as a frame whose pivot is its centre. So its tint, depth, pivot,
/// size and flips apply, as does everything else that works on sprites.
///
/// A text of up to 23 bytes and 8 glyphs takes no allocation.
///
/// ```
/// use glam::vec2;
/// use tempora_core::Color;
/// use tempora_sprite::{FontId, Label, Sprite, Transform};
///
/// let mut world = hecs::World::new();
/// let sprite = Sprite::BLANK.with_tint(Color::hex(0xffd040));
/// let score = world.spawn((Transform::at(vec2(80., 20.)), sprite, Label::new(FontId::BUILT_IN, 0)));
///
/// world.get::<&mut Label>(score)?.set_text(format_args!("{} points", 250));
/// # Ok::<(), hecs::ComponentError>(())
/// ```
#[derive(Debug, Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub struct Label {
    /// The font. One that the [`Sheets`] do not hold draws nothing.
    pub font: FontId,
    /// How many [characters](Self::character_count) are drawn, from the first on; [`Self::ALL_CHARACTERS`] by
    /// default. Those that are hidden keep their places.
    pub shown: u32,
    text: SmolStr,
    align: Align,
    wrap: Option<f32>,
    #[serde(skip)]
    layout: Layout,
}

/// Where each line of a [`Label`] lies in its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// At the left edge.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// At the right edge.
    Right,
}

impl Label {
    /// As the count of characters [`shown`](Self::shown): however many there are.
    pub const ALL_CHARACTERS: u32 = u32::MAX;

    /// Shows `text`, which may be a number or `format_args!`. A newline starts a line.
    pub fn new(font: FontId, text: impl Display) -> Self {
        let (text, layout) = (text.to_smolstr(), Layout::default());
        Self { font, shown: Self::ALL_CHARACTERS, text, align: Align::Left, wrap: None, layout }
    }

    /// [Sets the alignment](Self::set_align).
    #[must_use]
    pub fn with_align(mut self, align: Align) -> Self {
        self.set_align(align);
        self
    }

    /// [Wraps](Self::set_wrap) at `width`.
    #[must_use]
    pub fn with_wrap(mut self, width: f32) -> Self {
        self.set_wrap(Some(width));
        self
    }

    /// Sets how many characters are [`shown`](Self::shown).
    #[must_use]
    pub fn with_shown(self, shown: u32) -> Self {
        Self { shown, ..self }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where its lines lie in its box.
    pub fn align(&self) -> Align {
        self.align
    }

    /// The width that it wraps at.
    pub fn wrap(&self) -> Option<f32> {
        self.wrap
    }

    /// Changes what it says. The same text again keeps its layout, so this suits every frame.
    pub fn set_text(&mut self, text: impl Display) {
        update(&mut self.text, text.to_smolstr(), &mut self.layout);
    }

    /// Changes where its lines lie in its box.
    pub fn set_align(&mut self, align: Align) {
        update(&mut self.align, align, &mut self.layout);
    }

    /// Makes its box this many pixels wide, and breaks lines to fit. With `None`, or a width that is
    /// not finite, the box is as wide as the longest line.
    pub fn set_wrap(&mut self, width: Option<f32>) {
        update(&mut self.wrap, width.filter(|it| it.is_finite()), &mut self.layout);
    }

    /// The value of [`shown`](Self::shown) at which the whole text shows. White space counts, and an
    /// accent is a part of its letter.
    pub fn character_count(&self) -> u32 {
        count_characters(&self.text)
    }

    /// The size of its box in pixels, which is zero if `sheets` lack its font.
    pub fn size(&self, sheets: &Sheets) -> Vec2 {
        sheets.font_view(self.font).map_or(Vec2::ZERO, |view| self.layout_in(view.font).size)
    }

    /// The characters of its text that its font lacks, which show as boxes.
    pub fn missing_characters(&self, sheets: &Sheets) -> impl Iterator<Item = char> {
        let font = sheets.font_view(self.font).map(|view| view.font);
        font.into_iter().flat_map(|font| lacks(font, &self.text))
    }

    /// The layout that it keeps, unless that is stale.
    #[inline]
    pub(crate) fn layout_in(&self, font: &Font) -> Cow<'_, Layout> {
        if self.layout.is_in(font) {
            return Cow::Borrowed(&self.layout);
        }
        let mut layout = Layout::default();
        layout.redo(font, &self.text, self.align, self.wrap);
        Cow::Owned(layout)
    }
}

/// Labels that look alike are equal, whether or not they have been drawn.
impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        let Self { font, shown, ref text, align, wrap, layout: _ } = *self;
        (font, shown, text, align, wrap)
            == (other.font, other.shown, &other.text, other.align, other.wrap)
    }
}

fn update<T: PartialEq>(field: &mut T, value: T, layout: &mut Layout) {
    if *field != value {
        *field = value;
        layout.forget();
    }
}

/// Lays out the labels that are new, or whose text or font has changed.
pub(crate) fn lay_out_labels(world: &World, sheets: &Sheets) {
    for Label { font, text, align, wrap, layout, .. } in &mut world.query::<&mut Label>() {
        if let Some(view) = sheets.font_view(*font).filter(|view| !layout.is_in(view.font)) {
            layout.redo(view.font, text, *align, *wrap);
        }
    }
}
