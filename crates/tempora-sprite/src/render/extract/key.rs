//! A quad's place in the order, as two integers.

use crate::render::order::ordinal;

/// Sorts by depth, then by y where that is asked for, then by creation, and says where the quad is.
///
/// No two keys are equal, and only the two quads of one cross-fade differ by no more than their
/// addresses. So hecs's row order has no say, and the sort need not be stable.
///
/// ```text
///          high 32 bits       low 32 bits
/// major    depth's ordinal    y's ordinal, or the draw number where y does not count
/// minor    draw number        address: which worker's bin holds the quad, and where in it
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    /// This alone nearly always decides.
    pub(super) major: u64,
    pub(super) minor: u64,
}

impl SortKey {
    /// Joins the ordinal of a depth to the ordinal of a y, or to a number.
    #[inline(always)]
    pub(super) fn major(depth: u32, within_depth: u32) -> u64 {
        u64::from(depth) << 32 | u64::from(within_depth)
    }

    /// The key of a sprite, not yet given an address.
    #[inline(always)]
    pub(super) fn new(major: u64, number: u32) -> Self {
        Self { major, minor: u64::from(number) << 32 }
    }

    /// Above every sprite at this depth and, if given, this y.
    pub(super) fn above(depth: f32, y: Option<f32>) -> Self {
        Self::new(Self::major(ordinal(depth), y.map_or(u32::MAX, ordinal)), u32::MAX)
    }

    #[inline(always)]
    pub(super) fn with_address(self, address: u32) -> Self {
        Self { minor: self.minor | u64::from(address), ..self }
    }

    #[inline(always)]
    pub(super) fn address(self) -> u32 {
        self.minor as u32
    }
}
