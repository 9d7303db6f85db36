//! ESEngine's `.esanim`: one clip, whose frames are whole textures, parts of them or grid cells.

mod textures;

use glam::UVec2;
use serde::Deserialize;
use tempora_core::{Plays, secs};
use tempora_sprite::{Grid, PixelRect};

use self::textures::Textures;
use super::draft::Draft;
use super::json::{Count, Flag, Json, Label, Number, Point, Rect};
use super::numbers;
use crate::error::{LoadError, Result, quoted};
use crate::files::path;
use crate::{Format, ImportedClip, ImportedFrame, Place, text};

#[derive(Deserialize)]
#[serde(expecting = "an animation clip")]
struct Document {
    fps: Option<Number>,
    #[serde(rename = "loop")]
    loops: Option<Flag>,
    sheet: Option<Sheet>,
    pivot: Option<Point>,
    frames: Vec<Frame>,
    events: Option<Vec<Event>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a sheet")]
struct Sheet {
    texture: Label,
    cell_width: Count,
    cell_height: Count,
    margin: Option<Count>,
    spacing: Option<Count>,
    page_width: Option<Number>,
    page_height: Option<Number>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Frame {
    texture: Option<Label>,
    cell: Option<Count>,
    atlas_frame: Option<Rect>,
    /// In seconds.
    duration: Option<Number>,
    pivot: Option<Point>,
}

#[derive(Deserialize)]
#[serde(expecting = "an event")]
struct Event {
    frame: Count,
    name: Option<Label>,
}

pub(super) fn read(draft: &mut Draft<'_>, json: &Json<'_>) -> Result<Format> {
    let document: Document = json.parse()?;
    let count = document.frames.len();
    draft.expect_frames(count)?;
    let mut clip = ImportedClip::new(text::name(&path::stem(&draft.file)), 0..count);
    if let Some(Number(fps)) = document.fps {
        if !(0.001..=1e6).contains(&fps) {
            return Err(numbers::unexpected(
                "fps",
                &format!("{fps:?}"),
                "a rate from 0.001 to 1000000",
            ));
        }
        clip.fps = fps;
    }
    if document.loops.is_some_and(|loops| !loops.0) {
        clip.plays = Plays::ONCE;
    }

    let mut textures = Textures::default();
    for (index, entry) in document.frames.iter().enumerate() {
        add_frame(draft, &mut textures, &document, entry)
            .map_err(|error| error.at(Place::entry("frame", index, "")))?;
    }
    for Event { frame: Count(frame), name } in document.events.into_iter().flatten() {
        let name = text::name(name.unwrap_or_default().0.trim());
        if name.is_empty() {
            draft.warn(format_args!("an event on frame {frame} has no name, so it was left out"));
        } else if (frame as usize) < count {
            draft.add_markers(frame as usize, &[name])?;
        } else {
            let name = quoted(&name);
            draft.warn(format_args!(
                "the event {name} is on frame {frame} of {count}, so it was left out"
            ));
        }
    }
    draft.add_clip(clip)?;
    Ok(Format::Esanim)
}

fn add_frame(
    draft: &mut Draft<'_>,
    textures: &mut Textures,
    document: &Document,
    entry: &Frame,
) -> Result<()> {
    let mut frame = match (entry.cell, &document.sheet, &entry.texture) {
        (Some(Count(cell)), Some(sheet), _) => {
            let page = textures.page(draft, &sheet.texture.0)?;
            ImportedFrame::new(
                format!("cell {cell}"),
                page,
                cell_rect(sheet, cell, page_size(draft, page))?,
            )
        }
        (.., Some(texture)) => {
            let page = textures.page(draft, &texture.0)?;
            let rect = match entry.atlas_frame {
                Some(part) => numbers::rect(part.numbers())?,
                None => PixelRect::of_size(page_size(draft, page).unwrap_or_default()),
            };
            ImportedFrame::new(text::name(&texture.0), page, rect)
        }
        (Some(_), ..) => {
            return Err(LoadError::malformed("it has a `cell`, but the clip has no `sheet`"));
        }
        _ => return Err(LoadError::malformed("it has neither a `texture` nor a `cell`")),
    };
    // The engine's y points up.
    let pivot = entry.pivot.or(document.pivot);
    frame.pivot = pivot.map(|at| numbers::pivot(at.x.0, 1.0 - at.y.0)).transpose()?;
    frame.duration = entry.duration.map(|seconds| secs(seconds.0));
    draft.add_frame(frame).map(drop)
}

fn page_size(draft: &Draft<'_>, page: usize) -> Option<UVec2> {
    draft.sheet.pages[page].image.as_ref().map(|image| image.size())
}

/// Empty if neither the file nor the image says how many columns there are.
fn cell_rect(sheet: &Sheet, cell: u32, image_size: Option<UVec2>) -> Result<PixelRect> {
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
        LoadError::malformed(format_args!(
            "cell {cell} is outside the sheet's {columns} × {rows} cells"
        ))
    })
}
