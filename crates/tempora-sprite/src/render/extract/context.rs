//! What every pass of an extraction borrows.

use hecs::{Archetype, World};
use tempora_core::Simd;
use tempora_schedule::Executor;

use crate::{CameraMask, CameraView, ScreenSpace, Sheets};

#[derive(Clone, Copy)]
pub(crate) struct ExtractContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) sheets: &'a Sheets,
    pub(crate) view: &'a CameraView,
    pub(crate) executor: &'a dyn Executor,
    pub(crate) simd: Simd,
    pub(crate) space: Space,
}

/// Which entities an extraction is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Space {
    World,
    Screen,
}

impl Space {
    /// That of an entity with or without the component.
    pub(crate) fn of(component: Option<&ScreenSpace>) -> Self {
        component.map_or(Self::World, |_| Self::Screen)
    }

    pub(crate) fn holds(self, archetype: &Archetype) -> bool {
        archetype.has::<ScreenSpace>() == (self == Self::Screen)
    }
}

impl ExtractContext<'_> {
    /// Whether any rows of an archetype may be drawn. If it has masks, each row must be asked too.
    pub(crate) fn may_draw(&self, archetype: &Archetype) -> bool {
        self.space.holds(archetype) && (archetype.has::<CameraMask>() || self.admits(None))
    }

    /// Whether the camera draws an entity with this mask, or with none.
    #[inline]
    pub(crate) fn admits(&self, mask: Option<&CameraMask>) -> bool {
        self.view.camera().mask.intersects(mask.copied().unwrap_or_default())
    }
}
