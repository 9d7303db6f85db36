//! Textures, as far as they can be described without a GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::ids;

use super::image::{Image, ImageError, pixel_count};
use super::mipmaps::mipmaps;

/// The handle of a [`Texture`] in its [`Sheets`](crate::Sheets).
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct TextureId(#[serde(with = "ids::texture")] pub(super) u16);

impl TextureId {
    /// The glyphs of the built-in font, which every [`Sheets`](crate::Sheets) starts with.
    pub const FONT: Self = Self(0);

    /// The texture's place in the order added, for a renderer's own tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a texture is sampled between the centres of its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel: crisp, for pixel art.
    #[default]
    Nearest,
    /// A mix of the four nearest texels: smooth.
    Linear,
    /// As `Linear`, and from [smaller copies](Texture::mipmaps) where it is drawn shrunk, so that it
    /// does not shimmer. They take a third more memory. An [external](Texture::external) texture
    /// has none.
    Mipmapped,
}

/// A page that frames are cut from: an [`Image`], or pixels that only a renderer holds.
#[derive(Clone, Debug)]
pub struct Texture {
    image: Option<Arc<Image>>,
    mipmaps: Arc<[Image]>,
    size: UVec2,
    filter: Filter,
    pub(super) revision: u64,
    is_unloaded: bool,
}

impl Texture {
    /// A texture that renderers upload from `image`, with [`Filter::Nearest`].
    pub fn new(image: impl Into<Arc<Image>>) -> Self {
        let image = image.into();
        Self::nearest(image.size(), Some(image))
    }

    /// A texture with no pixels in memory: one of the host's own, or a camera's
    /// [`target`](crate::Camera::target).
    ///
    /// # Errors
    /// If a side is 0 or over [`Image::MAX_SIDE`].
    pub fn external(width: u32, height: u32) -> Result<Self, ImageError> {
        pixel_count(width, height)?;
        Ok(Self::nearest(UVec2::new(width, height), None))
    }

    /// Sets the filter. For [`Filter::Mipmapped`], this makes the mipmaps.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        let shrunk = self.image.as_deref().filter(|_| filter == Filter::Mipmapped);
        Self { filter, mipmaps: shrunk.into_iter().flat_map(mipmaps).collect(), ..self }
    }

    /// The pixels, unless the texture is [external](Self::external).
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref()
    }

    /// The image at half its size, a quarter and so on, rounded down, until a side is one texel.
    /// Empty unless the filter is [`Filter::Mipmapped`].
    ///
    /// Where frames meet, a texel mixes them. To keep a frame's neighbours out, read only the
    /// texels that lie wholly inside it.
    pub fn mipmaps(&self) -> &[Image] {
        &self.mipmaps
    }

    /// The width and height, in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How it is sampled.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// Grows each time the texture is [replaced](crate::Sheets::replace_texture), so a renderer
    /// uploads again only when this differs from what it last saw.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether its sheet has been [unloaded](crate::Sheets::unload), so that a renderer can free its
    /// own copy. It has no image then.
    pub fn is_unloaded(&self) -> bool {
        self.is_unloaded
    }

    /// What takes the place of an unloaded texture.
    pub(super) fn unloaded() -> Self {
        Self { is_unloaded: true, ..Self::nearest(UVec2::ONE, None) }
    }

    fn nearest(size: UVec2, image: Option<Arc<Image>>) -> Self {
        let (mipmaps, filter) = (Arc::default(), Filter::Nearest);
        Self { image, mipmaps, size, filter, revision: 0, is_unloaded: false }
    }
}

impl From<Image> for Texture {
    fn from(image: Image) -> Self {
        Self::new(image)
    }
}
