//! A window's surface, and getting it back when the system takes it away.

use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use glam::UVec2;
use tempora_schedule::internal::Instant;
use tempora_wgpu::wgpu::{self, CurrentSurfaceTexture, PresentMode, TextureFormat};
use tempora_wgpu::{Compositor, Gpu, PassFormat, RenderError, Renderer};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::stage::{FIXED_STEP, FrameFn};
use super::{Report, RunError, Stage};

/// A frame that took longer, under a debugger, a closed lid or another tab, counts as this long.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// How many times in a row the surface may be found lost before that is taken to be for good.
const MAX_LOSSES: u32 = 120;
/// How many frames a swapchain must show to end such a row. WebGPU reports a failure frames late.
const PROVING_FRAMES: u32 = 30;

type GpuRequest = Pin<Box<dyn Future<Output = Result<(Gpu, wgpu::Surface<'static>), RenderError>>>>;

/// Runs and presents frames in a window or a canvas.
pub(super) struct Screen {
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    vsync: bool,
    adapter: String,
    /// `None` at first and after a loss, until the `request` is answered.
    swapchain: Option<Swapchain>,
    request: Option<GpuRequest>,
    losses: u32,
    last_frame: Option<Instant>,
}

/// Everything that goes with a device, and is made anew if that or the surface is lost.
struct Swapchain {
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    compositor: Compositor,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before its next frame.
    outdated: bool,
    frames_shown: u32,
    /// The first failure that wgpu reported by callback.
    failure: Arc<OnceLock<String>>,
}

impl Screen {
    pub(super) fn new(display: OwnedDisplayHandle, window: Arc<Window>, vsync: bool) -> Self {
        Self {
            display,
            window,
            vsync,
            adapter: String::new(),
            swapchain: None,
            request: None,
            losses: 0,
            last_frame: None,
        }
    }

    /// Opens a device, unless one is open. Only a browser leaves it pending, to be asked again in
    /// the next frame.
    pub(super) fn connect(&mut self) -> Result<Poll<()>, RenderError> {
        if self.swapchain.is_some() {
            return Ok(Poll::Ready(()));
        }
        let mut request = self.request.take().unwrap_or_else(|| self.request_gpu());
        let Poll::Ready(answer) = request.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            self.request = Some(request);
            return Ok(Poll::Pending);
        };
        let (gpu, surface) = answer?;
        self.adapter = adapter_name(gpu.adapter.get_info());
        self.swapchain = Some(Swapchain::new(gpu, surface, self.vsync)?);
        Ok(Poll::Ready(()))
    }

    /// Lets go of a device that is known to be lost.
    #[cfg(target_family = "wasm")]
    pub(super) fn disconnect(&mut self) {
        self.swapchain = None;
    }

    fn request_gpu(&self) -> GpuRequest {
        let window = Arc::clone(&self.window);
        if cfg!(target_family = "wasm") {
            Box::pin(Gpu::request_for(window))
        } else {
            Box::pin(std::future::ready(Gpu::open_on(self.display.clone(), window)))
        }
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    pub(super) fn adapter(&self) -> &str {
        &self.adapter
    }

    pub(super) fn report(&self, stage: &Stage) -> Report {
        Report { adapter: Some(self.adapter().to_owned()), ..stage.report() }
    }

    /// Advances the stage by the time since the frame before, and [presents](Self::present) it.
    pub(super) fn run_frame(
        &mut self,
        stage: &mut Stage,
        size: UVec2,
        update: FrameFn<'_>,
    ) -> Result<Option<Duration>, RunError> {
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map(|last| now - last);
        let dt = elapsed.map_or(FIXED_STEP, |elapsed| elapsed.min(LONGEST_FRAME).into());
        stage.advance(dt, update)?;
        stage.extract();
        let draw_time = self.present(stage, size).map_err(RunError::draw)?;
        stage.end_frame(draw_time.unwrap_or_default());
        Ok(draw_time)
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
        if let Err(error) = self.connect() {
            return self.count_loss(error);
        }
        let Some(mut swapchain) = self.swapchain.take() else { return Ok(None) };
        let frame = match swapchain.acquire(size) {
            Ok(frame) => frame,
            Err(error) => return self.count_loss(error),
        };
        let swapchain = self.swapchain.insert(swapchain);
        let Some(frame) = frame else { return Ok(None) };

        let start = Instant::now();
        let view = frame.texture.create_view(&Default::default());
        let drawn = swapchain.compositor.render_with(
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
        swapchain.frames_shown = swapchain.frames_shown.saturating_add(1);
        if swapchain.frames_shown == PROVING_FRAMES {
            self.losses = 0;
        }
        Ok(Some(draw_time))
    }

    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn lose_device(&self) {
        self.swapchain.iter().for_each(|swapchain| swapchain.gpu.device.destroy());
    }

    fn count_loss(&mut self, error: RenderError) -> Result<Option<Duration>, RenderError> {
        self.losses += 1;
        if self.losses > MAX_LOSSES { Err(error) } else { Ok(None) }
    }
}

/// A browser often keeps the name to itself, and its backend says more.
fn adapter_name(info: wgpu::AdapterInfo) -> String {
    match info.backend {
        wgpu::Backend::BrowserWebGpu => "WebGPU".to_owned(),
        wgpu::Backend::Gl if cfg!(target_family = "wasm") => "WebGL2".to_owned(),
        _ => info.name,
    }
}

impl Swapchain {
    fn new(gpu: Gpu, surface: wgpu::Surface<'static>, vsync: bool) -> Result<Self, RenderError> {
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
        Ok(Self { surface, gpu, compositor, config, outdated: true, frames_shown: 0, failure })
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
