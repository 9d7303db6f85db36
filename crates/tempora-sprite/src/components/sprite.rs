//! What an entity looks like.

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use tempora_core::{Color, FrameId};

use super::draw_number::DrawNumber;
use crate::Frame;

/// A picture drawn at an entity's [`Transform`](crate::Transform), or at its parent's or the
/// world's origin if it has none.
///
/// ```
/// use glam::vec2;
/// use tempora_core::Color;
/// use tempora_sprite::{Image, Sheets, Sprite, Transform};
///
/// let mut sheets = Sheets::new();
/// let block = sheets.add_image("block", Image::filled(16, 16, [255; 4])?)?;
///
/// let mut world = hecs::World::new();
/// let sprite = Sprite::new(block).with_pivot(vec2(0.5, 1.)).with_depth(2.);
/// world.spawn((Transform::at(vec2(40., 90.)), sprite));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
// What an animator writes comes first, and so nearly always lies in one cache line.
#[repr(C)]
pub struct Sprite {
    /// The frame to show. An id that the [`Sheets`](crate::Sheets) do not hold draws nothing.
    pub frame: FrameId,
    /// Shifts the picture, in the frame's own pixels: it flips and stretches with the picture.
    /// Animators write their frame's draw offset here.
    pub offset: Vec2,
    #[serde(skip)]
    pub(crate) posed: Posed,
    /// Multiplies the frame's colour and alpha; white by default. Clamped only when drawn.
    pub tint: Color,
    /// The size in pixels that the untrimmed frame is stretched to, before the transform's scale.
    ///
    /// An axis that is not finite, as in the default [`Sprite::AUTO`], takes the frame's size. A
    /// tween of the size needs a real one to start from.
    pub size: Vec2,
    /// The point that sits at the entity's position and that flips turn about, from 0 to 1 of the
    /// untrimmed size.
    ///
    /// An axis that is not finite, as in the default [`Sprite::AUTO`], takes the frame's pivot.
    pub pivot: Vec2,
    /// Lower depths are drawn first; 0 by default. It does not depend on the parent's.
    pub depth: f32,
    /// The frame that is on its way out. Animators write it.
    pub fade: CrossFade,
    /// How the picture combines with what is behind it.
    pub blend: Blend,
    /// Mirrors left and right about the pivot.
    pub flip_x: bool,
    /// Mirrors top and bottom about the pivot.
    pub flip_y: bool,
    /// Whether this sprite is drawn. Children are hidden with it only if they [`Inherit`](crate::Inherit) that.
    pub visible: bool,
    #[serde(rename = "ticket")]
    pub(crate) draw_number: DrawNumber,
}

impl Sprite {
    /// As a [`size`](Self::size) or [`pivot`](Self::pivot): use the frame's own.
    pub const AUTO: Vec2 = Vec2::INFINITY;

    /// A sprite with no frame: one that shows a [`Label`](crate::Label), or waits for an animator.
    pub const BLANK: Self = Self::new(FrameId(u32::MAX));

    /// Shows `frame` as it is, at depth 0.
    pub const fn new(frame: FrameId) -> Self {
        Self {
            frame,
            tint: Color::WHITE,
            size: Self::AUTO,
            pivot: Self::AUTO,
            offset: Vec2::ZERO,
            posed: Posed::NEVER,
            depth: 0.0,
            fade: CrossFade::NONE,
            blend: Blend::Alpha,
            flip_x: false,
            flip_y: false,
            visible: true,
            draw_number: DrawNumber::NONE,
        }
    }

    /// Sets the [`tint`](Self::tint).
    #[must_use]
    pub const fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets the [`size`](Self::size).
    #[must_use]
    pub const fn with_size(self, size: Vec2) -> Self {
        Self { size, ..self }
    }

    /// Sets the [`pivot`](Self::pivot).
    #[must_use]
    pub const fn with_pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Sets the [`depth`](Self::depth).
    #[must_use]
    pub const fn with_depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    /// Sets the [`blend`](Self::blend) mode.
    #[must_use]
    pub const fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets [`flip_x`](Self::flip_x) and [`flip_y`](Self::flip_y).
    #[must_use]
    pub const fn with_flips(self, flip_x: bool, flip_y: bool) -> Self {
        Self { flip_x, flip_y, ..self }
    }

    /// -1 on each axis that is flipped, and otherwise 1.
    #[inline]
    pub(crate) fn mirror(&self) -> Vec2 {
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        Vec2::new(sign(self.flip_x), sign(self.flip_y))
    }

    /// The matrix from the texels of the untrimmed `frame` to the entity's space, before any flip.
    pub(crate) fn placement_of(&self, frame: &Frame) -> Affine2 {
        let or = |own: Vec2, fallback| Vec2::select(own.is_finite_mask(), own, fallback);
        let corner = self.offset - or(self.pivot, frame.pivot) * frame.size();
        let stretch = Vec2::select(self.size.is_finite_mask(), self.size / frame.size(), Vec2::ONE);
        Affine2::from_translation(corner * stretch) * Affine2::from_scale(stretch / frame.density)
    }
}

/// The key of the pose that an animator last showed on a sprite. hecs does not say when a component
/// is replaced, and a key that is not the animator's own is the sign of that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posed(pub(crate) u32);

impl Posed {
    const NEVER: Self = Self(u32::MAX);
}

impl Default for Posed {
    fn default() -> Self {
        Self::NEVER
    }
}

/// Sprites that look alike are equal, whoever made them so.
impl PartialEq for Posed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A blend from an earlier frame into a sprite's own.
///
/// Both are drawn, the outgoing one first, with their alphas scaled by `1 - weight` and `weight`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossFade {
    /// The outgoing frame.
    pub frame: FrameId,
    /// The outgoing frame's own [`offset`](Sprite::offset).
    pub offset: Vec2,
    /// The share of the *incoming* frame, from 0 to 1. At 1 or more there is no fade.
    pub weight: f32,
}

impl CrossFade {
    /// No fade: only the sprite's own frame shows.
    pub const NONE: Self = Self { frame: FrameId(0), offset: Vec2::ZERO, weight: 1.0 };

    /// Whether the outgoing frame still shows.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.weight < 1.0
    }
}

/// Keeps the [`CrossFade`]s of this entity's sprite opaque wherever both frames are.
///
/// The incoming frame appears over the whole outgoing one in the first half, and the outgoing one
/// vanishes beneath it in the second. A sprite that is translucent, or that adds or multiplies, is
/// stronger halfway, and is better without this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SolidFade;

/// How a picture combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it.
    #[default]
    Alpha,
    /// Brightens it, as light and fire do. Shares draw calls with [`Blend::Alpha`].
    Add,
    /// Darkens it, as shadows do. Takes draw calls of its own.
    Multiply,
}
