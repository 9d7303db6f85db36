//! Draws frames into images.

use tempora_core::Color;
use tempora_sprite::{DrawList, Image, ImageError, PixelRect, Sheets};
use wgpu::TextureUsages;

use crate::descriptors::flat_texture;
use crate::error::checked;
use crate::{Compositor, RenderError, Renderer, read_pixels};

/// Draws frames on a texture of its own, and reads them back.
///
/// ```no_run
/// use tempora_core::Color;
/// use tempora_sprite::{DrawList, Sheets};
/// use tempora_wgpu::{Gpu, Offscreen, PassFormat, Renderer, wgpu::TextureFormat};
///
/// # let (list, sheets) = (DrawList::new(), Sheets::new());
/// let gpu = Gpu::open()?;
/// let renderer = Renderer::new(&gpu.device, &gpu.queue, PassFormat::new(TextureFormat::Rgba8Unorm))?;
/// let image = Offscreen::new(renderer, 640, 360)?.render(Color::BLACK, [&list], &sheets)?;
/// assert_eq!(image.width(), 640);
/// # Ok::<(), tempora_wgpu::RenderError>(())
/// ```
#[derive(Debug)]
pub struct Offscreen {
    compositor: Compositor,
    output: wgpu::TextureView,
}

impl Offscreen {
    /// Draws pictures of this size with `renderer`, whose format must be 8-bit RGBA or BGRA with no
    /// depth.
    ///
    /// # Errors
    /// If a side is 0 or over the device's limit.
    pub fn new(renderer: Renderer, width: u32, height: u32) -> Result<Self, RenderError> {
        if width == 0 || height == 0 {
            return Err(ImageError::Size { width, height }.into());
        }
        renderer.check_device()?;
        renderer.check_viewport(PixelRect::new(0, 0, width, height))?;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let descriptor = flat_texture(
            "tempora picture",
            [width, height],
            renderer.format().with_samples(1),
            usage,
        );
        let device = &renderer.device;
        let output = checked(device, || {
            device.create_texture(&descriptor).create_view(&Default::default())
        })?;
        Ok(Self { compositor: Compositor::new(renderer), output })
    }

    /// The renderer, which holds the textures.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        self.compositor.renderer_mut()
    }

    /// Draws a frame as [`Compositor::render`] does, and blocks until its pixels are back.
    ///
    /// # Errors
    /// As for [`Compositor::render`] and [`read_pixels`].
    pub fn render<'a>(
        &mut self,
        background: Color,
        lists: impl IntoIterator<Item = &'a DrawList>,
        sheets: &Sheets,
    ) -> Result<Image, RenderError> {
        self.compositor.render(&self.output, background, lists, sheets)?;
        let Renderer { device, queue, .. } = self.compositor.renderer_mut();
        read_pixels(device, queue, self.output.texture())
    }
}
