//! Decodes images to 8-bit RGBA, within the limits.
//!
//! A crate decodes each format. An animation stores only what changes, so its module draws those
//! patches on a `canvas`, which gives whole pictures.

mod canvas;
#[cfg(feature = "image-formats")]
mod gif;
#[cfg(feature = "image-formats")]
mod jpeg;
mod png;
#[cfg(feature = "image-formats")]
mod webp;

use glam::UVec2;
use tempora_core::{Plays, Time};
use tempora_sprite::Image;

use crate::error::{LoadError, Result};
use crate::limits;

/// Those of the formats that can be decoded, with every feature.
pub(crate) const EXTENSIONS: &[&str] = &["png", "apng", "jpg", "jpeg", "gif", "webp"];

/// What an image file shows.
pub(crate) struct Pictures {
    /// Each with its delay. There is at least one, and all have one size.
    pub(crate) pictures: Vec<(Image, Time)>,
    pub(crate) plays: Plays,
}

impl From<Image> for Pictures {
    fn from(still: Image) -> Self {
        Self { pictures: vec![(still, Time::ZERO)], plays: Plays::Forever }
    }
}

/// How much of a file to decode.
#[derive(Clone, Copy)]
struct Request {
    /// The most bytes that the pictures may take.
    room: usize,
    /// Otherwise just the first picture.
    wants_animation: bool,
}

impl Request {
    /// Checks a file's claims before any memory is taken for them.
    fn admit(self, size: UVec2, pictures: usize) -> Result<()> {
        if size.max_element() > limits::SIDE {
            let size = format_args!("an image of {} × {}", size.x, size.y);
            return Err(LoadError::over_limit(size, format_args!("{} px a side", limits::SIDE)));
        }
        if pictures > limits::FRAMES {
            return Err(LoadError::over_limit("the number of frames", limits::FRAMES));
        }
        if area(size).saturating_mul(4).saturating_mul(pictures) > self.room {
            return Err(LoadError::too_many_pixels());
        }
        Ok(())
    }
}

/// The name of an image's format, whether or not it can be decoded.
fn format_of(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "PNG",
        [0xFF, 0xD8, 0xFF, ..] => "JPEG",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "GIF",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "WebP",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "BMP",
        [b'8', b'B', b'P', b'S', 0, ..] => "Photoshop",
        [b'D', b'D', b'S', b' ', 124, ..] => "DDS",
        [0xAB, b'K', b'T', b'X', ..] => "KTX",
        [b'P', b'V', b'R', 3, ..] => "PVR",
        _ => return None,
    })
}

pub(crate) fn is_image(bytes: &[u8]) -> bool {
    format_of(bytes).is_some()
}

/// Decodes an image, or the first picture of an animation, if its pixels fit in `room` bytes.
pub(crate) fn still(bytes: &[u8], room: usize) -> Result<Image> {
    Ok(decode(bytes, Request { room, wants_animation: false })?.pictures.remove(0).0)
}

/// Decodes every picture, if together they fit in `room` bytes.
pub(crate) fn all(bytes: &[u8], room: usize) -> Result<Pictures> {
    decode(bytes, Request { room, wants_animation: true })
}

fn decode(bytes: &[u8], request: Request) -> Result<Pictures> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(LoadError::malformed("this is a Git LFS pointer; run `git lfs pull`"));
    }
    match format_of(bytes) {
        Some("PNG") | None => png::decode(bytes, request),
        #[cfg(feature = "image-formats")]
        Some("GIF") => gif::decode(bytes, request),
        #[cfg(feature = "image-formats")]
        Some("JPEG") => jpeg::decode(bytes, request).map(Into::into),
        #[cfg(feature = "image-formats")]
        Some("WebP") => webp::decode(bytes, request),
        #[cfg(not(feature = "image-formats"))]
        Some(format @ ("GIF" | "JPEG" | "WebP")) => Err(LoadError::unsupported(format_args!(
            "this is a {format} image; export it as PNG, or build with the feature `image-formats`"
        ))),
        Some(format) => {
            Err(LoadError::unsupported(format_args!("this is a {format} image; export it as PNG")))
        }
    }
}

fn area(size: UVec2) -> usize {
    (size.x as usize).saturating_mul(size.y as usize)
}

/// The image whose pixels lie at the start of `bytes`: grey, grey and alpha, RGB or RGBA, by the
/// number of `channels`.
fn widened(size: UVec2, mut bytes: Vec<u8>, channels: usize) -> Result<Image> {
    bytes.resize(area(size) * 4, 0);
    // Backwards, so that each pixel is read before the wider ones overwrite it.
    for pixel in (0..if channels < 4 { area(size) } else { 0 }).rev() {
        let wide = match bytes[pixel * channels..][..channels] {
            [gray] => [gray, gray, gray, 255],
            [gray, alpha] => [gray, gray, gray, alpha],
            [red, green, blue] => [red, green, blue, 255],
            _ => [0; 4],
        };
        bytes[pixel * 4..][..4].copy_from_slice(&wide);
    }
    Image::new(size.x, size.y, bytes).map_err(LoadError::malformed)
}
