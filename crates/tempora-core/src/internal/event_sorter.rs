//! Putting a step's events in order.

use super::sort_roughly;
use crate::Time;

/// Sorts events by time in linear time, and keeps its working space from one step to the next.
#[derive(Debug)]
pub struct EventSorter<E> {
    /// Each event's time and index, and then as much room again.
    places: Vec<(u64, usize)>,
    sorted: Vec<E>,
}

impl<E: Clone> EventSorter<E> {
    /// Sorts `events` by `key`: a time, then whatever breaks ties. Equal keys keep their order.
    pub fn sort<K: Ord>(&mut self, events: &mut Vec<E>, key: impl Fn(&E) -> (Time, K)) {
        if events.is_sorted_by_key(&key) {
            return;
        }
        if self.places.len() < 2 * events.len() {
            self.places.resize(2 * events.len(), (0, 0));
        }
        let (places, spare) = self.places.split_at_mut(events.len());
        for (place, (index, event)) in places.iter_mut().zip(events.iter().enumerate()) {
            *place = (key(event).0.ticks().abs_diff(i64::MIN), index);
        }
        let sort_ties = |run: &mut [(u64, usize)], _: &mut [_]| {
            // Times nearly always differ, and comparing them needs no look at the events.
            run.sort_unstable_by_key(|&(time, _)| time);
            for tied in run.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
                tied.sort_unstable_by_key(|&(_, index)| (key(&events[index]), index));
            }
        };
        sort_roughly(places, spare, |&(time, _)| time, sort_ties);

        self.sorted.extend(places.iter().map(|&(_, index)| events[index].clone()));
        std::mem::swap(events, &mut self.sorted);
        self.sorted.clear();
    }

    /// How many events it has room for.
    pub fn capacity(&self) -> usize {
        self.sorted.capacity().max(self.places.len() / 2)
    }
}

impl<E> Default for EventSorter<E> {
    fn default() -> Self {
        Self { places: Vec::new(), sorted: Vec::new() }
    }
}

/// Working space is not state, so a copy has none.
impl<E> Clone for EventSorter<E> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}
