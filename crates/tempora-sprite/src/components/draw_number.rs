//! The part of a sprite that breaks ties of depth.

use hecs::Entity;
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::Incidental;

/// A sprite's number in the order of creation, which hecs does not keep.
/// A [`DrawOrder`](crate::DrawOrder) gives them out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "SavedDrawNumber", into = "SavedDrawNumber")]
pub(crate) struct DrawNumber {
    pub(crate) number: u32,
    /// The id of the entity that it was given to. A copy of the sprite on another entity is new.
    pub(crate) holder: u32,
}

impl DrawNumber {
    pub(crate) const NONE: Self = Self { number: 0, holder: Entity::DANGLING.id() };

    /// The number, if it was given to the entity with this id. Never 0 or `u32::MAX`.
    #[inline(always)]
    pub(crate) fn held_by(self, id: u32) -> Option<u32> {
        (self.holder == id).then_some(self.number)
    }
}

/// Extraction gives out numbers, and drawing must not change a checksum.
type SavedDrawNumber = Incidental<(u32, u32)>;

impl From<DrawNumber> for SavedDrawNumber {
    fn from(DrawNumber { number, holder }: DrawNumber) -> Self {
        Self((number, holder))
    }
}

impl From<SavedDrawNumber> for DrawNumber {
    fn from(Incidental((number, holder)): SavedDrawNumber) -> Self {
        if (1..u32::MAX).contains(&number) { Self { number, holder } } else { Self::NONE }
    }
}

/// Sprites that look alike are equal, whenever they were made.
impl PartialEq for DrawNumber {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
