//! A quad's place in the order, as two integers.

use crate::render::order::ordinal;

/// Sorts by depth, then by y where that is asked for, then by creation.
///
/// Only the quads of one sprite, or of one tree that is [sorted as one](super::inheriting), have
/// equal keys. They are binned in the right order, so hecs's row order has no say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
// Padding would make a third more bytes to write and read again.
#[repr(C, packed(4))]
pub(super) struct SortKey {
    /// The depth's ordinal, above y's ordinal or, where y does not count, the draw number. This
    /// alone nearly always decides.
    pub(super) major: u64,
    /// The draw number.
    pub(super) number: u32,
}

impl SortKey {
    /// Joins the ordinal of a depth to the ordinal of a y, or to a number.
    #[inline(always)]
    pub(super) fn major(depth: u32, within_depth: u32) -> u64 {
        u64::from(depth) << 32 | u64::from(within_depth)
    }

    /// Above every sprite at this depth and, if given, this y.
    pub(super) fn above(depth: f32, y: Option<f32>) -> Self {
        Self { major: Self::major(ordinal(depth), y.map_or(u32::MAX, ordinal)), number: u32::MAX }
    }
}
