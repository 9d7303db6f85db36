//! Reading and writing a field whose types are erased.

use std::any::TypeId;
use std::marker::PhantomData;
use std::num::NonZeroU32;

use hecs::{Component, Entity, World};
use tempora_core::Group;

use super::columns::{Borrower, CHUNK, ChunkSet, Column, IdRangeWriter, Liveness};
use super::offset::{Offset, Selection};
use super::value::{MOST_PARTS, Mask, Raw, ValueKind};
use super::{AnyField, Place, Tweenable};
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
    /// Gains each local id whose entity, component or field is gone.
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
    pub(super) place: Place,
    pub(super) kind: ValueKind,
    /// For a value of several [parts](ValueKind::parts), the field of each. Only those are written.
    pub(super) axes: Option<[AnyField; MOST_PARTS]>,
    pub(super) is_axis: bool,
    pub(super) accessor: A,
}

/// The code that reaches one field, compiled for its types.
///
/// Each method that returns a `bool` says whether the field was there.
pub(crate) trait Accessor: Send + Sync {
    fn column_borrower(&self) -> Borrower;
    fn reader<'w>(&'w self, world: &'w World) -> Reader<'w>;
    fn read(&self, access: &mut Access<'_>, entity: Entity) -> Option<Raw>;
    /// Unlike a read, this brings the component into the cache only if a getter needs it.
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
    /// Calls `miss` for each entity that lacks the field. Returns how many were selected.
    fn apply_offsets(
        &self,
        access: &mut Access<'_>,
        offsets: &mut Slab<Offset>,
        selection: Selection,
        is_paused: &dyn Fn(Group) -> bool,
        miss: &mut dyn FnMut(Entity),
    ) -> usize;
}

/// Functions that get and set the field `V` of a component `C`.
#[derive(Debug)]
pub struct Getters<C, V, G, S> {
    get: G,
    set: S,
    /// Which of the value's parts is meant. As data, it lets all of them share one copy of the code.
    part: usize,
    types: PhantomData<fn(C) -> V>,
}

impl<C, V, G, S> Lens<Getters<C, V, G, S>>
where
    C: Component,
    V: Tweenable,
    G: Fn(&C) -> Option<V> + Copy + Send + Sync + 'static,
    S: Fn(&mut C, V) + Copy + Send + Sync + 'static,
{
    /// Called by [`field!`](crate::field). A field with no `place` is located by its name.
    pub const fn parts(
        name: &'static str,
        place: Option<Place>,
        get: G,
        set: S,
    ) -> [Self; MOST_PARTS] {
        let first = Self {
            name,
            component: TypeId::of::<C>(),
            value: TypeId::of::<V>(),
            place: if let Some(place) = place { place } else { Place::named::<G>(name) },
            kind: V::KIND.of_part(),
            axes: None,
            is_axis: V::KIND.parts() > 1,
            accessor: Getters { get, set, part: 0, types: PhantomData },
        };
        [first.nth(0), first.nth(1), first.nth(2)]
    }

    /// Called by [`field!`](crate::field).
    pub const fn whole([x, y, z]: &'static [Self; MOST_PARTS]) -> Self {
        let axes = if x.is_axis { Some([AnyField(x), AnyField(y), AnyField(z)]) } else { None };
        Self { kind: V::KIND, axes, is_axis: false, ..x.nth(0) }
    }

    /// Given the lens of the first part, that of another.
    const fn nth(&self, part: usize) -> Self {
        Self { place: self.place.axis(part), accessor: Getters { part, ..self.accessor }, ..*self }
    }
}

impl<C, V, G, S> Getters<C, V, G, S>
where
    V: Tweenable,
    G: Fn(&C) -> Option<V>,
    S: Fn(&mut C, V),
{
    const KIND: ValueKind = V::KIND.of_part();

    #[inline(always)]
    fn load(&self, component: &C) -> Option<Raw> {
        Some((self.get)(component)?.to_raw(self.part))
    }

    /// Asks the getter first, so that a setter may index freely. For a path that compiles to nothing.
    #[inline(always)]
    fn store(&self, component: &mut C, value: Raw) -> Option<()> {
        let old = (self.get)(component)?;
        let is_meant = |part| const { V::KIND.parts() == 1 } || part == self.part;
        let new = V::from_raw(|part| if is_meant(part) { value } else { old.to_raw(part) });
        (self.set)(component, new);
        Some(())
    }
}

impl<C, V, G, S> Accessor for Getters<C, V, G, S>
where
    C: Component,
    V: Tweenable,
    G: Fn(&C) -> Option<V> + Send + Sync,
    S: Fn(&mut C, V) + Send + Sync,
{
    fn column_borrower(&self) -> Borrower {
        Column::borrow::<C>
    }

    fn reader<'w>(&'w self, world: &'w World) -> Reader<'w> {
        let view = world.view::<&C>();
        Box::new(move |entities, values| {
            for (&bits, value) in entities.iter().zip(values) {
                let component = Entity::from_bits(bits).and_then(|entity| view.get(entity));
                *value = component.and_then(|component| self.load(component));
            }
        })
    }

    fn read(&self, access: &mut Access<'_>, entity: Entity) -> Option<Raw> {
        self.load(access.get(entity)?)
    }

    fn exists(&self, access: &mut Access<'_>, entity: Entity) -> bool {
        access.get(entity).is_some_and(|component| (self.get)(component).is_some())
    }

    fn write(&self, access: &mut Access<'_>, entity: Entity, value: Raw, mask: Mask) -> bool {
        let Some(component) = access.get(entity) else { return false };
        let Some(old) = self.load(component) else { return false };
        // A mapping may round what it is given back, so a field with nothing to write is left alone.
        mask == 0 || self.store(component, Self::KIND.merge(old, value, mask)).is_some()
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
                |index, component| {
                    let value = values.get(Self::KIND, first + index);
                    if component.and_then(|component| self.store(component, value)).is_none() {
                        miss(missed, first + index);
                    }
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
                if let Some(component) = component
                    && let Some(current) = self.load(component)
                    && let Some(base) = offset.value.remove(Self::KIND, current)
                {
                    self.store(component, base);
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
            |offset, component| {
                if let Some(component) = component
                    && let Some(base) = self.load(component)
                {
                    // Read back, since an integer may have saturated, or a setter rounded.
                    let write = |sum| {
                        self.store(component, sum);
                        self.load(component).unwrap_or(sum)
                    };
                    offset.value.apply(Self::KIND, base, || is_paused(offset.group), write);
                } else {
                    miss(offset.entity);
                }
            },
        )
    }
}

#[cold]
fn miss(missed: &mut Vec<u16>, local_id: usize) {
    missed.push(local_id as u16);
}
