//! A sheet as tables for the terminal.

use std::io::{self, Write};
use std::path::Path;

use tempora::assets::internal::direction_name;
use tempora::assets::{ImportedClip, ImportedFrame, ImportedPage, ImportedSheet, Slice};
use tempora::{Name, Rotation, Time, secs};

use super::table;
use crate::phrases::{counted, dimensions, seconds};

pub(super) fn write(out: &mut impl Write, file: &Path, sheet: &ImportedSheet) -> io::Result<()> {
    writeln!(out, "{}: {}", file.display(), outline(sheet))?;
    table::write(out, ["page", "image", "size"], sheet.pages.iter().enumerate().map(page_row))?;
    let headings = ["clip", "frames", "length", "direction", "plays", "data"];
    table::write(out, headings, sheet.clips.iter().map(|clip| clip_row(clip, &sheet.frames)))?;
    let headings =
        ["frame", "name", "size", "page", "at", "stored", "pivot", "duration", "markers"];
    table::write(out, headings, sheet.frames.iter().enumerate().map(frame_row))?;
    table::write(out, ["slice", "keys", "data"], sheet.slices.iter().map(slice_row))
}

fn outline(sheet: &ImportedSheet) -> String {
    let (frame, extras) = match &sheet.font {
        Some(font) => ("glyph", counted(font.kerning.len(), "kerned pair")),
        None => ("frame", counted(sheet.clips.len(), "clip")),
    };
    let (frames, pages) = (counted(sheet.frames.len(), frame), counted(sheet.pages.len(), "page"));
    format!("{}, {frames} on {pages}, {extras}", sheet.format)
}

fn page_row((index, page): (usize, &ImportedPage)) -> [String; 3] {
    let name = if page.name.is_empty() { "(packed)" } else { &page.name };
    let size = page.image.as_ref().map_or("not found".to_owned(), |image| dimensions(image.size()));
    [index.to_string(), name.to_owned(), size]
}

fn clip_row(clip: &ImportedClip, frames: &[ImportedFrame]) -> [String; 6] {
    let duration = |&index: &usize| frames[index].duration.unwrap_or(secs(clip.fps.recip()));
    [
        clip.name.to_string(),
        runs(&clip.frames),
        seconds(clip.frames.iter().map(duration).sum()),
        direction_name(clip.direction).to_owned(),
        clip.plays.count().map_or("forever".to_owned(), |plays| plays.to_string()),
        or_blank(clip.data.as_ref()),
    ]
}

fn frame_row((index, frame): (usize, &ImportedFrame)) -> [String; 9] {
    let turn = match frame.rotation {
        Rotation::Clockwise => " cw",
        Rotation::Anticlockwise => " ccw",
        _ => "",
    };
    let is_plain = turn.is_empty() && frame.rect.size() == frame.source_size;
    let milliseconds = |time: Time| format!("{} ms", (time.as_ms() * 10.0).round() / 10.0);
    [
        index.to_string(),
        frame.name.to_string(),
        dimensions(frame.source_size),
        frame.page.to_string(),
        format!("{},{}", frame.rect.x, frame.rect.y),
        if is_plain { String::new() } else { dimensions(frame.rect.size()) + turn },
        frame.pivot.map(|pivot| format!("{:.2},{:.2}", pivot.x, pivot.y)).unwrap_or_default(),
        frame.duration.map(milliseconds).unwrap_or_default(),
        frame.markers.iter().map(Name::as_str).collect::<Vec<_>>().join(", "),
    ]
}

fn slice_row(slice: &Slice) -> [String; 3] {
    [slice.name.to_string(), slice.keys.len().to_string(), or_blank(slice.data.as_ref())]
}

/// `0-3 7 9-10`.
fn runs(indices: &[usize]) -> String {
    let runs = indices.chunk_by(|&a, &b| a + 1 == b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(" ")
}

fn or_blank(text: Option<&Name>) -> String {
    text.map(Name::to_string).unwrap_or_default()
}
