//! Parameters that borrow a resource, or the whole world.
//!
//! The world is taken like any resource, as `&World` or `&mut World`. It has no slot and no guard,
//! and the tests for it fold away at compile time.

use std::any::{Any, TypeId};
use std::ops::{Deref, DerefMut};

use hecs::World;

use super::{CallContext, Param};
use crate::access::{Access, Borrow, ResourceUse};
use crate::error::CallError;
use crate::resources::{
    AnyResource, ReadGuard, Resource, ResourceRegistry, ResourceTable, Slot, WriteGuard,
};

pub(super) const SLOT_HOLDS_ITS_TYPE: &str = "a slot holds the type that it was declared for";

fn is_world<T: 'static>() -> bool {
    TypeId::of::<T>() == TypeId::of::<World>()
}

/// Whether a system can run without a resource.
#[derive(PartialEq)]
enum Need {
    Required,
    Optional,
}

/// Records a borrow, and returns its slot.
fn declare(
    borrow: Borrow,
    need: Need,
    access: &mut Access,
    registry: &mut ResourceRegistry,
) -> usize {
    if borrow.ty.id == TypeId::of::<World>() {
        access.world.push(borrow);
        return 0;
    }
    let slot = registry.shared.declare(borrow);
    let optional = need == Need::Optional;
    access.resources.push(ResourceUse { borrow, slot, optional, pinned: false });
    slot
}

fn declare_pinned(borrow: Borrow, access: &mut Access, registry: &mut ResourceRegistry) -> usize {
    let slot = registry.pinned.declare(borrow);
    access.resources.push(ResourceUse { borrow, slot, optional: false, pinned: true });
    slot
}

impl<T: Resource> Param for &T {
    type State = usize;
    type Cache = ();
    type Guard<'r> = Option<ReadGuard<'r, AnyResource>>;
    type Item<'a> = &'a T;

    fn declare(slot: &mut usize, access: &mut Access, registry: &mut ResourceRegistry) {
        *slot = declare(Borrow::read::<T>(), Need::Required, access, registry);
    }

    #[inline(always)]
    fn lock<'r>(&slot: &usize, table: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
        if is_world::<T>() { Ok(None) } else { table.shared.read::<T>(slot).map(Some) }
    }

    #[inline(always)]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        _: &'a mut usize,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> &'a T {
        let value: &AnyResource = match guard {
            Some(guard) => guard.get(),
            None => context.world(),
        };
        value.downcast_ref().expect(SLOT_HOLDS_ITS_TYPE)
    }
}

impl<T: Resource> Param for &mut T {
    type State = usize;
    type Cache = ();
    type Guard<'r> = Option<WriteGuard<'r, AnyResource>>;
    type Item<'a> = &'a mut T;

    fn declare(slot: &mut usize, access: &mut Access, registry: &mut ResourceRegistry) {
        *slot = declare(Borrow::write::<T>(), Need::Required, access, registry);
    }

    #[inline(always)]
    fn lock<'r>(&slot: &usize, table: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
        if is_world::<T>() { Ok(None) } else { table.shared.write::<T>(slot).map(Some) }
    }

    #[inline(always)]
    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        _: &'a mut usize,
        _: Option<&'a mut ()>,
        context: &mut CallContext<'a>,
    ) -> &'a mut T {
        let value: &mut AnyResource = match guard {
            Some(guard) => guard.get_mut(),
            None => context.world_mut(),
        };
        value.downcast_mut().expect(SLOT_HOLDS_ITS_TYPE)
    }
}

macro_rules! optional_param {
    ($reference:ty, $borrow:ident) => {
        impl<'p, T: Resource> Param for Option<$reference> {
            type State = usize;
            type Cache = ();
            type Guard<'r> = Option<<$reference as Param>::Guard<'r>>;
            type Item<'a> = Option<<$reference as Param>::Item<'a>>;

            fn declare(slot: &mut usize, access: &mut Access, registry: &mut ResourceRegistry) {
                *slot = declare(Borrow::$borrow::<T>(), Need::Optional, access, registry);
            }

            #[inline(always)]
            fn lock<'r>(
                slot: &usize,
                table: &ResourceTable<'r>,
            ) -> Result<Self::Guard<'r>, CallError> {
                let is_there = is_world::<T>() || !matches!(table.shared.peek(*slot), Slot::Empty);
                is_there.then(|| <$reference>::lock(slot, table)).transpose()
            }

            #[inline(always)]
            fn fetch<'a>(
                guard: &'a mut Self::Guard<'_>,
                slot: &'a mut usize,
                _: Option<&'a mut ()>,
                context: &mut CallContext<'a>,
            ) -> Self::Item<'a> {
                Some(<$reference>::fetch(guard.as_mut()?, slot, None, context))
            }
        }
    };
}

optional_param!(&'p T, read);
optional_param!(&'p mut T, write);

/// A resource that need not be `Send` or `Sync`, such as a window. Taking it pins the system to the
/// calling thread.
///
/// The host provides it with [`Loans::lend_pinned`](crate::Loans::lend_pinned).
#[derive(Debug)]
pub struct Pinned<'a, T>(&'a T);

/// Like [`Pinned`], to change. The host provides it with
/// [`Loans::lend_pinned_mut`](crate::Loans::lend_pinned_mut).
#[derive(Debug)]
pub struct PinnedMut<'a, T>(&'a mut T);

impl<T> Deref for Pinned<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> Deref for PinnedMut<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for PinnedMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: Any> Param for Pinned<'_, T> {
    type State = usize;
    type Cache = ();
    type Guard<'r> = ReadGuard<'r, dyn Any>;
    type Item<'a> = Pinned<'a, T>;

    fn declare(slot: &mut usize, access: &mut Access, registry: &mut ResourceRegistry) {
        *slot = declare_pinned(Borrow::read::<T>(), access, registry);
    }

    fn lock<'r>(&slot: &usize, table: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
        table.pinned.read::<T>(slot)
    }

    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        _: &'a mut usize,
        _: Option<&'a mut ()>,
        _: &mut CallContext<'a>,
    ) -> Pinned<'a, T> {
        Pinned(guard.get().downcast_ref().expect(SLOT_HOLDS_ITS_TYPE))
    }
}

impl<T: Any> Param for PinnedMut<'_, T> {
    type State = usize;
    type Cache = ();
    type Guard<'r> = WriteGuard<'r, dyn Any>;
    type Item<'a> = PinnedMut<'a, T>;

    fn declare(slot: &mut usize, access: &mut Access, registry: &mut ResourceRegistry) {
        *slot = declare_pinned(Borrow::write::<T>(), access, registry);
    }

    fn lock<'r>(&slot: &usize, table: &ResourceTable<'r>) -> Result<Self::Guard<'r>, CallError> {
        table.pinned.write::<T>(slot)
    }

    fn fetch<'a>(
        guard: &'a mut Self::Guard<'_>,
        _: &'a mut usize,
        _: Option<&'a mut ()>,
        _: &mut CallContext<'a>,
    ) -> PinnedMut<'a, T> {
        PinnedMut(guard.get_mut().downcast_mut().expect(SLOT_HOLDS_ITS_TYPE))
    }
}
