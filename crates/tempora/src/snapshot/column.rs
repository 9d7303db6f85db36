//! A snapshot's copies of one type of component.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Range;

use hecs::{Component, Entity, With, World};
use tempora_core::internal::Room;
use tempora_sprite::Emitters;
use tempora_sprite::internal::{clone_settings, clone_without_particles};

use super::entities::{Restore, RestoreScratch};

/// A [`TypedColumn`] with its types erased.
pub(super) trait AnyColumn: Any + Send + Sync {
    fn capture(&mut self, world: &World);

    /// Gives the living among `rows` their components, and takes this type from those that had none.
    fn restore(
        &self,
        world: &mut World,
        rows: &[Entity],
        scope: Restore,
        scratch: &mut RestoreScratch,
    );
}

/// How a component is copied.
pub(super) trait Copier<T>: Send + Sync + 'static {
    fn overwrite(targets: &mut [T], sources: &[T]);
    fn append(targets: &mut Vec<T>, sources: &[T]);
    fn duplicate(source: &T) -> T;
}

/// Copies all of it. The slice methods are a `memcpy` for plain data, and otherwise reuse memory.
pub(super) struct Whole;

impl<T: Clone> Copier<T> for Whole {
    fn overwrite(targets: &mut [T], sources: &[T]) {
        targets.clone_from_slice(sources);
    }

    fn append(targets: &mut Vec<T>, sources: &[T]) {
        targets.extend_from_slice(sources);
    }

    fn duplicate(source: &T) -> T {
        source.clone()
    }
}

/// Copies emitters, but not the particles in them.
pub(super) struct WithoutParticles;

impl Copier<Emitters> for WithoutParticles {
    fn overwrite(targets: &mut [Emitters], sources: &[Emitters]) {
        targets.iter_mut().zip(sources).for_each(|(old, new)| clone_settings(old, new));
    }

    fn append(targets: &mut Vec<Emitters>, sources: &[Emitters]) {
        targets.extend(sources.iter().map(clone_without_particles));
    }

    fn duplicate(source: &Emitters) -> Emitters {
        clone_without_particles(source)
    }
}

/// Components whose owners are consecutive among a snapshot's rows.
struct RowRange {
    /// Which of the world's archetypes they were, if they were one.
    archetype: Option<usize>,
    rows: Range<usize>,
}

/// Every `T` in a world, copied by `C`.
pub(super) struct TypedColumn<T, C = Whole> {
    /// Those of each range in turn.
    values: Vec<T>,
    ranges: Vec<RowRange>,
    copier: PhantomData<C>,
}

impl<T, C> TypedColumn<T, C> {
    pub(super) fn new() -> Self {
        Self { values: Vec::new(), ranges: Vec::new(), copier: PhantomData }
    }

    /// The components of a loaded game, whose owners are `rows`.
    pub(super) fn loaded(values: Vec<T>, rows: Range<usize>) -> Self {
        Self { values, ranges: vec![RowRange { archetype: None, rows }], copier: PhantomData }
    }

    /// Those of `rows` that had this component.
    pub(super) fn owners(&self, rows: &[Entity]) -> impl Iterator<Item = Entity> {
        self.ranges.iter().flat_map(|range| &rows[range.rows.clone()]).copied()
    }

    /// Each range's archetype, owners and components.
    fn ranges<'a>(
        &'a self,
        rows: &'a [Entity],
    ) -> impl Iterator<Item = (Option<usize>, &'a [Entity], &'a [T])> {
        self.ranges.iter().scan(self.values.as_slice(), |rest, range| {
            Some((range.archetype, &rows[range.rows.clone()], rest.split_off(..range.rows.len())?))
        })
    }
}

impl<T: Component, C: Copier<T>> AnyColumn for TypedColumn<T, C> {
    fn capture(&mut self, world: &World) {
        self.ranges.clear();
        let (mut row, mut filled) = (0, 0);
        // Queries visit archetypes in this order too, which is how the rows were listed.
        for (index, archetype) in world.archetypes().enumerate() {
            let rows = row..row + archetype.len() as usize;
            row = rows.end;
            if !rows.is_empty()
                && let Some(column) = archetype.get::<&T>()
            {
                let (reused, added) = column.split_at(column.len().min(self.values.len() - filled));
                C::overwrite(&mut self.values[filled..][..reused.len()], reused);
                C::append(&mut self.values, added);
                filled += column.len();
                self.ranges.push(RowRange { archetype: Some(index), rows });
            }
        }
        self.values.truncate(filled);
        Room(filled).trim(&mut self.values);
    }

    fn restore(
        &self,
        world: &mut World,
        rows: &[Entity],
        scope: Restore,
        scratch: &mut RestoreScratch,
    ) {
        let mut restored = 0;
        for (archetype, owners, values) in self.ranges(rows) {
            // Equal ids mean equal entities only once those have been restored.
            let archetype = archetype.filter(|_| scope != Restore::Animation);
            if archetype.is_some_and(|index| overwrite_whole::<T, C>(world, index, owners, values))
            {
                restored += values.len();
            } else {
                restored += overwrite_each::<T, C>(world, owners, values);
            }
        }
        // Any more components than were restored belong to entities that have gained one since.
        if world.query_mut::<&T>().into_iter().len() == restored {
            return;
        }

        scratch.had_component.clear();
        for owner in self.owners(rows) {
            let id = owner.id() as usize;
            scratch.had_component.resize(scratch.had_component.len().max(id + 1), false);
            scratch.had_component[id] = true;
        }
        let mut gained = std::mem::take(&mut scratch.list);
        gained.clear();
        gained.extend(world.query_mut::<With<Entity, &T>>().into_iter().filter(|&entity| {
            scratch.had_component.get(entity.id() as usize) != Some(&true)
                && (scope != Restore::Animation || scratch.contains(entity))
        }));
        for &entity in &gained {
            world.remove_one::<T>(entity).expect("it was just listed");
        }
        scratch.list = gained;
    }
}

/// Copies a whole column at once, if its archetype still has exactly these rows.
fn overwrite_whole<T: Component, C: Copier<T>>(
    world: &World,
    archetype: usize,
    owners: &[Entity],
    values: &[T],
) -> bool {
    let has_same_rows = |ids: &[u32]| {
        // `Iterator::eq` would stop at the first difference, and so could not be vectorised.
        let differences = ids.iter().zip(owners).map(|(id, owner)| id ^ owner.id());
        ids.len() == owners.len() && differences.fold(0, |all, bits| all | bits) == 0
    };
    let archetype = world.archetypes().nth(archetype).filter(|found| has_same_rows(found.ids()));
    let column = archetype.and_then(|archetype| archetype.get::<&mut T>());
    column.map(|mut column| C::overwrite(&mut column, values)).is_some()
}

/// Copies entity by entity, and returns how many of them live.
fn overwrite_each<T: Component, C: Copier<T>>(
    world: &mut World,
    owners: &[Entity],
    values: &[T],
) -> usize {
    let (mut restored, mut view) = (0, world.view_mut::<&mut T>());
    for (&owner, value) in owners.iter().zip(values) {
        if let Some(old) = view.get_mut(owner) {
            C::overwrite(std::slice::from_mut(old), std::slice::from_ref(value));
            restored += 1;
        }
    }
    if restored < owners.len() {
        let view = world.view_mut::<&T>();
        let lacking = Vec::from_iter((0..owners.len()).filter(|&row| !view.contains(owners[row])));
        for row in lacking {
            restored +=
                usize::from(world.insert_one(owners[row], C::duplicate(&values[row])).is_ok());
        }
    }
    restored
}
