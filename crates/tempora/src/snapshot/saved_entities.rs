//! The description of a world's entities.

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, require};

use super::entities::{Entities, FIRST_GENERATION, entity, generation};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEntities {
    /// For each id that has been issued, the generation that is alive, or zero.
    generations: Vec<u32>,
    /// The next to be issued is last.
    free: Vec<Entity>,
}

impl SavedEntities {
    pub(super) fn of(world: &World) -> Self {
        let entities = Entities::of(world);
        let (mut free, mut issued) = (entities.free().to_vec(), entities.issued());
        // A restore leaves never-used ids at the bottom of the free list. Leave them out, or a
        // restored world would have another checksum than the original.
        let unused = (0..issued).rev().map(|id| entity(id, FIRST_GENERATION));
        let unused = free.iter().zip(unused).take_while(|&(&a, b)| Some(a) == b).count();
        free.drain(..unused);
        issued -= unused as u32;

        let mut generations = vec![0; issued as usize];
        entities
            .living()
            .iter()
            .for_each(|&entity| generations[entity.id() as usize] = generation(entity));
        Self { generations, free }
    }

    /// How many ids have been issued.
    pub(super) fn issued(&self) -> u32 {
        self.generations.len() as u32
    }

    pub(super) fn is_alive(&self, entity: Entity) -> bool {
        self.generations.get(entity.id() as usize) == Some(&generation(entity))
    }

    pub(super) fn load(&self) -> Result<Entities, Fault> {
        let mut is_taken = Vec::from_iter(self.generations.iter().map(|&alive| alive != 0));
        let mut take = |free: &Entity| {
            is_taken
                .get_mut(free.id() as usize)
                .is_some_and(|taken| !std::mem::replace(taken, true))
        };
        let are_free = self.free.iter().all(&mut take);
        require(are_free, "a free entity is alive, unknown or listed twice")?;
        let living = self.generations.iter().zip(0..).filter_map(|(&alive, id)| entity(id, alive));
        Ok(Entities::new(living.collect(), self.free.clone()))
    }
}
