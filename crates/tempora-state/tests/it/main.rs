//! Clips and machines, with no ECS.

mod choices;
mod clips;
mod controls;
mod fades;
mod machines;
mod playing;
mod properties;
mod replacing;
mod rig;
mod saving;
mod timed;
mod transitions;
