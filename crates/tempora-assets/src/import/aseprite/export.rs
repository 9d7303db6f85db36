//! The tags, cel user data and slices in Aseprite's JSON export.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use tempora_core::internal::ColdSort;
use tempora_state::ClipDirection;

use super::layout::{Export, Layout, SpriteCopy};
use super::repeats::InnerTags;
use super::tag::{NumberedFrame, Tag, TagFrames, backwards_warning, between, markers};
use crate::error::{LoadError, Result, quoted};
use crate::import::builder::{SheetBuilder, too_many_markers};
use crate::import::json::{Count, Integer, JsonName, JsonRect, Point};
use crate::import::numbers;
use crate::{Place, Slice, SliceKey, limits, text};

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
pub(in crate::import) struct ExportedTag {
    name: JsonName,
    from: Integer,
    to: Integer,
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
    // Only a version that moves tags up over the frames it leaves out can end one before its start.
    let has_shifted_tags = tags.iter().any(|tag| tag.from.0 < 0 || tag.to.0 + 1 == tag.from.0);
    let mut usable = Vec::new();
    for (index, tag) in tags.into_iter().enumerate() {
        if tag.to.0 < tag.from.0.max(0) {
            builder.warn(backwards_warning(&tag.name.0, tag.from.0, tag.to.0));
        } else {
            usable.push(convert_tag(index, tag)?);
        }
    }
    let names: Vec<_> = builder.sheet.frames[first..].iter().map(|frame| &*frame.name).collect();
    let listed = layers.iter().filter_map(|layer| Some(text::name(&layer.name.as_ref()?.0)));
    let listed: Vec<_> = listed.collect();
    let mut layout =
        Export { names: &names, tags: &usable, layers: &listed, has_shifted_tags }.layout()?;

    let in_copies = layout.copies.iter_mut().flat_map(|copy| &mut copy.frames);
    let in_tags = layout.placements.iter_mut().flat_map(|placement| &mut placement.frames);
    in_copies.chain(in_tags).for_each(|frame| frame.index += first);
    layout.doubts.iter().for_each(|doubt| builder.warn(doubt));
    add_cel_markers(builder, &layout.copies, layers)?;
    add_slices(builder, &layout, slices)?;
    add_tags(builder, &layout, &usable)
}

fn add_tags(builder: &mut SheetBuilder<'_>, layout: &Layout, tags: &[Tag]) -> Result<()> {
    let mut inner_tags =
        InnerTags::new(layout.placements.iter().map(|it| (it.sprite, &tags[it.tag])));
    let mut rest = &layout.placements[..];
    for (index, tag) in tags.iter().enumerate() {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|placement| placement.tag == index));
        let holder = "the export";
        if own.is_empty() {
            tag.add_clip(
                builder,
                &mut inner_tags,
                TagFrames { sprite: 0, layer: None, frames: &[], holder },
            )?;
        }
        for placement in own {
            let (sprite, layer) = (placement.sprite, placement.layer.as_deref());
            let frames = TagFrames { sprite, layer, frames: &placement.frames, holder };
            tag.add_clip(builder, &mut inner_tags, frames)?;
        }
    }
    Ok(())
}

fn add_slices(
    builder: &mut SheetBuilder<'_>,
    layout: &Layout,
    slices: Vec<ExportedSlice>,
) -> Result<()> {
    let is_plain = layout.is_plain();
    let mut frames: Vec<_> = layout.copies.iter().flat_map(|copy| copy.frames.clone()).collect();
    frames.cold_sort_by_key(|frame| frame.index);
    if !slices.is_empty() && layout.copies.windows(2).any(|pair| pair[0].sprite != pair[1].sprite) {
        builder.warn("the export does not say which sprite each slice is of, so all have them");
    }
    if !is_plain && slices.len().saturating_mul(frames.len()) > limits::CLIP_ENTRIES {
        let what = "the number of slices times frames";
        return Err(LoadError::over_limit(what, limits::CLIP_ENTRIES));
    }
    for (index, exported) in slices.into_iter().enumerate() {
        let name = text::name(&exported.name.0);
        let keys = exported.keys.iter().map(convert_key).collect::<Result<Vec<_>>>();
        let keys = keys.map_err(|error| error.at(Place::entry("slice", index, &name)))?;
        let data = exported.data.map(|data| text::name(&data.0));
        let mut slice = Slice { data, ..Slice::new(name, keys) };
        if !is_plain {
            slice.keys = renumbered(&slice, &frames);
        }
        builder.sheet.slices.push(slice);
    }
    Ok(())
}

/// Keys that count the sheet's frames, which come in order of index.
fn renumbered(slice: &Slice, frames: &[NumberedFrame]) -> Vec<SliceKey> {
    let key = |&NumberedFrame { number, index: frame }| {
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
    let mut by_layer: HashMap<_, Vec<_>> = HashMap::new();
    copies.iter().for_each(|copy| by_layer.entry(copy.layer.clone()).or_default().push(copy));
    // Older versions list a layer again for each tag that is split off.
    let (mut seen, mut searched) = (HashSet::new(), 0);
    for layer in layers {
        let name = layer.name.map(|name| text::name(&name.0));
        let copies = by_layer.get(&name).or(by_layer.get(&None)).map_or(&[][..], Vec::as_slice);
        for ExportedCel { frame: Count(number), data } in layer.cels.into_iter().flatten() {
            let markers = markers(&data.unwrap_or_default().0);
            let Some(first) = markers.first().map(|marker| quoted(marker)) else { continue };
            if !seen.insert((name.clone(), number, markers.clone())) {
                continue;
            }
            searched += copies.len();
            if searched > limits::CLIP_ENTRIES {
                return Err(too_many_markers());
            }
            let found = copies.iter().flat_map(|copy| {
                between(&copy.frames, number, number).iter().map(|frame| (copy.sprite, frame.index))
            });
            let found: Vec<_> = found.collect();
            if found.is_empty() {
                builder.warn(format_args!(
                    "the marker {first} is on frame {number}, which was not exported"
                ));
            } else if found.iter().any(|&(sprite, _)| sprite != found[0].0) {
                let count = found.len();
                builder.warn(format_args!(
                    "the marker {first} was put on all {count} frames that have the number {number}"
                ));
            }
            found.into_iter().try_for_each(|(_, frame)| builder.add_markers(frame, &markers))?;
        }
    }
    Ok(())
}

fn convert_tag(index: usize, tag: ExportedTag) -> Result<Tag> {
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
        from: tag.from.0.try_into().unwrap_or(0),
        to: tag.to.0.try_into().unwrap_or(0),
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
