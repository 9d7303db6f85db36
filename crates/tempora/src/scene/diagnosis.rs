//! Everything that is wrong with a scene, for a person to mend in one go.

use std::path::{Path, PathBuf};

use tempora_assets::document::LabelDoc;
use tempora_assets::internal::salvage_scene;
use tempora_assets::{FileSource, LoadError, LoadedScene, Loader, Place, Warning, limits};
use tempora_sprite::{Label, Sheets};

use super::faults::Faults;
use super::host::StagedAssets;
use super::plan::ScenePlan;
use super::{SceneOptions, Summary, slips};
use crate::Animations;

/// A scene's faults and warnings. Where [`Scene::check`](super::Scene::check) stops at the first
/// fault, this has all that do not follow from another.
///
/// ```
/// use tempora::Animations;
/// use tempora::assets::{Loader, MemoryFiles};
/// use tempora::scene::{Diagnosis, SceneOptions};
///
/// let text = r#"(version: 1, entities: [
///     (positon: (0, 0)),
///     (parent: "nobody", sprite: (text: "Hi", tint: (255, 120, 20))),
/// ])"#;
/// let mut loader = Loader::new(MemoryFiles::new().with("a.ron", text));
/// let found = Diagnosis::of_file(&mut loader, "a.ron", &Animations::new(), &SceneOptions::new());
/// assert_eq!((found.errors.len(), found.warnings.len(), found.summary), (2, 1, None));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// What keeps it from playing, file by file and line by line. At most [`limits::FAULTS`].
    pub errors: Vec<LoadError>,
    /// What loading had to work round, and values that can be used but are surely mistakes.
    pub warnings: Vec<Warning>,
    /// Its totals, if there are no errors. A bare sheet has no entities.
    pub summary: Option<Summary>,
}

impl Diagnosis {
    /// Loads any supported file with all that it names, reading on past faults, and checks it.
    /// `animations` lends the host's fields, eases, conditions and groups.
    pub fn of_file(
        loader: &mut Loader<impl FileSource>,
        path: impl AsRef<Path>,
        animations: &Animations,
        options: &SceneOptions,
    ) -> Self {
        let (loaded, errors) = salvage_scene(loader, path.as_ref());
        let found =
            loaded.map_or_else(Self::default, |loaded| Self::of(&loaded, animations, options));
        found.after(errors)
    }

    /// Checks a scene that has been loaded.
    pub fn of(loaded: &LoadedScene, animations: &Animations, options: &SceneOptions) -> Self {
        let mut staged = StagedAssets::new(animations, &Sheets::new());
        let mut faults = Faults::all_of(loaded);
        let plan =
            ScenePlan::noting(&mut faults, loaded, options, &animations.registry, &mut staged);
        let plan = plan.ok();
        let mut summary = plan.as_ref().map(|plan| plan.summary);
        if let Some(summary) = summary.as_mut().filter(|_| loaded.as_sheet().is_some()) {
            // A sheet is checked as a gallery, whose entities are not the file's.
            summary.entities = 0;
        }
        let missing = |doc: &LabelDoc| {
            let font = plan.as_ref().and_then(|plan| plan.assets.font_of(doc).ok());
            let label = font.map(|font| Label::new(font, &doc.text));
            label.iter().flat_map(|label| label.missing_characters(&staged.sheets)).collect()
        };
        let warnings = [loaded.warnings(), &slips::find(loaded, &missing)].concat();
        Self { errors: Vec::new(), warnings, summary }.after(faults.found)
    }

    /// Adds errors that were found before these, and puts them all in order.
    fn after(mut self, mut errors: Vec<LoadError>) -> Self {
        errors.append(&mut self.errors);
        let files: Vec<Option<PathBuf>> =
            errors.iter().map(|it| it.file().map(Into::into)).collect();
        errors.sort_by_cached_key(|error| {
            let file = files.iter().position(|file| file.as_deref() == error.file());
            match error.place() {
                Some(&Place::Text { line, column, .. }) => (file, line, column),
                _ => (file, 0, 0),
            }
        });
        errors.dedup();
        errors.truncate(limits::FAULTS);
        Self {
            summary: self.summary.filter(|_| errors.is_empty()),
            errors,
            warnings: self.warnings,
        }
    }
}
