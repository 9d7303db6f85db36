//! The one pass over the sprites, shared out among the threads.
//!
//! A sprite with no draw number cannot have a key yet, and threads cannot give numbers out without
//! their timing deciding the order. So workers only list such sprites. They are then numbered in
//! order of entity, and read on one thread.

use hecs::Archetype;
use tempora_schedule::for_each_batch;

use super::binner::QuadBinner;
use super::bins::{MAX_WORKERS, UnnumberedSprite, WorkerBins};
use super::context::ExtractContext;
use super::groups::QuadGroups;
use super::inheriting::{InheritingQuads, Side, inherits};
use super::placing::{LayeredLinks, Placer};
use super::rows::RowReader;
use super::sort::LayerOrder;
use crate::components::hierarchy::{KnownPlaces, Links};
use crate::{DrawOrder, Parent, Sprite};

/// Roughly what it costs to place and cull one sprite.
const ROW_NANOS: usize = 10;
const MIN_WORKER_ROWS: usize = 2048;

/// Runs the pass, and holds what it found.
#[derive(Clone, Debug, Default)]
pub(super) struct Culler {
    /// The first is for sprites that had no number. Each of the rest has an equal run of rows, and
    /// has the same run next frame if the world is the same, whichever thread takes it. If any
    /// sprites inherit, the first also has those behind their roots, and one more has the others.
    pub(super) workers: Vec<WorkerBins>,
    /// One for each worker that reads rows, so that none waits for another to place an ancestor.
    known_places: Vec<KnownPlaces>,
    unnumbered: Vec<UnnumberedSprite>,
    inheriting: InheritingQuads,
}

impl Culler {
    /// Refills the bins, and numbers the sprites that are new.
    pub(super) fn cull(
        &mut self,
        context: &ExtractContext<'_>,
        order: &mut DrawOrder,
        groups: &QuadGroups,
        layers: &[LayerOrder],
    ) {
        let world = context.world;
        let any_parent = with_sprites(context).any(|(_, archetype)| archetype.has::<Parent>());
        let borrow_links = || any_parent.then(|| Links::for_drawing(world));

        let mut links = borrow_links();
        self.read_numbered(context, order, groups, layers, links.as_ref());
        // Numbering writes to sprites, which the links borrow if any entity inherits.
        links.take_if(|links| links.ancestors.is_some() && !self.unnumbered.is_empty());
        if order.make_room(world, self.unnumbered.len()) {
            // Every number has changed, and the keys with them.
            self.read_numbered(context, order, groups, layers, borrow_links().as_ref());
        }

        self.unnumbered.sort_unstable();
        let archetype_of = |sprite: &UnnumberedSprite| world.archetypes().nth(sprite.archetype);
        // Sprites that were spawned together lie in consecutive rows, and are handled as one run.
        let runs = || {
            let runs =
                self.unnumbered.chunk_by(|a, b| (a.archetype, a.row + 1) == (b.archetype, b.row));
            runs.filter_map(|run| Some((archetype_of(&run[0])?, run)))
        };
        for (archetype, run) in runs() {
            if let Some(mut sprites) = archetype.get::<&mut Sprite>() {
                run.iter().for_each(|new| sprites[new.row].draw_number = order.next_number(new.id));
            }
        }
        let (links, grid) = (links.or_else(borrow_links), context.view.pixel_grid());
        self.inheriting
            .collect(context, links.as_ref().map(|links| LayeredLinks { links, groups, grid }));
        if let Some(last) = self.workers.get_mut(self.known_places.len()) {
            self.inheriting.bin(Side::Front, &mut QuadBinner::new(context, order, layers, last));
        }
        let mut binner = QuadBinner::new(context, order, layers, &mut self.workers[0]);
        self.inheriting.bin(Side::Behind, &mut binner);
        let placer = Placer::new(groups, grid, links.as_ref(), &mut self.known_places[0]);
        let mut reader = RowReader::new(context, placer, binner);
        for (archetype, run) in runs() {
            reader.read(archetype, run[0].archetype, run[0].row..run[0].row + run.len());
        }
        reader.finish();
    }

    /// Bins the sprites that have a number, and lists the rest.
    fn read_numbered(
        &mut self,
        context: &ExtractContext<'_>,
        order: &mut DrawOrder,
        groups: &QuadGroups,
        layers: &[LayerOrder],
        links: Option<&Links<'_>>,
    ) {
        let rows: usize =
            with_sprites(context).map(|(_, archetype)| archetype.len() as usize).sum();
        // More workers than threads, so that a thread that starts late holds the others up less.
        let wanted = match context.executor.threads() {
            0 | 1 => 1,
            threads => threads.saturating_mul(2),
        };
        let extra = usize::from(with_sprites(context).any(|(_, it)| inherits(it)));
        let count = wanted.min(rows / MIN_WORKER_ROWS).clamp(1, MAX_WORKERS - extra);
        let share = rows.div_ceil(count);
        self.workers.resize_with(1 + count + extra, WorkerBins::default);
        self.known_places.resize_with(1 + count, KnownPlaces::default);

        let workers = self.workers.iter_mut().zip(&mut self.known_places).enumerate().skip(1);
        for_each_batch(context.executor, rows * ROW_NANOS, workers, |(index, (worker, known))| {
            let binner = QuadBinner::new(context, order, layers, worker);
            let mut reader = RowReader::new(
                context,
                Placer::new(groups, context.view.pixel_grid(), links, known),
                binner,
            );
            // A worker's share is a range of the rows of all these archetypes laid end to end.
            let mut skip = (index - 1) * share;
            let mut left = share;
            for (index, archetype) in with_sprites(context) {
                let start = skip.min(archetype.len() as usize);
                let len = left.min(archetype.len() as usize - start);
                if len > 0 {
                    reader.read(archetype, index, start..start + len);
                }
                skip -= start;
                left -= len;
            }
            reader.finish();
        });

        self.unnumbered.clear();
        for worker in &self.workers[1..=count] {
            order.note_number(worker.highest_number);
            self.unnumbered.extend_from_slice(&worker.unnumbered);
        }
    }
}

/// The archetypes that hold any sprite that may be drawn, with their indices.
fn with_sprites<'a>(context: &ExtractContext<'a>) -> impl Iterator<Item = (usize, &'a Archetype)> {
    let archetypes = context.world.archetypes().enumerate();
    archetypes.filter(|(_, it)| !it.is_empty() && it.has::<Sprite>() && context.may_draw(it))
}
