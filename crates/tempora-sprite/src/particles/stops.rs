//! Gradients and curves: values at a few shares of a life, joined by straight lines.

use tempora_core::math::lerp;

use super::def::EmitterDef;
use super::evaluate::{PAIR_LANES, PairLanes};

/// What the size curve multiplies by, at each of `shares`.
#[inline(always)]
pub(super) fn size_factors(def: &EmitterDef, shares: &PairLanes) -> PairLanes {
    sample(def.size_curve.iter().copied(), shares)
}

/// What the colour gradient multiplies each channel by, at each of `shares`.
#[inline(always)]
pub(super) fn color_factors(def: &EmitterDef, shares: &PairLanes) -> [PairLanes; 4] {
    let stops = |channel: usize| {
        def.color_gradient.iter().map(move |&(share, color)| (share, color.to_array()[channel]))
    };
    [0, 1, 2, 3].map(|channel| sample(stops(channel), shares))
}

/// The most that the size curve multiplies by.
#[inline]
pub(super) fn greatest_size_factor(def: &EmitterDef) -> f32 {
    def.size_curve.iter().map(|&(_, factor)| factor).reduce(f32::max).unwrap_or(1.0)
}

/// The first and last values hold beyond their stops. With no stops, the value is 1.
#[inline(always)]
fn sample(mut stops: impl Iterator<Item = (f32, f32)>, shares: &PairLanes) -> PairLanes {
    let (mut start, mut from) = stops.next().unwrap_or((0.0, 1.0));
    let mut values = [from; PAIR_LANES];
    // Every lane tries every segment, since a search for its own would not vectorise.
    for (end, to) in stops {
        for (value, &share) in values.iter_mut().zip(shares) {
            let between = lerp(from, to, (share - start) / (end - start));
            let begun = if share > start { between } else { *value };
            *value = if share >= end { to } else { begun };
        }
        (start, from) = (end, to);
    }
    values
}
