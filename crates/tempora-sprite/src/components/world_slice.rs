//! Where a named area of a sprite's frame is in the world.

use glam::{Affine2, Vec2, vec2};
use hecs::{Entity, World};

use crate::render::extract::Space;
use crate::{Rect, ScreenSpace, Sheets, Sprite, world_transform};

/// A [slice](crate::SliceDef) as it lies in the world: a parallelogram, since parents can turn and
/// stretch it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldSlice {
    /// Where its top left, top right, bottom right and bottom left corners have gone.
    pub corners: [Vec2; 4],
    /// Where its pivot has gone.
    pub pivot: Vec2,
}

/// The area `name` of the frame that an entity's sprite has now, visible or not.
///
/// The frame's pivot and density, the sprite's size, pivot, offset and flips, and every parent are
/// applied. `None` if the frame has no such area, or the entity has no sprite or no finite place.
pub fn world_slice(
    world: &World,
    sheets: &Sheets,
    entity: Entity,
    name: &str,
) -> Option<WorldSlice> {
    let sprite = *world.get::<&Sprite>(entity).ok()?;
    let slice = sheets.slice(sprite.frame, name)?;
    let space = Space::of(world.get::<&ScreenSpace>(entity).ok().as_deref());
    let to_world = world_transform(world, entity).ok()?
        * Affine2::from_scale(sprite.mirror() * sheets.upright(space))
        * sprite.placement_of(sheets.frame(sprite.frame)?);
    let Rect { min, max } = slice.bounds;
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    to_world.is_finite().then(|| WorldSlice {
        corners: corners.map(|corner| to_world.transform_point2(corner)),
        pivot: to_world.transform_point2(slice.pivot),
    })
}

impl WorldSlice {
    /// The smallest upright rectangle that holds it.
    pub fn bounds(&self) -> Rect {
        let [first, rest @ ..] = self.corners;
        Rect {
            min: rest.into_iter().fold(first, Vec2::min),
            max: rest.into_iter().fold(first, Vec2::max),
        }
    }

    /// Whether `point` lies inside it, and not on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        self.normals().into_iter().all(|normal| {
            let (least, most) = self.extent_along(normal);
            least < point.dot(normal) && point.dot(normal) < most
        })
    }

    /// Whether the two share any area. Touching is not enough.
    pub fn overlaps(&self, other: &Self) -> bool {
        // Convex shapes that are apart have a gap across one of their own edges.
        self.normals().into_iter().chain(other.normals()).all(|normal| {
            let (ours, theirs) = (self.extent_along(normal), other.extent_along(normal));
            ours.0 < theirs.1 && theirs.0 < ours.1
        })
    }

    fn normals(&self) -> [Vec2; 2] {
        let [origin, right, _, below] = self.corners;
        [(right - origin).perp(), (below - origin).perp()]
    }

    fn extent_along(&self, axis: Vec2) -> (f32, f32) {
        let [first, rest @ ..] = self.corners.map(|corner| corner.dot(axis));
        (rest.into_iter().fold(first, f32::min), rest.into_iter().fold(first, f32::max))
    }
}
