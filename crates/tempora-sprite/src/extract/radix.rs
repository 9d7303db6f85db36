//! Sorting one bucket of keys, on one thread, in linear time.

use tempora_core::Simd;

use super::key::Key;

/// Up to this many keys, comparing them costs less than clearing the counters.
const FEW: usize = 96;
const MAX_DIGIT_BITS: u32 = 10;

/// The memory to sort a bucket in.
#[derive(Debug, Default)]
pub(super) struct Bench(Vec<Key>);

impl Bench {
    /// Makes sure that sorting `len` keys, or somewhat more, allocates nothing.
    pub(super) fn make_room(&mut self, len: usize) {
        if self.0.len() < 2 * len {
            self.0.resize(3 * len, Key::default());
        }
    }

    /// The keys of `parts`, of which there are `len` in all, in order.
    pub(super) fn sort<'a>(
        &mut self,
        len: usize,
        parts: impl Iterator<Item = &'a [Key]>,
    ) -> &[Key] {
        self.make_room(len);
        let (keys, spare) = self.0.split_at_mut(len);
        let mut filled = 0;
        for part in parts {
            keys[filled..][..part.len()].copy_from_slice(part);
            filled += part.len();
        }
        Simd::detect().run(
            #[inline(always)]
            || sort(keys, spare),
        );
        keys
    }
}

/// Sorts `keys`, using `spare`, which is at least as long.
///
/// Two counting passes order the keys by the leading bits of the range that they really span,
/// which tells nearly all of them apart. The runs that it does not are sorted in the same way. Each
/// level settles at least fourteen of a key's 128 bits, so the work per key is bounded.
#[inline(always)]
fn sort(keys: &mut [Key], spare: &mut [Key]) {
    if keys.len() <= FEW {
        keys.sort_unstable();
    } else if !keys.is_sorted() && !sort_by(keys, spare, |key| key.major) {
        sort_by(keys, spare, |key| key.minor);
    }
}

/// Returns `false`, having done nothing, if `word` is the same for every key.
#[inline(always)]
fn sort_by(keys: &mut [Key], spare: &mut [Key], word: impl Fn(&Key) -> u64) -> bool {
    let (least, most) = keys
        .iter()
        .map(&word)
        .fold((u64::MAX, 0), |(least, most), word| (least.min(word), most.max(word)));
    if least == most {
        return false;
    }
    // About a hundred times as many ranks as keys, so that ties are rare.
    let digit_bits = (keys.len().ilog2() / 2 + 4).min(MAX_DIGIT_BITS);
    let shift = ((most - least).ilog2() + 1).saturating_sub(2 * digit_bits);
    let rank = |key: &Key| ((word(key) - least) >> shift) as usize;
    // The second mask changes nothing, but shows the compiler that a digit is in bounds.
    let mask = ((1 << digit_bits) - 1) & ((1 << MAX_DIGIT_BITS) - 1);
    let low = |key: &Key| rank(key) & mask;
    let high = |key: &Key| (rank(key) >> digit_bits) & mask;

    let (mut lows, mut highs) = ([0; 1 << MAX_DIGIT_BITS], [0; 1 << MAX_DIGIT_BITS]);
    for key in &*keys {
        lows[low(key)] += 1;
        highs[high(key)] += 1;
    }
    counts_to_starts(&mut lows[..=mask]);
    counts_to_starts(&mut highs[..=mask]);
    let spare = &mut spare[..keys.len()];
    scatter(keys.iter().map(|key| (*key, low(key))), &mut lows, spare);
    scatter(spare.iter().map(|key| (*key, high(key))), &mut highs, keys);

    let mut rest = keys;
    while let Some(start) = rest.windows(2).position(|pair| rank(&pair[0]) == rank(&pair[1])) {
        let tied = rank(&rest[start]);
        let len = rest[start..].iter().take_while(|key| rank(key) == tied).count();
        let (run, after) = rest[start..].split_at_mut(len);
        sort_ties(run, spare);
        rest = after;
    }
    true
}

#[inline(never)]
fn sort_ties(keys: &mut [Key], spare: &mut [Key]) {
    sort(keys, spare);
}

/// Turns the size of each bin into the index at which it starts.
#[inline]
fn counts_to_starts(bins: &mut [u32]) {
    let mut total = 0;
    for bin in bins {
        total += std::mem::replace(bin, total);
    }
}

/// Moves each key to the next free index of its bin.
#[inline(always)]
fn scatter(keys: impl Iterator<Item = (Key, usize)>, next: &mut [u32], out: &mut [Key]) {
    for (key, bin) in keys {
        out[next[bin] as usize] = key;
        next[bin] += 1;
    }
}
