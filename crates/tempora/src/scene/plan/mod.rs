//! From documents to a plan: every name resolved, every value checked, and nothing yet spawned.

mod animator;
mod art;
mod cast;
mod effects;
mod entry;
mod gallery;
mod lettering;
mod looks;
mod machine;
mod settings;
mod table;
mod timeline;
mod tween;
mod values;

use std::sync::Arc;

use tempora_assets::document::{Document, EntityDoc, Named, ViewDoc};
use tempora_assets::{LoadError, LoadedScene, limits};
use tempora_core::Name;
use tempora_sprite::EmitterDef;
use tempora_state::MachineId;
use tempora_tween::Registry;

use self::art::Art;
use self::cast::Cast;
pub(super) use self::entry::Entry;
use self::entry::Family;
use self::settings::Settings;
use self::table::Table;
use self::timeline::{PlaybackPlan, TimelinePlan, Timelines};
use super::dice::Dice;
use super::fault::{Blame, Budget, Origin, Result, each};
use super::host::Staged;
use super::{SceneOptions, Summary};

pub(super) struct Plan {
    pub(super) settings: Settings,
    pub(super) art: Art,
    pub(super) machines: Table<MachineId>,
    /// Those of included files come first.
    pub(super) entries: Vec<Entry>,
    pub(super) included_entries: usize,
    pub(super) entry_names: Table<usize>,
    /// Indices of entries, parents before their children.
    pub(super) spawn_order: Vec<usize>,
    pub(super) timelines: Vec<(Origin, Arc<TimelinePlan>)>,
    pub(super) timeline_names: Table<usize>,
    pub(super) playbacks: Vec<(Origin, PlaybackPlan)>,
    /// For what varies in `playbacks`.
    pub(super) dice: Dice,
    pub(super) summary: Summary,
}

/// What the names in entities and timelines can refer to.
struct Scope<'a> {
    loaded: &'a LoadedScene,
    options: &'a SceneOptions,
    registry: &'a Registry,
    staged: &'a Staged,
    view: &'a ViewDoc,
    art: &'a Art,
    machines: &'a Table<MachineId>,
    emitters: Table<Arc<EmitterDef>>,
}

impl Scope<'_> {
    /// The seed of the file that something is in.
    fn dice(&self, origin: Origin) -> Dice {
        Dice(self.loaded.files()[origin.file].document().seed).of(origin.section)
    }
}

/// The items of one list of every document.
fn section<'a, T: 'a>(
    loaded: &'a LoadedScene,
    section: &'static str,
    of: fn(&Document) -> &[T],
) -> impl Iterator<Item = (Origin, &'a T)> {
    loaded.files().iter().enumerate().flat_map(move |(file, source)| {
        let items = of(source.document()).iter().enumerate();
        items.map(move |(index, item)| (Origin { file, section, index }, item))
    })
}

/// The same for a map.
fn named_section<'a, T: 'a>(
    loaded: &'a LoadedScene,
    name: &'static str,
    of: fn(&Document) -> &Named<T>,
) -> impl Iterator<Item = (Origin, &'a Name, &'a T)> {
    loaded.files().iter().enumerate().flat_map(move |(file, source)| {
        let items = of(source.document()).iter().enumerate();
        items.map(move |(index, (key, item))| (Origin { file, section: name, index }, key, item))
    })
}

impl Plan {
    /// Checks a scene, and registers its assets in `staged`.
    pub(super) fn new(
        loaded: &LoadedScene,
        options: &SceneOptions,
        registry: &Registry,
        staged: &mut Staged,
    ) -> std::result::Result<Self, LoadError> {
        let art = Art::of_sheets(loaded, options.prefix_for(loaded), staged)?;
        Self::with_art(art, loaded, options, registry, staged).map_err(|fault| fault.locate(loaded))
    }

    fn with_art(
        mut art: Art,
        loaded: &LoadedScene,
        options: &SceneOptions,
        registry: &Registry,
        staged: &mut Staged,
    ) -> Result<Self> {
        art.add_clips(loaded, staged)?;
        let machines = machine::install(loaded, &art, staged)?;

        let root = loaded.files().len() - 1;
        let mut entities: Vec<_> = section(loaded, "entities", |doc| &doc.entities).collect();
        let shows_gallery = entities.is_empty() && (options.gallery || loaded.as_sheet().is_some());
        let gallery = shows_gallery.then(|| gallery::of(&art, staged));
        let exhibits = gallery.iter().flat_map(|gallery| gallery.entities.iter().enumerate());
        entities.extend(
            exhibits.map(|(index, doc)| (Origin { file: root, section: "entities", index }, doc)),
        );
        let view = &gallery.as_ref().unwrap_or(loaded.root().document()).view;

        let settings = Settings::new(loaded, view, staged)?;
        art.add_texts(loaded, &entities, staged)?;
        let emitters = effects::emitters(loaded, &art, registry, staged)?;
        let scope = Scope {
            loaded,
            options,
            registry,
            staged,
            view,
            art: &art,
            machines: &machines,
            emitters,
        };

        let family = Family::new(&entities, &scope)?;
        let entries = (0..entities.len()).map(|index| {
            let (origin, doc) = entities[index];
            Entry::new(doc, origin, family.members[index], &scope).at(origin)
        });
        let mut cast = Cast::new(entries.collect::<Result<_>>()?, family.names);
        let timelines = Timelines::new(&scope, &mut cast)?;
        let playbacks = add_motion(&entities, &scope, &mut cast, &timelines)?;

        let summary = Summary {
            frames: art.frame_count(),
            clips: art.clips().len(),
            machines: machines.len(),
            timelines: timelines.names.len(),
            entities: cast.entries.iter().map(|entry| entry.role.total).sum(),
            particles: count_particles(&cast.entries)?,
        };
        Ok(Self {
            dice: Dice(loaded.root().document().seed).of("play"),
            settings,
            art,
            machines,
            included_entries: entities.partition_point(|(origin, _)| origin.file < root),
            entries: cast.entries,
            entry_names: cast.names,
            spawn_order: family.order,
            timelines: timelines.plans,
            timeline_names: timelines.names,
            playbacks,
            summary,
        })
    }
}

/// Gives the entries their tweens and playbacks, and returns the scene's own playbacks.
fn add_motion(
    entities: &[(Origin, &EntityDoc)],
    scope: &Scope<'_>,
    cast: &mut Cast,
    timelines: &Timelines,
) -> Result<Vec<(Origin, PlaybackPlan)>> {
    let mut budget =
        Budget::new("the number of tweens and timeline steps to start", limits::ENTITIES);
    let mut components = Budget::new("the number of components", limits::ENTITIES);
    for (index, &(origin, doc)) in entities.iter().enumerate() {
        let total = cast.entries[index].role.total;
        components.spend(total, doc.components.0.len()).in_field("components").at(origin)?;
        let tweens = each("tweens", &doc.tweens, |tween| {
            let tween = cast.own_tween(index, tween, scope)?;
            budget.spend(total, tween.size()).map(|()| tween)
        });
        let tweens = tweens.at(origin)?;
        let playbacks = each("play", &doc.play, |playback| {
            let playback = timelines.playback(playback, Some(index), scope, cast)?;
            budget.spend(total, timelines.size(&playback)).map(|()| playback)
        });
        let role = &mut cast.entries[index].role;
        (role.tweens, role.playbacks) = (tweens, playbacks.at(origin)?);
    }
    let playbacks = section(scope.loaded, "play", |doc| &doc.play).map(|(origin, playback)| {
        let playback = timelines.playback(playback, None, scope, cast).at(origin)?;
        budget.spend(1, timelines.size(&playback)).at(origin)?;
        Ok((origin, playback))
    });
    playbacks.collect()
}

fn count_particles(entries: &[Entry]) -> Result<usize> {
    let mut particles = Budget::new("the capacity of all emitters", limits::ENTITIES);
    // Each entity has its own seed, and so its own copy of the description.
    let mut parts =
        Budget::new("the number of frames and markers in all emitters", limits::ENTITIES);
    for entry in entries {
        each("emitters", &entry.looks.emitters, |(_, def)| {
            particles.spend(entry.role.total, def.capacity as usize)?;
            parts.spend(entry.role.total, def.frames.len() + def.on_marker.len())
        })
        .at(entry.origin)?;
    }
    Ok(particles.spent)
}
