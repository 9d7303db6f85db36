//! Finding the few rows of a column that need work.

use prefetch_index::prefetch_index;

/// As many as a mask has bits.
pub(crate) const MASK_ROWS: usize = u64::BITS as usize;
pub(crate) const CACHE_LINE: usize = 64;
/// How many rows ahead memory is asked for them.
const LOOK_AHEAD: usize = 128;

/// A bit for each of up to [`MASK_ROWS`] rows that passes a test.
///
/// Which do is as good as random, so there is no branch on it.
#[inline(always)]
pub(crate) fn mask_of<T>(rows: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let mask = |rows: &[T]| rows.iter().rfold(0, |bits, row| 2 * bits + u64::from(test(row)));
    // A fixed length is unrolled.
    let (eights, rest) = rows.as_chunks::<8>();
    let mut bits = mask(rest).unbounded_shl(8 * eights.len() as u32);
    for (index, eight) in eights.iter().enumerate() {
        for line in 0..size_of_val(eight).div_ceil(CACHE_LINE) {
            prefetch_index(eight, LOOK_AHEAD + (line * CACHE_LINE).div_ceil(size_of::<T>()));
        }
        bits |= mask(eight) << (8 * index);
    }
    bits
}
