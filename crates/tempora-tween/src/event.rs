//! Handles, events, and the instants that events are stamped with.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use hecs::Entity;
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::incidental_if_default;
use tempora_core::{Clocks, Group, MAX_CYCLES_PER_STEP, Name, Plays, Time};
use tempora_state::PlayOptions;

use crate::error::{TweenError, span};
use crate::timeline::CueValue;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// A stale handle is harmless, since no later one equals it. Only going back, to a snapshot
        /// or a saved game, issues the handles from after that moment again. Handles sort in the
        /// order that they were issued.
        #[derive(Clone, Copy, Eq)]
        pub struct $name {
            /// The identity. The rest only says where to look.
            pub(crate) serial: u64,
            pub(crate) page: u32,
            pub(crate) slot: u32,
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.serial == other.serial
            }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                self.serial.cmp(&other.serial)
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.serial.hash(state);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!(stringify!($name), "({})"), self.serial)
            }
        }
    };
}

handle! {
    /// The handle of a tween. Ignoring it is fine: a finished tween frees itself.
    TweenId
}
handle! {
    /// The handle of one playing of a timeline. Ignoring it is fine: a finished one frees itself.
    TimelineId
}

/// Why something ended without completing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CancelReason {
    /// It was stopped, or released while it played.
    Stopped,
    /// Newer tweens took over everything that it wrote.
    Overwritten,
    /// Its entity was despawned or lost the component, or the world was cleared.
    TargetGone,
    /// The tween that it was chained to will never complete.
    ChainBroken,
    /// The engine was given another world, while the one that this played in still exists.
    ///
    /// An engine serves one world at a time. Worlds that run side by side each need their own.
    WorldChanged,
}

/// Something that happened to a tween.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TweenEvent {
    /// When, in host time.
    pub time: Time,
    /// Which tween.
    pub tween: TweenId,
    /// The entity that it animates.
    pub target: Entity,
    /// What happened.
    pub kind: TweenEventKind,
}

/// What happened to a tween.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TweenEventKind {
    /// It began, after its delay.
    Started,
    /// It was stepped, to this eased progress. See [`Tween::report_updates`](crate::Tween::report_updates).
    Updated(f32),
    /// It moved on by this many plays: 1, unless it stands for plays that a very long step left out.
    Repeated(u64),
    /// It reached the end that it was heading for.
    Completed,
    /// It ended early.
    Cancelled(CancelReason),
    /// This many of its other events were left out here, to keep the step within
    /// [`MAX_EVENTS_PER_STEP`](tempora_core::MAX_EVENTS_PER_STEP).
    Omitted(u64),
}

/// Something that happened to a playing timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimelineEvent {
    /// When, in host time.
    pub time: Time,
    /// Which playing of a timeline.
    pub timeline: TimelineId,
    /// What happened.
    pub kind: TimelineEventKind,
}

/// What happened to a playing timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TimelineEventKind {
    /// It took its first step since being started or restarted.
    Started,
    /// It was stepped, to this time. See [`Playback::report_updates`](crate::Playback::report_updates).
    Updated(Time),
    /// It moved on by this many plays: 1, unless it stands for plays that a very long step left out,
    /// whose calls and cues do not fire.
    Repeated(u64),
    /// The playhead passed or landed on the call with this name.
    Call(Name),
    /// The playhead passed or landed on a cue for this entity.
    Cue(Entity, Cue),
    /// The calls and cues of this many plays of a nested timeline did not fire, because the step
    /// had already covered 1,024 such plays.
    Skipped(u64),
    /// It reached the end that it was heading for.
    Completed,
    /// It ended early.
    Cancelled(CancelReason),
    /// This many of its other events were left out here, to keep the step within
    /// [`MAX_EVENTS_PER_STEP`](tempora_core::MAX_EVENTS_PER_STEP).
    Omitted(u64),
}

/// A request that a timeline makes of an entity's other animations, at an exact time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cue {
    /// Play a clip from its start.
    #[non_exhaustive]
    PlayClip {
        /// The clip's name.
        clip: Name,
        /// How to play it.
        #[serde(default, serialize_with = "incidental_if_default")]
        options: PlayOptions,
    },
    /// Burst particles.
    #[non_exhaustive]
    Burst {
        /// The emitter's name.
        emitter: Name,
        /// How many particles.
        count: u32,
    },
    /// Set a state machine's parameter.
    #[non_exhaustive]
    SetParam {
        /// The parameter's name.
        param: Name,
        /// Its new value.
        value: CueValue,
    },
    /// Fire a state machine's trigger.
    #[non_exhaustive]
    Trigger {
        /// The trigger's name.
        trigger: Name,
    },
    /// Put a state machine in a state.
    #[non_exhaustive]
    Enter {
        /// The state's name.
        state: Name,
    },
}

impl Cue {
    /// Finds the faults that no target is needed to see.
    pub(crate) fn check(&self) -> Result<(), TweenError> {
        match self {
            Self::PlayClip { options, .. } if options.plays == Some(Plays::Times(0)) => {
                Err(TweenError::NoPlays)
            }
            Self::PlayClip { options, .. } => span("fade", options.fade).map(drop),
            Self::SetParam { value, .. } if !value.is_finite() => {
                Err(TweenError::NotFinite("a parameter"))
            }
            _ => Ok(()),
        }
    }
}

/// One instant, as host time and as the time on one group's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub(crate) host: Time,
    pub(crate) group: Group,
    pub(crate) time: Time,
}

impl Moment {
    #[inline]
    pub(crate) fn now(clocks: &Clocks, group: Group) -> Self {
        Self { host: clocks.host_now(), group, time: clocks.now(group) }
    }

    #[inline]
    pub(crate) fn within_step(clocks: &Clocks, group: Group, time: Time) -> Self {
        Self { host: clocks.host_time(group, time), group, time }
    }

    /// This instant on the clock of `group`. Going by way of host time could be a tick out.
    #[inline]
    pub(crate) fn on(self, clocks: &Clocks, group: Group) -> Time {
        if group == self.group { self.time } else { clocks.group_time(group, self.host) }
    }
}

/// The boundaries crossed in going from play `from` to play `to`, as the play entered and a count.
///
/// The first [`MAX_CYCLES_PER_STEP`] come one by one, and the rest together.
#[inline]
pub(crate) fn repeats(from: u64, to: u64) -> impl Iterator<Item = (u64, u64)> {
    let count = from.abs_diff(to);
    let single = count.min(MAX_CYCLES_PER_STEP);
    let entered = move |step| if to > from { from + step } else { from - step };
    (1..=single)
        .map(move |step| (entered(step), 1))
        .chain((count > single).then_some((to, count - single)))
}

/// Which way a control sends a tween or a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Forwards,
    Backwards,
}
