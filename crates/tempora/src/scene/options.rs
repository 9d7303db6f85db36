//! What a host can say about how a scene is read.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use hecs::{Component, EntityBuilder};
use serde::de::DeserializeOwned;
use tempora_assets::document::RawRon;
use tempora_assets::{LoadError, LoadedScene};
use tempora_core::Name;
use tempora_sprite::{Camera, Transform, VisualOffset};
use tempora_tween::AnyField;

/// Gives an entity a clone of one value.
pub(super) type AddComponent = Arc<dyn Fn(&mut EntityBuilder) + Send + Sync>;
type ReadComponent = fn(&RawRon) -> Result<AddComponent, LoadError>;

/// Options for [`Scene::spawn`](super::Scene::spawn).
///
/// The host's fields and eases come from [`Animations::registry_mut`](crate::Animations::registry_mut),
/// and its conditions from [`Animations::add_condition`](crate::Animations::add_condition).
#[derive(Clone, Default)]
pub struct SceneOptions {
    prefix: Option<String>,
    pub(super) gallery: bool,
    angles: Vec<AnyField>,
    pub(super) components: BTreeMap<Name, ReadComponent>,
}

impl SceneOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what goes before the names of the scene's sheets, clips and machines in the host's
    /// registries. For `levels/one.ron` the default is `levels/one.ron/`, so that different files
    /// never clash. With `""`, the clip `run` is `run`, and the sheet `art`'s `walk` is `art/walk`.
    #[must_use]
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: Some(prefix.into()), ..self }
    }

    /// Makes a scene that has no entities show its clips side by side, labelled and looping, and
    /// then the frames that are in no clip: 1,024 at most. Each is an entity with the clip's name.
    #[must_use]
    pub fn gallery(self) -> Self {
        Self { gallery: true, ..self }
    }

    /// Says that one of the host's fields holds radians, so that files give it in degrees.
    #[must_use]
    pub fn angle(mut self, field: impl Into<AnyField>) -> Self {
        self.angles.push(field.into());
        self
    }

    /// Lets entities have a `T`, which files write under `components` as `"name": value`.
    #[must_use]
    pub fn component<T: Component + Clone + DeserializeOwned>(
        mut self,
        name: impl Into<Name>,
    ) -> Self {
        self.components.insert(name.into(), |raw| {
            let value: T = raw.parse()?;
            Ok(Arc::new(move |entity| _ = entity.add(value.clone())))
        });
        self
    }

    pub(super) fn prefix_for(&self, loaded: &LoadedScene) -> String {
        let path = || loaded.root().path().to_string_lossy().replace('\\', "/") + "/";
        self.prefix.clone().unwrap_or_else(path)
    }

    pub(super) fn is_angle(&self, field: AnyField) -> bool {
        [Transform::ROTATION.into(), Camera::ROTATION.into(), VisualOffset::ROTATION.into()]
            .contains(&field)
            || self.angles.contains(&field)
    }
}

impl fmt::Debug for SceneOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneOptions")
            .field("prefix", &self.prefix)
            .field("gallery", &self.gallery)
            .field("angles", &self.angles)
            .field("components", &self.components.keys())
            .finish()
    }
}
