//! Scenes from files: checked, spawned into a world, and reloaded while they play.
//!
//! ```
//! use tempora::DrawOrder;
//! use tempora::assets::{Loader, MemoryFiles};
//! use tempora::prelude::*;
//! use tempora::scene::{Host, Scene, SceneOptions};
//!
//! let text = r#"(
//!     version: 1,
//!     entities: [(name: "title", sprite: (text: "Hello"), tweens: [(field: "x", to: 80, duration: "1s")])],
//! )"#;
//! let loaded = Loader::new(MemoryFiles::new().with("hello.ron", text)).scene("hello.ron")?;
//!
//! let (mut world, mut anim) = (World::new(), Animations::new());
//! let (mut sheets, mut order) = (Sheets::new(), DrawOrder::new());
//! let host = Host::new(&mut world, &mut anim, &mut sheets, &mut order);
//! let scene = Scene::spawn(host, &loaded, SceneOptions::new())?;
//!
//! anim.step(&mut world, ms(500))?;
//! assert_eq!(world.get::<&Transform>(scene.entity("title")?)?.position.x, 40.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A scene goes from files to entities in three stages, so that a bad one changes nothing:
//
// 1. `plan` resolves every name and checks every value. Sheets, clips and machines go into the
//    host's registries on trial (`host`), and are taken back if anything fails.
// 2. `spawn` carries the plan out.
// 3. On a reload, `refresh` compares two plans and writes the difference, if it can.
//
// `live` follows the files, and `player` is a scene with a world of its own, for the programs.
// A `diagnosis` plans on past `faults`, and looks for `slips` too.

mod cameras;
mod diagnosis;
mod error;
mod faults;
mod host;
mod live;
mod options;
pub(crate) mod plan;
pub(crate) mod player;
mod refresh;
mod slips;
mod spawn;
mod variation;

use std::path::Path;
use std::{fmt, mem};

use hecs::{Entity, World};
use tempora_assets::document::ViewDoc;
use tempora_assets::{Disk, LoadError, LoadedScene, Loader};
use tempora_core::{FrameId, UnknownName};
use tempora_sprite::{FontId, Sheets};
use tempora_state::{ClipId, ClipSetId, MachineId};
use tempora_tween::{Timeline, TimelineId};

pub use self::diagnosis::Diagnosis;
pub use self::host::Host;
use self::host::{AssetTrial, StagedAssets};
pub use self::live::LiveScene;
pub use self::options::SceneOptions;
use self::plan::ScenePlan;
pub use self::plan::Summary;
use self::spawn::Spawned;
use crate::Animations;

/// A scene that is playing in a world. Dropping it leaves the scene playing.
///
/// Its sheets, clips and machines are registered under a [prefix](SceneOptions::prefix). They
/// replace any of the same name, so spawning one file again and again shares them.
pub struct Scene {
    loaded: LoadedScene,
    options: SceneOptions,
    plan: ScenePlan,
    spawned: Spawned,
}

/// How a scene took a new version of its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Update {
    /// It has the same entities, which play on in their states and phases.
    InPlace,
    /// It has new entities and timelines, and has started again. Look them up afresh.
    Respawned,
}

/// Recognises any supported file or folder by its content, and checks it with all that it names.
///
/// Only the built-in fields and eases are known. For a host's own, use [`Scene::check`].
///
/// # Errors
/// The first fault that loading or spawning it would meet.
pub fn check_file(path: impl AsRef<Path>) -> Result<(LoadedScene, Summary), LoadError> {
    let loaded = Loader::new(Disk).scene(path)?;
    let summary = Scene::check(&loaded, &Animations::new(), &SceneOptions::new())?;
    Ok((loaded, summary))
}

impl Scene {
    /// Loads any supported file from disk, and spawns it with the default options.
    ///
    /// # Errors
    /// As for [`Loader::scene`] and [`spawn`](Self::spawn).
    pub fn load(host: Host<'_>, path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::spawn(host, &Loader::new(Disk).scene(path)?, SceneOptions::new())
    }

    /// Registers the scene's assets, spawns its entities and starts what they play.
    ///
    /// A sheet with no scene around it becomes a [gallery](SceneOptions::gallery).
    ///
    /// # Errors
    /// If it names something unknown, has a value that cannot be used, or is over one of the
    /// [limits](tempora_assets::limits). Nothing is left of it then.
    pub fn spawn(
        mut host: Host<'_>,
        loaded: &LoadedScene,
        options: SceneOptions,
    ) -> Result<Self, LoadError> {
        let mut trial = AssetTrial::begin(&mut host);
        let plan = trial.plan(loaded, &options)?;
        let spawned = Spawned::new(trial.host, &plan).map_err(|error| error.locate(loaded))?;
        trial.keep();
        plan.settings.apply(&mut host, None);
        Ok(Self { loaded: loaded.clone(), options, plan, spawned })
    }

    /// Checks a scene without spawning it, so its size does not matter. `animations` lends the
    /// host's fields, eases, conditions and groups. A [`Diagnosis`] has all its faults at once.
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn).
    pub fn check(
        loaded: &LoadedScene,
        animations: &Animations,
        options: &SceneOptions,
    ) -> Result<Summary, LoadError> {
        let mut staged = StagedAssets::new(animations, &Sheets::new());
        Ok(ScenePlan::new(loaded, options, &animations.registry, &mut staged)?.summary)
    }

    /// Takes a new version of the scene's files.
    ///
    /// Images, sheets, clips, machines, emitters, layers and the appearance of entities that no tween
    /// moves all change in place. Any other change starts the scene again.
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn). The old version plays on then.
    pub fn update(
        &mut self,
        mut host: Host<'_>,
        loaded: &LoadedScene,
    ) -> Result<Update, LoadError> {
        let mut trial = AssetTrial::begin(&mut host);
        let plan = trial.plan(loaded, &self.options)?;
        let update = if self.spawned.is_in(trial.host.world)
            && refresh::is_enough(&self.plan, &plan)
        {
            refresh::apply(trial.host, &self.spawned, &self.plan, &plan);
            Update::InPlace
        } else {
            let new = Spawned::new(trial.host, &plan).map_err(|error| error.locate(loaded))?;
            mem::replace(&mut self.spawned, new).despawn(trial.host.world, trial.host.animations);
            Update::Respawned
        };
        trial.keep();
        plan.settings.apply(&mut host, Some(&self.plan.settings));
        self.loaded = loaded.clone();
        self.plan = plan;
        Ok(update)
    }

    /// Updates the scene in `slot`, or spawns one there if it is empty.
    fn spawn_or_update(
        slot: &mut Option<Self>,
        host: Host<'_>,
        loaded: &LoadedScene,
        options: &SceneOptions,
    ) -> Result<Update, LoadError> {
        if let Some(scene) = slot {
            return scene.update(host, loaded);
        }
        *slot = Some(Self::spawn(host, loaded, options.clone())?);
        Ok(Update::Respawned)
    }

    /// Despawns its entities with all their descendants, and stops the timelines that it started.
    /// Its sheets and clips stay registered.
    pub fn despawn(self, world: &mut World, animations: &mut Animations) {
        self.spawned.despawn(world, animations);
    }
}

/// Finding its parts. Each error suggests the nearest name.
impl Scene {
    /// The files that it was last made from.
    pub fn loaded(&self) -> &LoadedScene {
        &self.loaded
    }

    /// How it is meant to be shown.
    pub fn view(&self) -> &ViewDoc {
        &self.plan.settings.view
    }

    /// Its totals.
    pub fn summary(&self) -> Summary {
        self.plan.summary
    }

    /// The entity called `name`, or the first of its copies.
    ///
    /// # Errors
    /// If there is none.
    pub fn entity(&self, name: &str) -> Result<Entity, UnknownName> {
        Ok(self.copies(name)?[0])
    }

    /// All the entities of the entry called `name`. There is at least one.
    ///
    /// # Errors
    /// If there is no such entry.
    pub fn copies(&self, name: &str) -> Result<&[Entity], UnknownName> {
        Ok(&self.spawned.entities[*self.plan.entry_names.get(name)?])
    }

    /// The entities of each of the root document's `entities`, by its index there.
    pub fn entries(&self) -> &[Vec<Entity>] {
        &self.spawned.entities[self.plan.included_entries..]
    }

    /// A frame, by any name that the scene's files could use.
    ///
    /// # Errors
    /// If there is none, or the name is ambiguous.
    pub fn frame(&self, name: &str) -> Result<FrameId, LoadError> {
        self.plan.assets.frame(name).map_err(|error| error.locate(&self.loaded))
    }

    /// A clip, by any name that the scene's files could use.
    ///
    /// # Errors
    /// If there is none, or the name is ambiguous.
    pub fn clip(&self, name: &str) -> Result<ClipId, LoadError> {
        self.plan.assets.clip(name).map(|clip| clip.id).map_err(|error| error.locate(&self.loaded))
    }

    /// A sheet's clips as a set, for entities of the host's.
    ///
    /// # Errors
    /// If there is no such sheet.
    pub fn clip_set(&self, sheet: &str) -> Result<ClipSetId, UnknownName> {
        self.plan.assets.clip_set(sheet).map(|&(id, _)| id)
    }

    /// The font that a sheet is, for labels of the host's.
    ///
    /// # Errors
    /// If there is no such sheet, or it is not a font.
    pub fn font(&self, sheet: &str) -> Result<FontId, LoadError> {
        self.plan.assets.font(sheet).map_err(|error| error.locate(&self.loaded))
    }

    /// A state machine.
    ///
    /// # Errors
    /// If there is none.
    pub fn machine(&self, name: &str) -> Result<MachineId, UnknownName> {
        self.plan.machines.get(name).copied()
    }

    /// A timeline, for the host to start. If it has steps with no target, play it
    /// [on](Timeline::on) one entity.
    ///
    /// # Errors
    /// If there is none.
    pub fn timeline(&self, name: &str) -> Result<&Timeline, UnknownName> {
        Ok(&self.spawned.timelines[*self.plan.timeline_names.get(name)?])
    }

    /// The timelines that the documents' `play` lists started, with their names. They are kept
    /// past their ends, so they can be sought and restarted.
    pub fn playing(&self) -> impl Iterator<Item = (&str, TimelineId)> {
        let names = self.plan.playbacks.iter().map(|(_, playback)| playback.name.as_str());
        names.zip(self.spawned.playing.iter().copied())
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, summary) = (self.loaded.root().path(), self.summary());
        f.debug_struct("Scene")
            .field("file", &file)
            .field("summary", &summary)
            .finish_non_exhaustive()
    }
}
