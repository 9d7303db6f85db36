//! What a system touches, and when two systems conflict.
//!
//! Each parameter adds its borrows to its function's [`Access`]; a query does so through its
//! [`shape`]. That happens once, when the system is added, and the plan is made from nothing else.

mod shape;

use std::any::TypeId;

use hecs::World;

pub use shape::{QueryAccess, QueryShape};

use crate::names::TypeInfo;

/// Everything that one function's parameters declare.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub(crate) queries: Vec<QueryShape>,
    pub(crate) resources: Vec<ResourceUse>,
    /// One entry for each `&World` or `&mut World`.
    pub(crate) world: Vec<Borrow>,
    /// The world's supply of ids, if the function reserves entities.
    pub(crate) entity_ids: Option<Borrow>,
    pub(crate) records_commands: bool,
    /// The resources that its commands change. It borrows each of them too.
    pub(crate) commanded: Vec<TypeId>,
    pub(crate) reads_events: bool,
    /// Whether it is a nested schedule, whose systems may borrow anything.
    pub(crate) runs_alone: bool,
    /// Whether its system stays on the calling thread, and so could not run beside an exclusive one.
    pub(crate) is_pinned: bool,
}

/// How much of the world a call is lent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorldUse {
    None,
    Shared,
    Exclusive,
}

/// A shared or unique borrow of one type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Borrow {
    pub(crate) ty: TypeInfo,
    pub(crate) writes: bool,
}

impl Borrow {
    pub(crate) fn read<T: 'static>() -> Self {
        Self { ty: TypeInfo::of::<T>(), writes: false }
    }

    pub(crate) fn write<T: 'static>() -> Self {
        Self { ty: TypeInfo::of::<T>(), writes: true }
    }

    pub(crate) fn conflict(&self, other: &Self) -> Option<TypeInfo> {
        (self.ty.id == other.ty.id && (self.writes || other.writes)).then_some(self.ty)
    }
}

/// One parameter's use of a resource.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourceUse {
    pub(crate) borrow: Borrow,
    /// Its index among the pinned resources, or among the shared ones.
    pub(crate) slot: usize,
    pub(crate) optional: bool,
    pub(crate) pinned: bool,
}

impl ResourceUse {
    fn conflict(&self, other: &Self) -> Option<TypeInfo> {
        self.borrow.conflict(&other.borrow)
    }
}

impl Access {
    /// Whether nothing else may have the world. Even `&World` can write components and reserve entities.
    pub(crate) fn is_exclusive(&self) -> bool {
        !self.world.is_empty()
    }

    pub(crate) fn world_use(&self) -> WorldUse {
        if self.is_exclusive() {
            WorldUse::Exclusive
        } else if self.queries.is_empty() && self.entity_ids.is_none() {
            WorldUse::None
        } else {
            WorldUse::Shared
        }
    }

    /// Whether it can see or change the world, at once or through commands.
    pub(crate) fn touches_world(&self) -> bool {
        self.world_use() != WorldUse::None || self.records_commands
    }

    /// Whether it conflicts with every exclusive system.
    pub(crate) fn yields_to_exclusive(&self) -> bool {
        self.touches_world() || self.is_pinned
    }

    /// Whether it borrows `resource` itself, and not only to record commands for it.
    pub(crate) fn sees(&self, resource: TypeId) -> bool {
        self.resources.iter().any(|it| it.borrow.ty.id == resource)
            && !self.commanded.contains(&resource)
    }

    pub(crate) fn has_pinned_resource(&self) -> bool {
        self.resources.iter().any(|resource| resource.pinned)
    }

    /// A type that keeps two systems from running together.
    pub(crate) fn conflict(&self, other: &Self) -> Option<TypeInfo> {
        let shuts_out =
            |a: &Self, b: &Self| a.runs_alone || a.is_exclusive() && b.yields_to_exclusive();
        if shuts_out(self, other) || shuts_out(other, self) {
            return Some(TypeInfo::of::<World>());
        }
        first_between(&self.queries, &other.queries, QueryShape::conflict)
            .or_else(|| first_between(&self.resources, &other.resources, ResourceUse::conflict))
            .or_else(|| self.entity_ids?.conflict(&other.entity_ids?))
    }

    /// A type that the function's own parameters cannot all borrow at once.
    pub(crate) fn self_conflict(&self) -> Option<TypeInfo> {
        (self.is_exclusive() && (!self.queries.is_empty() || self.entity_ids.is_some()))
            .then(TypeInfo::of::<World>)
            .or_else(|| first_among(&self.world, Borrow::conflict))
            .or_else(|| self.queries.iter().find_map(QueryShape::self_conflict))
            .or_else(|| first_among(&self.queries, QueryShape::conflict))
            .or_else(|| first_among(&self.resources, ResourceUse::conflict))
    }

    /// Its borrows of components, of resources, of the world and of its ids.
    pub(crate) fn borrows(&self) -> impl Iterator<Item = &Borrow> {
        let components = self.queries.iter().flat_map(QueryShape::borrows);
        let resources = self.resources.iter().map(|resource| &resource.borrow);
        components.chain(resources).chain(&self.world).chain(&self.entity_ids)
    }

    /// Something that the function can change, other than its own state.
    pub(crate) fn first_write(&self) -> Option<TypeInfo> {
        let written = self.borrows().find(|borrow| borrow.writes);
        written.map(|borrow| borrow.ty).or(self.records_commands.then(TypeInfo::of::<World>))
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.queries.extend_from_slice(&other.queries);
        self.resources.extend_from_slice(&other.resources);
        self.world.extend_from_slice(&other.world);
        self.entity_ids = self.entity_ids.or(other.entity_ids);
        self.records_commands |= other.records_commands;
        self.commanded.extend_from_slice(&other.commanded);
        self.reads_events |= other.reads_events;
    }
}

/// The first conflict between an item of `left` and an item of `right`.
fn first_between<T>(
    left: &[T],
    right: &[T],
    conflict: fn(&T, &T) -> Option<TypeInfo>,
) -> Option<TypeInfo> {
    left.iter().find_map(|a| right.iter().find_map(|b| conflict(a, b)))
}

/// The first conflict between two of `items`.
fn first_among<T>(items: &[T], conflict: fn(&T, &T) -> Option<TypeInfo>) -> Option<TypeInfo> {
    (1..items.len()).find_map(|n| first_between(&items[..n], &items[n..=n], conflict))
}
