//! Telling when a buffer holds on to the memory of a burst that is long over.

/// About a second's worth.
const RUNS_BETWEEN_CHECKS: usize = 64;

/// The most items that a buffer has had to hold in recent runs.
#[derive(Debug, Default)]
pub(crate) struct Demand {
    peak: usize,
    runs: usize,
}

impl Demand {
    /// Counts `items` that were held at once.
    #[inline]
    pub(crate) fn note(&mut self, items: usize) {
        self.peak = self.peak.max(items);
    }

    /// Counts a run for one of the buffer's `users`. Now and then, returns the most that has been
    /// needed since the last time.
    #[inline]
    pub(crate) fn end_run(&mut self, users: usize) -> Option<usize> {
        self.runs += 1;
        (self.runs >= RUNS_BETWEEN_CHECKS * users.max(1)).then(|| std::mem::take(self).peak)
    }
}

/// Steady use stays within this, so only a burst is undone and a busy buffer never grows twice.
pub(crate) fn is_excessive(capacity: usize, needed: usize) -> bool {
    capacity > 8 * needed + 1024
}
