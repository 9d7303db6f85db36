//! One step of the whole engine.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hecs::World;
use tempora_core::internal::{Demand, EventSorter};
use tempora_core::{Clocks, Simd};
use tempora_schedule::{Executor, for_each_batch};

use super::page_step::{self, Buffers, StepPlan};
use super::{Session, State, Tweens, raise_marker};
use crate::event::{TimelineEvent, TweenEvent};
use crate::field::{Access, Columns, PAGE_SIZE};
use crate::output::Output;
use crate::storage::{PageMut, Pass, When, stands};
use crate::tween::Chains;

/// Light pages are batched until they make about this much work.
const NANOS_PER_BATCH: usize = 10_000;

/// Working space that outlives a step, so that steps allocate nothing once it is warm.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    workers: Mutex<Vec<(Buffers, Output)>>,
    tween_sorter: EventSorter<TweenEvent>,
    timeline_sorter: EventSorter<TimelineEvent>,
    /// How many events recent steps have had.
    demand: Demand,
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
        let (scratch, simd) = (std::mem::take(&mut self.scratch), self.simd);
        self.open(world, clocks, |session| {
            session.when = When::StepEnd;
            Chains::step(session);
            step_pages(session, simd, &scratch, executor);
            session.when = When::BetweenSteps;
            remove_spent_channels(session);
        });
        raise_marker(self, world);
        self.end_step(scratch, clocks);
    }

    /// Publishes the step's events, and takes `scratch` back.
    pub(super) fn end_step(&mut self, mut scratch: Scratch, clocks: &Clocks) {
        self.state.steps += 1;
        self.state.stepped_to = clocks.host_now();

        // One tween's events all come from one thread, in order, and the sort keeps that order.
        self.state.output.publish(&mut self.tween_events, &mut self.timeline_events);
        scratch.tween_sorter.sort(&mut self.tween_events, |event| (event.time, event.tween));
        scratch
            .timeline_sorter
            .sort(&mut self.timeline_events, |event| (event.time, event.timeline));
        self.scratch = scratch;
        self.trim_buffers();
    }

    /// Gives back what a burst of events or lanes took, such as those of starting a whole scene.
    fn trim_buffers(&mut self) {
        let Scratch { workers, tween_sorter, timeline_sorter, demand } = &mut self.scratch;
        demand.note(self.tween_events.len() + self.timeline_events.len());
        let Some(room) = demand.end_step() else { return };
        self.state.trim(room);
        room.trim(&mut self.tween_events);
        room.trim(&mut self.timeline_events);
        if room.is_far_below(tween_sorter.capacity().max(timeline_sorter.capacity())) {
            *tween_sorter = EventSorter::default();
            *timeline_sorter = EventSorter::default();
        }
        let workers = workers.get_mut().unwrap_or_else(PoisonError::into_inner);
        workers.iter_mut().for_each(|(buffers, _)| buffers.trim(room));
        for output in workers.iter_mut().map(|(_, output)| output).chain([&mut self.state.output]) {
            room.trim(&mut output.tween_events);
            room.trim(&mut output.timeline_events);
            room.trim(&mut output.chain_news);
            room.trim(&mut output.spent_channels);
            room.trim(&mut output.passed);
        }
    }
}

pub(super) fn remove_spent_channels(session: &mut Session<'_>) {
    while let Some((timeline, channel)) = session.state.output.spent_channels.pop() {
        session.remove_channel(timeline, channel);
    }
}

pub(super) fn step_pages(
    session: &mut Session<'_>,
    simd: Simd,
    scratch: &Scratch,
    executor: &dyn Executor,
) {
    let reads_goals = session.state.pages.iter().any(|page| page.following > 0);
    let plan = StepPlan { simd, number: session.state.steps, reads_goals };
    for_each_page(session, scratch, executor, &|page, buffers| {
        page_step::move_base_values(page, plan, buffers);
        if !reads_goals {
            page_step::finish(page, plan, buffers);
        }
    });
    if reads_goals {
        read_goals(session, executor);
        for_each_page(session, scratch, executor, &|page, buffers| {
            page_step::finish(page, plan, buffers);
        });
    }
}

/// Runs `work` on every page, in parallel, each with the right to write its own entities.
fn for_each_page(
    session: &mut Session<'_>,
    scratch: &Scratch,
    executor: &dyn Executor,
    work: &(dyn Fn(&mut PageMut<'_>, &mut Buffers) + Sync),
) {
    let (clocks, when, missed_a_step) = (session.clocks, session.when, session.missed_a_step());
    let State { pages, fields, output, .. } = &mut *session.state;
    let nanos: usize = pages.iter().map(page_step::estimated_nanos).sum();
    let per_batch = (pages.len() * NANOS_PER_BATCH / nanos.max(1)).clamp(1, pages.len().max(1));

    let tracks = || pages.iter().flat_map(|page| page.lanes.iter());
    let borrowers = fields.components().map(|component| {
        let written = tracks().filter(|(key, _)| {
            fields[key.field].has_component_of(component)
                && !stands(clocks, missed_a_step, key.group)
        });
        (component.accessor().column_borrower(), written.map(|(_, track)| track.len()).sum())
    });
    let mut columns = Columns::new(session.access.world(), borrowers);
    let batches = pages.chunks_mut(per_batch).zip(columns.writers((per_batch * PAGE_SIZE) as u64));
    let shared = Mutex::new(&mut *output);
    let relieve =
        &|own: &mut Output| shared.lock().unwrap_or_else(PoisonError::into_inner).absorb(own);
    for_each_batch(executor, nanos, batches, |(pages, mut writer)| {
        let (mut buffers, mut output) = { scratch.workers().pop() }.unwrap_or_default();
        for page in pages {
            let (access, output) = (Access::Range(writer.reborrow()), &mut output);
            work(
                &mut PageMut { page, access, clocks, fields, output, relieve, when, missed_a_step },
                &mut buffers,
            );
        }
        scratch.workers().push((buffers, output));
    });
    scratch.workers().iter_mut().for_each(|(_, worker)| output.absorb(worker));
}

/// A goal may be in any page, so goals are read while nothing writes.
fn read_goals(session: &mut Session<'_>, executor: &dyn Executor) {
    const NANOS_PER_GOAL: usize = 5;
    let (clocks, missed_a_step) = (session.clocks, session.missed_a_step());
    let State { pages, fields, .. } = &mut *session.state;
    let mut readers = Vec::from_iter(fields.iter().map(|_| None));
    for (key, _) in pages.iter().flat_map(|page| page.lanes.iter()) {
        if let Pass::Following(goal) = key.pass {
            readers[usize::from(goal.0)]
                .get_or_insert_with(|| fields[goal].accessor().reader(session.access.world()));
        }
    }
    let nanos = pages.iter().map(|page| page.following * NANOS_PER_GOAL).sum();
    let moves = |group| !stands(clocks, missed_a_step, group);
    for_each_batch(executor, nanos, pages.iter_mut(), |page| {
        page_step::read_goals(page, clocks, &readers, moves);
    });
}
