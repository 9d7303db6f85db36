//! Reads the values of options that several commands share.

use tempora::glam::{UVec2, uvec2};
use tempora::{Image, Time};

/// A time with its unit, as files write it. A bare number is seconds.
pub(crate) fn time(text: &str) -> Result<Time, String> {
    let time = text.parse::<Time>().or_else(|error| format!("{text}s").parse().map_err(|_| error));
    time.map_err(|error| error.to_string())?.check().map_err(|error| error.to_string())
}

/// `640x360`, or one number for a square.
pub(crate) fn size(text: &str) -> Result<UVec2, String> {
    pair(text, 1)
}

/// `2x4`, or one number for both axes.
pub(crate) fn gap(text: &str) -> Result<UVec2, String> {
    pair(text, 0)
}

fn pair(text: &str, least: u32) -> Result<UVec2, String> {
    let (x, y) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let side = |text: &str| {
        text.trim().parse().ok().filter(|side| (least..=Image::MAX_SIDE).contains(side))
    };
    side(x).zip(side(y)).map(|(x, y)| uvec2(x, y)).ok_or_else(|| {
        format!("expected pixels such as 32x24 or 32, each from {least} to {}", Image::MAX_SIDE)
    })
}

/// A number from `least` to `most`.
pub(crate) fn factor(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}
