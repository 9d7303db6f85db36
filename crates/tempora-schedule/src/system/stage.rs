//! Named parts of a schedule.

use std::fmt;

use super::{Condition, Conditions};
use crate::error::BuildError;
use crate::names;
use crate::schedule::Packed;

/// A named part of a schedule. It starts when the one before has finished and had its commands
/// applied. A plain name converts into one.
///
/// ```
/// use tempora_schedule::{Schedule, Stage};
///
/// struct Paused(bool);
/// # fn read_keys() {} fn steer() {} fn collide() {}
///
/// let mut schedule = Schedule::new();
/// schedule.add_stage("input").add(read_keys);
/// schedule.add_stage(Stage::new("play").run_if(|paused: &Paused| !paused.0));
/// schedule.add(steer).add(collide);
/// # schedule.plan().unwrap();
/// ```
#[must_use = "add it to a schedule"]
pub struct Stage {
    pub(crate) name: String,
    pub(crate) before: Option<String>,
    pub(crate) conditions: Conditions,
    pub(crate) kind: StageKind,
    /// Whether its last run was too short for its systems to be worth timing.
    pub(crate) was_brief: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StageKind {
    /// Added by the host.
    Named,
    /// The `main` that a schedule adds for systems that come before any stage.
    Implicit,
    /// Runs ahead of the other kinds, whenever it was added.
    Leading,
}

impl Stage {
    /// A stage that always runs, after those added so far.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            before: None,
            conditions: Conditions::default(),
            kind: StageKind::Named,
            was_brief: false,
        }
    }

    /// Goes just in front of a stage that was added earlier.
    pub fn before(self, stage: impl Into<String>) -> Self {
        Self { before: Some(stage.into()), ..self }
    }

    /// Runs only when `condition` holds as the stage starts.
    pub fn run_if<M: 'static>(mut self, condition: impl Condition<M>) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Like [`run_if`](Self::run_if), and lets the schedule be [sent](crate::Schedule::into_send).
    pub fn run_if_send<M: 'static>(mut self, condition: impl Condition<M> + Send) -> Self {
        self.conditions.push_send(condition);
        self
    }

    pub(crate) fn pack(self) -> Result<Packed<Self>, BuildError> {
        let conditions = self.conditions.pack(&self.name)?;
        Ok(Box::new(move || Self { conditions: conditions(), ..self }))
    }

    /// Whether an appended stage is this one, and asks for nothing that this one lacks.
    pub(crate) fn can_absorb(&self, other: &Self) -> bool {
        self.name == other.name
            && other.conditions.is_empty()
            && (other.before.is_none() || other.before == self.before)
    }

    /// The index of the stage called `name`.
    pub(crate) fn find(
        stages: &[Self],
        name: &str,
        wanted_by: Option<&str>,
    ) -> Result<usize, BuildError> {
        let found = stages.iter().position(|stage| stage.name == name);
        found.ok_or_else(|| Self::unknown(stages, name, wanted_by))
    }

    /// The error for a `name` that none of `stages` has.
    pub(crate) fn unknown(stages: &[Self], name: &str, wanted_by: Option<&str>) -> BuildError {
        BuildError::UnknownStage {
            name: name.to_owned(),
            wanted_by: wanted_by.map(str::to_owned),
            nearest: names::nearest(name, stages.iter().map(|stage| &*stage.name)),
        }
    }
}

impl From<&str> for Stage {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Stage {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("name", &self.name).finish_non_exhaustive()
    }
}
