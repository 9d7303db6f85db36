//! [`Animations`], which joins the engines of the other crates into one step.
//!
//! A step runs the [`systems`](crate::systems) in order. Tweens and timelines go first, and `cues`
//! hands what the timelines ask for to animators and emitters before those are stepped. `events`
//! merges each engine's events into one stream. `delivery` takes those to the closures and futures
//! that `listeners` holds for each `source`, and then carries out any `despawn` that waited for them.

mod animations;
pub(crate) mod cues;
pub(crate) mod delivery;
pub(crate) mod despawn;
pub(crate) mod events;
pub(crate) mod listeners;
pub(crate) mod source;

pub use self::animations::Animations;
