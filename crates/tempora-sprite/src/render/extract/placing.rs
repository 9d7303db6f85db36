//! Where the sprites of a few rows are in the world.
//!
//! Culling asks first for a rough [`Pose`] of every row, and then for the matrices of those that may
//! be seen. A [`Transform`] gives the first without any trigonometry.

use glam::{Affine2, Vec2, Vec4};
use hecs::Entity;
use tempora_core::internal::SetBits;
use tempora_core::math;

use super::groups::QuadGroups;
use super::lanes::{LANES, first_lanes, lanes_where};
use crate::components::hierarchy::{KnownPlaces, Link, LinkSource, Links, WorldPlace, locate};
use crate::components::pixel_grid::PixelGrid;
use crate::{Parent, Transform};

/// Sines are worked out for this many rows at a time, or skipped for them all.
const TURN_LANES: usize = 16;

/// A place in the world, as far as it can be known cheaply.
pub(super) trait Pose {
    fn position(&self) -> Vec2;

    /// A factor that no length grows by more than. It is not finite if the matrix is not.
    fn most_stretch(&self) -> f32;
}

impl Pose for Transform {
    #[inline(always)]
    fn position(&self) -> Vec2 {
        self.position
    }

    #[inline(always)]
    fn most_stretch(&self) -> f32 {
        // The product is NaN for a rotation that is not finite.
        self.scale.abs().element_sum() + self.rotation * 0.0
    }
}

impl Pose for Affine2 {
    #[inline(always)]
    fn position(&self) -> Vec2 {
        self.translation
    }

    #[inline(always)]
    fn most_stretch(&self) -> f32 {
        Vec4::from_array(self.matrix2.to_cols_array()).abs().element_sum()
    }
}

/// The matrix of each row's rotation.
pub(super) struct Turns([Vec4; LANES]);

impl Turns {
    /// They are right at least for the `wanted` lanes.
    #[inline(always)]
    pub(super) fn of(transforms: &[Transform], wanted: u64) -> Self {
        let mut turns = [Transform::turn_to(Vec2::X); LANES];
        let mut angles = [0.0; LANES];
        let (whole, rest) = transforms.as_chunks::<TURN_LANES>();
        for (angles, transforms) in angles.as_chunks_mut().0.iter_mut().zip(whole) {
            *angles = transforms.each_ref().map(|transform| transform.rotation);
        }
        for (angle, transform) in angles[whole.len() * TURN_LANES..].iter_mut().zip(rest) {
            *angle = transform.rotation;
        }
        let turned = wanted & lanes_where(&angles, |angle| angle.to_bits() != 0);
        let parts = turns.chunks_exact_mut(TURN_LANES).zip(angles.as_chunks::<TURN_LANES>().0);
        for (part, (turns, angles)) in parts.enumerate() {
            if turned >> (part * TURN_LANES) & first_lanes(TURN_LANES) == 0 {
                continue;
            }
            let (mut sines, mut cosines) = ([0.0; TURN_LANES], [0.0; TURN_LANES]);
            for lane in 0..TURN_LANES {
                (sines[lane], cosines[lane]) = math::sin_cos(angles[lane]);
            }
            for (lane, turn) in turns.iter_mut().enumerate() {
                *turn = Transform::turn_to(Vec2::new(cosines[lane], sines[lane]));
            }
        }
        Self(turns)
    }

    /// Makes every matrix mirror y first.
    #[inline(always)]
    pub(super) fn mirror_y(&mut self) {
        self.0.iter_mut().for_each(|turn| *turn *= Vec4::new(1.0, 1.0, -1.0, -1.0));
    }

    /// The matrix of the transform in `lane`.
    #[inline(always)]
    pub(super) fn matrix(&self, lane: usize, transform: &Transform) -> Affine2 {
        transform.turned_matrix(self.0[lane])
    }
}

/// The places of rows that have parents, or may be the roots of parallax layers.
pub(super) struct NestedPlaces {
    /// With each layer's shift. NaN in the lanes that are `lost` or `hidden`.
    pub(super) matrices: [Affine2; LANES],
    pub(super) layers: [u32; LANES],
    /// The lanes that have a dead ancestor, or too many.
    pub(super) lost: u64,
    /// The lanes whose whole layer is culled.
    pub(super) hidden: u64,
}

impl NestedPlaces {
    pub(super) const NONE: Self =
        Self { matrices: [Affine2::NAN; LANES], layers: [0; LANES], lost: 0, hidden: 0 };
}

/// Applies ancestors and layers to rows.
pub(super) struct Placer<'a> {
    pub(super) groups: &'a QuadGroups,
    /// `None` unless the camera is pixel-perfect.
    pub(super) grid: Option<PixelGrid>,
    /// `None` if no sprite has a parent.
    links: Option<&'a Links<'a>>,
    known: &'a mut KnownPlaces,
}

impl<'a> Placer<'a> {
    /// Forgets what `known` holds, which was of the world as it was.
    pub(super) fn new(
        groups: &'a QuadGroups,
        grid: Option<PixelGrid>,
        links: Option<&'a Links<'a>>,
        known: &'a mut KnownPlaces,
    ) -> Self {
        known.clear();
        Self { groups, grid, links, known }
    }

    /// Places up to [`LANES`] rows. `parents` is empty if they have none.
    #[inline(always)]
    pub(super) fn place(
        &mut self,
        ids: &[u32],
        transforms: &[Transform],
        parents: &[Parent],
        places: &mut NestedPlaces,
    ) {
        let (turns, grid) = (Turns::of(transforms, u64::MAX), self.grid);
        places.lost = 0;
        places.hidden = 0;
        let mut unplaced = first_lanes(ids.len());
        if let Some(links) = self.links.filter(|_| self.groups.layer_count() == 1) {
            // The look-ups have a loop of their own, so that their loads overlap.
            let mut roots = [None; LANES];
            for (root, parent) in roots.iter_mut().zip(parents) {
                *root = links.transform_of_root(parent.0);
            }
            for (lane, (root, transform)) in roots.iter().zip(transforms).enumerate() {
                if let Some(root) = root {
                    let root = WorldPlace::of_root(root.matrix(), 0, grid);
                    let place = root.of_child(turns.matrix(lane, transform), 0, grid);
                    places.matrices[lane] = place.map_or(Affine2::NAN, |place| place.matrix);
                }
            }
            unplaced &= lanes_where(&roots, Option::is_none);
        }
        for lane in SetBits::<LANES>(unplaced) {
            let (id, transform) = (ids[lane], &transforms[lane]);
            places.matrices[lane] = Affine2::NAN;
            let (local, layer) = (turns.matrix(lane, transform), self.groups.layer_of(id));
            let place = match parents.get(lane) {
                Some(parent) => {
                    self.locate(parent.0).and_then(|it| it.of_child(local, layer, grid))
                }
                None => Some(WorldPlace::of_root(local, layer, grid)),
            };
            let Some(WorldPlace { mut matrix, layer, .. }) = place else {
                places.lost |= 1 << lane;
                continue;
            };
            let Some(shift) = self.groups.shift_of(layer) else {
                places.hidden |= 1 << lane;
                continue;
            };
            matrix.translation += shift;
            places.matrices[lane] = matrix;
            places.layers[lane] = layer;
        }
    }

    #[inline(always)]
    fn locate(&mut self, entity: Entity) -> Option<WorldPlace> {
        let source = LayeredLinks { links: self.links?, groups: self.groups, grid: self.grid };
        locate(entity, &source, Some(self.known)).ok()
    }
}

/// A world's links, with the layers that start at them.
pub(super) struct LayeredLinks<'a> {
    pub(super) links: &'a Links<'a>,
    pub(super) groups: &'a QuadGroups,
    pub(super) grid: Option<PixelGrid>,
}

impl LinkSource for LayeredLinks<'_> {
    #[inline(always)]
    fn link(&self, entity: Entity) -> Option<Link> {
        Some(Link { layer: self.groups.layer_of(entity.id()), ..self.links.link(entity)? })
    }

    #[inline(always)]
    fn pixel_grid(&self) -> Option<PixelGrid> {
        self.grid
    }
}
