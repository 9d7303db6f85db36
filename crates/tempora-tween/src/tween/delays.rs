//! Ending delays in order of time, so that each tween finds what those before it left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tempora_core::{Clocks, Group, Time};

use super::{Phase, edit};
use crate::event::{Moment, TweenId};
use crate::storage::{Page, PageMut};
use crate::timeline::hand_over_to_now;

/// The tweens of one page that are in their delays.
#[derive(Clone, Debug, Default)]
pub(crate) struct Delays {
    waiting: usize,
    /// Those that begin in this step: the host time, the tween, and the time on its own clock.
    /// It is filled when the step first needs it, and is `None` between steps.
    queue: Option<BinaryHeap<Reverse<(Time, TweenId, Time)>>>,
    /// The queue's memory, between steps.
    spare: BinaryHeap<Reverse<(Time, TweenId, Time)>>,
}

impl Delays {
    #[inline]
    pub(super) fn count_change(&mut self, old: Phase, new: Phase) {
        self.waiting += usize::from(new == Phase::Waiting);
        self.waiting -= usize::from(old == Phase::Waiting);
    }

    /// Notes that a tween begins at `time`, in case that is in a step that is under way.
    pub(super) fn expect(&mut self, clocks: &Clocks, group: Group, time: Time, tween: TweenId) {
        if let Some(queue) = &mut self.queue
            && time <= clocks.now(group)
        {
            queue.push(Reverse((clocks.host_time(group, time), tween, time)));
        }
    }

    /// Ends a step, all of whose delays have ended.
    #[inline]
    pub(crate) fn end_step(&mut self) {
        if let Some(queue) = self.queue.take() {
            self.spare = queue;
        }
    }

    /// Gives back the queue's memory, once nothing waits.
    pub(crate) fn trim(&mut self) {
        if self.waiting == 0 {
            self.spare = BinaryHeap::new();
        }
    }
}

/// Begins the tweens whose delays run out by the host time `until`, in order of time and then of age.
pub(crate) fn begin_due(page: &mut PageMut<'_>, until: Time) {
    if page.page.delays.waiting == 0 {
        return;
    }
    if page.page.delays.queue.is_none() {
        fill_queue(page.page, page.clocks);
    }
    while let Some(queue) = &mut page.page.delays.queue
        && let Some(&Reverse((host, id, time))) = queue.peek().filter(|next| next.0.0 <= until)
    {
        queue.pop();
        // Its plans may have changed since it was queued.
        let state = page.page.tween(id).filter(|state| state.phase == Phase::Waiting);
        if let Some(state) = state.filter(|_| page.page.tween_wakes.get(id.slot) == time) {
            let (at, local_id) = (Moment { host, group: state.group, time }, state.local_id);
            page.at(at, |page| {
                hand_over_to_now(page, local_id);
                edit(page, id.slot, |tween| tween.begin(at));
            });
        }
    }
}

/// Brings a page, and the timelines on one of its entities, to the present instant of a step.
pub(crate) fn catch_up(page: &mut PageMut<'_>, local_id: u16) {
    begin_due(page, page.now(Group::DEFAULT).host);
    hand_over_to_now(page, local_id);
}

fn fill_queue(Page { index, tweens, tween_wakes, delays, .. }: &mut Page, clocks: &Clocks) {
    delays.queue = Some(std::mem::take(&mut delays.spare));
    for group in tween_wakes.groups() {
        for slot in tween_wakes.due(group, clocks.now(group)) {
            if let Some(state) = tweens.get(slot).filter(|state| state.phase == Phase::Waiting) {
                let id = TweenId { serial: state.serial, page: *index, slot };
                delays.expect(clocks, group, tween_wakes.get(slot), id);
            }
        }
    }
}
