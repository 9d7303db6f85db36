//! Imports an `.esanim` as a sheet of one clip.

use glam::UVec2;
use tempora_core::{Plays, secs};
use tempora_sprite::{Grid, PixelRect};

use super::model::{CellSheet, EsClip, EsFrame};
use super::textures::TexturePages;
use crate::error::{LoadError, Result, malformed, quoted};
use crate::files::path;
use crate::import::builder::SheetBuilder;
use crate::import::json::{Count, Json, Number};
use crate::import::numbers;
use crate::{Format, ImportedClip, ImportedFrame, Place, text};

pub(in crate::import) fn read(builder: &mut SheetBuilder<'_>, json: &Json<'_>) -> Result<Format> {
    let source: EsClip = json.parse()?;
    let count = source.frames.len();
    builder.expect_frames(count)?;
    let mut clip = ImportedClip::new(text::name(&path::stem(&builder.file)), 0..count);
    if let Some(Number(fps)) = source.fps {
        if !(0.001..=1e6).contains(&fps) {
            let expected = "a rate from 0.001 to 1000000";
            return Err(numbers::unexpected("fps", &format!("{fps:?}"), expected));
        }
        clip.fps = fps;
    }
    if source.loops.is_some_and(|loops| !loops.0) {
        clip.plays = Plays::ONCE;
    }

    let mut textures = TexturePages::default();
    for (index, entry) in source.frames.iter().enumerate() {
        add_frame(builder, &mut textures, &source, entry)
            .map_err(|error| error.at(Place::entry("frame", index, "")))?;
    }
    for event in source.events.iter().flatten() {
        let (Count(frame), name) = (event.frame, event.marker());
        if name.is_empty() {
            builder.warn(format_args!("an event on frame {frame} has no name, so it was left out"));
        } else if (frame as usize) < count {
            builder.add_markers(frame as usize, &[name])?;
        } else {
            let name = quoted(&name);
            builder.warn(format_args!(
                "the event {name} is on frame {frame} of {count}, so it was left out"
            ));
        }
    }
    builder.add_clip(clip)?;
    Ok(Format::Esanim)
}

fn add_frame(
    builder: &mut SheetBuilder<'_>,
    textures: &mut TexturePages,
    source: &EsClip,
    entry: &EsFrame,
) -> Result<()> {
    let mut frame = match (entry.cell, &source.sheet, &entry.texture) {
        (Some(Count(cell)), Some(sheet), _) => {
            let page = textures.page(builder, &sheet.texture.0)?;
            let rect = cell_rect(sheet, cell, page_size(builder, page))?;
            ImportedFrame::new(format!("cell {cell}"), page, rect)
        }
        (.., Some(texture)) => {
            let page = textures.page(builder, &texture.0)?;
            let rect = match entry.atlas_frame {
                Some(part) => numbers::rect(part.numbers())?,
                None => PixelRect::of_size(page_size(builder, page).unwrap_or_default()),
            };
            ImportedFrame::new(text::name(&texture.0), page, rect)
        }
        (Some(_), ..) => {
            return Err(LoadError::malformed("it has a `cell`, but the clip has no `sheet`"));
        }
        _ => return Err(LoadError::malformed("it has neither a `texture` nor a `cell`")),
    };
    // The engine's y points up.
    let pivot = entry.pivot.or(source.pivot);
    frame.pivot = pivot.map(|at| numbers::pivot(at.x.0, 1.0 - at.y.0)).transpose()?;
    frame.duration = entry.duration.map(|seconds| secs(seconds.0));
    builder.add_frame(frame).map(drop)
}

fn page_size(builder: &SheetBuilder<'_>, page: usize) -> Option<UVec2> {
    builder.sheet.pages[page].image.as_ref().map(|image| image.size())
}

/// Empty if neither the file nor the image says how many columns there are.
fn cell_rect(sheet: &CellSheet, cell: u32, image_size: Option<UVec2>) -> Result<PixelRect> {
    let size = match (sheet.page_width, sheet.page_height, image_size) {
        (Some(width), Some(height), _) => numbers::size(width.0, height.0)?,
        (.., Some(size)) => size,
        _ => return Ok(PixelRect::default()),
    };
    let grid = Grid::new(sheet.cell_width.0, sheet.cell_height.0)
        .with_margin(sheet.margin.unwrap_or_default().0)
        .with_spacing(sheet.spacing.unwrap_or_default().0);
    let count = grid.count(size);
    let row = cell.checked_div(count.x);
    row.and_then(|row| grid.cell_rect(size, cell % count.x, row)).ok_or_else(|| {
        let (columns, rows) = (count.x, count.y);
        malformed!("cell {cell} is outside the sheet's {columns} × {rows} cells")
    })
}
