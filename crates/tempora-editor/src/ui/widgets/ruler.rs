//! A scale of time that can be scrubbed.

use egui::{
    Align2, CursorIcon, Painter, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2,
};
use tempora::{Time, secs};

use super::{Font, theme};

/// The least distance between two numbers.
const NUMBER_SPACING: f32 = 64.0;

/// Lays a length of time across part of the screen.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    pub(crate) span: Rangef,
    pub(crate) length: Time,
}

impl Ruler {
    pub(crate) const HEIGHT: f32 = 20.0;

    pub(crate) fn x(self, time: Time) -> f32 {
        let share = time.as_secs() / self.length.max(Time::TICK).as_secs();
        egui::lerp(self.span, share as f32)
    }

    /// The time that the pointer holds within `area`.
    pub(crate) fn scrub(self, ui: &Ui, area: Rect, name: &str) -> Option<Time> {
        let response = ui.interact(area, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
        let pointer =
            response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()?;
        let share = ((pointer.x - self.span.min) / self.span.span().max(1.0)).clamp(0.0, 1.0);
        Some(secs(self.length.as_secs() * f64::from(share)))
    }

    /// Paints the ticks and numbers, downwards from `top`.
    pub(crate) fn paint(self, painter: &Painter, top: f32) {
        let length = self.length.as_secs();
        let least = length * f64::from(NUMBER_SPACING / self.span.span().max(1.0));
        let decades =
            std::iter::successors(Some(1_u64), |milliseconds| milliseconds.checked_mul(10));
        let mut steps = decades.flat_map(|decade| [1.0, 2.0, 5.0].map(|it| it * decade as f64));
        let Some(step) = steps.find(|step| step / 1000.0 >= least) else { return };

        let bottom = top + Self::HEIGHT;
        for half in 0..=(length * 2000.0 / step) as u32 {
            let seconds = f64::from(half) * step / 2000.0;
            let (x, is_numbered) = (self.x(secs(seconds)), half % 2 == 0);
            let height = if is_numbered { 14.0 } else { 4.0 };
            painter.vline(x, bottom - height..=bottom, Stroke::new(1.0, theme::HOVERED));
            if is_numbered && x + 36.0 < self.span.max {
                let room = Rect::from_x_y_ranges(x + 4.0..=x + NUMBER_SPACING, top + 2.0..=bottom);
                Font::NOTE.write(painter, room, Align2::LEFT_TOP, &format!("{seconds} s"));
            }
        }
    }

    pub(crate) fn paint_playhead(self, painter: &Painter, time: Time, height: Rangef) {
        let (x, top) = (self.x(time), height.min);
        painter.vline(x, height, Stroke::new(1.5, theme::LIVE));
        let head = vec![pos2(x - 5.0, top), pos2(x + 5.0, top), pos2(x, top + 8.0)];
        painter.add(Shape::convex_polygon(head, theme::LIVE, Stroke::NONE));
    }
}
