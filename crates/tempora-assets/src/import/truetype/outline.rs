//! From a glyph's outline to its picture.

use glam::{Vec2, vec2};
use read_fonts::model::glyph::outline::{DrawMemory, DrawOptions, OutlineGlyph, PathSink};
use tempora_sprite::Image;
use zeno::{Command, Mask, Point};

use crate::error::{LoadError, Result};
use crate::limits;

/// How far a glyph may reach from its origin, in texels.
const REACH: u32 = 4 * limits::FONT_TEXELS;

/// A glyph in white, and where its top left corner lies from its origin. `None` if it is blank.
///
/// `admit` is asked before so many bytes are taken.
pub(super) fn draw(
    glyph: &OutlineGlyph<'_>,
    texels_per_em: f32,
    admit: impl FnOnce(usize) -> Result<()>,
) -> Result<Option<(Vec2, Image)>> {
    let mut path = Path { commands: Vec::new(), min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    let options = DrawOptions::new().with_ppem(Some(texels_per_em));
    glyph.draw(&options, DrawMemory::Scratch, &mut path).map_err(LoadError::malformed)?;
    if !path.min.cmplt(path.max).all() {
        return Ok(None);
    }
    if path.max.max(-path.min).max_element() > REACH as f32 {
        return Err(LoadError::over_limit("its reach in texels", REACH));
    }
    // Samples are clamped to their frame, so a smooth edge needs a clear texel beyond it.
    let corner = path.min.floor() - 1.0;
    let size = (path.max.ceil() + 1.0 - corner).as_uvec2();
    admit(4 * size.element_product() as usize)?;
    let mut mask = Mask::new(&path.commands);
    let (coverage, _) = mask.size(size.x, size.y).offset((-corner).to_array()).render();
    let pixels = coverage.into_iter().flat_map(|alpha| [255, 255, 255, alpha]).collect();
    Ok(Some((corner, Image::new(size.x, size.y, pixels).map_err(LoadError::malformed)?)))
}

/// An outline with y pointing down, and the bounds of its points.
struct Path {
    commands: Vec<Command>,
    min: Vec2,
    max: Vec2,
}

impl Path {
    fn point(&mut self, x: f32, y: f32) -> Point {
        let point = vec2(x, -y);
        self.min = self.min.min(point);
        self.max = self.max.max(point);
        point.to_array().into()
    }
}

impl PathSink for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        let command = Command::MoveTo(self.point(x, y));
        self.commands.push(command);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let command = Command::LineTo(self.point(x, y));
        self.commands.push(command);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let command = Command::QuadTo(self.point(x1, y1), self.point(x, y));
        self.commands.push(command);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let command = Command::CurveTo(self.point(x1, y1), self.point(x2, y2), self.point(x, y));
        self.commands.push(command);
    }

    fn close(&mut self) {
        self.commands.push(Command::Close);
    }
}
