//! A queue of events that every reader sees once.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use crate::demand::{Demand, is_excessive};
use crate::executor::lock;

/// The resource behind [`EventWriter`](crate::EventWriter) and [`EventReader`](crate::EventReader).
///
/// A schedule inserts the queues that its systems use. An event is kept until every reader has
/// seen it, so there is nothing to call between frames, and schedules that run at different rates
/// lose nothing. A queue with no readers keeps its events until they are [drained](Self::drain).
///
/// ```
/// use tempora_schedule::{EventCursor, Events};
///
/// let mut keys = Events::new();
/// let mut cursor = EventCursor::new();
/// keys.send('w');
/// assert_eq!(keys.read(&mut cursor), ['w']);
/// keys.send('a');
/// assert_eq!(keys.read(&mut cursor), ['a']);
/// ```
#[derive(Debug)]
pub struct Events<T> {
    queue: Vec<T>,
    /// What a system sends while it borrows `queue` to read. Empty between systems.
    outbox: Vec<T>,
    /// How many events were sent before the first one in `queue`.
    dropped: u64,
    readers: Arc<Mutex<Readers>>,
    /// How many events had been sent when the last run began.
    sent_before_run: u64,
    demand: Demand,
    /// As of the last time that events were dropped.
    reader_count: usize,
}

#[derive(Debug, Default)]
struct Readers {
    /// How many events each reader has passed. A reader that is gone no longer shares its entry.
    positions: Vec<Arc<AtomicU64>>,
    passed_by_all: u64,
}

impl Readers {
    /// Brings `passed_by_all` up to date, and forgets the readers that are gone.
    fn settle(&mut self) -> u64 {
        // The last reader may have read more before it went.
        self.catch_up();
        self.positions.retain(|position| Arc::strong_count(position) > 1);
        self.catch_up();
        self.passed_by_all
    }

    fn catch_up(&mut self) {
        let slowest = self.positions.iter().map(|position| position.load(Relaxed)).min();
        self.passed_by_all = self.passed_by_all.max(slowest.unwrap_or(0));
    }
}

/// One reader's place in an [`Events`] queue, for reading outside systems.
///
/// It becomes a reader when first used, starting at the oldest event that the other readers have
/// not all seen. The queue then holds events for it until it is dropped or used on another queue.
#[derive(Debug, Default)]
pub struct EventCursor {
    queue: Weak<Mutex<Readers>>,
    position: Arc<AtomicU64>,
}

impl EventCursor {
    /// A cursor that follows no queue yet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<T> Default for Events<T> {
    fn default() -> Self {
        Self {
            queue: Vec::new(),
            outbox: Vec::new(),
            dropped: 0,
            readers: Arc::default(),
            sent_before_run: 0,
            demand: Demand::default(),
            reader_count: 0,
        }
    }
}

impl<T> Events<T> {
    /// An empty queue with no readers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an event at the end.
    pub fn send(&mut self, event: T) {
        if self.queue.len() == self.queue.capacity() {
            self.drop_seen();
            // Leaving half the room free keeps the cost of dropping constant per event.
            self.queue.reserve(self.queue.len());
        }
        self.queue.push(event);
    }

    /// The events that `cursor` has not seen, oldest first. They then count as seen.
    pub fn read(&self, cursor: &mut EventCursor) -> &[T] {
        &self.queue[self.advance(cursor)..]
    }

    /// Like [`read`](Self::read), with a place for events to [`send_outbox`](Self::send_outbox).
    pub(crate) fn read_with_outbox(&mut self, cursor: &mut EventCursor) -> (&[T], &mut Vec<T>) {
        // Sending the outbox makes no room, so that is done here, ahead of need.
        if self.queue.len() > self.queue.capacity() / 2 {
            self.drop_seen();
        }
        let first = self.advance(cursor);
        (&self.queue[first..], &mut self.outbox)
    }

    /// This drops no event, so it cannot panic while a system unwinds.
    pub(crate) fn send_outbox(&mut self) {
        self.queue.append(&mut self.outbox);
    }

    /// Moves `cursor` to the end, and returns the index of the first event that it had not seen.
    #[inline]
    fn advance(&self, cursor: &mut EventCursor) -> usize {
        self.subscribe(cursor);
        let seen = cursor.position.load(Relaxed);
        cursor.position.store(self.sent(), Relaxed);
        self.index_of(seen)
    }

    /// Removes the events that some reader has yet to see, or all if there are no readers, and
    /// returns them oldest first.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = T> {
        self.count_run();
        self.drop_seen();
        self.dropped = self.sent();
        self.queue.drain(..)
    }

    /// Counts a run of a reader. Now and then, this drops the events that all
    /// have seen, and gives back the room that a burst took.
    #[inline]
    pub(crate) fn count_run(&mut self) {
        let sent = self.sent();
        self.demand.note((sent - std::mem::replace(&mut self.sent_before_run, sent)) as usize);
        let Some(most_in_a_run) = self.demand.end_run(self.reader_count) else { return };
        self.drop_seen();
        let needed = most_in_a_run.max(self.queue.len());
        if is_excessive(self.queue.capacity(), needed) {
            self.queue.shrink_to(4 * needed);
            self.outbox.shrink_to(4 * needed);
        }
    }

    /// Starts holding events for `cursor`, unless that is so already.
    pub(crate) fn subscribe(&self, cursor: &mut EventCursor) {
        if cursor.queue.as_ptr() != Arc::as_ptr(&self.readers) {
            let mut readers = lock(&self.readers);
            let position = Arc::new(AtomicU64::new(readers.settle()));
            readers.positions.push(Arc::clone(&position));
            *cursor = EventCursor { queue: Arc::downgrade(&self.readers), position };
        }
    }

    pub(crate) fn has_readers(&self) -> bool {
        let mut readers = lock(&self.readers);
        readers.settle();
        !readers.positions.is_empty()
    }

    fn sent(&self) -> u64 {
        self.dropped + self.queue.len() as u64
    }

    fn index_of(&self, position: u64) -> usize {
        position.saturating_sub(self.dropped) as usize
    }

    fn drop_seen(&mut self) {
        let mut readers = lock(&self.readers);
        let seen = self.index_of(readers.settle());
        self.reader_count = readers.positions.len();
        drop(readers);
        self.dropped += seen as u64;
        self.queue.drain(..seen);
    }
}

impl<T> Extend<T> for Events<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.send(event));
    }
}
