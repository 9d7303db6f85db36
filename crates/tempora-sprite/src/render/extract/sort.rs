//! Sorting the buckets whose keys have changed, on every thread.

use std::sync::{Mutex, PoisonError};

use tempora_schedule::for_each_batch;

use super::bins::{Bin, Bucket, Change, WorkerBins};
use super::bounds::BucketBounds;
use super::context::ExtractContext;
use super::radix::SortScratch;

/// Roughly what it costs to sort one key.
const KEY_NANOS: usize = 5;

/// The order of the scene's sprites, or of those in a tree that is drawn as a parallax layer.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerOrder {
    pub(super) bounds: BucketBounds,
    pub(super) buckets: Vec<BucketOrder>,
}

/// One bucket, as of the last sort.
#[derive(Clone, Debug, Default)]
pub(super) struct BucketOrder {
    /// Of its quads, back to front.
    pub(super) addresses: Vec<u32>,
    pub(super) change: Change,
}

impl LayerOrder {
    /// Chooses new bounds for the next frame, if this one's buckets were uneven.
    pub(super) fn rebalance(&mut self, workers: &[WorkerBins], layer: usize) {
        let lens = self.buckets.iter().map(|bucket| bucket.addresses.len());
        let len = lens.clone().sum();
        if self.bounds.suit(len, lens.max().unwrap_or(0)) {
            return;
        }
        // Ranks are asked for in rising order, so one walk through the buckets serves them all.
        let (mut index, mut before) = (0, 0);
        self.bounds = BucketBounds::even(len, |rank| {
            while rank >= before + self.buckets[index].addresses.len() {
                before += self.buckets[index].addresses.len();
                index += 1;
            }
            Bucket { workers, layer, index }.key(self.buckets[index].addresses[rank - before]).major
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
        context: &ExtractContext<'_>,
    ) -> bool {
        let ExtractContext { executor, simd, .. } = *context;
        for layer in &mut *layers {
            layer.buckets.resize_with(layer.bounds.buckets(), BucketOrder::default);
        }
        for (bucket, order) in buckets(layers, workers) {
            // With fewer workers than last time, a bucket can lose quads though no bin changed.
            order.change = if bucket.len() == order.addresses.len() {
                bucket.bins().map(Bin::change).max().unwrap_or_default()
            } else {
                Change::Keys
            };
        }

        let (mut count, mut keys, mut fullest) = (0, 0, 0);
        for (bucket, _) in unsorted(layers, workers) {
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
        let buckets = unsorted(layers, workers);
        for_each_batch(executor, keys * KEY_NANOS, buckets, |(bucket, order)| {
            let mut scratch = idle_scratch().pop().unwrap_or_default();
            scratch.sort(simd, bucket, &mut order.addresses);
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

/// Every bucket, with its order.
fn buckets<'a>(
    layers: &'a mut [LayerOrder],
    workers: &'a [WorkerBins],
) -> impl Iterator<Item = (Bucket<'a>, &'a mut BucketOrder)> + Send {
    layers.iter_mut().enumerate().flat_map(move |(layer, LayerOrder { buckets, .. })| {
        let orders = buckets.iter_mut().enumerate();
        orders.map(move |(index, order)| (Bucket { workers, layer, index }, order))
    })
}

/// The buckets whose keys are not those last sorted.
fn unsorted<'a>(
    layers: &'a mut [LayerOrder],
    workers: &'a [WorkerBins],
) -> impl Iterator<Item = (Bucket<'a>, &'a mut BucketOrder)> + Send {
    buckets(layers, workers).filter(|(_, order)| order.change == Change::Keys)
}
