//! From a world to a sorted list of instances.
//!
//! 1. [`blocks`]: particles and parallax say what they will draw.
//! 2. [`cull`]: one pass over the sprites leaves a finished instance and a [key] for each quad in
//!    view. Nothing later reads a component.
//! 3. [`sort`]: the keys are sorted, unless they are the same as last time.
//! 4. [`fill`]: instances are copied, and blocks written, to their places in the list.
//!
//! All but the first run on every thread, and all keep their buffers between frames.

mod blocks;
mod cull;
mod fill;
mod key;
mod page;
mod quad;
mod radix;
mod sort;
mod sources;

use hecs::World;
use tempora_schedule::Executor;

pub(crate) use self::blocks::{Band, BlockId, BlockSource, Blocks, Place};
use self::fill::Filler;
pub(crate) use self::key::ordinal;
use self::page::{Newcomer, Page};
pub use self::quad::tree_bounds;
use self::sort::Sorter;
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
    pages: Vec<Page>,
    newcomers: Vec<Newcomer>,
    /// The scene's sorter, and then one for each tree that is drawn as a layer.
    layers: Vec<Sorter>,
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
            let page_count = self.cull(context, order);
            let pages = &self.pages[..page_count];
            stats.quads_culled = pages
                .iter()
                .map(|page| page.culled)
                .fold(self.blocks.culled, usize::saturating_add);
            stats.quads_skipped = pages
                .iter()
                .map(|page| page.skipped)
                .fold(self.blocks.skipped, usize::saturating_add);
            stats.cull_time = stopwatch.lap();

            self.layers.resize_with(self.blocks.layer_count(), Sorter::default);
            for (layer, sorter) in self.layers.iter_mut().enumerate() {
                stats.sorted |=
                    sorter.update(pages.iter().map(|page| &page.layers[layer]), context.executor);
            }
            self.filler.lay_out(&self.blocks, pages, &self.layers);
            stats.sort_time = stopwatch.lap();

            self.filler.fill(context, sources, pages, &self.layers, instances);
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

    /// Refills the pages, numbers the sprites that are new, and returns how many pages are in use.
    fn cull(&mut self, context: &Context<'_>, order: &mut DrawOrder) -> usize {
        let page_count = cull::cull(context, order, &self.blocks, &mut self.pages);
        self.newcomers.clear();
        for page in &self.pages[..page_count] {
            order.witness(page.highest_number);
            self.newcomers.extend_from_slice(&page.newcomers);
        }
        if order.make_room(context.world, self.newcomers.len()) {
            // Every number has changed, so neither these keys nor the last order hold.
            self.layers.clear();
            return self.cull(context, order);
        }
        self.newcomers.sort_unstable_by_key(|newcomer| newcomer.entity);
        for Newcomer { entity, page, layer, quads } in self.newcomers.drain(..) {
            self.pages[page].layers[layer].set_number(quads, order.number(context.world, entity));
        }
        page_count
    }
}
