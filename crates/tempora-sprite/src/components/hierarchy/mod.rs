//! Parents, and the world transforms that follow from them.
//!
//! Nothing is cached in the world. A world transform is worked out when it is needed, by walking
//! up to the root, so it is never stale, a snapshot need not hold it, and an entity with no parent
//! costs nothing.

mod inherit;
mod members;
mod places;

use glam::Affine2;
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

pub use self::inherit::Inherit;
pub(crate) use self::inherit::{Ancestors, tinted};
pub(crate) use self::members::{ChildSearch, TreeMember, tree_members};
pub(crate) use self::places::{KnownPlaces, Link, LinkSource, Links, WorldPlace, locate};
use crate::detach_emitters;

/// Makes an entity's [`Transform`](crate::Transform) relative to another entity's.
///
/// An ancestor that has no transform counts as the identity, and nothing else passes down without
/// [`Inherit`]. An entity is not drawn if it has a dead ancestor or over [`Parent::MAX_DEPTH`] of
/// them, as in a cycle.
///
/// ```
/// use glam::vec2;
/// use tempora_sprite::{Parent, Transform, despawn_tree, world_transform};
///
/// let mut world = hecs::World::new();
/// let hero = world.spawn((Transform::at(vec2(100., 0.)),));
/// let hat = world.spawn((Transform::at(vec2(0., -20.)), Parent(hero)));
///
/// assert_eq!(world_transform(&world, hat)?.translation, vec2(100., -20.));
/// assert_eq!(despawn_tree(&mut world, hero)?, 2);
/// # Ok::<(), tempora_sprite::HierarchyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parent(pub Entity);

impl Parent {
    /// The most ancestors that an entity can have.
    pub const MAX_DEPTH: u32 = 256;
}

/// Why an entity has no place in the world, or cannot be given one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HierarchyError {
    /// This entity, which was asked for or is an ancestor, does not exist.
    #[error("entity {0:?} does not exist")]
    NoEntity(Entity),
    /// The child would be its own ancestor.
    #[error(
        "entity {parent:?} cannot be the parent of {child:?}, which would then be its own ancestor"
    )]
    #[non_exhaustive]
    Cycle {
        /// The entity that was to get a parent.
        child: Entity,
        /// The child itself, or one of its descendants.
        parent: Entity,
    },
    /// This entity's parents form a cycle, or a chain longer than [`Parent::MAX_DEPTH`].
    #[error("the parents of entity {0:?} form a cycle, or a chain of over {max}", max = Parent::MAX_DEPTH)]
    TooDeep(Entity),
}

/// Gives `child` a [`Parent`], after checking what inserting the component by hand does not.
///
/// The child's transform is kept, and is relative to the parent from now on.
///
/// # Errors
/// If either entity or an ancestor is dead, or this would make a cycle or give the child too many
/// ancestors.
pub fn set_parent(world: &mut World, child: Entity, parent: Entity) -> Result<(), HierarchyError> {
    let mut ancestor = parent;
    for _ in 0..Parent::MAX_DEPTH {
        if ancestor == child {
            return Err(HierarchyError::Cycle { child, parent });
        }
        match world.link(ancestor).ok_or(HierarchyError::NoEntity(ancestor))?.parent {
            Some(next) => ancestor = next,
            None => {
                return world
                    .insert_one(child, Parent(parent))
                    .map_err(|_| HierarchyError::NoEntity(child));
            }
        }
    }
    Err(HierarchyError::TooDeep(child))
}

/// The matrix from an entity's own space to the world, as things stand now.
///
/// # Errors
/// If the entity or an ancestor is dead, or its parents form a cycle or too long a chain.
pub fn world_transform(world: &World, entity: Entity) -> Result<Affine2, HierarchyError> {
    locate(entity, world, None).map(|placed| placed.matrix)
}

/// Despawns an entity and all its descendants, and returns how many that was.
///
/// This scans the [`Parent`]s of the world, for a nanosecond or so each, once for each level of the
/// tree. To despawn many trees, use [`despawn_trees`].
///
/// # Errors
/// If `root` is dead.
pub fn despawn_tree(world: &mut World, root: Entity) -> Result<usize, HierarchyError> {
    if world.contains(root) {
        Ok(despawn_trees(world, [root]))
    } else {
        Err(HierarchyError::NoEntity(root))
    }
}

/// Despawns entities and all their descendants, and returns how many that was. Dead roots are
/// ignored. Particles that [`linger`](crate::EmitterDef::linger) are left to finish.
pub fn despawn_trees(world: &mut World, roots: impl IntoIterator<Item = Entity>) -> usize {
    let members = tree_members(world, roots, &mut ChildSearch::default());
    members.iter().for_each(|member| detach_emitters(world, member.entity));
    members.into_iter().filter(|member| world.despawn(member.entity).is_ok()).count()
}
