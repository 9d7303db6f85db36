//! A short way from nothing to a running scene, in a window, in a browser or headless.
//!
//! ```no_run
//! use tempora::glam::vec2;
//! use tempora::window::{BoxError, Key, Options, Stage};
//! use tempora::{Image, Sprite, Text, Transform};
//!
//! fn main() -> Result<(), BoxError> {
//!     let mut stage = Stage::new();
//!     let block = stage.sheets.add_image("block", Image::filled(32, 32, [255, 140, 60, 255])?)?;
//!     let hero = stage.world.spawn((Transform::IDENTITY, Sprite::new(block)));
//!
//!     let report = stage.run(Options::new("Block").command_line()?, |stage| {
//!         let run = stage.input.axis(Key::Left, Key::Right) * 300.0 * stage.dt.as_secs_f32();
//!         stage.world.get::<&mut Transform>(hero)?.position.x += run;
//!         stage.draw_text(&Text::new("Left and right to move", vec2(8., 8.)).on_screen());
//!         Ok(())
//!     })?;
//!     println!("{report}");
//!     Ok(())
//! }
//! ```
//!
//! The same program runs on a machine with no display or no GPU driver, and saves a picture there.
//! Built for WebAssembly, it runs in a canvas.

// `Stage::run` hands its closure to `desktop` or to `browser`. Both call the stage's own steps for
// each frame: advance, extract, and then draw, in a window or a canvas through `screen`. The
// closure reads `input`, and its text waits in `overlay` until after extraction.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod desktop;
mod error;
mod exit;
mod input;
mod key;
mod options;
mod overlay;
mod report;
mod screen;
mod stage;
mod stats;

#[cfg(target_family = "wasm")]
use self::browser as platform;
#[cfg(not(target_family = "wasm"))]
use self::desktop as platform;
pub use self::error::{BoxError, RunError};
pub use self::exit::show_errors;
pub use self::input::Input;
pub use self::key::{Button, Key, Switch};
pub use self::options::Options;
pub use self::report::Report;
pub use self::stage::Stage;
pub use self::stats::Stats;
