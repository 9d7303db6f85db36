//! Playback speeds as exact fractions.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Time;

/// A playback speed from 0 to 5,000, held as a multiple of 1/720,000.
///
/// That is exact for four decimal places, thirds, ninths and 1/128, so a second at speed 0.1 is
/// exactly 100 ms. A binary fraction would fall a tick short and miss the frame boundary there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Speed(u32);

impl Speed {
    pub(crate) const DENOMINATOR: u32 = 720_000;
    const FASTEST: f64 = 5_000.0;

    /// Standing still.
    pub const ZERO: Self = Self(0);
    /// Normal speed.
    pub const ONE: Self = Self(Self::DENOMINATOR);

    /// The speed nearest to `factor`.
    ///
    /// # Errors
    /// If `factor` is NaN, negative or over 5,000.
    pub fn new(factor: f64) -> Result<Self, SpeedError> {
        if (0.0..=Self::FASTEST).contains(&factor) {
            Ok(Self((factor * f64::from(Self::DENOMINATOR)).round() as u32))
        } else {
            Err(SpeedError { factor })
        }
    }

    /// This speed as a factor.
    #[inline]
    pub fn factor(self) -> f64 {
        f64::from(self.0) / f64::from(Self::DENOMINATOR)
    }

    /// The time covered in `elapsed` at this speed, and the fraction of a tick left over.
    ///
    /// Pass that fraction as `carry` next time, and many short calls add up to one long one.
    #[inline]
    pub fn scale(self, elapsed: Time, carry: u32) -> (Time, u32) {
        if self == Self::ONE {
            return (elapsed, carry);
        }
        let (covered, carry) = self.ratio().scale(elapsed, carry.into());
        (covered, carry as u32)
    }

    /// The least time in which [`scale`](Self::scale) covers `distance`, or [`Time::NEVER`].
    #[inline]
    pub fn time_to_cover(self, distance: Time, carry: u32) -> Time {
        if self == Self::ONE {
            distance
        } else {
            self.ratio().time_to_cover(distance, carry.into())
        }
    }

    fn ratio(self) -> Ratio {
        Ratio { numerator: self.0.into(), denominator: Self::DENOMINATOR.into() }
    }

    /// The exact product of two speeds.
    pub(crate) fn times(self, other: Self) -> Ratio {
        let denominator = u64::from(Self::DENOMINATOR).pow(2);
        Ratio { numerator: u64::from(self.0) * u64::from(other.0), denominator }
    }
}

/// A fraction that scales time without losing remainders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ratio {
    numerator: u64,
    denominator: u64,
}

impl Ratio {
    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.numerator == 0
    }

    /// Whether this could be a product of two speeds, and `carry` one of its remainders.
    pub(crate) fn is_product_with(self, carry: u64) -> bool {
        self.denominator == u64::from(Speed::DENOMINATOR).pow(2) && carry < self.denominator
    }

    #[inline]
    pub(crate) fn scale(self, elapsed: Time, carry: u64) -> (Time, u64) {
        if self.numerator == self.denominator {
            return (elapsed, carry);
        }
        let scaled = i128::from(elapsed.ticks()) * i128::from(self.numerator) + i128::from(carry);
        let denominator = i128::from(self.denominator.max(1));
        let whole = scaled.div_euclid(denominator);
        (Time::saturating(whole), (scaled - whole * denominator) as u64)
    }

    #[inline]
    pub(crate) fn time_to_cover(self, distance: Time, carry: u64) -> Time {
        if self.numerator == self.denominator {
            return distance;
        }
        if self.numerator == 0 {
            return if distance > Time::ZERO { Time::NEVER } else { Time::ZERO };
        }
        let needed =
            i128::from(distance.ticks()) * i128::from(self.denominator) - i128::from(carry);
        // Negating twice rounds up: a tick sooner, the distance is not yet covered.
        Time::saturating(-(-needed).div_euclid(self.numerator.into()))
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::ONE
    }
}

impl fmt::Debug for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x", self.factor())
    }
}

impl TryFrom<f64> for Speed {
    type Error = SpeedError;

    fn try_from(factor: f64) -> Result<Self, SpeedError> {
        Self::new(factor)
    }
}

impl From<Speed> for f64 {
    fn from(speed: Speed) -> Self {
        speed.factor()
    }
}

/// A number that cannot be a speed, which is from 0 to 5,000.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("a speed must be from 0 to 5000, not {factor}")]
pub struct SpeedError {
    factor: f64,
}
