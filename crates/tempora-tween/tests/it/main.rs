//! Tweens and timelines, driven through the public API in a real world.

mod bad_input;
mod chains;
mod clocks;
mod exactness;
mod following;
mod formulas;
mod life;
mod long_steps;
mod medley;
mod model;
mod motions;
mod overwriting;
mod random;
mod rig;
mod targets;
mod timeline_layout;
mod timeline_playback;
mod timeline_values;
mod values;
mod worlds;
