//! The executor that borrows rayon's threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::loan::Loan;
use super::{Executor, lock};

/// More threads than this is a mistake, and starting them could exhaust the machine.
const MAX_THREADS: usize = 1024;

/// The most calls for help that may wait in a pool's queue. Without a limit, a pool that the host
/// keeps busy for good would gather more of them at every step.
const MAX_QUEUED: usize = 4 * MAX_THREADS;

/// Runs on a rayon pool: by default the current one, which outside any pool is the global one.
///
/// The calling thread works too, and counts as one of the [`threads`](Executor::threads). Clones
/// share the pool and that limit. It waits only for workers that have begun to help, so while the
/// pool is busy with other jobs, the calling thread does the work alone.
///
/// ```
/// use tempora_schedule::{Executor, Rayon};
///
/// let executor = Rayon::with_threads(3)?;
/// assert_eq!(executor.threads(), 3);
/// # Ok::<(), tempora_schedule::PoolError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rayon {
    pool: PoolSource,
    /// Workers now helping a caller, over all nested forks.
    helping: Arc<AtomicUsize>,
    /// Calls for help that no worker has reached yet.
    queued: Arc<AtomicUsize>,
}

#[derive(Clone, Debug, Default)]
enum PoolSource {
    #[default]
    Current,
    /// The host's pool. The caller stands in for one of its workers.
    Host(Arc<ThreadPool>),
    /// A pool one worker short, since an idle worker would still be woken and compete for a core.
    Own(Arc<ThreadPool>),
    CallerOnly,
}

/// Why [`Rayon::with_threads`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// The count was zero or above 1,024.
    #[error("cannot run on {0} threads: choose from 1 to {MAX_THREADS}")]
    ThreadCount(usize),
    /// The platform refused a thread.
    #[error("cannot start worker threads: {0}")]
    Spawn(#[source] ThreadPoolBuildError),
}

impl Rayon {
    /// Runs on the host's pool, with as many threads at work as the pool has.
    pub fn with_pool(pool: Arc<ThreadPool>) -> Self {
        Self { pool: PoolSource::Host(pool), ..Self::default() }
    }

    /// Runs on the calling thread and `threads - 1` new workers, which end with the last clone.
    ///
    /// # Errors
    ///
    /// If `threads` is not between 1 and 1,024, or a worker cannot be started.
    pub fn with_threads(threads: usize) -> Result<Self, PoolError> {
        let pool = match threads {
            1 => PoolSource::CallerOnly,
            2..=MAX_THREADS => ThreadPoolBuilder::new()
                .num_threads(threads - 1)
                .thread_name(|index| format!("tempora-{}", index + 1))
                .build()
                .map(|pool| PoolSource::Own(Arc::new(pool)))
                .map_err(PoolError::Spawn)?,
            _ => return Err(PoolError::ThreadCount(threads)),
        };
        Ok(Self { pool, ..Self::default() })
    }

    /// Calls `caller` here while up to `helpers` workers call `help`.
    fn fork(&self, helpers: usize, help: &(dyn Fn() + Sync), caller: &mut dyn FnMut()) {
        if helpers == 0 {
            return caller();
        }
        // Nested forks share one limit, or a pool that is not ours could put one more thread to
        // work than `threads` promises. A helper that finds the limit reached leaves the work to
        // others.
        let most_helping = match self.pool {
            PoolSource::Own(_) => usize::MAX,
            _ => self.threads() - 1,
        };
        let first_panic = Mutex::new(None);
        let helper = || {
            if let Some(_helping) = Counted::below(&self.helping, most_helping)
                // Rayon aborts the process if a job that is in no scope panics.
                && let Err(payload) = panic::catch_unwind(AssertUnwindSafe(help))
            {
                lock(&first_panic).get_or_insert(payload);
            }
        };
        Loan::during(&helper, |loan| {
            (0..helpers).for_each(|_| self.call_for_help(loan));
            caller();
        });
        let first_panic = lock(&first_panic).take();
        if let Some(payload) = first_panic {
            panic::resume_unwind(payload);
        }
    }

    /// Has one worker take up `loan` when it is free.
    fn call_for_help(&self, loan: &Loan) {
        let Some(queued) = Counted::below(&self.queued, MAX_QUEUED) else { return };
        let loan = loan.clone();
        let job = move || {
            drop(queued);
            loan.call();
        };
        match &self.pool {
            PoolSource::Host(pool) | PoolSource::Own(pool) => pool.spawn(job),
            PoolSource::Current | PoolSource::CallerOnly => rayon::spawn(job),
        }
    }
}

impl Executor for Rayon {
    fn threads(&self) -> usize {
        match &self.pool {
            PoolSource::Current => rayon::current_num_threads(),
            PoolSource::Host(pool) => pool.current_num_threads(),
            PoolSource::Own(pool) => pool.current_num_threads() + 1,
            PoolSource::CallerOnly => 1,
        }
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        if let Some(rest) = tasks.checked_sub(1) {
            self.run_beside(rest, &|index| task(index + 1), &mut || task(0));
        }
    }

    fn run_beside(&self, tasks: usize, task: &(dyn Fn(usize) + Sync), local: &mut dyn FnMut()) {
        // Tasks go to whoever is free, so a worker that is slow to wake holds none of them up.
        let next = AtomicUsize::new(0);
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < tasks);
        let drain = || std::iter::from_fn(claim).for_each(task);
        self.fork(tasks.min(self.threads() - 1), &drain, &mut || {
            local();
            drain();
        });
    }
}

/// One of a limited count. Dropping it lowers the count again.
struct Counted(Arc<AtomicUsize>);

impl Counted {
    /// Raises `count`, unless it has reached `limit`.
    fn below(count: &Arc<AtomicUsize>, limit: usize) -> Option<Self> {
        let raised = count.fetch_update(AcqRel, Acquire, |now| (now < limit).then(|| now + 1));
        raised.is_ok().then(|| Self(count.clone()))
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Release);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn calls_for_help_do_not_pile_up_in_a_pool_that_stays_busy() {
        let executor = Rayon::with_threads(2).unwrap();
        let PoolSource::Own(pool) = &executor.pool else { unreachable!() };
        let (_release, released) = mpsc::channel::<()>();
        pool.spawn(move || _ = released.recv());
        (0..2 * MAX_QUEUED).for_each(|_| executor.run(2, &|_| {}));
        assert_eq!(executor.queued.load(Relaxed), MAX_QUEUED);
    }
}
