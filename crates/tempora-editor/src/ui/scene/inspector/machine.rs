//! The selected state or transition of a machine, or else the machine itself.

use egui::{Button, ComboBox, Ui};
use glam::Vec2;
use tempora::assets::document::{MachineDoc, StateDoc, TransitionDoc, Value};
use tempora::{Name, ParamKind, ms};

use super::sections;
use crate::model::machines::{self, Condition, Test};
use crate::model::{Definition, Edit, MachineEdit, Node, OpenFile};
use crate::ui::context::PanelContext;
use crate::ui::scene::lower::Defined;
use crate::ui::scene::{Focus, SceneEditor};
use crate::ui::widgets::form::{self, DELAY, DEPTH, Editable, PLAIN};
use crate::ui::widgets::{self, differs};

type Machine<'a> = Defined<'a, MachineDoc>;

/// When a transition is tried.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Always,
    Finish,
    Time,
}

impl SceneEditor {
    pub(super) fn machine_form(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        machine: &Machine<'_>,
    ) {
        match self.focus {
            Focus::State(state) if state < machine.doc.states.0.len() => {
                self.state_form(ui, cx, file, machine, state);
            }
            Focus::Transition(from, index) if index < from.transitions(machine.doc).len() => {
                transition(ui, cx, machine, from, index);
            }
            _ => {
                whole(ui, cx, file, machine);
                self.ways_out(ui, machine.doc, Node::Any, "From any state");
                ui.separator();
                if form::button(ui, "Remove the machine") {
                    cx.edit(Edit::RemoveDefinition(Definition::Machine(machine.name.clone())));
                }
            }
        }
    }

    fn state_form(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        machine: &Machine<'_>,
        state: usize,
    ) {
        let (name, original) = &machine.doc.states.0[state];
        widgets::heading(ui, "State", "");
        if let Some(to) = form::text(ui, "Name", name) {
            cx.edit(machine.change(MachineEdit::RenameState { state, to }));
        }
        // A clip of the machine's set goes by its short name, which each entity's set gives a meaning.
        let prefix = machine.doc.clip_set.as_ref().map(|set| format!("{set}/")).unwrap_or_default();
        let clips = file
            .scope()
            .clips()
            .into_iter()
            .map(|it| it.strip_prefix(&prefix).map_or(it.clone(), Name::from));
        let mut edited = original.clone();
        state_clips(ui, &mut edited, name, machine.doc, &clips.collect::<Vec<_>>());
        if differs(&edited, original) {
            cx.edit(machine.change(MachineEdit::SetState { state, to: edited }));
        }
        self.ways_out(ui, machine.doc, Node::State(state), "Ways out, in the order tried");
        ui.separator();
        if form::button(ui, "Begin in this state") {
            cx.edit(machine.change(MachineEdit::SetInitial(state)));
        }
        if form::button(ui, "Remove the state") {
            cx.edit(machine.change(MachineEdit::RemoveState(state)));
        }
    }

    fn ways_out(&mut self, ui: &mut Ui, doc: &MachineDoc, from: Node, title: &str) {
        form::section(ui, title, |ui| {
            if from.transitions(doc).is_empty() {
                form::note(ui, "Drag from its dot to a state.");
            }
            for (index, transition) in from.transitions(doc).iter().enumerate() {
                let text = format!("To {}: {}", transition.to, machines::describe(transition));
                if ui.add(Button::new(text).truncate()).clicked() {
                    self.focus = Focus::Transition(from, index);
                }
            }
        });
    }
}

fn whole(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile, machine: &Machine<'_>) {
    let doc = machine.doc;
    widgets::heading(ui, "State machine", "");
    if let Some(to) = form::text(ui, "Name", machine.name) {
        cx.edit(Edit::RenameMachine { machine: machine.name.clone(), to });
    }
    let initial = doc.initial.as_ref().or(doc.states.0.first().map(|(name, _)| name));
    form::menu(ui, "Begins in", initial.map_or("", Name::as_str), |ui| {
        for (state, (name, _)) in doc.states.iter().enumerate() {
            if ui.selectable_label(initial == Some(name), name.as_str()).clicked() {
                cx.edit(machine.change(MachineEdit::SetInitial(state)));
            }
        }
    });
    let mut set = doc.clip_set.clone();
    form::one_or_none(ui, "Clip set", &mut set, "None", file.scope().clip_sets());
    if set != doc.clip_set {
        cx.edit(machine.change(MachineEdit::SetClipSet(set)));
    }
}

/// A state's one clip, or those that a parameter chooses among.
fn state_clips(
    ui: &mut Ui,
    state: &mut StateDoc,
    name: &Name,
    machine: &MachineDoc,
    clips: &[Name],
) {
    let chooses = |kind: &ParamKind| matches!(kind, ParamKind::Number | ParamKind::Direction);
    let params = machine.params.iter().filter(|(_, kind)| chooses(kind)).map(|(name, _)| name);
    let before = state.by.clone();
    form::one_or_none(ui, "Chosen by", &mut state.by, "Nothing: one clip", params);
    let is_direction =
        state.by.as_ref().and_then(|by| machine.params.get(by)) == Some(&ParamKind::Direction);
    let key = |nth: usize| match is_direction {
        true => Value::from([Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y][nth % 4]),
        false => Value::Number(nth as f64),
    };
    let first =
        state.clip.as_ref().or(state.clips.first().map(|(_, clip)| clip)).unwrap_or(name).clone();
    if state.by != before {
        state.clips = state.by.iter().map(|_| (key(0), first.clone())).collect();
        state.clip = state.by.is_none().then(|| first.clone());
    }
    if state.by.is_none() {
        let mut clip = first.clone();
        form::one_of(ui, "Clip", &mut clip, clips);
        if clip != first {
            state.clip = (clip != *name).then_some(clip);
        }
        return;
    }
    sections(
        ui,
        &mut state.clips,
        |number, _| format!("Choice {number}"),
        |ui, (key, clip)| {
            form::value(ui, if is_direction { "Facing" } else { "From" }, key, DEPTH);
            form::one_of(ui, "Clip", clip, clips);
        },
    );
    if form::button(ui, "Add a choice") {
        let next = match state.clips.last() {
            Some((Value::Number(last), _)) => Value::Number(last + 1.0),
            _ => key(state.clips.len()),
        };
        state.clips.push((next, first));
    }
}

fn transition(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    machine: &Machine<'_>,
    from: Node,
    index: usize,
) {
    let (doc, original) = (machine.doc, &from.transitions(machine.doc)[index]);
    let mut edited = original.clone();
    widgets::heading(ui, "Transition", &format!("from {}", from.name(doc)));
    form::one_of(ui, "To", &mut edited.to, doc.states.iter().map(|(name, _)| name));
    moment(ui, &mut edited);
    form::value(ui, "Fade", &mut edited.fade, DELAY);
    form::checks(ui, "", [(&mut edited.keep_phase, "Keep the phase")]);
    if from == Node::Any {
        form::checks(ui, "", [(&mut edited.reenter, "Also from that state itself")]);
    }
    form::section(ui, "Only when", |ui| conditions(ui, &mut edited.when, doc));
    if differs(&edited, original) {
        cx.edit(machine.change(MachineEdit::SetTransition { from, index, to: edited }));
    }
    ui.separator();
    if index > 0 && form::button(ui, "Try it earlier") {
        cx.edit(machine.change(MachineEdit::RaiseTransition { from, index }));
    }
    if form::button(ui, "Remove the transition") {
        cx.edit(machine.change(MachineEdit::RemoveTransition { from, index }));
    }
}

fn moment(ui: &mut Ui, transition: &mut TransitionDoc) {
    let before = match transition.at {
        Some(_) => Moment::Time,
        None if transition.on_finish => Moment::Finish,
        None => Moment::Always,
    };
    let mut after = before;
    let moments = [
        (Moment::Always, "At any moment"),
        (Moment::Finish, "As the clip finishes"),
        (Moment::Time, "At a time in the clip"),
    ];
    form::choice(ui, "Taken", &mut after, &moments);
    if after != before {
        transition.on_finish = after == Moment::Finish;
        transition.at = (after == Moment::Time).then_some(ms(250));
    }
    transition.at.iter_mut().for_each(|time| form::value(ui, "Exit time", time, DELAY));
}

fn conditions(ui: &mut Ui, when: &mut Vec<String>, machine: &MachineDoc) {
    let mut number = 0;
    when.retain_mut(|text| {
        number += 1;
        let before = Condition::parse(text);
        let mut after = before.clone();
        let name = format!("Condition {number}");
        let row = |ui: &mut Ui| {
            widgets::before_cross(ui, &format!("Remove condition {number}"), |ui| {
                condition(ui, &name, &mut after, machine);
            })
        };
        let goes = ui.push_id(number, |ui| ui.horizontal(row).inner).inner;
        if differs(&after, &before) {
            *text = after.to_string();
        }
        !goes
    });
    ui.menu_button("Add a condition", |ui| {
        for condition in machine.params.iter().filter_map(|(name, &kind)| Condition::on(name, kind))
        {
            if ui.button(format!("On {}", condition.subject)).clicked() {
                when.push(condition.to_string());
            }
        }
        if ui.button("A function of the game's").clicked() {
            when.push("function()".into());
        }
    });
}

fn condition(ui: &mut Ui, name: &str, condition: &mut Condition, machine: &MachineDoc) {
    let kind = machine.params.get(&condition.subject);
    ui.spacing_mut().item_spacing.x = 4.0;
    if condition.test == Test::Call {
        let typed = form::name(ui, name, &condition.subject, 120.0);
        condition.subject = typed.unwrap_or(condition.subject.clone());
        ui.weak("in the game");
        return;
    }
    form::cell(ui, form::LABEL_WIDTH, |ui| {
        ui.add(egui::Label::new(condition.subject.as_str()).truncate())
    });
    let tests: Vec<(Test, &str)> = match condition.test {
        Test::Compare(_, value) => {
            Condition::SIGNS.map(|sign| (Test::Compare(sign, value), sign)).into()
        }
        _ if kind == Some(&ParamKind::Trigger) => {
            ui.weak("is fired");
            return;
        }
        _ => vec![(Test::Set, "is on"), (Test::Unset, "is off")],
    };
    let shown =
        tests.iter().find(|(test, _)| *test == condition.test).map_or("", |&(_, text)| text);
    let menu = ComboBox::from_id_salt("test").width(64.0).selected_text(shown).show_ui(ui, |ui| {
        tests
            .iter()
            .for_each(|&(test, text)| _ = ui.selectable_value(&mut condition.test, test, text));
    });
    menu.response.accessible_name(name);
    if let Test::Compare(_, value) = &mut condition.test {
        value.edit(ui, &format!("{name} value"), &PLAIN);
    }
}
