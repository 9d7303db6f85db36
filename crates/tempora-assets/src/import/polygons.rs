//! Frames that were packed as polygons, whose rectangles overlap their neighbours'.
//!
//! Sprites are quads, so each such frame is cut out along its triangles and moved to a new page.

use std::ops::Range;

use glam::DVec2;
use tempora_sprite::{Image, PixelRect};

use super::builder::SheetBuilder;
use crate::error::{LoadError, Result};
use crate::sheet::{Packer, rows};
use crate::{ImportedFrame, limits};

/// Triangles can lie on each other, so they cost more time than their frames take memory.
const MOST_PIXELS_TESTED: usize = limits::PIXEL_BYTES;

pub(super) struct Polygon {
    /// Its index in the sheet.
    pub(super) frame: usize,
    /// In pixels of the page.
    pub(super) triangles: Vec<[DVec2; 3]>,
}

/// Moves the frames that have anything outside their polygons. The others stay where they are.
pub(super) fn cut_out(builder: &mut SheetBuilder<'_>, polygons: &[Polygon]) -> Result<()> {
    let rect_of = |polygon: &Polygon| builder.sheet.frames[polygon.frame].rect;
    let tested = polygons.iter().flat_map(|polygon| {
        let areas = polygon.triangles.iter().map(|triangle| bounds(triangle, rect_of(polygon)));
        areas.map(|(columns, lines)| columns.len() * lines.len())
    });
    if tested.fold(0, usize::saturating_add) > MOST_PIXELS_TESTED {
        return Err(LoadError::over_limit("the area of all the polygons", MOST_PIXELS_TESTED));
    }

    let (mut packer, mut kept) = (Packer::default(), Vec::new());
    let (mut indices, mut moved) = (Vec::new(), Vec::new());
    for polygon in polygons {
        let frame = &builder.sheet.frames[polygon.frame];
        let page = builder.sheet.pages[frame.page].image.as_ref();
        let Some(page) = page.filter(|_| !frame.rect.is_empty()) else { continue };
        builder.images.count_bytes(4 * frame.rect.size().element_product() as usize)?;
        let Some(inside) = masked(page, frame.rect, &polygon.triangles)? else { continue };
        let alone = ImportedFrame { rect: PixelRect::of_size(inside.size()), ..frame.clone() };
        kept.push(alone.kept_part(&inside).and_then(|upright| packer.add(&upright)));
        indices.push(polygon.frame);
        moved.push(alone);
    }
    if moved.is_empty() {
        return Ok(());
    }
    let pages = packer.finish(&mut moved, &kept, builder.sheet.pages[0].filter)?;
    for (index, frame) in indices.into_iter().zip(moved) {
        builder.sheet.frames[index] =
            ImportedFrame { page: builder.sheet.pages.len() + frame.page, ..frame };
    }
    builder.sheet.pages.extend(pages);
    Ok(())
}

/// A rectangle of a page, cleared outside the triangles. `None` if it was clear there already.
fn masked(page: &Image, rect: PixelRect, triangles: &[[DVec2; 3]]) -> Result<Option<Image>> {
    let width = rect.width as usize;
    let mut is_inside = vec![false; width * rect.height as usize];
    for triangle in triangles {
        let (columns, lines) = bounds(triangle, rect);
        for (x, y) in lines.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let center = rect.position().as_dvec2() + DVec2::new(x as f64, y as f64) + 0.5;
            is_inside[y * width + x] |= contains(triangle, center);
        }
    }
    let mut pixels = rows(page, rect).collect::<Vec<_>>().concat();
    let mut has_changed = false;
    for (pixel, _) in pixels.iter_mut().zip(is_inside).filter(|(_, is_inside)| !is_inside) {
        has_changed |= std::mem::take(pixel)[3] > 0;
    }
    let image = Image::new(rect.width, rect.height, pixels.into_flattened());
    Ok(Some(image.map_err(LoadError::malformed)?).filter(|_| has_changed))
}

/// The columns and rows of `rect` that a triangle reaches, counted from its corner.
fn bounds([a, b, c]: &[DVec2; 3], rect: PixelRect) -> (Range<usize>, Range<usize>) {
    let within = |point: DVec2| {
        (point - rect.position().as_dvec2())
            .clamp(DVec2::ZERO, rect.size().as_dvec2())
            .as_usizevec2()
    };
    let (min, max) = (within(a.min(*b).min(*c).floor()), within(a.max(*b).max(*c).ceil()));
    (min.x..max.x, min.y..max.y)
}

/// Whether a point is in a triangle or on its edge, whichever way it winds.
fn contains(&[a, b, c]: &[DVec2; 3], point: DVec2) -> bool {
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}
