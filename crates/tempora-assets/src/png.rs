//! Writing PNG files.

use std::io::{self, Write};
use std::path::Path;

use png::{BitDepth, ColorType, Encoder};
use tempora_sprite::Image;

use crate::files::save::save_or_stream;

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
