//! Opens a device, for programs that have none of their own.

use std::fmt::Debug;

use wgpu::rwh::HasDisplayHandle;
use wgpu::{Backends, InstanceDescriptor};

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
    /// Always in a browser.
    pub fn open() -> Result<Self, RenderError> {
        let instance =
            blocking_instance(InstanceDescriptor::new_without_display_handle_from_env())?;
        pollster::block_on(Self::request(instance, None))
    }

    /// Opens the best adapter that can present to `window`, and a surface on that window.
    ///
    /// OpenGL needs to know the display as well, which [`open_on`](Self::open_on) takes. In a browser
    /// this gives WebGL2, since WebGPU needs [`request_for`](Self::request_for).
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

    /// Like [`open_for`](Self::open_for), without blocking. In a browser it gives WebGPU where there
    /// is an adapter for that, and otherwise WebGL2.
    ///
    /// # Errors
    /// As for [`open_for`](Self::open_for).
    pub async fn request_for<'window>(
        window: impl Into<wgpu::SurfaceTarget<'window>>,
    ) -> Result<(Self, wgpu::Surface<'window>), RenderError> {
        check_backends()?;
        let descriptor = InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        Self::request_with_surface(instance, window).await
    }

    fn open_with<'window>(
        descriptor: InstanceDescriptor,
        window: impl Into<wgpu::SurfaceTarget<'window>>,
    ) -> Result<(Self, wgpu::Surface<'window>), RenderError> {
        pollster::block_on(Self::request_with_surface(blocking_instance(descriptor)?, window))
    }

    async fn request_with_surface<'window>(
        instance: wgpu::Instance,
        window: impl Into<wgpu::SurfaceTarget<'window>>,
    ) -> Result<(Self, wgpu::Surface<'window>), RenderError> {
        let surface = instance.create_surface(window).map_err(RenderError::device)?;
        Ok((Self::request(instance, Some(&surface)).await?, surface))
    }

    async fn request(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter =
            instance.request_adapter(&options).await.map_err(|_| RenderError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tempora"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(RenderError::device)?;
        Ok(Self { instance, adapter, device, queue })
    }
}

/// An instance whose answers need no turn of a browser's event loop, which blocking would deny them.
fn blocking_instance(mut descriptor: InstanceDescriptor) -> Result<wgpu::Instance, RenderError> {
    check_backends()?;
    // wgpu uses WebGPU, whatever is asked for, when it was built with nothing else.
    if wgpu::Instance::enabled_backend_features() == Backends::BROWSER_WEBGPU {
        return Err(RenderError::NoAdapter);
    }
    descriptor.backends.remove(Backends::BROWSER_WEBGPU);
    Ok(wgpu::Instance::new(descriptor))
}

/// wgpu panics when it was built with no backend for this platform.
fn check_backends() -> Result<(), RenderError> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Err(RenderError::NoAdapter);
    }
    Ok(())
}
