//! Writing the instances in their final order.
//!
//! Laying out merges the sorted groups with the sorted sprites into a list of ranges. That is
//! serial, but costs a step for each group or bucket, not for each quad. Filling then writes those
//! ranges on every thread, except where the list already holds the same sprites in the same place.

use std::ops::Range;

use bytemuck::Zeroable;
use tempora_schedule::for_each_batch;

use super::bins::{Bucket, Change, WorkerBins};
use super::context::ExtractContext;
use super::gather::Gatherer;
use super::groups::{GroupContent, QuadGroupId, QuadGroups, QuadSource, Tier};
use super::key::SortKey;
use super::sort::{BucketOrder, LayerOrder};
use super::{TextureSummary, release_excess};
use crate::{DrawCall, Instance};

/// Long groups are cut to this length and short ones are joined up to it, so that one huge
/// emitter and thousands of small ones spread over the threads alike.
const TASK_LEN: usize = 2048;
/// Roughly what it costs to write one instance.
const QUAD_NANOS: usize = 5;
/// How many ranges ahead a source is told of a group.
const LOOK_AHEAD: usize = 8;

/// Consecutive instances of the list: those numbered `range` in `origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct InstanceRange {
    origin: InstanceOrigin,
    range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstanceOrigin {
    Sprites { layer: usize, bucket: usize },
    QuadGroup { source: usize, id: QuadGroupId },
}

/// Consecutive ranges, which one thread fills.
#[derive(Clone, Debug)]
struct FillTask {
    ranges: Range<usize>,
    instances: Range<usize>,
    /// Whether the list does not hold its instances yet.
    is_due: bool,
    /// The one call that can draw them all, if there is one. It is found while they are in cache.
    covering: Option<DrawCall>,
}

/// Where everything goes in one frame's list.
#[derive(Clone, Debug, Default)]
struct Layout {
    ranges: Vec<InstanceRange>,
    tasks: Vec<FillTask>,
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
    layout: Layout,
    /// That of the frame before.
    previous: Layout,
}

impl Filler {
    /// Sets the groups among the scene's sorted sprites, and finds what has to be written.
    pub(super) fn lay_out(
        &mut self,
        groups: &QuadGroups,
        workers: &[WorkerBins],
        layers: &[LayerOrder],
    ) {
        std::mem::swap(&mut self.layout, &mut self.previous);
        self.layout.arrange(groups, workers, layers);
        let is_still = |range: &InstanceRange| match range.origin {
            InstanceOrigin::Sprites { layer, bucket } => {
                layers[layer].buckets[bucket].change == Change::Nothing
            }
            InstanceOrigin::QuadGroup { .. } => false,
        };
        for (task, before) in self.layout.tasks.iter_mut().zip(&mut self.previous.tasks) {
            let ranges = &self.layout.ranges[task.ranges.clone()];
            if task.instances == before.instances
                && *ranges == self.previous.ranges[before.ranges.clone()]
                && ranges.iter().all(is_still)
            {
                task.is_due = false;
                task.covering = before.covering.take();
            }
        }
        // The two layouts take turns, and the next frame should not have to allocate for its own.
        self.previous.ranges.clear();
        self.previous.ranges.reserve(self.layout.ranges.len());
        self.previous.tasks.clear();
        self.previous.tasks.reserve(self.layout.tasks.len());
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
        let Layout { ranges, tasks } = &mut self.layout;
        // Not cleared first: every element is kept or overwritten, and only growth need be zeroed.
        instances.resize(tasks.last().map_or(0, |task| task.instances.end), Instance::zeroed());
        release_excess(instances);
        release_excess(ranges);
        let due: usize = tasks.iter().filter(|it| it.is_due).map(|it| it.instances.len()).sum();

        let mut unclaimed = instances.as_mut_slice();
        let tasks = tasks.iter_mut().filter_map(|task| {
            let out = unclaimed.split_off_mut(..task.instances.len())?;
            task.is_due.then_some((task, out))
        });
        for_each_batch(context.executor, due * QUAD_NANOS, tasks, |(task, out)| {
            let (mut done, mut shown) = (0, TextureSummary::NONE);
            let mut gatherer = Gatherer::new(workers);
            let ranges = &ranges[task.ranges.clone()];
            for (index, InstanceRange { origin, range }) in ranges.iter().enumerate() {
                if let Some(later) = ranges.get(index + LOOK_AHEAD)
                    && let InstanceOrigin::QuadGroup { source, id } = later.origin
                {
                    sources[source].prefetch(id);
                }
                let out = &mut out[done..][..range.len()];
                done += range.len();
                shown = shown.union(match *origin {
                    InstanceOrigin::Sprites { layer, bucket } => {
                        let addresses = &layers[layer].buckets[bucket].addresses[range.clone()];
                        gatherer.gather(layer, bucket, addresses, out)
                    }
                    InstanceOrigin::QuadGroup { source, id } => {
                        sources[source].fill(context, id, range.start, out)
                    }
                });
            }
            task.covering = DrawCall::covering(out, task.instances.start, shown);
        });
    }

    /// Takes note that the list no longer holds what the last fill left in it.
    pub(super) fn forget_instances(&mut self) {
        self.layout.tasks.clear();
    }

    /// The list of the last fill in pieces, each with the one call that draws it if there is one.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (Range<usize>, Option<&DrawCall>)> {
        self.layout.tasks.iter().map(|task| (task.instances.clone(), task.covering.as_ref()))
    }
}

impl Layout {
    fn arrange(&mut self, groups: &QuadGroups, workers: &[WorkerBins], layers: &[LayerOrder]) {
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

    /// Adds a layer's sprites from `progress` on, up to the key `below` or else to the end.
    fn push_sprites(
        &mut self,
        progress: &mut LayoutProgress,
        below: Option<SortKey>,
        workers: &[WorkerBins],
        layers: &[LayerOrder],
    ) {
        while let Some(BucketOrder { addresses, .. }) =
            layers[progress.layer].buckets.get(progress.bucket)
        {
            let (layer, bucket, rest) =
                (progress.layer, progress.bucket, &addresses[progress.done..]);
            let bins = Bucket { workers, layer, index: bucket };
            // Where groups are many, each follows the one before closely.
            let len = below.map_or(rest.len(), |key| {
                near_partition_point(rest, |&address| bins.key(address) < key)
            });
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
                self.tasks.push(FillTask {
                    ranges: index..index + 1,
                    instances: start..start + len,
                    is_due: true,
                    covering: None,
                });
            }
        }
    }
}

/// As [`slice::partition_point`], in fewer steps the nearer that is to the start.
fn near_partition_point<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let (mut known, mut stride) = (0, 1);
    while items.get(known + stride - 1).is_some_and(&is_before) {
        known += stride;
        stride *= 2;
    }
    known + items[known..items.len().min(known + stride - 1)].partition_point(is_before)
}
