//! Particles' part in extraction: each chunk that is in view is one quad group.
//!
//! A group has to know its length before it has a place in the list. For a chunk that is wholly in
//! view, that is its count, and its quads go straight to the list. Those of any other are written
//! *early*, to a buffer, while they are culled one by one. That is also how small pools go, since
//! they can then share strips, wherever they end up in the order.

use std::mem::take;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use smallvec::SmallVec;
use tempora_schedule::for_each_batch;

use super::anchor::{AnchorReader, AnchorRow};
use super::cull::{Coverage, ViewportTest};
use super::def::ParticleSpace;
use super::emitter::{Emitter, Emitters};
use super::evaluate::STRIP_BLOCKS;
use super::quads::{Picture, QuadWriter, TimedBlocks};
use crate::Instance;
use crate::render::extract::{
    ExtractContext, OrderPlace, QuadGroupId, QuadGroups, QuadSource, Tier,
};

/// Roughly what it costs to cull one particle and write its quad.
const PARTICLE_NANOS: usize = 8;
/// How many chunks one thread writes early at a time, unless they hold [`BATCH_PARTICLES`].
const BATCH_CHUNKS: usize = 512;
const BATCH_PARTICLES: usize = 4096;
/// A chunk of no more blocks than this leaves too much of a strip empty to be evaluated alone.
const SMALL_BLOCKS: usize = STRIP_BLOCKS / 2;
/// How many emitters are asked of memory before the first is read.
const LOOK_AHEAD: usize = 32;
/// How many of the latest [`Appearance`]s are searched for one that an emitter can share.
const RECENT_APPEARANCES: usize = 16;

/// How particles look through this camera. Emitters in world space share their description's.
#[derive(Clone, Debug)]
struct Appearance {
    /// Where the description is in memory. The world is borrowed, so that identifies it.
    def_address: usize,
    /// Its part of [`VisibleParticles::pictures`].
    pictures: Range<usize>,
    viewport: ViewportTest,
    /// For particles in local space.
    to_world: Option<Affine2>,
}

/// A chunk of particles that may be in view.
#[derive(Clone, Debug)]
struct CandidateChunk {
    entity: Entity,
    /// The index among the entity's emitters.
    emitter: u32,
    /// The index in that emitter's pool.
    chunk: u32,
    appearance: u32,
    live: u32,
    place: OrderPlace,
    /// Its part of [`VisibleParticles::early_quads`], if it is written early.
    early_quads: Option<Range<u32>>,
}

/// A chunk that is written early.
#[derive(Clone, Debug)]
struct EarlyChunk {
    appearance: u32,
    /// Its index among the [`CandidateChunk`]s.
    candidate: u32,
    live: u32,
    /// Its part of [`VisibleParticles::early_quads`].
    quads: Range<u32>,
}

/// What one camera sees of the particles. It is kept between frames only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct VisibleParticles {
    appearances: Vec<Appearance>,
    pictures: Vec<Picture>,
    candidates: Vec<CandidateChunk>,
    early: Vec<EarlyChunk>,
    early_quads: Vec<Instance>,
    culled: usize,
    skipped: usize,
}

impl VisibleParticles {
    /// Goes by each chunk's bounds, and lists the chunks for which those are not enough.
    fn cull_by_bounds(&mut self, context: &ExtractContext<'_>) {
        self.appearances.clear();
        self.pictures.clear();
        self.candidates.clear();
        self.early.clear();
        self.culled = 0;
        self.skipped = 0;
        let anchors = AnchorReader::new::<Emitters>(context.world);
        let mut query = context.world.query::<(&Emitters, AnchorRow<'_>)>();
        let mut waiting = SmallVec::<[(&Emitter, usize, AnchorRow<'_>); LOOK_AHEAD]>::new();
        let mut add = |(emitter, index, row): (&Emitter, usize, AnchorRow<'_>)| {
            if emitter.inner().is_drawn() {
                let def = emitter.def();
                let is_local = def.space == ParticleSpace::Local;
                let to_world = is_local.then(|| anchors.pose(row, def.flip_with_sprite));
                self.add_emitter(context, (row.0, index as u32), emitter, to_world);
            }
        };
        for (emitters, row) in &mut query {
            for (index, emitter) in emitters.iter().enumerate() {
                if emitter.may_draw() {
                    emitter.prefetch();
                    waiting.push((emitter, index, row));
                    if waiting.len() == LOOK_AHEAD {
                        waiting.drain(..).for_each(&mut add);
                    }
                }
            }
        }
        waiting.into_iter().for_each(add);
    }

    /// Finds or makes the emitter's appearance. `None` if its particles cannot be drawn.
    fn appearance_of(
        &mut self,
        context: &ExtractContext<'_>,
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) -> Option<usize> {
        let def_address = std::ptr::from_ref(emitter.def()).addr();
        let mut recent = self.appearances.iter().enumerate().rev().take(RECENT_APPEARANCES);
        if to_world.is_none()
            && let Some((index, _)) = recent.find(|(_, known)| known.def_address == def_address)
        {
            return Some(index);
        }
        let (first, pose) = (self.pictures.len(), to_world.unwrap_or_default());
        let radius =
            Picture::extend(&mut self.pictures, emitter.def(), context.sheets, pose.matrix2)?;
        let viewport = ViewportTest::new(context.view, &pose, radius)?;
        let pictures = first..self.pictures.len();
        self.appearances.push(Appearance { def_address, pictures, viewport, to_world });
        Some(self.appearances.len() - 1)
    }

    fn add_emitter(
        &mut self,
        context: &ExtractContext<'_>,
        (entity, index): (Entity, u32),
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) {
        if context.view.bounds().is_none() {
            self.culled += emitter.live_count();
            return;
        }
        let Some(appearance) = self.appearance_of(context, emitter, to_world) else {
            self.skipped += emitter.live_count();
            return;
        };
        let (viewport, appearance) = (&self.appearances[appearance].viewport, appearance as u32);
        let (def, state) = (emitter.def(), emitter.inner());
        let y = to_world.unwrap_or(emitter.pose()).translation.y;
        let place = OrderPlace { tier: Tier::Scene, depth: def.depth, y, sequence: state.sequence };
        for (contents, chunk) in state.pool.chunks().iter().zip(0..) {
            let (live, is_small) =
                (contents.live() as u32, contents.blocks().len() <= SMALL_BLOCKS);
            // A small chunk's bounds can only rule it out, which they will not if it began in view.
            let coverage = match is_small && viewport.contains(contents.bounds().birthplace()) {
                true => Coverage::Unknown,
                false => viewport.coverage(contents.bounds(), def, emitter.time()),
            };
            if coverage == Coverage::None {
                self.culled += contents.live();
                continue;
            }
            if coverage == Coverage::Unknown || is_small {
                let candidate = self.candidates.len() as u32;
                self.early.push(EarlyChunk { appearance, candidate, live, quads: 0..0 });
            }
            self.candidates.push(CandidateChunk {
                entity,
                emitter: index,
                chunk,
                appearance,
                live,
                place,
                early_quads: None,
            });
        }
    }

    /// Writes the quads that are in view, of the chunks that were listed.
    fn write_early(&mut self, context: &ExtractContext<'_>, emitters: &EmitterView<'_>) {
        let (mut early, mut quads) = (take(&mut self.early), take(&mut self.early_quads));
        early.sort_unstable_by_key(|chunk| (chunk.appearance, chunk.candidate));
        let live = early.iter().map(|chunk| chunk.live as usize).sum();
        quads.resize(quads.len().max(live), Instance::zeroed());

        let (mut unclaimed_chunks, mut unclaimed_quads, mut end) = (&mut *early, &mut *quads, 0);
        let batches = std::iter::from_fn(|| {
            let (count, live) = next_batch(unclaimed_chunks)?;
            let start = end;
            end += live as u32;
            Some((
                unclaimed_chunks.split_off_mut(..count)?,
                start,
                unclaimed_quads.split_off_mut(..live)?,
            ))
        });
        for_each_batch(context.executor, live * PARTICLE_NANOS, batches, |(chunks, start, out)| {
            self.write_batch(emitters, chunks, start, out);
        });
        for chunk in &early {
            self.candidates[chunk.candidate as usize].early_quads = Some(chunk.quads.clone());
        }
        (self.early, self.early_quads) = (early, quads);
    }

    /// Writes `chunks`, which look alike, to `out`, which is `early_quads` from `start` on.
    fn write_batch(
        &self,
        emitters: &EmitterView<'_>,
        chunks: &mut [EarlyChunk],
        mut start: u32,
        out: &mut [Instance],
    ) {
        // The look-ups go first, in a loop of their own, so that their loads overlap.
        let pools: SmallVec<[_; BATCH_CHUNKS]> = chunks
            .iter()
            .map(|chunk| self.candidates[chunk.candidate as usize].blocks(emitters))
            .collect();
        let first = &self.candidates[chunks[0].candidate as usize];
        let mut writer = self.writer(first, emitters, out);
        writer.viewport = Some(self.appearances[first.appearance as usize].viewport);
        // Each chunk's `quads` ends at its count until all are known.
        writer.write_all(&pools, |pool, count| chunks[pool].quads.end += count as u32);
        for EarlyChunk { quads, .. } in chunks {
            *quads = start..start + quads.end;
            start = quads.end;
        }
    }

    fn writer<'a>(
        &'a self,
        candidate: &CandidateChunk,
        emitters: &'a EmitterView<'_>,
        out: &'a mut [Instance],
    ) -> QuadWriter<'a> {
        let Appearance { pictures, to_world, .. } =
            &self.appearances[candidate.appearance as usize];
        let evaluator = candidate.emitter(emitters).evaluator();
        QuadWriter::new(evaluator, &self.pictures[pictures.clone()], *to_world, out)
    }
}

/// How many of the first `chunks` make a batch, and how many particles they have.
fn next_batch(chunks: &[EarlyChunk]) -> Option<(usize, usize)> {
    let appearance = chunks.first()?.appearance;
    let (mut count, mut live) = (0, 0);
    for chunk in chunks.iter().take(BATCH_CHUNKS) {
        if chunk.appearance != appearance || live >= BATCH_PARTICLES {
            break;
        }
        count += 1;
        live += chunk.live as usize;
    }
    Some((count, live))
}

/// Making a view allocates, so there is none while no particle is in sight.
type EmitterView<'w> = Option<ViewBorrow<'w, &'static Emitters>>;

impl CandidateChunk {
    fn emitter<'v>(&self, emitters: &'v EmitterView<'_>) -> &'v Emitter {
        let emitters = emitters.as_ref().and_then(|view| view.get(self.entity));
        &emitters.expect("the world is borrowed since the particles were culled").0
            [self.emitter as usize]
    }

    fn blocks<'v>(&self, emitters: &'v EmitterView<'_>) -> TimedBlocks<'v> {
        let emitter = self.emitter(emitters);
        (emitter.inner().pool.chunks()[self.chunk as usize].blocks(), emitter.time())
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
        visible.write_early(context, &emitters);
        Self { emitters, visible }
    }
}

impl QuadSource for ParticleSource<'_> {
    fn collect(&self, _: &ExtractContext<'_>, groups: &mut QuadGroups) {
        groups.count_culled(self.visible.culled);
        groups.count_skipped(self.visible.skipped);
        for (candidate, index) in self.visible.candidates.iter().zip(0..) {
            let live = candidate.live as usize;
            let seen = candidate.early_quads.as_ref().map_or(live, Range::len);
            groups.count_culled(live - seen);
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
        let candidate = &self.visible.candidates[group.index as usize];
        if let Some(quads) = &candidate.early_quads {
            out.copy_from_slice(
                &self.visible.early_quads[quads.start as usize + first..][..out.len()],
            );
        } else {
            let mut writer = self.visible.writer(candidate, &self.emitters, out);
            writer.skip = first;
            writer.write_all(&[candidate.blocks(&self.emitters)], |_, _| {});
        }
        if context.view.camera().pixel_perfect {
            for quad in out {
                quad.origin = context.view.snap(quad.origin);
            }
        }
    }
}

/// The highest depth of any emitter, or minus infinity.
pub(crate) fn top_particle_depth(world: &World) -> f32 {
    let mut query = world.query::<&Emitters>();
    let depths = query.iter().flat_map(Emitters::iter).map(|emitter| emitter.def().depth);
    depths.fold(f32::NEG_INFINITY, f32::max)
}
