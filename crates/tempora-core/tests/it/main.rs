//! Tests of the public API.

mod clocks;
mod color;
mod eases;
mod math;
mod order;
mod time;
