//! The lanes that write one field, for the entities of one page.

use educe::Educe;
use fearless_simd::dispatch;
use prefetch_index::prefetch_index;
use tempora_core::{Clocks, Ease, Group, Simd};

use super::block::{self, Block, Floats, LANES};
use super::leg::Narrow;
use super::{Lane, Leg};
use crate::columns::{CHUNK, Shard};
use crate::field::{AnyField, Cells, Delivery, Raw};
use crate::prefetch::prefetch_whole;

/// Past the end of any track's values.
const NO_LANE: u16 = u16::MAX;

/// A family has at most one block that is not full, so this also keeps lanes below [`NO_LANE`].
const MOST_FAMILIES: usize = 256;

/// How many blocks are scanned before their due lanes are listed.
const SCAN_BATCH: usize = 64;

/// How many blocks ahead loads are started. The hardware stops looking ahead at each 4 KiB page.
const LOOK_AHEAD: usize = 8;

/// The lanes that can share a block.
#[derive(Clone, Debug)]
struct Family {
    ease: Ease,
    group: Group,
    lanes: u16,
    /// The one block that has room.
    open: Option<u16>,
}

/// Remembers one group's time, since neighbouring blocks nearly always share a group.
struct ClockCache<'a> {
    clocks: &'a Clocks,
    group: Group,
    now: Narrow,
}

impl<'a> ClockCache<'a> {
    #[inline(always)]
    fn new(clocks: &'a Clocks) -> Self {
        Self { clocks, group: Group::DEFAULT, now: clocks.now(Group::DEFAULT).into() }
    }

    #[inline(always)]
    fn now(&mut self, group: Group) -> Narrow {
        if group != self.group {
            (self.group, self.now) = (group, self.clocks.now(group).into());
        }
        self.now
    }
}

/// At most one lane for each cell. Blocks are kept full, so cost follows the number of lanes.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Track {
    field: AnyField,
    len: usize,
    blocks: Vec<Block>,
    /// For each block, a column for each float of the start values, then of the end values.
    ends: Vec<Floats>,
    /// For each lane, the slot of the tween or timeline that it belongs to.
    owners: Vec<u32>,
    lane_of: Vec<u16>,
    families: Vec<Family>,
    /// For each built-in ease, the family that had it last, which is nearly always the one wanted.
    recent_family: [u8; Ease::ALL.len() + 1],
}

impl Track {
    pub(super) fn new(field: AnyField) -> Self {
        Self {
            field,
            len: 0,
            blocks: Vec::new(),
            ends: Vec::new(),
            owners: Vec::new(),
            lane_of: Vec::new(),
            families: Vec::new(),
            recent_family: [0; _],
        }
    }

    #[inline]
    pub(crate) fn field(&self) -> AnyField {
        self.field
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Gives `cell`, which must have none, a lane. Fails if there are too many different eases.
    #[inline]
    pub(super) fn insert(&mut self, cell: u16, lane: &Lane) -> Option<()> {
        let family = self.family(&lane.ease, lane.group)?;
        let block = self.families[family].open.map_or_else(|| self.add_block(family), usize::from);
        let index = block * LANES + usize::from(self.blocks[block].len);
        self.blocks[block].len += 1;
        self.families[family].lanes += 1;
        self.families[family].open = (index % LANES < LANES - 1).then_some(block as u16);
        self.len += 1;
        if self.lane_of.len() <= usize::from(cell) {
            self.lane_of.resize((usize::from(cell) + 1).next_multiple_of(CHUNK), NO_LANE);
        }
        self.place(index, cell, lane.owner, lane.leg);
        let width = self.width();
        let (starts, ends) = self.ends[2 * width * block..][..2 * width].split_at_mut(width);
        for (columns, value) in [(starts, lane.from), (ends, lane.to)] {
            for (column, float) in columns.iter_mut().zip(value.floats()) {
                column.0[index % LANES] = float;
            }
        }
        Some(())
    }

    /// Removes the lane of `cell`, and fills the gap from its family's open block.
    pub(crate) fn remove(&mut self, cell: u16) {
        let gap = usize::from(std::mem::replace(&mut self.lane_of[usize::from(cell)], NO_LANE));
        let family = &mut self.families[usize::from(self.blocks[gap / LANES].family)];
        let block = usize::from(*family.open.get_or_insert((gap / LANES) as u16));
        family.lanes -= 1;
        self.len -= 1;
        self.blocks[block].len -= 1;
        let last = usize::from(self.blocks[block].len);
        if last == 0 {
            family.open = None;
        }
        if block * LANES + last != gap {
            let moved = &self.blocks[block];
            self.place(gap, moved.cell[last], self.owners[block * LANES + last], moved.leg(last));
            let columns = 2 * self.width();
            for column in 0..columns {
                self.ends[gap / LANES * columns + column].0[gap % LANES] =
                    self.ends[block * columns + column].0[last];
            }
        }
        if last == 0 {
            self.remove_block(block);
        }
    }

    /// The lane of `cell`, which must have one.
    pub(crate) fn lane(&self, cell: u16) -> Lane {
        let index = self.index(cell);
        let block = &self.blocks[index / LANES];
        let Family { ease, group, .. } = self.families[usize::from(block.family)];
        let (from, to) = (self.end(cell, false), self.end(cell, true));
        Lane { ease, group, leg: block.leg(index % LANES), from, to, owner: self.owners[index] }
    }

    /// The value of the lane of `cell` at progress 1 if `far`, or else at 0.
    fn end(&self, cell: u16, far: bool) -> Raw {
        let (index, width) = (self.index(cell), self.width());
        let columns = &self.ends[(index / LANES * 2 + usize::from(far)) * width..][..width];
        Raw::from_floats(
            &[0, 1, 2, 3]
                .map(|axis| columns.get(axis).map_or(0.0, |column| column.0[index % LANES])),
        )
    }

    /// Starts loading the lane of `cell`, which must have one.
    #[inline]
    pub(crate) fn prefetch(&self, cell: u16) {
        let (index, columns) = (self.index(cell), 2 * self.width());
        prefetch_whole(&self.blocks[index / LANES]);
        prefetch_whole(&self.ends[index / LANES * columns..][..columns]);
        prefetch_whole(&self.owners[index]);
    }

    #[inline]
    pub(crate) fn owner(&self, cell: u16) -> u32 {
        self.owners[self.index(cell)]
    }

    #[inline]
    pub(crate) fn set_leg(&mut self, cell: u16, leg: Leg) {
        let index = self.index(cell);
        self.blocks[index / LANES].set_leg(index % LANES, leg);
    }

    /// Adds to `due` the owner of each lane whose leg may have ended, or of every lane if `all`.
    pub(super) fn collect_due(&self, clocks: &Clocks, simd: Simd, all: bool, due: &mut Vec<u32>) {
        // Each pass leaves the next a list, so that no branch waits for memory or is hard to predict.
        let mut busy = [(0, 0); SCAN_BATCH];
        for (blocks, first) in self.blocks.chunks(SCAN_BATCH).zip((0..).step_by(SCAN_BATCH)) {
            let count = dispatch!(simd.level(), simd => self.scan(simd, clocks, first, blocks, all, &mut busy));
            for &(block, _) in &busy[..count] {
                prefetch_index(&self.owners[..], usize::from(block) * LANES);
            }
            for &(block, mut lanes) in &busy[..count] {
                while lanes != 0 {
                    due.push(
                        self.owners[usize::from(block) * LANES + lanes.trailing_zeros() as usize],
                    );
                    lanes &= lanes - 1;
                }
            }
        }
    }

    /// Lists those of `blocks` that have lanes due, with the lanes, and returns how many there are.
    #[inline(always)]
    fn scan<S: fearless_simd::Simd>(
        &self,
        simd: S,
        clocks: &Clocks,
        first: usize,
        blocks: &[Block],
        all: bool,
        busy: &mut [(u16, u16); SCAN_BATCH],
    ) -> usize {
        let (mut count, mut clock) = (0, ClockCache::new(clocks));
        for (block, index) in blocks.iter().zip(first..) {
            if let Some(later) = self.blocks.get(index + LOOK_AHEAD) {
                prefetch_whole(later);
            }
            let lanes = if all { block.used() } else { block.ending(simd, clock.now(block.group)) };
            busy[count % SCAN_BATCH] = (index as u16, lanes as u16);
            count += usize::from(lanes != 0);
        }
        count
    }

    /// Evaluates every lane into `values`, a lane's floats together, and returns what it filled.
    pub(super) fn evaluate<'v>(
        &self,
        clocks: &Clocks,
        simd: Simd,
        values: &'v mut Vec<f32>,
    ) -> &'v [f32] {
        let needed = self.blocks.len() * LANES * self.width();
        if values.len() < needed {
            values.resize(needed, 0.0);
        }
        let values = &mut values[..needed];
        match self.width() {
            1 => dispatch!(simd.level(), simd => self.evaluate_as::<_, 1>(simd, clocks, values)),
            2 => dispatch!(simd.level(), simd => self.evaluate_as::<_, 2>(simd, clocks, values)),
            3 => dispatch!(simd.level(), simd => self.evaluate_as::<_, 3>(simd, clocks, values)),
            _ => dispatch!(simd.level(), simd => self.evaluate_as::<_, 4>(simd, clocks, values)),
        }
        values
    }

    #[inline(always)]
    fn evaluate_as<S: fearless_simd::Simd, const WIDTH: usize>(
        &self,
        simd: S,
        clocks: &Clocks,
        values: &mut [f32],
    ) {
        let (families, all_ends, mut clock) =
            (&self.families[..], &self.ends[..], ClockCache::new(clocks));
        let outputs = values.chunks_exact_mut(LANES * WIDTH);
        for (index, ((block, ends), values)) in
            self.blocks.iter().zip(all_ends.chunks_exact(2 * WIDTH)).zip(outputs).enumerate()
        {
            for column in 0..2 * WIDTH {
                prefetch_index(all_ends, (index + LOOK_AHEAD) * 2 * WIDTH + column);
            }
            let t = block.eased(
                simd,
                clock.now(block.group),
                &families[usize::from(block.family)].ease,
            );
            block::mix::<S, WIDTH>(simd, ends, &t, values);
        }
    }

    /// Writes evaluated `values` into components, and adds the cells that are gone to `missed`.
    pub(super) fn deliver(
        &self,
        shard: &mut Shard<'_>,
        cells: Cells<'_>,
        values: &[f32],
        missed: &mut Vec<u16>,
    ) {
        let accessor = self.field.accessor();
        // Id order streams through memory, but each cell with no lane risks a mispredicted branch.
        if 2 * self.len >= self.lane_of.len() {
            return accessor.write_dense(shard, &self.lane_of, Delivery { cells, values, missed });
        }
        for (block, values) in self.blocks.iter().zip(values.chunks_exact(LANES * self.width())) {
            let cell_of = &block.cell[..usize::from(block.len)];
            accessor.write_sparse(shard, cell_of, Delivery { cells, values, missed });
        }
    }

    #[inline]
    fn width(&self) -> usize {
        self.field.kind().width()
    }

    #[inline]
    fn index(&self, cell: u16) -> usize {
        self.lane_of[usize::from(cell)].into()
    }

    #[inline]
    fn place(&mut self, index: usize, cell: u16, owner: u32, leg: Leg) {
        let block = &mut self.blocks[index / LANES];
        block.cell[index % LANES] = cell;
        block.set_leg(index % LANES, leg);
        self.owners[index] = owner;
        self.lane_of[usize::from(cell)] = index as u16;
    }

    #[inline]
    fn family(&mut self, ease: &Ease, group: Group) -> Option<usize> {
        let recent = &mut self.recent_family[ease.index().unwrap_or(Ease::ALL.len())];
        let suits = |family: &Family| family.group == group && family.ease == *ease;
        if self.families.get(usize::from(*recent)).is_some_and(suits) {
            return Some((*recent).into());
        }
        let index = self.families.iter().position(suits).or_else(|| {
            let new = Family { ease: *ease, group, lanes: 0, open: None };
            if self.families.len() < MOST_FAMILIES {
                self.families.push(new);
                return Some(self.families.len() - 1);
            }
            let unused = self.families.iter().position(|family| family.lanes == 0)?;
            self.families[unused] = new;
            Some(unused)
        })?;
        *recent = index as u8;
        Some(index)
    }

    fn add_block(&mut self, family: usize) -> usize {
        let columns = 2 * self.width();
        if self.blocks.len() == self.blocks.capacity() {
            // A full page needs a little over 256 blocks, which doubling would round up to 512.
            let more = self.blocks.len().clamp(1, 16);
            self.blocks.reserve_exact(more);
            self.ends.reserve_exact(more * columns);
            self.owners.reserve_exact(more * LANES);
        }
        self.blocks.push(Block::new(family as u8, self.families[family].group));
        self.ends.resize(self.blocks.len() * columns, Floats::default());
        self.owners.resize(self.blocks.len() * LANES, 0);
        self.blocks.len() - 1
    }

    /// Removes an empty block by moving the last one into its place.
    fn remove_block(&mut self, block: usize) {
        self.blocks.swap_remove(block);
        let (last, columns) = (self.blocks.len(), 2 * self.width());
        self.ends.copy_within(last * columns.., block * columns);
        self.ends.truncate(last * columns);
        self.owners.copy_within(last * LANES.., block * LANES);
        self.owners.truncate(last * LANES);
        let Some(moved) = self.blocks.get(block) else { return };
        for (lane, &cell) in moved.cell[..usize::from(moved.len)].iter().enumerate() {
            self.lane_of[usize::from(cell)] = (block * LANES + lane) as u16;
        }
        if usize::from(moved.len) < LANES {
            self.families[usize::from(moved.family)].open = Some(block as u16);
        }
    }
}
