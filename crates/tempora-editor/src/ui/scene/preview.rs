//! The scene as it plays: freely, where entities are picked and moved, and through its cameras.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape,
    Stroke, StrokeKind, Ui, vec2,
};
use glam::{UVec2, Vec2};
use tempora::assets::document::Document;
use tempora::{Camera, Color};

use super::handles::Handle;
use super::{PreviewMode, SceneEditor};
use crate::model::{OpenFile, is_drawn};
use crate::ui::context::{DraggedAssets, PanelContext, Request};
use crate::ui::previews::PreviewSlot;
use crate::ui::purpose::Purpose;
use crate::ui::widgets::{Font, ViewMapping, theme};

/// How near the pointer must be to an entity's handle, in points.
const HANDLE_REACH: f32 = 10.0;
/// No more of an entity's copies are outlined.
pub(super) const MOST_OUTLINES: usize = 500;

impl SceneEditor {
    pub(super) fn preview(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        self.drag.take_if(|_| {
            ui.input(|input| !input.pointer.any_down() && !input.pointer.any_released())
        });
        let Some(view) = self.scene.view().cloned() else { return };
        let (background, shape) = (view.background.0, vec2(view.size.x as f32, view.size.y as f32));
        if self.mode == PreviewMode::Camera {
            let room = ui.available_rect_before_wrap();
            let area =
                Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem());
            self.nudge(ui, cx, file);
            return self.through_cameras(ui, cx, PreviewSlot::Main, area, background);
        }

        let cameras = self.scene.cameras(view.size);
        let seen = || {
            cameras.iter().filter_map(|camera| camera.view().bounds()).reduce(tempora::Rect::union)
        };
        let subject = *self.fitted.get_or_insert_with(|| {
            seen().unwrap_or(tempora::Rect::around(Vec2::ZERO, view.size.as_vec2()))
        });
        let (response, mapping) = self.pan_zoom.show(ui, "Editing view", subject);
        let pixels = mapping.area.size() * ui.pixels_per_point();
        let camera =
            mapping.camera(glam::vec2(pixels.x, pixels.y).round().as_uvec2().max(UVec2::ONE));
        self.scene.look_through(&camera);
        cx.previews.draw(ui, PreviewSlot::Main, mapping.area, background, |size| {
            self.scene.extract(&[mapping.camera(size)])
        });
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("guides").max_rect(mapping.area));
        ui.shrink_clip_rect(mapping.area);
        self.paint_guides(ui.painter(), mapping, &cameras, file.document());
        self.respond(ui, &response, (mapping, &camera), cx, file);
        self.nudge(ui, cx, file);
        self.handles(ui, cx, file, mapping);
        self.path_handles(ui, cx, file, mapping);

        if self.mode == PreviewMode::Both {
            let size = shape * (mapping.area.size() * 0.32 / shape).min_elem();
            let corner = mapping.area.right_top() + vec2(-10.0, 10.0);
            let area = Align2::RIGHT_TOP.anchor_size(corner, size);
            let card = area.expand(2.0).with_max_y(area.bottom() + 18.0);
            ui.painter().rect_filled(card, 4.0, theme::PANEL);
            let caption = card.shrink2(vec2(6.0, 2.0));
            Font::NOTE.write(ui.painter(), caption, Align2::LEFT_BOTTOM, "Through the camera");
            self.through_cameras(ui, cx, PreviewSlot::Inset, area, background);
            let inset = ui.interact(area, ui.make_persistent_id("inset"), Sense::CLICK);
            if inset.on_hover_text("Click to enlarge").clicked() {
                self.mode = PreviewMode::Camera;
            }
        }
    }

    fn through_cameras(
        &mut self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        slot: PreviewSlot,
        area: Rect,
        background: Color,
    ) {
        let area = area.round_to_pixels(ui.pixels_per_point());
        cx.previews.draw(ui, slot, area, background, |size| {
            let cameras = self.scene.cameras(size);
            self.scene.extract(&cameras)
        });
    }

    fn respond(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: (ViewMapping, &Camera),
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
    ) {
        let (mapping, document) = (view.0, file.document());
        let (pressed_at, pointer, modifiers) =
            ui.input(|it| (it.pointer.press_origin(), it.pointer.latest_pos(), it.modifiers));
        let Some(pointer) = pointer else { return };
        let adds = modifiers.shift || modifiers.command;
        if response.clicked() {
            match self.entity_at(pointer, view, document) {
                Some(entity) if adds => self.toggle(entity),
                None if adds => {}
                entity => self.select(entity.into_iter().collect()),
            }
        }
        if let Some(start) = pressed_at.filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            // The selection can be moved from behind whatever covers it.
            let held = self
                .selected
                .iter()
                .copied()
                .find(|&it| self.scene.covers(it, mapping.to_world(start)));
            if adds {
                self.band = Some(start);
            } else if let Some(entity) = held.or_else(|| self.entity_at(start, view, document)) {
                if !self.selected.contains(&entity) {
                    self.select(vec![entity]);
                }
                self.drag = Some(self.take_hold(file, Handle::Move, mapping.to_world(start)));
            }
        }
        if let Some(start) = self.band {
            self.select_within(ui, response, Rect::from_two_pos(start, pointer), mapping, document);
        } else if self.drag.is_none() {
            self.pan_zoom.pan(response);
        } else if response.dragged() {
            response.ctx.set_cursor_icon(CursorIcon::Move);
        }
        self.follow_pointer(response, cx, mapping);
        if let Some(assets) = response.dnd_release_payload::<DraggedAssets>() {
            let purpose = Purpose::NewEntity(mapping.to_world(pointer).round());
            cx.ask(Request::Use(purpose, assets.0.clone()));
        }
    }

    /// Draws the band that is being dragged out, and at its end selects what is placed inside it.
    fn select_within(
        &mut self,
        ui: &Ui,
        response: &Response,
        band: Rect,
        mapping: ViewMapping,
        document: &Document,
    ) {
        ui.painter().rect(
            band,
            0.0,
            theme::SELECTED.gamma_multiply(0.25),
            Stroke::new(1.0, Color32::WHITE),
            StrokeKind::Inside,
        );
        if !response.dragged() {
            let is_inside = |&entity: &usize| {
                self.scene.position(entity).is_some_and(|it| band.contains(mapping.to_screen(it)))
            };
            // A camera is in the middle of most things, and is seldom meant.
            let drawn =
                (0..document.entities.len()).filter(|&it| document.entities[it].camera.is_none());
            let new = drawn.filter(is_inside).filter(|it| !self.selected.contains(it));
            self.select(self.selected.iter().copied().chain(new).collect());
            self.band = None;
        }
    }

    /// The selection's handle comes first, then sprites, and then the handles of those without one.
    fn entity_at(
        &mut self,
        point: Pos2,
        (mapping, camera): (ViewMapping, &Camera),
        document: &Document,
    ) -> Option<usize> {
        let sprite = self
            .scene
            .pick(camera, mapping.to_world(point))
            .filter(|&it| it < document.entities.len());
        let is_near = |&entity: &usize| {
            self.scene
                .position(entity)
                .is_some_and(|it| mapping.to_screen(it).distance(point) <= HANDLE_REACH)
        };
        let handle = || without_sprites(document).find(is_near);
        self.selected.iter().copied().find(is_near).or(sprite).or_else(handle)
    }

    fn paint_guides(
        &self,
        painter: &Painter,
        mapping: ViewMapping,
        cameras: &[Camera],
        document: &Document,
    ) {
        // Dark under light, to show against any art.
        let outline = |corners: [Vec2; 4], color| {
            let corners = corners.map(|corner| mapping.to_screen(corner)).to_vec();
            if corners.iter().all(|corner| corner.is_finite()) {
                let shadow = Stroke::new(4.0, Color32::from_black_alpha(70));
                painter.add(Shape::closed_line(corners.clone(), shadow));
                painter.add(Shape::closed_line(corners, Stroke::new(2.0, color)));
            }
        };
        for camera in cameras {
            let min = camera.viewport.position().as_vec2();
            let max = min + camera.viewport.size().as_vec2();
            let corners = [min, min.with_x(max.x), max, max.with_x(min.x)]
                .map(|it| camera.screen_to_world(it));
            outline(corners, theme::TEXT);
        }
        let place = |entity| {
            Some(mapping.to_screen(self.scene.position(entity)?))
                .filter(|at| mapping.area.contains(*at))
        };
        let rim = Stroke::new(1.0, Color32::from_white_alpha(170));
        for at in without_sprites(document).filter_map(place) {
            painter.circle(at, 3.5, Color32::from_black_alpha(90), rim);
        }
        for corners in
            self.selected.iter().flat_map(|&it| self.scene.outlines(it)).take(MOST_OUTLINES)
        {
            outline(corners, theme::LIVE);
        }
        for at in self.selected.iter().copied().filter_map(place) {
            let handle = Rect::from_center_size(at, vec2(7.0, 7.0));
            let rim = Stroke::new(1.0, theme::WELL);
            painter.rect(handle, 1.0, theme::LIVE, rim, StrokeKind::Outside);
        }
    }
}

/// The entities that have a place but no sprite to be picked by.
fn without_sprites(document: &Document) -> impl Iterator<Item = usize> {
    let entities = document.entities.iter().enumerate();
    entities.filter(|(_, it)| !is_drawn(it) && it.layer.is_none()).map(|(index, _)| index)
}
