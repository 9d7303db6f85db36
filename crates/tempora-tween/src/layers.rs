//! Offsets that lie on top of a field without moving its base value.
//!
//! A component holds the base plus its offsets. Before anything else reads or writes it, the
//! offsets are *lifted* off, newest first; afterwards they are *laid* on again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use hecs::{Entity, World};

use crate::field::{Access, AnyField, Raw};

/// The entity, then the serial of the tween or timeline, then which of its fields.
pub(crate) type LayerKey = (Entity, u64, u32);

/// A new value for one offset, or its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OffsetChange {
    pub(crate) key: LayerKey,
    pub(crate) field: AnyField,
    pub(crate) offset: Option<Raw>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub(crate) field: AnyField,
    pub(crate) offset: Raw,
    /// While it is laid: the value beneath it, and the value that it left.
    pub(crate) laid: Option<(Raw, Raw)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layers(pub(crate) BTreeMap<LayerKey, Layer>);

/// The layers of one entity, or of all.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Entity(Entity),
    All,
}

impl Layers {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the base values back, except in scalars that the host has written since.
    pub(crate) fn lift(&mut self, world: &mut World, scope: Scope) {
        let access = &mut Access::World(world);
        for (&(entity, ..), Layer { field, laid, .. }) in self.within(scope).rev() {
            if let Some((beneath, left)) = laid.take()
                && let Some(current) = field.read(access, entity)
            {
                field.write(access, entity, beneath, field.kind().same_scalars(current, left));
            }
        }
    }

    /// Takes in new offsets. The layers that they change must be lifted, or their entities gone.
    pub(crate) fn update(&mut self, changes: &mut Vec<OffsetChange>) {
        for OffsetChange { key, field, offset } in changes.drain(..) {
            match offset {
                Some(offset) => self.0.insert(key, Layer { field, offset, laid: None }),
                None => self.0.remove(&key),
            };
        }
    }

    pub(crate) fn lay(&mut self, world: &mut World, scope: Scope) {
        let access = &mut Access::World(world);
        for (&(entity, ..), Layer { field, offset, laid }) in self.within(scope) {
            if laid.is_none()
                && let Some(beneath) = field.read(access, entity)
            {
                field.write(access, entity, field.kind().add(beneath, *offset), field.full());
                // Read back, since an integer may have saturated.
                *laid = field.read(access, entity).map(|left| (beneath, left));
            }
        }
    }

    fn within(&mut self, scope: Scope) -> impl DoubleEndedIterator<Item = (&LayerKey, &mut Layer)> {
        match scope {
            Scope::Entity(entity) => self.0.range_mut(Self::keys_of(entity)),
            Scope::All => self.0.range_mut(..),
        }
    }

    fn keys_of(entity: Entity) -> RangeInclusive<LayerKey> {
        (entity, 0, 0)..=(entity, u64::MAX, u32::MAX)
    }
}
