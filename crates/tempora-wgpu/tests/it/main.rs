//! Pixel tests. Those that need a GPU adapter are ignored by default; lavapipe is enough for them.

#[macro_use]
mod support;

mod agreement;
mod atlases;
mod cameras;
mod effects;
mod host;
mod limits;
mod many_textures;
mod mipmaps;
mod sprites;
