//! From documents to a [`ScenePlan`]: names resolved, values checked, and nothing yet spawned.
//!
//! Each part is planned after those that it can name: `assets` (sheets and clips), `machine`,
//! `settings`, `text` and `effects` make up a [`Scope`]; `hierarchy` and `entry` plan the entities
//! in it; and last come `timeline`, `tween` and `playback`, which `targets` checks against those.
//!
//! An *entry* is one item of a document's `entities`. It stands for one or more *copies*.

mod animator;
mod assets;
mod budget;
mod effects;
mod entry;
pub(crate) mod gallery;
mod hierarchy;
mod looks;
mod machine;
mod names;
mod playback;
mod props;
mod scope;
mod settings;
mod targets;
mod text;
mod timeline;
pub(crate) mod tween;
mod values;

use std::collections::HashSet;
use std::sync::Arc;

use tempora_assets::document::EntityDoc;
use tempora_assets::{LoadError, LoadedScene, limits};
use tempora_state::MachineId;
use tempora_tween::Registry;

use self::assets::SceneAssets;
use self::budget::Budget;
pub(super) use self::entry::Entry;
use self::hierarchy::Hierarchy;
use self::names::{NameTable, section};
use self::playback::PlaybackPlan;
use self::scope::Scope;
use self::settings::Settings;
use self::targets::TargetCheck;
use self::timeline::{TimelinePlan, TimelinePlans};
use super::error::{ErrorContext, Origin, Result, each};
use super::faults::{Faults, Planned, Stop};
use super::host::StagedAssets;
use super::options::SceneOptions;
use super::variation::VariationSeed;

/// A checked scene. Two can be compared, to see whether a reload must spawn it again.
pub(super) struct ScenePlan {
    pub(super) settings: Settings,
    pub(super) assets: SceneAssets,
    pub(super) machines: NameTable<MachineId>,
    /// Those of included files come first.
    pub(super) entries: Vec<Entry>,
    /// How many of `entries` come from included files.
    pub(super) included_entries: usize,
    pub(super) entry_names: NameTable<usize>,
    /// Indices of entries, parents before their children.
    pub(super) spawn_order: Vec<usize>,
    pub(super) timelines: Vec<(Origin, Arc<TimelinePlan>)>,
    pub(super) timeline_names: NameTable<usize>,
    pub(super) playbacks: Vec<(Origin, PlaybackPlan)>,
    /// For what varies in `playbacks`.
    pub(super) seed: VariationSeed,
    pub(super) summary: Summary,
}

/// Totals for a scene that passed its [check](super::Scene::check).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Frames, over all sheets.
    pub frames: usize,
    /// Clips, the sheets' own included.
    pub clips: usize,
    /// State machines.
    pub machines: usize,
    /// Named timelines.
    pub timelines: usize,
    /// Entities, counting every copy.
    pub entities: usize,
    /// The most particles that can be alive at once.
    pub particles: usize,
}

impl ScenePlan {
    /// Checks a scene, and registers its assets in `staged`.
    pub(super) fn new(
        loaded: &LoadedScene,
        options: &SceneOptions,
        registry: &Registry,
        staged: &mut StagedAssets,
    ) -> std::result::Result<Self, LoadError> {
        let mut faults = Faults::first_of(loaded);
        Self::noting(&mut faults, loaded, options, registry, staged)
            .map_err(|Stop| faults.found.remove(0))
    }

    /// Plans for as long as `faults` wants more. If it found any, the plan has gaps.
    pub(super) fn noting(
        faults: &mut Faults<'_>,
        loaded: &LoadedScene,
        options: &SceneOptions,
        registry: &Registry,
        staged: &mut StagedAssets,
    ) -> Planned<Self> {
        let mut assets =
            SceneAssets::of_sheets(loaded, options.prefix_for(loaded), staged, faults)?;
        assets.add_clips(loaded, staged, faults)?;
        let machines = machine::install(loaded, &assets, staged, faults)?;

        let root = loaded.files().len() - 1;
        let mut entities: Vec<_> = section(loaded, "entities", |doc| &doc.entities).collect();
        let shows_gallery = entities.is_empty() && (options.gallery || loaded.as_sheet().is_some());
        let gallery = shows_gallery.then(|| gallery::of(&assets, staged));
        let items = gallery.iter().flat_map(|gallery| gallery.entities.iter().enumerate());
        entities.extend(
            items.map(|(index, doc)| (Origin { file: root, section: "entities", index }, doc)),
        );
        let view = &gallery.as_ref().unwrap_or(loaded.root().document()).view;

        let settings = Settings::new(loaded, view, staged, faults)?;
        faults.keep(assets.add_texts(loaded, &entities, staged))?.ok_or(Stop)?;
        let emitters = effects::emitters(loaded, &assets, registry, staged, faults)?;
        let scope = Scope {
            loaded,
            options,
            registry,
            staged,
            view,
            assets: &assets,
            machines: &machines,
            emitters,
        };

        let hierarchy = Hierarchy::new(&entities, &scope, faults)?;
        let (mut entries, mut unsound) = (Vec::new(), HashSet::new());
        for (&(origin, doc), &ancestry) in entities.iter().zip(&hierarchy.ancestries) {
            let plan = |doc: &EntityDoc| Entry::new(doc, origin, ancestry, &scope).at(origin);
            let entry = faults.keep(plan(doc))?;
            if entry.is_none() || faults.is_damaged(origin) {
                unsound.insert(entries.len());
            }
            // A blank one keeps its place, so that its tweens can still be checked.
            let entry = entry.map_or_else(|| plan(&EntityDoc::default()), Ok);
            entries.push(faults.keep(entry)?.ok_or(Stop)?);
        }
        let mut targets = TargetCheck::new(entries, hierarchy.names, unsound);
        let timelines = TimelinePlans::new(&scope, &mut targets, faults)?;
        let playbacks = add_motion(&entities, &scope, &mut targets, &timelines, faults)?;

        faults.keep(count_characters(&targets.entries))?.ok_or(Stop)?;
        let summary = Summary {
            frames: assets.frame_count(),
            clips: assets.clips().len(),
            machines: machines.len(),
            timelines: timelines.names.len(),
            entities: targets.entries.iter().map(|entry| entry.fixed.total).sum(),
            particles: faults.keep(count_particles(&targets.entries))?.ok_or(Stop)?,
        };
        Ok(Self {
            seed: VariationSeed(loaded.root().document().seed).named("play"),
            settings,
            assets,
            machines,
            included_entries: entities.partition_point(|(origin, _)| origin.file < root),
            entries: targets.entries,
            entry_names: targets.names,
            spawn_order: hierarchy.order,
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
    targets: &mut TargetCheck,
    timelines: &TimelinePlans,
    faults: &mut Faults<'_>,
) -> Planned<Vec<(Origin, PlaybackPlan)>> {
    let mut budget =
        Budget::new("the number of tweens and timeline steps to start", limits::ENTITIES);
    let mut components = Budget::new("the number of components", limits::ENTITIES);
    for (index, &(origin, doc)) in entities.iter().enumerate() {
        let total = targets.entries[index].fixed.total;
        faults.keep(
            components.spend(total, doc.components.0.len()).in_field("components").at(origin),
        )?;
        let tweens = each("tweens", &doc.tweens, |tween| {
            let tween = targets.own_tween(index, tween, scope)?;
            budget.spend(total, tween.size()).map(|()| tween)
        });
        let tweens = faults.keep(tweens.at(origin))?.unwrap_or_default();
        let playbacks = each("play", &doc.play, |playback| {
            let playback = timelines.playback(playback, Some(index), scope, targets)?;
            budget.spend(total, timelines.size(&playback)).map(|()| playback)
        });
        let fixed = &mut targets.entries[index].fixed;
        fixed.playbacks = faults.keep(playbacks.at(origin))?.unwrap_or_default();
        fixed.tweens = tweens;
    }
    let playbacks = section(scope.loaded, "play", |doc| &doc.play).map(|(origin, playback)| {
        let playback = timelines.playback(playback, None, scope, targets).at(origin)?;
        budget.spend(1, timelines.size(&playback)).at(origin)?;
        Ok((origin, playback))
    });
    playbacks.filter_map(|playback| faults.keep(playback).transpose()).collect()
}

/// The most particles that can be alive at once.
fn count_particles(entries: &[Entry]) -> Result<usize> {
    let mut particles = Budget::new("the capacity of all emitters", limits::ENTITIES);
    // Each entity has its own seed, and so its own copy of the description.
    let mut parts =
        Budget::new("the number of frames and markers in all emitters", limits::ENTITIES);
    for entry in entries {
        each("emitters", &entry.live.emitters, |(_, def)| {
            particles.spend(entry.fixed.total, def.capacity as usize)?;
            parts.spend(entry.fixed.total, def.frames.len() + def.on_marker.len())
        })
        .at(entry.origin)?;
    }
    Ok(particles.spent)
}

/// Each copy of a label is laid out for itself. An accent takes memory too, so this counts more
/// than `Label::character_count` does.
fn count_characters(entries: &[Entry]) -> Result<()> {
    let mut characters = Budget::new("the number of characters in all labels", limits::ENTITIES);
    entries.iter().try_for_each(|entry| {
        let length = entry.live.label.as_ref().map_or(0, |label| label.text().chars().count());
        characters.spend(entry.fixed.total, length).in_field("label").at(entry.origin)
    })
}
