//! Sorting in linear time by the leading bits of a word.

/// Up to this many items, comparing them costs less than clearing the counters.
const FEW: usize = 96;
const MAX_DIGIT_BITS: u32 = 10;

/// Orders `items` by the leading bits of the range that their words really span, which tells nearly
/// all of them apart, and hands each run that it does not tell apart to `sort_ties`.
///
/// `spare` is working space at least as long as `items`, and `sort_ties` is lent it too. A run is all
/// of `items` only if they are few or their words are equal. Otherwise at least 14 bits are settled.
#[inline(always)]
pub fn sort_roughly<T: Copy>(
    items: &mut [T],
    spare: &mut [T],
    word: impl Fn(&T) -> u64,
    mut sort_ties: impl FnMut(&mut [T], &mut [T]),
) {
    let words = items.iter().map(&word);
    let (least, most) =
        words.fold((u64::MAX, 0), |(least, most), word| (least.min(word), most.max(word)));
    if items.len() <= FEW || least == most {
        return sort_ties(items, spare);
    }
    // About a hundred times as many ranks as items, so that ties are rare.
    let digit_bits = (items.len().ilog2() / 2 + 4).min(MAX_DIGIT_BITS);
    let shift = ((most - least).ilog2() + 1).saturating_sub(2 * digit_bits);
    let rank = |item: &T| ((word(item) - least) >> shift) as usize;
    // The second mask changes nothing, but shows the compiler that a digit is in bounds.
    let mask = ((1 << digit_bits) - 1) & ((1 << MAX_DIGIT_BITS) - 1);
    let low = |item: &T| rank(item) & mask;
    let high = |item: &T| (rank(item) >> digit_bits) & mask;

    let (mut lows, mut highs) = ([0; 1 << MAX_DIGIT_BITS], [0; 1 << MAX_DIGIT_BITS]);
    for item in &*items {
        lows[low(item)] += 1;
        highs[high(item)] += 1;
    }
    counts_to_starts(&mut lows[..=mask]);
    counts_to_starts(&mut highs[..=mask]);
    let spare = &mut spare[..items.len()];
    scatter(items.iter().map(|item| (*item, low(item))), &mut lows, spare);
    scatter(spare.iter().map(|item| (*item, high(item))), &mut highs, items);

    let mut rest = items;
    while let Some(start) = rest.windows(2).position(|pair| rank(&pair[0]) == rank(&pair[1])) {
        let tied = rank(&rest[start]);
        let len = rest[start..].iter().take_while(|item| rank(item) == tied).count();
        let (run, after) = rest[start..].split_at_mut(len);
        sort_ties(run, spare);
        rest = after;
    }
}

/// Turns the size of each bin into the index at which it starts.
#[inline]
fn counts_to_starts(bins: &mut [u32]) {
    let mut total = 0;
    for bin in bins {
        total += std::mem::replace(bin, total);
    }
}

/// Moves each item to the next free index of its bin.
#[inline(always)]
fn scatter<T>(items: impl Iterator<Item = (T, usize)>, next: &mut [u32], out: &mut [T]) {
    for (item, bin) in items {
        let index = next[bin];
        next[bin] = index + 1;
        out[index as usize] = item;
    }
}
