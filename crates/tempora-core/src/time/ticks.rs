//! Time as a whole number of ticks.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const TICKS_PER_MILLI: i64 = Time::TICKS_PER_SECOND / 1000;
const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// A span of time, or a moment on a clock, in ticks of 1/705,600,000 s.
///
/// A tick divides a millisecond and a frame at 12, 24, 25, 30, 60, 90, 120 and 144 Hz, so sums of
/// those never drift. Arithmetic saturates. Constructors never fail: a NaN, negative or huge time
/// is refused by whatever it is given to, with a [`TimeError`].
///
/// In text a time names its unit: `250ms`, `1.5s`, `3f@24` (frames at a rate) or `17ticks`.
///
/// ```
/// use tempora_core::{Time, ms, secs};
///
/// assert_eq!(Time::frames(1, 60) * 60, secs(1.0));
/// assert_eq!("0.25s".parse(), Ok(ms(250)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

/// A time in seconds, rounded to the nearest tick.
#[inline]
pub const fn secs(seconds: f64) -> Time {
    if seconds.is_nan() {
        return Time::NAN;
    }
    Time::from_ticks((seconds * Time::TICKS_PER_SECOND as f64).round() as i64).never_nan()
}

/// A time in whole milliseconds.
#[inline]
pub const fn ms(milliseconds: i64) -> Time {
    Time(milliseconds.saturating_mul(TICKS_PER_MILLI)).never_nan()
}

impl Time {
    /// The number of ticks in a second.
    pub const TICKS_PER_SECOND: i64 = 705_600_000;
    /// No time at all.
    pub const ZERO: Self = Self(0);
    /// The shortest time there is, about 1.4 ns.
    pub const TICK: Self = Self(1);
    /// The longest span that [`check`](Self::check) accepts, and the furthest a clock runs: 100
    /// years.
    ///
    /// Four such spans can be added without saturating.
    pub const LIMIT: Self = Self(100 * 36_525 * 864 * Self::TICKS_PER_SECOND);
    /// Later than any clock gets.
    pub const NEVER: Self = Self(i64::MAX);
    /// Far below every valid time, so that sums with it stay invalid.
    const NAN: Self = Self(i64::MIN);

    /// A time in ticks.
    #[inline]
    pub const fn from_ticks(ticks: i64) -> Self {
        Self(ticks)
    }

    /// The length of `count` frames at `rate` frames a second, rounded to the nearest tick.
    ///
    /// A rate of zero gives a time that is not a number.
    pub const fn frames(count: i64, rate: u32) -> Self {
        if rate == 0 {
            return Self::NAN;
        }
        Self::rounded(count as i128 * Self::TICKS_PER_SECOND as i128, rate as i128)
    }

    /// This time in ticks.
    #[inline]
    pub const fn ticks(self) -> i64 {
        self.0
    }

    /// This time in seconds.
    #[inline]
    pub const fn as_secs(self) -> f64 {
        self.0 as f64 / Self::TICKS_PER_SECOND as f64
    }

    /// This time in seconds, for multiplying into positions. Too coarse to find boundaries with.
    #[inline]
    pub const fn as_secs_f32(self) -> f32 {
        self.as_secs() as f32
    }

    /// This time in milliseconds.
    #[inline]
    pub const fn as_ms(self) -> f64 {
        self.0 as f64 / TICKS_PER_MILLI as f64
    }

    /// This time to the nearest nanosecond. A negative time gives zero.
    pub fn to_duration(self) -> Duration {
        let per_second = i128::from(Self::TICKS_PER_SECOND);
        let nanos = (i128::from(self.0.max(0)) * NANOS_PER_SECOND + per_second / 2) / per_second;
        Duration::new((nanos / NANOS_PER_SECOND) as u64, (nanos % NANOS_PER_SECOND) as u32)
    }

    /// Returns this time if it can be a duration, a delay or a step.
    ///
    /// # Errors
    /// If it was made from a NaN, is negative, or is over [`LIMIT`](Self::LIMIT).
    #[inline]
    pub const fn check(self) -> Result<Self, TimeError> {
        match self.check_offset() {
            Ok(_) | Err(TimeError::TooLong) if self.0 < 0 => Err(TimeError::Negative),
            checked => checked,
        }
    }

    /// Returns this time if it can be an offset, which may be negative.
    ///
    /// # Errors
    /// If it was made from a NaN, or is further from zero than [`LIMIT`](Self::LIMIT).
    #[inline]
    pub const fn check_offset(self) -> Result<Self, TimeError> {
        if self.0 == Self::NAN.0 {
            Err(TimeError::NotANumber)
        } else if self.0.abs() > Self::LIMIT.0 {
            Err(TimeError::TooLong)
        } else {
            Ok(self)
        }
    }

    /// Narrows a wide count of ticks, saturating.
    #[inline]
    pub(crate) const fn saturating(ticks: i128) -> Self {
        if ticks > i64::MAX as i128 {
            Self::NEVER
        } else if ticks < -i64::MAX as i128 {
            Self(-i64::MAX)
        } else {
            Self(ticks as i64)
        }
    }

    const fn rounded(numerator: i128, denominator: i128) -> Self {
        Self::saturating((numerator + denominator / 2).div_euclid(denominator))
    }

    #[inline]
    const fn never_nan(self) -> Self {
        if self.0 == Self::NAN.0 { Self(-i64::MAX) } else { self }
    }
}

/// Why a time cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// It was made from a NaN.
    #[error("the time is not a number")]
    NotANumber,
    /// It is below zero.
    #[error("the time is negative")]
    Negative,
    /// It is over [`Time::LIMIT`], or would take a clock past that.
    #[error("the time is over the limit of 100 years")]
    TooLong,
}

impl From<Duration> for Time {
    /// Rounds to the nearest tick.
    fn from(duration: Duration) -> Self {
        Self::rounded(
            duration.as_nanos() as i128 * Self::TICKS_PER_SECOND as i128,
            NANOS_PER_SECOND,
        )
    }
}

impl Time {
    /// The limit that a sum has passed. Behind a branch that is never taken, saturating costs a third
    /// of what `saturating_add` does.
    #[cold]
    #[inline]
    fn overflowed(upwards: bool) -> Self {
        Self(if upwards { i64::MAX } else { i64::MIN })
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.0.checked_add(other.0).map_or_else(|| Self::overflowed(other.0 > 0), Self)
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.0.checked_sub(other.0).map_or_else(|| Self::overflowed(other.0 < 0), Self)
    }
}

impl Neg for Time {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul<i64> for Time {
    type Output = Self;

    #[inline]
    fn mul(self, count: i64) -> Self {
        if self == Self::NAN { self } else { Self(self.0.saturating_mul(count)).never_nan() }
    }
}

impl AddAssign for Time {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Time {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Time {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}

/// Writes the shortest form that parses back to the same tick.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RATES: [i64; 8] = [12, 24, 30, 60, 90, 120, 144, 240];
        let ticks_per = |rate: i64| Self::TICKS_PER_SECOND / rate;
        if self.0 % Self::TICKS_PER_SECOND == 0 {
            write!(f, "{}s", self.0 / Self::TICKS_PER_SECOND)
        } else if self.0 % TICKS_PER_MILLI == 0 {
            write!(f, "{}ms", self.0 / TICKS_PER_MILLI)
        } else if let Some(rate) = RATES.into_iter().find(|&rate| self.0 % ticks_per(rate) == 0) {
            write!(f, "{}f@{rate}", self.0 / ticks_per(rate))
        } else {
            write!(f, "{}ticks", self.0)
        }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not a time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{text:?} is not a time: write a number and its unit, like \"250ms\", \"1.5s\" or \"3f@24\""
)]
pub struct ParseTimeError {
    text: String,
}

impl FromStr for Time {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        /// Whole numbers skip floating point, which cannot hold every tick of a long time.
        fn scaled(number: &str, unit: i64) -> Option<Time> {
            let number = number.trim();
            match number.parse::<i64>() {
                Ok(whole) => Some(Time(unit) * whole),
                Err(_) => {
                    let ticks = number.parse::<f64>().ok().filter(|n| n.is_finite())? * unit as f64;
                    Some(Time(ticks.round() as i64).never_nan())
                }
            }
        }
        let parse = |text: &str| {
            if let Some((count, rate)) = text.split_once("f@") {
                let rate = rate.trim().parse().ok().filter(|&rate| rate > 0)?;
                return Some(Self::frames(count.trim().parse().ok()?, rate));
            }
            [("ticks", 1), ("ms", TICKS_PER_MILLI), ("s", Self::TICKS_PER_SECOND)]
                .into_iter()
                .find_map(|(suffix, unit)| scaled(text.strip_suffix(suffix)?, unit))
        };
        parse(text.trim()).ok_or_else(|| ParseTimeError { text: text.to_owned() })
    }
}

/// Text with a unit in formats that people read, and ticks in the others.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        } else {
            i64::deserialize(deserializer).map(Self)
        }
    }
}
