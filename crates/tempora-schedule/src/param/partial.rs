//! A shared world, for code that takes `&World` and is known to borrow only some components.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use hecs::World;

use super::{CallContext, Param};
use crate::access::{Access, QueryAccess, QueryShape};
use crate::error::CallError;
use crate::resources::{ResourceRegistry, ResourceTable};

/// A `&World` for a system that borrows only the components in `Q`, from any entity.
///
/// It conflicts as a query of each of those would, so the system is not exclusive. Borrowing any
/// other is memory-safe, but hecs may then panic. Reserve no entities through it.
///
/// ```
/// use tempora_schedule::{PartialWorld, Query, Schedule, hecs::World};
///
/// # struct Position; struct Health;
/// fn count_bodies(world: &World) -> usize {
///     world.query::<&Position>().iter().len()
/// }
///
/// fn census(world: PartialWorld<&Position>, bodies: &mut usize) {
///     *bodies = count_bodies(&world);
/// }
///
/// fn heal(_: Query<&mut Health>) {}
///
/// assert!(Schedule::new().add(census).add(heal).plan()?.waves().eq([["census", "heal"]]));
/// # Ok::<(), tempora_schedule::BuildError>(())
/// ```
pub struct PartialWorld<'w, Q> {
    world: &'w World,
    shape: &'w QueryShape,
    components: PhantomData<fn() -> Q>,
}

impl<Q> PartialWorld<'_, Q> {
    /// Whether `Q` borrows this type of component mutably. Only Tempora's crates use this.
    #[doc(hidden)]
    pub fn may_write(&self, component: TypeId) -> bool {
        self.shape.borrows().iter().any(|borrow| borrow.writes && borrow.ty.id == component)
    }
}

impl<Q> Deref for PartialWorld<'_, Q> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl<Q> fmt::Debug for PartialWorld<'_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartialWorld").finish_non_exhaustive()
    }
}

impl<Q: QueryAccess + 'static> Param for PartialWorld<'_, Q> {
    type State = QueryShape;
    type Cache = ();
    type Guard<'r> = ();
    type Item<'a> = PartialWorld<'a, Q>;

    const QUERIES: usize = 1;

    fn declare(shape: &mut QueryShape, access: &mut Access, _: &mut ResourceRegistry) {
        // `Option` keeps the borrows and drops the filters, which a whole world would not obey.
        *shape = Option::<Q>::shape();
        access.queries.push(shape.clone());
    }

    #[inline]
    fn lock(_: &QueryShape, _: &ResourceTable<'_>) -> Result<(), CallError> {
        Ok(())
    }

    #[inline]
    fn fetch<'a>(
        (): &'a mut (),
        shape: &'a mut QueryShape,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> PartialWorld<'a, Q> {
        PartialWorld { world: context.world(), shape, components: PhantomData }
    }
}
