//! A run of particles born one after another.
//!
//! The dead stay where they are until a chunk has enough of them to be worth closing up. Where the
//! gaps are thus depends on the steps taken, but nothing that can be observed does.

use bytemuck::Zeroable;
use educe::Educe;
use tempora_core::{Simd, Time};

use super::block::{BirthState, LANES, ParticleBlock};
use super::bounds::BirthBounds;

/// The most particles in a chunk, which is the unit of parallel work.
pub(super) const CHUNK_LANES: usize = 1024;

/// Up to [`CHUNK_LANES`] particles, oldest first. Its pool keeps the time.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct Chunk {
    blocks: Vec<ParticleBlock>,
    /// Lanes in use, by the living or the dead.
    used: u32,
    live: u32,
    /// When the next of the living dies.
    first_death: Time,
    bounds: BirthBounds,
}

impl Chunk {
    pub(super) fn new() -> Self {
        let bounds = BirthBounds::default();
        Self { blocks: Vec::new(), used: 0, live: 0, first_death: Time::NEVER, bounds }
    }

    pub(super) fn blocks(&self) -> &[ParticleBlock] {
        &self.blocks
    }

    pub(super) fn used(&self) -> usize {
        self.used as usize
    }

    pub(super) fn live(&self) -> usize {
        self.live as usize
    }

    pub(super) fn first_death(&self) -> Time {
        self.first_death
    }

    pub(super) fn bounds(&self) -> &BirthBounds {
        &self.bounds
    }

    /// How many particles it has memory for.
    pub(super) fn room(&self) -> usize {
        self.blocks.capacity() * LANES
    }

    /// Makes room for `lanes` in all. Room doubles, and so never passes [`CHUNK_LANES`].
    pub(super) fn reserve(&mut self, lanes: usize) {
        if lanes > self.room() {
            let blocks = lanes.div_ceil(LANES).next_power_of_two();
            self.blocks.reserve_exact(blocks - self.blocks.len());
        }
    }

    /// Frees the blocks that are not in use, but for one.
    pub(super) fn shrink(&mut self) {
        self.blocks.shrink_to(1);
    }

    #[inline]
    pub(super) fn push(&mut self, particle: BirthState) {
        if self.used().is_multiple_of(LANES) {
            self.blocks.push(ParticleBlock::zeroed());
        }
        self.put(particle);
    }

    /// Lets go of those that have died by `now`, and closes the gaps once a quarter of the lanes in
    /// use are dead.
    pub(super) fn retire(&mut self, now: Time, simd: Simd) {
        (self.live, self.first_death) = simd.run(
            #[inline(always)]
            || {
                self.blocks.iter().for_each(ParticleBlock::prefetch_deaths);
                let (mut live, mut first) = ([0_u64; LANES], [i64::MAX; LANES]);
                for block in &self.blocks {
                    for lane in 0..LANES {
                        let (death, is_alive) =
                            (block.death[lane], block.death[lane] > now.ticks());
                        live[lane] += u64::from(is_alive);
                        first[lane] = first[lane].min(if is_alive { death } else { i64::MAX });
                    }
                }
                let first = first.into_iter().fold(i64::MAX, i64::min);
                (live.iter().sum::<u64>() as u32, Time::from_ticks(first))
            },
        );
        if 4 * self.live <= 3 * self.used {
            self.close_gaps(now);
        }
    }

    /// Goes back from `now` to `earlier`. The dead stay dead, and those born since are removed.
    pub(super) fn rewind(&mut self, now: Time, earlier: Time) {
        let mut has_gaps = self.live < self.used;
        for block in &mut self.blocks {
            for lane in (0..LANES).filter(|&lane| block.birth[lane] > earlier.ticks()) {
                block.death[lane] = 0;
                has_gaps = true;
            }
        }
        if has_gaps {
            self.close_gaps(now);
        }
    }

    /// Moves the particles of `later` that are alive at `now` to the end of this chunk.
    pub(super) fn absorb(&mut self, later: &mut Self, now: Time) {
        self.reserve(self.used() + later.live());
        for block in &later.blocks {
            for lane in block.outliving(now) {
                self.push(block.get(lane));
            }
        }
        later.clear();
    }

    pub(super) fn clear(&mut self) {
        self.blocks.clear();
        self.forget_particles();
    }

    fn forget_particles(&mut self) {
        self.used = 0;
        self.live = 0;
        self.first_death = Time::NEVER;
    }

    /// Writes the first lane that is not in use, which must have its block.
    #[inline(always)]
    fn put(&mut self, particle: BirthState) {
        let used = self.used();
        self.blocks[used / LANES].set(used % LANES, particle);
        if used == 0 {
            self.bounds = BirthBounds::of(&particle);
        }
        self.first_death = self.first_death.min(particle.death);
        self.bounds.include(&particle);
        self.used += 1;
        self.live += 1;
    }

    /// Moves the living to the front, in order. Each moves back or stays, so none is overwritten.
    fn close_gaps(&mut self, now: Time) {
        self.forget_particles();
        for source in 0..self.blocks.len() {
            for lane in self.blocks[source].outliving(now) {
                self.put(self.blocks[source].get(lane));
            }
        }
        let used = self.used();
        self.blocks.truncate(used.div_ceil(LANES));
        // What was moved out of the last block's other lanes would count as alive twice.
        if let Some(block) = self.blocks.get_mut(used / LANES) {
            block.death[used % LANES..].fill(0);
        }
    }
}
