//! Takes draw lists and textures to the GPU.

use std::sync::Arc;

use tempora_schedule::{Executor, Serial};
use tempora_sprite::{DrawList, PixelRect, Sheets, TextureId};

use crate::buffers::{BoundCall, GpuBuffers};
use crate::error::{LossProbe, check_device, checked};
use crate::pipelines::{Pipelines, Shader};
use crate::textures::Textures;
use crate::{Alpha, CameraBuffers, PassFormat, RenderError};

/// The pipelines and textures that all cameras share, on the host's device.
///
/// It never submits, waits or presents: the host does.
///
/// ```
/// use tempora_sprite::{DrawList, Sheets};
/// use tempora_wgpu::{CameraBuffers, RenderError, Renderer, wgpu};
///
/// fn frame(
///     renderer: &mut Renderer,
///     buffers: &mut CameraBuffers,
///     (list, sheets): (&DrawList, &Sheets),
///     pass: &mut wgpu::RenderPass<'_>,
/// ) -> Result<(), RenderError> {
///     renderer.prepare(buffers, list, sheets)?;
///     // The host's own draws can come before this, and after it.
///     buffers.draw(pass);
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    format: PassFormat,
    shader: Arc<Shader>,
    pipelines: Pipelines,
    /// Compiled when a camera first has a target.
    target_pipelines: Option<Pipelines>,
    textures: Textures,
    probe: LossProbe,
}

impl Renderer {
    /// Compiles the pipelines for passes of this format.
    ///
    /// # Errors
    /// If the device cannot blend on that format, or does not have that sample count or depth
    /// format, or is lost.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: PassFormat,
    ) -> Result<Self, RenderError> {
        let renderer = checked(device, || {
            let shader = Arc::new(Shader::new(device));
            let pipelines = shader.pipelines(device, format);
            Self {
                device: device.clone(),
                queue: queue.clone(),
                format,
                target_pipelines: (format == PassFormat::PLAIN).then(|| pipelines.clone()),
                pipelines,
                textures: Textures::new(device, queue, &shader.texture_layout),
                shader,
                probe: LossProbe::new(device),
            }
        });
        // Whatever is made on a lost device is invalid, so its other errors mislead.
        check_device(device, queue).and(renderer)
    }

    /// The format of the passes that it draws in.
    pub fn format(&self) -> PassFormat {
        self.format
    }

    /// Copies a draw list into a camera's buffers, and uploads the images that it is the first to
    /// show.
    ///
    /// An image that has been replaced is uploaded again. An external texture shows nothing until a
    /// camera has drawn on it or the host has [lent](Self::lend_texture) one.
    ///
    /// # Errors
    /// If a texture, the viewport or the number of quads is over the device's limits, the list was
    /// made from other sheets, or the camera's target is not external, or the device is
    /// [lost](RenderError::is_device_lost). The buffers then draw nothing.
    pub fn prepare(
        &mut self,
        buffers: &mut CameraBuffers,
        list: &DrawList,
        sheets: &Sheets,
    ) -> Result<(), RenderError> {
        self.prepare_with(buffers, list, sheets, &Serial)
    }

    /// As [`prepare`](Self::prepare), with the copying of a long list shared among threads.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare).
    pub fn prepare_with(
        &mut self,
        buffers: &mut CameraBuffers,
        list: &DrawList,
        sheets: &Sheets,
        executor: &dyn Executor,
    ) -> Result<(), RenderError> {
        buffers.clear();
        self.fill(buffers, list, sheets, executor).inspect_err(|_| buffers.clear())
    }

    /// Shows a texture of the host's wherever the [external](tempora_sprite::Texture::external)
    /// texture `id` is used. It must be on the renderer's device.
    ///
    /// `…Srgb` and floating-point formats are read as linear light, and others as sRGB values.
    ///
    /// # Errors
    /// If `id` is unknown, has an image or has another size, or `texture` is not a flat colour
    /// texture with the usage `TEXTURE_BINDING`.
    pub fn lend_texture(
        &mut self,
        id: TextureId,
        sheets: &Sheets,
        texture: &wgpu::Texture,
        alpha: Alpha,
    ) -> Result<(), RenderError> {
        self.check_device()?;
        self.textures.lend(id, sheets, texture, alpha)
    }

    /// The GPU's side of a texture, once a prepared list has used it or the host has lent it.
    ///
    /// A camera's target is `Rgba8Unorm` with premultiplied sRGB values, and can be sampled and
    /// copied from.
    pub fn texture(&self, id: TextureId) -> Option<&wgpu::Texture> {
        self.textures.get(id)
    }

    /// Lets go of the GPU's side of a texture. An image is uploaded again when it is next shown.
    pub fn release_texture(&mut self, id: TextureId) {
        self.textures.release(id);
    }

    pub(crate) fn check_device(&self) -> Result<(), RenderError> {
        self.probe.check(&self.device, &self.queue)
    }

    pub(crate) fn check_viewport(&self, viewport: PixelRect) -> Result<(), RenderError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        // A viewport may hang over the edge of an attachment, but must start on one.
        if viewport.size().max_element() > limit || viewport.position().max_element() >= limit {
            return Err(RenderError::ViewportTooLarge { viewport, limit });
        }
        Ok(())
    }

    fn fill(
        &mut self,
        buffers: &mut CameraBuffers,
        list: &DrawList,
        sheets: &Sheets,
        executor: &dyn Executor,
    ) -> Result<(), RenderError> {
        self.check_device()?;
        self.textures.release_unloaded(sheets);
        let camera = list.view().camera();
        self.check_viewport(camera.viewport)?;
        buffers.viewport = camera.viewport;
        buffers.pipelines = Some(self.pipelines.clone());
        if let Some(target) = camera.target {
            buffers.target =
                Some((self.textures.target(target, sheets)?, self.target_pipelines()?));
        }
        if camera.viewport.is_empty() || list.draw_calls().is_empty() {
            return Ok(());
        }
        for call in list.draw_calls() {
            buffers.calls.push(BoundCall {
                textures: self.textures.bind(call.textures(), sheets)?,
                multiply: call.multiply,
                instances: call.instances.clone(),
            });
        }
        let storage = GpuBuffers::reserve(
            buffers.storage.take(),
            &self.device,
            &self.shader,
            list.instances().len(),
        )?;
        let storage = buffers.storage.insert(storage);
        checked(&self.device, || storage.write(&self.queue, list, executor))
    }

    fn target_pipelines(&mut self) -> Result<Pipelines, RenderError> {
        if let Some(pipelines) = &self.target_pipelines {
            return Ok(pipelines.clone());
        }
        let pipelines =
            checked(&self.device, || self.shader.pipelines(&self.device, PassFormat::PLAIN))?;
        Ok(self.target_pipelines.insert(pipelines).clone())
    }
}
