//! Where quads wait between culling and filling: a bin for each worker and bucket.

use bytemuck::Zeroable;
use prefetch_index::prefetch_index;

use super::key::SortKey;
use crate::Instance;

/// A quad's address is its worker's index in the top bits, and its index in the bin in this many.
const INDEX_BITS: u32 = 27;
/// An address can tell one more worker apart than this, which leaves one for unnumbered sprites.
pub(super) const MAX_WORKERS: usize = (1 << (u32::BITS - INDEX_BITS)) - 1;

/// The address of the first quad in a bin of worker number `worker`.
#[inline(always)]
pub(super) fn first_address(worker: usize) -> u32 {
    (worker as u32) << INDEX_BITS
}

/// The worker that an address names, and its index in the bin there.
#[inline(always)]
fn split_address(address: u32) -> (usize, usize) {
    ((address >> INDEX_BITS) as usize, (address & ((1 << INDEX_BITS) - 1)) as usize)
}

/// How some quads differ from those of the frame before, and so what must be done again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    /// They are the same, so their part of the list still holds if it has not moved.
    #[default]
    Nothing,
    /// They have the same keys, and need copying but no sorting.
    Instances,
    /// They need sorting.
    Keys,
}

/// The quads that one worker has for one bucket.
///
/// Each frame writes over the last, which is how it notices what has changed.
#[derive(Clone, Debug, Default)]
pub(super) struct Bin {
    keys: Vec<SortKey>,
    instances: Vec<Instance>,
    /// How many of `keys` and `instances` are this frame's. The rest are room to write in.
    len: usize,
    sorted_len: usize,
    /// The greatest change that any one quad has shown since the last sort.
    change: Change,
}

impl Bin {
    pub(super) fn keys(&self) -> &[SortKey] {
        &self.keys[..self.len]
    }

    pub(super) fn instances(&self) -> &[Instance] {
        &self.instances[..self.len]
    }

    /// How the quads differ from those that were last sorted.
    pub(super) fn change(&self) -> Change {
        if self.len == self.sorted_len { self.change } else { Change::Keys }
    }

    /// Adds a quad, in `color`.
    #[inline(always)]
    pub(super) fn push(&mut self, key: SortKey, untinted: &Instance, color: [u8; 4]) {
        let index = self.len;
        self.len = index + 1;
        // Writes go to more bins in turn than the processor's own prefetcher can follow.
        prefetch_index(&self.keys, index + 10);
        prefetch_index(&self.instances, index + 6);
        let (Some(old_key), Some(old)) = (self.keys.get_mut(index), self.instances.get_mut(index))
        else {
            return self.push_beyond_room(key, Instance { color, ..*untinted });
        };
        // Comparing ends with the first change, so a bin of moving sprites pays for hardly any.
        if self.change != Change::Keys {
            if *old_key != key {
                self.change = Change::Keys;
            } else if self.change == Change::Nothing {
                if is_tinted_copy(old, untinted, color) {
                    return;
                }
                self.change = Change::Instances;
            }
        }
        *old_key = key;
        *old = *untinted;
        old.color = color;
    }

    /// Makes more room, and writes the last quad, which was counted but did not fit.
    #[cold]
    fn push_beyond_room(&mut self, key: SortKey, quad: Instance) {
        self.resize((2 * self.keys.len()).max(16));
        self.keys[self.len - 1] = key;
        self.instances[self.len - 1] = quad;
        self.change = Change::Keys;
    }

    /// Notes that the keys have been sorted.
    fn mark_sorted(&mut self) {
        self.sorted_len = self.len;
        self.change = Change::Nothing;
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

/// Whether `quad` is `untinted` in `color`, bit for bit.
#[inline(always)]
fn is_tinted_copy(quad: &Instance, untinted: &Instance, color: [u8; 4]) -> bool {
    const COLOR: usize = std::mem::offset_of!(Instance, color);
    bytemuck::bytes_of(quad)[..COLOR] == bytemuck::bytes_of(untinted)[..COLOR]
        && (quad.color, quad.texture, quad.flags) == (color, untinted.texture, untinted.flags)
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

    pub(super) fn by_address<T>(self, column: fn(&'a Bin) -> &'a [T]) -> ByAddress<'a, T> {
        let mut bins = self.bins();
        ByAddress(std::array::from_fn(|_| bins.next().map_or(&[][..], column)))
    }

    pub(super) fn key(self, address: u32) -> SortKey {
        let (worker, index) = split_address(address);
        self.workers[worker].bins[self.layer][self.index].keys()[index]
    }
}

/// The keys or the instances of a bucket, ready for many look-ups.
pub(super) struct ByAddress<'a, T>([&'a [T]; MAX_WORKERS + 1]);

impl<'a, T> ByAddress<'a, T> {
    #[inline(always)]
    pub(super) fn get(&self, address: u32) -> &'a T {
        let (worker, index) = split_address(address);
        &self.0[worker][index]
    }
}
