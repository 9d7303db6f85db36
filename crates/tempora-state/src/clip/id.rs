//! The handles of clips and markers.

use serde::{Deserialize, Serialize};

/// A clip in [`Clips`](crate::Clips). It stays valid when the clip is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClipId(pub(super) u32);

impl ClipId {
    /// Held by an animator that has no clip. No registry gets this far.
    pub(crate) const NONE: Self = Self(u32::MAX);
    /// Stands for any id from another registry.
    pub(crate) const FOREIGN: Self = Self(u32::MAX - 1);
}

/// A marker's name in [`Clips`](crate::Clips). All clips share one id for one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MarkerId(pub(super) u32);
