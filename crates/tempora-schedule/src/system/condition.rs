//! Functions that decide whether a system or a stage runs.

use hecs::World;

use super::DEFAULT_NANOS_PER_ROW;
use super::function::{Callable, SystemFn, for_any_thread, for_this_thread};
use crate::access::Access;
use crate::error::{BuildError, CallError};
use crate::param::{Notice, RunContext, WorldRef};
use crate::resources::ResourceRegistry;
use crate::schedule::{Packed, pack_all};

/// A function that returns `bool`, with [parameters](crate::Param) that only read.
///
/// It is called on the calling thread when its system's turn comes, and sees what the system
/// would. It may keep [`Local`](crate::Local) state and read events.
pub trait Condition<Marker>: SystemFn<Marker, Output = bool> {}

impl<F: SystemFn<M, Output = bool>, M> Condition<M> for F {}

/// The conditions of one system, stage or set, which must all hold.
#[derive(Default)]
pub(crate) struct Conditions {
    functions: Vec<Box<dyn Callable>>,
    /// By function, once they are in a schedule.
    accesses: Vec<Access>,
}

impl Conditions {
    pub(crate) fn push<M: 'static>(&mut self, condition: impl Condition<M>) {
        self.functions.push(for_this_thread(condition));
    }

    pub(crate) fn push_send<M: 'static>(&mut self, condition: impl Condition<M> + Send) {
        self.functions.push(for_any_thread(condition));
    }

    pub(crate) fn pack(self, owner: &str) -> Result<Packed<Self>, BuildError> {
        let not_send = || BuildError::ConditionNotSend { system: owner.to_owned() };
        let functions = pack_all(self.functions, |function| function.pack().ok_or_else(not_send))?;
        Ok(Box::new(move || Self { functions: functions(), ..self }))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.functions.is_empty()
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.functions.extend(other.functions);
    }

    pub(crate) fn declare(&mut self, registry: &mut ResourceRegistry) {
        self.accesses = self.functions.iter_mut().map(|f| f.declare(registry)).collect();
    }

    /// Adds what the conditions touch to `access`.
    pub(crate) fn add_to(&self, access: &mut Access) {
        self.accesses.iter().for_each(|own| access.extend(own));
    }

    pub(crate) fn check(&self, owner: &str) -> Result<(), BuildError> {
        let system = || owner.to_owned();
        if let Some(ty) = self.accesses.iter().find_map(Access::first_write) {
            return Err(BuildError::ConditionWrites { system: system(), written: ty.name() });
        }
        match self.accesses.iter().find_map(Access::self_conflict) {
            Some(ty) => Err(BuildError::SelfConflict { system: system(), borrowed: ty.name() }),
            None => Ok(()),
        }
    }

    /// Calls the conditions in order, up to the first that is false.
    #[inline]
    pub(crate) fn hold(
        &mut self,
        world: &mut World,
        host: &RunContext<'_, '_>,
    ) -> Result<bool, CallError> {
        for function in &mut self.functions {
            if function.call(Some(WorldRef::Unique(world)), host, DEFAULT_NANOS_PER_ROW)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn notify(&mut self, notice: &mut Notice<'_, '_>) {
        self.functions.iter_mut().for_each(|function| function.notify(notice));
    }
}
