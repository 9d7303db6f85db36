//! Borrowing a query's components as slices.

use hecs::{Archetype, ArchetypeColumn, ArchetypeColumnMut, Component, With, Without};

use crate::access::QueryAccess;

const ARCHETYPE_MATCHES: &str = "only matching archetypes are borrowed";

/// A query that can be read as column slices: `&T`, `&mut T`, and `Option`, `With`, `Without` and
/// tuples of those. hecs has no column of `Entity` values.
/// This trait is sealed.
pub trait Columns: QueryAccess {
    /// The query with each `&T` as `&[T]` and each `&mut T` as `&mut [T]`, all of one length.
    type Slices<'a>: Send;

    #[doc(hidden)]
    type Guard<'w>;

    #[doc(hidden)]
    fn borrow(archetype: &Archetype) -> Self::Guard<'_>;

    #[doc(hidden)]
    fn slices<'a>(guard: &'a mut Self::Guard<'_>) -> Self::Slices<'a>;

    /// Takes the first `rows` rows off `slices`.
    #[doc(hidden)]
    fn split_off<'a>(slices: &mut Self::Slices<'a>, rows: RowCount) -> Self::Slices<'a>;
}

/// A row count, in a type that other crates cannot name, which keeps them from implementing
/// [`Columns`].
#[derive(Clone, Copy, Debug)]
pub struct RowCount(pub(super) usize);

impl<T: Component> Columns for &T {
    type Slices<'a> = &'a [T];
    type Guard<'w> = ArchetypeColumn<'w, T>;

    fn borrow(archetype: &Archetype) -> Self::Guard<'_> {
        archetype.get::<&T>().expect(ARCHETYPE_MATCHES)
    }

    fn slices<'a>(guard: &'a mut Self::Guard<'_>) -> &'a [T] {
        guard
    }

    fn split_off<'a>(slices: &mut Self::Slices<'a>, rows: RowCount) -> Self::Slices<'a> {
        slices.split_off(..rows.0).unwrap_or_default()
    }
}

impl<T: Component> Columns for &mut T {
    type Slices<'a> = &'a mut [T];
    type Guard<'w> = ArchetypeColumnMut<'w, T>;

    fn borrow(archetype: &Archetype) -> Self::Guard<'_> {
        archetype.get::<&mut T>().expect(ARCHETYPE_MATCHES)
    }

    fn slices<'a>(guard: &'a mut Self::Guard<'_>) -> &'a mut [T] {
        guard
    }

    fn split_off<'a>(slices: &mut Self::Slices<'a>, rows: RowCount) -> Self::Slices<'a> {
        slices.split_off_mut(..rows.0).unwrap_or_default()
    }
}

impl<Q: Columns> Columns for Option<Q> {
    type Slices<'a> = Option<Q::Slices<'a>>;
    type Guard<'w> = Option<Q::Guard<'w>>;

    fn borrow(archetype: &Archetype) -> Self::Guard<'_> {
        archetype.satisfies::<Q>().then(|| Q::borrow(archetype))
    }

    fn slices<'a>(guard: &'a mut Self::Guard<'_>) -> Self::Slices<'a> {
        guard.as_mut().map(Q::slices)
    }

    fn split_off<'a>(slices: &mut Self::Slices<'a>, rows: RowCount) -> Self::Slices<'a> {
        slices.as_mut().map(|slices| Q::split_off(slices, rows))
    }
}

macro_rules! filtered_columns {
    ($($filter:ident)*) => {$(
        impl<Q: Columns, R: QueryAccess> Columns for $filter<Q, R> {
            type Slices<'a> = Q::Slices<'a>;
            type Guard<'w> = Q::Guard<'w>;

            fn borrow(archetype: &Archetype) -> Self::Guard<'_> {
                Q::borrow(archetype)
            }

            fn slices<'a>(guard: &'a mut Self::Guard<'_>) -> Self::Slices<'a> {
                Q::slices(guard)
            }

            fn split_off<'a>(slices: &mut Self::Slices<'a>, rows: RowCount) -> Self::Slices<'a> {
                Q::split_off(slices, rows)
            }
        }
    )*};
}

filtered_columns!(With Without);

macro_rules! tuple_columns {
    () => {};
    ($($part:ident)+) => {
        #[allow(non_snake_case, reason = "the type names double as bindings")]
        impl<$($part: Columns),+> Columns for ($($part,)+) {
            type Slices<'a> = ($($part::Slices<'a>,)+);
            type Guard<'w> = ($($part::Guard<'w>,)+);

            fn borrow(archetype: &Archetype) -> Self::Guard<'_> {
                ($($part::borrow(archetype),)+)
            }

            fn slices<'a>(($($part,)+): &'a mut Self::Guard<'_>) -> Self::Slices<'a> {
                ($($part::slices($part),)+)
            }

            fn split_off<'a>(($($part,)+): &mut Self::Slices<'a>, rows: RowCount) -> Self::Slices<'a> {
                ($($part::split_off($part, rows),)+)
            }
        }
    };
}

for_each_tuple!(tuple_columns);
