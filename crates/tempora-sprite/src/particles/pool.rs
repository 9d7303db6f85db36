//! Where an emitter's particles are kept, in order of birth.

use educe::Educe;
use smallvec::SmallVec;
use tempora_core::{Simd, Time};
use tempora_schedule::{Executor, Serial, for_each_batch};

use super::block::{BirthState, LANES, ParticleBlock};
use super::chunk::{CHUNK_LANES, Chunk};

/// Roughly what it costs to make one particle.
pub(super) const BIRTH_NANOS: usize = 30;
/// A pool gives memory back once it has room for this many times its particles, and a block more.
/// A steady stream stays below that, and so never allocates.
const MOST_ROOM: usize = 4;

/// All the particles of one emitter, in memory that follows their number.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Pool {
    /// The chunks in use, oldest first, and then the empty ones.
    chunks: SmallVec<[Chunk; 1]>,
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

    /// Every block, oldest first.
    pub(super) fn blocks(&self) -> impl Iterator<Item = &ParticleBlock> {
        self.chunks().iter().flat_map(Chunk::blocks)
    }

    /// When the next particle dies, or [`Time::NEVER`].
    pub(super) fn first_death(&self) -> Time {
        self.chunks().iter().map(Chunk::first_death).fold(Time::NEVER, Time::min)
    }

    /// Asks memory for the oldest block, which in a small pool is all of it.
    #[inline]
    pub(super) fn prefetch(&self) {
        self.blocks().next().inspect(|block| block.prefetch());
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let chunks = if self.chunks.spilled() { self.chunks.capacity() } else { 0 };
        self.room() / LANES * size_of::<ParticleBlock>() + chunks * size_of::<Chunk>()
    }

    /// Removes every particle, and sets the time.
    pub(super) fn clear(&mut self, now: Time) {
        self.chunks.iter_mut().for_each(Chunk::clear);
        self.in_use = 0;
        self.live = 0;
        self.now = now;
        self.trim();
    }

    /// Removes every particle, and frees all memory.
    pub(super) fn free(&mut self) {
        *self = Self { now: self.now, ..Self::default() };
    }

    /// Sets the time, and removes the particles that are not alive then.
    pub(super) fn rewind(&mut self, now: Time, simd: Simd) {
        for chunk in &mut self.chunks[..self.in_use] {
            chunk.rewind(self.now, now);
        }
        self.retire(now, simd, &Serial);
    }

    /// Reports the time of each death from now up to and including `until`.
    pub(super) fn deaths_until(&self, until: Time, simd: Simd, mut report: impl FnMut(Time)) {
        simd.run(
            #[inline(always)]
            || {
                for chunk in self.chunks().iter().filter(|chunk| chunk.first_death() <= until) {
                    chunk.blocks().iter().for_each(ParticleBlock::prefetch_deaths);
                    for block in chunk.blocks() {
                        for lane in block.outliving(self.now).without(block.outliving(until)) {
                            report(Time::from_ticks(block.death[lane]));
                        }
                    }
                }
            },
        );
    }

    /// Moves the time on to `now`, which is before the [first death](Self::first_death).
    pub(super) fn pass_time(&mut self, now: Time) {
        self.now = now;
    }

    /// Moves the time on, and lets go of the particles that have died by then.
    pub(super) fn retire(&mut self, now: Time, simd: Simd, executor: &dyn Executor) {
        self.now = now;
        let chunks = &mut self.chunks[..self.in_use];
        let ageing = chunks.iter_mut().filter(|chunk| chunk.first_death() <= now);
        for_each_batch(executor, self.live, ageing, |chunk| chunk.retire(now, simd));

        // Joining thin neighbours keeps the number of chunks in proportion to the living. Those
        // that stay move to the front, and the empty ones end up behind them, ready for reuse.
        let mut kept: usize = 0;
        for index in 0..chunks.len() {
            let (earlier, rest) = chunks.split_at_mut(index);
            let chunk = &mut rest[0];
            match earlier[..kept].last_mut() {
                _ if chunk.live() == 0 => {}
                Some(last) if last.used() + chunk.live() <= CHUNK_LANES / 2 => {
                    last.absorb(chunk, now);
                }
                _ => {
                    chunks.swap(kept, index);
                    kept += 1;
                }
            }
        }
        self.in_use = kept;
        self.live = self.chunks().iter().map(Chunk::live).sum();
    }

    /// Adds a particle for each of `births`.
    pub(super) fn extend<B: Sync>(
        &mut self,
        mut births: &[B],
        executor: &dyn Executor,
        make: impl Fn(&B) -> BirthState + Sync,
    ) {
        if births.is_empty() {
            return;
        }
        // Births top up the last chunk in use, and then fill new ones.
        let first = self.in_use.saturating_sub(1);
        let taken = self.chunks().last().map_or(0, Chunk::used);
        self.in_use = first + (taken + births.len()).div_ceil(CHUNK_LANES);
        if self.chunks.len() < self.in_use {
            self.chunks.resize_with(self.in_use, Chunk::new);
        }
        self.live += births.len();

        let estimate = births.len() * BIRTH_NANOS;
        // A pool of several chunks will fill each, so growing them by degrees would be a waste.
        let least_room = if self.in_use > 1 { CHUNK_LANES } else { 0 };
        let shares = self.chunks[first..self.in_use].iter_mut().map(|chunk| {
            let count = births.len().min(CHUNK_LANES - chunk.used());
            let share = births.split_off(..count).unwrap_or_default();
            (chunk, share)
        });
        for_each_batch(executor, estimate, shares, |(chunk, share)| {
            chunk.reserve(least_room.max(chunk.used() + share.len()));
            share.iter().for_each(|birth| chunk.push(make(birth)));
        });
    }

    /// Gives back memory, if there is far more than the particles need. One block always stays, so
    /// that a small burst allocates nothing.
    pub(super) fn trim(&mut self) {
        if self.room() > MOST_ROOM * self.live + LANES {
            self.chunks.truncate(self.in_use.max(1));
            self.chunks.shrink_to_fit();
            self.chunks.iter_mut().for_each(Chunk::shrink);
        }
    }

    fn room(&self) -> usize {
        self.chunks.iter().map(Chunk::room).sum()
    }
}
