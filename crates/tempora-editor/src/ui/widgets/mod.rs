//! The parts that every panel is made of. They know nothing of open files or edits.

pub(super) mod form;
mod grip;
mod icon;
mod pan_zoom;
pub(super) mod plot;
mod ruler;
mod text;
pub(super) mod theme;
mod thumbnails;
mod tile;
mod values;

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::path::Path;

use egui::{Color32, Frame, Margin, Modifiers, RichText, Ui};
use tempora::PixelRect;
use tempora::assets::ImportedSheet;

pub(super) use self::grip::{drag, grip, knob};
pub(super) use self::icon::Icon;
pub(super) use self::pan_zoom::{PanZoom, ViewMapping};
pub(super) use self::ruler::Ruler;
pub(super) use self::text::Font;
pub(super) use self::thumbnails::{Thumbnails, checkerboard};
pub(super) use self::tile::Tile;

/// Whether a widget has changed its copy of a value. A file can hold NaN, which differs from itself.
pub(super) fn differs<T: PartialEq + Debug>(copy: &T, original: &T) -> bool {
    copy != original && format!("{copy:?}") != format!("{original:?}")
}

/// Gives one of several things the change that a form made to another, if it made one.
pub(super) fn follow<T: PartialEq + Clone + Debug>(value: &mut T, old: &T, new: &T) {
    if differs(new, old) {
        value.clone_from(new);
    }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn frame_name((sheet, index): (&ImportedSheet, usize)) -> String {
    let frame = &sheet.frames[index];
    let page = &sheet.pages[frame.page];
    let is_whole =
        page.image.as_ref().is_some_and(|it| frame.rect == PixelRect::of_size(it.size()));
    match &page.file {
        _ if !frame.name.is_empty() => frame.name.to_string(),
        Some(file) if is_whole => file_name(file),
        _ => format!("cell {index}"),
    }
}

/// A message without the library's folder in its paths.
pub(super) fn without_root(root: &Path, message: impl Display) -> String {
    match root.parent() {
        Some(_) => message.to_string().replace(&*root.join("").to_string_lossy(), ""),
        None => message.to_string(),
    }
}

/// The button that a dialog or an empty view leads to.
pub(super) fn main_button(text: &str) -> egui::Button<'_> {
    egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(theme::SELECTED)
}

/// A strip across the top of a view, for what is wrong with it and the ways out.
pub(super) fn banner(ui: &mut Ui, color: Color32, text: &str, buttons: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(theme::PANEL.lerp_to_gamma(color, 0.2))
        .inner_margin(Margin::symmetric(10, 6));
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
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

/// Fills a row up to a cross at its end, which is called `name`. Returns whether that was pressed.
pub(super) fn before_cross(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) -> bool {
    from_right(ui, |ui| {
        let is_pressed = Icon::Cross.button(ui, name).clicked();
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), add);
        is_pressed
    })
}

/// The first row of an inspector: what kind of thing it is about, and which.
pub(super) fn heading(ui: &mut Ui, kind: &str, name: &str) {
    ui.horizontal(|ui| {
        title(ui, kind);
        ui.add(egui::Label::new(name).truncate());
    });
}

/// Follows a click on an item of a list: Shift selects up to it, and Ctrl adds or drops it.
pub(super) fn select(selected: &mut BTreeSet<usize>, item: usize, modifiers: Modifiers) {
    match selected.first() {
        Some(&first) if modifiers.shift => selected.extend(first.min(item)..=first.max(item)),
        _ if modifiers.command => _ = selected.remove(&item) || selected.insert(item),
        _ => *selected = [item].into(),
    }
}
