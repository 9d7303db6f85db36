//! What tweens are aimed at.

use hecs::Entity;
use serde::{Deserialize, Serialize};

/// A stand-in for an entity in a shared timeline: `Slot(0)` is the first entity that it is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot(pub u16);

/// An entity, or a slot that will be filled with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// This entity.
    Entity(Entity),
    /// The entity that fills this slot.
    Slot(Slot),
}

impl Target {
    /// `slots` must have been checked against the timeline that this target is in.
    #[inline]
    pub(crate) fn resolve(self, slots: &[Entity]) -> Entity {
        match self {
            Self::Entity(entity) => entity,
            Self::Slot(slot) => slots[usize::from(slot.0)],
        }
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Slot> for Target {
    fn from(slot: Slot) -> Self {
        Self::Slot(slot)
    }
}

/// The targets of a tween in a timeline: one entity or slot, or an array, slice or vector of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Targets(pub(crate) Vec<Target>);

impl<T: Into<Target>> From<T> for Targets {
    fn from(target: T) -> Self {
        Self(vec![target.into()])
    }
}

impl<T: Into<Target>> FromIterator<T> for Targets {
    fn from_iter<I: IntoIterator<Item = T>>(targets: I) -> Self {
        Self(targets.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Target>> From<Vec<T>> for Targets {
    fn from(targets: Vec<T>) -> Self {
        targets.into_iter().collect()
    }
}

impl<T: Into<Target>, const N: usize> From<[T; N]> for Targets {
    fn from(targets: [T; N]) -> Self {
        targets.into_iter().collect()
    }
}

impl<T: Into<Target> + Copy> From<&[T]> for Targets {
    fn from(targets: &[T]) -> Self {
        targets.iter().copied().collect()
    }
}
