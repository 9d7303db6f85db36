//! Where a set of particles can be, known without looking at any of them.

use glam::Vec2;
use tempora_core::Time;

use super::block::BirthState;
use super::def::EmitterDef;
use super::evaluate::{drawn_size, travel};
use crate::Rect;

/// Bounds on what some particles drew at birth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BirthBounds {
    position: Rect,
    velocity: Rect,
    /// The greatest size at either end of a life.
    pub(super) size: f32,
    first_birth: Time,
}

impl BirthBounds {
    #[inline]
    pub(super) fn of(particle: &BirthState) -> Self {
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
    pub(super) fn include(&mut self, particle: &BirthState) {
        let other = Self::of(particle);
        self.position = self.position.union(other.position);
        self.velocity = self.velocity.union(other.velocity);
        self.size = self.size.max(other.size);
    }

    /// The middle of where the particles were born.
    #[inline]
    pub(super) fn birthplace(&self) -> Vec2 {
        self.position.center()
    }

    /// A rectangle that holds every particle's position at `now`.
    pub(super) fn positions(&self, def: &EmitterDef, now: Time) -> Rect {
        // Both distances only grow with age, so the oldest particle bounds them. The youngest may
        // not have moved at all, which is why each range is widened to hold zero.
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
