//! What a hecs query borrows and matches, worked out from its type.

use std::any::TypeId;

use hecs::{Archetype, Component, Entity, Or, Satisfies, With, Without};

use super::{Borrow, first_among, first_between};
use crate::names::TypeInfo;

/// A hecs query whose access the scheduler can see.
///
/// It is implemented for all of hecs's own queries. For a struct with `#[derive(hecs::Query)]`,
/// return the shape of the tuple of its fields:
///
/// ```
/// use tempora_schedule::{Query, QueryAccess, QueryShape};
/// # struct Position; struct Velocity;
///
/// #[derive(hecs::Query)]
/// struct Body<'a> {
///     position: &'a mut Position,
///     velocity: &'a Velocity,
/// }
///
/// impl QueryAccess for Body<'_> {
///     fn shape() -> QueryShape {
///         <(&mut Position, &Velocity)>::shape()
///     }
/// }
///
/// fn drift(bodies: Query<Body>) {}
/// # tempora_schedule::Schedule::new().add(drift).plan().unwrap();
/// ```
///
/// A shape that leaves something out is memory-safe, but hecs may then panic on a borrow.
pub trait QueryAccess: hecs::Query {
    /// What the query borrows and matches.
    fn shape() -> QueryShape;
}

/// What a query borrows and matches. See [`QueryAccess`].
#[derive(Clone, Debug, Default)]
pub struct QueryShape {
    borrows: Vec<Borrow>,
    /// Components that every match has.
    present: Vec<TypeId>,
    /// Components that no match has.
    absent: Vec<TypeId>,
    /// Components any one of which makes an entity match.
    enough: Vec<TypeId>,
    /// Set for a query that the system is expected to walk, whose rows then count as work.
    pub(crate) walks: Option<fn(&Archetype) -> bool>,
}

impl QueryShape {
    fn component(borrow: Borrow) -> Self {
        let id = borrow.ty.id;
        Self { borrows: vec![borrow], present: vec![id], enough: vec![id], ..Self::default() }
    }

    /// The shape of a query that matches when all of `parts` do.
    fn all(mut parts: Vec<Self>) -> Self {
        // Only a lone part keeps `enough`: of several, no one component makes a match.
        if parts.len() == 1 {
            return parts.remove(0);
        }
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.borrows.extend(part.borrows);
            all.present.extend(part.present);
            all.absent.extend(part.absent);
            all
        })
    }

    pub(crate) fn borrows(&self) -> &[Borrow] {
        &self.borrows
    }

    /// A component that the two queries cannot borrow at once.
    ///
    /// hecs lends columns per archetype, so queries that no entity can both match never conflict.
    pub(crate) fn conflict(&self, other: &Self) -> Option<TypeInfo> {
        let excludes = |a: &Self, b: &Self| a.absent.iter().any(|id| b.present.contains(id));
        first_between(&self.borrows, &other.borrows, Borrow::conflict)
            .filter(|_| !excludes(self, other) && !excludes(other, self))
    }

    pub(crate) fn self_conflict(&self) -> Option<TypeInfo> {
        first_among(&self.borrows, Borrow::conflict)
    }
}

impl QueryAccess for Entity {
    fn shape() -> QueryShape {
        QueryShape::default()
    }
}

impl<T: Component> QueryAccess for &T {
    fn shape() -> QueryShape {
        QueryShape::component(Borrow::read::<T>())
    }
}

impl<T: Component> QueryAccess for &mut T {
    fn shape() -> QueryShape {
        QueryShape::component(Borrow::write::<T>())
    }
}

impl<Q: QueryAccess> QueryAccess for Option<Q> {
    fn shape() -> QueryShape {
        QueryShape { borrows: Q::shape().borrows, ..QueryShape::default() }
    }
}

impl<Q: hecs::Query> QueryAccess for Satisfies<Q> {
    fn shape() -> QueryShape {
        QueryShape::default()
    }
}

impl<L: QueryAccess, R: QueryAccess> QueryAccess for Or<L, R> {
    fn shape() -> QueryShape {
        let (left, right) = (L::shape(), R::shape());
        QueryShape {
            borrows: [left.borrows, right.borrows].concat(),
            enough: [left.enough, right.enough].concat(),
            ..QueryShape::default()
        }
    }
}

impl<Q: QueryAccess, R: QueryAccess> QueryAccess for With<Q, R> {
    fn shape() -> QueryShape {
        QueryShape::all(vec![Q::shape(), QueryShape { borrows: Vec::new(), ..R::shape() }])
    }
}

impl<Q: QueryAccess, R: QueryAccess> QueryAccess for Without<Q, R> {
    fn shape() -> QueryShape {
        // Not `present`: an entity without the pair `(&A, &B)` may well have one of them.
        let filter = QueryShape { absent: R::shape().enough, ..QueryShape::default() };
        QueryShape::all(vec![Q::shape(), filter])
    }
}

macro_rules! tuple_access {
    ($($part:ident)*) => {
        impl<$($part: QueryAccess),*> QueryAccess for ($($part,)*) {
            fn shape() -> QueryShape {
                QueryShape::all(vec![$($part::shape()),*])
            }
        }
    };
}

for_each_tuple!(tuple_access);
