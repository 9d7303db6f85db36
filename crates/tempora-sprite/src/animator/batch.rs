//! Sharing a step out in batches of rows, and joining what they produce.

use std::sync::{Mutex, PoisonError};

use hecs::World;
use smallvec::SmallVec;
use tempora_core::internal::{EventLimit, Room};
use tempora_core::{Group, Time};
use tempora_schedule::{Executor, for_each_batch};

use super::AnimatorEvent;
use super::columns::AnimatorColumns;
use super::row::{AnimatorContext, StepStart};
use super::scan::{BatchResults, StepInputs};
use crate::row_entities::RowEntities;

/// The unit of parallel work.
const BATCH_ROWS: usize = 4096;
/// Roughly what it costs to step one animator of a crowd.
const NANOS_PER_ROW: usize = 4;

/// With no more archetypes of animators than this holds inline, a step allocates nothing.
type PerArchetype<T> = SmallVec<[T; 16]>;

/// The buffers of a step, kept from one to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct StepBuffers {
    outputs: Vec<BatchResults>,
    /// Room for [`StepInputs::nows`].
    nows: Vec<Time>,
}

impl StepBuffers {
    /// Brings every animator up to the clocks, and appends their events. Each entity's are in order.
    pub(super) fn run(
        &mut self,
        world: &mut World,
        context: AnimatorContext<'_>,
        start: StepStart,
        executor: &dyn Executor,
        events: &mut Vec<AnimatorEvent>,
    ) {
        let groups = context.clocks.groups().chain([Group::DEFAULT]);
        self.nows.clear();
        self.nows.extend(groups.map(|group| context.clocks.now(group)));
        let mut limit = EventLimit::default();
        let shared = Mutex::new((&mut *events, &mut limit));
        let relieve = &|own: &mut Vec<AnimatorEvent>| {
            let (events, limit) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            events.append(own);
            limit.enforce(events);
        };
        let step = StepInputs { context, nows: &self.nows, start, relieve };

        step_rows(world, step, executor, &mut self.outputs);
        for output in &mut self.outputs {
            relieve(&mut output.events);
            // Adding a component moves rows, so it has to wait until every batch is done.
            for (entity, fade) in output.first_fades.drain(..) {
                world.insert_one(entity, fade).expect("nothing is despawned during a step");
            }
        }
        limit.finish(events);
    }

    /// Frees the buffers if together they have far more than `room` for events.
    pub(super) fn trim(&mut self, room: Room) {
        let capacity =
            |output: &BatchResults| output.events.capacity() + output.first_fades.capacity();
        if room.is_far_below(self.outputs.iter().map(capacity).sum()) {
            self.outputs = Vec::new();
        }
    }
}

fn step_rows(
    world: &World,
    step: StepInputs<'_>,
    executor: &dyn Executor,
    outputs: &mut Vec<BatchResults>,
) {
    let mut columns: PerArchetype<_> =
        RowEntities::by_archetype(world).filter_map(AnimatorColumns::borrow).collect();
    let archetypes: PerArchetype<_> = columns.iter_mut().map(AnimatorColumns::rows).collect();
    let lengths = || archetypes.iter().map(|rows| rows.animators.len());
    let count: usize = lengths().map(|length| length.div_ceil(BATCH_ROWS)).sum();
    let nanos = lengths().sum::<usize>() * NANOS_PER_ROW;
    outputs.resize_with(count.max(outputs.len()), BatchResults::default);

    let batches = archetypes.into_iter().flat_map(|rows| rows.chunks(BATCH_ROWS)).zip(outputs);
    for_each_batch(executor, nanos, batches, |(rows, output)| step.run(rows, output));
}
