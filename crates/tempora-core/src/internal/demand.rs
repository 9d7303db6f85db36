//! Giving back the memory that a burst left in buffers.

/// About a second's worth.
const STEPS_BETWEEN_TRIMS: u32 = 64;

/// The most items that some buffers have had to hold in recent steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    peak: usize,
    steps: u32,
}

impl Demand {
    /// Counts `items` that were held at once.
    #[inline]
    pub fn note(&mut self, items: usize) {
        self.peak = self.peak.max(items);
    }

    /// Counts a step. Now and then, returns the room that has been needed since the last time.
    #[inline]
    pub fn end_step(&mut self) -> Option<Room> {
        self.steps += 1;
        (self.steps == STEPS_BETWEEN_TRIMS).then(|| Room(std::mem::take(self).peak))
    }
}

/// A number of items that a buffer should have room for.
#[derive(Clone, Copy, Debug)]
pub struct Room(pub usize);

impl Room {
    /// Growing by doubling stays within this, so only a burst is undone and a busy buffer never
    /// grows twice.
    #[inline]
    pub fn is_far_below(self, capacity: usize) -> bool {
        capacity > 3 * self.0 + 1024
    }

    /// Shrinks `buffer` if it has far more room than this.
    #[inline]
    pub fn trim<T>(self, buffer: &mut Vec<T>) {
        if self.is_far_below(buffer.capacity()) {
            buffer.shrink_to(2 * self.0);
        }
    }
}
