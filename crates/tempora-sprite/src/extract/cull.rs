//! The one pass over the sprites: placing them, and keeping those in view.

use glam::Affine2;
use hecs::Entity;
use tempora_core::Simd;
use tempora_schedule::for_each_batch;

use super::Context;
use super::blocks::Blocks;
use super::key::Key;
use super::page::{Newcomer, PAGE_ROWS, Page};
use super::quad::for_each_quad;
use crate::hierarchy::{Link, Links, Placed, locate};
use crate::{DrawOrder, Parent, Sprite, Transform};

type Row<'a> = (Entity, &'a Sprite, Option<&'a Transform>, Option<&'a Parent>);

const ROW_NANOS: usize = 8;
/// How many ancestors a page remembers. Relatives tend to be spawned together, so their ids differ
/// in the low bits, and their rows are close.
const MEMO_LEN: usize = 128;

/// Refills `pages`, one for each batch of rows, and returns how many of them are in use.
pub(super) fn cull(
    context: &Context<'_>,
    order: &DrawOrder,
    blocks: &Blocks,
    pages: &mut Vec<Page>,
) -> usize {
    let (mut rows, mut page_count, mut any_parent) = (0, 0, false);
    for archetype in context.world.archetypes().filter(|archetype| archetype.has::<Sprite>()) {
        rows += archetype.len() as usize;
        page_count += archetype.len().div_ceil(PAGE_ROWS) as usize;
        any_parent |= !archetype.is_empty() && archetype.has::<Parent>();
    }
    pages.resize_with(page_count.max(pages.len()), Page::default);
    // A page that is out of use must not vouch for its old keys when it comes back.
    for (index, page) in pages.iter_mut().enumerate().skip(page_count) {
        page.refill(index, blocks.layer_count(), |_| {});
    }

    let links = any_parent.then(|| Links::new(context.world));
    let culler = Culler { context, order, blocks, links };
    let simd = Simd::detect();
    let mut query = context.world.query::<Row<'_>>();
    let batches = query.iter_batched(PAGE_ROWS).zip(pages.iter_mut().enumerate());
    for_each_batch(context.executor, rows * ROW_NANOS, batches, |(rows, (index, page))| {
        page.refill(index, blocks.layer_count(), |page| {
            simd.run(
                #[inline(always)]
                || culler.cull_page(rows, index, page),
            );
        });
    });
    page_count
}

struct Culler<'a> {
    context: &'a Context<'a>,
    order: &'a DrawOrder,
    blocks: &'a Blocks,
    links: Option<Links<'a>>,
}

impl Culler<'_> {
    #[inline(always)]
    fn cull_page<'r>(&self, rows: impl Iterator<Item = Row<'r>>, index: usize, page: &mut Page) {
        let mut memo = None;
        for (entity, sprite, transform, parent) in rows {
            let number = sprite.ticket.number(entity);
            page.highest_number = page.highest_number.max(number.unwrap_or(0));
            if let (Some(number), Some(transform), None, 0) =
                (number, transform, parent, self.blocks.layer_of(entity))
            {
                self.add(sprite, &transform.matrix(), number, 0, page);
            } else {
                let memo = memo.get_or_insert([None; MEMO_LEN]);
                self.add_uncommon((entity, sprite, transform, parent), memo, index, page);
            }
        }
    }

    /// Adds a sprite that is new, or has a parent or no transform, or is the root of a layer.
    #[inline(never)]
    fn add_uncommon(
        &self,
        row: Row<'_>,
        memo: &mut [Option<Placed>],
        index: usize,
        page: &mut Page,
    ) {
        let (entity, sprite, transform, parent) = row;
        let number = sprite.ticket.number(entity);
        let (mut layer, mut quads) = (0, 0..0);
        match self.place(entity, Link::new(transform, parent), memo) {
            Some(Placed { mut matrix, mark, .. }) => {
                layer = mark;
                quads.start = page.layers[layer].keys().len();
                match self.blocks.shift_of(layer) {
                    Some(shift) => {
                        matrix.translation += shift;
                        self.add(sprite, &matrix, number.unwrap_or(0), layer, page);
                    }
                    None => page.culled += usize::from(sprite.visible),
                }
                quads.end = page.layers[layer].keys().len();
            }
            None => page.skipped += usize::from(sprite.visible),
        }
        if number.is_none() {
            page.newcomers.push(Newcomer { entity, page: index, layer, quads });
        }
    }

    fn place(&self, entity: Entity, link: Link, memo: &mut [Option<Placed>]) -> Option<Placed> {
        let marked = |entity, link| Link { mark: self.blocks.layer_of(entity), ..link };
        let links = |entity| Some(marked(entity, self.links.as_ref()?.get(entity)?));
        let parent = link.parent.map(|parent| locate(parent, &links, memo)).transpose().ok()?;
        Placed::below(parent.as_ref(), entity, &marked(entity, link))
    }

    #[inline(always)]
    fn add(&self, sprite: &Sprite, to_world: &Affine2, number: u32, layer: usize, page: &mut Page) {
        let Context { sheets, view, .. } = *self.context;
        for_each_quad(
            sprite,
            to_world,
            sheets,
            #[inline(always)]
            |quad| {
                let Some(mut quad) = quad.filter(|_| !sprite.depth.is_nan()) else {
                    return page.skipped += 1;
                };
                if view.camera().pixel_perfect {
                    quad.origin = view.snap(quad.origin);
                }
                if view.sees(&quad) {
                    let y =
                        self.order.is_sorted_by_y(sprite.depth).then_some(to_world.translation.y);
                    page.layers[layer].push(Key::new(sprite.depth, y, number), quad);
                } else if quad.is_finite() {
                    page.culled += 1;
                } else {
                    page.skipped += 1;
                }
            },
        );
    }
}
