//! State machines: what people edit, the shared checked form, and each entity's few words.

mod build;
mod checked;
mod def;
mod error;
mod graphviz;
mod instance;
mod param;
mod registry;
mod saved;
mod transition;

pub(crate) use checked::{Edge, State};
pub use checked::{Machine, StateId};
pub use def::{ClipChoice, MachineDef, ParamDef, StateDef};
pub use error::{MachineError, MachineFault};
pub use instance::StateMachine;
pub use param::{Param, ParamKind, ParamType, ParamValue, Trigger};
pub use registry::{MachineId, Machines};
pub use saved::SavedMachine;
pub(crate) use saved::{SavedMachineId, SavedStateId};
pub use transition::{Compare, Condition, Exit, Transition};
