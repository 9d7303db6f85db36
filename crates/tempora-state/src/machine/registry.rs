//! The state machines of a program, by name and by id.

use std::collections::BTreeSet;
use std::sync::Arc;

use tempora_core::internal::Trial;
use tempora_core::{Name, UnknownName};

use super::build::{Scope, build};
use super::{
    Machine, MachineDef, MachineError, MachineFault, MachineId, Param, ParamType, StateId,
};
use crate::name_table::{Asset, NameTable};
use crate::{AnimatorError, Clips};

/// The registry of state machines.
///
/// Machines, states and parameters keep their ids for as long as they keep their names, so a
/// machine can be replaced while it runs.
#[derive(Clone, Debug, Default)]
pub struct Machines {
    pub(crate) machines: NameTable<Arc<Machine>>,
    functions: BTreeSet<Name>,
}

impl Machines {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets conditions name a function of the host's. See [`Machine::functions`].
    pub fn declare_function(&mut self, name: impl Into<Name>) {
        self.functions.insert(name.into());
    }

    /// Adds a machine over `clips`, or replaces the one of the same name and returns the same id.
    ///
    /// # Errors
    /// If it names something unknown, uses a parameter as the wrong kind, or has an unusable
    /// number. Nothing changes then.
    pub fn insert(&mut self, def: MachineDef, clips: &Clips) -> Result<MachineId, MachineError> {
        let name = def.name.clone();
        let index = self.machines.index_for(&name);
        if index >= usize::from(u16::MAX) {
            let fault = MachineFault::TooMany("machines");
            return Err(MachineError { machine: name, state: None, transition: None, fault });
        }
        let id = MachineId(index as u16);
        let scope = Scope { clips, functions: &self.functions, previous: self.get(id) };
        let machine = Arc::new(build(id, def, &scope)?);
        // Spawning a scene again offers its machines again, and a replacement wakes every animator.
        if self.machines.reuse(&name, |old| old.is_like(&machine)).is_none() {
            self.machines.insert(&name, machine);
        }
        Ok(id)
    }

    /// The id of the machine called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn id(&self, name: &str) -> Result<MachineId, UnknownName> {
        self.machines.find("machine", name).map(|index| MachineId(index as u16))
    }

    /// The machine with this id, or `None` for an id that this registry has not given out.
    #[inline]
    pub fn get(&self, id: MachineId) -> Option<&Machine> {
        self.machines.get(id.0.into()).map(Arc::as_ref)
    }

    /// The machines, in the order first added.
    pub fn iter(&self) -> impl Iterator<Item = (MachineId, &Machine)> {
        self.machines.iter().map(|(_, machine)| (machine.id, machine.as_ref()))
    }

    /// A machine's parameter called `name`.
    ///
    /// # Errors
    /// If there is no such machine or parameter, or it does not hold a `T`.
    pub fn param<T: ParamType>(
        &self,
        machine: MachineId,
        name: &str,
    ) -> Result<Param<T>, AnimatorError> {
        self.get(machine).ok_or(AnimatorError::NoMachine)?.param(name)
    }

    /// A machine's state called `name`.
    ///
    /// # Errors
    /// If there is no such machine or state.
    pub fn state(&self, machine: MachineId, name: &str) -> Result<StateId, AnimatorError> {
        Ok(self.get(machine).ok_or(AnimatorError::NoMachine)?.state(name)?)
    }

    /// A state's name, even one since removed, or `None` for an id from another registry.
    pub fn state_name(&self, state: StateId) -> Option<&str> {
        Some(&self.get(state.machine())?.states.get(state.index.into())?.name)
    }
}

/// Declared functions are no part of it.
#[doc(hidden)]
impl Trial for Machines {
    fn begin_trial(&mut self) {
        self.machines.begin_trial();
    }

    fn keep_trial(&mut self) {
        self.machines.keep_trial();
    }

    fn undo_trial(&mut self) {
        self.machines.undo_trial();
    }
}
