//! One character's clips, under the names that it shares with others.

use std::collections::BTreeMap;
use std::sync::Arc;

use tempora_core::Name;

use super::ClipId;
use crate::name_table::Asset;

/// Clips under short names such as `walk`, as held by [`Clips`](crate::Clips). Cloning shares it.
///
/// An entity that has its [`ClipSetId`](crate::ClipSetId) looks names up here first, so one state
/// machine serves every character that has the clips that it names.
#[derive(Clone, Debug)]
pub struct ClipSet {
    pub(super) name: Name,
    pub(super) clips: Arc<BTreeMap<Name, ClipId>>,
}

impl ClipSet {
    /// The name that it is registered as.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The clip that it calls `name`.
    pub fn get(&self, name: &str) -> Option<ClipId> {
        self.clips.get(name).copied()
    }

    /// Its clips, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, ClipId)> {
        self.clips.iter().map(|(name, &id)| (name.as_str(), id))
    }
}

impl Asset for ClipSet {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.clips, &other.clips)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.clips == other.clips
    }
}
