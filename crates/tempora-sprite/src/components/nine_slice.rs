//! Panels that stretch in the middle, and keep their borders.

use serde::{Deserialize, Serialize};
use tempora_core::{FrameId, Name};

use crate::{Sheets, SliceDef};

/// Draws a [slice](SliceDef) of this entity's frame in place of the frame. Its
/// [`center`](SliceDef::center) stretches to fill the sprite's [`size`](crate::Sprite::size), and
/// its corners keep theirs.
///
/// A frame with no such slice uses the one that has its own name, which is how TexturePacker's and
/// libGDX's borders are imported. With neither, it is drawn whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NineSlice {
    /// The slice's name.
    pub slice: Name,
}

impl NineSlice {
    /// Draws the slice called `slice`.
    pub fn new(slice: impl Into<Name>) -> Self {
        Self { slice: slice.into() }
    }

    pub(crate) fn slice_of<'a>(&self, frame: FrameId, sheets: &'a Sheets) -> Option<&'a SliceDef> {
        let namesake = || sheets.slice(frame, sheets.frame(frame)?.name.as_ref()?);
        sheets.slice(frame, &self.slice).or_else(namesake)
    }
}
