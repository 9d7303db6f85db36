//! The handles of clips, clip sets and markers.

use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::ids;

/// A clip in [`Clips`](crate::Clips). It stays valid when the clip is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClipId(#[serde(with = "ids::clip")] pub(crate) u32);

impl ClipId {
    /// Held by an animator that has no clip. No registry gets this far.
    pub(crate) const NONE: Self = Self(u32::MAX);
    /// Stands for any id from another registry.
    pub(crate) const FOREIGN: Self = Self(u32::MAX - 1);
}

/// A [`ClipSet`](crate::ClipSet) in [`Clips`](crate::Clips). It stays valid when the set is replaced.
///
/// As a component beside an animator, it says whose clips the entity's names for them mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClipSetId(#[serde(with = "ids::clip_set")] pub(crate) u32);

/// A marker's name in [`Clips`](crate::Clips). All clips share one id for one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MarkerId(#[serde(with = "ids::marker")] pub(crate) u32);
