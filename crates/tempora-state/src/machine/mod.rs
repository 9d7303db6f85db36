//! State machines: what people edit, the shared checked form, and each entity's few words.
//!
//! [`Machines::insert`] has [`build`] turn a [`MachineDef`] into a [`Machine`], in which every name
//! is a number. A [`StateMachine`] is one entity's state and parameters. Nothing here takes a
//! transition: that needs the animator too, and is the [driver](crate::driver)'s job.

mod build;
mod checked;
mod def;
mod error;
mod graphviz;
mod id;
mod instance;
mod param;
mod registry;
mod saved;
mod transition;

pub(crate) use checked::{Edge, State};
pub use checked::{Machine, awaits_end_of_step};
pub use def::{ClipChoice, MachineDef, ParamDef, StateDef};
pub use error::{MachineError, MachineFault};
pub use id::{MachineId, StateId};
pub use instance::StateMachine;
pub use param::{Param, ParamKind, ParamType, ParamValue, Trigger};
pub use registry::Machines;
pub use saved::SavedMachine;
pub(crate) use saved::{SavedMachineId, SavedStateId};
pub use transition::{Compare, Condition, Exit, Transition};
