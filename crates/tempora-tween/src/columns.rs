//! Mutable access to components from several threads, divided by entity id.
//!
//! hecs divides a query among threads only by rows, which move whenever an entity is despawned or
//! gains a component. Dividing by id needs no repair after those, and this module is what it costs.
//!
//! # Invariant
//!
//! [`Columns`] holds hecs's unique borrow of each component type for as long as it lives. The
//! [`Shard`]s that exist at one time have disjoint ranges of ids, each hands out components only
//! for ids in its own range, and those references borrow the shard mutably. So no component is
//! ever referred to twice.

#![expect(unsafe_code, reason = "hecs has no safe way to share a view among writers")]

use std::any::TypeId;
use std::num::NonZeroU32;
use std::ops::Range;

use hecs::{Component, Entity, ViewBorrow, World};

/// How many entities [`Components::write_run`] finds before it writes any.
pub(crate) const CHUNK: usize = 4;

/// A `ViewBorrow<&mut C>` with `C` erased. `Any` cannot serve, since a view is not `'static`.
trait ErasedView: Sync {}

impl<C: Component> ErasedView for ViewBorrow<'_, &mut C> {}

/// The unique borrow of one component type in a world.
pub(crate) struct Column<'w> {
    component: TypeId,
    view: Box<dyn ErasedView + 'w>,
}

impl<'w> Column<'w> {
    pub(crate) fn borrow<C: Component>(world: &'w World) -> Self {
        Self { component: TypeId::of::<C>(), view: Box::new(world.view::<&mut C>()) }
    }

    fn view<C: Component>(&self) -> Option<&ViewBorrow<'w, &'static mut C>> {
        let view: *const (dyn ErasedView + 'w) = &*self.view;
        // SAFETY: `borrow` is the only constructor, and it boxes exactly this type for this id.
        (self.component == TypeId::of::<C>()).then(|| unsafe { &*view.cast() })
    }
}

/// Every component type that a step may write.
pub(crate) struct Columns<'w> {
    world: &'w World,
    columns: Vec<Column<'w>>,
}

impl<'w> Columns<'w> {
    pub(crate) fn new(world: &'w World, columns: impl Iterator<Item = Column<'w>>) -> Self {
        Self { world, columns: columns.collect() }
    }

    /// Shards of `ids` consecutive ids each, starting from zero and never running out.
    pub(crate) fn shards(&mut self, ids: u64) -> impl Iterator<Item = Shard<'_>> + Send {
        let (world, columns) = (self.world, self.columns.as_slice());
        let ranges = std::iter::successors(Some(0..ids), move |last| {
            Some(last.end..last.end.saturating_add(ids))
        });
        ranges.map(move |ids| Shard { world, columns, ids })
    }
}

/// The right to write the components of one range of entity ids.
pub(crate) struct Shard<'a> {
    world: &'a World,
    columns: &'a [Column<'a>],
    ids: Range<u64>,
}

impl Shard<'_> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> Shard<'_> {
        Shard { world: self.world, columns: self.columns, ids: self.ids.clone() }
    }

    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.world.contains(entity)
    }

    #[inline]
    pub(crate) fn components<C: Component>(&mut self) -> Option<Components<'_, C>> {
        let view = self.columns.iter().find_map(Column::view)?;
        Some(Components { view, ids: self.ids.clone() })
    }
}

/// One component type within a [`Shard`].
pub(crate) struct Components<'a, C: Component> {
    view: &'a ViewBorrow<'a, &'static mut C>,
    ids: Range<u64>,
}

impl<'a, C: Component> Components<'a, C> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> Components<'_, C> {
        Components { view: self.view, ids: self.ids.clone() }
    }

    /// The component of `entity`, if it lives, has one, and belongs to this shard.
    #[inline]
    pub(crate) fn get(self, entity: Entity) -> Option<&'a mut C> {
        if !self.ids.contains(&entity.id().into()) {
            return None;
        }
        // SAFETY: the id is this shard's, and `self` is consumed, so this is its only reference.
        unsafe { self.view.get_unchecked(entity) }
    }

    /// Calls `write` with the component and the item of each entity, from id `first` on, until a
    /// chunk has one with no component. Returns how many chunks came before that one.
    ///
    /// # Panics
    /// If the ids are not all this shard's.
    #[inline]
    pub(crate) fn write_run<T: Copy>(
        self,
        first: u32,
        generations: &[[NonZeroU32; CHUNK]],
        items: &[[T; CHUNK]],
        write: impl Fn(&mut C, T),
    ) -> usize {
        /// Apart from its caller, so that the view is known not to change and stays in registers.
        #[inline(never)]
        fn run<C: Component, T: Copy>(
            view: &ViewBorrow<'_, &'static mut C>,
            first: u32,
            generations: &[[NonZeroU32; CHUNK]],
            items: &[[T; CHUNK]],
            write: impl Fn(&mut C, T),
        ) -> usize {
            let chunks = generations.iter().zip(items).enumerate();
            let written = chunks.map_while(|(chunk, (generations, items))| {
                let find = |index: usize| {
                    let entity =
                        entity(first + (chunk * CHUNK + index) as u32, generations[index])?;
                    // SAFETY: the ids are the shard's, each is visited once, and `self` is consumed.
                    unsafe { view.get_unchecked(entity) }
                };
                // A write's address comes from a chain of loads, and later loads may have to wait for
                // it. Finding several before writing any saves a third of the time.
                let components: [_; CHUNK] = [find(0)?, find(1)?, find(2)?, find(3)?];
                components
                    .into_iter()
                    .zip(items)
                    .for_each(|(component, &item)| write(component, item));
                Some(())
            });
            written.count()
        }

        let end = u64::from(first) + generations.as_flattened().len() as u64;
        assert!(self.ids.start <= first.into() && end <= self.ids.end.min(1 << 32));
        run(self.view, first, generations, items, write)
    }
}

/// The generation of `entity`.
///
/// hecs does not promise a layout for an entity's bits. This and [`entity`] are where we assume
/// one, and a test pins it. Soundness does not rest on it: a wrong layout would miss every entity.
#[inline]
pub(crate) fn generation(entity: Entity) -> NonZeroU32 {
    NonZeroU32::new((entity.to_bits().get() >> 32) as u32).unwrap_or(NonZeroU32::MAX)
}

/// The entity with this id and generation.
#[inline]
pub(crate) fn entity(id: u32, generation: NonZeroU32) -> Option<Entity> {
    let bits = u64::from(generation.get()) << 32 | u64::from(id);
    Entity::from_bits(bits).filter(|made| made.id() == id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entity_is_its_id_and_generation() {
        let mut world = World::new();
        let old = world.spawn(());
        world.despawn(old).unwrap();
        let new = world.spawn(());
        assert_eq!(entity(new.id(), generation(new)), Some(new));
        assert_ne!(generation(old), generation(new));
    }

    #[test]
    fn a_shard_reaches_only_its_own_ids_and_borrowed_types() {
        let mut world = World::new();
        let entities: Vec<_> = (0..4_u32).map(|n| world.spawn((n, 0_u8))).collect();
        let mut columns = Columns::new(&world, [Column::borrow::<u32>(&world)].into_iter());
        let mut second = columns.shards(2).nth(1).unwrap();
        let seen = entities.iter().map(|&e| second.components::<u32>()?.get(e).copied());
        assert_eq!(seen.collect::<Vec<_>>(), [None, None, Some(2), Some(3)]);
        assert!(second.components::<u8>().is_none());
    }
}
