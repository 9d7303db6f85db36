//! Curves in the plane, followed at constant speed.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::error::TweenError;

/// How many chords measure one curved segment. Speed then varies by well under a percent.
pub(super) const CHORDS_PER_CURVE: usize = 256;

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
pub struct Path(pub(super) Arc<Measured>);

#[derive(Debug, PartialEq)]
pub(super) struct Measured {
    pub(super) segments: Vec<Cubic>,
    pub(super) chords_per_segment: usize,
    /// The distance along the path to the end of each chord.
    distances: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cubic(pub(super) [DVec2; 4]);

impl Cubic {
    fn point(self, t: f64) -> DVec2 {
        let [a, b, c, d] = self.0;
        let s = 1.0 - t;
        (a * s + b * (3.0 * t)) * (s * s) + (c * (3.0 * s) + d * t) * (t * t)
    }

    fn direction(self, t: f64) -> DVec2 {
        let [a, b, c, d] = self.0;
        let s = 1.0 - t;
        let tangent = (b - a) * (s * s) + (c - b) * (2.0 * s * t) + (d - c) * (t * t);
        // A control point on top of an end point leaves no tangent there.
        let nearby = || self.point((t + 1e-3).min(1.0)) - self.point((t - 1e-3).max(0.0));
        tangent.try_normalize().unwrap_or_else(|| nearby().normalize_or_zero())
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
        self.total() as f32
    }

    /// The point a share `t` of the length along. Beyond the ends, the path goes on straight.
    pub fn point(&self, t: f32) -> Vec2 {
        let (segment, parameter) = self.locate(t);
        let beyond = f64::from(t - t.clamp(0.0, 1.0)) * self.total();
        (segment.point(parameter) + segment.direction(parameter) * beyond).as_vec2()
    }

    /// The direction of travel a share `t` of the length along, in radians from the x axis.
    pub fn heading(&self, t: f32) -> f32 {
        let (segment, parameter) = self.locate(t);
        let direction = segment.direction(parameter);
        libm::atan2(direction.y, direction.x) as f32
    }

    pub(super) fn measure(segments: Vec<Cubic>, chords_per_segment: usize) -> Self {
        let mut travelled = 0.0;
        let mut distances = Vec::with_capacity(segments.len() * chords_per_segment);
        for segment in &segments {
            let point = |chord: usize| segment.point(chord as f64 / chords_per_segment as f64);
            distances.extend((0..chords_per_segment).map(|chord| {
                travelled += point(chord).distance(point(chord + 1));
                travelled
            }));
        }
        Self(Arc::new(Measured { segments, chords_per_segment, distances }))
    }

    fn total(&self) -> f64 {
        self.0.distances.last().copied().unwrap_or_default()
    }

    fn locate(&self, t: f32) -> (Cubic, f64) {
        let Measured { segments, chords_per_segment, distances } = &*self.0;
        let wanted = f64::from(t.clamp(0.0, 1.0)) * self.total();
        // Chords of no length, from repeated points, have no direction, so they are passed over.
        let chord =
            distances.partition_point(|&end| end < wanted || end == 0.0).min(distances.len() - 1);
        let start = chord.checked_sub(1).map_or(0.0, |before| distances[before]);
        let share = if distances[chord] > start {
            (wanted - start) / (distances[chord] - start)
        } else {
            0.0
        };
        let parameter = ((chord % chords_per_segment) as f64 + share) / *chords_per_segment as f64;
        (segments[chord / chords_per_segment], parameter)
    }
}

fn checked(points: &[Vec2]) -> Result<Vec<DVec2>, TweenError> {
    let valid = points.len() >= 2 && points.iter().all(|point| point.is_finite());
    valid.then(|| points.iter().map(|point| point.as_dvec2()).collect()).ok_or(TweenError::Path)
}
