//! The entities of a batch's rows.
//!
//! hecs offers an archetype's columns as slices, but its entities only as raw ids or through a
//! query. Only about one row in forty has an event, so a query is walked alongside, in jumps.

use hecs::{Batch, Entity, With};
use tempora_state::Animator;

/// Matches the archetypes of animators, and borrows none of their columns.
pub(super) type OwnerQuery = With<Entity, &'static Animator>;

/// Finds the entities of one batch, for rows that are asked for in rising order.
pub(super) struct Owners<'w> {
    entities: Batch<'w, OwnerQuery>,
    /// The raw ids of the same rows.
    ids: &'w [u32],
    /// How many rows `entities` has passed.
    passed: usize,
    last: Entity,
}

impl<'w> Owners<'w> {
    pub(super) fn new(entities: Batch<'w, OwnerQuery>, ids: &'w [u32]) -> Self {
        Self { entities, ids, passed: 0, last: Entity::DANGLING }
    }

    #[inline]
    pub(super) fn get(&mut self, row: usize) -> Entity {
        if let Some(skipped) = row.checked_sub(self.passed) {
            self.last = self.entities.nth(skipped).unwrap_or(Entity::DANGLING);
            self.passed = row + 1;
        }
        assert_eq!(self.last.id(), self.ids[row], "queries visit archetypes and rows in order");
        self.last
    }
}
