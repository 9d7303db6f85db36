//! Sorting one bucket of keys, on one thread, in linear time.

use tempora_core::Simd;
use tempora_core::internal::sort_roughly;

use super::key::SortKey;

/// Up to this many keys, comparing them is fastest.
const FEW: usize = 96;

/// The memory to sort a bucket in.
#[derive(Debug, Default)]
pub(super) struct SortScratch(Vec<SortKey>);

impl SortScratch {
    /// Makes sure that sorting `len` keys, or somewhat more, allocates nothing.
    pub(super) fn make_room(&mut self, len: usize) {
        if self.0.len() < 2 * len {
            self.0.resize(3 * len, SortKey::default());
        }
    }

    /// The keys of `parts`, of which there are `len` in all, in order.
    pub(super) fn sort<'a>(
        &mut self,
        len: usize,
        parts: impl Iterator<Item = &'a [SortKey]>,
    ) -> &[SortKey] {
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
/// Each level settles at least fourteen of a key's 128 bits, so the work per key is bounded.
#[inline(always)]
fn sort(keys: &mut [SortKey], spare: &mut [SortKey]) {
    if keys.len() <= FEW {
        keys.sort_unstable();
    } else if keys.iter().any(|key| key.major != keys[0].major) {
        if !keys.is_sorted() {
            sort_roughly(keys, spare, |key| key.major, sort_ties);
        }
    } else if !keys.is_sorted() {
        // The majors are all equal, so only the minors are left to tell the keys apart.
        sort_roughly(keys, spare, |key| key.minor, sort_ties);
    }
}

/// The recursion of [`sort`], which cannot be inlined into itself.
#[inline(never)]
fn sort_ties(keys: &mut [SortKey], spare: &mut [SortKey]) {
    sort(keys, spare);
}
