//! Ranges of time.

use tempora_core::Time;

/// A range of time that includes both its ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeRange {
    pub(crate) first: Time,
    pub(crate) last: Time,
}

impl TimeRange {
    #[inline]
    pub(crate) fn between(a: Time, b: Time) -> Self {
        Self { first: a.min(b), last: a.max(b) }
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}
