//! Drawing a new particle's place, heading and looks.

use std::f32::consts::TAU;

use glam::{Affine2, Mat2, Vec2};
use tempora_core::math::{cos_turns, sin_turns};
use tempora_core::{Rng, Time};

use super::admission::Birth;
use super::block::BirthState;
use super::def::{Between, Burst, EmitterDef, EmitterShape, ParticleSpace};

/// How an emitter moved through a step: in a straight line, turning the short way round.
#[derive(Clone, Copy, Debug)]
pub(super) struct EmitterPath {
    end: Time,
    duration: Time,
    arrival: Affine2,
    travel: Vec2,
    turns: f32,
}

impl EmitterPath {
    pub(super) fn new(start: Time, from: Affine2, end: Time, to: Affine2) -> Self {
        let (before, after) = (from.matrix2, to.matrix2);
        // A flip reverses an axis at once. It is no half turn to sweep through.
        let turned = before != after && before.determinant() * after.determinant() > 0.0;
        let turns = if turned { turns_between(before.x_axis, after.x_axis) } else { 0.0 };
        let travel = to.translation - from.translation;
        Self { end, duration: end - start, arrival: to, travel, turns }
    }

    /// The emitter's pose at `time`.
    ///
    /// It is measured back from the end, so that an emitter at rest gives the same bits at any step
    /// size.
    fn at(&self, time: Time) -> Affine2 {
        let to_go = (self.end - time).ticks() as f64 / self.duration.ticks().max(1) as f64;
        let mut pose = self.arrival;
        pose.translation -= self.travel * to_go as f32;
        if self.turns != 0.0 {
            let back = heading(-self.turns * to_go as f32);
            pose.matrix2 = Mat2::from_cols(back, back.perp()) * pose.matrix2;
        }
        pose
    }
}

/// The particle for `birth`, which depends only on its random numbers and the emitter's pose.
pub(super) fn spawn(
    def: &EmitterDef,
    path: &EmitterPath,
    birth: &Birth,
    burst: Option<&Burst>,
) -> BirthState {
    let centre = burst.and_then(|burst| burst.position).unwrap_or(def.offset);
    let direction = burst.and_then(|burst| burst.direction).unwrap_or(def.direction) / TAU;

    // Each property takes its own draws, used or not, so editing one leaves the others alone.
    let rng = &mut birth.rng.clone();
    let (across, along) = (rng.unit() - 0.5, rng.unit());
    // Area grows with the square of the radius, so the root of `along` covers a disc evenly.
    let (place, aim) = match def.shape {
        EmitterShape::Point => (Vec2::ZERO, direction),
        EmitterShape::Circle { radius } => (heading(across) * (radius * along.sqrt()), direction),
        EmitterShape::Box { size } => (size * Vec2::new(across, along - 0.5), direction),
        EmitterShape::Cone { radius, angle } => {
            let ray = direction + across * (angle / TAU);
            (heading(ray) * (radius * along.sqrt()), ray)
        }
    };
    let velocity = heading(aim + (rng.unit() - 0.5) * (def.spread / TAU)) * draw(rng, def.speed);
    let start_size = draw(rng, def.start_size);
    let particle = BirthState {
        birth: birth.time,
        death: birth.death,
        position: centre + place,
        velocity,
        start_size,
        end_size: draw(rng, def.end_size.unwrap_or(start_size.into())),
        rotation: draw(rng, def.rotation) / TAU,
        spin: draw(rng, def.spin) / TAU,
        frame_pick: rng.unit(),
    };
    match def.space {
        ParticleSpace::Local => particle,
        ParticleSpace::World => into_world(particle, path.at(birth.time)),
    }
}

/// Takes a particle from its emitter's space to the world, where the emitter has `pose`.
fn into_world(particle: BirthState, pose: Affine2) -> BirthState {
    let mut placed = BirthState { position: pose.transform_point2(particle.position), ..particle };
    let axes = pose.matrix2;
    if axes != Mat2::IDENTITY {
        let area = axes.determinant();
        let (scale, handedness) = (area.abs().sqrt(), area.signum());
        // Of the two ways to read a mirrored pose, take the one that leaves pictures more upright.
        let right = if area < 0.0 && axes.x_axis.x < 0.0 { -axes.x_axis } else { axes.x_axis };
        placed.velocity = axes * particle.velocity;
        placed.start_size *= scale;
        placed.end_size *= scale;
        placed.rotation = turns_between(Vec2::X, right) + handedness * particle.rotation;
        placed.spin *= handedness;
    }
    placed
}

fn draw(rng: &mut Rng, range: Between<f32>) -> f32 {
    rng.between(range.min, range.max)
}

fn heading(turns: f32) -> Vec2 {
    Vec2::new(cos_turns(turns), sin_turns(turns))
}

fn turns_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to)) / TAU
}
