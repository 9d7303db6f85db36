//! Runs the manual's samples as tests. The example programs are beside the manifest.

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rendering.md")]
struct Rendering;
