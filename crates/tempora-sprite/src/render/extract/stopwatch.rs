//! Timing the passes of an extraction.

use std::time::{Duration, Instant};

/// Times consecutive passes. Only statistics depend on it.
pub(super) struct Stopwatch {
    /// `None` on WebAssembly, where asking for the time would panic.
    last: Option<Instant>,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self { last: (!cfg!(target_family = "wasm")).then(Instant::now) }
    }

    /// The time since the start, or since the lap before.
    pub(super) fn lap(&mut self) -> Duration {
        let before = std::mem::replace(self, Self::start());
        self.last.zip(before.last).map_or(Duration::ZERO, |(now, before)| now - before)
    }
}
