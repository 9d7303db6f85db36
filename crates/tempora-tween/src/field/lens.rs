//! Reading and writing a field whose types are erased.

use std::any::TypeId;
use std::marker::PhantomData;
use std::num::NonZeroU32;

use hecs::{Component, Entity, World};

use super::value::{Mask, Raw, Tweenable, ValueKind};
use crate::columns::{self, Borrower, CHUNK, ChunkSet, Column, Shard};

/// The way to components: the whole world between steps, or one thread's share of it within one.
pub(crate) enum Access<'a> {
    World(&'a mut World),
    Shard(Shard<'a>),
}

impl Access<'_> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> Access<'_> {
        match self {
            Self::World(world) => Access::World(world),
            Self::Shard(shard) => Access::Shard(shard.reborrow()),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        match self {
            Self::World(world) => world.contains(entity),
            Self::Shard(shard) => shard.contains(entity),
        }
    }

    #[inline]
    fn get<C: Component>(&mut self, entity: Entity) -> Option<&mut C> {
        match self {
            Self::World(world) => world.query_one_mut::<&mut C>(entity).ok(),
            Self::Shard(shard) => shard.components()?.get(entity),
        }
    }
}

/// The entities of one page: a *cell* is an id less the page's first.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub(crate) first_id: u32,
    /// A multiple of [`CHUNK`] long.
    pub(crate) generations: &'a [NonZeroU32],
}

impl Cells<'_> {
    #[inline]
    pub(crate) fn entity(self, cell: u16) -> Option<Entity> {
        columns::entity(self.first_id + u32::from(cell), *self.generations.get(usize::from(cell))?)
    }
}

/// Evaluated lanes on their way into components.
pub(crate) struct Delivery<'a> {
    pub(crate) cells: Cells<'a>,
    /// The field's floats for each lane in turn.
    pub(crate) values: &'a [f32],
    /// Gains each cell whose entity or component is gone.
    pub(crate) missed: &'a mut Vec<u16>,
}

/// What is known of a field, and the code that reaches it.
#[derive(Debug)]
pub struct Lens<A: ?Sized> {
    pub(super) name: &'static str,
    pub(super) component: TypeId,
    /// In bytes. Used only to tell which fields overlap.
    pub(super) offset: usize,
    pub(super) kind: ValueKind,
    pub(super) accessor: A,
}

/// The code that reaches one field, compiled for its types.
pub(crate) trait Accessor: Send + Sync {
    fn column_borrower(&self) -> Borrower;
    fn read(&self, access: &mut Access<'_>, entity: Entity) -> Option<Raw>;
    /// Whether the component is there. Unlike a read, this does not bring it into the cache.
    fn exists(&self, access: &mut Access<'_>, entity: Entity) -> bool;
    /// Returns whether the component was there.
    fn write(&self, access: &mut Access<'_>, entity: Entity, value: Raw, mask: Mask) -> bool;
    /// Walks the `occupied` cells in id order, taking each one's value from lane `lane_of[cell]`.
    fn write_dense(
        &self,
        shard: &mut Shard<'_>,
        occupied: &[ChunkSet],
        lane_of: &[u16],
        delivery: Delivery<'_>,
    );
    /// Walks lanes in order, giving each value to cell `cell_of[lane]`.
    fn write_sparse(&self, shard: &mut Shard<'_>, cell_of: &[u16], delivery: Delivery<'_>);
}

/// A function from a component `C` to its field `V`.
#[derive(Debug)]
pub struct Getter<C, V, F>(F, PhantomData<fn(C) -> V>);

impl<C: Component, V: Tweenable, F: Fn(&mut C) -> &mut V> Lens<Getter<C, V, F>> {
    /// Called by [`field!`](crate::field).
    pub const fn new(name: &'static str, offset: usize, get: F) -> Self {
        let accessor = Getter(get, PhantomData);
        Self { name, component: TypeId::of::<C>(), offset, kind: V::KIND, accessor }
    }
}

impl<C, V, F> Accessor for Getter<C, V, F>
where
    C: Component,
    V: Tweenable,
    F: Fn(&mut C) -> &mut V + Send + Sync,
{
    fn column_borrower(&self) -> Borrower {
        Column::borrow::<C>
    }

    fn read(&self, access: &mut Access<'_>, entity: Entity) -> Option<Raw> {
        access.get(entity).map(|component| self.0(component).to_raw())
    }

    fn exists(&self, access: &mut Access<'_>, entity: Entity) -> bool {
        access.get::<C>(entity).is_some()
    }

    fn write(&self, access: &mut Access<'_>, entity: Entity, value: Raw, mask: Mask) -> bool {
        let Some(field) = access.get(entity).map(&self.0) else { return false };
        *field = V::from_raw(V::KIND.merge(field.to_raw(), value, mask));
        true
    }

    fn write_dense(
        &self,
        shard: &mut Shard<'_>,
        occupied: &[ChunkSet],
        lane_of: &[u16],
        delivery: Delivery<'_>,
    ) {
        match const { V::KIND.width() } {
            1 => self.write_dense_as::<1>(shard, occupied, lane_of, delivery),
            2 => self.write_dense_as::<2>(shard, occupied, lane_of, delivery),
            3 => self.write_dense_as::<3>(shard, occupied, lane_of, delivery),
            _ => self.write_dense_as::<4>(shard, occupied, lane_of, delivery),
        }
    }

    fn write_sparse(&self, shard: &mut Shard<'_>, cell_of: &[u16], delivery: Delivery<'_>) {
        let Delivery { cells, values, missed } = delivery;
        let Some(mut components) = shard.components::<C>() else { return };
        for (&cell, floats) in cell_of.iter().zip(values.chunks_exact(V::KIND.width())) {
            match cells.entity(cell).and_then(|entity| components.reborrow().get(entity)) {
                Some(component) => *self.0(component) = V::from_raw(Raw::from_floats(floats)),
                None => missed.push(cell),
            }
        }
    }
}

impl<C: Component, V: Tweenable, F: Fn(&mut C) -> &mut V> Getter<C, V, F> {
    #[inline(always)]
    fn write_dense_as<const WIDTH: usize>(
        &self,
        shard: &mut Shard<'_>,
        occupied: &[ChunkSet],
        lane_of: &[u16],
        delivery: Delivery<'_>,
    ) {
        let Delivery { cells, values, missed } = delivery;
        let Some(mut components) = shard.components::<C>() else { return };
        let values = values.as_chunks::<WIDTH>().0;
        let chunks = cells.generations.as_chunks().0.iter().zip(lane_of.as_chunks::<CHUNK>().0);
        for (((generations, lane_of), &wanted), first) in
            chunks.zip(occupied).zip((0..).step_by(CHUNK))
        {
            components.visit_chunk(
                cells.first_id + u32::from(first),
                generations,
                wanted,
                #[inline(always)]
                |index, component| {
                    let Some(value) = values.get(usize::from(lane_of[index])) else { return };
                    match component {
                        Some(component) => {
                            *self.0(component) = V::from_raw(Raw::from_floats(value));
                        }
                        None => miss(missed, first + index as u16),
                    }
                },
            );
        }
    }
}

#[cold]
fn miss(missed: &mut Vec<u16>, cell: u16) {
    missed.push(cell);
}
