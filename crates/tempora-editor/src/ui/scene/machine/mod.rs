//! The state machine in the lower panel: its parameters as it runs, beside its `graph`.

mod graph;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};
use glam::{Vec2, vec2};
use tempora::assets::document::{EntityDoc, MachineDoc};
use tempora::{Name, ParamKind};

pub(super) use self::graph::GraphView;
use super::lower::{Defined, edit_elsewhere};
use super::{Focus, SceneEditor};
use crate::model::{Definition, Edit, MachineEdit, Node, OpenFile, ParamState};
use crate::ui::context::{PanelContext, Request};
use crate::ui::purpose::Purpose;
use crate::ui::widgets;
use crate::ui::widgets::form::{self, Editable};

const KINDS: [(ParamKind, &str); 4] = [
    (ParamKind::Bool, "Bool"),
    (ParamKind::Number, "Number"),
    (ParamKind::Trigger, "Trigger"),
    (ParamKind::Direction, "Direction"),
];

pub(super) fn runs(entity: &EntityDoc, machine: &Name) -> bool {
    entity.animator.as_ref().is_some_and(|it| it.machine.as_ref() == Some(machine))
}

impl Defined<'_, MachineDoc> {
    pub(in crate::ui::scene) fn change(&self, edit: MachineEdit) -> Edit {
        Edit::Machine { machine: self.name.clone(), edit }
    }
}

impl SceneEditor {
    pub(super) fn machine_panel(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        machine: &Defined<'_, MachineDoc>,
    ) {
        let runner = self.owner(file.document(), |it| runs(it, machine.name));
        let running = runner.and_then(|it| self.scene.machine(it));
        ui.horizontal(|ui| {
            match machine.elsewhere {
                Some(path) => {
                    edit_elsewhere(ui, cx, path, Definition::Machine(machine.name.clone()));
                }
                None => self.machine_tools(ui, cx, file, machine),
            }
            if let Some(entity) = runner.and_then(|it| file.document().entities.get(it)) {
                ui.add_space(8.0);
                ui.weak(format!("Running on {}", super::entities::label(entity)));
            }
            if ui.available_width() > 150.0 {
                widgets::from_right(ui, |ui| self.graph.buttons(ui));
            }
        });
        if !machine.doc.params.0.is_empty() {
            let frame = Frame::new().inner_margin(Margin { right: 4, ..Margin::ZERO });
            let panel = Panel::left("parameters").frame(frame).show_separator_line(false);
            panel.resizable(false).exact_size(196.0).show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let values = running.as_ref().map_or(&[][..], |it| &it.params);
                    self.params(ui, cx, machine, runner, values);
                    form::note(ui, "These values are for trying it out, and are not saved.");
                });
            });
        }
        let active = running.and_then(|it| it.states.get(it.active?).cloned());
        let entered = self.graph(ui, cx, machine, active.as_ref());
        if let Some(Err(error)) =
            runner.zip(entered).map(|(runner, state)| self.scene.enter(runner, state))
        {
            cx.ask(Request::Complain(error.to_string()));
        }
    }

    fn machine_tools(
        &self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        machine: &Defined<'_, MachineDoc>,
    ) {
        ui.menu_button("Add a state", |ui| {
            let place = free_place(machine.doc);
            if ui.button("From a file…").clicked() {
                cx.ask(Request::Pick(Purpose::State { machine: machine.name.clone(), place }));
            }
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for clip in file.scope().clips() {
                    if ui.button(clip.as_str()).clicked() {
                        cx.edit(machine.change(MachineEdit::AddState { clip, place }));
                    }
                }
            });
        });
        ui.menu_button("Add a parameter", |ui| {
            for (kind, text) in KINDS {
                if ui.button(text).clicked() {
                    cx.edit(machine.change(MachineEdit::AddParam(kind)));
                }
            }
        });
        let removal = match self.focus {
            Focus::State(state) => MachineEdit::RemoveState(state),
            Focus::Transition(from, index) => MachineEdit::RemoveTransition { from, index },
            _ => return,
        };
        if cx.pressed_delete(ui) {
            cx.edit(machine.change(removal));
        }
    }

    /// Each parameter's name, and its value among the `values` of the entity that runs the machine.
    fn params(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        machine: &Defined<'_, MachineDoc>,
        runner: Option<usize>,
        values: &[(Name, ParamState)],
    ) {
        for (param, (name, _)) in machine.doc.params.iter().enumerate() {
            let before = values.iter().find(|(known, _)| known == name).map(|&(_, value)| value);
            let (mut after, is_own) = (before, machine.elsewhere.is_none());
            let is_wide = matches!(before, Some(ParamState::Direction(_)));
            ui.push_id(param, |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.horizontal(|ui| {
                    let label = format!("Parameter {}", param + 1);
                    let typed =
                        ui.add_enabled_ui(is_own, |ui| form::name(ui, &label, name, 84.0)).inner;
                    typed.into_iter().for_each(|to| {
                        cx.edit(machine.change(MachineEdit::RenameParam { param, to }));
                    });
                    after.iter_mut().filter(|_| !is_wide).for_each(|it| value(ui, name, it));
                    if is_own
                        && widgets::before_cross(
                            ui,
                            &format!("Remove the parameter {name}"),
                            |_| {},
                        )
                    {
                        cx.edit(machine.change(MachineEdit::RemoveParam(param)));
                    }
                });
                if let Some(direction) = after.as_mut().filter(|_| is_wide) {
                    ui.horizontal(|ui| value(ui, name, direction));
                }
            });
            if let Some((runner, after)) =
                runner.zip(after).filter(|_| widgets::differs(&after, &before))
                && let Err(error) = self.scene.set_param(runner, name, after)
            {
                cx.ask(Request::Complain(error.to_string()));
            }
        }
    }
}

fn value(ui: &mut Ui, name: &str, param: &mut ParamState) {
    match param {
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
}

/// A place for a new state: the first on a grid, beside the first state, that no node is near.
fn free_place(machine: &MachineDoc) -> Vec2 {
    const PITCH: Vec2 = vec2(260.0, 120.0);
    let places = Node::places(machine);
    let first = places.get(1).map_or(Vec2::ZERO, |&(_, place)| place);
    let cells =
        (0..).flat_map(|column| [0.0, -1.0].map(|row| first + vec2(column as f32, row) * PITCH));
    let is_free = |cell: &Vec2| {
        places.iter().all(|(_, place)| (*place - *cell).abs().cmpge(PITCH / 2.0).any())
    };
    cells.take(places.len() + 2).find(is_free).unwrap_or(first + PITCH / 2.0)
}
