//! Where an emitter's particles are kept, in order of birth.
//!
//! The dead stay where they are until a page has enough of them to be worth closing up. Where the
//! gaps are thus depends on the steps taken, but nothing that can be observed does.

use bytemuck::Zeroable;
use educe::Educe;
use tempora_core::{Simd, Time};
use tempora_schedule::{Executor, Serial, for_each_batch};

use super::block::{Block, LANES, LaneSet, Newborn};
use super::cull::Extent;

/// The most particles on a page, which is the unit of parallel work.
const PAGE_LANES: usize = 1024;
/// Roughly what it costs to make one particle.
pub(super) const BIRTH_NANOS: usize = 30;

/// Some of the lanes of each block of a page.
pub(super) type PageLanes = [LaneSet; PAGE_LANES / LANES];

/// A run of particles born one after another.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct Page {
    blocks: Vec<Block>,
    /// By block.
    alive: PageLanes,
    /// Lanes in use, by the living or the dead.
    used: usize,
    live: usize,
    /// No living particle dies before this.
    first_death: Time,
    extent: Extent,
}

impl Page {
    fn new() -> Self {
        let (blocks, alive, extent) = (Vec::new(), [LaneSet::EMPTY; _], Extent::default());
        Self { blocks, alive, used: 0, live: 0, first_death: Time::NEVER, extent }
    }

    /// The lanes of each block that are alive.
    pub(super) fn alive(&self) -> &PageLanes {
        &self.alive
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub(super) fn live(&self) -> usize {
        self.live
    }

    pub(super) fn extent(&self) -> &Extent {
        &self.extent
    }

    #[inline]
    fn push(&mut self, particle: Newborn) {
        if self.used.is_multiple_of(LANES) {
            self.blocks.push(Block::zeroed());
        }
        self.put(particle);
    }

    /// Writes the first lane that is not in use, which must have its block.
    #[inline]
    fn put(&mut self, particle: Newborn) {
        self.blocks[self.used / LANES].set(self.used % LANES, particle);
        self.alive[self.used / LANES].insert(self.used % LANES);
        if self.used == 0 {
            (self.first_death, self.extent) = (particle.death, Extent::of(&particle));
        }
        self.first_death = self.first_death.min(particle.death);
        self.extent.include(&particle);
        self.used += 1;
        self.live += 1;
    }

    fn retire(&mut self, now: Time, simd: Simd) {
        self.live = simd.run(
            #[inline(always)]
            || {
                self.blocks.iter().for_each(Block::prefetch_deaths);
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

    fn close_gaps(&mut self) {
        let alive = std::mem::replace(&mut self.alive, [LaneSet::EMPTY; _]);
        (self.used, self.live) = (0, 0);
        for (source, lanes) in alive.into_iter().enumerate().take(self.blocks.len()) {
            for lane in lanes {
                self.put(self.blocks[source].get(lane));
            }
        }
        self.blocks.truncate(self.used.div_ceil(LANES));
    }

    /// Moves the living of `later` to the end of this page.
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
        (self.alive, self.used, self.live) = ([LaneSet::EMPTY; _], 0, 0);
    }
}

/// All the particles of one emitter. Pages are allocated when first needed, and then reused.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Pool {
    /// The pages in use, oldest first, and then the empty ones.
    pages: Vec<Page>,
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

    pub(super) fn pages(&self) -> &[Page] {
        &self.pages[..self.in_use]
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let blocks: usize = self.pages.iter().map(|page| page.blocks.capacity()).sum();
        blocks * size_of::<Block>() + self.pages.capacity() * size_of::<Page>()
    }

    /// Removes every particle, and sets the time.
    pub(super) fn clear(&mut self, now: Time) {
        self.pages.iter_mut().for_each(Page::clear);
        (self.in_use, self.live, self.now) = (0, 0, now);
    }

    /// Sets the time, and removes the particles that are not alive then.
    pub(super) fn rewind(&mut self, now: Time, simd: Simd) {
        for page in &mut self.pages[..self.in_use] {
            let mut has_unborn = false;
            for (block, alive) in page.blocks.iter().zip(&mut page.alive) {
                let born = *alive & LaneSet::of(|lane| block.birth[lane] <= now.ticks());
                has_unborn |= std::mem::replace(alive, born) != born;
            }
            if has_unborn {
                page.close_gaps();
            }
        }
        self.retire(now, simd, &Serial);
    }

    /// Gives back the memory of the pages that hold no particle.
    pub(super) fn shrink(&mut self) {
        self.pages.truncate(self.in_use);
        self.pages.shrink_to_fit();
    }

    /// Reports the time of each death from now up to and including `until`.
    pub(super) fn deaths_until(&self, until: Time, simd: Simd, mut report: impl FnMut(Time)) {
        simd.run(
            #[inline(always)]
            || {
                for page in self.pages().iter().filter(|page| page.first_death <= until) {
                    page.blocks.iter().for_each(Block::prefetch_deaths);
                    for (block, alive) in page.blocks.iter().zip(&page.alive) {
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
        let pages = &mut self.pages[..self.in_use];
        let ageing = pages.iter_mut().filter(|page| page.first_death <= now);
        for_each_batch(executor, self.live, ageing, |page| page.retire(now, simd));

        // Joining thin neighbours keeps the number of pages in proportion to the living.
        let mut kept: usize = 0;
        for index in 0..pages.len() {
            let (earlier, rest) = pages.split_at_mut(index);
            let page = &mut rest[0];
            match earlier[..kept].last_mut() {
                _ if page.live == 0 => {}
                Some(last) if last.used + page.live <= PAGE_LANES / 2 => last.absorb(page),
                _ => {
                    pages.swap(kept, index);
                    kept += 1;
                }
            }
        }
        self.in_use = kept;
        self.live = self.pages().iter().map(Page::live).sum();
    }

    /// Adds a particle for each of `births`. `capacity` says how much memory is worth reserving.
    pub(super) fn extend<B: Sync>(
        &mut self,
        mut births: &[B],
        capacity: usize,
        executor: &dyn Executor,
        make: impl Fn(&B) -> Newborn + Sync,
    ) {
        // With room for the gaps that `Page::retire` leaves, a small pool never needs more.
        let blocks_per_page = (capacity + capacity / 3).min(PAGE_LANES).div_ceil(LANES);
        let first = self.in_use.saturating_sub(1);
        let taken = self.pages().last().map_or(0, |page| page.used);
        self.in_use = first + (taken + births.len()).div_ceil(PAGE_LANES);
        if self.pages.len() < self.in_use {
            self.pages.resize_with(self.in_use, Page::new);
        }
        self.live += births.len();

        let estimate = births.len() * BIRTH_NANOS;
        let shares = self.pages[first..self.in_use].iter_mut().map(|page| {
            let share;
            (share, births) = births.split_at(births.len().min(PAGE_LANES - page.used));
            (page, share)
        });
        for_each_batch(executor, estimate, shares, |(page, share)| {
            page.blocks.reserve_exact(blocks_per_page.saturating_sub(page.blocks.len()));
            share.iter().for_each(|birth| page.push(make(birth)));
        });
    }
}
