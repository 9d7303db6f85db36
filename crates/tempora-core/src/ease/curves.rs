//! The shapes of the built-in eases, without branches so that they vectorise.
//!
//! Each family is written once, as its in-curve. The others are reflections of that.

use crate::math::{exp2, sin_quarter, sin_turns};

/// Robert Penner's constant, which overshoots by a tenth.
const OVERSHOOT: f32 = 1.70158;

/// A curve from (0, 0) to (1, 1). Its exact ends are left to the caller.
///
/// Types, unlike closures and function values, are inlined for certain, which SIMD code needs.
pub(super) trait Curve {
    fn at(t: f32) -> f32;
}

/// An in-curve turned half a circle.
pub(super) struct Out<C>(C);

impl<C: Curve> Curve for Out<C> {
    #[inline(always)]
    fn at(t: f32) -> f32 {
        1.0 - C::at(1.0 - t)
    }
}

/// An in-curve at half size, followed by its out-curve.
pub(super) struct InOut<C>(C);

impl<C: Curve> Curve for InOut<C> {
    #[inline(always)]
    fn at(t: f32) -> f32 {
        let from_nearer_end = if t < 0.5 { t } else { 1.0 - t };
        let half = 0.5 * C::at(2.0 * from_nearer_end);
        if t < 0.5 { half } else { 1.0 - half }
    }
}

macro_rules! curves {
    ($($(#[$doc:meta])* $name:ident($t:ident) = $body:expr;)*) => {$(
        $(#[$doc])*
        pub(super) struct $name;

        impl Curve for $name {
            #[inline(always)]
            fn at($t: f32) -> f32 {
                $body
            }
        }
    )*};
}

curves! {
    Linear(t) = t;
    Quad(t) = t * t;
    Cubic(t) = t * t * t;
    Quart(t) = (t * t) * (t * t);
    Quint(t) = (t * t) * (t * t) * t;
    Sine(t) = 1.0 - sin_quarter(0.25 * (1.0 - t));
    Expo(t) = exp2(10.0 * t - 10.0);
    Circ(t) = 1.0 - ((1.0 - t) * (1.0 + t)).abs().sqrt();
    Back(t) = back(t, OVERSHOOT);
    /// Pulls back further, so that the overshoot is still a tenth at half size.
    WideBack(t) = back(t, OVERSHOOT * 1.525);
    Elastic(t) = elastic(t, 0.3);
    /// Swings more slowly, for use at half size.
    WideElastic(t) = elastic(t, 0.45);
    Bounce(t) = bounce(t);
}

#[inline(always)]
fn back(t: f32, overshoot: f32) -> f32 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

#[inline(always)]
fn elastic(t: f32, period: f32) -> f32 {
    Expo::at(t) * sin_turns((t - 1.0) * (1.0 / period) + 0.25)
}

/// Four parabolic hops, each half as long as the one after it.
#[inline(always)]
fn bounce(t: f32) -> f32 {
    let x = (1.0 - t) * 2.75;
    let hop = |centre: f32, height: f32| height - (x - centre) * (x - centre);
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    higher(higher(hop(0.0, 1.0), hop(1.5, 0.25)), higher(hop(2.25, 0.0625), hop(2.625, 0.015_625)))
}
