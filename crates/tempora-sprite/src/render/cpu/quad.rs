//! Which pixels a quad covers, by the rules of a GPU.
//!
//! Corners are rounded to a fine grid. A pixel is covered if its centre is inside, or on a top or
//! left edge, so quads that share an edge leave no gap and overlap nowhere.

use std::ops::Range;

use glam::{Affine2, DVec2};

use crate::Instance;

/// Steps of the grid to a pixel.
pub(crate) const SUBPIXELS: f32 = 256.0;

/// An instance in pixels from the top left of the viewport.
pub(super) struct ScreenQuad {
    /// In the order of [`Instance::corners`].
    pub(super) corners: [DVec2; 4],
}

impl ScreenQuad {
    #[inline]
    pub(super) fn new(instance: &Instance, world_to_viewport: &Affine2) -> Self {
        let on_screen = instance.flags & Instance::SCREEN != 0;
        let corners = instance.corners().map(|corner| {
            let point = if on_screen { corner } else { world_to_viewport.transform_point2(corner) };
            ((point * SUBPIXELS + 0.5).floor() / SUBPIXELS).as_dvec2()
        });
        Self { corners }
    }

    /// The rows that it reaches, of the first `limit`.
    #[inline]
    pub(super) fn rows(&self, limit: u32) -> Range<usize> {
        centres_between(self.corners.iter().map(|corner| corner.y), limit)
    }

    /// The columns that it reaches, of the first `limit`.
    #[inline]
    pub(super) fn columns(&self, limit: u32) -> Range<usize> {
        centres_between(self.corners.iter().map(|corner| corner.x), limit)
    }

    /// The pixels that it covers in one row, of the first `limit`.
    #[inline]
    pub(super) fn span(&self, row: usize, limit: u32) -> Range<usize> {
        let y = row as f64 + 0.5;
        let crossings = (0..4).filter_map(|index| {
            let (a, b) = (self.corners[index], self.corners[(index + 1) % 4]);
            // Always from the top, so that both quads at an edge make the same rounding errors.
            let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
            (top.y <= y && y < bottom.y)
                .then(|| top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y))
        });
        centres_between(crossings, limit)
    }
}

/// The pixels whose centres are at or past the least of `edges` and before the greatest.
#[inline]
fn centres_between(edges: impl Iterator<Item = f64>, limit: u32) -> Range<usize> {
    let (low, high) = edges.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), edge| {
        (low.min(edge), high.max(edge))
    });
    // `ceil` is a library call on the baseline x86-64, and the cast saturates.
    let first_at = |edge: f64| {
        let whole = ((edge - 0.5) as u32).min(limit);
        (whole + u32::from(f64::from(whole) < edge - 0.5)).min(limit) as usize
    };
    let end = first_at(high);
    first_at(low).min(end)..end
}
