//! Sheets that a RON document spells out, or takes from another file.

use std::collections::HashMap;

use glam::{BVec2, Vec2};
use tempora_core::{Name, UnknownName};
use tempora_sprite::{Grid, PixelRect};

use super::builder::{SheetBuilder, too_many_clip_entries};
use super::{by_content, images, numbers, truetype};
use crate::document::frames::FrameRange;
use crate::document::{SheetClipDoc, SheetDoc, SheetFrameDoc, SliceDoc};
use crate::error::{LoadError, Result, malformed};
use crate::ron::FieldPath;
use crate::{
    FontOptions, Format, ImportedClip, ImportedFrame, ImportedSheet, Slice, SliceKey, SliceRect,
    limits, ron, text,
};

/// Where a sheet is written.
#[derive(Clone, Copy)]
pub(super) struct SheetLocation<'a> {
    pub(super) text: Option<&'a str>,
    /// Its place among the document's sheets.
    pub(super) index: usize,
}

impl SheetLocation<'_> {
    /// Places an error at one of the sheet's fields, and at an item of that if it is a list.
    fn locate(self, field: &'static str, item: Option<usize>) -> impl Fn(LoadError) -> LoadError {
        move |error| {
            let path = item.into_iter().fold(FieldPath::default(), FieldPath::in_item);
            error.at(path.in_field(field).in_item(self.index).in_field("sheets").place(self.text))
        }
    }
}

/// Reads a document as a sheet, which must be its only one.
pub(super) fn read_only_sheet(builder: &mut SheetBuilder<'_>, text: &str) -> Result<Format> {
    let text = text::composed(text);
    match &ron::read(&text)?.sheets.0[..] {
        [(_, sheet)] => {
            let file = builder.file.clone();
            builder.opening(&file, |builder| {
                read(builder, sheet, SheetLocation { text: Some(&text), index: 0 })
            })
        }
        sheets => Err(LoadError::unsupported(format_args!(
            "a RON file can be used as a sheet only if it has just one, and this has {}",
            sheets.len()
        ))),
    }
}

pub(super) fn read(
    builder: &mut SheetBuilder<'_>,
    doc: &SheetDoc,
    location: SheetLocation<'_>,
) -> Result<Format> {
    if doc.font.is_some() && (doc.file.is_none() || doc.grid.is_some()) {
        let message = "only a sheet whose `file` is a TrueType or OpenType font has this";
        return Err(location.locate("font", None)(LoadError::malformed(message)));
    }
    let font = doc.font.as_ref().map(|font| FontOptions::of(font).checked()).transpose();
    let font = font.map_err(location.locate("font", None))?;
    let is_spelt_out = !(doc.pages.is_empty() && doc.frames.is_empty());
    let format = match &doc.file {
        Some(file) if !is_spelt_out => {
            import(builder, file, doc, font.as_ref()).map_err(location.locate("file", None))?
        }
        None if !doc.frames.is_empty() && doc.grid.is_none() => spell_out(builder, doc, location)?,
        _ => {
            let message =
                "a sheet has either a `file`, perhaps with a `grid`, or `pages` and `frames`";
            return Err(location.locate("file", None)(LoadError::malformed(message)));
        }
    };
    if let Some(pivot) = doc.pivot {
        checked_pivot(pivot).map_err(location.locate("pivot", None))?;
        for frame in &mut builder.sheet.frames {
            frame.pivot = frame.pivot.filter(|_| is_spelt_out).or(Some(pivot));
        }
        builder.sheet.grid = builder.sheet.grid.map(|grid| grid.with_pivot(pivot));
    }
    if let Some(filter) = doc.filter {
        builder.sheet.pages.iter_mut().for_each(|page| page.filter = filter);
    }
    add_clips(builder, doc, location)?;
    builder.add_each(&doc.slices, |builder, index, slice| {
        add_slice(builder, slice).map_err(location.locate("slices", Some(index)))
    })?;
    if let Some(slice) = &doc.pivot_slice {
        take_pivots(&mut builder.sheet, slice).map_err(location.locate("pivot_slice", None))?;
    }
    if doc.pack {
        builder.sheet.pack()?;
    }
    Ok(format)
}

fn import(
    builder: &mut SheetBuilder<'_>,
    written: &str,
    doc: &SheetDoc,
    font: Option<&FontOptions>,
) -> Result<Format> {
    let wanted = builder.beside(written);
    let (file, bytes) = match builder.files.find(&wanted)? {
        Some((file, bytes)) => (file, Some(bytes)),
        None if doc.grid.is_none() && font.is_none() && builder.files.enter(&wanted) => {
            (wanted, None)
        }
        None => return Err(builder.not_found(written)),
    };
    builder.refuse_cycle(&file)?;
    builder.sheet.file = file.clone();
    builder.within(&file, |builder| match (bytes, &doc.grid) {
        (Some(bytes), Some(cells)) => {
            let mut grid = Grid::new(cells.cell.x, cells.cell.y);
            grid.margin = cells.margin;
            grid.spacing = cells.spacing;
            images::cut(builder, &bytes, grid)
        }
        (Some(bytes), None) => match font {
            Some(options) => truetype::read(builder, &bytes, options),
            None => by_content(builder, &bytes),
        },
        (None, _) => images::read_folder(builder),
    })
}

fn spell_out(
    builder: &mut SheetBuilder<'_>,
    doc: &SheetDoc,
    location: SheetLocation<'_>,
) -> Result<Format> {
    builder.add_each(&doc.pages, |builder, index, page| {
        let found = builder.find_image(vec![builder.beside(&page.image)]);
        let found = found.and_then(|found| found.ok_or_else(|| builder.not_found(&page.image)));
        let found = found.map_err(location.locate("pages", Some(index)))?;
        builder.add_page(&page.image, Some(found), page.filter);
        Ok(())
    })?;
    builder.add_each(&doc.frames, |builder, index, frame| {
        add_frame(builder, frame).map_err(location.locate("frames", Some(index)))
    })?;
    Ok(Format::Ron)
}

fn add_frame(builder: &mut SheetBuilder<'_>, doc: &SheetFrameDoc) -> Result<()> {
    let page = builder.sheet.pages.get(doc.page).and_then(|page| page.image.as_ref());
    let page = page.ok_or_else(|| malformed!("there is no page {}", doc.page))?;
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
    let index = builder.add_frame(frame)?;
    builder.add_markers(index, &doc.markers)
}

fn take_pivots(sheet: &mut ImportedSheet, slice: &str) -> Result<()> {
    sheet.set_pivots_from(slice).map_err(LoadError::malformed)?;
    sheet
        .frames
        .iter()
        .filter_map(|frame| frame.pivot)
        .try_for_each(|it| checked_pivot(it).map(drop))
}

fn checked_pivot(pivot: Vec2) -> Result<Vec2> {
    numbers::pivot(pivot.x.into(), pivot.y.into()).map(|_| pivot)
}

fn add_clips(
    builder: &mut SheetBuilder<'_>,
    doc: &SheetDoc,
    location: SheetLocation<'_>,
) -> Result<()> {
    if doc.clips.0.is_empty() {
        return Ok(());
    }
    let own: HashMap<_, _> = doc.clips.iter().collect();
    builder.sheet.clips.retain(|clip| !own.contains_key(&clip.name));
    // Backwards, so that the first frame with a name keeps it.
    let frames = builder.sheet.frames.iter().enumerate().rev();
    let by_name = frames.map(|(index, frame)| (frame.name.clone(), index)).collect();
    builder.add_each(doc.clips.iter(), |builder, index, (name, clip)| {
        let clip = clip_of(name, clip, &by_name, &builder.sheet);
        clip.and_then(|clip| builder.add_clip(clip)).map_err(location.locate("clips", Some(index)))
    })
}

fn clip_of(
    name: &Name,
    doc: &SheetClipDoc,
    by_name: &HashMap<Name, usize>,
    sheet: &ImportedSheet,
) -> Result<ImportedClip> {
    let mut frames = Vec::new();
    for frame in &doc.frames {
        match (FrameRange::split(frame), by_name.get(frame)) {
            (Some(("", range)), _) => frames.extend(range.indices(sheet.frames.len())?),
            (_, Some(&index)) => frames.push(index),
            _ if sheet.clips.iter().any(|clip| clip.name == *frame) => {
                return Err(malformed!("{frame:?} is a clip, not a frame: list its frames"));
            }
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

fn add_slice(builder: &mut SheetBuilder<'_>, doc: &SliceDoc) -> Result<()> {
    // A key just past the end hides a slice of the last frame.
    if let Some(key) = doc.keys.iter().find(|key| key.frame > builder.sheet.frames.len()) {
        return Err(malformed!("there is no frame {}", key.frame));
    }
    let keys = doc.keys.iter().map(|key| SliceKey {
        frame: key.frame,
        bounds: SliceRect::from_tuple(key.bounds),
        center: key.center.map(SliceRect::from_tuple),
        pivot: key.pivot,
    });
    builder.sheet.slices.push(Slice { data: doc.data.clone(), ..Slice::new(&doc.name, keys) });
    Ok(())
}
