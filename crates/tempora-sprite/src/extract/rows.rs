//! Placing a run of sprites in the world.

use std::ops::Range;

use glam::{Affine2, Vec2};
use hecs::{Archetype, Entity};
use prefetch_index::prefetch_index;
use tempora_core::{Simd, math};

use super::Context;
use super::blocks::Blocks;
use super::dealer::Dealer;
use super::quad::for_each_quad;
use super::shard::Newcomer;
use crate::hierarchy::{Link, Links, Placed, locate};
use crate::{Parent, Sheets, Sprite, Transform};

const LANES: usize = 64;
/// How many ancestors are remembered. Relatives tend to be spawned together, so their ids differ
/// in the low bits, and their rows are close.
const MEMO_LEN: usize = 128;

/// Takes sprites from hecs's columns to a [`Dealer`].
pub(super) struct RowReader<'a> {
    sheets: &'a Sheets,
    blocks: &'a Blocks,
    /// `None` if no sprite has a parent.
    links: Option<&'a Links<'a>>,
    memo: [Option<Placed>; MEMO_LEN],
    dealer: Dealer<'a>,
}

/// Up to [`LANES`] consecutive rows.
struct Rows<'a> {
    first: usize,
    ids: &'a [u32],
    sprites: &'a [Sprite],
    transforms: &'a [Transform],
    /// Empty if they have none.
    parents: &'a [Parent],
}

impl<'a> RowReader<'a> {
    pub(super) fn new(
        context: &Context<'a>,
        blocks: &'a Blocks,
        links: Option<&'a Links<'a>>,
        dealer: Dealer<'a>,
    ) -> Self {
        Self { sheets: context.sheets, blocks, links, memo: [None; MEMO_LEN], dealer }
    }

    /// Reads some rows of the world's archetype number `index`.
    pub(super) fn read(&mut self, archetype: &Archetype, index: usize, rows: Range<usize>) {
        static UNMOVED: [Transform; LANES] = [Transform::IDENTITY; LANES];
        let Some(sprites) = archetype.get::<&Sprite>() else { return };
        let (transforms, parents) = (archetype.get::<&Transform>(), archetype.get::<&Parent>());
        for first in rows.clone().step_by(LANES) {
            let run = first..rows.end.min(first + LANES);
            let rows = Rows {
                first,
                ids: &archetype.ids()[run.clone()],
                sprites: &sprites[run.clone()],
                transforms: transforms.as_deref().map_or(&UNMOVED, |column| &column[run.clone()]),
                parents: parents.as_deref().map_or(&[], |column| &column[run]),
            };
            Simd::detect().run(
                #[inline(always)]
                || self.read_lanes(&rows, index),
            );
        }
    }

    pub(super) fn finish(mut self) {
        self.dealer.flush();
    }

    #[inline(always)]
    fn read_lanes(&mut self, rows: &Rows<'_>, archetype: usize) {
        let (mut sines, mut cosines) = ([0.0; LANES], [0.0; LANES]);
        for (angle, transform) in sines.iter_mut().zip(rows.transforms) {
            *angle = transform.rotation;
        }
        for (sin, cos) in sines.iter_mut().zip(&mut cosines) {
            (*sin, *cos) = math::sin_cos(*sin);
        }

        let plain = rows.parents.is_empty() && self.blocks.layer_count() == 1;
        let mut highest_number = self.dealer.shard.highest_number;
        let lanes = rows.ids.iter().zip(rows.sprites).zip(rows.transforms).zip(0..LANES);
        for (((&id, sprite), transform), lane) in lanes {
            // Later rows are fetched while these are worked on. A sprite is longer than a cache
            // line, so it takes two hints, in bytes from any field of this one, to miss none.
            let byte = std::slice::from_ref(&sprite.visible);
            prefetch_index(byte, LANES / 2 * size_of::<Sprite>());
            prefetch_index(byte, LANES / 2 * size_of::<Sprite>() + size_of::<Sprite>() / 2);
            prefetch_index(rows.transforms, lane + 2 * LANES);
            let Some(number) = sprite.ticket.number(id) else {
                self.defer(Newcomer { id, archetype, row: rows.first + lane });
                continue;
            };
            highest_number = highest_number.max(number);
            if !sprite.visible {
                continue;
            }
            let mut to_world = transform.matrix_facing(Vec2::new(cosines[lane], sines[lane]));
            if !plain {
                let Some(placed) = self.place(id, to_world, rows.parents.get(lane)) else {
                    continue;
                };
                to_world = placed;
            }
            self.add(sprite, &to_world, number);
        }
        self.dealer.shard.highest_number = highest_number;
    }

    #[cold]
    fn defer(&mut self, newcomer: Newcomer) {
        self.dealer.shard.newcomers.push(newcomer);
    }

    /// Applies a sprite's ancestors and selects its layer. `None` if that leaves it out.
    #[inline(always)]
    fn place(&mut self, id: u32, local: Affine2, parent: Option<&Parent>) -> Option<Affine2> {
        let (mut to_world, mut layer) = (local, self.blocks.layer_of(id));
        if let Some(&Parent(parent)) = parent {
            let (blocks, links) = (self.blocks, self.links?);
            let links = |entity: Entity| {
                Some(Link { mark: blocks.layer_of(entity.id()), ..links.get(entity)? })
            };
            let Some(parent) =
                locate(parent, &links, &mut self.memo).ok().filter(Placed::can_have_children)
            else {
                self.dealer.shard.skipped += 1;
                return None;
            };
            to_world = parent.matrix * local;
            layer = if layer == 0 { parent.mark } else { layer };
        }
        let Some(shift) = self.blocks.shift_of(layer) else {
            self.dealer.shard.culled += 1;
            return None;
        };
        self.dealer.select(layer);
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
                Some(quad) => self.dealer.push(quad, sprite.depth, to_world.translation.y, number),
                None => self.dealer.shard.skipped += 1,
            },
        );
    }
}
