//! The labelled rows of an inspector.

use egui::{Align, ComboBox, Layout, RichText, TextEdit, Ui, vec2};
use tempora::assets::document::{PlaysDoc, Vary};
use tempora::{Blend, Name, Plays};

pub(crate) use super::values::{
    COUNT, DEGREES, DELAY, DEPTH, Editable, FPS, MILLISECONDS, PIXELS, PLAIN, RATE, SHARE, SPEED,
    Unit,
};
use super::{before_cross, from_right, theme};

pub(crate) const LABEL_WIDTH: f32 = 88.0;
/// A longer list of choices is left to the file.
const MOST_CHOICES: usize = 8;

/// A small button that is lit or not. Returns whether it was pressed.
pub(super) fn switch(ui: &mut Ui, is_on: bool, text: &str, name: &str) -> bool {
    let text = RichText::new(text).color(if is_on { theme::TEXT } else { theme::FAINT });
    ui.spacing_mut().button_padding.x = 4.0;
    ui.selectable_label(is_on, text).on_hover_text(name).accessible_name(name).clicked()
}

/// A part of a row that has the same width whatever is in it.
pub(crate) fn cell<R>(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui) -> R) {
    ui.allocate_ui_with_layout(vec2(width, 22.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        add(ui);
    });
}

pub(crate) fn row<R>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        cell(ui, LABEL_WIDTH, |ui| {
            ui.add(egui::Label::new(RichText::new(label).weak()).truncate())
        });
        ui.name_inputs(label, add)
    });
    row.inner
}

pub(crate) fn value(ui: &mut Ui, name: &str, value: &mut impl Editable, unit: Unit) {
    row(ui, name, |ui| value.edit(ui, name, &unit));
}

/// A value that can be left out, and is `usual` when it is first put in.
pub(crate) fn optional<T: Editable>(
    ui: &mut Ui,
    name: &str,
    value: &mut Option<T>,
    usual: T,
    unit: Unit,
) {
    row(ui, name, |ui| {
        let mut is_set = value.is_some();
        is_set.edit(ui, &format!("Own {}", name.to_lowercase()), &PLAIN);
        let mut shown = value.take().unwrap_or(usual);
        ui.add_enabled_ui(is_set, |ui| shown.edit(ui, name, &unit));
        *value = is_set.then_some(shown);
    });
}

/// A value that can differ from one copy or particle to the next.
pub(crate) fn varying<T: Editable>(ui: &mut Ui, name: &str, value: &mut Vary<T>, unit: Unit) {
    let before = value.clone();
    vary_rows(ui, name, value, unit);
    if let (Vary::Between(old_least, old_most), Vary::Between(least, most)) = (before, value) {
        keep_in_order(ui, name, (old_least, old_most), (least, most));
    }
}

/// Has the end of a range that has just been moved past the other take that along.
fn keep_in_order<T: Editable>(
    ui: &Ui,
    name: &str,
    before: (T, T),
    (least, most): (&mut T, &mut T),
) {
    let (raised, lowered) = (super::differs(least, &before.0), super::differs(most, &before.1));
    // Typing 20 passes through 2, so the other end goes back when it can, until the field is left.
    let (id, gesture) =
        (ui.make_persistent_id(name), ui.ctx().dragged_id().or(ui.memory(|it| it.focused())));
    let begun = ui.data(|data| data.get_temp::<(Option<egui::Id>, (T, T))>(id));
    let begun = begun
        .filter(|(then, _)| *then == gesture && gesture.is_some())
        .map_or(before, |(_, ends)| ends);
    ui.data_mut(|data| data.insert_temp(id, (gesture, begun.clone())));
    if raised {
        *most = T::ordered(least.clone(), begun.1).1;
    } else if lowered {
        *least = T::ordered(begun.0, most.clone()).0;
    }
}

fn vary_rows<T: Editable>(ui: &mut Ui, name: &str, value: &mut Vary<T>, unit: Unit) {
    let (first, joint, rest) = match value {
        Vary::One(only) => (only, "", &mut [][..]),
        Vary::Between(least, most) => (least, "to", std::slice::from_mut(most)),
        Vary::Pick(choices) => match choices.split_first_mut() {
            Some((first, rest)) => (first, "or", rest),
            None => return,
        },
        _ => return,
    };
    let varies = !joint.is_empty();
    let is_switched = row(ui, name, |ui| {
        first.edit(ui, name, &unit);
        (varies || T::HAS_RANGE)
            && from_right(ui, |ui| switch(ui, varies, "~", &format!("{name}: vary at random")))
    });
    for other in rest.iter_mut().take(MOST_CHOICES) {
        row(ui, &format!("    {joint}"), |ui| other.edit(ui, &format!("{name} {joint}"), &unit));
    }
    if is_switched {
        let first = first.clone();
        *value = if varies { Vary::One(first) } else { Vary::Between(first.clone(), first) };
    }
}

/// A drop-down list that fills the rest of its row.
pub(crate) fn menu(ui: &mut Ui, name: &str, shown: &str, items: impl FnOnce(&mut Ui)) {
    row(ui, name, |ui| {
        let menu = ComboBox::from_id_salt(name).selected_text(shown).truncate();
        menu.width(ui.available_width()).show_ui(ui, items).response.accessible_name(name);
    });
}

pub(crate) fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    choices: &[(T, &str)],
) {
    let shown = choices.iter().find(|(choice, _)| choice == value).map_or("", |&(_, text)| text);
    menu(ui, name, shown, |ui| {
        for (choice, text) in choices {
            ui.selectable_value(value, choice.clone(), *text);
        }
    });
}

/// A menu of names.
pub(crate) fn one_of<'a>(
    ui: &mut Ui,
    label: &str,
    value: &mut Name,
    names: impl IntoIterator<Item = &'a Name>,
) {
    menu(ui, label, &value.clone(), |ui| {
        names
            .into_iter()
            .for_each(|name| _ = ui.selectable_value(value, name.clone(), name.as_str()));
    });
}

/// The same, with a first item for having `none`.
pub(crate) fn one_or_none<'a>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<Name>,
    none: &str,
    names: impl IntoIterator<Item = &'a Name>,
) {
    menu(ui, label, value.clone().as_deref().unwrap_or(none), |ui| {
        ui.selectable_value(value, None, none);
        names
            .into_iter()
            .for_each(|name| _ = ui.selectable_value(value, Some(name.clone()), name.as_str()));
    });
}

/// Checkboxes side by side.
pub(crate) fn checks<const N: usize>(ui: &mut Ui, label: &str, checks: [(&mut bool, &str); N]) {
    row(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = 10.0;
        checks.into_iter().for_each(|(is_on, text)| _ = ui.checkbox(is_on, text));
    });
}

/// Whether a part is there, which is `usual` when it is first put in. Gives it if it is.
pub(crate) fn present<'a, T>(
    ui: &mut Ui,
    label: &str,
    part: &'a mut Option<T>,
    usual: T,
) -> Option<&'a mut T> {
    let mut is_there = part.is_some();
    value(ui, label, &mut is_there, PLAIN);
    *part = is_there.then(|| part.take().unwrap_or(usual));
    part.as_mut()
}

/// A number of plays, or for ever.
pub(crate) fn plays(ui: &mut Ui, plays: &mut PlaysDoc) {
    row(ui, "Plays", |ui| {
        let mut is_endless = plays.0 == Plays::Forever;
        ui.checkbox(&mut is_endless, "Forever");
        let mut count = plays.0.count().unwrap_or(1);
        if !is_endless {
            count.edit(ui, "Plays", &COUNT);
        }
        plays.0 = if is_endless { Plays::Forever } else { Plays::Times(count) };
    });
}

/// A row that is only a button. Returns whether that was pressed.
pub(crate) fn button(ui: &mut Ui, text: &str) -> bool {
    row(ui, "", |ui| ui.add(egui::Button::new(text).truncate()).clicked())
}

/// A line or two of help.
pub(crate) fn note(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).size(12.0).weak()).wrap());
}

/// A row that is filled by a [`name`].
pub(crate) fn text(ui: &mut Ui, label: &str, current: &str) -> Option<Name> {
    row(ui, label, |ui| name(ui, label, current, ui.available_width()))
}

pub(crate) fn blend(ui: &mut Ui, blend: &mut Blend) {
    let blends = [(Blend::Alpha, "Alpha"), (Blend::Add, "Add"), (Blend::Multiply, "Multiply")];
    choice(ui, "Blend", blend, &blends);
}

/// A button that says what art is in use. Returns whether other art is wanted.
pub(crate) fn source_button(ui: &mut Ui, name: &str, shown: &str) -> bool {
    row(ui, name, |ui| {
        let button = egui::Button::new(shown).right_text("…").truncate();
        ui.add_sized([ui.available_width(), 22.0], button).accessible_name(name).clicked()
    })
}

/// A field for a name. It keeps what is being typed, and gives that whenever it is a new name.
pub(crate) fn name(ui: &mut Ui, label: &str, current: &str, width: f32) -> Option<Name> {
    let id = ui.make_persistent_id(label);
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let mut text = typed.filter(|_| has_focus).unwrap_or_else(|| current.into());
    let field = TextEdit::singleline(&mut text).id(id).desired_width(width);
    let is_changed = ui.add(field).accessible_name(label).changed();
    let name = Some(text.trim()).filter(|it| is_changed && !it.is_empty()).map(Name::from);
    ui.data_mut(|data| data.insert_temp(id, text));
    name
}

/// A group of rows that folds away.
pub(crate) fn section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) {
    folding(ui, title, Fold::Open, rows, |ui| section_title(ui, title));
}

/// A [`section`] of what is seldom needed, which begins folded.
pub(crate) fn folded_section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) {
    folding(ui, title, Fold::Shut, rows, |ui| section_title(ui, title));
}

/// A [`section`] with a cross. Returns whether that was pressed.
pub(crate) fn removable_section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) -> bool {
    let name = format!("Remove {title}");
    folding(ui, title, Fold::Open, rows, |ui| {
        before_cross(ui, &name, |ui| section_title(ui, title))
    })
}

fn section_title(ui: &mut Ui, title: &str) {
    let text = RichText::new(title).color(egui::Color32::WHITE).size(14.5);
    ui.add(egui::Label::new(text).truncate());
}

#[derive(PartialEq)]
enum Fold {
    Open,
    Shut,
}

fn folding<R>(
    ui: &mut Ui,
    title: &str,
    at_first: Fold,
    rows: impl FnOnce(&mut Ui),
    header: impl FnOnce(&mut Ui) -> R,
) -> R {
    ui.separator();
    let id = ui.make_persistent_id(title);
    let state = egui::collapsing_header::CollapsingState::load_with_default_open(
        ui.ctx(),
        id,
        at_first == Fold::Open,
    );
    let show =
        |ui: &mut Ui| state.show_header(ui, header).body_unindented(|ui| ui.push_id(title, rows)).1;
    ui.name_inputs(format!("Fold {title}"), show).inner
}
