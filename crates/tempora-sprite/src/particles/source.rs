//! Particles' part in extraction: each page that is in view is one block of instances.

use std::sync::Arc;

use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use tempora_schedule::for_each_batch;

use super::anchor::{AnchorRow, Anchors};
use super::block::{Block, LaneSet};
use super::cull::{Coverage, Window};
use super::def::{EmitterDef, ParticleSpace};
use super::emitter::{Emitter, Emitters};
use super::evaluate::STRIP;
use super::pool::PageLanes;
use super::quads::{Painter, Picture};
use crate::extract::{Band, BlockId, BlockSource, Blocks, Context, Place};
use crate::{Instance, Sheets};

/// Roughly what it costs to find out whether one particle is in view.
const LOOK_NANOS: usize = 2;
/// Enough pages to be worth taking a lock for, even if each holds a small emitter.
const LOOKS_PER_BATCH: usize = 8;

/// A page of particles that may be in view.
#[derive(Clone, Debug)]
struct Run {
    entity: Entity,
    emitter: usize,
    page: usize,
    place: Place,
    live: usize,
    first_picture: usize,
    to_world: Option<Affine2>,
    /// Its index among the looks, unless all of it is in view.
    look: Option<usize>,
}

/// A page that the edge of the view may cut through, and the lanes found to be inside.
#[derive(Clone, Debug)]
struct Look {
    run: usize,
    window: Window,
    seen: PageLanes,
    count: usize,
}

/// Where an emitter's pictures start in the survey's list, and how far they reach from their pivots.
#[derive(Clone, Copy, Debug)]
struct Gallery {
    first: usize,
    radius: f32,
}

/// What one camera sees of the particles. It is kept between frames only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    runs: Vec<Run>,
    looks: Vec<Look>,
    pictures: Vec<Picture>,
    /// The last description of particles in world space. Neighbours often share theirs.
    last_gallery: Option<(Arc<EmitterDef>, Gallery)>,
    culled: usize,
    skipped: usize,
}

impl Survey {
    /// Goes by each page's bounds, and lists the pages for which those are not enough.
    fn sort_pages(&mut self, context: &Context<'_>) {
        self.runs.clear();
        self.looks.clear();
        self.pictures.clear();
        (self.culled, self.skipped) = (0, 0);
        let anchors = Anchors::new(context.world);
        for (emitters, row) in &mut context.world.query::<(&Emitters, AnchorRow<'_>)>() {
            for (index, emitter) in emitters.iter().enumerate() {
                if emitter.is_shown() && emitter.live_count() > 0 {
                    let is_local = emitter.def.space == ParticleSpace::Local;
                    let to_world = is_local.then(|| anchors.get(row).pose(&emitter.def));
                    self.add_emitter(context, (row.0, index), emitter, to_world);
                }
            }
        }
        self.last_gallery = None;
    }

    /// `None` if none of the emitter's frames can be drawn.
    fn gallery(
        &mut self,
        sheets: &Sheets,
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) -> Option<Gallery> {
        if let Some((def, gallery)) = &self.last_gallery
            && Arc::ptr_eq(def, &emitter.def)
        {
            return Some(*gallery);
        }
        let (first, axes) = (self.pictures.len(), to_world.unwrap_or_default().matrix2);
        let radius = Picture::extend(&mut self.pictures, &emitter.def, sheets, axes)?;
        let gallery = Gallery { first, radius };
        if to_world.is_none() {
            self.last_gallery = Some((emitter.def.clone(), gallery));
        }
        Some(gallery)
    }

    fn add_emitter(
        &mut self,
        context: &Context<'_>,
        (entity, index): (Entity, usize),
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) {
        if context.view.bounds().is_none() {
            return self.culled += emitter.live_count();
        }
        let drawable = self.gallery(context.sheets, emitter, to_world).and_then(|gallery| {
            let window = Window::new(context.view, &to_world.unwrap_or_default(), gallery.radius)?;
            Some((gallery.first, window))
        });
        let Some((first_picture, window)) = drawable else {
            return self.skipped += emitter.live_count();
        };
        let y = to_world.unwrap_or(emitter.pose).translation.y;
        let place =
            Place { band: Band::Scene, depth: emitter.def.depth, y, sequence: emitter.sequence };
        for (page, contents) in emitter.pool.pages().iter().enumerate() {
            let live = contents.live();
            let look = match window.coverage(contents.extent(), &emitter.def, emitter.time()) {
                Coverage::None => {
                    self.culled += live;
                    continue;
                }
                Coverage::All => None,
                Coverage::Unknown => {
                    let seen = *contents.alive();
                    self.looks.push(Look { run: self.runs.len(), window, seen, count: 0 });
                    Some(self.looks.len() - 1)
                }
            };
            self.runs.push(Run {
                entity,
                emitter: index,
                page,
                place,
                live,
                first_picture,
                to_world,
                look,
            });
        }
    }

    /// Tests each particle of the pages that were listed.
    fn look_closely(&mut self, context: &Context<'_>, emitters: &EmitterView<'_>) {
        let runs = &self.runs;
        let nanos = self.looks.iter().map(|look| runs[look.run].live * LOOK_NANOS).sum();
        for_each_batch(context.executor, nanos, self.looks.chunks_mut(LOOKS_PER_BATCH), |looks| {
            for Look { run, window, seen, count } in looks {
                let emitter = runs[*run].emitter(emitters);
                let blocks = emitter.pool.pages()[runs[*run].page].blocks();
                emitter.simd.run(
                    #[inline(always)]
                    || window.look(emitter, blocks, seen),
                );
                *count = seen[..blocks.len()].iter().map(LaneSet::len).sum();
            }
        });
    }
}

/// Making a view allocates, so there is none while no particle is in sight.
type EmitterView<'w> = Option<ViewBorrow<'w, &'static Emitters>>;

impl Run {
    fn emitter<'v>(&self, emitters: &'v EmitterView<'_>) -> &'v Emitter {
        let emitters = emitters.as_ref().and_then(|view| view.get(self.entity));
        &emitters.expect("the world is borrowed since the survey").0[self.emitter]
    }
}

/// Draws the particles that a survey found.
pub(crate) struct ParticleSource<'a> {
    emitters: EmitterView<'a>,
    survey: &'a Survey,
}

impl<'a> ParticleSource<'a> {
    /// Culls the world's particles, with `survey` as working space.
    pub(crate) fn new(context: &Context<'a>, survey: &'a mut Survey) -> Self {
        survey.sort_pages(context);
        let emitters = (!survey.runs.is_empty()).then(|| context.world.view());
        survey.look_closely(context, &emitters);
        Self { emitters, survey }
    }
}

impl BlockSource for ParticleSource<'_> {
    fn collect(&self, _: &Context<'_>, blocks: &mut Blocks) {
        blocks.count_culled(self.survey.culled);
        blocks.count_skipped(self.survey.skipped);
        for (run, index) in self.survey.runs.iter().zip(0..) {
            let seen = run.look.map_or(run.live, |look| self.survey.looks[look].count);
            blocks.count_culled(run.live - seen);
            blocks.push(BlockId { entity: run.entity, index }, run.place, seen);
        }
    }

    fn fill(&self, context: &Context<'_>, block: BlockId, first: usize, out: &mut [Instance]) {
        // The run after this one is usually drawn next, and its page is somewhere else in memory.
        if let Some(next) = self.survey.runs.get(block.index as usize + 1) {
            let page = &next.emitter(&self.emitters).pool.pages()[next.page];
            page.blocks().iter().take(STRIP).for_each(Block::prefetch);
        }
        let run = &self.survey.runs[block.index as usize];
        let emitter = run.emitter(&self.emitters);
        let pictures = &self.survey.pictures[run.first_picture..][..emitter.def.frames.len()];
        let painter = Painter { emitter, pictures, to_world: run.to_world };
        let page = &emitter.pool.pages()[run.page];
        let chosen = run.look.map_or(page.alive(), |look| &self.survey.looks[look].seen);
        emitter.simd.run(
            #[inline(always)]
            || {
                painter.paint(page.blocks(), chosen, first, out);
                if context.view.camera().pixel_perfect {
                    for quad in out {
                        quad.origin = context.view.snap(quad.origin);
                    }
                }
            },
        );
    }
}

/// The highest depth of any emitter, or minus infinity.
pub(crate) fn top_particle_depth(world: &World) -> f32 {
    let mut query = world.query::<&Emitters>();
    let depths = query.iter().flat_map(Emitters::iter).map(|emitter| emitter.def.depth);
    depths.fold(f32::NEG_INFINITY, f32::max)
}
