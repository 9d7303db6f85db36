//! Colours that go with the art.

use tempora::Color;

/// Outlines and shadows.
pub const INK: Color = Color::hex(0x14121f);
/// What text sits on, over a picture.
pub const CARD: Color = INK.with_alpha(0.85);
/// What text and plots sit on.
pub const PANEL: Color = Color::hex(0x272b3f);
/// What matters less.
pub const GREY: Color = Color::hex(0x8f96b8);
/// Text.
pub const PAPER: Color = Color::hex(0xfff8ec);
/// The rabbit's scarf.
pub const RED: Color = Color::hex(0xff5d73);
/// Coins and stars.
pub const GOLD: Color = Color::hex(0xffc94a);
/// Grass.
pub const GREEN: Color = Color::hex(0x7ddf83);
/// The sky.
pub const BLUE: Color = Color::hex(0x5cb8ff);
/// Far mountains.
pub const VIOLET: Color = Color::hex(0xb98cff);
/// The five bright ones, for telling things apart.
pub const BRIGHT: [Color; 5] = [RED, GOLD, GREEN, BLUE, VIOLET];
