//! Finding the sprites at a point, among the quads that an extraction left in its bins.
//!
//! Those are exactly what was drawn, so picking has no rules of its own for places or for order.

use std::collections::BTreeSet;

use glam::{Mat2, Vec2};

use super::bins::WorkerBins;
use super::groups::{GroupContent, QuadGroups, Tier};
use crate::{Instance, Sheets};

/// The draw numbers of the quads that show at `point`, from the top down.
pub(super) fn numbers_at(
    groups: &QuadGroups,
    workers: &[WorkerBins],
    sheets: &Sheets,
    point: Vec2,
) -> Vec<u32> {
    let trees = |tier| {
        groups.iter().filter_map(move |group| match group.content {
            GroupContent::Tree { layer } if group.place.tier == tier => Some(layer),
            _ => None,
        })
    };
    let keys_in = |layer: usize| {
        let bins = workers.iter().flat_map(|worker| &worker.bins[layer]);
        let quads = bins.flat_map(|bin| bin.keys().iter().zip(bin.instances()));
        let shown = quads.filter(|(_, quad)| shows_at(quad, sheets, point));
        BTreeSet::from_iter(shown.map(|(&key, _)| key))
    };
    let back_to_front = trees(Tier::Behind).chain([0]).chain(trees(Tier::InFront));
    let keys = Vec::from_iter(back_to_front.flat_map(keys_in));
    keys.iter().rev().map(|key| key.number).collect()
}

/// Whether the texel at `point` is anything but clear. Those of an external texture all count.
fn shows_at(quad: &Instance, sheets: &Sheets, point: Vec2) -> bool {
    let to_unit = Mat2::from_cols(quad.x_axis, quad.y_axis).try_inverse();
    let Some(unit) = to_unit.map(|to_unit| to_unit * (point - quad.origin)) else { return false };
    let is_inside = unit.cmpge(Vec2::ZERO).all() && unit.cmplt(Vec2::ONE).all();
    if !is_inside || quad.color[3] == 0 || quad.flags & Instance::OUTLINE != 0 {
        return false;
    }
    let region = quad.source();
    let texel = region.position() + (unit * region.size().as_vec2()).as_uvec2();
    let image = sheets.texture(quad.texture).and_then(|texture| texture.image());
    image.is_none_or(|image| image.pixel(texel.x, texel.y).is_some_and(|[.., alpha]| alpha > 0))
}
