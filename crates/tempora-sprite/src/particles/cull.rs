//! Which particles are in view.
//!
//! A particle is in view if the circle that its picture can turn in reaches into the viewport.
//! Bounds that hold for a whole page settle that for most pages without looking at a particle, and
//! never give another answer than looking would.

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};
use tempora_core::Time;

use super::block::{Block, LaneSet, Newborn};
use super::def::EmitterDef;
use super::emitter::Emitter;
use super::evaluate::{STRIP, Sample, drawn_size, sample, travel};
use super::pool::PageLanes;
use crate::{CameraView, Rect};

/// No built-in ease takes a size further than this above the greater of its ends.
const OVERSHOOT: f32 = 1.5;
/// Far more than the share of a position that rounding can account for.
const ROUNDING: f32 = 1e-4;

/// Bounds on what some particles drew at birth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    position: Rect,
    velocity: Rect,
    size: f32,
    first_birth: Time,
}

impl Extent {
    #[inline]
    pub(super) fn of(particle: &Newborn) -> Self {
        // `min` and `max` pass over a NaN, so it must widen the bounds some other way.
        let around = |point: Vec2| match point.is_finite() {
            true => Rect { min: point, max: point },
            false => Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY },
        };
        Self {
            position: around(particle.position),
            velocity: around(particle.velocity),
            size: drawn_size(particle.start_size).max(drawn_size(particle.end_size)),
            first_birth: particle.birth,
        }
    }

    /// Widens the bounds to hold a particle that was born later than the others.
    #[inline]
    pub(super) fn include(&mut self, particle: &Newborn) {
        let other = Self::of(particle);
        self.position = self.position.union(other.position);
        self.velocity = self.velocity.union(other.velocity);
        self.size = self.size.max(other.size);
    }

    /// A rectangle that holds every particle's position at `now`.
    fn positions(&self, def: &EmitterDef, now: Time) -> Rect {
        // Both distances only grow with age, so the oldest particle bounds them.
        let ([coast], [fall]) = travel(&[(now - self.first_birth).as_secs_f32()], def.drag);
        let fallen = def.acceleration * fall;
        Rect {
            min: self.position.min
                + self.velocity.min.min(Vec2::ZERO) * coast
                + fallen.min(Vec2::ZERO),
            max: self.position.max
                + self.velocity.max.max(Vec2::ZERO) * coast
                + fallen.max(Vec2::ZERO),
        }
    }
}

/// How many of a page's particles are in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    None,
    All,
    /// Only looking at each will tell.
    Unknown,
}

/// The viewport, as seen from the space of one emitter's particles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    /// To screen pixels from the middle of the viewport.
    to_screen: Affine2,
    half_size: Vec2,
    /// How many screen pixels from its position a particle of size 1 can reach.
    reach: f32,
}

impl Window {
    /// `radius` is how far a picture of size 1 reaches from its pivot. There is no window if
    /// `to_world` is not finite.
    pub(super) fn new(view: &CameraView, to_world: &Affine2, radius: f32) -> Option<Self> {
        let half_size = view.camera().viewport.size().as_vec2() * 0.5;
        let mut to_screen = view.world_to_viewport() * *to_world;
        to_screen.translation -= half_size;
        let rows = to_screen.matrix2.transpose();
        let reach = radius * rows.x_axis.length().max(rows.y_axis.length());
        (to_screen.is_finite() && reach.is_finite()).then_some(Self { to_screen, half_size, reach })
    }

    pub(super) fn coverage(&self, extent: &Extent, def: &EmitterDef, now: Time) -> Coverage {
        let positions = extent.positions(def, now);
        let axes = self.to_screen.matrix2.abs();
        let apart = self.to_screen.transform_point2(positions.center()).abs();
        let magnitude = axes * (positions.min.abs() + positions.max.abs()) + self.half_size;
        let spread = axes * positions.size() * 0.5 + (magnitude + apart) * ROUNDING;
        let size = if def.size_ease.index().is_some() { extent.size * OVERSHOOT } else { f32::MAX };

        if (apart + spread).cmplt(self.half_size).all() {
            Coverage::All
        } else if (apart - spread).cmpgt(self.half_size + drawn_size(size) * self.reach).any() {
            Coverage::None
        } else {
            Coverage::Unknown
        }
    }

    /// Keeps in `seen` only those lanes of the emitter's `blocks` that are in view. One whose
    /// position is not finite never is.
    #[inline(always)]
    pub(super) fn look(&self, emitter: &Emitter, blocks: &[Block], seen: &mut PageLanes) {
        let mut samples = [Sample::zeroed(); STRIP];
        let mut ahead = blocks.iter().skip(STRIP);
        for (blocks, seen) in blocks.chunks(STRIP).zip(seen.chunks_mut(STRIP)) {
            sample(emitter, blocks, &mut samples[..blocks.len()]);
            for (sample, seen) in samples[..blocks.len()].iter_mut().zip(seen) {
                ahead.next().inspect(|block| block.prefetch());
                sample.transform(&self.to_screen);
                let inside = LaneSet::of(
                    #[inline(always)]
                    |lane| {
                        let reach = drawn_size(sample.size[lane]) * self.reach;
                        (sample.x[lane].abs() < self.half_size.x + reach)
                            & (sample.y[lane].abs() < self.half_size.y + reach)
                    },
                );
                *seen = *seen & inside;
            }
        }
    }
}
