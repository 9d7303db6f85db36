//! Changes to how a sprite's texels are painted, which share the draw call of its neighbours.

use serde::{Deserialize, Serialize};
use tempora_core::Color;

/// Mixes this entity's [`Sprite`](crate::Sprite) towards one colour, and keeps its shape and alpha.
///
/// A tint can only darken. This can turn a sprite white.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flash {
    /// The colour to mix towards. Its alpha multiplies `amount`.
    pub color: Color,
    /// From 0, the sprite as it is, to 1, its silhouette. Clamped only when drawn.
    pub amount: f32,
}

impl Flash {
    /// A white flash that has not begun.
    pub const NONE: Self = Self::new(Color::WHITE, 0.0);

    /// A flash that is `amount` of the way to `color`.
    pub const fn new(color: Color, amount: f32) -> Self {
        Self { color, amount }
    }

    /// The share of the colour in what is drawn, from 0 to 1.
    #[inline]
    pub(crate) fn share(&self) -> f32 {
        saturate(self.amount) * saturate(self.color.a)
    }
}

/// Draws a line round the shape of this entity's [`Sprite`](crate::Sprite), which fades with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// The line's colour. Of the sprite's tint, only the alpha applies.
    pub color: Color,
    /// In texels of the frame. It is drawn to the nearest quarter, up to [`Self::MAX_WIDTH`].
    pub width: f32,
}

impl Outline {
    /// A white line with no width.
    pub const NONE: Self = Self::new(Color::WHITE, 0.0);
    /// The widest line that is drawn.
    pub const MAX_WIDTH: f32 = 7.75;

    /// A line that is `width` texels wide.
    pub const fn new(color: Color, width: f32) -> Self {
        Self { color, width }
    }

    /// The width that is drawn, in quarters of a texel.
    #[inline]
    pub(crate) fn quarters(&self) -> u16 {
        (self.width.clamp(0.0, Self::MAX_WIDTH) * 4.0 + 0.5) as u16
    }
}

/// Removes texels of this entity's [`Sprite`](crate::Sprite) and its [`Outline`], in a fixed,
/// scattered order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dissolve {
    /// The share of the texels that are gone, from 0 to 1. Clamped only when drawn.
    pub amount: f32,
}

impl Dissolve {
    /// Nothing is gone.
    pub const NONE: Self = Self::new(0.0);
    /// The [`level`](Self::level) at which everything is gone.
    pub(crate) const LEVELS: u16 = 128;

    /// A dissolve that has removed `amount` of the texels.
    pub const fn new(amount: f32) -> Self {
        Self { amount }
    }

    /// The amount that is drawn, from 0 to [`Self::LEVELS`].
    #[inline]
    pub(crate) fn level(&self) -> u16 {
        (saturate(self.amount) * f32::from(Self::LEVELS) + 0.5) as u16
    }
}

/// Clamps to between 0 and 1, with NaN as 0.
#[inline]
pub(crate) fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
