//! Animators and state machines in a hecs world, through the public API.

mod choices;
mod controls;
mod crowds;
mod cues;
mod fades;
mod playing;
mod replacing;
mod stage;
mod timed;
mod transitions;
mod world;
