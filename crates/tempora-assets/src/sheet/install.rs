//! Registers an imported sheet's textures, frames and clips.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use glam::Vec2;
use tempora_core::{FrameId, Name, UnknownName};
use tempora_sprite::{
    FontId, Frame, Grid, SheetDef, SheetError, SheetId, Sheets, Texture, TextureId,
};
use tempora_state::{ClipDef, ClipFrame, ClipId, ClipSet, ClipSetId, Clips};

use super::{ImportedClip, ImportedFrame, ImportedPage, ImportedSheet, Slice};
use crate::Place;
use crate::error::{LoadError, LoadErrorKind, Result, malformed, quoted};
use crate::files::path;

/// The ids that [`ImportedSheet::install`] gave out, by the names in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstalledSheet {
    sheet: SheetId,
    prefix: Name,
    textures: Vec<TextureId>,
    frames: Vec<(Name, FrameId)>,
    clips: Vec<(Name, ClipId)>,
    clip_set: ClipSetId,
    /// The clips that earlier versions had. They are still registered, and may come back.
    former_clips: Vec<ClipId>,
}

impl InstalledSheet {
    /// The sheet in [`Sheets`]. It is named after its file, without the extension, after the prefix.
    pub fn sheet(&self) -> SheetId {
        self.sheet
    }

    /// The textures that it has used.
    pub fn textures(&self) -> &[TextureId] {
        &self.textures
    }

    /// The first frame with this name.
    ///
    /// # Errors
    ///
    /// If there is none. The error suggests the nearest name.
    pub fn frame(&self, name: &str) -> Result<FrameId, UnknownName> {
        find("frame", name, &self.frames)
    }

    /// The clip that the file calls `name`, whatever the prefix.
    ///
    /// # Errors
    ///
    /// If there is none. The error suggests the nearest name.
    pub fn clip(&self, name: &str) -> Result<ClipId, UnknownName> {
        find("clip", name, &self.clips)
    }

    /// Its clips as a set, under the names in the file. Spawn this beside an animator or a state
    /// machine, and those names mean this sheet's clips.
    pub fn clip_set(&self) -> ClipSetId {
        self.clip_set
    }

    /// Every frame, in the file's order.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (&str, FrameId)> {
        self.frames.iter().map(|(name, id)| (name.as_str(), *id))
    }

    /// Every clip, in the file's order and without the prefix.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (&str, ClipId)> {
        self.clips.iter().map(|(name, id)| (name.as_str(), *id))
    }

    fn every_clip(&self) -> impl Iterator<Item = ClipId> {
        self.clips.iter().map(|&(_, id)| id).chain(self.former_clips.iter().copied())
    }
}

fn find<Id: Copy>(kind: &'static str, name: &str, ids: &[(Name, Id)]) -> Result<Id, UnknownName> {
    let found = ids.iter().find(|(known, _)| *known == name).map(|&(_, id)| id);
    found.ok_or_else(|| UnknownName::new(kind, name, ids.iter().map(|(known, _)| known)))
}

impl ImportedSheet {
    /// Adds the pages, frames and slices to `sheets` and the clips to `clips`. Loose images are
    /// [packed](Self::pack) on the way.
    ///
    /// Each clip is registered as `prefix` followed by its name, so that `"hero/"` and `"bat/"`
    /// can both have a `walk`. The prefix may be empty. They also make up a
    /// [clip set](InstalledSheet::clip_set) that is named after the prefix (`hero`), or with none after the file.
    /// It gets a number if that name is taken.
    ///
    /// # Errors
    ///
    /// If an image was not found, a clip's name is taken, no ids are left, or a frame or clip
    /// cannot be used. Nothing changes then.
    pub fn install(
        &self,
        sheets: &mut Sheets,
        clips: &mut Clips,
        prefix: &str,
    ) -> Result<InstalledSheet, LoadError> {
        self.register(sheets, clips, prefix.into(), None).map_err(|error| error.in_file(&self.file))
    }

    /// Adds a font to `sheets`, for labels. One that may be [replaced](Self::reinstall) is
    /// [installed](Self::install) as any sheet is, and [its sheet](tempora_sprite::Sheet::font) has its id.
    ///
    /// # Errors
    ///
    /// If this is not a font, and as for [`install`](Self::install). Nothing changes then.
    pub fn install_font(&self, sheets: &mut Sheets) -> Result<FontId, LoadError> {
        if self.font.is_none() {
            return Err(LoadError::unsupported("this is not a font").in_file(&self.file));
        }
        let installed = self.install(sheets, &mut Clips::new(), "")?;
        Ok(sheets[installed.sheet].font().expect("a font has at least one frame"))
    }

    /// Puts this sheet in the place of an earlier version. Textures and frames keep their ids by
    /// position and clips by name, so whatever is playing shows the new art.
    ///
    /// # Errors
    ///
    /// As for [`install`](Self::install). Nothing changes then.
    pub fn reinstall(
        &self,
        sheets: &mut Sheets,
        clips: &mut Clips,
        installed: &mut InstalledSheet,
    ) -> Result<(), LoadError> {
        let registered = self.register(sheets, clips, installed.prefix.clone(), Some(installed));
        *installed = registered.map_err(|error| error.in_file(&self.file))?;
        Ok(())
    }

    fn insert_clips(
        &self,
        clips: &mut Clips,
        prefix: &str,
        frames: &[FrameId],
    ) -> Result<Vec<ClipId>> {
        let defs = self.clips.iter().enumerate().map(|(index, clip)| {
            self.clip_def(clip, prefix, frames)
                .map_err(|error| error.at(Place::entry("clip", index, &clip.name)))
        });
        clips.insert_all(defs.collect::<Result<Vec<_>>>()?).map_err(LoadError::malformed)
    }

    /// Registers the clips, which have these `ids`, as the set `name`.
    fn insert_clip_set(&self, clips: &mut Clips, name: &str, ids: &[ClipId]) -> ClipSetId {
        clips.insert_clip_set(
            name,
            self.clips.iter().map(|clip| &clip.name).zip(ids.iter().copied()),
        )
    }

    /// Installs this sheet, in place of `old` if there is one.
    fn register(
        &self,
        sheets: &mut Sheets,
        clips: &mut Clips,
        prefix: Name,
        old: Option<&InstalledSheet>,
    ) -> Result<InstalledSheet> {
        let owned: HashSet<_> = old.into_iter().flat_map(InstalledSheet::every_clip).collect();
        let others: HashSet<_> =
            clips.iter().filter(|(id, _)| !owned.contains(id)).map(|(_, c)| c.name()).collect();
        let mut names = self.clips.iter().map(|clip| format!("{prefix}{}", clip.name));
        if let Some(taken) = names.find(|name| others.contains(name.as_str())) {
            let taken = quoted(&taken);
            let message = format_args!("there is already a clip {taken}; give this sheet a prefix");
            return Err(LoadError::new(LoadErrorKind::NameTaken, message));
        }

        // A copy, which shares its pixels, takes the changes until the last check has passed.
        let mut staged = sheets.clone();
        let name = format!("{prefix}{}", path::stem(&self.file));
        let old_set = old.and_then(|old| clips.clip_set(old.clip_set)).map(ClipSet::name);
        let wanted =
            Some(prefix.trim_end_matches('/')).filter(|it| !it.is_empty()).unwrap_or(&name);
        let set_name = old_set.map_or_else(|| unused_set_name(clips, wanted), str::to_owned);
        let earlier = old.map(|old| (old.sheet, old.textures.clone()));
        let (sheet, textures) = self.drawable()?.store(&mut staged, name, earlier)?;
        let frames: Vec<_> = staged[sheet].frames().collect();
        let ids = self.insert_clips(clips, &prefix, &frames)?;
        *sheets = staged;

        let current: HashSet<_> = ids.iter().collect();
        let former_clips =
            old.into_iter().flat_map(InstalledSheet::every_clip).filter(|id| !current.contains(id));
        Ok(InstalledSheet {
            sheet,
            clip_set: self.insert_clip_set(clips, &set_name, &ids),
            prefix,
            textures,
            frames: self.frames.iter().map(|frame| frame.name.clone()).zip(frames).collect(),
            former_clips: former_clips.collect(),
            clips: self.clips.iter().map(|clip| clip.name.clone()).zip(ids).collect(),
        })
    }

    /// This sheet, checked, and packed if it must be.
    fn drawable(&self) -> Result<Cow<'_, Self>> {
        self.check_pages()?;
        let mut sheet = Cow::Borrowed(self);
        // `Sheets` has no mirrored frames, so packing stores those the right way round.
        if self.is_loose() || self.frames.iter().any(|frame| frame.flip.any()) {
            sheet.to_mut().pack()?;
        }
        Ok(sheet)
    }

    /// Adds the textures and frames to `sheets`, reusing the ids of an `earlier` version.
    fn store(
        &self,
        sheets: &mut Sheets,
        name: String,
        earlier: Option<(SheetId, Vec<TextureId>)>,
    ) -> Result<(SheetId, Vec<TextureId>)> {
        let (old, textures) = earlier.unzip();
        let mut textures = textures.unwrap_or_default();
        let texture =
            |page: &ImportedPage| Some(Texture::new(page.image.clone()?).with_filter(page.filter));
        for (index, texture) in self.pages.iter().filter_map(texture).enumerate() {
            match textures.get(index) {
                // Replacing an unchanged texture would make renderers upload it again.
                Some(&id) if sheets.texture(id).is_some_and(|old| looks_alike(old, &texture)) => {}
                Some(&id) => sheets.replace_texture(id, texture).map_err(refused)?,
                None => textures.push(sheets.add_texture(texture).map_err(refused)?),
            }
        }
        let def = match self.intact_grid() {
            Some(grid) => SheetDef::grid(name, [textures[0]], grid),
            None => SheetDef::frames(
                name,
                self.frames.iter().map(|frame| frame.on(textures[frame.page])),
            ),
        };
        let def = def.with_slices(self.slices.iter().flat_map(Slice::defs));
        let def = self.font.iter().cloned().fold(def, SheetDef::with_font);
        let sheet = match old {
            Some(old) => sheets.replace_sheet(old, def).map(|()| old),
            None => sheets.add_sheet(def),
        };
        Ok((sheet.map_err(refused)?, textures))
    }

    /// The grid, if its cells would be drawn just as the frames are.
    fn intact_grid(&self) -> Option<Grid> {
        let (grid, page) = (self.grid?, self.pages.first()?.image.as_ref()?);
        let drawn = |frame: &ImportedFrame| (frame.page, frame.on(TextureId::FONT));
        let cells = ImportedFrame::cells(&grid, page.size()).map(|cell| drawn(&cell));
        cells.eq(self.frames.iter().map(drawn)).then_some(grid)
    }

    fn clip_def(&self, clip: &ImportedClip, prefix: &str, ids: &[FrameId]) -> Result<ClipDef> {
        let frames = clip.frames.iter().map(|&index| {
            let missing = || malformed!("there is no frame {index}");
            let (imported, &id) = self.frames.get(index).zip(ids.get(index)).ok_or_else(missing)?;
            let mut frame = ClipFrame::new(id);
            frame.duration = imported.duration;
            frame.markers = imported.markers.clone();
            Ok(frame)
        });
        let def =
            ClipDef::new(format!("{prefix}{}", clip.name), frames.collect::<Result<Vec<_>>>()?);
        Ok(def.fps(clip.fps).direction(clip.direction).plays(clip.plays))
    }
}

/// Adds the sheet and the clip set `name`, and each clip as `name/clip`, in place of any that have
/// those names. Doing so again and again takes no more memory.
///
/// Unlike [`install`](ImportedSheet::install), this can fail half way. It is for a caller that makes
/// many changes on trial, and keeps those only if all succeed.
///
/// # Errors
///
/// If an image was not found, no ids are left, or a frame or clip cannot be used.
pub fn install_as(
    imported: &ImportedSheet,
    sheets: &mut Sheets,
    clips: &mut Clips,
    name: &str,
) -> Result<SheetId, LoadError> {
    let earlier = sheets.id(name).ok().map(|id| {
        let pages = sheets[id].frames().filter_map(|frame| Some(sheets.frame(frame)?.texture));
        (id, Vec::from_iter(pages.collect::<BTreeSet<_>>()))
    });
    let installed = imported.drawable().and_then(|drawable| {
        let (sheet, _) = without_unused_pages(drawable).store(sheets, name.into(), earlier)?;
        let frames: Vec<_> = sheets[sheet].frames().collect();
        let ids = imported.insert_clips(clips, &format!("{name}/"), &frames)?;
        imported.insert_clip_set(clips, name, &ids);
        Ok(sheet)
    });
    installed.map_err(|error| error.in_file(&imported.file))
}

/// `name`, or else `name 2` and so on: files in different folders can have one name.
fn unused_set_name(clips: &Clips, name: &str) -> String {
    let (mut unused, mut number) = (name.to_owned(), 1);
    while clips.clip_set_id(&unused).is_ok() {
        number += 1;
        unused = format!("{name} {number}");
    }
    unused
}

fn refused(error: SheetError) -> LoadError {
    match error {
        SheetError::Full { .. } => LoadError::new(LoadErrorKind::Limit, error),
        _ => LoadError::malformed(error),
    }
}

fn looks_alike(a: &Texture, b: &Texture) -> bool {
    (a.filter(), a.image()) == (b.filter(), b.image())
}

/// Drops the pages that no frame is on. The next version finds its textures through the frames, so
/// it would never replace those.
fn without_unused_pages(mut sheet: Cow<'_, ImportedSheet>) -> Cow<'_, ImportedSheet> {
    let used = Vec::from_iter(sheet.frames.iter().map(|frame| frame.page).collect::<BTreeSet<_>>());
    if used.len() < sheet.pages.len() {
        let sheet = sheet.to_mut();
        sheet.pages = used.iter().map(|&page| sheet.pages[page].clone()).collect();
        for frame in &mut sheet.frames {
            frame.page = used.partition_point(|&page| page < frame.page);
        }
    }
    sheet
}

impl ImportedFrame {
    fn on(&self, texture: TextureId) -> Frame {
        let frame = Frame::new(texture, self.rect)
            .with_rotation(self.rotation)
            .with_trim(self.trim_offset, self.source_size)
            .with_pivot(self.pivot.unwrap_or(Vec2::splat(0.5)))
            .with_density(self.density);
        if self.name.is_empty() { frame } else { frame.with_name(&self.name) }
    }
}
