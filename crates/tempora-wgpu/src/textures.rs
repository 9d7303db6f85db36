//! The GPU's side of each texture: an uploaded image, a camera's target, or one of the host's.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use tempora_sprite::{Filter, Image, Sheets, Texture, TextureId};
use wgpu::TextureUsages;

use crate::bindings::{Bindings, BoundTexture};
use crate::descriptors::{flat_texture, is_flat};
use crate::error::checked;
use crate::format::holds_linear_light;
use crate::{Alpha, PassFormat, RenderError};

// The shader's flags for reading a texture.
const SMOOTH: u32 = 1;
const STRAIGHT_ALPHA: u32 = 2;
const LINEAR_LIGHT: u32 = 4;
const MIPMAPPED: u32 = 8;

#[derive(Debug)]
pub(crate) struct Textures {
    device: wgpu::Device,
    queue: wgpu::Queue,
    bindings: Bindings,
    by_id: BTreeMap<TextureId, GpuTexture>,
}

#[derive(Debug)]
struct GpuTexture {
    source: PixelSource,
    view: wgpu::TextureView,
}

/// Where a texture's pixels come from.
#[derive(Debug)]
enum PixelSource {
    /// Known by address, which tells apart the images of different sheets under one id. The weak
    /// pointer keeps that address from being used again.
    Image(Weak<Image>),
    Target,
    Host(Alpha),
}

impl Textures {
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
    ) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            bindings: Bindings::new(device, queue, layout),
            by_id: BTreeMap::new(),
        }
    }

    /// The bind group that shows these textures, after uploading the images that are new. An
    /// external texture that nothing has filled at its present size gets no slot, and so no pixels.
    pub(crate) fn bind(
        &mut self,
        ids: &[TextureId],
        sheets: &Sheets,
    ) -> Result<wgpu::BindGroup, RenderError> {
        for &id in ids {
            let texture = sheets.texture(id).ok_or(RenderError::UnknownTexture(id))?;
            if let Some(image) = texture.image()
                && self.current(id, texture).is_none()
            {
                let uploaded = self.upload(id, texture, image)?;
                self.replace(id, uploaded);
            }
        }
        self.bindings.group(ids.iter().filter_map(|&id| {
            let texture = sheets.texture(id)?;
            let held = self.by_id.get(&id).filter(|held| held.shows(texture))?;
            Some(BoundTexture { id, view: &held.view, sampling: held.sampling(texture) })
        }))
    }

    /// The view that a camera draws on, made if it is new or its size has changed.
    pub(crate) fn target(
        &mut self,
        id: TextureId,
        sheets: &Sheets,
    ) -> Result<wgpu::TextureView, RenderError> {
        let texture = sheets.texture(id).ok_or(RenderError::UnknownTexture(id))?;
        match self.current(id, texture) {
            Some(GpuTexture { source: PixelSource::Target, view, .. }) => Ok(view.clone()),
            None if texture.image().is_none() => {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
                let view = self.create(id, texture, usage)?;
                self.replace(id, GpuTexture { source: PixelSource::Target, view: view.clone() });
                Ok(view)
            }
            _ => Err(RenderError::NotATarget(id)),
        }
    }

    pub(crate) fn lend(
        &mut self,
        id: TextureId,
        sheets: &Sheets,
        lent: &wgpu::Texture,
        alpha: Alpha,
    ) -> Result<(), RenderError> {
        let texture = sheets.texture(id).ok_or(RenderError::UnknownTexture(id))?;
        let sample_type = lent.format().sample_type(None, None);
        let needs = [
            (texture.image().is_none(), "stand in for an external texture, not one with an image"),
            (has_size(lent, texture), "have the size of the texture that it stands in for"),
            (
                lent.usage().contains(TextureUsages::TEXTURE_BINDING),
                "have the usage TEXTURE_BINDING",
            ),
            (is_flat(lent), "be two-dimensional, with one layer and one sample"),
            (
                matches!(sample_type, Some(wgpu::TextureSampleType::Float { .. })),
                "have a colour format that is not integer",
            ),
        ];
        if let Some((_, need)) = needs.into_iter().find(|(met, _)| !met) {
            return Err(RenderError::UnusableTexture(need));
        }
        let view = checked(&self.device, || lent.create_view(&Default::default()))?;
        self.replace(id, GpuTexture { source: PixelSource::Host(alpha), view });
        Ok(())
    }

    pub(crate) fn get(&self, id: TextureId) -> Option<&wgpu::Texture> {
        Some(self.by_id.get(&id)?.view.texture())
    }

    pub(crate) fn release(&mut self, id: TextureId) {
        self.by_id.remove(&id);
        self.bindings.forget(id);
    }

    pub(crate) fn release_unloaded(&mut self, sheets: &Sheets) {
        let is_unloaded = |&id: &TextureId, _: &mut GpuTexture| {
            sheets.texture(id).is_some_and(Texture::is_unloaded)
        };
        self.by_id.extract_if(.., is_unloaded).for_each(|(id, _)| self.bindings.forget(id));
    }

    fn replace(&mut self, id: TextureId, texture: GpuTexture) {
        self.release(id);
        self.by_id.insert(id, texture);
    }

    fn current(&self, id: TextureId, texture: &Texture) -> Option<&GpuTexture> {
        self.by_id.get(&id).filter(|held| held.shows(texture))
    }

    fn upload(
        &self,
        id: TextureId,
        texture: &Texture,
        image: &Arc<Image>,
    ) -> Result<GpuTexture, RenderError> {
        let view = self.create(id, texture, TextureUsages::COPY_DST)?;
        let levels = std::iter::once(&**image).chain(texture.mipmaps());
        checked(&self.device, || {
            for (level, mip_level) in levels.zip(0..) {
                let (width, height) = (level.width(), level.height());
                self.queue.write_texture(
                    wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() },
                    level.as_bytes(),
                    wgpu::TexelCopyBufferLayout {
                        bytes_per_row: Some(width * 4),
                        ..Default::default()
                    },
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
            }
        })?;
        Ok(GpuTexture { source: PixelSource::Image(Arc::downgrade(image)), view })
    }

    fn create(
        &self,
        id: TextureId,
        texture: &Texture,
        usage: TextureUsages,
    ) -> Result<wgpu::TextureView, RenderError> {
        let [width, height] = texture.size().to_array();
        let limit = self.device.limits().max_texture_dimension_2d;
        if width.max(height) > limit {
            return Err(RenderError::TextureTooLarge { texture: id, width, height, limit });
        }
        let usage = usage | TextureUsages::TEXTURE_BINDING;
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: level_count(texture),
            ..flat_texture("tempora texture", [width, height], PassFormat::PLAIN, usage)
        };
        checked(&self.device, || {
            self.device.create_texture(&descriptor).create_view(&Default::default())
        })
    }
}

impl GpuTexture {
    /// Whether this still holds the pixels of `texture`, which may have been replaced.
    fn shows(&self, texture: &Texture) -> bool {
        match (&self.source, texture.image()) {
            (PixelSource::Image(uploaded), Some(image)) => {
                uploaded.as_ptr() == Arc::as_ptr(image)
                    && self.view.texture().mip_level_count() == level_count(texture)
            }
            (PixelSource::Target | PixelSource::Host(_), None) => {
                has_size(self.view.texture(), texture)
            }
            _ => false,
        }
    }

    /// The shader's flags for reading this as `texture`.
    fn sampling(&self, texture: &Texture) -> u32 {
        let straight =
            matches!(self.source, PixelSource::Image(_) | PixelSource::Host(Alpha::Straight));
        (SMOOTH * u32::from(texture.filter() != Filter::Nearest))
            | (MIPMAPPED * u32::from(!texture.mipmaps().is_empty()))
            | (STRAIGHT_ALPHA * u32::from(straight))
            | (LINEAR_LIGHT * u32::from(holds_linear_light(self.view.texture().format())))
    }
}

fn level_count(texture: &Texture) -> u32 {
    1 + texture.mipmaps().len() as u32
}

fn has_size(held: &wgpu::Texture, texture: &Texture) -> bool {
    [held.width(), held.height()] == texture.size().to_array()
}
