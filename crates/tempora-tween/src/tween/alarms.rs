//! Queues of tweens that want waking at a time on their group's clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tempora_core::{Clocks, Group, Time};

use crate::event::{Moment, TweenId};

/// Earliest first.
type Queue = BinaryHeap<Reverse<(Time, TweenId)>>;

/// Alarms are never removed when plans change. Whoever takes one checks that it still applies.
#[derive(Debug, Default)]
pub(crate) struct Alarms {
    queues: Vec<(Group, Queue)>,
    len: usize,
    len_when_pruned: usize,
}

impl Alarms {
    /// Pruning a queue shorter than this would cost more than its stale entries do.
    const FEWEST_PRUNED: usize = 64;

    pub(crate) fn set(&mut self, group: Group, time: Time, tween: TweenId) {
        let index = self.queues.iter().position(|queue| queue.0 == group).unwrap_or_else(|| {
            self.queues.push((group, BinaryHeap::new()));
            self.queues.len() - 1
        });
        self.queues[index].1.push(Reverse((time, tween)));
        self.len += 1;
    }

    /// Takes the earliest alarm that is due by the host time `until`. Ties go to the older tween.
    #[inline]
    pub(crate) fn take_due(&mut self, clocks: &Clocks, until: Time) -> Option<(Moment, TweenId)> {
        let due = self.queues.iter_mut().filter_map(|(group, queue)| {
            let &Reverse((time, tween)) =
                queue.peek().filter(|next| next.0.0 <= clocks.now(*group))?;
            Some((Moment::within_step(clocks, *group, time), tween, queue))
        });
        let (moment, tween, queue) = due.min_by_key(|&(moment, tween, _)| (moment.host, tween))?;
        (moment.host <= until).then(|| {
            queue.pop();
            self.len -= 1;
            (moment, tween)
        })
    }

    /// Drops stale alarms once they may be half of all, so that memory follows the live ones.
    #[inline]
    pub(crate) fn prune(&mut self, applies: impl Fn(Time, TweenId) -> bool) {
        if self.len < 2 * self.len_when_pruned + Self::FEWEST_PRUNED {
            return;
        }
        for (_, queue) in &mut self.queues {
            let mut alarms = std::mem::take(queue).into_vec();
            alarms.retain(|&Reverse((time, tween))| applies(time, tween));
            alarms.sort_unstable();
            alarms.dedup();
            *queue = alarms.into();
        }
        self.len = self.queues.iter().map(|(_, queue)| queue.len()).sum();
        self.len_when_pruned = self.len;
    }
}

impl Clone for Alarms {
    fn clone(&self) -> Self {
        Self { queues: self.queues.clone(), ..*self }
    }

    /// A tuple's own `clone_from` would not reuse the queue.
    fn clone_from(&mut self, source: &Self) {
        self.queues.resize_with(source.queues.len(), Default::default);
        for ((group, queue), from) in self.queues.iter_mut().zip(&source.queues) {
            *group = from.0;
            queue.clone_from(&from.1);
        }
        self.len = source.len;
        self.len_when_pruned = source.len_when_pruned;
    }
}
