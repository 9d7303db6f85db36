//! Sorting the buckets whose keys have changed, on every thread.

use std::sync::{Mutex, PoisonError};

use tempora_schedule::{Executor, for_each_batch};

use super::bins::{Bin, Bucket, WorkerBins};
use super::bounds::BucketBounds;
use super::radix::SortScratch;

/// Roughly what it costs to sort one key.
const KEY_NANOS: usize = 5;

/// The order of the scene's sprites, or of those in a tree that is drawn as a parallax layer.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerOrder {
    pub(super) bounds: BucketBounds,
    /// The addresses of each bucket's quads, back to front, as of the last sort.
    pub(super) buckets: Vec<Vec<u32>>,
}

impl LayerOrder {
    /// Chooses new bounds for the next frame, if this one's buckets were uneven.
    pub(super) fn rebalance(&mut self, workers: &[WorkerBins], layer: usize) {
        let lens = self.buckets.iter().map(Vec::len);
        let len = lens.clone().sum();
        if self.bounds.suit(len, lens.max().unwrap_or(0)) {
            return;
        }
        // Ranks are asked for in rising order, so one walk through the buckets serves them all.
        let (mut index, mut before) = (0, 0);
        self.bounds = BucketBounds::even(len, |rank| {
            while rank >= before + self.buckets[index].len() {
                before += self.buckets[index].len();
                index += 1;
            }
            Bucket { workers, layer, index }.key(self.buckets[index][rank - before]).major
        });
    }
}

/// Working space, lent to one thread at a time so that it stays in that thread's cache.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    idle_scratch: Mutex<Vec<SortScratch>>,
}

impl Sorter {
    /// Brings the order of every layer up to date, and returns whether any had changed.
    pub(super) fn sort(
        &mut self,
        layers: &mut [LayerOrder],
        workers: &[WorkerBins],
        executor: &dyn Executor,
    ) -> bool {
        for layer in &mut *layers {
            layer.buckets.resize_with(layer.bounds.buckets(), Vec::new);
        }

        let (mut count, mut keys, mut fullest) = (0, 0, 0);
        for (bucket, _) in changed(layers, workers) {
            count += 1;
            keys += bucket.len();
            fullest = fullest.max(bucket.len());
        }
        // Scratch space grows here and not on the threads, so that allocation does not depend on
        // timing.
        let idle_scratch = self.idle_scratch.get_mut().unwrap_or_else(PoisonError::into_inner);
        let threads = executor.threads().min(count);
        idle_scratch.resize_with(threads.max(idle_scratch.len()), SortScratch::default);
        idle_scratch.iter_mut().take(count).for_each(|scratch| scratch.make_room(fullest));

        let idle_scratch = || self.idle_scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let buckets = changed(layers, workers);
        for_each_batch(executor, keys * KEY_NANOS, buckets, |(bucket, addresses)| {
            let mut scratch = idle_scratch().pop().unwrap_or_default();
            let sorted = scratch.sort(bucket.len(), bucket.bins().map(Bin::keys));
            addresses.clear();
            // Buckets vary from frame to frame. Room to spare keeps that from allocating.
            addresses.reserve(sorted.len().next_power_of_two());
            addresses.extend(sorted.iter().map(|key| key.address()));
            idle_scratch().push(scratch);
        });
        count > 0
    }
}

/// Working space is not state, so a copy has none.
impl Clone for Sorter {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The buckets whose keys are not those last sorted, each with its order.
fn changed<'a>(
    layers: &'a mut [LayerOrder],
    workers: &'a [WorkerBins],
) -> impl Iterator<Item = (Bucket<'a>, &'a mut Vec<u32>)> + Send {
    let all = layers.iter_mut().enumerate().flat_map(move |(layer, LayerOrder { buckets, .. })| {
        buckets
            .iter_mut()
            .enumerate()
            .map(move |(index, addresses)| (Bucket { workers, layer, index }, addresses))
    });
    // With fewer workers than last time, a bucket can lose quads though no remaining bin changed.
    all.filter(|(bucket, addresses)| {
        bucket.len() != addresses.len() || !bucket.bins().all(Bin::is_unchanged)
    })
}
