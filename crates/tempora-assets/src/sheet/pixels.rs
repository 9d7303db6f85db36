//! Restores a frame's picture from its page.

use glam::{BVec2, I64Vec2, UVec2};
use tempora_sprite::{Image, PixelRect, Rotation};

use super::{ImportedFrame, ImportedSheet};
use crate::error::{LoadError, Result};

/// Where and how a frame is stored. Frames for which this is equal share their pixels.
pub(super) type FrameStorage = (usize, PixelRect, Rotation, BVec2);

impl ImportedFrame {
    pub(super) fn storage(&self) -> FrameStorage {
        (self.page, self.rect, self.rotation, self.flip)
    }

    /// What trimming left of the frame, upright. `None` if it is empty or lies outside `page`.
    pub(crate) fn kept_part(&self, page: &Image) -> Option<Image> {
        if !self.rect.fits_in(page.size()) {
            return None;
        }
        let size = self.trimmed_size();
        let picture = Image::from_fn(size.x, size.y, |x, y| {
            let upright = UVec2::select(self.flip, size - 1 - UVec2::new(x, y), UVec2::new(x, y));
            let (across, down) = match self.rotation {
                Rotation::Clockwise => (size.y - 1 - upright.y, upright.x),
                Rotation::Anticlockwise => (upright.y, size.x - 1 - upright.x),
                _ => (upright.x, upright.y),
            };
            page.pixel(self.rect.x + across, self.rect.y + down).unwrap_or_default()
        });
        picture.ok()
    }
}

impl ImportedSheet {
    /// A frame as it was drawn: upright and untrimmed, with fully transparent pixels zeroed.
    ///
    /// `None` if there is no such frame, its image is missing or it has no size.
    pub fn frame_image(&self, index: usize) -> Option<Image> {
        let frame = self.frames.get(index)?;
        let page = self.pages.get(frame.page)?.image.as_ref()?;
        let size = frame.source_size;
        let mut picture = blank(size).ok()?;
        if frame.rect.is_empty() {
            return Some(picture);
        }
        let kept = frame.kept_part(page)?;
        let offset = frame.trim_offset.as_i64vec2();
        let pixels = picture.pixels_mut();
        for (y, row) in (0..).zip(rows(&kept, PixelRect::of_size(kept.size()))) {
            for (x, pixel) in (0..).zip(row).filter(|(_, pixel)| pixel[3] > 0) {
                let at = offset + I64Vec2::new(x, y);
                if at.min_element() >= 0 && at.cmplt(size.as_i64vec2()).all() {
                    pixels[at.y as usize * size.x as usize + at.x as usize] = *pixel;
                }
            }
        }
        Some(picture)
    }
}

/// A clear image. Zeroed memory costs nothing until it is written, which a fill would do.
pub(crate) fn blank(size: UVec2) -> Result<Image> {
    let is_allowed = size.max_element() <= Image::MAX_SIDE;
    let bytes = if is_allowed { size.element_product() as usize * 4 } else { 0 };
    Image::new(size.x, size.y, vec![0; bytes]).map_err(LoadError::malformed)
}

/// The rows of a rectangle that lies inside `image`.
pub fn rows(image: &Image, rect: PixelRect) -> impl Iterator<Item = &[[u8; 4]]> {
    let lines = image.pixels().chunks_exact(image.width() as usize);
    let lines = lines.skip(rect.y as usize).take(rect.height as usize);
    lines.map(move |line| &line[rect.x as usize..][..rect.width as usize])
}
