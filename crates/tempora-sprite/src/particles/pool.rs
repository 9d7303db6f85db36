//! Where an emitter's particles are kept, in order of birth.
//!
//! The dead stay where they are until a chunk has enough of them to be worth closing up. Where the
//! gaps are thus depends on the steps taken, but nothing that can be observed does.

use bytemuck::Zeroable;
use educe::Educe;
use tempora_core::{Simd, Time};
use tempora_schedule::{Executor, Serial, for_each_batch};

use super::block::{BirthState, LANES, LaneSet, ParticleBlock};
use super::bounds::BirthBounds;

/// The most particles in a chunk, which is the unit of parallel work.
const CHUNK_LANES: usize = 1024;
/// Roughly what it costs to make one particle.
pub(super) const BIRTH_NANOS: usize = 30;

/// Some of the lanes of each block of a chunk.
pub(super) type ChunkLanes = [LaneSet; CHUNK_LANES / LANES];

/// A run of particles born one after another.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct Chunk {
    blocks: Vec<ParticleBlock>,
    /// By block.
    alive: ChunkLanes,
    /// Lanes in use, by the living or the dead.
    used: usize,
    live: usize,
    /// No living particle dies before this.
    first_death: Time,
    bounds: BirthBounds,
}

impl Chunk {
    fn new() -> Self {
        Self {
            blocks: Vec::new(),
            alive: [LaneSet::EMPTY; _],
            used: 0,
            live: 0,
            first_death: Time::NEVER,
            bounds: BirthBounds::default(),
        }
    }

    /// The lanes of each block that are alive.
    pub(super) fn alive(&self) -> &ChunkLanes {
        &self.alive
    }

    pub(super) fn blocks(&self) -> &[ParticleBlock] {
        &self.blocks
    }

    pub(super) fn live(&self) -> usize {
        self.live
    }

    pub(super) fn bounds(&self) -> &BirthBounds {
        &self.bounds
    }

    #[inline]
    fn push(&mut self, particle: BirthState) {
        if self.used.is_multiple_of(LANES) {
            self.blocks.push(ParticleBlock::zeroed());
        }
        self.put(particle);
    }

    /// Writes the first lane that is not in use, which must have its block.
    #[inline]
    fn put(&mut self, particle: BirthState) {
        self.blocks[self.used / LANES].set(self.used % LANES, particle);
        self.alive[self.used / LANES].insert(self.used % LANES);
        if self.used == 0 {
            self.first_death = particle.death;
            self.bounds = BirthBounds::of(&particle);
        }
        self.first_death = self.first_death.min(particle.death);
        self.bounds.include(&particle);
        self.used += 1;
        self.live += 1;
    }

    /// Lets go of those that have died by `now`, and closes the gaps once a quarter of the lanes in
    /// use are dead.
    fn retire(&mut self, now: Time, simd: Simd) {
        self.live = simd.run(
            #[inline(always)]
            || {
                self.blocks.iter().for_each(ParticleBlock::prefetch_deaths);
                let mut live = 0;
                for (block, alive) in self.blocks.iter().zip(&mut self.alive) {
                    *alive = *alive & block.outliving(now);
                    live += alive.len();
                }
                live
            },
        );
        if 4 * self.live <= 3 * self.used {
            self.close_gaps();
        }
    }

    /// Moves the living to the front, in order. Each moves back or stays, so none is overwritten.
    fn close_gaps(&mut self) {
        let alive = std::mem::replace(&mut self.alive, [LaneSet::EMPTY; _]);
        self.used = 0;
        self.live = 0;
        for (source, lanes) in alive.into_iter().enumerate().take(self.blocks.len()) {
            for lane in lanes {
                self.put(self.blocks[source].get(lane));
            }
        }
        self.blocks.truncate(self.used.div_ceil(LANES));
    }

    /// Moves the living of `later` to the end of this chunk.
    fn absorb(&mut self, later: &mut Self) {
        for (block, lanes) in later.blocks.iter().zip(later.alive) {
            for lane in lanes {
                self.push(block.get(lane));
            }
        }
        later.clear();
    }

    fn clear(&mut self) {
        self.blocks.clear();
        self.alive = [LaneSet::EMPTY; _];
        self.used = 0;
        self.live = 0;
    }
}

/// All the particles of one emitter. Chunks are allocated when first needed, and then reused.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Pool {
    /// The chunks in use, oldest first, and then the empty ones.
    chunks: Vec<Chunk>,
    in_use: usize,
    live: usize,
    now: Time,
}

impl Pool {
    /// The emitter's own time, up to which the pool has been brought.
    pub(super) fn now(&self) -> Time {
        self.now
    }

    pub(super) fn live(&self) -> usize {
        self.live
    }

    pub(super) fn chunks(&self) -> &[Chunk] {
        &self.chunks[..self.in_use]
    }

    /// Every block, oldest first, with its lanes that are alive.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&ParticleBlock, LaneSet)> {
        self.chunks().iter().flat_map(|chunk| chunk.blocks.iter().zip(chunk.alive))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let blocks: usize = self.chunks.iter().map(|chunk| chunk.blocks.capacity()).sum();
        blocks * size_of::<ParticleBlock>() + self.chunks.capacity() * size_of::<Chunk>()
    }

    /// Removes every particle, and sets the time.
    pub(super) fn clear(&mut self, now: Time) {
        self.chunks.iter_mut().for_each(Chunk::clear);
        self.in_use = 0;
        self.live = 0;
        self.now = now;
    }

    /// Sets the time, and removes the particles that are not alive then.
    pub(super) fn rewind(&mut self, now: Time, simd: Simd) {
        for chunk in &mut self.chunks[..self.in_use] {
            let mut has_unborn = false;
            for (block, alive) in chunk.blocks.iter().zip(&mut chunk.alive) {
                let born = *alive & LaneSet::of(|lane| block.birth[lane] <= now.ticks());
                has_unborn |= std::mem::replace(alive, born) != born;
            }
            if has_unborn {
                chunk.close_gaps();
            }
        }
        self.retire(now, simd, &Serial);
    }

    /// Gives back the memory of the chunks that hold no particle.
    pub(super) fn shrink(&mut self) {
        self.chunks.truncate(self.in_use);
        self.chunks.shrink_to_fit();
    }

    /// Reports the time of each death from now up to and including `until`.
    pub(super) fn deaths_until(&self, until: Time, simd: Simd, mut report: impl FnMut(Time)) {
        simd.run(
            #[inline(always)]
            || {
                for chunk in self.chunks().iter().filter(|chunk| chunk.first_death <= until) {
                    chunk.blocks.iter().for_each(ParticleBlock::prefetch_deaths);
                    for (block, alive) in chunk.blocks.iter().zip(&chunk.alive) {
                        for lane in alive.without(block.outliving(until)) {
                            report(Time::from_ticks(block.death[lane]));
                        }
                    }
                }
            },
        );
    }

    /// Moves the time on, and lets go of the particles that have died by then.
    pub(super) fn retire(&mut self, now: Time, simd: Simd, executor: &dyn Executor) {
        self.now = now;
        let chunks = &mut self.chunks[..self.in_use];
        let ageing = chunks.iter_mut().filter(|chunk| chunk.first_death <= now);
        for_each_batch(executor, self.live, ageing, |chunk| chunk.retire(now, simd));

        // Joining thin neighbours keeps the number of chunks in proportion to the living. Those
        // that stay move to the front, and the empty ones end up behind them, ready for reuse.
        let mut kept: usize = 0;
        for index in 0..chunks.len() {
            let (earlier, rest) = chunks.split_at_mut(index);
            let chunk = &mut rest[0];
            match earlier[..kept].last_mut() {
                _ if chunk.live == 0 => {}
                Some(last) if last.used + chunk.live <= CHUNK_LANES / 2 => last.absorb(chunk),
                _ => {
                    chunks.swap(kept, index);
                    kept += 1;
                }
            }
        }
        self.in_use = kept;
        self.live = self.chunks().iter().map(Chunk::live).sum();
    }

    /// Adds a particle for each of `births`. `capacity` says how much memory is worth reserving.
    pub(super) fn extend<B: Sync>(
        &mut self,
        mut births: &[B],
        capacity: usize,
        executor: &dyn Executor,
        make: impl Fn(&B) -> BirthState + Sync,
    ) {
        // With room for the gaps that `Chunk::retire` leaves, a small pool never needs more.
        let blocks_per_chunk = (capacity + capacity / 3).min(CHUNK_LANES).div_ceil(LANES);
        // Births top up the last chunk in use, and then fill new ones.
        let first = self.in_use.saturating_sub(1);
        let taken = self.chunks().last().map_or(0, |chunk| chunk.used);
        self.in_use = first + (taken + births.len()).div_ceil(CHUNK_LANES);
        if self.chunks.len() < self.in_use {
            self.chunks.resize_with(self.in_use, Chunk::new);
        }
        self.live += births.len();

        let estimate = births.len() * BIRTH_NANOS;
        let shares = self.chunks[first..self.in_use].iter_mut().map(|chunk| {
            let count = births.len().min(CHUNK_LANES - chunk.used);
            let share = births.split_off(..count).unwrap_or_default();
            (chunk, share)
        });
        for_each_batch(executor, estimate, shares, |(chunk, share)| {
            chunk.blocks.reserve_exact(blocks_per_chunk.saturating_sub(chunk.blocks.len()));
            share.iter().for_each(|birth| chunk.push(make(birth)));
        });
    }
}
