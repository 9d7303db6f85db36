//! Animators and state machines in a hecs world, through the public API.
//!
//! The rules of playing are tested in `tempora-state`. These tests are of what a world adds.

mod controls;
mod crowds;
mod cues;
mod fades;
mod playing;
mod replacing;
mod stage;
mod transitions;
mod world;
