//! From a sprite to its quads.

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, Vec4};
use tempora_core::{Color, FrameId};

use crate::components::pixel_grid::PixelGrid;
use crate::sheets::FrameGeometry;
use crate::{Instance, Sheets, SolidFade, Sprite};

/// What the elements of a matrix are multiplied by, for no flip, x, y and both.
const FLIPS: [Vec4; 4] =
    [Vec4::ONE, Vec4::new(-1.0, -1.0, 1.0, 1.0), Vec4::new(1.0, 1.0, -1.0, -1.0), Vec4::NEG_ONE];

/// An instance whose colour is still to be worked out, which is cheaper for many at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct UntintedQuad {
    pub(super) untinted: Instance,
    pub(super) tint: Color,
}

/// The matrix to the world from the top left of a picture of many quads, which lies at `corner` from
/// its entity before it is stretched. It is snapped as a whole, or its pieces would part.
#[inline]
pub(super) fn place_on(
    grid: Option<PixelGrid>,
    to_world: &Affine2,
    stretch: Vec2,
    corner: Vec2,
) -> Affine2 {
    let axes = to_world.matrix2 * Mat2::from_diagonal(stretch);
    let corner = match grid {
        Some(grid) => grid.corner(to_world.translation, axes * corner),
        None => to_world.translation + axes * corner,
    };
    Affine2::from_mat2_translation(axes, corner)
}

/// One frame as a sprite shows it, which makes one quad.
#[derive(Clone, Copy)]
pub(super) struct ShownFrame<'a> {
    pub(super) sprite: &'a Sprite,
    pub(super) id: FrameId,
    geometry: &'a FrameGeometry,
    pub(super) offset: Vec2,
    pub(super) tint: Color,
}

impl<'a> ShownFrame<'a> {
    /// What a sprite shows, if that is exactly one frame that can be drawn.
    #[inline(always)]
    pub(super) fn only(sprite: &'a Sprite, sheets: &'a Sheets) -> Option<Self> {
        if !sprite.visible || sprite.fade.is_running() {
            return None;
        }
        Self::new(sprite, sprite.frame, sprite.offset, sprite.tint, sheets)
    }

    /// Each frame of a sprite, back to front, with `None` for one that draws nothing. A hidden
    /// sprite has none.
    pub(super) fn all(
        sprite: &'a Sprite,
        solid: Option<SolidFade>,
        sheets: &'a Sheets,
    ) -> impl Iterator<Item = Option<Self>> {
        let Sprite { frame, offset, tint, fade, visible, .. } = *sprite;
        let weight = fade.weight.max(0.0);
        let gain = if solid.is_some() { 2.0 } else { 1.0 };
        let faded = |share: f32| tint.with_alpha(tint.a.clamp(0.0, 1.0) * (share * gain).min(1.0));
        let outgoing = fade.is_running().then(|| (fade.frame, fade.offset, faded(1.0 - weight)));
        let own = (frame, offset, if fade.is_running() { faded(weight) } else { tint });
        let frames = outgoing.into_iter().chain([own]).filter(move |_| visible);
        frames.map(|(frame, offset, tint)| Self::new(sprite, frame, offset, tint, sheets))
    }

    /// A distance from the entity, before its transform, that no corner of the quad is beyond.
    #[inline(always)]
    pub(super) fn radius(&self) -> f32 {
        let unstretched = |shift: Vec2| self.geometry.radius + shift.abs().element_sum();
        match self.refit() {
            None => unstretched(self.offset),
            Some((stretch, shift)) => {
                unstretched(self.offset + shift) * stretch.abs().element_sum()
            }
        }
    }

    #[inline(always)]
    pub(super) fn quad(&self, to_world: &Affine2) -> UntintedQuad {
        let Sprite { flip_x, flip_y, blend, .. } = *self.sprite;
        let mut stretch = FLIPS[usize::from(flip_x) + 2 * usize::from(flip_y)];
        let mut shift = self.offset;
        if let Some((own_stretch, own_shift)) = self.refit() {
            stretch *= own_stretch.xxyy();
            shift += own_shift;
        }
        let axes = Vec4::from_array(to_world.matrix2.to_cols_array()) * stretch;
        let axes = Mat2::from_cols_array(&axes.to_array());
        let to_world = Affine2::from_mat2_translation(axes, to_world.translation);
        let untinted = self.geometry.shifted_instance(shift, &to_world, [0; 4], blend);
        UntintedQuad { untinted, tint: self.tint }
    }

    /// The [quad](Self::quad), with its corner on `grid` if there is one.
    #[inline(always)]
    pub(super) fn quad_on(&self, grid: Option<PixelGrid>, to_world: &Affine2) -> UntintedQuad {
        let Some(grid) = grid else { return self.quad(to_world) };
        let mut quad = self.quad(&Affine2::from_mat2(to_world.matrix2));
        quad.untinted.origin = grid.corner(to_world.translation, quad.untinted.origin);
        quad
    }

    #[inline(always)]
    fn new(
        sprite: &'a Sprite,
        frame: FrameId,
        offset: Vec2,
        tint: Color,
        sheets: &'a Sheets,
    ) -> Option<Self> {
        Some(Self { sprite, id: frame, geometry: sheets.geometry(frame)?, offset, tint })
    }

    /// The stretch of the frame that the sprite's own size makes, and the shift that its own pivot
    /// makes. `None` if it has neither, which one compare tells.
    #[inline(always)]
    fn refit(&self) -> Option<(Vec2, Vec2)> {
        let (Sprite { size, pivot, .. }, frame) = (*self.sprite, self.geometry);
        if Vec4::from((size, pivot)) == Vec4::from((Sprite::AUTO, Sprite::AUTO)) {
            return None;
        }
        let or = |own: Vec2, fallback| Vec2::select(own.is_finite_mask(), own, fallback);
        let stretch = or(size, frame.size) / frame.size;
        Some((stretch, (frame.pivot - or(pivot, frame.pivot)) * frame.size))
    }
}
