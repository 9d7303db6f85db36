//! A running state machine: its parameters, and its states with the active one lit.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use egui::{
    Color32, Frame, Painter, Panel, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind,
    Ui, Vec2, WidgetInfo, vec2,
};

use crate::model::{MachineView, ParamState, PlayingScene};
use crate::ui::context::{PanelContext, Request};
use crate::ui::widgets::form::{self, Editable};
use crate::ui::widgets::{self, Font, theme};

const NODE: Vec2 = vec2(92.0, 28.0);
/// More states than fit on a ring are listed.
const MOST_ON_A_RING: usize = 10;
const HINT: &str = "These are for trying it out, and are not saved. Click a state to enter it.";

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    scene: &mut PlayingScene,
    entity: usize,
    machine: &MachineView,
) {
    let mut outcome = Ok(());
    let panel = Panel::left("parameters").frame(Frame::NONE).show_separator_line(false);
    panel.resizable(false).exact_size(244.0).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (name, before) in &machine.params {
                let after = form::row(ui, name, |ui| param(ui, name, *before));
                if widgets::differs(&after, before) {
                    outcome = scene.set_param(entity, name, after);
                }
            }
            ui.add_space(4.0);
            ui.label(egui::RichText::new(HINT).small().weak());
        });
    });
    let clicked =
        if machine.states.len() <= MOST_ON_A_RING { graph(ui, machine) } else { list(ui, machine) };
    if let Some(state) = clicked {
        outcome = scene.enter(entity, &machine.states[state]);
    }
    if let Err(error) = outcome {
        cx.ask(Request::Complain(error.to_string()));
    }
}

fn param(ui: &mut Ui, name: &str, mut param: ParamState) -> ParamState {
    match &mut param {
        ParamState::Bool(value) => value.edit(ui, name, &form::PLAIN),
        ParamState::Number(value) => value.edit(ui, name, &form::DEPTH),
        ParamState::Direction(value) => value.edit(ui, name, &form::PLAIN),
        ParamState::Trigger(is_set) => {
            let button =
                egui::Button::new(if *is_set { "Waiting" } else { "Fire" }).selected(*is_set);
            let button = ui.add_sized([68.0, 22.0], button);
            *is_set ^= button.accessible_name(format!("Fire {name}")).clicked();
        }
    }
    param
}

/// Gives the state that is clicked.
fn list(ui: &mut Ui, machine: &MachineView) -> Option<usize> {
    let mut clicked = None;
    ScrollArea::vertical().id_salt("states").auto_shrink(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for state in 0..machine.states.len() {
                let (_, area) = ui.allocate_space(NODE);
                if ui.is_rect_visible(area) && node(ui, area, machine, state) {
                    clicked = Some(state);
                }
            }
        });
    });
    clicked
}

/// Gives the state that is clicked.
fn graph(ui: &mut Ui, machine: &MachineView) -> Option<usize> {
    let area = ui.available_rect_before_wrap();
    let (painter, count) = (ui.painter_at(area), machine.states.len());
    painter.rect_filled(area, 5.0, theme::WELL);
    // "Any state" takes the last place on the ring, if something leaves it.
    let has_any = machine.transitions.iter().any(|(from, _)| from.is_none());
    let places = count + usize::from(has_any);
    let radii =
        ((area.size() - NODE) / 2.0 - Vec2::splat(12.0)).clamp(Vec2::ZERO, vec2(240.0, 140.0));
    let place = |index: usize| {
        let way = glam::Vec2::from_angle(PI + TAU * index as f32 / places as f32);
        Rect::from_center_size(area.center() + radii * vec2(way.x, way.y), NODE)
    };

    let edges: BTreeSet<_> =
        machine.transitions.iter().map(|&(from, to)| (from.unwrap_or(count), to)).collect();
    for (from, to) in edges.into_iter().filter(|(from, to)| from != to) {
        let is_open = machine.active == Some(from);
        let color = if is_open { theme::LIVE } else { theme::FAINT.gamma_multiply(0.7) };
        arrow(&painter, place(from), place(to), color);
    }
    if has_any {
        let rim = Stroke::new(1.0, theme::HOVERED);
        painter.rect(place(count), 14.0, theme::WELL, rim, StrokeKind::Inside);
        Font::CAPTION.colored(theme::FAINT).center(&painter, place(count), "any state");
    }
    (0..count).fold(None, |clicked, state| {
        node(ui, place(state), machine, state).then_some(state).or(clicked)
    })
}

/// Returns whether it was clicked.
fn node(ui: &Ui, area: Rect, machine: &MachineView, state: usize) -> bool {
    let (name, is_active) = (&machine.states[state], machine.active == Some(state));
    let response = ui.interact(area, ui.make_persistent_id(("state", state)), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::RadioButton, true, is_active, format!("State {name}"))
    });
    let usual = if response.hovered() { theme::HOVERED } else { theme::RAISED };
    let (fill, ink) = if is_active { (theme::LIVE, Color32::BLACK) } else { (usual, theme::TEXT) };
    ui.painter().rect_filled(area, 6.0, fill);
    Font::BODY.colored(ink).center(ui.painter(), area.shrink(4.0), name);
    response.clicked()
}

/// An arrow from the edge of one node to the edge of another, clear of the one that comes back.
fn arrow(painter: &Painter, from: Rect, to: Rect, color: Color32) {
    let way = (to.center() - from.center()).normalized();
    let (to_edge, side) =
        (way * ((NODE / 2.0 + Vec2::splat(5.0)) / way.abs()).min_elem(), way.rot90() * 4.0);
    let (start, tip): (Pos2, Pos2) = (from.center() + to_edge + side, to.center() - to_edge + side);
    if start.is_finite() {
        let base = tip - way * 9.0;
        painter.line_segment([start, base], Stroke::new(1.3, color));
        let head = vec![tip, base + side, base - side];
        painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
    }
}
