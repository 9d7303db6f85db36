//! Pixels in memory.

use std::fmt;

use glam::UVec2;

/// A picture in 8-bit sRGB with straight (not premultiplied) alpha, as PNG files hold it.
///
/// ```
/// use tempora_sprite::Image;
///
/// let checks = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0; 4] })?;
/// assert_eq!(checks.pixel(1, 1), Some([255; 4]));
/// # Ok::<(), tempora_sprite::ImageError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    rgba: Vec<u8>,
}

/// Why an [`Image`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// A side is 0 or over [`Image::MAX_SIDE`].
    #[error(
        "the size is {width} × {height}, but each side must be from 1 to {} px",
        Image::MAX_SIDE
    )]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
    },
    /// The number of bytes does not match the size.
    #[error("the image needs {expected} bytes of RGBA, but there are {found}")]
    #[non_exhaustive]
    Length {
        /// Four bytes for each pixel.
        expected: usize,
        /// The number given.
        found: usize,
    },
}

impl Image {
    /// The greatest width or height of an image or a texture, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// Takes over red, green, blue and alpha bytes, in rows from the top.
    ///
    /// # Errors
    /// If a side is 0 or over [`Image::MAX_SIDE`], or `rgba` has the wrong length.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, ImageError> {
        let expected = pixel_count(width, height)? * 4;
        if rgba.len() != expected {
            return Err(ImageError::Length { expected, found: rgba.len() });
        }
        Ok(Self { size: UVec2::new(width, height), rgba })
    }

    /// An image of one colour.
    ///
    /// # Errors
    /// If a side is 0 or over [`Image::MAX_SIDE`].
    pub fn filled(width: u32, height: u32, pixel: [u8; 4]) -> Result<Self, ImageError> {
        Self::new(width, height, pixel.repeat(pixel_count(width, height)?))
    }

    /// An image whose pixel in column `x` and row `y` is `pixel(x, y)`.
    ///
    /// # Errors
    /// If a side is 0 or over [`Image::MAX_SIDE`].
    pub fn from_fn(
        width: u32,
        height: u32,
        mut pixel: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Result<Self, ImageError> {
        let mut pixels = Vec::with_capacity(pixel_count(width, height)?);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self::new(width, height, pixels.into_flattened())
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.size.y
    }

    /// The width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The pixel in column `x` and row `y`, or `None` outside the image.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        (x < self.size.x && y < self.size.y).then(|| self.pixels()[(y * self.size.x + x) as usize])
    }

    /// Every pixel, in rows from the top.
    #[inline]
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    /// Every pixel, in rows from the top, for writing.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.rgba.as_chunks_mut().0
    }

    /// The pixels as bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.rgba
    }

    /// Gives up the bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.rgba
    }

    /// The pixels as bytes, with red, green and blue multiplied by alpha. A renderer that filters
    /// with a sampler should upload these, or edges get a dark fringe.
    pub fn to_premultiplied_bytes(&self) -> Vec<u8> {
        self.pixels().iter().flat_map(|&pixel| premultiply(pixel)).collect()
    }

    /// Turns pixels that a renderer wrote with premultiplied alpha into the straight alpha of an
    /// image.
    ///
    /// Light that was added to a transparent background has more colour than alpha, which straight
    /// alpha cannot hold. It gets the least alpha that keeps its colour.
    pub fn unpremultiply(&mut self) {
        for pixel in self.pixels_mut().iter_mut().filter(|pixel| pixel[3] != u8::MAX) {
            let alpha = pixel.iter().copied().fold(0, u8::max);
            let divisor = u32::from(alpha.max(1));
            *pixel =
                pixel.map(|channel| ((u32::from(channel) * 255 + divisor / 2) / divisor) as u8);
            pixel[3] = alpha;
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} × {})", self.size.x, self.size.y)
    }
}

/// The number of pixels in a picture of this size, if the size is allowed.
pub(crate) fn pixel_count(width: u32, height: u32) -> Result<usize, ImageError> {
    let allowed = 1..=Image::MAX_SIDE;
    if allowed.contains(&width) && allowed.contains(&height) {
        Ok(width as usize * height as usize)
    } else {
        Err(ImageError::Size { width, height })
    }
}

/// A colour with straight alpha as a premultiplied one, rounded to the nearest.
#[inline]
pub(crate) fn premultiply([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let times_alpha = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
    [times_alpha(red), times_alpha(green), times_alpha(blue), alpha]
}
