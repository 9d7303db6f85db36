//! Damped springs: their description here, and their closed form in `kernel`.

pub(super) mod kernel;

use std::f64::consts::TAU;

pub(crate) use kernel::SpringMotion;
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
        secs(Self::SETTLING_DECAYS / self.rates().decay)
    }

    /// How its motion dies away and swings, per second.
    #[inline]
    fn rates(self) -> Rates {
        // The motion's exponents are `-mean ± spread.sqrt()`.
        let mean = self.damping / 2.0;
        let spread = mean * mean - self.stiffness;
        let rate = spread.abs().sqrt();
        // This form of `mean - rate` does not cancel when the damping is heavy.
        let decay = if spread > 0.0 { self.stiffness / (mean + rate) } else { mean };
        Rates { decay, rate, swings: spread < 0.0 }
    }
}

struct Rates {
    /// The slower of the two rates at which the motion dies away.
    decay: f64,
    /// The angular frequency if it swings, or else half the gap to the faster decay.
    rate: f64,
    /// Whether it is under-damped.
    swings: bool,
}
