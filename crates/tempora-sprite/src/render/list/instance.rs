//! One quad, as renderers read it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use tempora_core::Color;

use crate::{Blend, PixelRect, Rect, TextureId};

/// One textured parallelogram: 40 bytes, ready to copy into a vertex buffer.
///
/// | Offset | Field | As a vertex attribute |
/// |---|---|---|
/// | 0 | `origin` | 2 × `f32` |
/// | 8 | `x_axis` | 2 × `f32` |
/// | 16 | `y_axis` | 2 × `f32` |
/// | 24 | `region` | 4 × `u16` |
/// | 32 | `color` | 4 × `u8`, normalised |
/// | 36 | `texture`, `flags` | 2 × `u16` |
///
/// # How to draw it
///
/// For `(u, v)` from `(0, 0)` to `(1, 1)`:
///
/// 1. The point is `origin + u * x_axis + v * y_axis`. Take it through
///    [`CameraView::world_to_viewport`](crate::CameraView::world_to_viewport), unless the flags
///    have [`SCREEN`](Self::SCREEN). Flips and frames that are turned on their page are already in
///    the axes, so either winding occurs: do not cull faces.
/// 2. The texture coordinate, in texels, is `region.xy + (u, v) * region.zw`. Clamp it per fragment
///    to between `region.xy + 0.5` and `region.xy + region.zw - 0.5`, so that no neighbour bleeds in.
/// 3. Filter texels *premultiplied*, and multiply the sample by `color`, premultiplied too.
/// 4. With [`ADD`](Self::ADD), set the result's alpha to 0. One blend state,
///    `source + destination * (1 - source alpha)`, then serves alpha and additive quads alike.
/// 5. With [`MULTIPLY`](Self::MULTIPLY), the colour is instead
///    `source * destination + destination * (1 - source alpha)`, and the destination keeps its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Where the top left corner of the region is drawn.
    pub origin: Vec2,
    /// From there to where its top right corner is drawn.
    pub x_axis: Vec2,
    /// From there to where its bottom left corner is drawn.
    pub y_axis: Vec2,
    /// The left edge, top edge, width and height in texels. Not empty, and inside the texture.
    pub region: [u16; 4],
    /// The tint: red, green and blue in sRGB, and straight alpha.
    pub color: [u8; 4],
    /// The texture, which is also that of the quad's [`Batch`](crate::Batch).
    pub texture: TextureId,
    /// A union of [`ADD`](Self::ADD) or [`MULTIPLY`](Self::MULTIPLY), and [`SCREEN`](Self::SCREEN).
    pub flags: u16,
}

impl Instance {
    /// The quad blends with [`Blend::Add`].
    pub const ADD: u16 = 1;
    /// The quad blends with [`Blend::Multiply`], as its whole [`Batch`](crate::Batch) does.
    pub const MULTIPLY: u16 = 2;
    /// The quad is in pixels from the top left of the viewport, not in the world.
    pub const SCREEN: u16 = 4;

    /// Where the region's top left, top right, bottom right and bottom left corners are drawn.
    pub fn corners(&self) -> [Vec2; 4] {
        let Self { origin, x_axis, y_axis, .. } = *self;
        [origin, origin + x_axis, origin + x_axis + y_axis, origin + y_axis]
    }

    /// The smallest upright rectangle that holds the quad.
    pub fn bounds(&self) -> Rect {
        let Self { origin, x_axis, y_axis, .. } = *self;
        Rect {
            min: origin + x_axis.min(Vec2::ZERO) + y_axis.min(Vec2::ZERO),
            max: origin + x_axis.max(Vec2::ZERO) + y_axis.max(Vec2::ZERO),
        }
    }

    /// The [`region`](Self::region), as a rectangle.
    pub fn source(&self) -> PixelRect {
        let [x, y, width, height] = self.region.map(u32::from);
        PixelRect { x, y, width, height }
    }

    /// The blend mode that the flags stand for.
    pub fn blend(&self) -> Blend {
        match self.flags {
            flags if flags & Self::MULTIPLY != 0 => Blend::Multiply,
            flags if flags & Self::ADD != 0 => Blend::Add,
            _ => Blend::Alpha,
        }
    }

    #[inline(always)]
    pub(super) fn multiplies(&self) -> bool {
        self.flags & Self::MULTIPLY != 0
    }

    #[inline(always)]
    pub(crate) fn is_finite(&self) -> bool {
        // A sum is finite only if all its terms are, so one corner speaks for the whole quad.
        let far = self.origin + self.x_axis + self.y_axis;
        far.x.is_finite() & far.y.is_finite()
    }

    #[inline(always)]
    pub(crate) const fn flags_of(blend: Blend) -> u16 {
        match blend {
            Blend::Alpha => 0,
            Blend::Add => Self::ADD,
            Blend::Multiply => Self::MULTIPLY,
        }
    }

    /// A tint as [`Self::color`] holds it: clamped and rounded, with NaN as 0.
    #[inline(always)]
    pub(crate) fn color_of(tint: Color) -> [u8; 4] {
        [tint.r, tint.g, tint.b, tint.a].map(Self::level_of)
    }

    /// One channel of [`Self::color_of`].
    #[inline(always)]
    pub(crate) fn level_of(channel: f32) -> u8 {
        // Adding 2^23 leaves the rounded number in the low bits. Unlike a saturating cast, this
        // compiles to a few vector instructions for many channels at once.
        const ROUND: f32 = 8_388_608.0;
        let floored = if channel > 0.0 { channel } else { 0.0 };
        let clamped = if floored < 1.0 { floored } else { 1.0 };
        (clamped * 255.0 + ROUND).to_bits() as u8
    }
}
