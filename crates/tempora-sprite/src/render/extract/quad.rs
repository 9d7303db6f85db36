//! From a sprite to its quads.

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, Vec4};
use hecs::{Entity, World};
use tempora_core::{Color, FrameId};

use crate::components::hierarchy::{Links, locate, tree_members};
use crate::{Instance, Rect, Sheets, Sprite};

/// What the elements of a matrix are multiplied by, for no flip, x, y and both.
const FLIPS: [Vec4; 4] =
    [Vec4::ONE, Vec4::new(-1.0, -1.0, 1.0, 1.0), Vec4::new(1.0, 1.0, -1.0, -1.0), Vec4::NEG_ONE];

/// An instance whose colour is still to be worked out, which is cheaper for many at once.
pub(super) struct UntintedQuad {
    pub(super) untinted: Instance,
    pub(super) tint: Color,
}

/// Calls `emit` with each quad of a sprite, back to front, or with `None` for a frame that draws
/// nothing. A hidden sprite has none.
#[inline(always)]
pub(super) fn for_each_quad(
    sprite: &Sprite,
    to_world: &Affine2,
    sheets: &Sheets,
    mut emit: impl FnMut(Option<UntintedQuad>),
) {
    if !sprite.visible {
        return;
    }
    if sprite.fade.is_running() {
        for quad in cross_fade(sprite, *to_world, sheets) {
            emit(quad);
        }
    } else {
        emit(quad(sprite, sprite.frame, sprite.offset, sprite.tint, to_world, sheets));
    }
}

#[cold]
fn cross_fade(sprite: &Sprite, to_world: Affine2, sheets: &Sheets) -> [Option<UntintedQuad>; 2] {
    let to_world = &to_world;
    let weight = sprite.fade.weight.max(0.0);
    let tint = |share: f32| sprite.tint.with_alpha(sprite.tint.a.clamp(0.0, 1.0) * share);
    [
        quad(sprite, sprite.fade.frame, sprite.fade.offset, tint(1.0 - weight), to_world, sheets),
        quad(sprite, sprite.frame, sprite.offset, tint(weight), to_world, sheets),
    ]
}

#[inline(always)]
fn quad(
    sprite: &Sprite,
    frame: FrameId,
    offset: Vec2,
    tint: Color,
    to_world: &Affine2,
    sheets: &Sheets,
) -> Option<UntintedQuad> {
    let geometry = sheets.geometry(frame)?;
    let mut stretch = FLIPS[usize::from(sprite.flip_x) + 2 * usize::from(sprite.flip_y)];
    let mut shift = offset;
    // One compare lets most sprites skip this. A size of their own is a further stretch of the
    // frame, and a pivot of their own a further shift.
    if Vec4::from((sprite.size, sprite.pivot)) != Vec4::from((Sprite::AUTO, Sprite::AUTO)) {
        let or = |own: Vec2, fallback| Vec2::select(own.is_finite_mask(), own, fallback);
        stretch *= (or(sprite.size, geometry.size) / geometry.size).xxyy();
        shift += (geometry.pivot - or(sprite.pivot, geometry.pivot)) * geometry.size;
    }
    let axes = Vec4::from_array(to_world.matrix2.to_cols_array()) * stretch;
    let axes = Mat2::from_cols_array(&axes.to_array());
    let to_world = Affine2::from_mat2_translation(axes, to_world.translation);
    Some(UntintedQuad {
        untinted: geometry.shifted_instance(shift, &to_world, [0; 4], sprite.blend),
        tint,
    })
}

/// The bounds in the world of the sprites on `root` and its descendants as they are drawn now, or
/// `None` if none is drawn.
pub fn tree_bounds(world: &World, sheets: &Sheets, root: Entity) -> Option<Rect> {
    let (links, sprites) = (Links::new(world), world.view::<&Sprite>());
    let mut bounds: Option<Rect> = None;
    for entity in tree_members(world, [root]) {
        if let Some(sprite) = sprites.get(entity)
            && let Ok(placed) = locate(entity, &|entity| links.get(entity), &mut [])
        {
            for_each_quad(sprite, &placed.matrix, sheets, |quad| {
                if let Some(UntintedQuad { untinted, .. }) = quad
                    && untinted.is_finite()
                {
                    let rect = untinted.bounds();
                    bounds = Some(bounds.map_or(rect, |bounds| bounds.union(rect)));
                }
            });
        }
    }
    bounds
}
