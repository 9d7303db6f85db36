//! Commands that need a resource as well as the world. Tempora's `Animate` is made of these.

use std::any::TypeId;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use hecs::World;

use super::{CallContext, Notice, Param};
use crate::access::{Access, Borrow};
use crate::demand::{Demand, is_excessive};
use crate::error::{CallError, Cause};
use crate::events::Events;
use crate::resources::{Resource, ResourceRegistry, ResourceTable};
use crate::system::SystemOutput;

type BoxError = Box<dyn Error + Send + Sync>;
type Command<R> = Box<dyn FnOnce(&mut R, &mut World) -> Result<(), BoxError> + Send>;

/// An event for each command that returned an error, such as a clip that has no such name.
///
/// The other commands are still applied. While nothing reads these events, the first stops the
/// run instead, as an error of the system that recorded it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("a command of `{system}` failed: {cause}")]
#[non_exhaustive]
pub struct FailedCommand {
    /// The name of the system that recorded it.
    pub system: Arc<str>,
    /// What it returned.
    pub cause: Arc<dyn Error + Send + Sync>,
}

/// A resource, and the system's own list of commands for it.
///
/// They are applied when [`Commands`](super::Commands) would be, and before any system that borrows
/// the resource in another way.
pub struct Deferred<'a, R> {
    /// The resource as it is before the commands.
    pub resource: &'a mut R,
    commands: &'a mut Vec<Command<R>>,
}

impl<R> Deferred<'_, R> {
    /// Records a command.
    pub fn queue<O: SystemOutput>(
        &mut self,
        command: impl FnOnce(&mut R, &mut World) -> O + Send + 'static,
    ) {
        self.commands.push(Box::new(|resource, world| command(resource, world).into_result()));
    }
}

/// What commands for a resource are applied to.
pub struct ResourceTarget<'a, 'r> {
    pub(crate) world: &'a mut World,
    pub(crate) table: &'a ResourceTable<'r>,
    pub(crate) system: &'a Arc<str>,
    /// Gains the error that is to stop the run.
    pub(crate) outcome: &'a mut Result<(), CallError>,
}

pub struct DeferredState<R> {
    slot: usize,
    /// The slot of `Events<FailedCommand>`.
    failures: usize,
    commands: Vec<Command<R>>,
    demand: Demand,
}

impl<R> Default for DeferredState<R> {
    fn default() -> Self {
        Self { slot: 0, failures: 0, commands: Vec::new(), demand: Demand::default() }
    }
}

impl<R: Resource> DeferredState<R> {
    fn apply(&mut self, target: &mut ResourceTarget<'_, '_>) -> Result<(), CallError> {
        self.demand.note(self.commands.len());
        if let Some(needed) = self.demand.end_run(1)
            && is_excessive(self.commands.capacity(), needed)
        {
            self.commands.shrink_to(needed);
        }
        // A system that was skipped may lack its resource.
        if self.commands.is_empty() {
            return Ok(());
        }
        let mut resource = target.table.shared.write::<R>(self.slot)?;
        let mut failures = target.table.shared.write::<Events<FailedCommand>>(self.failures)?;
        let (resource, failures) =
            (resource.get_mut().downcast_mut(), failures.get_mut().downcast_mut());
        let (resource, failures): (&mut R, &mut Events<FailedCommand>) =
            resource.zip(failures).expect(super::resource::SLOT_HOLDS_ITS_TYPE);
        let mut outcome = Ok(());
        for command in self.commands.drain(..) {
            let Err(cause) = command(resource, target.world) else { continue };
            if outcome.is_ok() && !failures.has_readers() {
                outcome = Err(CallError::new(Cause::Failed(cause)));
            } else {
                failures.send(FailedCommand { system: target.system.clone(), cause: cause.into() });
            }
        }
        outcome
    }
}

impl<R: Resource> Param for Deferred<'_, R> {
    type State = DeferredState<R>;
    type Cache = ();
    type Guard<'r> = <&'static mut R as Param>::Guard<'r>;
    type Item<'a> = Deferred<'a, R>;

    fn declare(state: &mut Self::State, access: &mut Access, registry: &mut ResourceRegistry) {
        <&mut R>::declare(&mut state.slot, access, registry);
        access.records_commands = true;
        access.commanded.push(TypeId::of::<R>());
        // No system is running when failures are sent, so this is no borrow of the system's.
        registry.insert_when_missing::<Events<FailedCommand>>();
        state.failures = registry.shared.declare(Borrow::write::<Events<FailedCommand>>());
    }

    #[inline]
    fn lock<'r>(
        state: &Self::State,
        table: &ResourceTable<'r>,
    ) -> Result<Self::Guard<'r>, CallError> {
        <&mut R>::lock(&state.slot, table)
    }

    #[inline]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        DeferredState { slot, commands, .. }: &'a mut Self::State,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> Deferred<'a, R> {
        Deferred { resource: <&mut R>::fetch(guard, slot, None, context), commands }
    }

    fn notify(state: &mut Self::State, notice: &mut Notice<'_, '_>) {
        match notice {
            Notice::ResourceCommands(target) => {
                if let Err(fault) = state.apply(target) {
                    *target.outcome = Err(fault);
                }
            }
            Notice::Failed => state.commands.clear(),
            Notice::Starting(_) | Notice::Skipped(_) | Notice::Commands(_) => {}
        }
    }
}

impl<R> fmt::Debug for Deferred<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deferred").field("len", &self.commands.len()).finish_non_exhaustive()
    }
}

impl<R> fmt::Debug for DeferredState<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeferredState").finish_non_exhaustive()
    }
}

impl fmt::Debug for ResourceTarget<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResourceTarget").finish_non_exhaustive()
    }
}
