//! The panel under the preview, and the choice of the timeline or machine that is in it.

use std::path::Path;

use egui::{Button, Panel, ScrollArea, Ui};
use tempora::Name;
use tempora::assets::document::{Document, MachineDoc, Named, TimelineDoc};

use super::{Focus, SceneEditor, machine};
use crate::model::{Definition, Edit, OpenFile};
use crate::ui::context::{PanelContext, Request};
use crate::ui::widgets::{self, file_name, theme};

/// A machine or a timeline, by its place among all that the scene has, which outlasts a renaming.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Machine(usize),
    Timeline(usize),
}

/// One of those, as its file has it.
pub(super) struct Defined<'a, T> {
    pub(super) name: &'a Name,
    pub(super) doc: &'a T,
    /// The included file that it is in, where alone it can be changed.
    pub(super) elsewhere: Option<&'a Path>,
}

impl<'a, T> Defined<'a, T> {
    fn nth(file: &'a OpenFile, section: fn(&Document) -> &Named<T>, index: usize) -> Option<Self> {
        let name = file.scope().names(section).nth(index)?;
        let (path, loaded) = file.scope().find(section, name)?;
        let own = section(file.document()).get(name);
        Some(Self { name, doc: own.unwrap_or(loaded), elsewhere: own.is_none().then_some(path) })
    }
}

impl Subject {
    pub(super) fn all(file: &OpenFile) -> impl Iterator<Item = Self> {
        let machines = (0..file.scope().names(|it| &it.machines).count()).map(Self::Machine);
        machines.chain((0..file.scope().names(|it| &it.timelines).count()).map(Self::Timeline))
    }

    pub(super) fn definition(self, file: &OpenFile) -> Option<Definition> {
        let scope = file.scope();
        match self {
            Self::Machine(index) => {
                scope.names(|it| &it.machines).nth(index).cloned().map(Definition::Machine)
            }
            Self::Timeline(index) => {
                scope.names(|it| &it.timelines).nth(index).cloned().map(Definition::Timeline)
            }
        }
    }
}

impl SceneEditor {
    pub(super) fn machine<'a>(&self, file: &'a OpenFile) -> Option<Defined<'a, MachineDoc>> {
        let Some(Subject::Machine(index)) = self.subject else { return None };
        Defined::nth(file, |it| &it.machines, index)
    }

    pub(super) fn timeline<'a>(&self, file: &'a OpenFile) -> Option<Defined<'a, TimelineDoc>> {
        let Some(Subject::Timeline(index)) = self.subject else { return None };
        Defined::nth(file, |it| &it.timelines, index)
    }

    /// Puts something in the lower panel and in the inspector.
    pub(super) fn turn_to(&mut self, subject: Option<Subject>) {
        self.set_subject(subject);
        self.focus = if subject.is_some() { Focus::Subject } else { Focus::Entities };
    }

    fn set_subject(&mut self, subject: Option<Subject>) {
        if std::mem::replace(&mut self.subject, subject) != subject {
            self.timeline.start_afresh();
            self.graph = Default::default();
        }
    }

    /// With nothing in the lower panel, puts there what the scene runs or plays.
    pub(super) fn choose_subject(&mut self, file: &OpenFile) {
        if self.subject.is_some_and(|it| it.definition(file).is_some()) {
            return;
        }
        let document = file.document();
        let rank = |subject: &Subject| match subject.definition(file)? {
            Definition::Machine(name)
                if document.entities.iter().any(|it| machine::runs(it, &name)) =>
            {
                Some(0)
            }
            // A machine that nothing runs would put a stand-in among the scene's own entities.
            Definition::Machine(_) => document.entities.is_empty().then_some(3),
            other => Some(2 - u8::from(document.play.iter().any(|it| it.timeline == other.name()))),
        };
        self.set_subject(Subject::all(file).filter(|it| rank(it).is_some()).min_by_key(rank));
        if !matches!(self.focus, Focus::Emitter(_)) {
            self.focus = Focus::Entities;
        }
    }

    pub(super) fn lower_panel(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let panel = match self.subject {
            Some(_) => Panel::bottom("playing")
                .resizable(true)
                .default_size(300.0)
                .size_range(150.0..=600.0),
            None => Panel::bottom("nothing playing").resizable(false),
        };
        panel.frame(theme::panel()).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::from_right(ui, |ui| {
                    self.new_buttons(ui, cx, file.document());
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ScrollArea::horizontal()
                            .id_salt("subjects")
                            .show(ui, |ui| ui.horizontal(|ui| self.subjects(ui, file)));
                    });
                });
            });
            if let Some(timeline) = self.timeline(file) {
                self.timeline_panel(ui, cx, file, &timeline);
                ui.take_available_space();
            } else if let Some(machine) = self.machine(file) {
                self.machine_panel(ui, cx, file, &machine);
                ui.take_available_space();
            }
        });
    }

    fn new_buttons(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, document: &Document) {
        let plays_a_clip = |&index: &usize| {
            document.entities[index].animator.as_ref().is_some_and(|it| it.clip.is_some())
        };
        let entity = self.chosen().filter(plays_a_clip);
        let button = ui.add_enabled(entity.is_some(), Button::new("New machine"));
        if button
            .on_disabled_hover_text(
                "Select an entity that plays a clip. That becomes the first state.",
            )
            .clicked()
        {
            entity.into_iter().for_each(|entity| cx.edit(Edit::AddMachine(entity)));
        }
        if ui.button("New timeline").clicked() {
            cx.edit(Edit::AddTimeline);
        }
    }

    fn subjects(&mut self, ui: &mut Ui, file: &OpenFile) {
        let mut last = None;
        for subject in Subject::all(file) {
            let kind = if matches!(subject, Subject::Machine(_)) { "Machine" } else { "Timeline" };
            let is_first = last.is_none();
            if last.replace(kind) != Some(kind) {
                ui.add_space(if is_first { 0.0 } else { 12.0 });
                widgets::title(ui, &format!("{kind}s"));
            }
            let Some(definition) = subject.definition(file) else { continue };
            let tab = ui.selectable_label(self.subject == Some(subject), definition.name());
            if tab.accessible_name(format!("{kind} {}", definition.name())).clicked() {
                self.turn_to(Some(subject));
            }
        }
        if last.is_none() {
            widgets::title(ui, "Timelines and machines");
        }
    }
}

/// The button that opens the included file that defines something.
pub(super) fn edit_elsewhere(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    path: &Path,
    definition: Definition,
) {
    let button = ui.button(format!("Edit it in {}", file_name(path)));
    if button.on_hover_text("This scene follows once that is saved.").clicked() {
        cx.ask(Request::Reveal(path.into(), definition));
    }
}
