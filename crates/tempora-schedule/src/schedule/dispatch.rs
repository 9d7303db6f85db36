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
//!
//! Only the calling thread may take an exclusive step. So it follows the paths that lead to one, and
//! leaves the rest to the others. If one becomes ready while that thread waits to join, the other
//! tasks end after their current steps.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, ThreadId};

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
    let caller = thread::current().id();
    Dispatcher { executor, threads: executor.threads(), caller, queue, call }.fork(Depth::Outer);
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Outer,
    Inner,
}

struct Dispatcher<'a> {
    executor: &'a dyn Executor,
    threads: usize,
    caller: ThreadId,
    queue: Mutex<ReadyQueue<'a>>,
    call: &'a (dyn Fn(usize) -> bool + Sync),
}

/// The tasks of one fork.
struct Tasks {
    depth: Depth,
    unfinished: AtomicUsize,
    /// Whether any has begun on another thread than the calling one.
    has_help: AtomicBool,
}

impl Dispatcher<'_> {
    /// Forks and joins until no step is ready, or other tasks have all the threads.
    fn fork(&self, depth: Depth) {
        loop {
            let mut queue = lock(&self.queue);
            let count = self.tasks_worth(&queue, self.threads.saturating_sub(queue.tasks));
            if count == 0 || depth == Depth::Inner && queue.has_exclusive {
                return;
            }
            // This is set aside before any other thread starts, or that could take it and leave the
            // calling thread deep in some other system.
            let own = (depth == Depth::Outer).then(|| queue.pop_towards_exclusive()).flatten();
            // An executor may run what is beside its tasks first, and alone. So that does not stand
            // in for any of them.
            let is_beside = count > 1 && own.is_some_and(|step| queue.steps[step].is_exclusive);
            let all = count + usize::from(is_beside);
            queue.tasks += all;
            drop(queue);
            let tasks = &Tasks { depth, unfinished: all.into(), has_help: false.into() };
            if count == 1 {
                self.work(tasks, own);
            } else if is_beside {
                self.executor
                    .run_beside(count, &|_| self.work(tasks, None), &mut || self.work(tasks, own));
            } else {
                // An executor that has the calling thread work usually gives it the first task.
                self.executor.run(count, &|index| self.work(tasks, own.filter(|_| index == 0)));
            }
        }
    }

    /// One of `tasks`, which begins with any step that is its `own`. It takes a ready step before it
    /// may end for want of help, so every fork makes progress.
    fn work(&self, tasks: &Tasks, own: Option<usize>) {
        let is_caller = thread::current().id() == self.caller;
        let pop = if is_caller { ReadyQueue::pop_for_caller } else { ReadyQueue::pop_portable };
        let callers = usize::from(is_caller);
        tasks.has_help.fetch_or(!is_caller, Relaxed);
        let mut queue = lock(&self.queue);
        queue.caller_tasks += callers;
        let is_beside = own.is_some_and(|step| queue.steps[step].is_exclusive);
        let mut first = own;
        while let Some(step) = first.take().or_else(|| pop(&mut queue)) {
            drop(queue);
            let has_succeeded = (self.call)(step);
            queue = lock(&self.queue);
            if has_succeeded {
                queue.finish(step);
            }
            let holds_up_caller = queue.caller_tasks == 0 && queue.has_exclusive;
            let may_hold_up_tasks = is_beside && !tasks.has_help.load(Relaxed);
            if holds_up_caller || may_hold_up_tasks && !queue.has_exclusive {
                break;
            }
            let idle_threads = self.threads.saturating_sub(queue.tasks);
            if self.tasks_worth(&queue, idle_threads + 1) <= 1 {
                continue;
            }
            if tasks.unfinished.load(Relaxed) == 1 {
                break;
            }
            if tasks.depth == Depth::Outer {
                // This thread is counted again as a task of the inner fork.
                queue.tasks -= 1;
                queue.caller_tasks -= callers;
                drop(queue);
                self.fork(Depth::Inner);
                queue = lock(&self.queue);
                queue.tasks += 1;
                queue.caller_tasks += callers;
            }
        }
        // Both counts change under the lock, so the last task of a fork always knows that it is.
        queue.tasks -= 1;
        queue.caller_tasks -= callers;
        tasks.unfinished.fetch_sub(1, Relaxed);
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
    /// Those of them that are at work on the calling thread.
    caller_tasks: usize,
    /// Whether an exclusive step is in `ready`. No two ever are.
    has_exclusive: bool,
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
        Self {
            steps,
            states: states.collect(),
            ready,
            ready_nanos: 0,
            tasks: 0,
            caller_tasks: 0,
            has_exclusive: false,
        }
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
        self.has_exclusive |= self.steps[step].is_exclusive;
        self.ready_nanos = self.ready_nanos.saturating_add(self.states[step].nanos);
    }

    fn pop_portable(&mut self) -> Option<usize> {
        self.pop(|step| !step.is_exclusive)
    }

    fn pop_towards_exclusive(&mut self) -> Option<usize> {
        self.pop(|step| step.is_exclusive).or_else(|| self.pop(|step| step.leads_to_exclusive))
    }

    fn pop_for_caller(&mut self) -> Option<usize> {
        self.pop_towards_exclusive().or_else(|| self.pop_portable())
    }

    /// Takes the next of the ready steps that are `wanted`.
    fn pop(&mut self, wanted: impl Fn(&Step) -> bool) -> Option<usize> {
        let place = self.ready.iter().rposition(|&step| wanted(&self.steps[step]))?;
        let step = self.ready.remove(place);
        self.has_exclusive &= !self.steps[step].is_exclusive;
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
