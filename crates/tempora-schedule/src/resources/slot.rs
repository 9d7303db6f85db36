//! Borrowing one resource while a schedule runs.
//!
//! The plan already keeps conflicting systems apart, so nothing here ever waits: the cells and
//! locks only prove that to the compiler. A lock costs more than a small system does, so a run
//! holds its resources in cells, and lends them on through locks only while it is forked.

use std::cell::{Ref, RefCell, RefMut};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use crate::error::{CallError, Cause};
use crate::names::TypeInfo;

#[derive(Debug)]
pub(crate) enum Slot<'r, T: ?Sized, W> {
    Empty,
    ReadOnly(&'r T),
    Writable(W),
}

pub(crate) type CellSlot<'r, T> = Slot<'r, T, RefCell<&'r mut T>>;
pub(crate) type LockSlot<'r, T> = Slot<'r, T, RwLock<&'r mut T>>;

impl<'r, T: ?Sized, W> Slot<'r, T, W> {
    #[inline]
    fn map<V>(&'r self, writable: impl FnOnce(&'r W) -> V) -> Slot<'r, T, V> {
        match self {
            Self::Empty => Slot::Empty,
            Self::ReadOnly(value) => Slot::ReadOnly(value),
            Self::Writable(value) => Slot::Writable(writable(value)),
        }
    }
}

/// The resources of one kind, by slot.
#[derive(Debug)]
pub(crate) enum Slots<'r, T: ?Sized> {
    Cells(&'r [CellSlot<'r, T>]),
    Locks(&'r [LockSlot<'r, T>]),
}

impl<'r, T: ?Sized> Slots<'r, T> {
    /// What is in a slot, without borrowing it.
    #[inline]
    pub(crate) fn peek(&self, index: usize) -> Slot<'r, T, ()> {
        match self {
            Self::Cells(slots) => slots[index].map(|_| ()),
            Self::Locks(slots) => slots[index].map(|_| ()),
        }
    }

    #[inline(always)]
    pub(crate) fn read<R: 'static>(&self, index: usize) -> Result<ReadGuard<'r, T>, CallError> {
        let slot = match self {
            Self::Cells(slots) => slots[index].map(|cell| ReadGuard::Cell(cell.borrow())),
            Self::Locks(slots) => {
                slots[index].map(|lock| ReadGuard::Lock(uncontended(lock.try_read())))
            }
        };
        match slot {
            Slot::Empty => Err(CallError::new(Cause::Missing(TypeInfo::of::<R>()))),
            Slot::ReadOnly(value) => Ok(ReadGuard::Free(value)),
            Slot::Writable(guard) => Ok(guard),
        }
    }

    #[inline(always)]
    pub(crate) fn write<R: 'static>(&self, index: usize) -> Result<WriteGuard<'r, T>, CallError> {
        match self.claim(index) {
            Slot::Empty => Err(CallError::new(Cause::Missing(TypeInfo::of::<R>()))),
            Slot::ReadOnly(_) => Err(CallError::new(Cause::ReadOnly(TypeInfo::of::<R>()))),
            Slot::Writable(guard) => Ok(guard),
        }
    }

    #[inline(always)]
    fn claim(&self, index: usize) -> Slot<'r, T, WriteGuard<'r, T>> {
        match self {
            Self::Cells(slots) => slots[index].map(|cell| WriteGuard::Cell(cell.borrow_mut())),
            Self::Locks(slots) => {
                slots[index].map(|lock| WriteGuard::Lock(uncontended(lock.try_write())))
            }
        }
    }

    /// Borrows every slot, to lend them on through locks.
    pub(crate) fn claim_all(&self) -> Claimed<'r, T> {
        let len = match self {
            Self::Cells(slots) => slots.len(),
            Self::Locks(slots) => slots.len(),
        };
        Claimed((0..len).map(|index| self.claim(index)).collect())
    }
}

pub(crate) struct Claimed<'r, T: ?Sized>(Vec<Slot<'r, T, WriteGuard<'r, T>>>);

impl<T: ?Sized> Claimed<'_, T> {
    pub(crate) fn locks(&mut self) -> Vec<LockSlot<'_, T>> {
        let slots = self.0.iter_mut().map(|slot| match slot {
            Slot::Empty => Slot::Empty,
            Slot::ReadOnly(value) => Slot::ReadOnly(*value),
            Slot::Writable(guard) => Slot::Writable(RwLock::new(guard.get_mut())),
        });
        slots.collect()
    }
}

#[inline]
pub(crate) fn uncontended<G>(attempt: TryLockResult<G>) -> G {
    match attempt {
        Ok(guard) => guard,
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => unreachable!("the plan keeps conflicting systems apart"),
    }
}

/// Shared access to a slot's value.
#[derive(Debug)]
pub enum ReadGuard<'r, T: ?Sized> {
    Free(&'r T),
    Cell(Ref<'r, &'r mut T>),
    Lock(RwLockReadGuard<'r, &'r mut T>),
}

impl<T: ?Sized> ReadGuard<'_, T> {
    #[inline]
    pub(crate) fn get(&self) -> &T {
        match self {
            Self::Free(value) => value,
            Self::Cell(guard) => guard,
            Self::Lock(guard) => guard,
        }
    }
}

/// Unique access to a slot's value.
#[derive(Debug)]
pub enum WriteGuard<'r, T: ?Sized> {
    Cell(RefMut<'r, &'r mut T>),
    Lock(RwLockWriteGuard<'r, &'r mut T>),
}

impl<T: ?Sized> WriteGuard<'_, T> {
    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        match self {
            Self::Cell(guard) => guard,
            Self::Lock(guard) => guard,
        }
    }
}
