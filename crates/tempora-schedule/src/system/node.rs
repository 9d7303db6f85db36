//! A system as a member of a schedule.

use hecs::{Archetype, World};

use super::{Set, Sets, System};
use crate::access::{Access, Borrow};
use crate::error::{BuildError, CallError, RunError, catch};
use crate::names::TypeInfo;
use crate::param::{CommandTarget, Notice, RunContext};
use crate::profile::CallSpan;
use crate::resources::{ResourceRegistry, ResourceTable};
use crate::schedule::Packed;

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) system: System,
    /// Stays the same when other systems are removed.
    pub(crate) id: usize,
    /// The stage that was open when the system was added.
    pub(crate) open_stage: usize,
    /// Whether it is chained to the system that was added just before it.
    pub(crate) follows_previous: bool,
    /// The indices of its sets, as of the latest plan.
    pub(crate) sets: Vec<usize>,
    /// What the system and its own conditions touch.
    own_access: Access,
    /// That, and what the conditions of its sets touch, as of the latest plan.
    pub(crate) access: Access,
    /// A type that the system's own parameters cannot all borrow, kept for the plan to report.
    self_conflict: Option<TypeInfo>,
    pub(crate) pinned: bool,
    pub(crate) enabled: bool,
    /// How its forked call went, until the calling thread takes that up.
    pub(crate) report: CallReport,
    rows: RowCounter,
}

#[derive(Debug, Default)]
pub(crate) struct CallReport {
    pub(crate) fault: Option<CallError>,
    pub(crate) span: Option<CallSpan>,
}

impl Node {
    /// A node that has yet to be [declared](Self::declare).
    pub(crate) fn new(system: System, open_stage: usize) -> Self {
        Self {
            system,
            id: 0,
            open_stage,
            follows_previous: false,
            sets: Vec::new(),
            own_access: Access::default(),
            access: Access::default(),
            self_conflict: None,
            pinned: false,
            enabled: true,
            report: CallReport::default(),
            rows: RowCounter::default(),
        }
    }

    /// Takes an id and resource slots from the schedule that will run it, in place of any earlier.
    pub(crate) fn declare(&mut self, registry: &mut ResourceRegistry, next_id: &mut usize) {
        self.id = *next_id;
        *next_id += 1;
        let system = &mut self.system;
        let mut access = system.callable.declare(registry);
        self.self_conflict = access.self_conflict();
        self.pinned = system.callable.portable().is_none() || access.has_pinned_resource();
        let queries = access.queries.iter().filter_map(|query| query.walks).collect();
        self.rows = RowCounter { queries, ..RowCounter::default() };
        system.conditions.declare(registry);
        system.conditions.add_to(&mut access);
        if let Some(nested) = &mut system.nested {
            nested.declare(registry, next_id);
            // Being exclusive covers all that the nested systems borrow.
            access.world.push(Borrow::write::<World>());
            access.reads_events = true;
        }
        self.own_access = access;
    }

    /// Finds its sets. Any member may be the one to call a set's conditions, so each borrows what
    /// they do.
    pub(crate) fn join_sets(&mut self, sets: &Sets) -> Result<(), BuildError> {
        let found = self.system.sets.iter().map(|name| sets.find(name, self.system.name()));
        self.sets = found.collect::<Result<_, _>>()?;
        self.access.clone_from(&self.own_access);
        self.sets.iter().for_each(|&set| sets.all[set].conditions.add_to(&mut self.access));
        Ok(())
    }

    pub(crate) fn pack(self) -> Result<Packed<Self>, BuildError> {
        let system = self.system.pack()?;
        Ok(Box::new(move || Self { system: system(), ..self }))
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

    /// Whether it has conditions, of its own or through its sets.
    pub(crate) fn has_conditions(&self, sets: &[Set]) -> bool {
        let mut shared = self.sets.iter().map(|&set| &sets[set].conditions);
        !self.system.conditions.is_empty() || shared.any(|conditions| !conditions.is_empty())
    }

    /// Whether it has readers that miss the events of a turn in which it is skipped.
    pub(crate) fn misses_events(&self) -> bool {
        self.access.reads_events && !self.system.keeps_events
    }

    /// Fails if the system is sure to be called and its resources are not there.
    pub(crate) fn check_resources(
        &self,
        sets: &[Set],
        table: &ResourceTable<'_>,
    ) -> Result<(), RunError> {
        if !self.enabled || self.has_conditions(sets) {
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
    pub(crate) fn is_due(
        &mut self,
        sets: &mut [Set],
        world: &mut World,
        host: &RunContext<'_, '_>,
    ) -> Result<bool, CallError> {
        let mut is_due = self.enabled;
        for &set in &self.sets {
            is_due = is_due && sets[set].is_due(world, host)?;
        }
        is_due = is_due && self.system.conditions.hold(world, host)?;
        if !is_due {
            self.notify_readers(&mut Notice::Skipped(&host.table));
        }
        Ok(is_due)
    }

    pub(crate) fn notify_readers(&mut self, notice: &mut Notice<'_, '_>) {
        let is_told = match notice {
            Notice::Skipped(_) => self.misses_events(),
            _ => self.access.reads_events,
        };
        if is_told {
            self.system.callable.notify(notice);
            self.system.conditions.notify(notice);
            if let Some(nested) = &mut self.system.nested {
                nested.notify_readers(notice);
            }
        }
    }

    pub(crate) fn apply_commands(&mut self, world: &mut World) -> Result<(), CallError> {
        catch(|| {
            self.system.callable.notify(&mut Notice::Commands(CommandTarget(world)));
            Ok(())
        })
    }

    /// Discards what the system has recorded, and names it in the error.
    #[cold]
    pub(crate) fn fail(&mut self, fault: CallError) -> RunError {
        self.system.callable.notify(&mut Notice::Failed);
        fault.in_system(self.name())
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
