//! Registers a scene's sheets and clips, and finds them by the names that files use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use tempora_assets::document::ClipDoc;
use tempora_assets::internal::{FrameRange, install_as};
use tempora_assets::{ImportedSheet, LoadError, LoadedScene, limits};
use tempora_core::{FrameId, Name, UnknownName};
use tempora_state::{ClipDef, ClipFrame, ClipId};

use super::budget::Budget;
use super::names::{NameTable, named_section};
use super::values::finite;
use crate::scene::error::{ErrorContext, Result, SceneError, each, require};
use crate::scene::host::StagedAssets;

/// The ids of a scene's frames and clips.
pub(in crate::scene) struct SceneAssets {
    /// What goes before their names in the host's registries.
    pub(super) prefix: String,
    /// In the order written.
    pub(super) sheets: Vec<(Name, Vec<FrameId>)>,
    sheet_names: NameTable<usize>,
    frames: SheetNames<FrameId>,
    clips: Vec<SceneClip>,
    /// Indices in `clips`.
    clip_names: SheetNames<usize>,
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
    ) -> std::result::Result<Self, LoadError> {
        let mut assets = Self {
            prefix,
            sheets: Vec::new(),
            sheet_names: NameTable::new("sheet"),
            frames: SheetNames::new("frame"),
            clips: Vec::new(),
            clip_names: SheetNames::new("clip"),
            texts: HashMap::new(),
        };
        let imported = loaded.files().iter().flat_map(|file| file.sheets());
        for ((origin, name, _), sheet) in
            named_section(loaded, "sheets", |doc| &doc.sheets).zip(imported)
        {
            let locate = |error: SceneError| error.locate(loaded);
            assets.add_sheet_name(name).at(origin).map_err(locate)?;
            let registered = format!("{}{name}", assets.prefix);
            let id =
                install_as(sheet, &mut staged.sheets, staged.animators.clips_mut(), &registered)?;
            let frames = staged.sheets[id].frames().collect();
            assets.add_sheet_contents(name, sheet, frames, staged).at(origin).map_err(locate)?;
        }
        Ok(assets)
    }

    fn add_sheet_name(&mut self, sheet: &Name) -> Result<()> {
        // A sheet's name is repeated in that of each of its frames and clips.
        const LONGEST: usize = 255;
        require(!sheet.contains(['/', '#']), "the name of a sheet cannot have `/` or `#` in it")?;
        if sheet.len() > LONGEST {
            return Err(SceneError::over_limit("the length of a sheet's name", LONGEST));
        }
        self.sheet_names.insert(sheet, self.sheets.len())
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
        if let [only] = frames[..] {
            self.frames.exact.insert(name.clone(), only);
        }
        for clip in &sheet.clips {
            let registered = Name::from(format!("{}{name}/{}", self.prefix, clip.name));
            self.clip_names.add(name, &clip.name, self.clips.len());
            self.clips
                .push(SceneClip { id: staged.animators.clips().id(&registered)?, registered });
        }
        self.sheets.push((name.clone(), frames));
        Ok(())
    }

    pub(super) fn add_clips(
        &mut self,
        loaded: &LoadedScene,
        staged: &mut StagedAssets,
    ) -> Result<()> {
        let mut budget =
            Budget::new("the number of frames and markers in clips", limits::CLIP_ENTRIES);
        for (origin, name, doc) in named_section(loaded, "clips", |doc| &doc.clips) {
            self.add_clip(name, doc, staged, &mut budget).at(origin)?;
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
        let is_new = self.clip_names.exact.insert(name.clone(), self.clips.len()).is_none();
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
        self.clips.push(SceneClip { id, registered });
        Ok(())
    }

    /// The frames that a name or a range stands for.
    pub(super) fn frames(&self, name: &str) -> Result<Vec<FrameId>> {
        let Some((sheet, range)) = FrameRange::split(name) else {
            return Ok(vec![self.frames.get(name)?]);
        };
        let index = match self.sheet_names.find(sheet) {
            Some(&index) => index,
            None if sheet.is_empty() && self.sheets.len() == 1 => 0,
            // Some exporters put a `#` in their frames' names.
            None if self.frames.exact.contains_key(name)
                || self.frames.short.contains_key(name) =>
            {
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
        Ok(&self.clips[self.clip_names.get(name)?])
    }

    /// The sheets' clips, and then the documents'.
    pub(super) fn clips(&self) -> &[SceneClip] {
        &self.clips
    }

    pub(super) fn frame_count(&self) -> usize {
        self.sheets.iter().map(|(_, frames)| frames.len()).sum()
    }
}
