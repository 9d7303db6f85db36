//! Parameters that a system keeps for itself.

use std::ops::{Deref, DerefMut};

use hecs::{CommandBuffer, Entity};

use super::{CallContext, Notice, Param};
use crate::access::Access;
use crate::demand::{Demand, is_excessive};
use crate::error::CallError;
use crate::resources::{ResourceRegistry, ResourceTable};

/// State that belongs to one system and lasts between its runs. It starts as `T::default()`.
///
/// ```
/// use tempora_schedule::Local;
///
/// fn every_tenth_run(mut runs: Local<u32>) -> bool {
///     *runs += 1;
///     runs.is_multiple_of(10)
/// }
/// ```
#[derive(Debug)]
pub struct Local<'a, T>(&'a mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: Default + Send + 'static> Param for Local<'_, T> {
    type State = T;
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = Local<'a, T>;

    fn declare(_: &mut T, _: &mut Access, _: &mut ResourceRegistry) {}

    #[inline]
    fn lock(_: &T, _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        (): &'a mut (),
        state: &'a mut T,
        _: Option<&'a mut ()>,
        _: &mut CallContext<'a>,
    ) -> Local<'a, T> {
        Local(state)
    }
}

/// The system's own [`CommandBuffer`], for spawns, despawns, insertions and removals.
///
/// Buffers are applied in system order, so new entities get the same ids on any number of threads.
/// That happens at the end of the stage, or sooner: before and after an exclusive system, and
/// before a system that is ordered [`after`](crate::IntoSystem::after) one with commands waiting.
/// A system that fails has its commands discarded.
///
/// Take a [`Spawner`](crate::Spawner) when the id of a new entity is needed.
pub struct Commands<'a>(&'a mut CommandState);

impl Commands<'_> {
    pub(super) fn note_reserved(&mut self, entity: Entity) {
        self.0.reserved.push(entity);
    }
}

/// A system's buffer. hecs does not say how much room that has, so its uses are counted instead.
#[derive(Default)]
pub struct CommandState {
    buffer: CommandBuffer,
    /// The entities that a [`Spawner`](crate::Spawner) has reserved for the waiting commands.
    reserved: Vec<Entity>,
    /// Since the buffer was last applied.
    uses: usize,
    /// The most uses in one run since the buffer was made.
    room: usize,
    demand: Demand,
}

impl CommandState {
    /// Counts a run, and now and then gives back what a burst took. The buffer must be empty.
    fn end_run(&mut self) {
        self.room = self.room.max(self.uses);
        self.demand.note(std::mem::take(&mut self.uses));
        if self.demand.end_run(1).is_some_and(|needed| is_excessive(self.room, needed)) {
            *self = Self::default();
        }
    }
}

impl Deref for Commands<'_> {
    type Target = CommandBuffer;

    #[inline]
    fn deref(&self) -> &CommandBuffer {
        &self.0.buffer
    }
}

impl DerefMut for Commands<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut CommandBuffer {
        self.0.uses += 1;
        &mut self.0.buffer
    }
}

impl Param for Commands<'_> {
    type State = CommandState;
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = Commands<'a>;

    fn declare(_: &mut CommandState, access: &mut Access, _: &mut ResourceRegistry) {
        access.records_commands = true;
    }

    #[inline]
    fn lock(_: &CommandState, _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        (): &'a mut (),
        state: &'a mut CommandState,
        _: Option<&'a mut ()>,
        _: &mut CallContext<'a>,
    ) -> Commands<'a> {
        Commands(state)
    }

    fn notify(state: &mut CommandState, notice: &mut Notice<'_, '_>) {
        match notice {
            Notice::Commands(world) => {
                state.buffer.run_on(world.0);
                state.reserved.clear();
                state.end_run();
            }
            Notice::Failed => {
                state.buffer.clear();
                // hecs cannot take a reservation back, and would leave an entity with no components.
                state.reserved.drain(..).for_each(|entity| state.buffer.despawn(entity));
            }
            Notice::Starting(_) | Notice::Skipped(_) | Notice::ResourceCommands(_) => {}
        }
    }
}
