//! Small pictures, kept as textures for as long as they are on the screen.

use std::collections::HashMap;
use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{
    Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2, vec2,
};
use tempora::Image;
use tempora::assets::ImportedSheet;

use super::theme;
use crate::model::{shrunk, thumbnail};

/// The address of an image, the index of a frame that is cut from it, and how large it is kept.
type Key = (usize, Option<usize>, Detail);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Detail {
    /// Small, and fitted into its area.
    Thumbnail,
    /// Every pixel, stretched over its area.
    Whole,
}

#[derive(Default)]
pub(crate) struct Thumbnails(HashMap<Key, Thumbnail>);

struct Thumbnail {
    /// Keeps the key's address from being used again.
    _image: Arc<Image>,
    texture: Option<TextureHandle>,
    is_used: bool,
}

impl Thumbnails {
    /// Paints an image that is already small.
    pub(crate) fn image(&mut self, painter: &Painter, area: Rect, image: Option<&Arc<Image>>) {
        painter.rect_filled(area, 4.0, theme::WELL);
        if let Some(image) = image {
            self.paint(painter, area, image, (None, Detail::Thumbnail), || {
                Some(Image::clone(image))
            });
        }
    }

    /// Paints a frame of a sheet.
    pub(crate) fn frame(
        &mut self,
        painter: &Painter,
        area: Rect,
        frame: Option<(&ImportedSheet, usize)>,
    ) {
        painter.rect_filled(area, 4.0, theme::WELL);
        if let Some((sheet, index)) = frame
            && let Some(page) = &sheet.pages[sheet.frames[index].page].image
        {
            self.paint(painter, area, page, (Some(index), Detail::Thumbnail), || {
                thumbnail(sheet, index)
            });
        }
    }

    /// Fills `area` with an image of any size.
    pub(crate) fn whole_image(&mut self, painter: &Painter, area: Rect, image: &Arc<Image>) {
        self.paint(painter, area, image, (None, Detail::Whole), || {
            shrunk(image, largest_side(painter))
        });
    }

    /// Fills `area` with a frame of a sheet.
    pub(crate) fn whole_frame(
        &mut self,
        painter: &Painter,
        area: Rect,
        (sheet, index): (&ImportedSheet, usize),
    ) {
        if let Some(page) = &sheet.pages[sheet.frames[index].page].image {
            let make = || shrunk(&sheet.frame_image(index)?, largest_side(painter));
            self.paint(painter, area, page, (Some(index), Detail::Whole), make);
        }
    }

    /// Frees those that have not been painted since the last call.
    pub(crate) fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }

    fn paint(
        &mut self,
        painter: &Painter,
        area: Rect,
        image: &Arc<Image>,
        (frame, detail): (Option<usize>, Detail),
        make: impl FnOnce() -> Option<Image>,
    ) {
        let entry = self.0.entry((Arc::as_ptr(image).addr(), frame, detail)).or_insert_with(|| {
            let texture = make().map(|small| {
                let size = [small.width() as usize, small.height() as usize];
                let pixels = ColorImage::from_rgba_unmultiplied(size, small.as_bytes());
                let options = TextureOptions {
                    minification: egui::TextureFilter::Linear,
                    ..TextureOptions::NEAREST
                };
                painter.ctx().load_texture("thumbnail", pixels, options)
            });
            Thumbnail { _image: image.clone(), texture, is_used: true }
        });
        entry.is_used = true;
        if let Some(texture) = &entry.texture {
            let scale = ((area.size() - Vec2::splat(4.0)) / texture.resolution_vec2()).min_elem();
            let size = texture.resolution_vec2() * if scale >= 1.0 { scale.floor() } else { scale };
            let place = Rect::from_center_size(area.center(), size)
                .round_to_pixels(painter.pixels_per_point());
            let place = if detail == Detail::Whole { area } else { place };
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            painter.image(texture.id(), place, whole, Color32::WHITE);
        }
    }
}

fn largest_side(painter: &Painter) -> u32 {
    painter.ctx().input(|input| input.max_texture_side) as u32
}

/// Paints what shows through a transparent picture, with a corner of a square at `origin`.
pub(crate) fn checkerboard(painter: &Painter, area: Rect, origin: Pos2) {
    const SQUARE: f32 = 16.0;
    let shift = |from: f32, to: f32| (to - from).rem_euclid(2.0 * SQUARE) - 2.0 * SQUARE;
    let corner = area.min + vec2(shift(area.min.x, origin.x), shift(area.min.y, origin.y));
    let (count, mut mesh) = ((area.max - corner) / SQUARE, egui::Mesh::default());
    mesh.add_colored_rect(area, Color32::from_rgb(0x2a, 0x2d, 0x38));
    for row in 0..=count.y as u32 {
        for column in (row % 2..=count.x as u32).step_by(2) {
            let min = corner + vec2(column as f32, row as f32) * SQUARE;
            let square = Rect::from_min_size(min, Vec2::splat(SQUARE));
            mesh.add_colored_rect(square, Color32::from_rgb(0x30, 0x34, 0x40));
        }
    }
    painter.with_clip_rect(area).add(mesh);
}
