//! Sharing a list of batches among threads.

use std::any::Any;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Executor, QUICKEST_HAND_OFF};

/// How many threads a job of this many nanoseconds is worth.
#[inline]
pub(crate) fn threads_worth(executor: &dyn Executor, nanos: usize) -> usize {
    let nanos = nanos as u128;
    if nanos < QUICKEST_HAND_OFF.as_nanos() {
        return 1;
    }
    let helpers = nanos / executor.hand_off().max(QUICKEST_HAND_OFF).as_nanos();
    executor.threads().clamp(1, helpers as usize + 1)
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
    // Each thread takes the next batch when it is free, so a slow one holds up only its own.
    let batches = Mutex::new(batches.fuse().enumerate());
    let earliest_panic = Mutex::new(None::<(usize, Box<dyn Any + Send>)>);
    executor.run(threads, &|_| {
        let mut current = 0;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            for (index, batch) in std::iter::from_fn(|| lock(&batches).next()) {
                current = index;
                work(batch);
            }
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
        // A batch moves its buffer out while it works, so neighbours share no cache line.
        let buffers = Mutex::new(&mut self.buffers);
        for_each_batch(executor, estimated_nanos, batches.enumerate(), |(index, batch)| {
            let mut buffer = {
                let mut buffers = lock(&buffers);
                if buffers.len() <= index {
                    buffers.resize_with(index + 1, Vec::new);
                }
                mem::take(&mut buffers[index])
            };
            work(batch, &mut buffer);
            lock(&buffers)[index] = buffer;
        });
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
