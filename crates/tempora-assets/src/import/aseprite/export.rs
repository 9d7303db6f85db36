//! The tags, cel user data and slices in Aseprite's JSON export.
//!
//! These count the frames of the source sprite. The export lists those frames in order only when
//! it leaves none out and has one sprite with its layers merged; otherwise their names must tell.

use std::collections::HashMap;

use serde::Deserialize;
use tempora_core::Name;
use tempora_state::ClipDirection;

use super::{Tag, markers};
use crate::error::{Result, quoted};
use crate::import::draft::{Draft, too_many_clip_entries};
use crate::import::json::{Count, Label, Point, Rect};
use crate::import::numbered::{self, Run};
use crate::import::numbers;
use crate::{ImportedFrame, Place, Slice, SliceKey, limits, text};

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
pub(in crate::import) struct ExportedTag {
    name: Label,
    from: Count,
    to: Count,
    direction: Option<Label>,
    repeat: Option<Count>,
    data: Option<Label>,
}

#[derive(Deserialize)]
#[serde(expecting = "a layer")]
pub(in crate::import) struct ExportedLayer {
    name: Option<Label>,
    cels: Option<Vec<ExportedCel>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a cel")]
struct ExportedCel {
    frame: Count,
    data: Option<Label>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
pub(in crate::import) struct ExportedSlice {
    name: Label,
    data: Option<Label>,
    keys: Vec<ExportedKey>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
struct ExportedKey {
    frame: Count,
    bounds: Rect,
    center: Option<Rect>,
    pivot: Option<Point>,
}

/// One copy of the source sprite in the export: all of it, or one of its layers.
struct Track {
    layer: Option<Name>,
    /// Each frame's number in the source sprite and its index in the sheet, in order of number.
    frames: Vec<(u64, usize)>,
}

impl Track {
    fn between(&self, from: u32, to: u32) -> impl Iterator<Item = usize> {
        let start = self.frames.partition_point(|&(number, _)| number < from.into());
        let within =
            self.frames[start..].iter().take_while(move |&&(number, _)| number <= to.into());
        within.map(|&(_, index)| index)
    }
}

/// Applies them to the sheet's frames from `first` on.
pub(in crate::import) fn apply(
    draft: &mut Draft<'_>,
    first: usize,
    tags: Vec<ExportedTag>,
    layers: Vec<ExportedLayer>,
    slices: Vec<ExportedSlice>,
) -> Result<()> {
    let tags = tags.into_iter().enumerate().map(convert_tag).collect::<Result<Vec<_>>>()?;
    let frames = &draft.sheet.frames[first..];
    let runs = numbered::group(frames.iter().zip(first..).map(|(frame, index)| {
        let (name, number) = numbered::split(&frame.name);
        (name, number.unwrap_or(0), index)
    }));

    if let Some(tagged) = runs_named_after(&tags, &runs) {
        add_named_runs(draft, &tags, &tagged, layers)?;
    } else {
        let tracks = match tracks_from_names(frames, runs) {
            Some(tracks) => tracks,
            None => {
                tags.iter()
                    .enumerate()
                    .try_for_each(|(index, tag)| tag.check(index, frames.len()))?;
                vec![Track {
                    layer: None,
                    frames: (0..).zip(first..first + frames.len()).collect(),
                }]
            }
        };
        add_tracks(draft, &tags, &tracks, layers)?;
    }

    for (index, slice) in slices.into_iter().enumerate() {
        let keys = slice.keys.iter().map(convert_key).collect::<Result<_>>();
        let keys = keys.map_err(|error| error.at(Place::entry("slice", index, &slice.name.0)))?;
        let data = slice.data.map(|data| text::name(&data.0));
        draft.sheet.slices.push(Slice { name: text::name(&slice.name.0), data, keys });
    }
    Ok(())
}

/// For each tag, the run with its name and length, if every tag has one.
fn runs_named_after<'a>(tags: &'a [Tag], runs: &'a [Run]) -> Option<Vec<&'a Run>> {
    // When it splits tags, Aseprite names frames `title #tag 0.aseprite`.
    let tag_of = |run: &'a Run| run.name.rsplit_once(" #").map_or(&*run.name, |(_, tag)| tag);
    let mut by_name: HashMap<_, Vec<&Run>> = HashMap::new();
    for run in runs.iter().rev() {
        by_name.entry((tag_of(run), run.frames.len())).or_default().push(run);
    }
    // Sprites that share a sheet may share a tag's name too. Both are listed in the same order.
    let take = |tag: &'a Tag| {
        let length = tag.to.checked_sub(tag.from)? as usize + 1;
        by_name.get_mut(&(&*tag.name, length))?.pop()
    };
    tags.iter().map(take).collect::<Option<Vec<_>>>().filter(|tagged| !tagged.is_empty())
}

fn add_named_runs(
    draft: &mut Draft<'_>,
    tags: &[Tag],
    runs: &[&Run],
    layers: Vec<ExportedLayer>,
) -> Result<()> {
    let numbered =
        tags.iter().zip(runs).flat_map(|(tag, run)| (u64::from(tag.from)..).zip(run.indices()));
    let mut track = Track { layer: None, frames: numbered.collect() };
    track.frames.sort_unstable();
    add_cel_markers(draft, std::slice::from_ref(&track), layers)?;
    tags.iter().zip(runs).try_for_each(|(tag, run)| draft.add_clip(tag.clip(run.indices())))
}

/// The tracks that Aseprite's default names describe, `title 3.aseprite` or
/// `title (layer) 3.aseprite`. `None` where position says as much.
fn tracks_from_names(frames: &[ImportedFrame], runs: Vec<Run>) -> Option<Vec<Track>> {
    let is_default =
        |frame: &ImportedFrame| frame.name.ends_with(".aseprite") || frame.name.ends_with(".ase");
    let is_distinct = |run: &Run| run.frames.is_sorted_by(|a, b| a.0 < b.0);
    if !frames.iter().all(is_default) || !runs.iter().all(is_distinct) {
        return None;
    }
    if let [run] = &runs[..] {
        let steps_by_one = |a: &(u64, usize), b: &(u64, usize)| b.0 - a.0 == 1 && a.1 < b.1;
        let is_plain = run.frames[0].0 <= 1 && run.frames.is_sorted_by(steps_by_one);
        return (!is_plain).then(|| vec![Track { layer: None, frames: run.frames.clone() }]);
    }
    let track = |run: Run| {
        let (_, layer) = run.name.strip_suffix(')')?.split_once(" (")?;
        Some(Track { layer: Some(layer.into()), frames: run.frames })
    };
    runs.into_iter().map(track).collect()
}

fn add_tracks(
    draft: &mut Draft<'_>,
    tags: &[Tag],
    tracks: &[Track],
    layers: Vec<ExportedLayer>,
) -> Result<()> {
    if tags.len().saturating_mul(tracks.len()) > limits::CLIP_ENTRIES {
        return Err(too_many_clip_entries());
    }
    add_cel_markers(draft, tracks, layers)?;
    for (index, tag) in tags.iter().enumerate() {
        tag.check(index, usize::MAX)?;
        for track in tracks {
            let frames: Vec<_> = track.between(tag.from, tag.to).collect();
            let (found, wanted) = (frames.len(), u64::from(tag.to - tag.from) + 1);
            if (found as u64) < wanted {
                let name = quoted(&tag.name);
                draft.warn(format_args!(
                    "the export holds only {found} of the {wanted} frames of the tag {name}"
                ));
            }
            if found > 0 {
                let mut clip = tag.clip(frames);
                if let Some(layer) = &track.layer {
                    clip.name = format!("{} ({layer})", tag.name).into();
                }
                draft.add_clip(clip)?;
            }
        }
    }
    Ok(())
}

fn add_cel_markers(
    draft: &mut Draft<'_>,
    tracks: &[Track],
    layers: Vec<ExportedLayer>,
) -> Result<()> {
    let by_layer: HashMap<_, _> = tracks.iter().map(|track| (track.layer.clone(), track)).collect();
    for layer in layers {
        let name = layer.name.map(|name| text::name(&name.0));
        let track = by_layer.get(&name).or(by_layer.get(&None));
        for ExportedCel { frame: Count(number), data } in layer.cels.into_iter().flatten() {
            let markers = markers(&data.unwrap_or_default().0);
            let Some(first) = markers.first().map(|marker| quoted(marker)) else { continue };
            let frames: Vec<_> =
                track.iter().flat_map(|track| track.between(number, number)).collect();
            match frames.len() {
                0 => draft.warn(format_args!(
                    "the marker {first} is on frame {number}, which was not exported"
                )),
                1 => {}
                count => draft.warn(format_args!(
                    "the marker {first} was put on all {count} frames that have the number {number}"
                )),
            }
            frames.into_iter().try_for_each(|frame| draft.add_markers(frame, &markers))?;
        }
    }
    Ok(())
}

fn convert_tag((index, tag): (usize, ExportedTag)) -> Result<Tag> {
    let written = tag.direction.unwrap_or_default().0;
    let direction = match written.trim().to_ascii_lowercase().replace(['_', '-', ' '], "").as_str()
    {
        "" | "forward" => ClipDirection::Forward,
        "reverse" => ClipDirection::Reverse,
        "pingpong" => ClipDirection::PingPong,
        "pingpongreverse" => ClipDirection::PingPongReverse,
        _ => {
            let expected = "forward, reverse, pingpong or pingpong_reverse";
            let place = Place::entry("tag", index, &tag.name.0);
            return Err(numbers::unexpected("direction", &written, expected).at(place));
        }
    };
    Ok(Tag {
        name: text::name(&tag.name.0),
        from: tag.from.0,
        to: tag.to.0,
        direction,
        repeat: tag.repeat.unwrap_or_default().0,
        data: tag.data.map(|data| text::name(&data.0)),
    })
}

fn convert_key(key: &ExportedKey) -> Result<SliceKey> {
    Ok(SliceKey {
        frame: key.frame.0 as usize,
        bounds: numbers::slice_rect(key.bounds.numbers())?,
        center: key.center.map(|center| numbers::slice_rect(center.numbers())).transpose()?,
        pivot: key.pivot.map(|pivot| numbers::offset(pivot.x.0, pivot.y.0)).transpose()?,
    })
}
