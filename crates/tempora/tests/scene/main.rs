//! Tests of scenes from RON files.

mod characters;
mod diagnosis;
mod errors;
mod labels;
mod limits;
mod mutation;
mod reloading;
mod samples;
mod seeking;
mod spawning;
mod support;
