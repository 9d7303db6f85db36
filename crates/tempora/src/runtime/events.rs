//! The events of every kind of animation, as one stream.

use tempora_core::Time;
use tempora_sprite::AnimatorEvent;
use tempora_tween::{TimelineEvent, TweenEvent};

/// Something that happened in a step. It is plain data, so the world is free to change meanwhile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It happened to a tween.
    Tween(TweenEvent),
    /// It happened to a playing timeline.
    Timeline(TimelineEvent),
    /// It happened to an animator or its state machine.
    Animator(AnimatorEvent),
}

impl Event {
    /// Exactly when, in host time.
    pub fn time(&self) -> Time {
        match self {
            Self::Tween(event) => event.time,
            Self::Timeline(event) => event.time,
            Self::Animator(event) => event.time,
        }
    }
}

/// Merges lists that are each in order of time. A tie goes to the earlier list.
pub(crate) fn merge(
    mut tweens: &[TweenEvent],
    mut timelines: &[TimelineEvent],
    mut animators: &[AnimatorEvent],
) -> impl Iterator<Item = Event> {
    std::iter::from_fn(move || {
        let tween = tweens.first().map_or(Time::NEVER, |event| event.time);
        let timeline = timelines.first().map_or(Time::NEVER, |event| event.time);
        let animator = animators.first().map_or(Time::NEVER, |event| event.time);
        if tween <= timeline.min(animator) {
            tweens.split_off_first().copied().map(Event::Tween)
        } else if timeline <= animator {
            timelines.split_off_first().cloned().map(Event::Timeline)
        } else {
            animators.split_off_first().copied().map(Event::Animator)
        }
    })
}
