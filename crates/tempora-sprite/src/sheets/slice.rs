//! Named areas of a sheet's frames.

use std::ops::Range;

use glam::Vec2;
use tempora_core::Name;

use crate::Rect;

/// A named area on a run of a sheet's frames, such as a hit box or a socket. One that moves from
/// frame to frame is several of these, with one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceDef {
    /// The name to find it by.
    pub name: Name,
    /// The indices in the sheet of the frames that have it.
    pub frames: Range<usize>,
    /// In texels of the upright, untrimmed frame, from its top left.
    pub bounds: Rect,
    /// Where a [`Socket`](crate::Socket) attaches, in the same texels. The centre by default.
    pub pivot: Vec2,
    /// The part that a [`NineSlice`](crate::NineSlice) stretches, in the same texels. All of it by
    /// default.
    pub center: Rect,
}

impl SliceDef {
    /// An area whose pivot is its centre.
    pub fn new(name: impl Into<Name>, frames: Range<usize>, bounds: Rect) -> Self {
        Self { name: name.into(), frames, bounds, pivot: bounds.center(), center: bounds }
    }

    /// Sets the [`pivot`](Self::pivot).
    #[must_use]
    pub fn with_pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Sets the [`center`](Self::center).
    #[must_use]
    pub fn with_center(self, center: Rect) -> Self {
        Self { center, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.bounds.size().is_finite() && self.center.size().is_finite() && self.pivot.is_finite()
    }

    /// What a sheet sorts its slices by.
    pub(super) fn key(&self) -> (&str, usize) {
        (&self.name, self.frames.start)
    }
}
