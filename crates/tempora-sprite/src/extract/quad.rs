//! From a sprite to its quads.

use glam::{Affine2, Mat2, Vec2};
use hecs::{Entity, World};
use tempora_core::FrameId;

use crate::hierarchy::{Links, locate, members};
use crate::{Instance, Rect, Sheets, Sprite};

/// Calls `emit` with each quad of a sprite, back to front, or with `None` for a frame that draws
/// nothing. A hidden sprite has none.
#[inline(always)]
pub(super) fn for_each_quad(
    sprite: &Sprite,
    to_world: &Affine2,
    sheets: &Sheets,
    mut emit: impl FnMut(Option<Instance>),
) {
    if !sprite.visible {
        return;
    }
    if sprite.fade.is_running() {
        cross_fade(sprite, to_world, sheets).into_iter().for_each(emit);
    } else {
        emit(quad(sprite, sprite.frame, sprite.offset, sprite.tint.a, to_world, sheets));
    }
}

#[inline(never)]
fn cross_fade(sprite: &Sprite, to_world: &Affine2, sheets: &Sheets) -> [Option<Instance>; 2] {
    let (alpha, weight) = (sprite.tint.a.clamp(0.0, 1.0), sprite.fade.weight.max(0.0));
    [
        quad(
            sprite,
            sprite.fade.frame,
            sprite.fade.offset,
            alpha * (1.0 - weight),
            to_world,
            sheets,
        ),
        quad(sprite, sprite.frame, sprite.offset, alpha * weight, to_world, sheets),
    ]
}

#[inline(always)]
fn quad(
    sprite: &Sprite,
    frame: FrameId,
    offset: Vec2,
    alpha: f32,
    to_world: &Affine2,
    sheets: &Sheets,
) -> Option<Instance> {
    let shape = sheets.shape(frame)?;
    let sign = |flip| if flip { -1.0 } else { 1.0 };
    let mut stretch = Vec2::new(sign(sprite.flip_x), sign(sprite.flip_y));
    let mut shift = offset;
    if sprite.size != Sprite::AUTO || sprite.pivot != Sprite::AUTO {
        let or = |own: Vec2, frames| Vec2::select(own.is_finite_mask(), own, frames);
        stretch *= or(sprite.size, shape.size) / shape.size;
        shift += (shape.pivot - or(sprite.pivot, shape.pivot)) * shape.size;
    }
    let axes = Mat2::from_cols(to_world.x_axis * stretch.x, to_world.y_axis * stretch.y);
    let to_world = Affine2::from_mat2_translation(axes, to_world.translation);
    let color = Instance::color_of(sprite.tint.with_alpha(alpha));
    Some(shape.shifted_instance(shift, &to_world, color, sprite.blend))
}

/// The bounds in the world of the sprites on `root` and its descendants as they are drawn now, or
/// `None` if none is drawn.
pub fn tree_bounds(world: &World, sheets: &Sheets, root: Entity) -> Option<Rect> {
    let (links, sprites) = (Links::new(world), world.view::<&Sprite>());
    let mut bounds: Option<Rect> = None;
    for entity in members(world, [root]) {
        if let Some(sprite) = sprites.get(entity)
            && let Ok(placed) = locate(entity, &|entity| links.get(entity), &mut [])
        {
            for_each_quad(sprite, &placed.matrix, sheets, |quad| {
                if let Some(rect) = quad.filter(Instance::is_finite).map(|quad| quad.bounds()) {
                    bounds = Some(bounds.map_or(rect, |bounds| bounds.union(rect)));
                }
            });
        }
    }
    bounds
}
