//! What one batch of hecs rows leaves for the sort.

use std::ops::Range;

use hecs::Entity;

use super::key::Key;
use crate::Instance;

/// The most rows that a page serves.
pub(super) const PAGE_ROWS: u32 = 4096;
/// A slot is a page's index times this, plus an index in the page. A cross-fade makes two quads.
const PAGE_SLOTS: u32 = 2 * PAGE_ROWS;

/// The page that a slot is in, and its index there.
#[inline(always)]
pub(super) fn split_slot(slot: u32) -> (usize, usize) {
    ((slot / PAGE_SLOTS) as usize, (slot % PAGE_SLOTS) as usize)
}

/// The visible quads that one page has in one layer, in row order.
#[derive(Clone, Debug, Default)]
pub(super) struct Quads {
    instances: Vec<Instance>,
    keys: Vec<Key>,
    keys_before: Vec<Key>,
    keys_changed: bool,
    first_slot: u32,
}

impl Quads {
    pub(super) fn instances(&self) -> &[Instance] {
        &self.instances
    }

    pub(super) fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// Whether the keys differ from those of the extraction before.
    pub(super) fn keys_changed(&self) -> bool {
        self.keys_changed
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: Key, instance: Instance) {
        self.keys.push(key.with_slot(self.first_slot + self.keys.len() as u32));
        self.instances.push(instance);
    }

    pub(super) fn set_number(&mut self, quads: Range<usize>, number: u32) {
        self.keys[quads].iter_mut().for_each(|key| key.set_number(number));
    }
}

/// A sprite that has no number yet, and the quads that wait for it.
#[derive(Clone, Debug)]
pub(super) struct Newcomer {
    pub(super) entity: Entity,
    pub(super) page: usize,
    pub(super) layer: usize,
    pub(super) quads: Range<usize>,
}

/// The output of one batch of rows. Each has its own, so threads share nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Page {
    /// The scene's quads, and then those of each tree that is drawn as a layer.
    pub(super) layers: Vec<Quads>,
    pub(super) newcomers: Vec<Newcomer>,
    pub(super) highest_number: u32,
    pub(super) culled: usize,
    pub(super) skipped: usize,
}

impl Page {
    /// Empties the page, which is number `index`, and lets `fill` add this frame's quads.
    #[inline(always)]
    pub(super) fn refill(&mut self, index: usize, layers: usize, fill: impl FnOnce(&mut Self)) {
        self.layers.resize_with(layers, Quads::default);
        for quads in &mut self.layers {
            std::mem::swap(&mut quads.keys, &mut quads.keys_before);
            quads.keys.clear();
            quads.instances.clear();
            quads.first_slot = index as u32 * PAGE_SLOTS;
        }
        self.newcomers.clear();
        (self.highest_number, self.culled, self.skipped) = (0, 0, 0);
        fill(self);
        for quads in &mut self.layers {
            quads.keys_changed = quads.keys != quads.keys_before;
        }
    }
}
