//! The handles of machines and their states.

use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::ids::{self, IdKind};

/// A state machine in [`Machines`](crate::Machines). It stays valid when the machine is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MachineId(#[serde(with = "ids::machine")] pub(crate) u16);

impl MachineId {
    /// Stands for any id from another registry. No registry gets this far.
    pub(super) const FOREIGN: Self = Self(u16::MAX);
}

/// A state of one machine. It stays valid when the machine is replaced by one with that state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "StateNumbers", into = "StateNumbers")]
pub struct StateId {
    machine: MachineId,
    pub(super) index: u16,
}

impl StateId {
    pub(super) const fn new(machine: MachineId, index: u16) -> Self {
        Self { machine, index }
    }

    /// The machine that it belongs to.
    pub const fn machine(self) -> MachineId {
        self.machine
    }

    /// Its machine and its index as one number, by which a saved game knows it.
    pub(crate) const fn number(self) -> u32 {
        (self.machine.0 as u32) << u16::BITS | self.index as u32
    }

    pub(crate) const fn from_number(number: u32) -> Self {
        Self::new(MachineId((number >> u16::BITS) as u16), number as u16)
    }
}

/// A [`StateId`] for serde. A saved game translates its two parts together.
#[derive(Serialize, Deserialize)]
#[serde(rename = "StateId")]
struct StateNumbers {
    machine: MachineNumber,
    index: u16,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "MachineId")]
struct MachineNumber(u16);

impl From<StateId> for StateNumbers {
    fn from(id: StateId) -> Self {
        ids::note(IdKind::State, id.number());
        Self { machine: MachineNumber(id.machine.0), index: id.index }
    }
}

impl From<StateNumbers> for StateId {
    fn from(StateNumbers { machine, index }: StateNumbers) -> Self {
        let saved = Self::new(MachineId(machine.0), index);
        Self::from_number(ids::translate(IdKind::State, saved.number()))
    }
}
