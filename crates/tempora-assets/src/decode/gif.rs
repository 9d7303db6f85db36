//! GIF, still or animated.

use gif::{ColorOutput, DecodeOptions, Decoder, DecodingError, DisposalMethod, Frame, Repeat};
use glam::UVec2;
use tempora_core::ms;

use super::canvas::{Canvas, Disposal, Patch};
use super::{Pictures, Request, area, widened};
use crate::error::{LoadError, Result, malformed};

pub(super) fn decode(bytes: &[u8], request: Request) -> Result<Pictures> {
    let (size, count, plays) = survey(bytes, request)?;
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let mut canvas = Canvas::new(size)?;
    for _ in 0..count {
        let Some(frame) = decoder.next_frame_info().map_err(damaged)?.cloned() else { break };
        let mut pixels = vec![0; area(frame_size(&frame)) * 4];
        decoder.read_into_buffer(&mut pixels).map_err(damaged)?;
        canvas.draw(&Patch {
            // A frame of no size is a pause, as one clear pixel is.
            image: widened(
                if pixels.is_empty() { UVec2::ONE } else { frame_size(&frame) },
                pixels,
                4,
            )?,
            position: UVec2::new(frame.left.into(), frame.top.into()),
            blends: true,
            disposal: match frame.dispose {
                DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
                DisposalMethod::Background => Disposal::Clear,
                DisposalMethod::Previous => Disposal::Restore,
            },
            delay: ms(10 * i64::from(frame.delay)),
        });
    }
    canvas.finish(plays)
}

/// The size, the number of frames to decode, and the plays. A GIF does not say how many frames it
/// has, so this passes over them, still compressed, to check the limits.
fn survey(bytes: &[u8], request: Request) -> Result<(UVec2, usize, u32)> {
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder: Decoder<&[u8]> = options.read_info(bytes).map_err(damaged)?;
    let size = UVec2::new(decoder.width().into(), decoder.height().into());
    // A frame may be larger than the canvas.
    let (mut count, mut largest) = (0, size);
    request.admit(size, 1)?;
    while (count == 0 || request.wants_animation)
        && let Some(frame) = decoder.next_frame_info().map_err(damaged)?
    {
        count += 1;
        largest = largest.max(frame_size(frame));
        request.admit(largest, count)?;
    }
    let plays = match decoder.repeat() {
        Repeat::Infinite => 0,
        // The file counts the plays after the first.
        Repeat::Finite(repeats) => u32::from(repeats) + 1,
    };
    Ok((size, count, plays))
}

fn frame_size(frame: &Frame<'_>) -> UVec2 {
    UVec2::new(frame.width.into(), frame.height.into())
}

fn damaged(error: DecodingError) -> LoadError {
    match error {
        DecodingError::UnexpectedEof | DecodingError::Io(_) => {
            LoadError::malformed("the GIF is cut short")
        }
        other => malformed!("the GIF is damaged: {other}"),
    }
}
