//! PNG of any colour type and depth, and APNG.

use std::io::Cursor;

use glam::UVec2;
use png::{BlendOp, Decoder, DecodingError, DisposeOp, Reader, Transformations};
use tempora_core::Time;
use tempora_sprite::Image;

use super::canvas::{Canvas, Disposal, Patch};
use super::{Pictures, Request, area, widened};
use crate::error::{LoadError, Result, malformed};

pub(super) fn decode(bytes: &[u8], request: Request) -> Result<Pictures> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let size = UVec2::from(decoder.read_header_info().map_err(damaged)?.size());
    request.admit(size, 1)?;
    let mut reader = decoder.read_info().map_err(damaged)?;

    let animation = reader.info().animation_control;
    let Some(animation) = animation.filter(|it| request.wants_animation && it.num_frames > 1)
    else {
        let image = next_image(&mut reader, size)?;
        if image.size() != size {
            return Err(LoadError::malformed("the PNG's first frame does not fill it"));
        }
        return Ok(image.into());
    };
    request.admit(size, animation.num_frames as usize)?;
    if reader.info().frame_control.is_none() {
        // This picture is only for programs that know nothing of animation.
        next_image(&mut reader, size)?;
    }
    let mut canvas = Canvas::new(size)?;
    for _ in 0..animation.num_frames {
        let image = next_image(&mut reader, size)?;
        let control = reader.info().frame_control.unwrap_or_default();
        let per_second = if control.delay_den == 0 { 100 } else { control.delay_den };
        canvas.draw(&Patch {
            image,
            position: UVec2::new(control.x_offset, control.y_offset),
            blends: control.blend_op == BlendOp::Over,
            disposal: match control.dispose_op {
                DisposeOp::None => Disposal::Keep,
                DisposeOp::Background => Disposal::Clear,
                DisposeOp::Previous => Disposal::Restore,
            },
            delay: Time::frames(control.delay_num.into(), per_second.into()),
        });
    }
    canvas.finish(animation.num_plays)
}

/// The next stored image, which is at most of the `whole` size.
fn next_image(reader: &mut Reader<Cursor<&[u8]>>, whole: UVec2) -> Result<Image> {
    let mut bytes = vec![0; area(whole) * 4];
    let stored = reader.next_frame(&mut bytes).map_err(damaged)?;
    let channels = stored.color_type.samples();
    if reader.info().interlaced {
        // The crate spaces an interlaced image's rows as those of the whole.
        let stride = whole.x as usize * channels;
        for row in 1..stored.height as usize {
            bytes
                .copy_within(row * stride..row * stride + stored.line_size, row * stored.line_size);
        }
    }
    widened(UVec2::new(stored.width, stored.height), bytes, channels)
}

fn damaged(error: DecodingError) -> LoadError {
    match error {
        DecodingError::IoError(_) => LoadError::malformed("the PNG is cut short"),
        other => malformed!("the PNG is damaged: {other}"),
    }
}
