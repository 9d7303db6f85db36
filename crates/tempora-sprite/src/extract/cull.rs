//! The one pass over the sprites, shared out among the threads.

use hecs::{Archetype, World};
use tempora_schedule::for_each_batch;

use super::Context;
use super::blocks::Blocks;
use super::dealer::Dealer;
use super::rows::RowReader;
use super::shard::{MAX_SHARDS, Newcomer, Shard};
use super::sort::Layer;
use crate::hierarchy::Links;
use crate::{DrawOrder, Parent, Sprite};

const ROW_NANOS: usize = 10;
const MIN_SHARD_ROWS: usize = 2048;

/// Runs the pass, and holds what it found.
#[derive(Clone, Debug, Default)]
pub(super) struct Culler {
    /// The first is for newcomers. Each of the rest has an equal run of rows, and has the same run
    /// next frame if the world is the same, whichever thread takes it.
    pub(super) shards: Vec<Shard>,
    newcomers: Vec<Newcomer>,
}

impl Culler {
    /// Refills the shards, and numbers the sprites that are new.
    pub(super) fn cull(
        &mut self,
        context: &Context<'_>,
        order: &mut DrawOrder,
        blocks: &Blocks,
        layers: &[Layer],
    ) {
        let world = context.world;
        let any_parent = with_sprites(world).any(|(_, archetype)| archetype.has::<Parent>());
        let links = any_parent.then(|| Links::new(world));

        self.read_numbered(context, order, blocks, layers, links.as_ref());
        if order.make_room(world, self.newcomers.len()) {
            // Every number has changed, and the keys with them.
            self.read_numbered(context, order, blocks, layers, links.as_ref());
        }

        self.newcomers.sort_unstable();
        let archetype_of = |newcomer: &Newcomer| world.archetypes().nth(newcomer.archetype);
        let runs = || {
            let runs =
                self.newcomers.chunk_by(|a, b| (a.archetype, a.row + 1) == (b.archetype, b.row));
            runs.filter_map(|run| Some((archetype_of(&run[0])?, run)))
        };
        for (archetype, run) in runs() {
            if let Some(mut sprites) = archetype.get::<&mut Sprite>() {
                run.iter().for_each(|new| sprites[new.row].ticket = order.next_ticket(new.id));
            }
        }
        let dealer = Dealer::new(context.view, order, layers, &mut self.shards[0], 0);
        let mut reader = RowReader::new(context, blocks, links.as_ref(), dealer);
        for (archetype, run) in runs() {
            reader.read(archetype, run[0].archetype, run[0].row..run[0].row + run.len());
        }
        reader.finish();
    }

    /// Deals the sprites that have a number, and lists the rest.
    fn read_numbered(
        &mut self,
        context: &Context<'_>,
        order: &mut DrawOrder,
        blocks: &Blocks,
        layers: &[Layer],
        links: Option<&Links<'_>>,
    ) {
        let rows: usize =
            with_sprites(context.world).map(|(_, archetype)| archetype.len() as usize).sum();
        // More shards than threads, so that a thread that starts late holds the others up less.
        let wanted = match context.executor.threads() {
            0 | 1 => 1,
            threads => threads.saturating_mul(2),
        };
        let count = wanted.min(rows / MIN_SHARD_ROWS).clamp(1, MAX_SHARDS);
        let share = rows.div_ceil(count);
        self.shards.resize_with(1 + count, Shard::default);

        let shards = self.shards.iter_mut().enumerate().skip(1);
        for_each_batch(context.executor, rows * ROW_NANOS, shards, |(index, shard)| {
            let dealer = Dealer::new(context.view, order, layers, shard, index);
            let mut reader = RowReader::new(context, blocks, links, dealer);
            let (mut skip, mut left) = ((index - 1) * share, share);
            for (index, archetype) in with_sprites(context.world) {
                let start = skip.min(archetype.len() as usize);
                let len = left.min(archetype.len() as usize - start);
                if len > 0 {
                    reader.read(archetype, index, start..start + len);
                }
                (skip, left) = (skip - start, left - len);
            }
            reader.finish();
        });

        self.newcomers.clear();
        for shard in &self.shards[1..] {
            order.witness(shard.highest_number);
            self.newcomers.extend_from_slice(&shard.newcomers);
        }
    }
}

/// The archetypes that hold any sprite, with their indices.
fn with_sprites(world: &World) -> impl Iterator<Item = (usize, &Archetype)> {
    let archetypes = world.archetypes().enumerate();
    archetypes.filter(|(_, archetype)| !archetype.is_empty() && archetype.has::<Sprite>())
}
