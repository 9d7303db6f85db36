//! Putting a step's events in order on several threads.

use std::slice::IterMut;

use super::{EventSorter, SetBits};
use crate::Time;

/// A thread is worth waking for this many events.
const MIN_SPAN_EVENTS: usize = 4096;
/// Roughly what it costs to sort one event.
const EVENT_NANOS: usize = 12;
/// How many events are looked at to choose each span.
const SAMPLES_PER_SPAN: usize = 32;

/// Sorts as an [`EventSorter`] does, with a span of time for each thread.
///
/// Each thread picks its own events out of the whole list, which is far cheaper than sorting them.
/// All that is left for one thread is to join the spans.
#[derive(Debug)]
pub struct SharedSorter<E> {
    spans: Vec<EventSpan<E>>,
    samples: Vec<Time>,
}

/// The events of one span of time, which one thread sorts.
#[derive(Debug)]
// Different threads write to neighbours in a list of these, which must not share a cache line.
#[repr(align(128))]
pub struct EventSpan<E> {
    /// Its first time, unless it is the first span.
    start: Option<Time>,
    /// The next span's start.
    end: Option<Time>,
    events: Vec<E>,
    sorter: EventSorter<E>,
}

impl<E: Clone + Sync> SharedSorter<E> {
    /// Sorts `events` by `key`: a time, then whatever breaks ties. Equal keys keep their order.
    ///
    /// `share` takes an estimate in nanoseconds, and must call the function with each span, on up to
    /// `threads` threads.
    pub fn sort<K: Ord>(
        &mut self,
        events: &mut Vec<E>,
        key: impl Fn(&E) -> (Time, K) + Sync,
        threads: usize,
        share: impl FnOnce(usize, IterMut<'_, EventSpan<E>>, &(dyn Fn(&mut EventSpan<E>) + Sync)),
    ) {
        let count = threads.min(events.len() / MIN_SPAN_EVENTS).max(1);
        self.spans.resize_with(count.max(self.spans.len()), EventSpan::new);
        if count == 1 || events.is_sorted_by_key(&key) {
            return self.spans[0].sorter.sort(events, key);
        }
        self.choose_spans(count, events, |event| key(event).0);
        let spans = &mut self.spans[..count];
        share(events.len() * EVENT_NANOS, spans.iter_mut(), &|span| span.take_from(events, &key));
        events.clear();
        spans.iter_mut().for_each(|span| events.append(&mut span.events));
    }

    /// How many events it has room for.
    pub fn capacity(&self) -> usize {
        self.spans.iter().map(|span| span.sorter.capacity()).sum()
    }

    /// Cuts time into `count` spans that hold about as many of `events` each.
    fn choose_spans(&mut self, count: usize, events: &[E], time: impl Fn(&E) -> Time) {
        let wanted = count * SAMPLES_PER_SPAN;
        self.samples.clear();
        self.samples.extend(events.iter().step_by(events.len() / wanted).take(wanted).map(time));
        self.samples.sort_unstable();
        let cut = |index| (index > 0).then(|| self.samples.get(index * SAMPLES_PER_SPAN).copied());
        for (index, span) in self.spans[..count].iter_mut().enumerate() {
            span.start = cut(index).flatten();
            span.end = cut(index + 1).flatten();
        }
    }
}

impl<E: Clone> EventSpan<E> {
    fn new() -> Self {
        Self { start: None, end: None, events: Vec::new(), sorter: EventSorter::default() }
    }

    /// Copies those of `all` that fall in the span, and sorts them.
    fn take_from<K: Ord>(&mut self, all: &[E], key: impl Fn(&E) -> (Time, K)) {
        let Self { start, end, .. } = *self;
        let is_within = |time| start.is_none_or(|it| it <= time) & end.is_none_or(|it| time < it);
        for events in all.chunks(u64::BITS as usize) {
            // A mask first, since a branch on each event's time would be guessed wrongly.
            let bit = |event| u64::from(is_within(key(event).0));
            let within = events.iter().rfold(0, |bits, event| bits << 1 | bit(event));
            self.events.extend(SetBits::<64>(within).map(|index| events[index].clone()));
        }
        self.sorter.sort(&mut self.events, key);
    }
}

impl<E> Default for SharedSorter<E> {
    fn default() -> Self {
        Self { spans: Vec::new(), samples: Vec::new() }
    }
}

/// Working space is not state, so a copy has none.
impl<E> Clone for SharedSorter<E> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}
