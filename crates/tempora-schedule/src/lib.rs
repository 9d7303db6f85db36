//! A deterministic system scheduler and batch runner for hecs.

#![forbid(unsafe_code)]

mod executor;

pub use executor::{BatchOutput, Executor, Serial, for_each_batch};
#[cfg(feature = "rayon")]
pub use executor::{PoolError, Rayon};
