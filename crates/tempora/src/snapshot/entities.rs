//! Which entities live, and which handles hecs will issue next.

use std::ops::Range;

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, require};

/// How much of the world a restore or a load is in charge of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restore {
    /// All of it. Newer entities are despawned, dead ones return under their old handles with their
    /// registered components, and later spawns get the handles that they got before.
    ///
    /// A component that is not registered stays as it is, and does not return with its entity.
    World,
    /// The host has put its own entities back. Those that are in the snapshot and alive get their
    /// registered components, and no entity of the host's is spawned or despawned.
    Animation,
}

/// The generation of an id that has never been freed.
const FIRST_GENERATION: u32 = 1;

/// hecs does not promise a layout for an entity's bits. A frozen saved game pins this one.
fn generation(entity: Entity) -> u32 {
    (entity.to_bits().get() >> 32) as u32
}

fn entity(id: u32, generation: u32) -> Option<Entity> {
    Entity::from_bits(u64::from(generation) << 32 | u64::from(id))
}

/// One more than the highest id, or 0 if there are none.
fn extent(entities: impl Iterator<Item = Entity>) -> u32 {
    entities.map(|entity| entity.id() + 1).max().unwrap_or(0)
}

/// The entities of a snapshot.
#[derive(Default)]
pub(super) struct Entities {
    /// The living, archetype by archetype. After them, for a loaded game, those of each column.
    rows: Vec<Entity>,
    living: usize,
    /// The next to be issued is last.
    free: Vec<Entity>,
}

impl Entities {
    pub(super) fn capture(&mut self, world: &World) {
        self.rows.clear();
        self.rows.reserve(world.len() as usize);
        world.query::<Entity>().iter().for_each(|entity| self.rows.push(entity));
        self.living = self.rows.len();
        self.free.clear();
        self.free.extend(world.freelist());
    }

    pub(super) fn living(&self) -> &[Entity] {
        &self.rows[..self.living]
    }

    /// The entities that a column's ranges refer to.
    pub(super) fn rows(&self) -> &[Entity] {
        &self.rows
    }

    /// Adds the owners of a loaded column, and returns where they are.
    pub(super) fn add_rows(&mut self, owners: impl Iterator<Item = Entity>) -> Range<usize> {
        let first = self.rows.len();
        self.rows.extend(owners);
        first..self.rows.len()
    }

    /// Despawns and respawns until `world` has these entities, and will issue the same ones next.
    pub(super) fn restore(&self, world: &mut World, scratch: &mut RestoreScratch) {
        let living = self.living();
        let is_unchanged = world.len() as usize == living.len()
            && world.query_mut::<Entity>().into_iter().eq(living.iter().copied());
        if is_unchanged && world.freelist().eq(self.free.iter().copied()) {
            return;
        }
        scratch.set_members(living);
        let mut list = std::mem::take(&mut scratch.list);
        list.clear();
        list.extend(world.query_mut::<Entity>().into_iter().filter(|&e| !scratch.contains(e)));
        for newer in list.drain(..) {
            world.despawn(newer).expect("it was just listed");
        }
        let issued = extent(world.freelist()).max(scratch.generations.len() as u32);

        if (world.len() as usize) < living.len() {
            // To bring the dead back, make them the free list and spawn as many. `spawn_at` would
            // search the whole free list for each.
            list.extend(living.iter().filter(|&&entity| !world.contains(entity)));
            world.set_freelist(&list);
            list.drain(..).for_each(|_| _ = world.spawn(()));
        }

        // hecs cannot forget an id that it has issued. So those issued since the snapshot go at the
        // bottom of the free list as if never used, which makes it issue them in the same order.
        let issued_then = extent(self.free.iter().copied()).max(scratch.generations.len() as u32);
        list.extend((issued_then..issued).rev().filter_map(|id| entity(id, FIRST_GENERATION)));
        list.extend(&self.free);
        world.set_freelist(&list);
        scratch.list = list;
    }
}

/// An entity for the tween engine in a world that the host has restored: `marker` if that is
/// unused, or else a new one.
pub(super) fn reclaim(world: &mut World, marker: Entity) -> Entity {
    if world.entity(marker).is_ok_and(|found| found.is_empty()) {
        return marker;
    }
    if world.query_mut::<Entity>().into_iter().any(|other| other.id() == marker.id()) {
        return world.spawn(());
    }
    // `spawn_at` would reorder the free list, and panics if the host has left the id out of it.
    let free = Vec::from_iter(world.freelist().filter(|other| other.id() != marker.id()));
    world.set_freelist(&[marker]);
    let marker = world.spawn(());
    world.set_freelist(&free);
    marker
}

/// Working space for a restore, kept so that the next allocates nothing.
#[derive(Default)]
pub(super) struct RestoreScratch {
    /// The snapshot's entities, as the generation of each id. Zero for none.
    generations: Vec<u32>,
    pub(super) list: Vec<Entity>,
    /// By id, whether the snapshot has the component that is being restored.
    pub(super) had_component: Vec<bool>,
}

impl RestoreScratch {
    pub(super) fn set_members(&mut self, entities: &[Entity]) {
        self.generations.clear();
        self.generations.resize(extent(entities.iter().copied()) as usize, 0);
        for &entity in entities {
            self.generations[entity.id() as usize] = generation(entity);
        }
    }

    pub(super) fn contains(&self, entity: Entity) -> bool {
        self.generations.get(entity.id() as usize) == Some(&generation(entity))
    }
}

/// The description of a world's entities.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedEntities {
    /// For each id that has been issued, the generation that is alive, or zero.
    generations: Vec<u32>,
    /// The next to be issued is last.
    free: Vec<Entity>,
}

impl SavedEntities {
    pub(super) fn of(world: &World) -> Self {
        let mut free = Vec::from_iter(world.freelist());
        let mut query = world.query::<Entity>();
        let mut issued = extent(query.iter().chain(free.iter().copied()));
        // A restore leaves never-used ids at the bottom of the free list. Leave them out, or a
        // restored world would have another checksum than the original.
        let unused = (0..issued).rev().map(|id| entity(id, FIRST_GENERATION));
        let unused = free.iter().zip(unused).take_while(|&(&a, b)| Some(a) == b).count();
        free.drain(..unused);
        issued -= unused as u32;

        let mut generations = vec![0; issued as usize];
        query.iter().for_each(|entity| generations[entity.id() as usize] = generation(entity));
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
        let rows = Vec::from_iter(living);
        Ok(Entities { living: rows.len(), rows, free: self.free.clone() })
    }
}
