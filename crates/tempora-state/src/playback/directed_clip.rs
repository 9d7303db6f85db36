//! A clip together with the way that it runs.
//!
//! Backwards, a clip is its mirror image played forwards. That is mostly the clip with the
//! [opposite](Clip::opposite) direction. An even number of a ping-pong's legs is its own mirror image.

use crate::{Clip, ClipId, Clips};

/// A [`ClipId`], with the direction in its top two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DirectedClip(u32);

impl DirectedClip {
    pub(crate) const NONE: Self = Self(ClipId::NONE.0);
    const BACKWARDS: u32 = 1 << 31;
    const OPPOSITE: u32 = 1 << 30;

    pub(crate) const fn forwards(id: ClipId) -> Self {
        Self(if id.0 < Self::OPPOSITE || id.0 == ClipId::NONE.0 { id.0 } else { ClipId::FOREIGN.0 })
    }

    /// This clip running backwards, through its own showings.
    pub(crate) const fn backwards(self) -> Self {
        Self(self.0 | Self::BACKWARDS)
    }

    /// This clip running backwards, through the showings of its opposite.
    pub(crate) const fn opposite(self) -> Self {
        Self(self.0 | Self::BACKWARDS | Self::OPPOSITE)
    }

    #[inline]
    pub(crate) const fn id(self) -> ClipId {
        ClipId(if self.has(Self::BACKWARDS) { self.0 % Self::OPPOSITE } else { self.0 })
    }

    /// The id of a clip that runs forwards. No registry has that of one that runs backwards, so the
    /// shortcuts leave those to a driver at no cost of their own.
    #[inline]
    pub(crate) const fn forward_id(self) -> ClipId {
        ClipId(self.0)
    }

    pub(crate) const fn is_backwards(self) -> bool {
        self.has(Self::BACKWARDS)
    }

    pub(crate) const fn is_opposite(self) -> bool {
        self.has(Self::OPPOSITE)
    }

    /// The showings that it plays.
    #[inline]
    pub(crate) fn get(self, clips: &Clips) -> Option<&Clip> {
        clips.get(self.forward_id()).or_else(|| {
            clips.get(self.id()).map(|clip| if self.is_opposite() { clip.opposite() } else { clip })
        })
    }

    /// The ids that stand for no clip have both bits set, and no direction.
    #[inline]
    const fn has(self, bit: u32) -> bool {
        self.0 & bit != 0 && self.0 < ClipId::FOREIGN.0
    }
}
