//! Writes an animated PNG.

use std::io::Write;

use anyhow::Result;
use png::{BitDepth, BlendOp, ColorType, Encoder};
use tempora::{Image, PixelRect};

use crate::change::{changed_area, cropped};
use crate::plan::RenderPlan;

/// A frame cannot be empty, so one with no change rewrites a pixel.
const LEAST_AREA: PixelRect = PixelRect::new(0, 0, 1, 1);

/// Writes the plan's `pictures` as an animated PNG.
///
/// # Errors
/// If a picture cannot be drawn, or `out` cannot be written.
pub fn write_apng(
    out: impl Write,
    plan: &RenderPlan,
    pictures: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let mut encoder = Encoder::new(out, plan.size.x, plan.size.y);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_animated(plan.frames, plan.plays.map_or(0, u32::from))?;
    encoder.set_frame_delay(1, plan.fps)?;
    encoder.set_blend_op(BlendOp::Source)?;
    let mut writer = encoder.write_header()?;

    let mut shown = None;
    for picture in pictures {
        let picture = picture?;
        let area = match &shown {
            Some(shown) => changed_area(shown, &picture).unwrap_or(LEAST_AREA),
            None => PixelRect::of_size(plan.size),
        };
        // The size is checked against the position, which is still the last frame's.
        writer.reset_frame_position()?;
        writer.set_frame_dimension(area.width, area.height)?;
        writer.set_frame_position(area.x, area.y)?;
        writer.write_image_data(cropped(&picture, area).as_flattened())?;
        shown = Some(picture);
    }
    Ok(writer.finish()?)
}
