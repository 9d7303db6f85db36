//! Curves in a form: an ease, a spring's response, and the stops of a curve or a gradient.

use egui::{Color32, Pos2, Rangef, Rect, Shape, Stroke, Ui, pos2, remap, vec2};
use glam::Vec2;
use tempora::assets::document::ColorDoc;
use tempora::{Color, Ease, EmitterDef, Name, Registry};

use super::form::{self, COUNT, Editable, PLAIN};
use super::{before_cross, checkerboard, drag, knob, theme};

const SAMPLES: u16 = 96;
const OWN_CURVE: &str = "cubic-bezier(0.25, 0.1, 0.25, 1)";

/// A box whose x goes from 0 to 1.
struct Plot {
    area: Rect,
    values: Rangef,
}

impl Plot {
    /// Takes a row of a form, and marks the values 0 and 1.
    fn new(ui: &mut Ui, height: f32, values: Rangef) -> Self {
        let (_, frame) =
            form::row(ui, "", |ui| ui.allocate_space(vec2(ui.available_width(), height)));
        ui.painter().rect_filled(frame, 4.0, theme::WELL);
        let plot = Self { area: frame.shrink(8.0), values };
        for value in [0.0, 1.0] {
            let y = plot.to_screen(Vec2::new(0.0, value)).y;
            ui.painter().hline(plot.area.x_range(), y, Stroke::new(1.0, theme::RAISED));
        }
        plot
    }

    fn to_screen(&self, point: Vec2) -> Pos2 {
        let y = remap(self.values.clamp(point.y), self.values, self.area.y_range().flipped());
        pos2(egui::lerp(self.area.x_range(), point.x.clamp(0.0, 1.0)), y)
    }

    /// A point that can be dragged. Returns where it has been taken, to two decimals.
    fn knob(&self, ui: &Ui, point: Vec2, name: &str) -> Option<Vec2> {
        let response = knob(ui, self.to_screen(point), name, theme::LIVE);
        // The scale may follow the values, and must not run away under the pointer.
        let drag = drag(&response, || self.values)?;
        let to = self.area.clamp(drag.to);
        let x = remap(to.x, self.area.x_range(), 0.0..=1.0);
        let y = remap(to.y, self.area.y_range().flipped(), drag.held);
        Some((Vec2::new(x, y) * 100.0).round() / 100.0 + 0.0)
    }

    fn line(&self, ui: &Ui, points: impl IntoIterator<Item = Vec2>, stroke: Stroke) {
        let points = points.into_iter().filter(|it| it.is_finite()).map(|it| self.to_screen(it));
        ui.painter().add(Shape::line(points.collect(), stroke));
    }

    fn curve(&self, ui: &Ui, values: &[f32]) {
        let last = values.len().saturating_sub(1) as f32;
        let points =
            values.iter().enumerate().map(|(nth, &value)| Vec2::new(nth as f32 / last, value));
        self.line(ui, points, Stroke::new(1.8, theme::MARKER));
    }
}

/// From 0 to 1, and as far beyond as the values go.
fn reach(values: impl IntoIterator<Item = f32>) -> Rangef {
    let finite = values.into_iter().filter(|it| it.is_finite());
    finite
        .fold(Rangef::new(0.0, 1.0), |range, it| Rangef::new(range.min.min(it), range.max.max(it)))
}

/// Values at even steps of time.
pub(crate) fn response(ui: &mut Ui, values: &[f32]) {
    Plot::new(ui, 84.0, reach(values.iter().copied())).curve(ui, values);
}

/// A menu of eases over the curve of the chosen one. With none, it is `usual`, or else linear.
pub(crate) fn ease(ui: &mut Ui, name: &str, ease: &mut Option<Name>, usual: Option<&Name>) {
    let usual = usual.map_or("linear", Name::as_str);
    let text = ease.as_deref().unwrap_or(usual).to_owned();
    thread_local!(static BUILT_IN: Registry = Registry::new());
    let parsed = BUILT_IN.with(|registry| registry.ease(&text)).ok();
    let shown = match parsed {
        Some(Ease::CubicBezier(_)) => "Own curve",
        Some(Ease::Steps(_)) => "Steps",
        _ => &text,
    };
    form::menu(ui, name, shown, |ui| {
        let special =
            [("Own curve".to_owned(), OWN_CURVE.to_owned()), ("Steps".into(), "steps(4)".into())];
        for (label, text) in
            special.into_iter().chain(Ease::ALL.map(|it| (it.to_string(), it.to_string())))
        {
            if ui.selectable_label(label == shown, &label).clicked() && label != shown {
                *ease = (text != usual).then(|| text.into());
            }
        }
    });
    let Some(parsed) = parsed else { return };
    let values: Vec<_> =
        (0..=SAMPLES).map(|nth| parsed.apply(f32::from(nth) / f32::from(SAMPLES))).collect();
    let changed = match parsed {
        Ease::Linear => None,
        Ease::CubicBezier(bezier) => {
            let plot = Plot::new(ui, 124.0, Rangef::new(-0.5, 1.5));
            plot.curve(ui, &values);
            let [x1, y1, x2, y2] = bezier.points();
            let [first, second] =
                [(1, Vec2::ZERO, Vec2::new(x1, y1)), (2, Vec2::ONE, Vec2::new(x2, y2))].map(
                    |(number, end, point)| {
                        plot.line(ui, [end, point], Stroke::new(1.0, theme::FAINT));
                        plot.knob(ui, point, &format!("{name} handle {number}")).unwrap_or(point)
                    },
                );
            Ease::cubic_bezier(first.x, first.y, second.x, second.y).ok()
        }
        _ => {
            Plot::new(ui, 64.0, reach(values.iter().copied())).curve(ui, &values);
            let Ease::Steps(steps) = parsed else { return };
            let mut count = steps.count();
            form::value(ui, "Step count", &mut count, COUNT);
            Ease::steps(count, steps.jump()).ok()
        }
    };
    if let Some(changed) = changed.filter(|changed| *changed != parsed) {
        *ease = Some(changed.to_string().into());
    }
}

/// Factors at shares of a life, which are dragged or typed.
pub(crate) fn curve(ui: &mut Ui, name: &str, stops: &mut Vec<(f32, f32)>) {
    if !switch(ui, name, stops, [(0.0, 0.0), (0.25, 1.0), (1.0, 0.0)]) {
        return;
    }
    let plot = Plot::new(ui, 72.0, reach(stops.iter().map(|&(_, factor)| factor)));
    plot.line(ui, stops.iter().map(|&stop| stop.into()), Stroke::new(1.8, theme::MARKER));
    for index in 0..stops.len().min(EmitterDef::MAX_STOPS) {
        if let Some(to) = plot.knob(ui, stops[index].into(), &format!("{name} stop {}", index + 1))
        {
            stops[index] = (room(stops, index).clamp(to.x), to.y);
        }
    }
    rows(ui, name, stops, |a, b| (a + b) / 2.0);
}

/// Colours at shares of a life, whose places are dragged or typed.
pub(crate) fn gradient(ui: &mut Ui, name: &str, stops: &mut Vec<(f32, ColorDoc)>) {
    let usual = [
        (0.0, Color::WHITE),
        (0.5, Color::hex(0xff_b84d)),
        (1.0, Color::hex(0xff_0000).with_alpha(0.0)),
    ];
    if !switch(ui, name, stops, usual.map(|(share, color)| (share, ColorDoc(color)))) {
        return;
    }
    let plot = Plot::new(ui, 38.0, Rangef::new(0.0, 1.0));
    checkerboard(ui.painter(), plot.area, plot.area.min);
    let mut mesh = egui::Mesh::default();
    let ends = [stops.first().map(|it| (0.0, it.1)), stops.last().map(|it| (1.0, it.1))];
    for (share, color) in ends[0].into_iter().chain(stops.iter().copied()).chain(ends[1]) {
        let [red, green, blue, alpha] = color.0.to_rgba8();
        let next = mesh.vertices.len() as u32;
        for y in [0.0, 1.0] {
            mesh.colored_vertex(
                plot.to_screen(Vec2::new(share, y)),
                Color32::from_rgba_unmultiplied(red, green, blue, alpha),
            );
        }
        if next > 0 {
            mesh.add_triangle(next - 2, next - 1, next);
            mesh.add_triangle(next - 1, next, next + 1);
        }
    }
    ui.painter().add(mesh);
    for index in 0..stops.len().min(EmitterDef::MAX_STOPS) {
        if let Some(to) =
            plot.knob(ui, Vec2::new(stops[index].0, 0.0), &format!("{name} stop {}", index + 1))
        {
            stops[index].0 = room(stops, index).clamp(to.x);
        }
    }
    let between = |a: ColorDoc, b: ColorDoc| {
        let (a, b) = (a.0.to_rgba8(), b.0.to_rgba8());
        ColorDoc(Color::from_rgba8(std::array::from_fn(|channel| a[channel].midpoint(b[channel]))))
    };
    rows(ui, name, stops, between);
}

/// The row that gives a list its `usual` stops, or takes them away. Returns whether it has any.
fn switch<T>(ui: &mut Ui, name: &str, stops: &mut Vec<(f32, T)>, usual: [(f32, T); 3]) -> bool {
    let mut is_on = !stops.is_empty();
    form::value(ui, name, &mut is_on, PLAIN);
    if is_on == stops.is_empty() {
        *stops = if is_on { usual.into() } else { Vec::new() };
    }
    is_on
}

/// The shares that a stop can have, and stay in order.
fn room<T>(stops: &[(f32, T)], index: usize) -> Rangef {
    let share =
        |index: Option<usize>| Some(stops.get(index?)?.0).filter(|it| (0.0..=1.0).contains(it));
    let least = share(index.checked_sub(1)).unwrap_or(0.0);
    Rangef::new(least, share(Some(index + 1)).unwrap_or(1.0).max(least))
}

/// A row for each stop, and a button that adds one in the widest gap.
fn rows<T: Editable + Copy>(
    ui: &mut Ui,
    name: &str,
    stops: &mut Vec<(f32, T)>,
    between: impl Fn(T, T) -> T,
) {
    let mut removed = None;
    for index in 0..stops.len().min(EmitterDef::MAX_STOPS) {
        let (room, name) = (room(stops, index), format!("{name} {}", index + 1));
        ui.push_id(&name, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let goes = before_cross(ui, &format!("Remove {name}"), |ui| {
                    form::cell(ui, 16.0, |ui| ui.weak("At"));
                    let unit = PLAIN.at_least(room.min.into()).at_most(room.max.into());
                    stops[index].0.edit(ui, &format!("{name} at"), &unit);
                    stops[index].1.edit(ui, &name, &PLAIN.at_least(0.0));
                });
                removed = removed.or(goes.then_some(index));
            })
        });
    }
    removed.map(|index| stops.remove(index));
    if stops.len() < EmitterDef::MAX_STOPS
        && form::button(ui, &format!("Add a stop to the {}", name.to_lowercase()))
    {
        let gap = |&index: &usize| stops[index].0 - stops[index - 1].0;
        match (1..stops.len()).max_by(|a, b| gap(a).total_cmp(&gap(b))) {
            Some(index) => {
                let (before, after) = (stops[index - 1], stops[index]);
                stops.insert(index, (before.0.midpoint(after.0), between(before.1, after.1)));
            }
            None => stops.extend(stops.last().map(|&(_, value)| (1.0, value))),
        }
    }
}
