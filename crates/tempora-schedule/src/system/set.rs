//! Systems that share an order and conditions.

use std::collections::BTreeMap;
use std::fmt;

use hecs::World;

use super::{Condition, Conditions, ErasedLabel, Label};
use crate::error::{BuildError, CallError, Cause};
use crate::names;
use crate::param::{Notice, RunContext};
use crate::resources::ResourceRegistry;
use crate::schedule::{Packed, pack_all};

/// An order and conditions for every system that is [`in_set`](crate::IntoSystem::in_set).
///
/// Its name is a [label](Label) for its members. A set may be empty, and what comes before it then
/// still precedes what comes after it. A plain name converts into one.
///
/// ```
/// use tempora_schedule::{IntoSystem, Schedule, Set};
///
/// struct Paused(bool);
/// # fn read_keys() {} fn steer() {} fn collide() {}
///
/// let mut schedule = Schedule::new();
/// schedule.add_set(Set::new("play").after(read_keys).run_if(|paused: &Paused| !paused.0));
/// schedule.add(steer.in_set("play")).add(collide.in_set("play")).add(read_keys);
/// assert!(schedule.plan()?.order().eq(["read_keys", "steer", "collide"]));
/// # Ok::<(), tempora_schedule::BuildError>(())
/// ```
#[must_use = "add it to a schedule"]
pub struct Set {
    pub(crate) name: String,
    pub(crate) before: Vec<ErasedLabel>,
    pub(crate) after: Vec<ErasedLabel>,
    pub(crate) conditions: Conditions,
    /// What the conditions have said in this run, once a member has asked.
    is_due: Option<bool>,
}

impl Set {
    /// A set with no order and no conditions.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            before: Vec::new(),
            after: Vec::new(),
            conditions: Conditions::default(),
            is_due: None,
        }
    }

    /// Every member runs before the systems that `label` matches.
    pub fn before<M>(mut self, label: impl Label<M>) -> Self {
        self.before.push(label.target());
        self
    }

    /// Every member runs after the systems that `label` matches.
    pub fn after<M>(mut self, label: impl Label<M>) -> Self {
        self.after.push(label.target());
        self
    }

    /// The members run only when `condition` holds. It is called once a run, at the first member's
    /// turn, so they all get the same answer.
    pub fn run_if<M: 'static>(mut self, condition: impl Condition<M> + Send) -> Self {
        self.conditions.push_send(condition);
        self
    }

    fn pack(self) -> Result<Packed<Self>, BuildError> {
        let conditions = self.conditions.pack(&self.name)?;
        Ok(Box::new(move || Self { conditions: conditions(), ..self }))
    }

    pub(crate) fn start_run(&mut self) {
        self.is_due = None;
    }

    pub(crate) fn is_due(
        &mut self,
        world: &mut World,
        host: &RunContext<'_, '_>,
    ) -> Result<bool, CallError> {
        if let Some(is_due) = self.is_due {
            return Ok(is_due);
        }
        let outcome = self.conditions.hold(world, host);
        self.is_due = Some(matches!(outcome, Ok(true)));
        if self.is_due == Some(false) {
            self.conditions.notify(&mut Notice::Skipped(&host.table));
        }
        outcome.map_err(|fault| CallError::new(Cause::Named(fault.in_system(&self.name))))
    }

    /// The last member has had its turn. Conditions that were not called miss this run's events,
    /// which would otherwise pile up for them.
    pub(crate) fn end_turn(&mut self, host: &RunContext<'_, '_>) {
        if self.is_due.is_none() {
            self.conditions.notify(&mut Notice::Skipped(&host.table));
        }
    }
}

impl From<&str> for Set {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Set {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Set").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The sets of a schedule, one for each name.
#[derive(Debug, Default)]
pub(crate) struct Sets {
    pub(crate) all: Vec<Set>,
    indices: BTreeMap<String, usize>,
}

impl Sets {
    /// Adds `set`, or adds its order and conditions to the one that has its name.
    pub(crate) fn add(&mut self, set: Set, registry: &mut ResourceRegistry) {
        let index = *self.indices.entry(set.name.clone()).or_insert_with(|| {
            self.all.push(Set::new(set.name));
            self.all.len() - 1
        });
        let merged = &mut self.all[index];
        merged.before.extend(set.before);
        merged.after.extend(set.after);
        merged.conditions.append(set.conditions);
        merged.conditions.declare(registry);
    }

    pub(crate) fn pack(self) -> Result<Packed<Self>, BuildError> {
        let all = pack_all(self.all, Set::pack)?;
        Ok(Box::new(move || Self { all: all(), ..self }))
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The index of the set that the system `wanted_by` says it is in.
    pub(crate) fn find(&self, name: &str, wanted_by: &str) -> Result<usize, BuildError> {
        self.index_of(name).ok_or_else(|| BuildError::UnknownSet {
            name: name.to_owned(),
            wanted_by: Some(wanted_by.to_owned()),
            nearest: names::nearest(name, self.names()),
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.indices.keys().map(String::as_str)
    }
}
