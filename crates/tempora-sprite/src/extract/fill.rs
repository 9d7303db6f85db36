//! Writing the instances in their final order.

use bytemuck::Zeroable;
use tempora_schedule::for_each_batch;

use super::Context;
use super::blocks::{Band, BlockId, BlockSource, Blocks, Content};
use super::page::{Page, split_slot};
use super::sort::Sorter;
use crate::{Batch, Instance};

/// The instances in one task. Tasks cut across blocks, so that one huge emitter and thousands of
/// small ones spread over the threads alike.
const TASK_LEN: usize = 2048;
const QUAD_NANOS: usize = 5;

/// Consecutive instances of the list that come from one place.
#[derive(Clone, Debug)]
struct Span {
    start: usize,
    end: usize,
    origin: Origin,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    /// A layer's sorted sprites, from number `first` on.
    Sprites {
        layer: usize,
        first: usize,
    },
    Block {
        source: usize,
        id: BlockId,
    },
}

/// Lays out the list and fills it.
#[derive(Clone, Debug, Default)]
pub(super) struct Filler {
    spans: Vec<Span>,
    /// By task. Those past the last task are empty.
    batches: Vec<Vec<Batch>>,
}

impl Filler {
    /// Sets the blocks among the scene's sorted sprites.
    pub(super) fn lay_out(&mut self, blocks: &Blocks, pages: &[Page], layers: &[Sorter]) {
        let scene = layers[0].slots();
        let key_of = |slot| {
            let (page, index) = split_slot(slot);
            pages[page].layers[0].keys()[index]
        };
        self.spans.clear();
        let (mut first, mut last_key) = (0, None);
        for block in blocks.iter() {
            let below = match block.band() {
                Band::Behind => 0,
                Band::Scene if last_key.replace(block.key) == Some(block.key) => 0,
                Band::Scene => scene[first..].partition_point(|&slot| key_of(slot) < block.key),
                Band::InFront => scene.len() - first,
            };
            self.push(Origin::Sprites { layer: 0, first }, below);
            first += below;
            match block.content {
                Content::Filled { source, len } => {
                    self.push(Origin::Block { source, id: block.id }, len);
                }
                Content::Tree { layer } => {
                    self.push(Origin::Sprites { layer, first: 0 }, layers[layer].slots().len());
                }
            }
        }
        self.push(Origin::Sprites { layer: 0, first }, scene.len() - first);
    }

    /// Makes `instances` the list that was laid out.
    pub(super) fn fill(
        &mut self,
        context: &Context<'_>,
        sources: &[&dyn BlockSource],
        pages: &[Page],
        layers: &[Sorter],
        instances: &mut Vec<Instance>,
    ) {
        let len = self.len();
        // Not cleared first: every element is overwritten, and only growth need be zeroed.
        instances.resize(len, Instance::zeroed());
        self.batches.iter_mut().for_each(Vec::clear);
        self.batches.resize_with(len.div_ceil(TASK_LEN).max(self.batches.len()), Vec::new);

        let spans = &self.spans;
        let tasks = instances.chunks_mut(TASK_LEN).zip(&mut self.batches).enumerate();
        for_each_batch(context.executor, len * QUAD_NANOS, tasks, |(task, (out, batches))| {
            let (start, end) = (task * TASK_LEN, task * TASK_LEN + out.len());
            let spans = &spans[spans.partition_point(|span| span.end <= start)..];
            for span in spans.iter().take_while(|span| span.start < end) {
                let done = start.saturating_sub(span.start);
                let out = &mut out[span.start.max(start) - start..span.end.min(end) - start];
                match span.origin {
                    Origin::Sprites { layer, first } => {
                        gather(pages, layer, &layers[layer].slots()[first + done..], out);
                    }
                    Origin::Block { source, id } => sources[source].fill(context, id, done, out),
                }
            }
            batches.extend(Batch::split(out, start));
        });
    }

    /// The batches of the last fill, in order. Neighbours from different tasks are not yet joined.
    pub(super) fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.iter().flatten()
    }

    fn len(&self) -> usize {
        self.spans.last().map_or(0, |span| span.end)
    }

    fn push(&mut self, origin: Origin, len: usize) {
        if len > 0 {
            let start = self.len();
            self.spans.push(Span { start, end: start + len, origin });
        }
    }
}

fn gather(pages: &[Page], layer: usize, slots: &[u32], out: &mut [Instance]) {
    for (quad, &slot) in out.iter_mut().zip(slots) {
        let (page, index) = split_slot(slot);
        *quad = pages[page].layers[layer].instances()[index];
    }
}
