//! Aseprite's layer blend modes, on 8-bit pixels with straight alpha.

use glam::Vec3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

impl BlendMode {
    pub(super) fn from_code(code: u16) -> Option<Self> {
        use BlendMode::*;
        #[rustfmt::skip]
        const BY_CODE: [BlendMode; 19] = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition,
            Subtract, Divide,
        ];
        BY_CODE.get(usize::from(code)).copied()
    }

    /// The mode in a greyscale sprite, where Aseprite draws those that work on colour as normal.
    pub(super) fn in_gray(self) -> Self {
        match self {
            Self::Hue | Self::Saturation | Self::Color | Self::Luminosity => Self::Normal,
            other => other,
        }
    }

    /// Lays `top` over `back`.
    pub(super) fn blend(self, back: [u8; 4], top: [u8; 4], opacity: u8) -> [u8; 4] {
        let cover = scale(top[3], opacity);
        let plain = over(back, top, cover);
        if self == Self::Normal || back[3] == 0 || cover == 0 {
            return plain;
        }
        let unit = |[r, g, b, _]: [u8; 4]| Vec3::new(r.into(), g.into(), b.into()) / 255.0;
        let [r, g, b] = (self.mix(unit(back), unit(top)) * 255.0 + 0.5).to_array().map(|c| c as u8);
        let mixed = over(back, [r, g, b, top[3]], cover);
        // A mode shows only as far as there is something behind it.
        let weight = back[3] + scale(255 - back[3], scale(back[3], cover));
        std::array::from_fn(|c| {
            scale(plain[c], 255 - weight).saturating_add(scale(mixed[c], weight))
        })
    }

    /// The colour where both are opaque. Channels run from 0 to 1.
    fn mix(self, back: Vec3, top: Vec3) -> Vec3 {
        let each = |mix: fn(f32, f32) -> f32| {
            Vec3::from_array(std::array::from_fn(|c| mix(back[c], top[c])))
        };
        match self {
            Self::Normal => top,
            Self::Multiply => back * top,
            Self::Screen => back + top - back * top,
            Self::Overlay => each(|back, top| hard_light(top, back)),
            Self::Darken => back.min(top),
            Self::Lighten => back.max(top),
            Self::ColorDodge => each(|back, top| ratio(back, 1.0 - top)),
            Self::ColorBurn => each(|back, top| 1.0 - ratio(1.0 - back, top)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => (back - top).abs(),
            Self::Exclusion => back + top - 2.0 * back * top,
            Self::Hue => with_luminosity(with_saturation(top, saturation(back)), luminosity(back)),
            Self::Saturation => {
                with_luminosity(with_saturation(back, saturation(top)), luminosity(back))
            }
            Self::Color => with_luminosity(top, luminosity(back)),
            Self::Luminosity => with_luminosity(back, luminosity(top)),
            Self::Addition => (back + top).min(Vec3::ONE),
            Self::Subtract => (back - top).max(Vec3::ZERO),
            Self::Divide => each(ratio),
        }
    }
}

/// The product of two shares of 255, rounded.
pub(super) fn scale(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

/// `top`'s colour at an alpha of `cover`, over `back`. The division truncates, as Aseprite's does.
fn over(back: [u8; 4], top: [u8; 4], cover: u8) -> [u8; 4] {
    if cover == 0 {
        return back;
    }
    let alpha = cover + (back[3] - scale(back[3], cover));
    let channel = |c: usize| {
        let change = (i32::from(top[c]) - i32::from(back[c])) * i32::from(cover) / i32::from(alpha);
        (i32::from(back[c]) + change) as u8
    };
    [channel(0), channel(1), channel(2), alpha]
}

/// A quotient held to 1, where 0 over anything is 0.
fn ratio(part: f32, whole: f32) -> f32 {
    if part == 0.0 { 0.0 } else { (part / whole).min(1.0) }
}

fn hard_light(back: f32, top: f32) -> f32 {
    if top < 0.5 { 2.0 * back * top } else { 1.0 - 2.0 * (1.0 - back) * (1.0 - top) }
}

fn soft_light(back: f32, top: f32) -> f32 {
    let lifted =
        if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
    let reach = if top <= 0.5 { back * (1.0 - back) } else { lifted - back };
    back + (2.0 * top - 1.0) * reach
}

fn luminosity(color: Vec3) -> f32 {
    0.3 * color.x + 0.59 * color.y + 0.11 * color.z
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: Vec3, wanted: f32) -> Vec3 {
    match saturation(color) {
        0.0 => Vec3::ZERO,
        now => (color - color.min_element()) * (wanted / now),
    }
}

/// Shifts to the wanted luminosity, then fades towards grey until every channel is in range.
fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let tint = color - luminosity(color);
    let room = |space: f32, reach: f32| if reach > space { space / reach } else { 1.0 };
    wanted
        + tint
            * room(wanted, -tint.min_element())
                .min(room((1.0 - wanted).max(0.0), tint.max_element()))
}
