//! The sprites that [`Inherit`] from their parents.
//!
//! A tree that is sorted as one gives all its quads the key of its root. Quads with equal keys are
//! drawn in order of worker, and then in the order binned. So those behind their root go to the
//! first worker and the rest to the last, each in order of their own depths and numbers, and no
//! other sprite needs a wider key.

use hecs::{Archetype, Entity};
use tempora_schedule::for_each_batch;

use super::binner::QuadBinner;
use super::context::ExtractContext;
use super::key::SortKey;
use super::placing::LayeredLinks;
use super::quad::UntintedQuad;
use super::release_excess;
use super::style::{Style, StyleColumns};
use crate::components::hierarchy::{Ancestors, LinkSource, locate, tinted};
use crate::render::order::ordinal;
use crate::row_entities::RowEntities;
use crate::{CameraMask, Inherit, Parent, Sprite};

/// The unit of parallel work.
const BATCH_ROWS: usize = 2048;
/// Roughly what it costs to place one sprite and look its ancestors up.
const ROW_NANOS: usize = 60;

/// Whether the sprites of an archetype are this pass's to draw.
pub(super) fn inherits(archetype: &Archetype) -> bool {
    archetype.has::<Inherit>() && archetype.has::<Parent>() && archetype.has::<Sprite>()
}

/// Which side of its root a quad is drawn on. A root is on its own front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Behind,
    Front,
}

/// A quad, with what it is sorted by among other trees.
#[derive(Clone, Copy, Debug)]
struct TreeQuad {
    quad: UntintedQuad,
    layer: usize,
    depth: f32,
    y: f32,
    number: u32,
    /// Its place within its tree.
    rank: u64,
    side: Side,
}

#[derive(Clone, Debug, Default)]
// Different threads write to neighbours in a list of these, which must not share a cache line.
#[repr(align(128))]
struct Batch {
    quads: Vec<TreeQuad>,
    culled: usize,
    skipped: usize,
}

/// The inheriting sprites' quads that may be in view.
#[derive(Clone, Debug, Default)]
pub(super) struct InheritingQuads {
    batches: Vec<Batch>,
    /// The rank, the batch and the index there of each quad, in order.
    order: Vec<(u64, u32, u32)>,
}

impl InheritingQuads {
    /// Replaces the contents. Every sprite must have its number. With no `links`, nothing inherits.
    pub(super) fn collect(
        &mut self,
        context: &ExtractContext<'_>,
        links: Option<LayeredLinks<'_>>,
    ) {
        let Some((links, ancestors)) =
            links.as_ref().and_then(|it| Some((it, it.links.ancestors.as_ref()?)))
        else {
            *self = Self::default();
            return;
        };
        let runs = || {
            let archetypes = RowEntities::by_archetype(context.world).enumerate();
            archetypes.filter(|(_, (it, _))| inherits(it) && context.may_draw(it)).flat_map(
                |(index, (archetype, entities))| {
                    let len = archetype.len() as usize;
                    let rows = move |first| first..len.min(first + BATCH_ROWS);
                    (0..len).step_by(BATCH_ROWS).map(move |first| (index, entities, rows(first)))
                },
            )
        };
        self.batches.resize_with(runs().count(), Batch::default);
        let nanos = runs().map(|(.., rows)| rows.len() * ROW_NANOS).sum();
        let reader = TreeReader { context, links, ancestors };
        let batches = Vec::from_iter(runs()).into_iter().zip(&mut self.batches);
        for_each_batch(context.executor, nanos, batches, |((index, entities, rows), batch)| {
            batch.quads.clear();
            batch.culled = 0;
            batch.skipped = 0;
            let archetype = context.world.archetypes().nth(index);
            let archetype = archetype.expect("the world is borrowed");
            let (styles, masks) = (StyleColumns::borrow(archetype), archetype.get::<&CameraMask>());
            let rows = rows.filter(|&row| context.admits(masks.as_ref().map(|it| &it[row])));
            rows.for_each(|row| reader.read(entities.entity(row), styles.row(row), batch));
        });

        self.order.clear();
        for (batch, number) in self.batches.iter().zip(0..) {
            self.order
                .extend(batch.quads.iter().zip(0..).map(|(it, index)| (it.rank, number, index)));
        }
        self.order.sort_unstable();
        release_excess(&mut self.order);
    }

    /// Bins the quads of one side. The front also counts those that were left out.
    pub(super) fn bin(&self, side: Side, binner: &mut QuadBinner<'_>) {
        for &(_, batch, index) in &self.order {
            let found = &self.batches[batch as usize].quads[index as usize];
            if found.side == side {
                binner.make_room(found.layer, 1).push(
                    found.quad,
                    found.depth,
                    found.y,
                    found.number,
                );
            }
        }
        binner.flush();
        for batch in self.batches.iter().filter(|_| side == Side::Front) {
            binner.worker.culled += batch.culled;
            binner.worker.skipped += batch.skipped;
        }
    }
}

struct TreeReader<'a> {
    context: &'a ExtractContext<'a>,
    links: &'a LayeredLinks<'a>,
    ancestors: &'a Ancestors<'a>,
}

impl TreeReader<'_> {
    fn read(&self, entity: Entity, style: Style<'_>, batch: &mut Batch) {
        let Some(own) = self.ancestors.sprite(entity).filter(|it| it.visible) else { return };
        let Some(mut place) = locate(entity, self.links, None).ok().filter(|_| !own.depth.is_nan())
        else {
            batch.skipped += 1;
            return;
        };
        let inherited = self.ancestors.inherited(entity);
        if !inherited.visible {
            return;
        }
        let Some(shift) = self.links.groups.shift_of(place.layer) else {
            batch.culled += 1;
            return;
        };
        place.matrix.translation += shift;
        place.matrix.y_axis *= self.context.upright().y;
        let lead = self.ancestors.sprite(inherited.lead).unwrap_or(own);
        let y = self.sorting_y(inherited.root).unwrap_or(place.matrix.translation.y);
        let sprite = own.with_tint(tinted(own.tint, inherited.tint));
        style.for_each_quad(&sprite, self.context.sheets, self.links.grid, &place.matrix, |quad| {
            match quad {
                Some(quad) if self.context.view.bounds_overlap(&quad.untinted) => {
                    batch.quads.push(TreeQuad {
                        quad,
                        layer: place.layer as usize,
                        depth: lead.depth,
                        y,
                        number: lead.draw_number.number,
                        rank: rank(own),
                        side: if rank(own) < rank(lead) { Side::Behind } else { Side::Front },
                    });
                }
                Some(quad) if quad.untinted.is_finite() => batch.culled += 1,
                _ => batch.skipped += 1,
            }
        });
    }

    /// The y that the key of a sprite on `root` has, to the bit.
    fn sorting_y(&self, root: Entity) -> Option<f32> {
        let link = self.links.link(root)?;
        // A row with no parent, in a world with no layers, is never placed, and so is not snapped.
        if link.parent.is_none() && self.links.groups.layer_count() == 1 {
            return Some(link.local.translation.y);
        }
        let place = locate(root, self.links, None).ok()?;
        Some(place.matrix.translation.y + self.links.groups.shift_of(place.layer)?.y)
    }
}

fn rank(sprite: &Sprite) -> u64 {
    SortKey::major(ordinal(sprite.depth), sprite.draw_number.number)
}
