//! Reading and writing a field whose types are erased.

use std::any::TypeId;
use std::marker::PhantomData;
use std::num::NonZeroU32;

use hecs::{Component, Entity, World};
use tempora_core::Group;

use super::columns::{Borrower, CHUNK, ChunkSet, Column, IdRangeWriter, Liveness};
use super::offset::{Offset, Selection};
use super::value::{Mask, Raw, Tweenable, ValueKind};
use crate::slab::Slab;

/// The number of entity ids in a page. One page's lanes and components fit in a core's L2 cache.
pub(crate) const PAGE_SIZE: usize = 4096;

/// The way to components: the whole world between steps, or one thread's share of it within one.
pub(crate) enum Access<'a> {
    World(&'a mut World),
    Range(IdRangeWriter<'a>),
}

impl Access<'_> {
    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        match self {
            Self::World(world) => world.contains(entity),
            Self::Range(writer) => writer.contains(entity),
        }
    }

    #[inline]
    fn get<C: Component>(&mut self, entity: Entity) -> Option<&mut C> {
        match self {
            Self::World(world) => world.query_one_mut::<&mut C>(entity).ok(),
            Self::Range(writer) => writer.components()?.get(entity),
        }
    }

    /// Calls `visit` with each selected offset and its entity's component. Returns how many there were.
    #[inline(always)]
    fn visit_offsets<C: Component>(
        &mut self,
        offsets: &mut Slab<Offset>,
        selection: Selection,
        mut visit: impl FnMut(&mut Offset, Option<&mut C>),
    ) -> usize {
        match (selection, self) {
            (Selection::Slot(slot), access) => {
                let component = access.get(offsets[slot].entity);
                visit(&mut offsets[slot], component);
                1
            }
            (Selection::Loners(field), Self::Range(writer)) => {
                let (Some(mut components), mut count) = (writer.components(), 0) else { return 0 };
                for offset in offsets.loners_mut().filter(|offset| offset.field == field) {
                    let component = components.reborrow().get(offset.entity);
                    visit(offset, component);
                    count += 1;
                }
                count
            }
            (Selection::Loners(_), Self::World(_)) => {
                unreachable!("only a step selects a whole page")
            }
        }
    }
}

/// A value for each local id of a page. The halves lie apart, since most fields need only the first.
#[derive(Debug)]
pub(crate) struct PageValues {
    pub(crate) low: [u64; 2 * PAGE_SIZE],
    pub(crate) high: [u64; 2 * PAGE_SIZE],
}

impl PageValues {
    /// Where the value for an id is. Cell 0 is nobody's, so whole vectors can be stored with no
    /// branch on which of their lanes are in use.
    #[inline(always)]
    pub(crate) fn cell(local_id: usize) -> usize {
        PAGE_SIZE + local_id % PAGE_SIZE
    }

    #[inline(always)]
    pub(crate) fn get(&self, kind: ValueKind, local_id: usize) -> Raw {
        let index = Self::cell(local_id);
        Raw(self.low[index], if kind.words() > 2 { self.high[index] } else { 0 })
    }
}

/// Evaluated lanes on their way into the components of one page.
pub(crate) struct Delivery<'a> {
    pub(crate) first_id: u32,
    /// For each chunk of the page, the generations of the entities that are meant.
    pub(crate) generations: &'a [[NonZeroU32; CHUNK]],
    /// For each chunk, the ids that have a value.
    pub(crate) chunks: &'a [ChunkSet],
    pub(crate) values: &'a PageValues,
    /// For each chunk, what the page's earlier deliveries in this step have found.
    pub(crate) liveness: &'a mut [Liveness; PAGE_SIZE / CHUNK],
    /// Gains each local id whose entity or component is gone.
    pub(crate) missed: &'a mut Vec<u16>,
}

/// Reads one field of any entities, given by their bits, from any thread.
pub(crate) type Reader<'w> = Box<dyn Fn(&[u64], &mut [Option<Raw>]) + Sync + 'w>;

/// What is known of a field, and the code that reaches it.
#[derive(Debug)]
pub struct Lens<A: ?Sized> {
    pub(super) name: &'static str,
    pub(super) component: TypeId,
    pub(super) value: TypeId,
    /// In bytes. Used only to tell which fields overlap.
    pub(super) offset: usize,
    pub(super) kind: ValueKind,
    pub(super) accessor: A,
}

/// The code that reaches one field, compiled for its types.
///
/// Each method that returns a `bool` says whether the component was there.
pub(crate) trait Accessor: Send + Sync {
    fn column_borrower(&self) -> Borrower;
    fn reader<'w>(&'w self, world: &'w World) -> Reader<'w>;
    fn read(&self, access: &mut Access<'_>, entity: Entity) -> Option<Raw>;
    /// Unlike a read, this does not bring the component into the cache.
    fn exists(&self, access: &mut Access<'_>, entity: Entity) -> bool;
    fn write(&self, access: &mut Access<'_>, entity: Entity, value: Raw, mask: Mask) -> bool;
    fn deliver(&self, writer: &mut IdRangeWriter<'_>, delivery: Delivery<'_>);
    /// Returns how many were selected.
    fn remove_offsets(
        &self,
        access: &mut Access<'_>,
        offsets: &mut Slab<Offset>,
        selection: Selection,
    ) -> usize;
    /// Calls `miss` for each entity that has no component. Returns how many were selected.
    fn apply_offsets(
        &self,
        access: &mut Access<'_>,
        offsets: &mut Slab<Offset>,
        selection: Selection,
        is_paused: &dyn Fn(Group) -> bool,
        miss: &mut dyn FnMut(Entity),
    ) -> usize;
}

/// Functions from a component `C` to its field `V`.
#[derive(Debug)]
pub struct Getters<C, V, G, M> {
    get: G,
    get_mut: M,
    types: PhantomData<fn(C) -> V>,
}

impl<C, V, G, M> Lens<Getters<C, V, G, M>>
where
    C: Component,
    V: Tweenable,
    G: Fn(&C) -> V,
    M: Fn(&mut C) -> &mut V,
{
    /// Called by [`field!`](crate::field).
    pub const fn new(name: &'static str, offset: usize, get: G, get_mut: M) -> Self {
        let accessor = Getters { get, get_mut, types: PhantomData };
        let (component, value) = (TypeId::of::<C>(), TypeId::of::<V>());
        Self { name, component, value, offset, kind: V::KIND, accessor }
    }
}

impl<C, V, G, M> Accessor for Getters<C, V, G, M>
where
    C: Component,
    V: Tweenable,
    G: Fn(&C) -> V + Send + Sync,
    M: Fn(&mut C) -> &mut V + Send + Sync,
{
    fn column_borrower(&self) -> Borrower {
        Column::borrow::<C>
    }

    fn reader<'w>(&'w self, world: &'w World) -> Reader<'w> {
        let view = world.view::<&C>();
        Box::new(move |entities, values| {
            for (&bits, value) in entities.iter().zip(values) {
                let component = Entity::from_bits(bits).and_then(|entity| view.get(entity));
                *value = component.map(|component| (self.get)(component).to_raw());
            }
        })
    }

    fn read(&self, access: &mut Access<'_>, entity: Entity) -> Option<Raw> {
        access.get(entity).map(|component| (self.get)(component).to_raw())
    }

    fn exists(&self, access: &mut Access<'_>, entity: Entity) -> bool {
        access.get::<C>(entity).is_some()
    }

    fn write(&self, access: &mut Access<'_>, entity: Entity, value: Raw, mask: Mask) -> bool {
        let Some(field) = access.get(entity).map(&self.get_mut) else { return false };
        *field = V::from_raw(V::KIND.merge(field.to_raw(), value, mask));
        true
    }

    fn deliver(&self, writer: &mut IdRangeWriter<'_>, delivery: Delivery<'_>) {
        let Delivery { first_id, generations, chunks, values, liveness, missed } = delivery;
        let Some(mut components) = writer.components::<C>() else { return };
        for (chunk, &wanted) in
            chunks.iter().enumerate().filter(|(_, ids)| **ids != ChunkSet::EMPTY)
        {
            let first = chunk * CHUNK % PAGE_SIZE;
            components.visit_chunk(
                first_id + first as u32,
                &generations[chunk],
                wanted,
                &mut liveness[first / CHUNK],
                #[inline(always)]
                |index, component| match component {
                    Some(component) => {
                        *(self.get_mut)(component) =
                            V::from_raw(values.get(V::KIND, first + index));
                    }
                    None => miss(missed, first + index),
                },
            );
        }
    }

    fn remove_offsets(
        &self,
        access: &mut Access<'_>,
        offsets: &mut Slab<Offset>,
        selection: Selection,
    ) -> usize {
        access.visit_offsets(
            offsets,
            selection,
            #[inline(always)]
            |offset, component| {
                if let Some(component) = component {
                    offset.value.remove((self.get_mut)(component));
                }
            },
        )
    }

    fn apply_offsets(
        &self,
        access: &mut Access<'_>,
        offsets: &mut Slab<Offset>,
        selection: Selection,
        is_paused: &dyn Fn(Group) -> bool,
        miss: &mut dyn FnMut(Entity),
    ) -> usize {
        access.visit_offsets(
            offsets,
            selection,
            #[inline(always)]
            |offset, component| match component {
                Some(component) => {
                    offset.value.apply((self.get_mut)(component), || is_paused(offset.group));
                }
                None => miss(offset.entity),
            },
        )
    }
}

#[cold]
fn miss(missed: &mut Vec<u16>, local_id: usize) {
    missed.push(local_id as u16);
}
