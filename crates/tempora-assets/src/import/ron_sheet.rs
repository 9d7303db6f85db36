//! Sheets that a RON document spells out, or takes from another file.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{BVec2, IVec2, UVec2, Vec2};
use tempora_core::{Name, UnknownName};
use tempora_sprite::{Grid, PixelRect};

use super::draft::{Draft, too_many_clip_entries};
use super::{by_content, images, numbers};
use crate::document::{FrameRange, SheetClipDoc, SheetDoc, SheetFrameDoc, SliceDoc};
use crate::error::{LoadError, LoadErrorKind, Result, quoted};
use crate::files::path;
use crate::{
    FieldPath, Format, ImportedClip, ImportedFrame, Slice, SliceKey, SliceRect, limits, ron, text,
};

/// Where a sheet is written.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) text: Option<&'a str>,
    /// Its place among the document's sheets.
    pub(super) index: usize,
}

impl Site<'_> {
    /// Places an error at one of the sheet's fields, and at an item of that if it is a list.
    fn blame(self, field: &'static str, item: Option<usize>) -> impl Fn(LoadError) -> LoadError {
        move |error| {
            let path = item.into_iter().fold(FieldPath::default(), FieldPath::in_item);
            error.at(path.in_field(field).in_item(self.index).in_field("sheets").place(self.text))
        }
    }
}

/// Reads a document as a sheet, which must be its only one.
pub(super) fn read_only_sheet(draft: &mut Draft<'_>, text: &str) -> Result<Format> {
    let text = text::composed(text);
    match &ron::read(&text)?.sheets.0[..] {
        [(_, sheet)] => {
            let file = draft.file.clone();
            draft.opening(&file, |draft| read(draft, sheet, Site { text: Some(&text), index: 0 }))
        }
        sheets => Err(LoadError::unsupported(format_args!(
            "a RON file can be used as a sheet only if it has just one, and this has {}",
            sheets.len()
        ))),
    }
}

pub(super) fn read(draft: &mut Draft<'_>, doc: &SheetDoc, site: Site<'_>) -> Result<Format> {
    let is_spelt_out = !(doc.pages.is_empty() && doc.frames.is_empty());
    let format = match &doc.file {
        Some(file) if !is_spelt_out => {
            import(draft, file, doc).map_err(site.blame("file", None))?
        }
        None if !doc.frames.is_empty() && doc.grid.is_none() => spell_out(draft, doc, site)?,
        _ => {
            let message =
                "a sheet has either a `file`, perhaps with a `grid`, or `pages` and `frames`";
            return Err(site.blame("file", None)(LoadError::malformed(message)));
        }
    };
    if let Some(pivot) = doc.pivot {
        checked_pivot(pivot).map_err(site.blame("pivot", None))?;
        for frame in &mut draft.sheet.frames {
            frame.pivot = frame.pivot.filter(|_| is_spelt_out).or(Some(pivot));
        }
        draft.sheet.grid = draft.sheet.grid.map(|grid| grid.with_pivot(pivot));
    }
    if let Some(filter) = doc.filter {
        draft.sheet.pages.iter_mut().for_each(|page| page.filter = filter);
    }
    add_clips(draft, doc, site)?;
    for (index, slice) in doc.slices.iter().enumerate() {
        add_slice(draft, slice).map_err(site.blame("slices", Some(index)))?;
    }
    if doc.pack {
        draft.sheet.pack()?;
    }
    Ok(format)
}

fn import(draft: &mut Draft<'_>, written: &str, doc: &SheetDoc) -> Result<Format> {
    let wanted = draft.beside(written);
    let (file, bytes) = match draft.files.find(&wanted)? {
        Some((file, bytes)) => (file, Some(bytes)),
        None if doc.grid.is_none() && draft.files.enter(&wanted) => (wanted, None),
        None => return Err(draft.not_found(written)),
    };
    draft.refuse_cycle(&file)?;
    draft.sheet.file = file.clone();
    draft.within(&file, |draft| match (bytes, &doc.grid) {
        (Some(bytes), Some(cells)) => {
            let mut grid = Grid::new(cells.cell.x, cells.cell.y);
            (grid.margin, grid.spacing) = (cells.margin, cells.spacing);
            images::cut(draft, &bytes, grid)
        }
        (Some(bytes), None) => by_content(draft, &bytes),
        (None, _) => images::read_folder(draft),
    })
}

fn spell_out(draft: &mut Draft<'_>, doc: &SheetDoc, site: Site<'_>) -> Result<Format> {
    for (index, page) in doc.pages.iter().enumerate() {
        let found = draft.find_image(vec![draft.beside(&page.image)]);
        let found = found.and_then(|found| found.ok_or_else(|| draft.not_found(&page.image)));
        let found = found.map_err(site.blame("pages", Some(index)))?;
        draft.add_page(&page.image, Some(found), page.filter);
    }
    for (index, frame) in doc.frames.iter().enumerate() {
        add_frame(draft, frame).map_err(site.blame("frames", Some(index)))?;
    }
    Ok(Format::Ron)
}

fn add_frame(draft: &mut Draft<'_>, doc: &SheetFrameDoc) -> Result<()> {
    let page = draft.sheet.pages.get(doc.page).and_then(|page| page.image.as_ref());
    let page =
        page.ok_or_else(|| LoadError::malformed(format_args!("there is no page {}", doc.page)))?;
    let rect = doc.rect.map_or(PixelRect::of_size(page.size()), |[x, y, width, height]| {
        PixelRect::new(x, y, width, height)
    });
    let mut frame = ImportedFrame {
        rotation: doc.rotation,
        flip: BVec2::new(doc.flip_x, doc.flip_y),
        trim_offset: doc.trim_offset,
        pivot: doc.pivot.map(checked_pivot).transpose()?,
        density: doc.density,
        duration: doc.duration,
        ..ImportedFrame::new(doc.name.clone().unwrap_or_default(), doc.page, rect)
    };
    frame.source_size = doc.source_size.unwrap_or(frame.trimmed_size());
    let reach =
        frame.source_size.max(rect.size()).max(doc.trim_offset.as_i64vec2().abs().as_uvec2());
    if reach.max_element() > limits::SIDE {
        return Err(LoadError::over_limit("a side or trim of this frame", limits::SIDE));
    }
    if !(doc.density.is_finite() && doc.density > 0.0) {
        return Err(LoadError::malformed("its density must be above 0"));
    }
    let index = draft.add_frame(frame)?;
    draft.add_markers(index, &doc.markers)
}

fn checked_pivot(pivot: Vec2) -> Result<Vec2> {
    numbers::pivot(pivot.x.into(), pivot.y.into()).map(|_| pivot)
}

fn add_clips(draft: &mut Draft<'_>, doc: &SheetDoc, site: Site<'_>) -> Result<()> {
    if doc.clips.0.is_empty() {
        return Ok(());
    }
    let own: HashMap<_, _> = doc.clips.iter().collect();
    draft.sheet.clips.retain(|clip| !own.contains_key(&clip.name));
    // Backwards, so that the first frame with a name keeps it.
    let frames = draft.sheet.frames.iter().enumerate().rev();
    let by_name = frames.map(|(index, frame)| (frame.name.clone(), index)).collect();
    doc.clips.iter().enumerate().try_for_each(|(index, (name, clip))| {
        let clip = clip_of(name, clip, &by_name, draft.sheet.frames.len());
        clip.and_then(|clip| draft.add_clip(clip)).map_err(site.blame("clips", Some(index)))
    })
}

fn clip_of(
    name: &Name,
    doc: &SheetClipDoc,
    by_name: &HashMap<Name, usize>,
    count: usize,
) -> Result<ImportedClip> {
    let mut frames = Vec::new();
    for frame in &doc.frames {
        match (FrameRange::split(frame), by_name.get(frame)) {
            (Some(("", range)), _) => frames.extend(range.indices(count)?),
            (_, Some(&index)) => frames.push(index),
            _ => {
                return Err(LoadError::malformed(UnknownName::new("frame", frame, by_name.keys())));
            }
        }
        if frames.len() > limits::CLIP_ENTRIES {
            return Err(too_many_clip_entries());
        }
    }
    if frames.is_empty() {
        return Err(LoadError::malformed("a clip needs at least one frame"));
    }
    let (fps, direction, plays, data) = (doc.fps, doc.direction, doc.plays.0, doc.data.clone());
    Ok(ImportedClip { name: name.clone(), frames, fps, direction, plays, data })
}

fn add_slice(draft: &mut Draft<'_>, doc: &SliceDoc) -> Result<()> {
    let rect = |(x, y, width, height)| SliceRect {
        position: IVec2::new(x, y),
        size: UVec2::new(width, height),
    };
    // A key just past the end hides a slice of the last frame.
    if let Some(key) = doc.keys.iter().find(|key| key.frame > draft.sheet.frames.len()) {
        return Err(LoadError::malformed(format_args!("there is no frame {}", key.frame)));
    }
    let keys = doc.keys.iter().map(|key| SliceKey {
        frame: key.frame,
        bounds: rect(key.bounds),
        center: key.center.map(rect),
        pivot: key.pivot,
    });
    draft.sheet.slices.push(Slice::new(doc.name.clone(), doc.data.clone(), keys.collect()));
    Ok(())
}

/// The paths that documents give.
impl Draft<'_> {
    pub(super) fn beside(&self, written: &str) -> PathBuf {
        path::folder(&self.file).join(path::written(written))
    }

    pub(super) fn not_found(&mut self, written: &str) -> LoadError {
        let wanted = self.beside(written);
        let siblings = self.files.list(path::folder(&wanted)).unwrap_or_default();
        let names = siblings.iter().map(|sibling| path::file_name(sibling));
        let hint = match UnknownName::new("file", &path::file_name(&wanted), names).nearest() {
            Some(nearest) if nearest != path::file_name(&wanted) => {
                format!("; did you mean {nearest:?}?")
            }
            _ => String::new(),
        };
        let message =
            format_args!("{} was not found, or cannot be used here{hint}", quoted(written));
        LoadError::new(LoadErrorKind::NotFound, message)
    }
}
