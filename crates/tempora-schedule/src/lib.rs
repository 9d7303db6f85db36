//! A deterministic system scheduler and batch runner for hecs.

#![forbid(unsafe_code)]

mod executor;

#[cfg(feature = "rayon")]
pub use executor::Rayon;
pub use executor::{Executor, Serial, for_each_batch};
