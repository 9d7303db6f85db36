//! Particles' part in extraction: each page that is in view is one block of instances.

use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use tempora_schedule::for_each_batch;

use super::anchor::{AnchorRow, Anchors};
use super::block::{LANES, LaneSet};
use super::cull::{Coverage, Window};
use super::def::ParticleSpace;
use super::emitter::{Emitter, Emitters};
use super::evaluate::Sample;
use super::pool::PAGE_LANES;
use super::quads::{Painter, unit_quad};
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
    first_quad: Instance,
    to_world: Option<Affine2>,
    /// Its index among the looks, unless all of it is in view.
    look: Option<usize>,
}

/// A page that the edge of the view may cut through, and the lanes found to be inside.
#[derive(Clone, Debug)]
struct Look {
    run: usize,
    window: Window,
    seen: [LaneSet; PAGE_LANES / LANES],
    count: usize,
}

/// What one camera sees of the particles. It is kept between frames only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    runs: Vec<Run>,
    looks: Vec<Look>,
    culled: usize,
    skipped: usize,
}

impl Survey {
    /// Goes by each page's bounds, and lists the pages for which those are not enough.
    fn sort_pages(&mut self, context: &Context<'_>) {
        self.runs.clear();
        self.looks.clear();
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
        let drawable = measure(context.sheets, emitter).and_then(|(first_quad, radius)| {
            Some((first_quad, Window::new(context.view, &to_world.unwrap_or_default(), radius)?))
        });
        let Some((first_quad, window)) = drawable else {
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
                    let seen = [LaneSet::EMPTY; _];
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
                first_quad,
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
                let (blocks, now) =
                    (emitter.pool.pages()[runs[*run].page].blocks(), emitter.time());
                emitter.simd.run(
                    #[inline(always)]
                    || {
                        for (block, seen) in blocks.iter().zip(seen) {
                            *seen = block.alive(now)
                                & window.sees(&Sample::new(&emitter.def, block, now));
                            *count += seen.len();
                        }
                    },
                );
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
        let run = &self.survey.runs[block.index as usize];
        let emitter = run.emitter(&self.emitters);
        let painter = Painter {
            def: &emitter.def,
            sheets: context.sheets,
            now: emitter.time(),
            first_quad: run.first_quad,
            to_world: run.to_world,
            snap_zoom: context.view.camera().pixel_perfect.then(|| context.view.zoom()),
        };
        let blocks = emitter.pool.pages()[run.page].blocks();
        let chosen = run.look.map(|look| &self.survey.looks[look].seen[..]);
        emitter.simd.run(
            #[inline(always)]
            || painter.paint(blocks, chosen, first, out),
        );
    }
}

/// The highest depth of any emitter, or minus infinity.
pub(crate) fn top_particle_depth(world: &World) -> f32 {
    let mut query = world.query::<&Emitters>();
    let depths = query.iter().flat_map(Emitters::iter).map(|emitter| emitter.def.depth);
    depths.fold(f32::NEG_INFINITY, f32::max)
}

/// The unit quad of an emitter's first frame that draws something, and how far any of its unit
/// quads reaches from the pivot.
fn measure(sheets: &Sheets, emitter: &Emitter) -> Option<(Instance, f32)> {
    let def = &emitter.def;
    let mut quads =
        def.frames.iter().filter_map(|&frame| unit_quad(sheets, frame, def.blend)).peekable();
    let first = *quads.peek()?;
    let squares = quads.flat_map(|quad| quad.corners()).map(|corner| corner.length_squared());
    Some((first, squares.fold(0.0, f32::max).sqrt()))
}
