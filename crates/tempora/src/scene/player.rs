//! A scene in a world of its own, as the editor and the command line play it.

use std::fmt;

use glam::UVec2;
use hecs::World;
use tempora_assets::{LoadError, LoadedScene};
use tempora_core::{Time, TimeError};
use tempora_sprite::{Camera, DrawList, DrawOrder, Sheets};

use super::{Host, Scene, SceneOptions, Update};
use crate::Animations;

/// Plays one scene, and takes new versions of it.
///
/// One long step equals many short ones, so any moment is a [`restart`](Self::restart) and a
/// [`step_to`](Self::step_to) away.
pub struct ScenePlayer {
    /// The scene's entities.
    pub world: World,
    /// What moves them.
    pub animations: Animations,
    /// The scene's pictures.
    pub sheets: Sheets,
    /// The order of sprites that have the same depth.
    pub order: DrawOrder,
    /// Registers what a version of the scene needs from its host, before that is spawned.
    pub prepare: fn(&mut Animations, &LoadedScene),
    options: SceneOptions,
    scene: Option<Scene>,
    time: Time,
}

impl ScenePlayer {
    /// A player with no scene yet.
    pub fn new(options: SceneOptions) -> Self {
        Self {
            world: World::new(),
            animations: Animations::new(),
            sheets: Sheets::new(),
            order: DrawOrder::new(),
            prepare: |_, _| {},
            options,
            scene: None,
            time: Time::ZERO,
        }
    }

    /// Spawns the scene, or takes a new version of it. If it is spawned, its time starts from zero.
    ///
    /// # Errors
    /// As for [`Scene::spawn`]. The old version plays on then.
    pub fn show(&mut self, loaded: &LoadedScene) -> Result<Update, LoadError> {
        (self.prepare)(&mut self.animations, loaded);
        let Self { world, animations, sheets, order, .. } = self;
        let host = Host::new(world, animations, sheets, order);
        let update = Scene::spawn_or_update(&mut self.scene, host, loaded, &self.options)?;
        if update == Update::Respawned {
            self.time = Time::ZERO;
        }
        Ok(update)
    }

    /// Takes the scene out, and leaves its sheets and clips.
    pub fn despawn(&mut self) {
        if let Some(scene) = self.scene.take() {
            scene.despawn(&mut self.world, &mut self.animations);
        }
    }

    /// Spawns the scene again in a new world. The sheets stay, so no texture is uploaded again.
    ///
    /// # Errors
    /// As for [`Scene::spawn`].
    pub fn restart(&mut self) -> Result<(), LoadError> {
        let Some(scene) = self.scene.take() else { return Ok(()) };
        self.world = World::new();
        self.animations = Animations::new();
        self.order = DrawOrder::new();
        self.show(scene.loaded()).map(drop)
    }

    /// Plays on until `moment`, in one step.
    ///
    /// # Errors
    /// If that has passed, or is too far off.
    pub fn step_to(&mut self, moment: Time) -> Result<(), TimeError> {
        self.animations.step(&mut self.world, moment - self.time)?;
        self.time = moment;
        Ok(())
    }

    /// How long the scene has played since it was last spawned.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The last version that could be shown.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    /// The scene's [cameras](Scene::cameras), for a surface of this size.
    pub fn cameras(&self, surface: UVec2) -> Vec<Camera> {
        self.scene().map_or(Vec::new(), |scene| scene.cameras(&self.world, surface))
    }

    /// Fills one list with what each camera sees now.
    pub fn extract(&mut self, cameras: &[Camera], lists: &mut Vec<DrawList>) {
        let executor = self.animations.executor();
        lists.resize_with(cameras.len(), DrawList::new);
        for (list, camera) in lists.iter_mut().zip(cameras) {
            list.set_simd(self.animations.simd());
            list.extract(&mut self.world, &mut self.order, &self.sheets, camera, executor);
        }
    }
}

impl fmt::Debug for ScenePlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScenePlayer").field("scene", &self.scene).finish_non_exhaustive()
    }
}
