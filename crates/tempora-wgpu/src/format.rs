//! How a pass's attachments and a host's textures hold their colours.

use tempora_core::Color;
use wgpu::TextureFormat;

/// The attachments of the render passes that a [`Renderer`](crate::Renderer) draws in.
///
/// Opaque colours come out the same on every format. Translucent ones are blended by the hardware,
/// in whatever the attachment holds:
///
/// | Format | Blends in |
/// |---|---|
/// | Plain, such as `Bgra8Unorm` | sRGB values, as paint programs, browsers and the CPU renderer do |
/// | `…Srgb` or floating point | Linear light |
///
/// ```
/// use tempora_wgpu::{PassFormat, wgpu::TextureFormat};
///
/// let format = PassFormat::new(TextureFormat::Bgra8UnormSrgb).with_depth(TextureFormat::Depth32Float);
/// assert_eq!(format.samples, 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PassFormat {
    /// The format of the one colour attachment.
    pub color: TextureFormat,
    /// The samples per pixel; 1 by default.
    pub samples: u32,
    /// The format of the depth or stencil attachment, if any. Tempora neither tests nor writes it.
    pub depth: Option<TextureFormat>,
}

impl PassFormat {
    /// The format of cameras' targets and of off-screen pictures.
    pub(crate) const PLAIN: Self = Self::new(TextureFormat::Rgba8Unorm);

    /// One sample per pixel, and no depth.
    pub const fn new(color: TextureFormat) -> Self {
        Self { color, samples: 1, depth: None }
    }

    /// Sets the samples per pixel.
    #[must_use]
    pub const fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets the format of the depth or stencil attachment.
    #[must_use]
    pub const fn with_depth(self, depth: TextureFormat) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// The value that clears the colour attachment to `color`.
    pub fn clear_color(&self, color: Color) -> wgpu::Color {
        let color = Color::from_rgba8(color.to_rgba8());
        let channels =
            if holds_linear_light(self.color) { color.to_linear() } else { color.to_array() };
        let [r, g, b, a] = channels.map(f64::from);
        wgpu::Color { r: r * a, g: g * a, b: b * a, a }
    }
}

/// Whether a texture's colours have been multiplied by their alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alpha {
    /// They have not, as in a PNG file.
    Straight,
    /// They have, as in most things that were rendered.
    Premultiplied,
}

/// Whether shaders read and write linear light, not sRGB values, in a texture of this format.
pub(crate) fn holds_linear_light(format: TextureFormat) -> bool {
    use TextureFormat::*;
    format.is_srgb()
        || matches!(
            format,
            Rgba16Float | Rgba32Float | Rg11b10Ufloat | Rgb9e5Ufloat | Bc6hRgbUfloat | Bc6hRgbFloat
        )
}
