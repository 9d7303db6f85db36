//! Every texture, sheet and frame of a program, by id.

use std::ops::{Index, Range};

use glam::UVec2;
use tempora_core::internal::{Journal, NameIndex, Trial};
use tempora_core::{FrameId, Name, UnknownName};

use super::def::CheckedSheet;
use super::{
    Frame, FrameGeometry, Sheet, SheetDef, SheetError, SheetId, SliceDef, Texture, TextureId,
};
use crate::labels::{Font, FontView};
use crate::render::text::font;
use crate::{FontId, PixelRect};

/// Every texture and frame that sprites can show.
///
/// Nothing is ever removed, so ids stay valid. Clones share their pixels.
///
/// ```
/// use tempora_sprite::{Grid, Image, SheetDef, Sheets};
///
/// let mut sheets = Sheets::new();
/// let page = sheets.add_texture(Image::filled(64, 32, [255; 4])?)?;
/// let hero = sheets.add_sheet(SheetDef::grid("hero", [page], Grid::new(16, 16)))?;
///
/// assert_eq!(sheets[hero].len(), 8);
/// assert_eq!(sheets[hero].cell(1, 1), sheets[hero].frame(5));
/// assert_eq!(sheets[hero].cell(4, 0), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sheets {
    textures: Vec<Texture>,
    sheets: Vec<Sheet>,
    /// By id. `None` where a sheet was replaced by a shorter one.
    frames: Vec<Option<Frame>>,
    /// By id, apart from `frames` so that drawing reads only what it needs.
    geometries: Vec<Option<FrameGeometry>>,
    /// By id, the index of the frame's sheet.
    owners: Vec<u32>,
    by_name: NameIndex,
    journals: Journals,
}

#[derive(Clone, Debug, Default)]
struct Journals {
    textures: Journal<Texture>,
    sheets: Journal<Sheet>,
    frames: Journal<Option<Frame>>,
}

impl Sheets {
    /// The most frames that one sheet can have.
    pub const MAX_FRAMES_PER_SHEET: usize = 1 << 20;

    /// Holds no frames, and only the texture [`TextureId::FONT`].
    pub fn new() -> Self {
        Self::with_textures(vec![Texture::new(font::atlas())])
    }

    fn with_textures(textures: Vec<Texture>) -> Self {
        Self {
            textures,
            sheets: Vec::new(),
            frames: Vec::new(),
            geometries: Vec::new(),
            owners: Vec::new(),
            by_name: NameIndex::default(),
            journals: Journals::default(),
        }
    }

    /// Adds a [`Texture`], or an [`Image`](crate::Image) as one.
    ///
    /// # Errors
    /// If there are 65,536 textures already.
    pub fn add_texture(&mut self, texture: impl Into<Texture>) -> Result<TextureId, SheetError> {
        let full = SheetError::Full { what: "textures", limit: 1 << u16::BITS };
        let id = TextureId(self.textures.len().try_into().map_err(|_| full)?);
        self.textures.push(texture.into());
        Ok(id)
    }

    /// Adds a texture and a sheet whose one frame is the whole of it, and returns that frame.
    ///
    /// # Errors
    /// If no texture or frame id is left.
    pub fn add_image(
        &mut self,
        name: impl Into<Name>,
        texture: impl Into<Texture>,
    ) -> Result<FrameId, SheetError> {
        let id = FrameId(self.unused_ids(1)?.start as u32);
        let texture = self.add_texture(texture)?;
        let whole = PixelRect::of_size(self.texture_size(texture)?);
        self.add_sheet(SheetDef::frames(name, [Frame::new(texture, whole)]))?;
        Ok(id)
    }

    /// Checks a sheet and gives its frames consecutive ids.
    ///
    /// # Errors
    /// If a page is unknown, a frame is outside its page or cannot be drawn, no cell of a grid
    /// fits, or there are too many frames.
    pub fn add_sheet(&mut self, def: SheetDef) -> Result<SheetId, SheetError> {
        let checked = def.check(self)?;
        let ids = self.unused_ids(checked.frames.len())?;
        let sheet = self.store(SheetId(self.sheets.len()), &checked, vec![ids]);
        self.by_name.add(sheet.name(), self.sheets.len());
        self.sheets.push(sheet);
        Ok(SheetId(self.sheets.len() - 1))
    }

    /// Swaps a texture for another under the same id, and raises its [revision](Texture::revision).
    ///
    /// Frames keep their rectangles. Those that a smaller texture leaves outside draw nothing until
    /// it grows again or their sheet is replaced.
    ///
    /// # Errors
    /// If the id came from other sheets.
    pub fn replace_texture(
        &mut self,
        id: TextureId,
        texture: impl Into<Texture>,
    ) -> Result<(), SheetError> {
        let old = self.texture(id).ok_or(SheetError::UnknownTexture(id))?;
        let mut texture = texture.into();
        texture.revision = old.revision + 1;
        if texture.size() != old.size() {
            for (frame, geometry) in self.frames.iter().zip(&mut self.geometries) {
                if let Some(frame) = frame.as_ref().filter(|frame| frame.texture == id) {
                    *geometry = FrameGeometry::new(frame, texture.size());
                }
            }
        }
        self.journals.textures.replace(&mut self.textures, id.index(), texture);
        Ok(())
    }

    /// Swaps a sheet's frames for others.
    ///
    /// Every id that the sheet has given out goes on meaning the frame at the same index, and draws
    /// nothing while the sheet is too short to have one. A sheet that grows may give out new ids
    /// as well, since its ids are always consecutive.
    ///
    /// # Errors
    /// If the id came from other sheets, and as for [`Self::add_sheet`].
    pub fn replace_sheet(&mut self, id: SheetId, def: SheetDef) -> Result<(), SheetError> {
        let mut id_ranges = self.sheet(id).ok_or(SheetError::UnknownSheet(id))?.id_ranges.clone();
        let checked = def.check(self)?;
        let len = checked.frames.len();
        match id_ranges.last_mut() {
            Some(ids) if ids.len() >= len => {}
            // No other sheet's ids come after these, so they can grow in place.
            Some(ids) if ids.end == self.frames.len() => {
                ids.end = self.unused_ids(len - ids.len())?.end;
            }
            // Room to spare, so that a sheet that gains frames one at a time seldom moves.
            _ => id_ranges.push(self.unused_ids(len.next_power_of_two())?),
        }
        let sheet = self.store(id, &checked, id_ranges);
        let is_renamed = sheet.name() != self[id].name();
        self.journals.sheets.replace(&mut self.sheets, id.0, sheet);
        if is_renamed {
            self.index_names();
        }
        Ok(())
    }

    /// The texture with this id, unless the id came from other sheets.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.textures.get(id.index())
    }

    /// Every texture, in the order added.
    pub fn textures(&self) -> impl ExactSizeIterator<Item = (TextureId, &Texture)> {
        self.textures.iter().enumerate().map(|(index, texture)| (TextureId(index as u16), texture))
    }

    /// The sheet with this id, unless the id came from other sheets. Indexing panics instead.
    pub fn sheet(&self, id: SheetId) -> Option<&Sheet> {
        self.sheets.get(id.0)
    }

    /// Every sheet, in the order added.
    pub fn sheets(&self) -> impl ExactSizeIterator<Item = (SheetId, &Sheet)> {
        self.sheets.iter().enumerate().map(|(index, sheet)| (SheetId(index), sheet))
    }

    /// The first sheet with this name.
    ///
    /// # Errors
    /// If there is none. The error suggests the nearest name.
    pub fn id(&self, name: &str) -> Result<SheetId, UnknownName> {
        self.by_name.find("sheet", name).map(SheetId)
    }

    /// The frame with this id, if there is one.
    pub fn frame(&self, id: FrameId) -> Option<&Frame> {
        self.frames.get(id.0 as usize)?.as_ref()
    }

    /// The area called `name`, if this frame has one.
    pub fn slice(&self, frame: FrameId, name: &str) -> Option<&SliceDef> {
        self.sheet_of(frame)?.slice(frame, name)
    }

    /// The font with this id, if there is one.
    #[inline]
    pub(crate) fn font_view(&self, id: FontId) -> Option<FontView<'_>> {
        let (font, first_frame) = match self.sheet_of(id.0) {
            Some(sheet) => (sheet.font.as_deref()?, sheet.frame(0)?),
            None => ((id == FontId::BUILT_IN).then(Font::built_in)?, id.0),
        };
        Some(FontView { font, sheets: self, first_frame })
    }

    /// The geometry of a frame, or `None` if it is unknown or draws nothing.
    #[inline]
    pub(crate) fn geometry(&self, id: FrameId) -> Option<&FrameGeometry> {
        self.geometries.get(id.0 as usize)?.as_ref()
    }

    pub(crate) fn texture_size(&self, id: TextureId) -> Result<UVec2, SheetError> {
        self.texture(id).map(Texture::size).ok_or(SheetError::UnknownTexture(id))
    }

    #[inline]
    fn sheet_of(&self, frame: FrameId) -> Option<&Sheet> {
        self.frame(frame)?;
        Some(&self.sheets[self.owners[frame.0 as usize] as usize])
    }

    fn index_names(&mut self) {
        self.by_name = self.sheets.iter().map(Sheet::name).enumerate().collect();
    }

    fn geometry_of(&self, frame: Option<&Frame>) -> Option<FrameGeometry> {
        frame.and_then(|it| FrameGeometry::new(it, self.textures[it.texture.index()].size()))
    }

    /// The next `len` ids that no sheet has.
    fn unused_ids(&self, len: usize) -> Result<Range<usize>, SheetError> {
        // Tweens carry frame ids as `f32`, which holds whole numbers exactly up to here.
        const LIMIT: usize = 1 << f32::MANTISSA_DIGITS;
        let ids = self.frames.len()..self.frames.len() + len;
        if ids.end > LIMIT {
            Err(SheetError::Full { what: "frames", limit: LIMIT })
        } else {
            Ok(ids)
        }
    }

    /// Writes a sheet's frames under each of its ranges of ids.
    fn store(
        &mut self,
        sheet: SheetId,
        checked: &CheckedSheet,
        id_ranges: Vec<Range<usize>>,
    ) -> Sheet {
        let end = id_ranges.iter().map(|ids| ids.end).fold(self.frames.len(), usize::max);
        self.frames.resize(end, None);
        self.geometries.resize(end, None);
        self.owners.resize(end, 0);
        for (index, id) in id_ranges.iter().flat_map(|ids| ids.clone().enumerate()) {
            let frame = checked.frames.get(index);
            self.geometries[id] = self.geometry_of(frame);
            self.owners[id] = sheet.0 as u32;
            self.journals.frames.replace(&mut self.frames, id, frame.cloned());
        }
        Sheet::new(checked, id_ranges)
    }
}

/// Moves the contents out of `sheets`, which lack even the font until they are put back.
pub fn take_sheets(sheets: &mut Sheets) -> Sheets {
    std::mem::replace(sheets, Sheets::with_textures(Vec::new()))
}

#[doc(hidden)]
impl Trial for Sheets {
    fn begin_trial(&mut self) {
        self.journals = Journals {
            textures: Journal::of(&self.textures),
            sheets: Journal::of(&self.sheets),
            frames: Journal::of(&self.frames),
        };
    }

    fn keep_trial(&mut self) {
        self.journals = Journals::default();
    }

    fn undo_trial(&mut self) {
        self.journals.textures.undo(&mut self.textures);
        self.journals.sheets.undo(&mut self.sheets);
        self.journals.frames.undo(&mut self.frames);
        self.geometries = self.frames.iter().map(|it| self.geometry_of(it.as_ref())).collect();
        self.index_names();
    }
}

impl Default for Sheets {
    fn default() -> Self {
        Self::new()
    }
}

impl Index<SheetId> for Sheets {
    type Output = Sheet;

    /// # Panics
    /// If the id came from other sheets.
    fn index(&self, id: SheetId) -> &Sheet {
        &self.sheets[id.0]
    }
}
