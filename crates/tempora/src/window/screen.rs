//! A window's surface, and getting it back when the system takes it away.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use glam::UVec2;
use tempora_wgpu::wgpu::{self, CurrentSurfaceTexture, PresentMode, TextureFormat};
use tempora_wgpu::{Compositor, Gpu, PassFormat, RenderError, Renderer};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::Stage;

/// How many frames in a row may find the surface lost before that is taken to be for good.
const MAX_LOSSES: u32 = 120;

/// Presents frames in a window.
pub(super) struct Screen {
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    vsync: bool,
    adapter: String,
    /// `None` from a loss until the next frame.
    swapchain: Option<Swapchain>,
    losses: u32,
}

/// Everything that goes with a device, and is made anew if that or the surface is lost.
struct Swapchain {
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    compositor: Compositor,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before its next frame.
    outdated: bool,
    /// The first failure that wgpu reported by callback.
    failure: Arc<OnceLock<String>>,
}

impl Screen {
    pub(super) fn open(
        display: OwnedDisplayHandle,
        window: Arc<Window>,
        vsync: bool,
    ) -> Result<Self, RenderError> {
        let swapchain = Swapchain::open(&display, &window, vsync)?;
        Ok(Self {
            display,
            window,
            vsync,
            adapter: swapchain.gpu.adapter.get_info().name,
            swapchain: Some(swapchain),
            losses: 0,
        })
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    pub(super) fn adapter(&self) -> &str {
        &self.adapter
    }

    /// Shows the stage's lists at `size`, and returns the time that drawing took. `None` means that
    /// nothing can be shown just now, as in a minimised window.
    pub(super) fn present(
        &mut self,
        stage: &Stage,
        size: UVec2,
    ) -> Result<Option<Duration>, RenderError> {
        if size.min_element() == 0 {
            return Ok(None);
        }
        let reopen = || Swapchain::open(&self.display, &self.window, self.vsync);
        let mut swapchain = match self.swapchain.take().map_or_else(reopen, Ok) {
            Ok(swapchain) => swapchain,
            Err(error) => return self.count_loss(error),
        };
        let frame = match swapchain.acquire(size) {
            Ok(frame) => frame,
            Err(error) => return self.count_loss(error),
        };
        let swapchain = self.swapchain.insert(swapchain);
        let Some(frame) = frame else { return Ok(None) };

        let start = Instant::now();
        let view = frame.texture.create_view(&Default::default());
        let drawn = swapchain.compositor.render_on(
            &view,
            stage.background,
            stage.lists(),
            &stage.sheets,
            stage.animations.executor(),
        );
        let draw_time = start.elapsed();
        // If the device has failed, an error is not the scene's. The next frame opens a new device.
        if let Some(error) = drawn.as_ref().err().filter(|error| error.is_device_lost()) {
            _ = swapchain.failure.set(error.to_string());
        }
        if swapchain.failure.get().is_some() {
            return Ok(None);
        }
        drawn?;
        // On Wayland this makes the next redraw wait until the compositor wants a frame. Without
        // it, presenting to a hidden window blocks the event loop.
        if self.vsync {
            self.window.pre_present_notify();
        }
        swapchain.gpu.queue.present(frame);
        self.losses = 0;
        Ok(Some(draw_time))
    }

    #[cfg(test)]
    pub(super) fn lose_device(&self) {
        self.swapchain.iter().for_each(|swapchain| swapchain.gpu.device.destroy());
    }

    fn count_loss(&mut self, error: RenderError) -> Result<Option<Duration>, RenderError> {
        self.losses += 1;
        if self.losses > MAX_LOSSES { Err(error) } else { Ok(None) }
    }
}

impl Swapchain {
    fn open(
        display: &OwnedDisplayHandle,
        window: &Arc<Window>,
        vsync: bool,
    ) -> Result<Self, RenderError> {
        let (gpu, surface) = Gpu::open_on(display.clone(), Arc::clone(window))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        gpu.device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        gpu.device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(format!("the device was lost: {why}"));
        });

        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or(RenderError::NoAdapter)?;
        config.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        // A plain format blends as the CPU renderer does, so a window shows what a saved picture would.
        let is_plain =
            |format: &_| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = formats.into_iter().find(is_plain).unwrap_or(config.format);
        let renderer = Renderer::new(&gpu.device, &gpu.queue, PassFormat::new(config.format))?;
        let compositor = Compositor::new(renderer);
        Ok(Self { surface, gpu, compositor, config, outdated: true, failure })
    }

    /// The next texture to draw on, if there is one just now. After an error, open another.
    fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        self.check()?;
        let size = size.min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
        if std::mem::take(&mut self.outdated)
            || size != UVec2::new(self.config.width, self.config.height)
        {
            self.config.width = size.x;
            self.config.height = size.y;
            self.surface.configure(&self.gpu.device, &self.config);
            self.check()?;
        }
        let current = self.surface.get_current_texture();
        self.outdated = matches!(
            current,
            CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated
        );
        match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                Ok(Some(frame))
            }
            CurrentSurfaceTexture::Outdated
            | CurrentSurfaceTexture::Timeout
            | CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self
                .check()
                .and(Err(RenderError::Device("the window's surface was lost".to_owned()))),
        }
    }

    fn check(&self) -> Result<(), RenderError> {
        self.failure.get().map_or(Ok(()), |failure| Err(RenderError::Device(failure.clone())))
    }
}
