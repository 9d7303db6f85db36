//! Culling quads, giving them their keys, and filing each in the bin for its bucket.

use bytemuck::Zeroable;
use tempora_core::Simd;
use tempora_core::internal::SetBits;

use super::bins::WorkerBins;
use super::bounds::SEARCHES;
use super::key::SortKey;
use super::quad::UntintedQuad;
use super::sort::LayerOrder;
use crate::render::order::ordinal;
use crate::{CameraView, DrawOrder, Instance};

const LANES: usize = 64;

/// Holds back up to [`LANES`] quads of one layer, so that the rest of the work on them is done in
/// SIMD. Its loops run over every lane, stale ones too, since a fixed length vectorises best.
pub(super) struct QuadBinner<'a> {
    view: &'a CameraView,
    order: &'a DrawOrder,
    layers: &'a [LayerOrder],
    pub(super) worker: &'a mut WorkerBins,
    worker_index: usize,
    layer: usize,
    len: usize,
    instances: [Instance; LANES],
    tints: [[f32; 4]; LANES],
    depths: [f32; LANES],
    ys: [f32; LANES],
    numbers: [u32; LANES],
}

impl<'a> QuadBinner<'a> {
    /// Empties the bins of `worker`, which is number `worker_index`, ready to fill them.
    pub(super) fn new(
        view: &'a CameraView,
        order: &'a DrawOrder,
        layers: &'a [LayerOrder],
        worker: &'a mut WorkerBins,
        worker_index: usize,
    ) -> Self {
        worker.reset(layers.iter().map(|layer| layer.bounds.buckets()));
        Self {
            view,
            order,
            layers,
            worker,
            worker_index,
            layer: 0,
            len: 0,
            instances: [Instance::zeroed(); LANES],
            tints: [[0.0; 4]; LANES],
            depths: [0.0; LANES],
            ys: [0.0; LANES],
            numbers: [0; LANES],
        }
    }

    /// Sets the layer of the quads that follow.
    #[inline(always)]
    pub(super) fn select_layer(&mut self, layer: usize) {
        if layer != self.layer {
            self.flush();
            self.layer = layer;
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, quad: UntintedQuad, depth: f32, y: f32, number: u32) {
        let lane = self.len % LANES;
        self.instances[lane] = quad.untinted;
        self.tints[lane] = quad.tint.to_array();
        self.depths[lane] = depth;
        self.ys[lane] = y;
        self.numbers[lane] = number;
        self.len = lane + 1;
        if self.len == LANES {
            self.flush();
        }
    }

    /// Culls the quads that are held back, and files the rest.
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        Simd::detect().run(
            #[inline(always)]
            || {
                let kept = self.cull();
                if kept != 0 {
                    self.bin_visible(kept);
                }
            },
        );
        self.len = 0;
    }

    /// Returns a bit for each lane that is to be drawn, and counts the others.
    #[inline(always)]
    fn cull(&mut self) -> u64 {
        if self.view.camera().pixel_perfect {
            for quad in &mut self.instances {
                quad.origin = self.view.snap(quad.origin);
            }
        }
        let held = u64::MAX.unbounded_shr((LANES - self.len) as u32);
        let has_depth = lanes_where(&self.depths, |depth| !depth.is_nan());
        let mut kept =
            held & has_depth & lanes_where(&self.instances, |quad| self.view.bounds_overlap(quad));
        if kept != 0 && self.view.is_turned() {
            kept &= lanes_where(&self.instances, |quad| self.view.axes_overlap(quad));
        }
        // A quad that is not finite overlaps nothing, so only rejected ones need telling apart.
        if kept != held {
            let drawable = has_depth & lanes_where(&self.instances, Instance::is_finite);
            self.worker.culled += (held & !kept & drawable).count_ones() as usize;
            self.worker.skipped += (held & !kept & !drawable).count_ones() as usize;
        }
        kept
    }

    /// Gives each of the `kept` lanes its colour and its key, and moves it to its bin.
    #[inline(always)]
    fn bin_visible(&mut self, kept: u64) {
        let mut colors = [[0; 4]; LANES];
        for (level, &channel) in colors.as_flattened_mut().iter_mut().zip(self.tints.as_flattened())
        {
            *level = Instance::level_of(channel);
        }
        let majors = self.majors();
        let mut buckets = [[0; SEARCHES]; LANES / SEARCHES];
        let searched = &majors.as_chunks().0[..self.len.div_ceil(SEARCHES)];
        self.layers[self.layer].bounds.find(searched, &mut buckets);

        let bins = self.worker.bins[self.layer].as_mut_slice();
        for lane in SetBits::<LANES>(kept) {
            let key = SortKey::new(majors[lane], self.numbers[lane]);
            let instance = bins[buckets.as_flattened()[lane]].push(self.worker_index, key);
            *instance = self.instances[lane];
            instance.color = colors[lane];
        }
    }

    /// The [`SortKey::major`] of every lane.
    #[inline(always)]
    fn majors(&self) -> [u64; LANES] {
        let mut depths = [0; LANES];
        for (out, &depth) in depths.iter_mut().zip(&self.depths) {
            *out = ordinal(depth);
        }
        let by_y = self.order.are_sorted_by_y(&depths);
        let mut majors = [0; LANES];
        for lane in 0..LANES {
            let (y, number) = (ordinal(self.ys[lane]), self.numbers[lane]);
            // `if by_y { y } else { number }`, as arithmetic so that the loop has no branch.
            let within_depth = number ^ ((number ^ y) * u32::from(by_y[lane]));
            majors[lane] = SortKey::major(depths[lane], within_depth);
        }
        majors
    }
}

/// A bit for each lane that passes a test.
#[inline(always)]
fn lanes_where<T>(lanes: &[T; LANES], test: impl Fn(&T) -> bool) -> u64 {
    let mut passed = [0; LANES];
    for (passed, lane) in passed.iter_mut().zip(lanes) {
        *passed = u8::from(test(lane));
    }
    // The product has the low bit of each of the eight bytes, in order, in its top byte.
    let pack =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 8 | pack(bytes))
}
