//! What a scene is spawned into, and how changes to that are made all or nothing.

use std::{fmt, mem};

use hecs::World;
use tempora_core::Clocks;
use tempora_sprite::{Animators, DrawOrder, Sheets};
use tempora_state::{ClipFrame, ClipId};

use super::error::Result;
use crate::Animations;

/// The host's values that a scene goes into, borrowed for one call.
pub struct Host<'a> {
    pub(super) world: &'a mut World,
    pub(super) animations: &'a mut Animations,
    pub(super) sheets: &'a mut Sheets,
    pub(super) order: &'a mut DrawOrder,
}

impl<'a> Host<'a> {
    /// Borrows the values for one call.
    pub fn new(
        world: &'a mut World,
        animations: &'a mut Animations,
        sheets: &'a mut Sheets,
        order: &'a mut DrawOrder,
    ) -> Self {
        Self { world, animations, sheets, order }
    }
}

#[cfg(feature = "window")]
impl<'a> From<&'a mut crate::window::Stage> for Host<'a> {
    fn from(stage: &'a mut crate::window::Stage) -> Self {
        Self::new(&mut stage.world, &mut stage.animations, &mut stage.sheets, &mut stage.order)
    }
}

impl fmt::Debug for Host<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").finish_non_exhaustive()
    }
}

/// Clones of the host's registries, which take a scene's assets until every check has passed.
pub(super) struct StagedAssets {
    pub(super) sheets: Sheets,
    pub(super) animators: Animators,
    pub(super) clocks: Clocks,
}

impl StagedAssets {
    pub(super) fn new(animations: &Animations, sheets: &Sheets) -> Self {
        let (animators, clocks) = (animations.animators.clone(), animations.clocks.clone());
        Self { sheets: sheets.clone(), animators, clocks }
    }

    /// Swaps these with the host's registries and runs `finish`. If that fails, swaps them back.
    pub(super) fn commit<T>(
        mut self,
        host: &mut Host<'_>,
        finish: impl FnOnce(&mut Host<'_>) -> Result<T>,
    ) -> Result<T> {
        self.swap(host);
        finish(host).inspect_err(|_| self.swap(host))
    }

    /// The frames of a clip, before its direction is applied.
    pub(super) fn frames_of(&self, clip: ClipId) -> impl Iterator<Item = &ClipFrame> {
        self.animators.clips().get(clip).into_iter().flat_map(|clip| &clip.def().frames)
    }

    fn swap(&mut self, host: &mut Host<'_>) {
        mem::swap(&mut self.sheets, host.sheets);
        mem::swap(&mut self.animators, &mut host.animations.animators);
        mem::swap(&mut self.clocks, &mut host.animations.clocks);
    }
}
