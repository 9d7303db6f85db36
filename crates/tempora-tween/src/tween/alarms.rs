//! Queues of tweens that want waking at a time on their group's clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use educe::Educe;
use tempora_core::{Clocks, Group, Time};

use crate::event::{Moment, TweenId};

/// The alarms of one group.
#[derive(Debug, Educe)]
#[educe(Clone)]
struct Queue {
    group: Group,
    /// Earliest first.
    alarms: BinaryHeap<Reverse<(Time, TweenId)>>,
}

/// Alarms are never removed when plans change. Whoever takes one checks that it still applies.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Alarms {
    /// In order of group.
    queues: Vec<Queue>,
    /// How many alarms they have.
    len: usize,
    len_when_pruned: usize,
    /// Those of the step under way, which have left their queues, by host time and then by age.
    due: BinaryHeap<Reverse<(Time, TweenId, Moment)>>,
    is_in_step: bool,
}

impl Alarms {
    /// Pruning a queue shorter than this would cost more than its stale entries do.
    const FEWEST_PRUNED: usize = 64;

    pub(crate) fn set(&mut self, clocks: &Clocks, group: Group, time: Time, tween: TweenId) {
        if self.is_in_step && time <= clocks.now(group) {
            let at = Moment::within_step(clocks, group, time);
            return self.due.push(Reverse((at.host, tween, at)));
        }
        let found = self.queues.binary_search_by_key(&group, |queue| queue.group);
        let index = found.unwrap_or_else(|index| {
            self.queues.insert(index, Queue { group, alarms: BinaryHeap::new() });
            index
        });
        self.queues[index].alarms.push(Reverse((time, tween)));
        self.len += 1;
    }

    /// Finds the alarms that are due in this step.
    pub(crate) fn begin_step(&mut self, clocks: &Clocks) {
        self.is_in_step = true;
        for Queue { group, alarms } in &mut self.queues {
            while let Some(&Reverse((time, tween))) = alarms.peek()
                && time <= clocks.now(*group)
            {
                alarms.pop();
                self.len -= 1;
                let at = Moment::within_step(clocks, *group, time);
                self.due.push(Reverse((at.host, tween, at)));
            }
        }
    }

    /// Takes the step's earliest alarm. Ties go to the older tween. `None` ends the step.
    #[inline]
    pub(crate) fn take_due(&mut self) -> Option<(Moment, TweenId)> {
        let next = self.due.pop();
        self.is_in_step = next.is_some();
        next.map(|Reverse((_, tween, at))| (at, tween))
    }

    /// The tween of every alarm, in no particular order.
    pub(crate) fn tweens(&self) -> impl Iterator<Item = TweenId> {
        let later = self.queues.iter().flat_map(|queue| &queue.alarms).map(|alarm| alarm.0.1);
        self.due.iter().map(|alarm| alarm.0.1).chain(later)
    }

    /// Drops stale alarms once they may be half of all, so that memory follows the live ones.
    ///
    /// No more than `most_live` apply.
    #[inline]
    pub(crate) fn prune(&mut self, most_live: usize, applies: impl Fn(Time, TweenId) -> bool) {
        if self.len < 2 * self.len_when_pruned.min(most_live) + Self::FEWEST_PRUNED {
            return;
        }
        for queue in &mut self.queues {
            let mut alarms = std::mem::take(&mut queue.alarms).into_vec();
            alarms.retain(|&Reverse((time, tween))| applies(time, tween));
            alarms.sort_unstable();
            alarms.dedup();
            queue.alarms = alarms.into();
        }
        self.len = self.queues.iter().map(|queue| queue.alarms.len()).sum();
        self.len_when_pruned = self.len;
    }

    /// Gives back the memory of alarms that have gone.
    pub(crate) fn trim(&mut self) {
        let room = |len: usize| 4 * (len + Self::FEWEST_PRUNED);
        self.queues
            .iter_mut()
            .for_each(|Queue { alarms, .. }| alarms.shrink_to(room(alarms.len())));
        self.due.shrink_to(room(self.len));
    }
}
