//! What the frames and textures of a saved game are, whatever their ids have become.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::Fault;
use tempora_core::internal::saving::ids::{IdKind, UsedIds};
use tempora_core::{FrameId, Name, UnknownName};

use super::{Sheet, Sheets, Texture, TextureId};

/// The sheets that a saved game has frames of.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedSheets(Vec<SavedSheet>);

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum SavedSheet {
    /// With the frames that are in use.
    Listed { sheet: SheetKey, frames: Vec<SavedFrame> },
    /// Version 1 has only the ranges of ids, and only of the sheets that were showing.
    Numbered { name: Name, first_frame: u32, frames: u32 },
}

/// A sheet's name, and how many earlier sheets have that too.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SheetKey(Name, usize);

/// A frame's id, its index in its sheet, and its name.
#[derive(Debug, Serialize, Deserialize)]
struct SavedFrame(u32, usize, Option<Name>);

impl SavedSheets {
    /// Describes the `used` frames, except those that no sheet has.
    pub fn of(used: &UsedIds, sheets: &Sheets) -> Self {
        Self(Vec::from_iter(keyed(sheets).filter_map(|(key, sheet)| {
            let frames = Vec::from_iter(sheet.id_ranges.iter().flat_map(|ids| {
                used.within(IdKind::Frame, ids.start as u32..ids.end as u32).filter_map(|id| {
                    let index = id as usize - ids.start;
                    // An unloaded sheet has no frames, but its ids may yet be filled again.
                    let name = match sheets.frame(FrameId(id)) {
                        None if sheet.is_empty() => None,
                        // A font's id is its first frame, whichever glyph that comes to be.
                        Some(_) if index == 0 && sheet.font().is_some() => None,
                        frame => frame?.name.clone(),
                    };
                    Some(SavedFrame(id, index, name))
                })
            }));
            (!frames.is_empty()).then_some(SavedSheet::Listed { sheet: key, frames })
        })))
    }

    /// Finds the frames among `sheets`. One that is gone is a fault only once it is asked for.
    ///
    /// # Errors
    /// If a sheet of version 1 is gone.
    pub fn load(&self, sheets: &Sheets) -> Result<FrameMap, Fault> {
        let mut map = FrameMap::default();
        for (number, saved) in self.0.iter().enumerate() {
            match *saved {
                SavedSheet::Listed { ref sheet, ref frames } => {
                    let sheet = sheet.find(sheets);
                    map.runs.extend(frames.iter().map(|frame| {
                        let first = sheet.clone().and_then(|sheet| frame.find(sheet, sheets));
                        (frame.0, FrameRun { len: 1, sheet: number, first })
                    }));
                }
                SavedSheet::Numbered { ref name, first_frame, frames } => {
                    let sheet = &sheets[sheets.id(name)?];
                    let first = sheet.frame(0).unwrap_or_default();
                    let len = frames.min(sheet.len() as u32);
                    if (first.0, len) != (first_frame, frames) {
                        map.moved.get_or_insert_with(|| name.clone());
                    }
                    map.runs.insert(first_frame, FrameRun { len, sheet: number, first: Ok(first) });
                }
            }
        }
        Ok(map)
    }
}

/// Every sheet, with the key that finds it.
fn keyed(sheets: &Sheets) -> impl Iterator<Item = (SheetKey, &Sheet)> {
    let mut counts = BTreeMap::<_, usize>::new();
    sheets.sheets().map(move |(_, sheet)| {
        let count = counts.entry(sheet.name()).or_default();
        *count += 1;
        (SheetKey(sheet.name().clone(), *count - 1), sheet)
    })
}

impl SheetKey {
    fn find<'a>(&self, sheets: &'a Sheets) -> Result<&'a Sheet, UnknownName> {
        let Self(name, earlier) = self;
        let from_first = sheets.sheets().skip(sheets.id(name)?.index()).map(|(_, sheet)| sheet);
        let found = from_first.filter(|sheet| sheet.name() == name).nth(*earlier);
        found.ok_or_else(|| UnknownName::new("further sheet called", name, [""; 0]))
    }
}

impl SavedFrame {
    fn find(&self, sheet: &Sheet, sheets: &Sheets) -> Result<FrameId, UnknownName> {
        let Self(id, index, ref name) = *self;
        let is_named_alike = |&id: &FrameId| {
            name.is_none() || sheets.frame(id).is_some_and(|frame| frame.name == *name)
        };
        // A sheet that has grown has several ids for a frame. Keeping the same one keeps a checksum.
        let is_same_id =
            sheet.id_ranges.iter().any(|ids| ids.clone().nth(index) == Some(id as usize));
        if let Some(ids) = sheet.id_ranges.last().filter(|_| sheet.is_empty())
            && let Some(unloaded) = ids.clone().nth(index)
        {
            return Ok(FrameId(if is_same_id { id } else { unloaded as u32 }));
        }
        // The index goes first, since frames may share a name.
        match (sheet.frame(index).filter(is_named_alike), name) {
            (Some(found), _) => Ok(if is_same_id { FrameId(id) } else { found }),
            (None, Some(name)) => sheet.named(name),
            (None, None) => {
                Err(UnknownName::new("frame", &format!("{}#{index}", sheet.name()), [""; 0]))
            }
        }
    }
}

/// From the frames of a saved game to those of this program.
#[derive(Debug, Default)]
pub struct FrameMap {
    /// By their first id in the saved game.
    runs: BTreeMap<u32, FrameRun>,
    /// A sheet of version 1 that has moved, so that no id outside the runs can be trusted.
    moved: Option<Name>,
}

/// Frames whose ids were consecutive, and still are.
#[derive(Debug)]
struct FrameRun {
    len: u32,
    /// Tells the saved game's sheets apart.
    sheet: usize,
    first: Result<FrameId, UnknownName>,
}

impl FrameMap {
    /// The id that `frame` has now. One that was in no sheet stays as it is.
    ///
    /// # Errors
    /// If the frame or its sheet is gone.
    pub fn frame(&self, frame: FrameId) -> Result<FrameId, Fault> {
        match (self.run_of(frame), &self.moved) {
            (Some((run, offset)), _) => Ok(FrameId(run.first.clone()?.0 + offset)),
            (None, Some(sheet)) => Err(Fault::SheetMoved(sheet.clone())),
            (None, None) => Ok(frame),
        }
    }

    /// Like [`frame`](Self::frame), for the goal of a tween that runs from `start`.
    ///
    /// A loop of frames aims just beyond its last one. That id is another sheet's, or none's, and
    /// has to stay beside the loop wherever the sheets go.
    ///
    /// # Errors
    /// If the frame or its sheet is gone.
    pub fn goal(&self, goal: FrameId, start: Option<FrameId>) -> Result<FrameId, Fault> {
        let sheet_of = |frame| self.run_of(frame).map(|(run, _)| run.sheet);
        let [before, after] = Self::neighbours(goal);
        let sheet = start.and_then(sheet_of).or(sheet_of(goal)).or(sheet_of(before));
        if sheet == sheet_of(goal) {
            self.frame(goal)
        } else if sheet == sheet_of(before) {
            self.frame(before).map(|frame| Self::neighbours(frame)[1])
        } else if sheet == sheet_of(after) {
            self.frame(after).map(|frame| Self::neighbours(frame)[0])
        } else {
            self.frame(goal)
        }
    }

    /// The ids on either side of a goal, which a saved game must describe along with it.
    pub fn neighbours(FrameId(id): FrameId) -> [FrameId; 2] {
        [id.saturating_sub(1), id.saturating_add(1)].map(FrameId)
    }

    /// The run that has `frame`, and how far into it that is.
    fn run_of(&self, FrameId(id): FrameId) -> Option<(&FrameRun, u32)> {
        let (first, run) = self.runs.range(..=id).next_back()?;
        (id - first < run.len).then_some((run, id - first))
    }
}

/// The textures that a saved game has the ids of, as cameras' targets do. They have no names.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SavedTextures(Vec<(u32, SavedTexture)>);

#[derive(Debug, Serialize, Deserialize)]
enum SavedTexture {
    /// By its place among a sheet's pages.
    Page(SheetKey, usize),
    /// In no sheet, and so by its place among the textures that have no image.
    External(usize),
}

impl SavedTextures {
    /// Describes the `used` textures, except images that are in no sheet.
    pub fn of(used: &UsedIds, sheets: &Sheets) -> Self {
        let describe = |id: u32| {
            let is_it = |texture: TextureId| texture.index() == id as usize;
            let page = keyed(sheets).find_map(|(key, sheet)| {
                pages(sheet, sheets).position(is_it).map(|page| SavedTexture::Page(key, page))
            });
            Some((
                id,
                page.or_else(|| externals(sheets).position(is_it).map(SavedTexture::External))?,
            ))
        };
        Self(used.of(IdKind::Texture).filter_map(describe).collect())
    }

    /// Each id, with what it is among `sheets` or why it is nothing.
    pub fn load(&self, sheets: &Sheets) -> impl Iterator<Item = (u32, Result<u32, Fault>)> {
        let find = |saved: &SavedTexture| {
            let (found, name) = match saved {
                SavedTexture::Page(key, page) => {
                    (pages(key.find(sheets)?, sheets).nth(*page), format!("{}#{page}", key.0))
                }
                SavedTexture::External(place) => {
                    (externals(sheets).nth(*place), format!("external#{place}"))
                }
            };
            Ok(found.ok_or_else(|| UnknownName::new("texture", &name, [""; 0]))?.0.into())
        };
        self.0.iter().map(move |(id, saved)| (*id, find(saved)))
    }
}

/// The textures that a sheet's frames are on, in order of id.
fn pages(sheet: &Sheet, sheets: &Sheets) -> impl Iterator<Item = TextureId> {
    let textures = sheet.frames().filter_map(|id| Some(sheets.frame(id)?.texture));
    BTreeSet::from_iter(textures).into_iter()
}

fn externals(sheets: &Sheets) -> impl Iterator<Item = TextureId> {
    let is_external = |texture: &Texture| texture.image().is_none() && !texture.is_unloaded();
    sheets.textures().filter(move |(_, texture)| is_external(texture)).map(|(id, _)| id)
}
