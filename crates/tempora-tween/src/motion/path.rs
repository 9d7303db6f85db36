//! Curves in the plane, followed at constant speed.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::math::{atan2, whole_part};
use crate::error::TweenError;

/// How many chords measure one curve. Speed then varies by well under a percent.
pub(crate) const CHORDS_PER_CURVE: usize = 256;

/// A curve for [`Tween::along`](crate::Tween::along). Cheap to clone.
///
/// ```
/// use glam::vec2;
/// use tempora_tween::Path;
///
/// let corner = Path::polyline(&[vec2(0.0, 0.0), vec2(30.0, 0.0), vec2(30.0, 10.0)])?;
/// assert_eq!((corner.length(), corner.point(0.5)), (40.0, vec2(20.0, 0.0)));
/// # Ok::<(), tempora_tween::TweenError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path(pub(crate) Arc<Measured>);

#[derive(Debug, PartialEq)]
pub(crate) struct Measured {
    pub(crate) curves: Vec<Cubic>,
    /// A power of two.
    pub(crate) chords_per_curve: usize,
    /// One over that.
    chord_share: f32,
    /// Each curve's coefficients, from the constant to the cube.
    polynomials: Vec<[DVec2; 4]>,
    length: f64,
    /// The share of the length at the start of each chord, and then 1.
    shares: Vec<f32>,
    /// For evenly spaced shares of the length, the first chord that reaches each. With these,
    /// finding a chord takes a step or two and not a search.
    milestones: Vec<u32>,
    /// The number of intervals between those: a power of two, so that scaling a share is exact.
    intervals: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cubic(pub(crate) [DVec2; 4]);

impl Cubic {
    fn polynomial(&self) -> [DVec2; 4] {
        let [a, b, c, d] = self.0;
        [a, 3.0 * (b - a), 3.0 * ((c - b) - (b - a)), (d - a) - 3.0 * (c - b)]
    }

    /// Unlike the polynomial, this is exact at both ends.
    fn point(&self, t: f64) -> DVec2 {
        let [a, b, c, d] = self.0;
        let s = 1.0 - t;
        (a * s + b * (3.0 * t)) * (s * s) + (c * (3.0 * s) + d * t) * (t * t)
    }

    /// The direction at `t`, of no particular length.
    fn tangent(&self, t: f64) -> DVec2 {
        let [a, b, c, d] = self.0;
        let s = 1.0 - t;
        let tangent = (b - a) * (s * s) + (c - b) * (2.0 * s * t) + (d - c) * (t * t);
        if tangent == DVec2::ZERO { self.chord_around(t) } else { tangent }
    }

    /// A control point on top of an end point leaves no tangent there.
    fn chord_around(&self, t: f64) -> DVec2 {
        self.point((t + 1e-3).min(1.0)) - self.point((t - 1e-3).max(0.0))
    }
}

impl Path {
    /// Straight lines through `points`.
    ///
    /// # Errors
    /// If there are fewer than two points, or one is not finite.
    pub fn polyline(points: &[Vec2]) -> Result<Self, TweenError> {
        let line = |ends: &[DVec2]| {
            let third = (ends[1] - ends[0]) / 3.0;
            Cubic([ends[0], ends[0] + third, ends[1] - third, ends[1]])
        };
        Ok(Self::measure(checked(points)?.windows(2).map(line).collect(), 1))
    }

    /// Cubic Bézier curves: a start, then two control points and an end for each.
    ///
    /// # Errors
    /// If the number of points is not 4, 7, 10 and so on, or one is not finite.
    pub fn bezier(points: &[Vec2]) -> Result<Self, TweenError> {
        if points.len() % 3 != 1 {
            return Err(TweenError::Path);
        }
        let curve = |p: &[DVec2]| Cubic([p[0], p[1], p[2], p[3]]);
        Ok(Self::measure(
            checked(points)?.windows(4).step_by(3).map(curve).collect(),
            CHORDS_PER_CURVE,
        ))
    }

    /// A smooth Catmull-Rom curve through `points`. If the last is the first, it closes smoothly.
    ///
    /// # Errors
    /// If there are fewer than two points, or one is not finite.
    pub fn catmull_rom(points: &[Vec2]) -> Result<Self, TweenError> {
        let points = checked(points)?;
        let last = points.len() - 1;
        let (before, after) = if points[0] == points[last] {
            (points[last - 1], points[1])
        } else {
            (2.0 * points[0] - points[1], 2.0 * points[last] - points[last - 1])
        };
        let padded = [&[before], points.as_slice(), &[after]].concat();
        let curve = |p: &[DVec2]| {
            Cubic([p[1], p[1] + (p[2] - p[0]) / 6.0, p[2] - (p[3] - p[1]) / 6.0, p[2]])
        };
        Ok(Self::measure(padded.windows(4).map(curve).collect(), CHORDS_PER_CURVE))
    }

    /// The distance from one end to the other.
    pub fn length(&self) -> f32 {
        self.0.length as f32
    }

    /// The point a share `t` of the length along. Beyond the ends, the path goes on straight.
    #[inline(always)]
    pub fn point(&self, t: f32) -> Vec2 {
        if !(t > 0.0 && t < 1.0) {
            return self.point_outside(t);
        }
        let (curve, parameter) = self.locate(t);
        let [a, b, c, d] = self.0.polynomials[curve];
        (a + (b + (c + d * parameter) * parameter) * parameter).as_vec2()
    }

    /// The direction of travel a share `t` of the length along, in radians from the x axis.
    pub fn heading(&self, t: f32) -> f32 {
        let tangent = self.tangent(t);
        atan2(tangent.y, tangent.x)
    }

    /// The direction of travel, of no particular length.
    #[inline(always)]
    pub(super) fn tangent(&self, t: f32) -> DVec2 {
        if t > 0.0 && t < 1.0 {
            let (curve, parameter) = self.locate(t);
            let [_, b, c, d] = self.0.polynomials[curve];
            if parameter < 1.0 {
                return b + (c + c + d * (3.0 * parameter)) * parameter;
            }
        }
        self.tangent_at_end(t)
    }

    /// The point at an end of the path, or beyond it.
    #[inline(never)]
    fn point_outside(&self, t: f32) -> Vec2 {
        let end = if t > 0.0 { self.0.curves.last().map(|last| last.0[3]) } else { None };
        let end = end.unwrap_or(self.0.curves[0].0[0]);
        let beyond = f64::from(t - t.clamp(0.0, 1.0)) * self.0.length;
        (end + self.tangent_at_end(t).normalize_or_zero() * beyond).as_vec2()
    }

    /// The direction at the end of a curve, where its tangent may vanish.
    #[inline(never)]
    fn tangent_at_end(&self, t: f32) -> DVec2 {
        let (curve, parameter) = self.locate(if t > 0.0 { t.min(1.0) } else { 0.0 });
        self.0.curves[curve].tangent(parameter)
    }

    pub(crate) fn measure(curves: Vec<Cubic>, chords_per_curve: usize) -> Self {
        let mut travelled = 0.0;
        let mut distances = vec![travelled];
        for curve in &curves {
            let point = |chord: usize| curve.point(chord as f64 / chords_per_curve as f64);
            distances.extend((0..chords_per_curve).map(|chord| {
                travelled += point(chord).distance(point(chord + 1));
                travelled
            }));
        }
        let share =
            |distance: &f64| if travelled > 0.0 { (distance / travelled) as f32 } else { 1.0 };
        let shares = Vec::from_iter(distances.iter().map(share));
        let intervals = shares.len().next_power_of_two();
        let (ends, mut chord) = (&shares[1..], 0);
        let milestones = Vec::from_iter((0..=intervals).map(|milestone| {
            let wanted = (milestone as f64 / intervals as f64) as f32;
            // Chords of no length, from repeated points, have no direction, so they are passed over.
            while chord + 1 < ends.len() && (ends[chord] < wanted || ends[chord] == 0.0) {
                chord += 1;
            }
            chord as u32
        }));
        Self(Arc::new(Measured {
            polynomials: curves.iter().map(Cubic::polynomial).collect(),
            curves,
            chords_per_curve,
            chord_share: 1.0 / chords_per_curve as f32,
            length: travelled,
            shares,
            milestones,
            intervals: intervals as f32,
        }))
    }

    /// The curve that lies a `share` of the length along, from 0 to 1, and its parameter there.
    #[inline(always)]
    fn locate(&self, share: f32) -> (usize, f64) {
        let Measured { chords_per_curve, chord_share, shares, milestones, intervals, .. } =
            &*self.0;
        let mut chord = milestones[whole_part((share * intervals).into()) as usize] as usize;
        // The first step is as likely as not, so it is taken without a branch.
        chord += usize::from(shares[chord + 1] < share);
        while shares[chord + 1] < share {
            chord += 1;
        }
        let (start, end) = (shares[chord], shares[chord + 1]);
        let within = if end > start { (share - start) / (end - start) } else { 0.0 };
        let parameter = ((chord & (chords_per_curve - 1)) as i32 as f32 + within) * chord_share;
        (chord >> chords_per_curve.trailing_zeros(), parameter.into())
    }
}

fn checked(points: &[Vec2]) -> Result<Vec<DVec2>, TweenError> {
    let valid = points.len() >= 2 && points.iter().all(|point| point.is_finite());
    valid.then(|| points.iter().map(|point| point.as_dvec2()).collect()).ok_or(TweenError::Path)
}
