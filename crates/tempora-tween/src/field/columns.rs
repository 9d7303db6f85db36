//! Mutable access to components from several threads, divided by entity id.
//!
//! hecs divides a query among threads only by rows, which move whenever an entity is despawned or
//! gains a component. Dividing by id needs no repair after those, and this module is what it costs.
//!
//! Entities that were spawned together have consecutive ids in consecutive rows. A [`CHUNK`] of ids
//! that lies so is a *stretch*, and is written as an array, with no row to look up for each entity.
//!
//! # Invariant
//!
//! [`Columns`] borrows the world, and holds hecs's unique borrow of each component type, for as long as it
//! lives. The [`IdRangeWriter`]s that exist at one time have disjoint ranges of ids, each hands out
//! components only for ids in its own range, and those references borrow the writer mutably. So no
//! component is ever referred to twice. One in a stretch is reached only through the stretch's
//! pointer, and any other only through the view, so neither way invalidates the other.

#![expect(unsafe_code, reason = "hecs has no safe way to share a view among writers")]

use std::any::TypeId;
use std::num::NonZeroU32;
use std::ops::Range;
use std::ptr::NonNull;

use hecs::{Component, Entity, ViewBorrow, World};
use tempora_core::internal::SetBits;

use crate::prefetch::prefetch_first_line;

/// How many consecutive ids are written together.
pub(crate) const CHUNK: usize = 32;

/// Some of the places in a chunk. Iterates over them in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ChunkSet(u32);

impl ChunkSet {
    pub(crate) const EMPTY: Self = Self(0);
    const FULL: Self = Self(u32::MAX);

    /// Whether it has so many places that checking all of them at once is the cheaper way.
    #[inline]
    fn is_dense(self) -> bool {
        self == Self::FULL || self.0.count_ones() >= CHUNK as u32 / 4
    }

    /// Adds or removes the place that `index` has in its chunk.
    #[inline]
    pub(crate) fn toggle(&mut self, index: usize) {
        self.0 ^= 1 << (index % CHUNK);
    }
}

impl IntoIterator for ChunkSet {
    type Item = usize;
    type IntoIter = SetBits<CHUNK>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        SetBits(self.0.into())
    }
}

/// Whether the entities that a chunk's ids are aimed at are the ones that live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Liveness {
    Unknown,
    All,
    NotAll,
}

/// Stretches are sought only where at least one row in this many may be written.
const MOST_ROWS_PER_WRITE: usize = 8;

/// The ways to every `C` in a world.
struct ColumnView<'w, C: Component> {
    rows: ViewBorrow<'w, &'static mut C>,
    /// For each chunk of ids, its components if it is a stretch. Chunks past the end are not.
    stretches: Vec<Option<NonNull<[C; CHUNK]>>>,
}

// SAFETY: the pointers stand for `&mut C`, `C` is `Send`, and writers keep their users apart.
unsafe impl<C: Component> Sync for ColumnView<'_, C> {}

impl<'w, C: Component> ColumnView<'w, C> {
    fn new(world: &'w World, writes: usize) -> Self {
        let archetypes = || world.archetypes().filter(|archetype| archetype.has::<C>());
        let rows: usize = archetypes().map(|archetype| archetype.ids().len()).sum();
        let mut stretches = Vec::new();
        if rows >= CHUNK && rows / MOST_ROWS_PER_WRITE <= writes {
            let ids = world.len() as usize + world.freelist().len();
            stretches.resize(ids / CHUNK, None);
            for archetype in archetypes() {
                let Some(mut column) = archetype.get::<&mut C>() else { continue };
                let first_row = NonNull::from(&mut *column).cast::<C>();
                for (chunk, row) in consecutive_chunks(archetype.ids()) {
                    if let Some(stretch) = stretches.get_mut(chunk) {
                        // SAFETY: there is a component for each id, so the chunk is in the column.
                        *stretch = Some(unsafe { first_row.add(row) }.cast());
                    }
                }
            }
        }
        Self { rows: world.view(), stretches }
    }

    #[inline]
    fn stretch(&self, id: u32) -> Option<NonNull<[C; CHUNK]>> {
        *self.stretches.get(id as usize / CHUNK)?
    }
}

/// The number and first row of each chunk whose ids all lie in order in `ids`.
fn consecutive_chunks(ids: &[u32]) -> impl Iterator<Item = (usize, usize)> {
    let mut row = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, chunk) = (row, ids.get(row..)?.first_chunk::<CHUNK>()?);
            let first = chunk[0] as usize;
            row += CHUNK - first % CHUNK;
            // With no early exit, this is vectorised.
            let is_in_order = || {
                let starts = chunk.iter().zip(0..).map(|(id, index)| id ^ index ^ chunk[0]);
                starts.fold(0, |all, bits| all | bits) == 0
            };
            if first.is_multiple_of(CHUNK) && is_in_order() {
                return Some((first / CHUNK, start));
            }
        }
    })
}

/// A [`ColumnView`] with `C` erased. `Any` cannot serve, since a view is not `'static`.
trait ErasedView: Sync {}

impl<C: Component> ErasedView for ColumnView<'_, C> {}

/// The unique borrow of one component type in a world.
pub(crate) struct Column<'w> {
    component: TypeId,
    view: Box<dyn ErasedView + 'w>,
}

/// [`Column::borrow`] for one type.
pub(crate) type Borrower = for<'w> fn(&'w World, usize) -> Column<'w>;

impl<'w> Column<'w> {
    /// About `writes` components will be written through it.
    pub(crate) fn borrow<C: Component>(world: &World, writes: usize) -> Column<'_> {
        Column { component: TypeId::of::<C>(), view: Box::new(ColumnView::<C>::new(world, writes)) }
    }

    #[inline]
    fn view<C: Component>(&self) -> Option<&ColumnView<'w, C>> {
        let view: *const (dyn ErasedView + 'w) = &*self.view;
        // SAFETY: `borrow` is the only constructor, and it boxes exactly this type for this id.
        (self.component == TypeId::of::<C>()).then(|| unsafe { &*view.cast() })
    }
}

const ALL_IDS: Range<u64> = 0..u64::MAX;

/// Every component type that a step may write.
pub(crate) struct Columns<'w> {
    world: &'w World,
    columns: Vec<Column<'w>>,
}

impl<'w> Columns<'w> {
    /// Borrows each type, for about as many writes as is given with it.
    pub(crate) fn new(world: &'w World, types: impl Iterator<Item = (Borrower, usize)>) -> Self {
        Self { world, columns: types.map(|(borrow, writes)| borrow(world, writes)).collect() }
    }

    /// The one writer of every id.
    pub(crate) fn whole(&mut self) -> IdRangeWriter<'_> {
        IdRangeWriter { world: self.world, columns: &self.columns, ids: ALL_IDS }
    }

    /// Writers of `ids` consecutive ids each, starting from zero and never running out.
    pub(crate) fn writers(&mut self, ids: u64) -> impl Iterator<Item = IdRangeWriter<'_>> + Send {
        let (world, columns) = (self.world, self.columns.as_slice());
        let ranges = std::iter::successors(Some(0..ids), move |last| {
            Some(last.end..last.end.saturating_add(ids))
        });
        ranges.map(move |ids| IdRangeWriter { world, columns, ids })
    }
}

/// The right to write the components of one range of entity ids.
pub(crate) struct IdRangeWriter<'a> {
    world: &'a World,
    columns: &'a [Column<'a>],
    ids: Range<u64>,
}

impl IdRangeWriter<'_> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> IdRangeWriter<'_> {
        IdRangeWriter { world: self.world, columns: self.columns, ids: self.ids.clone() }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.ids == ALL_IDS
    }

    pub(crate) fn world(&self) -> &World {
        self.world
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

/// One component type within a [`IdRangeWriter`].
pub(crate) struct Components<'a, C: Component> {
    view: &'a ColumnView<'a, C>,
    ids: Range<u64>,
}

impl<'a, C: Component> Components<'a, C> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Components<'_, C> {
        Components { view: self.view, ids: self.ids.clone() }
    }

    /// The component of `entity`, if it lives, has one, and belongs to this writer.
    #[inline(always)]
    pub(crate) fn get(self, entity: Entity) -> Option<&'a mut C> {
        if !self.ids.contains(&entity.id().into()) {
            return None;
        }
        let Some(stretch) = self.view.stretch(entity.id()) else {
            // SAFETY: the id is this writer's, and `self` is consumed, so this is its only reference.
            return unsafe { self.view.rows.get_unchecked(entity) };
        };
        // SAFETY: likewise, and the offset is within the stretch.
        let find = || unsafe { stretch.cast().add(entity.id() as usize % CHUNK).as_mut() };
        self.view.rows.contains(entity).then(find)
    }

    /// Calls `visit` with each `wanted` index in the chunk of ids from `first`, and with the component of the
    /// entity of that id and generation, if it lives and has one. `liveness` is what earlier visits of
    /// this step have found out about the chunk.
    ///
    /// # Panics
    /// If the ids are not a chunk of this writer's.
    #[inline(always)]
    pub(crate) fn visit_chunk(
        &mut self,
        first: u32,
        generations: &[NonZeroU32; CHUNK],
        wanted: ChunkSet,
        liveness: &mut Liveness,
        mut visit: impl FnMut(usize, Option<&mut C>),
    ) {
        let start = u64::from(first);
        assert!(start.is_multiple_of(CHUNK as u64));
        assert!(self.ids.start <= start && start + CHUNK as u64 <= self.ids.end);
        let (view, stretch) = (&self.view.rows, self.view.stretch(first));
        let Some(mut stretch) = stretch else {
            let mut components = [const { None }; CHUNK];
            // SAFETY: the ids are this writer's, which is borrowed mutably, and are not a stretch.
            unsafe { find_scattered(view, first, generations, wanted, &mut components) };
            return wanted.into_iter().for_each(|index| visit(index, components[index].take()));
        };
        // SAFETY: the ids are this writer's, which is borrowed mutably.
        let components = unsafe { stretch.as_mut() };
        if *liveness == Liveness::Unknown && wanted.is_dense() {
            let all_live = are_all_in(view, first, generations);
            *liveness = if all_live { Liveness::All } else { Liveness::NotAll };
        }
        if *liveness == Liveness::All && wanted == ChunkSet::FULL {
            for (index, component) in components.iter_mut().enumerate() {
                visit(index, Some(component));
            }
        } else if *liveness == Liveness::All {
            wanted.into_iter().for_each(|index| visit(index, Some(&mut components[index])));
        } else {
            for index in wanted {
                let lives =
                    entity_at(first, generations, index).is_some_and(|it| view.contains(it));
                visit(index, lives.then_some(&mut components[index]));
            }
        }
    }
}

#[inline(always)]
fn entity_at(first: u32, generations: &[NonZeroU32; CHUNK], index: usize) -> Option<Entity> {
    // Saying that `first` is aligned shows the compiler that the ids do not wrap.
    entity((first & !(CHUNK as u32 - 1)) + index as u32, generations[index])
}

// These two are not inlined, so that the view is known not to change and stays in registers.

#[inline(never)]
fn are_all_in<C: Component>(
    view: &ViewBorrow<'_, &mut C>,
    first: u32,
    generations: &[NonZeroU32; CHUNK],
) -> bool {
    const LAST: u32 = CHUNK as u32 - 1;
    // Once the ids are known not to wrap and the last is in bounds, the loop checks neither.
    if first > u32::MAX - 2 * CHUNK as u32 {
        return false;
    }
    let Some(last) = entity(first + LAST, generations[LAST as usize]) else { return false };
    if !view.contains(last) {
        return false;
    }
    for index in 0..LAST {
        match entity(first + index, generations[index as usize]) {
            Some(entity) if view.contains(entity) => {}
            _ => return false,
        }
    }
    true
}

/// Stores that miss the cache wait for each other, so all are found and fetched before any is written.
///
/// # Safety
/// Nothing else may refer to the components of this chunk of ids for `'v`.
#[inline(never)]
unsafe fn find_scattered<'v, C: Component>(
    view: &'v ViewBorrow<'_, &'static mut C>,
    first: u32,
    generations: &[NonZeroU32; CHUNK],
    wanted: ChunkSet,
    components: &mut [Option<&'v mut C>; CHUNK],
) {
    for index in wanted {
        let entity = entity_at(first, generations, index);
        // SAFETY: the caller's promise, and each id is visited once.
        components[index] = entity.and_then(|entity| unsafe { view.get_unchecked(entity) });
        if let Some(component) = &components[index] {
            prefetch_first_line::<C>(component);
        }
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
#[inline(always)]
pub(crate) fn entity(id: u32, generation: NonZeroU32) -> Option<Entity> {
    let bits = u64::from(generation.get()) << 32 | u64::from(id);
    match Entity::from_bits(bits) {
        Some(made) if made.id() == id => Some(made),
        _ => None,
    }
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
    fn a_writer_reaches_only_its_own_ids_and_borrowed_types() {
        let mut world = World::new();
        let entities: Vec<_> = (0..4_u32).map(|n| world.spawn((n, 0_u8))).collect();
        let mut columns =
            Columns::new(&world, [(Column::borrow::<u32> as Borrower, 4)].into_iter());
        let mut second = columns.writers(2).nth(1).unwrap();
        let seen = entities.iter().map(|&e| second.components::<u32>()?.get(e).copied());
        assert_eq!(seen.collect::<Vec<_>>(), [None, None, Some(2), Some(3)]);
        assert!(second.components::<u8>().is_none());
    }
}
