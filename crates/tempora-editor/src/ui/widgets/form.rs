//! The labelled rows of an inspector.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Align, ComboBox, DragValue, Layout, RichText, TextEdit, Ui, vec2};
use glam::{UVec2, Vec2};
use tempora::assets::document::{ColorDoc, Scale, Vary};
use tempora::{Blend, Color, Name, Time, secs};

use super::{before_cross, from_right, theme};

const LABEL_WIDTH: f32 = 88.0;
const NUMBER_WIDTH: f32 = 68.0;
/// A longer list of choices is left to the file.
const MOST_CHOICES: usize = 8;

/// How a number is shown, dragged and bounded.
#[derive(Clone)]
pub(crate) struct Unit {
    suffix: &'static str,
    /// The change for each point that it is dragged.
    speed: f64,
    range: RangeInclusive<f64>,
}

/// For numbers with no unit, and for values that are no numbers.
pub(crate) const PLAIN: Unit = Unit::new("", 0.01);
pub(crate) const PIXELS: Unit = Unit::new("", 1.0);
pub(crate) const DEGREES: Unit = Unit::new("°", 1.0);
pub(crate) const DEPTH: Unit = Unit::new("", 0.1);
pub(crate) const COUNT: Unit = Unit::new("", 0.25).at_least(1.0);
pub(crate) const RATE: Unit = Unit::new(" /s", 0.2).at_least(0.0);
pub(crate) const MILLISECONDS: Unit = Unit::new(" ms", 2.0).at_least(1.0);

impl Unit {
    pub(crate) const fn new(suffix: &'static str, speed: f64) -> Self {
        Self { suffix, speed, range: -1e6..=1e6 }
    }

    pub(crate) const fn at_least(self, least: f64) -> Self {
        Self { range: least..=*self.range.end(), ..self }
    }

    pub(crate) const fn at_most(self, most: f64) -> Self {
        Self { range: *self.range.start()..=most, ..self }
    }
}

/// A value that has a widget.
pub(crate) trait Editable: Clone {
    /// Whether a file can give a range of these.
    const HAS_RANGE: bool = true;

    /// `name` is what a screen reader says.
    fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit);
}

fn number(ui: &mut Ui, name: &str, prefix: &str, value: &mut impl Numeric, unit: &Unit) {
    let drag = DragValue::new(value).speed(unit.speed).suffix(unit.suffix).custom_parser(parse);
    // What a file says stands until someone changes it.
    let drag = drag.range(unit.range.clone()).clamp_existing_to_range(false);
    let drag = drag.prefix(RichText::new(prefix).color(theme::FAINT));
    ui.add(drag.min_size(vec2(NUMBER_WIDTH, 22.0))).accessible_name(name);
}

/// Unlike egui's own, this takes a decimal comma, and refuses `nan` and `inf`.
fn parse(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".").replace('−', "-");
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

macro_rules! fields {
    (numbers: $($number:ty),*; pairs: $($pair:ty),*) => {
        $(impl Editable for $number {
            fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit) {
                number(ui, name, "", self, unit);
            }
        })*
        $(impl Editable for $pair {
            fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit) {
                number(ui, &format!("{name} x"), "x  ", &mut self.x, unit);
                number(ui, &format!("{name} y"), "y  ", &mut self.y, unit);
            }
        })*
    };
}
fields!(numbers: f32, f64, u32; pairs: Vec2, UVec2);

impl Editable for bool {
    const HAS_RANGE: bool = false;

    fn edit(&mut self, ui: &mut Ui, name: &str, _: &Unit) {
        ui.checkbox(self, ()).accessible_name(name);
    }
}

impl Editable for Time {
    fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit) {
        let mut milliseconds = self.as_ms();
        milliseconds.edit(ui, name, unit);
        if milliseconds != self.as_ms() {
            *self = secs(milliseconds / 1000.0);
        }
    }
}

impl Editable for ColorDoc {
    fn edit(&mut self, ui: &mut Ui, name: &str, _: &Unit) {
        let mut channels = self.0.to_rgba8();
        if ui.color_edit_button_srgba_unmultiplied(&mut channels).accessible_name(name).changed() {
            self.0 = Color::from_rgba8(channels);
        }
    }
}

impl Editable for Scale {
    fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit) {
        let (mut axes, is_uniform) = (self.axes(), matches!(self, Self::Uniform(_)));
        match is_uniform {
            true => axes.x.edit(ui, name, unit),
            false => axes.edit(ui, name, unit),
        }
        let split = switch(ui, !is_uniform, "xy", &format!("{name}: each axis by itself"));
        *self = match (is_uniform, split) {
            (true, true) => Self::Axes(Vec2::splat(axes.x)),
            (false, false) => Self::Axes(axes),
            _ => Self::Uniform(axes.x),
        };
    }
}

/// A small button that is lit or not. Returns whether it was pressed.
fn switch(ui: &mut Ui, is_on: bool, text: &str, name: &str) -> bool {
    let text = RichText::new(text).color(if is_on { theme::TEXT } else { theme::FAINT });
    ui.spacing_mut().button_padding.x = 4.0;
    ui.selectable_label(is_on, text).on_hover_text(name).accessible_name(name).clicked()
}

pub(crate) fn row<R>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let layout = Layout::left_to_right(Align::Center);
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 22.0), layout, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(egui::Label::new(RichText::new(label).weak()).truncate());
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
    folding(ui, title, rows, |ui| section_title(ui, title));
}

/// A [`section`] with a cross. Returns whether that was pressed.
pub(crate) fn removable_section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) -> bool {
    let name = format!("Remove {title}");
    folding(ui, title, rows, |ui| before_cross(ui, &name, |ui| section_title(ui, title)))
}

fn section_title(ui: &mut Ui, title: &str) {
    let text = RichText::new(title).color(egui::Color32::WHITE).size(14.5);
    ui.add(egui::Label::new(text).truncate());
}

fn folding<R>(
    ui: &mut Ui,
    title: &str,
    rows: impl FnOnce(&mut Ui),
    header: impl FnOnce(&mut Ui) -> R,
) -> R {
    ui.separator();
    let id = ui.make_persistent_id(title);
    let state =
        egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, true);
    let show =
        |ui: &mut Ui| state.show_header(ui, header).body_unindented(|ui| ui.push_id(title, rows)).1;
    ui.name_inputs(format!("Fold {title}"), show).inner
}
