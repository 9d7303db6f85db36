//! Counts what a scene would take, so that it is refused before the memory is.

use crate::scene::error::{Result, SceneError};

/// A running total that must stay within a limit.
pub(super) struct Budget {
    what: &'static str,
    limit: usize,
    pub(super) spent: usize,
}

impl Budget {
    pub(super) fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, spent: 0 }
    }

    /// Counts `count` things of one `size`.
    pub(super) fn spend(&mut self, count: usize, size: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(count.saturating_mul(size));
        if self.spent > self.limit {
            Err(SceneError::over_limit(self.what, self.limit))
        } else {
            Ok(())
        }
    }
}
