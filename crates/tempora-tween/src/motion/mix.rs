//! The kernels that find a value between two others: lines, colours, rotations and 64-bit numbers.
//!
//! The parameters of each begin with the words of both values. All give exactly those at their ends.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use tempora_core::internal::{color_coordinates, encode_with, oklab_to_light};
use tempora_core::math::{lerp, sin_turns};
use tempora_core::{Color, ColorSpace};

use super::Kernel;
use super::columns::{Column, InUse, Params, Value, float, wide};
use super::math::power;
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

    /// `from`, moved by whole turns so that a straight run to `to` goes this way round.
    #[inline(always)]
    pub(super) fn start(self, from: f64, to: f64) -> f64 {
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
    /// The kernel that runs between two values.
    #[inline(always)]
    pub(crate) fn kernel(self) -> Kernel {
        match self.kind {
            ValueKind::F64 | ValueKind::Integer => Kernel::Wide,
            ValueKind::Quat => Kernel::Rotation,
            _ if self.space == ColorSpace::Srgb => Kernel::Line,
            _ => Kernel::Color,
        }
    }

    /// `from`, moved by whole turns so that a straight run to `to` goes the chosen way round.
    #[inline(always)]
    pub(super) fn start(self, from: Raw, to: Raw) -> Raw {
        if self.turn == Turn::Plain { from } else { self.turned_start(from, to) }
    }

    fn turned_start(self, from: Raw, to: Raw) -> Raw {
        let mut start = self.kind.widen(from);
        start.x = self.turn.start(start.x, self.kind.widen(to).x);
        self.kind.narrow(start)
    }

    /// Adds what its [`kernel`](Self::kernel) needs to run between two values.
    #[inline]
    pub(super) fn prepare(self, from: Raw, to: Raw, params: &mut Params) {
        params.push_value(self.kind, from);
        params.push_value(self.kind, to);
        match self.kernel() {
            Kernel::Color => prepare_color(self.space, [from, to], params),
            Kernel::Rotation => prepare_rotation(from, to, params),
            _ => {}
        }
    }
}

fn prepare_color(space: ColorSpace, ends: [Raw; 2], params: &mut Params) {
    for end in ends {
        let coordinates = color_coordinates(Color::from_array(end.floats()), space);
        coordinates[..3].iter().for_each(|&coordinate| params.push_float(coordinate));
    }
}

fn prepare_rotation(from: Raw, to: Raw, params: &mut Params) {
    /// Below this the arc is straight to the last bit, and at zero its sine cannot be divided by.
    const LEAST_ANGLE: f64 = 1e-4;
    let cosine = from.rotation().dot(to.rotation());
    let turns = (libm::acos(cosine.abs().min(1.0)).max(LEAST_ANGLE) / TAU) as f32;
    params.push_float(turns);
    // A quaternion and its negative are one rotation. The sign picks the shorter arc.
    params.push_float(sin_turns(turns).recip().copysign(cosine as f32));
}

/// Mixes each of `width` floats.
#[inline(always)]
pub(super) fn line<const N: usize>(
    lanes: InUse<N>,
    width: usize,
    t: &[f32; N],
    params: &[Column<N>],
    value: &mut Value<N>,
) {
    let (from, to) = params[..2 * width].split_at(width);
    for ((from, to), axis) in from.iter().zip(to).zip(value) {
        for lane in lanes {
            let (from, to, t) = (float(from, lane), float(to, lane), t[lane]);
            // This is `lerp`, but exact at its ends even if the distance is not finite.
            let (base, share) = if t < 0.5 { (from, t) } else { (to, t - 1.0) };
            axis[lane] = (if share == 0.0 { base } else { base + (to - from) * share }).to_bits();
        }
    }
}

/// Mixes the coordinates of two colours, and turns the result back into sRGB.
#[inline(always)]
pub(super) fn color<const N: usize>(
    lanes: InUse<N>,
    space: ColorSpace,
    t: &[f32; N],
    params: &[Column<N>],
    value: &mut Value<N>,
) {
    let (ends, coordinates) = params[..14].split_at(8);
    let mut light = [[0.0; N]; 3];
    for (axis, light) in light.iter_mut().enumerate() {
        for lane in lanes {
            let (from, to) = (float(&coordinates[axis], lane), float(&coordinates[3 + axis], lane));
            light[lane] = lerp(from, to, t[lane]);
        }
    }
    if space == ColorSpace::Oklab {
        let [red, green, blue] = &mut light;
        for lane in lanes {
            let channels = oklab_to_light([red[lane], green[lane], blue[lane]]);
            [red[lane], green[lane], blue[lane]] = channels;
        }
    }
    for (axis, light) in light.iter().enumerate() {
        for lane in lanes {
            let (from, to) = (float(&ends[axis], lane), float(&ends[4 + axis], lane));
            let channel = encode_with(light[lane], power);
            value[axis][lane] = pin_ends(t[lane], from, to, channel).to_bits();
        }
    }
    for lane in lanes {
        value[3][lane] = lerp(float(&ends[3], lane), float(&ends[7], lane), t[lane]).to_bits();
    }
}

/// Follows the shorter arc between two quaternions.
#[inline(always)]
pub(super) fn rotation<const N: usize>(
    lanes: InUse<N>,
    t: &[f32; N],
    params: &[Column<N>],
    value: &mut Value<N>,
) {
    let params = &params[..10];
    let (mut from_weight, mut to_weight) = ([0.0; N], [0.0; N]);
    for lane in lanes {
        let (turns, scale) = (float(&params[8], lane), float(&params[9], lane));
        from_weight[lane] = sin_turns(turns * (1.0 - t[lane])) * scale.abs();
        to_weight[lane] = sin_turns(turns * t[lane]) * scale;
    }
    for (axis, value) in value.iter_mut().enumerate() {
        for lane in lanes {
            let (from, to) = (float(&params[axis], lane), float(&params[4 + axis], lane));
            let mixed = from * from_weight[lane] + to * to_weight[lane];
            value[lane] = pin_ends(t[lane], from, to, mixed).to_bits();
        }
    }
}

/// Mixes an `f64` or an integer, in double precision.
#[inline(always)]
pub(super) fn wide_line<const N: usize>(
    lanes: InUse<N>,
    kind: ValueKind,
    t: &[f64; N],
    params: &[Column<N>],
    value: &mut Value<N>,
) {
    let params = &params[..4];
    for lane in lanes {
        let (from, to, t) = (wide(params, lane), wide(&params[2..], lane), t[lane]);
        let distance = to - from;
        let moved =
            if kind == ValueKind::Integer { whole_steps(distance, t) } else { distance * t };
        let bits = pin_ends(t, from, to, from + moved).to_bits();
        value[0][lane] = bits as u32;
        value[1][lane] = (bits >> 32) as u32;
    }
}

/// `mixed`, or exactly an end.
#[inline(always)]
fn pin_ends<T: PartialEq + From<u8>>(t: T, from: T, to: T, mixed: T) -> T {
    let mixed = if t == T::from(0) { from } else { mixed };
    if t == T::from(1) { to } else { mixed }
}

/// The whole part of `distance * t`, allowing for `t` being a rounded quotient.
///
/// Without that, a value that should change exactly on a boundary could be one step late.
#[inline(always)]
fn whole_steps(distance: f64, t: f64) -> f64 {
    let came_from_f32 = f64::from(t as f32) == t;
    let rounding = if came_from_f32 { f64::from(f32::EPSILON) } else { 4.0 * f64::EPSILON };
    let steps = distance * t;
    let nearest = steps.round_ties_even();
    let on_boundary = ((steps - nearest).abs() <= rounding * steps.abs()) & (nearest != distance);
    if on_boundary { nearest } else { steps.trunc() }
}
