//! Stages, headless and in a window. Tests that need a display start an X server of their own.

#[cfg(target_os = "linux")]
mod fallbacks;
mod headless;
mod options;
#[cfg(target_os = "linux")]
mod windowed;

use tempora::window::Stage;
use tempora::{Color, Image, Sprite, Transform};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];

/// A black stage with a red square of this size at the world's origin.
fn stage_with_square(side: u32) -> (Stage, tempora::hecs::Entity) {
    let mut stage = Stage::new();
    stage.background = Color::BLACK;
    let frame = stage.sheets.add_image("square", Image::filled(side, side, RED).unwrap()).unwrap();
    let square = stage.world.spawn((Transform::IDENTITY, Sprite::new(frame)));
    (stage, square)
}
