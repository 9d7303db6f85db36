//! Functions that kernels need beyond [`tempora_core::math`], and on the same terms: they have no
//! branches, and use only operations that IEEE 754 fixes exactly.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, LOG2_E, PI, SQRT_2};

use tempora_core::math::exp2;

/// A positive number to a power, within 1e-6 of its size.
#[inline(always)]
pub(super) fn power(base: f32, exponent: f32) -> f32 {
    // Measured from the square root of a half, the exponent bits leave a mantissa on both sides of 1.
    let octaves = (base.to_bits().wrapping_sub((SQRT_2 / 2.0).to_bits()) as i32) >> 23;
    let mantissa = f32::from_bits(base.to_bits().wrapping_sub((octaves << 23) as u32));
    // The series of 2 artanh z, which is the natural logarithm of the mantissa.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let x = z * z;
    let logarithm = z * (2.0 + x * (2.0 / 3.0 + x * (2.0 / 5.0 + x * (2.0 / 7.0))));
    exp2((octaves as f32 + logarithm * LOG2_E) * exponent)
}

/// The angle of a vector from the x axis, within 4e-7. Exact along the axes, and 0 for no vector.
#[inline(always)]
pub(super) fn atan2(y: f64, x: f64) -> f32 {
    let is_steep = y.abs() > x.abs();
    let (short, long) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let slope = if long > 0.0 { (short / long) as f32 } else { 0.0 };
    // Measuring the upper half of the octant from its diagonal keeps the series short.
    let is_upper = slope > SQRT_2 - 1.0;
    let z = if is_upper { (slope - 1.0) / (slope + 1.0) } else { slope };
    let w = z * z;
    let tail = 1.0 / 9.0 - w * (1.0 / 11.0 - w * (1.0 / 13.0 - w * (1.0 / 15.0)));
    let series = z * (1.0 - w * (1.0 / 3.0 - w * (1.0 / 5.0 - w * (1.0 / 7.0 - w * tail))));
    let angle = if is_upper { FRAC_PI_4 + series } else { series };
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y as f32)
}

/// The whole part of a number from 0 to 2⁵², by arithmetic that vectorises as a cast does not.
#[inline(always)]
pub(super) fn whole_part(number: f64) -> u64 {
    const SHIFT: f64 = (1_u64 << 52) as f64;
    (number.trunc() + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_are_within_their_bound() {
        for base in (1..4000).map(|n| n as f32 / 1000.0) {
            let exact = libm::pow(base.into(), f64::from(1.0_f32 / 2.4));
            assert!((f64::from(power(base, 1.0 / 2.4)) / exact - 1.0).abs() < 1e-6, "{base}");
        }
    }

    #[test]
    fn angles_are_within_their_bound_and_exact_along_the_axes() {
        for (y, x) in (0..4000).map(|n| libm::sincos(f64::from(n) / 500.0)) {
            assert!((f64::from(atan2(y, x)) - libm::atan2(y, x)).abs() < 4e-7, "{x}, {y}");
        }
        let axes = [(0.0, 1e-300), (1e300, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 0.0)];
        assert_eq!(axes.map(|(y, x)| atan2(y, x)), [0.0, FRAC_PI_2, PI, -FRAC_PI_2, 0.0]);
    }
}
