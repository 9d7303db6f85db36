//! The entities of a batch's rows.
//!
//! hecs offers an archetype's columns as slices, but its entities only as raw ids or through a
//! query. So a query is walked alongside, as far as there are rows that may have events.

use hecs::{Batch, Entity, With};
use tempora_state::Animator;

/// Matches the archetypes of animators, and borrows none of their columns.
pub(super) type OwnerQuery = With<Entity, &'static Animator>;

/// Reads the entities of one batch, from its start towards its end.
pub(super) struct Owners<'w> {
    entities: Batch<'w, OwnerQuery>,
    /// How many rows `entities` has passed.
    passed: usize,
}

impl<'w> Owners<'w> {
    pub(super) fn new(entities: Batch<'w, OwnerQuery>) -> Self {
        Self { entities, passed: 0 }
    }

    /// Writes into `out` the entities of the rows from `first` on, whose raw ids are `ids`.
    #[inline(never)]
    pub(super) fn read(&mut self, first: usize, ids: &[u32], out: &mut [Entity]) {
        if let Some(last_skipped) = (first - self.passed).checked_sub(1) {
            self.entities.nth(last_skipped);
        }
        let places = out[..ids.len()].iter_mut();
        places.zip(&mut self.entities).for_each(|(place, entity)| *place = entity);
        self.passed = first + ids.len();
        assert_eq!(out[0].id(), ids[0], "queries visit archetypes and rows in order");
    }
}
