//! Naming a clip, state or parameter by id or by name.

use tempora_core::Name;
use tempora_state::{ClipId, ClipSetId, Param, StateId};

/// An id, or a name to look it up by. Ids are faster, so get one ahead for anything done often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdOrName<'a, Id> {
    /// The id itself.
    Id(Id),
    /// The name.
    Name(&'a str),
}

impl<Id> IdOrName<'_, Id> {
    pub(super) fn resolve<E>(self, look_up: impl FnOnce(&str) -> Result<Id, E>) -> Result<Id, E> {
        match self {
            Self::Id(id) => Ok(id),
            Self::Name(name) => look_up(name),
        }
    }
}

impl<'a, Id> From<&'a str> for IdOrName<'a, Id> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a, Id> From<&'a String> for IdOrName<'a, Id> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl<'a, Id> From<&'a Name> for IdOrName<'a, Id> {
    fn from(name: &'a Name) -> Self {
        Self::Name(name)
    }
}

impl From<ClipId> for IdOrName<'_, ClipId> {
    fn from(id: ClipId) -> Self {
        Self::Id(id)
    }
}

impl From<ClipSetId> for IdOrName<'_, ClipSetId> {
    fn from(id: ClipSetId) -> Self {
        Self::Id(id)
    }
}

impl From<StateId> for IdOrName<'_, StateId> {
    fn from(id: StateId) -> Self {
        Self::Id(id)
    }
}

impl<T> From<Param<T>> for IdOrName<'_, Param<T>> {
    fn from(id: Param<T>) -> Self {
        Self::Id(id)
    }
}
