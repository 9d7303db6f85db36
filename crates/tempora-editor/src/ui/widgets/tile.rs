//! A picture over two lines of text, as in the strip of frames and in the picker.

use egui::{Align2, Painter, Rect, Response, Vec2, vec2};

use super::{Font, theme};

pub(crate) struct Tile<'a> {
    pub(crate) name: (&'a str, Font),
    pub(crate) note: (&'a str, Font),
    pub(crate) is_selected: bool,
}

impl Tile<'_> {
    pub(crate) const SIZE: Vec2 = vec2(84.0, 108.0);

    /// Paints all but the picture in a widget's place, and gives the area that is left for that.
    pub(crate) fn paint(self, painter: &Painter, widget: &Response) -> Rect {
        let fill = theme::highlight(self.is_selected, widget.hovered());
        painter.rect_filled(widget.rect, 5.0, fill.unwrap_or(theme::RAISED));
        let inside = widget.rect.shrink(4.0);
        let (picture, words) = inside.split_top_bottom_at_y(inside.top() + 68.0);
        let lines = [(self.name, Align2::CENTER_TOP), (self.note, Align2::CENTER_BOTTOM)];
        for ((text, font), align) in lines {
            font.write(painter, words.with_min_y(words.top() + 2.0), align, text);
        }
        picture
    }
}
