//! A clip's frames in a row, to select, reorder and drop images among.

use egui::{
    Align2, DragAndDrop, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use tempora::assets::document::ClipDoc;

use super::ClipEditor;
use crate::model::{FrameEdit, NameScope};
use crate::ui::context::{DraggedAssets, PanelContext, Request};
use crate::ui::widgets::{self, Font, Tile, theme};

/// How near an end of the strip a drag scrolls it.
const SCROLL_ZONE: f32 = 32.0;

/// Stands for the selection while it is dragged.
struct DraggedFrames;

impl ClipEditor {
    pub(super) fn strip(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        clip: &ClipDoc,
        scope: &NameScope,
    ) {
        let count = clip.frames.len();
        let (scroll_to, mut landing) = (self.scroll_to.take(), None);
        let show = |ui: &mut Ui, index, area| {
            let response =
                ui.interact(area, ui.make_persistent_id(index), Sense::CLICK | Sense::DRAG);
            self.respond(&response, index);
            self.paint_tile(ui, cx, &response, (clip, index), scope);
        };
        Tile::strip(ui, count, scroll_to, show, |ui, row| landing = gap_under_drag(ui, row, count));
        let Some(gap) = landing.filter(|_| ui.input(|input| input.pointer.any_released())) else {
            return;
        };
        if let Some(assets) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()) {
            cx.ask(Request::Use(self.adding_at(gap), assets.0.clone()));
        } else if DragAndDrop::has_payload_of_type::<DraggedFrames>(ui.ctx()) {
            self.edit(cx, FrameEdit::Move { frames: self.selected.clone(), before: gap });
        }
    }

    fn respond(&mut self, response: &Response, index: usize) {
        let modifiers = response.ctx.input(|input| input.modifiers);
        if response.clicked() {
            widgets::select(&mut self.selected, index, modifiers);
            self.player.go_to(index);
        }
        if response.drag_started() {
            if !self.selected.contains(&index) {
                self.selected = [index].into();
            }
            response.dnd_set_drag_payload(DraggedFrames);
        }
    }

    fn paint_tile(
        &self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        response: &Response,
        (clip, index): (&ClipDoc, usize),
        scope: &NameScope,
    ) {
        let (frame, area, painter) = (&clip.frames[index], response.rect, ui.painter());
        let (is_selected, found) = (self.selected.contains(&index), scope.frame(&frame.frame));
        response.widget_info(|| {
            WidgetInfo::selected(Role::ListItem, true, is_selected, format!("Frame {}", index + 1))
        });
        let name = found.map_or_else(|| frame.frame.to_string(), widgets::frame_name);
        let name_font =
            Font::CAPTION.colored(if found.is_some() { theme::TEXT } else { theme::ERROR });
        let (milliseconds, time_font) = match frame.duration {
            Some(own) => (own.as_ms(), Font::NOTE.colored(theme::LIVE)),
            None => (1000.0 / clip.fps, Font::NOTE.lit(is_selected)),
        };
        let time = format!("{milliseconds:.0} ms");
        let tile = Tile { name: (&name, name_font), note: (&time, time_font), is_selected };
        let picture = tile.paint(painter, response);
        cx.thumbnails.frame(painter, picture, found);
        Font::NOTE.write(painter, picture.shrink(3.0), Align2::LEFT_TOP, &(index + 1).to_string());
        if self.player.frame() == Some(index) {
            painter.rect_stroke(area, 5.0, Stroke::new(1.5, theme::LIVE), StrokeKind::Outside);
        }
        if !frame.markers.is_empty() {
            painter.circle_filled(picture.right_top() + vec2(-7.0, 7.0), 4.0, theme::MARKER);
            response.clone().on_hover_text(frame.markers.join(", "));
        }
    }
}

/// Shows where among the frames what is being dragged would go, and gives that place.
fn gap_under_drag(ui: &Ui, row: Rect, count: usize) -> Option<usize> {
    let is_over = DragAndDrop::has_any_payload(ui.ctx()) && ui.rect_contains_pointer(row);
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| is_over)?;
    let gap = (((pointer.x - row.left()) / Tile::PITCH).round() as usize).min(count);
    let x = (row.left() + gap as f32 * Tile::PITCH - 1.0).max(row.left() + 1.0);
    let height = row.top()..=row.top() + Tile::SIZE.y + 4.0;
    ui.painter().vline(x, height, Stroke::new(3.0, theme::LIVE));

    let calm = ui.clip_rect().x_range().shrink(SCROLL_ZONE);
    if calm.span() > 0.0 && !calm.contains(pointer.x) {
        let delta = vec2((calm.clamp(pointer.x) - pointer.x) / 2.0, 0.0);
        ui.scroll_with_delta_animation(delta, egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
    Some(gap)
}
