//! The scene view: a preview, a list of entities, an inspector, and what is playing.

mod effects;
mod entities;
mod inspector;
mod machine;
mod preview;
mod settings;
mod timeline;

use egui::{CentralPanel, Frame, Key, Modifiers, Panel, ScrollArea, Ui};
use glam::Vec2;
use tempora::assets::{LoadError, LoadedScene};
use tempora::{Name, Rect, Time};

use self::preview::Grip;
use super::desk::{Desk, frame_time};
use super::widgets::{self, Icon, Viewport, theme};
use crate::model::{Draft, Stage};

#[derive(Default)]
pub(super) struct SceneEditor {
    stage: Stage,
    is_paused: bool,
    selected: Option<usize>,
    /// Whether the list is to scroll to the selection.
    reveals: bool,
    viewport: Viewport,
    /// What the cameras saw when the view was last fitted to them.
    subject: Option<Rect>,
    sight: Sight,
    grip: Option<Grip>,
    /// The timeline in the lower panel. With none, a machine is there if one is running.
    timeline: Option<Name>,
}

/// What the preview looks through.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sight {
    Editing,
    #[default]
    Both,
    Camera,
}

impl SceneEditor {
    pub(super) fn error(&self) -> Option<&LoadError> {
        self.stage.error()
    }

    pub(super) fn take(&mut self, loaded: &LoadedScene) {
        self.stage.show(loaded);
    }

    pub(super) fn select(&mut self, entity: Option<usize>) {
        self.selected = entity;
        self.reveals = true;
    }

    /// Where a new entity goes.
    pub(super) fn middle(&self) -> Vec2 {
        self.viewport.center().round()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, draft: &Draft) {
        self.selected.take_if(|&mut index| index >= draft.document().entities.len());
        // It stands still in the hand, or an entity that moves could not be placed.
        if !self.is_paused && self.grip.is_none() {
            self.stage.step(frame_time(ui));
        }

        let side = Panel::right("scene inspector").frame(Frame::new().fill(theme::PANEL));
        side.resizable(false).exact_size(320.0).show(ui, |ui| {
            let list = Panel::top("entities").frame(theme::panel()).resizable(true);
            list.default_size(230.0)
                .size_range(100.0..=600.0)
                .show(ui, |ui| self.entities(ui, desk, draft.document()));
            CentralPanel::default().frame(theme::panel()).show(ui, |ui| {
                ScrollArea::vertical().id_salt(self.selected).auto_shrink(false).show(ui, |ui| {
                    ui.push_id(self.selected, |ui| inspector::show(ui, desk, draft, self.selected));
                });
            });
        });
        self.lower_panel(ui, desk, draft);
        Panel::top("scene transport")
            .frame(theme::panel())
            .show(ui, |ui| ui.horizontal(|ui| self.transport(ui, desk)));
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.preview(ui, desk, draft.document()));
    }

    fn transport(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        if Icon::Restart.button(ui, "Restart").clicked()
            || desk.pressed(ui, Modifiers::NONE, Key::Home)
        {
            self.stage.restart();
        }
        self.is_paused ^=
            Icon::transport(ui, !self.is_paused) || desk.pressed(ui, Modifiers::NONE, Key::Space);
        if Icon::Next.button(ui, "Step by 1/60 s").clicked() {
            self.is_paused = true;
            self.stage.step(Time::frames(1, 60));
        }
        let time = egui::RichText::new(format!("{:.2} s", self.stage.time().as_secs())).weak();
        ui.add_sized([58.0, 22.0], egui::Label::new(time));
        ui.spacing_mut().item_spacing.x = 3.0;
        for (sight, text) in
            [(Sight::Editing, "Edit"), (Sight::Both, "Both"), (Sight::Camera, "Camera")]
        {
            ui.selectable_value(&mut self.sight, sight, text);
        }
        if self.sight != Sight::Camera
            && ui.available_width() > 150.0
            && widgets::from_right(ui, |ui| self.viewport.buttons(ui))
        {
            self.subject = None;
        }
    }

    /// The machine of the selected entity or else of the first that has one, or a timeline.
    fn lower_panel(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, draft: &Draft) {
        let mut entities = self.selected.into_iter().chain(0..draft.document().entities.len());
        let machine = entities.find_map(|entity| Some((entity, self.stage.machine(entity)?)));
        let timelines: Vec<_> = draft.art().names(|document| &document.timelines).collect();
        self.timeline.take_if(|name| !timelines.contains(&&*name));
        if machine.is_none() && self.timeline.is_none() {
            let played = draft.document().play.iter().map(|playback| &playback.timeline);
            let Some(first) =
                played.filter(|it| timelines.contains(it)).chain(timelines.iter().copied()).next()
            else {
                return;
            };
            self.timeline = Some(first.clone());
        }

        let panel = Panel::bottom("playing").frame(theme::panel()).resizable(true);
        panel.default_size(250.0).size_range(110.0..=520.0).show(ui, |ui| {
            ScrollArea::horizontal().id_salt("subjects").show(ui, |ui| {
                ui.horizontal(|ui| {
                    if let Some((entity, machine)) = &machine {
                        widgets::title(ui, "Machine");
                        let owner = entities::label(&draft.document().entities[*entity]);
                        ui.selectable_value(
                            &mut self.timeline,
                            None,
                            format!("{} on {owner}", machine.name),
                        );
                        ui.add_space(12.0);
                    }
                    if !timelines.is_empty() {
                        widgets::title(ui, "Timelines");
                    }
                    for &name in &timelines {
                        ui.selectable_value(&mut self.timeline, Some(name.clone()), name.as_str());
                    }
                });
            });
            match (self.timeline.clone(), &machine) {
                (Some(name), _) => self.tracks(ui, desk, &name),
                (None, Some((entity, machine))) => {
                    machine::show(ui, desk, &mut self.stage, *entity, machine);
                }
                (None, None) => {}
            }
            ui.take_available_space();
        });
    }
}
