//! Timing the passes of an extraction.

use std::time::Duration;

use tempora_schedule::internal::Instant;

/// Times consecutive passes. Only statistics depend on it.
pub(super) struct Stopwatch {
    last: Instant,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self { last: Instant::now() }
    }

    /// The time since the start, or since the lap before.
    pub(super) fn lap(&mut self) -> Duration {
        let before = std::mem::replace(self, Self::start());
        self.last.duration_since(before.last)
    }
}
