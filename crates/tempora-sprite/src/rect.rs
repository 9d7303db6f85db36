//! Upright rectangles, in world units and in whole pixels.

use std::fmt;

use glam::{Affine2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// The rectangle with this top left corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// The rectangle of `size` around `center`.
    #[inline]
    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle point.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn shifted(self, shift: Vec2) -> Self {
        Self { min: self.min + shift, max: self.max + shift }
    }

    /// The smallest rectangle that holds this one after it has been through `matrix`.
    #[must_use]
    pub fn transformed(self, matrix: &Affine2) -> Self {
        let center = matrix.transform_point2(self.center());
        Self::around(center, matrix.matrix2.abs() * self.size().abs())
    }
}

/// A rectangle of whole pixels: part of a texture, or of the surface that a camera draws on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PixelRect {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl PixelRect {
    /// The rectangle with this top left corner and size.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The whole of something that has this size.
    pub const fn of_size(size: UVec2) -> Self {
        Self::new(0, 0, size.x, size.y)
    }

    /// The top left corner.
    pub const fn position(self) -> UVec2 {
        UVec2::new(self.x, self.y)
    }

    /// The width and height.
    pub const fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether it lies wholly inside something that has this size.
    pub fn fits_in(self, size: UVec2) -> bool {
        let fits =
            |start: u32, length, limit| start.checked_add(length).is_some_and(|end| end <= limit);
        fits(self.x, self.width, size.x) && fits(self.y, self.height, size.y)
    }
}

impl fmt::Display for PixelRect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}
