//! The lanes that write one field, for the entities of one page.

use educe::Educe;
use fearless_simd::dispatch;
use prefetch_index::prefetch_index;
use tempora_core::internal::{SetBits, simd_level};
use tempora_core::{Clocks, Ease, Group, Simd};

use super::block::{self, Block, Floats, Head, LANES};
use super::leg::Narrow;
use super::{Lane, Leg};
use crate::columns::{CHUNK, ChunkSet, Shard};
use crate::field::{AnyField, Cells, Delivery, Raw};
use crate::prefetch::prefetch_whole;

/// Past the end of any track's values.
const NO_LANE: u16 = u16::MAX;

/// A family has at most one block that is not full, so this also keeps lanes below [`NO_LANE`].
const MOST_FAMILIES: usize = 256;

/// How many heads are scanned before their due blocks are read.
const SCAN_BATCH: usize = 128;

/// With fewer than this on average, lanes are written in their own order and not in that of ids.
const FEWEST_LANES_PER_CHUNK: usize = 2;

/// How many blocks ahead loads are started.
const LOOK_AHEAD: usize = 6;

/// The lanes that can share a block.
#[derive(Clone, Debug)]
struct Family {
    ease: Ease,
    group: Group,
    lanes: u16,
    /// The one block that has room.
    open: Option<u16>,
}

/// For each lane of a block, the slot of the tween or timeline that it belongs to.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Owners([u32; LANES]);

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
    heads: Vec<Head>,
    blocks: Vec<Block>,
    /// For each block, a column for each float of the start values, then of the end values.
    ends: Vec<Floats>,
    owners: Vec<Owners>,
    lane_of: Vec<u16>,
    /// For each chunk of cells, those that have a lane.
    occupied: Vec<ChunkSet>,
    families: Vec<Family>,
    /// For each built-in ease, the family that had it last, which is nearly always the one wanted.
    recent_family: [u8; Ease::ALL.len() + 1],
}

impl Track {
    pub(super) fn new(field: AnyField) -> Self {
        Self {
            field,
            len: 0,
            heads: Vec::new(),
            blocks: Vec::new(),
            ends: Vec::new(),
            owners: Vec::new(),
            lane_of: Vec::new(),
            occupied: Vec::new(),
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
        let block = self.families[family]
            .open
            .map_or_else(|| self.add_block(family, lane.leg), usize::from);
        let index = block * LANES + usize::from(self.heads[block].len);
        self.heads[block].len += 1;
        self.families[family].lanes += 1;
        self.families[family].open = (index % LANES < LANES - 1).then_some(block as u16);
        self.len += 1;
        if self.lane_of.len() <= usize::from(cell) {
            self.lane_of.resize((usize::from(cell) + 1).next_multiple_of(CHUNK), NO_LANE);
            self.occupied.resize(self.lane_of.len() / CHUNK, ChunkSet::EMPTY);
        }
        self.occupied[usize::from(cell) / CHUNK].toggle(usize::from(cell));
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
        self.occupied[usize::from(cell) / CHUNK].toggle(usize::from(cell));
        let family = &mut self.families[usize::from(self.heads[gap / LANES].family)];
        let block = usize::from(*family.open.get_or_insert((gap / LANES) as u16));
        family.lanes -= 1;
        self.len -= 1;
        self.heads[block].len -= 1;
        let last = usize::from(self.heads[block].len);
        if last == 0 {
            family.open = None;
        }
        if block * LANES + last != gap {
            let moved = &self.blocks[block];
            self.place(gap, moved.cell[last], self.owners[block].0[last], moved.leg(last));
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
        let Family { ease, group, .. } =
            self.families[usize::from(self.heads[index / LANES].family)];
        let (from, to) = (self.end(cell, false), self.end(cell, true));
        Lane { ease, group, leg: block.leg(index % LANES), from, to, owner: self.owner(cell) }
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
        prefetch_whole(&self.owners[index / LANES]);
    }

    #[inline]
    pub(crate) fn owner(&self, cell: u16) -> u32 {
        let index = self.index(cell);
        self.owners[index / LANES].0[index % LANES]
    }

    #[inline]
    pub(crate) fn set_leg(&mut self, cell: u16, leg: Leg) {
        let index = self.index(cell);
        self.blocks[index / LANES].set_leg(index % LANES, leg);
        self.heads[index / LANES].expect(leg);
    }

    /// Adds to `due` the owner of each lane whose leg may have ended, or of every lane if `all`.
    ///
    /// Those lanes will not be reported again until they are given a leg, even the same one.
    pub(super) fn collect_due(
        &mut self,
        clocks: &Clocks,
        simd: Simd,
        all: bool,
        due: &mut Vec<u32>,
    ) {
        // Each pass leaves the next a list, so that no branch waits for memory or is hard to predict.
        let mut clock = ClockCache::new(clocks);
        for first in (0..self.heads.len()).step_by(SCAN_BATCH) {
            let (mut busy, mut count) = ([0; SCAN_BATCH], 0);
            for (head, index) in self.heads[first..].iter().take(SCAN_BATCH).zip(0..=u8::MAX) {
                busy[count % SCAN_BATCH] = index;
                count += usize::from(all | head.is_due(clock.now(head.group)));
            }
            if count == 0 {
                continue;
            }
            let busy = busy[..count].iter().map(|&index| first + usize::from(index));
            for block in busy.clone() {
                prefetch_whole(&self.blocks[block]);
                prefetch_whole(&self.owners[block]);
            }
            dispatch!(simd_level(simd), simd => for block in busy {
                let head = &mut self.heads[block];
                let (ending, wake) = self.blocks[block].ending(simd, head.len, clock.now(head.group));
                let lanes = if all { head.used() } else { ending };
                head.wake = wake;
                for lane in SetBits::<LANES>(lanes.into()) {
                    due.push(self.owners[block].0[lane]);
                    prefetch_index(&self.lane_of, self.blocks[block].cell[lane].into());
                }
            });
        }
    }

    /// Evaluates every lane into `values`, a lane's floats together, and returns what it filled.
    pub(super) fn evaluate<'v>(
        &self,
        clocks: &Clocks,
        simd: Simd,
        order: &mut Vec<u16>,
        values: &'v mut Vec<f32>,
    ) -> &'v [f32] {
        let needed = self.blocks.len() * LANES * self.width();
        if values.len() < needed {
            values.resize(needed, 0.0);
        }
        let values = &mut values[..needed];
        self.list_by_family(order);
        let level = simd_level(simd);
        match self.width() {
            1 => dispatch!(level, simd => self.evaluate_as::<_, 1>(simd, clocks, order, values)),
            2 => dispatch!(level, simd => self.evaluate_as::<_, 2>(simd, clocks, order, values)),
            3 => dispatch!(level, simd => self.evaluate_as::<_, 3>(simd, clocks, order, values)),
            _ => dispatch!(level, simd => self.evaluate_as::<_, 4>(simd, clocks, order, values)),
        }
        values
    }

    /// Lists the blocks with those of one ease together, so that the choice of kernel is predictable.
    fn list_by_family(&self, order: &mut Vec<u16>) {
        order.clear();
        order.extend(0..self.heads.len() as u16);
        if self.families.len() == 1 || self.heads.len() <= self.families.len() {
            return;
        }
        let (mut next, mut total) = ([0; MOST_FAMILIES], 0);
        for (next, family) in next.iter_mut().zip(&self.families) {
            *next = total;
            total += family.lanes.div_ceil(LANES as u16);
        }
        for (head, block) in self.heads.iter().zip(0..) {
            let next = &mut next[usize::from(head.family)];
            order[usize::from(*next)] = block;
            *next += 1;
        }
    }

    #[inline(always)]
    fn evaluate_as<S: fearless_simd::Simd, const WIDTH: usize>(
        &self,
        simd: S,
        clocks: &Clocks,
        order: &[u16],
        values: &mut [f32],
    ) {
        let (heads, families) = (&self.heads[..], &self.families[..]);
        let blocks = &self.blocks[..heads.len()];
        let ends = &self.ends.as_chunks::<WIDTH>().0.as_chunks::<2>().0[..heads.len()];
        let values =
            &mut values.as_chunks_mut::<LANES>().0.as_chunks_mut::<WIDTH>().0[..heads.len()];
        let mut clock = ClockCache::new(clocks);
        for (position, &index) in order.iter().enumerate() {
            if let Some(&later) = order.get(position + LOOK_AHEAD) {
                prefetch_whole(&blocks[usize::from(later)]);
                prefetch_whole(&ends[usize::from(later)]);
            }
            let index = usize::from(index);
            let Head { group, family, .. } = heads[index];
            let t =
                blocks[index].eased(simd, clock.now(group), &families[usize::from(family)].ease);
            block::mix::<S, WIDTH>(
                simd,
                ends[index].as_flattened(),
                &t,
                values[index].as_flattened_mut(),
            );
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
        // Id order streams through memory, but looks at every chunk.
        if self.len >= FEWEST_LANES_PER_CHUNK * self.occupied.len() {
            let delivery = Delivery { cells, values, missed };
            return accessor.write_dense(shard, &self.occupied, &self.lane_of, delivery);
        }
        let blocks = self.heads.iter().zip(&self.blocks);
        for ((head, block), values) in blocks.zip(values.chunks_exact(LANES * self.width())) {
            let cell_of = &block.cell[..usize::from(head.len)];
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
        self.heads[index / LANES].expect(leg);
        self.owners[index / LANES].0[index % LANES] = owner;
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

    fn add_block(&mut self, family: usize, first: Leg) -> usize {
        let columns = 2 * self.width();
        if self.blocks.len() == self.blocks.capacity() {
            // A full page needs a little over 256 blocks, which doubling would round up to 512.
            let more = self.blocks.len().clamp(1, 16);
            self.blocks.reserve_exact(more);
            self.ends.reserve_exact(more * columns);
            self.owners.reserve_exact(more);
            self.heads.reserve_exact(more);
        }
        let group = self.families[family].group;
        self.heads.push(Head { wake: first.end(), group, family: family as u8, len: 0 });
        self.blocks.push(Block::default());
        self.ends.resize(self.blocks.len() * columns, Floats::default());
        self.owners.push(Owners::default());
        self.blocks.len() - 1
    }

    /// Removes an empty block by moving the last one into its place.
    fn remove_block(&mut self, block: usize) {
        self.heads.swap_remove(block);
        self.blocks.swap_remove(block);
        self.owners.swap_remove(block);
        let (last, columns) = (self.blocks.len(), 2 * self.width());
        self.ends.copy_within(last * columns.., block * columns);
        self.ends.truncate(last * columns);
        let Some(moved) = self.heads.get(block) else { return };
        for (lane, &cell) in self.blocks[block].cell[..usize::from(moved.len)].iter().enumerate() {
            self.lane_of[usize::from(cell)] = (block * LANES + lane) as u16;
        }
        if usize::from(moved.len) < LANES {
            self.families[usize::from(moved.family)].open = Some(block as u16);
        }
    }
}
