//! Drawing an emitter's particles as one band.

use glam::{Affine2, Vec2};
use tempora_core::ColorSpace;

use super::def::EmitterDef;
use super::emitter::Emitter;
use super::evaluate::{Particle, drawn_size};
use crate::render::extract::Space;
use crate::{Instance, Sheets};

/// A quad from each particle to the next, oldest first, and one from the newest to an emitter that
/// is playing. `to_world` is for particles in local space.
pub(super) fn ribbon_quads(
    emitter: &Emitter,
    sheets: &Sheets,
    to_world: Option<Affine2>,
    mut emit: impl FnMut(Instance),
) {
    let (def, state, now) = (emitter.def(), emitter.inner(), emitter.time());
    let next_cut = |particle: &Particle| state.cuts.iter().find(|&&cut| cut >= now - particle.age);
    let mut heading = Vec2::ZERO;
    let mut join = |older: &Particle, newer: &Particle| {
        if let Some(quad) = segment(def, sheets, to_world, heading, older, newer) {
            heading = (newer.position - older.position).normalize();
            emit(quad);
        }
    };
    let newest = emitter.particles().reduce(|older, newer| {
        if next_cut(&older) == next_cut(&newer) {
            join(&older, &newer);
        }
        newer
    });
    if let Some(newest) = newest.filter(|it| state.playing && next_cut(it).is_none()) {
        let from_entity = if to_world.is_some() { Affine2::IDENTITY } else { emitter.pose() };
        let position = from_entity.transform_point2(def.offset);
        join(&newest, &Particle { position, ..newest });
    }
}

/// The older particle's frame, stretched to reach the newer. `heading` is the direction of the
/// segment before, or zero. `None` if there is nothing to draw.
fn segment(
    def: &EmitterDef,
    sheets: &Sheets,
    to_world: Option<Affine2>,
    heading: Vec2,
    older: &Particle,
    newer: &Particle,
) -> Option<Instance> {
    let geometry = sheets.geometry(older.frame)?;
    let direction = (newer.position - older.position).try_normalize()?;
    let width = drawn_size(0.5 * (older.size + newer.size));
    // Square ends would leave a wedge open on the outside of a bend, so this one reaches back over it.
    let start = older.position - direction * (0.5 * width * heading.perp_dot(direction).abs());
    let across = direction.perp() * width * sheets.upright(Space::World).y;
    let (along, size) = (newer.position - start, geometry.size);
    let placed = Affine2::from_cols(along / size.x, across / size.y, start);
    let to_left_edge = (geometry.pivot - Vec2::new(0.0, 0.5)) * size;
    let color = Instance::color_of(older.color.mix(newer.color, 0.5, ColorSpace::Srgb));
    let to_world = to_world.unwrap_or_default() * placed;
    Some(geometry.shifted_instance(to_left_edge, &to_world, color, def.blend))
}
