//! Named areas of frames, such as hit boxes and 9-slice borders.

use glam::{IVec2, UVec2, Vec2};
use tempora_core::internal::ColdSort;
use tempora_core::{Name, UnknownName};
use tempora_sprite::{Rect, SliceDef};

use super::ImportedSheet;

/// A named area that may move from frame to frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slice {
    /// Its name in the file. 9-slice borders take the name of their frame.
    pub name: Name,
    /// Its user data in Aseprite.
    pub data: Option<Name>,
    /// In order of frame. Each holds until the next.
    pub keys: Vec<SliceKey>,
}

/// Where a [`Slice`] is, from one frame on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The first frame that it applies to.
    pub frame: usize,
    /// In pixels of the untrimmed frame. With no area, the slice is hidden.
    pub bounds: SliceRect,
    /// The part that a 9-slice stretches, relative to `bounds`.
    pub center: Option<SliceRect>,
    /// In pixels, relative to `bounds`.
    pub pivot: Option<IVec2>,
}

/// A rectangle of whole pixels that may reach outside its frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SliceRect {
    /// The top left corner.
    pub position: IVec2,
    /// The width and height.
    pub size: UVec2,
}

impl Slice {
    /// A slice with these keys, in any order, to add to a sheet whose file has none.
    pub fn new(name: impl Into<Name>, keys: impl IntoIterator<Item = SliceKey>) -> Self {
        let mut keys = Vec::from_iter(keys);
        keys.cold_sort_by_key(|key| key.frame);
        Self { name: name.into(), data: None, keys }
    }

    /// The key in force on a frame, or `None` where the slice is hidden or has not begun.
    pub fn at(&self, frame: usize) -> Option<&SliceKey> {
        let begun = &self.keys[..self.keys.partition_point(|key| key.frame <= frame)];
        begun.last().filter(|key| key.bounds.size.min_element() > 0)
    }

    /// Each key that shows, on the frames that it holds for.
    pub(super) fn defs(&self) -> impl Iterator<Item = SliceDef> {
        let ends = self.keys.iter().skip(1).map(|next| next.frame).chain([usize::MAX]);
        let shown = self.keys.iter().zip(ends).filter(|(key, _)| key.bounds.size.min_element() > 0);
        shown.map(|(key, end)| {
            let bounds = key.bounds.to_rect(Vec2::ZERO);
            let center = key.center.map_or(bounds, |center| center.to_rect(bounds.min));
            SliceDef::new(&self.name, key.frame..end, bounds)
                .with_pivot(key.point())
                .with_center(center)
        })
    }
}

impl ImportedSheet {
    /// Makes the pivot of the first slice called `name`, or else its centre, the pivot of each frame
    /// that it is on. Aseprite has no other way to give a frame one.
    ///
    /// # Errors
    /// If there is no such slice.
    pub fn set_pivots_from(&mut self, name: &str) -> Result<(), UnknownName> {
        let unknown = || UnknownName::new("slice", name, self.slices.iter().map(|it| &it.name));
        let slice = self.slices.iter().find(|slice| slice.name == name).ok_or_else(unknown)?;
        for (index, frame) in self.frames.iter_mut().enumerate() {
            let pivot = slice.at(index).map(|key| key.point() / frame.source_size.as_vec2());
            frame.pivot = pivot.filter(|pivot| pivot.is_finite()).or(frame.pivot);
        }
        // Cells that still share one pivot can still be found by column and row.
        if let (Some(grid), Some(pivot)) =
            (&mut self.grid, self.frames.first().and_then(|it| it.pivot))
        {
            grid.pivot = pivot;
        }
        Ok(())
    }
}

impl SliceKey {
    /// Puts a slice at `bounds` from `frame` on.
    pub const fn new(frame: usize, bounds: SliceRect) -> Self {
        Self { frame, bounds, center: None, pivot: None }
    }

    /// Hides a slice from `frame` on.
    pub const fn hidden(frame: usize) -> Self {
        Self::new(frame, SliceRect::new(0, 0, 0, 0))
    }

    /// Sets the [`pivot`](Self::pivot).
    #[must_use]
    pub const fn with_pivot(self, pivot: IVec2) -> Self {
        Self { pivot: Some(pivot), ..self }
    }

    /// Sets the [`center`](Self::center).
    #[must_use]
    pub const fn with_center(self, center: SliceRect) -> Self {
        Self { center: Some(center), ..self }
    }

    /// Its pivot, or else its centre, in pixels of the untrimmed frame.
    fn point(&self) -> Vec2 {
        let SliceRect { position, size } = self.bounds;
        position.as_vec2() + self.pivot.map_or(size.as_vec2() / 2.0, |pivot| pivot.as_vec2())
    }
}

impl SliceRect {
    /// From its top left corner and its size.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { position: IVec2::new(x, y), size: UVec2::new(width, height) }
    }

    /// From the x, y, width and height, as files write them.
    pub(crate) fn from_tuple((x, y, width, height): (i32, i32, u32, u32)) -> Self {
        Self::new(x, y, width, height)
    }

    fn to_rect(self, origin: Vec2) -> Rect {
        let min = origin + self.position.as_vec2();
        Rect { min, max: min + self.size.as_vec2() }
    }

    pub(crate) fn to_tuple(self) -> (i32, i32, u32, u32) {
        (self.position.x, self.position.y, self.size.x, self.size.y)
    }
}
