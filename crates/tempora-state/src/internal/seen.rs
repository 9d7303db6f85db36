//! Telling whether clips or machines have been replaced, without a copy of their registries.

use std::sync::Arc;

use crate::name_table::SeenValues;
use crate::{Clip, ClipSet, Clips, Driver, Listener, Machine, Machines};

/// The clips and machines as some animators last saw them. A clone costs nothing.
#[derive(Clone, Debug, Default)]
pub struct SeenAssets {
    clips: SeenValues<Clip>,
    sets: SeenValues<ClipSet>,
    machines: SeenValues<Arc<Machine>>,
}

impl SeenAssets {
    /// What it takes to fit the animators to these registries, if anything has been replaced.
    pub fn refit_for(&self, clips: &Clips, machines: &Machines) -> Option<Refit> {
        let is_outdated = self.clips.is_outdated_by(&clips.clips)
            || self.sets.is_outdated_by(&clips.sets)
            || self.machines.is_outdated_by(&machines.machines);
        is_outdated.then(|| Refit(self.clips.to_vec()))
    }

    /// Takes note of what the registries hold now.
    pub fn catch_up(&mut self, clips: &Clips, machines: &Machines) {
        self.clips.catch_up(&clips.clips);
        self.sets.catch_up(&clips.sets);
        self.machines.catch_up(&machines.machines);
    }
}

/// The clips from before a replacement.
#[derive(Debug)]
pub struct Refit(Vec<Clip>);

impl Refit {
    /// Does what [`Driver::refit`] does.
    pub fn apply(&self, driver: &mut Driver<'_, impl Listener>) {
        driver.refit_from(driver.animator().clip().and_then(|id| self.0.get(id.0 as usize)));
    }
}
