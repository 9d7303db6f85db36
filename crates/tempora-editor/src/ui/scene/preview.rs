//! The scene as it plays: freely, where entities are picked and moved, and through its cameras.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, CursorIcon, Key, Modifiers, Painter, PointerButton, Pos2, Rect, Response,
    Sense, Shape, Stroke, StrokeKind, Ui, vec2,
};
use glam::Vec2;
use tempora::assets::document::Document;
use tempora::{Camera, Color};

use super::{PreviewMode, SceneEditor};
use crate::model::Edit;
use crate::ui::context::{DraggedAssets, PanelContext, Request};
use crate::ui::previews::PreviewSlot;
use crate::ui::purpose::Purpose;
use crate::ui::widgets::{Font, ViewMapping, theme};

/// How near the pointer must be to an entity's handle, in points.
const HANDLE_REACH: f32 = 10.0;
/// No more of an entity's copies are outlined.
const MOST_OUTLINES: usize = 500;

/// An entity that is being dragged.
pub(super) struct EntityDrag {
    entity: usize,
    /// Where in the world it was taken.
    start: Vec2,
    /// How far it has been moved, in its parent's space.
    moved: Vec2,
}

impl SceneEditor {
    pub(super) fn preview(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, document: &Document) {
        let Some(view) = self.scene.view().cloned() else { return };
        let (background, shape) = (view.background.0, vec2(view.size.x as f32, view.size.y as f32));
        if self.mode == PreviewMode::Camera {
            let room = ui.available_rect_before_wrap();
            let area =
                Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem());
            return self.through_cameras(ui, cx, PreviewSlot::Main, area, background);
        }

        let cameras = self.scene.cameras(view.size);
        let seen = || {
            cameras.iter().filter_map(|camera| camera.view().bounds()).reduce(tempora::Rect::union)
        };
        let subject = *self.subject.get_or_insert_with(|| {
            seen().unwrap_or(tempora::Rect::around(Vec2::ZERO, view.size.as_vec2()))
        });
        let (response, mapping) = self.pan_zoom.show(ui, "Editing view", subject);
        self.respond(&response, mapping, cx, document);
        self.nudge(ui, cx);
        cx.previews.draw(ui, PreviewSlot::Main, mapping.area, background, |size| {
            self.scene.extract(&[mapping.camera(size)])
        });
        self.paint_guides(&ui.painter_at(mapping.area), mapping, &cameras, document);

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
        response: &Response,
        mapping: ViewMapping,
        cx: &mut PanelContext<'_>,
        document: &Document,
    ) {
        let (pressed_at, pointer) =
            response.ctx.input(|it| (it.pointer.press_origin(), it.pointer.latest_pos()));
        let Some(pointer) = pointer else { return };
        if response.clicked() {
            self.select(self.entity_at(pointer, mapping, document));
        }
        if let Some(start) = pressed_at.filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            // The selection can be moved from behind whatever covers it.
            let held =
                self.selected.filter(|&entity| self.scene.covers(entity, mapping.to_world(start)));
            if let Some(entity) = held.or_else(|| self.entity_at(start, mapping, document)) {
                self.select(Some(entity));
                self.drag =
                    Some(EntityDrag { entity, start: mapping.to_world(start), moved: Vec2::ZERO });
            }
        }
        match &mut self.drag {
            Some(EntityDrag { entity, start, moved }) => {
                response.ctx.set_cursor_icon(CursorIcon::Move);
                let wanted = self.scene.local_step(*entity, mapping.to_world(pointer) - *start);
                if let Some(wanted) = wanted.map(Vec2::round).filter(|wanted| wanted != moved) {
                    cx.edit(Edit::MoveEntity {
                        entity: *entity,
                        by: wanted - std::mem::replace(moved, wanted),
                    });
                }
            }
            None => self.pan_zoom.pan(response),
        }
        self.drag.take_if(|_| !response.dragged());
        if let Some(assets) = response.dnd_release_payload::<DraggedAssets>() {
            let purpose = Purpose::NewEntity(mapping.to_world(pointer).round());
            cx.ask(Request::Use(purpose, assets.0.clone()));
        }
    }

    /// The selection's handle comes first, then sprites, and then the handles of those without one.
    fn entity_at(&self, point: Pos2, mapping: ViewMapping, document: &Document) -> Option<usize> {
        let is_near = |&entity: &usize| {
            self.scene
                .position(entity)
                .is_some_and(|it| mapping.to_screen(it).distance(point) <= HANDLE_REACH)
        };
        let sprite = || self.scene.pick(mapping.to_world(point));
        let handle = || without_sprites(document).find(is_near);
        self.selected.filter(is_near).or_else(sprite).or_else(handle)
    }

    fn nudge(&self, ui: &Ui, cx: &mut PanelContext<'_>) {
        let Some(entity) = self.selected else { return };
        let ways = [
            (Key::ArrowLeft, Vec2::NEG_X),
            (Key::ArrowRight, Vec2::X),
            (Key::ArrowUp, Vec2::NEG_Y),
            (Key::ArrowDown, Vec2::Y),
        ];
        for (modifiers, distance) in [(Modifiers::SHIFT, 10.0), (Modifiers::NONE, 1.0)] {
            for (key, way) in ways {
                if cx.pressed(ui, modifiers, key) {
                    cx.edit(Edit::MoveEntity { entity, by: way * distance });
                }
            }
        }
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
        let Some(entity) = self.selected else { return };
        for corners in self.scene.outlines(entity).take(MOST_OUTLINES) {
            outline(corners, theme::LIVE);
        }
        if let Some(at) = place(entity) {
            let handle = Rect::from_center_size(at, vec2(7.0, 7.0));
            let rim = Stroke::new(1.0, theme::WELL);
            painter.rect(handle, 1.0, theme::LIVE, rim, StrokeKind::Outside);
        }
    }
}

/// The entities that have a place but no sprite to be picked by.
fn without_sprites(document: &Document) -> impl Iterator<Item = usize> {
    let entities = document.entities.iter().enumerate();
    entities
        .filter(|(_, it)| it.sprite.is_none() && it.animator.is_none() && it.layer.is_none())
        .map(|(index, _)| index)
}
