//! Parents, and the world transforms that follow from them.
//!
//! Nothing is cached in the world. A world transform is worked out when it is needed, by walking
//! up to the root, so it is never stale, a snapshot need not hold it, and an entity with no parent
//! costs nothing.

use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use serde::{Deserialize, Serialize};

use crate::Transform;

/// Makes an entity's [`Transform`] relative to another entity's.
///
/// Only the transform is inherited; an ancestor that has none counts as the identity. An entity is
/// not drawn if it has a dead ancestor or over [`Parent::MAX_DEPTH`] of them, as in a cycle.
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
        match link_of(world, ancestor).ok_or(HierarchyError::NoEntity(ancestor))?.parent {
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
    locate(entity, &|entity| link_of(world, entity), &mut []).map(|placed| placed.matrix)
}

/// Despawns an entity and all its descendants, and returns how many that was.
///
/// This looks at every entity that has a parent. To despawn many trees, use [`despawn_trees`].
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
/// ignored.
pub fn despawn_trees(world: &mut World, roots: impl IntoIterator<Item = Entity>) -> usize {
    let entities = tree_members(world, roots);
    entities.into_iter().filter(|&entity| world.despawn(entity).is_ok()).count()
}

/// The living `roots` and their descendants, once each, in an order that does not depend on rows.
pub(crate) fn tree_members(world: &World, roots: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut found: Vec<_> = roots.into_iter().filter(|&root| world.contains(root)).collect();
    found.sort_unstable();
    found.dedup();
    // With the roots' own links left out, no cycle can be reached and nothing is reached twice.
    let mut links: Vec<_> = world
        .query::<(&Parent, Entity)>()
        .iter()
        .filter(|(_, child)| found.binary_search(child).is_err())
        .map(|(parent, child)| (parent.0, child))
        .collect();
    if !links.iter().any(|(parent, _)| found.binary_search(parent).is_ok()) {
        return found;
    }
    links.sort_unstable();
    // Breadth first, with `found` as its own queue.
    let mut next = 0;
    while let Some(&entity) = found.get(next) {
        let from = links.partition_point(|&(parent, _)| parent < entity);
        found.extend(links[from..].iter().take_while(|link| link.0 == entity).map(|link| link.1));
        next += 1;
    }
    found
}

/// What [`locate`] needs to know of one entity.
pub(crate) struct Link {
    pub(crate) local: Affine2,
    pub(crate) parent: Option<Entity>,
    /// The parallax layer that it is the root of, as extraction numbers them, or 0 for none.
    pub(crate) layer: usize,
}

impl Link {
    #[inline]
    pub(crate) fn new(transform: Option<&Transform>, parent: Option<&Parent>) -> Self {
        let local = transform.map_or(Affine2::IDENTITY, Transform::matrix);
        Self { local, parent: parent.map(|parent| parent.0), layer: 0 }
    }
}

fn link_of(world: &World, entity: Entity) -> Option<Link> {
    let entity = world.entity(entity).ok()?;
    Some(Link::new(entity.get::<&Transform>().as_deref(), entity.get::<&Parent>().as_deref()))
}

/// Reads the [`Link`] of any entity without the locking that [`world_transform`] pays for, and
/// from any thread. It borrows every [`Transform`] and [`Parent`], shared, while it lives.
pub(crate) struct Links<'w>(ViewBorrow<'w, (Option<&'static Transform>, Option<&'static Parent>)>);

impl<'w> Links<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        Self(world.view())
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<Link> {
        self.0.get(entity).map(|(transform, parent)| Link::new(transform, parent))
    }
}

/// An entity's place in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldPlace {
    entity: Entity,
    ancestors: u32,
    pub(crate) matrix: Affine2,
    /// The first [`Link::layer`] on the way to the root that is not 0.
    pub(crate) layer: usize,
}

impl WorldPlace {
    #[inline(always)]
    pub(crate) fn can_have_children(&self) -> bool {
        self.ancestors < Parent::MAX_DEPTH
    }
}

/// Places an entity by following `links`, which gives `None` for a dead one.
///
/// `memo` remembers recent answers, so that relatives share the work. Its length is 0 or a power of
/// two. Matrices are always multiplied from the root down, so the result does not depend on it.
#[inline(always)]
pub(crate) fn locate(
    entity: Entity,
    links: &impl Fn(Entity) -> Option<Link>,
    memo: &mut [Option<WorldPlace>],
) -> Result<WorldPlace, HierarchyError> {
    if let Some(known) = recall(entity, memo) {
        return Ok(known);
    }
    climb(entity, Parent::MAX_DEPTH, links, memo)
        .map_err(|dead| dead.map_or(HierarchyError::TooDeep(entity), HierarchyError::NoEntity))
}

#[inline(always)]
fn memo_index(entity: Entity, memo: &[Option<WorldPlace>]) -> usize {
    entity.id() as usize & memo.len().wrapping_sub(1)
}

#[inline(always)]
fn recall(entity: Entity, memo: &[Option<WorldPlace>]) -> Option<WorldPlace> {
    memo.get(memo_index(entity, memo))?.filter(|known| known.entity == entity)
}

/// Places an entity after its ancestors, and leaves each of them in `memo`.
///
/// Fails with the dead entity, or with `None` if there are too many ancestors.
fn climb(
    entity: Entity,
    steps_left: u32,
    links: &impl Fn(Entity) -> Option<Link>,
    memo: &mut [Option<WorldPlace>],
) -> Result<WorldPlace, Option<Entity>> {
    let link = links(entity).ok_or(Some(entity))?;
    let mut placed = WorldPlace { entity, ancestors: 0, matrix: link.local, layer: link.layer };
    if let Some(parent) = link.parent {
        let parent = match recall(parent, memo) {
            Some(known) => known,
            None => climb(parent, steps_left.checked_sub(1).ok_or(None)?, links, memo)?,
        };
        if !parent.can_have_children() {
            return Err(None);
        }
        placed.ancestors = parent.ancestors + 1;
        placed.matrix = parent.matrix * link.local;
        placed.layer = if link.layer == 0 { parent.layer } else { link.layer };
    }
    if let Some(entry) = memo.get_mut(memo_index(entity, memo)) {
        *entry = Some(placed);
    }
    Ok(placed)
}
