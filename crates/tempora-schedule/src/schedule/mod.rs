//! The list of systems, and the calls that change and run it.
//!
//! Any change drops the [plan](crate::plan). The next run makes another, binds the host's resources
//! to their slots, and hands the [`systems`] to [`run`], which may [`fork`]. [`compose`] joins schedules, and
//! [`send`] moves one between threads.

mod compose;
mod dispatch;
mod fork;
mod overlap;
mod run;
mod send;
mod systems;

use hecs::World;

use run::{StageRunner, StageTiming};
pub use send::SendSchedule;
pub(crate) use send::{Packed, pack_all};
pub(crate) use systems::Systems;

use crate::error::{BuildError, RunError};
use crate::executor::Executor;
use crate::hook::Hook;
use crate::param::{Notice, RunContext};
use crate::plan::{EarlyStarts, Plan};
use crate::profile::Profile;
use crate::resources::{Loans, Resource, ResourceRegistry};
use crate::states::State;
use crate::system::{Chain, IntoSystem, Label, Node, Seal, Set, Stage, StageKind};

/// The stage of systems that are added before any stage is.
const FIRST_STAGE: &str = "main";

/// Systems, and the order that they run in.
///
/// Systems that conflict run in the order they were added, unless
/// [`before`](IntoSystem::before), [`after`](IntoSystem::after) or a [`Stage`] says otherwise. The
/// rest may run in any order or at once, which makes no difference to the world or the resources.
///
/// A schedule can be changed between runs; it is planned again at the next one. It may hold
/// [pinned](crate::pinned) systems, so it leaves its thread only through
/// [`into_send`](Self::into_send).
#[derive(Debug, Default)]
pub struct Schedule {
    systems: Systems,
    /// The stage that systems join, unless they name another.
    open_stage: Option<usize>,
    registry: ResourceRegistry,
    profile: Option<Profile>,
    hook: Option<Hook>,
    systems_ever_added: usize,
}

impl Schedule {
    /// A schedule with no systems.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a system to the stage that was added last, or to a stage `main` if there is none yet.
    ///
    /// Mistakes are reported by [`plan`](Self::plan) and [`run`](Self::run), so a system may refer
    /// to systems and stages that are added later.
    #[track_caller]
    pub fn add<M>(&mut self, system: impl IntoSystem<M>) -> &mut Self {
        let system = system.into_system();
        let open_stage = match system.stage.as_deref() {
            None | Some(FIRST_STAGE) => self.open_stage(),
            Some(_) => self.open_stage.unwrap_or_default(),
        };
        self.push_node(Node::new(system, open_stage));
        self
    }

    /// Adds systems that each run [`after`](IntoSystem::after) the one before. Removing one leaves
    /// the rest in order.
    ///
    /// ```
    /// # fn aim() {} fn fire() {} fn reload() {}
    /// let mut schedule = tempora_schedule::Schedule::new();
    /// schedule.add_chain((aim, fire, reload));
    /// assert!(schedule.plan()?.waves().eq([["aim"], ["fire"], ["reload"]]));
    /// # Ok::<(), tempora_schedule::BuildError>(())
    /// ```
    #[track_caller]
    pub fn add_chain<M>(&mut self, chain: impl Chain<M>) -> &mut Self {
        let (first, mut systems) = (self.systems.nodes.len(), Vec::new());
        chain.append_to(&mut systems, Seal);
        systems.into_iter().for_each(|system| _ = self.add(system));
        self.systems.nodes[first..]
            .iter_mut()
            .skip(1)
            .for_each(|node| node.follows_previous = true);
        self
    }

    /// Adds a stage, which the systems added next will join.
    pub fn add_stage(&mut self, stage: impl Into<Stage>) -> &mut Self {
        self.open_stage = Some(self.push_stage(stage.into()));
        self
    }

    /// Adds a set. If one has its name already, that gains its order and conditions.
    pub fn add_set(&mut self, set: impl Into<Set>) -> &mut Self {
        self.systems.sets.add(set.into(), &mut self.registry);
        self.systems.plan = None;
        self
    }

    /// Has each run start by making the change that was [`set`](State::set) in the resource
    /// `State<S>`, and running the [`on_exit`](IntoSystem::on_exit) and then the
    /// [`on_enter`](IntoSystem::on_enter) systems, in a stage each. The open stage stays open.
    ///
    /// Add each type of state once, to one schedule. Types change in the order they were added.
    pub fn add_state<S: Resource + PartialEq>(&mut self) -> &mut Self {
        State::<S>::stages().into_iter().for_each(|stage| _ = self.push_stage(stage));
        self.add(State::<S>::change.in_stage(State::<S>::exit_stage()))
    }

    /// The index of the open stage, which is a new `main` if none is open.
    fn open_stage(&mut self) -> usize {
        let main = || Stage { kind: StageKind::Implicit, ..Stage::new(FIRST_STAGE) };
        let index = self.open_stage.unwrap_or_else(|| self.push_stage(main()));
        *self.open_stage.insert(index)
    }

    fn push_stage(&mut self, mut stage: Stage) -> usize {
        stage.conditions.declare(&mut self.registry);
        self.systems.stages.push(stage);
        self.systems.plan = None;
        self.systems.stages.len() - 1
    }

    fn push_node(&mut self, mut node: Node) {
        node.declare(&mut self.registry, &mut self.systems_ever_added);
        self.systems.nodes.push(node);
        self.systems.plan = None;
    }

    /// Removes the systems that `label` matches, with their state.
    ///
    /// # Errors
    ///
    /// If it matches none.
    pub fn remove<M>(&mut self, label: impl Label<M>) -> Result<(), BuildError> {
        for index in self.find(label)?.into_iter().rev() {
            let removed = self.systems.nodes.remove(index);
            if let Some(next) = self.systems.nodes.get_mut(index) {
                next.follows_previous &= removed.follows_previous;
            }
        }
        self.systems.plan = None;
        Ok(())
    }

    /// Switches the systems that `label` matches on or off. They keep their state and their place
    /// in the plan.
    ///
    /// # Errors
    ///
    /// If it matches none.
    pub fn set_enabled<M>(
        &mut self,
        label: impl Label<M>,
        enabled: bool,
    ) -> Result<(), BuildError> {
        for index in self.find(label)? {
            self.systems.nodes[index].enabled = enabled;
        }
        Ok(())
    }

    /// Lets any system start as soon as those that it waits for are done, and not only when the whole
    /// wave before its own is. A nested schedule has its own setting.
    ///
    /// A wave still waits for commands to be applied, if it has a system with conditions, and if it
    /// or the wave before has a pinned system or a nested schedule. The [plan](Self::plan) marks the
    /// others.
    ///
    /// A run that succeeds has the same result either way. After a failure, those systems of the
    /// overlapping waves that do not wait for a failed one still run, on any number of threads. So by
    /// default only an exclusive system starts early, beside those that touch no component.
    pub fn set_overlap(&mut self, overlap: bool) {
        self.systems.early_starts = if overlap { EarlyStarts::All } else { EarlyStarts::Exclusive };
        self.systems.plan = None;
    }

    fn find<M>(&self, label: impl Label<M>) -> Result<Vec<usize>, BuildError> {
        label.target().find(&self.systems.nodes, &self.systems.sets)
    }

    /// Checks the schedule, and says what will run when and why.
    ///
    /// # Errors
    ///
    /// On a cycle, an unknown name, or a system that conflicts with itself.
    pub fn plan(&mut self) -> Result<&Plan, BuildError> {
        self.systems.plan()
    }

    /// Does what a run starts with, and calls no system: plans, inserts missing event queues and
    /// has them hold events for this schedule's readers.
    ///
    /// Call it when another schedule reads the same events and runs first.
    ///
    /// # Errors
    ///
    /// As for [`plan`](Self::plan).
    pub fn prepare<'r>(&mut self, resources: impl Into<Loans<'r>>) -> Result<(), BuildError> {
        self.plan()?;
        let bound = self.registry.bind(resources.into());
        self.systems.notify_readers(&mut Notice::Starting(&bound.table()));
        Ok(())
    }

    /// Runs every stage once. `resources` is `&mut Resources`, or the result of
    /// [`lend`](crate::Resources::lend).
    ///
    /// # Errors
    ///
    /// If there is no valid [`plan`](Self::plan), or a system without conditions lacks a resource,
    /// nothing runs. If a system fails or panics, its wave finishes, the commands of the other
    /// systems so far are applied, and the run stops. That too is the same on any number of
    /// threads. See [`set_overlap`](Self::set_overlap) for waves that overlap.
    pub fn run<'r>(
        &mut self,
        world: &mut World,
        resources: impl Into<Loans<'r>>,
        executor: &dyn Executor,
    ) -> Result<(), RunError> {
        self.run_some(None, world, resources.into(), executor)
    }

    /// Runs one stage alone.
    ///
    /// # Errors
    ///
    /// If there is no such stage, and as for [`run`](Self::run).
    pub fn run_stage<'r>(
        &mut self,
        stage: &str,
        world: &mut World,
        resources: impl Into<Loans<'r>>,
        executor: &dyn Executor,
    ) -> Result<(), RunError> {
        let stage = Stage::find(&self.systems.stages, stage, None)?;
        self.run_some(Some(stage), world, resources.into(), executor)
    }

    fn run_some(
        &mut self,
        only: Option<usize>,
        world: &mut World,
        loans: Loans<'_>,
        executor: &dyn Executor,
    ) -> Result<(), RunError> {
        self.plan()?;
        let bound = self.registry.bind(loans);
        let table = bound.table();
        let lacks_resources = !table.is_complete(&self.registry);
        if lacks_resources {
            self.systems.check_resources(only, &table)?;
        }
        // Readers join before any system runs, so that a new one misses nothing that another reads.
        self.systems.notify_readers(&mut Notice::Starting(&table));
        let mut runner = StageRunner {
            world,
            host: RunContext { table, executor },
            can_fork: executor.threads() > 1,
            lacks_resources,
            timing: StageTiming::default(),
            profile: self.profile.as_mut(),
            hook: self.hook.as_ref(),
        };
        runner.stages(&mut self.systems, only)
    }

    /// Has `hook` make every call of a system, in place of any earlier hook. It gets the system's
    /// name and a function that calls it, on the thread where the system is to run, so it can hold a
    /// profiler's scope open. Conditions and commands are outside it.
    ///
    /// A system fails if the hook panics or does not call it. A second call does nothing.
    ///
    /// ```
    /// let mut schedule = tempora_schedule::Schedule::new();
    /// schedule.set_hook(|name, call| {
    ///     println!("{name} starts on {:?}", std::thread::current().id());
    ///     call();
    /// });
    /// ```
    pub fn set_hook(&mut self, hook: impl Fn(&str, &mut dyn FnMut()) + Send + Sync + 'static) {
        self.hook = Some(Hook(Box::new(hook)));
    }

    /// Calls systems directly again.
    pub fn remove_hook(&mut self) {
        self.hook = None;
    }

    /// Times every system from now on, in place of any earlier profile.
    pub fn start_profile(&mut self, profile: Profile) {
        self.profile = Some(profile);
    }

    /// The profile so far, if one was started.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// Stops timing, and returns the profile if one was started.
    pub fn take_profile(&mut self) -> Option<Profile> {
        self.profile.take()
    }
}
