//! Tests of the public API.

mod executors;
mod support;
