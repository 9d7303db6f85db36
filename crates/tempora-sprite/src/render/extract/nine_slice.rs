//! From a slice with borders to its nine quads.

use glam::{Affine2, IVec2, UVec2, Vec2, ivec2, vec2};

use super::quad::{ShownFrame, UntintedQuad, place_on};
use crate::components::pixel_grid::PixelGrid;
use crate::sheets::FrameGeometry;
use crate::{Frame, SliceDef};

/// The quads that show `slice` of `frame` at the sprite's size. Pieces with no area are left out.
pub(super) fn nine_quads(
    shown: ShownFrame<'_>,
    frame: &Frame,
    slice: &SliceDef,
    grid: Option<PixelGrid>,
    to_world: &Affine2,
) -> impl Iterator<Item = UntintedQuad> {
    let ShownFrame { sprite, offset, tint, .. } = shown;
    let texels = source_lines(slice);
    let [near, middle, far] =
        [0, 1, 2].map(|band| (texels[band + 1].as_vec2() - texels[band].as_vec2()) / frame.density);
    let or = |own: Vec2, fallback| Vec2::select(own.is_finite_mask(), own, fallback);
    let size = or(sprite.size, near + middle + far);
    // Borders that do not fit shrink together. With none, the quotient is not below 1.
    let fit = size.abs() / (near + far);
    let fit = Vec2::select(fit.cmplt(Vec2::ONE), fit, Vec2::ONE) * size.signum();
    let lines = [Vec2::ZERO, near * fit, size - far * fit, size];

    let corner = offset - or(sprite.pivot, frame.pivot) * size;
    let to_panel = place_on(grid, to_world, sprite.mirror(), corner);
    let blend = sprite.blend;
    (0..9).map(|cell| (cell % 3, cell / 3)).filter_map(move |(column, row)| {
        let [min, max] = [0, 1].map(|end| ivec2(texels[column + end].x, texels[row + end].y));
        let [from, to] = [0, 1].map(|end| vec2(lines[column + end].x, lines[row + end].y));
        // The whole frame has been found to fit its page.
        let piece = FrameGeometry::new(&frame.part(min, max), UVec2::MAX)?;
        let placed =
            Affine2::from_translation(from) * Affine2::from_scale((to - from) / piece.size);
        let untinted = piece.instance(&(to_panel * placed), [0; 4], blend);
        from.cmpne(to).all().then_some(UntintedQuad { untinted, tint })
    })
}

/// The corners of a slice and of its centre, as whole texels that never fall on either axis.
fn source_lines(slice: &SliceDef) -> [IVec2; 4] {
    let whole = |point: Vec2| point.round().as_ivec2();
    let first = whole(slice.bounds.min);
    let last = whole(slice.bounds.max).max(first);
    let near = whole(slice.center.min).clamp(first, last);
    [first, near, whole(slice.center.max).clamp(near, last), last]
}
