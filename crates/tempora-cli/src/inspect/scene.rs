//! The parts of a scene, for the terminal or as JSON.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use tempora::assets::document::{Document, Named};
use tempora::assets::{ImportedSheet, LoadError, LoadedScene, Report};
use tempora::scene::{Scene, SceneOptions, Summary};
use tempora::{Animations, Name, Time};

use super::table;
use crate::phrases::{dimensions, seconds, totals};

/// Each list covers the included files too.
#[derive(Serialize)]
pub(super) struct SceneReport<'a> {
    format: &'static str,
    files: Vec<String>,
    size: tempora::glam::UVec2,
    #[serde(rename = "duration_ms", serialize_with = "as_ms")]
    duration: Option<Time>,
    #[serde(with = "Totals")]
    totals: Summary,
    sheets: Vec<SheetEntry<'a>>,
    clips: Vec<&'a Name>,
    machines: Vec<&'a Name>,
    emitters: Vec<&'a Name>,
    timelines: Vec<&'a Name>,
    groups: Vec<&'a Name>,
    entities: Vec<EntityEntry<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(remote = "Summary")]
struct Totals {
    frames: usize,
    clips: usize,
    machines: usize,
    timelines: usize,
    entities: usize,
    particles: usize,
}

#[derive(Serialize)]
struct SheetEntry<'a> {
    name: &'a Name,
    #[serde(flatten, serialize_with = "as_report")]
    sheet: &'a ImportedSheet,
}

#[derive(Serialize)]
struct EntityEntry<'a> {
    name: Option<&'a Name>,
    parent: Option<&'a Name>,
    copies: u32,
}

impl<'a> SceneReport<'a> {
    pub(super) fn of(loaded: &'a LoadedScene) -> Result<Self, LoadError> {
        let (files, view) = (loaded.files(), &loaded.root().document().view);
        let sheets = files.iter().flat_map(|file| file.document().sheets.iter().zip(file.sheets()));
        let entities = files.iter().flat_map(|file| &file.document().entities).map(|entity| {
            let (name, parent) = (entity.name.as_ref(), entity.parent.as_ref());
            EntityEntry { name, parent, copies: entity.copies.count }
        });
        Ok(Self {
            format: "scene",
            files: files.iter().map(|file| file.path().display().to_string()).collect(),
            size: view.size,
            duration: view.duration,
            totals: Scene::check(loaded, &Animations::new(), &SceneOptions::new())?,
            sheets: sheets.map(|((name, _), sheet)| SheetEntry { name, sheet }).collect(),
            clips: names(loaded, |document| &document.clips),
            machines: names(loaded, |document| &document.machines),
            emitters: names(loaded, |document| &document.emitters),
            timelines: names(loaded, |document| &document.timelines),
            groups: names(loaded, |document| &document.groups),
            entities: entities.collect(),
            warnings: loaded.warnings().iter().map(ToString::to_string).collect(),
        })
    }

    pub(super) fn write(&self, out: &mut impl Write, file: &Path) -> io::Result<()> {
        let duration = self.duration.map(|time| format!(", {}", seconds(time))).unwrap_or_default();
        let (size, totals) = (dimensions(self.size), totals(self.totals));
        writeln!(out, "{}: scene, {size}{duration}: {totals}", file.display())?;

        let sheets = self.sheets.iter().map(|SheetEntry { name, sheet }| {
            let clips = listed(sheet.clips.iter().map(|clip| &clip.name));
            [name.to_string(), sheet.format.to_string(), sheet.frames.len().to_string(), clips]
        });
        table::write(out, ["sheet", "format", "frames", "clips"], sheets)?;

        let sections = [
            ("clips", &self.clips),
            ("machines", &self.machines),
            ("emitters", &self.emitters),
            ("timelines", &self.timelines),
            ("groups", &self.groups),
        ];
        let sections = sections.into_iter().filter(|(_, names)| !names.is_empty());
        let sections = sections.map(|(kind, names)| [kind.into(), listed(names.iter().copied())]);
        table::write(out, ["section", "names"], sections)?;

        let entities = self.entities.iter().enumerate().map(|(index, entity)| {
            [
                index.to_string(),
                listed(entity.name),
                listed(entity.parent),
                entity.copies.to_string(),
            ]
        });
        table::write(out, ["entity", "name", "parent", "copies"], entities)
    }
}

fn names<'a, T: 'a>(loaded: &'a LoadedScene, section: fn(&Document) -> &Named<T>) -> Vec<&'a Name> {
    let entries = loaded.files().iter().flat_map(|file| section(file.document()).iter());
    entries.map(|(name, _)| name).collect()
}

fn listed<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    names.into_iter().map(Name::as_str).collect::<Vec<_>>().join(", ")
}

fn as_ms<S: serde::Serializer>(time: &Option<Time>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(Time::as_ms).serialize(serializer)
}

/// A report hashes every frame, so it is made only when JSON is wanted.
fn as_report<S: serde::Serializer>(
    sheet: &ImportedSheet,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Report::serialize(&sheet.report(), serializer)
}
