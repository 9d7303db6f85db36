//! Why a call on an animator is refused.

use tempora_core::{Name, SpeedError, Time, TimeError, UnknownName};

use crate::{ClipId, ClipSetId, ParamKind};

/// A refused call on an animator or its state machine. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnimatorError {
    /// The entity is gone, or has neither an animator nor a state machine.
    #[error("the entity does not exist, or has no animator")]
    NoAnimator,
    /// The animator has no state machine, or one from another registry.
    #[error("the animator has no state machine")]
    NoMachine,
    /// No clip, state or parameter has the name.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The clip is from another registry.
    #[error("{0:?} is not in this registry")]
    UnknownClip(ClipId),
    /// The clip set is from another registry.
    #[error("{0:?} is not in this registry")]
    UnknownClipSet(ClipSetId),
    /// The state is another machine's, or was removed when its machine was replaced.
    #[error("the state is not one of this machine's")]
    UnknownState,
    /// The parameter is another machine's.
    #[error("the parameter is not one of this machine's")]
    UnknownParam,
    /// The parameter is of another kind than was asked for.
    #[error("parameter {param:?} is a {declared}, not a {wanted}")]
    #[non_exhaustive]
    ParamKind {
        /// The parameter's name.
        param: Name,
        /// What it is.
        declared: ParamKind,
        /// What it was used as.
        wanted: ParamKind,
    },
    /// A number or direction is NaN or infinite.
    #[error("a parameter's value must be finite")]
    NotFinite,
    /// A number of plays is zero.
    #[error("a clip must play at least once")]
    NoPlays,
    /// A phase is NaN, negative, or 1 or more.
    #[error("a phase must be at least 0 and below 1, not {0}")]
    Phase(f64),
    /// A time is later than the clocks have got.
    #[error("{time} is still to come: the clocks are at {now}")]
    NotYet {
        /// The host time that was asked for.
        time: Time,
        /// The clocks' host time.
        now: Time,
    },
    /// A position, fade or step is NaN, negative or huge.
    #[error(transparent)]
    Time(#[from] TimeError),
    /// A speed is NaN, negative or huge.
    #[error(transparent)]
    Speed(#[from] SpeedError),
}
