//! Where parallel work runs.

use std::sync::{Mutex, PoisonError};

/// Lends threads to Tempora, one fork and join at a time.
pub trait Executor: Send + Sync {
    /// How many tasks can run at once, the calling thread's included.
    fn threads(&self) -> usize;

    /// Calls `task` once with each index below `tasks`, and returns when all calls have.
    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync));
}

/// Runs everything on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn threads(&self) -> usize {
        1
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..tasks).for_each(task);
    }
}

/// Runs on the current rayon pool.
#[cfg(feature = "rayon")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl Executor for Rayon {
    fn threads(&self) -> usize {
        rayon::current_num_threads()
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        rayon::in_place_scope(|scope| {
            (1..tasks).for_each(|index| scope.spawn(move |_| task(index)));
            (0..tasks.min(1)).for_each(task);
        });
    }
}

/// Work below this many nanoseconds costs less than waking another thread.
const HAND_OFF_NANOS: usize = 50_000;

/// Calls `work` on every batch, in parallel when the whole job is worth a hand-off.
///
/// `estimated_nanos` is a rough cost of the whole job on one thread. Batches run in no particular
/// order, so each should carry its own output buffer.
pub fn for_each_batch<I>(
    executor: &dyn Executor,
    estimated_nanos: usize,
    batches: I,
    work: impl Fn(I::Item) + Sync,
) where
    I: Iterator + Send,
{
    let workers = executor.threads().min(estimated_nanos / HAND_OFF_NANOS + 1);
    if workers <= 1 {
        return batches.for_each(work);
    }
    let batches = Mutex::new(batches);
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    executor.run(workers, &|_| std::iter::from_fn(next).for_each(&work));
}
