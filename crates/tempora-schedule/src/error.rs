//! What can go wrong while planning and running.

use std::any::Any;
use std::error::Error;

use crate::names::TypeInfo;

/// Why a schedule has no valid plan, or cannot be sent. Nothing has run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// `before`, `after` and stages ask for an order that goes round in a circle.
    #[error("systems are ordered in a cycle: `{}`", .systems.join("` -> `"))]
    #[non_exhaustive]
    Cycle {
        /// Each must run before the next; the last is the first again.
        systems: Vec<String>,
    },
    /// A system is ordered before one that is in an earlier stage.
    #[error("`{first}` must run before `{then}`, but its stage `{stage}` comes later")]
    #[non_exhaustive]
    AgainstStages {
        /// The system that has to go first.
        first: String,
        /// Its stage.
        stage: String,
        /// The system in the earlier stage.
        then: String,
    },
    /// A label matches no system.
    #[error("no system is called `{name}`{}", hints(.wanted_by, .nearest))]
    #[non_exhaustive]
    UnknownSystem {
        /// The label.
        name: String,
        /// The system that is ordered against it, if any.
        wanted_by: Option<String>,
        /// A known name that is spelt much the same.
        nearest: Option<String>,
    },
    /// A label is a function pointer or a boxed closure, and several systems have its type.
    #[error(
        "several systems are a `{name}`{}, and a type cannot tell them apart; give each a name with \
         `named`, and use that",
        hints(.wanted_by, &None)
    )]
    #[non_exhaustive]
    AmbiguousLabel {
        /// The label's type.
        name: String,
        /// The system that is ordered against it, if any.
        wanted_by: Option<String>,
    },
    /// A name matches no stage.
    #[error("no stage is called `{name}`{}", hints(.wanted_by, .nearest))]
    #[non_exhaustive]
    UnknownStage {
        /// The name.
        name: String,
        /// The system or stage that refers to it, if any.
        wanted_by: Option<String>,
        /// A known name that is spelt much the same.
        nearest: Option<String>,
    },
    /// A system is in a set that was never added.
    #[error("no set is called `{name}`{}", hints(.wanted_by, .nearest))]
    #[non_exhaustive]
    UnknownSet {
        /// The name.
        name: String,
        /// The system that refers to it.
        wanted_by: Option<String>,
        /// A known name that is spelt much the same.
        nearest: Option<String>,
    },
    /// A system runs at the exit or the entry of a type of state that was never added.
    #[error("`{wanted_by}` runs when `{state}` changes, so call `add_state::<{state}>()`")]
    #[non_exhaustive]
    UnknownState {
        /// The state's type.
        state: String,
        /// The system.
        wanted_by: String,
    },
    /// A system has `on_enter` or `on_exit` beside another of those, or beside `in_stage`.
    #[error(
        "`{system}` can have only one of `on_enter`, `on_exit` and `in_stage`; add it once for each"
    )]
    #[non_exhaustive]
    TwoStages {
        /// The system's name.
        system: String,
    },
    /// Two stages have one name.
    #[error("the stage `{name}` was added twice")]
    #[non_exhaustive]
    DuplicateStage {
        /// The name.
        name: String,
    },
    /// A system's parameters cannot all be borrowed at once.
    #[error("`{system}` conflicts with itself: it borrows `{borrowed}` twice and may change it")]
    #[non_exhaustive]
    SelfConflict {
        /// The system or condition.
        system: String,
        /// The component or resource type, or `World` for a query beside the whole world.
        borrowed: String,
    },
    /// A run condition can change something.
    #[error("a condition of `{system}` can change `{written}`, but conditions may only read")]
    #[non_exhaustive]
    ConditionWrites {
        /// The system, stage or set that has the condition.
        system: String,
        /// The component or resource type, or `World` for commands.
        written: String,
    },
    /// A schedule with a [pinned](crate::pinned) system was to be sent.
    #[error("`{system}` is pinned, so its schedule cannot move to another thread")]
    #[non_exhaustive]
    SystemNotSend {
        /// The system's name.
        system: String,
    },
    /// A schedule with a condition that is not known to be `Send` was to be sent.
    #[error("`{system}` has a condition that may not be `Send`; add it with `run_if_send`")]
    #[non_exhaustive]
    ConditionNotSend {
        /// The system or stage that has the condition.
        system: String,
    },
}

fn hints(wanted_by: &Option<String>, nearest: &Option<String>) -> String {
    let wanted_by = wanted_by.iter().map(|name| format!(", which `{name}` refers to"));
    wanted_by.chain(nearest.iter().map(|name| format!("; did you mean `{name}`?"))).collect()
}

/// Why a run stopped. The schedule can be run again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The schedule has no valid plan.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A system returned an error.
    #[error("`{system}` failed: {source}")]
    #[non_exhaustive]
    Failed {
        /// The system's name.
        system: String,
        /// What it returned.
        source: Box<dyn Error + Send + Sync>,
    },
    /// A system, or one of its conditions, batches or commands, panicked.
    #[error("`{system}` panicked: {message}")]
    #[non_exhaustive]
    Panicked {
        /// The system's name.
        system: String,
        /// The panic's message.
        message: String,
    },
    /// A system needs a resource that was neither inserted nor lent.
    #[error("`{system}` needs the resource `{resource}`, which was neither inserted nor lent")]
    #[non_exhaustive]
    MissingResource {
        /// The system's name.
        system: String,
        /// The resource's type.
        resource: String,
    },
    /// A system changes a resource that was lent by shared reference.
    #[error("`{system}` changes the resource `{resource}`, which was lent read-only")]
    #[non_exhaustive]
    ReadOnlyResource {
        /// The system's name.
        system: String,
        /// The resource's type.
        resource: String,
    },
}

impl RunError {
    /// The name of the system that stopped the run, or of the stage or set whose condition did.
    pub fn system(&self) -> Option<&str> {
        match self {
            Self::Build(_) => None,
            Self::Failed { system, .. }
            | Self::Panicked { system, .. }
            | Self::MissingResource { system, .. }
            | Self::ReadOnlyResource { system, .. } => Some(system),
        }
    }
}

/// A [`RunError`] that does not know its system yet. Boxed, so that success fits in registers.
#[derive(Debug)]
pub struct CallError(Box<Cause>);

#[derive(Debug)]
pub(crate) enum Cause {
    Failed(Box<dyn Error + Send + Sync>),
    Panicked(Box<dyn Any + Send>),
    Missing(TypeInfo),
    ReadOnly(TypeInfo),
    /// The error of a set's condition or of a nested system, which has its own name.
    Named(RunError),
}

impl CallError {
    #[cold]
    pub(crate) fn new(cause: Cause) -> Self {
        Self(Box::new(cause))
    }

    /// The error that this is, given the name of the system that it happened in.
    #[cold]
    pub(crate) fn in_system(self, system: &str) -> RunError {
        let system = system.to_owned();
        match *self.0 {
            Cause::Failed(source) => RunError::Failed { system, source },
            Cause::Panicked(payload) => RunError::Panicked { system, message: message(&*payload) },
            Cause::Missing(ty) => RunError::MissingResource { system, resource: ty.name() },
            Cause::ReadOnly(ty) => RunError::ReadOnlyResource { system, resource: ty.name() },
            Cause::Named(error) => error,
        }
    }
}

fn message(payload: &(dyn Any + Send)) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let literal = payload.downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("(no message)").to_owned()
}

/// Turns a panic in `work` into an error.
#[inline]
pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T, CallError>) -> Result<T, CallError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|payload| Err(CallError::new(Cause::Panicked(payload))))
}
