//! Runs a stage with no window, and saves its last frame.

use glam::UVec2;
use tempora_sprite::{CpuRenderer, Image};
use tempora_wgpu::wgpu::TextureFormat;
use tempora_wgpu::{Gpu, Offscreen, PassFormat, RenderError, Renderer};

use super::report::driver_advice;
use super::stage::{FIXED_STEP, FrameFn};
use super::{Options, Report, RunError, Stage};

/// Three seconds' worth.
const DEFAULT_FRAMES: u64 = 180;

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
    stage.begin_run(options.size, None);
    while !stage.is_over(options.frames.or(Some(DEFAULT_FRAMES))) {
        stage.advance(FIXED_STEP, update)?;
        // Only the last frame is seen, but it may show what an earlier one left on a target.
        if stage.abandons_a_target() {
            renderer.render(stage)?;
        }
        stage.extract();
        stage.end_frame(Default::default());
    }
    let path = options.picture_path();
    if let Err(cause) = tempora_assets::save_png(&renderer.render(stage)?, &path) {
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
        let Stage { background, sheets, animations, .. } = stage;
        match self {
            Self::Gpu(gpu) => {
                gpu.render(*background, stage.lists(), sheets).map_err(RunError::draw)
            }
            Self::Cpu(cpu) => cpu
                .render(*background, stage.lists(), sheets, animations.executor())
                .map_err(RunError::draw),
        }
    }
}
