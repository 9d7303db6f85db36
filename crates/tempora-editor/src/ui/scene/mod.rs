//! The scene editor: a `preview`, a list of `entities`, an `inspector`, and a lower panel with a
//! `timeline` or a `machine`.
//!
//! The inspector is about whatever was chosen last, in any of those. Its forms change a copy of
//! part of the document, and any difference becomes one edit.

mod entities;
mod handles;
mod inspector;
mod lower;
mod machine;
mod path_handles;
mod preview;
mod timeline;

use std::collections::BTreeSet;

use egui::{CentralPanel, Frame, Key, Modifiers, Panel, ScrollArea, Ui};
use glam::Vec2;
use tempora::assets::document::{AnimatorDoc, Document, EntityDoc};
use tempora::assets::{LoadError, LoadedScene};
use tempora::{Name, Rect, Time};

use self::handles::EntityDrag;
use self::lower::Subject;
use self::machine::GraphView;
use self::timeline::TimelineView;
use super::context::{PanelContext, frame_time};
use super::widgets::{self, Icon, PanZoom, theme};
use crate::model::{Definition, Edit, MachineEdit, Node, OpenFile, PlayingScene, default_with};

#[derive(Default)]
pub(super) struct SceneEditor {
    scene: PlayingScene,
    is_paused: bool,
    /// The entities, in the order that they were chosen.
    selected: Vec<usize>,
    focus: Focus,
    /// Whether the list is to scroll to the selection.
    scrolls_to_selection: bool,
    pan_zoom: PanZoom,
    /// What the cameras saw when the view was last fitted to them.
    fitted: Option<Rect>,
    mode: PreviewMode,
    drag: Option<EntityDrag>,
    /// Where the band that selects began.
    band: Option<egui::Pos2>,
    /// What is in the lower panel.
    subject: Option<Subject>,
    timeline: TimelineView,
    graph: GraphView,
    /// An entity that is only in the preview, to show an emitter or a machine that no other has.
    stand_in: Option<EntityDoc>,
}

/// What the inspector is about, and what Delete removes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Focus {
    /// The selected entities, or with none the scene.
    #[default]
    Entities,
    Emitter(Name),
    /// The timeline or the machine in the lower panel.
    Subject,
    /// Steps of the group that the lower panel has open.
    Steps(BTreeSet<usize>),
    State(usize),
    Transition(Node, usize),
}

/// Whether the preview shows the editing view, the scene's cameras, or those inset in that.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum PreviewMode {
    Editing,
    #[default]
    Both,
    Camera,
}

impl SceneEditor {
    pub(super) fn error(&self) -> Option<&LoadError> {
        self.scene.error()
    }

    pub(super) fn load(&mut self, loaded: &LoadedScene) {
        let with_stand_in = self.stand_in.clone().and_then(|stand_in| {
            let mut document = loaded.root().document().clone();
            document.entities.push(stand_in);
            loaded.edited(&document)
        });
        self.scene.show(with_stand_in.as_ref().unwrap_or(loaded));
        self.return_to_cursor();
    }

    /// Goes on showing the last version that loaded.
    pub(super) fn fall_behind(&mut self, latest: &Document) {
        self.scene.fall_behind(latest);
    }

    /// How to work on what has the focus.
    pub(super) fn hints(&self) -> &'static [&'static str] {
        match (&self.focus, self.subject) {
            (Focus::Entities | Focus::Emitter(_), _) | (_, None) => &[
                "Drag clips and images in from the left, and entities to move them",
                "Shift-click or Shift-drag selects several",
                "Space plays",
                "Drag the background to pan",
            ],
            (_, Some(Subject::Timeline(_))) => &[
                "Drag steps, their ends and their keyframes",
                "Double-click opens a group",
                "With Key on, moving an entity sets a keyframe",
                "Ctrl and the wheel zooms",
            ],
            (_, Some(Subject::Machine(_))) => &[
                "Drag from the dot of one state to another for a transition",
                "Double-click enters a state",
                "Drag clips in from the left",
            ],
        }
    }

    /// Shows one of the things that the file defines.
    pub(super) fn reveal(&mut self, definition: &Definition, file: &OpenFile) {
        match definition {
            Definition::Emitter(name) => self.focus = Focus::Emitter(name.clone()),
            other => self
                .turn_to(Subject::all(file).find(|it| it.definition(file).as_ref() == Some(other))),
        }
    }

    /// Selects what an edit made. `entities` is how many there were before it.
    pub(super) fn follow(&mut self, edit: &Edit, file: &OpenFile, entities: usize) {
        let document = file.document();
        if document.entities.len() != entities {
            let added: Vec<_> = (entities..document.entities.len()).collect();
            self.select(crate::model::roots(document, &added));
        }
        match edit {
            Edit::AddTimeline => self
                .turn_to(Subject::all(file).filter(|it| matches!(it, Subject::Timeline(_))).last()),
            Edit::AddMachine(_) => self
                .turn_to(Subject::all(file).filter(|it| matches!(it, Subject::Machine(_))).last()),
            Edit::RemoveDefinition(Definition::Timeline(_) | Definition::Machine(_)) => {
                self.turn_to(None);
            }
            Edit::Steps { edit, .. } => self.follow_steps(edit, file),
            Edit::Machine { machine, edit } => {
                let Some(doc) = document.machines.get(machine) else { return };
                self.focus = match *edit {
                    MachineEdit::AddState { .. } | MachineEdit::ImportState { .. } => {
                        self.graph.fit_again();
                        Focus::State(doc.states.0.len() - 1)
                    }
                    MachineEdit::AddTransition { from, .. } => {
                        Focus::Transition(from, from.transitions(doc).len() - 1)
                    }
                    MachineEdit::RaiseTransition { from, index } => {
                        Focus::Transition(from, index.saturating_sub(1))
                    }
                    MachineEdit::RemoveState(_) | MachineEdit::RemoveTransition { .. } => {
                        Focus::Subject
                    }
                    _ => return,
                };
            }
            _ => {}
        }
    }

    /// Where a new entity goes.
    pub(super) fn middle(&self) -> Vec2 {
        self.pan_zoom.center().round()
    }

    /// Returns the area of the preview.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        file: &OpenFile,
    ) -> egui::Rect {
        self.selected.retain(|&index| index < file.document().entities.len());
        self.choose_subject(file);
        self.cast_stand_in(file);
        // The scene stops during a drag, or an entity that moves could not be placed.
        if !self.is_paused && self.drag.is_none() {
            self.timeline.cursor = None;
            self.scene.step(frame_time(ui));
        }

        let side = Panel::right("scene inspector").frame(Frame::new().fill(theme::PANEL));
        side.resizable(false).exact_size(320.0).show(ui, |ui| {
            let list = Panel::top("entities").frame(theme::panel()).resizable(true);
            list.default_size(230.0)
                .size_range(100.0..=600.0)
                .show(ui, |ui| self.entities(ui, cx, file));
            CentralPanel::default().frame(theme::panel()).show(ui, |ui| {
                let about = egui::Id::unique((&self.focus, &self.selected, self.subject));
                ScrollArea::vertical().id_salt(about).auto_shrink(false).show(ui, |ui| {
                    ui.push_id(about, |ui| self.inspector(ui, cx, file));
                });
            });
        });
        self.lower_panel(ui, cx, file);
        Panel::top("scene transport")
            .frame(theme::panel())
            .show(ui, |ui| ui.horizontal(|ui| self.transport(ui, cx)));
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.preview(ui, cx, file))
            .response
            .rect
    }

    fn select(&mut self, entities: Vec<usize>) {
        self.selected = entities;
        self.focus = Focus::Entities;
        self.scrolls_to_selection = true;
    }

    /// Adds an entity to the selection, or drops it from it.
    fn toggle(&mut self, entity: usize) {
        match self.selected.iter().position(|&it| it == entity) {
            Some(known) => _ = self.selected.remove(known),
            None => self.selected.push(entity),
        }
        self.focus = Focus::Entities;
    }

    /// The entity that was chosen last.
    fn chosen(&self) -> Option<usize> {
        self.selected.last().copied()
    }

    /// The index of an entity that `has` something: a selected one, another, or else the stand-in.
    fn owner(&self, document: &Document, has: impl Fn(&EntityDoc) -> bool) -> Option<usize> {
        let entity = |index: usize| document.entities.get(index).or(self.stand_in.as_ref());
        let mut all = self.selected.iter().rev().copied().chain(0..=document.entities.len());
        all.find(|&index| entity(index).is_some_and(&has))
    }

    fn cast_stand_in(&mut self, file: &OpenFile) {
        let entities = &file.document().entities;
        let emitter = match &self.focus {
            Focus::Emitter(name) if file.document().emitters.get(name).is_some() => Some(name),
            _ => None,
        };
        let emitter = emitter.filter(|name| !entities.iter().any(|it| it.emitters.contains(name)));
        let machine = self.machine(file).map(|it| it.name);
        let machine = machine.filter(|name| !entities.iter().any(|it| machine::runs(it, name)));
        let wanted = emitter.or(machine).map(|_| {
            let place = self.stand_in.as_ref().map(|it| it.position.clone());
            let middle =
                self.fitted.map_or(file.document().view.size.as_vec2() / 2.0, |it| it.center());
            default_with(|it: &mut EntityDoc| {
                it.position = place.unwrap_or(middle.into());
                it.emitters.extend(emitter.cloned());
                it.animator = machine.map(|name| {
                    default_with(|it: &mut AnimatorDoc| it.machine = Some(name.clone()))
                });
            })
        });
        if widgets::differs(&wanted, &self.stand_in) {
            self.stand_in = wanted;
            file.loaded().into_iter().for_each(|loaded| self.load(loaded));
        }
    }

    fn transport(&mut self, ui: &mut Ui, cx: &PanelContext<'_>) {
        if Icon::Restart.button(ui, "Restart").clicked()
            || cx.pressed(ui, Modifiers::NONE, Key::Home)
        {
            self.timeline.cursor = None;
            self.scene.restart();
        }
        self.is_paused ^=
            Icon::transport(ui, !self.is_paused) || cx.pressed(ui, Modifiers::NONE, Key::Space);
        if Icon::Next.button(ui, "Step by 1/60 s").clicked() {
            self.is_paused = true;
            self.timeline.cursor = None;
            self.scene.step(Time::frames(1, 60));
        }
        let time = egui::RichText::new(format!("{:.2} s", self.scene.time().as_secs())).weak();
        ui.add_sized([58.0, 22.0], egui::Label::new(time));
        ui.spacing_mut().item_spacing.x = 3.0;
        for (mode, text) in [
            (PreviewMode::Editing, "Edit"),
            (PreviewMode::Both, "Both"),
            (PreviewMode::Camera, "Camera"),
        ] {
            ui.selectable_value(&mut self.mode, mode, text);
        }
        if self.mode != PreviewMode::Camera
            && ui.available_width() > 150.0
            && widgets::from_right(ui, |ui| self.pan_zoom.buttons(ui))
        {
            self.fitted = None;
        }
    }
}
