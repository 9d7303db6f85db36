//! Writing the instances in their final order.

use std::ops::Range;

use bytemuck::Zeroable;
use tempora_schedule::for_each_batch;

use super::Context;
use super::blocks::{Band, BlockId, BlockSource, Blocks, Content};
use super::key::Key;
use super::shard::{Bucket, MAX_SHARDS, Shard, split_slot};
use super::sort::Layer;
use crate::{Batch, Instance};

/// Long blocks are cut to this length and short ones are grouped up to it, so that one huge
/// emitter and thousands of small ones spread over the threads alike.
const TASK_LEN: usize = 2048;
const QUAD_NANOS: usize = 5;

/// Consecutive instances of the list: those numbered `range` in `origin`.
#[derive(Clone, Debug)]
struct Span {
    origin: Origin,
    range: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    Sprites { layer: usize, bucket: usize },
    Block { source: usize, id: BlockId },
}

/// Consecutive spans, which one thread fills.
#[derive(Clone, Debug)]
struct Task {
    spans: Range<usize>,
    instances: Range<usize>,
}

/// How far through a layer's sorted sprites the layout is.
#[derive(Default)]
struct Cursor {
    layer: usize,
    bucket: usize,
    done: usize,
}

/// Lays out the list and fills it.
#[derive(Clone, Debug, Default)]
pub(super) struct Filler {
    spans: Vec<Span>,
    tasks: Vec<Task>,
    /// By task. Those past the last task are empty.
    batches: Vec<Vec<Batch>>,
}

impl Filler {
    /// Sets the blocks among the scene's sorted sprites.
    pub(super) fn lay_out(&mut self, blocks: &Blocks, shards: &[Shard], layers: &[Layer]) {
        self.spans.clear();
        self.tasks.clear();
        let mut scene = Cursor::default();
        for block in blocks.iter() {
            match block.band() {
                Band::Behind => {}
                Band::Scene => self.push_sprites(&mut scene, Some(block.key), shards, layers),
                Band::InFront => self.push_sprites(&mut scene, None, shards, layers),
            }
            match block.content {
                Content::Filled { source, len } => {
                    for start in (0..len).step_by(TASK_LEN) {
                        self.push(
                            Origin::Block { source, id: block.id },
                            start..len.min(start + TASK_LEN),
                        );
                    }
                }
                Content::Tree { layer } => {
                    self.push_sprites(
                        &mut Cursor { layer, ..Cursor::default() },
                        None,
                        shards,
                        layers,
                    );
                }
            }
        }
        self.push_sprites(&mut scene, None, shards, layers);
    }

    /// Makes `instances` the list that was laid out.
    pub(super) fn fill(
        &mut self,
        context: &Context<'_>,
        sources: &[&dyn BlockSource],
        shards: &[Shard],
        layers: &[Layer],
        instances: &mut Vec<Instance>,
    ) {
        let len = self.tasks.last().map_or(0, |task| task.instances.end);
        // Not cleared first: every element is overwritten, and only growth need be zeroed.
        instances.resize(len, Instance::zeroed());
        self.batches.iter_mut().for_each(Vec::clear);
        self.batches.resize_with(self.tasks.len().max(self.batches.len()), Vec::new);

        let mut unclaimed = instances.as_mut_slice();
        let outs =
            self.tasks.iter().map_while(|task| unclaimed.split_off_mut(..task.instances.len()));
        let tasks = self.tasks.iter().zip(outs).zip(&mut self.batches);
        for_each_batch(context.executor, len * QUAD_NANOS, tasks, |((task, out), batches)| {
            let mut done = 0;
            for Span { origin, range } in &self.spans[task.spans.clone()] {
                let out = &mut out[done..][..range.len()];
                done += range.len();
                match *origin {
                    Origin::Sprites { layer, bucket } => {
                        let slots = &layers[layer].buckets[bucket][range.clone()];
                        gather(Bucket { shards, layer, index: bucket }, slots, out);
                    }
                    Origin::Block { source, id } => {
                        sources[source].fill(context, id, range.start, out);
                    }
                }
            }
            batches.extend(Batch::split(out, task.instances.start));
        });
    }

    /// The batches of the last fill, in order. Neighbours from different tasks are not yet joined.
    pub(super) fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.iter().flatten()
    }

    /// Adds a layer's sprites from `cursor` on, up to the key `below` or else to the end.
    fn push_sprites(
        &mut self,
        cursor: &mut Cursor,
        below: Option<Key>,
        shards: &[Shard],
        layers: &[Layer],
    ) {
        while let Some(slots) = layers[cursor.layer].buckets.get(cursor.bucket) {
            let (layer, bucket, rest) = (cursor.layer, cursor.bucket, &slots[cursor.done..]);
            let piles = Bucket { shards, layer, index: bucket };
            let is_below = |&slot: &u32| below.is_none_or(|key| piles.key(slot) < key);
            // Most blocks follow another block directly, and need no search.
            let len =
                if rest.first().is_some_and(is_below) { rest.partition_point(is_below) } else { 0 };
            self.push(Origin::Sprites { layer, bucket }, cursor.done..cursor.done + len);
            cursor.done += len;
            if len < rest.len() {
                return;
            }
            (cursor.bucket, cursor.done) = (bucket + 1, 0);
        }
    }

    fn push(&mut self, origin: Origin, range: Range<usize>) {
        let (span, len) = (self.spans.len(), range.len());
        if len == 0 {
            return;
        }
        self.spans.push(Span { origin, range });
        match self.tasks.last_mut() {
            Some(task) if task.instances.len() < TASK_LEN => {
                task.spans.end += 1;
                task.instances.end += len;
            }
            last => {
                let start = last.map_or(0, |task| task.instances.end);
                self.tasks.push(Task { spans: span..span + 1, instances: start..start + len });
            }
        }
    }
}

fn gather(bucket: Bucket<'_>, slots: &[u32], out: &mut [Instance]) {
    let mut piles: [&[Instance]; MAX_SHARDS + 1] = [&[]; _];
    for (instances, pile) in piles.iter_mut().zip(bucket.piles()) {
        *instances = pile.instances();
    }
    // Memory is read far faster in order than at random, so bring the bucket into the cache first.
    if 4 * slots.len() >= bucket.len() {
        for pile in bucket.piles() {
            let lines = bytemuck::cast_slice::<_, u32>(pile.instances()).as_chunks::<16>().0;
            std::hint::black_box(lines.iter().fold(0, |all, line| all | line[0]));
        }
    }
    for (quad, &slot) in out.iter_mut().zip(slots) {
        let (shard, index) = split_slot(slot);
        *quad = piles[shard][index];
    }
}
