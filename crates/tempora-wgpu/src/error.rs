//! What can go wrong, and how wgpu's own errors become values.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tempora_sprite::{ImageError, PixelRect, TextureId};

use crate::descriptors::create_buffer;

/// Why something could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The machine has no GPU driver that wgpu can use.
    #[error("no GPU adapter was found")]
    NoAdapter,
    /// wgpu refused a format or a sample count, ran out of memory or lost its device.
    #[error("the GPU reported an error: {0}")]
    Device(String),
    /// A texture is wider or taller than the device allows.
    #[error("texture {} is {width} × {height}, but this device allows {limit} px a side", .texture.index())]
    #[non_exhaustive]
    TextureTooLarge {
        /// The texture.
        texture: TextureId,
        /// Its width in texels.
        width: u32,
        /// Its height in texels.
        height: u32,
        /// The device's greatest width or height.
        limit: u32,
    },
    /// A viewport, or a picture to draw on, reaches further than the device allows.
    #[error("cannot draw on {viewport}, since this device allows {limit} px a side")]
    #[non_exhaustive]
    ViewportTooLarge {
        /// The viewport.
        viewport: PixelRect,
        /// The device's greatest width or height.
        limit: u32,
    },
    /// One camera's quads do not fit in the device's largest buffer.
    #[error("one camera sees {quads} quads, but this device's buffers hold {limit}")]
    #[non_exhaustive]
    TooManyQuads {
        /// The number in the draw list.
        quads: usize,
        /// The number that fit.
        limit: usize,
    },
    /// A draw list names a texture that the sheets do not have, so it was made from others.
    #[error("texture {} is not in these sheets", .0.index())]
    UnknownTexture(TextureId),
    /// A camera's target has an image, or is a texture that the host has lent.
    #[error("texture {} cannot be a camera's target, since its pixels come from elsewhere", .0.index())]
    NotATarget(TextureId),
    /// A texture of the host's cannot be sampled, or cannot be read back.
    #[error("the wgpu texture cannot be used: it must {0}")]
    UnusableTexture(&'static str),
    /// A picture would have a side of 0, or one that no image can have.
    #[error(transparent)]
    Image(#[from] ImageError),
}

impl RenderError {
    /// Whether the device is lost, so that nothing can be drawn until another is opened.
    pub fn is_device_lost(&self) -> bool {
        *self == Self::lost()
    }

    fn lost() -> Self {
        Self::device("the device was lost")
    }

    pub(crate) fn device(error: impl ToString) -> Self {
        Self::Device(error.to_string().trim_end().to_owned())
    }
}

/// Runs `work`, and returns as a value any error that wgpu would otherwise panic with.
pub(crate) fn checked<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> T,
) -> Result<T, RenderError> {
    use wgpu::Backend;
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

    // WebGPU's answer would come too late to be waited for, and a scope would keep it from the
    // host's `on_uncaptured_error` and from the console.
    if cfg!(target_family = "wasm") && device.adapter_info().backend == Backend::BrowserWebGpu {
        return Ok(work());
    }
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let value = work();
    let mut context = Context::from_waker(Waker::noop());
    let mut first = None;
    for scope in scopes.into_iter().rev() {
        if let Poll::Ready(error) = pin!(scope.pop()).poll(&mut context) {
            first = first.or(error);
        }
    }
    first.map_or(Ok(value), |error| Err(RenderError::device(error)))
}

/// Tells whether a device has been lost.
///
/// wgpu keeps that error from every error scope, and reports it to one callback, which is the
/// host's. But a lost device gives no staging memory, and says nothing of why.
#[derive(Debug)]
pub(crate) struct LossProbe(wgpu::Buffer);

impl LossProbe {
    const BYTES: wgpu::BufferSize = wgpu::BufferSize::new(wgpu::COPY_BUFFER_ALIGNMENT).unwrap();

    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let bytes = Self::BYTES.get() as usize;
        Self(create_buffer(device, "tempora probe", bytes, wgpu::BufferUsages::empty()))
    }

    pub(crate) fn check(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<(), RenderError> {
        let has_staging = checked(device, || {
            let staging = queue.write_buffer_with(&self.0, 0, Self::BYTES);
            staging.map(|mut staging| staging.slice(..).fill(0)).is_some()
        })?;
        if has_staging { Ok(()) } else { Err(RenderError::lost()) }
    }
}

/// Fails if the device has been lost. To ask in every frame, keep a [`LossProbe`].
pub(crate) fn check_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), RenderError> {
    checked(device, || LossProbe::new(device))?.check(device, queue)
}
