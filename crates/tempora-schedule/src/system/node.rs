//! A system as a member of a schedule.

use hecs::World;

use super::cost::{MeasuredCost, RowCounter};
use super::{Set, Sets, System};
use crate::access::{Access, Borrow};
use crate::error::{BuildError, CallError, RunError, catch};
use crate::names::TypeInfo;
use crate::param::{CommandTarget, Notice, ResourceTarget, RunContext};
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
    pub(crate) enabled: bool,
    /// Whether it has no conditions and no nested schedule, as of the latest plan.
    pub(crate) is_plain: bool,
    /// How its forked call went, until the calling thread takes that up.
    pub(crate) report: CallReport,
    pub(crate) measured: MeasuredCost,
    rows: RowCounter,
}

#[derive(Debug, Default)]
pub(crate) struct CallReport {
    pub(crate) fault: Option<CallError>,
    pub(crate) span: Option<CallSpan>,
    pub(crate) nanos: Option<usize>,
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
            enabled: true,
            is_plain: false,
            report: CallReport::default(),
            measured: MeasuredCost::default(),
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
        access.is_pinned = system.callable.portable().is_none() || access.has_pinned_resource();
        let queries = access.queries.iter().filter_map(|query| query.walks).collect();
        self.rows = RowCounter::new(queries);
        system.conditions.declare(registry);
        system.conditions.add_to(&mut access);
        if let Some(nested) = &mut system.nested {
            nested.declare(registry, next_id);
            access.runs_alone = true;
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
        self.is_plain = !self.has_conditions(&sets.all) && self.system.nested.is_none();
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

    /// A rough cost of one call. One that has never been timed costs at least `unknown`.
    #[inline]
    pub(crate) fn estimate_nanos(&mut self, world: &World, unknown: usize) -> usize {
        let of_rows = self.rows.count(world).saturating_mul(self.system.nanos_per_row);
        of_rows.saturating_add(self.system.nanos).max(self.measured.or(unknown))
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
            self.measured.note_skip();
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

    /// Commands for resources go last, so that they find the entities that the system has spawned.
    pub(crate) fn apply_commands(
        &mut self,
        world: &mut World,
        table: &ResourceTable<'_>,
    ) -> Result<(), CallError> {
        catch(|| {
            let System { callable, name, .. } = &mut self.system;
            callable.notify(&mut Notice::Commands(CommandTarget(world)));
            let mut outcome = Ok(());
            if !self.access.commanded.is_empty() {
                let target = ResourceTarget { world, table, system: name, outcome: &mut outcome };
                callable.notify(&mut Notice::ResourceCommands(target));
            }
            outcome
        })
    }

    /// Discards what the system has recorded, and names it in the error.
    #[cold]
    pub(crate) fn fail(&mut self, fault: CallError) -> RunError {
        self.system.callable.notify(&mut Notice::Failed);
        fault.in_system(self.name())
    }
}
