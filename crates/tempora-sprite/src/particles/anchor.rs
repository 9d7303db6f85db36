//! Where an emitter's entity is.

use glam::{Affine2, Vec2};
use hecs::{Archetype, ArchetypeColumn, Entity, World};

use super::emitter::Emitters;
use crate::components::hierarchy::{Links, locate};
use crate::{Inherit, Parent, Sprite, Transform, world_transform};

/// The matrix of an entity that has no place, say for a dead parent. What it bears is never drawn.
const NOWHERE: Affine2 = Affine2::NAN;

/// An entity's place in the world, and the way that its sprite faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct EmitterAnchor {
    matrix: Affine2,
    mirror: Vec2,
}

impl EmitterAnchor {
    /// The anchor of one entity. For many, [`AnchorRows`] is faster.
    pub(super) fn of(world: &World, entity: Entity) -> Self {
        Self::new(
            world_transform(world, entity).unwrap_or(NOWHERE),
            world.get::<&Sprite>(entity).ok().as_deref(),
        )
    }

    /// The anchor of an upright entity that has no sprite.
    pub(super) fn at(position: Vec2) -> Self {
        Self::new(Affine2::from_translation(position), None)
    }

    /// The matrix from an emitter's space to the world.
    #[inline]
    pub(super) fn pose(&self, flip_with_sprite: bool) -> Affine2 {
        match flip_with_sprite {
            true => self.matrix * Affine2::from_scale(self.mirror),
            false => self.matrix,
        }
    }

    #[inline]
    fn new(matrix: Affine2, sprite: Option<&Sprite>) -> Self {
        Self { matrix, mirror: sprite.map_or(Vec2::ONE, Sprite::mirror) }
    }
}

/// The archetypes that hold any emitter, with their indices.
pub(super) fn with_emitters(world: &World) -> impl Iterator<Item = (usize, &Archetype)> {
    let archetypes = world.archetypes().enumerate();
    archetypes.filter(|(_, archetype)| !archetype.is_empty() && archetype.has::<Emitters>())
}

/// The world's links, if any emitter has a parent. Making them allocates.
pub(super) fn links_of_emitters(world: &World) -> Option<Links<'_>> {
    with_emitters(world).any(|(_, archetype)| archetype.has::<Parent>()).then(|| Links::new(world))
}

/// The borrowed columns that say where the entities of one archetype are.
pub(super) struct AnchorColumns<'w> {
    transforms: Option<ArchetypeColumn<'w, Transform>>,
    parents: Option<ArchetypeColumn<'w, Parent>>,
    inherits: Option<ArchetypeColumn<'w, Inherit>>,
    sprites: Option<ArchetypeColumn<'w, Sprite>>,
}

impl<'w> AnchorColumns<'w> {
    pub(super) fn borrow(archetype: &'w Archetype) -> Self {
        Self {
            transforms: archetype.get::<&Transform>(),
            parents: archetype.get::<&Parent>(),
            inherits: archetype.get::<&Inherit>(),
            sprites: archetype.get::<&Sprite>(),
        }
    }

    pub(super) fn rows<'a>(&'a self, links: Option<&'a Links<'a>>) -> AnchorRows<'a> {
        AnchorRows {
            transforms: self.transforms.as_deref().unwrap_or_default(),
            parents: self.parents.as_deref().unwrap_or_default(),
            inherits: self.inherits.as_deref().unwrap_or_default(),
            sprites: self.sprites.as_deref().unwrap_or_default(),
            links,
        }
    }
}

/// Finds the anchors of one archetype's rows, from any thread. A column that it lacks is empty.
#[derive(Clone, Copy)]
pub(super) struct AnchorRows<'a> {
    transforms: &'a [Transform],
    parents: &'a [Parent],
    inherits: &'a [Inherit],
    sprites: &'a [Sprite],
    links: Option<&'a Links<'a>>,
}

impl AnchorRows<'_> {
    /// The pose of an emitter on this row. Its sprite is not read unless it is needed.
    #[inline(always)]
    pub(super) fn pose(&self, row: usize, flip_with_sprite: bool) -> Affine2 {
        let mut matrix = self.transforms.get(row).map_or(Affine2::IDENTITY, Transform::matrix);
        if let Some(parent) = self.parents.get(row) {
            matrix = self.below(parent.0, row, matrix).unwrap_or(NOWHERE);
        }
        let sprite = self.sprites.get(row).filter(|_| flip_with_sprite);
        EmitterAnchor::new(matrix, sprite).pose(flip_with_sprite)
    }

    #[inline(never)]
    fn below(&self, parent: Entity, row: usize, mut local: Affine2) -> Option<Affine2> {
        if let Some(inherit) = self.inherits.get(row) {
            local = inherit.mirrored(local, self.links?.ancestors.as_ref()?.sprite(parent));
        }
        Some(locate(parent, self.links?, None).ok()?.of_child(local, 0, None)?.matrix)
    }
}
