//! Text that is painted straight on to a row, a tile or a preview.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Rect};

use super::theme;

/// A size and a colour of text.
#[derive(Clone, Copy)]
pub(crate) struct Font {
    size: f32,
    color: Color32,
}

impl Font {
    pub(crate) const HEADING: Self = Self { size: 19.0, color: theme::TEXT };
    pub(crate) const BODY: Self = Self { size: 13.5, color: theme::TEXT };
    pub(crate) const CAPTION: Self = Self { size: 12.5, color: theme::TEXT };
    pub(crate) const NOTE: Self = Self { size: 11.5, color: theme::FAINT };

    pub(crate) const fn colored(self, color: Color32) -> Self {
        Self { color, ..self }
    }

    /// Brighter if it `is_lit`, since faint text is lost on the colour of a selection.
    pub(crate) const fn lit(self, is_lit: bool) -> Self {
        if is_lit { self.colored(theme::TEXT) } else { self }
    }

    pub(crate) const fn id(self) -> FontId {
        FontId::proportional(self.size)
    }

    /// How wide `text` is in full.
    pub(crate) fn width(self, painter: &Painter, text: &str) -> f32 {
        painter.layout_no_wrap(text.into(), self.id(), self.color).size().x
    }

    /// Paints one line in `area`, cut short if it is wider.
    pub(crate) fn write(self, painter: &Painter, area: Rect, align: Align2, text: &str) {
        let mut job = LayoutJob::simple_singleline(text.into(), self.id(), self.color);
        job.wrap = TextWrapping::truncate_at_width(area.width());
        let galley = painter.layout_job(job);
        let place = align.anchor_size(align.pos_in_rect(&area), galley.size());
        painter.galley(place.min, galley, self.color);
    }

    /// The same, in the middle of `area`.
    pub(crate) fn center(self, painter: &Painter, area: Rect, text: &str) {
        self.write(painter, area, Align2::CENTER_CENTER, text);
    }
}
