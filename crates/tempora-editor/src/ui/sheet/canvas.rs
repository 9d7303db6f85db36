//! One frame with handles for its pivot and slices, or the whole picture with its frames outlined.

use egui::{Align2, Color32, CursorIcon, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::{IVec2, Vec2};
use tempora::assets::document::SliceKeyDoc;

use super::{SheetEditor, Subject};
use crate::model::{SheetEdit, key_on};
use crate::ui::context::PanelContext;
use crate::ui::cutter;
use crate::ui::widgets::{self, Font, ViewMapping, theme};

/// No more frames are outlined.
const MOST_OUTLINES: usize = 4096;

impl SheetEditor {
    pub(super) fn canvas(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        subject: Subject<'_>,
    ) -> Rect {
        let (sheet, frame) = (subject.sheet, &subject.sheet.frames[self.frame]);
        let page =
            sheet.pages[frame.page].image.as_ref().filter(|_| self.shows_picture == Some(true));
        let size = page.map_or(frame.source_size, |page| page.size()).as_vec2();
        let room = if page.is_some() { size } else { size * 1.3 };
        let (response, mapping) =
            self.pan_zoom.show(ui, "Sheet view", tempora::Rect::around(size / 2.0, room));
        self.pan_zoom.pan(&response);
        ui.set_clip_rect(mapping.area);
        let area = Rect::from_min_max(mapping.to_screen(Vec2::ZERO), mapping.to_screen(size));
        widgets::checkerboard(ui.painter(), area.intersect(mapping.area), area.min);
        let Some(page) = page else {
            cx.thumbnails.whole_frame(ui.painter(), area, (sheet, self.frame));
            self.slices(ui, cx, subject, mapping);
            self.pivot(ui, cx, subject, mapping);
            return mapping.area;
        };
        cx.thumbnails.whole_image(ui.painter(), area, page);
        let on_page = sheet.frames.iter().enumerate().filter(|(_, it)| it.page == frame.page);
        for (index, frame) in on_page.take(MOST_OUTLINES) {
            let corner = frame.rect.position().as_vec2();
            let cell = Rect::from_min_max(
                mapping.to_screen(corner),
                mapping.to_screen(corner + frame.rect.size().as_vec2()),
            );
            cutter::paint_cell(ui.painter(), cell, index, self.selected.contains(&index));
            if response.clicked()
                && response.interact_pointer_pos().is_some_and(|it| cell.contains(it))
            {
                self.choose(index, ui.input(|input| input.modifiers));
                self.scrolls_to_frame = true;
            }
        }
        mapping.area
    }

    fn pivot(
        &self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        subject: Subject<'_>,
        mapping: ViewMapping,
    ) {
        let frame = &subject.sheet.frames[self.frame];
        let size = frame.source_size.as_vec2().max(Vec2::ONE);
        let at = mapping.to_screen(frame.pivot.unwrap_or(Vec2::splat(0.5)) * size);
        crosshair(ui.painter(), at, theme::LIVE, "pivot");
        if let Some(drag) =
            widgets::drag(&widgets::knob(ui, at, "Pivot handle", theme::LIVE), || ())
        {
            let to = mapping.to_world(drag.to).round() / size + 0.0;
            self.edit(cx, SheetEdit::Pivot { frames: self.frames(subject.sheet), to });
        }
    }

    fn slices(
        &mut self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        subject: Subject<'_>,
        mapping: ViewMapping,
    ) {
        let Subject { doc, sheet } = subject;
        let on_screen = |corner: IVec2, size: IVec2| {
            Rect::from_min_max(
                mapping.to_screen(corner.as_vec2()),
                mapping.to_screen(corner.as_vec2() + size.as_vec2()),
            )
        };
        // Those that come with the sheet's file are changed where that is made.
        for slice in &sheet.slices[..sheet.slices.len().saturating_sub(doc.slices.len())] {
            if let Some(key) = slice.at(self.frame) {
                outline(
                    ui.painter(),
                    on_screen(key.bounds.position, key.bounds.size.as_ivec2()),
                    theme::FAINT,
                    &slice.name,
                );
            }
        }
        for (index, slice) in doc.slices.iter().enumerate() {
            let key = key_on(slice, self.frame);
            let (x, y, width, height) = key.bounds;
            if width.min(height) == 0 || doc.pivot_slice.as_ref() == Some(&slice.name) {
                continue;
            }
            let area = on_screen(IVec2::new(x, y), glam::uvec2(width, height).as_ivec2());
            let color = if self.slice == Some(index) { Color32::WHITE } else { theme::MARKER };
            let name = format!("Slice {}", slice.name);
            // Each handle, and which of the left, top, right and bottom edges it moves.
            let mut handles = Vec::new();
            if (width, height) == (1, 1) {
                crosshair(ui.painter(), area.min, color, &slice.name);
                handles.push((widgets::knob(ui, area.min, &name, color), [true; 4]));
            } else {
                outline(ui.painter(), area, color, &slice.name);
                handles.push((widgets::grip(ui, area, &name, CursorIcon::Move), [true; 4]));
                for (corner, right, bottom) in [
                    ("top left", false, false),
                    ("top right", true, false),
                    ("bottom left", false, true),
                    ("bottom right", true, true),
                ] {
                    let at = area.lerp_inside(vec2(f32::from(right), f32::from(bottom)));
                    let knob = widgets::knob(ui, at, &format!("{name} {corner}"), color);
                    handles.push((knob, [!right, !bottom, right, bottom]));
                }
            }
            for (response, edges) in handles {
                if response.clicked() || response.drag_started() {
                    self.slice = Some(index);
                    self.clip = None;
                }
                if let Some(drag) = widgets::drag(&response, || key.clone()) {
                    let by = (mapping.to_world(drag.to) - mapping.to_world(drag.from))
                        .round()
                        .as_ivec2();
                    let to = with_edges_moved(drag.held, edges, by);
                    self.edit(
                        cx,
                        SheetEdit::PlaceSlice { slice: index, frames: self.frames(sheet), to },
                    );
                }
            }
        }
    }
}

/// `edges` are the left, top, right and bottom. A box that is resized stays larger than a point.
fn with_edges_moved(mut key: SliceKeyDoc, edges: [bool; 4], by: IVec2) -> SliceKeyDoc {
    let along = |start: i32, length: u32, by: i32, (first, last)| match (first, last) {
        (true, true) => (start.saturating_add(by), length),
        (true, false) => {
            let new = length.saturating_add_signed(by.saturating_neg()).max(2);
            (start.saturating_add_unsigned(length).saturating_sub_unsigned(new), new)
        }
        _ => (start, length.saturating_add_signed(by).max(2)),
    };
    let (x, width) = along(key.bounds.0, key.bounds.2, by.x, (edges[0], edges[2]));
    let (y, height) = along(key.bounds.1, key.bounds.3, by.y, (edges[1], edges[3]));
    key.bounds = (x, y, width, height);
    key
}

fn outline(painter: &Painter, area: Rect, color: Color32, name: &str) {
    painter.rect(
        area,
        0.0,
        color.gamma_multiply(0.12),
        Stroke::new(1.5, color),
        StrokeKind::Middle,
    );
    tag(painter, area.min + vec2(8.0, -4.0), color, name);
}

fn crosshair(painter: &Painter, at: Pos2, color: Color32, name: &str) {
    for reach in [vec2(12.0, 0.0), vec2(0.0, 12.0)] {
        painter.line_segment([at - reach, at + reach], Stroke::new(1.5, color));
    }
    tag(painter, at + vec2(9.0, -6.0), color, name);
}

/// A name on a dark ground, above and to the right of `corner`.
fn tag(painter: &Painter, corner: Pos2, color: Color32, name: &str) {
    let font = Font::NOTE.colored(color);
    let area = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(font.width(painter, name) + 8.0, 16.0));
    painter.rect_filled(area, 3.0, theme::WELL.gamma_multiply(0.85));
    font.center(painter, area, name);
}
