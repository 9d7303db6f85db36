//! What can be wrong with a tween or a timeline.

use std::fmt;

use hecs::Entity;
use tempora_core::{SpeedError, Time, TimeError, UnknownName};

/// Why a tween or a timeline could not be started or controlled. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TweenError {
    /// A time is NaN, negative or too long.
    #[error("bad {what}: {cause}")]
    #[non_exhaustive]
    Time {
        /// Which time, such as `delay`.
        what: &'static str,
        /// What is wrong with it.
        cause: TimeError,
    },
    /// A speed is NaN, negative or too high.
    #[error(transparent)]
    Speed(#[from] SpeedError),
    /// The number of plays is zero.
    #[error("the number of plays must be at least 1")]
    NoPlays,
    /// Something would repeat forever in no time.
    #[error("an endless loop must take some time")]
    EndlessLoopOfNoLength,
    /// A tween has no duration, and no timeline gave it one.
    #[error("the tween has no duration, and no timeline gives it a default")]
    NoDuration,
    /// A value is NaN or infinite.
    #[error("a value for {0} is not finite")]
    NotFinite(&'static str),
    /// A quaternion is all zeros.
    #[error("a quaternion of length zero for {0} is no rotation: Quat::IDENTITY does not turn")]
    ZeroQuaternion(&'static str),
    /// The field is NaN, infinite or a zero quaternion, and the tween would start from that.
    #[error(
        "{0} is not finite or is a zero quaternion, so the tween needs a start value of its own"
    )]
    NoStartValue(&'static str),
    /// The target is despawned, or lacks the component.
    #[error("entity {entity:?} is despawned or has no {field}")]
    #[non_exhaustive]
    NoTarget {
        /// The target.
        entity: Entity,
        /// The name of the field that could not be reached.
        field: &'static str,
    },
    /// The handle is stale: what it named has ended and was not kept, or was released.
    #[error("the tween or timeline has ended")]
    Ended,
    /// An option or a call does not suit what it was used on.
    #[error("{0}")]
    Unsuitable(&'static str),
    /// A spring would never settle.
    #[error(
        "a spring needs a stiffness and a damping above 0, or a duration above 0 and a bounce between -1 and 1"
    )]
    Spring,
    /// A path has the wrong number of points, or one that is not finite.
    #[error("a path needs at least two finite points, and a Bézier path 4, 7, 10 and so on")]
    Path,
    /// Text is not a position in a timeline.
    #[error(
        "{0:?} is not a position: write a time, <, >, or a label, then optionally += or -= and a time"
    )]
    Position(String),
    /// A timeline has no such label.
    #[error(transparent)]
    Label(#[from] UnknownName),
    /// A child of a timeline plays forever.
    #[error("something endless cannot be inside a timeline")]
    EndlessChild,
    /// Timelines and groups are nested more than 64 deep.
    #[error("timelines and groups nest at most 64 deep")]
    TooDeep,
    /// A timeline was given the wrong number of entities.
    #[error("the timeline has {slots} target slots, but was given {given} entities")]
    #[non_exhaustive]
    Slots {
        /// How many it needs.
        slots: usize,
        /// How many it was given.
        given: usize,
    },
}

/// Returns `time` if it is a valid span, or else an error that calls it `what`.
#[inline]
pub(crate) fn span(what: &'static str, time: Time) -> Result<Time, TweenError> {
    time.check().map_err(|cause| TweenError::Time { what, cause })
}

/// Why a timeline could not be built, and in which child.
#[derive(Clone, Debug, PartialEq)]
pub struct TimelineError {
    pub(crate) child: Vec<usize>,
    pub(crate) cause: TweenError,
}

impl TimelineError {
    /// The index of the faulty child at each level of nesting. Empty if it is the timeline itself.
    pub fn child(&self) -> &[usize] {
        &self.child
    }

    /// What is wrong.
    pub fn cause(&self) -> &TweenError {
        &self.cause
    }
}

impl From<TweenError> for TimelineError {
    fn from(cause: TweenError) -> Self {
        Self { child: Vec::new(), cause }
    }
}

impl fmt::Display for TimelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("timeline")?;
        self.child.iter().try_for_each(|index| write!(f, ", child {}", index + 1))?;
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for TimelineError {}
