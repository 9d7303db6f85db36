//! Walking a query in parallel batches.

use super::columns::RowCount;
use super::{Columns, Query, archetypes};
use crate::executor::{BatchOutput, for_each_batch, threads_worth};

/// A batch is long enough that claiming it costs nothing, and short enough that threads end
/// together.
const BATCH_NANOS: usize = 16_384;

impl<Q: hecs::Query> Query<'_, Q> {
    /// Sets the most rows in a batch, for the rest of this call of the system. Zero counts as one.
    ///
    /// The default follows from the system's [cost per row](crate::IntoSystem::cost_per_row), and
    /// is 4,096 without one. Batches never depend on the number of threads.
    pub fn batch_rows(&mut self, rows: u32) -> &mut Self {
        self.batch_rows = Some(rows);
        self
    }

    /// Calls `work` on every row, in parallel when there are enough of them.
    pub fn par_for_each(&mut self, work: impl Fn(Q::Item<'_>) + Sync)
    where
        for<'a> Q::Item<'a>: Send,
    {
        let Some(nanos) = self.nanos_if_worth_sharing() else {
            return self.iter().for_each(work);
        };
        self.release();
        let mut borrow = self.world.get().query::<Q>();
        let batches = borrow.iter_batched(self.rows_per_batch());
        for_each_batch(self.executor, nanos, batches, |batch| batch.for_each(&work));
    }

    /// Like [`par_for_each`](Self::par_for_each), and replaces `output` with what `work` pushes,
    /// in row order.
    ///
    /// ```
    /// use tempora_schedule::{BatchOutput, Commands, Local, Query, hecs::Entity};
    ///
    /// struct Fuse(u32);
    ///
    /// fn burn(
    ///     mut fuses: Query<(Entity, &mut Fuse)>,
    ///     mut spent: Local<BatchOutput<Entity>>,
    ///     mut commands: Commands,
    /// ) {
    ///     fuses.par_collect(&mut spent, |(entity, fuse), spent| match fuse.0 {
    ///         0 => spent.push(entity),
    ///         _ => fuse.0 -= 1,
    ///     });
    ///     spent.drain().for_each(|entity| commands.despawn(entity));
    /// }
    /// # tempora_schedule::Schedule::new().add(burn).plan().unwrap();
    /// ```
    pub fn par_collect<T: Send>(
        &mut self,
        output: &mut BatchOutput<T>,
        work: impl Fn(Q::Item<'_>, &mut Vec<T>) + Sync,
    ) where
        for<'a> Q::Item<'a>: Send,
    {
        self.release();
        let nanos = self.nanos_if_worth_sharing().unwrap_or(0);
        let mut borrow = self.world.get().query::<Q>();
        let batches = borrow.iter_batched(self.rows_per_batch());
        output.fill(self.executor, nanos, batches, |batch, output| {
            batch.for_each(|row| work(row, output));
        });
    }

    /// Calls `work` on column slices that together cover every row, in parallel when there are
    /// enough rows. Slices suit SIMD and `copy_from_slice`.
    ///
    /// ```
    /// use tempora_schedule::Query;
    ///
    /// struct Position(f32);
    /// struct Velocity(f32);
    ///
    /// fn drift(mut bodies: Query<(&mut Position, &Velocity)>) {
    ///     bodies.par_for_each_slice(|(positions, velocities)| {
    ///         for (position, velocity) in positions.iter_mut().zip(velocities) {
    ///             position.0 += velocity.0;
    ///         }
    ///     });
    /// }
    /// # tempora_schedule::Schedule::new().add(drift).plan().unwrap();
    /// ```
    pub fn par_for_each_slice(&mut self, work: impl Fn(Q::Slices<'_>) + Sync)
    where
        Q: Columns,
    {
        let executor = self.executor;
        self.with_slices(|nanos, batches| for_each_batch(executor, nanos, batches, work));
    }

    /// Like [`par_for_each_slice`](Self::par_for_each_slice), and replaces `output` with what
    /// `work` pushes, in row order.
    pub fn par_collect_slices<T: Send>(
        &mut self,
        output: &mut BatchOutput<T>,
        work: impl Fn(Q::Slices<'_>, &mut Vec<T>) + Sync,
    ) where
        Q: Columns,
    {
        let executor = self.executor;
        self.with_slices(|nanos, batches| output.fill(executor, nanos, batches, work));
    }

    /// Gives `run` the cost of the whole job, and the batches.
    fn with_slices(
        &mut self,
        run: impl for<'a> FnOnce(usize, &mut (dyn Iterator<Item = Q::Slices<'a>> + Send)),
    ) where
        Q: Columns,
    {
        self.release();
        let mut guards: Vec<_> = archetypes::<Q>(self.world.get())
            .map(|archetype| (archetype.len() as usize, Q::borrow(archetype)))
            .collect();
        let rows: usize = guards.iter().map(|(rows, _)| rows).sum();
        // Guards cannot be sent, so the iterator that threads share holds only the slices.
        let columns: Vec<_> =
            guards.iter_mut().map(|(rows, guard)| (*rows, Q::slices(guard))).collect();
        let size = self.rows_per_batch() as usize;
        let mut batches = columns.into_iter().flat_map(|(rows, mut slices)| {
            let starts = (0..rows).step_by(size);
            starts.map(move |start| Q::split_off(&mut slices, RowCount(size.min(rows - start))))
        });
        run(rows.saturating_mul(self.nanos_per_row), &mut batches);
    }

    fn rows_per_batch(&self) -> u32 {
        self.batch_rows.unwrap_or((BATCH_NANOS / self.nanos_per_row.max(1)) as u32).max(1)
    }

    fn nanos_if_worth_sharing(&self) -> Option<usize> {
        let cost_of = |rows: usize| {
            let nanos = rows.saturating_mul(self.nanos_per_row);
            (threads_worth(self.executor, nanos) > 1).then_some(nanos)
        };
        // A small world settles it without counting the matches.
        cost_of(self.world.get().len() as usize)?;
        cost_of(self.len())
    }

    /// Gives up the columns that [`iter`](Self::iter) borrowed.
    fn release(&mut self) {
        self.held = None;
    }
}
