//! Buttons with a drawing in place of words. The fonts have none of these.

use egui::{Button, Color32, Painter, Pos2, Response, Shape, Stroke, Ui, vec2};

use super::theme;

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Play,
    Pause,
    Previous,
    Next,
    Restart,
    Plus,
    Minus,
    Cross,
}

impl Icon {
    /// `name` is its tooltip, and what a screen reader says.
    pub(crate) fn button(self, ui: &mut Ui, name: &str) -> Response {
        let is_quiet = matches!(self, Self::Cross);
        let size = if is_quiet { vec2(20.0, 20.0) } else { vec2(28.0, 22.0) };
        let response = ui.add(Button::new(()).min_size(size).frame_when_inactive(!is_quiet));
        let color = if is_quiet && !response.hovered() { theme::FAINT } else { theme::TEXT };
        self.paint(ui.painter(), response.rect.center(), color);
        response.on_hover_text(name).accessible_name(name)
    }

    /// The button that plays or pauses. Returns whether it was pressed.
    pub(crate) fn transport(ui: &mut Ui, is_playing: bool) -> bool {
        let (icon, name) = if is_playing { (Self::Pause, "Pause") } else { (Self::Play, "Play") };
        icon.button(ui, name).clicked()
    }

    fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let at = |x: f32, y: f32| center + vec2(x, y);
        let bar =
            |from, to, width: f32| _ = painter.line_segment([from, to], Stroke::new(width, color));
        let upright = |x, width| bar(at(x, -5.0), at(x, 5.0), width);
        let arrow = |base, tip| {
            let corners = vec![at(base, -5.5), at(tip, 0.0), at(base, 5.5)];
            painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
        };
        match self {
            Self::Play => arrow(-4.0, 6.0),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| upright(x, 3.0)),
            Self::Previous => {
                arrow(1.0, -6.0);
                upright(4.0, 2.0);
            }
            Self::Next => {
                arrow(-1.0, 6.0);
                upright(-4.0, 2.0);
            }
            Self::Restart => {
                arrow(5.0, -3.0);
                upright(-4.0, 2.0);
            }
            Self::Plus => {
                bar(at(-5.0, 0.0), at(5.0, 0.0), 1.5);
                upright(0.0, 1.5);
            }
            Self::Minus => bar(at(-5.0, 0.0), at(5.0, 0.0), 1.5),
            Self::Cross => {
                bar(at(-3.5, -3.5), at(3.5, 3.5), 1.3);
                bar(at(-3.5, 3.5), at(3.5, -3.5), 1.3);
            }
        }
    }
}
