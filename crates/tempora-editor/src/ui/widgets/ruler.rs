//! A scale of time that can be scrubbed.

use egui::{
    Align2, CursorIcon, Painter, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2,
};
use tempora::{Time, ms, secs};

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
        Some(self.time(self.span.clamp(pointer.x)))
    }

    /// The time at a place on the screen, which may lie beyond either end.
    pub(crate) fn time(self, x: f32) -> Time {
        secs(self.length.as_secs() * f64::from((x - self.span.min) / self.span.span().max(1.0)))
    }

    /// The shortest round time, of 1, 2 or 5 with some zeros, that is at least this wide.
    pub(crate) fn round_step(self, width: f32) -> Time {
        let least = self.time(self.span.min + width);
        let decades =
            std::iter::successors(Some(ms(1)), |&it| Some(it * 10).filter(|&it| it < Time::LIMIT));
        let mut steps = decades.flat_map(|decade| [1, 2, 5].map(|it| decade * it));
        steps.find(|&step| step >= least).unwrap_or(Time::LIMIT)
    }

    /// Paints the ticks and numbers, downwards from `top`.
    pub(crate) fn paint(self, painter: &Painter, top: f32) {
        let length = self.length.as_secs();
        let step = self.round_step(NUMBER_SPACING).as_ms();

        let bottom = top + Self::HEIGHT;
        for half in 0..=(length * 2000.0 / step) as u32 {
            let seconds = f64::from(half) * step / 2000.0;
            let (x, is_numbered) = (self.x(secs(seconds)), half % 2 == 0);
            if !painter.clip_rect().x_range().expand(NUMBER_SPACING).contains(x) {
                continue;
            }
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
