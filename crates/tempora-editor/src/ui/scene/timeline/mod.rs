//! The timeline in the lower panel: its tools and its playhead, over its `tracks`.

mod bars;
mod tracks;

use std::collections::BTreeSet;

use egui::{Button, Event, Key, Modifiers, RichText, ScrollArea, Ui};
use tempora::assets::document::{Step, TimelineDoc};
use tempora::{Name, Time, ms};

use super::lower::{Defined, edit_elsewhere};
use super::{Focus, SceneEditor};
use crate::model::{Definition, Edit, Level, OpenFile, StepEdit, steps};
use crate::ui::context::{PanelContext, Request};
use crate::ui::widgets::{self, theme};

#[derive(Default)]
pub(super) struct TimelineView {
    /// The indices that lead to the group that is open.
    path: Vec<usize>,
    /// Where the playhead was put by hand, which may be past the end, and in which timeline.
    pub(super) cursor: Option<(Name, Time)>,
    /// Whether moving an entity sets a keyframe.
    is_keying: bool,
    ignores_grid: bool,
    /// How much of the time is on the ruler. It stands still during a drag.
    length: Time,
    /// How many times that has been doubled in width, and how far it has been scrolled in points.
    zoom: f32,
    scroll: f32,
}

impl TimelineView {
    pub(super) fn start_afresh(&mut self) {
        *self = Self { ignores_grid: self.ignores_grid, ..Self::default() };
    }
}

/// The group that is open, in the timeline that is on show.
pub(super) struct OpenGroup<'a> {
    pub(super) timeline: Defined<'a, TimelineDoc>,
    pub(super) level: Level<'a>,
    pub(super) steps: &'a [Step],
    path: Vec<usize>,
}

impl OpenGroup<'_> {
    pub(super) fn change(&self, edit: StepEdit) -> Edit {
        Edit::Steps { timeline: self.timeline.name.clone(), path: self.path.clone(), edit }
    }

    /// The entity that a step acts on, unless that is left to whoever plays it.
    pub(super) fn target<'s>(&'s self, step: &'s Step) -> Option<&'s Name> {
        let acts = !matches!(step, Step::Wait(_) | Step::Call(_) | Step::Label(_));
        steps::target(step).or(self.level.target.as_ref()).filter(|_| acts)
    }
}

impl SceneEditor {
    pub(super) fn open_group<'a>(&self, file: &'a OpenFile) -> Option<OpenGroup<'a>> {
        let (timeline, path) = (self.timeline(file)?, self.timeline.path.clone());
        let (level, group) = Level::at(file.scope(), timeline.doc, &path)?;
        Some(OpenGroup { timeline, level, steps: &group.steps, path })
    }

    /// Selects the steps that an edit made.
    pub(super) fn follow_steps(&mut self, edit: &StepEdit, file: &OpenFile) {
        let count = self.open_group(file).map_or(0, |group| group.steps.len());
        self.focus = match edit {
            StepEdit::Add { steps, .. } => {
                Focus::Steps((count.saturating_sub(steps.len())..count).collect())
            }
            StepEdit::Group(steps) => Focus::Steps(steps.first().copied().into_iter().collect()),
            StepEdit::Remove(_) | StepEdit::Ungroup(_) => Focus::Subject,
            _ => return,
        };
    }

    /// Takes a new version of the scene to the playhead, which the last may have been too short for.
    pub(super) fn return_to_cursor(&mut self) {
        if let Some((name, time)) = self.timeline.cursor.clone() {
            // If it cannot be played, that was said when it was scrubbed.
            _ = self.scene.scrub(&name, self.chosen(), time);
        }
    }

    /// If moving an entity is to set a keyframe, stops the scene and says in what and when.
    pub(super) fn begin_key(&mut self, file: &OpenFile) -> Option<(Name, Time)> {
        let name = self.timeline(file).filter(|_| self.timeline.is_keying)?.name;
        self.timeline.cursor = Some((name.clone(), self.playhead_for_edits(name)));
        self.is_paused = true;
        self.return_to_cursor();
        self.timeline.cursor.clone()
    }

    pub(super) fn is_keying(&self) -> bool {
        self.timeline.is_keying
    }

    fn playhead(&mut self, name: &str) -> Option<Time> {
        self.timeline.cursor.as_ref().map(|&(_, time)| time).or_else(|| self.scene.playhead(name))
    }

    /// The playhead as a time that reads well in a file.
    fn playhead_for_edits(&mut self, name: &str) -> Time {
        let time = self.playhead(name).unwrap_or_default();
        if self.timeline.cursor.is_some() {
            time
        } else {
            ms((time.as_ms() / 10.0).round() as i64 * 10)
        }
    }

    fn scrub(&mut self, cx: &mut PanelContext<'_>, name: &Name, time: Time) {
        self.is_paused = true;
        self.timeline.cursor = Some((name.clone(), time));
        if let Err(error) = self.scene.scrub(name, self.chosen(), time) {
            cx.ask(Request::Complain(format!("Select an entity that can play {name}: {error}")));
        }
    }

    fn selected_steps(&self, group: &OpenGroup<'_>) -> BTreeSet<usize> {
        match &self.focus {
            Focus::Steps(steps) => steps.range(..group.steps.len()).copied().collect(),
            _ => BTreeSet::new(),
        }
    }

    pub(super) fn timeline_panel(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        timeline: &Defined<'_, TimelineDoc>,
    ) {
        if let Some((name, _)) = &mut self.timeline.cursor {
            name.clone_from(timeline.name);
        }
        let Some(group) = self.open_group(file) else {
            // An undo has taken the open group away.
            return self.timeline.path.clear();
        };
        ui.horizontal(|ui| {
            match timeline.elsewhere {
                Some(path) => {
                    edit_elsewhere(ui, cx, path, Definition::Timeline(timeline.name.clone()));
                }
                None => self.tools(ui, cx, file, &group),
            }
            if !group.path.is_empty()
                && widgets::from_right(ui, |ui| ui.button("Leave the group").clicked())
            {
                self.focus = Focus::Steps(self.timeline.path.pop().into_iter().collect());
            }
        });
        self.tracks(ui, cx, file, &group);
    }

    fn tools(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        group: &OpenGroup<'_>,
    ) {
        ui.menu_button("Add a step", |ui| self.additions(ui, cx, file, group));
        let mut command = self.pressed_command(ui, cx);
        ui.menu_button("Steps", |ui| command = command.take().or(self.commands(ui, group)));
        if let Some(command) = command {
            self.obey(ui, cx, group, command);
        }
        ui.add_space(8.0);
        let is_keying = self.timeline.is_keying;
        let text = RichText::new("Key").color(if is_keying { theme::WELL } else { theme::TEXT });
        let key =
            ui.add(Button::new(text).fill(if is_keying { theme::ERROR } else { theme::RAISED }));
        let hint = "While this is on, moving, turning or scaling an entity sets a keyframe at the playhead.";
        self.timeline.is_keying ^= key.on_hover_text(hint).clicked();
        let mut snaps = !self.timeline.ignores_grid;
        ui.checkbox(&mut snaps, "Snap")
            .on_hover_text("To round times, other steps and the playhead");
        self.timeline.ignores_grid = !snaps;
    }

    /// The steps that can be added at the playhead, for the selected entity.
    fn additions(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
        group: &OpenGroup<'_>,
    ) {
        let entity = self.chosen();
        let doc = entity.map(|index| &file.document().entities[index]);
        match doc {
            Some(doc) => ui.weak(format!("For {}", super::entities::label(doc))),
            None => ui.weak("Select an entity to animate it."),
        };
        let mut added = None;
        for (kind, steps) in steps::new_steps(file.scope(), group.timeline.name, doc) {
            let mut list = |ui: &mut Ui| {
                for (name, step) in &steps {
                    if ui.button(if name.is_empty() { kind } else { name }).clicked() {
                        added = Some(step.clone());
                    }
                }
            };
            match steps[0].0.is_empty() {
                true => list(ui),
                false => {
                    _ = ui.menu_button(kind, |ui| {
                        ScrollArea::vertical().max_height(420.0).show(ui, list)
                    });
                }
            }
        }
        if let Some(step) = added {
            let at = self.playhead_for_edits(group.timeline.name);
            let entity =
                entity.filter(|_| !matches!(step, Step::Wait(_) | Step::Call(_) | Step::Label(_)));
            cx.edit(group.change(StepEdit::Add { steps: vec![step], at, entity }));
        }
    }

    /// The items of a menu. Gives the one that is clicked.
    fn commands(&self, ui: &mut Ui, group: &OpenGroup<'_>) -> Option<Command> {
        let selected = self.selected_steps(group);
        let is_group = matches!(Vec::from_iter(&selected)[..], [&only] if steps::group(&group.steps[only]).is_some());
        let copied = ui.data(|data| data.get_temp::<String>(clipboard()));
        let items = [
            ("Cut", Key::X, (!selected.is_empty()).then_some(Command::Cut)),
            ("Copy", Key::C, (!selected.is_empty()).then_some(Command::Copy)),
            ("Paste at the playhead", Key::V, copied.map(Command::Paste)),
            ("Group", Key::G, (!selected.is_empty()).then_some(Command::Group)),
            ("Ungroup", Key::U, is_group.then_some(Command::Ungroup)),
            ("Remove steps", Key::Delete, (!selected.is_empty()).then_some(Command::Remove)),
        ];
        let mut clicked = None;
        ui.set_min_width(210.0);
        for (text, key, command) in items {
            let modifiers = if key == Key::Delete { Modifiers::NONE } else { Modifiers::COMMAND };
            let keys = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, key));
            if ui
                .add_enabled(command.is_some(), Button::new(text).shortcut_text(keys))
                .accessible_name(text)
                .clicked()
            {
                clicked = command;
            }
        }
        clicked
    }

    fn pressed_command(&self, ui: &Ui, cx: &PanelContext<'_>) -> Option<Command> {
        let of_clipboard = |event: &Event| match event {
            Event::Cut => Some(Command::Cut),
            Event::Copy => Some(Command::Copy),
            Event::Paste(text) => Some(Command::Paste(text.clone())),
            _ => None,
        };
        let has_steps = matches!(self.focus, Focus::Steps(_));
        let keys = [(Key::G, Command::Group), (Key::U, Command::Ungroup)];
        let pressed =
            keys.into_iter().find(|&(key, _)| has_steps && cx.pressed(ui, Modifiers::COMMAND, key));
        let removal = (has_steps && cx.pressed_delete(ui)).then_some(Command::Remove);
        let clipboard =
            ui.input(|input| input.events.iter().find_map(of_clipboard)).filter(|_| cx.has_keys);
        pressed.map(|(_, command)| command).or(removal).or(clipboard)
    }

    fn obey(
        &mut self,
        ui: &Ui,
        cx: &mut PanelContext<'_>,
        group: &OpenGroup<'_>,
        command: Command,
    ) {
        let selected = self.selected_steps(group);
        if matches!(command, Command::Cut | Command::Copy) && !selected.is_empty() {
            let Some(text) = steps::to_text(group.level.copies(group.steps, &selected)) else {
                return;
            };
            ui.data_mut(|data| data.insert_temp(clipboard(), text.clone()));
            ui.ctx().copy_text(text);
        }
        let edit = match (command, selected.first()) {
            (Command::Paste(text), _) => {
                let Some(steps) = steps::from_text(&text) else {
                    return cx.ask(Request::Complain("The clipboard has no steps.".into()));
                };
                StepEdit::Add {
                    steps,
                    at: self.playhead_for_edits(group.timeline.name),
                    entity: None,
                }
            }
            (Command::Copy, _) | (_, None) => return,
            (Command::Cut | Command::Remove, _) => StepEdit::Remove(selected),
            (Command::Group, _) => StepEdit::Group(selected),
            (Command::Ungroup, Some(&step)) => StepEdit::Ungroup(step),
        };
        cx.edit(group.change(edit));
    }
}

/// Something that is done to the selected steps.
enum Command {
    Cut,
    Copy,
    Paste(String),
    Group,
    Ungroup,
    Remove,
}

/// Where the copied steps are kept for the menu, since the system's clipboard comes only with a key.
fn clipboard() -> egui::Id {
    egui::Id::unique("copied steps")
}
