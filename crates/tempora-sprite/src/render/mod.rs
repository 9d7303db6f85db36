//! From a world to pixels, with no GPU.
//!
//! ```text
//! world + camera + order --extract--> list --cpu, or any other renderer--> image
//!                                      ^
//!                          regions and text
//! ```
//!
//! The [`list`] is the boundary: a renderer reads it and the sheets, and never the world.
//!
//! A new look for sprites starts in `extract/quad.rs`, which turns one sprite into its quads. If
//! quads of today's kind cannot show it, it also needs a flag in `list/instance.rs`, which
//! `cpu/paint.rs` and `tempora-wgpu`'s `quad.wgsl` must both obey.

pub(crate) mod cpu;
pub(crate) mod extract;
pub(crate) mod list;
pub(crate) mod order;
pub(crate) mod text;
