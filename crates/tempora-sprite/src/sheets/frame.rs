//! One picture of a sheet, as an atlas describes it.

use glam::{IVec2, UVec2, Vec2, Vec2Swizzles, uvec2};
use serde::{Deserialize, Serialize};
use tempora_core::Name;

use super::TextureId;
use crate::PixelRect;

/// How a packer turned a picture to store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rotation {
    /// Stored upright.
    #[default]
    None,
    /// Stored a quarter turn clockwise, as TexturePacker and Sparrow do.
    Clockwise,
    /// Stored a quarter turn anticlockwise, as libGDX does.
    Anticlockwise,
}

/// A rectangle of a texture, and how to restore the picture that was packed into it.
///
/// ```
/// use glam::{ivec2, uvec2};
/// use tempora_sprite::{Frame, Image, PixelRect, Rotation, Sheets};
///
/// let mut sheets = Sheets::new();
/// let page = sheets.add_texture(Image::filled(64, 64, [255; 4])?)?;
///
/// // 10 × 20 px kept out of 32 × 32, and stored on its side.
/// let frame = Frame::new(page, PixelRect::new(0, 0, 20, 10))
///     .with_rotation(Rotation::Clockwise)
///     .with_trim(ivec2(4, 12), uvec2(32, 32));
/// assert_eq!(frame.trimmed_size(), uvec2(10, 20));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The name to find it by in its sheet.
    pub name: Option<Name>,
    /// The page that it is on.
    pub texture: TextureId,
    /// The texels that it occupies on the page, as stored. An empty rectangle draws nothing.
    pub rect: PixelRect,
    /// How it is turned on the page.
    pub rotation: Rotation,
    /// Where the kept part starts within the upright, untrimmed picture, from its top left.
    pub trim_offset: IVec2,
    /// The size of the upright, untrimmed picture, in texels.
    pub source_size: UVec2,
    /// From 0 to 1 of the untrimmed size, from its top left. The centre by default.
    pub pivot: Vec2,
    /// Texels per world pixel: 2 for art exported at double size. 1 by default.
    pub density: f32,
}

impl Frame {
    /// An upright, untrimmed frame with no name.
    pub fn new(texture: TextureId, rect: PixelRect) -> Self {
        Self {
            name: None,
            texture,
            rect,
            rotation: Rotation::None,
            trim_offset: IVec2::ZERO,
            source_size: rect.size(),
            pivot: Vec2::splat(0.5),
            density: 1.0,
        }
    }

    /// Sets the name.
    #[must_use]
    pub fn with_name(self, name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Says how the picture is turned on the page. The source size of an untrimmed frame follows.
    #[must_use]
    pub fn with_rotation(mut self, rotation: Rotation) -> Self {
        let untrimmed = self.trim_offset == IVec2::ZERO && self.source_size == self.trimmed_size();
        self.rotation = rotation;
        if untrimmed {
            self.source_size = self.trimmed_size();
        }
        self
    }

    /// Says where the kept part lay in a picture of `source_size`.
    #[must_use]
    pub fn with_trim(self, trim_offset: IVec2, source_size: UVec2) -> Self {
        Self { trim_offset, source_size, ..self }
    }

    /// Sets the pivot.
    #[must_use]
    pub fn with_pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Sets the number of texels per world pixel.
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The size of the kept part when upright, in texels.
    pub fn trimmed_size(&self) -> UVec2 {
        match self.rotation {
            Rotation::None => self.rect.size(),
            Rotation::Clockwise | Rotation::Anticlockwise => {
                UVec2::new(self.rect.height, self.rect.width)
            }
        }
    }

    /// The texels from `min` up to `max` of the upright, untrimmed picture, as a frame whose top left
    /// corner and pivot are at `min`. It is empty if they have all been trimmed away.
    pub(crate) fn part(&self, min: IVec2, max: IVec2) -> Self {
        let kept = self.trimmed_size();
        let within_kept =
            |at: IVec2| at.saturating_sub(self.trim_offset).max(IVec2::ZERO).as_uvec2().min(kept);
        let (start, end) = (within_kept(min), within_kept(max.max(min)));
        let (corner, size) = match self.rotation {
            Rotation::None => (start, end - start),
            Rotation::Clockwise => (uvec2(kept.y - end.y, start.x), (end - start).yx()),
            Rotation::Anticlockwise => (uvec2(start.y, kept.x - end.x), (end - start).yx()),
        };
        let corner = self.rect.position() + corner;
        Self {
            name: None,
            rect: PixelRect::new(corner.x, corner.y, size.x, size.y),
            trim_offset: self.trim_offset.saturating_sub(min).max(IVec2::ZERO),
            source_size: max.saturating_sub(min).max(IVec2::ZERO).as_uvec2(),
            pivot: Vec2::ZERO,
            ..*self
        }
    }

    /// The untrimmed size in world pixels, which is a sprite's size by default.
    pub fn size(&self) -> Vec2 {
        self.source_size.as_vec2() / self.density
    }
}
