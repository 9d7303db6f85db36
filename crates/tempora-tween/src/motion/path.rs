//! Curves in the plane, followed at constant speed.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use prefetch_index::prefetch_index;

use super::math::atan2;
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

/// A point of a path, as one of its chords and the share of the way along that.
#[derive(Clone, Copy)]
pub(super) struct Place {
    chord: u32,
    within: f32,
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
    pub fn point(&self, t: f32) -> Vec2 {
        self.point_at(t, self.locate(t))
    }

    /// The direction of travel a share `t` of the length along, in radians from the x axis.
    pub fn heading(&self, t: f32) -> f32 {
        let tangent = self.tangent_at(t, self.locate(t));
        atan2(tangent.y, tangent.x)
    }

    /// [`point`](Self::point), given the `place` of `t`.
    #[inline(always)]
    pub(super) fn point_at(&self, t: f32, place: Place) -> Vec2 {
        if !(t > 0.0 && t < 1.0) {
            return self.point_outside(t, place);
        }
        let (curve, parameter) = self.curve_at(place);
        let [a, b, c, d] = self.0.polynomials[curve];
        (a + (b + (c + d * parameter) * parameter) * parameter).as_vec2()
    }

    /// The direction of travel, of no particular length, given the `place` of `t`.
    #[inline(always)]
    pub(super) fn tangent_at(&self, t: f32, place: Place) -> DVec2 {
        let (curve, parameter) = self.curve_at(place);
        if !(t > 0.0 && t < 1.0 && parameter < 1.0) {
            return self.0.curves[curve].tangent(parameter);
        }
        let [_, b, c, d] = self.0.polynomials[curve];
        b + (c + c + d * (3.0 * parameter)) * parameter
    }

    /// The point at an end of the path, or beyond it.
    #[inline(never)]
    fn point_outside(&self, t: f32, place: Place) -> Vec2 {
        let end = if t > 0.0 { self.0.curves.last().map(|last| last.0[3]) } else { None };
        let end = end.unwrap_or(self.0.curves[0].0[0]);
        let beyond = f64::from(t - t.clamp(0.0, 1.0)) * self.0.length;
        (end + self.tangent_at(t, place).normalize_or_zero() * beyond).as_vec2()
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

    fn locate(&self, t: f32) -> Place {
        Self::locate_each(|| [self].into_iter(), &[t])[0]
    }

    /// The place of each of `t` on its own of `paths`, or at the nearer end.
    ///
    /// A lane's look-ups wait for each other, so each has a loop of its own, in which those of many
    /// lanes overlap.
    #[inline(always)]
    pub(super) fn locate_each<'a, const N: usize, I: Iterator<Item = &'a Self>>(
        paths: impl Fn() -> I,
        t: &[f32; N],
    ) -> [Place; N] {
        let wanted = t.map(|t| if t > 0.0 { t.min(1.0) } else { 0.0 });
        let (mut chords, mut starts, mut ends) = ([0; N], [0.0; N], [0.0; N]);
        for (lane, Self(path)) in (0..N).zip(paths()) {
            chords[lane] = path.milestones[(wanted[lane] * path.intervals) as u32 as usize];
            prefetch_index(&path.shares, chords[lane] as usize + 1);
        }
        for (lane, Self(path)) in (0..N).zip(paths()) {
            let (shares, mut chord) = (&path.shares[..], chords[lane] as usize);
            // The first two steps are as likely as not, so they are taken without a branch.
            chord += usize::from(shares[chord + 1] < wanted[lane]);
            chord += usize::from(shares[chord + 1] < wanted[lane]);
            while shares[chord + 1] < wanted[lane] {
                chord += 1;
            }
            chords[lane] = chord as u32;
            starts[lane] = shares[chord];
            ends[lane] = shares[chord + 1];
        }
        std::array::from_fn(|lane| {
            let (start, end) = (starts[lane], ends[lane]);
            let within = if end > start { (wanted[lane] - start) / (end - start) } else { 0.0 };
            Place { chord: chords[lane], within }
        })
    }

    /// The curve that `place` is on, and its parameter there.
    #[inline(always)]
    fn curve_at(&self, Place { chord, within }: Place) -> (usize, f64) {
        let Measured { chords_per_curve, chord_share, .. } = *self.0;
        let chord = chord as usize;
        let parameter = ((chord & (chords_per_curve - 1)) as i32 as f32 + within) * chord_share;
        (chord >> chords_per_curve.trailing_zeros(), parameter.into())
    }
}

fn checked(points: &[Vec2]) -> Result<Vec<DVec2>, TweenError> {
    let valid = points.len() >= 2 && points.iter().all(|point| point.is_finite());
    valid.then(|| points.iter().map(|point| point.as_dvec2()).collect()).ok_or(TweenError::Path)
}
