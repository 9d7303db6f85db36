//! JPEG, baseline or progressive.

use glam::UVec2;
use tempora_sprite::Image;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Request, area, widened};
use crate::error::{LoadError, Result, malformed};

pub(super) fn decode(bytes: &[u8], request: Request) -> Result<Image> {
    // Unless it is strict, the decoder paints what is missing or damaged grey.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = UVec2::new(width as u32, height as u32);
    request.admit(size, 1)?;
    // The limits cannot be checked for a height that comes only after the pixels.
    if area(size) == 0 {
        return Err(LoadError::malformed("the JPEG's header gives no size"));
    }

    let is_gray = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let colors = if is_gray { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(options.jpeg_set_out_colorspace(colors));
    let mut pixels = vec![0; area(size) * 4];
    decoder.decode_into(&mut pixels[..area(size) * colors.num_components()]).map_err(damaged)?;
    widened(size, pixels, colors.num_components())
}

fn damaged(error: DecodeErrors) -> LoadError {
    match error {
        DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_) => {
            LoadError::malformed("the JPEG is cut short")
        }
        other => malformed!("the JPEG is damaged: {}", other.to_string().trim()),
    }
}
