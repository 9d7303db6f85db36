//! Particles' part in extraction: each chunk that is in view is one quad group.

use std::sync::Arc;

use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use tempora_schedule::for_each_batch;

use super::anchor::{AnchorReader, AnchorRow};
use super::block::{LaneSet, ParticleBlock};
use super::cull::{Coverage, ViewportTest};
use super::def::{EmitterDef, ParticleSpace};
use super::emitter::{Emitter, Emitters};
use super::evaluate::STRIP;
use super::pool::ChunkLanes;
use super::quads::{Picture, QuadWriter};
use crate::render::extract::{
    ExtractContext, OrderPlace, QuadGroupId, QuadGroups, QuadSource, Tier,
};
use crate::{Instance, Sheets};

/// Roughly what it costs to find out whether one particle is in view.
const CULL_NANOS: usize = 2;
/// Enough chunks to be worth taking a lock for, even if each holds a small emitter.
const CHUNKS_PER_BATCH: usize = 8;

/// A chunk of particles that may be in view.
#[derive(Clone, Debug)]
struct CandidateChunk {
    entity: Entity,
    /// The index among the entity's emitters.
    emitter: usize,
    /// The index in that emitter's pool.
    chunk: usize,
    place: OrderPlace,
    live: usize,
    first_picture: usize,
    to_world: Option<Affine2>,
    /// Its index among the [`EdgeChunk`]s, unless all of it is in view.
    edge: Option<usize>,
}

/// A chunk that the edge of the view may cut through, and the lanes found to be inside.
#[derive(Clone, Debug)]
struct EdgeChunk {
    /// Its index among the [`CandidateChunk`]s.
    candidate: usize,
    viewport: ViewportTest,
    seen: ChunkLanes,
    count: usize,
}

/// Where an emitter's pictures start in [`VisibleParticles::pictures`], and how far they reach from
/// their pivots.
#[derive(Clone, Copy, Debug)]
struct PictureRange {
    first: usize,
    radius: f32,
}

/// What one camera sees of the particles. It is kept between frames only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct VisibleParticles {
    candidates: Vec<CandidateChunk>,
    edges: Vec<EdgeChunk>,
    pictures: Vec<Picture>,
    /// The last description of particles in world space. Neighbours often share theirs.
    last_pictures: Option<(Arc<EmitterDef>, PictureRange)>,
    culled: usize,
    skipped: usize,
}

impl VisibleParticles {
    /// Goes by each chunk's bounds, and lists the chunks for which those are not enough.
    fn cull_by_bounds(&mut self, context: &ExtractContext<'_>) {
        self.candidates.clear();
        self.edges.clear();
        self.pictures.clear();
        self.culled = 0;
        self.skipped = 0;
        let anchors = AnchorReader::new::<Emitters>(context.world);
        for (emitters, row) in &mut context.world.query::<(&Emitters, AnchorRow<'_>)>() {
            for (index, emitter) in emitters.iter().enumerate() {
                if emitter.is_shown() && emitter.live_count() > 0 {
                    let is_local = emitter.def.space == ParticleSpace::Local;
                    let to_world = is_local.then(|| anchors.get(row).pose(&emitter.def));
                    self.add_emitter(context, (row.0, index), emitter, to_world);
                }
            }
        }
        self.last_pictures = None;
    }

    /// Prepares the emitter's pictures, or finds them prepared. `None` if none can be drawn.
    fn prepare_pictures(
        &mut self,
        sheets: &Sheets,
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) -> Option<PictureRange> {
        if let Some((def, range)) = &self.last_pictures
            && Arc::ptr_eq(def, &emitter.def)
        {
            return Some(*range);
        }
        let (first, axes) = (self.pictures.len(), to_world.unwrap_or_default().matrix2);
        let radius = Picture::extend(&mut self.pictures, &emitter.def, sheets, axes)?;
        let range = PictureRange { first, radius };
        if to_world.is_none() {
            self.last_pictures = Some((emitter.def.clone(), range));
        }
        Some(range)
    }

    fn add_emitter(
        &mut self,
        context: &ExtractContext<'_>,
        (entity, index): (Entity, usize),
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) {
        if context.view.bounds().is_none() {
            self.culled += emitter.live_count();
            return;
        }
        let pose = to_world.unwrap_or_default();
        let drawable = self.prepare_pictures(context.sheets, emitter, to_world).and_then(|range| {
            Some((range.first, ViewportTest::new(context.view, &pose, range.radius)?))
        });
        let Some((first_picture, viewport)) = drawable else {
            self.skipped += emitter.live_count();
            return;
        };
        let y = to_world.unwrap_or(emitter.pose).translation.y;
        let place = OrderPlace {
            tier: Tier::Scene,
            depth: emitter.def.depth,
            y,
            sequence: emitter.sequence,
        };
        for (chunk, contents) in emitter.pool.chunks().iter().enumerate() {
            let live = contents.live();
            let edge = match viewport.coverage(contents.bounds(), &emitter.def, emitter.time()) {
                Coverage::None => {
                    self.culled += live;
                    continue;
                }
                Coverage::All => None,
                Coverage::Unknown => {
                    let seen = *contents.alive();
                    let candidate = self.candidates.len();
                    self.edges.push(EdgeChunk { candidate, viewport, seen, count: 0 });
                    Some(self.edges.len() - 1)
                }
            };
            self.candidates.push(CandidateChunk {
                entity,
                emitter: index,
                chunk,
                place,
                live,
                first_picture,
                to_world,
                edge,
            });
        }
    }

    /// Tests each particle of the chunks that were listed.
    fn cull_by_particle(&mut self, context: &ExtractContext<'_>, emitters: &EmitterView<'_>) {
        let candidates = &self.candidates;
        let nanos =
            self.edges.iter().map(|edge| candidates[edge.candidate].live * CULL_NANOS).sum();
        for_each_batch(context.executor, nanos, self.edges.chunks_mut(CHUNKS_PER_BATCH), |edges| {
            for EdgeChunk { candidate, viewport, seen, count } in edges {
                let emitter = candidates[*candidate].emitter(emitters);
                let blocks = emitter.pool.chunks()[candidates[*candidate].chunk].blocks();
                emitter.simd.run(
                    #[inline(always)]
                    || viewport.keep_visible(&emitter.evaluator(), blocks, seen),
                );
                *count = seen[..blocks.len()].iter().map(LaneSet::len).sum();
            }
        });
    }
}

/// Making a view allocates, so there is none while no particle is in sight.
type EmitterView<'w> = Option<ViewBorrow<'w, &'static Emitters>>;

impl CandidateChunk {
    fn emitter<'v>(&self, emitters: &'v EmitterView<'_>) -> &'v Emitter {
        let emitters = emitters.as_ref().and_then(|view| view.get(self.entity));
        &emitters.expect("the world is borrowed since the particles were culled").0[self.emitter]
    }
}

/// Draws the particles that are in view.
pub(crate) struct ParticleSource<'a> {
    emitters: EmitterView<'a>,
    visible: &'a VisibleParticles,
}

impl<'a> ParticleSource<'a> {
    /// Culls the world's particles, with `visible` as working space.
    pub(crate) fn new(context: &ExtractContext<'a>, visible: &'a mut VisibleParticles) -> Self {
        visible.cull_by_bounds(context);
        let emitters = (!visible.candidates.is_empty()).then(|| context.world.view());
        visible.cull_by_particle(context, &emitters);
        Self { emitters, visible }
    }
}

impl QuadSource for ParticleSource<'_> {
    fn collect(&self, _: &ExtractContext<'_>, groups: &mut QuadGroups) {
        groups.count_culled(self.visible.culled);
        groups.count_skipped(self.visible.skipped);
        for (candidate, index) in self.visible.candidates.iter().zip(0..) {
            let seen = candidate.edge.map_or(candidate.live, |edge| self.visible.edges[edge].count);
            groups.count_culled(candidate.live - seen);
            groups.push(QuadGroupId { entity: candidate.entity, index }, candidate.place, seen);
        }
    }

    fn fill(
        &self,
        context: &ExtractContext<'_>,
        group: QuadGroupId,
        first: usize,
        out: &mut [Instance],
    ) {
        // The next candidate is usually drawn next, and its blocks are somewhere else in memory.
        if let Some(next) = self.visible.candidates.get(group.index as usize + 1) {
            let chunk = &next.emitter(&self.emitters).pool.chunks()[next.chunk];
            chunk.blocks().iter().take(STRIP).for_each(ParticleBlock::prefetch);
        }
        let candidate = &self.visible.candidates[group.index as usize];
        let emitter = candidate.emitter(&self.emitters);
        let pictures =
            &self.visible.pictures[candidate.first_picture..][..emitter.def.frames.len()];
        let writer =
            QuadWriter { evaluator: emitter.evaluator(), pictures, to_world: candidate.to_world };
        let chunk = &emitter.pool.chunks()[candidate.chunk];
        let chosen = candidate.edge.map_or(chunk.alive(), |edge| &self.visible.edges[edge].seen);
        emitter.simd.run(
            #[inline(always)]
            || {
                writer.write(chunk.blocks(), chosen, first, out);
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
