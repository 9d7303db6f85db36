//! Integer time, clocks, eases and colour for Tempora. Nothing here knows of an ECS.
//!
//! Every function gives the same bits on every platform and at every SIMD width.

#![forbid(unsafe_code)]

mod clocks;
mod color;
mod cycles;
mod ease;
mod frame;
pub mod math;
mod name;
mod order;
mod play_state;
mod playhead;
mod radix;
mod rng;
#[doc(hidden)]
pub mod saving;
mod simd;
mod speed;
mod time;

pub use clocks::{Clocks, Group};
pub use color::{Color, ColorSpace, ParseColorError};
#[doc(hidden)]
pub use cycles::{CyclePoint, Cycles};
pub use cycles::{MAX_CYCLES_PER_STEP, Plays};
pub use ease::{CubicBezier, CustomEase, Ease, EaseError, Jump, Steps};
pub use frame::FrameId;
pub use name::{Name, UnknownName};
#[doc(hidden)]
pub use order::EventSorter;
pub use play_state::PlayState;
#[doc(hidden)]
pub use playhead::Playhead;
#[doc(hidden)]
pub use radix::sort_roughly;
pub use rng::Rng;
pub use simd::Simd;
#[doc(hidden)]
pub use speed::Speed;
pub use speed::SpeedError;
pub use time::{ParseTimeError, Time, TimeError, ms, secs};
