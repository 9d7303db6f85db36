//! Clips and events by name, since ids depend on the order in which a program loads things.

use serde::{Deserialize, Serialize};
use tempora_core::Name;
use tempora_core::internal::saving::Fault;

use crate::machine::{SavedMachineId, SavedStateId};
use crate::{AnimatorEventKind, ClipId, Clips, Machines};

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

/// An [`AnimatorEventKind`], with names for its ids. For the `tempora` crate.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedEventKind(Kind);

#[derive(Debug, Serialize, Deserialize)]
enum Kind {
    Marker { marker: Name, clip: SavedClipId, frame: u32 },
    Frame { clip: SavedClipId, frame: u32 },
    Looped { clip: SavedClipId, count: u64 },
    Completed { clip: SavedClipId },
    StateChanged { from: SavedStateId, to: SavedStateId },
    StatesSkipped { count: u64 },
    UnknownClip,
    UnknownMachine,
}

impl SavedEventKind {
    /// Describes `kind`.
    pub fn of(kind: AnimatorEventKind, clips: &Clips, machines: &Machines) -> Self {
        use AnimatorEventKind as Live;
        let (name, state) = (|id| SavedClipId::of(id, clips), |id| SavedStateId::of(id, machines));
        Self(match kind {
            Live::Marker { marker, clip, frame } => {
                let marker = clips.marker_name(marker).unwrap_or_default().into();
                Kind::Marker { marker, clip: name(clip), frame }
            }
            Live::Frame { clip, frame } => Kind::Frame { clip: name(clip), frame },
            Live::Looped { clip, count } => Kind::Looped { clip: name(clip), count },
            Live::Completed { clip } => Kind::Completed { clip: name(clip) },
            Live::StateChanged { from, to } => {
                Kind::StateChanged { from: state(from), to: state(to) }
            }
            Live::StatesSkipped { count } => Kind::StatesSkipped { count },
            Live::UnknownClip { .. } => Kind::UnknownClip,
            Live::UnknownMachine { .. } => Kind::UnknownMachine,
        })
    }

    /// The event that this describes.
    ///
    /// # Errors
    /// If it names a clip, marker, machine or state that is not there.
    pub fn load(&self, clips: &Clips, machines: &Machines) -> Result<AnimatorEventKind, Fault> {
        use AnimatorEventKind as Live;
        Ok(match self.0 {
            Kind::Marker { ref marker, ref clip, frame } => {
                Live::Marker { clip: clip.load(clips)?, marker: clips.marker(marker)?, frame }
            }
            Kind::Frame { ref clip, frame } => Live::Frame { clip: clip.load(clips)?, frame },
            Kind::Looped { ref clip, count } => Live::Looped { clip: clip.load(clips)?, count },
            Kind::Completed { ref clip } => Live::Completed { clip: clip.load(clips)? },
            Kind::StateChanged { ref from, ref to } => {
                Live::StateChanged { from: from.load(machines)?, to: to.load(machines)? }
            }
            Kind::StatesSkipped { count } => Live::StatesSkipped { count },
            Kind::UnknownClip => Live::UnknownClip { clip: ClipId::FOREIGN },
            Kind::UnknownMachine => {
                Live::UnknownMachine { machine: SavedMachineId::Foreign.load(machines)? }
            }
        })
    }
}
