//! Pans and zooms over the world.

use egui::emath::GuiRounding;
use egui::{Pos2, Response, Sense, Ui};
use glam::{UVec2, Vec2};
use tempora::Camera;

use super::Icon;

const LEAST_ZOOM: f32 = 1.0 / 64.0;
const MOST_ZOOM: f32 = 64.0;
/// Where the buttons stop.
const ZOOM_STOPS: [f32; 12] = [0.125, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 32.0];

/// What part of the world a view shows.
#[derive(Default)]
pub(crate) struct PanZoom {
    center: Vec2,
    /// Points for each pixel of the world.
    zoom: f32,
    /// Until someone pans or zooms, it keeps its subject in view.
    is_free: bool,
}

/// A viewport in its place on the screen, for one frame.
#[derive(Clone, Copy)]
pub(crate) struct ViewMapping {
    pub(crate) area: egui::Rect,
    pub(crate) zoom: f32,
    center: Vec2,
}

impl PanZoom {
    /// The share of the view that a subject is fitted to.
    pub(crate) const FILL: f32 = 0.94;

    /// The zoom buttons, from right to left. Returns whether it is to fit its subject again.
    pub(crate) fn buttons(&mut self, ui: &mut Ui) -> bool {
        let fits = ui.button("Fit").clicked();
        self.is_free &= !fits;
        let (zoom, mut stops) = (self.zoom, ZOOM_STOPS.into_iter());
        if Icon::Plus.button(ui, "Zoom in").clicked() {
            self.set_zoom(stops.find(|&stop| stop > zoom).unwrap_or(MOST_ZOOM));
        }
        let percent = egui::Button::new(format!("{:.0}%", self.zoom * 100.0)).frame(false);
        let percent = ui.add_sized([46.0, 22.0], percent).on_hover_text("Actual size");
        if percent.accessible_name("Actual size").clicked() {
            self.set_zoom(1.0);
        }
        if Icon::Minus.button(ui, "Zoom out").clicked() {
            self.set_zoom(stops.rfind(|&stop| stop < zoom).unwrap_or(LEAST_ZOOM));
        }
        fits
    }

    /// Takes the rest of `ui`, and zooms about the pointer as the wheel turns.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        subject: tempora::Rect,
    ) -> (Response, ViewMapping) {
        let area = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
        if !self.is_free {
            let zoom = (Vec2::new(area.width(), area.height()) * Self::FILL / subject.size())
                .min_element();
            // Pixel art is even only at whole numbers.
            let zoom = if zoom >= 2.0 || (1.0..1.4).contains(&zoom) { zoom.floor() } else { zoom };
            // Unlike `clamp`, these drop the NaN of a subject with no size.
            self.zoom = f32::min(zoom.max(LEAST_ZOOM), 16.0);
            self.center = Some(subject.center()).filter(|it| it.is_finite()).unwrap_or_default();
        }
        let wheel = |input: &egui::InputState| {
            input.zoom_delta() * tempora::math::exp2(input.smooth_scroll_delta().y / 200.0)
        };
        if let (Some(pointer), factor) = (response.hover_pos(), ui.input(wheel))
            && factor != 1.0
        {
            let held = self.mapping(area).to_world(pointer);
            self.set_zoom(self.zoom * factor);
            self.center += held - self.mapping(area).to_world(pointer);
        }
        (response, self.mapping(area))
    }

    /// Moves the world along with a drag.
    pub(crate) fn pan(&mut self, response: &Response) {
        if response.dragged() {
            self.center -= Vec2::new(response.drag_delta().x, response.drag_delta().y) / self.zoom;
            self.is_free = true;
            response.ctx.set_cursor_icon(egui::CursorIcon::Grabbing);
        }
    }

    pub(crate) fn center(&self) -> Vec2 {
        self.center
    }

    fn set_zoom(&mut self, zoom: f32) {
        self.zoom = zoom.clamp(LEAST_ZOOM, MOST_ZOOM);
        self.is_free = true;
    }

    fn mapping(&self, area: egui::Rect) -> ViewMapping {
        ViewMapping { area, zoom: self.zoom, center: self.center }
    }
}

impl ViewMapping {
    pub(crate) fn to_screen(self, point: Vec2) -> Pos2 {
        let Vec2 { x, y } = (point - self.center) * self.zoom;
        self.area.center() + egui::vec2(x, y)
    }

    pub(crate) fn to_world(self, point: Pos2) -> Vec2 {
        let egui::Vec2 { x, y } = (point - self.area.center()) / self.zoom;
        self.center + Vec2::new(x, y)
    }

    /// The camera that shows the same on a surface of this many pixels.
    pub(crate) fn camera(self, surface: UVec2) -> Camera {
        let zoom = self.zoom * surface.x as f32 / self.area.width().max(1.0);
        Camera::new(surface.x, surface.y)
            .with_position(self.center)
            .with_zoom(zoom)
            .with_mask(tempora::CameraMask::ALL)
    }
}
