//! Finding the value between two others.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use tempora_core::math::lerp;
use tempora_core::{Color, ColorSpace};

use crate::field::{Raw, ValueKind};

/// Which way round an angle goes. With y pointing down, angles grow clockwise.
///
/// The start is moved by whole turns, so that the tween ends exactly on the value given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Turn {
    /// As a plain number, however many turns that is.
    #[default]
    Plain,
    /// The shorter way.
    Shortest,
    /// Growing, by less than a turn.
    Clockwise,
    /// Shrinking, by less than a turn.
    Anticlockwise,
}

impl Turn {
    /// Angles that are whole turns apart in intent differ by about this much as `f32`s.
    const ROUNDING: f64 = 1e-6;

    fn start(self, from: f64, to: f64) -> f64 {
        let turns = match self {
            Self::Plain => 0.0,
            Self::Shortest => ((to - from + PI) / TAU).floor(),
            Self::Clockwise => ((to - from) / TAU + Self::ROUNDING).floor(),
            Self::Anticlockwise => ((to - from) / TAU - Self::ROUNDING).ceil(),
        };
        from + turns * TAU
    }
}

/// How the values of one field are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mixer {
    pub(crate) kind: ValueKind,
    pub(crate) turn: Turn,
    pub(crate) space: ColorSpace,
}

impl Mixer {
    /// Whether mixing is [`lerp`] of each float, which is what SIMD lanes do.
    #[inline]
    pub(crate) fn is_lerp(self) -> bool {
        !self.kind.is_wide() && self.kind != ValueKind::Quat && self.space == ColorSpace::Srgb
    }

    /// `from`, moved by whole turns so that a straight run to `to` goes the chosen way round.
    #[inline]
    pub(crate) fn start(self, from: Raw, to: Raw) -> Raw {
        if self.turn == Turn::Plain {
            return from;
        }
        let mut start = self.kind.widen(from);
        start.x = self.turn.start(start.x, self.kind.widen(to).x);
        self.kind.narrow(start)
    }

    /// The value a share `t` of the way. Exactly `from` at 0 and `to` at 1.
    #[inline]
    pub(crate) fn mix(self, from: Raw, to: Raw, t: f64) -> Raw {
        // Even a lerp misses its end if the distance is not finite.
        if t == 0.0 || t == 1.0 {
            return if t == 0.0 { from } else { to };
        }
        let (a, b) = (from.floats(), to.floats());
        if self.is_lerp() {
            return Raw::from_floats(&[0, 1, 2, 3].map(|axis| lerp(a[axis], b[axis], t as f32)));
        }
        match self.kind {
            ValueKind::Quat => Raw::from_rotation(from.rotation().slerp(to.rotation(), t)),
            ValueKind::F64 => Raw::from_wide(from.wide() + (to.wide() - from.wide()) * t),
            ValueKind::Integer => {
                Raw::from_wide(from.wide() + whole_steps(to.wide() - from.wide(), t))
            }
            _ => Raw::from_floats(
                &Color::from_array(a).mix(Color::from_array(b), t as f32, self.space).to_array(),
            ),
        }
    }
}

/// The whole part of `distance * t`, allowing for `t` being a rounded quotient.
///
/// Without that, a value that should change exactly on a boundary could be one step late.
fn whole_steps(distance: f64, t: f64) -> f64 {
    let came_from_f32 = f64::from(t as f32) == t;
    let rounding = if came_from_f32 { f64::from(f32::EPSILON) } else { f64::EPSILON };
    let steps = distance * t;
    let nearest = steps.round();
    let on_boundary = (steps - nearest).abs() <= rounding * steps.abs() && nearest != distance;
    if on_boundary { nearest } else { steps.trunc() }
}
