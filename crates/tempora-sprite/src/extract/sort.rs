//! Sorting the buckets whose keys have changed, on every thread.

use std::sync::{Mutex, PoisonError};

use tempora_schedule::{Executor, for_each_batch};

use super::bounds::Bounds;
use super::radix::Bench;
use super::shard::{Bucket, Pile, Shard};

const KEY_NANOS: usize = 5;

/// The order of the scene's sprites, or of those in a tree that is drawn as a parallax layer.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub(super) bounds: Bounds,
    /// The slots of each bucket's quads, back to front, as of the last sort.
    pub(super) buckets: Vec<Vec<u32>>,
}

impl Layer {
    /// Chooses new bounds for the next frame, if this one's buckets were uneven.
    pub(super) fn rebalance(&mut self, shards: &[Shard], layer: usize) {
        let lens = self.buckets.iter().map(Vec::len);
        let len = lens.clone().sum();
        if self.bounds.suit(len, lens.max().unwrap_or(0)) {
            return;
        }
        let (mut index, mut before) = (0, 0);
        self.bounds = Bounds::even(len, |rank| {
            while rank >= before + self.buckets[index].len() {
                before += self.buckets[index].len();
                index += 1;
            }
            Bucket { shards, layer, index }.key(self.buckets[index][rank - before]).major
        });
    }
}

/// Working space, lent to one thread at a time so that it stays in that thread's cache.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    benches: Mutex<Vec<Bench>>,
}

impl Sorter {
    /// Brings the order of every layer up to date, and returns whether any had changed.
    pub(super) fn sort(
        &mut self,
        layers: &mut [Layer],
        shards: &[Shard],
        executor: &dyn Executor,
    ) -> bool {
        layers
            .iter_mut()
            .for_each(|layer| layer.buckets.resize_with(layer.bounds.buckets(), Vec::new));

        let (mut count, mut keys, mut fullest) = (0, 0, 0);
        for (bucket, _) in changed(layers, shards) {
            (count, keys, fullest) = (count + 1, keys + bucket.len(), fullest.max(bucket.len()));
        }
        // Made ready here, so that which thread turns up when has no bearing on allocation.
        let benches = self.benches.get_mut().unwrap_or_else(PoisonError::into_inner);
        benches.resize_with(executor.threads().min(count).max(benches.len()), Bench::default);
        benches.iter_mut().take(count).for_each(|bench| bench.make_room(fullest));

        let benches = || self.benches.lock().unwrap_or_else(PoisonError::into_inner);
        for_each_batch(executor, keys * KEY_NANOS, changed(layers, shards), |(bucket, slots)| {
            let mut bench = benches().pop().unwrap_or_default();
            let sorted = bench.sort(bucket.len(), bucket.piles().map(Pile::keys));
            slots.clear();
            // Buckets vary from frame to frame. Room to spare keeps that from allocating.
            slots.reserve(sorted.len().next_power_of_two());
            slots.extend(sorted.iter().map(|key| key.slot()));
            benches().push(bench);
        });
        count > 0
    }
}

impl Clone for Sorter {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The buckets whose keys are not those last sorted, each with its order.
fn changed<'a>(
    layers: &'a mut [Layer],
    shards: &'a [Shard],
) -> impl Iterator<Item = (Bucket<'a>, &'a mut Vec<u32>)> + Send {
    let all = layers.iter_mut().enumerate().flat_map(move |(layer, Layer { buckets, .. })| {
        buckets
            .iter_mut()
            .enumerate()
            .map(move |(index, slots)| (Bucket { shards, layer, index }, slots))
    });
    // The lengths differ, with no pile changed, when a shard has gone.
    all.filter(|(bucket, slots)| {
        bucket.len() != slots.len() || !bucket.piles().all(Pile::is_unchanged)
    })
}
