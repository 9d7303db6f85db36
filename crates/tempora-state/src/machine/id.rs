//! The handles of machines and their states.

use serde::{Deserialize, Serialize};

/// A state machine in [`Machines`](crate::Machines). It stays valid when the machine is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MachineId(pub(super) u16);

impl MachineId {
    /// Stands for any id from another registry. No registry gets this far.
    pub(super) const FOREIGN: Self = Self(u16::MAX);
}

/// A state of one machine. It stays valid when the machine is replaced by one with that state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
}
