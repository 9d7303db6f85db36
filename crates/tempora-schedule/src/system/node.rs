//! A system as a member of a schedule.

use hecs::{Archetype, CommandBuffer, World};

use super::{CallResult, System};
use crate::access::Access;
use crate::error::{BuildError, CallError, RunError, catch};
use crate::names::TypeInfo;
use crate::param::{CommandVisitor, Notice, RunContext};
use crate::resources::{ResourceRegistry, ResourceTable};

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) system: System,
    /// Stays the same when other systems are removed.
    pub(crate) id: usize,
    /// The stage that was open when the system was added.
    pub(crate) open_stage: usize,
    /// What the system and its conditions touch.
    pub(crate) access: Access,
    /// A type that the system's own parameters cannot all borrow, kept for the plan to report.
    self_conflict: Option<TypeInfo>,
    pub(crate) pinned: bool,
    pub(crate) enabled: bool,
    rows: RowCounter,
}

impl Node {
    pub(crate) fn new(
        mut system: System,
        id: usize,
        open_stage: usize,
        registry: &mut ResourceRegistry,
    ) -> Self {
        let mut access = system.callable.declare(registry);
        let self_conflict = access.self_conflict();
        let pinned = system.callable.portable().is_none() || access.has_pinned_resource();
        let queries = access.queries.iter().filter_map(|query| query.walks).collect();
        access.extend(&system.conditions.declare(registry));
        let rows = RowCounter { queries, ..RowCounter::default() };
        Self { system, id, open_stage, access, self_conflict, pinned, enabled: true, rows }
    }

    pub(crate) fn name(&self) -> &str {
        self.system.name()
    }

    pub(crate) fn check(&self) -> Result<(), BuildError> {
        if let Some(ty) = self.self_conflict {
            let system = self.name().to_owned();
            return Err(BuildError::SelfConflict { system, borrowed: ty.name() });
        }
        self.system.conditions.check(self.name())
    }

    /// Fails if the system is sure to be called and its resources are not there.
    pub(crate) fn check_resources(&self, table: &ResourceTable<'_>) -> Result<(), RunError> {
        if !self.enabled || !self.system.conditions.is_empty() {
            return Ok(());
        }
        let checked = self.access.resources.iter().try_for_each(|resource| table.check(resource));
        checked.map_err(|fault| fault.in_system(self.name()))
    }

    /// A rough cost of one call, found without a clock.
    #[inline]
    pub(crate) fn estimate_nanos(&mut self, world: &World) -> usize {
        let rows = self.rows.count(world);
        rows.saturating_mul(self.system.nanos_per_row).saturating_add(self.system.nanos)
    }

    /// Whether the system is to be called now. If not, its turn is over.
    #[inline]
    pub(crate) fn is_due(&mut self, world: &mut World, host: &RunContext<'_, '_>) -> CallResult {
        let is_due = self.enabled && self.system.conditions.hold(world, host)?;
        if !is_due {
            self.notify_readers(&mut Notice::Skipped(&host.table));
        }
        Ok(is_due)
    }

    pub(crate) fn notify_readers(&mut self, notice: &mut Notice<'_, '_>) {
        if self.access.reads_events {
            self.system.callable.notify(notice);
            self.system.conditions.notify(notice);
        }
    }

    pub(crate) fn apply_commands(&mut self, world: &mut World) -> Result<(), CallError> {
        catch(|| {
            self.visit_commands(&mut |buffer| buffer.run_on(world));
            Ok(())
        })
    }

    /// Discards what the system has recorded, and names it in the error.
    #[cold]
    pub(crate) fn fail(&mut self, fault: CallError) -> RunError {
        self.visit_commands(&mut CommandBuffer::clear);
        fault.in_system(self.name())
    }

    fn visit_commands(&mut self, visit: &mut dyn FnMut(&mut CommandBuffer)) {
        self.system.callable.notify(&mut Notice::Commands(CommandVisitor(visit)));
    }
}

/// Counts the rows of a system's queries without asking hecs to match them each run.
///
/// Archetypes are only ever added, so their number says when to match again. Another world with
/// the same number can spoil an estimate, but never a result.
#[derive(Debug, Default)]
struct RowCounter {
    queries: Vec<fn(&Archetype) -> bool>,
    archetypes_seen: usize,
    /// An archetype's index, once for each query that matches it.
    matches: Vec<usize>,
}

impl RowCounter {
    #[inline]
    fn count(&mut self, world: &World) -> usize {
        if self.archetypes_seen != world.archetypes().len() {
            self.match_again(world);
        }
        let archetypes = self.matches.iter().filter_map(|&index| world.archetypes().nth(index));
        archetypes.map(|archetype| archetype.len() as usize).sum()
    }

    #[cold]
    fn match_again(&mut self, world: &World) {
        self.archetypes_seen = world.archetypes().len();
        self.matches.clear();
        for (index, archetype) in world.archetypes().enumerate() {
            let matching = self.queries.iter().filter(|matches| matches(archetype));
            self.matches.extend(matching.map(|_| index));
        }
    }
}
