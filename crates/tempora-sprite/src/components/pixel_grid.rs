//! Where a pixel-perfect camera draws things.
//!
//! Rounding a sum does not keep its parts apart: a sprite would slip by a pixel against the camera
//! that follows it, and a child against its parent. So each part is rounded by itself: a position as
//! the camera's is, a child's offset from its parent, and a quad's corner from its entity. Positions
//! round ties down and corners up, which leaves an edge that lies on a whole pixel where it is.

use glam::Vec2;

/// The screen's pixels, as they lie in the world under an upright camera.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PixelGrid {
    pub(super) zoom: f32,
    pub(super) half_viewport: Vec2,
}

impl PixelGrid {
    /// The point that the camera would centre on if it were at `position`.
    #[inline(always)]
    pub(crate) fn position(self, position: Vec2) -> Vec2 {
        (self.half_viewport - self.scroll(position)) / self.zoom
    }

    /// The [position](Self::position) for a corner of a pixel. Along an odd side of the viewport,
    /// positions lie halfway between those, and rounding noise would pick one.
    pub(crate) fn position_at_corner(self, corner: Vec2) -> Vec2 {
        corner - self.half_viewport.fract() / self.zoom
    }

    /// The nearest offset that is a whole number of pixels.
    #[inline(always)]
    pub(crate) fn offset(self, offset: Vec2) -> Vec2 {
        -round_half_up(offset * -self.zoom) / self.zoom
    }

    /// Where the corner goes that is `offset` from an entity at `position`.
    #[inline(always)]
    pub(crate) fn corner(self, position: Vec2, offset: Vec2) -> Vec2 {
        let whole = self.half_viewport.floor();
        let within = round_half_up(self.half_viewport - whole + offset * self.zoom);
        (whole - self.scroll(position) + within) / self.zoom
    }

    /// The pixel that the world's origin is on, for a camera at `position`.
    #[inline(always)]
    fn scroll(self, position: Vec2) -> Vec2 {
        round_half_up(self.half_viewport - position * self.zoom)
    }
}

/// Unlike `round`, this treats both sides of zero alike, so nothing jumps as it crosses an axis.
#[inline(always)]
pub(super) fn round_half_up(point: Vec2) -> Vec2 {
    (point + 0.5).floor()
}
