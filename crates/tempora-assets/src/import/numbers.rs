//! From numbers as files write them to checked pixels. Fractions round to the nearest.

use glam::{IVec2, UVec2, Vec2};
use tempora_sprite::{PixelRect, Rotation};

use crate::error::{LoadError, Result, malformed, quoted};
use crate::{SliceRect, limits};

/// A finite number in text.
pub(super) fn parse(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn parse_flag(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// The error for a field that holds something else than it should.
pub(super) fn unexpected(field: &str, text: &str, expected: &str) -> LoadError {
    malformed!("`{field}` is {}, expected {expected}", quoted(text))
}

pub(super) fn offset(x: f64, y: f64) -> Result<IVec2> {
    Ok(IVec2::new(pixels("an offset", x)?, pixels("an offset", y)?))
}

pub(super) fn size(width: f64, height: f64) -> Result<UVec2> {
    Ok(UVec2::new(length("a width", width)?, length("a height", height)?))
}

/// Whether a size is what some packers give a frame that has no pixels.
pub(super) fn is_blank(width: f64, height: f64) -> bool {
    width == -1.0 || height == -1.0
}

/// A frame's untrimmed size, which is 0 if it is [blank](is_blank).
pub(super) fn untrimmed_size(width: f64, height: f64) -> Result<UVec2> {
    if is_blank(width, height) { Ok(UVec2::ZERO) } else { size(width, height) }
}

/// The scale that a page was exported at, as its frames' density.
pub(super) fn density(scale: f64) -> Result<f32> {
    if !(1e-4..=1e4).contains(&scale) {
        return Err(unexpected("scale", &format!("{scale:?}"), "a number from 0.0001 to 10000"));
    }
    Ok(scale as f32)
}

/// A frame's place on its page, which is empty if it is [blank](is_blank).
pub(super) fn rect([x, y, width, height]: [f64; 4]) -> Result<PixelRect> {
    if is_blank(width, height) {
        return Ok(PixelRect::default());
    }
    let (left, top) = (length("an x", x)?, length("a y", y)?);
    size(width, height)?;
    // The edges are rounded, not the size, so that fractions cannot add up to leave the page.
    let span = |start: f64, length: f64| ((start + length).round() - start.round()) as u32;
    Ok(PixelRect::new(left, top, span(x, width), span(y, height)))
}

/// The place on the page of a picture whose size is given upright.
pub(super) fn turned_rect(
    [x, y, width, height]: [f64; 4],
    rotation: Rotation,
) -> Result<PixelRect> {
    rect(if rotation == Rotation::None { [x, y, width, height] } else { [x, y, height, width] })
}

pub(super) fn slice_rect([x, y, width, height]: [f64; 4]) -> Result<SliceRect> {
    Ok(SliceRect { position: offset(x, y)?, size: size(width, height)? })
}

/// What is left of `whole` inside its left, top, right and bottom borders.
pub(super) fn inside_borders(
    whole: UVec2,
    [left, top, right, bottom]: [f64; 4],
) -> Result<SliceRect> {
    let (near, far) = (size(left, top)?, size(right, bottom)?);
    Ok(SliceRect { position: near.as_ivec2(), size: whole.saturating_sub(near + far) })
}

/// A pivot, which may lie outside its frame but not absurdly far.
pub(super) fn pivot(x: f64, y: f64) -> Result<Vec2> {
    let side = f64::from(limits::SIDE);
    if ![x, y].iter().all(|share| (-side..=side).contains(share)) {
        return Err(malformed!("the pivot ({x:?}, {y:?}) is out of range"));
    }
    Ok(Vec2::new(x as f32, y as f32))
}

fn length(what: &str, number: f64) -> Result<u32> {
    let negative = |_| malformed!("{what} of {number} is negative");
    pixels(what, number)?.try_into().map_err(negative)
}

fn pixels(what: &str, number: f64) -> Result<i32> {
    if number.round().abs() > f64::from(limits::SIDE) {
        let limit = format_args!("{} px", limits::SIDE);
        return Err(LoadError::over_limit(format_args!("{what} of {number:?}"), limit));
    }
    Ok(number.round() as i32)
}
