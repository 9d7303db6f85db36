//! Plays open files on the real runtime: a whole `scene`, or one `clip`.
//!
//! `machine` and `timeline` look into a playing scene and drive it. None of this changes a document.

mod clip;
mod machine;
mod scene;
mod timeline;

use std::path::Path;

use tempora::assets::document::Document;
use tempora::assets::internal::drop_components;
use tempora::assets::{Disk, LoadError, LoadedScene, Loader};
use tempora::scene::{Scene, SceneOptions, Summary};
use tempora::{Animations, DrawList, Sheets};

pub use self::clip::ClipPlayer;
pub use self::machine::{MachineView, ParamState};
pub use self::scene::PlayingScene;

/// What a renderer needs to draw one picture.
#[derive(Clone, Copy, Debug)]
pub struct RenderInput<'a> {
    /// One for each camera.
    pub lists: &'a [DrawList],
    /// The textures that they use.
    pub sheets: &'a Sheets,
}

/// Loads what a document refers to, unless `earlier` has all of it.
///
/// A game's own components are left out, since only that game can read them.
pub(super) fn load(
    loader: &mut Loader,
    earlier: Option<&LoadedScene>,
    document: &Document,
    path: &Path,
) -> Result<LoadedScene, LoadError> {
    let mut loaded = match earlier.and_then(|earlier| earlier.edited(document)) {
        Some(edited) => edited,
        None => {
            loader.take_files_read();
            loader.scene_from(document.clone(), path)?
        }
    };
    drop_components(&mut loaded);
    Ok(loaded)
}

pub(super) fn summarise(loaded: &LoadedScene) -> Result<Summary, LoadError> {
    let mut animations = Animations::new();
    stand_in_for_conditions(&mut animations, loaded);
    Scene::check(loaded, &animations, &SceneOptions::new())
}

pub(super) fn check(loaded: &LoadedScene) -> Result<(), LoadError> {
    summarise(loaded).map(drop)
}

/// Whether a document would play, with its files as they are now.
pub(super) fn plays(document: &Document, path: &Path) -> bool {
    load(&mut Loader::new(Disk), None, document, path).is_ok_and(|loaded| check(&loaded).is_ok())
}

/// A game's own conditions, such as `alert()`, never hold in the editor.
pub(super) fn stand_in_for_conditions(animations: &mut Animations, loaded: &LoadedScene) {
    for (_, machine) in loaded.files().iter().flat_map(|file| file.document().machines.iter()) {
        let of_states = machine.states.iter().flat_map(|(_, state)| &state.transitions);
        for condition in of_states.chain(&machine.any_state).flat_map(|it| &it.when) {
            if let Some(call) = condition.trim().strip_suffix("()") {
                let name = call.strip_prefix("not ").unwrap_or(call).trim();
                animations.add_condition(name, |_, _| false);
            }
        }
    }
}
