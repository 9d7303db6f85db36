//! Giving quads their keys, and dealing them into buckets.

use bytemuck::Zeroable;
use tempora_core::Simd;

use super::bounds::SEARCHES;
use super::key::{Key, ordinal};
use super::shard::Shard;
use super::sort::Layer;
use crate::{DrawOrder, Instance};

const LANES: usize = 64;

/// Holds back a few quads of one layer, so that their keys can be worked out side by side.
pub(super) struct Dealer<'a> {
    order: &'a DrawOrder,
    layers: &'a [Layer],
    pub(super) shard: &'a mut Shard,
    shard_index: usize,
    layer: usize,
    len: usize,
    instances: [Instance; LANES],
    depths: [f32; LANES],
    ys: [f32; LANES],
    numbers: [u32; LANES],
}

impl<'a> Dealer<'a> {
    /// Empties `shard`, which is number `shard_index`, ready to deal into it.
    pub(super) fn new(
        order: &'a DrawOrder,
        layers: &'a [Layer],
        shard: &'a mut Shard,
        shard_index: usize,
    ) -> Self {
        shard.reset(layers.iter().map(|layer| layer.bounds.buckets()));
        Self {
            order,
            layers,
            shard,
            shard_index,
            layer: 0,
            len: 0,
            instances: [Instance::zeroed(); LANES],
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
    pub(super) fn push(&mut self, instance: Instance, depth: f32, y: f32, number: u32) {
        let lane = self.len % LANES;
        self.instances[lane] = instance;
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
            || self.deal(),
        );
    }

    #[inline(always)]
    fn deal(&mut self) {
        let len = std::mem::take(&mut self.len).min(LANES);
        let mut depths = [0; LANES];
        for (out, &depth) in depths.iter_mut().zip(&self.depths) {
            *out = ordinal(depth);
        }
        let by_y = self.order.are_sorted_by_y(&depths);
        let mut majors = [0; LANES];
        for lane in 0..LANES {
            let y = ordinal(self.ys[lane]);
            majors[lane] =
                Key::major(depths[lane], if by_y[lane] { y } else { self.numbers[lane] });
        }

        let bounds = &self.layers[self.layer].bounds;
        let mut buckets = [[0; SEARCHES]; LANES / SEARCHES];
        bounds.find(&majors.as_chunks().0[..len.div_ceil(SEARCHES)], &mut buckets);

        let (piles, shard) = (self.shard.piles[self.layer].as_mut_slice(), self.shard_index);
        for (lane, &bucket) in buckets.as_flattened()[..len].iter().enumerate() {
            piles[usize::from(bucket)].push(
                shard,
                Key::new(majors[lane], self.numbers[lane]),
                &self.instances[lane],
            );
        }
    }
}
