//! The value that owns all animation state outside the world.

use std::fmt;
use std::sync::Arc;

use hecs::World;
use tempora_core::{Clocks, Time, TimeError};
use tempora_schedule::Executor;

/// Every kind of animation, stepped together.
pub struct Animations {
    clocks: Clocks,
    executor: Arc<dyn Executor>,
}

impl Animations {
    /// Animations that run on the current rayon pool, or on the calling thread without `rayon`.
    pub fn new() -> Self {
        #[cfg(feature = "rayon")]
        let executor = tempora_schedule::Rayon::default();
        #[cfg(not(feature = "rayon"))]
        let executor = tempora_schedule::Serial;
        Self { clocks: Clocks::new(), executor: Arc::new(executor) }
    }

    /// Where batches run.
    pub fn executor(&self) -> &dyn Executor {
        &*self.executor
    }

    /// Moves everything on by `dt`.
    ///
    /// # Errors
    /// If `dt` is NaN, negative or too long. Nothing changes then.
    pub fn step(&mut self, _world: &mut World, dt: Time) -> Result<(), TimeError> {
        self.clocks.advance(dt)
    }
}

impl Default for Animations {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Animations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animations").field("clocks", &self.clocks).finish_non_exhaustive()
    }
}
