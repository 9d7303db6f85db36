//! An offset that lies on top of a field without moving its base value.
//!
//! A component holds the base plus its offsets. They are removed before anything else reads or
//! writes the field, and applied again afterwards.

use hecs::Entity;
use tempora_core::Group;

use super::FieldId;
use super::value::{Mask, Raw, Tweenable, ValueKind};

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
    /// Puts the base value back, except in scalars that the host has written since.
    #[inline(always)]
    pub(super) fn remove<V: Tweenable>(&mut self, field: &mut V) {
        if self.state == OffsetState::Applied {
            let current = field.to_raw();
            if current == self.left {
                *field = V::from_raw(self.beneath);
                self.state = OffsetState::Removed(V::KIND.full());
                return;
            }
            let intact = V::KIND.same_scalars(current, self.left);
            *field = V::from_raw(V::KIND.merge(current, self.beneath, intact));
            self.state = OffsetState::Removed(intact);
        }
    }

    /// Puts it on. Scalars that the host has written are its new base, unless it `is_paused`.
    #[inline(always)]
    pub(super) fn apply<V: Tweenable>(&mut self, field: &mut V, is_paused: impl FnOnce() -> bool) {
        match self.state {
            OffsetState::Applied => {}
            OffsetState::Removed(intact) if intact != V::KIND.full() && is_paused() => {
                self.apply_to(field, intact);
            }
            _ => self.apply_to(field, V::KIND.full()),
        }
    }

    #[inline(always)]
    fn apply_to<V: Tweenable>(&mut self, field: &mut V, scalars: Mask) {
        let base = field.to_raw();
        *field = V::from_raw(V::KIND.merge(base, V::KIND.add(base, self.offset), scalars));
        self.beneath = V::KIND.merge(self.beneath, base, scalars);
        // Read back, since an integer may have saturated.
        self.left = V::KIND.merge(self.left, field.to_raw(), scalars);
        self.state = OffsetState::Applied;
    }
}
