//! Which entities a page animates. An entity's *local id* is its id less the page's first.

use std::num::NonZeroU32;

use educe::Educe;
use hecs::Entity;

use crate::field::{self, CHUNK, PAGE_SIZE};
use crate::prefetch::prefetch_first_line;

#[inline]
pub(crate) fn page_of(entity: Entity) -> u32 {
    entity.id() / PAGE_SIZE as u32
}

#[inline]
pub(crate) fn local_id_of(entity: Entity) -> u16 {
    (entity.id() % PAGE_SIZE as u32) as u16
}

/// For each local id of a page, the entity that its records are aimed at.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Entities {
    pub(crate) first_id: u32,
    pub(crate) generations: Vec<[NonZeroU32; CHUNK]>,
}

impl Entities {
    pub(super) fn new(page: u32) -> Self {
        Self { first_id: page * PAGE_SIZE as u32, generations: Vec::new() }
    }

    #[inline]
    pub(crate) fn get(&self, local_id: u16) -> Entity {
        self.try_get(local_id).expect("an id is aimed before anything is put on it")
    }

    #[inline]
    pub(crate) fn prefetch(&self, local_id: u16) {
        self.generations.as_flattened().get(usize::from(local_id)).map(prefetch_first_line);
    }

    /// Whether the local id of `entity` is aimed at it, and not at an earlier holder of its id.
    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.try_get(local_id_of(entity)) == Some(entity)
    }

    /// Aims the local id of `entity` at it. Nothing may be left on that id.
    #[inline]
    pub(crate) fn adopt(&mut self, entity: Entity) {
        let local_id = usize::from(local_id_of(entity));
        if self.generations.len() <= local_id / CHUNK {
            self.generations.resize(local_id / CHUNK + 1, [NonZeroU32::MAX; CHUNK]);
        }
        self.generations.as_flattened_mut()[local_id] = field::generation(entity);
    }

    #[inline]
    fn try_get(&self, local_id: u16) -> Option<Entity> {
        let generation = *self.generations.as_flattened().get(usize::from(local_id))?;
        field::entity(self.first_id + u32::from(local_id), generation)
    }
}
