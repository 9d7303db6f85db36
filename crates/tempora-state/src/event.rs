//! What an animator reports.

use serde::{Deserialize, Serialize};
use tempora_core::Time;

use crate::{ClipId, MachineId, MarkerId, Pose, StateId};

/// Something that happened to an animator. A `frame` is an index into the clip's definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnimatorEventKind {
    /// A frame with a marker was entered: the first one too, and on every pass.
    #[non_exhaustive]
    Marker {
        /// The marker. [`Clips::marker_name`](crate::Clips::marker_name) gives its name.
        marker: MarkerId,
        /// The clip that has it.
        clip: ClipId,
        /// The frame that has it.
        frame: u32,
    },
    /// A frame was entered. Only for animators that
    /// [ask for it](crate::Animator::with_frame_events).
    #[non_exhaustive]
    Frame {
        /// The clip.
        clip: ClipId,
        /// The frame.
        frame: u32,
    },
    /// A play ended and another began. Each leg of a ping-pong is one play.
    #[non_exhaustive]
    Looped {
        /// The clip.
        clip: ClipId,
        /// How often: 1, unless this stands for the plays that a very long step passed in silence.
        count: u64,
    },
    /// The last frame of the last play has had its full time.
    #[non_exhaustive]
    Completed {
        /// The clip.
        clip: ClipId,
    },
    /// The state machine took a transition, or was put in a state.
    #[non_exhaustive]
    StateChanged {
        /// The state that it left.
        from: StateId,
        /// The state that it entered, which may be the same.
        to: StateId,
    },
    /// A very long step passed whole rounds of timed transitions in silence.
    #[non_exhaustive]
    StatesSkipped {
        /// How many changes of state that was.
        count: u64,
    },
    /// The animator was made with a clip from another registry. It is now idle.
    #[non_exhaustive]
    UnknownClip {
        /// The id that it was given.
        clip: ClipId,
    },
    /// The state machine was made with an id from another registry. It does nothing.
    #[non_exhaustive]
    UnknownMachine {
        /// The id that it was given.
        machine: MachineId,
    },
    /// Other events were left out of a step that had more than
    /// [`MAX_EVENTS_PER_STEP`](tempora_core::MAX_EVENTS_PER_STEP).
    #[non_exhaustive]
    Omitted {
        /// How many.
        count: u64,
    },
}

/// Receives what a [`Driver`](crate::Driver) reports.
pub trait Listener {
    /// Something happened at `time`, on the animator's clock.
    fn event(&mut self, time: Time, kind: AnimatorEventKind);

    /// A cross-fade began, from `outgoing`. Draw that until [`Fade::weight`](crate::Fade::weight)
    /// gives `None`.
    fn fade_began(&mut self, outgoing: Pose);
}
