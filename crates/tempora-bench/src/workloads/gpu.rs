//! The workload of the wgpu renderer.

use tempora::gpu::{CameraBuffers, Gpu, PassFormat, Renderer, wgpu};
use tempora::hecs::World;
use tempora::{Animations, DrawList, Sheets};

use super::drawing::Drawn;
use super::frames;
use crate::scenario::{TimedPart, time_parts};
use crate::{Result, Scenario};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// `frame`, whose list is drawn off screen. Only the drawing is timed.
struct Rendered {
    frame: Drawn,
    gpu: Gpu,
    renderer: Renderer,
    buffers: CameraBuffers,
    output: wgpu::TextureView,
    parts: [TimedPart; 3],
}

pub(crate) fn rendered(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (frame, gpu) = (frames::moving(anim, count)?, Gpu::open()?);
    let [width, height] = frame.camera.viewport.size().to_array();
    let output = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("bench output"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    Ok(Box::new(Rendered {
        frame,
        renderer: Renderer::new(&gpu.device, &gpu.queue, PassFormat::new(FORMAT))?,
        gpu,
        buffers: CameraBuffers::new(),
        output: output.create_view(&Default::default()),
        parts: Default::default(),
    }))
}

impl Rendered {
    fn upload(&mut self) -> Result {
        let Drawn { list, sheets, scene, .. } = &self.frame;
        Ok(self.renderer.prepare_with(&mut self.buffers, list, sheets, scene.anim.executor())?)
    }

    fn submit(&mut self) -> Result {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.buffers.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.output,
                depth_slice: None,
                resolve_target: None,
                // The default clears, and keeps what is drawn.
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        }));
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn wait_until_drawn(&mut self) -> Result {
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }
}

impl Scenario for Rendered {
    fn prepare(&mut self) -> Result {
        self.frame.step()
    }

    fn step(&mut self) -> Result {
        self.parts = time_parts(
            self,
            [
                ("upload", Self::upload),
                ("submission", Self::submit),
                ("drawing", Self::wait_until_drawn),
            ],
        )?;
        Ok(())
    }

    fn world(&self) -> &World {
        self.frame.world()
    }

    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        self.frame.drawing()
    }

    fn parts(&self) -> &[TimedPart] {
        &self.parts
    }

    fn adapter(&self) -> Option<String> {
        let wgpu::AdapterInfo { name, backend, .. } = self.gpu.adapter.get_info();
        Some(format!("{name}, {backend}"))
    }

    fn checksum(&self) -> u32 {
        self.frame.checksum()
    }
}
