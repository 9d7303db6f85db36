//! The part of a schedule that can be nested in another.

use crate::error::{BuildError, RunError};
use crate::param::Notice;
use crate::plan::{EarlyStarts, Plan};
use crate::resources::{ResourceRegistry, ResourceTable};
use crate::system::{Node, Sets, Stage};

/// Systems with their stages, sets and plan. Resource slots are those of the outermost schedule.
#[derive(Debug, Default)]
pub(crate) struct Systems {
    pub(super) nodes: Vec<Node>,
    pub(super) stages: Vec<Stage>,
    pub(super) sets: Sets,
    pub(super) early_starts: EarlyStarts,
    pub(super) plan: Option<Plan>,
}

impl Systems {
    pub(crate) fn plan(&mut self) -> Result<&Plan, BuildError> {
        match &mut self.plan {
            Some(plan) => Ok(plan),
            none => {
                let plan = none.insert(Plan::new(&mut self.nodes, &self.stages, &self.sets)?);
                plan.join_waves(self.early_starts, &self.nodes, &self.sets);
                Ok(plan)
            }
        }
    }

    /// Takes resource slots and system ids from the schedule that these are nested in.
    pub(crate) fn declare(&mut self, registry: &mut ResourceRegistry, next_id: &mut usize) {
        self.stages.iter_mut().for_each(|stage| stage.conditions.declare(registry));
        self.sets.all.iter_mut().for_each(|set| set.conditions.declare(registry));
        self.nodes.iter_mut().for_each(|node| node.declare(registry, next_id));
        self.plan = None;
    }

    /// Fails if a system that is sure to be called lacks a resource.
    pub(super) fn check_resources(
        &self,
        only: Option<usize>,
        table: &ResourceTable<'_>,
    ) -> Result<(), RunError> {
        let chosen = self.plan.iter().flat_map(|plan| plan.chosen_stages(only));
        let certain = chosen.filter(|plan| self.stages[plan.stage].conditions.is_empty());
        let mut systems = certain.flat_map(|plan| &plan.order);
        systems.try_for_each(|&index| self.nodes[index].check_resources(&self.sets.all, table))
    }

    /// Tells every event reader that has a turn in the plan.
    pub(crate) fn notify_readers(&mut self, notice: &mut Notice<'_, '_>) {
        let Some(plan) = &self.plan else { return };
        plan.event_readers.iter().for_each(|&index| self.nodes[index].notify_readers(notice));
        for plan in &plan.stages {
            self.stages[plan.stage].conditions.notify(notice);
            plan.last_of_sets.iter().for_each(|&set| self.sets.all[set].conditions.notify(notice));
        }
    }
}
