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
/// for it are never called.
pub(super) fn dispatch(
    executor: &dyn Executor,
    mut queue: ReadyQueue<'_>,
    call: &(dyn Fn(usize) -> bool + Sync),
) {
    queue.start();
    let queue = Mutex::new(queue);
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
pub(super) struct ReadyQueue<'a> {
    steps: &'a [Step],
    states: Vec<StepState>,
    /// The next to start is last. With the longest path first, the threads finish close together.
    ready: Vec<usize>,
    /// The cost of all of `ready`.
    ready_nanos: usize,
    /// Tasks that have been forked and have not ended, whether or not they have begun.
    tasks: usize,
}

struct StepState {
    /// Its waits that are not over.
    waits: usize,
    nanos: usize,
    /// The cost of the longest path that starts with it.
    path_nanos: usize,
}

impl<'a> ReadyQueue<'a> {
    /// A queue in which no step costs anything yet.
    pub(super) fn new(steps: &'a [Step]) -> Self {
        let states = steps.iter().map(|it| StepState { waits: it.waits, nanos: 0, path_nanos: 0 });
        let ready = Vec::with_capacity(steps.len());
        Self { steps, states: states.collect(), ready, ready_nanos: 0, tasks: 0 }
    }

    pub(super) fn set_cost(&mut self, step: usize, nanos: usize) {
        self.states[step].nanos = nanos;
    }

    /// Works out the paths, and makes the steps ready that wait for nothing.
    fn start(&mut self) {
        for (index, step) in self.steps.iter().enumerate().rev() {
            let rest = step.next.iter().map(|&next| self.states[next].path_nanos).max();
            let state = &mut self.states[index];
            state.path_nanos = state.nanos.saturating_add(rest.unwrap_or(0));
            if step.waits == 0 {
                self.push(index);
            }
        }
    }

    fn push(&mut self, step: usize) {
        let priority = |step: usize| (self.states[step].path_nanos, Reverse(step));
        let place = self.ready.partition_point(|&other| priority(other) < priority(step));
        self.ready.insert(place, step);
        self.ready_nanos = self.ready_nanos.saturating_add(self.states[step].nanos);
    }

    fn pop(&mut self) -> Option<usize> {
        let step = self.ready.pop()?;
        self.ready_nanos = self.ready_nanos.saturating_sub(self.states[step].nanos);
        Some(step)
    }

    fn finish(&mut self, step: usize) {
        for &next in self.steps[step].next.iter().rev() {
            self.states[next].waits -= 1;
            if self.states[next].waits == 0 {
                self.push(next);
            }
        }
    }

    /// About how much work other threads could do while one takes the next step: the other ready
    /// steps, or, where those are light but lead to more, as much of that as fits beside it.
    fn spare_nanos(&self) -> usize {
        let [.., second, first] = self.ready[..] else { return 0 };
        let others = self.ready_nanos.saturating_sub(self.states[first].nanos);
        others.max(self.states[first].nanos.min(self.states[second].path_nanos))
    }
}
