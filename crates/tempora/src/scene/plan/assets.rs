//! Registers a scene's sheets and clips, and finds them by the names that files use.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use tempora_assets::document::{ClipDoc, LabelDoc};
use tempora_assets::internal::{FrameRange, install_as};
use tempora_assets::{Format, ImportedSheet, LoadedScene, limits};
use tempora_core::{FrameId, Name, UnknownName};
use tempora_sprite::FontId;
use tempora_state::{ClipDef, ClipFrame, ClipId, ClipSet, ClipSetId};

use super::budget::Budget;
use super::names::{NameTable, named_section};
use super::values::finite;
use crate::scene::error::{ErrorContext, Result, SceneError, each, require};
use crate::scene::faults::{Faults, Planned};
use crate::scene::host::StagedAssets;

/// The ids of a scene's frames and clips.
pub(in crate::scene) struct SceneAssets {
    /// What goes before their names in the host's registries.
    pub(super) prefix: String,
    /// In the order written.
    pub(super) sheets: Vec<(Name, Vec<FrameId>)>,
    sheet_names: NameTable<usize>,
    frames: SheetNames<FrameId>,
    /// Each sheet's clips.
    clip_sets: NameTable<(ClipSetId, ClipSet)>,
    /// Those of the sheets that are fonts.
    fonts: HashMap<Name, FontId>,
    clips: Vec<SceneClip>,
    /// Indices in `clips`.
    clip_names: SheetNames<usize>,
    /// For messages about a name in the wrong place.
    machine_names: HashSet<Name>,
    slice_names: HashSet<Name>,
    /// The frame that was drawn for each text.
    pub(super) texts: HashMap<Name, FrameId>,
}

pub(in crate::scene) struct SceneClip {
    pub(in crate::scene) id: ClipId,
    /// Its name in the host's registry.
    pub(super) registered: Name,
}

/// Things that sheets bring, which go by their own names unless two sheets share one.
struct SheetNames<T> {
    kind: &'static str,
    /// Names that cannot be ambiguous, which are tried first: `run` from a document, or `art/walk`.
    exact: HashMap<Name, T>,
    /// Names without their sheet, each with a sheet that has it, and a second if it is ambiguous.
    short: HashMap<Name, (T, Name, Option<Name>)>,
}

impl<T: Copy> SheetNames<T> {
    fn new(kind: &'static str) -> Self {
        Self { kind, exact: HashMap::new(), short: HashMap::new() }
    }

    /// Of two with one name in one sheet, the first counts.
    fn add(&mut self, sheet: &Name, name: &Name, item: T) {
        let Entry::Vacant(exact) = self.exact.entry(format!("{sheet}/{name}").into()) else {
            return;
        };
        exact.insert(item);
        match self.short.get_mut(name) {
            Some((_, _, other)) => *other = Some(sheet.clone()),
            None => _ = self.short.insert(name.clone(), (item, sheet.clone(), None)),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.exact.contains_key(name) || self.short.contains_key(name)
    }

    fn get(&self, name: &str) -> Result<T> {
        match (self.exact.get(name), self.short.get(name)) {
            (Some(&item), _) | (None, Some(&(item, _, None))) => Ok(item),
            (None, Some((_, one, Some(other)))) => Err(SceneError::new(format_args!(
                "several sheets have a {} {name:?}: write \"{one}/{name}\" or \"{other}/{name}\"",
                self.kind
            ))),
            (None, None) => {
                Err(UnknownName::new(self.kind, name, self.exact.keys().chain(self.short.keys()))
                    .into())
            }
        }
    }
}

impl SceneAssets {
    pub(super) fn of_sheets(
        loaded: &LoadedScene,
        prefix: String,
        staged: &mut StagedAssets,
        faults: &mut Faults<'_>,
    ) -> Planned<Self> {
        let machines = named_section(loaded, "machines", |doc| &doc.machines);
        let mut assets = Self {
            prefix,
            sheets: Vec::new(),
            sheet_names: NameTable::new("sheet"),
            frames: SheetNames::new("frame"),
            clip_sets: NameTable::new("sheet"),
            fonts: HashMap::new(),
            clips: Vec::new(),
            clip_names: SheetNames::new("clip"),
            machine_names: machines.map(|(_, name, _)| name.clone()).collect(),
            slice_names: HashSet::new(),
            texts: HashMap::new(),
        };
        let imported = loaded.files().iter().flat_map(|file| file.sheets());
        for ((origin, name, _), sheet) in
            named_section(loaded, "sheets", |doc| &doc.sheets).zip(imported)
        {
            if faults.is_damaged(origin) {
                continue;
            }
            let locate = |error: SceneError| error.locate(loaded);
            let added = assets.check_sheet_name(name).at(origin).map_err(locate).and_then(|()| {
                let registered = format!("{}{name}", assets.prefix);
                let id = install_as(
                    sheet,
                    &mut staged.sheets,
                    staged.animators.clips_mut(),
                    &registered,
                )?;
                assets.fonts.extend(staged.sheets[id].font().map(|font| (name.clone(), font)));
                let frames = staged.sheets[id].frames().collect();
                assets.add_sheet_contents(name, sheet, frames, staged).at(origin).map_err(locate)
            });
            added.or_else(|error| faults.lose_sheet(error))?;
        }
        Ok(assets)
    }

    fn check_sheet_name(&self, sheet: &Name) -> Result<()> {
        // A sheet's name is repeated in that of each of its frames and clips.
        const LONGEST: usize = 255;
        require(!sheet.contains(['/', '#']), "the name of a sheet cannot have `/` or `#` in it")?;
        if sheet.len() > LONGEST {
            return Err(SceneError::over_limit("the length of a sheet's name", LONGEST));
        }
        self.sheet_names.check_new(sheet)
    }

    fn add_sheet_contents(
        &mut self,
        name: &Name,
        sheet: &ImportedSheet,
        frames: Vec<FrameId>,
        staged: &StagedAssets,
    ) -> Result<()> {
        for (frame, &id) in
            sheet.frames.iter().zip(&frames).filter(|(frame, _)| !frame.name.is_empty())
        {
            self.frames.add(name, &frame.name, id);
        }
        // An animated image is one picture to whoever does not play it.
        if let Some(&first) = frames.first()
            && (frames.len() == 1 || sheet.format == Format::Animation)
        {
            self.frames.exact.insert(name.clone(), first);
        }
        for clip in &sheet.clips {
            let registered = Name::from(format!("{}{name}/{}", self.prefix, clip.name));
            self.clip_names.add(name, &clip.name, self.clips.len());
            self.clips
                .push(SceneClip { id: staged.animators.clips().id(&registered)?, registered });
        }
        let clips = staged.animators.clips();
        let id = clips.clip_set_id(&format!("{}{name}", self.prefix))?;
        let set = clips.clip_set(id).expect("it has just been found");
        self.clip_sets.insert(name, (id, set.clone()))?;
        self.sheet_names.insert(name, self.sheets.len())?;
        self.slice_names.extend(sheet.slices.iter().map(|slice| slice.name.clone()));
        self.sheets.push((name.clone(), frames));
        Ok(())
    }

    pub(super) fn add_clips(
        &mut self,
        loaded: &LoadedScene,
        staged: &mut StagedAssets,
        faults: &mut Faults<'_>,
    ) -> Planned<()> {
        let mut budget =
            Budget::new("the number of frames and markers in clips", limits::CLIP_ENTRIES);
        for (origin, name, doc) in named_section(loaded, "clips", |doc| &doc.clips) {
            faults.keep(self.add_clip(name, doc, staged, &mut budget).at(origin))?;
        }
        Ok(())
    }

    fn add_clip(
        &mut self,
        name: &Name,
        doc: &ClipDoc,
        staged: &mut StagedAssets,
        budget: &mut Budget,
    ) -> Result<()> {
        require(!name.is_empty(), "a name cannot be empty")?;
        let is_new = !self.clip_names.exact.contains_key(name);
        require(is_new, format_args!("another clip is already called {name:?}"))?;
        let mut frames = Vec::new();
        each("frames", &doc.frames, |run| {
            let ids = self.frames(&run.frame).in_field("frame")?;
            budget.spend(ids.len(), 1 + run.markers.len())?;
            let offset = finite(&run.offset).in_field("offset")?;
            frames.extend(ids.into_iter().map(|id| {
                let mut frame = ClipFrame::new(id).offset(offset);
                frame.duration = run.duration;
                frame.markers = run.markers.clone();
                frame
            }));
            Ok(())
        })?;
        let registered = Name::from(format!("{}{name}", self.prefix));
        let def = ClipDef::new(&registered, frames)
            .fps(doc.fps)
            .direction(doc.direction)
            .plays(doc.plays.0);
        let id = staged.animators.add_clip(def).map_err(|error| error.fault)?;
        self.clip_names.exact.insert(name.clone(), self.clips.len());
        self.clips.push(SceneClip { id, registered });
        Ok(())
    }

    /// The frames that a name or a range stands for.
    pub(super) fn frames(&self, name: &str) -> Result<Vec<FrameId>> {
        let Some((sheet, range)) = FrameRange::split(name) else {
            let found = self.frames.get(name);
            return Ok(vec![
                found.map_err(|error| error.explained(|| self.misplaced(name, "frame")))?,
            ]);
        };
        let index = match self.sheet_names.find(sheet) {
            Some(&index) => index,
            None if sheet.is_empty() && self.sheets.len() == 1 => 0,
            // Some exporters put a `#` in their frames' names.
            None if self.frames.has(name) => {
                return Ok(vec![self.frames.get(name)?]);
            }
            None => *self.sheet_names.get(sheet)?,
        };
        let frames = &self.sheets[index].1;
        Ok(range.indices(frames.len())?.map(|index| frames[index]).collect())
    }

    pub(in crate::scene) fn frame(&self, name: &str) -> Result<FrameId> {
        match self.frames(name)?[..] {
            [frame] => Ok(frame),
            _ => Err(SceneError::new("this takes one frame, not a range")),
        }
    }

    pub(in crate::scene) fn clip(&self, name: &str) -> Result<&SceneClip> {
        let found = self.clip_names.get(name);
        Ok(&self.clips[found.map_err(|error| error.explained(|| self.misplaced(name, "clip")))?])
    }

    pub(in crate::scene) fn font_of(&self, label: &LabelDoc) -> Result<FontId> {
        label.font.as_ref().map_or(Ok(FontId::BUILT_IN), |name| self.font(name))
    }

    pub(in crate::scene) fn font(&self, name: &str) -> Result<FontId> {
        match self.fonts.get(name) {
            Some(&font) => Ok(font),
            None if self.sheet_names.find(name).is_some() => Err(SceneError::new(format_args!(
                "the sheet {name:?} is not a font: its file must be BMFont, TrueType or OpenType"
            ))),
            None => Err(UnknownName::new("font", name, self.fonts.keys()).into()),
        }
    }

    /// Checks that some sheet has a slice `name`.
    pub(super) fn check_slice(&self, name: &str) -> Result<()> {
        match self.slice_names.contains(name) {
            true => Ok(()),
            false => Err(UnknownName::new("slice", name, &self.slice_names).into()),
        }
    }

    /// The clips of the sheet `name`.
    pub(in crate::scene) fn clip_set(
        &self,
        name: &str,
    ) -> std::result::Result<&(ClipSetId, ClipSet), UnknownName> {
        self.clip_sets.get(name)
    }

    /// Whether several sheets have a clip `name`, so that only a clip set can say which is meant.
    pub(super) fn is_ambiguous_clip(&self, name: &str) -> bool {
        self.clip_names.has(name) && self.clip_names.get(name).is_err()
    }

    /// What to say of a name that is no `wanted` kind of thing, if it is another kind.
    pub(super) fn misplaced(&self, name: &str, wanted: &str) -> Option<String> {
        let (kind, advice) = if self.machine_names.contains(name) {
            ("machine", format!("an entity runs it with `animator: (machine: {name:?})`"))
        } else if self.clip_names.has(name) {
            let advice = format!("an entity plays it with `animator: {name:?}`");
            ("clip", format!("{advice}, and an emitter or a state with `clip: {name:?}`"))
        } else if self.frames.has(name) {
            ("frame", format!("an entity shows it with `sprite: {name:?}`"))
        } else {
            self.sheet_names.find(name)?;
            ("sheet", format!("name a {wanted} in it; its first frame is \"{name}#0\""))
        };
        Some(format!("{name:?} is a {kind}, not a {wanted}: {advice}"))
    }

    /// The sheets' clips, and then the documents'.
    pub(super) fn clips(&self) -> &[SceneClip] {
        &self.clips
    }

    pub(super) fn frame_count(&self) -> usize {
        self.sheets.iter().map(|(_, frames)| frames.len()).sum()
    }
}
