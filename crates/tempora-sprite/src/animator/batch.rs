//! The step itself: runs of rows, scanned for the few animators that are due.

use hecs::{Entity, World};
use smallvec::SmallVec;
use tempora_core::{Clocks, Group, Time};
use tempora_schedule::{Executor, for_each_batch};
use tempora_state::{Animator, Fade, StateMachine};

use super::AnimatorEvent;
use super::columns::{Columns, Rows};
use super::event::Recorder;
use super::owners::{OwnerQuery, Owners};
use super::row::{Row, Shared, show, show_weight};

/// The unit of parallel work.
const BATCH_ROWS: usize = 4096;
/// How many rows are scanned before the due ones are handled, while they are still in the cache.
const SCAN_ROWS: usize = 256;
const NANOS_PER_ROW: usize = 2;

/// With no more archetypes of animators than this holds inline, a step allocates nothing.
type PerArchetype<T> = SmallVec<[T; 16]>;

/// The buffers of a step, kept from one to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Batches {
    outputs: Vec<Output>,
    /// Each group's time, and last the default group's again, for groups that the clocks lack.
    nows: Vec<Time>,
}

/// What one batch produces. Aligned, so that threads filling neighbours share no cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Output {
    events: Vec<AnimatorEvent>,
    first_fades: Vec<(Entity, Fade)>,
}

/// What every batch of a step reads.
#[derive(Clone, Copy)]
struct Step<'a> {
    shared: Shared<'a>,
    nows: &'a [Time],
    start: StepStart,
}

/// Whether the animators are still at the start of the clocks' last step, or at its end.
#[derive(Clone, Copy)]
pub(super) struct StepStart {
    pub(super) is_behind: bool,
}

impl StepStart {
    /// The time that the animators of `group` have been brought up to.
    #[inline]
    pub(super) fn time(self, clocks: &Clocks, group: Group) -> Time {
        clocks.now(group) - if self.is_behind { clocks.dt(group) } else { Time::ZERO }
    }
}

impl Batches {
    /// Brings every animator up to the clocks, and appends their events in no particular order.
    pub(super) fn run(
        &mut self,
        world: &mut World,
        shared: Shared<'_>,
        start: StepStart,
        executor: &dyn Executor,
        events: &mut Vec<AnimatorEvent>,
    ) {
        let groups = shared.clocks.groups().chain([Group::DEFAULT]);
        self.nows.clear();
        self.nows.extend(groups.map(|group| shared.clocks.now(group)));
        let step = Step { shared, nows: &self.nows, start };

        step_rows(world, step, executor, &mut self.outputs);
        for output in &mut self.outputs {
            events.append(&mut output.events);
            for (entity, fade) in output.first_fades.drain(..) {
                world.insert_one(entity, fade).expect("nothing is despawned during a step");
            }
        }
    }
}

fn step_rows(world: &World, step: Step<'_>, executor: &dyn Executor, outputs: &mut Vec<Output>) {
    let mut columns: PerArchetype<_> = world.archetypes().filter_map(Columns::borrow).collect();
    let archetypes: PerArchetype<_> = columns.iter_mut().map(Columns::rows).collect();
    let lengths = || archetypes.iter().map(|rows| rows.ids.len());
    let count: usize = lengths().map(|length| length.div_ceil(BATCH_ROWS)).sum();
    let nanos = lengths().sum::<usize>() * NANOS_PER_ROW;
    outputs.resize_with(count.max(outputs.len()), Output::default);

    let mut entities = world.query::<OwnerQuery>();
    let batches = archetypes.into_iter().flat_map(|rows| rows.runs(BATCH_ROWS));
    let batches = batches.zip(entities.iter_batched(BATCH_ROWS as u32)).zip(outputs);
    for_each_batch(executor, nanos, batches, |((rows, entities), output)| {
        Batch { step, owners: Owners::new(entities, rows.ids), first_row: 0, output }.run(rows);
    });
}

/// One batch being stepped.
struct Batch<'a, 'w> {
    step: Step<'a>,
    owners: Owners<'w>,
    /// Where in the batch the rows in hand begin.
    first_row: usize,
    output: &'a mut Output,
}

impl Batch<'_, '_> {
    fn run(mut self, rows: Rows<'_>) {
        let mut due = [0; SCAN_ROWS];
        for mut rows in rows.runs(SCAN_ROWS) {
            let count = self.scan(&rows, &mut due);
            for &row in &due[..count] {
                self.step_one(&mut rows, row.into());
            }
            self.show_fades(&mut rows);
            self.first_row += SCAN_ROWS;
        }
    }

    /// Lists the rows that are due, and counts them. Which those are is as good as random, so this
    /// is done without a branch.
    #[inline]
    fn scan(&self, rows: &Rows<'_>, due: &mut [u8; SCAN_ROWS]) -> usize {
        let mut count = 0;
        let mut list = |row: usize, is_due: bool| {
            due[count % SCAN_ROWS] = row as u8;
            count += usize::from(is_due);
        };
        let step = self.step;
        let wakes = rows.animators.iter().map(|animator| animator.is_due(step.now(animator)));
        if rows.machines.is_empty() {
            wakes.enumerate().for_each(|(row, wakes)| list(row, wakes));
        } else {
            let rows = wakes.zip(&*rows.machines).enumerate();
            rows.for_each(|(row, (wakes, machine))| list(row, wakes | machine.is_due()));
        }
        count
    }

    #[inline]
    fn step_one(&mut self, rows: &mut Rows<'_>, row: usize) {
        let Shared { clips, clocks, .. } = self.step.shared;
        let animator = &mut rows.animators[row];
        let now = self.step.now(animator);
        let owner = || self.owners.get(self.first_row + row);
        let mut recorder = Recorder::new(clocks, animator.group(), owner, &mut self.output.events);
        if !rows.machines.get(row).is_some_and(StateMachine::is_due)
            && let Some(pose) = animator.try_next_frame(clips, now, &mut recorder)
        {
            if let Some(sprite) = rows.sprites.get_mut(row) {
                show(sprite, pose);
            }
        } else {
            self.drive_one(rows.row(row), row);
        }
    }

    #[inline(never)]
    fn drive_one(&mut self, parts: Row<'_>, row: usize) {
        let (clocks, group) = (self.step.shared.clocks, parts.animator.group());
        let entity = self.owners.get(self.first_row + row);
        let mut recorder = Recorder::new(clocks, group, || entity, &mut self.output.events);
        let start = self.step.start.time(clocks, group);
        let ((), first_fade) = parts.drive(self.step.shared, start, &mut recorder, |driver| {
            driver.advance_to(clocks.now(group));
            driver.listener().call_time = Some(clocks.host_now());
            driver.decide();
        });
        self.output.first_fades.extend(first_fade.map(|fade| (entity, fade)));
    }

    fn show_fades(&self, rows: &mut Rows<'_>) {
        for (row, (fade, animator)) in rows.fades.iter_mut().zip(&*rows.animators).enumerate() {
            if *fade == Fade::NONE || !animator.is_enabled() {
                continue;
            }
            let weight = fade.weight(self.step.now(animator));
            if weight.is_none() {
                *fade = Fade::NONE;
            }
            if let Some(sprite) = rows.sprites.get_mut(row) {
                show_weight(sprite, weight);
            }
        }
    }
}

impl Step<'_> {
    #[inline]
    fn now(&self, animator: &Animator) -> Time {
        self.nows[animator.group().index().min(self.nows.len() - 1)]
    }
}
