//! One step of the whole engine.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hecs::World;
use tempora_core::Clocks;
use tempora_core::internal::EventSorter;
use tempora_schedule::{Executor, for_each_batch};

use super::Tweens;
use super::session::{Session, State};
use crate::columns::Columns;
use crate::event::{Output, TimelineEvent, TweenEvent};
use crate::field::Access;
use crate::lanes::{LONGEST_STEP, PageLanes};
use crate::layers::Scope;
use crate::page::{Buffers, PAGE_SIZE, PageMut, StepPlan};

/// Light pages are batched until they make about this much work.
const NANOS_PER_BATCH: usize = 10_000;

/// About a second's worth.
const STEPS_BETWEEN_TRIMS: u64 = 64;

/// Working space that outlives a step, so that steps allocate nothing once it is warm.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    workers: Mutex<Vec<(Buffers, Output)>>,
    tween_sorter: EventSorter<TweenEvent>,
    timeline_sorter: EventSorter<TimelineEvent>,
    /// The most events that a step has had since the buffers were last trimmed.
    recent_peak: usize,
}

impl Scratch {
    fn workers(&self) -> MutexGuard<'_, Vec<(Buffers, Output)>> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tweens {
    /// Brings every tween and timeline up to `clocks`, and gathers their events.
    ///
    /// Call it once after each [`Clocks::advance`].
    pub fn step(&mut self, world: &mut World, clocks: &Clocks, executor: &dyn Executor) {
        let missed_a_step = self.state.stepped_to + clocks.host_dt() != clocks.host_now();
        let wake_all =
            missed_a_step || clocks.groups().any(|group| clocks.dt(group) > LONGEST_STEP);
        let plan = StepPlan { simd: self.simd, wake_all, number: self.state.steps };

        let mut scratch = std::mem::take(&mut self.scratch);
        self.open(world, clocks, |session| {
            session.in_step = true;
            session.lift(Scope::All);
            session.step_chains();
            session.step_pages(plan, &scratch, executor);
            session.follow_chains();
            let (shared, mut stage) = session.shared();
            shared.step(&mut stage);
            session.lay(Scope::All);
        });
        self.state.steps += 1;
        self.state.stepped_to = clocks.host_now();

        // One tween's events all come from one thread, in order, and the sort keeps that order.
        let output = &mut self.state.output;
        publish(&mut output.tween_events, &mut self.tween_events);
        publish(&mut output.timeline_events, &mut self.timeline_events);
        scratch.tween_sorter.sort(&mut self.tween_events, |event| (event.time, event.tween));
        scratch
            .timeline_sorter
            .sort(&mut self.timeline_events, |event| (event.time, event.timeline));
        self.scratch = scratch;
        self.trim_buffers();
    }

    /// Gives back what a burst of events took, such as those of starting a whole scene.
    fn trim_buffers(&mut self) {
        let Scratch { workers, tween_sorter, timeline_sorter, recent_peak } = &mut self.scratch;
        *recent_peak = (*recent_peak).max(self.tween_events.len() + self.timeline_events.len());
        if !self.state.steps.is_multiple_of(STEPS_BETWEEN_TRIMS) {
            return;
        }
        let needed = std::mem::take(recent_peak);
        trim(&mut self.tween_events, needed);
        trim(&mut self.timeline_events, needed);
        if is_excessive(tween_sorter.capacity().max(timeline_sorter.capacity()), needed) {
            (*tween_sorter, *timeline_sorter) = Default::default();
        }
        let workers = workers.get_mut().unwrap_or_else(PoisonError::into_inner);
        for output in workers.iter_mut().map(|(_, output)| output).chain([&mut self.state.output]) {
            trim(&mut output.tween_events, needed);
            trim(&mut output.timeline_events, needed);
        }
    }
}

/// The margins are wide, so that only a real burst is undone and a busy scene never regrows.
fn is_excessive(capacity: usize, needed: usize) -> bool {
    capacity > 8 * needed + 4096
}

fn trim<T>(buffer: &mut Vec<T>, needed: usize) {
    if is_excessive(buffer.capacity(), needed) {
        buffer.shrink_to(2 * needed);
    }
}

fn publish<E>(pending: &mut Vec<E>, published: &mut Vec<E>) {
    published.clear();
    std::mem::swap(pending, published);
}

impl Session<'_> {
    fn step_pages(&mut self, plan: StepPlan, scratch: &Scratch, executor: &dyn Executor) {
        let State { pages, components, output, .. } = self.state;
        let clocks = self.clocks;
        let nanos: usize =
            pages.iter().zip(&*self.lanes).map(|(page, lanes)| page.estimated_nanos(lanes)).sum();
        let per_batch = (pages.len() * NANOS_PER_BATCH / nanos.max(1)).clamp(1, pages.len().max(1));

        let lanes = self.lanes.iter().map(PageLanes::len).sum();
        let borrowers = components.iter().map(|field| field.accessor().column_borrower());
        let mut columns = Columns::new(self.world, borrowers, lanes);
        let shards = columns.shards(per_batch as u64 * u64::from(PAGE_SIZE));
        let batches = pages.chunks_mut(per_batch).zip(self.lanes.chunks_mut(per_batch)).zip(shards);
        for_each_batch(executor, nanos, batches, |((pages, lanes), mut shard)| {
            let (mut buffers, mut output) = { scratch.workers().pop() }.unwrap_or_default();
            for (page, lanes) in pages.iter_mut().zip(lanes) {
                let access = Access::Shard(shard.reborrow());
                PageMut { page, lanes, access, clocks, output: &mut output, in_step: true }
                    .step(plan, &mut buffers);
            }
            scratch.workers().push((buffers, output));
        });
        scratch.workers().iter_mut().for_each(|(_, worker)| output.absorb(worker));
    }
}
