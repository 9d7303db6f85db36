//! Copying instances out of the bins, in their sorted order.

use prefetch_index::prefetch_index;

use super::TextureSummary;
use super::bins::{Bin, Bucket, ByAddress, WorkerBins};
use crate::Instance;

/// How many instances ahead memory is asked for.
const LOOK_AHEAD: usize = 16;

/// Reads buckets for one thread, which comes back to each after every group that interrupts it.
pub(super) struct Gatherer<'a> {
    workers: &'a [WorkerBins],
    /// The layer and the index of the bucket that was read last, and its instances.
    open: Option<((usize, usize), ByAddress<'a, Instance>)>,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(workers: &'a [WorkerBins]) -> Self {
        Self { workers, open: None }
    }

    /// Copies the instances at `addresses` of a bucket, and returns what they show.
    #[inline(never)]
    pub(super) fn gather(
        &mut self,
        layer: usize,
        index: usize,
        addresses: &[u32],
        out: &mut [Instance],
    ) -> TextureSummary {
        self.open.take_if(|(open, _)| *open != (layer, index));
        let (_, instances) = self.open.get_or_insert_with(|| {
            let bucket = Bucket { workers: self.workers, layer, index };
            warm(bucket);
            ((layer, index), bucket.by_address(Bin::instances))
        });
        let mut shown = TextureSummary::NONE;
        for (quad, &address) in out.iter_mut().zip(addresses) {
            prefetch_index(std::slice::from_ref(quad), LOOK_AHEAD);
            let found = instances.get(address);
            shown = shown.union(TextureSummary::of(found));
            *quad = *found;
        }
        shown
    }
}

/// Brings a bucket into the cache, by reading one word of each line. Memory is read far faster in
/// order than at random.
fn warm(bucket: Bucket<'_>) {
    for bin in bucket.bins() {
        let lines = bytemuck::cast_slice::<_, u32>(bin.instances()).as_chunks::<16>().0;
        std::hint::black_box(lines.iter().fold(0, |sum, line| sum | line[0]));
    }
}
