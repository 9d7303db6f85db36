//! Parameters that reach components: [`Query`] to walk them, and [`View`] to look them up.
//!
//! A query is walked here on one thread, and in [`batches`] on many, by rows or as the slices of
//! [`columns`].

mod batches;
mod columns;

use std::fmt;

use hecs::{Archetype, PreparedQuery, PreparedQueryBorrow, PreparedQueryIter, QueryBorrow, World};

pub use columns::Columns;

use crate::access::{Access, QueryAccess};
use crate::error::CallError;
use crate::executor::Executor;
use crate::param::{CallContext, Param, WorldRef};
use crate::resources::{ResourceRegistry, ResourceTable};

/// The entities that match the hecs query `Q`.
///
/// Walk them with a `for` loop, or in parallel batches with the `par_` methods. To look entities
/// up, take a [`View`].
///
/// Two queries conflict when one writes a component that the other borrows, unless
/// [`Without`](hecs::Without) shows that no entity can match both.
///
/// ```
/// use hecs::{With, Without};
/// use tempora_schedule::Query;
///
/// struct Position(f32);
/// struct Leader;
///
/// fn follow(
///     mut leaders: Query<With<&Position, &Leader>>,
///     mut others: Query<Without<&mut Position, &Leader>>,
/// ) {
///     for leader in &mut leaders {
///         others.par_for_each(|position| position.0 += (leader.0 - position.0) * 0.1);
///     }
/// }
/// # tempora_schedule::Schedule::new().add(follow).plan().unwrap();
/// ```
pub struct Query<'w, Q: hecs::Query> {
    /// Unique for the only query of a system that runs inline, which then needs no atomic borrows.
    world: WorldRef<'w>,
    executor: &'w dyn Executor,
    nanos_per_row: usize,
    batch_rows: Option<u32>,
    /// Spares the lock and the look-up of an ordinary hecs query. In a shared world the first
    /// borrow uses it up, so iterating again after batches have ended that borrow takes an ordinary
    /// one.
    prepared: Option<&'w mut PreparedQuery<Q>>,
    held: Option<ColumnBorrow<'w, Q>>,
}

/// A borrow of columns in a shared world, taken at first use.
enum ColumnBorrow<'w, Q: hecs::Query> {
    Prepared(PreparedQueryBorrow<'w, Q>),
    Ordinary(QueryBorrow<'w, Q>),
}

impl<Q: hecs::Query> Query<'_, Q> {
    /// The matching entities, in hecs's row order.
    #[inline(always)]
    pub fn iter(&mut self) -> QueryIter<'_, Q> {
        match (&mut self.world, &mut self.prepared) {
            (WorldRef::Unique(world), Some(prepared)) => {
                QueryIter::prepared(prepared.query_mut(world))
            }
            (WorldRef::Unique(world), None) => {
                QueryIter::ordinary(world.query_mut::<Q>().into_iter())
            }
            (&mut WorldRef::Shared(world), prepared) => {
                let held = self.held.get_or_insert_with(|| match prepared.take() {
                    Some(prepared) => ColumnBorrow::Prepared(prepared.query(world)),
                    None => ColumnBorrow::Ordinary(world.query()),
                });
                match held {
                    ColumnBorrow::Prepared(borrow) => QueryIter::prepared(borrow.iter()),
                    ColumnBorrow::Ordinary(borrow) => QueryIter::ordinary(borrow.iter()),
                }
            }
        }
    }

    /// How many entities match.
    pub fn len(&self) -> usize {
        archetypes::<Q>(self.world.get()).map(|archetype| archetype.len() as usize).sum()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        archetypes::<Q>(self.world.get()).next().is_none()
    }
}

/// The archetypes that hold matches of `Q`.
fn archetypes<Q: hecs::Query>(world: &World) -> impl Iterator<Item = &Archetype> {
    world.archetypes().filter(|archetype| !archetype.is_empty() && archetype.satisfies::<Q>())
}

impl<Q: hecs::Query> fmt::Debug for Query<'_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<'q, Q: hecs::Query> IntoIterator for &'q mut Query<'_, Q> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIter<'q, Q>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<Q: QueryAccess + 'static> Param for Query<'_, Q> {
    type State = ();
    type Cache = PreparedQuery<Q>;
    /// Stands in for the cache in a forked wave, since a prepared query cannot be sent.
    type Guard<'r> = Option<PreparedQuery<Q>>;
    type Item<'a> = Query<'a, Q>;

    const QUERIES: usize = 1;

    fn declare((): &mut (), access: &mut Access, _: &mut ResourceRegistry) {
        let mut shape = Q::shape();
        shape.walks = Some(Archetype::satisfies::<Q>);
        access.queries.push(shape);
    }

    #[inline(always)]
    fn lock<'r>((): &(), _: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
        Ok(None)
    }

    #[inline(always)]
    fn fetch<'a>(
        stand_in: &'a mut Self::Guard<'_>,
        (): &'a mut (),
        cache: Option<&'a mut PreparedQuery<Q>>,
        context: &mut CallContext<'a>,
    ) -> Query<'a, Q> {
        let world = if context.has_one_query {
            context.take_world()
        } else {
            WorldRef::Shared(context.world())
        };
        Query {
            world,
            executor: context.executor,
            nanos_per_row: context.nanos_per_row,
            batch_rows: None,
            prepared: Some(cache.unwrap_or_else(|| stand_in.insert(PreparedQuery::new()))),
            held: None,
        }
    }
}

/// An iterator over a [`Query`].
pub struct QueryIter<'q, Q: hecs::Query> {
    // One of the two is set. The rare one is boxed, which lets the other stay in registers.
    prepared: Option<PreparedQueryIter<'q, Q>>,
    ordinary: Option<Box<hecs::QueryIter<'q, Q>>>,
}

impl<'q, Q: hecs::Query> QueryIter<'q, Q> {
    #[inline(always)]
    fn prepared(rows: PreparedQueryIter<'q, Q>) -> Self {
        Self { prepared: Some(rows), ordinary: None }
    }

    #[inline(always)]
    fn ordinary(rows: hecs::QueryIter<'q, Q>) -> Self {
        Self { prepared: None, ordinary: Some(Box::new(rows)) }
    }
}

impl<'q, Q: hecs::Query> Iterator for QueryIter<'q, Q> {
    type Item = Q::Item<'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.prepared {
            Some(rows) => rows.next(),
            None => self.ordinary.as_mut()?.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.prepared.as_ref().map_or(0, ExactSizeIterator::len)
            + self.ordinary.as_deref().map_or(0, ExactSizeIterator::len);
        (len, Some(len))
    }

    // hecs folds one archetype at a time, in loops that the compiler can vectorise.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, f: F) -> B {
        match (self.prepared, self.ordinary) {
            (Some(rows), _) => rows.fold(init, f),
            (None, Some(rows)) => (*rows).fold(init, f),
            (None, None) => init,
        }
    }
}

impl<Q: hecs::Query> ExactSizeIterator for QueryIter<'_, Q> {}

impl<Q: hecs::Query> fmt::Debug for QueryIter<'_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// A parameter that looks up entities that match the hecs query `Q`.
///
/// A view that only reads can be used from parallel batches. Its rows do not count towards the
/// system's [cost](crate::IntoSystem::cost).
///
/// ```
/// use tempora_schedule::{Query, View, hecs::Entity};
///
/// struct Position(f32);
/// struct Aim { target: Entity, at: f32 }
///
/// fn aim(mut aims: Query<&mut Aim>, positions: View<&Position>) {
///     aims.par_for_each(|aim| {
///         if let Some(position) = positions.get(aim.target) {
///             aim.at = position.0;
///         }
///     });
/// }
/// # tempora_schedule::Schedule::new().add(aim).plan().unwrap();
/// ```
pub type View<'w, Q> = hecs::ViewBorrow<'w, Q>;

impl<Q: QueryAccess + 'static> Param for View<'_, Q> {
    type State = ();
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = View<'a, Q>;

    const QUERIES: usize = 1;

    fn declare((): &mut (), access: &mut Access, _: &mut ResourceRegistry) {
        access.queries.push(Q::shape());
    }

    #[inline(always)]
    fn lock((): &(), _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline(always)]
    fn fetch<'a>(
        (): &'a mut (),
        (): &'a mut (),
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> View<'a, Q> {
        context.world().view()
    }
}
