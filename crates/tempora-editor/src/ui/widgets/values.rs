//! The widget of each kind of value that a form shows.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, RichText, Ui, vec2};
use glam::{IVec2, UVec2, Vec2};
use tempora::assets::document::{ColorDoc, Scale, Value};
use tempora::assets::internal::color_of;
use tempora::{Color, Time, secs};

use super::{form, theme};

const NUMBER_WIDTH: f32 = 68.0;
const HEX_WIDTH: f32 = 80.0;

/// How a number is shown, dragged and bounded.
#[derive(Clone)]
pub(crate) struct Unit {
    suffix: &'static str,
    /// The change for each point that it is dragged.
    speed: f64,
    range: RangeInclusive<f64>,
    /// Whether one number stands for both x and y.
    has_axes: bool,
}

/// For numbers with no unit, and for values that are no numbers.
pub(crate) const PLAIN: Unit = Unit::new("", 0.01);
pub(crate) const PIXELS: Unit = Unit::new("", 1.0);
pub(crate) const DEGREES: Unit = Unit::new("°", 1.0);
pub(crate) const DEPTH: Unit = Unit::new("", 0.1);
pub(crate) const COUNT: Unit = Unit::new("", 0.25).at_least(1.0);
pub(crate) const RATE: Unit = Unit::new(" /s", 0.2).at_least(0.0);
pub(crate) const MILLISECONDS: Unit = Unit::new(" ms", 2.0).at_least(1.0);
pub(crate) const DELAY: Unit = MILLISECONDS.at_least(0.0);
pub(crate) const SHARE: Unit = PLAIN.at_least(0.0).at_most(1.0);
pub(crate) const SPEED: Unit = Unit::new("×", 0.01).at_least(0.0).at_most(1000.0);
pub(crate) const FPS: Unit = Unit::new(" fps", 0.1).at_least(0.1).at_most(1000.0);

impl Unit {
    pub(crate) const fn with_axes(self) -> Self {
        Self { has_axes: true, ..self }
    }

    pub(crate) const fn new(suffix: &'static str, speed: f64) -> Self {
        Self { suffix, speed, range: -1e6..=1e6, has_axes: false }
    }

    pub(crate) const fn at_least(self, least: f64) -> Self {
        Self { range: least..=*self.range.end(), ..self }
    }

    pub(crate) const fn at_most(self, most: f64) -> Self {
        Self { range: *self.range.start()..=most, ..self }
    }
}

/// A value that has a widget.
pub(crate) trait Editable:
    Clone + std::fmt::Debug + PartialEq + Send + Sync + 'static
{
    /// Whether a file can give a range of these.
    const HAS_RANGE: bool = true;

    /// `name` is what a screen reader says.
    fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit);

    /// The lesser and the greater of two. Values with no order stay as they are.
    fn ordered(least: Self, most: Self) -> (Self, Self) {
        (least, most)
    }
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

            fn ordered(a: Self, b: Self) -> (Self, Self) {
                (a.min(b), a.max(b))
            }
        })*
        $(impl Editable for $pair {
            fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit) {
                number(ui, &format!("{name} x"), "x  ", &mut self.x, unit);
                number(ui, &format!("{name} y"), "y  ", &mut self.y, unit);
            }

            fn ordered(a: Self, b: Self) -> (Self, Self) {
                (a.min(b), a.max(b))
            }
        })*
    };
}
fields!(numbers: f32, f64, u32; pairs: Vec2, UVec2, IVec2);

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

    fn ordered(a: Self, b: Self) -> (Self, Self) {
        (a.min(b), a.max(b))
    }
}

impl Editable for ColorDoc {
    fn edit(&mut self, ui: &mut Ui, name: &str, _: &Unit) {
        let mut channels = self.0.to_rgba8();
        if ui.color_edit_button_srgba_unmultiplied(&mut channels).accessible_name(name).changed() {
            self.0 = Color::from_rgba8(channels);
        }
        let typed = form::name(ui, &format!("{name} in hex"), &self.0.to_string(), HEX_WIDTH);
        if let Some(color) =
            typed.and_then(|it| format!("#{}", it.trim_start_matches('#')).parse().ok())
        {
            self.0 = color;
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
        let split = form::switch(ui, !is_uniform, "xy", &format!("{name}: each axis by itself"));
        *self = match (is_uniform, split) {
            (true, true) => Self::Axes(Vec2::splat(axes.x)),
            (false, false) => Self::Axes(axes),
            _ => Self::Uniform(axes.x),
        };
    }

    fn ordered(a: Self, b: Self) -> (Self, Self) {
        let (least, most) = Vec2::ordered(a.axes(), b.axes());
        match (a, b) {
            (Self::Uniform(_), Self::Uniform(_)) => (Self::Uniform(least.x), Self::Uniform(most.x)),
            _ => (Self::Axes(least), Self::Axes(most)),
        }
    }
}

/// It keeps the form that the file gave it, which is what its field takes.
impl Editable for Value {
    fn edit(&mut self, ui: &mut Ui, name: &str, unit: &Unit) {
        if let Some(color) = color_of(self) {
            let mut edited = ColorDoc(color);
            edited.edit(ui, name, unit);
            if super::differs(&edited.0, &color) {
                *self = Self::Text(edited.0.to_string().into());
            }
            return;
        }
        match self {
            Self::Bool(value) => value.edit(ui, name, unit),
            Self::Number(number) => {
                number.edit(ui, name, unit);
                if unit.has_axes
                    && form::switch(ui, false, "xy", &format!("{name}: each axis by itself"))
                {
                    *self = Vec2::splat(*number as f32).into();
                }
            }
            Self::Vector(axes) if axes.len() == 2 => {
                let mut point = Vec2::from_slice(axes);
                point.edit(ui, name, unit);
                point.write_to_slice(axes);
            }
            Self::Text(text) => {
                let typed = form::name(ui, name, text, ui.available_width() - 24.0);
                *text = typed.unwrap_or_else(|| text.clone());
            }
            _ => {}
        }
    }

    fn ordered(a: Self, b: Self) -> (Self, Self) {
        match (&a, &b) {
            (Self::Number(a), Self::Number(b)) => (a.min(*b).into(), a.max(*b).into()),
            (Self::Vector(a), Self::Vector(b)) if (a.len(), b.len()) == (2, 2) => {
                let (least, most) = Vec2::ordered(Vec2::from_slice(a), Vec2::from_slice(b));
                (least.into(), most.into())
            }
            _ => (a, b),
        }
    }
}
