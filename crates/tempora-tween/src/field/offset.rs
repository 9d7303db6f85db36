//! An offset that lies on top of a field without moving its base value.
//!
//! A component holds the base plus its offsets. They are removed before anything else reads or
//! writes the field, and applied again afterwards.

use hecs::Entity;
use tempora_core::Group;

use super::FieldId;
use super::value::{Mask, Raw, ValueKind};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Offset {
    /// The serial of its tween or timeline.
    pub(crate) serial: u64,
    /// Which of that one's fields it is for.
    pub(crate) index: u32,
    pub(crate) entity: Entity,
    pub(crate) field: FieldId,
    pub(crate) kind: ValueKind,
    pub(crate) group: Group,
    pub(crate) value: OffsetValue,
}

impl Offset {
    /// An offset of zero.
    #[inline(always)]
    pub(crate) fn new(
        entity: Entity,
        (serial, index): (u64, u32),
        (field, kind): (FieldId, ValueKind),
        group: Group,
    ) -> Self {
        let value = OffsetValue { offset: kind.zero(), ..OffsetValue::default() };
        Self { serial, index, entity, field, kind, group, value }
    }

    /// Sorts offsets from the oldest to the newest.
    #[inline]
    pub(crate) fn age(&self) -> (u64, u32) {
        (self.serial, self.index)
    }
}

/// Some of a page's offsets, all of one field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Selection {
    Slot(u32),
    /// Those that are alone on their entities, so that their order does not matter.
    Loners(FieldId),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OffsetValue {
    pub(crate) offset: Raw,
    /// The value that it was last applied to.
    pub(crate) beneath: Raw,
    /// The value that this left. Where the field differs from it, the host has written since.
    pub(crate) left: Raw,
    pub(crate) state: OffsetState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OffsetState {
    /// It has never been applied.
    #[default]
    New,
    Applied,
    /// It has been taken off these scalars. The host had written the others.
    Removed(Mask),
}

impl OffsetValue {
    /// Takes it off the `current` value, if it is on. Returns the base value, except in scalars that
    /// the host has written since.
    #[inline(always)]
    pub(super) fn remove(&mut self, kind: ValueKind, current: Raw) -> Option<Raw> {
        if self.state != OffsetState::Applied {
            return None;
        }
        if current == self.left {
            self.state = OffsetState::Removed(kind.full());
            return Some(self.beneath);
        }
        let intact = kind.same_scalars(current, self.left);
        self.state = OffsetState::Removed(intact);
        Some(kind.merge(current, self.beneath, intact))
    }

    /// Puts it on `base`, through a `write` that returns what the field then holds.
    ///
    /// Scalars that the host has written are its new base, unless it `is_paused`.
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        kind: ValueKind,
        base: Raw,
        is_paused: impl FnOnce() -> bool,
        write: impl FnOnce(Raw) -> Raw,
    ) {
        match self.state {
            OffsetState::Applied => {}
            OffsetState::Removed(intact) if intact != kind.full() && is_paused() => {
                self.apply_to(kind, base, intact, write);
            }
            _ => self.apply_to(kind, base, kind.full(), write),
        }
    }

    #[inline(always)]
    fn apply_to(
        &mut self,
        kind: ValueKind,
        base: Raw,
        scalars: Mask,
        write: impl FnOnce(Raw) -> Raw,
    ) {
        let left = write(kind.merge(base, kind.add(base, self.offset), scalars));
        self.beneath = kind.merge(self.beneath, base, scalars);
        self.left = kind.merge(self.left, left, scalars);
        self.state = OffsetState::Applied;
    }
}
