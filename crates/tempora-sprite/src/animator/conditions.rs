//! The host's condition functions, sampled once a step.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use hecs::{Entity, World};
use tempora_core::Name;
use tempora_state::{Machine, MachineId, Machines, Param, StateMachine};

pub(super) type ConditionFn = Arc<dyn Fn(&World, Entity) -> bool + Send + Sync>;

/// The registered functions, and which machines read them.
///
/// They run before any column is borrowed for the step, so they can read all of the world.
#[derive(Clone, Default)]
pub(super) struct ConditionFns {
    functions: BTreeMap<Name, ConditionFn>,
    /// Only machines that have functions are here, so that the others pay nothing.
    uses: BTreeMap<MachineId, Vec<(ConditionFn, Param<bool>)>>,
}

/// A function's result that differs from its last.
pub(super) type ChangedResult = (Entity, Param<bool>, bool);

impl ConditionFns {
    pub(super) fn register(&mut self, name: Name, function: ConditionFn, machines: &Machines) {
        // No machine can have named a function that is new.
        if self.functions.insert(name, function).is_some() {
            self.bind_all(machines);
        }
    }

    /// Looks up the functions of every machine afresh.
    pub(super) fn bind_all(&mut self, machines: &Machines) {
        self.uses.clear();
        machines.iter().for_each(|(id, machine)| self.bind(id, machine));
    }

    /// Looks up the functions of a new or replaced machine.
    pub(super) fn bind(&mut self, id: MachineId, machine: &Machine) {
        let look_up = |(name, param): &(Name, _)| Some((self.functions.get(name)?.clone(), *param));
        let uses: Vec<_> = machine.functions().iter().filter_map(look_up).collect();
        if uses.is_empty() {
            self.uses.remove(&id);
        } else {
            self.uses.insert(id, uses);
        }
    }

    /// Calls every function for every entity that uses it, and only then stores the results, so
    /// that the order of rows cannot matter. `changes` is working space, and this returns how
    /// much of it was needed.
    pub(super) fn sample(&self, world: &mut World, changes: &mut Vec<ChangedResult>) -> usize {
        if self.uses.is_empty() {
            return 0;
        }
        for (entity, machine) in &mut world.query::<(Entity, &StateMachine)>() {
            for (function, param) in self.uses.get(&machine.machine()).into_iter().flatten() {
                let result = function(world, entity);
                if machine.get(*param).is_ok_and(|last| last != result) {
                    changes.push((entity, *param, result));
                }
            }
        }
        let count = changes.len();
        let mut machines = world.view_mut::<&mut StateMachine>();
        for (entity, param, result) in changes.drain(..) {
            if let Some(machine) = machines.get_mut(entity) {
                machine.set(param, result).expect("the parameter was just read");
            }
        }
        count
    }
}

impl fmt::Debug for ConditionFns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.functions.keys()).finish()
    }
}
