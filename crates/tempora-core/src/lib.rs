//! Integer time, clocks, eases and colour for Tempora. Nothing here knows of an ECS.
//!
//! Every function gives the same bits on every platform and at every SIMD width.

#![forbid(unsafe_code)]

mod color;
mod ease;
mod frame;
#[doc(hidden)]
pub mod internal;
pub mod math;
mod name;
mod rng;
mod simd;
mod time;

pub use color::{Color, ColorSpace, ParseColorError};
pub use ease::{CubicBezier, CustomEase, Ease, EaseError, Jump, Steps};
pub use frame::FrameId;
pub use name::{Name, UnknownName};
pub use rng::Rng;
pub use simd::Simd;
pub use time::clocks::{Clocks, Group};
pub use time::cycles::{MAX_CYCLES_PER_STEP, MAX_EVENTS_PER_STEP, Plays};
pub use time::play_state::PlayState;
pub use time::speed::SpeedError;
pub use time::ticks::{ParseTimeError, Time, TimeError, ms, secs};
