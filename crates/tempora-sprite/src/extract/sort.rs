//! Sorting the quads of all pages together, on every thread.
//!
//! A sample of the keys gives bounds that cut them into buckets of about equal size, whatever
//! their spread. Each page deals its own keys into those buckets, and then each bucket is collected
//! and sorted while it sits in one core's cache.

use std::sync::{Mutex, PoisonError};

use tempora_schedule::{Executor, for_each_batch};

use super::key::Key;
use super::page::Quads;
use super::radix;

/// A bucket of this many keys, with its spare copy, fits well within a second-level cache.
const BUCKET_LEN: usize = 8192;
const MAX_BUCKETS: usize = 256;
const SAMPLES_PER_BUCKET: usize = 16;
const DEAL_NANOS: usize = 3;
const SORT_NANOS: usize = 5;

/// One page's keys, grouped by bucket.
#[derive(Clone, Debug, Default)]
struct Hand {
    keys: Vec<Key>,
    /// The bucket of each key, in the page's own order.
    buckets: Vec<u8>,
    /// Where each bucket ends in `keys`.
    ends: Vec<u32>,
}

impl Hand {
    /// `bounds[i]` is the least `major` of bucket `i`. Their number is a power of two.
    fn deal(&mut self, keys: &[Key], bounds: &[u64]) {
        let mut padded = [0; MAX_BUCKETS];
        padded[..bounds.len()].copy_from_slice(bounds);
        let steps = bounds.len().ilog2();
        self.buckets.clear();
        self.buckets.extend(keys.iter().map(|key| {
            let probe = |bucket: u8, bit: u32| {
                let higher = bucket | 1 << bit;
                std::hint::select_unpredictable(
                    padded[usize::from(higher)] <= key.major,
                    higher,
                    bucket,
                )
            };
            (0..steps).rev().fold(0, probe)
        }));

        let buckets = self.buckets.iter().map(|&bucket| usize::from(bucket));
        let mut next = [0; MAX_BUCKETS];
        buckets.clone().for_each(|bucket| next[bucket] += 1);
        radix::counts_to_starts(&mut next[..bounds.len()]);
        self.keys.resize(keys.len(), Key::default());
        radix::scatter(keys.iter().copied().zip(buckets), &mut next, &mut self.keys);
        self.ends.clear();
        self.ends.extend_from_slice(&next[..bounds.len()]);
    }

    fn bucket(&self, index: usize) -> &[Key] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.keys[start as usize..self.ends[index] as usize]
    }
}

/// Working space for sorting a bucket, lent to one thread at a time so that it stays in its cache.
#[derive(Debug, Default)]
struct Benches(Mutex<Vec<Vec<Key>>>);

impl Benches {
    /// Has `count` benches ready, each with room for `len` keys and their spare copy.
    fn prepare(&mut self, count: usize, len: usize) {
        let benches = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        benches.resize_with(count.max(benches.len()), Vec::new);
        for bench in benches.iter_mut().filter(|bench| bench.len() < 2 * len) {
            // Buckets vary from frame to frame. Room to spare keeps that from allocating.
            bench.resize(4 * len, Key::default());
        }
    }

    fn with(&self, len: usize, work: impl FnOnce(&mut [Key], &mut [Key])) {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bench = lock().pop().unwrap_or_else(|| vec![Key::default(); 2 * len]);
        let (keys, spare) = bench.split_at_mut(len);
        work(keys, spare);
        lock().push(bench);
    }
}

impl Clone for Benches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The order of one layer's quads, and the memory to work it out in.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    slots: Vec<u32>,
    bounds: Vec<u64>,
    hands: Vec<Hand>,
    benches: Benches,
}

impl Sorter {
    /// The slots of the quads, back to front, as of the last sort.
    pub(super) fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// Sorts the keys of `pages`, unless they are those of last time. Returns whether it did.
    pub(super) fn update<'a>(
        &mut self,
        pages: impl ExactSizeIterator<Item = &'a Quads> + Clone + Send,
        executor: &dyn Executor,
    ) -> bool {
        let len = pages.clone().map(|page| page.keys().len()).sum();
        if len == self.slots.len() && !pages.clone().any(Quads::keys_changed) {
            return false;
        }
        self.choose_bounds(pages.clone().map(Quads::keys), len);
        let Self { slots, bounds, hands, benches } = self;

        hands.resize_with(pages.len().max(hands.len()), Hand::default);
        let hands = &mut hands[..pages.len()];
        for_each_batch(executor, len * DEAL_NANOS, hands.iter_mut().zip(pages), |(hand, page)| {
            hand.deal(page.keys(), bounds);
        });

        let parts = |bucket| hands.iter().map(move |hand| hand.bucket(bucket));
        let mut lens = [0; MAX_BUCKETS];
        let lens = &mut lens[..bounds.len()];
        lens.iter_mut()
            .enumerate()
            .for_each(|(bucket, len)| *len = parts(bucket).map(<[_]>::len).sum());
        benches
            .prepare(executor.threads().min(lens.len()), lens.iter().copied().max().unwrap_or(0));

        slots.resize(len, 0);
        let mut unclaimed = slots.as_mut_slice();
        let buckets = lens.iter().map_while(|&len| unclaimed.split_off_mut(..len)).enumerate();
        for_each_batch(executor, len * SORT_NANOS, buckets, |(bucket, slots)| {
            benches.with(slots.len(), |keys, spare| {
                let mut filled = 0;
                for part in parts(bucket) {
                    keys[filled..][..part.len()].copy_from_slice(part);
                    filled += part.len();
                }
                radix::sort(keys, spare);
                slots.iter_mut().zip(keys).for_each(|(slot, key)| *slot = key.slot());
            });
        });
        true
    }

    fn choose_bounds<'a>(&mut self, pages: impl Iterator<Item = &'a [Key]>, len: usize) {
        let buckets = len.div_ceil(BUCKET_LEN).next_power_of_two().min(MAX_BUCKETS);
        let samples = &mut self.bounds;
        samples.clear();
        if buckets == 1 {
            return samples.push(0);
        }
        // An odd stride is less likely to keep step with a scene that is laid out in rows.
        let stride = (len / (buckets * SAMPLES_PER_BUCKET)) | 1;
        samples.reserve(2 * buckets * SAMPLES_PER_BUCKET);
        samples.extend(pages.flatten().step_by(stride).map(|key| key.major));
        samples.sort_unstable();
        for bucket in 0..buckets {
            samples[bucket] = samples[bucket * samples.len() / buckets];
        }
        samples.truncate(buckets);
    }
}
