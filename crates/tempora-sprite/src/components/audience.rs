//! Which cameras draw an entity, and in which space.

use serde::{Deserialize, Serialize};

/// A set of up to 32 channels. A camera draws an entity only if their masks share one.
///
/// It applies to the entity's sprite, its particles and its tiled layer, and not to its children.
/// An entity that has none is in [`DEFAULT`](Self::DEFAULT).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CameraMask(pub u32);

impl CameraMask {
    /// Channel 0 alone, which is the lowest bit.
    pub const DEFAULT: Self = Self(1);
    /// Every channel.
    pub const ALL: Self = Self(u32::MAX);

    /// Whether the two share a channel.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for CameraMask {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Draws this entity's sprite, particles and layer above the world, with its place taken as pixels
/// from the top left of the viewport, wherever the camera looks.
///
/// Give it to every entity of a tree. See also [`Camera::screen_scale`](crate::Camera::screen_scale).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScreenSpace;
