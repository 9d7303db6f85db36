//! A frame's geometry, worked out once so that drawing it takes no branches.

use glam::{Affine2, Mat2, Vec2};

use super::{Frame, Rotation, TextureId};
use crate::{Blend, Instance};

/// A frame, ready to draw. Trim, rotation on the page, density and pivot are all folded in.
///
/// Lengths are world pixels in the upright picture, from its pivot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameGeometry {
    /// Where the top left corner of the page's rectangle belongs.
    corner: Vec2,
    /// Where the rectangle's top and left edges lead from there.
    edges: Mat2,
    /// The untrimmed size. Never zero.
    pub(crate) size: Vec2,
    /// From 0 to 1 of `size`.
    pub(crate) pivot: Vec2,
    /// No corner is further from the pivot than this, even by the sum of both axes.
    pub(crate) radius: f32,
    region: [u16; 4],
    pub(crate) texture: TextureId,
}

impl FrameGeometry {
    /// `None` for a frame that draws nothing: one that is empty, or reaches outside its page.
    pub(crate) fn new(frame: &Frame, page_size: glam::UVec2) -> Option<Self> {
        let rect = frame.rect;
        if rect.is_empty() || !rect.fits_in(page_size) || frame.source_size.min_element() == 0 {
            return None;
        }
        let kept = frame.trimmed_size().as_vec2() / frame.density;
        let (right, down) = (kept.with_y(0.0), kept.with_x(0.0));
        let top_left = frame.trim_offset.as_vec2() / frame.density - frame.pivot * frame.size();
        let (corner, across, down) = match frame.rotation {
            Rotation::None => (top_left, right, down),
            Rotation::Clockwise => (top_left + down, -down, right),
            Rotation::Anticlockwise => (top_left + right, down, -right),
        };
        Some(Self {
            corner,
            edges: Mat2::from_cols(across, down),
            size: frame.size(),
            pivot: frame.pivot,
            radius: top_left.abs().max((top_left + kept).abs()).element_sum(),
            // The rectangle is inside a page, and no page is wider than 16 bits can count.
            region: [rect.x, rect.y, rect.width, rect.height].map(|texels| texels as u16),
            texture: frame.texture,
        })
    }

    /// The quad that draws this frame at its own size, with its pivot at the origin of `to_world`.
    #[inline(always)]
    pub(crate) fn instance(&self, to_world: &Affine2, color: [u8; 4], blend: Blend) -> Instance {
        self.shifted_instance(Vec2::ZERO, to_world, color, blend)
    }

    /// As [`Self::instance`], with the picture moved by `shift` before `to_world` applies.
    #[inline(always)]
    pub(crate) fn shifted_instance(
        &self,
        shift: Vec2,
        to_world: &Affine2,
        color: [u8; 4],
        blend: Blend,
    ) -> Instance {
        let axes = to_world.matrix2 * self.edges;
        Instance {
            origin: to_world.transform_point2(self.corner + shift),
            x_axis: axes.x_axis,
            y_axis: axes.y_axis,
            region: self.region,
            color,
            texture: self.texture,
            flags: Instance::flags_of(blend),
        }
    }
}
