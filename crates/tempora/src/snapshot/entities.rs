//! Which entities live, and which handles hecs will issue next.
//!
//! hecs lets a free list be set only on a world with just the entities that it was taken from, and
//! cannot forget an id that it has issued. So a restore in place only spawns and despawns. A rebuild
//! follows hecs's own recipe for a new world, and moves every component.

use std::collections::HashSet;
use std::ops::Range;

use hecs::{Entity, World};
use tempora_core::internal::Room;

/// How much of the world a restore or a load is in charge of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restore {
    /// All of it. Newer entities are despawned, dead ones return under their old handles with their
    /// registered components, and later spawns get the handles that they got before.
    ///
    /// A component that is not registered stays as it is, and does not return with its entity. That
    /// suits a rollback, in which a handle still means the same entity.
    World,
    /// The host has put its own entities back. Those that are in the snapshot and alive get their
    /// registered components, and no entity of the host's is spawned or despawned.
    ///
    /// Tempora puts back those that it spawned for bursts and lingering particles, unless one of
    /// the host's now has that id.
    Animation,
    /// Like [`World`](Self::World), after emptying the world. Nothing of what was there is left on
    /// the entities that have the same handles, which suits loading a game over a title screen.
    Replace,
}

/// The generation of an id that has never been freed.
pub(super) const FIRST_GENERATION: u32 = 1;

/// `spawn_at` searches the free list. For more entities than this, emptying that first costs less.
const FEW_CHANGES: usize = 256;

/// hecs says whether a handle is reserved, but not which are. This many are tried for an id.
const GENERATIONS_TRIED: u32 = 1024;

/// hecs does not promise a layout for an entity's bits. A frozen saved game pins this one.
pub(super) fn generation(entity: Entity) -> u32 {
    (entity.to_bits().get() >> 32) as u32
}

pub(super) fn entity(id: u32, generation: u32) -> Option<Entity> {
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
    pub(super) fn new(living: Vec<Entity>, free: Vec<Entity>) -> Self {
        Self { living: living.len(), rows: living, free }
    }

    pub(super) fn of(world: &World) -> Self {
        let mut entities = Self::default();
        entities.capture(world);
        entities
    }

    pub(super) fn capture(&mut self, world: &World) {
        self.rows.clear();
        self.rows.reserve(world.len() as usize);
        world.query::<Entity>().iter().for_each(|entity| self.rows.push(entity));
        self.living = self.rows.len();
        self.free.clear();
        self.free.extend(world.freelist());
        self.add_reserved(world);
        let room = Room(self.rows.len() + self.free.len());
        room.trim(&mut self.rows);
        room.trim(&mut self.free);
    }

    /// Adds the entities that are reserved and not yet flushed, whose ids are in neither list.
    fn add_reserved(&mut self, world: &World) {
        let reserved = |id| {
            let mut handles =
                (FIRST_GENERATION..=GENERATIONS_TRIED).filter_map(|it| entity(id, it));
            handles.find(|&handle| world.contains(handle))
        };
        let issued = self.issued();
        if self.rows.len() + self.free.len() < issued as usize {
            let mut is_listed = vec![false; issued as usize];
            self.rows.iter().chain(&self.free).for_each(|it| is_listed[it.id() as usize] = true);
            self.rows
                .extend((0..issued).filter(|&id| !is_listed[id as usize]).filter_map(reserved));
        }
        self.rows.extend((issued..).map_while(reserved));
        self.living = self.rows.len();
    }

    /// How many ids have been issued.
    pub(super) fn issued(&self) -> u32 {
        extent(self.living().iter().chain(&self.free).copied())
    }

    pub(super) fn free(&self) -> &[Entity] {
        &self.free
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
        if !self.restore_in_place(world, scratch) {
            self.rebuild(world);
        }
    }

    /// Moves the components of these entities into a new world, and drops all others.
    pub(super) fn rebuild(&self, world: &mut World) {
        let (mut old, mut living) = (std::mem::take(world), self.living().to_vec());
        // In this order no id is ever on the free list, which `spawn_at` would search for it.
        living.sort_unstable_by_key(|entity| entity.id());
        for entity in living {
            match old.take(entity) {
                Ok(components) => world.spawn_at(entity, components),
                Err(_) => world.spawn_at(entity, ()),
            }
        }
        world.set_freelist(&self.free);
    }

    /// Returns whether it succeeded. It cannot if a host has left ids out of a free list that it set.
    fn restore_in_place(&self, world: &mut World, scratch: &mut RestoreScratch) -> bool {
        scratch.set_members(self.living());
        let mut list = std::mem::take(&mut scratch.list);
        list.clear();
        list.extend(world.query_mut::<Entity>().into_iter().filter(|&e| !scratch.contains(e)));
        for newer in list.drain(..) {
            world.despawn(newer).expect("it was just listed");
        }
        scratch.list = list;
        let RestoreScratch { list: wanted, free, placeholders, .. } = scratch;
        wanted.extend(self.living().iter().filter(|&&entity| !world.contains(entity)));

        // The ids issued since the snapshot go at the bottom of the free list as if never used,
        // which makes hecs issue them in the same order again.
        let issued = extent(world.freelist()).max(extent(world.query_mut::<Entity>().into_iter()));
        let issued_then = self.issued();
        free.clear();
        free.extend((issued_then..issued).rev().filter_map(|id| entity(id, FIRST_GENERATION)));
        free.extend(&self.free);

        // Each free handle that is not in its place is made by despawning the one before it.
        let in_place = world.freelist().zip(&*free).take_while(|&(now, &then)| now == then).count();
        let is_few = wanted.len() + free.len() - in_place <= FEW_CHANGES;
        let in_place = if is_few { in_place } else { 0 };
        let to_despawn = || free[in_place..].iter().map(|&handle| predecessor(handle));
        wanted.extend(to_despawn());
        let ids = world.freelist().len() - in_place + issued_then.saturating_sub(issued) as usize;
        placeholders.clear();
        placeholders.extend((0..ids).map(|_| world.spawn(())));

        wanted.sort_unstable_by_key(|entity| entity.id());
        placeholders.sort_unstable_by_key(|entity| entity.id());
        if !wanted.iter().map(|it| it.id()).eq(placeholders.iter().map(|it| it.id())) {
            return false;
        }
        for (&wanted, _) in
            wanted.iter().zip(&*placeholders).filter(|(wanted, held)| wanted != held)
        {
            world.spawn_at(wanted, ());
        }
        to_despawn().for_each(|entity| world.despawn(entity).expect("it was just spawned"));
        world.freelist().eq(free.iter().copied())
    }
}

/// The handle whose id hecs issues as `handle` once it is despawned.
fn predecessor(handle: Entity) -> Entity {
    let wrapped = || entity(handle.id(), u32::MAX);
    entity(handle.id(), generation(handle) - 1).or_else(wrapped).expect("only 0 is no generation")
}

/// Brings back those of Tempora's `own` entities that are dead, unless the host has their ids.
pub(super) fn revive(world: &mut World, own: impl Iterator<Item = Entity>) {
    let mut dead = Vec::from_iter(own.filter(|&entity| !world.contains(entity)));
    if dead.is_empty() {
        return;
    }
    let Entities { mut rows, mut free, .. } = Entities::of(world);
    let mut in_use: HashSet<u32> = rows.iter().map(|entity| entity.id()).collect();
    dead.retain(|entity| in_use.insert(entity.id()));
    // `spawn_at` would reorder the free list, and panics if the host has left an id out of it.
    rows.append(&mut dead);
    free.retain(|entity| !in_use.contains(&entity.id()));
    Entities::new(rows, free).restore(world, &mut RestoreScratch::default());
}

/// Working space for a restore, kept so that the next allocates nothing.
#[derive(Default)]
pub(super) struct RestoreScratch {
    /// The snapshot's entities, as the generation of each id. Zero for none.
    generations: Vec<u32>,
    pub(super) list: Vec<Entity>,
    /// The free list that is wanted.
    free: Vec<Entity>,
    /// Entities that hold ids for the moment.
    placeholders: Vec<Entity>,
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

    /// Gives back what a far larger world than that of `entities` took.
    pub(super) fn trim_to(&mut self, entities: &Entities) {
        let room = Room(entities.living + entities.free.len());
        if room.is_far_below(self.generations.capacity()) {
            *self = Self::default();
        }
    }
}
