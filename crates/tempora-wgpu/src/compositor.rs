//! Draws every camera of a frame, for programs with no render pass of their own.

use tempora_core::Color;
use tempora_schedule::{Executor, Serial};
use tempora_sprite::{DrawList, Sheets};

use crate::descriptors::{begin_pass, flat_texture};
use crate::error::checked;
use crate::{CameraBuffers, RenderError, Renderer};

/// A [`Renderer`] with the buffers and passes for whole frames.
#[derive(Debug)]
pub struct Compositor {
    renderer: Renderer,
    cameras: Vec<CameraBuffers>,
    /// What is drawn on and then resolved, if the format has several samples.
    multisampled: Option<wgpu::TextureView>,
}

impl Compositor {
    /// Draws with `renderer`, whose format must have no depth.
    pub fn new(renderer: Renderer) -> Self {
        Self { renderer, cameras: Vec::new(), multisampled: None }
    }

    /// The renderer, which holds the textures.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Draws a frame on `output`, and submits it.
    ///
    /// First the lists whose cameras have a target are drawn, in order, each target having been
    /// cleared to transparent. Then `output` is cleared to `background` and the others are drawn,
    /// in order. `output` has one sample per pixel: a renderer with more resolves into it.
    ///
    /// # Errors
    /// As for [`Renderer::prepare`], and if `output` does not have the renderer's format.
    pub fn render<'a>(
        &mut self,
        output: &wgpu::TextureView,
        background: Color,
        lists: impl IntoIterator<Item = &'a DrawList>,
        sheets: &Sheets,
    ) -> Result<(), RenderError> {
        self.render_with(output, background, lists, sheets, &Serial)
    }

    /// As [`render`](Self::render), with the copying of long lists shared among threads.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn render_with<'a>(
        &mut self,
        output: &wgpu::TextureView,
        background: Color,
        lists: impl IntoIterator<Item = &'a DrawList>,
        sheets: &Sheets,
        executor: &dyn Executor,
    ) -> Result<(), RenderError> {
        let mut lists: Vec<_> = lists.into_iter().collect();
        // A target must exist by the time that a list which shows it is prepared.
        lists.sort_by_key(|list| list.view().camera().target.is_none());
        self.cameras.resize_with(lists.len(), CameraBuffers::new);
        for (buffers, list) in self.cameras.iter_mut().zip(lists) {
            self.renderer.prepare_with(buffers, list, sheets, executor)?;
        }
        if self.cameras.is_empty() {
            self.renderer.check_device()?;
        }
        self.fit_multisampled(output.texture())?;
        checked(&self.renderer.device, || {
            self.renderer.queue.submit([self.record(output, background)]);
        })
    }

    fn record(&self, output: &wgpu::TextureView, background: Color) -> wgpu::CommandBuffer {
        let mut encoder = self.renderer.device.create_command_encoder(&Default::default());
        let (on_targets, on_output) =
            self.cameras.split_at(self.cameras.partition_point(|camera| camera.target.is_some()));
        for (index, camera) in on_targets.iter().enumerate() {
            let is_first = on_targets[..index]
                .iter()
                .all(|earlier| earlier.target_view() != camera.target_view());
            camera.draw_target(&mut encoder, is_first.then_some(Color::TRANSPARENT));
        }
        let (view, resolve) =
            self.multisampled.as_ref().map_or((output, None), |view| (view, Some(output)));
        let mut pass = begin_pass(
            &mut encoder,
            view,
            resolve,
            Some(self.renderer.format().clear_color(background)),
        );
        for camera in on_output {
            camera.set_viewport(&mut pass);
            camera.draw(&mut pass);
        }
        drop(pass);
        encoder.finish()
    }

    fn fit_multisampled(&mut self, output: &wgpu::Texture) -> Result<(), RenderError> {
        let (device, format) = (&self.renderer.device, self.renderer.format());
        if format.samples > 1
            && self.multisampled.as_ref().is_none_or(|view| view.texture().size() != output.size())
        {
            let size = [output.width(), output.height()];
            let descriptor = flat_texture(
                "tempora samples",
                size,
                format,
                wgpu::TextureUsages::RENDER_ATTACHMENT,
            );
            self.multisampled = Some(checked(device, || {
                device.create_texture(&descriptor).create_view(&Default::default())
            })?);
        }
        Ok(())
    }
}
