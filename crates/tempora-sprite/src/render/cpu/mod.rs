//! Draws draw lists on the CPU.
//!
//! The canvas is cut into *bands* of rows, which threads paint side by side. Each band takes the
//! instances that reach it in the list's order, so no pixel depends on the threads. For each row of
//! an instance, [`quad`] finds the span of pixels that it covers, and [`paint`] samples and blends
//! them, from the mipmaps that [`detail`] picks.

mod detail;
mod effects;
mod paint;
mod quad;

use std::collections::BTreeMap;

use glam::UVec2;
use tempora_core::Color;
use tempora_schedule::{Executor, for_each_batch};

use self::paint::{Pixel, Sampler};
pub(super) use self::quad::SUBPIXELS;
use self::quad::ScreenQuad;
use crate::{DrawCall, DrawList, Image, ImageError, Sheets, TextureId};

/// The rows in one unit of parallel work: few enough to stay in cache while quads pile up on them.
const BAND_ROWS: usize = 32;

/// Draws [`DrawList`]s into an [`Image`], with no GPU.
///
/// The picture has the same bytes on every run, platform and number of threads. It follows the same
/// rules as the wgpu renderer on a plain 8-bit target, and differs from that only by rounding.
///
/// ```
/// use tempora_core::Color;
/// use tempora_schedule::Serial;
/// use tempora_sprite::{Camera, CpuRenderer, DrawList, DrawOrder, Image, Sheets, Sprite};
///
/// let mut sheets = Sheets::new();
/// let block = sheets.add_image("block", Image::filled(2, 2, [255, 0, 0, 255])?)?;
/// let mut world = hecs::World::new();
/// world.spawn((Sprite::new(block),));
///
/// let mut list = DrawList::new();
/// list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(8, 8), &Serial);
/// let image = CpuRenderer::new(8, 8)?.render(Color::BLACK, [&list], &sheets, &Serial)?;
/// assert_eq!(image.pixel(4, 4), Some([255, 0, 0, 255]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CpuRenderer {
    size: UVec2,
    /// What cameras have drawn on their targets, with premultiplied alpha.
    targets: BTreeMap<TextureId, Image>,
    /// For each band, the instances that reach into it.
    bands: Vec<Vec<u32>>,
}

/// Why a [`CpuRenderer`] could not draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CpuRenderError {
    /// A draw list names a texture that the sheets do not have, so it was made from others.
    #[error("texture {} is not in these sheets", .0.index())]
    UnknownTexture(TextureId),
    /// A camera's target has an image.
    #[error("texture {} cannot be a camera's target, since it has an image", .0.index())]
    NotATarget(TextureId),
    /// The picture would have a side of 0, or one that no image can have.
    #[error(transparent)]
    Image(#[from] ImageError),
}

impl CpuRenderer {
    /// Draws pictures of this size.
    ///
    /// # Errors
    /// If a side is 0 or over [`Image::MAX_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self, CpuRenderError> {
        crate::sheets::pixel_count(width, height)?;
        Ok(Self { size: UVec2::new(width, height), targets: BTreeMap::new(), bands: Vec::new() })
    }

    /// Draws a frame.
    ///
    /// First the lists whose cameras have a [target](crate::Camera::target) are drawn, in order,
    /// each target having been cleared to transparent. Then the others are drawn on `background`,
    /// in order. Targets keep their pixels for later frames. An external texture that no camera has
    /// drawn on shows nothing.
    ///
    /// # Errors
    /// If a list was made from other sheets, or a target is not external. Nothing is drawn then.
    pub fn render<'a>(
        &mut self,
        background: Color,
        lists: impl IntoIterator<Item = &'a DrawList>,
        sheets: &Sheets,
        executor: &dyn Executor,
    ) -> Result<Image, CpuRenderError> {
        let lists: Vec<_> = lists.into_iter().collect();
        lists.iter().try_for_each(|list| check(list, sheets))?;
        let target_of = |list: &DrawList| list.view().camera().target;

        for (index, list) in lists.iter().enumerate() {
            let Some((id, texture)) =
                target_of(list).and_then(|id| Some((id, sheets.texture(id)?)))
            else {
                continue;
            };
            // Only the first camera on a target clears it. Later ones draw over its picture.
            let is_first = lists[..index].iter().all(|earlier| target_of(earlier) != Some(id));
            let mut canvas = match self.targets.remove(&id) {
                Some(canvas) if !is_first => canvas,
                _ => Image::filled(texture.size().x, texture.size().y, [0; 4])?,
            };
            self.draw(&mut canvas, list, sheets, executor);
            self.targets.insert(id, canvas);
        }

        let mut canvas = Image::filled(self.size.x, self.size.y, paint::premultiplied(background))?;
        for list in lists.into_iter().filter(|list| target_of(list).is_none()) {
            self.draw(&mut canvas, list, sheets, executor);
        }
        canvas.unpremultiply();
        Ok(canvas)
    }

    fn draw(
        &mut self,
        canvas: &mut Image,
        list: &DrawList,
        sheets: &Sheets,
        executor: &dyn Executor,
    ) {
        let viewport = list.view().camera().viewport;
        let clip = viewport.size().min(canvas.size().saturating_sub(viewport.position()));
        if clip.min_element() == 0 {
            return;
        }
        let area = self.sort_into_bands(list, clip);
        let (to_viewport, width) = (list.view().world_to_viewport(), canvas.width() as usize);
        let rows =
            &mut canvas.pixels_mut()[viewport.y as usize * width..][..clip.y as usize * width];
        let bands = rows.chunks_mut(BAND_ROWS * width).zip(&self.bands).enumerate();
        let columns = viewport.x as usize..(viewport.x + clip.x) as usize;

        // A pixel costs about a nanosecond, so the area serves as the estimate.
        for_each_batch(executor, area, bands, |(band, (pixels, indices))| {
            let top = band * BAND_ROWS;
            for instance in indices.iter().map(|&index| &list.instances()[index as usize]) {
                let quad = ScreenQuad::new(instance, &to_viewport);
                let Some(painter) = sampler_of(instance.texture, sheets, &self.targets)
                    .and_then(|sampler| sampler.painter(instance, &quad))
                else {
                    continue;
                };
                let covered = quad.rows(clip.y);
                for y in covered.start.max(top)..covered.end.min(top + BAND_ROWS) {
                    let row: &mut [Pixel] = &mut pixels[(y - top) * width..][columns.clone()];
                    let span = quad.span(y, clip.x);
                    painter.paint(span.start, y, &mut row[span]);
                }
            }
        });
    }

    /// Lists each instance in the bands that it reaches, and returns roughly how many pixels they
    /// cover.
    fn sort_into_bands(&mut self, list: &DrawList, clip: UVec2) -> usize {
        self.bands.iter_mut().for_each(Vec::clear);
        self.bands
            .resize_with(self.bands.len().max((clip.y as usize).div_ceil(BAND_ROWS)), Vec::new);
        let to_viewport = list.view().world_to_viewport();
        let mut area = 0_usize;
        for index in list.draw_calls().iter().flat_map(|call| call.instances.clone()) {
            let quad = ScreenQuad::new(&list.instances()[index as usize], &to_viewport);
            let rows = quad.rows(clip.y);
            if !rows.is_empty() {
                area = area.saturating_add(rows.len() * quad.columns(clip.x).len());
                let bands = rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS);
                self.bands[bands].iter_mut().for_each(|band| band.push(index));
            }
        }
        area
    }
}

fn check(list: &DrawList, sheets: &Sheets) -> Result<(), CpuRenderError> {
    let find = |id| sheets.texture(id).ok_or(CpuRenderError::UnknownTexture(id));
    if let Some(target) = list.view().camera().target
        && find(target)?.image().is_some()
    {
        return Err(CpuRenderError::NotATarget(target));
    }
    let mut shown = list.draw_calls().iter().flat_map(DrawCall::textures);
    shown.try_for_each(|&texture| find(texture).map(drop))
}

/// The pixels of a texture, or `None` for an external one that no camera has drawn on at its
/// present size.
fn sampler_of<'a>(
    id: TextureId,
    sheets: &'a Sheets,
    targets: &'a BTreeMap<TextureId, Image>,
) -> Option<Sampler<'a>> {
    let texture = sheets.texture(id)?;
    let image = match texture.image() {
        Some(image) => image,
        None => targets.get(&id).filter(|target| target.size() == texture.size())?,
    };
    Some(Sampler {
        image,
        mipmaps: texture.mipmaps(),
        has_straight_alpha: texture.image().is_some(),
        filter: texture.filter(),
    })
}
