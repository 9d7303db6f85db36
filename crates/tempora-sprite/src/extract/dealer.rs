//! Culling quads, giving them their keys, and dealing them into buckets.

use bytemuck::Zeroable;
use tempora_core::Simd;
use tempora_core::internal::SetBits;

use super::bounds::SEARCHES;
use super::key::{Key, ordinal};
use super::quad::Quad;
use super::shard::Shard;
use super::sort::Layer;
use crate::{CameraView, DrawOrder, Instance};

const LANES: usize = 64;

/// Holds back a few quads of one layer, so that the rest of the work on them is done in SIMD.
pub(super) struct Dealer<'a> {
    view: &'a CameraView,
    order: &'a DrawOrder,
    layers: &'a [Layer],
    pub(super) shard: &'a mut Shard,
    shard_index: usize,
    layer: usize,
    len: usize,
    instances: [Instance; LANES],
    tints: [[f32; 4]; LANES],
    depths: [f32; LANES],
    ys: [f32; LANES],
    numbers: [u32; LANES],
}

impl<'a> Dealer<'a> {
    /// Empties `shard`, which is number `shard_index`, ready to deal into it.
    pub(super) fn new(
        view: &'a CameraView,
        order: &'a DrawOrder,
        layers: &'a [Layer],
        shard: &'a mut Shard,
        shard_index: usize,
    ) -> Self {
        shard.reset(layers.iter().map(|layer| layer.bounds.buckets()));
        Self {
            view,
            order,
            layers,
            shard,
            shard_index,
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
    pub(super) fn select(&mut self, layer: usize) {
        if layer != self.layer {
            self.flush();
            self.layer = layer;
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, quad: Quad, depth: f32, y: f32, number: u32) {
        let lane = self.len % LANES;
        (self.instances[lane], self.tints[lane]) = (quad.untinted, quad.tint.to_array());
        (self.depths[lane], self.ys[lane], self.numbers[lane]) = (depth, y, number);
        self.len = lane + 1;
        if self.len == LANES {
            self.flush();
        }
    }

    /// Deals the quads that are held back.
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        Simd::detect().run(
            #[inline(always)]
            || {
                let kept = self.cull();
                if kept != 0 {
                    self.deal(kept);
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
        if kept != held {
            let drawable = has_depth & lanes_where(&self.instances, Instance::is_finite);
            self.shard.culled += (held & !kept & drawable).count_ones() as usize;
            self.shard.skipped += (held & !kept & !drawable).count_ones() as usize;
        }
        kept
    }

    #[inline(always)]
    fn deal(&mut self, kept: u64) {
        let mut colors = [[0; 4]; LANES];
        for (level, &channel) in colors.as_flattened_mut().iter_mut().zip(self.tints.as_flattened())
        {
            *level = Instance::level_of(channel);
        }
        let majors = self.majors();
        let mut buckets = [[0; SEARCHES]; LANES / SEARCHES];
        let searched = &majors.as_chunks().0[..self.len.div_ceil(SEARCHES)];
        self.layers[self.layer].bounds.find(searched, &mut buckets);

        let (piles, shard) = (self.shard.piles[self.layer].as_mut_slice(), self.shard_index);
        for lane in SetBits::<LANES>(kept) {
            let key = Key::new(majors[lane], self.numbers[lane]);
            let instance = piles[buckets.as_flattened()[lane]].push(shard, key);
            *instance = self.instances[lane];
            instance.color = colors[lane];
        }
    }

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
            majors[lane] =
                Key::major(depths[lane], number ^ ((number ^ y) * u32::from(by_y[lane])));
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
