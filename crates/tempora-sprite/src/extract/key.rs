//! A quad's place in the order, as two integers.

/// Maps floats to integers that compare the same way. Both zeros are one value.
#[inline(always)]
pub(crate) fn ordinal(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// Sorts by depth, then by y where that is asked for, then by creation, and says where the quad is.
///
/// No two keys are equal, and only the two quads of one cross-fade differ by no more than their
/// slots. So hecs's row order has no say, and the sort need not be stable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// The depth, then the y or else the number. This alone nearly always decides.
    pub(super) major: u64,
    /// The number, then the slot.
    pub(super) minor: u64,
}

impl Key {
    /// Joins the ordinal of a depth to the ordinal of a y, or to a number.
    #[inline(always)]
    pub(super) fn major(depth: u32, within_depth: u32) -> u64 {
        u64::from(depth) << 32 | u64::from(within_depth)
    }

    /// The key of a sprite, not yet given a slot.
    #[inline(always)]
    pub(super) fn new(major: u64, number: u32) -> Self {
        Self { major, minor: u64::from(number) << 32 }
    }

    /// Above every sprite at this depth and, if given, this y.
    pub(super) fn above(depth: f32, y: Option<f32>) -> Self {
        Self::new(Self::major(ordinal(depth), y.map_or(u32::MAX, ordinal)), u32::MAX)
    }

    #[inline(always)]
    pub(super) fn with_slot(self, slot: u32) -> Self {
        Self { minor: self.minor | u64::from(slot), ..self }
    }

    #[inline(always)]
    pub(super) fn slot(self) -> u32 {
        self.minor as u32
    }
}
