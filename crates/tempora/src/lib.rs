//! Fast, exact 2D animation for hecs.

mod animations;
#[cfg(feature = "window")]
pub mod window;

pub use animations::Animations;
pub use tempora_core::*;
pub use tempora_schedule as schedule;
#[allow(unused_imports)]
pub use tempora_sprite::*;
#[allow(unused_imports)]
pub use tempora_state::*;
pub use {glam, hecs};
