//! What has events, and how it ends.

use hecs::Entity;
use tempora_sprite::AnimatorEvent;
use tempora_tween::{
    CancelReason, TimelineEvent, TimelineEventKind, TimelineId, TweenEvent, TweenEventKind, TweenId,
};

use self::sealed::Sealed;
pub(super) use self::sealed::Source;
use super::events::Event;

mod sealed {
    use super::{Entity, Event, TimelineId, TweenId};

    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Source {
        Tween(TweenId),
        Timeline(TimelineId),
        Animator(Entity),
    }

    pub trait Sealed<E>: Copy {
        fn source(self) -> Source;
        fn narrow(event: &Event) -> Option<&E>;
    }
}

/// Something with events: a [`TweenId`], a [`TimelineId`], or an [`Entity`] for its animator.
pub trait EventSource: Sealed<Self::Event> {
    /// The type of its events.
    type Event;
}

macro_rules! event_sources {
    ($($id:ty => $variant:ident($event:ty)),*) => {$(
        impl EventSource for $id {
            type Event = $event;
        }

        impl Sealed<$event> for $id {
            fn source(self) -> Source {
                Source::$variant(self)
            }

            fn narrow(event: &Event) -> Option<&$event> {
                if let Event::$variant(event) = event { Some(event) } else { None }
            }
        }
    )*};
}

event_sources!(TweenId => Tween(TweenEvent), TimelineId => Timeline(TimelineEvent), Entity => Animator(AnimatorEvent));

/// Something that ends: a [`TweenId`] or a [`TimelineId`].
pub trait Finishes: EventSource {}

impl Finishes for TweenId {}

impl Finishes for TimelineId {}

impl Source {
    pub(super) fn of(event: &Event) -> Self {
        match event {
            Event::Tween(event) => Self::Tween(event.tween),
            Event::Timeline(event) => Self::Timeline(event.timeline),
            Event::Animator(event) => Self::Animator(event.entity),
        }
    }
}

/// How a tween or a timeline ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It reached the end that it was heading for.
    Completed,
    /// It ended early.
    Cancelled(CancelReason),
}

impl Ending {
    pub(super) fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Tween(TweenEvent { kind: TweenEventKind::Completed, .. })
            | Event::Timeline(TimelineEvent { kind: TimelineEventKind::Completed, .. }) => {
                Some(Self::Completed)
            }
            Event::Tween(TweenEvent { kind: TweenEventKind::Cancelled(reason), .. })
            | Event::Timeline(TimelineEvent {
                kind: TimelineEventKind::Cancelled(reason), ..
            }) => Some(Self::Cancelled(*reason)),
            _ => None,
        }
    }
}
