//! The commonest lanes, straight lines of one or two floats, spelt out in vectors.
//!
//! A general kernel is a series of loops, each of which stores a column for the next to load. A line
//! has so little arithmetic that this is much of its cost, so here it stays in registers. The
//! arithmetic is that of [`OnClock`](super::OnClock) and [`mix::line`](super::mix::line), to the bit.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use tempora_core::Ease;

use super::span::UNIT_BITS;
use super::{Column, Precision};

/// The lanes in a vector, which are also those of a column that share a cache line.
pub(crate) const VECTOR: usize = 16;

/// The values of vector number `nth` of a block of lines, when the words of the clock are `now`.
///
/// The block has a span, `WIDTH` starts and as many ends.
#[inline(always)]
pub(crate) fn evaluate_lines<S: Simd, const N: usize, const WIDTH: usize>(
    simd: S,
    block: &[Column<N>],
    nth: usize,
    [high, low]: [u32; 2],
    ease: &Ease,
) -> [u64; VECTOR] {
    let (span, ends) = block.split_at(Precision::Single.columns());
    let high = i32x16::splat(simd, high as i32) - integers(simd, &span[0], nth);
    let low = i32x16::splat(simd, low as i32) - integers(simd, &span[1], nth);
    let units = high.to_float::<f32x16<S>>() * (1 << f32::MANTISSA_DIGITS) as f32
        + (low >> UNIT_BITS).to_float::<f32x16<S>>();
    let mut t = [0.0; VECTOR];
    (units / floats(simd, &span[2], nth)).store_slice(&mut t);
    ease.apply_lanes(&mut t);

    let (t, mut axes) = (f32x16::from_slice(simd, &t), [f32x16::splat(simd, 0.0); 2]);
    for axis in 0..WIDTH {
        axes[axis] = mix(floats(simd, &ends[axis], nth), floats(simd, &ends[WIDTH + axis], nth), t);
    }
    // A `Raw` has its first word in its low bits.
    if cfg!(target_endian = "big") {
        axes.reverse();
    }
    let (mut pairs, (first, second)) = ([0; VECTOR], axes[0].interleave(axes[1]));
    let (first_pairs, second_pairs) = bytemuck::cast_slice_mut(&mut pairs).split_at_mut(VECTOR);
    first.store_slice(first_pairs);
    second.store_slice(second_pairs);
    pairs
}

#[inline(always)]
fn mix<S: Simd>(from: f32x16<S>, to: f32x16<S>, t: f32x16<S>) -> f32x16<S> {
    let is_early = t.simd_lt(0.5);
    let (base, share) = (is_early.select(from, to), is_early.select(t, t - 1.0));
    share.simd_eq(0.0).select(base, base + (to - from) * share)
}

#[inline(always)]
fn integers<S: Simd>(simd: S, column: &[u32], nth: usize) -> i32x16<S> {
    i32x16::from_slice(simd, bytemuck::cast_slice(&column[nth * VECTOR..][..VECTOR]))
}

#[inline(always)]
fn floats<S: Simd>(simd: S, column: &[u32], nth: usize) -> f32x16<S> {
    f32x16::from_slice(simd, bytemuck::cast_slice(&column[nth * VECTOR..][..VECTOR]))
}
