//! One camera's frame on the GPU, and the commands that draw it.

use std::ops::Range;
use std::sync::Arc;

use tempora_core::Color;
use tempora_schedule::Executor;
use tempora_sprite::{DrawList, Instance, PixelRect};
use wgpu::BufferUsages;

use crate::descriptors::{begin_pass, create_buffer};
use crate::error::checked;
use crate::pipelines::{Pipelines, Shader};
use crate::upload::write_shared;
use crate::{PassFormat, RenderError};

/// What one camera sees, on the GPU. [`Renderer::prepare`](crate::Renderer::prepare) fills it.
///
/// Keep one for each camera from frame to frame, so that its buffers are used again. They are
/// written through the queue: prepared twice before one submission, they show the later list both
/// times.
///
/// It holds all that it needs to draw, so it can go where the renderer cannot, such as into the
/// paint callback of a user interface. Until it has been prepared it draws nothing.
#[derive(Debug, Default)]
pub struct CameraBuffers {
    pub(crate) storage: Option<GpuBuffers>,
    pub(crate) calls: Vec<BoundCall>,
    pub(crate) viewport: PixelRect,
    /// For the host's pass. `None` until first prepared.
    pub(crate) pipelines: Option<Pipelines>,
    /// The camera's target, with the pipelines for that one's format.
    pub(crate) target: Option<(wgpu::TextureView, Pipelines)>,
}

/// One of a list's draw calls, with its textures bound.
#[derive(Debug)]
pub(crate) struct BoundCall {
    pub(crate) textures: wgpu::BindGroup,
    pub(crate) multiply: bool,
    pub(crate) instances: Range<u32>,
}

impl CameraBuffers {
    /// Holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of draw calls that drawing records.
    pub fn draw_calls(&self) -> usize {
        self.calls.len()
    }

    /// Draws in a pass that has the renderer's [`PassFormat`].
    ///
    /// The camera's view fills the pass's viewport, which is the whole attachment unless it was
    /// set. This leaves the viewport and the scissor alone, and replaces the pipeline, bind groups
    /// 0 and 1, and vertex buffer 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(pipelines) = &self.pipelines {
            self.record(pass, pipelines);
        }
    }

    /// Sets the pass's viewport to the camera's, for a camera that fills only part of the
    /// attachment.
    ///
    /// It stays set for later draws. A camera that has nothing to draw sets nothing.
    pub fn set_viewport(&self, pass: &mut wgpu::RenderPass<'_>) {
        if !self.calls.is_empty() {
            let PixelRect { x, y, width, height } = self.viewport;
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        }
    }

    /// Draws on the camera's [target](tempora_sprite::Camera::target), in a pass of its own, after
    /// clearing the whole of it if a colour is given. Does nothing for a camera with no target.
    ///
    /// Record this before the passes that show the target.
    pub fn draw_target(&self, encoder: &mut wgpu::CommandEncoder, clear: Option<Color>) {
        if let Some((view, pipelines)) = &self.target {
            let clear = clear.map(|color| PassFormat::PLAIN.clear_color(color));
            let mut pass = begin_pass(encoder, view, None, clear);
            self.set_viewport(&mut pass);
            self.record(&mut pass, pipelines);
        }
    }

    pub(crate) fn target_view(&self) -> Option<&wgpu::TextureView> {
        self.target.as_ref().map(|(view, _)| view)
    }

    /// Forgets the frame and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.calls.clear();
        self.target = None;
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &Pipelines) {
        let Some(storage) = self.storage.as_ref().filter(|_| !self.calls.is_empty()) else {
            return;
        };
        pass.set_bind_group(0, &storage.camera_group, &[]);
        pass.set_vertex_buffer(0, storage.instances.slice(..));
        // wgpu drops changes of state that change nothing.
        for call in &self.calls {
            pass.set_pipeline(if call.multiply { &pipelines.multiply } else { &pipelines.over });
            pass.set_bind_group(1, &call.textures, &[]);
            pass.draw(0..4, call.instances.clone());
        }
    }
}

/// The shader's `Camera`: the two axes and the translation of the view, and the viewport's size.
type CameraUniform = [[f32; 2]; 4];

/// A camera's uniform and its instances, which are kept from frame to frame.
#[derive(Debug)]
pub(crate) struct GpuBuffers {
    /// Tells which renderer, and so which device, the buffers belong to.
    shader: Arc<Shader>,
    camera: wgpu::Buffer,
    camera_group: wgpu::BindGroup,
    instances: wgpu::Buffer,
}

impl GpuBuffers {
    /// Keeps `old` if it is this renderer's and holds `quads`, and otherwise makes new buffers.
    pub(crate) fn reserve(
        old: Option<Self>,
        device: &wgpu::Device,
        shader: &Arc<Shader>,
        quads: usize,
    ) -> Result<Self, RenderError> {
        let capacity =
            |bytes: u64| (bytes / size_of::<Instance>() as u64).min(u32::MAX.into()) as usize;
        let fits = |old: &Self| {
            Arc::ptr_eq(&old.shader, shader) && quads <= capacity(old.instances.size())
        };
        if let Some(old) = old.filter(fits) {
            return Ok(old);
        }
        let limit = capacity(device.limits().max_buffer_size);
        if quads > limit {
            return Err(RenderError::TooManyQuads { quads, limit });
        }
        checked(device, || {
            let bytes = quads.next_power_of_two().min(limit) * size_of::<Instance>();
            let instances = create_buffer(device, "tempora instances", bytes, BufferUsages::VERTEX);
            let camera = create_buffer(
                device,
                "tempora camera",
                size_of::<CameraUniform>(),
                BufferUsages::UNIFORM,
            );
            let camera_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("tempora camera"),
                layout: &shader.camera_layout,
                entries: &[wgpu::BindGroupEntry {
                    binding: 0,
                    resource: camera.as_entire_binding(),
                }],
            });
            Self { shader: Arc::clone(shader), camera, camera_group, instances }
        })
    }

    pub(crate) fn write(&self, queue: &wgpu::Queue, list: &DrawList, executor: &dyn Executor) {
        let view = list.view();
        let [x_axis, y_axis, translation] = view.world_to_viewport().to_cols_array_2d();
        let camera: CameraUniform =
            [x_axis, y_axis, translation, view.camera().viewport.size().as_vec2().into()];
        queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));
        write_shared(queue, &self.instances, bytemuck::cast_slice(list.instances()), executor);
    }
}
