//! The scene editor: a `preview`, a list of `entities`, an `inspector`, and what is playing.
//!
//! The inspector, with `effects` and `settings`, changes a copy of part of the document, and any
//! difference becomes one edit. The lower panel, a `machine` or a `timeline`, drives only the preview.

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

use self::preview::EntityDrag;
use super::context::{PanelContext, frame_time};
use super::widgets::{self, Icon, PanZoom, theme};
use crate::model::{OpenFile, PlayingScene};

#[derive(Default)]
pub(super) struct SceneEditor {
    scene: PlayingScene,
    is_paused: bool,
    selected: Option<usize>,
    /// Whether the list is to scroll to the selection.
    scrolls_to_selection: bool,
    pan_zoom: PanZoom,
    /// What the cameras saw when the view was last fitted to them.
    subject: Option<Rect>,
    mode: PreviewMode,
    drag: Option<EntityDrag>,
    /// The timeline in the lower panel. With none, a machine is there if one is running.
    timeline: Option<Name>,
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
        self.scene.show(loaded);
    }

    pub(super) fn select(&mut self, entity: Option<usize>) {
        self.selected = entity;
        self.scrolls_to_selection = true;
    }

    /// Where a new entity goes.
    pub(super) fn middle(&self) -> Vec2 {
        self.pan_zoom.center().round()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        self.selected.take_if(|&mut index| index >= file.document().entities.len());
        // The scene stops during a drag, or an entity that moves could not be placed.
        if !self.is_paused && self.drag.is_none() {
            self.scene.step(frame_time(ui));
        }

        let side = Panel::right("scene inspector").frame(Frame::new().fill(theme::PANEL));
        side.resizable(false).exact_size(320.0).show(ui, |ui| {
            let list = Panel::top("entities").frame(theme::panel()).resizable(true);
            list.default_size(230.0)
                .size_range(100.0..=600.0)
                .show(ui, |ui| self.entities(ui, cx, file.document()));
            CentralPanel::default().frame(theme::panel()).show(ui, |ui| {
                ScrollArea::vertical().id_salt(self.selected).auto_shrink(false).show(ui, |ui| {
                    ui.push_id(self.selected, |ui| inspector::show(ui, cx, file, self.selected));
                });
            });
        });
        self.lower_panel(ui, cx, file);
        Panel::top("scene transport")
            .frame(theme::panel())
            .show(ui, |ui| ui.horizontal(|ui| self.transport(ui, cx)));
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(ui, |ui| self.preview(ui, cx, file.document()));
    }

    fn transport(&mut self, ui: &mut Ui, cx: &PanelContext<'_>) {
        if Icon::Restart.button(ui, "Restart").clicked()
            || cx.pressed(ui, Modifiers::NONE, Key::Home)
        {
            self.scene.restart();
        }
        self.is_paused ^=
            Icon::transport(ui, !self.is_paused) || cx.pressed(ui, Modifiers::NONE, Key::Space);
        if Icon::Next.button(ui, "Step by 1/60 s").clicked() {
            self.is_paused = true;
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
            self.subject = None;
        }
    }

    /// The machine of the selected entity or else of the first that has one, or a timeline.
    fn lower_panel(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, file: &OpenFile) {
        let mut entities = self.selected.into_iter().chain(0..file.document().entities.len());
        let machine = entities.find_map(|entity| Some((entity, self.scene.machine(entity)?)));
        let timelines: Vec<_> = file.scope().names(|document| &document.timelines).collect();
        self.timeline.take_if(|name| !timelines.contains(&&*name));
        if machine.is_none() && self.timeline.is_none() {
            let played = file.document().play.iter().map(|playback| &playback.timeline);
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
                        let owner = entities::label(&file.document().entities[*entity]);
                        let text = format!("{} on {owner}", machine.name);
                        ui.selectable_value(&mut self.timeline, None, text);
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
                (Some(name), _) => self.timeline_panel(ui, cx, &name),
                (None, Some((entity, machine))) => {
                    machine::show(ui, cx, &mut self.scene, *entity, machine);
                }
                (None, None) => {}
            }
            ui.take_available_space();
        });
    }
}
