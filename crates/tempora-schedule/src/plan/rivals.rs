//! Narrowing down which systems may conflict, without comparing every pair.

use std::any::TypeId;
use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::access::Access;

/// The systems of a stage so far, by what they touch. They are numbered in the order added here.
pub(super) struct Rivals {
    added: usize,
    /// For each type, those that borrow it, and those of them that write it.
    borrowers: BTreeMap<TypeId, (FixedBitSet, FixedBitSet)>,
    exclusive: FixedBitSet,
    /// Those that conflict with every exclusive one.
    yielding: FixedBitSet,
    /// Those that conflict with every other.
    alone: FixedBitSet,
    /// Those that record commands.
    pub(super) recorders: FixedBitSet,
}

impl Rivals {
    pub(super) fn new(systems: usize) -> Self {
        let none = FixedBitSet::with_capacity(systems);
        let [exclusive, yielding, alone, recorders] = std::array::repeat(none);
        Self { added: 0, borrowers: BTreeMap::new(), exclusive, yielding, alone, recorders }
    }

    pub(super) fn add(&mut self, access: &Access) {
        for borrow in access.borrows() {
            let (all, writers) = self.borrowers.entry(borrow.ty.id).or_default();
            all.grow_and_insert(self.added);
            if borrow.writes {
                writers.grow_and_insert(self.added);
            }
        }
        self.exclusive.set(self.added, access.is_exclusive());
        self.yielding.set(self.added, access.yields_to_exclusive());
        self.alone.set(self.added, access.runs_alone);
        self.recorders.set(self.added, access.records_commands);
        self.added += 1;
    }

    /// All that conflict with `access`, and any that only a `Without` keeps apart from it.
    pub(super) fn of(&self, access: &Access) -> FixedBitSet {
        // Those that run alone are among the exclusive ones.
        let mut rivals =
            if access.yields_to_exclusive() { &self.exclusive } else { &self.alone }.clone();
        if access.runs_alone {
            rivals.insert_range(..self.added);
        } else if access.is_exclusive() {
            rivals.union_with(&self.yielding);
        }
        for borrow in access.borrows() {
            if let Some((all, writers)) = self.borrowers.get(&borrow.ty.id) {
                rivals.union_with(if borrow.writes { all } else { writers });
            }
        }
        rivals
    }
}

/// Removes the highest member of `set`, and returns it.
pub(super) fn pop_last(set: &mut FixedBitSet) -> Option<usize> {
    set.maximum().inspect(|&last| set.remove(last))
}
