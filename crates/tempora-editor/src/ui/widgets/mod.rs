//! The parts that every panel is made of.

pub(super) mod form;
mod icon;
mod ruler;
pub(super) mod theme;
mod thumbnails;
mod viewport;

use std::fmt::{Debug, Display};
use std::path::Path;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Frame, Margin, Painter, Pos2, Response, RichText, Ui};
use tempora::assets::ImportedSheet;

pub(super) use self::icon::Icon;
pub(super) use self::ruler::Ruler;
pub(super) use self::thumbnails::{Thumbnails, checkerboard};
pub(super) use self::viewport::{Lens, Viewport};

/// Whether a widget has changed its copy of a value. A file can hold NaN, which differs from itself.
pub(super) fn differs<T: PartialEq + Debug>(copy: &T, original: &T) -> bool {
    copy != original && format!("{copy:?}") != format!("{original:?}")
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn frame_name((sheet, index): (&ImportedSheet, usize)) -> String {
    match &sheet.frames[index].name {
        name if name.is_empty() => format!("cell {index}"),
        name => name.to_string(),
    }
}

/// A message without the library's folder in its paths.
pub(super) fn within(root: &Path, message: impl Display) -> String {
    match root.parent() {
        Some(_) => message.to_string().replace(&*root.join("").to_string_lossy(), ""),
        None => message.to_string(),
    }
}

/// Paints one line of text, cut short if it is wider than `width`.
pub(super) fn line(
    painter: &Painter,
    (at, anchor): (Pos2, Align2),
    width: f32,
    text: &str,
    size: f32,
    color: Color32,
) {
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(size), color);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = painter.layout_job(job);
    painter.galley(anchor.anchor_size(at, galley.size()).min, galley, color);
}

/// The button that a dialog or an empty view leads to.
pub(super) fn main_button(ui: &mut Ui, is_enabled: bool, text: &str) -> Response {
    let text = RichText::new(text).color(Color32::WHITE);
    ui.add_enabled(is_enabled, egui::Button::new(text).fill(theme::SELECTED))
}

/// A strip across the top of a view, for what is wrong with it and the ways out.
pub(super) fn banner(
    ui: &mut Ui,
    id: &str,
    color: Color32,
    text: &str,
    buttons: impl FnOnce(&mut Ui),
) {
    let frame = Frame::new()
        .fill(theme::PANEL.lerp_to_gamma(color, 0.2))
        .inner_margin(Margin::symmetric(10, 6));
    egui::Panel::top(id).frame(frame).resizable(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(color, text);
            buttons(ui);
        });
    });
}

/// The small capitals over a part of a panel.
pub(super) fn title(ui: &mut Ui, text: &str) {
    ui.label(
        RichText::new(text.to_uppercase()).size(11.5).color(theme::FAINT).extra_letter_spacing(0.8),
    );
}

/// Lays out from the right-hand end of a row.
pub(super) fn from_right<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), add).inner
}
