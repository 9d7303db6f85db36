//! The executor that borrows rayon's threads.

use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

use rayon::{Scope, ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::Executor;
use super::lateness::Lateness;

/// More threads than this is a mistake, and starting them could exhaust the machine.
const MAX_THREADS: usize = 1024;

/// How often a caller that has run out of tasks yields before it sleeps until the join.
///
/// Its helpers are at most one batch behind, which is about as long as waking up would take.
const YIELDS_BEFORE_SLEEP: usize = 128;

/// Runs on a rayon pool: by default the current one, which outside any pool is the global one.
///
/// The calling thread works too, and counts as one of the [`threads`](Executor::threads). Clones
/// share the pool and that limit. While its workers wake too late to be of use, it raises its
/// [`hand_off`](Executor::hand_off), and short jobs stay on the calling thread.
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
    lateness: Arc<Lateness>,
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
        let (unfinished, any_began) = (AtomicUsize::new(helpers), AtomicBool::new(false));
        let helper = || {
            let _finished = Decrement(&unfinished);
            any_began.store(true, Relaxed);
            let join_in = |helping| (helping < most_helping).then(|| helping + 1);
            if self.helping.fetch_update(AcqRel, Acquire, join_in).is_ok() {
                let _helping = Decrement(&self.helping);
                help();
            }
        };
        self.scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| helper()));
            caller();
            // A worker steals other jobs while it waits, but any other thread would go to sleep.
            if rayon::current_thread_index().is_none() {
                self.lateness.record(any_began.load(Relaxed));
                for _ in 0..YIELDS_BEFORE_SLEEP {
                    if unfinished.load(Relaxed) == 0 {
                        break;
                    }
                    thread::yield_now();
                }
            }
        });
    }

    fn scope<'scope>(&self, body: impl FnOnce(&Scope<'scope>)) {
        match &self.pool {
            PoolSource::Host(pool) | PoolSource::Own(pool) => pool.in_place_scope(body),
            PoolSource::Current | PoolSource::CallerOnly => rayon::in_place_scope(body),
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

    fn hand_off(&self) -> Duration {
        self.lateness.hand_off()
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

/// Lowers a count when dropped, so that a panicking task lowers it too.
struct Decrement<'a>(&'a AtomicUsize);

impl Drop for Decrement<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Release);
    }
}
