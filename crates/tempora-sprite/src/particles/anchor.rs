//! Where an emitter's entity is.

use glam::{Affine2, Vec2};
use hecs::{Component, Entity, World};

use crate::components::hierarchy::{Links, locate};
use crate::{Parent, Sprite, Transform, world_transform};

/// An entity's place in the world, and the way that its sprite faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct EmitterAnchor {
    matrix: Affine2,
    mirror: Vec2,
}

impl EmitterAnchor {
    /// The anchor of one entity. For many, [`AnchorReader`] is faster.
    pub(super) fn of(world: &World, entity: Entity) -> Self {
        Self::new(world_transform(world, entity).ok(), world.get::<&Sprite>(entity).ok().as_deref())
    }

    /// The matrix from an emitter's space to the world.
    #[inline]
    pub(super) fn pose(&self, flip_with_sprite: bool) -> Affine2 {
        match flip_with_sprite {
            true => self.matrix * Affine2::from_scale(self.mirror),
            false => self.matrix,
        }
    }

    /// An entity with no `matrix`, say for a dead parent, is nowhere: what it bears is never drawn.
    #[inline]
    fn new(matrix: Option<Affine2>, sprite: Option<&Sprite>) -> Self {
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        let mirror = sprite.map_or(Vec2::ONE, |s| Vec2::new(sign(s.flip_x), sign(s.flip_y)));
        Self { matrix: matrix.unwrap_or(Affine2::NAN), mirror }
    }
}

/// What a query must fetch for [`AnchorReader::pose`].
pub(super) type AnchorRow<'a> =
    (Entity, Option<&'a Transform>, Option<&'a Parent>, Option<&'a Sprite>);

/// Finds the anchors of a world's emitters, from any thread.
pub(super) struct AnchorReader<'w> {
    /// Making these allocates, so there are none unless one of those entities has a parent.
    links: Option<Links<'w>>,
}

impl<'w> AnchorReader<'w> {
    /// For the entities that have a `C`.
    pub(super) fn new<C: Component>(world: &'w World) -> Self {
        let any_parent = world.archetypes().any(|archetype| {
            !archetype.is_empty() && archetype.has::<C>() && archetype.has::<Parent>()
        });
        Self { links: any_parent.then(|| Links::new(world)) }
    }

    /// The pose of an emitter on this row. Its sprite is not read unless it is needed.
    #[inline(always)]
    pub(super) fn pose(&self, row: AnchorRow<'_>, flip_with_sprite: bool) -> Affine2 {
        let (entity, transform, parent, sprite) = row;
        let matrix = match parent.and(self.links.as_ref()) {
            Some(links) => locate(entity, links, None).ok().map(|placed| placed.matrix),
            None => Some(transform.map_or(Affine2::IDENTITY, Transform::matrix)),
        };
        EmitterAnchor::new(matrix, sprite.filter(|_| flip_with_sprite)).pose(flip_with_sprite)
    }
}
