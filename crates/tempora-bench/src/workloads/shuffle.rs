//! Keeping a world's rows on the move.

use tempora::Rng;
use tempora::hecs::{Bundle, Component, Entity, World};

/// Four of these make 16 archetypes.
#[derive(Default)]
struct Tag<const N: u8>;

/// Moves and replaces entities, in the same way whatever animates them.
pub(crate) struct Shuffler {
    pub(crate) entities: Vec<Entity>,
    rng: Rng,
}

impl Shuffler {
    /// Spawns `count` entities, spread evenly over the archetypes.
    pub(crate) fn spawn<B: Bundle>(
        world: &mut World,
        count: usize,
        bundle: impl Fn(usize) -> B,
    ) -> Self {
        let mut rng = Rng::new(3);
        let entities =
            (0..count).map(|index| spawn_anywhere(world, &mut rng, bundle(index))).collect();
        Self { entities, rng }
    }

    /// Changes one entity in a hundred, and returns the indices of those that were replaced.
    pub(crate) fn shuffle<B: Bundle>(
        &mut self,
        world: &mut World,
        bundle: impl Fn(usize) -> B,
    ) -> Vec<usize> {
        let mut replaced = Vec::new();
        for _ in 0..self.entities.len().div_ceil(100) {
            let index = self.rng.below(self.entities.len() as u64) as usize;
            let entity = &mut self.entities[index];
            if self.rng.chance(0.5) {
                toggle(world, *entity, self.rng.below(4));
            } else if world.despawn(*entity).is_ok() {
                *entity = spawn_anywhere(world, &mut self.rng, bundle(index));
                replaced.push(index);
            }
        }
        replaced.sort_unstable();
        replaced.dedup();
        replaced
    }
}

/// An empty world that will issue its first `count` ids in random order, as one does after hours of play.
pub(crate) fn aged_world<B: Bundle + 'static>(count: usize, bundle: impl Fn(usize) -> B) -> World {
    let (mut world, mut rng) = (World::new(), Rng::new(8));
    let mut living: Vec<_> = world.spawn_batch((0..count).map(bundle)).collect();
    while !living.is_empty() {
        let doomed = living.swap_remove(rng.below(living.len() as u64) as usize);
        world.despawn(doomed).expect("each is despawned once");
    }
    world
}

fn spawn_anywhere(world: &mut World, rng: &mut Rng, bundle: impl Bundle) -> Entity {
    let entity = world.spawn(bundle);
    (0..4).filter(|_| rng.chance(0.5)).for_each(|tag| toggle(world, entity, tag));
    entity
}

fn toggle(world: &mut World, entity: Entity, tag: u64) {
    fn flip<T: Component + Default>(world: &mut World, entity: Entity) {
        if world.remove_one::<T>(entity).is_err() {
            world.insert_one(entity, T::default()).expect("the entity is alive");
        }
    }
    [flip::<Tag<0>>, flip::<Tag<1>>, flip::<Tag<2>>, flip::<Tag<3>>][tag as usize](world, entity);
}
