//! Sharing a list of batches among threads.

use std::any::Any;
use std::iter::{Enumerate, Fuse};
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Executor, QUICKEST_HAND_OFF};
use crate::system::saturating_nanos;

/// A contended lock takes about a tenth of this to change hands. Taking it no more often, over all
/// threads, leaves it free nearly always, so that no thread goes to sleep on it.
const NANOS_BETWEEN_CLAIMS: usize = 2000;
/// The most batches that a thread claims at once.
const MAX_CLAIM: usize = 16;

/// How many threads a job of this many nanoseconds is worth.
#[inline]
pub(crate) fn threads_worth(executor: &dyn Executor, nanos: usize) -> usize {
    if (nanos as u128) < QUICKEST_HAND_OFF.as_nanos() {
        return 1;
    }
    executor.threads().clamp(1, nanos / hand_off_nanos(executor) + 1)
}

/// The least work that is worth another thread.
pub(crate) fn hand_off_nanos(executor: &dyn Executor) -> usize {
    saturating_nanos(executor.hand_off().max(QUICKEST_HAND_OFF))
}

/// Locks state that stays valid whatever panics while it is held.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` on every batch, in parallel when the whole job is worth a hand-off.
///
/// `estimated_nanos` is a rough cost of the whole job on one thread; under 50 µs it runs inline.
/// Batches run in no particular order, so each should carry its own output buffer, or use
/// [`BatchOutput`].
///
/// ```
/// use tempora_schedule::{Serial, for_each_batch};
///
/// let mut heights = vec![1.0_f32; 100_000];
/// for_each_batch(&Serial, heights.len(), heights.chunks_mut(4096), |batch| {
///     batch.iter_mut().for_each(|height| *height *= 0.5);
/// });
/// assert_eq!(heights[99_999], 0.5);
/// ```
///
/// # Panics
///
/// If `work` does: the panic of the earliest such batch resumes on the calling thread.
pub fn for_each_batch<I>(
    executor: &dyn Executor,
    estimated_nanos: usize,
    batches: I,
    work: impl Fn(I::Item) + Sync,
) where
    I: Iterator + Send,
{
    let most_batches = batches.size_hint().1.unwrap_or(usize::MAX);
    let threads = threads_worth(executor, estimated_nanos).min(most_batches);
    if threads <= 1 {
        return batches.for_each(work);
    }
    let queue = BatchQueue::new(batches, threads, estimated_nanos);
    let earliest_panic = Mutex::new(None::<(usize, Box<dyn Any + Send>)>);
    executor.run(threads, &|_| {
        let mut current = 0;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            queue.drain(|index, batch| {
                current = index;
                work(batch);
            });
        }));
        if let Err(payload) = outcome {
            let mut earliest = lock(&earliest_panic);
            if earliest.as_ref().is_none_or(|(index, _)| current < *index) {
                *earliest = Some((current, payload));
            }
        }
    });
    let earliest_panic = lock(&earliest_panic).take();
    if let Some((_, payload)) = earliest_panic {
        panic::resume_unwind(payload);
    }
}

/// The batches that no thread has claimed yet.
///
/// A thread claims the next when it is free, so a slow one holds up only its own. Where many
/// threads share short batches, each claims several at once.
struct BatchQueue<I> {
    batches: Mutex<Enumerate<Fuse<I>>>,
    threads: usize,
    /// How many batches keep a thread away from the lock for long enough.
    full_claim: usize,
}

impl<I: Iterator> BatchQueue<I> {
    fn new(batches: I, threads: usize, estimated_nanos: usize) -> Self {
        let batch_nanos = estimated_nanos / batches.size_hint().0.max(1);
        let full_claim = threads.saturating_mul(NANOS_BETWEEN_CLAIMS).div_ceil(batch_nanos.max(1));
        Self { batches: Mutex::new(batches.fuse().enumerate()), threads, full_claim }
    }

    /// Claims batches until there are none, and calls `work` with each and its index.
    fn drain(&self, mut work: impl FnMut(usize, I::Item)) {
        let mut claimed = [const { None }; MAX_CLAIM];
        loop {
            let mut batches = lock(&self.batches);
            // Claims shrink towards the end, so that the threads finish together.
            let share = batches.size_hint().0 / self.threads / 2;
            let claim = &mut claimed[..self.full_claim.min(share).clamp(1, MAX_CLAIM)];
            claim.fill_with(|| batches.next());
            drop(batches);
            for slot in claim {
                let Some((index, batch)) = slot.take() else { return };
                work(index, batch);
            }
        }
    }
}

/// What parallel batches produced, in batch order whichever threads ran them.
///
/// Each batch has its own buffer. Keep the value between runs, and the buffers are reused.
///
/// ```
/// use tempora_schedule::{BatchOutput, Serial};
///
/// let numbers: Vec<u32> = (0..10).collect();
/// let mut even = BatchOutput::new();
/// even.fill(&Serial, numbers.len(), numbers.chunks(4), |batch, even| {
///     even.extend(batch.iter().copied().filter(|number| number % 2 == 0));
/// });
/// assert!(even.drain().eq([0, 2, 4, 6, 8]));
/// ```
#[derive(Clone, Debug)]
pub struct BatchOutput<T> {
    buffers: Vec<Vec<T>>,
}

impl<T> Default for BatchOutput<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> BatchOutput<T> {
    /// An empty output.
    pub const fn new() -> Self {
        Self { buffers: Vec::new() }
    }

    /// Replaces the contents with what `work` pushes for each batch, run as by [`for_each_batch`].
    pub fn fill<I>(
        &mut self,
        executor: &dyn Executor,
        estimated_nanos: usize,
        batches: I,
        work: impl Fn(I::Item, &mut Vec<T>) + Sync,
    ) where
        I: Iterator + Send,
        T: Send,
    {
        self.buffers.iter_mut().for_each(Vec::clear);
        // A batch comes with its buffer. Only one that is past the last buffer takes another lock.
        let mut buffers = self.buffers.iter_mut();
        let batches = batches.enumerate().map(|(index, batch)| (index, batch, buffers.next()));
        let added = Mutex::new(Vec::new());
        for_each_batch(executor, estimated_nanos, batches, |(index, batch, mut home)| {
            // The buffer is moved out while it is filled, so neighbours share no cache line.
            let mut buffer = home.as_deref_mut().map(mem::take).unwrap_or_default();
            work(batch, &mut buffer);
            match home {
                Some(home) => *home = buffer,
                None => lock(&added).push((index, buffer)),
            }
        });
        let mut added = added.into_inner().unwrap_or_else(PoisonError::into_inner);
        added.sort_unstable_by_key(|&(index, _)| index);
        self.buffers.extend(added.into_iter().map(|(_, buffer)| buffer));
    }

    /// The items, in order.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.buffers.iter().flatten()
    }

    /// Moves the items out in order. Batches that the iterator does not reach keep theirs.
    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        self.buffers.iter_mut().flat_map(|buffer| buffer.drain(..))
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.buffers.iter().map(Vec::len).sum()
    }

    /// Whether no batch produced anything.
    pub fn is_empty(&self) -> bool {
        self.buffers.iter().all(Vec::is_empty)
    }
}
