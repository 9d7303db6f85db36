//! The description of one entity's state machine, with everything by name.

use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, incidental_if_default, require};
use tempora_core::{Name, UnknownName};

use super::checked::Input;
use super::{Machine, MachineId, Machines, ParamKind, StateId, StateMachine};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum SavedMachineId {
    Named(Name),
    /// From another registry.
    Foreign,
}

impl SavedMachineId {
    fn of(id: MachineId, machines: &Machines) -> Self {
        machines.get(id).map_or(Self::Foreign, |machine| Self::Named(machine.def.name.clone()))
    }

    pub(crate) fn load(&self, machines: &Machines) -> Result<MachineId, Fault> {
        Ok(match self {
            Self::Named(name) => machines.id(name)?,
            Self::Foreign => MachineId::FOREIGN,
        })
    }
}

/// A machine, and the name of one of its states.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedStateId(SavedMachineId, Name);

impl SavedStateId {
    pub(crate) fn of(id: StateId, machines: &Machines) -> Self {
        let name = state_name(id, machines).unwrap_or_default();
        Self(SavedMachineId::of(id.machine(), machines), name)
    }

    pub(crate) fn load(&self, machines: &Machines) -> Result<StateId, Fault> {
        find_state(self.0.load(machines)?, &self.1, machines)
    }
}

fn state_name(id: StateId, machines: &Machines) -> Option<Name> {
    Some(machines.get(id.machine())?.states.get(id.index.into())?.name.clone())
}

/// Also finds a state that has been removed, as a running program would.
fn find_state(id: MachineId, name: &str, machines: &Machines) -> Result<StateId, Fault> {
    let machine = machines.get(id).ok_or_else(|| Fault::invalid("a state has no machine"))?;
    Ok(StateId::new(id, machine.states.find_any("state", name)? as u16))
}

/// A [`StateMachine`], with names for its machine, state and parameters.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedMachine {
    machine: SavedMachineId,
    state: Option<Name>,
    /// Those that are set, in order of name, and then the functions that hold.
    values: Vec<(Name, SavedValue)>,
    /// Whether its transitions are tried in the next step.
    is_due: bool,
    #[serde(default, serialize_with = "incidental_if_default")]
    resumes: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum SavedValue {
    True,
    Number(f32),
    Triggered,
    Direction(i16, i16),
    Holds,
}

impl SavedMachine {
    /// Describes `instance`.
    pub fn of(instance: &StateMachine, machines: &Machines) -> Self {
        let machine = machines.get(instance.machine());
        Self {
            machine: SavedMachineId::of(instance.machine(), machines),
            state: instance.state().and_then(|state| state_name(state, machines)),
            values: machine.map_or_else(Vec::new, |machine| values_of(instance, machine)),
            is_due: instance.dirty,
            resumes: instance.resumes,
        }
    }

    /// The instance that this describes.
    ///
    /// # Errors
    /// If its machine, its state or a parameter that it has set is not there.
    pub fn load(&self, machines: &Machines) -> Result<StateMachine, Fault> {
        let id = self.machine.load(machines)?;
        let mut instance = StateMachine::new(id);
        if let Some(name) = &self.state {
            instance.set_state(find_state(id, name, machines)?);
        }
        for (name, value) in &self.values {
            let param = |kind| Input::Param(name.clone(), kind);
            let (input, bits) = match *value {
                SavedValue::True => (param(ParamKind::Bool), 1),
                SavedValue::Number(number) => {
                    require(number.is_finite(), "a parameter is not finite")?;
                    (param(ParamKind::Number), number.to_bits())
                }
                SavedValue::Triggered => (param(ParamKind::Trigger), 1),
                SavedValue::Direction(x, y) => {
                    (param(ParamKind::Direction), u32::from(x as u16) << 16 | u32::from(y as u16))
                }
                SavedValue::Holds => (Input::Function(name.clone()), 1),
            };
            let machine = machines.get(id);
            let index =
                machine.and_then(|machine| machine.layout.get(&input)).ok_or_else(|| {
                    let others = machine.iter().flat_map(|machine| machine.params.keys());
                    UnknownName::new("parameter of that kind", name, others.filter(|&n| n != name))
                })?;
            instance.set_bits(*index, bits);
        }
        instance.dirty = self.is_due;
        instance.resumes = self.resumes;
        Ok(instance)
    }
}

/// Values that only an earlier version of `machine` had are left out.
fn values_of(instance: &StateMachine, machine: &Machine) -> Vec<(Name, SavedValue)> {
    let set = machine.layout.iter().map(|(input, &index)| (input, instance.bits(index)));
    let values = set.filter(|&(_, bits)| bits != 0).filter_map(|(input, bits)| match input {
        Input::Param(name, kind) => (machine.params.get(name) == Some(kind)).then(|| {
            let value = match kind {
                ParamKind::Bool => SavedValue::True,
                ParamKind::Number => SavedValue::Number(f32::from_bits(bits)),
                ParamKind::Trigger => SavedValue::Triggered,
                ParamKind::Direction => SavedValue::Direction((bits >> 16) as i16, bits as i16),
            };
            (name.clone(), value)
        }),
        Input::Function(name) => {
            let is_used = machine.functions.iter().any(|(used, _)| used == name);
            is_used.then(|| (name.clone(), SavedValue::Holds))
        }
    });
    values.collect()
}
