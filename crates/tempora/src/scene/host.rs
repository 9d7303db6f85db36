//! What a scene is spawned into, and how changes to that are made all or nothing.

use std::{fmt, mem};

use hecs::World;
use tempora_assets::{LoadError, LoadedScene};
use tempora_core::Clocks;
use tempora_core::internal::{Trial, truncate_groups};
use tempora_sprite::internal::take_sheets;
use tempora_sprite::{Animators, DrawOrder, Sheets};
use tempora_state::{ClipFrame, ClipId};

use super::SceneOptions;
use super::plan::ScenePlan;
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

/// The registries that take a scene's assets while it is checked.
pub(super) struct StagedAssets {
    pub(super) sheets: Sheets,
    pub(super) animators: Animators,
    pub(super) clocks: Clocks,
}

impl StagedAssets {
    /// Clones of the registries, for a check that changes nothing.
    pub(super) fn new(animations: &Animations, sheets: &Sheets) -> Self {
        let (animators, clocks) = (animations.animators.clone(), animations.clocks.clone());
        Self { sheets: sheets.clone(), animators, clocks }
    }

    /// The frames of a clip, before its direction is applied.
    pub(super) fn frames_of(&self, clip: ClipId) -> impl Iterator<Item = &ClipFrame> {
        self.animators.clips().get(clip).into_iter().flat_map(|clip| &clip.def().frames)
    }
}

/// Changes to the host's own registries, which are taken back unless they are [kept](Self::keep).
pub(super) struct AssetTrial<'h, 'a> {
    pub(super) host: &'h mut Host<'a>,
    /// The registries, while they are out of the host to be planned with.
    staged: Option<StagedAssets>,
    group_count: usize,
    is_kept: bool,
}

impl<'h, 'a> AssetTrial<'h, 'a> {
    pub(super) fn begin(host: &'h mut Host<'a>) -> Self {
        host.sheets.begin_trial();
        host.animations.animators.begin_trial();
        let group_count = host.animations.clocks.groups().len();
        Self { host, staged: None, group_count, is_kept: false }
    }

    /// Checks a scene, and registers its assets.
    pub(super) fn plan(
        &mut self,
        loaded: &LoadedScene,
        options: &SceneOptions,
    ) -> Result<ScenePlan, LoadError> {
        let Host { animations, sheets, .. } = self.host;
        let staged = self.staged.insert(StagedAssets {
            sheets: take_sheets(sheets),
            animators: mem::take(&mut animations.animators),
            clocks: mem::take(&mut animations.clocks),
        });
        let plan = ScenePlan::new(loaded, options, &animations.registry, staged);
        self.put_back();
        plan
    }

    pub(super) fn keep(mut self) {
        self.is_kept = true;
    }

    fn put_back(&mut self) {
        if let Some(StagedAssets { sheets, animators, clocks }) = self.staged.take() {
            *self.host.sheets = sheets;
            self.host.animations.animators = animators;
            self.host.animations.clocks = clocks;
        }
    }
}

impl Drop for AssetTrial<'_, '_> {
    fn drop(&mut self) {
        // They are still out if the host's code for one of its components has panicked.
        self.put_back();
        let Host { animations, sheets, .. } = self.host;
        if self.is_kept {
            sheets.keep_trial();
            animations.animators.keep_trial();
        } else {
            sheets.undo_trial();
            animations.animators.undo_trial();
            truncate_groups(&mut animations.clocks, self.group_count);
        }
    }
}
