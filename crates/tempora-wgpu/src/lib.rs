//! Draws Tempora's [draw lists](tempora_sprite::DrawList) with wgpu.
//!
//! | To draw | Use |
//! |---|---|
//! | Inside a render pass of your own | [`Renderer`], with one [`CameraBuffers`] for each camera |
//! | A whole frame, on a texture or a surface | [`Compositor`] |
//! | A whole frame, into an [`Image`](tempora_sprite::Image) | [`Offscreen`] |

#![forbid(unsafe_code)]

mod buffers;
mod compositor;
mod error;
mod format;
mod gpu;
mod offscreen;
mod pipelines;
mod readback;
mod renderer;
mod resources;
mod textures;

pub use buffers::CameraBuffers;
pub use compositor::Compositor;
pub use error::RenderError;
pub use format::{Alpha, PassFormat};
pub use gpu::Gpu;
pub use offscreen::Offscreen;
pub use readback::read_pixels;
pub use renderer::Renderer;
pub use wgpu;
