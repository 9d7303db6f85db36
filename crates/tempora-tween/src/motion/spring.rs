//! Damped springs, in closed form.

use std::f64::consts::TAU;

use glam::DVec4;
use tempora_core::{Time, secs};

use crate::error::TweenError;

/// How a spring with a mass of 1 moves.
///
/// Its position is a formula in time, so it cannot blow up, and the size of the steps does not
/// matter. It completes, exactly on its goal, once a hundred-thousandth of the motion is left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    stiffness: f64,
    damping: f64,
}

impl Spring {
    /// Solves (1 + x)e⁻ˣ = 10⁻⁵. That envelope is a critically damped spring's, and bounds the rest.
    const SETTLING_DECAYS: f64 = 14.24;
    /// Closer to critical damping than this, the other two formulas divide nothing by nothing.
    const NEARLY_CRITICAL: f64 = 1e-10;

    /// A spring from its physics. Damping of `2 * stiffness.sqrt()` is the least with no overshoot.
    ///
    /// # Errors
    /// Unless both are finite and above zero, and it settles within [`Time::LIMIT`].
    pub fn new(stiffness: f64, damping: f64) -> Result<Self, TweenError> {
        let spring = Self { stiffness, damping };
        let positive = [stiffness, damping * damping].iter().all(|n| n.is_finite())
            && stiffness > 0.0
            && damping > 0.0;
        if positive && spring.settling_time().check().is_ok() {
            Ok(spring)
        } else {
            Err(TweenError::Spring)
        }
    }

    /// A spring from how it looks: about how long it takes, and a bounce between -1 and 1.
    ///
    /// At 0 it does not overshoot, towards 1 it rings on, and below 0 it is sluggish.
    ///
    /// # Errors
    /// Unless `duration` is above zero and `bounce` is strictly between -1 and 1.
    pub fn with_bounce(duration: Time, bounce: f64) -> Result<Self, TweenError> {
        let frequency = TAU / duration.check().map_err(|_| TweenError::Spring)?.as_secs();
        let ratio = if bounce >= 0.0 { 1.0 - bounce } else { 1.0 / (1.0 + bounce) };
        Self::new(frequency * frequency, 2.0 * ratio * frequency)
    }

    /// The force per unit of distance from the goal.
    pub const fn stiffness(self) -> f64 {
        self.stiffness
    }

    /// The force per unit of velocity.
    pub const fn damping(self) -> f64 {
        self.damping
    }

    /// How long a tween with this spring lasts.
    pub fn settling_time(self) -> Time {
        let (decay, spread) = self.roots();
        let slowest = if spread > 0.0 { self.stiffness / (decay + spread.sqrt()) } else { decay };
        secs(Self::SETTLING_DECAYS / slowest)
    }

    /// The displacement from the goal and the velocity, `seconds` after having these.
    pub(crate) fn advance(
        self,
        displacement: DVec4,
        velocity: DVec4,
        seconds: f64,
    ) -> (DVec4, DVec4) {
        let (decay, spread) = self.roots();
        let rate = spread.abs().sqrt();
        // The two solutions: one that starts at 1 with no slope of its own, and one at 0 with slope 1.
        let (even, odd) = if spread.abs() < Self::NEARLY_CRITICAL * self.stiffness {
            let envelope = libm::exp(-decay * seconds);
            (envelope, envelope * seconds)
        } else if spread < 0.0 {
            let envelope = libm::exp(-decay * seconds);
            let (sin, cos) = libm::sincos(rate * seconds);
            (envelope * cos, envelope * sin / rate)
        } else {
            let slow = libm::exp(-self.stiffness / (decay + rate) * seconds);
            let fast = libm::exp(-(decay + rate) * seconds);
            ((slow + fast) / 2.0, (slow - fast) / (2.0 * rate))
        };
        (
            displacement * (even + decay * odd) + velocity * odd,
            velocity * (even - decay * odd) - displacement * (self.stiffness * odd),
        )
    }

    /// The motion's exponents are `-decay ± spread.sqrt()`.
    fn roots(self) -> (f64, f64) {
        let decay = self.damping / 2.0;
        (decay, decay * decay - self.stiffness)
    }
}
