//! Sorting one bucket of keys, on one thread, in linear time.
//!
//! Keys stay in their bins. What moves is one word for each: its *rank*, which is the leading bits
//! of where it lies between the least key and the greatest, above its address. Two counting passes
//! order the ranks, and the few keys that share one are then sorted among themselves.

use tempora_core::Simd;
use tempora_core::internal::SetBits;

use super::bins::{Bin, Bucket, ByAddress, first_address};
use super::key::SortKey;
use super::lanes::{LANES, lanes_where};

/// Up to this many keys, comparing them costs less than clearing the counters.
const FEW: usize = 48;
/// A pass writes to a cache line for each digit, and this many of those fit in the nearest cache.
const MAX_DIGIT_BITS: u32 = 9;

/// The memory to sort a bucket in.
#[derive(Debug, Default)]
pub(super) struct SortScratch(Vec<u64>);

impl SortScratch {
    /// Makes sure that sorting `len` keys, or somewhat more, allocates nothing.
    pub(super) fn make_room(&mut self, len: usize) {
        if self.0.len() < 2 * len {
            self.0.resize(3 * len, 0);
        }
    }

    /// Makes `addresses` those of the bucket's quads, back to front.
    pub(super) fn sort(&mut self, simd: Simd, bucket: Bucket<'_>, addresses: &mut Vec<u32>) {
        let len = bucket.len();
        self.make_room(len);
        let (words, spare) = self.0.split_at_mut(len);
        addresses.clear();
        // Buckets vary from frame to frame. Room to spare keeps that from allocating.
        addresses.reserve(len.next_power_of_two());
        for (worker, keys) in bucket.bins().map(Bin::keys).enumerate() {
            for (word, key) in words[addresses.len()..].iter_mut().zip(keys) {
                *word = key.major;
            }
            addresses.extend((0..keys.len() as u32).map(|index| first_address(worker) | index));
        }
        if !words.is_sorted_by(|a, b| a < b) {
            let keys = bucket.by_address(Bin::keys);
            BucketSorter { simd, keys, spare }.sort_by_words(addresses, words);
        }
    }
}

struct BucketSorter<'a> {
    simd: Simd,
    keys: ByAddress<'a, SortKey>,
    /// At least as long as the bucket.
    spare: &'a mut [u64],
}

impl BucketSorter<'_> {
    /// Sorts `addresses`, given a word for each that never disagrees with the order of their keys.
    fn sort_by_words(&mut self, addresses: &mut [u32], words: &mut [u64]) {
        let spare = &mut self.spare[..words.len()];
        self.simd.run(
            #[inline(always)]
            || sort_by_rank(addresses, words, spare),
        );
        let mut sorted = 0;
        for first in (0..words.len()).step_by(LANES) {
            let ties = self.simd.run(
                #[inline(always)]
                || ties_at_start(&words[first..]),
            );
            for start in SetBits::<LANES>(ties).map(|lane| first + lane) {
                if start >= sorted {
                    let is_tied = |&&word: &&u64| rank(word) == rank(words[start]);
                    sorted = start + words[start..].iter().take_while(is_tied).count();
                    self.sort_ties(&mut addresses[start..sorted], &mut words[start..sorted]);
                }
            }
        }
    }

    /// Sorts `addresses` by their keys, with `words` as working space.
    ///
    /// Each level settles at least twelve bits of a key and its address, so the work is bounded.
    fn sort_ties(&mut self, addresses: &mut [u32], words: &mut [u64]) {
        if addresses.len() <= FEW {
            return addresses.sort_unstable_by_key(|&address| (*self.keys.get(address), address));
        }
        for (word, &address) in words.iter_mut().zip(&*addresses) {
            *word = self.keys.get(address).major;
        }
        if words.iter().all(|&word| word == words[0]) {
            for (word, &address) in words.iter_mut().zip(&*addresses) {
                *word = u64::from(self.keys.get(address).number) << 32 | u64::from(address);
            }
        }
        if !words.is_sorted_by(|a, b| a < b) {
            self.sort_by_words(addresses, words);
        }
    }
}

#[inline(always)]
fn rank(ranked: u64) -> usize {
    (ranked >> 32) as usize
}

/// A bit for each of the first [`LANES`] words that has the rank of the next.
#[inline(always)]
fn ties_at_start(ranked: &[u64]) -> u64 {
    let mut is_tied = [false; LANES];
    for (is_tied, (&word, &next)) in is_tied.iter_mut().zip(ranked.iter().zip(&ranked[1..])) {
        *is_tied = rank(word ^ next) == 0;
    }
    lanes_where(&is_tied, |&is_tied| is_tied)
}

/// Orders `addresses` by the ranks of their `words`, and leaves those ranks in `words`.
#[inline(always)]
fn sort_by_rank(addresses: &mut [u32], words: &mut [u64], spare: &mut [u64]) {
    let (least, most) =
        words.iter().fold((u64::MAX, 0), |(least, most), &word| (least.min(word), most.max(word)));
    // About a hundred times as many ranks as keys, so that ties are rare.
    let digit_bits = (words.len().ilog2() / 2 + 4).min(MAX_DIGIT_BITS);
    let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(2 * digit_bits);
    let digits = 1 << digit_bits;
    // Each digit has sixteen bits to itself, so that taking it out needs no variable shift.
    for (word, &address) in words.iter_mut().zip(&*addresses) {
        let rank = (*word - least) >> shift;
        *word = (rank >> digit_bits) << 48 | (rank & (digits - 1)) << 32 | u64::from(address);
    }
    let low = |word: u64| rank(word) % (1 << MAX_DIGIT_BITS);
    let high = |word: u64| (word >> 48) as usize % (1 << MAX_DIGIT_BITS);

    let (mut lows, mut highs) = ([0; 1 << MAX_DIGIT_BITS], [0; 1 << MAX_DIGIT_BITS]);
    for &word in &*words {
        lows[low(word)] += 1;
        highs[high(word)] += 1;
    }
    // Turns the count of each digit into the index at which it starts.
    let (mut low_total, mut high_total) = (0, 0);
    for (low, high) in lows.iter_mut().zip(&mut highs).take(digits as usize) {
        low_total += std::mem::replace(low, low_total);
        high_total += std::mem::replace(high, high_total);
    }
    scatter(words, low, &mut lows, spare);
    scatter(spare, high, &mut highs, words);
    for (address, &word) in addresses.iter_mut().zip(&*words) {
        *address = word as u32;
    }
}

/// Moves each word to the `next` free index for its digit.
#[inline(always)]
fn scatter(words: &[u64], digit: impl Fn(u64) -> usize, next: &mut [u32], out: &mut [u64]) {
    let mut place = |word: u64| {
        let index = &mut next[digit(word)];
        out[*index as usize] = word;
        *index += 1;
    };
    // The compiler does not unroll a loop that can panic.
    let (fours, rest) = words.as_chunks::<4>();
    fours.iter().for_each(|&four| four.into_iter().for_each(&mut place));
    rest.iter().copied().for_each(place);
}
