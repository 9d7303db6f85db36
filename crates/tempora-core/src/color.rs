//! Colours, and the spaces that they mix in.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::math::lerp;

/// An sRGB colour with straight alpha. Channels run from 0 to 1, and are clamped only when drawn.
///
/// In text it is `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

/// Where two colours are mixed. Alpha mixes linearly in all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColorSpace {
    /// The stored channels, as CSS and most tools do.
    #[default]
    Srgb,
    /// Linear light, as lamps add up.
    Linear,
    /// Oklab, in which steps look even.
    Oklab,
}

// Björn Ottosson's published Oklab matrices, row by row.
const RGB_TO_CONES: [[f32; 3]; 3] = [
    [0.412_221_46, 0.536_332_55, 0.051_445_995],
    [0.211_903_5, 0.680_699_5, 0.107_396_96],
    [0.088_302_46, 0.281_718_85, 0.629_978_7],
];
const CONES_TO_RGB: [[f32; 3]; 3] = [
    [4.076_741_7, -3.307_711_6, 0.230_969_94],
    [-1.268_438, 2.609_757_4, -0.341_319_38],
    [-0.004_196_086_4, -0.703_418_6, 1.707_614_7],
];

impl Color {
    /// Opaque white, the tint that changes nothing.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Fully transparent black.
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);

    /// An opaque colour.
    #[inline]
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// A colour with straight alpha.
    #[inline]
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::from_rgba8([r, g, b, 255])
    }

    /// A colour from 8-bit channels.
    #[inline]
    pub const fn from_rgba8([r, g, b, a]: [u8; 4]) -> Self {
        Self::rgba(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// The nearest 8-bit channels, clamped. A NaN gives 0.
    #[inline]
    pub fn to_rgba8(self) -> [u8; 4] {
        self.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// A colour from red, green, blue and alpha.
    #[inline]
    pub const fn from_array([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }

    /// Red, green, blue and alpha.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// This colour with another opacity.
    #[inline]
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Red, green and blue in linear light, and alpha.
    pub fn to_linear(self) -> [f32; 4] {
        [decode(self.r), decode(self.g), decode(self.b), self.a]
    }

    /// The inverse of [`to_linear`](Self::to_linear).
    pub fn from_linear([r, g, b, a]: [f32; 4]) -> Self {
        Self::rgba(encode(r), encode(g), encode(b), a)
    }

    /// The colour a share `t` of the way to `other`. Exactly `self` at 0 and `other` at 1.
    #[must_use]
    pub fn mix(self, other: Self, t: f32, space: ColorSpace) -> Self {
        if t == 0.0 || t == 1.0 {
            return if t == 0.0 { self } else { other };
        }
        let (from, to) = (color_coordinates(self, space), color_coordinates(other, space));
        let mixed @ [l, m, s, a] = std::array::from_fn(|axis| lerp(from[axis], to[axis], t));
        match space {
            ColorSpace::Srgb => Self::from_array(mixed),
            ColorSpace::Linear => Self::from_linear(mixed),
            ColorSpace::Oklab => {
                let [r, g, b] = oklab_to_light([l, m, s]);
                Self::from_linear([r, g, b, a])
            }
        }
    }
}

/// The four numbers that mix linearly in `space`, with alpha last.
///
/// Oklab is a linear map of the cube roots of cone responses, so mixing those is mixing in it.
pub fn color_coordinates(color: Color, space: ColorSpace) -> [f32; 4] {
    match space {
        ColorSpace::Srgb => color.to_array(),
        ColorSpace::Linear => color.to_linear(),
        ColorSpace::Oklab => {
            let [r, g, b, a] = color.to_linear();
            let [l, m, s] = transform(RGB_TO_CONES, [r, g, b]).map(libm::cbrtf);
            [l, m, s, a]
        }
    }
}

/// Red, green and blue in linear light, from the first three Oklab [`color_coordinates`].
#[inline(always)]
pub fn oklab_to_light([l, m, s]: [f32; 3]) -> [f32; 3] {
    transform(CONES_TO_RGB, [l * l * l, m * m * m, s * s * s])
}

#[inline(always)]
fn transform([first, second, third]: [[f32; 3]; 3], [x, y, z]: [f32; 3]) -> [f32; 3] {
    let dot = |row: [f32; 3]| row[0] * x + row[1] * y + row[2] * z;
    [dot(first), dot(second), dot(third)]
}

/// The sRGB curve, mirrored below zero so that overshoot stays finite.
fn decode(channel: f32) -> f32 {
    let size = channel.abs();
    let light =
        if size <= 0.040_45 { size / 12.92 } else { libm::powf((size + 0.055) / 1.055, 2.4) };
    light.copysign(channel)
}

fn encode(light: f32) -> f32 {
    encode_with(light, libm::powf)
}

/// The inverse of the sRGB curve, given a function that raises a positive number to a power.
#[inline(always)]
pub fn encode_with(light: f32, power: impl Fn(f32, f32) -> f32) -> f32 {
    let size = light.abs();
    let curved = 1.055 * power(size, 1.0 / 2.4) - 0.055;
    let channel = if size <= 0.003_130_8 { size * 12.92 } else { curved };
    channel.copysign(light)
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

/// Writes the nearest 8-bit colour as `#rrggbb`, or `#rrggbbaa` unless it is opaque.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b, a] = self.to_rgba8();
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if a == 255 { Ok(()) } else { write!(f, "{a:02x}") }
    }
}

/// Text that is not a colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a colour: write #rgb, #rgba, #rrggbb or #rrggbbaa")]
pub struct ParseColorError {
    text: String,
}

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let digits = text.trim().strip_prefix('#')?.chars().map(|digit| digit.to_digit(16));
            let digits: Vec<u32> = digits.collect::<Option<_>>()?;
            let width = match digits.len() {
                3 | 4 => 1,
                6 | 8 => 2,
                _ => return None,
            };
            let mut channels = [255; 4];
            for (channel, pair) in channels.iter_mut().zip(digits.chunks(width)) {
                *channel = (pair[0] * 16 + pair[width - 1]) as u8;
            }
            Some(Self::from_rgba8(channels))
        };
        parse().ok_or_else(|| ParseColorError { text: text.to_owned() })
    }
}
