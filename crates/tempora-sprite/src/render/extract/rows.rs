//! Placing a run of sprites in the world.

use std::ops::Range;

use glam::{Affine2, Vec2};
use hecs::{Archetype, Entity};
use prefetch_index::prefetch_index;
use tempora_core::{Simd, math};

use super::binner::QuadBinner;
use super::bins::UnnumberedSprite;
use super::context::ExtractContext;
use super::groups::QuadGroups;
use super::quad::for_each_quad;
use crate::components::hierarchy::{Link, Links, WorldPlace, locate};
use crate::{Parent, Sheets, Sprite, Transform};

const LANES: usize = 64;
/// How many ancestors are remembered. Relatives tend to be spawned together, so their ids differ
/// in the low bits, and their rows are close.
const MEMO_LEN: usize = 128;

/// Takes sprites from hecs's columns to a [`QuadBinner`].
pub(super) struct RowReader<'a> {
    sheets: &'a Sheets,
    groups: &'a QuadGroups,
    /// `None` if no sprite has a parent.
    links: Option<&'a Links<'a>>,
    memo: [Option<WorldPlace>; MEMO_LEN],
    binner: QuadBinner<'a>,
}

/// Up to [`LANES`] consecutive rows.
struct SpriteRows<'a> {
    first: usize,
    ids: &'a [u32],
    sprites: &'a [Sprite],
    transforms: &'a [Transform],
    /// Empty if they have none.
    parents: &'a [Parent],
}

impl<'a> RowReader<'a> {
    pub(super) fn new(
        context: &ExtractContext<'a>,
        groups: &'a QuadGroups,
        links: Option<&'a Links<'a>>,
        binner: QuadBinner<'a>,
    ) -> Self {
        Self { sheets: context.sheets, groups, links, memo: [None; MEMO_LEN], binner }
    }

    /// Reads some rows of the world's archetype number `index`.
    pub(super) fn read(&mut self, archetype: &Archetype, index: usize, rows: Range<usize>) {
        static IDENTITY: [Transform; LANES] = [Transform::IDENTITY; LANES];
        let Some(sprites) = archetype.get::<&Sprite>() else { return };
        let (transforms, parents) = (archetype.get::<&Transform>(), archetype.get::<&Parent>());
        for first in rows.clone().step_by(LANES) {
            let run = first..rows.end.min(first + LANES);
            let rows = SpriteRows {
                first,
                ids: &archetype.ids()[run.clone()],
                sprites: &sprites[run.clone()],
                transforms: transforms.as_deref().map_or(&IDENTITY, |column| &column[run.clone()]),
                parents: parents.as_deref().map_or(&[], |column| &column[run]),
            };
            Simd::detect().run(
                #[inline(always)]
                || self.read_lanes(&rows, index),
            );
        }
    }

    pub(super) fn finish(mut self) {
        self.binner.flush();
    }

    #[inline(always)]
    fn read_lanes(&mut self, rows: &SpriteRows<'_>, archetype: usize) {
        // The trigonometry comes first, in loops of its own, where it vectorises. The main loop
        // branches for each sprite, and does not.
        let (mut sines, mut cosines) = ([0.0; LANES], [0.0; LANES]);
        for (angle, transform) in sines.iter_mut().zip(rows.transforms) {
            *angle = transform.rotation;
        }
        for (sin, cos) in sines.iter_mut().zip(&mut cosines) {
            (*sin, *cos) = math::sin_cos(*sin);
        }

        // With no parents and no trees, a transform is already in the world, and in the scene.
        let is_flat = rows.parents.is_empty() && self.groups.layer_count() == 1;
        let mut highest_number = self.binner.worker.highest_number;
        let lanes = rows.ids.iter().zip(rows.sprites).zip(rows.transforms).zip(0..LANES);
        for (((&id, sprite), transform), lane) in lanes {
            // Later rows are fetched while these are worked on. A sprite is longer than a cache
            // line, so it takes two hints, in bytes from any field of this one, to miss none.
            let byte = std::slice::from_ref(&sprite.visible);
            prefetch_index(byte, LANES / 2 * size_of::<Sprite>());
            prefetch_index(byte, LANES / 2 * size_of::<Sprite>() + size_of::<Sprite>() / 2);
            prefetch_index(rows.transforms, lane + 2 * LANES);
            let Some(number) = sprite.draw_number.held_by(id) else {
                self.defer(UnnumberedSprite { id, archetype, row: rows.first + lane });
                continue;
            };
            highest_number = highest_number.max(number);
            if !sprite.visible {
                continue;
            }
            let mut to_world = transform.matrix_facing(Vec2::new(cosines[lane], sines[lane]));
            if !is_flat {
                let Some(placed) = self.place(id, to_world, rows.parents.get(lane)) else {
                    continue;
                };
                to_world = placed;
            }
            self.add(sprite, &to_world, number);
        }
        self.binner.worker.highest_number = highest_number;
    }

    #[cold]
    fn defer(&mut self, sprite: UnnumberedSprite) {
        self.binner.worker.unnumbered.push(sprite);
    }

    /// Applies a sprite's ancestors and selects its layer. `None` if that leaves it out.
    #[inline(always)]
    fn place(&mut self, id: u32, local: Affine2, parent: Option<&Parent>) -> Option<Affine2> {
        let (mut to_world, mut layer) = (local, self.groups.layer_of(id));
        if let Some(&Parent(parent)) = parent {
            let (groups, links) = (self.groups, self.links?);
            let links = |entity: Entity| {
                Some(Link { layer: groups.layer_of(entity.id()), ..links.get(entity)? })
            };
            let Some(parent) =
                locate(parent, &links, &mut self.memo).ok().filter(WorldPlace::can_have_children)
            else {
                self.binner.worker.skipped += 1;
                return None;
            };
            to_world = parent.matrix * local;
            layer = if layer == 0 { parent.layer } else { layer };
        }
        let Some(shift) = self.groups.shift_of(layer) else {
            self.binner.worker.culled += 1;
            return None;
        };
        self.binner.select_layer(layer);
        to_world.translation += shift;
        Some(to_world)
    }

    #[inline(always)]
    fn add(&mut self, sprite: &Sprite, to_world: &Affine2, number: u32) {
        for_each_quad(
            sprite,
            to_world,
            self.sheets,
            #[inline(always)]
            |quad| match quad {
                Some(quad) => self.binner.push(quad, sprite.depth, to_world.translation.y, number),
                None => self.binner.worker.skipped += 1,
            },
        );
    }
}
