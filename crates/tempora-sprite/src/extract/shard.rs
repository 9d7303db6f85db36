//! What one thread's share of the rows leaves for the sort.

use bytemuck::Zeroable;
use prefetch_index::prefetch_index;

use super::key::Key;
use crate::Instance;

/// A slot is a shard's index in its top bits, and an index into that shard's pile in the rest.
const INDEX_BITS: u32 = 27;
/// One more shard than this can be told apart, which leaves one for newcomers.
pub(super) const MAX_SHARDS: usize = (1 << (u32::BITS - INDEX_BITS)) - 1;

/// The shard that a slot is in, and its index in the pile there.
#[inline(always)]
pub(super) fn split_slot(slot: u32) -> (usize, usize) {
    ((slot >> INDEX_BITS) as usize, (slot & ((1 << INDEX_BITS) - 1)) as usize)
}

/// The quads that one shard has for one bucket, in row order.
///
/// Each frame writes over the last, which is how it notices that a key has changed.
#[derive(Clone, Debug, Default)]
pub(super) struct Pile {
    keys: Vec<Key>,
    instances: Vec<Instance>,
    len: usize,
    sorted_len: usize,
    /// Not 0 if a key has changed since the last sort.
    difference: u64,
}

impl Pile {
    pub(super) fn keys(&self) -> &[Key] {
        &self.keys[..self.len]
    }

    pub(super) fn instances(&self) -> &[Instance] {
        &self.instances[..self.len]
    }

    /// Whether the keys are those that were last sorted.
    pub(super) fn is_unchanged(&self) -> bool {
        self.difference == 0 && self.len == self.sorted_len
    }

    /// Adds a quad to this pile of shard number `shard`, and returns the place for its instance.
    #[inline(always)]
    pub(super) fn push(&mut self, shard: usize, key: Key) -> &mut Instance {
        let index = self.len;
        if index >= self.keys.len() {
            self.resize((2 * index).max(16));
        }
        // There are more piles than the processor can follow by itself.
        prefetch_index(&self.keys, index + 8);
        prefetch_index(&self.instances, index + 6);
        let key = key.with_slot((shard << INDEX_BITS | index) as u32);
        let old = std::mem::replace(&mut self.keys[index], key);
        self.difference |= (old.major ^ key.major) | (old.minor ^ key.minor);
        self.len = index + 1;
        &mut self.instances[index]
    }

    /// Notes that the keys have been sorted.
    fn settle(&mut self) {
        (self.sorted_len, self.difference) = (self.len, 0);
        // After a jump of the camera, one pile can briefly get every quad. Without this, each pile
        // in turn could come to hold room for them all.
        if self.keys.len() > 8 * self.len.max(4096) {
            self.resize(2 * self.len);
            self.keys.shrink_to_fit();
            self.instances.shrink_to_fit();
        }
    }

    #[cold]
    fn resize(&mut self, room: usize) {
        self.keys.resize(room, Key::default());
        self.instances.resize(room, Instance::zeroed());
    }
}

/// A sprite that has no number yet, and so cannot be given a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Newcomer {
    pub(super) id: u32,
    pub(super) archetype: usize,
    pub(super) row: usize,
}

/// The output of one run of rows. Each has its own, so threads share nothing.
#[derive(Clone, Debug, Default)]
// Threads write to neighbouring shards, which must not share a cache line.
#[repr(align(128))]
pub(super) struct Shard {
    /// By layer, and then by bucket.
    pub(super) piles: Vec<Vec<Pile>>,
    pub(super) newcomers: Vec<Newcomer>,
    pub(super) highest_number: u32,
    pub(super) culled: usize,
    pub(super) skipped: usize,
}

impl Shard {
    /// Empties the shard, and gives it these numbers of piles for its layers.
    pub(super) fn reset(&mut self, buckets: impl ExactSizeIterator<Item = usize>) {
        self.piles.resize_with(buckets.len(), Vec::new);
        for (piles, count) in self.piles.iter_mut().zip(buckets) {
            piles.resize_with(count, Pile::default);
            piles.iter_mut().for_each(|pile| pile.len = 0);
        }
        self.newcomers.clear();
        (self.highest_number, self.culled, self.skipped) = (0, 0, 0);
    }

    /// Notes that every pile has been sorted.
    pub(super) fn settle(&mut self) {
        self.piles.iter_mut().flatten().for_each(Pile::settle);
    }
}

/// The piles of one bucket, across the shards.
#[derive(Clone, Copy)]
pub(super) struct Bucket<'a> {
    pub(super) shards: &'a [Shard],
    pub(super) layer: usize,
    pub(super) index: usize,
}

impl<'a> Bucket<'a> {
    pub(super) fn piles(self) -> impl Iterator<Item = &'a Pile> {
        self.shards.iter().map(move |shard| &shard.piles[self.layer][self.index])
    }

    pub(super) fn len(self) -> usize {
        self.piles().map(|pile| pile.len).sum()
    }

    pub(super) fn key(self, slot: u32) -> Key {
        let (shard, index) = split_slot(slot);
        self.shards[shard].piles[self.layer][self.index].keys()[index]
    }
}
