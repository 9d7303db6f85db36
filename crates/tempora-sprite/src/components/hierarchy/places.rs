//! Working out where an entity is in the world, from the transforms of its ancestors.

use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use prefetch_index::prefetch_index;

use super::{Ancestors, HierarchyError, Inherit, Parent};
use crate::components::pixel_grid::PixelGrid;
use crate::{Sprite, Transform, VisualOffset};

/// What [`locate`] needs to know of one entity.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) local: Affine2,
    pub(crate) parent: Option<Entity>,
    /// The parallax layer that it is the root of, as extraction numbers them, or 0 for none.
    pub(crate) layer: u32,
}

impl Link {
    #[inline(always)]
    fn new(transform: Option<&Transform>, parent: Option<&Parent>) -> Self {
        let local = transform.map_or(Affine2::IDENTITY, Transform::matrix);
        Self { local, parent: parent.map(|parent| parent.0), layer: 0 }
    }
}

/// Something to read links from.
pub(crate) trait LinkSource {
    /// `None` for a dead entity.
    fn link(&self, entity: Entity) -> Option<Link>;

    /// What each entity's place is snapped to, if anything.
    #[inline(always)]
    fn pixel_grid(&self) -> Option<PixelGrid> {
        None
    }
}

impl LinkSource for World {
    fn link(&self, entity: Entity) -> Option<Link> {
        let entity = self.entity(entity).ok()?;
        let mut link =
            Link::new(entity.get::<&Transform>().as_deref(), entity.get::<&Parent>().as_deref());
        if let Some((parent, inherit)) = link.parent.zip(entity.get::<&Inherit>()) {
            link.local = inherit.mirrored(link.local, self.get::<&Sprite>(parent).ok().as_deref());
        }
        Some(link)
    }
}

/// Reads many links without the locking that a [`World`] pays for each, and from any
/// thread. It borrows every [`Transform`] and [`Parent`], shared, while it lives.
pub(crate) struct Links<'w> {
    view: ViewBorrow<'w, (Option<&'static Transform>, Option<&'static Parent>)>,
    /// `None` if nothing inherits. Otherwise every [`Sprite`] is borrowed too.
    pub(crate) ancestors: Option<Ancestors<'w>>,
    /// `None` unless they are for drawing, and some transform has an offset.
    offsets: Option<ViewBorrow<'w, &'static VisualOffset>>,
}

impl<'w> Links<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        Self { view: world.view(), ancestors: Ancestors::of(world), offsets: None }
    }

    /// Links that have each [`VisualOffset`] applied.
    pub(crate) fn for_drawing(world: &'w World) -> Self {
        let mut archetypes = world.archetypes().filter(|archetype| !archetype.is_empty());
        let is_used = archetypes.any(|it| it.has::<VisualOffset>() && it.has::<Transform>());
        Self { offsets: is_used.then(|| world.view()), ..Self::new(world) }
    }

    #[inline(always)]
    fn offset(&self, entity: Entity) -> Option<&VisualOffset> {
        self.offsets.as_ref()?.get(entity)
    }

    /// The entity's transform, if it is alive and has one, and no parent or offset. Memory is asked
    /// for it.
    #[inline(always)]
    pub(crate) fn transform_of_root(&self, entity: Entity) -> Option<&Transform> {
        let (Some(transform), None) = self.view.get(entity)? else { return None };
        prefetch_index(std::slice::from_ref(transform), 0);
        self.offset(entity).is_none().then_some(transform)
    }
}

impl LinkSource for Links<'_> {
    #[inline(always)]
    fn link(&self, entity: Entity) -> Option<Link> {
        let (transform, parent) = self.view.get(entity)?;
        let shifted = self.offset(entity).zip(transform).map(|(offset, it)| offset.apply_to(it));
        let mut link = Link::new(shifted.as_ref().or(transform), parent);
        if let Some(ancestors) = &self.ancestors {
            link.local = ancestors.mirrored(entity, link.local);
        }
        Some(link)
    }
}

/// An entity's place in the world.
///
/// Matrices are always multiplied from the root down, so it does not depend on how it was reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldPlace {
    pub(crate) matrix: Affine2,
    ancestors: u32,
    /// The first [`Link::layer`] on the way to the root that is not 0.
    pub(crate) layer: u32,
}

impl WorldPlace {
    /// The place of an entity that has no parent.
    #[inline(always)]
    pub(crate) fn of_root(mut local: Affine2, layer: u32, grid: Option<PixelGrid>) -> Self {
        if let Some(grid) = grid {
            local.translation = grid.position(local.translation);
        }
        Self { matrix: local, ancestors: 0, layer }
    }

    /// The place of a child of this entity, or `None` if it would have too many ancestors.
    #[inline(always)]
    pub(crate) fn of_child(
        &self,
        local: Affine2,
        layer: u32,
        grid: Option<PixelGrid>,
    ) -> Option<Self> {
        let mut matrix = self.matrix * local;
        if let Some(grid) = grid {
            let offset = grid.offset(self.matrix.transform_vector2(local.translation));
            matrix.translation = self.matrix.translation + offset;
        }
        (self.ancestors < Parent::MAX_DEPTH).then_some(Self {
            matrix,
            ancestors: self.ancestors + 1,
            layer: if layer == 0 { self.layer } else { layer },
        })
    }
}

/// The places that have been worked out since the world last changed.
///
/// With it, each entity is placed once, in whatever order its descendants ask. Roots are left out,
/// since reading their transforms again costs no more than a look-up.
#[derive(Clone, Debug, Default)]
// Different threads write to neighbours in a list of these, which must not share a cache line.
#[repr(align(128))]
pub(crate) struct KnownPlaces {
    /// By entity id. A stale index leads to no place or to another entity's, so none is ever reset.
    indices: Vec<u32>,
    places: Vec<(Entity, WorldPlace)>,
}

impl KnownPlaces {
    pub(crate) fn clear(&mut self) {
        self.places.clear();
    }

    #[inline(always)]
    fn get(&self, entity: Entity) -> Option<WorldPlace> {
        let index = *self.indices.get(entity.id() as usize)?;
        self.places.get(index as usize).filter(|known| known.0 == entity).map(|known| known.1)
    }

    #[inline(always)]
    fn insert(&mut self, entity: Entity, place: WorldPlace) {
        let id = entity.id() as usize;
        if id >= self.indices.len() {
            self.indices.resize((id + 1).next_power_of_two(), 0);
        }
        self.indices[id] = self.places.len() as u32;
        self.places.push((entity, place));
    }
}

/// Places an entity by following `links` up to its root.
#[inline(always)]
pub(crate) fn locate(
    entity: Entity,
    links: &impl LinkSource,
    known: Option<&mut KnownPlaces>,
) -> Result<WorldPlace, HierarchyError> {
    let link = links.link(entity).ok_or(HierarchyError::NoEntity(entity))?;
    if link.parent.is_none() {
        return Ok(WorldPlace::of_root(link.local, link.layer, links.pixel_grid()));
    }
    climb(entity, Parent::MAX_DEPTH, links, known)
        .map_err(|dead| dead.map_or(HierarchyError::TooDeep(entity), HierarchyError::NoEntity))
}

/// Places an entity after its ancestors, and leaves them in `known`.
///
/// Fails with the dead entity, or with `None` if there are too many ancestors.
fn climb(
    entity: Entity,
    steps_left: u32,
    links: &impl LinkSource,
    mut known: Option<&mut KnownPlaces>,
) -> Result<WorldPlace, Option<Entity>> {
    if let Some(place) = known.as_ref().and_then(|known| known.get(entity)) {
        return Ok(place);
    }
    let link = links.link(entity).ok_or(Some(entity))?;
    let Some(parent) = link.parent else {
        return Ok(WorldPlace::of_root(link.local, link.layer, links.pixel_grid()));
    };
    let above = climb(parent, steps_left.checked_sub(1).ok_or(None)?, links, known.as_deref_mut())?;
    let place = above.of_child(link.local, link.layer, links.pixel_grid()).ok_or(None)?;
    if let Some(known) = known {
        known.insert(entity, place);
    }
    Ok(place)
}
