//! What part of the world is shown, and where.

use bytemuck::Zeroable;
use glam::{Affine2, Mat2, UVec2, Vec2};
use serde::{Deserialize, Serialize, Serializer};
use tempora_core::internal::saving::{Incidental, incidental_if_default};

use super::pixel_grid::{PixelGrid, round_half_up};
use super::transform::direction;
use crate::{CameraMask, Instance, PixelRect, Rect, TextureId};

/// A window on the world. It can be a component, so that tweens can move it.
///
/// *Screen* coordinates are pixels of the surface that is drawn on, from its top left, as pointer
/// positions are. A camera with an empty viewport, a zoom of 0 or less, or a number that is not
/// finite sees nothing.
///
/// ```
/// use glam::vec2;
/// use tempora_sprite::{Camera, Rect};
///
/// let camera = Camera::new(640, 360).with_position(vec2(1000., 0.)).with_zoom(2.);
/// assert_eq!(camera.world_to_screen(vec2(1010., 0.)), vec2(340., 180.));
/// assert!(!camera.is_visible(Rect::new(0., 0., 100., 100.)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world at the centre of the viewport.
    pub position: Vec2,
    /// Screen pixels per world pixel. 1 by default.
    pub zoom: f32,
    /// The camera's angle in radians, clockwise, so the world seems to turn the other way.
    pub rotation: f32,
    /// The part of the surface that is drawn on.
    pub viewport: PixelRect,
    /// Keeps texels square and still: the zoom is rounded to a whole number (or to one over a whole
    /// number), and the view and every sprite snap to whole screen pixels. Off by default.
    pub pixel_perfect: bool,
    /// The [external](crate::Texture::external) texture that is drawn on, if not the host's
    /// surface. Quads that show this very texture are left out of the camera's draw calls.
    pub target: Option<TextureId>,
    /// It draws the entities whose masks share a channel with this.
    #[serde(default, serialize_with = "incidental_if_default")]
    pub mask: CameraMask,
    /// Screen pixels per pixel of an entity in [`ScreenSpace`](crate::ScreenSpace). 1 by default.
    #[serde(default = "one", serialize_with = "incidental_if_one")]
    pub screen_scale: f32,
    /// Shows the world with its y axis pointing up, and so with angles running anticlockwise.
    /// Pictures stand upright in it after [`Sheets::set_y_up`](crate::Sheets::set_y_up).
    #[serde(default, serialize_with = "incidental_if_default")]
    pub y_up: bool,
}

fn one() -> f32 {
    1.0
}

/// Keeps the checksums of games that leave the scale alone as they were before it existed.
fn incidental_if_one<S: Serializer>(scale: &f32, to: S) -> Result<S::Ok, S::Error> {
    if *scale == 1.0 { Incidental(scale).serialize(to) } else { scale.serialize(to) }
}

impl Camera {
    /// Fills a surface of this size, with the world's origin at its centre.
    pub const fn new(width: u32, height: u32) -> Self {
        Self {
            position: Vec2::ZERO,
            zoom: 1.0,
            rotation: 0.0,
            viewport: PixelRect::new(0, 0, width, height),
            pixel_perfect: false,
            target: None,
            mask: CameraMask::DEFAULT,
            screen_scale: 1.0,
            y_up: false,
        }
    }

    /// Fills a surface of this size, placed so that world and screen coordinates are the same.
    pub const fn top_left(width: u32, height: u32) -> Self {
        Self::new(width, height).with_position(Vec2::new(width as f32 * 0.5, height as f32 * 0.5))
    }

    /// Sets the [`position`](Self::position).
    #[must_use]
    pub const fn with_position(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Sets the [`zoom`](Self::zoom).
    #[must_use]
    pub const fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets the [`rotation`](Self::rotation).
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the [`viewport`](Self::viewport).
    #[must_use]
    pub const fn with_viewport(self, viewport: PixelRect) -> Self {
        Self { viewport, ..self }
    }

    /// Sets [`pixel_perfect`](Self::pixel_perfect).
    #[must_use]
    pub const fn with_pixel_perfect(self, pixel_perfect: bool) -> Self {
        Self { pixel_perfect, ..self }
    }

    /// Sets the [`target`](Self::target).
    #[must_use]
    pub const fn with_target(self, target: TextureId) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Sets the [`mask`](Self::mask).
    #[must_use]
    pub const fn with_mask(self, mask: CameraMask) -> Self {
        Self { mask, ..self }
    }

    /// Sets the [`screen_scale`](Self::screen_scale).
    #[must_use]
    pub const fn with_screen_scale(self, screen_scale: f32) -> Self {
        Self { screen_scale, ..self }
    }

    /// Sets [`y_up`](Self::y_up).
    #[must_use]
    pub const fn with_y_up(self, y_up: bool) -> Self {
        Self { y_up, ..self }
    }

    /// Where a point of the world is on the screen.
    pub fn world_to_screen(&self, point: Vec2) -> Vec2 {
        self.view().world_to_viewport.transform_point2(point) + self.viewport.position().as_vec2()
    }

    /// The point of the world under a point of the screen.
    pub fn screen_to_world(&self, point: Vec2) -> Vec2 {
        let view = self.view();
        let from_center =
            point - self.viewport.position().as_vec2() - self.viewport.size().as_vec2() * 0.5;
        view.center + view.right.rotate(from_center.with_y(from_center.y * view.down())) / view.zoom
    }

    /// Whether any of a rectangle of the world is in view. Touching the edge is not enough.
    pub fn is_visible(&self, rect: Rect) -> bool {
        self.view().is_visible(rect)
    }

    /// Works out what the camera sees.
    pub fn view(&self) -> CameraView {
        CameraView::new(self)
    }
}

/// What a [`Camera`] sees, with its pixel-perfect rounding applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    camera: Camera,
    world_to_viewport: Affine2,
    center: Vec2,
    zoom: f32,
    /// The screen's x axis, as a unit vector of the world.
    right: Vec2,
    /// Half the view's size along its own axes, in world pixels.
    half_size: Vec2,
    /// Half the size of its upright bounds. Minus infinity if it sees nothing, so that nothing
    /// overlaps it.
    reach: Vec2,
}

impl CameraView {
    fn new(camera: &Camera) -> Self {
        let zoom = match camera.zoom {
            zoom if camera.pixel_perfect && zoom >= 1.0 => zoom.round(),
            zoom if camera.pixel_perfect => zoom.recip().round().recip(),
            zoom => zoom,
        };
        let right = direction(camera.rotation);
        let turn = Mat2::from_cols(right, right.perp());
        let axes = turn.transpose() * zoom;
        let half_viewport = camera.viewport.size().as_vec2() * 0.5;
        let mut translation = half_viewport - axes * camera.position;
        let mut center = camera.position;
        if camera.pixel_perfect {
            // The world's origin goes on a whole pixel, and the centre follows from where it went.
            translation = round_half_up(translation);
            center = turn * (half_viewport - translation) / zoom;
        }
        let mut world_to_viewport = Affine2::from_mat2_translation(axes, translation);
        if camera.y_up {
            // The finished picture is mirrored, so culling and snapping are as for any camera.
            let bottom = Vec2::new(0.0, camera.viewport.height as f32);
            world_to_viewport =
                Affine2::from_cols(Vec2::X, Vec2::NEG_Y, bottom) * world_to_viewport;
        }
        let half_size = half_viewport / zoom;
        let reach = turn.abs() * half_size;
        let sees =
            half_size.cmpgt(Vec2::ZERO).all() && reach.is_finite() && world_to_viewport.is_finite();
        let reach = if sees { reach } else { Vec2::NEG_INFINITY };
        Self { camera: *camera, world_to_viewport, center, zoom, right, half_size, reach }
    }

    /// The camera that this is the view of.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The matrix from the world to pixels from the top left of the camera's viewport.
    pub fn world_to_viewport(&self) -> Affine2 {
        self.world_to_viewport
    }

    /// The point of the world at the centre of the viewport, after rounding.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// Screen pixels per world pixel, after rounding.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// The smallest upright rectangle of the world that holds the view, or `None` if the camera
    /// sees nothing.
    pub fn bounds(&self) -> Option<Rect> {
        self.reach.is_finite().then(|| Rect::around(self.center, self.reach * 2.0))
    }

    /// Whether any of a rectangle of the world is in view. Touching the edge is not enough.
    #[inline]
    pub fn is_visible(&self, rect: Rect) -> bool {
        let Some(bounds) = self.bounds() else { return false };
        if !(rect.min.cmplt(bounds.max) & rect.max.cmpgt(bounds.min)).all() {
            return false;
        }
        // Clipped first, since the centre of a vast or endless rectangle says nothing of its edge.
        let min = rect.min.max(bounds.min);
        let size = rect.max.min(bounds.max) - min;
        let (x_axis, y_axis) = (size.with_y(0.0), size.with_x(0.0));
        self.sees(&Instance { origin: min, x_axis, y_axis, ..Instance::zeroed() })
    }

    /// Whether a quad in world space may reach into the view. Never, if it is not finite.
    #[inline]
    pub(crate) fn sees(&self, quad: &Instance) -> bool {
        self.bounds_overlap(quad) && (!self.is_turned() || self.axes_overlap(quad))
    }

    /// The sign of the world's y direction that is down the screen.
    #[inline(always)]
    pub(crate) fn down(&self) -> f32 {
        if self.camera.y_up { -1.0 } else { 1.0 }
    }

    pub(crate) fn is_turned(&self) -> bool {
        self.camera.rotation != 0.0
    }

    /// Whether a quad and the view overlap along both of the world's axes. It has no branches.
    #[inline(always)]
    pub(crate) fn bounds_overlap(&self, quad: &Instance) -> bool {
        let Instance { origin, x_axis, y_axis, .. } = *quad;
        let apart = origin - self.center;
        overlap(apart.x, x_axis.x, y_axis.x, self.reach.x)
            & overlap(apart.y, x_axis.y, y_axis.y, self.reach.y)
    }

    /// Whether a quad and the view overlap along the view's own axes, which matters only if it is
    /// turned.
    #[inline(always)]
    pub(crate) fn axes_overlap(&self, quad: &Instance) -> bool {
        let Instance { origin, x_axis, y_axis, .. } = *quad;
        let apart = origin - self.center;
        let along =
            |axis, reach| overlap(apart.dot(axis), x_axis.dot(axis), y_axis.dot(axis), reach);
        along(self.right, self.half_size.x) & along(self.right.perp(), self.half_size.y)
    }

    /// The view whose world is this one's viewport, in units of [`Camera::screen_scale`].
    pub(crate) fn of_screen(&self) -> Self {
        let Camera { viewport, mask, screen_scale, pixel_perfect, .. } = self.camera;
        // With an odd side, sprites would snap differently.
        let size = viewport.size().saturating_add(UVec2::ONE) / 2 * 2;
        let middle = size.as_vec2() * 0.5 / screen_scale;
        let camera = Camera::new(size.x, size.y).with_position(middle).with_zoom(screen_scale);
        let mut view = camera.with_mask(mask).view();
        // Set afterwards, since the scale is not to be rounded.
        view.camera.pixel_perfect = pixel_perfect;
        view
    }

    /// What sprites snap to, if the camera is pixel-perfect.
    pub(crate) fn pixel_grid(&self) -> Option<PixelGrid> {
        let half_viewport = self.camera.viewport.size().as_vec2() * 0.5;
        self.camera.pixel_perfect.then_some(PixelGrid { zoom: self.zoom, half_viewport })
    }

    /// The nearest point of the world that lies on a whole screen pixel, if the camera is upright.
    #[inline]
    pub(crate) fn snap(&self, point: Vec2) -> Vec2 {
        round_half_up(point * self.zoom) / self.zoom
    }
}

/// Along one axis, whether a quad with this corner and these edges comes within `reach` of zero.
#[inline(always)]
fn overlap(corner: f32, edge: f32, other_edge: f32, reach: f32) -> bool {
    (corner + (edge + other_edge) * 0.5).abs() < (edge.abs() + other_edge.abs()) * 0.5 + reach
}
