//! The particles in view, of one run of rows.
//!
//! A quad group has to know its length before it has a place in the list. For a chunk that is wholly
//! in view, that is its count, and its quads go straight to the list. Those of any other are written
//! *early*, to a buffer, while they are culled one by one. That is also how small pools go, since
//! they can then share strips, wherever they end up in the order.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::Affine2;
use hecs::{Archetype, ArchetypeColumn, World};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;
use tempora_core::internal::SetBits;
use tempora_schedule::for_each_batch;

use super::anchor::AnchorColumns;
use super::appearance::Appearances;
use super::cull::Coverage;
use super::def::ParticleSpace;
use super::emitter::{Emitter, Emitters};
use super::evaluate::STRIP_BLOCKS;
use super::quads::TimedBlocks;
use super::ribbon::ribbon_quads;
use crate::components::hierarchy::Links;
use crate::masks::{MASK_ROWS, mask_of};
use crate::render::extract::{
    ExtractContext, OrderPlace, QuadGroupId, QuadGroups, TextureSummary, Tier, release_excess,
};
use crate::{CameraMask, Instance};

/// Roughly what it costs to cull one particle and write its quad.
const PARTICLE_NANOS: usize = 8;
/// How many chunks one thread writes early at a time, unless they hold [`BATCH_PARTICLES`].
const BATCH_CHUNKS: usize = 256;
const BATCH_PARTICLES: usize = 4096;
/// A chunk of no more blocks than this leaves too much of a strip empty to be evaluated alone.
const SMALL_BLOCKS: usize = STRIP_BLOCKS / 2;
/// How many emitters are asked of memory before the first is read.
const LOOK_AHEAD: usize = 32;

/// Some rows of an archetype that has [`Emitters`].
#[derive(Clone, Debug, Default)]
pub(super) struct EmitterRows {
    pub(super) archetype: usize,
    pub(super) range: Range<usize>,
}

/// Where the quads of a chunk come from.
#[derive(Clone, Copy, Debug)]
pub(super) enum ChunkQuads {
    /// [`VisibleParticles::early_quads`], from `start` on.
    Early { start: u32 },
    /// They are still to be written, for the [`CandidateChunk`] at this index.
    Late { candidate: u32 },
    /// [`VisibleParticles::ribbon_quads`], from `start` on.
    Ribbon { start: u32 },
}

/// Where a chunk is in its archetype.
#[derive(Clone, Copy, Debug)]
struct ChunkAddress {
    row: u32,
    /// The index among the entity's emitters.
    emitter: u32,
    /// The index in that emitter's pool.
    chunk: u32,
}

/// A chunk of particles that may be in view.
#[derive(Clone, Debug)]
struct CandidateChunk {
    address: ChunkAddress,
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

/// What one camera sees of the particles of some rows.
#[derive(Clone, Debug, Default)]
// Different threads write to neighbours in a list of these, which must not share a cache line.
#[repr(align(128))]
pub(super) struct VisibleParticles {
    pub(super) rows: EmitterRows,
    appearances: Appearances,
    candidates: Vec<CandidateChunk>,
    early: Vec<EarlyChunk>,
    early_quads: Vec<Instance>,
    /// Each ribbon's place, and its part of `ribbon_quads`.
    ribbons: Vec<(OrderPlace, Range<usize>)>,
    ribbon_quads: Vec<Instance>,
    culled: usize,
    skipped: usize,
}

impl VisibleParticles {
    /// Finds the particles of its rows that are in view.
    pub(super) fn cull(&mut self, context: &ExtractContext<'_>, links: Option<&Links<'_>>) {
        self.appearances.clear();
        self.candidates.clear();
        self.early.clear();
        self.ribbons.clear();
        self.ribbon_quads.clear();
        self.culled = 0;
        self.skipped = 0;
        let (archetype, column) = self.rows.borrow(context.world);
        let (range, anchors) = (self.rows.range.clone(), AnchorColumns::borrow(archetype));
        let anchors = anchors.rows(links);
        let camera_masks = archetype.get::<&CameraMask>();
        let mut masks = column[range.clone()].chunks(MASK_ROWS).zip(range.step_by(MASK_ROWS));
        let mut waiting = SmallVec::<[_; LOOK_AHEAD + MASK_ROWS]>::new();
        loop {
            while waiting.len() < LOOK_AHEAD
                && let Some((rows, first)) = masks.next()
            {
                for bit in SetBits::<MASK_ROWS>(mask_of(rows, Emitters::may_draw)) {
                    for (emitter, index) in
                        rows[bit].iter().zip(0..).filter(|(it, _)| it.may_draw())
                    {
                        let address =
                            ChunkAddress { row: (first + bit) as u32, emitter: index, chunk: 0 };
                        emitter.prefetch();
                        waiting.push((emitter, address));
                    }
                }
            }
            if waiting.is_empty() {
                break;
            }
            for &(emitter, address) in waiting.iter().filter(|(it, _)| it.inner().is_drawn()) {
                let (def, row) = (emitter.def(), address.row as usize);
                if camera_masks.as_ref().is_some_and(|masks| !context.admits(Some(&masks[row]))) {
                    continue;
                }
                let is_local = def.space == ParticleSpace::Local;
                let to_world = is_local.then(|| anchors.pose(row, def.flip_with_sprite));
                self.cull_by_bounds(context, address, archetype.ids()[row], emitter, to_world);
            }
            waiting.clear();
        }
        self.write_early(context, &column);
        release_excess(&mut self.ribbons);
        release_excess(&mut self.ribbon_quads);
    }

    /// Pushes a group for each chunk, named by `id_of`.
    pub(super) fn collect(
        &self,
        groups: &mut QuadGroups,
        id_of: impl Fn(ChunkQuads) -> QuadGroupId,
    ) {
        groups.count_culled(self.culled);
        groups.count_skipped(self.skipped);
        for (candidate, index) in self.candidates.iter().zip(0..) {
            let live = candidate.live as usize;
            let (quads, seen) = match &candidate.early_quads {
                Some(quads) => (ChunkQuads::Early { start: quads.start }, quads.len()),
                None => (ChunkQuads::Late { candidate: index }, live),
            };
            groups.count_culled(live - seen);
            groups.push(id_of(quads), candidate.place, seen);
        }
        for (place, quads) in &self.ribbons {
            groups.push(
                id_of(ChunkQuads::Ribbon { start: quads.start as u32 }),
                *place,
                quads.len(),
            );
        }
    }

    /// Asks memory for the first few of a chunk's quads.
    #[inline]
    pub(super) fn prefetch(&self, quads: ChunkQuads) {
        if let ChunkQuads::Early { start } = quads {
            (0..5).for_each(|index| prefetch_index(&self.early_quads, start as usize + index));
        }
    }

    /// Fills `out` with a chunk's quads from number `first` on, and returns what they show.
    #[inline]
    pub(super) fn fill(
        &self,
        context: &ExtractContext<'_>,
        quads: ChunkQuads,
        first: usize,
        out: &mut [Instance],
    ) -> TextureSummary {
        match quads {
            ChunkQuads::Early { start } => copy(&self.early_quads[start as usize + first..], out),
            ChunkQuads::Ribbon { start } => copy(&self.ribbon_quads[start as usize + first..], out),
            ChunkQuads::Late { candidate } => {
                self.write_late(context, &self.candidates[candidate as usize], first, out)
            }
        }
    }

    /// Goes by the bounds of the emitter's chunks, and lists those for which they are not enough.
    fn cull_by_bounds(
        &mut self,
        context: &ExtractContext<'_>,
        address: ChunkAddress,
        entity_id: u32,
        emitter: &Emitter,
        to_world: Option<Affine2>,
    ) {
        if context.view.bounds().is_none() {
            self.culled += emitter.live_count();
            return;
        }
        let (def, state) = (emitter.def(), emitter.inner());
        let Some(appearance) = self.appearances.index_of(context, def, to_world) else {
            self.skipped += emitter.live_count();
            return;
        };
        let viewport = &self.appearances.get(appearance).viewport;
        let place = OrderPlace {
            tier: Tier::Scene,
            depth: def.depth,
            y: to_world.unwrap_or(emitter.pose()).translation.y,
            sequence: state.sequence,
            entity_id,
        };
        if def.ribbon {
            return self.write_ribbon(context, emitter, to_world, place);
        }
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
                contents.blocks().first().inspect(|block| block.prefetch());
                let candidate = self.candidates.len() as u32;
                self.early.push(EarlyChunk { appearance, candidate, live, quads: 0..0 });
            }
            let address = ChunkAddress { chunk, ..address };
            self.candidates.push(CandidateChunk {
                address,
                appearance,
                live,
                place,
                early_quads: None,
            });
        }
    }

    /// Writes those of a ribbon's quads that are in view. One can cross it with both ends outside,
    /// so the bounds of its particles are no help.
    #[inline(never)]
    fn write_ribbon(
        &mut self,
        context: &ExtractContext<'_>,
        emitter: &Emitter,
        to_world: Option<Affine2>,
        place: OrderPlace,
    ) {
        let start = self.ribbon_quads.len();
        ribbon_quads(emitter, context.sheets, to_world, |quad| match context.view.sees(&quad) {
            true => self.ribbon_quads.push(quad),
            false => self.culled += 1,
        });
        self.ribbons.push((place, start..self.ribbon_quads.len()));
    }

    /// Writes the quads that are in view, of the chunks that were listed.
    fn write_early(&mut self, context: &ExtractContext<'_>, column: &[Emitters]) {
        let Self { appearances, candidates, early, early_quads, .. } = self;
        early.sort_unstable_by_key(|chunk| chunk.appearance);
        let live = early.iter().map(|chunk| chunk.live as usize).sum();
        early_quads.resize(live, Instance::zeroed());

        let (mut unclaimed_chunks, mut unclaimed_quads) = (&mut **early, &mut **early_quads);
        let mut end = 0;
        let batches = std::iter::from_fn(|| {
            let (count, live) = next_batch(unclaimed_chunks)?;
            let start = end;
            end += live as u32;
            let chunks = unclaimed_chunks.split_off_mut(..count)?;
            Some((chunks, start, unclaimed_quads.split_off_mut(..live)?))
        });
        // A few large pools are one run, so their chunks are shared out in turn.
        for_each_batch(context.executor, live * PARTICLE_NANOS, batches, |(chunks, start, out)| {
            let address = |chunk: &EarlyChunk| candidates[chunk.candidate as usize].address;
            let pools: SmallVec<[_; BATCH_CHUNKS]> =
                chunks.iter().map(|chunk| address(chunk).blocks(column)).collect();
            let (first, appearance) = (address(&chunks[0]).emitter(column), chunks[0].appearance);
            let mut writer = appearances.writer(appearance, first.evaluator(), out);
            writer.viewport = Some(appearances.get(appearance).viewport);
            // Each chunk's `quads` ends at its count until all are known.
            writer.write_all(&pools, |pool, count| chunks[pool].quads.end += count as u32);
            chunks.iter_mut().fold(start, |start, EarlyChunk { quads, .. }| {
                *quads = start..start + quads.end;
                quads.end
            });
        });
        for chunk in &*early {
            candidates[chunk.candidate as usize].early_quads = Some(chunk.quads.clone());
        }
        release_excess(candidates);
        release_excess(early);
        release_excess(early_quads);
    }

    /// Writes a chunk that is wholly in view.
    #[inline(never)]
    fn write_late(
        &self,
        context: &ExtractContext<'_>,
        &CandidateChunk { address, appearance, .. }: &CandidateChunk,
        first: usize,
        out: &mut [Instance],
    ) -> TextureSummary {
        let (_, column) = self.rows.borrow(context.world);
        let mut writer =
            self.appearances.writer(appearance, address.emitter(&column).evaluator(), out);
        writer.skip = first;
        writer.write_all(&[address.blocks(&column)], |_, _| {});
        self.appearances.get(appearance).textures
    }
}

/// Fills `out` with the first of `written`, and returns what they show.
#[inline]
fn copy(written: &[Instance], out: &mut [Instance]) -> TextureSummary {
    let written = &written[..out.len()];
    out.copy_from_slice(written);
    written.iter().map(TextureSummary::of).fold(TextureSummary::NONE, TextureSummary::union)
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

impl EmitterRows {
    fn borrow<'w>(&self, world: &'w World) -> (&'w Archetype, ArchetypeColumn<'w, Emitters>) {
        let archetype = world.archetypes().nth(self.archetype);
        let found = archetype.and_then(|it| Some((it, it.get::<&Emitters>()?)));
        found.expect("the world is borrowed since the rows were listed")
    }
}

impl ChunkAddress {
    #[inline]
    fn emitter(self, column: &[Emitters]) -> &Emitter {
        &column[self.row as usize].0[self.emitter as usize]
    }

    #[inline]
    fn blocks(self, column: &[Emitters]) -> TimedBlocks<'_> {
        let emitter = self.emitter(column);
        (emitter.inner().pool.chunks()[self.chunk as usize].blocks(), emitter.time())
    }
}
