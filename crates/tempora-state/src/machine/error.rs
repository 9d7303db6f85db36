//! Why a state machine is refused.

use std::fmt;

use tempora_core::{Name, Time, TimeError, UnknownName};

use super::ParamKind;

/// A [`MachineDef`](crate::MachineDef) that cannot run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineError {
    /// The machine's name.
    pub machine: Name,
    /// The state that has the fault, if one does.
    pub state: Option<Name>,
    /// The index of the transition that has it: among that state's, or else the any-state ones.
    pub transition: Option<usize>,
    /// What is wrong.
    pub fault: MachineFault,
}

impl fmt::Display for MachineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "machine {:?}", self.machine)?;
        match (&self.state, self.transition) {
            (Some(state), Some(index)) => write!(f, ", state {state:?}, transition {index}")?,
            (Some(state), None) => write!(f, ", state {state:?}")?,
            (None, Some(index)) => write!(f, ", any-state transition {index}")?,
            (None, None) => {}
        }
        write!(f, ": {}", self.fault)
    }
}

impl std::error::Error for MachineError {}

/// What is wrong with a state machine.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MachineFault {
    /// It is empty.
    #[error("it has no states")]
    NoStates,
    /// It names a state, clip, parameter or function that does not exist.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// Two states have one name.
    #[error("another state has the same name")]
    DuplicateState,
    /// Two parameters have this name.
    #[error("parameter {0:?} is declared twice")]
    DuplicateParam(Name),
    /// A parameter is used as another kind than it was declared.
    #[error("parameter {param:?} is a {declared}, not a {wanted}")]
    #[non_exhaustive]
    ParamKind {
        /// The parameter's name.
        param: Name,
        /// What it is.
        declared: ParamKind,
        /// What it was used as.
        wanted: ParamKind,
    },
    /// The parameter of this name is compared with a NaN or infinity.
    #[error("parameter {0:?} is compared with a number that is not finite")]
    NotFinite(Name),
    /// A state chooses among no clips.
    #[error("it has no clips to choose from")]
    NoClips,
    /// The clip of this name faces a direction that is zero, NaN or infinite.
    #[error("the direction of clip {0:?} must be finite and not zero")]
    Direction(Name),
    /// An exit time is NaN, not positive, or over an hour.
    #[error("an exit time must be from one tick to one hour, not {0}")]
    ExitTime(Time),
    /// A fade is NaN, negative or huge.
    #[error("its fade cannot be used: {0}")]
    Fade(TimeError),
    /// There are over 65,535 machines, or states or parameters in all versions of this one.
    #[error("there is room for 65,535 {0}")]
    TooMany(&'static str),
}
