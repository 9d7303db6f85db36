//! Animators in a hecs world.
//!
//! The logic and the components are `tempora-state`'s. This module finds the animators that are
//! due, runs them in batches and writes their sprites.
//!
//! In a step, the [`engine`] samples the host's [`conditions`], [`batch`] cuts the world's
//! [`columns`] into batches for the threads, and [`scan`] steps each batch. Whatever needs the full
//! logic goes through [`row`], which drives one entity; so does every call of a [`control`].
//!
//! An [`Animator`](tempora_state::Animator) is one ordinary component, with its wake time inside.
//! A separate column of wake times would scan faster, but each row that is due would then be one
//! more miss of the cache, and replacing or copying an animator could leave the two out of step.
//! What most animators never need is kept apart: the state machine, and the fade's timing, which
//! is added to an entity at its first fade.

mod batch;
mod columns;
mod conditions;
mod control;
mod engine;
mod event;
mod id_or_name;
mod row;
mod saved;
mod scan;

pub use control::AnimatorControl;
pub use engine::Animators;
pub use event::AnimatorEvent;
pub use id_or_name::IdOrName;
pub use saved::AnimatedSprites;
pub(crate) use saved::{AnimatorSnapshot, SavedAnimators};
