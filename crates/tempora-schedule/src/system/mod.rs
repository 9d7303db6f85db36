//! Describing a system: its function, name, place and cost.
//!
//! [`function`] erases a function's types, and a [`System`] adds what the host says of it: a
//! [`label`] to run before or after, a [`condition`], a [`stage`], a [`set`]. In a schedule it
//! becomes a [`node`], which also knows what it touches and has a [`cost`].

mod chain;
mod condition;
mod cost;
mod function;
mod label;
mod node;
mod set;
mod stage;

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use chain::Chain;
pub use condition::Condition;
pub(crate) use condition::Conditions;
pub(crate) use cost::Stopwatch;
pub(crate) use function::{CallResult, Callable, Portable, Seal};
pub use function::{RunCount, SystemFn, SystemOutput};
use function::{for_any_thread, for_this_thread};
pub(crate) use label::{ErasedLabel, LabelIndex};
pub use label::{Label, if_present};
pub(crate) use node::{CallReport, Node};
pub use set::Set;
pub(crate) use set::Sets;
pub use stage::Stage;
pub(crate) use stage::StageKind;

use crate::error::BuildError;
use crate::names::TypeInfo;
use crate::resources::Resource;
use crate::schedule::{Packed, Systems};
use crate::states;

/// About what a few loads, sums and stores take.
const DEFAULT_NANOS_PER_ROW: usize = 4;

/// A function with its name, order, conditions and cost, ready for
/// [`Schedule::add`](crate::Schedule::add). The methods of [`IntoSystem`] make one.
#[must_use = "add it to a schedule"]
pub struct System {
    pub(crate) callable: Box<dyn Callable>,
    /// A schedule to run as many times as `callable` returns.
    pub(crate) nested: Option<Box<Systems>>,
    pub(crate) conditions: Conditions,
    pub(crate) name: Arc<str>,
    function: TypeId,
    pub(crate) stage: Option<String>,
    /// The type of state whose exit or entry it runs at.
    pub(crate) state: Option<TypeInfo>,
    /// Whether it was given a state's stage and another, and so would never run.
    pub(crate) has_two_stages: bool,
    pub(crate) sets: Vec<String>,
    pub(crate) before: Vec<ErasedLabel>,
    pub(crate) after: Vec<ErasedLabel>,
    keeps_events: bool,
    pub(crate) nanos: usize,
    pub(crate) nanos_per_row: usize,
}

impl System {
    #[track_caller]
    fn new(function: TypeInfo, callable: Box<dyn Callable>) -> Self {
        Self {
            callable,
            nested: None,
            conditions: Conditions::default(),
            name: function.function_name().into(),
            function: function.id,
            stage: None,
            state: None,
            has_two_stages: false,
            sets: Vec::new(),
            before: Vec::new(),
            after: Vec::new(),
            keeps_events: false,
            nanos: 0,
            nanos_per_row: DEFAULT_NANOS_PER_ROW,
        }
    }

    /// A system that runs `systems` as many times as `count` returns.
    pub(crate) fn repeating<F, M: 'static>(systems: Systems, count: F) -> Self
    where
        F: SystemFn<M, Output: RunCount> + Send,
    {
        let system = Self::new(TypeInfo::of::<F>(), for_any_thread(count));
        Self { nested: Some(Box::new(systems)), ..system }
    }

    pub(crate) fn in_stage_of_state<S: 'static>(self, stage: String) -> Self {
        let (has_two_stages, state) = (self.stage.is_some(), Some(TypeInfo::of::<S>()));
        Self { stage: Some(stage), state, has_two_stages, ..self }
    }

    fn pack(self) -> Result<Packed<Self>, BuildError> {
        let not_send = || BuildError::SystemNotSend { system: self.name.to_string() };
        let callable = self.callable.pack().ok_or_else(not_send)?;
        let conditions = self.conditions.pack(&self.name)?;
        let nested = self.nested.map(|nested| nested.pack()).transpose()?;
        Ok(Box::new(move || Self {
            callable: callable(),
            conditions: conditions(),
            nested: nested.map(|unpack| Box::new(unpack())),
            ..self
        }))
    }

    /// Takes the name of `function`, and answers to it as a label. Only Tempora's crates use this.
    #[doc(hidden)]
    #[track_caller]
    pub fn in_place_of<F: SystemFn<M>, M>(self, _function: F) -> Self {
        let function = TypeInfo::of::<F>();
        Self { name: function.function_name().into(), function: function.id, ..self }
    }

    /// The name in labels, plans, errors and profiles.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("System").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Makes a system that always runs on the thread that calls [`run`](crate::Schedule::run).
///
/// The function need not be `Send`. Other systems can still run beside it.
///
/// ```
/// use std::{cell::Cell, rc::Rc};
/// use tempora_schedule::{Resources, Schedule, Serial, hecs::World, pinned};
///
/// let frames = Rc::new(Cell::new(0));
/// let counter = Rc::clone(&frames);
/// let mut schedule = Schedule::new();
/// schedule.add(pinned(move || counter.set(counter.get() + 1)));
/// schedule.run(&mut World::new(), &mut Resources::new(), &Serial)?;
/// assert_eq!(frames.get(), 1);
/// # Ok::<(), tempora_schedule::RunError>(())
/// ```
#[track_caller]
pub fn pinned<F: SystemFn<M, Output: SystemOutput>, M: 'static>(function: F) -> System {
    System::new(TypeInfo::of::<F>(), for_this_thread(function))
}

/// A `Send` function whose parameters are all [`Param`](crate::Param)s, or a [`System`].
///
/// `Marker` is always inferred. This trait is sealed.
///
/// ```
/// use std::time::Duration;
/// use tempora_schedule::{IntoSystem, Schedule};
///
/// struct Paused(bool);
/// fn find_paths() {}
/// fn steer() {}
///
/// let mut schedule = Schedule::new();
/// schedule
///     .add(steer.after(find_paths).run_if(|paused: &Paused| !paused.0))
///     .add(find_paths.cost(Duration::from_micros(300)));
/// assert!(schedule.plan()?.waves().eq([["find_paths"], ["steer"]]));
/// # Ok::<(), tempora_schedule::BuildError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "every parameter must implement `Param`, and a closure's must have their types written",
    note = "a system returns `()` or `Result<(), E>`; wrap one that is not `Send` in `pinned`"
)]
pub trait IntoSystem<Marker>: Sized {
    #[doc(hidden)]
    #[track_caller]
    fn build(self, _: Seal) -> System;

    /// Erases the type, so that systems can be kept in a list.
    #[track_caller]
    fn into_system(self) -> System {
        self.build(Seal)
    }

    /// Names the system. By default a function has its own name without modules, such as `steer`
    /// or `Tweens::step`, and a closure or a function pointer is named for its file and line.
    #[track_caller]
    fn named(self, name: impl AsRef<str>) -> System {
        System { name: name.as_ref().into(), ..self.into_system() }
    }

    /// Runs before the systems that `label` matches, which then see this one's commands.
    #[track_caller]
    fn before<M>(self, label: impl Label<M>) -> System {
        let mut system = self.into_system();
        system.before.push(label.target());
        system
    }

    /// Runs after the systems that `label` matches, and sees their commands.
    #[track_caller]
    fn after<M>(self, label: impl Label<M>) -> System {
        let mut system = self.into_system();
        system.after.push(label.target());
        system
    }

    /// Joins the named stage, and not the one that was added last.
    #[track_caller]
    fn in_stage(self, stage: impl Into<String>) -> System {
        let system = self.into_system();
        System { stage: Some(stage.into()), has_two_stages: system.state.is_some(), ..system }
    }

    /// Joins the named [`Set`], and so takes on its order and conditions. A system may be in several.
    #[track_caller]
    fn in_set(self, set: impl Into<String>) -> System {
        let mut system = self.into_system();
        system.sets.push(set.into());
        system
    }

    /// Runs only when `condition` holds. Several conditions are tried in order until one fails.
    #[track_caller]
    fn run_if<M: 'static>(self, condition: impl Condition<M>) -> System {
        let mut system = self.into_system();
        system.conditions.push(condition);
        system
    }

    /// Like [`run_if`](Self::run_if), and lets the schedule be [sent](crate::Schedule::into_send).
    #[track_caller]
    fn run_if_send<M: 'static>(self, condition: impl Condition<M> + Send) -> System {
        let mut system = self.into_system();
        system.conditions.push_send(condition);
        system
    }

    /// Runs only when the [`State`](crate::State) has just become `state`, ahead of the other
    /// stages and after the systems for the exit from the last.
    #[track_caller]
    fn on_enter<S: Resource + PartialEq>(self, state: S) -> System {
        states::on_enter(self.into_system(), state)
    }

    /// Runs only when the [`State`](crate::State) has just stopped being `state`, ahead of the other
    /// stages. It sees the new state, and `state` as the [`previous`](crate::State::previous) one.
    #[track_caller]
    fn on_exit<S: Resource + PartialEq>(self, state: S) -> System {
        states::on_exit(self.into_system(), state)
    }

    /// Keeps events for the system and its conditions while it is skipped or switched off, so that
    /// one that runs now and then misses none. Their queues grow until it runs.
    #[track_caller]
    fn keep_events(self) -> System {
        System { keeps_events: true, ..self.into_system() }
    }

    /// Says roughly how long one call takes, apart from the rows of its queries. The default is 0.
    ///
    /// Costs decide whether work is worth other threads, and never change a result. Systems are
    /// [timed](crate::Executor::now), so this serves one that is heavy only now and then, or an
    /// executor with no clock.
    #[track_caller]
    fn cost(self, cost: Duration) -> System {
        System { nanos: saturating_nanos(cost), ..self.into_system() }
    }

    /// Says roughly how long each row of the system's queries takes. The default is 4 ns.
    ///
    /// Beside what [`cost`](Self::cost) does, this sets the default size of parallel batches.
    #[track_caller]
    fn cost_per_row(self, cost: Duration) -> System {
        System { nanos_per_row: saturating_nanos(cost), ..self.into_system() }
    }
}

pub(crate) fn saturating_nanos(duration: Duration) -> usize {
    duration.as_nanos().try_into().unwrap_or(usize::MAX)
}

impl IntoSystem<()> for System {
    fn build(self, _: Seal) -> System {
        self
    }
}

impl<F: SystemFn<M, Output: SystemOutput> + Send, M: 'static> IntoSystem<(M,)> for F {
    fn build(self, _: Seal) -> System {
        System::new(TypeInfo::of::<F>(), for_any_thread(self))
    }
}
