//! The head of a saved game, which says what the ids in the rest of it stand for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tempora_core::internal::load_clocks;
use tempora_core::internal::saving::Fault;
use tempora_core::internal::saving::ids::{IdKind, Translator, UsedIds};
use tempora_core::{Clocks, FrameId, Group};
use tempora_sprite::Sheets;
use tempora_sprite::internal::{FrameMap, SavedSheets, SavedTextures};
use tempora_state::internal::SavedIds;

use super::file::Reader;
use crate::Animations;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedNames {
    /// They name the groups.
    clocks: Clocks,
    sheets: SavedSheets,
    textures: SavedTextures,
    ids: SavedIds,
}

impl SavedNames {
    pub(super) fn of(used: &UsedIds, anim: &Animations, sheets: &Sheets) -> Self {
        Self {
            clocks: anim.clocks.clone(),
            sheets: SavedSheets::of(used, sheets),
            textures: SavedTextures::of(used, sheets),
            ids: SavedIds::of(used, anim.clips(), anim.machines()),
        }
    }

    /// Reads the first item of a file.
    pub(super) fn read(reader: &mut Reader<'_>, version: u32) -> Result<Self, Fault> {
        /// Version 1 begins with its sheets alone, and has its clocks in the next item.
        #[derive(Deserialize)]
        struct NextItem {
            clocks: Clocks,
        }

        if version > 1 {
            return reader.read();
        }
        let sheets = reader.read()?;
        let NextItem { clocks } = reader.clone().read()?;
        Ok(Self { clocks, sheets, textures: SavedTextures::default(), ids: SavedIds::default() })
    }

    /// The saved clocks with this program's groups, and the way to its other ids.
    pub(super) fn load(
        &self,
        anim: &Animations,
        sheets: &Sheets,
    ) -> Result<(Clocks, IdMap), Fault> {
        let (clocks, groups) = load_clocks(&self.clocks, &anim.clocks)?;
        let mut others = self.ids.load(anim.clips(), anim.machines());
        others.extend(self.textures.load(sheets).map(|(id, now)| ((IdKind::Texture, id), now)));
        let group_count = clocks.groups().len();
        Ok((clocks, IdMap { frames: self.sheets.load(sheets)?, groups, group_count, others }))
    }
}

/// From the ids of a saved game to this program's. One that stood for nothing stays as it is.
pub(super) struct IdMap {
    pub(super) frames: FrameMap,
    /// By their saved index.
    groups: Vec<Group>,
    /// How many there are after the load.
    group_count: usize,
    others: BTreeMap<(IdKind, u32), Result<u32, Fault>>,
}

impl Translator for IdMap {
    fn translate(&self, kind: IdKind, id: u32) -> Result<u32, Fault> {
        match (kind, self.groups.get(id as usize)) {
            (IdKind::Frame, _) => Ok(self.frames.frame(FrameId(id))?.0),
            (IdKind::Group, Some(group)) => Ok(group.index() as u32),
            // It read as the default group, and must not turn into one of this program's.
            (IdKind::Group, None) if (id as usize) < self.group_count => Ok(0),
            _ => self.others.get(&(kind, id)).cloned().unwrap_or(Ok(id)),
        }
    }
}
