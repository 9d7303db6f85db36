//! How a step looks in its row: a bar or a diamond, with its label and its keyframes.

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Shape, Stroke, StrokeKind, Vec2, pos2};
use tempora::Plays;
use tempora::assets::document::Step;

use crate::model::Span;
use crate::ui::widgets::{Font, theme};

pub(super) const LABEL: Font = Font::NOTE.colored(theme::TEXT);
const GROUP: Color32 = Color32::from_rgb(0x7a, 0x52, 0xb8);
/// No more of a step's plays are marked.
const MOST_PLAYS: u32 = 200;

/// A step in its place in a row.
pub(super) struct Bar {
    pub(super) index: usize,
    pub(super) label: String,
    /// From its start to its end.
    pub(super) time: Rangef,
    /// That, with its label if that comes after it.
    pub(super) whole: Rangef,
    pub(super) line: usize,
}

pub(super) fn paint_step(
    painter: &Painter,
    step: &Step,
    span: Span,
    bar: &Bar,
    height: Rangef,
    is_selected: bool,
) {
    let (color, plays) = match step {
        Step::Tween(tween) => (theme::SELECTED, tween.plays.0),
        Step::Sequence(group) | Step::Together(group) => (GROUP, group.plays.0),
        Step::Timeline(_) => (GROUP, Plays::ONCE),
        Step::Label(_) => (theme::FAINT, Plays::ONCE),
        Step::Wait(_) => (theme::RAISED, Plays::ONCE),
        _ => (theme::MARKER, Plays::ONCE),
    };
    let rim = if is_selected { Stroke::new(1.5, theme::LIVE) } else { Stroke::NONE };
    if span.start == span.end {
        let fill = if is_selected { theme::LIVE } else { color };
        return diamond(painter, pos2(bar.time.min, height.center()), fill, rim);
    }
    let area = Rect::from_x_y_ranges(bar.time.min..=bar.time.max - 1.0, height);
    painter.rect(area, 3.0, color, rim, StrokeKind::Inside);
    let plays = plays.count().filter(|&plays| area.width() / plays as f32 >= 8.0).unwrap_or(1);
    for play in 1..plays.min(MOST_PLAYS) {
        let x = egui::lerp(area.x_range(), play as f32 / plays as f32);
        painter.vline(x, height.max - 4.0..=height.max, Stroke::new(1.0, theme::WELL));
    }
}

/// Writes a step's label after it, or else in the widest gap between its keyframes.
pub(super) fn paint_label(painter: &Painter, bar: &Bar, height: Rangef, diamonds: &[Pos2]) {
    let stops: Vec<_> = [bar.time.min]
        .into_iter()
        .chain(diamonds.iter().map(|it| it.x))
        .chain([bar.time.max])
        .collect();
    let widest = stops
        .windows(2)
        .map(|pair| Rangef::new(pair[0], pair[1]))
        .min_by(|a, b| b.span().total_cmp(&a.span()));
    let room = widest
        .filter(|_| bar.whole == bar.time)
        .unwrap_or(Rangef::new(bar.time.max, bar.whole.max));
    if room.span() > 20.0 {
        LABEL.write(
            painter,
            Rect::from_x_y_ranges(room.min + 7.0..=room.max - 3.0, height),
            Align2::LEFT_CENTER,
            &bar.label,
        );
    }
}

pub(super) fn diamond(painter: &Painter, center: Pos2, fill: Color32, rim: Stroke) {
    let corners = [Vec2::LEFT, Vec2::UP, Vec2::RIGHT, Vec2::DOWN].map(|way| center + way * 5.0);
    painter.add(Shape::convex_polygon(corners.into(), fill, rim));
}
