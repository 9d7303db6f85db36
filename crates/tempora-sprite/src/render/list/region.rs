//! Drawing part of a texture without an entity.

use glam::Vec2;
use tempora_core::Color;

use crate::components::transform::direction;
use crate::render::text::font;
use crate::{Blend, Instance, PixelRect, Rect, TextureId};

/// Part of a texture, stretched over a rectangle, for
/// [`DrawList::draw_region`](crate::DrawList::draw_region).
///
/// ```
/// use tempora_core::Color;
/// use tempora_sprite::{Camera, DrawList, Rect, Region, Sheets};
///
/// let sheets = Sheets::new();
/// let mut list = DrawList::new();
/// list.begin(&Camera::new(640, 360));
///
/// let panel = Region::solid(Rect::new(4., 4., 120., 30.), Color::BLACK).on_screen();
/// list.draw_region(&sheets, &panel);
/// assert_eq!(list.stats().quads_drawn, 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// The texture to draw from.
    pub texture: TextureId,
    /// The texels to draw.
    pub source: PixelRect,
    /// Its top left corner is where the [`origin`](Self::origin) goes, and its size is the size
    /// drawn. A negative width or height mirrors.
    pub destination: Rect,
    /// The point that is placed and turned about, in destination pixels from the top left of the
    /// picture. Zero by default.
    pub origin: Vec2,
    /// The angle in radians, clockwise.
    pub rotation: f32,
    /// Multiplies the colour and alpha; white by default.
    pub tint: Color,
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// Whether the destination is in pixels from the top left of the viewport, not in the world.
    pub on_screen: bool,
}

impl Region {
    /// Draws the `source` texels of `texture` over the `destination` rectangle of the world.
    pub const fn new(texture: TextureId, source: PixelRect, destination: Rect) -> Self {
        Self {
            texture,
            source,
            destination,
            origin: Vec2::ZERO,
            rotation: 0.0,
            tint: Color::WHITE,
            blend: Blend::Alpha,
            on_screen: false,
        }
    }

    /// A rectangle of one colour. It shares draw calls with text.
    pub const fn solid(destination: Rect, color: Color) -> Self {
        Self::new(TextureId::FONT, font::SOLID, destination).with_tint(color)
    }

    /// Sets the [`origin`](Self::origin).
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Sets the [`rotation`](Self::rotation).
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the [`tint`](Self::tint).
    #[must_use]
    pub const fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets the [`blend`](Self::blend) mode.
    #[must_use]
    pub const fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Fixes it to the viewport, so that the camera does not move it.
    #[must_use]
    pub const fn on_screen(self) -> Self {
        Self { on_screen: true, ..self }
    }

    /// The quad, given that the source lies inside a texture. `down` is the sign of the world's y
    /// direction that is down the screen.
    pub(super) fn instance(&self, down: f32) -> Instance {
        let PixelRect { x, y, width, height } = self.source;
        let right = direction(self.rotation);
        let size = self.destination.size();
        let (corner, y_axis) =
            (self.destination.min - right.rotate(self.origin), right.perp() * size.y);
        let is_mirrored = down < 0.0 && !self.on_screen;
        Instance {
            origin: if is_mirrored { corner + y_axis } else { corner },
            x_axis: right * size.x,
            y_axis: if is_mirrored { -y_axis } else { y_axis },
            region: [x, y, width, height].map(|texels| texels as u16),
            color: Instance::color_of(self.tint),
            texture: self.texture,
            flags: Instance::flags_of(self.blend)
                | if self.on_screen { Instance::SCREEN } else { 0 },
        }
    }
}
