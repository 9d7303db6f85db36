//! The lanes of a track that run one program, in blocks.
//!
//! A block is some columns: those of the span, those of the kernel, and last the
//! [cells](PageValues::cell) that the values go to, which are 0 in the lanes that are not in use. All the blocks of a track lie in its one [`Arena`], which a step then reads from end to end.

use std::cell::Cell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use educe::Educe;
use fearless_simd::dispatch;
use prefetch_index::prefetch_index;
use tempora_core::internal::{ease_each, simd_level};
use tempora_core::{Ease, Simd, Time};

use crate::field::{PAGE_SIZE, PageValues};
use crate::motion::{
    Column, InUse, Kernel, OnClock, Program, Table, VECTOR, aim, evaluate_lines, split,
};
use crate::prefetch::prefetch_first_line;

/// The lanes in a block: enough that choosing a kernel and setting up its loops cost little.
pub(super) const LANES: usize = 64;

pub(super) type Block = [Column<LANES>];

/// A column that begins a cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned(Column<LANES>);

/// The columns of a track's buckets. One that outgrows its place moves to the end, and leaves a hole.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Arena(Vec<Aligned>);

impl Arena {
    /// Puts `buckets` in order with no holes, if the arena has come to be much larger than they need.
    pub(super) fn compact(&mut self, buckets: &mut [Bucket]) {
        // The room to grow keeps a bucket whose length wavers from moving again and again.
        let needed =
            |bucket: &Bucket| (bucket.len + bucket.len / 4).div_ceil(LANES) * bucket.stride;
        let total: usize = buckets.iter().map(needed).sum();
        if self.0.capacity() <= total + total / 2 {
            return;
        }
        let old = std::mem::replace(&mut self.0, Vec::with_capacity(total));
        for bucket in buckets {
            let place = self.0.len()..self.0.len() + needed(bucket);
            self.0.extend_from_slice(&old[bucket.in_use()]);
            self.0.resize(place.end, Aligned::zeroed());
            bucket.place = place;
            bucket.tables.shrink_to(2 * bucket.len);
        }
    }
}

/// Its lanes have no gaps, so every block but the last is full, and cost follows their number.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(super) struct Bucket {
    pub(super) program: Program,
    len: usize,
    /// The number of columns in a block.
    stride: usize,
    /// Its columns in the arena.
    place: Range<usize>,
    /// One for each lane, if the kernel needs them.
    tables: Vec<Table>,
    /// Whether a spring may be waiting to be [steered](aim::steer).
    pub(super) is_aimed: bool,
}

impl Bucket {
    /// An empty bucket, whose span and parameters take `columns`.
    pub(super) fn new(program: Program, columns: usize) -> Self {
        Self {
            program,
            len: 0,
            stride: columns + 1,
            place: 0..0,
            tables: Vec::new(),
            is_aimed: false,
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The span and parameters of the block that holds the lane `index`.
    #[inline(always)]
    pub(super) fn block<'a>(&self, arena: &'a Arena, index: usize) -> &'a Block {
        bytemuck::cast_slice(&arena.0[self.first_column(index)..][..self.stride - 1])
    }

    #[inline(always)]
    pub(super) fn block_mut<'a>(&self, arena: &'a mut Arena, index: usize) -> &'a mut Block {
        bytemuck::cast_slice_mut(&mut arena.0[self.first_column(index)..][..self.stride - 1])
    }

    /// Adds a lane whose span and parameters are still to be written, and returns its index.
    #[inline(always)]
    pub(super) fn push(&mut self, arena: &mut Arena, id: u16) -> usize {
        let index = self.len;
        if self.first_column(index) == self.place.end {
            self.grow(arena);
        }
        arena.0[self.first_column(index) + self.stride - 1].0[index % LANES] =
            PageValues::cell(id.into()) as u32;
        self.len += 1;
        index
    }

    #[inline]
    pub(super) fn set_table(&mut self, index: usize, table: Table) {
        match self.tables.get_mut(index) {
            Some(old) => *old = table,
            None => self.tables.push(table),
        }
    }

    /// Removes a lane by moving the last into its place, and returns the id of that one.
    #[inline]
    pub(super) fn swap_remove(&mut self, arena: &mut Arena, index: usize) -> usize {
        self.len -= 1;
        let (to, from) = (self.first_column(index), self.first_column(self.len));
        let columns: &mut Block = bytemuck::cast_slice_mut(&mut arena.0);
        let columns = Cell::from_mut(columns).as_slice_of_cells();
        let mut word = 0;
        for (to, from) in columns[to..][..self.stride].iter().zip(&columns[from..]) {
            word = from.as_array_of_cells()[self.len % LANES].get();
            to.as_array_of_cells()[index % LANES].set(word);
        }
        columns[from + self.stride - 1].as_array_of_cells()[self.len % LANES].set(0);
        if !self.tables.is_empty() {
            self.tables.swap_remove(index);
        }
        word as usize % PAGE_SIZE
    }

    /// Starts loading the first columns of a lane, which are all that a single-precision span has.
    #[inline(always)]
    pub(super) fn prefetch_span(&self, arena: &Arena, index: usize) {
        let span = arena.0.get(self.first_column(index)..).and_then(<[_]>::first_chunk::<3>);
        span.into_iter().flatten().for_each(|column| prefetch_first_line(&column.0[index % LANES]));
    }

    /// Starts afresh the springs that have been aimed.
    pub(super) fn steer(&mut self, arena: &mut Arena, simd: Simd) {
        self.is_aimed = false;
        simd.run(
            #[inline(always)]
            || {
                for first in (0..self.len).step_by(LANES) {
                    self.prefetch_block(arena, first + LANES);
                    let lanes = InUse::first(self.len - first);
                    aim::steer(lanes, &self.program, self.block_mut(arena, first));
                }
            },
        );
    }

    /// Puts the value of each lane in `values`, under its id.
    ///
    /// Meanwhile it starts loading the bucket that comes `next`.
    pub(super) fn evaluate(&self, next: Option<&Self>, evaluation: &mut Evaluation<'_>) {
        let (Program { kernel, mixer, is_reflected, .. }, simd) = (self.program, evaluation.simd);
        // A lane that follows an entity has more columns.
        match (kernel, is_reflected, mixer.kind.width(), self.stride) {
            (Kernel::Line, false, 1, 6) => {
                dispatch!(simd_level(simd), it => self.run_lines::<_, 1, 6>(it, next, evaluation));
            }
            (Kernel::Line, false, 2, 8) => {
                dispatch!(simd_level(simd), it => self.run_lines::<_, 2, 8>(it, next, evaluation));
            }
            _ => simd.run(
                #[inline(always)]
                || self.run(next, evaluation),
            ),
        }
    }

    /// [`run`](Self::run), for lines of `WIDTH` floats in blocks of `STRIDE` columns.
    #[inline(always)]
    fn run_lines<S: fearless_simd::Simd, const WIDTH: usize, const STRIDE: usize>(
        &self,
        simd: S,
        next: Option<&Self>,
        evaluation: &mut Evaluation<'_>,
    ) {
        const PER_BLOCK: usize = LANES / VECTOR;
        let Evaluation { arena, now, ref mut values, .. } = *evaluation;
        let columns: &Block = bytemuck::cast_slice(&arena.0);
        let blocks = columns[self.in_use()].as_chunks::<STRIDE>().0;
        let (now, vectors) = (split(now), self.len.div_ceil(VECTOR));
        let next_start = next.map_or(self.place.start, |next| next.place.start);
        for vector in 0..vectors {
            // The vector a block's length ahead, which near the end is in the next bucket.
            let (start, ahead) = match (vector + PER_BLOCK).checked_sub(vectors) {
                None => (self.place.start, vector + PER_BLOCK),
                Some(beyond) => (next_start, beyond),
            };
            let word = (start + ahead / PER_BLOCK * STRIDE) * LANES + ahead % PER_BLOCK * VECTOR;
            (0..STRIDE).for_each(|it| prefetch_index(columns.as_flattened(), word + it * LANES));

            let (block, nth) = (&blocks[vector / PER_BLOCK], vector % PER_BLOCK);
            let pairs = evaluate_lines::<_, _, WIDTH>(simd, block, nth, now, &self.program.ease);
            scatter(&block[STRIDE - 1].as_chunks().0[nth], &pairs, &mut values.low);
        }
    }

    #[inline(always)]
    fn run(&self, next: Option<&Self>, evaluation: &mut Evaluation<'_>) {
        let program = &self.program;
        let Evaluation { arena, simd, now, ref mut values, ref mut value, ref mut joined } =
            *evaluation;
        let (now, span_columns) = (split(now), program.kernel.precision().columns());
        let ease = |ease: &Ease, shares: &mut [f32]| ease_lanes(simd, ease, shares);
        for first in (0..self.len).step_by(LANES) {
            match next {
                Some(next) if first + LANES >= self.len => next.prefetch_block(arena, 0),
                _ => self.prefetch_block(arena, first + LANES),
            }
            let block: &Block =
                bytemuck::cast_slice(&arena.0[self.first_column(first)..][..self.stride]);
            let (span, params) = block.split_at(span_columns);
            let (lanes, tables) =
                (InUse::first(self.len - first), self.tables.get(first..).unwrap_or_default());
            program.evaluate(lanes, &OnClock { span, now: |_| now }, ease, params, tables, value);
            let ids = &block[self.stride - 1].as_chunks().0
                [..(self.len - first).min(LANES).div_ceil(VECTOR)];
            let halves = [&mut values.low, &mut values.high].into_iter().zip(value.as_chunks().0);
            for (values, [low, high]) in halves.take(program.mixer.kind.words().div_ceil(2)) {
                join(lanes, [low, high], joined);
                for (ids, joined) in ids.iter().zip(joined.as_chunks().0) {
                    scatter(ids, joined, values);
                }
            }
        }
    }

    /// Starts loading the block that begins with the lane `first`, if there is one.
    #[inline(always)]
    fn prefetch_block(&self, arena: &Arena, first: usize) {
        let Some(last) = self.len.checked_sub(first + 1) else { return };
        // Loading a line twice is cheaper than a branch for each that is not in use.
        let lanes = [0, 1, 2, 3].map(|line| last.min(line * VECTOR) % LANES);
        for column in &arena.0[self.first_column(first)..][..self.stride] {
            lanes.iter().for_each(|&lane| prefetch_first_line(&column.0[lane]));
        }
    }

    #[inline(always)]
    fn first_column(&self, index: usize) -> usize {
        self.place.start + index / LANES * self.stride
    }

    /// The columns of the blocks that have lanes.
    fn in_use(&self) -> Range<usize> {
        self.place.start..self.first_column(self.len.next_multiple_of(LANES))
    }

    #[cold]
    fn grow(&mut self, arena: &mut Arena) {
        let blocks = 1 + self.len / LANES * 3 / 2;
        if self.place.end != arena.0.len() {
            let end = arena.0.len();
            arena.0.extend_from_within(self.in_use());
            self.place.start = end;
        }
        self.place.end = self.place.start + blocks * self.stride;
        arena.0.resize(self.place.end, Aligned::zeroed());
    }
}

/// What the buckets of one track share as they are evaluated.
pub(super) struct Evaluation<'a> {
    arena: &'a Arena,
    simd: Simd,
    now: Time,
    values: &'a mut PageValues,
    /// The values of one block, as words and then as pairs of words.
    value: [Column<LANES>; 4],
    joined: [u64; LANES],
}

impl<'a> Evaluation<'a> {
    #[inline]
    pub(super) fn new(arena: &'a Arena, simd: Simd, now: Time, values: &'a mut PageValues) -> Self {
        Self { arena, simd, now, values, value: [[0; _]; _], joined: [0; _] }
    }
}

/// Out of line, so that there is one copy of the eases for all kernels.
#[inline(never)]
fn ease_lanes(simd: Simd, ease: &Ease, shares: &mut [f32]) {
    // Saying that they come in whole vectors spares each ease a scalar tail.
    simd.run(
        #[inline(always)]
        || ease_each(ease, shares.as_chunks_mut::<8>().0.as_flattened_mut()),
    );
}

/// Joins two words of each lane.
#[inline(always)]
fn join(lanes: InUse<LANES>, [low, high]: [&Column<LANES>; 2], joined: &mut [u64; LANES]) {
    for lane in lanes {
        joined[lane] = u64::from(high[lane]) << 32 | u64::from(low[lane]);
    }
}

/// Stores the value of each lane of a vector in its cell.
#[inline(always)]
fn scatter(cells: &[u32; VECTOR], joined: &[u64; VECTOR], values: &mut [u64; 2 * PAGE_SIZE]) {
    for lane in 0..VECTOR {
        values[cells[lane] as usize % (2 * PAGE_SIZE)] = joined[lane];
    }
}
