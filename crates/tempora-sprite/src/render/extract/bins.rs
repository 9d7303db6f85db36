//! Where quads wait between culling and filling: a bin for each worker and bucket.

use bytemuck::Zeroable;
use prefetch_index::prefetch_index;

use super::key::SortKey;
use crate::Instance;

/// A quad's address is its worker's index in the top bits, and its index in the bin in this many.
const INDEX_BITS: u32 = 27;
/// An address can tell one more worker apart than this, which leaves one for unnumbered sprites.
pub(super) const MAX_WORKERS: usize = (1 << (u32::BITS - INDEX_BITS)) - 1;

/// The worker that an address names, and its index in the bin there.
#[inline(always)]
pub(super) fn split_address(address: u32) -> (usize, usize) {
    ((address >> INDEX_BITS) as usize, (address & ((1 << INDEX_BITS) - 1)) as usize)
}

/// The quads that one worker has for one bucket, in row order.
///
/// Each frame writes over the last, which is how it notices that a key has changed.
#[derive(Clone, Debug, Default)]
pub(super) struct Bin {
    keys: Vec<SortKey>,
    instances: Vec<Instance>,
    /// How many of `keys` and `instances` are this frame's. The rest are room to write in.
    len: usize,
    sorted_len: usize,
    /// Not 0 if a key has changed since the last sort.
    difference: u64,
}

impl Bin {
    pub(super) fn keys(&self) -> &[SortKey] {
        &self.keys[..self.len]
    }

    pub(super) fn instances(&self) -> &[Instance] {
        &self.instances[..self.len]
    }

    /// Whether the keys are those that were last sorted.
    pub(super) fn is_unchanged(&self) -> bool {
        self.difference == 0 && self.len == self.sorted_len
    }

    /// Adds a quad to this bin of worker number `worker`, and returns the place for its instance.
    #[inline(always)]
    pub(super) fn push(&mut self, worker: usize, key: SortKey) -> &mut Instance {
        let index = self.len;
        if index >= self.keys.len() {
            self.resize((2 * index).max(16));
        }
        // Writes go to more bins in turn than the processor's own prefetcher can follow.
        prefetch_index(&self.keys, index + 8);
        prefetch_index(&self.instances, index + 6);
        let key = key.with_address((worker << INDEX_BITS | index) as u32);
        let old = std::mem::replace(&mut self.keys[index], key);
        self.difference |= (old.major ^ key.major) | (old.minor ^ key.minor);
        self.len = index + 1;
        &mut self.instances[index]
    }

    /// Notes that the keys have been sorted.
    fn mark_sorted(&mut self) {
        self.sorted_len = self.len;
        self.difference = 0;
        // After a jump of the camera, one bin can briefly get every quad. Without this, each bin
        // in turn could come to hold room for them all.
        if self.keys.len() > 8 * self.len.max(4096) {
            self.resize(2 * self.len);
            self.keys.shrink_to_fit();
            self.instances.shrink_to_fit();
        }
    }

    #[cold]
    fn resize(&mut self, room: usize) {
        self.keys.resize(room, SortKey::default());
        self.instances.resize(room, Instance::zeroed());
    }
}

/// A sprite that has no number yet, and so cannot be given a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct UnnumberedSprite {
    pub(super) id: u32,
    pub(super) archetype: usize,
    pub(super) row: usize,
}

/// All that one worker finds in its rows. Each has its own, so threads share nothing.
#[derive(Clone, Debug, Default)]
// Different threads write to neighbours in a list of these, which must not share a cache line.
#[repr(align(128))]
pub(super) struct WorkerBins {
    /// By layer, and then by bucket.
    pub(super) bins: Vec<Vec<Bin>>,
    pub(super) unnumbered: Vec<UnnumberedSprite>,
    /// The highest draw number seen, in view or not.
    pub(super) highest_number: u32,
    pub(super) culled: usize,
    pub(super) skipped: usize,
}

impl WorkerBins {
    /// Empties the bins, and makes as many for each layer as `buckets` says.
    pub(super) fn reset(&mut self, buckets: impl ExactSizeIterator<Item = usize>) {
        self.bins.resize_with(buckets.len(), Vec::new);
        for (bins, count) in self.bins.iter_mut().zip(buckets) {
            bins.resize_with(count, Bin::default);
            bins.iter_mut().for_each(|bin| bin.len = 0);
        }
        self.unnumbered.clear();
        self.highest_number = 0;
        self.culled = 0;
        self.skipped = 0;
    }

    /// Notes that every bin has been sorted.
    pub(super) fn mark_sorted(&mut self) {
        self.bins.iter_mut().flatten().for_each(Bin::mark_sorted);
    }
}

/// The bins of one bucket, across the workers.
#[derive(Clone, Copy)]
pub(super) struct Bucket<'a> {
    pub(super) workers: &'a [WorkerBins],
    pub(super) layer: usize,
    pub(super) index: usize,
}

impl<'a> Bucket<'a> {
    pub(super) fn bins(self) -> impl Iterator<Item = &'a Bin> {
        self.workers.iter().map(move |worker| &worker.bins[self.layer][self.index])
    }

    pub(super) fn len(self) -> usize {
        self.bins().map(|bin| bin.len).sum()
    }

    pub(super) fn key(self, address: u32) -> SortKey {
        let (worker, index) = split_address(address);
        self.workers[worker].bins[self.layer][self.index].keys()[index]
    }
}
