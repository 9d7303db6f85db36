//! The list of systems, and the calls that change and run it.
//!
//! Any change drops the [plan](crate::plan). The next run makes another, binds the host's resources
//! to their slots, and hands each stage to [`run`].

mod run;

use hecs::World;

use run::StageRunner;

use crate::error::{BuildError, RunError};
use crate::executor::Executor;
use crate::param::{Notice, RunContext};
use crate::plan::{Plan, StagePlan};
use crate::profile::Profile;
use crate::resources::{Loans, ResourceRegistry, ResourceTable};
use crate::system::{IntoSystem, Label, Node, Stage};

/// The stage of systems that are added before any stage is.
const FIRST_STAGE: &str = "main";

/// Systems, and the order that they run in.
///
/// Systems that conflict run in the order they were added, unless
/// [`before`](IntoSystem::before), [`after`](IntoSystem::after) or a [`Stage`] says otherwise. The
/// rest may run in any order or at once, which makes no difference to the world or the resources.
///
/// A schedule can be changed between runs; it is planned again at the next one. It may hold
/// [pinned](crate::pinned) systems, so it stays on the thread that made it.
#[derive(Debug, Default)]
pub struct Schedule {
    nodes: Vec<Node>,
    stages: Vec<Stage>,
    registry: ResourceRegistry,
    plan: Option<Plan>,
    profile: Option<Profile>,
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
        let joins_open_stage = system.stage.as_ref().is_none_or(|stage| stage == FIRST_STAGE);
        if self.stages.is_empty() && joins_open_stage {
            self.add_stage(FIRST_STAGE);
        }
        let (id, open_stage) = (self.systems_ever_added, self.stages.len().saturating_sub(1));
        self.nodes.push(Node::new(system, id, open_stage, &mut self.registry));
        self.systems_ever_added += 1;
        self.plan = None;
        self
    }

    /// Adds a stage, which the systems added next will join.
    pub fn add_stage(&mut self, stage: impl Into<Stage>) -> &mut Self {
        let mut stage = stage.into();
        stage.conditions.declare(&mut self.registry);
        self.stages.push(stage);
        self.plan = None;
        self
    }

    /// Removes the systems that `label` matches, with their state.
    ///
    /// # Errors
    ///
    /// If it matches none.
    pub fn remove<M>(&mut self, label: impl Label<M>) -> Result<(), BuildError> {
        for index in self.find(label)?.into_iter().rev() {
            self.nodes.remove(index);
        }
        self.plan = None;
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
            self.nodes[index].enabled = enabled;
        }
        Ok(())
    }

    fn find<M>(&self, label: impl Label<M>) -> Result<Vec<usize>, BuildError> {
        label.target().find(&self.nodes)
    }

    /// Checks the schedule, and says what will run when and why.
    ///
    /// # Errors
    ///
    /// On a cycle, an unknown name, or a system that conflicts with itself.
    pub fn plan(&mut self) -> Result<&Plan, BuildError> {
        Self::planned(&mut self.plan, &self.nodes, &self.stages)
    }

    fn planned<'p>(
        plan: &'p mut Option<Plan>,
        nodes: &[Node],
        stages: &[Stage],
    ) -> Result<&'p Plan, BuildError> {
        match plan {
            Some(plan) => Ok(plan),
            None => Ok(plan.insert(Plan::new(nodes, stages)?)),
        }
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
        let plan = Self::planned(&mut self.plan, &self.nodes, &self.stages)?;
        let bound = self.registry.bind(resources.into());
        subscribe_readers(plan, &mut self.nodes, &mut self.stages, &bound.table());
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
    /// threads.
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
        let stage = Stage::find(&self.stages, stage, None)?;
        self.run_some(Some(stage), world, resources.into(), executor)
    }

    fn run_some(
        &mut self,
        only: Option<usize>,
        world: &mut World,
        loans: Loans<'_>,
        executor: &dyn Executor,
    ) -> Result<(), RunError> {
        let Self { nodes, stages, registry, plan, profile, .. } = self;
        let plan = Self::planned(plan, nodes, stages)?;
        let chosen =
            || plan.stages.iter().filter(|plan| only.is_none_or(|only| plan.stage == only));
        let bound = registry.bind(loans);
        let table = bound.table();
        if !table.is_complete(registry) {
            // Something is missing. That is an error now only for a system that is sure to be
            // called.
            let is_certain = |plan: &&StagePlan| stages[plan.stage].conditions.is_empty();
            let mut certain = chosen().filter(is_certain).flat_map(|plan| &plan.order);
            certain.try_for_each(|&index| nodes[index].check_resources(&table))?;
        }
        subscribe_readers(plan, nodes, stages, &table);
        let can_fork = executor.threads() > 1;
        let mut run = StageRunner {
            world,
            host: RunContext { table, executor },
            can_fork,
            profile: profile.as_mut(),
        };
        chosen().try_for_each(|plan| run.stage(&mut stages[plan.stage], plan, nodes))
    }

    /// Times every system from now on, in place of any earlier profile. Until this is called, a
    /// schedule reads no clock.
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

/// Readers join before any system runs, so that a new one misses nothing that another has read.
fn subscribe_readers(
    plan: &Plan,
    nodes: &mut [Node],
    stages: &mut [Stage],
    table: &ResourceTable<'_>,
) {
    let starting = &mut Notice::Starting(table);
    plan.event_readers.iter().for_each(|&index| nodes[index].notify_readers(starting));
    stages.iter_mut().for_each(|stage| stage.conditions.notify(starting));
}
