//! Sharing a step out in batches of rows, and joining what they produce.

use hecs::World;
use smallvec::SmallVec;
use tempora_core::{Clocks, Group, Time};
use tempora_schedule::{Executor, for_each_batch};

use super::AnimatorEvent;
use super::columns::Columns;
use super::owners::Owners;
use super::row::Shared;
use super::scan::{Output, Step};

/// The unit of parallel work.
const BATCH_ROWS: usize = 4096;
const NANOS_PER_ROW: usize = 4;

/// With no more archetypes of animators than this holds inline, a step allocates nothing.
type PerArchetype<T> = SmallVec<[T; 16]>;

/// The buffers of a step, kept from one to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Batches {
    outputs: Vec<Output>,
    /// Each group's time, and last the default group's again, for groups that the clocks lack.
    nows: Vec<Time>,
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
    let mut columns: PerArchetype<_> =
        Owners::by_archetype(world).filter_map(Columns::borrow).collect();
    let archetypes: PerArchetype<_> = columns.iter_mut().map(Columns::rows).collect();
    let lengths = || archetypes.iter().map(|rows| rows.animators.len());
    let count: usize = lengths().map(|length| length.div_ceil(BATCH_ROWS)).sum();
    let nanos = lengths().sum::<usize>() * NANOS_PER_ROW;
    outputs.resize_with(count.max(outputs.len()), Output::default);

    let batches = archetypes.into_iter().flat_map(|rows| rows.runs(BATCH_ROWS)).zip(outputs);
    for_each_batch(executor, nanos, batches, |(rows, output)| step.run(rows, output));
}
