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
///
/// Only the quads of a [`Flash`](crate::Flash), an [`Outline`](crate::Outline) or a
/// [`Dissolve`](crate::Dissolve) have [`SILHOUETTE`](Self::SILHOUETTE), [`OUTLINE`](Self::OUTLINE)
/// or [`DISSOLVE`](Self::DISSOLVE). A renderer for a game that uses none can ignore those flags.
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
    /// A union of [`ADD`](Self::ADD) or [`MULTIPLY`](Self::MULTIPLY), and the other flags below.
    pub flags: u16,
}

impl Instance {
    /// The quad blends with [`Blend::Add`].
    pub const ADD: u16 = 1;
    /// The quad blends with [`Blend::Multiply`], as its whole [`Batch`](crate::Batch) does.
    pub const MULTIPLY: u16 = 2;
    /// The quad is in pixels from the top left of the viewport, not in the world.
    pub const SCREEN: u16 = 4;
    /// The sample's red, green and blue are replaced by its alpha, before `color` multiplies it.
    pub const SILHOUETTE: u16 = 8;
    /// The bits that hold the width of an outline, in quarters of a texel.
    ///
    /// If they are not 0, the quad reaches `ceil(width + 0.5)` texels beyond its region on each
    /// side, where the sample is 0. Let `near` be the greatest
    /// `alpha * min(width + 1 - distance, 1)` of the region's texels. Every channel of the sample
    /// then becomes `max(near - its alpha, 0) / max(1 - its alpha, 1 / 255)`.
    ///
    /// The distance is to a texel's centre. With the nearest filter it is in whole texels, along
    /// the axis on which that is greater.
    pub const OUTLINE: u16 = 0x1f << 4;
    /// The bits that hold the share of the texels that are left out, in 128ths.
    ///
    /// The texel `(x, y)` from the region's corner is left out if they are above the top 7 bits of
    /// `(h ^ h >> 15) * 0x2c1b3c6d`, where `h` is `x * 0x9e3779b1 ^ y * 0x85ebca77` in 32 bits.
    pub const DISSOLVE: u16 = 0x7f << 9;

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

    /// The number in the bits of `mask`, which is [`Self::OUTLINE`] or [`Self::DISSOLVE`].
    #[inline]
    pub(crate) fn bits(&self, mask: u16) -> u16 {
        (self.flags & mask) >> mask.trailing_zeros()
    }

    /// The quad with `number`, which must fit, in the bits of `mask`.
    #[inline]
    pub(crate) fn with_bits(self, mask: u16, number: u16) -> Self {
        Self { flags: self.flags | number << mask.trailing_zeros(), ..self }
    }

    /// How many texels the quad reaches beyond its region on each side, to hold an outline.
    #[inline]
    pub(crate) fn margin(&self) -> u16 {
        match self.bits(Self::OUTLINE) {
            0 => 0,
            quarters => (quarters + 2).div_ceil(4),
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
