//! Turning uneven frames into even steps.

use std::ops::{Add, Sub};
use std::time::Duration;

const DEFAULT_MAX_STEPS: u32 = 8;

/// The interpolation factor is a multiple of one over this, which an `f32` holds exactly.
const ALPHA_SCALE: u32 = 1 << f32::MANTISSA_DIGITS;

/// Why a [`FixedSteps`] could not be made or advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// The step length or the rate is zero or negative.
    #[error("a fixed step needs a length and a rate above zero")]
    NotPositive,
    /// The elapsed time is negative.
    #[error("time cannot advance by a negative amount")]
    Backwards,
}

/// Counts how many fixed steps are due as frames of any length go by.
///
/// `T` is any whole-number time whose default is zero: [`Duration`], integer ticks, or Tempora's
/// `Time`. Nothing is rounded, so 60 steps a second is exact even in nanoseconds.
///
/// ```
/// use std::time::Duration;
/// use tempora_schedule::FixedSteps;
///
/// let mut steps = FixedSteps::per_second(60)?;
/// assert_eq!(steps.advance(Duration::from_millis(25))?, 1);
/// assert_eq!(steps.alpha(), 0.5);
/// assert_eq!(steps.advance(Duration::from_millis(25))?, 2);
/// assert_eq!(steps.alpha(), 0.0);
/// # Ok::<(), tempora_schedule::StepError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedSteps<T = Duration> {
    period: T,
    steps_per_period: u32,
    max_steps: u32,
    /// The part of a step that has gone by, as a fraction of `period`.
    progress: T,
    dropped: u64,
}

impl FixedSteps {
    /// Exactly `steps` steps each second.
    ///
    /// # Errors
    ///
    /// If `steps` is zero.
    pub fn per_second(steps: u32) -> Result<Self, StepError> {
        Self::with_rate(steps, Duration::from_secs(1))
    }
}

impl<T: Copy + Ord + Default + Add<Output = T> + Sub<Output = T>> FixedSteps<T> {
    /// One step each `step`.
    ///
    /// # Errors
    ///
    /// If `step` is not above zero.
    pub fn new(step: T) -> Result<Self, StepError> {
        Self::with_rate(1, step)
    }

    /// Exactly `steps` steps in each `period`, which need not divide evenly.
    ///
    /// # Errors
    ///
    /// If either is not above zero.
    pub fn with_rate(steps: u32, period: T) -> Result<Self, StepError> {
        let zero = T::default();
        if steps == 0 || period <= zero {
            return Err(StepError::NotPositive);
        }
        let max_steps = DEFAULT_MAX_STEPS;
        Ok(Self { period, steps_per_period: steps, max_steps, progress: zero, dropped: 0 })
    }

    /// Caps the steps of one [`advance`](Self::advance), so that a slow frame cannot cause slower
    /// ones. The default is 8. Steps over the cap are dropped, not owed.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Lets `elapsed` go by, and returns how many steps to run now.
    ///
    /// # Errors
    ///
    /// If `elapsed` is negative. Nothing changes then.
    pub fn advance(&mut self, elapsed: T) -> Result<u32, StepError> {
        if elapsed < T::default() {
            return Err(StepError::Backwards);
        }
        let (periods, rest) = Self::divide(elapsed, self.period);
        let (steps, progress) = self.multiply(rest, self.steps_per_period);
        let (carry, progress) = self.sum(self.progress, progress);
        let due = periods
            .saturating_mul(self.steps_per_period.into())
            .saturating_add(u64::from(steps) + u64::from(carry));
        let run = u32::try_from(due).unwrap_or(u32::MAX).min(self.max_steps);
        self.progress = progress;
        self.dropped = self.dropped.saturating_add(due - u64::from(run));
        Ok(run)
    }

    /// How far time has gone into the next step, from 0 up to but not including 1.
    ///
    /// Draw this far from the state before the last step towards the state after it.
    pub fn alpha(&self) -> f32 {
        self.multiply(self.progress, ALPHA_SCALE).0 as f32 / ALPHA_SCALE as f32
    }

    /// How many steps the cap has dropped so far.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    // These three use only addition and subtraction, and never exceed their largest operand, so
    // they suit any time type and cannot overflow it.

    /// `a + b`, each below the period, as whole periods and a rest.
    fn sum(&self, a: T, b: T) -> (u32, T) {
        let room = self.period - a;
        if b >= room { (1, b - room) } else { (0, a + b) }
    }

    /// `time * factor`, for a time below the period, as whole periods and a rest.
    fn multiply(&self, time: T, factor: u32) -> (u32, T) {
        let bits = (0..u32::BITS - factor.leading_zeros()).rev();
        bits.fold((0, T::default()), |(periods, rest), bit| {
            let addend = if factor >> bit & 1 == 1 { time } else { T::default() };
            let (from_doubling, rest) = self.sum(rest, rest);
            let (from_adding, rest) = self.sum(rest, addend);
            (2 * periods + from_doubling + from_adding, rest)
        })
    }

    /// The saturating quotient and the remainder, by binary long division.
    fn divide(time: T, unit: T) -> (u64, T) {
        if time < unit {
            return (0, time);
        }
        let (pairs, rest) =
            if time - unit < unit { (0, time) } else { Self::divide(time, unit + unit) };
        let units = pairs.saturating_mul(2);
        if rest < unit { (units, rest) } else { (units.saturating_add(1), rest - unit) }
    }
}
