//! Which particles are in view.
//!
//! A particle is in view if the circle that its picture can turn in reaches into the viewport.
//! Bounds that hold for a whole chunk settle that for most chunks without looking at a particle,
//! and never give another answer than looking would.

use glam::{Affine2, Vec2};
use tempora_core::Time;

use super::block::LaneSet;
use super::bounds::BirthBounds;
use super::def::EmitterDef;
use super::evaluate::{PAIR_LANES, Sample, drawn_size};
use super::stops::greatest_size_factor;
use crate::CameraView;

/// No built-in ease takes a size further than this above the greater of its ends.
const OVERSHOOT: f32 = 1.5;
/// Far more than the share of a position that rounding can account for.
const ROUNDING: f32 = 1e-4;

/// How many of a chunk's particles are in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    None,
    All,
    /// Only looking at each will tell.
    Unknown,
}

/// The viewport, as seen from the space of one emitter's particles.
#[derive(Clone, Copy, Debug)]
pub(super) struct ViewportTest {
    /// To screen pixels from the middle of the viewport.
    to_screen: Affine2,
    half_size: Vec2,
    /// How many screen pixels from its position a particle of size 1 can reach.
    reach: f32,
}

impl ViewportTest {
    /// `radius` is how far a picture of size 1 reaches from its pivot. `None` if `to_world`
    /// is not finite.
    pub(super) fn new(view: &CameraView, to_world: &Affine2, radius: f32) -> Option<Self> {
        let half_size = view.camera().viewport.size().as_vec2() * 0.5;
        let mut to_screen = view.world_to_viewport() * *to_world;
        to_screen.translation -= half_size;
        let rows = to_screen.matrix2.transpose();
        let reach = radius * rows.x_axis.length().max(rows.y_axis.length());
        (to_screen.is_finite() && reach.is_finite()).then_some(Self { to_screen, half_size, reach })
    }

    /// What can be said, from their bounds alone, of how many particles are in view at `now`.
    pub(super) fn coverage(&self, bounds: &BirthBounds, def: &EmitterDef, now: Time) -> Coverage {
        let positions = bounds.positions(def, now);
        // On screen and along each axis, every position is within `spread` of a point that is
        // `apart` from the middle of the viewport.
        let axes = self.to_screen.matrix2.abs();
        let apart = self.to_screen.transform_point2(positions.center()).abs();
        let magnitude = axes * (positions.min.abs() + positions.max.abs()) + self.half_size;
        let spread = axes * positions.size() * 0.5 + (magnitude + apart) * ROUNDING;
        // Nothing bounds an ease that is not built in.
        let size = if def.size_ease.index().is_some() { bounds.size * OVERSHOOT } else { f32::MAX };
        let size = size * greatest_size_factor(def);

        if (apart + spread).cmplt(self.half_size).all() {
            Coverage::All
        } else if (apart - spread).cmpgt(self.half_size + drawn_size(size) * self.reach).any() {
            Coverage::None
        } else {
            Coverage::Unknown
        }
    }

    /// Whether `point` is in the viewport.
    #[inline]
    pub(super) fn contains(&self, point: Vec2) -> bool {
        self.to_screen.transform_point2(point).abs().cmplt(self.half_size).all()
    }

    /// The lanes that are out of view. One whose position is not finite always is.
    #[inline(always)]
    pub(super) fn outside(&self, sample: &Sample) -> LaneSet {
        let mut on_screen = *sample;
        on_screen.transform(&self.to_screen);
        LaneSet::of::<PAIR_LANES>(
            #[inline(always)]
            |lane| {
                let reach = drawn_size(sample.size[lane]) * self.reach;
                !((on_screen.x[lane].abs() < self.half_size.x + reach)
                    & (on_screen.y[lane].abs() < self.half_size.y + reach))
            },
        )
    }
}
