//! [`Animations`], which joins the engines of the other crates into one step.
//!
//! A step runs the [`systems`](crate::systems) in order. Tweens and timelines go first, and `cues`
//! hands what the timelines ask for to animators and emitters before those are stepped. `events`
//! merges each engine's events into one stream, and `listeners` calls closures and futures with it.

mod animations;
pub(crate) mod cues;
pub(crate) mod events;
pub(crate) mod listeners;

pub use self::animations::Animations;
