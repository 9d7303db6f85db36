//! Which of a texture's mipmaps a quad is drawn from. The wgpu renderer's shader does the same.

use glam::{DMat2, UVec2};

use crate::PixelRect;

/// A place between two levels of a texture. Level 0 is the image itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Detail {
    pub(super) level: u32,
    /// The share of the next level, from 0 to 1.
    pub(super) coarser: f32,
}

impl Detail {
    /// The detail for `region`, whose edges are the columns of `edges` on the screen.
    pub(super) fn of(region: PixelRect, edges: DMat2) -> Self {
        let texels = region.size().as_dvec2();
        let (across, down) = (texels.x / edges.x_axis.length(), texels.y / edges.y_axis.length());
        let mut texels_per_pixel = across.max(down) as f32;
        let mut level = 0;
        while !whole_texels(region, level + 1).is_empty() {
            if texels_per_pixel < 2.0 {
                return Self { level, coarser: (texels_per_pixel - 1.0).max(0.0) };
            }
            texels_per_pixel /= 2.0;
            level += 1;
        }
        Self { level, coarser: 0.0 }
    }
}

/// The texels of a level that hold nothing from outside `region`.
#[inline]
pub(super) fn whole_texels(region: PixelRect, level: u32) -> PixelRect {
    let first = (region.position() + ((1 << level) - 1)) >> level;
    let UVec2 { x: width, y: height } =
        ((region.position() + region.size()) >> level).saturating_sub(first);
    PixelRect { x: first.x, y: first.y, width, height }
}
