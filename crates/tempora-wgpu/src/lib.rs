//! Draws Tempora's draw lists into a wgpu render pass.
