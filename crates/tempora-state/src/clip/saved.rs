//! A clip by name, since ids depend on the order in which a program loads things.

use serde::{Deserialize, Serialize};
use tempora_core::Name;
use tempora_core::internal::saving::Fault;

use super::{ClipId, Clips};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum SavedClipId {
    None,
    Named(Name),
    /// From another registry.
    Foreign,
}

impl SavedClipId {
    pub(crate) fn of(id: ClipId, clips: &Clips) -> Self {
        match clips.get(id) {
            Some(clip) => Self::Named(clip.def().name.clone()),
            None if id == ClipId::NONE => Self::None,
            None => Self::Foreign,
        }
    }

    pub(crate) fn load(&self, clips: &Clips) -> Result<ClipId, Fault> {
        Ok(match self {
            Self::None => ClipId::NONE,
            Self::Named(name) => clips.any_id(name)?,
            Self::Foreign => ClipId::FOREIGN,
        })
    }
}
