//! The lanes that write one field in one pass, for the entities of one page.

use educe::Educe;
use tempora_core::{Ease, Simd, Time};

use super::bucket::{Arena, Block, Bucket, Evaluation, LANES};
use crate::field::{CHUNK, ChunkSet, PageValues, Raw, Reader, ValueKind};
use crate::motion::aim::{self, Course};
use crate::motion::{Direction, Kernel, Mixer, Precision, Program, Run, Segment, Span, span};
use crate::prefetch::prefetch_first_line;

/// Where a lane is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    bucket: u16,
    index: u16,
}

impl Place {
    const NONE: Self = Self { bucket: u16::MAX, index: 0 };
}

/// At most one lane for each id.
#[derive(Debug, Educe)]
#[educe(Clone)]
pub(crate) struct Track {
    len: usize,
    /// For each chunk of ids, those that have a lane.
    chunks: Vec<ChunkSet>,
    /// For each id in those chunks.
    places: Vec<Place>,
    buckets: Vec<Bucket>,
    arena: Arena,
    /// By a hash of a program, the bucket that had it last, which is nearly always the one wanted.
    recent_buckets: [u16; 64],
}

impl Default for Track {
    fn default() -> Self {
        let (chunks, places, buckets, arena) = Default::default();
        Self { len: 0, chunks, places, buckets, arena, recent_buckets: [0; _] }
    }
}

impl Track {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// For each chunk of ids, those that have a lane.
    #[inline]
    pub(crate) fn chunks(&self) -> &[ChunkSet] {
        &self.chunks
    }

    /// The ids that have a lane.
    #[inline]
    pub(crate) fn ids(&self) -> impl Iterator<Item = usize> {
        let chunks = self.chunks.iter().enumerate();
        chunks.flat_map(|(chunk, ids)| ids.into_iter().map(move |index| chunk * CHUNK + index))
    }

    /// Makes `segment` the lane of `id`, in place of any that it had.
    pub(crate) fn set(&mut self, id: u16, span: &Span, segment: &mut Segment) {
        let span = &span[..segment.program.kernel.precision().columns()];
        let params = segment.params.columns().as_flattened();
        let (bucket, index) = self.make_room(id, &segment.program, span.len() + params.len());
        let bucket = &mut self.buckets[bucket];
        let (span_columns, columns) =
            bucket.block_mut(&mut self.arena, index).split_at_mut(span.len());
        fill(span_columns, index, span);
        fill(columns, index, params);
        if let Some(table) = segment.table.take() {
            bucket.set_table(index, table);
        }
    }

    /// [`set`](Self::set), for a straight line.
    #[inline(always)]
    pub(crate) fn set_line(&mut self, id: u16, span: &Span, mixer: Mixer, line: &Run) {
        const SPAN: usize = Precision::Single.columns();
        let width = mixer.kind.width();
        let (bucket, index) =
            self.make_room(id, &Program::line(mixer, line.ease), SPAN + 2 * width);
        let (block, lane) = (self.buckets[bucket].block_mut(&mut self.arena, index), index % LANES);
        let (from, to) = (line.from.words(), line.to.words());
        fill(&mut block[..SPAN], index, &span[..SPAN]);
        for axis in (0..4).take_while(|&axis| axis < width) {
            block[SPAN + axis][lane] = from[axis];
            block[SPAN + width + axis][lane] = to[axis];
        }
    }

    /// Makes the lane of `id` run again from `start` on its clock, if that is all that it takes.
    #[inline(always)]
    pub(crate) fn retime(
        &mut self,
        id: u16,
        start: Time,
        length: Time,
        direction: Direction,
    ) -> Option<()> {
        let (bucket, index) = self.find(id)?;
        let bucket = &self.buckets[bucket];
        let (kernel, block) = (bucket.program.kernel, bucket.block_mut(&mut self.arena, index));
        if kernel == Kernel::Hold || aim::is_aimed(&bucket.program, block, index % LANES) {
            return None;
        }
        match kernel.precision() {
            single @ Precision::Single => {
                let span = span(single, start, length, direction)?;
                fill(&mut block[..single.columns()], index, &span);
            }
            double => fill(
                &mut block[..double.columns()],
                index,
                &span(double, start, length, direction)?,
            ),
        }
        Some(())
    }

    /// Removes the lane of `id`, if it has one.
    #[inline]
    pub(crate) fn remove(&mut self, id: u16) {
        let Some((bucket, index)) = self.find(id) else { return };
        let (id, moved) =
            (usize::from(id), self.buckets[bucket].swap_remove(&mut self.arena, index));
        self.places[moved] = self.places[id];
        self.places[id] = Place::NONE;
        self.chunks[id / CHUNK].toggle(id);
        self.len -= 1;
    }

    /// Starts loading the place of the lane of `id`.
    #[inline]
    pub(crate) fn prefetch_place(&self, id: u16) {
        self.places.get(usize::from(id)).map(prefetch_first_line);
    }

    /// Starts loading the span of the lane of `id`.
    #[inline(always)]
    pub(crate) fn prefetch_span(&self, id: u16) {
        if let Some((bucket, index)) = self.find(id) {
            self.buckets[bucket].prefetch_span(&self.arena, index);
        }
    }

    /// Whether the lane of `id` runs a segment, as opposed to holding one value for an instant.
    #[inline]
    pub(crate) fn is_running(&self, id: u16) -> bool {
        self.find(id).is_some_and(|(bucket, _)| self.buckets[bucket].program.kernel != Kernel::Hold)
    }

    /// Gives the lane of `id` a new goal from `now`, if it is a spring's.
    #[inline(always)]
    pub(crate) fn aim_spring(
        &mut self,
        id: u16,
        (kind, goal): (ValueKind, Raw),
        now: Time,
    ) -> Option<()> {
        let (bucket, index) = self.find(id)?;
        let bucket =
            Some(&mut self.buckets[bucket]).filter(|bucket| bucket.program.kernel.is_spring())?;
        let block = bucket.block_mut(&mut self.arena, index);
        aim::aim_spring(&bucket.program, block, index % LANES, (kind, goal), now);
        bucket.is_aimed = true;
        Some(())
    }

    /// Whether the lane of `id` is a spring's that has been aimed since it was last evaluated.
    #[inline]
    pub(crate) fn awaits_restart(&self, id: u16) -> bool {
        self.find(id).is_some_and(|(bucket, index)| {
            let bucket = &self.buckets[bucket];
            aim::awaits_restart(&bucket.program, bucket.block(&self.arena, index), index % LANES)
        })
    }

    /// Aims the spring of `id` at the goal that it has, from `now`, unless it has been given another.
    pub(crate) fn restart_spring(&mut self, id: u16, now: Time) -> Option<()> {
        let (bucket, index) = self.find(id).filter(|_| !self.awaits_restart(id))?;
        let bucket = Some(&self.buckets[bucket]).filter(|it| it.program.kernel.is_spring())?;
        let goal = aim::goal(&bucket.program, bucket.block(&self.arena, index), index % LANES);
        self.aim_spring(id, (bucket.program.mixer.kind, goal), now)
    }

    /// Whether any lane is a spring's on an `f64`.
    pub(crate) fn has_wide_springs(&self) -> bool {
        let mut programs = self.buckets.iter().filter(|it| it.len() > 0).map(|it| it.program);
        programs.any(|program| program.kernel.is_spring() && program.mixer.kind == ValueKind::F64)
    }

    /// Aims each lane at what `reader` finds on the entity in its last two columns, as of `since`.
    pub(crate) fn read_goals(&mut self, reader: &Reader<'_>, since: Time) {
        for bucket in self.buckets.iter_mut().filter(|bucket| bucket.program.kernel != Kernel::Hold)
        {
            let len = bucket.len();
            for first in (0..len).step_by(LANES) {
                let block = bucket.block_mut(&mut self.arena, first);
                aim::follow(&bucket.program, block, (len - first).min(LANES), reader, since);
            }
            bucket.is_aimed = bucket.program.kernel.is_spring();
        }
    }

    /// Where the lane of `id` runs, if that may have changed since it was set.
    pub(crate) fn course(&self, id: u16) -> Option<Course> {
        let (bucket, index) = self.find(id)?;
        let bucket = &self.buckets[bucket];
        aim::course(&bucket.program, bucket.block(&self.arena, index), index % LANES)
    }

    /// Puts the value of each lane at the time `now` in `values`, under its id.
    pub(crate) fn evaluate(&mut self, simd: Simd, now: Time, values: &mut PageValues) {
        for bucket in self.buckets.iter_mut().filter(|bucket| bucket.is_aimed) {
            bucket.steer(&mut self.arena, simd);
        }
        let mut evaluation = Evaluation::new(&self.arena, simd, now, values);
        let mut buckets = self.buckets.iter().filter(|bucket| bucket.len() > 0).peekable();
        while let Some(bucket) = buckets.next() {
            bucket.evaluate(buckets.peek().copied(), &mut evaluation);
        }
    }

    pub(crate) fn trim(&mut self) {
        self.arena.compact(&mut self.buckets);
    }

    /// The bucket of the lane of `id`, and its index there.
    #[inline(always)]
    fn find(&self, id: u16) -> Option<(usize, usize)> {
        let Place { bucket, index } = *self.places.get(usize::from(id))?;
        (bucket != Place::NONE.bucket).then_some((bucket.into(), index.into()))
    }

    /// Gives `id` a lane of some `columns` that runs `program`, in place of any that it had.
    ///
    /// Returns its bucket, and its index there.
    #[inline(always)]
    fn make_room(&mut self, id: u16, program: &Program, columns: usize) -> (usize, usize) {
        let bucket = self.bucket_for(program, columns);
        match self.find(id) {
            Some((same, index)) if same == bucket => return (bucket, index),
            Some(_) => self.remove(id),
            None if self.places.len() <= usize::from(id) => self.extend_to(id),
            None => {}
        }
        let index = self.buckets[bucket].push(&mut self.arena, id);
        self.places[usize::from(id)] = Place { bucket: bucket as u16, index: index as u16 };
        self.chunks[usize::from(id) / CHUNK].toggle(id.into());
        self.len += 1;
        (bucket, index)
    }

    #[cold]
    fn extend_to(&mut self, id: u16) {
        self.chunks.resize(usize::from(id) / CHUNK + 1, ChunkSet::EMPTY);
        self.places.resize(self.chunks.len() * CHUNK, Place::NONE);
    }

    #[inline(always)]
    fn bucket_for(&mut self, program: &Program, columns: usize) -> usize {
        let ease = program.ease.index().unwrap_or(Ease::ALL.len());
        let hash = (2 * ease + program.kernel as usize) % self.recent_buckets.len();
        let recent = usize::from(self.recent_buckets[hash]);
        if self.buckets.get(recent).is_some_and(|bucket| bucket.program == *program) {
            return recent;
        }
        let index = self.find_bucket(*program, columns);
        self.recent_buckets[hash] = index as u16;
        index
    }

    #[cold]
    fn find_bucket(&mut self, program: Program, columns: usize) -> usize {
        /// Up to this many, empty buckets are kept for their programs to come back to.
        const KEPT: usize = 128;
        if let Some(index) = self.buckets.iter().position(|bucket| bucket.program == program) {
            return index;
        }
        let new = Bucket::new(program, columns);
        let unused = (KEPT..self.buckets.len()).find(|&index| self.buckets[index].len() == 0);
        match unused {
            Some(index) => self.buckets[index] = new,
            None => self.buckets.push(new),
        }
        unused.unwrap_or(self.buckets.len() - 1)
    }
}

/// Writes a word to each column, for the lane with `index` in its bucket.
#[inline(always)]
fn fill(columns: &mut Block, index: usize, words: &[u32]) {
    columns.iter_mut().zip(words).for_each(|(column, &word)| column[index % LANES] = word);
}
