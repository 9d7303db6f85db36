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
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;

    #[doc = include_str!("../../docs/assets.md")]
    struct Assets;

    #[doc = include_str!("../../docs/clips-and-machines.md")]
    struct ClipsAndMachines;

    #[doc = include_str!("../../docs/determinism.md")]
    struct Determinism;

    #[doc = include_str!("../../docs/embedding.md")]
    struct Embedding;

    #[doc = include_str!("../../docs/formats.md")]
    struct Formats;

    #[doc = include_str!("../../docs/getting-started.md")]
    struct GettingStarted;

    #[doc = include_str!("../../docs/labels.md")]
    struct Labels;

    #[doc = include_str!("../../docs/parallax.md")]
    struct Parallax;

    #[doc = include_str!("../../docs/particles.md")]
    struct Particles;

    #[doc = include_str!("../../docs/platforms.md")]
    struct Platforms;

    #[doc = include_str!("../../docs/rendering.md")]
    struct Rendering;

    #[doc = include_str!("../../docs/sprites.md")]
    struct Sprites;

    #[doc = include_str!("../../docs/timelines.md")]
    struct Timelines;

    #[doc = include_str!("../../docs/tweens.md")]
    struct Tweens;
}
