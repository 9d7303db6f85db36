//! Particles' part in extraction: each chunk that is in view is one quad group.
//!
//! The world's emitters are cut into runs of rows, which threads cull side by side, each into its
//! own [`VisibleParticles`].

use hecs::World;
use tempora_schedule::for_each_batch;

use super::anchor::{links_of_emitters, with_emitters};
use super::emitter::Emitters;
use super::visible::{ChunkQuads, EmitterRows, VisibleParticles};
use crate::Instance;
use crate::render::extract::{ExtractContext, QuadGroupId, QuadGroups, QuadSource, TextureSummary};

/// The rows in a run: few enough that their small pools stay in one core's cache.
const RUN_ROWS: usize = 2048;
/// Roughly what it costs to cull one row, if a fair share of them have particles.
const ROW_NANOS: usize = 40;

/// Draws the particles that are in view. It is kept between frames only for its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParticleSource {
    runs: Vec<VisibleParticles>,
    /// How many of `runs` are this frame's.
    in_use: usize,
}

impl ParticleSource {
    /// Finds the world's particles that are in view.
    pub(crate) fn cull(&mut self, context: &ExtractContext<'_>) {
        let (world, mut rows) = (context.world, 0);
        self.in_use = 0;
        for (index, archetype) in with_emitters(world).filter(|(_, it)| context.may_draw(it)) {
            let len = archetype.len() as usize;
            for start in (0..len).step_by(RUN_ROWS) {
                if self.runs.len() == self.in_use {
                    self.runs.push(VisibleParticles::default());
                }
                let range = start..len.min(start + RUN_ROWS);
                self.runs[self.in_use].rows = EmitterRows { archetype: index, range };
                self.in_use += 1;
            }
            rows += len;
        }
        // Some spare runs stay, or a crowd whose size wavers would allocate again and again.
        self.runs.truncate(2 * self.in_use + 1);

        let (links, runs) = (links_of_emitters(world), self.runs[..self.in_use].iter_mut());
        for_each_batch(context.executor, rows * ROW_NANOS, runs, |run| {
            run.cull(context, links.as_ref());
        });
    }
}

impl QuadSource for ParticleSource {
    fn collect(&self, _: &ExtractContext<'_>, groups: &mut QuadGroups) {
        for (visible, run) in self.runs[..self.in_use].iter().zip(0..) {
            visible.collect(groups, |quads| pack_id(run, quads));
        }
    }

    fn prefetch(&self, group: QuadGroupId) {
        let (run, quads) = unpack_id(group);
        self.runs[run].prefetch(quads);
    }

    fn fill(
        &self,
        context: &ExtractContext<'_>,
        group: QuadGroupId,
        first: usize,
        out: &mut [Instance],
    ) -> TextureSummary {
        let (run, quads) = unpack_id(group);
        let textures = self.runs[run].fill(context, quads, first, out);
        // Snapping the quads of a ribbon one by one would open cracks between them.
        if context.view.camera().pixel_perfect && !matches!(quads, ChunkQuads::Ribbon { .. }) {
            for quad in out {
                quad.origin = context.view.snap(quad.origin);
            }
        }
        textures
    }
}

/// The run's index, above two bits for where the quads come from, above their index.
fn pack_id(run: u64, quads: ChunkQuads) -> QuadGroupId {
    let (kind, index) = match quads {
        ChunkQuads::Early { start } => (1, start),
        ChunkQuads::Late { candidate } => (0, candidate),
        ChunkQuads::Ribbon { start } => (2, start),
    };
    QuadGroupId((run << 2 | kind) << u32::BITS | u64::from(index))
}

fn unpack_id(QuadGroupId(id): QuadGroupId) -> (usize, ChunkQuads) {
    let (high, index) = ((id >> u32::BITS) as usize, id as u32);
    let quads = match high & 3 {
        2 => ChunkQuads::Ribbon { start: index },
        1 => ChunkQuads::Early { start: index },
        _ => ChunkQuads::Late { candidate: index },
    };
    (high >> 2, quads)
}

/// The highest depth of any emitter, or minus infinity.
pub(crate) fn top_particle_depth(world: &World) -> f32 {
    let mut query = world.query::<&Emitters>();
    let depths = query.iter().flat_map(Emitters::iter).map(|emitter| emitter.def().depth);
    depths.fold(f32::NEG_INFINITY, f32::max)
}
