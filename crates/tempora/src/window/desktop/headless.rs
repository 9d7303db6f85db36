//! Runs a stage with no window, and saves its last frame.

use glam::UVec2;
use tempora_sprite::{CpuRenderer, Image};
use tempora_wgpu::wgpu::TextureFormat;
use tempora_wgpu::{Gpu, Offscreen, PassFormat, RenderError, Renderer};

use crate::window::stage::FrameFn;
use crate::window::{Options, Report, RunError, Stage};

pub(super) fn run(
    stage: &mut Stage,
    options: &Options,
    update: FrameFn<'_>,
) -> Result<Report, RunError> {
    let (mut renderer, adapter, advice) = match (!options.cpu).then(open_gpu) {
        Some(Ok((renderer, name))) => {
            (HeadlessRenderer::gpu(renderer, options.size)?, Some(name), None)
        }
        Some(Err(problem)) => {
            (HeadlessRenderer::cpu(options.size)?, None, Some(driver_advice(&problem)))
        }
        None => (HeadlessRenderer::cpu(options.size)?, None, None),
    };
    let picture = stage.run_fixed_steps(options, update, |stage| renderer.render(stage))?;
    let path = options.picture_path();
    if let Err(cause) = tempora_assets::save_png(&picture, &path) {
        return Err(RunError::Save { path, cause });
    }
    Ok(Report { picture: Some(path), adapter, advice, ..stage.report() })
}

/// A renderer, and the name of its adapter.
fn open_gpu() -> Result<(Renderer, String), RenderError> {
    let gpu = Gpu::open()?;
    let renderer =
        Renderer::new(&gpu.device, &gpu.queue, PassFormat::new(TextureFormat::Rgba8Unorm))?;
    Ok((renderer, gpu.adapter.get_info().name))
}

/// What to tell someone whose machine gave `problem` when asked for a GPU.
fn driver_advice(problem: &RenderError) -> String {
    let remedy = if cfg!(windows) {
        "install your graphics card's driver, which brings Direct3D 12 or Vulkan"
    } else if cfg!(target_vendor = "apple") {
        "run on a Mac that has Metal"
    } else {
        "install a Vulkan driver (Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`; \
         Fedora: `dnf install mesa-vulkan-drivers vulkan-loader`)"
    };
    format!("wgpu could not start: {problem}. To draw with it, {remedy}.")
}

enum HeadlessRenderer {
    Gpu(Box<Offscreen>),
    Cpu(CpuRenderer),
}

impl HeadlessRenderer {
    fn gpu(renderer: Renderer, size: UVec2) -> Result<Self, RunError> {
        Ok(Self::Gpu(Box::new(Offscreen::new(renderer, size.x, size.y).map_err(RunError::draw)?)))
    }

    fn cpu(size: UVec2) -> Result<Self, RunError> {
        CpuRenderer::new(size.x, size.y).map(Self::Cpu).map_err(RunError::draw)
    }

    fn render(&mut self, stage: &Stage) -> Result<Image, RunError> {
        match self {
            Self::Gpu(gpu) => {
                gpu.render(stage.background, stage.lists(), &stage.sheets).map_err(RunError::draw)
            }
            Self::Cpu(cpu) => stage.paint(cpu),
        }
    }
}
