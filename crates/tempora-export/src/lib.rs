//! Draws a scene or a clip on the CPU, and writes it as a GIF or an animated PNG.
//!
//! This library exists for the `tempora` and `tempora-editor` programs. It is not for other crates:
//! any release may change any of it.

#![forbid(unsafe_code)]

mod apng;
mod change;
mod gif;
mod palette;
mod plan;
mod subject;

pub use self::apng::write_apng;
pub use self::gif::{MOST_GIF_FPS, write_gif};
pub use self::plan::RenderPlan;
pub use self::subject::{Prepare, Subject};
