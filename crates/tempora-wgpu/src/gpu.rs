//! Opens a device, for programs that have none of their own.

use std::fmt::Debug;

use wgpu::InstanceDescriptor;
use wgpu::rwh::HasDisplayHandle;

use crate::RenderError;

/// An adapter with its device and queue.
///
/// A host that already has a device needs none of this, and goes straight to
/// [`Renderer::new`](crate::Renderer::new).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The instance that the adapter belongs to.
    pub instance: wgpu::Instance,
    /// The adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// Its device, with textures and buffers as large as the adapter allows.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the best adapter for drawing off screen, and blocks until it is ready.
    ///
    /// wgpu's own environment variables apply, such as `WGPU_BACKEND` and `WGPU_POWER_PREF`.
    ///
    /// # Errors
    /// [`RenderError::NoAdapter`] on a machine with no GPU driver, or if the driver refuses.
    pub fn open() -> Result<Self, RenderError> {
        Self::request(instance(InstanceDescriptor::new_without_display_handle_from_env())?, None)
    }

    /// Opens the best adapter that can present to `window`, and a surface on that window.
    ///
    /// OpenGL needs to know the display as well, which [`open_on`](Self::open_on) takes.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and if no backend can draw on the window.
    pub fn open_for<'window>(
        window: impl Into<wgpu::SurfaceTarget<'window>>,
    ) -> Result<(Self, wgpu::Surface<'window>), RenderError> {
        Self::open_with(InstanceDescriptor::new_without_display_handle_from_env(), window)
    }

    /// Like [`open_for`](Self::open_for), on the display that `window` belongs to. With winit, that
    /// is the event loop's `owned_display_handle()`.
    ///
    /// # Errors
    /// As for [`open_for`](Self::open_for).
    pub fn open_on<'window>(
        display: impl HasDisplayHandle + Debug + Send + Sync + 'static,
        window: impl Into<wgpu::SurfaceTarget<'window>>,
    ) -> Result<(Self, wgpu::Surface<'window>), RenderError> {
        Self::open_with(
            InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)),
            window,
        )
    }

    fn open_with<'window>(
        descriptor: InstanceDescriptor,
        window: impl Into<wgpu::SurfaceTarget<'window>>,
    ) -> Result<(Self, wgpu::Surface<'window>), RenderError> {
        let instance = instance(descriptor)?;
        let surface = instance.create_surface(window).map_err(RenderError::device)?;
        Ok((Self::request(instance, Some(&surface))?, surface))
    }

    fn request(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| RenderError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tempora"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(RenderError::device)?;
        Ok(Self { instance, adapter, device, queue })
    }
}

fn instance(descriptor: InstanceDescriptor) -> Result<wgpu::Instance, RenderError> {
    // wgpu panics when it was built with no backend for this platform.
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Err(RenderError::NoAdapter);
    }
    Ok(wgpu::Instance::new(descriptor))
}
