//! Packs pictures onto a few pages, so that they are drawn in one call.
//!
//! Every picture is known beforehand, so sorting them by height and filling shelves is both tight
//! and O(n log n). The packing crates allocate one at a time and search every shelf for each.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{BVec2, UVec2};
use tempora_core::internal::ColdSort;
use tempora_sprite::{Filter, Image, PixelRect, Rotation};

use super::{ImportedFrame, ImportedPage, ImportedSheet, blank, rows};
use crate::error::{LoadError, Result};
use crate::limits;

/// Every desktop and mobile GPU takes this. A larger picture gets a page to itself.
const PAGE_SIDE: u32 = 4096;
/// Tempora's renderers clamp to the frame, but a host's own may filter across its edge.
const GAP: u32 = 1;

/// The visible part of a picture that was given to a [`Packer`].
#[derive(Clone, Copy)]
pub(crate) struct PackedPicture {
    picture: usize,
    /// How much was trimmed from the left and top.
    offset: UVec2,
}

/// Collects pictures, trimmed and with repeats shared.
#[derive(Default)]
pub(crate) struct Packer {
    pictures: HashMap<(UVec2, Vec<[u8; 4]>), usize>,
}

impl Packer {
    /// `None` if the picture is blank.
    pub(crate) fn add(&mut self, picture: &Image) -> Option<PackedPicture> {
        Some(self.add_part(picture, visible_part(picture)?))
    }

    /// Adds exactly `rect` of a picture, which must not be empty.
    pub(crate) fn add_part(&mut self, picture: &Image, rect: PixelRect) -> PackedPicture {
        let pixels = rows(picture, rect).collect::<Vec<_>>().concat();
        let next = self.pictures.len();
        let picture = *self.pictures.entry((rect.size(), pixels)).or_insert(next);
        PackedPicture { picture, offset: rect.position() }
    }

    /// Makes the pages, and points each frame at what was kept of its picture.
    pub(crate) fn finish(
        self,
        frames: &mut [ImportedFrame],
        kept: &[Option<PackedPicture>],
        filter: Filter,
    ) -> Result<Vec<ImportedPage>> {
        let mut pictures: Vec<_> = self.pictures.into_iter().collect();
        pictures.cold_sort_by_key(|&((size, _), index)| (Reverse((size.y, size.x)), index));
        let sizes: Vec<_> = pictures.iter().map(|((size, _), _)| *size).collect();
        let (page_sizes, places) = arrange_on_shelves(&sizes);

        let mut images = page_sizes.into_iter().map(blank).collect::<Result<Vec<_>>>()?;
        let mut place_of = vec![(0, PixelRect::default()); places.len()];
        for (((_, pixels), index), (page, rect)) in pictures.into_iter().zip(places) {
            let stride = images[page].width() as usize;
            let lines = images[page].pixels_mut().chunks_exact_mut(stride).skip(rect.y as usize);
            for (line, row) in lines.zip(pixels.chunks_exact(rect.width as usize)) {
                line[rect.x as usize..][..row.len()].copy_from_slice(row);
            }
            place_of[index] = (page, rect);
        }

        for (frame, kept) in frames.iter_mut().zip(kept) {
            let (page, rect) = kept.map_or_else(Default::default, |kept| place_of[kept.picture]);
            frame.page = page;
            frame.rect = rect;
            let offset = kept.map_or(UVec2::ZERO, |kept| kept.offset);
            frame.trim_offset = frame.trim_offset.saturating_add_unsigned(offset);
            frame.rotation = Rotation::None;
            frame.flip = BVec2::FALSE;
        }
        let page = |image| ImportedPage {
            name: String::new(),
            file: None,
            image: Some(Arc::new(image)),
            filter,
        };
        Ok(images.into_iter().map(page).collect())
    }
}

fn visible_part(picture: &Image) -> Option<PixelRect> {
    let visible = |pixel: &[u8; 4]| pixel[3] > 0;
    let spans =
        (0..).zip(rows(picture, PixelRect::of_size(picture.size()))).filter_map(|(y, row)| {
            let (first, last) = (row.iter().position(visible)?, row.iter().rposition(visible)?);
            Some((UVec2::new(first as u32, y), UVec2::new(last as u32, y) + 1))
        });
    let (min, max) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(PixelRect::new(min.x, min.y, max.x - min.x, max.y - min.y))
}

/// The size of each page, and the page and place of each picture. `sizes` runs from tallest down.
fn arrange_on_shelves(sizes: &[UVec2]) -> (Vec<UVec2>, Vec<(usize, PixelRect)>) {
    let area: u64 = sizes.iter().map(|size| (*size + GAP).as_u64vec2().element_product()).sum();
    let widest = sizes.iter().map(|size| size.x).max().unwrap_or(0);
    // Aim for a square, with an eighth more for the gaps at the ends of shelves.
    let width = (area.isqrt() as u32 * 9 / 8).max(widest).min(PAGE_SIDE);

    // Blank frames still need a page to name.
    let mut pages = vec![UVec2::ONE];
    let mut open_page = None;
    let (mut cursor, mut shelf_height) = (UVec2::ZERO, 0);
    let mut places = Vec::with_capacity(sizes.len());
    for &size in sizes {
        let mut new_page = || {
            if !places.is_empty() {
                pages.push(UVec2::ONE);
            }
            pages.len() - 1
        };
        let (page, corner) = if size.max_element() > PAGE_SIDE {
            (new_page(), UVec2::ZERO)
        } else {
            if cursor.x + size.x > width {
                cursor = UVec2::new(0, cursor.y + shelf_height + GAP);
                shelf_height = 0;
            }
            if cursor.y + size.y > PAGE_SIDE {
                open_page = None;
                cursor = UVec2::ZERO;
                shelf_height = 0;
            }
            let corner = cursor;
            cursor.x += size.x + GAP;
            shelf_height = shelf_height.max(size.y);
            (*open_page.get_or_insert_with(new_page), corner)
        };
        pages[page] = pages[page].max(corner + size);
        places.push((page, PixelRect::new(corner.x, corner.y, size.x, size.y)));
    }
    (pages, places)
}

impl ImportedSheet {
    /// Moves every frame onto new pages of up to 4,096 px a side: upright, trimmed, and with equal
    /// pictures shared. Frames look as they did. The pages take the first page's filter.
    ///
    /// [`install`](Self::install) does this by itself for loose images and mirrored frames.
    ///
    /// # Errors
    ///
    /// If an image is missing, a frame lies outside its page, or the frames add up to more than
    /// [`limits::PIXEL_BYTES`]. The sheet is then unchanged.
    pub fn pack(&mut self) -> Result<(), LoadError> {
        self.check_pages()?;
        let distinct: HashMap<_, _> =
            self.frames.iter().map(|f| (f.storage(), f.rect.size())).collect();
        let area: u64 = distinct.values().map(|size| size.as_u64vec2().element_product()).sum();
        if area > limits::PIXEL_BYTES as u64 / 4 {
            return Err(LoadError::too_many_pixels().in_file(&self.file));
        }

        let (mut packer, mut packed) = (Packer::default(), HashMap::new());
        let keep = |frame: &ImportedFrame| match packed.entry(frame.storage()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                let picture =
                    self.pages[frame.page].image.as_ref().and_then(|page| frame.kept_part(page));
                *slot.insert(picture.and_then(|picture| packer.add(&picture)))
            }
        };
        let kept: Vec<_> = self.frames.iter().map(keep).collect();
        let filter = self.pages.first().map_or(Filter::Nearest, |page| page.filter);
        self.pages = packer.finish(&mut self.frames, &kept, filter)?;
        Ok(())
    }
}
