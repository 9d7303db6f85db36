//! Cutting the range of keys into buckets.

/// This many searches run side by side, which hides the wait for each load.
pub(super) const SEARCHES: usize = 4;
const MAX_BUCKETS: usize = 256;
/// The quads in a bucket when they are spread evenly. Their instances take half of a 512 KiB cache.
const BUCKET_LEN: usize = 6400;

/// Where each bucket starts, as a [`SortKey::major`](super::key::SortKey::major).
///
/// Any bounds give the right order, and even ones give it fastest. So they are taken from the
/// frame before, and left alone until the buckets have become uneven.
#[derive(Clone, Debug)]
pub(super) struct BucketBounds {
    /// A complete binary search tree, with the children of node `n` at `2n` and `2n + 1`.
    tree: [u64; MAX_BUCKETS],
    levels: u32,
    buckets: usize,
}

impl BucketBounds {
    /// Bounds that share `len` keys out evenly, given the major of the key at each rank.
    pub(super) fn even(len: usize, mut major_at: impl FnMut(usize) -> u64) -> Self {
        let buckets = buckets_for(len);
        let levels = buckets.next_power_of_two().ilog2();
        // No key has the greatest major, so none goes to a bucket that is only padding.
        let mut tree = [u64::MAX; MAX_BUCKETS];
        for bucket in 1..buckets {
            // The node that tells this bucket from the one before is their nearest common ancestor.
            let node = ((1 << levels) + bucket) >> (bucket.trailing_zeros() + 1);
            tree[node] = major_at((bucket as u64 * len as u64 / buckets as u64) as usize);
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

    /// Writes the bucket of each major.
    ///
    /// Each search goes down one level at a time, left or right by a sum and not a branch. All take
    /// the same number of steps, and end on leaves that count up from `1 << levels`.
    // Inlined into AVX2 code, the search is vectorised, which is slower.
    #[inline(never)]
    pub(super) fn find(&self, majors: &[[u64; SEARCHES]], buckets: &mut [[usize; SEARCHES]]) {
        for (majors, buckets) in majors.iter().zip(buckets) {
            let mut nodes = [1; SEARCHES];
            for _ in 0..self.levels {
                for (node, &major) in nodes.iter_mut().zip(majors) {
                    *node = 2 * *node + usize::from(self.tree[*node % MAX_BUCKETS] <= major);
                }
            }
            *buckets = nodes.map(|node| node - (1 << self.levels));
        }
    }
}

impl Default for BucketBounds {
    /// One bucket for everything.
    fn default() -> Self {
        Self { tree: [u64::MAX; MAX_BUCKETS], levels: 0, buckets: 1 }
    }
}

fn buckets_for(len: usize) -> usize {
    len.div_ceil(BUCKET_LEN).clamp(1, MAX_BUCKETS)
}
