//! A picture over two lines of text, as in the strip of frames and in the picker.

use egui::{Align2, Painter, Rect, Response, ScrollArea, Ui, Vec2, vec2};

use super::{Font, theme};

pub(crate) struct Tile<'a> {
    pub(crate) name: (&'a str, Font),
    pub(crate) note: (&'a str, Font),
    pub(crate) is_selected: bool,
}

impl Tile<'_> {
    pub(crate) const SIZE: Vec2 = vec2(84.0, 108.0);
    /// From one tile of a strip to the next.
    pub(crate) const PITCH: f32 = Self::SIZE.x + 6.0;

    /// A row of tiles that scrolls. `show` gets each that is in view, and `finish` the whole row.
    pub(crate) fn strip(
        ui: &mut Ui,
        count: usize,
        scroll_to: Option<usize>,
        mut show: impl FnMut(&mut Ui, usize, Rect),
        finish: impl FnOnce(&mut Ui, Rect),
    ) {
        ScrollArea::horizontal().auto_shrink([false, true]).show_viewport(ui, |ui, visible| {
            let size = vec2((count as f32 * Self::PITCH).max(visible.width()), Self::SIZE.y + 10.0);
            let (_, row) = ui.allocate_space(size);
            let place = |index: usize| {
                Rect::from_min_size(
                    row.min + vec2(index as f32 * Self::PITCH + 2.0, 2.0),
                    Self::SIZE,
                )
            };
            if let Some(index) = scroll_to {
                ui.scroll_to_rect(place(index), None);
            }
            let (first, last) = (visible.min.x / Self::PITCH, visible.max.x / Self::PITCH);
            (first as usize..count.min(last as usize + 1))
                .for_each(|index| show(ui, index, place(index)));
            finish(ui, row);
        });
    }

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
