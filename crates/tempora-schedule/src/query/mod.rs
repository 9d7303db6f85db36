//! Parameters that reach components.

mod batches;
mod columns;
mod shape;

use std::fmt;

use hecs::{Archetype, PreparedQuery, PreparedQueryBorrow, PreparedQueryIter, QueryBorrow, World};

pub use columns::Columns;
pub use shape::{QueryAccess, QueryShape};

use crate::access::Access;
use crate::error::Fault;
use crate::executor::Executor;
use crate::param::{Context, Param};
use crate::resources::{Registry, Table};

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
    world: &'w World,
    executor: &'w dyn Executor,
    nanos_per_row: usize,
    batch_rows: Option<u32>,
    /// Spares the lock and the look-up of an ordinary hecs query. It cannot be sent, so a system
    /// has it only on the calling thread, which is where small systems run.
    prepared: Option<&'w mut PreparedQuery<Q>>,
    held: Held<'w, Q>,
}

/// The borrow of the columns, taken at first use.
enum Held<'w, Q: hecs::Query> {
    Prepared(PreparedQueryBorrow<'w, Q>),
    Ordinary(QueryBorrow<'w, Q>),
}

impl<Q: hecs::Query> Query<'_, Q> {
    /// The matching entities, in hecs's row order.
    #[inline]
    pub fn iter(&mut self) -> QueryIter<'_, Q> {
        if let Some(prepared) = self.prepared.take() {
            self.held = Held::Prepared(prepared.query(self.world));
        }
        QueryIter(match &mut self.held {
            Held::Prepared(borrow) => Rows::Prepared(borrow.iter()),
            Held::Ordinary(borrow) => Rows::Ordinary(borrow.iter()),
        })
    }

    /// How many entities match.
    pub fn len(&self) -> usize {
        archetypes::<Q>(self.world).map(|archetype| archetype.len() as usize).sum()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        archetypes::<Q>(self.world).next().is_none()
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

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<Q: QueryAccess + 'static> Param for Query<'_, Q> {
    type State = ();
    type Cache = PreparedQuery<Q>;
    type Guard<'r> = ();
    type Item<'a> = Query<'a, Q>;

    fn declare((): &mut (), access: &mut Access, _: &mut Registry) {
        let mut shape = Q::shape();
        shape.walks = Some(Archetype::satisfies::<Q>);
        access.queries.push(shape);
    }

    #[inline]
    fn lock((): &(), _: &Table<'_>) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        (): &'a mut (),
        (): &'a mut (),
        prepared: Option<&'a mut PreparedQuery<Q>>,
        context: &mut Context<'a>,
    ) -> Query<'a, Q> {
        let world = context.world();
        Query {
            world,
            executor: context.executor,
            nanos_per_row: context.nanos_per_row,
            batch_rows: None,
            prepared,
            held: Held::Ordinary(world.query()),
        }
    }
}

/// An iterator over a [`Query`].
pub struct QueryIter<'q, Q: hecs::Query>(Rows<'q, Q>);

enum Rows<'q, Q: hecs::Query> {
    Prepared(PreparedQueryIter<'q, Q>),
    Ordinary(hecs::QueryIter<'q, Q>),
}

impl<'q, Q: hecs::Query> Iterator for QueryIter<'q, Q> {
    type Item = Q::Item<'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Rows::Prepared(rows) => rows.next(),
            Rows::Ordinary(rows) => rows.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            Rows::Prepared(rows) => rows.size_hint(),
            Rows::Ordinary(rows) => rows.size_hint(),
        }
    }

    // hecs folds one archetype at a time, in loops that the compiler can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, f: F) -> B {
        match self.0 {
            Rows::Prepared(rows) => rows.fold(init, f),
            Rows::Ordinary(rows) => rows.fold(init, f),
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

    fn declare((): &mut (), access: &mut Access, _: &mut Registry) {
        access.queries.push(Q::shape());
    }

    #[inline]
    fn lock((): &(), _: &Table<'_>) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        (): &'a mut (),
        (): &'a mut (),
        _: Option<&'a mut ()>,
        context: &mut Context<'a>,
    ) -> View<'a, Q> {
        context.world().view()
    }
}
