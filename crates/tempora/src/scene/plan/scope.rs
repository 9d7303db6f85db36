//! All that a scene defines before its entities.

use std::sync::Arc;

use tempora_assets::LoadedScene;
use tempora_assets::document::ViewDoc;
use tempora_sprite::EmitterDef;
use tempora_state::MachineId;
use tempora_tween::Registry;

use super::assets::SceneAssets;
use super::names::NameTable;
use crate::scene::error::Origin;
use crate::scene::host::StagedAssets;
use crate::scene::options::SceneOptions;
use crate::scene::variation::VariationSeed;

/// What the names in entities and timelines can refer to.
pub(super) struct Scope<'a> {
    pub(super) loaded: &'a LoadedScene,
    pub(super) options: &'a SceneOptions,
    pub(super) registry: &'a Registry,
    pub(super) staged: &'a StagedAssets,
    pub(super) view: &'a ViewDoc,
    pub(super) assets: &'a SceneAssets,
    pub(super) machines: &'a NameTable<MachineId>,
    pub(super) emitters: NameTable<Arc<EmitterDef>>,
}

impl Scope<'_> {
    /// The seed of the file that something is in.
    pub(super) fn seed(&self, origin: Origin) -> VariationSeed {
        VariationSeed(self.loaded.files()[origin.file].document().seed).named(origin.section)
    }
}
