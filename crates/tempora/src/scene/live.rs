//! Hot reload: a scene that follows its files.

use std::fmt;
use std::path::PathBuf;

use tempora_assets::internal::WatchedLoader;
use tempora_assets::{Disk, FileSource, LoadError};
use tempora_core::Time;

use super::{Host, Scene, SceneOptions, Update};

/// A [`Scene`] that reloads when any of its images, sheets or RON files changes.
///
/// A broken or half-written file leaves the last good version playing, and an
/// [`error`](Self::error) to show. It looks for changes on the calling thread, without a watcher.
///
/// ```no_run
/// use tempora::DrawOrder;
/// use tempora::assets::Disk;
/// use tempora::prelude::*;
/// use tempora::scene::{Host, LiveScene, SceneOptions};
///
/// let (mut world, mut anim) = (World::new(), Animations::new());
/// let (mut sheets, mut order) = (Sheets::new(), DrawOrder::new());
/// let mut live = LiveScene::new(Disk, "level.ron", SceneOptions::new());
/// loop {
///     live.poll(Host::new(&mut world, &mut anim, &mut sheets, &mut order), ms(16));
///     anim.step(&mut world, ms(16))?;
///     // Draw `live.scene()`, and `live.error()` over it.
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LiveScene<S = Disk> {
    loader: WatchedLoader<S>,
    path: PathBuf,
    options: SceneOptions,
    scene: Option<Scene>,
    error: Option<LoadError>,
}

impl LiveScene {
    /// How often files are looked at, and how long they must stay unchanged before a reload.
    pub const INTERVAL: Time = WatchedLoader::INTERVAL;
}

impl<S: FileSource> LiveScene<S> {
    /// Follows any file that [`Loader::scene`](tempora_assets::Loader::scene) loads. The first
    /// `poll` or `reload` spawns it.
    pub fn new(source: S, path: impl Into<PathBuf>, options: SceneOptions) -> Self {
        Self {
            loader: WatchedLoader::new(source),
            path: path.into(),
            options,
            scene: None,
            error: None,
        }
    }

    /// Reloads if files have changed and then settled, and returns how if that succeeded.
    ///
    /// Call it every frame with the real time since the last call, even while the scene is paused.
    pub fn poll(&mut self, host: Host<'_>, elapsed: Time) -> Option<Update> {
        let is_first = self.scene.is_none() && self.error.is_none();
        if is_first || self.loader.has_settled(elapsed) { self.reload(host).ok() } else { None }
    }

    /// Reloads now, whether or not anything has changed.
    ///
    /// # Errors
    /// As for [`Loader::scene`](tempora_assets::Loader::scene) and [`Scene::spawn`].
    /// It is kept as the [`error`](Self::error).
    pub fn reload(&mut self, host: Host<'_>) -> Result<Update, LoadError> {
        let loaded = self.loader.begin_load().scene(&self.path);
        let outcome = loaded.and_then(|loaded| {
            Scene::spawn_or_update(&mut self.scene, host, &loaded, &self.options)
        });
        self.error = outcome.clone().err();
        outcome
    }

    /// The last good version, unless there has been none.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    /// Why the files as they were last read cannot be used, until they are mended.
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }

    /// The source, to change its files.
    pub fn source_mut(&mut self) -> &mut S {
        self.loader.loader_mut().source_mut()
    }

    /// Stops following the files, and gives the scene up, still playing.
    pub fn into_scene(self) -> Option<Scene> {
        self.scene
    }
}

impl<S> fmt::Debug for LiveScene<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveScene")
            .field("path", &self.path)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}
