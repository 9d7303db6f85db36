//! Sorting one bucket of keys, on one thread, in linear time.

use super::key::Key;

/// Up to this many keys, comparing them costs less than clearing the counters.
const FEW: usize = 96;
const MAX_DIGIT_BITS: u32 = 10;

/// Sorts `keys`, using `spare`, which is at least as long.
///
/// Two counting passes order the keys by the leading bits of the range that they really span,
/// which tells nearly all of them apart. The runs that it does not are sorted in the same way. Each
/// level settles at least ten of a key's 128 bits, so the work per key is bounded.
pub(super) fn sort(keys: &mut [Key], spare: &mut [Key]) {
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
        sort(run, spare);
        rest = after;
    }
    true
}

/// Turns the size of each bin into the index at which it starts.
#[inline]
pub(super) fn counts_to_starts(bins: &mut [u32]) {
    let mut total = 0;
    for bin in bins {
        total += std::mem::replace(bin, total);
    }
}

/// Moves each key to the next free index of its bin, which leaves `next` holding the bins' ends.
#[inline(always)]
pub(super) fn scatter(keys: impl Iterator<Item = (Key, usize)>, next: &mut [u32], out: &mut [Key]) {
    for (key, bin) in keys {
        out[next[bin] as usize] = key;
        next[bin] += 1;
    }
}
