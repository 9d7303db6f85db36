//! Plain images: one by itself, one cut into a grid, or many that are each a frame.

use std::ops::Range;
use std::path::{Path, PathBuf};

use tempora_sprite::{Filter, Grid, PixelRect};

use super::builder::{DEFAULT_CLIP, SheetBuilder};
use super::{numbered, numbers};
use crate::error::{LoadError, Result, malformed};
use crate::files::path;
use crate::sheet::rows;
use crate::{Format, ImportedClip, ImportedFrame, limits, text};

pub(super) fn read_one(builder: &mut SheetBuilder<'_>, bytes: &[u8]) -> Result<Format> {
    let file = builder.file.clone();
    add_whole(builder, &path::file_name(&file), &file, bytes)?;
    Ok(Format::Images)
}

/// Frames are named by their path within the folder, so `walk/1.png` is in the clip `walk`.
pub(super) fn read_folder(builder: &mut SheetBuilder<'_>) -> Result<Format> {
    let folder = builder.file.clone();
    let files = builder.files.walk(&folder, limits::NESTING, "png")?;
    if files.is_empty() {
        return Err(LoadError::unsupported("there are no PNG files in this folder"));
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
    named.sort_by(|(a, _), (b, _)| (numbered::split(a), a).cmp(&(numbered::split(b), b)));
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

fn add_whole(builder: &mut SheetBuilder<'_>, name: &str, file: &Path, bytes: &[u8]) -> Result<()> {
    let image = builder.images.decode(file, bytes)?;
    let whole = PixelRect::of_size(image.size());
    let page = builder.add_page(name, Some((file.to_owned(), image)), Filter::Nearest);
    builder.add_frame(ImportedFrame::new(text::name(name), page, whole)).map(drop)
}
