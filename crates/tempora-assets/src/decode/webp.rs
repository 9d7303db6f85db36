//! WebP: lossy or lossless, still or animated.
//!
//! The crate decodes every picture, but animations are put together here. Its own `read_frame`
//! clears the whole canvas where one frame's area should go, and trusts a lossy frame's size.

use std::io::Cursor;

use glam::UVec2;
use image_webp::{DecodingError, LoopCount, WebPDecoder};
use tempora_core::ms;
use tempora_sprite::Image;

use super::canvas::{Canvas, Disposal, Patch};
use super::{Pictures, Request, area, widened};
use crate::error::{LoadError, Result, malformed};

/// A chunk's name and content.
type Chunk<'a> = (&'a [u8], &'a [u8]);

pub(super) fn decode(bytes: &[u8], request: Request) -> Result<Pictures> {
    // This finds a file that is cut short. To the crate, an animation would just end early.
    let (_, content) = next_chunk(&mut { bytes })?;
    let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = UVec2::from(decoder.dimensions());
    request.admit(size, 1)?;
    if !decoder.is_animated() {
        return read_still(decoder).map(Into::into);
    }

    let count = if request.wants_animation { decoder.num_frames() as usize } else { 1 };
    request.admit(size, count)?;
    let (mut canvas, mut drawn) = (Canvas::new(size)?, 0);
    let mut chunks = content.get(4..).unwrap_or_default();
    while drawn < count {
        if let (b"ANMF", frame) = next_chunk(&mut chunks)? {
            canvas.draw(&read_patch(frame, size)?);
            drawn += 1;
        }
    }
    canvas.finish(match decoder.loop_count() {
        LoopCount::Forever => 0,
        LoopCount::Times(plays) => plays.get().into(),
    })
}

fn read_still(mut decoder: WebPDecoder<Cursor<&[u8]>>) -> Result<Image> {
    let size = UVec2::from(decoder.dimensions());
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    let mut pixels = vec![0; area(size) * 4];
    decoder.read_image(&mut pixels[..area(size) * channels]).map_err(damaged)?;
    widened(size, pixels, channels)
}

/// Reads the content of an `ANMF` chunk: five numbers of 24 bits, flags, and a picture's chunks.
fn read_patch(frame: &[u8], canvas: UVec2) -> Result<Patch> {
    const CLEARS: u8 = 1;
    const REPLACES: u8 = 2;
    const HAS_ALPHA: u8 = 16;

    let (header, picture) = frame.split_first_chunk::<16>().ok_or_else(cut_short)?;
    let number = |nth: usize| {
        u32::from_le_bytes([header[3 * nth], header[3 * nth + 1], header[3 * nth + 2], 0])
    };
    let (position, size) =
        (2 * UVec2::new(number(0), number(1)), UVec2::new(number(2), number(3)) + 1);
    if (position + size).cmpgt(canvas).any() {
        return Err(LoadError::malformed("the WebP is damaged: a frame lies outside it"));
    }

    // With a header, the picture's chunks are a file of their own.
    let flags = if picture.starts_with(b"VP8 ") { 0 } else { HAS_ALPHA };
    let length = (22 + picture.len() as u32).to_le_bytes();
    let parts =
        [b"RIFF", &length[..], b"WEBPVP8X\x0A\0\0\0", &[flags, 0, 0, 0], &header[6..12], picture];
    let still = parts.concat();
    Ok(Patch {
        image: read_still(WebPDecoder::new(Cursor::new(&still[..])).map_err(damaged)?)?,
        position,
        blends: header[15] & REPLACES == 0,
        disposal: if header[15] & CLEARS == 0 { Disposal::Keep } else { Disposal::Clear },
        delay: ms(number(4).into()),
    })
}

/// Takes a chunk off the front of `bytes`.
fn next_chunk<'a>(bytes: &mut &'a [u8]) -> Result<Chunk<'a>> {
    let (name, rest) = bytes.split_first_chunk::<4>().ok_or_else(cut_short)?;
    let (&length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let length = u32::from_le_bytes(length) as usize;
    let (content, rest) = rest.split_at_checked(length).ok_or_else(cut_short)?;
    *bytes = rest.get(length % 2..).unwrap_or_default();
    Ok((name, content))
}

fn cut_short() -> LoadError {
    LoadError::malformed("the WebP is cut short")
}

fn damaged(error: DecodingError) -> LoadError {
    match error {
        DecodingError::IoError(_) => cut_short(),
        other => malformed!("the WebP is damaged: {other}"),
    }
}
