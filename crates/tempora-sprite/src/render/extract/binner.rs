//! Culling quads exactly, giving them their keys, and filing each in the bin for its bucket.

use bytemuck::Zeroable;
use tempora_core::Simd;
use tempora_core::internal::SetBits;

use super::bins::WorkerBins;
use super::context::ExtractContext;
use super::key::SortKey;
use super::lanes::{LANES, first_lanes, lanes_where};
use super::quad::UntintedQuad;
use super::sort::LayerOrder;
use crate::render::order::ordinal;
use crate::{CameraView, DrawOrder, Instance};

/// Holds back up to [`LANES`] quads of one layer, so that the rest of the work on them is done in
/// SIMD. Its loops run over every lane, stale ones too, since a fixed length vectorises best.
pub(super) struct QuadBinner<'a> {
    view: &'a CameraView,
    simd: Simd,
    order: &'a DrawOrder,
    layers: &'a [LayerOrder],
    pub(super) worker: &'a mut WorkerBins,
    layer: usize,
    len: usize,
    quads: QuadColumns,
}

struct QuadColumns {
    instances: [Instance; LANES],
    tints: [[f32; 4]; LANES],
    depths: [f32; LANES],
    ys: [f32; LANES],
    numbers: [u32; LANES],
}

/// Room in a [`QuadBinner`]. It counts in a register, and tells the binner when it is dropped.
pub(super) struct BinnerRoom<'a> {
    quads: &'a mut QuadColumns,
    len: usize,
    binner_len: &'a mut usize,
}

impl BinnerRoom<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, quad: UntintedQuad, depth: f32, y: f32, number: u32) {
        let (quads, lane) = (&mut *self.quads, self.len % LANES);
        quads.instances[lane] = quad.untinted;
        quads.tints[lane] = quad.tint.to_array();
        quads.depths[lane] = depth;
        quads.ys[lane] = y;
        quads.numbers[lane] = number;
        self.len = lane + 1;
    }
}

impl Drop for BinnerRoom<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.binner_len = self.len;
    }
}

impl<'a> QuadBinner<'a> {
    /// Empties the bins of `worker`, ready to fill them.
    pub(super) fn new(
        context: &ExtractContext<'a>,
        order: &'a DrawOrder,
        layers: &'a [LayerOrder],
        worker: &'a mut WorkerBins,
    ) -> Self {
        worker.reset(layers.iter().map(|layer| layer.bounds.buckets()));
        let quads = QuadColumns {
            instances: [Instance::zeroed(); LANES],
            tints: [[0.0; 4]; LANES],
            depths: [0.0; LANES],
            ys: [0.0; LANES],
            numbers: [0; LANES],
        };
        let ExtractContext { view, simd, .. } = *context;
        Self { view, simd, order, layers, worker, layer: 0, len: 0, quads }
    }

    /// Room for `count` quads of `layer`, which is at most [`LANES`].
    #[inline(always)]
    pub(super) fn make_room(&mut self, layer: usize, count: usize) -> BinnerRoom<'_> {
        if layer != self.layer || self.len + count > LANES {
            self.flush();
            self.layer = layer;
        }
        BinnerRoom { quads: &mut self.quads, len: self.len, binner_len: &mut self.len }
    }

    /// Culls the quads that are held back, and files the rest.
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        self.simd.run(
            #[inline(always)]
            || {
                // The numbers in stale lanes were seen too.
                let highest = &mut self.worker.highest_number;
                *highest = self.quads.numbers.iter().copied().fold(*highest, u32::max);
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
        let (view, QuadColumns { instances, depths, .. }) = (self.view, &self.quads);
        let held = first_lanes(self.len);
        let has_depth = lanes_where(depths, |depth| !depth.is_nan());
        let mut kept = held & has_depth & lanes_where(instances, |quad| view.bounds_overlap(quad));
        if kept != 0 && view.is_turned() {
            kept &= lanes_where(instances, |quad| view.axes_overlap(quad));
        }
        // A quad that is not finite overlaps nothing, so only rejected ones need telling apart.
        for lane in SetBits::<LANES>(held & !kept) {
            if instances[lane].is_finite() && !depths[lane].is_nan() {
                self.worker.culled += 1;
            } else {
                self.worker.skipped += 1;
            }
        }
        kept
    }

    /// Gives each of the `kept` lanes its colour and its key, and moves it to its bin.
    #[inline(always)]
    fn bin_visible(&mut self, kept: u64) {
        let mut colors = [[0; 4]; LANES];
        let channels = self.quads.tints.as_flattened();
        for (level, &channel) in colors.as_flattened_mut().iter_mut().zip(channels) {
            *level = Instance::level_of(channel);
        }
        if self.view.camera().y_up {
            self.quads.ys = self.quads.ys.map(|y| -y);
        }
        let majors = self.majors();
        let buckets = self.layers[self.layer].bounds.find(&majors, self.len);

        let (bins, quads) = (self.worker.bins[self.layer].as_mut_slice(), &self.quads);
        for lane in SetBits::<LANES>(kept) {
            let key = SortKey { major: majors[lane], number: quads.numbers[lane] };
            bins[buckets[lane] as usize].push(key, &quads.instances[lane], colors[lane]);
        }
    }

    /// The [`SortKey::major`] of every lane.
    #[inline(always)]
    fn majors(&self) -> [u64; LANES] {
        let mut depths = [0; LANES];
        for (out, &depth) in depths.iter_mut().zip(&self.quads.depths) {
            *out = ordinal(depth);
        }
        let by_y = self.order.are_sorted_by_y(&depths);
        let mut majors = [0; LANES];
        for lane in 0..LANES {
            let (y, number) = (ordinal(self.quads.ys[lane]), self.quads.numbers[lane]);
            // `if by_y { y } else { number }`, as arithmetic so that the loop has no branch.
            let within_depth = number ^ ((number ^ y) * u32::from(by_y[lane]));
            majors[lane] = SortKey::major(depths[lane], within_depth);
        }
        majors
    }
}
