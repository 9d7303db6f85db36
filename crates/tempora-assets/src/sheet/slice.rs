//! Named areas of frames, such as hit boxes and 9-slice borders.

use glam::{IVec2, UVec2};
use tempora_core::Name;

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
    pub(crate) fn new(name: Name, data: Option<Name>, mut keys: Vec<SliceKey>) -> Self {
        keys.sort_by_key(|key| key.frame);
        Self { name, data, keys }
    }

    /// The key in force on a frame, or `None` where the slice is hidden or has not begun.
    pub fn at(&self, frame: usize) -> Option<&SliceKey> {
        let begun = &self.keys[..self.keys.partition_point(|key| key.frame <= frame)];
        begun.last().filter(|key| key.bounds.size.min_element() > 0)
    }
}

impl SliceRect {
    /// From the x, y, width and height, as files write them.
    pub(crate) fn from_tuple((x, y, width, height): (i32, i32, u32, u32)) -> Self {
        Self { position: IVec2::new(x, y), size: UVec2::new(width, height) }
    }

    pub(crate) fn to_tuple(self) -> (i32, i32, u32, u32) {
        (self.position.x, self.position.y, self.size.x, self.size.y)
    }
}
