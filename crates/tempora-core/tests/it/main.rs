//! Tests of the public API.

mod clocks;
mod color;
mod eases;
mod event_sorter;
mod math;
mod time;
