//! Writing the instances in their final order.
//!
//! Laying out merges the sorted groups with the sorted sprites into a list of ranges. That is
//! serial, but costs a step for each group or bucket, not for each quad. Filling then writes those
//! ranges on every thread.

use std::ops::Range;

use bytemuck::Zeroable;
use tempora_schedule::for_each_batch;

use super::bins::{Bucket, MAX_WORKERS, WorkerBins, split_address};
use super::context::ExtractContext;
use super::groups::{GroupContent, QuadGroupId, QuadGroups, QuadSource, Tier};
use super::key::SortKey;
use super::sort::LayerOrder;
use crate::{Batch, Instance};

/// Long groups are cut to this length and short ones are joined up to it, so that one huge
/// emitter and thousands of small ones spread over the threads alike.
const TASK_LEN: usize = 2048;
/// Roughly what it costs to write one instance.
const QUAD_NANOS: usize = 5;

/// Consecutive instances of the list: those numbered `range` in `origin`.
#[derive(Clone, Debug)]
struct InstanceRange {
    origin: InstanceOrigin,
    range: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
enum InstanceOrigin {
    Sprites { layer: usize, bucket: usize },
    QuadGroup { source: usize, id: QuadGroupId },
}

/// Consecutive ranges, which one thread fills.
#[derive(Clone, Debug)]
struct FillTask {
    ranges: Range<usize>,
    instances: Range<usize>,
}

/// How far through a layer's sorted sprites the layout is.
#[derive(Default)]
struct LayoutProgress {
    layer: usize,
    bucket: usize,
    done: usize,
}

/// Lays out the list and fills it.
#[derive(Clone, Debug, Default)]
pub(super) struct Filler {
    ranges: Vec<InstanceRange>,
    tasks: Vec<FillTask>,
    /// By task. Those past the last task are empty.
    batches: Vec<Vec<Batch>>,
}

impl Filler {
    /// Sets the groups among the scene's sorted sprites.
    pub(super) fn lay_out(
        &mut self,
        groups: &QuadGroups,
        workers: &[WorkerBins],
        layers: &[LayerOrder],
    ) {
        self.ranges.clear();
        self.tasks.clear();
        let mut scene = LayoutProgress::default();
        for group in groups.iter() {
            // First come the scene's sprites that are behind this group.
            match group.place.tier {
                Tier::Behind => {}
                Tier::Scene => self.push_sprites(&mut scene, Some(group.key), workers, layers),
                Tier::InFront => self.push_sprites(&mut scene, None, workers, layers),
            }
            match group.content {
                GroupContent::Filled { source, len } => {
                    for start in (0..len).step_by(TASK_LEN) {
                        self.push(
                            InstanceOrigin::QuadGroup { source, id: group.id },
                            start..len.min(start + TASK_LEN),
                        );
                    }
                }
                GroupContent::Tree { layer } => {
                    let mut tree = LayoutProgress { layer, ..LayoutProgress::default() };
                    self.push_sprites(&mut tree, None, workers, layers);
                }
            }
        }
        self.push_sprites(&mut scene, None, workers, layers);
    }

    /// Makes `instances` the list that was laid out.
    pub(super) fn fill(
        &mut self,
        context: &ExtractContext<'_>,
        sources: &[&dyn QuadSource],
        workers: &[WorkerBins],
        layers: &[LayerOrder],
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
            for InstanceRange { origin, range } in &self.ranges[task.ranges.clone()] {
                let out = &mut out[done..][..range.len()];
                done += range.len();
                match *origin {
                    InstanceOrigin::Sprites { layer, bucket } => {
                        let addresses = &layers[layer].buckets[bucket][range.clone()];
                        gather(Bucket { workers, layer, index: bucket }, addresses, out);
                    }
                    InstanceOrigin::QuadGroup { source, id } => {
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

    /// Adds a layer's sprites from `progress` on, up to the key `below` or else to the end.
    fn push_sprites(
        &mut self,
        progress: &mut LayoutProgress,
        below: Option<SortKey>,
        workers: &[WorkerBins],
        layers: &[LayerOrder],
    ) {
        while let Some(addresses) = layers[progress.layer].buckets.get(progress.bucket) {
            let (layer, bucket, rest) =
                (progress.layer, progress.bucket, &addresses[progress.done..]);
            let bins = Bucket { workers, layer, index: bucket };
            let is_below = |&address: &u32| below.is_none_or(|key| bins.key(address) < key);
            // Most groups follow another group directly, and need no search.
            let len =
                if rest.first().is_some_and(is_below) { rest.partition_point(is_below) } else { 0 };
            self.push(
                InstanceOrigin::Sprites { layer, bucket },
                progress.done..progress.done + len,
            );
            progress.done += len;
            if len < rest.len() {
                return;
            }
            progress.bucket += 1;
            progress.done = 0;
        }
    }

    /// Adds a range to the last task, or starts another if that has enough to do.
    fn push(&mut self, origin: InstanceOrigin, range: Range<usize>) {
        let (index, len) = (self.ranges.len(), range.len());
        if len == 0 {
            return;
        }
        self.ranges.push(InstanceRange { origin, range });
        match self.tasks.last_mut() {
            Some(task) if task.instances.len() < TASK_LEN => {
                task.ranges.end += 1;
                task.instances.end += len;
            }
            last => {
                let start = last.map_or(0, |task| task.instances.end);
                self.tasks
                    .push(FillTask { ranges: index..index + 1, instances: start..start + len });
            }
        }
    }
}

/// Copies the instances at `addresses` out of a bucket's bins.
fn gather(bucket: Bucket<'_>, addresses: &[u32], out: &mut [Instance]) {
    let mut bins: [&[Instance]; MAX_WORKERS + 1] = [&[]; _];
    for (instances, bin) in bins.iter_mut().zip(bucket.bins()) {
        *instances = bin.instances();
    }
    // Memory is read far faster in order than at random, so bring the bucket into the cache first,
    // by reading one word of each cache line. That is not worth it for a small part of the bucket.
    if 4 * addresses.len() >= bucket.len() {
        for bin in bucket.bins() {
            let lines = bytemuck::cast_slice::<_, u32>(bin.instances()).as_chunks::<16>().0;
            std::hint::black_box(lines.iter().fold(0, |all, line| all | line[0]));
        }
    }
    for (quad, &address) in out.iter_mut().zip(addresses) {
        let (worker, index) = split_address(address);
        *quad = bins[worker][index];
    }
}
