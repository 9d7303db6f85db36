//! From a world to a sorted list of instances, in four passes.
//!
//! 1. [`groups`]: particles and parallax say what they will draw, and where in the order.
//! 2. [`cull`]: one pass over the sprites leaves a finished instance and a [key] for each quad in
//!    view, already in its bucket. [`rows`] reads hecs's columns and rejects what is far away,
//!    [`placing`] applies parents, [`quad`] and [`style`] make each sprite's quads, and the
//!    [`binner`] culls them exactly and files the rest. Sprites that are [`inheriting`] take another
//!    way there. Nothing later reads a sprite.
//! 3. [`sort`]: each bucket's keys are sorted, unless they are the same as last time.
//! 4. [`fill`]: instances are copied to their places in the list, unless they are there already, and
//!    groups are written to theirs.
//!
//! All run on every thread, but for the sorting of groups, and all keep their buffers between frames.
//!
//! | Word | Meaning |
//! |---|---|
//! | Layer | Sprites that are sorted together: 0 is the scene, and each other is a parallax layer's tree |
//! | Bucket | One range of a layer's keys. Their [`bounds`] keep buckets about equally full |
//! | Worker | One share of the sprite rows, whichever thread takes it |
//! | Bin | The quads that one worker found for one bucket |
//!
//! ```text
//!            bucket 0   bucket 1   bucket 2
//! worker 1     bin        bin        bin      <- `cull` fills a row of bins on one thread
//! worker 2     bin        bin        bin
//!               ^ `sort` and `fill` take a column of bins on one thread
//! ```
//!
//! The buckets are what makes it fast. Each fits in one core's cache, so main memory is only ever
//! read and written in order, and no two threads write to one bin.

mod binner;
mod bins;
mod bounds;
mod context;
mod cull;
mod fill;
mod gather;
mod groups;
mod inheriting;
mod key;
mod label;
mod lanes;
mod memory;
mod nine_slice;
mod pick;
mod placing;
mod quad;
mod radix;
mod rows;
mod sort;
mod stopwatch;
mod style;
mod tree_bounds;

use std::ops::Range;

use glam::Vec2;

use self::bins::WorkerBins;
pub(crate) use self::context::{ExtractContext, Space};
use self::cull::Culler;
use self::fill::Filler;
pub(crate) use self::groups::{OrderPlace, QuadGroupId, QuadGroups, QuadSource, Tier};
pub(crate) use self::memory::release_excess;
use self::sort::{LayerOrder, Sorter};
use self::stopwatch::Stopwatch;
pub use self::tree_bounds::tree_bounds;
pub(crate) use self::tree_bounds::tree_bounds_with;
pub(crate) use super::list::TextureSummary;
use crate::parallax::LayerSource;
use crate::particles::ParticleSource;
use crate::{DrawCall, DrawOrder, DrawStats, Instance, Sheets};

/// The buffers of extraction, and the order that it found last time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extractor {
    particles: ParticleSource,
    groups: QuadGroups,
    /// The scene, and then each tree that is drawn as a layer.
    layers: Vec<LayerOrder>,
    culler: Culler,
    sorter: Sorter,
    filler: Filler,
}

impl Extractor {
    /// Brings `instances`, which the last run left, up to date. The statistics that follow from the
    /// draw calls are left at 0.
    pub(crate) fn run(
        &mut self,
        context: &ExtractContext<'_>,
        order: &mut DrawOrder,
        instances: &mut Vec<Instance>,
    ) -> DrawStats {
        let mut stopwatch = Stopwatch::start();
        let mut stats = DrawStats::default();

        self.particles.cull(context);
        // Where groups tie, those of a later source are on top.
        let sources: &[&dyn QuadSource] = &[&LayerSource, &self.particles];
        self.groups.collect(context, order, sources);
        self.layers.resize_with(self.groups.layer_count(), LayerOrder::default);

        self.culler.cull(context, order, &self.groups, &self.layers);
        let workers = &mut self.culler.workers;
        stats.quads_culled = self.groups.culled;
        stats.quads_skipped = self.groups.skipped;
        for worker in &*workers {
            stats.quads_culled = stats.quads_culled.saturating_add(worker.culled);
            stats.quads_skipped = stats.quads_skipped.saturating_add(worker.skipped);
        }
        stats.cull_time = stopwatch.lap();

        stats.sorted = self.sorter.sort(&mut self.layers, workers, context);
        workers.iter_mut().for_each(WorkerBins::mark_sorted);
        for (index, layer) in self.layers.iter_mut().enumerate() {
            layer.rebalance(workers, index);
        }
        self.filler.lay_out(&self.groups, workers, &self.layers);
        stats.sort_time = stopwatch.lap();

        self.filler.fill(context, sources, workers, &self.layers, instances);
        stats.fill_time = stopwatch.lap();
        stats
    }

    /// The draw numbers of the sprites of the last run that show at `point`, from the top down.
    pub(crate) fn pick(&self, sheets: &Sheets, point: Vec2) -> Vec<u32> {
        pick::numbers_at(&self.groups, &self.culler.workers, sheets, point)
    }

    /// Takes note that the instances of the last run are gone.
    pub(crate) fn forget_instances(&mut self) {
        self.filler.forget_instances();
    }

    /// The last run's instances in pieces, each with the one call that draws it if there is one.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Range<usize>, Option<&DrawCall>)> {
        self.filler.pieces()
    }
}
