//! Cutting the range of keys into buckets.

use super::lanes::LANES;

/// This many searches run side by side, which hides the wait for each load.
const SEARCHES: usize = 4;
/// How many levels at the top of the tree are searched by comparing with all their bounds.
const COMPARED_LEVELS: u32 = 4;
const MAX_BUCKETS: usize = 256;
/// The quads in a bucket when they are spread evenly. Their instances take a quarter of a 512 KiB
/// cache, and their part of the list another.
const BUCKET_LEN: usize = 3200;

/// Where each bucket starts, as a [`SortKey::major`](super::key::SortKey::major).
///
/// Any bounds give the right order, and even ones give it fastest. So they are taken from the
/// frame before, and left alone until the buckets have become uneven.
#[derive(Clone, Debug)]
pub(super) struct BucketBounds {
    /// A complete binary search tree of [`signed`] majors, with the children of node `n` at `2n` and `2n + 1`.
    tree: [i64; MAX_BUCKETS],
    levels: u32,
    buckets: usize,
}

impl BucketBounds {
    /// Bounds that share `len` keys out evenly, given the major of the key at each rank.
    pub(super) fn even(len: usize, mut major_at: impl FnMut(usize) -> u64) -> Self {
        let buckets = buckets_for(len);
        let levels = buckets.next_power_of_two().ilog2().max(COMPARED_LEVELS);
        // No key has the greatest major, so none goes to a bucket that is only padding.
        let mut tree = [i64::MAX; MAX_BUCKETS];
        for bucket in 1..buckets {
            // The node that tells this bucket from the one before is their nearest common ancestor.
            let node = ((1 << levels) + bucket) >> (bucket.trailing_zeros() + 1);
            tree[node] = signed(major_at((bucket as u64 * len as u64 / buckets as u64) as usize));
        }
        Self { tree, levels, buckets }
    }

    pub(super) fn buckets(&self) -> usize {
        self.buckets
    }

    /// Whether these bounds still suit `len` keys, of which the fullest bucket has `fullest`.
    pub(super) fn suit(&self, len: usize, fullest: usize) -> bool {
        let wanted = buckets_for(len);
        self.buckets <= 2 * wanted && fullest <= (len / wanted).max(BUCKET_LEN) * 3 / 2
    }

    /// The bucket of each of the first `len` majors.
    #[inline(always)]
    pub(super) fn find(&self, majors: &[u64; LANES], len: usize) -> [u64; LANES] {
        let mut nodes = [0; LANES];
        if self.buckets == 1 {
            return nodes;
        }
        // The top of the tree is quicker to compare with as a whole, in SIMD, than to walk down.
        // The number of its bounds that a major has reached is the place in the level below it.
        let top = &self.tree[1..1 << COMPARED_LEVELS];
        for (node, &major) in nodes.iter_mut().zip(majors) {
            let above: u64 = top.iter().map(|&bound| u64::from(bound > signed(major))).sum();
            *node = top.len() as u64 - above;
        }
        if self.levels > COMPARED_LEVELS {
            self.descend(&mut nodes, &majors[..len.next_multiple_of(SEARCHES)]);
        }
        nodes
    }

    /// Takes each search from its place below the top to its bucket, going left or right by a sum
    /// and not a branch.
    // Inlined into AVX2 code, this is vectorised, which is slower.
    #[inline(never)]
    fn descend(&self, places: &mut [u64], majors: &[u64]) {
        let places = places.as_chunks_mut::<SEARCHES>().0;
        for (places, majors) in places.iter_mut().zip(majors.as_chunks::<SEARCHES>().0) {
            let mut nodes = places.map(|place| place as usize + (1 << COMPARED_LEVELS));
            for _ in COMPARED_LEVELS..self.levels {
                for (node, &major) in nodes.iter_mut().zip(majors) {
                    *node =
                        2 * *node + usize::from(self.tree[*node % MAX_BUCKETS] <= signed(major));
                }
            }
            *places = nodes.map(|node| node as u64 - (1 << self.levels));
        }
    }
}

impl Default for BucketBounds {
    /// One bucket for everything.
    fn default() -> Self {
        Self { tree: [i64::MAX; MAX_BUCKETS], levels: COMPARED_LEVELS, buckets: 1 }
    }
}

/// Keeps the order of majors. Before AVX-512, vectors compare only as signed numbers.
#[inline(always)]
fn signed(major: u64) -> i64 {
    major.cast_signed() ^ i64::MIN
}

fn buckets_for(len: usize) -> usize {
    len.div_ceil(BUCKET_LEN).clamp(1, MAX_BUCKETS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_finds_its_bucket_however_many_there_are() {
        // These majors reach beyond the sign bit.
        let major_at = |rank: usize| (rank as u64) << 44;
        for buckets in [1, 2, 15, 16, 17, 100, MAX_BUCKETS] {
            let bounds = BucketBounds::even(buckets * BUCKET_LEN, major_at);
            for start in (0..buckets).map(|bucket| bucket * BUCKET_LEN) {
                let ranks: [_; LANES] =
                    std::array::from_fn(|lane| (start + lane).saturating_sub(30));
                let expected = ranks.map(|rank| (rank / BUCKET_LEN) as u64);
                assert_eq!(bounds.find(&ranks.map(major_at), 61)[..61], expected[..61]);
            }
        }
    }
}
