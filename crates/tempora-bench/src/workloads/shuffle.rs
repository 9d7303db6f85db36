//! Putting a hecs world's ids and rows out of order.

use tempora::hecs::{Bundle, Component, Entity, World};

use crate::{Change, ShufflePlan, TAGS, aging_order};

#[derive(Default)]
struct Tag<const N: u8>;

/// Follows a [`ShufflePlan`] in hecs, in the same way whatever animates the entities.
#[derive(Debug)]
pub struct Shuffler {
    pub(crate) entities: Vec<Entity>,
    plan: ShufflePlan,
}

impl Shuffler {
    /// Spawns `count` entities, spread evenly over the archetypes.
    pub fn spawn<B: Bundle>(world: &mut World, count: usize, bundle: impl Fn(usize) -> B) -> Self {
        let (plan, tags) = ShufflePlan::new(count);
        let spawn = |index| spawn_tagged(world, bundle(index), tags[index]);
        Self { entities: (0..count).map(spawn).collect(), plan }
    }

    /// Changes one entity in a hundred, and returns the indices of those that were replaced.
    pub fn shuffle<B: Bundle>(
        &mut self,
        world: &mut World,
        bundle: impl Fn(usize) -> B,
    ) -> Vec<usize> {
        let mut replaced = Vec::new();
        for (index, change) in self.plan.next_changes() {
            let entity = &mut self.entities[index];
            match change {
                Change::Toggle(tag) => toggle(world, *entity, tag),
                Change::Replace(tags) => {
                    world.despawn(*entity).expect("the entity is alive");
                    *entity = spawn_tagged(world, bundle(index), tags);
                    replaced.push(index);
                }
            }
        }
        replaced.sort_unstable();
        replaced.dedup();
        replaced
    }
}

/// An empty world that will issue its first `count` ids in random order, as one does after hours of play.
pub fn aged_world<B: Bundle + 'static>(count: usize, bundle: impl Fn(usize) -> B) -> World {
    let mut world = World::new();
    for doomed in aging_order(world.spawn_batch((0..count).map(bundle)).collect()) {
        world.despawn(doomed).expect("each is despawned once");
    }
    world
}

fn spawn_tagged(world: &mut World, bundle: impl Bundle, tags: [bool; TAGS]) -> Entity {
    let entity = world.spawn(bundle);
    (0..TAGS).filter(|&tag| tags[tag]).for_each(|tag| toggle(world, entity, tag));
    entity
}

fn toggle(world: &mut World, entity: Entity, tag: usize) {
    fn flip<T: Component + Default>(world: &mut World, entity: Entity) {
        if world.remove_one::<T>(entity).is_err() {
            world.insert_one(entity, T::default()).expect("the entity is alive");
        }
    }
    [flip::<Tag<0>>, flip::<Tag<1>>, flip::<Tag<2>>, flip::<Tag<3>>][tag](world, entity);
}
