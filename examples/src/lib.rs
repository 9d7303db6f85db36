//! What the examples share: built-in art, scenery, on-screen text and a way to run.
//!
//! The programs themselves are beside the manifest. This crate also runs the manual's samples as tests.

mod art;
mod demo;
pub mod hud;
pub mod palette;
pub mod scenery;

pub use art::{Art, atlas};
pub use demo::{Demo, VIEW};

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rendering.md")]
struct Rendering;

#[cfg(doctest)]
#[doc = include_str!("../../docs/tweens.md")]
struct Tweens;

#[cfg(doctest)]
#[doc = include_str!("../../docs/timelines.md")]
struct Timelines;
