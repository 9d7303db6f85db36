//! Where parallel work runs.
//!
//! An [`Executor`] only forks and joins. [`batch`] decides whether a job is worth that, and shares
//! its batches out. `pool` is the executor over rayon, and `loan` how it forks without waiting
//! for workers that are busy.

mod batch;
#[cfg(feature = "rayon")]
mod loan;
#[cfg(feature = "rayon")]
mod pool;

use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub use batch::{BatchOutput, for_each_batch};
pub(crate) use batch::{hand_off_nanos, lock, threads_worth};
#[cfg(feature = "rayon")]
pub use pool::{PoolError, Rayon};

/// Work shorter than this costs less than waking another thread.
const QUICKEST_HAND_OFF: Duration = Duration::from_micros(50);

/// Lends threads to Tempora, one fork and join at a time.
///
/// Tasks never wait for each other, so an executor may run them in any order and on as few threads
/// as it likes. A task may call the executor again, and that call must not wait for a thread that
/// is busy with the outer one. The tasks that this crate passes catch their own panics.
///
/// ```
/// use tempora_schedule::Executor;
///
/// struct ScopedThreads(usize);
///
/// impl Executor for ScopedThreads {
///     fn threads(&self) -> usize {
///         self.0
///     }
///
///     fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
///         std::thread::scope(|scope| {
///             for index in 0..tasks {
///                 scope.spawn(move || task(index));
///             }
///         });
///     }
/// }
/// ```
pub trait Executor: Send + Sync {
    /// How many tasks can run at once, the calling thread's included.
    fn threads(&self) -> usize;

    /// Calls `task` once with each index below `tasks`, and returns when all calls have.
    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync));

    /// Like [`run`](Self::run), and also calls `local` once on the calling thread.
    ///
    /// By default `local` goes first and the tasks follow. Start the tasks first to let
    /// pinned and exclusive systems overlap with the others.
    fn run_beside(&self, tasks: usize, task: &(dyn Fn(usize) + Sync), local: &mut dyn FnMut()) {
        local();
        self.run(tasks, task);
    }

    /// About how long it takes to get another thread working. A job gets one more thread for each
    /// such span that it is estimated to last. The default, and the least that counts, is 50 µs.
    fn hand_off(&self) -> Duration {
        QUICKEST_HAND_OFF
    }

    /// The time since any fixed instant, by which a schedule finds out which systems are worth
    /// another thread. It is never asked of an executor with one thread, and never changes a result.
    ///
    /// The default is the system's clock, where there is one. With `None`, a schedule goes by the
    /// rows of its queries and by [hints](crate::IntoSystem::cost) alone.
    fn now(&self) -> Option<Duration> {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(|| ORIGIN.elapsed())
    }
}

impl fmt::Debug for dyn Executor + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executor").field("threads", &self.threads()).finish()
    }
}

macro_rules! forward_executor {
    ($($pointer:ty),*) => {$(
        impl<E: Executor + ?Sized> Executor for $pointer {
            fn threads(&self) -> usize {
                E::threads(self)
            }

            fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
                E::run(self, tasks, task);
            }

            fn run_beside(
                &self,
                tasks: usize,
                task: &(dyn Fn(usize) + Sync),
                local: &mut dyn FnMut(),
            ) {
                E::run_beside(self, tasks, task, local);
            }

            fn hand_off(&self) -> Duration {
                E::hand_off(self)
            }

            fn now(&self) -> Option<Duration> {
                E::now(self)
            }
        }
    )*};
}

forward_executor!(&E, Box<E>, Arc<E>);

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
