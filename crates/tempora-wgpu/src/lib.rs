//! Draws Tempora's [draw lists](tempora_sprite::DrawList) with wgpu.
//!
//! | To draw | Use |
//! |---|---|
//! | Inside a render pass of your own | [`Renderer`], with one [`CameraBuffers`] for each camera |
//! | A whole frame, on a texture or a surface | [`Compositor`] |
//! | A whole frame, into an [`Image`](tempora_sprite::Image) | [`Offscreen`] |

// Each of those three wraps the one above it. `Renderer::prepare` has `textures` upload what each of
// the list's draw calls shows, has `bindings` bind those together, and copies the instances as they
// are into the camera's `buffers`. Each call then goes through one of `quad.wgsl`'s two `pipelines`.

#![forbid(unsafe_code)]

mod bindings;
mod buffers;
mod compositor;
mod descriptors;
mod error;
mod format;
mod gpu;
mod offscreen;
mod pipelines;
mod readback;
mod renderer;
mod textures;
mod upload;

pub use buffers::CameraBuffers;
pub use compositor::Compositor;
pub use error::RenderError;
pub use format::{Alpha, PassFormat};
pub use gpu::Gpu;
pub use offscreen::Offscreen;
pub use readback::read_pixels;
pub use renderer::Renderer;
pub use wgpu;
