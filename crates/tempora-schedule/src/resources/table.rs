//! Finding resources by index while a schedule runs.
//!
//! Each type gets a slot when a system first declares it, and the slots are filled once a run.

use std::any::{Any, TypeId};
use std::cell::RefCell;

use hecs::TypeIdMap;

use super::slot::{CellSlot, Slot, Slots};
use super::{AnyResource, Loan, Loans, Resource, boxed_default};
use crate::access::{Borrow, ResourceUse};
use crate::error::{CallError, Cause};

/// The resource types that a schedule's systems have declared.
#[derive(Debug, Default)]
pub struct ResourceRegistry {
    pub(crate) shared: DeclaredSlots,
    pub(crate) pinned: DeclaredSlots,
    defaults: TypeIdMap<fn() -> Box<AnyResource>>,
}

/// The slots of the shared resources, or of the pinned ones.
#[derive(Debug, Default)]
pub(crate) struct DeclaredSlots {
    index: TypeIdMap<usize>,
    /// By slot. What no system writes needs no guard.
    written: Vec<bool>,
}

impl DeclaredSlots {
    /// The slot of a borrow's type, which is added if it is new.
    pub(crate) fn declare(&mut self, borrow: Borrow) -> usize {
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
    ) -> Vec<CellSlot<'r, T>> {
        let mut slots: Vec<_> = self.written.iter().map(|_| Slot::Empty).collect();
        for (ty, loan) in loans {
            let Some(&index) = self.index.get(&ty) else { continue };
            slots[index] = match loan {
                Loan::Writable(value) if self.written[index] => Slot::Writable(RefCell::new(value)),
                Loan::Writable(value) => Slot::ReadOnly(value),
                Loan::ReadOnly(value) => Slot::ReadOnly(value),
            };
        }
        slots
    }

    fn are_served_by<T: ?Sized>(&self, slots: &Slots<'_, T>) -> bool {
        self.written.iter().enumerate().all(|(index, written)| match slots.peek(index) {
            Slot::Empty => false,
            Slot::ReadOnly(_) => !written,
            Slot::Writable(()) => true,
        })
    }
}

impl ResourceRegistry {
    /// Has a run insert `T` when the host has not provided one.
    pub(crate) fn insert_when_missing<T: Resource + Default>(&mut self) {
        self.defaults.insert(TypeId::of::<T>(), boxed_default::<T>);
    }

    /// Fills the slots for one run. Loans come after stored resources, and so hide them.
    pub(crate) fn bind<'r>(&self, loans: Loans<'r>) -> BoundResources<'r> {
        let Loans { owned, shared, pinned } = loans;
        for (&ty, default) in &self.defaults {
            if shared.iter().all(|(lent, _)| *lent != ty) {
                owned.values.entry(ty).or_insert_with(default);
            }
        }
        let owned = owned.values.iter_mut().map(|(&ty, value)| (ty, Loan::Writable(&mut **value)));
        BoundResources {
            shared: self.shared.fill(owned.chain(shared)),
            pinned: self.pinned.fill(pinned.into_iter()),
        }
    }
}

/// The filled slots of one run.
pub(crate) struct BoundResources<'r> {
    shared: Vec<CellSlot<'r, AnyResource>>,
    pinned: Vec<CellSlot<'r, dyn Any>>,
}

impl<'r> BoundResources<'r> {
    pub(crate) fn table(&'r self) -> ResourceTable<'r> {
        ResourceTable { shared: Slots::Cells(&self.shared), pinned: Slots::Cells(&self.pinned) }
    }
}

/// The slots that one thread may see.
#[derive(Debug)]
pub struct ResourceTable<'r> {
    pub(crate) shared: Slots<'r, AnyResource>,
    pub(crate) pinned: Slots<'r, dyn Any>,
}

impl ResourceTable<'_> {
    /// Whether every declared borrow will succeed.
    pub(crate) fn is_complete(&self, registry: &ResourceRegistry) -> bool {
        registry.shared.are_served_by(&self.shared) && registry.pinned.are_served_by(&self.pinned)
    }

    /// Fails as borrowing the resource would.
    pub(crate) fn check(&self, resource: &ResourceUse) -> Result<(), CallError> {
        if resource.pinned { check(&self.pinned, resource) } else { check(&self.shared, resource) }
    }
}

fn check<T: ?Sized>(slots: &Slots<'_, T>, resource: &ResourceUse) -> Result<(), CallError> {
    let Borrow { ty, writes } = resource.borrow;
    match slots.peek(resource.slot) {
        Slot::Empty if !resource.optional => Err(CallError::new(Cause::Missing(ty))),
        Slot::ReadOnly(_) if writes => Err(CallError::new(Cause::ReadOnly(ty))),
        _ => Ok(()),
    }
}
