//! A sheet's description, for other programs to read.

use std::collections::HashMap;

use serde::Serialize;
use tempora_core::{Name, Time};
use tempora_sprite::{FontDef, Rotation};
use tempora_state::ClipDirection;

use super::{ImportedClip, ImportedFrame, ImportedSheet, Slice, SliceRect};
use crate::limits;

/// Frames can overlap, so a small file can describe far more pixels than it holds.
const MOST_BYTES_HASHED: u64 = 4 * limits::PIXEL_BYTES as u64;

/// Everything in an [`ImportedSheet`] but its pixels, which checksums stand for. As JSON, this is
/// what `tempora inspect --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    format: String,
    pages: Vec<String>,
    frames: Vec<FrameReport>,
    clips: Vec<ClipReport>,
    slices: Vec<SliceReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    font: Option<FontDef>,
    warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct FrameReport {
    name: Name,
    page: usize,
    rect: [u32; 4],
    rotation: &'static str,
    flip: [bool; 2],
    trim_offset: [i32; 2],
    source_size: [u32; 2],
    pivot: Option<[f32; 2]>,
    density: f32,
    duration_ms: Option<f64>,
    markers: Vec<Name>,
    crc32: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct ClipReport {
    name: Name,
    frames: Vec<usize>,
    durations_ms: Vec<f64>,
    direction: &'static str,
    repeat: u32,
    data: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct SliceReport {
    name: Name,
    data: Option<Name>,
    keys: Vec<KeyReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct KeyReport {
    frame: usize,
    bounds: (i32, i32, u32, u32),
    center: Option<(i32, i32, u32, u32)>,
    pivot: Option<[i32; 2]>,
}

impl ImportedSheet {
    /// Describes the sheet. Each frame gets the CRC-32 of its [picture](Self::frame_image), so
    /// equal frames can be recognised across formats.
    pub fn report(&self) -> Report {
        let mut warnings: Vec<_> = self.warnings.iter().map(ToString::to_string).collect();
        let (mut known, mut hashed) = (HashMap::new(), 0_u64);
        let mut frames = Vec::with_capacity(self.frames.len());
        for (index, frame) in self.frames.iter().enumerate() {
            let picture = (frame.storage(), frame.trim_offset, frame.source_size);
            let crc32 = *known.entry(picture).or_insert_with(|| {
                self.pages.get(frame.page)?.image.as_ref()?;
                let area =
                    frame.source_size.max(frame.trimmed_size()).as_u64vec2().element_product();
                hashed = hashed.saturating_add(area.saturating_mul(4));
                let picture = (hashed <= MOST_BYTES_HASHED).then(|| self.frame_image(index))??;
                Some(crc32fast::hash(picture.as_bytes()))
            });
            frames.push(describe_frame(frame, crc32));
        }
        if hashed > MOST_BYTES_HASHED {
            let file = self.file.display();
            warnings.push(format!("{file}: only the first 4 GiB of frames have checksums"));
        }
        Report {
            format: self.format.to_string(),
            pages: self.pages.iter().map(|page| page.name.clone()).collect(),
            frames,
            clips: self.clips.iter().map(|clip| describe_clip(clip, &self.frames)).collect(),
            slices: self.slices.iter().map(describe_slice).collect(),
            font: self.font.clone(),
            warnings,
        }
    }
}

fn describe_frame(frame: &ImportedFrame, crc32: Option<u32>) -> FrameReport {
    FrameReport {
        name: frame.name.clone(),
        page: frame.page,
        rect: [frame.rect.x, frame.rect.y, frame.rect.width, frame.rect.height],
        rotation: match frame.rotation {
            Rotation::Clockwise => "cw",
            Rotation::Anticlockwise => "ccw",
            _ => "none",
        },
        flip: frame.flip.into(),
        trim_offset: frame.trim_offset.into(),
        source_size: frame.source_size.into(),
        pivot: frame.pivot.map(Into::into),
        density: frame.density,
        duration_ms: frame.duration.map(Time::as_ms),
        markers: frame.markers.clone(),
        crc32: crc32.map(|crc32| format!("{crc32:08x}")),
    }
}

fn describe_clip(clip: &ImportedClip, frames: &[ImportedFrame]) -> ClipReport {
    let duration_ms = |&index: &usize| {
        frames.get(index).and_then(|frame| frame.duration).map_or(1000.0 / clip.fps, Time::as_ms)
    };
    ClipReport {
        name: clip.name.clone(),
        frames: clip.frames.clone(),
        durations_ms: clip.frames.iter().map(duration_ms).collect(),
        direction: direction_name(clip.direction),
        repeat: clip.plays.count().unwrap_or(0),
        data: clip.data.clone(),
    }
}

fn describe_slice(slice: &Slice) -> SliceReport {
    let keys = slice.keys.iter().map(|key| KeyReport {
        frame: key.frame,
        bounds: key.bounds.to_tuple(),
        center: key.center.map(SliceRect::to_tuple),
        pivot: key.pivot.map(Into::into),
    });
    SliceReport { name: slice.name.clone(), data: slice.data.clone(), keys: keys.collect() }
}

/// What Aseprite calls a direction.
pub fn direction_name(direction: ClipDirection) -> &'static str {
    match direction {
        ClipDirection::Reverse => "reverse",
        ClipDirection::PingPong => "pingpong",
        ClipDirection::PingPongReverse => "pingpong_reverse",
        _ => "forward",
    }
}
