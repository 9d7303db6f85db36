//! The tags, cel user data and slices in Aseprite's JSON export.

use std::collections::HashMap;

use serde::Deserialize;
use tempora_state::ClipDirection;

use super::layout::{ExportLayout, SpriteCopy};
use super::tag::{Tag, markers};
use crate::error::{LoadError, Result, quoted};
use crate::import::builder::{SheetBuilder, too_many_clip_entries};
use crate::import::json::{Count, JsonName, JsonRect, Point};
use crate::import::numbers;
use crate::{Place, Slice, SliceKey, limits, text};

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
pub(in crate::import) struct ExportedTag {
    name: JsonName,
    from: Count,
    to: Count,
    direction: Option<JsonName>,
    repeat: Option<Count>,
    data: Option<JsonName>,
}

#[derive(Deserialize)]
#[serde(expecting = "a layer")]
pub(in crate::import) struct ExportedLayer {
    name: Option<JsonName>,
    cels: Option<Vec<ExportedCel>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a cel")]
struct ExportedCel {
    frame: Count,
    data: Option<JsonName>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
pub(in crate::import) struct ExportedSlice {
    name: JsonName,
    data: Option<JsonName>,
    keys: Vec<ExportedKey>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
struct ExportedKey {
    frame: Count,
    bounds: JsonRect,
    center: Option<JsonRect>,
    pivot: Option<Point>,
}

/// Applies them to the sheet's frames from `first` on.
pub(in crate::import) fn apply(
    builder: &mut SheetBuilder<'_>,
    first: usize,
    tags: Vec<ExportedTag>,
    layers: Vec<ExportedLayer>,
    slices: Vec<ExportedSlice>,
) -> Result<()> {
    let tags = tags.into_iter().enumerate().map(convert_tag).collect::<Result<Vec<_>>>()?;
    let layout = ExportLayout::infer(&builder.sheet.frames, first, &tags)?;
    add_cel_markers(builder, &layout.copies, layers)?;
    add_slices(builder, &layout, slices)?;
    match layout.tagged {
        Some(runs) => {
            tags.iter().zip(runs).try_for_each(|(tag, run)| builder.add_clip(tag.clip(run)))
        }
        None => add_tags(builder, &layout.copies, &tags),
    }
}

fn add_tags(builder: &mut SheetBuilder<'_>, copies: &[SpriteCopy], tags: &[Tag]) -> Result<()> {
    if tags.len().saturating_mul(copies.len()) > limits::CLIP_ENTRIES {
        return Err(too_many_clip_entries());
    }
    for (index, tag) in tags.iter().enumerate() {
        tag.check(index, usize::MAX)?;
        for copy in copies {
            let mut clip = tag.clip(copy.between(tag.from, tag.to));
            let (found, wanted) = (clip.frames.len() as u64, u64::from(tag.to - tag.from) + 1);
            if found < wanted {
                let name = quoted(&tag.name);
                builder.warn(format_args!(
                    "the export holds {found} of the {wanted} frames of the tag {name}"
                ));
            }
            if found > 0 {
                if let Some(layer) = &copy.layer {
                    clip.name = format!("{} ({layer})", tag.name).into();
                }
                builder.add_clip(clip)?;
            }
        }
    }
    Ok(())
}

fn add_slices(
    builder: &mut SheetBuilder<'_>,
    layout: &ExportLayout,
    slices: Vec<ExportedSlice>,
) -> Result<()> {
    let is_plain = layout.is_plain();
    let mut frames: Vec<_> = layout.copies.iter().flat_map(|copy| copy.frames.clone()).collect();
    frames.sort_unstable_by_key(|&(_, index)| index);
    if !is_plain && slices.len().saturating_mul(frames.len()) > limits::CLIP_ENTRIES {
        let what = "the number of slices times frames";
        return Err(LoadError::over_limit(what, limits::CLIP_ENTRIES));
    }
    for (index, exported) in slices.into_iter().enumerate() {
        let name = text::name(&exported.name.0);
        let keys = exported.keys.iter().map(convert_key).collect::<Result<_>>();
        let keys = keys.map_err(|error| error.at(Place::entry("slice", index, &name)))?;
        let mut slice = Slice::new(name, exported.data.map(|data| text::name(&data.0)), keys);
        if !is_plain {
            slice.keys = renumbered(&slice, &frames);
        }
        builder.sheet.slices.push(slice);
    }
    Ok(())
}

/// Keys that count the sheet's frames, given each one's number in the source and its index.
fn renumbered(slice: &Slice, frames: &[(u64, usize)]) -> Vec<SliceKey> {
    let key = |&(number, frame): &(u64, usize)| {
        let source = slice.at(number.try_into().unwrap_or(usize::MAX));
        SliceKey { frame, ..source.copied().unwrap_or_default() }
    };
    let mut keys: Vec<_> = frames.iter().map(key).collect();
    keys.dedup_by(|later, earlier| SliceKey { frame: earlier.frame, ..*later } == *earlier);
    keys
}

fn add_cel_markers(
    builder: &mut SheetBuilder<'_>,
    copies: &[SpriteCopy],
    layers: Vec<ExportedLayer>,
) -> Result<()> {
    let by_layer: HashMap<_, _> = copies.iter().map(|copy| (copy.layer.clone(), copy)).collect();
    for layer in layers {
        let name = layer.name.map(|name| text::name(&name.0));
        let copy = by_layer.get(&name).or(by_layer.get(&None));
        for ExportedCel { frame: Count(number), data } in layer.cels.into_iter().flatten() {
            let markers = markers(&data.unwrap_or_default().0);
            let Some(first) = markers.first().map(|marker| quoted(marker)) else { continue };
            let frames: Vec<_> =
                copy.iter().flat_map(|copy| copy.between(number, number)).collect();
            match frames.len() {
                0 => builder.warn(format_args!(
                    "the marker {first} is on frame {number}, which was not exported"
                )),
                1 => {}
                count => builder.warn(format_args!(
                    "the marker {first} was put on all {count} frames that have the number {number}"
                )),
            }
            frames.into_iter().try_for_each(|frame| builder.add_markers(frame, &markers))?;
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
