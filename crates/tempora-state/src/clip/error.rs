//! Why a clip is refused.

use tempora_core::{Name, Time};

/// A [`ClipDef`](crate::ClipDef) that cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("clip {clip:?}: {fault}")]
#[non_exhaustive]
pub struct ClipError {
    /// The clip's name.
    pub clip: Name,
    /// What is wrong with it.
    pub fault: ClipFault,
}

/// What is wrong with a clip. Frames are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ClipFault {
    /// It is empty.
    #[error("it has no frames")]
    NoFrames,
    /// Its number of plays is zero.
    #[error("it must play at least once")]
    NoPlays,
    /// Its frame rate is not a positive number, or gives frames of an unusable length.
    #[error("a frame rate of {0} does not give frames of one tick to one hour")]
    Fps(f64),
    /// A frame's own duration is NaN, not positive, or over an hour.
    #[error("frame {frame} must last from one tick to one hour, not {duration}")]
    #[non_exhaustive]
    Duration {
        /// The frame's index.
        frame: usize,
        /// The duration that it was given.
        duration: Time,
    },
    /// A frame's offset is NaN or infinite.
    #[error("the offset of frame {frame} is not finite")]
    #[non_exhaustive]
    Offset {
        /// The frame's index.
        frame: usize,
    },
    /// One cycle lasts over a year, or has over two thousand million frames or markers.
    #[error("it is too long: one cycle may last a year at most")]
    TooLong,
    /// Two clips of one set have the same name.
    #[error("another clip in the set has the same name")]
    DuplicateName,
}
