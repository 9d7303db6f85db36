//! A machine's states and arrows, where they are selected, moved and connected.

use std::collections::BTreeMap;

use egui::{
    Color32, CursorIcon, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use tempora::Name;
use tempora::assets::document::MachineDoc;

use crate::model::{Edit, MachineEdit, Node, machines};
use crate::ui::context::{DraggedAssets, PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::scene::lower::Defined;
use crate::ui::scene::{Focus, SceneEditor};
use crate::ui::widgets::{self, Font, PanZoom, ViewMapping, theme};

/// Nodes keep this size at any zoom, so that their names can be read.
const NODE: Vec2 = vec2(92.0, 30.0);
const LABEL_HEIGHT: f32 = 17.0;
const LONGEST_LABEL: f32 = 170.0;
/// A graph is fitted no smaller than by this factor, past which its nodes would cover its arrows.
const MOST_SHRINKING: f32 = 1.6;
/// What a node's place is rounded to, so that nodes line up.
const GRID: f32 = 10.0;

#[derive(Default)]
pub(in crate::ui::scene) struct GraphView {
    pan_zoom: PanZoom,
    /// Where the nodes were when the view was last fitted to them.
    fitted: Option<tempora::Rect>,
}

impl GraphView {
    pub(in crate::ui::scene) fn fit_again(&mut self) {
        self.fitted = None;
    }

    pub(super) fn buttons(&mut self, ui: &mut Ui) {
        if ui.button("Fit the graph").clicked() {
            *self = Self::default();
        }
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        places: &[(Node, glam::Vec2)],
    ) -> (egui::Response, ViewMapping) {
        let points =
            places.iter().map(|&(_, place)| tempora::Rect::around(place, glam::Vec2::ZERO));
        let nodes = *self
            .fitted
            .get_or_insert_with(|| points.reduce(tempora::Rect::union).unwrap_or_default());
        // It shrinks towards fitting the nodes with their margins, and never grows.
        let room = glam::vec2(ui.available_width(), ui.available_height()).max(glam::Vec2::ONE);
        let inside = (room - glam::vec2(NODE.x + 60.0, NODE.y + 44.0)).max(room / 4.0);
        let size =
            room * PanZoom::FILL * (nodes.size() / inside).max_element().clamp(1.0, MOST_SHRINKING);
        let shown = self.pan_zoom.show(ui, "Graph", tempora::Rect::around(nodes.center(), size));
        self.pan_zoom.pan(&shown.0);
        shown
    }
}

impl SceneEditor {
    /// Gives the state that is to be entered.
    pub(super) fn graph<'a>(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        machine: &Defined<'a, MachineDoc>,
        active: Option<&Name>,
    ) -> Option<&'a Name> {
        let (doc, places) = (machine.doc, Node::places(machine.doc));
        let (background, mapping) = self.graph.show(ui, &places);
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("graph").max_rect(mapping.area));
        ui.shrink_clip_rect(mapping.area);
        ui.painter().rect_filled(mapping.area, 5.0, theme::WELL);
        if background.clicked() {
            self.focus = Focus::Subject;
        }
        let is_own = machine.elsewhere.is_none();
        if let (Some(assets), Some(at)) = (
            background.dnd_release_payload::<DraggedAssets>().filter(|_| is_own),
            ui.ctx().pointer_latest_pos(),
        ) {
            let place = on_grid(mapping.to_world(at));
            cx.ask(Request::Use(
                Purpose::State { machine: machine.name.clone(), place },
                assets.0.clone(),
            ));
        }
        let areas: BTreeMap<_, _> = places
            .iter()
            .map(|&(node, place)| (node, Rect::from_center_size(mapping.to_screen(place), NODE)))
            .collect();
        let active = doc.states.iter().position(|(name, _)| Some(name) == active).map(Node::State);
        self.arrows(
            ui,
            doc,
            &areas,
            active,
            background.interact_pointer_pos().filter(|_| background.clicked()),
        );

        let mut entered = None;
        for (node, place) in places {
            let (area, name) = (areas[&node], node.name(doc));
            let response =
                ui.interact(area, ui.make_persistent_id(node), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| {
                WidgetInfo::selected(
                    Role::RadioButton,
                    true,
                    active == Some(node),
                    format!("State {name}"),
                )
            });
            self.paint_node(ui.painter(), &response, doc, node, active);
            if let Node::State(state) = node {
                if response.clicked() || response.drag_started() {
                    self.focus = Focus::State(state);
                }
                entered = entered.or(response.double_clicked().then(|| &doc.states.0[state].0));
            }
            if !is_own {
                continue;
            }
            if let Some(drag) = widgets::drag(&response, || place) {
                let to =
                    on_grid(drag.held + mapping.to_world(drag.to) - mapping.to_world(drag.from));
                cx.edit(Edit::Drag(Box::new(machine.change(MachineEdit::MoveNode { node, to }))));
            }
            if let Some(to) = connection(ui, node, name, &areas) {
                cx.edit(machine.change(MachineEdit::AddTransition { from: node, to }));
            }
        }
        entered
    }

    fn paint_node(
        &self,
        painter: &Painter,
        response: &egui::Response,
        doc: &MachineDoc,
        node: Node,
        active: Option<Node>,
    ) {
        let (area, name) = (response.rect, node.name(doc));
        let Node::State(state) = node else {
            painter.rect(
                area,
                15.0,
                theme::PANEL,
                Stroke::new(1.0, theme::HOVERED),
                StrokeKind::Inside,
            );
            return Font::CAPTION.colored(theme::FAINT).center(painter, area, name);
        };
        let usual = if response.hovered() { theme::HOVERED } else { theme::RAISED };
        let (fill, ink) =
            if active == Some(node) { (theme::LIVE, Color32::BLACK) } else { (usual, theme::TEXT) };
        let rim = if self.focus == Focus::State(state) {
            Stroke::new(2.0, Color32::WHITE)
        } else {
            Stroke::NONE
        };
        painter.rect(area, 6.0, fill, rim, StrokeKind::Outside);
        Font::BODY.colored(ink).center(painter, area.shrink(6.0), name);
        if doc.initial.as_ref().map_or(state == 0, |initial| *initial == name) {
            let start = area.left_center() - vec2(22.0, 0.0);
            painter.circle_filled(start, 3.5, theme::MARKER);
            arrow(
                painter,
                start,
                area.left_center() - vec2(3.0, 0.0),
                Stroke::new(1.3, theme::MARKER),
            );
        }
    }

    /// One arrow for each two nodes, with the conditions of each transition beside it.
    fn arrows(
        &mut self,
        ui: &Ui,
        doc: &MachineDoc,
        areas: &BTreeMap<Node, Rect>,
        active: Option<Node>,
        click: Option<Pos2>,
    ) {
        let mut pairs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &from in areas.keys() {
            for (index, transition) in from.transitions(doc).iter().enumerate() {
                let to = doc.states.iter().position(|(name, _)| *name == transition.to);
                to.into_iter()
                    .for_each(|to| pairs.entry((from, Node::State(to))).or_default().push(index));
            }
        }
        let mut labels = Vec::new();
        for (&(from, to), indices) in &pairs {
            let is_selected =
                indices.iter().any(|&index| self.focus == Focus::Transition(from, index));
            let color = match () {
                () if is_selected => Color32::WHITE,
                () if active == Some(from) => theme::LIVE,
                () => theme::FAINT.gamma_multiply(0.7),
            };
            let stroke = Stroke::new(if is_selected { 2.0 } else { 1.3 }, color);
            let (mut middle, mut side) = (areas[&from].center_top() - vec2(0.0, 14.0), Vec2::UP);
            if from == to {
                let (top, [left, right]) =
                    (areas[&from].top() - 2.0, [-14.0, 14.0].map(|x| middle + vec2(x, 0.0)));
                ui.painter().add(Shape::line(vec![egui::pos2(left.x, top), left, right], stroke));
                arrow(ui.painter(), right, egui::pos2(right.x, top), stroke);
            } else if let Some([start, tip]) = between(areas[&from], areas[&to]) {
                arrow(ui.painter(), start, tip, stroke);
                // A lone arrow has its words on it. With one coming back, each has them on its own side.
                side = if pairs.contains_key(&(to, from)) {
                    (tip - start).normalized().rot90()
                } else {
                    Vec2::ZERO
                };
                middle = start.lerp(tip, 0.5);
                if click.is_some_and(|at| distance_to_line(at, start, tip) <= 4.0) {
                    self.focus = Focus::Transition(from, indices[0]);
                }
            }
            labels.push((from, to, indices, middle, side));
        }
        for (from, to, indices, middle, side) in labels {
            let texts: Vec<_> = indices
                .iter()
                .map(|&index| machines::describe(&from.transitions(doc)[index]))
                .collect();
            let width = texts
                .iter()
                .map(|text| Font::NOTE.width(ui.painter(), text))
                .fold(0.0, f32::max)
                .min(LONGEST_LABEL)
                + 12.0;
            let size = vec2(width, LABEL_HEIGHT * texts.len() as f32);
            let block =
                Rect::from_center_size(middle + side * ((size / 2.0).dot(side.abs()) + 3.0), size);
            for (nth, (&index, text)) in indices.iter().zip(texts).enumerate() {
                let area = Rect::from_min_size(
                    block.min + vec2(0.0, LABEL_HEIGHT * nth as f32),
                    vec2(width, LABEL_HEIGHT - 1.0),
                );
                let name = format!("{} to {}: {text}", from.name(doc), to.name(doc));
                let response =
                    ui.interact(area, ui.make_persistent_id((from, index)), Sense::CLICK);
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
                let is_selected = self.focus == Focus::Transition(from, index);
                ui.painter().rect_filled(
                    area,
                    4.0,
                    theme::highlight(is_selected, response.hovered()).unwrap_or(theme::PANEL),
                );
                Font::NOTE.colored(theme::TEXT).center(
                    ui.painter(),
                    area.shrink2(vec2(4.0, 0.0)),
                    &text,
                );
                if response.on_hover_text(name).on_hover_cursor(CursorIcon::PointingHand).clicked()
                {
                    self.focus = Focus::Transition(from, index);
                }
            }
        }
    }
}

/// The dot that a transition is dragged from. Gives the state that it is let go on.
fn connection(ui: &Ui, from: Node, name: &str, areas: &BTreeMap<Node, Rect>) -> Option<usize> {
    let start = areas[&from].right_bottom() - vec2(3.0, 3.0);
    let dot = widgets::knob(ui, start, &format!("Connect {name}"), theme::FAINT);
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| dot.dragged() || dot.drag_stopped())?;
    let painter = ui
        .ctx()
        .layer_painter(egui::LayerId::new(egui::Order::Foreground, dot.id))
        .with_clip_rect(ui.clip_rect());
    arrow(&painter, start, pointer, Stroke::new(1.5, Color32::WHITE));
    let (&Node::State(to), area) = areas.iter().find(|(_, area)| area.contains(pointer))? else {
        return None;
    };
    painter.rect_stroke(*area, 6.0, Stroke::new(2.0, theme::MARKER), StrokeKind::Outside);
    dot.drag_stopped().then_some(to)
}

/// The line from the edge of one node to the edge of another, clear of the one that comes back.
fn between(from: Rect, to: Rect) -> Option<[Pos2; 2]> {
    let way = (to.center() - from.center()).normalized();
    let (to_edge, side) =
        (way * ((NODE / 2.0 + Vec2::splat(6.0)) / way.abs()).min_elem(), way.rot90() * 5.0);
    Some([from.center() + to_edge + side, to.center() - to_edge + side])
        .filter(|[start, _]| start.is_finite())
}

fn arrow(painter: &Painter, start: Pos2, tip: Pos2, stroke: Stroke) {
    let way = (tip - start).normalized();
    let (base, side) = (tip - way * 9.0, way.rot90() * 4.0);
    painter.line_segment([start, base], stroke);
    painter.add(Shape::convex_polygon(
        vec![tip, base + side, base - side],
        stroke.color,
        Stroke::NONE,
    ));
}

fn distance_to_line(point: Pos2, start: Pos2, end: Pos2) -> f32 {
    let share = (point - start).dot(end - start) / (end - start).length_sq().max(1.0);
    point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
}

fn on_grid(place: glam::Vec2) -> glam::Vec2 {
    (place / GRID).round() * GRID + 0.0
}
