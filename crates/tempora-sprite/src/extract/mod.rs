//! From a world to a sorted list of instances.
//!
//! 1. [`blocks`]: particles and parallax say what they will draw.
//! 2. [`cull`]: one pass over the sprites leaves a finished instance and a [key] for each quad in
//!    view, already dealt into buckets by the key's range. Nothing later reads a sprite.
//! 3. [`sort`]: each bucket's keys are sorted, unless they are the same as last time.
//! 4. [`fill`]: instances are copied, and blocks written, to their places in the list.
//!
//! Within the second, [`rows`] reads hecs's columns and the [`dealer`] takes it from there.
//!
//! The buckets are what makes it fast. Each fits in one core's cache, so main memory is only ever
//! read and written in order, and each is a piece of work that a thread can do alone.
//!
//! All but the first run on every thread, and all keep their buffers between frames.

mod blocks;
mod bounds;
mod cull;
mod dealer;
mod fill;
mod key;
mod quad;
mod radix;
mod rows;
mod shard;
mod sort;
mod sources;

use hecs::World;
use tempora_schedule::Executor;

pub(crate) use self::blocks::{Band, BlockId, BlockSource, Blocks, Place};
use self::cull::Culler;
use self::fill::Filler;
pub(crate) use self::key::ordinal;
pub use self::quad::tree_bounds;
use self::shard::Shard;
use self::sort::{Layer, Sorter};
pub(crate) use self::sources::top_block_depth;
use crate::draw::Stopwatch;
use crate::particles::Survey;
use crate::{Batch, CameraView, DrawOrder, DrawStats, Instance, Sheets};

/// What one extraction reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) world: &'a World,
    pub(crate) sheets: &'a Sheets,
    pub(crate) view: &'a CameraView,
    pub(crate) executor: &'a dyn Executor,
}

/// The buffers of extraction, and the order that it found last time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extractor {
    survey: Survey,
    blocks: Blocks,
    /// The scene, and then each tree that is drawn as a layer.
    layers: Vec<Layer>,
    culler: Culler,
    sorter: Sorter,
    filler: Filler,
}

impl Extractor {
    /// Replaces `instances`. The statistics that follow from the batches are left at 0.
    pub(crate) fn run(
        &mut self,
        context: &Context<'_>,
        order: &mut DrawOrder,
        instances: &mut Vec<Instance>,
    ) -> DrawStats {
        let mut stopwatch = Stopwatch::start();
        let mut survey = std::mem::take(&mut self.survey);
        let stats = sources::with_sources(context, &mut survey, |sources| {
            let mut stats = DrawStats::default();

            self.blocks.collect(context, order, sources);
            self.layers.resize_with(self.blocks.layer_count(), Layer::default);
            self.culler.cull(context, order, &self.blocks, &self.layers);
            let shards = &mut self.culler.shards;
            stats.quads_culled = shards
                .iter()
                .map(|shard| shard.culled)
                .fold(self.blocks.culled, usize::saturating_add);
            stats.quads_skipped = shards
                .iter()
                .map(|shard| shard.skipped)
                .fold(self.blocks.skipped, usize::saturating_add);
            stats.cull_time = stopwatch.lap();

            stats.sorted = self.sorter.sort(&mut self.layers, shards, context.executor);
            shards.iter_mut().for_each(Shard::settle);
            for (index, layer) in self.layers.iter_mut().enumerate() {
                layer.rebalance(shards, index);
            }
            self.filler.lay_out(&self.blocks, shards, &self.layers);
            stats.sort_time = stopwatch.lap();

            self.filler.fill(context, sources, shards, &self.layers, instances);
            stats.fill_time = stopwatch.lap();
            stats
        });
        self.survey = survey;
        stats
    }

    /// The batches of the last run, in order. Some neighbours can still be joined.
    pub(crate) fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.filler.batches()
    }
}
