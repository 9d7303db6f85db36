//! The pictures that this game draws for itself.

use tempora::glam::{IVec2, ivec2};
use tempora::prelude::*;
use tempora::{ColorSpace, Image, ImageError};
use tempora_examples::palette::{GOLD, GREY, INK, PANEL, PAPER, RED};

/// The side of a figure's frames.
pub(crate) const CELL: i32 = 24;

/// Pixel art, a letter for a pixel. `l`, `m` and `d` are light, middle and dark shades of one colour.
/// `A` shows only in even poses, and `B` in odd ones.
pub(crate) type Figure = &'static [&'static str];

pub(crate) const SLIME: Figure = &[
    "....llllll....",
    "..llwwlllllm..",
    ".llwwllllllmm.",
    ".llllllllllmm.",
    "llllllkllkllmm",
    "llllllkllkllmm",
    "mlllllllllllmm",
    "mmlllllkklmmmm",
    ".mmmmmmmmmmmd.",
    "..dddddddddd..",
];
pub(crate) const BAT: Figure = &[
    "A.....m..m.....A",
    "AA....mmmm....AA",
    "AAA..mllllm..AAA",
    ".AAAmllyllymAAA.",
    "..mmmllllllmmm..",
    ".BBBmmlwllwmBBB.",
    "BBBB.mmmmmm.BBBB",
    "BB.B..dddd..B.BB",
    "B..............B",
    "................",
    "................",
];
pub(crate) const TOADSTOOL: Figure = &[
    "....llllll....",
    "..llllwwlllm..",
    ".llllwwwwlllm.",
    "lwwlllwwllllwm",
    "lwwllllllllwwm",
    "mmmmmmwwmmmmmm",
    ".dddddddddddd.",
    "...sbbbbbbb...",
    "...sbbkbbkb...",
    "...sbbkbbkb...",
    "...sbbbbbbb...",
    "....ssssss....",
    "...AABB.BBAA..",
];
pub(crate) const KNIGHT: Figure = &[
    "..rrr.......",
    ".rr.mmmmm...",
    "...mllllwm..",
    "..mlllllllm.",
    "..mllkkkkkm.",
    "..mllkykykm.",
    "..mllllkllm.",
    "...mmmmmmm..",
    "..dmllllmd..",
    ".sdmlyylmdbb",
    "..dmllllmd..",
    "...mmmmmm...",
    "..AABB.BBAA.",
    "..AABB.BBAA.",
];
pub(crate) const SPEAR: Figure = &[
    ".w.", ".w.", "wws", "wws", ".s.", "rrr", ".m.", ".m.", ".m.", ".m.", ".m.", ".m.", ".m.",
    ".m.", ".m.", ".d.",
];

/// A figure with a dark edge, standing on the bottom of a cell and stretched about its feet.
pub(crate) fn figure(
    rows: Figure,
    color: Color,
    pose: usize,
    stretch: Vec2,
) -> std::result::Result<Image, ImageError> {
    let shade = |share| color.mix(INK, share, ColorSpace::Oklab);
    let feet = vec2(CELL as f32 / 2., CELL as f32 - 1.);
    let paint = |at: IVec2| {
        let cell = (at.as_vec2() + 0.5 - feet) / stretch;
        let cell = (cell + vec2(rows[0].len() as f32 / 2., rows.len() as f32)).floor().as_ivec2();
        let row = rows.get(usize::try_from(cell.y).ok()?)?.as_bytes();
        Some(match (row.get(usize::try_from(cell.x).ok()?)?, pose % 2) {
            (b'l', _) => color,
            (b'm', _) | (b'A', 0) | (b'B', 1) => shade(0.25),
            (b'd', _) => shade(0.5),
            (b'w', _) => PAPER,
            (b'b', _) => Color::hex(0xf0d9b5),
            (b's', _) => Color::hex(0xb89f93),
            (b'k', _) => INK,
            (b'r', _) => RED,
            (b'y', _) => GOLD,
            _ => return None,
        })
    };
    Image::from_fn(CELL as u32, CELL as u32, |x, y| {
        let at = ivec2(x as i32, y as i32);
        let mut beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
        let edge = || beside.find_map(|step| paint(at + step)).map(|_| INK);
        paint(at).or_else(edge).map_or([0; 4], Color::to_rgba8)
    })
}

/// A meadow at night, which tiles.
pub(crate) fn meadow() -> std::result::Result<Image, ImageError> {
    const SIDE: u32 = 192;
    let noise = |x: u32, y: u32| Rng::keyed(u64::from(x % SIDE), u64::from(y % SIDE)).unit();
    Image::from_fn(SIDE, SIDE, |x, y| {
        let is_tuft = |right, down| noise(x + right, y + down) < 0.004;
        let color = match () {
            () if noise(x, y) > 0.9993 => 0xc9c2e8,
            () if is_tuft(1, 0) || is_tuft(0, 1) || is_tuft(2, 1) => 0x356158,
            () if (x / 32 + y / 32).is_multiple_of(2) => 0x22403f,
            () => 0x203b3c,
        };
        Color::hex(color).to_rgba8()
    })
}

/// Darkness that is clear in the middle.
pub(crate) fn vignette() -> std::result::Result<Image, ImageError> {
    Image::from_fn(64, 64, |x, y| {
        let distance = (vec2(x as f32, y as f32) / 31.5 - 1.).length();
        INK.with_alpha((0.6 * (distance - 0.4)).max(0.)).to_rgba8()
    })
}

/// A card with a border of 3 px and clipped corners.
pub(crate) fn card() -> std::result::Result<Image, ImageError> {
    Image::from_fn(7, 7, |x, y| {
        let (across, down) = (x.min(6 - x), y.min(6 - y));
        let color = match (across.min(down), across + down) {
            (_, 0) => Color::TRANSPARENT,
            (0, _) | (1, 2) => INK,
            (1, _) => GREY,
            _ => PANEL,
        };
        color.to_rgba8()
    })
}
