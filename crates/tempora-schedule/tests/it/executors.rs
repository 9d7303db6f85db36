use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tempora_schedule::{BatchOutput, for_each_batch};

use crate::support::{Meeting, NeverForks, executors};

#[test]
fn every_task_runs_once() {
    for executor in [1, 2, 3, 8].into_iter().flat_map(executors) {
        for tasks in [0, 1, 2, 19] {
            let calls: Vec<_> = (0..tasks).map(|_| AtomicUsize::new(0)).collect();
            executor.run(tasks, &|index| _ = calls[index].fetch_add(1, SeqCst));
            assert!(calls.iter().all(|calls| calls.load(SeqCst) == 1));
        }
    }
}

#[test]
fn as_many_batches_overlap_as_there_are_threads() {
    for executor in [2, 3, 8].into_iter().flat_map(executors) {
        let meeting = Meeting::of(executor.threads());
        for_each_batch(&executor, usize::MAX, 0..executor.threads(), |_| meeting.attend());
    }
}

#[test]
fn a_small_job_or_a_single_batch_runs_inline() {
    let sum = AtomicUsize::new(0);
    for_each_batch(&NeverForks, 10_000, 1..=4, |n| _ = sum.fetch_add(n, SeqCst));
    for_each_batch(&NeverForks, usize::MAX, 5..6, |n| _ = sum.fetch_add(n, SeqCst));
    assert_eq!(sum.into_inner(), 15);
}

#[test]
fn batch_output_is_in_batch_order_and_forgets_the_last_fill() {
    let mut output = BatchOutput::new();
    for executor in [1, 2, 3, 8].into_iter().flat_map(executors) {
        for batches in [20, 50, 7] {
            output.fill(&executor, usize::MAX, 0..batches, |n, out| out.extend([2 * n, 2 * n + 1]));
            assert_eq!(output.len(), 2 * batches);
            assert!(output.iter().copied().eq(0..2 * batches));
        }
    }
}

#[test]
fn short_batches_that_are_claimed_together_each_run_once() {
    for executor in [2, 8].into_iter().flat_map(executors) {
        let calls: Vec<_> = (0..5003).map(|_| AtomicUsize::new(0)).collect();
        for_each_batch(&executor, 500_000, calls.iter(), |calls| _ = calls.fetch_add(1, SeqCst));
        assert!(calls.iter().all(|calls| calls.load(SeqCst) == 1));
    }
}

#[test]
fn the_earliest_panic_of_a_batch_reaches_the_caller() {
    for executor in [1, 2, 8].into_iter().flat_map(executors) {
        let job = || for_each_batch(&executor, usize::MAX, 0..40, |n| assert!(n < 9, "batch {n}"));
        let payload = catch_unwind(AssertUnwindSafe(job)).unwrap_err();
        assert_eq!(payload.downcast_ref::<String>().unwrap(), "batch 9");
    }
}

#[cfg(feature = "rayon")]
mod rayon {
    use std::sync::{Arc, Barrier, mpsc};
    use std::thread;
    use std::time::Duration;

    use tempora_schedule::{Executor, PoolError, Rayon};

    use super::*;
    use crate::support::pool;

    #[test]
    fn nested_forks_never_put_more_threads_to_work_than_promised() {
        for threads in [1, 2, 3] {
            for executor in [Rayon::with_threads(threads).unwrap(), Rayon::with_pool(pool(threads))]
            {
                let (working, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
                executor.run(4, &|_| {
                    executor.run(6, &|_| {
                        most.fetch_max(working.fetch_add(1, SeqCst) + 1, SeqCst);
                        thread::sleep(Duration::from_millis(1));
                        working.fetch_sub(1, SeqCst);
                    });
                });
                assert_eq!(executor.threads(), threads);
                assert!(most.into_inner() <= threads);
            }
        }
    }

    #[test]
    fn the_default_follows_the_current_pool() {
        let executor = Rayon::default();
        pool(3).install(|| {
            assert_eq!(executor.threads(), 3);
            let meeting = Meeting::of(3);
            executor.run(3, &|_| meeting.attend());
        });
    }

    /// Whether a job of `executor` ends while the host's own jobs occupy `workers` workers.
    fn ends_before_the_hosts_jobs(
        executor: &Rayon,
        workers: usize,
        spawn: impl Fn(Box<dyn FnOnce() + Send>),
    ) -> bool {
        let (begun, ended) = (Arc::new(Barrier::new(workers + 1)), Arc::new(AtomicUsize::new(0)));
        let occupy = |_| {
            let (release, released) = mpsc::channel::<()>();
            let (begun, ended) = (begun.clone(), ended.clone());
            spawn(Box::new(move || {
                begun.wait();
                _ = released.recv_timeout(Duration::from_secs(30));
                ended.fetch_add(1, SeqCst);
            }));
            release
        };
        let _releases: Vec<_> = (0..workers).map(occupy).collect();
        begun.wait();
        let sum = AtomicUsize::new(0);
        for_each_batch(executor, usize::MAX, 1..=100, |n| _ = sum.fetch_add(n, SeqCst));
        assert_eq!(sum.into_inner(), 5050);
        ended.load(SeqCst) == 0
    }

    #[test]
    fn a_job_does_not_wait_for_the_hosts_own_on_any_pool() {
        let (current, global) = (Rayon::default(), ::rayon::current_num_threads());
        assert!(ends_before_the_hosts_jobs(&current, global, ::rayon::spawn));
        let pool = pool(3);
        assert!(
            ends_before_the_hosts_jobs(&Rayon::with_pool(pool.clone()), 3, |job| pool.spawn(job))
        );
        assert!(pool.install(|| ends_before_the_hosts_jobs(&current, 2, ::rayon::spawn)));
    }

    #[test]
    fn a_caller_that_is_a_worker_takes_up_none_of_the_hosts_jobs_while_it_waits() {
        let (pool, meeting) = (pool(2), Meeting::of(2));
        let (report, reports) = mpsc::channel();
        let running = Arc::new(AtomicUsize::new(1));
        pool.install(|| {
            let caller = thread::current().id();
            Rayon::default().run(2, &|_| {
                meeting.attend();
                if thread::current().id() != caller {
                    let (report, running) = (report.clone(), running.clone());
                    ::rayon::spawn(move || {
                        _ = report
                            .send(thread::current().id() == caller && running.load(SeqCst) == 1);
                    });
                    thread::sleep(Duration::from_millis(50));
                }
            });
            running.store(0, SeqCst);
        });
        assert_eq!(reports.recv(), Ok(false));
    }

    #[test]
    fn a_workers_panic_reaches_the_caller() {
        let (executor, meeting) = (Rayon::with_threads(2).unwrap(), Meeting::of(2));
        let task = |index| {
            meeting.attend();
            assert!(index == 0, "on a worker");
        };
        let payload = catch_unwind(AssertUnwindSafe(|| executor.run(2, &task))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"on a worker"));
    }

    #[test]
    fn an_absurd_thread_count_is_refused() {
        for threads in [0, usize::MAX] {
            assert!(matches!(Rayon::with_threads(threads), Err(PoolError::ThreadCount(_))));
        }
    }
}
