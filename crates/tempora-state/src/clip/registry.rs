//! The clips of a program, by name and by id.

use std::collections::BTreeSet;
use std::sync::Arc;

use tempora_core::internal::Trial;
use tempora_core::{Name, UnknownName};

use super::{Clip, ClipDef, ClipError, ClipFault, ClipId, ClipSet, ClipSetId, MarkerId};
use crate::name_table::{Asset, NameTable};

/// The registry of clips.
///
/// A name keeps its id for good, so clips can be replaced while they play.
///
/// ```
/// use tempora_core::{FrameId, ms};
/// use tempora_state::{ClipDef, Clips};
///
/// let mut clips = Clips::new();
/// let walk = clips.insert(ClipDef::new("walk", (0..4).map(FrameId)).fps(10.0))?;
/// assert_eq!(clips.id("walk")?, walk);
/// assert_eq!(clips.get(walk).map(|clip| clip.pose_at(ms(300)).frame), Some(FrameId(3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Clips {
    pub(crate) clips: NameTable<Clip>,
    pub(crate) sets: NameTable<ClipSet>,
    markers: NameTable<Name>,
}

impl Clips {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a clip, or replaces the one of the same name and returns the same id.
    ///
    /// # Errors
    /// If the clip cannot be played. Nothing changes then.
    pub fn insert(&mut self, def: ClipDef) -> Result<ClipId, ClipError> {
        Clip::check(&def).map_err(|fault| ClipError { clip: def.name.clone(), fault })?;
        Ok(self.insert_checked(def))
    }

    /// Adds or replaces several clips, all or none, and returns their ids in order.
    ///
    /// # Errors
    /// If one cannot be played, or two have the same name. Nothing changes then.
    pub fn insert_all(
        &mut self,
        defs: impl IntoIterator<Item = ClipDef>,
    ) -> Result<Vec<ClipId>, ClipError> {
        Ok(check_set(defs)?.into_iter().map(|def| self.insert_checked(def)).collect())
    }

    /// Makes `defs` the only clips, and returns their ids in order.
    ///
    /// A clip that is left out can no longer be found by name. Whoever holds its id can still play
    /// it, and it gets that id again if it returns.
    ///
    /// # Errors
    /// If one cannot be played, or two have the same name. Nothing changes then.
    pub fn replace_all(
        &mut self,
        defs: impl IntoIterator<Item = ClipDef>,
    ) -> Result<Vec<ClipId>, ClipError> {
        let defs = check_set(defs)?;
        self.clips.unlist_all();
        Ok(defs.into_iter().map(|def| self.insert_checked(def)).collect())
    }

    /// The id of the clip called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn id(&self, name: &str) -> Result<ClipId, UnknownName> {
        self.clips.find("clip", name).map(|index| ClipId(index as u32))
    }

    /// Like [`id`](Self::id), but also finds a clip that has been left out.
    pub(crate) fn any_id(&self, name: &str) -> Result<ClipId, UnknownName> {
        self.clips.find_any("clip", name).map(|index| ClipId(index as u32))
    }

    /// The clip with this id, or `None` for an id that this registry has not given out.
    #[inline]
    pub fn get(&self, id: ClipId) -> Option<&Clip> {
        self.clips.get(id.0 as usize)
    }

    /// The clips, in the order first added.
    pub fn iter(&self) -> impl Iterator<Item = (ClipId, &Clip)> {
        self.clips.iter().map(|(index, clip)| (ClipId(index as u32), clip))
    }

    /// Adds a set of clips under short names, or replaces the set of the same name and returns the
    /// same id. Of two clips under one short name, the last counts.
    pub fn insert_clip_set(
        &mut self,
        name: impl Into<Name>,
        clips: impl IntoIterator<Item = (impl Into<Name>, ClipId)>,
    ) -> ClipSetId {
        let name = name.into();
        let clips = clips.into_iter().map(|(name, id)| (name.into(), id));
        let set = ClipSet { name: name.clone(), clips: Arc::new(clips.collect()) };
        let known = self.sets.reuse(&name, |old| old.is_like(&set));
        ClipSetId(known.unwrap_or_else(|| self.sets.insert(&name, set)) as u32)
    }

    /// The id of the clip set called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn clip_set_id(&self, name: &str) -> Result<ClipSetId, UnknownName> {
        self.sets.find("clip set", name).map(|index| ClipSetId(index as u32))
    }

    /// The clip set with this id, or `None` for an id that this registry has not given out.
    #[inline]
    pub fn clip_set(&self, id: ClipSetId) -> Option<&ClipSet> {
        self.sets.get(id.0 as usize)
    }

    /// The clip that `set` calls `name`, or else the one that is registered under that name.
    ///
    /// # Errors
    /// If there is neither.
    pub fn id_in(&self, set: Option<ClipSetId>, name: &str) -> Result<ClipId, UnknownName> {
        let Some(set) = set.and_then(|set| self.clip_set(set)) else { return self.id(name) };
        let unknown = || UnknownName::new("clip", name, set.clips.keys());
        set.get(name).or_else(|| self.id(name).ok()).ok_or_else(unknown)
    }

    /// The id of the marker called `name`.
    ///
    /// # Errors
    /// If no clip has ever had such a marker.
    pub fn marker(&self, name: &str) -> Result<MarkerId, UnknownName> {
        self.markers.find("marker", name).map(|index| MarkerId(index as u32))
    }

    /// A marker's name, or `None` for an id that this registry has not given out.
    pub fn marker_name(&self, id: MarkerId) -> Option<&str> {
        self.markers.get(id.0 as usize).map(Name::as_str)
    }

    fn insert_checked(&mut self, def: ClipDef) -> ClipId {
        let name = def.name.clone();
        // Reloading a file offers every clip again, and most are as they were.
        if let Some(index) = self.clips.reuse(&name, |old| *old.def() == def) {
            return ClipId(index as u32);
        }
        let intern = |marker: &Name| {
            let known = self.markers.reuse(marker, |_| true);
            MarkerId(known.unwrap_or_else(|| self.markers.insert(marker, marker.clone())) as u32)
        };
        ClipId(self.clips.insert(&name, Clip::new(def, intern)) as u32)
    }
}

#[doc(hidden)]
impl Trial for Clips {
    fn begin_trial(&mut self) {
        self.clips.begin_trial();
        self.sets.begin_trial();
        self.markers.begin_trial();
    }

    fn keep_trial(&mut self) {
        self.clips.keep_trial();
        self.sets.keep_trial();
        self.markers.keep_trial();
    }

    fn undo_trial(&mut self) {
        self.clips.undo_trial();
        self.sets.undo_trial();
        self.markers.undo_trial();
    }
}

fn check_set(defs: impl IntoIterator<Item = ClipDef>) -> Result<Vec<ClipDef>, ClipError> {
    let mut names = BTreeSet::new();
    let check = |def: ClipDef| {
        let is_new = names.insert(def.name.clone());
        match if is_new { Clip::check(&def) } else { Err(ClipFault::DuplicateName) } {
            Ok(()) => Ok(def),
            Err(fault) => Err(ClipError { clip: def.name, fault }),
        }
    };
    defs.into_iter().map(check).collect()
}
