//! Collects a scene's faults item by item, leaving out those that only follow from another.
//!
//! An item that fails is left out of the plan, or has a blank stand-in. Whatever names it then meets
//! an unknown name, which is no news.

use std::collections::HashSet;

use tempora_assets::internal::damage_of;
use tempora_assets::{LoadError, LoadErrorKind, LoadedScene, limits};

use super::error::{Fault, Origin, Result};

/// Planning has ended early, and [`Faults`] says why.
pub(super) struct Stop;

/// What a step of planning gives when it records its own faults.
pub(super) type Planned<T> = std::result::Result<T, Stop>;

/// The kinds of name that come from sheets, and those that documents define.
const FROM_SHEETS: [&str; 5] = ["sheet", "frame", "clip", "marker", "font"];
const FROM_DOCUMENTS: [&str; 5] = ["machine", "emitter", "entity", "timeline", "group"];

pub(super) struct Faults<'a> {
    loaded: &'a LoadedScene,
    pub(super) found: Vec<LoadError>,
    /// How many more faults to look at, those that are left out included.
    room: usize,
    /// Each name in the documents with its kind. Empty if only the first fault is wanted.
    defined: HashSet<(&'static str, &'a str)>,
    lacks_sheet: bool,
    lacks_file: bool,
}

impl<'a> Faults<'a> {
    /// Stops at the first item that has a fault.
    pub(super) fn first_of(loaded: &'a LoadedScene) -> Self {
        let (found, defined) = Default::default();
        Self { loaded, found, room: 1, defined, lacks_sheet: false, lacks_file: false }
    }

    pub(super) fn all_of(loaded: &'a LoadedScene) -> Self {
        /// An unknown name is compared with every known one, and this bounds the time for that.
        const MOST_COMPARISONS: usize = 10_000_000;

        let mut faults = Self::first_of(loaded);
        let mut names = 0;
        for file in loaded.files() {
            let (doc, defined) = (file.document(), &mut faults.defined);
            defined.extend(doc.clips.iter().map(|(name, _)| ("clip", name.as_str())));
            defined.extend(doc.machines.iter().map(|(name, _)| ("machine", name.as_str())));
            defined.extend(doc.emitters.iter().map(|(name, _)| ("emitter", name.as_str())));
            let runs = doc.clips.iter().flat_map(|(_, clip)| &clip.frames);
            defined.extend(runs.flat_map(|run| &run.markers).map(|name| ("marker", name.as_str())));
            names += doc.entities.len() + doc.timelines.0.len();
            names += file.sheets().map(|sheet| sheet.frames.len()).sum::<usize>();
            faults.lacks_sheet |= damage_of(file).lacks_sheet;
            faults.lacks_file |= damage_of(file).lacks_file;
        }
        faults.room = (MOST_COMPARISONS / (1 + names + faults.defined.len())).max(1);
        faults
    }

    /// The value, or else `None` with the faults recorded.
    pub(super) fn keep<T>(&mut self, result: Result<T>) -> Planned<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) => self.record(&error.0).map(|()| None),
        }
    }

    /// Records that a sheet cannot be used.
    pub(super) fn lose_sheet(&mut self, error: LoadError) -> Planned<()> {
        let is_limit = error.kind() == LoadErrorKind::Limit;
        self.found.push(error);
        self.lacks_sheet = true;
        self.go_on(1, is_limit)
    }

    /// Whether a part of an item was left out because it could not be read.
    pub(super) fn is_damaged(&self, origin: Origin) -> bool {
        let items = &damage_of(&self.loaded.files()[origin.file]).items;
        !items.is_empty() && items.contains(&(origin.section.into(), origin.index))
    }

    fn record(&mut self, faults: &[Fault]) -> Planned<()> {
        for fault in faults {
            if !self.follows_from_another(fault) {
                self.found.push(fault.locate(self.loaded));
            }
        }
        self.go_on(faults.len(), faults.iter().any(|fault| fault.kind == LoadErrorKind::Limit))
    }

    fn go_on(&mut self, faults: usize, is_limit: bool) -> Planned<()> {
        self.room = self.room.saturating_sub(faults);
        let is_enough = is_limit || self.room == 0 || self.found.len() >= limits::FAULTS;
        if is_enough { Err(Stop) } else { Ok(()) }
    }

    fn follows_from_another(&self, fault: &Fault) -> bool {
        let damaged = fault.origin.filter(|&origin| self.is_damaged(origin));
        let Some(unknown) = &fault.unknown else { return damaged.is_some() };
        let (kind, name) = (unknown.kind(), unknown.name());
        let is_from_sheet = FROM_SHEETS.contains(&kind);
        let is_from_file = is_from_sheet || FROM_DOCUMENTS.contains(&kind);
        let is_built_in = matches!(kind, "field" | "ease");
        // A state that has lost its `clip` looks for one of its own name.
        let may_be_damage =
            |origin: Origin| origin.section == "machines" || !(is_from_file || is_built_in);
        let was_lost =
            self.loaded.files().iter().any(|file| damage_of(file).lost_names.contains(name));
        damaged.is_some_and(may_be_damage)
            || self.defined.contains(&(kind, name))
            || self.lacks_sheet && is_from_sheet
            || (self.lacks_file || was_lost) && is_from_file
    }
}
