//! Which textures some quads show, at a cost of a few instructions for each.

use tempora_core::internal::SetBits;

use crate::{Instance, TextureId};

/// A summary of the textures and blend states of some quads. It is exact for the usual lists, whose
/// ids are near each other, and knows when it is not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureSummary {
    /// A bit for each id, modulo 64.
    id_bits: u64,
    /// The bits that any quad has, of its flags above its id.
    in_any: u32,
    /// Those that every quad has.
    in_all: u32,
}

impl TextureSummary {
    /// Of no quads.
    pub(crate) const NONE: Self = Self { id_bits: 0, in_any: 0, in_all: u32::MAX };
    /// Says nothing of the quads, so that they are read.
    pub(crate) const UNKNOWN: Self = Self { id_bits: 0, in_any: u32::MAX, in_all: 0 };

    #[inline(always)]
    pub(crate) fn of(quad: &Instance) -> Self {
        let state = quad.texture.index() as u32 | u32::from(quad.flags) << u16::BITS;
        Self { id_bits: 1 << (state % u64::BITS), in_any: state, in_all: state }
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            id_bits: self.id_bits | other.id_bits,
            in_any: self.in_any | other.in_any,
            in_all: self.in_all & other.in_all,
        }
    }

    /// The ids in order, if they are known and all the quads have one blend state.
    pub(super) fn ids(self) -> Option<impl ExactSizeIterator<Item = TextureId>> {
        const HIGH_ID_BITS: u32 = u16::MAX as u32 & !(u64::BITS - 1);
        const MUST_AGREE: u32 = HIGH_ID_BITS | (Instance::MULTIPLY as u32) << u16::BITS;
        let base = (self.in_all & HIGH_ID_BITS) as u16;
        let ids = SetBits::<64>(self.id_bits).map(move |low| bytemuck::cast(base | low as u16));
        ((self.in_any ^ self.in_all) & MUST_AGREE == 0).then_some(ids)
    }
}
