//! Sharing a graph of steps among threads that only fork and join.
//!
//! An [`Executor`]'s tasks may not wait for each other, and a waiting thread could not help with a
//! system's batches. So a task takes ready steps until there is none, and ends. When steps later
//! become ready for more threads than are at work, the task that finds them gets help:
//!
//! | The task is | It |
//! |---|---|
//! | The last of its fork | Ends, and the thread that forked it forks again |
//! | One of several, in the outer fork | Makes an inner fork |
//! | One of several, in an inner fork | Goes on alone, which bounds the depth of the stack |

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::executor::{Executor, lock, threads_worth};
use crate::plan::Step;

/// Calls `call` with each step once its waits are over. If that returns false, the steps that wait
/// for it are never called. `nanos` has the estimated cost of each.
pub(super) fn dispatch(
    executor: &dyn Executor,
    steps: &[Step],
    nanos: &[usize],
    call: &(dyn Fn(usize) -> bool + Sync),
) {
    let queue = Mutex::new(ReadyQueue::new(steps, nanos));
    Dispatcher { executor, threads: executor.threads(), queue, call }.fork(Depth::Outer);
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Outer,
    Inner,
}

struct Dispatcher<'a> {
    executor: &'a dyn Executor,
    threads: usize,
    queue: Mutex<ReadyQueue<'a>>,
    call: &'a (dyn Fn(usize) -> bool + Sync),
}

impl Dispatcher<'_> {
    /// Forks and joins until no step is ready, or other tasks have all the threads.
    fn fork(&self, depth: Depth) {
        loop {
            let mut queue = lock(&self.queue);
            let tasks = self.tasks_worth(&queue, self.threads.saturating_sub(queue.tasks));
            queue.tasks += tasks;
            drop(queue);
            let unfinished = AtomicUsize::new(tasks);
            match tasks {
                0 => return,
                1 => self.work(&unfinished, depth),
                _ => self.executor.run(tasks, &|_| self.work(&unfinished, depth)),
            }
        }
    }

    /// One task of a fork that has `unfinished` tasks. It takes a ready step before it may end for
    /// want of help, so every fork makes progress.
    fn work(&self, unfinished: &AtomicUsize, depth: Depth) {
        let mut queue = lock(&self.queue);
        while let Some(step) = queue.pop() {
            drop(queue);
            let has_succeeded = (self.call)(step);
            queue = lock(&self.queue);
            if has_succeeded {
                queue.finish(step);
            }
            let idle_threads = self.threads.saturating_sub(queue.tasks);
            if self.tasks_worth(&queue, idle_threads + 1) <= 1 {
                continue;
            }
            if unfinished.load(Relaxed) == 1 {
                break;
            }
            if depth == Depth::Outer {
                // This thread is counted again as a task of the inner fork.
                queue.tasks -= 1;
                drop(queue);
                self.fork(Depth::Inner);
                queue = lock(&self.queue);
                queue.tasks += 1;
            }
        }
        // Both counts change under the lock, so the last task of a fork always knows that it is.
        queue.tasks -= 1;
        unfinished.fetch_sub(1, Relaxed);
    }

    /// How many tasks the ready steps are worth, up to `most`.
    fn tasks_worth(&self, queue: &ReadyQueue<'_>, most: usize) -> usize {
        threads_worth(self.executor, queue.spare_nanos()).min(queue.ready.len()).min(most)
    }
}

/// The steps whose waits are over, and how far the rest are from that.
struct ReadyQueue<'a> {
    steps: &'a [Step],
    nanos: &'a [usize],
    /// By step, the cost of the longest path that starts with it.
    path_nanos: Vec<usize>,
    /// By step, its waits that are not over.
    waits: Vec<usize>,
    /// The next to start is last. With the longest path first, the threads finish close together.
    ready: Vec<usize>,
    /// The cost of all of `ready`.
    ready_nanos: usize,
    /// Tasks that have been forked and have not ended, whether or not they have begun.
    tasks: usize,
}

impl<'a> ReadyQueue<'a> {
    fn new(steps: &'a [Step], nanos: &'a [usize]) -> Self {
        let mut path_nanos = nanos.to_vec();
        for (index, step) in steps.iter().enumerate().rev() {
            let rest = step.next.iter().map(|&next| path_nanos[next]).max();
            path_nanos[index] = nanos[index].saturating_add(rest.unwrap_or(0));
        }
        let waits = steps.iter().map(|step| step.waits).collect();
        let ready = Vec::with_capacity(steps.len());
        let mut queue = Self { steps, nanos, path_nanos, waits, ready, ready_nanos: 0, tasks: 0 };
        (0..steps.len()).rev().filter(|&it| steps[it].waits == 0).for_each(|it| queue.push(it));
        queue
    }

    fn push(&mut self, step: usize) {
        let priority = |step: usize| (self.path_nanos[step], Reverse(step));
        let place = self.ready.partition_point(|&other| priority(other) < priority(step));
        self.ready.insert(place, step);
        self.ready_nanos = self.ready_nanos.saturating_add(self.nanos[step]);
    }

    fn pop(&mut self) -> Option<usize> {
        let step = self.ready.pop()?;
        self.ready_nanos = self.ready_nanos.saturating_sub(self.nanos[step]);
        Some(step)
    }

    fn finish(&mut self, step: usize) {
        for &next in self.steps[step].next.iter().rev() {
            self.waits[next] -= 1;
            if self.waits[next] == 0 {
                self.push(next);
            }
        }
    }

    /// About how much work other threads could do while one takes the next step: the other ready
    /// steps, or, where those are light but lead to more, as much of that as fits beside it.
    fn spare_nanos(&self) -> usize {
        let [.., second, first] = self.ready[..] else { return 0 };
        let others = self.ready_nanos.saturating_sub(self.nanos[first]);
        others.max(self.nanos[first].min(self.path_nanos[second]))
    }
}
