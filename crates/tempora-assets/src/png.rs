//! Reading and writing PNG files.

use std::io::{self, Cursor, Write};
use std::path::Path;

use png::{BitDepth, ColorType, Decoder, DecodingError, Encoder, Transformations};
use tempora_sprite::Image;

use crate::error::{LoadError, Result, malformed};
use crate::files::save::save_or_stream;
use crate::limits;

pub(crate) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// The error for an image in a format that is recognised but not read.
pub(crate) fn refuse_other_formats(bytes: &[u8]) -> Result<()> {
    let format = match bytes {
        [0xFF, 0xD8, 0xFF, ..] => "JPEG",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "GIF",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "WebP",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "BMP",
        [b'8', b'B', b'P', b'S', 0, ..] => "Photoshop",
        [b'D', b'D', b'S', b' ', 124, ..] => "DDS",
        [0xAB, b'K', b'T', b'X', ..] => "KTX",
        [b'P', b'V', b'R', 3, ..] => "PVR",
        _ => return Ok(()),
    };
    Err(LoadError::unsupported(format_args!("this is a {format} image; export it as PNG")))
}

/// Decodes a PNG of any colour type, if its pixels fit in `room` bytes.
pub(crate) fn decode(bytes: &[u8], room: usize) -> Result<Image> {
    refuse_other_formats(bytes)?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(LoadError::malformed("this is a Git LFS pointer; run `git lfs pull`"));
    }
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);

    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > limits::SIDE {
        let size = format_args!("an image of {width} × {height}");
        return Err(LoadError::over_limit(size, format_args!("{} px a side", limits::SIDE)));
    }
    let pixels = width as usize * height as usize;
    if pixels * 4 > room {
        return Err(LoadError::too_many_pixels());
    }

    let mut rgba = vec![0; pixels * 4];
    let frame = decoder.read_info().and_then(|mut reader| reader.next_frame(&mut rgba));
    let frame = frame.map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        return Err(LoadError::malformed("the PNG's first frame does not fill it"));
    }
    if frame.color_type == ColorType::GrayscaleAlpha {
        // Backwards, so that each pair is read before the wider pixels overwrite it.
        for pixel in (0..pixels).rev() {
            let (gray, alpha) = (rgba[pixel * 2], rgba[pixel * 2 + 1]);
            rgba[pixel * 4..][..4].copy_from_slice(&[gray, gray, gray, alpha]);
        }
    }
    Image::new(width, height, rgba).map_err(LoadError::malformed)
}

fn damaged(error: DecodingError) -> LoadError {
    match error {
        DecodingError::IoError(_) => LoadError::malformed("the PNG is cut short"),
        other => malformed!("the PNG is damaged: {other}"),
    }
}

/// An image as the bytes of an 8-bit RGBA PNG. Equal images give equal bytes.
///
/// ```
/// use tempora_assets::{Loader, MemoryFiles, encode_png};
/// use tempora_sprite::Image;
///
/// let red = Image::filled(4, 4, [255, 0, 0, 255])?;
/// let files = MemoryFiles::new().with("red.png", encode_png(&red));
/// assert_eq!(Loader::new(files).image("red.png")?, red);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn encode_png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(image, &mut bytes).expect("an image has a valid size, and memory takes every write");
    bytes
}

/// Writes an image to disk as an 8-bit RGBA PNG, replacing any file at `path` in one step.
///
/// # Errors
///
/// If the file cannot be written. The message names it.
pub fn save_png(image: &Image, path: impl AsRef<Path>) -> io::Result<()> {
    save_or_stream(path.as_ref(), &encode_png(image))
}

fn write(image: &Image, out: impl Write) -> Result<(), png::EncodingError> {
    let mut encoder = Encoder::new(out, image.width(), image.height());
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_bytes())?;
    writer.finish()
}
