//! Adds points to a tween's path, and removes them, so that it stays one that can be played.

use glam::{Vec2, vec2};
use tempora::Path;
use tempora::assets::document::PathDoc;

/// How a path's points are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Joins {
    Straight,
    Smooth,
    /// Two control points lie between each two that it goes through.
    Bezier,
}

/// A path, in a form that can be changed.
#[derive(Clone, PartialEq)]
pub(crate) struct Curve {
    pub(crate) joins: Joins,
    pub(crate) points: Vec<Vec2>,
}

impl Curve {
    pub(crate) fn of(path: &PathDoc) -> Option<Self> {
        let (joins, points) = match path {
            PathDoc::Polyline(points) => (Joins::Straight, points),
            PathDoc::CatmullRom(points) => (Joins::Smooth, points),
            PathDoc::Bezier(points) => (Joins::Bezier, points),
            _ => return None,
        };
        Some(Self { joins, points: points.clone() })
    }

    pub(crate) fn into_doc(self) -> PathDoc {
        match self.joins {
            Joins::Straight => PathDoc::Polyline(self.points),
            Joins::Smooth => PathDoc::CatmullRom(self.points),
            Joins::Bezier => PathDoc::Bezier(self.points),
        }
    }

    /// What the runtime moves along.
    pub(crate) fn path(&self) -> Option<Path> {
        let make = match self.joins {
            Joins::Straight => Path::polyline,
            Joins::Smooth => Path::catmull_rom,
            Joins::Bezier => Path::bezier,
        };
        make(&self.points).ok()
    }

    /// The point that a control point belongs to. `None` for one that the path goes through.
    pub(crate) fn owner(&self, point: usize) -> Option<usize> {
        let owner = (point + 1) / 3 * 3;
        (self.joins == Joins::Bezier && owner != point && owner < self.points.len())
            .then_some(owner)
    }

    /// Moves a point, and its control points with it.
    pub(crate) fn move_point(&mut self, point: usize, to: Vec2) {
        let Some(change) = self.points.get(point).map(|&from| to - from) else { return };
        for index in point.saturating_sub(1)..self.points.len().min(point + 2) {
            if index == point || self.owner(index) == Some(point) {
                self.points[index] += change;
            }
        }
    }

    /// Joins the points that it goes through in another way.
    pub(crate) fn set_joins(&mut self, joins: Joins) {
        let stops: Vec<_> = self.points.iter().copied().step_by(self.stride()).collect();
        *self = Self { joins, points: Vec::new() };
        stops.into_iter().for_each(|stop| self.push(stop));
    }

    /// Carries the path on past its end.
    pub(crate) fn extend(&mut self) {
        self.push(self.points.last().copied().unwrap_or_default() + vec2(40.0, 0.0));
    }

    /// Makes it go through `stop`, between the two points that it strays least from.
    pub(crate) fn insert(&mut self, stop: Vec2) {
        let stride = self.stride();
        let detour = |&from: &usize| {
            let (a, b) = (self.points[from], self.points[from + stride]);
            a.distance(stop) + stop.distance(b) - a.distance(b)
        };
        let starts = (0..self.points.len().saturating_sub(stride)).step_by(stride);
        let Some(from) = starts.min_by(|a, b| detour(a).total_cmp(&detour(b))) else { return };
        if self.joins == Joins::Bezier {
            let reach = ((self.points[from + 3] - self.points[from]) / 6.0).round();
            self.points.splice(from + 2..from + 2, [stop - reach, stop, stop + reach]);
        } else {
            self.points.insert(from + 1, stop);
        }
    }

    pub(crate) fn can_remove(&self, point: usize) -> bool {
        point.is_multiple_of(self.stride()) && self.points.len() > 2 * self.stride()
    }

    /// Removes a point that it goes through, with its control points, unless only two are left.
    pub(crate) fn remove(&mut self, point: usize) {
        if self.can_remove(point) {
            let stride = self.stride();
            let first = point.saturating_sub(stride / 2).min(self.points.len() - stride);
            self.points.drain(first..first + stride);
        }
    }

    fn stride(&self) -> usize {
        if self.joins == Joins::Bezier { 3 } else { 1 }
    }

    fn push(&mut self, stop: Vec2) {
        if let (Joins::Bezier, Some(&last)) = (self.joins, self.points.last()) {
            self.points.extend([1.0, 2.0].map(|thirds| last.lerp(stop, thirds / 3.0).round()));
        }
        self.points.push(stop);
    }
}
