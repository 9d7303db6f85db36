//! Tests of scenes from RON files.

mod errors;
mod limits;
mod mutation;
mod reloading;
mod samples;
mod spawning;
mod support;
