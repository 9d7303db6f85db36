//! Finding resources by index while a schedule runs.
//!
//! Each type gets a slot when a system first declares it, and the slots are filled once a run. The
//! plan already keeps conflicting systems apart, so the locks here never wait: they only prove that
//! to the compiler.

use std::any::{Any, TypeId};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use hecs::TypeIdMap;

use super::{AnyResource, Loan, Loans, Resource, boxed_default};
use crate::access::{Borrow, ResourceUse};
use crate::error::{Cause, Fault};
use crate::names::Type;

/// The resource types that a schedule's systems have declared.
#[derive(Debug, Default)]
pub struct Registry {
    shared: Slots,
    pinned: Slots,
    defaults: TypeIdMap<fn() -> Box<AnyResource>>,
}

#[derive(Debug, Default)]
struct Slots {
    index: TypeIdMap<usize>,
    /// By slot. What no system writes needs no lock.
    written: Vec<bool>,
}

impl Slots {
    fn declare(&mut self, borrow: Borrow) -> usize {
        let slot = *self.index.entry(borrow.ty.id).or_insert_with(|| {
            self.written.push(false);
            self.written.len() - 1
        });
        self.written[slot] |= borrow.writes;
        slot
    }

    fn fill<'r, T: ?Sized>(
        &self,
        loans: impl Iterator<Item = (TypeId, Loan<'r, T>)>,
    ) -> Vec<Slot<'r, T>> {
        let mut slots: Vec<_> = self.written.iter().map(|_| Slot::Empty).collect();
        for (ty, loan) in loans {
            let Some(&index) = self.index.get(&ty) else { continue };
            slots[index] = match loan {
                Loan::Writable(value) if self.written[index] => Slot::Locked(RwLock::new(value)),
                Loan::Writable(value) => Slot::ReadOnly(value),
                Loan::ReadOnly(value) => Slot::ReadOnly(value),
            };
        }
        slots
    }

    fn are_served_by<T: ?Sized>(&self, slots: &[Slot<'_, T>]) -> bool {
        slots.iter().zip(&self.written).all(|(slot, written)| match slot {
            Slot::Empty => false,
            Slot::ReadOnly(_) => !written,
            Slot::Locked(_) => true,
        })
    }
}

impl Registry {
    pub(crate) fn declare(&mut self, borrow: Borrow, pinned: bool) -> ResourceUse {
        let slots = if pinned { &mut self.pinned } else { &mut self.shared };
        ResourceUse { borrow, slot: slots.declare(borrow), optional: false, pinned }
    }

    /// Has a run insert `T` when the host has not provided one.
    pub(crate) fn insert_when_missing<T: Resource + Default>(&mut self) {
        self.defaults.insert(TypeId::of::<T>(), boxed_default::<T>);
    }

    pub(crate) fn bind<'r>(&self, loans: Loans<'r>) -> Bound<'r> {
        let Loans { owned, shared, pinned } = loans;
        for (&ty, default) in &self.defaults {
            if shared.iter().all(|(lent, _)| *lent != ty) {
                owned.values.entry(ty).or_insert_with(default);
            }
        }
        let owned = owned.values.iter_mut().map(|(&ty, value)| (ty, Loan::Writable(&mut **value)));
        Bound {
            shared: self.shared.fill(owned.chain(shared)),
            pinned: self.pinned.fill(pinned.into_iter()),
        }
    }
}

/// The filled slots of one run.
pub(crate) struct Bound<'r> {
    shared: Vec<Slot<'r, AnyResource>>,
    pinned: Vec<Slot<'r, dyn Any>>,
}

impl<'r> Bound<'r> {
    pub(crate) fn table(&'r self) -> Table<'r> {
        Table { shared: &self.shared, pinned: &self.pinned }
    }
}

/// The slots that one thread may see.
#[derive(Clone, Copy, Debug)]
pub struct Table<'r> {
    pub(crate) shared: &'r [Slot<'r, AnyResource>],
    pub(crate) pinned: &'r [Slot<'r, dyn Any>],
}

impl Table<'_> {
    /// Whether every declared borrow will succeed.
    pub(crate) fn is_complete(&self, registry: &Registry) -> bool {
        registry.shared.are_served_by(self.shared) && registry.pinned.are_served_by(self.pinned)
    }

    /// Fails as borrowing the resource would.
    pub(crate) fn check(&self, resource: &ResourceUse) -> Result<(), Fault> {
        if resource.pinned {
            self.pinned[resource.slot].check(resource)
        } else {
            self.shared[resource.slot].check(resource)
        }
    }
}

#[derive(Debug)]
pub(crate) enum Slot<'r, T: ?Sized> {
    Empty,
    ReadOnly(&'r T),
    Locked(RwLock<&'r mut T>),
}

impl<'r, T: ?Sized> Slot<'r, T> {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    #[inline]
    pub(crate) fn read<R: 'static>(&'r self) -> Result<ReadGuard<'r, T>, Fault> {
        match self {
            Self::Empty => Err(Fault::new(Cause::Missing(Type::of::<R>()))),
            Self::ReadOnly(value) => Ok(ReadGuard::Free(value)),
            Self::Locked(lock) => Ok(ReadGuard::Held(uncontended(lock.try_read()))),
        }
    }

    #[inline]
    pub(crate) fn write<R: 'static>(&'r self) -> Result<WriteGuard<'r, T>, Fault> {
        match self {
            Self::Empty => Err(Fault::new(Cause::Missing(Type::of::<R>()))),
            Self::ReadOnly(_) => Err(Fault::new(Cause::ReadOnly(Type::of::<R>()))),
            Self::Locked(lock) => Ok(uncontended(lock.try_write())),
        }
    }

    fn check(&self, resource: &ResourceUse) -> Result<(), Fault> {
        let Borrow { ty, writes } = resource.borrow;
        match self {
            Self::Empty if !resource.optional => Err(Fault::new(Cause::Missing(ty))),
            Self::ReadOnly(_) if writes => Err(Fault::new(Cause::ReadOnly(ty))),
            _ => Ok(()),
        }
    }
}

#[inline]
fn uncontended<G>(attempt: TryLockResult<G>) -> G {
    match attempt {
        Ok(guard) => guard,
        // The panic is reported by the run, and its wave still finishes.
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => unreachable!("the plan keeps conflicting systems apart"),
    }
}

pub(crate) type WriteGuard<'r, T> = RwLockWriteGuard<'r, &'r mut T>;

/// Shared access to a slot's value.
#[derive(Debug)]
pub enum ReadGuard<'r, T: ?Sized> {
    Free(&'r T),
    Held(RwLockReadGuard<'r, &'r mut T>),
}

impl<T: ?Sized> ReadGuard<'_, T> {
    #[inline]
    pub(crate) fn get(&self) -> &T {
        match self {
            Self::Free(value) => value,
            Self::Held(guard) => guard,
        }
    }
}
