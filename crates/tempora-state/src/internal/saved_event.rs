//! The description of an event.

use serde::{Deserialize, Serialize};
use tempora_core::Name;
use tempora_core::internal::saving::Fault;

use crate::clip::SavedClipId;
use crate::machine::{SavedMachineId, SavedStateId};
use crate::{AnimatorEventKind, ClipId, Clips, Machines};

/// An [`AnimatorEventKind`], with names for its ids.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedEventKind(SavedKind);

#[derive(Debug, Serialize, Deserialize)]
enum SavedKind {
    Marker { marker: Name, clip: SavedClipId, frame: u32 },
    Frame { clip: SavedClipId, frame: u32 },
    Looped { clip: SavedClipId, count: u64 },
    Completed { clip: SavedClipId },
    StateChanged { from: SavedStateId, to: SavedStateId },
    StatesSkipped { count: u64 },
    UnknownClip,
    UnknownMachine,
    Omitted { count: u64 },
}

impl SavedEventKind {
    /// Describes `kind`.
    pub fn of(kind: AnimatorEventKind, clips: &Clips, machines: &Machines) -> Self {
        use AnimatorEventKind as Live;
        let (name, state) = (|id| SavedClipId::of(id, clips), |id| SavedStateId::of(id, machines));
        Self(match kind {
            Live::Marker { marker, clip, frame } => {
                let marker = clips.marker_name(marker).unwrap_or_default().into();
                SavedKind::Marker { marker, clip: name(clip), frame }
            }
            Live::Frame { clip, frame } => SavedKind::Frame { clip: name(clip), frame },
            Live::Looped { clip, count } => SavedKind::Looped { clip: name(clip), count },
            Live::Completed { clip } => SavedKind::Completed { clip: name(clip) },
            Live::StateChanged { from, to } => {
                SavedKind::StateChanged { from: state(from), to: state(to) }
            }
            Live::StatesSkipped { count } => SavedKind::StatesSkipped { count },
            Live::UnknownClip { .. } => SavedKind::UnknownClip,
            Live::UnknownMachine { .. } => SavedKind::UnknownMachine,
            Live::Omitted { count } => SavedKind::Omitted { count },
        })
    }

    /// The event that this describes.
    ///
    /// # Errors
    /// If it names a clip, marker, machine or state that is not there.
    pub fn load(&self, clips: &Clips, machines: &Machines) -> Result<AnimatorEventKind, Fault> {
        use AnimatorEventKind as Live;
        Ok(match self.0 {
            SavedKind::Marker { ref marker, ref clip, frame } => {
                Live::Marker { clip: clip.load(clips)?, marker: clips.marker(marker)?, frame }
            }
            SavedKind::Frame { ref clip, frame } => Live::Frame { clip: clip.load(clips)?, frame },
            SavedKind::Looped { ref clip, count } => {
                Live::Looped { clip: clip.load(clips)?, count }
            }
            SavedKind::Completed { ref clip } => Live::Completed { clip: clip.load(clips)? },
            SavedKind::StateChanged { ref from, ref to } => {
                Live::StateChanged { from: from.load(machines)?, to: to.load(machines)? }
            }
            SavedKind::StatesSkipped { count } => Live::StatesSkipped { count },
            SavedKind::Omitted { count } => Live::Omitted { count },
            SavedKind::UnknownClip => Live::UnknownClip { clip: ClipId::FOREIGN },
            SavedKind::UnknownMachine => {
                Live::UnknownMachine { machine: SavedMachineId::Foreign.load(machines)? }
            }
        })
    }
}
