//! The entities of an archetype's rows.
//!
//! hecs offers an archetype's columns as slices, but its entities only as raw ids or through a
//! query, which cannot skip. Walking one to the few rows with events took a sixth of a crowd's
//! step.
//!
//! # Invariant
//!
//! The ids of a [`RowEntities`] are those of one of its world's archetypes, so their entities live.

#![expect(unsafe_code, reason = "hecs has no safe way from a row to its entity")]

use hecs::{Archetype, Entity, World};

/// The entities of a run of rows.
#[derive(Clone, Copy)]
pub(crate) struct RowEntities<'w> {
    world: &'w World,
    ids: &'w [u32],
}

impl<'w> RowEntities<'w> {
    /// Each archetype of `world`, with the entities of all its rows.
    pub(crate) fn by_archetype(world: &'w World) -> impl Iterator<Item = (&'w Archetype, Self)> {
        world.archetypes().map(move |archetype| (archetype, Self { world, ids: archetype.ids() }))
    }

    /// Takes the first `count` rows off, or as many as there are.
    pub(crate) fn split_off(&mut self, count: usize) -> Self {
        let ids = self.ids.split_off(..count.min(self.ids.len())).unwrap_or_default();
        Self { ids, ..*self }
    }

    #[inline]
    pub(crate) fn entity(self, row: usize) -> Entity {
        // SAFETY: the id is in an archetype, and the world cannot change while it is borrowed.
        unsafe { self.world.find_entity_from_id(self.ids[row]) }
    }
}
