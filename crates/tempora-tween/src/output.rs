//! What a thread's work has to tell the rest of the engine, and the bound on its events.

use educe::Educe;
use tempora_core::Group;
use tempora_core::Time;
use tempora_core::internal::{Countable, EventLimit};

use crate::event::{
    Moment, TimelineEvent, TimelineEventKind, TimelineId, TweenEvent, TweenEventKind, TweenId,
};
use crate::timeline::{ChannelId, Passed};

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Output {
    pub(crate) tween_events: Vec<TweenEvent>,
    pub(crate) timeline_events: Vec<TimelineEvent>,
    /// The channels, in other pages, of timelines that have been freed.
    pub(crate) spent_channels: Vec<(TimelineId, ChannelId)>,
    pub(crate) chain_news: Vec<ChainNews>,
    /// One timeline's events, while they are put in order. Otherwise empty.
    pub(crate) passed: Vec<Passed>,
    tween_limit: EventLimit,
    timeline_limit: EventLimit,
}

impl Output {
    /// Takes over what a thread has found within a step.
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        self.tween_events.append(&mut other.tween_events);
        self.timeline_events.append(&mut other.timeline_events);
        self.spent_channels.append(&mut other.spent_channels);
        self.chain_news.append(&mut other.chain_news);
        self.limit_events();
    }

    /// Keeps the events of a step that is under way near their bound.
    pub(crate) fn limit_events(&mut self) {
        self.tween_limit.enforce(&mut self.tween_events);
        self.timeline_limit.enforce(&mut self.timeline_events);
    }

    /// Ends a step, by putting its events in place of those of the last.
    pub(crate) fn publish(
        &mut self,
        tweens: &mut Vec<TweenEvent>,
        timelines: &mut Vec<TimelineEvent>,
    ) {
        self.tween_limit.finish(&mut self.tween_events);
        self.timeline_limit.finish(&mut self.timeline_events);
        tweens.clear();
        timelines.clear();
        std::mem::swap(&mut self.tween_events, tweens);
        std::mem::swap(&mut self.timeline_events, timelines);
    }
}

/// A chain can cross pages, so a page only reports on its links and the engine acts on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChainNews {
    /// `tween` now expects to complete at `time` on its group's clock.
    Expected { tween: TweenId, group: Group, time: Time },
    /// The tween before `successor` has completed.
    Due { at: Moment, successor: TweenId },
    /// The tween before `successor` is gone without completing.
    Broken { at: Moment, successor: TweenId },
}

impl Countable for TweenEvent {
    fn owner(&self) -> u64 {
        self.tween.serial
    }

    fn count(left_out: &[Self], out: &mut Vec<Self>) {
        let (mut plays, mut others) = (0_u64, 0_u64);
        for event in left_out {
            match event.kind {
                TweenEventKind::Repeated(count) => plays = plays.saturating_add(count),
                TweenEventKind::Omitted(count) => others = others.saturating_add(count),
                _ => others = others.saturating_add(1),
            }
        }
        let kinds = [
            (plays > 0).then_some(TweenEventKind::Repeated(plays)),
            (others > 0).then_some(TweenEventKind::Omitted(others)),
        ];
        let last = left_out[left_out.len() - 1];
        out.extend(kinds.into_iter().flatten().map(|kind| Self { kind, ..last }));
    }
}

impl Countable for TimelineEvent {
    fn owner(&self) -> u64 {
        self.timeline.serial
    }

    fn count(left_out: &[Self], out: &mut Vec<Self>) {
        let (mut plays, mut nested_plays, mut others) = (0_u64, 0_u64, 0_u64);
        for event in left_out {
            let (sum, count) = match event.kind {
                TimelineEventKind::Repeated(count) => (&mut plays, count),
                TimelineEventKind::Skipped(count) => (&mut nested_plays, count),
                TimelineEventKind::Omitted(count) => (&mut others, count),
                _ => (&mut others, 1),
            };
            *sum = sum.saturating_add(count);
        }
        let kinds = [
            (plays > 0).then_some(TimelineEventKind::Repeated(plays)),
            (nested_plays > 0).then_some(TimelineEventKind::Skipped(nested_plays)),
            (others > 0).then_some(TimelineEventKind::Omitted(others)),
        ];
        let Self { time, timeline, .. } = left_out[left_out.len() - 1];
        out.extend(kinds.into_iter().flatten().map(|kind| Self { time, timeline, kind }));
    }
}
