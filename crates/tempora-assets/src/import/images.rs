//! Plain images: one by itself, one cut into a grid, or many that are each a frame or a clip.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempora_core::internal::ColdSort;
use tempora_core::{Time, ms};
use tempora_sprite::{Filter, Grid, Image, PixelRect};

use super::builder::{DEFAULT_CLIP, SheetBuilder};
use super::numbered::Numbering;
use super::{numbered, numbers};
use crate::decode::{self, Pictures};
use crate::error::{LoadError, Result, malformed, quoted};
use crate::files::path;
use crate::sheet::{Packer, rows};
use crate::{Format, ImportedClip, ImportedFrame, limits, text};

/// How long browsers show a picture that has no delay.
const DELAY_FOR_NONE: Time = ms(100);

pub(super) fn read_one(builder: &mut SheetBuilder<'_>, bytes: &[u8]) -> Result<Format> {
    let file = builder.file.clone();
    add_whole(builder, &path::file_name(&file), &file, bytes)?;
    Ok(if builder.sheet.clips.is_empty() { Format::Images } else { Format::Animation })
}

/// Frames are named by their path within the folder, so `walk/1.png` is in the clip `walk`.
pub(super) fn read_folder(builder: &mut SheetBuilder<'_>) -> Result<Format> {
    let folder = builder.file.clone();
    let mut files = builder.files.walk(&folder, limits::NESTING, decode::EXTENSIONS)?;
    // Beside PNGs, the others are previews and references.
    let is_png = |file: &PathBuf| path::has_extension(file, &["png"]);
    if files.iter().any(is_png) {
        files.retain(is_png);
    }
    if files.is_empty() {
        return Err(LoadError::unsupported("there are no images in this folder"));
    }
    let name = |file: &Path| {
        let parts = file.strip_prefix(&folder).unwrap_or(file).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let mut subfolders: Vec<_> = files.iter().map(|file| path::folder(file)).collect();
    subfolders.dedup();
    for subfolder in subfolders {
        builder.files.enter(subfolder);
    }
    let mut named: Vec<_> = files.into_iter().map(|file| (name(&file), file)).collect();
    named.cold_sort_by(|(a, _), (b, _)| (numbered::split(a), a).cmp(&(numbered::split(b), b)));
    read_files(builder, named.into_iter())
}

pub(super) fn read_files(
    builder: &mut SheetBuilder<'_>,
    named: impl ExactSizeIterator<Item = (String, PathBuf)>,
) -> Result<Format> {
    builder.expect_frames(named.len())?;
    for (name, file) in named {
        let bytes = builder.files.read(&file)?;
        add_whole(builder, &name, &file, &bytes)?;
    }
    // The animations have made clips, so the builder will not look for any among the stills.
    if !builder.sheet.clips.is_empty() {
        for mut sequence in numbered::sequences(&builder.sheet.frames, Numbering::Plain) {
            sequence.frames.retain(|&(_, frame)| builder.sheet.frames[frame].duration.is_none());
            if sequence.frames.len() > 1 {
                builder.add_clip(ImportedClip::new(sequence.name.clone(), sequence.indices()))?;
            }
        }
    }
    Ok(Format::Images)
}

pub(super) fn read_grid(builder: &mut SheetBuilder<'_>, grid: Grid) -> Result<Format> {
    let bytes = builder.files.read(&builder.file)?;
    cut(builder, &bytes, grid)
}

pub(super) fn cut(builder: &mut SheetBuilder<'_>, bytes: &[u8], grid: Grid) -> Result<Format> {
    let file = builder.file.clone();
    let image = builder.images.decode(&file, bytes)?;
    let (size, count) = (image.size(), grid.count(image.size()));
    if count.min_element() == 0 {
        return Err(malformed!(
            "no cell of {} × {} fits in this image of {} × {}",
            grid.cell.x,
            grid.cell.y,
            size.x,
            size.y
        ));
    }
    let (columns, cells) = (count.x as usize, count.element_product() as usize);
    builder.expect_frames(cells)?;
    numbers::pivot(grid.pivot.x.into(), grid.pivot.y.into())?;
    builder.add_page(&path::file_name(&file), Some((file.clone(), image.clone())), Filter::Nearest);
    builder.sheet.frames = ImportedFrame::cells(&grid, size).collect();
    builder.sheet.grid = Some(grid);
    warn_of_cut_pictures(builder, &image, &grid);

    let is_drawn =
        |frame: &ImportedFrame| rows(&image, frame.rect).flatten().any(|pixel| pixel[3] > 0);
    let drawn: Vec<_> = builder.sheet.frames.iter().map(is_drawn).collect();
    let mut add_clip =
        |name: String, cells: Range<usize>| match cells.clone().rfind(|&cell| drawn[cell]) {
            Some(last) => builder.add_clip(ImportedClip::new(name, cells.start..=last)),
            None => Ok(()),
        };
    add_clip(DEFAULT_CLIP.into(), 0..cells)?;
    if count.min_element() > 1 {
        for row in 0..count.y as usize {
            add_clip(format!("row_{row}"), row * columns..(row + 1) * columns)?;
        }
    }
    Ok(Format::Grid)
}

/// Warns if the strip that is too narrow for another column or row has something drawn in it.
fn warn_of_cut_pictures(builder: &mut SheetBuilder<'_>, image: &Image, grid: &Grid) {
    let (size, count) = (image.size(), grid.count(image.size()));
    let Some(last) = grid.cell_rect(size, count.x - 1, count.y - 1) else { return };
    let end = last.position() + last.size();
    let left_over = size - end;
    // Art with no transparency has a backdrop, of the colour in its corner.
    let corner = image.pixels()[0];
    let has_backdrop = image.pixels().iter().any(|&pixel| pixel != corner);
    let is_drawn = |&pixel: &[u8; 4]| pixel[3] > 0 && !(has_backdrop && pixel == corner);
    let strips = [
        (0, "on the right", PixelRect::new(end.x, 0, left_over.x, size.y)),
        (1, "at the bottom", PixelRect::new(0, end.y, size.x, left_over.y)),
    ];
    for (axis, side, strip) in strips {
        let is_border = left_over[axis] <= grid.margin.max(grid.spacing)[axis];
        if !is_border && rows(image, strip).flatten().any(is_drawn) {
            builder.warn(format_args!(
                "cells of {} × {} cut off pictures in the last {} px {side} of this image of {} × {}; \
                 check the cell size, margin and spacing",
                grid.cell.x, grid.cell.y, left_over[axis], size.x, size.y
            ));
        }
    }
}

/// Adds an image as a frame or, if it is animated, as frames and a clip.
fn add_whole(builder: &mut SheetBuilder<'_>, name: &str, file: &Path, bytes: &[u8]) -> Result<()> {
    let mut all = builder.images.decode_all(file, bytes)?;
    if all.pictures.len() > 1 {
        return add_animation(builder, name, all);
    }
    let image = Arc::new(all.pictures.remove(0).0);
    let whole = PixelRect::of_size(image.size());
    let page = builder.add_page(name, Some((file.to_owned(), image)), Filter::Nearest);
    builder.add_frame(ImportedFrame::new(text::name(name), page, whole)).map(drop)
}

/// Every frame has the file's name, so that the name means the first picture, as for a still.
fn add_animation(builder: &mut SheetBuilder<'_>, name: &str, all: Pictures) -> Result<()> {
    builder.expect_frames(all.pictures.len())?;
    if all.pictures.iter().any(|&(_, delay)| delay == Time::ZERO) {
        let name = quoted(name);
        builder.warn(format_args!("{name} has frames with no delay, which last {DELAY_FOR_NONE}"));
    }
    let (name, first) = (text::name(name), builder.sheet.frames.len());
    let (mut packer, mut kept) = (Packer::default(), Vec::new());
    for (picture, delay) in all.pictures {
        kept.push(packer.add(&picture));
        builder.sheet.frames.push(ImportedFrame {
            source_size: picture.size(),
            duration: Some(if delay == Time::ZERO { DELAY_FOR_NONE } else { delay }),
            ..ImportedFrame::new(&name, 0, PixelRect::default())
        });
    }
    let frames = &mut builder.sheet.frames[first..];
    let pages = packer.finish(frames, &kept, Filter::Nearest)?;
    frames.iter_mut().for_each(|frame| frame.page += builder.sheet.pages.len());
    builder.sheet.pages.extend(pages);
    let clip = ImportedClip::new(numbered::without_extension(&name), first..first + kept.len());
    builder.add_clip(ImportedClip { plays: all.plays, ..clip })
}
