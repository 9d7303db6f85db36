//! Branch-free functions that vectorise, and give the same bits in scalar and SIMD code.
//!
//! They use only addition, multiplication and bit operations, which IEEE 754 fixes exactly.
//! The standard library's versions call the platform's maths library, and those differ.

use std::f32::consts::{LN_2, LOG2_E, TAU};

/// Adding this leaves no bits for a fraction, so the sum is rounded to a whole number.
const ROUNDER: f32 = (3 << 22) as f32;
/// The largest magnitude that [`ROUNDER`] works for.
const ROUNDABLE: f32 = (1 << 22) as f32;

/// The sine of an angle in whole turns, within 3e-7. Exact at every quarter turn.
#[inline(always)]
pub fn sin_turns(turns: f32) -> f32 {
    let wrapped = wrap(turns);
    let size = wrapped.abs();
    let folded = if size > 0.25 { 0.5 - size } else { size };
    sin_quarter(folded).copysign(wrapped)
}

/// The cosine of an angle in whole turns, within 3e-7. Exact at every quarter turn.
#[inline(always)]
pub fn cos_turns(turns: f32) -> f32 {
    sin_quarter(0.25 - wrap(turns).abs())
}

/// The sine and cosine of an angle in radians.
#[inline(always)]
pub fn sin_cos(radians: f32) -> (f32, f32) {
    let turns = radians * (1.0 / TAU);
    (sin_turns(turns), cos_turns(turns))
}

/// Two to the power of `exponent`, within 4e-7 of its size. Exponents are clamped to ±126.
#[inline(always)]
pub fn exp2(exponent: f32) -> f32 {
    let exponent = exponent.clamp(-126.0, 126.0);
    let shifted = exponent + ROUNDER;
    let x = exponent - (shifted - ROUNDER);
    let fraction = 1.0
        + x * (LN_2
            + x * (0.240_223_5 + x * (0.055_503_81 + x * (0.009_666_368 + x * 0.001_338_130_3))));
    // The low bits of `shifted` hold the whole part, which becomes a float's exponent.
    fraction * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// *e* to the power of `exponent`, by way of [`exp2`].
#[inline(always)]
pub fn exp(exponent: f32) -> f32 {
    exp2(exponent * LOG2_E)
}

/// The value a share `t` of the way from `from` to `to`. Exactly `from` at 0 and `to` at 1.
#[inline(always)]
pub fn lerp(from: f32, to: f32, t: f32) -> f32 {
    // Measuring from the nearer end keeps both ends exact, and a constant value constant.
    let (base, share) = if t < 0.5 { (from, t) } else { (to, t - 1.0) };
    base + (to - from) * share
}

/// `turns` less the nearest whole number.
#[inline(always)]
fn wrap(turns: f32) -> f32 {
    if turns.abs() < ROUNDABLE { turns - ((turns + ROUNDER) - ROUNDER) } else { turns * 0.0 }
}

/// The sine within a quarter turn of zero: a polynomial fitted at Chebyshev nodes.
#[inline(always)]
pub(crate) fn sin_quarter(turns: f32) -> f32 {
    let x = turns * turns;
    turns * (TAU + x * (-41.341_682 + x * (81.602_48 + x * (-76.581_17 + x * 39.759_827))))
}
