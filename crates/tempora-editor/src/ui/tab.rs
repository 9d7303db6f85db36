//! One open file, shown as a scene or as one of its clips.

use std::path::Path;

use egui::{ComboBox, Panel, Ui};
use tempora::Name;

use super::clip::ClipEditor;
use super::desk::{Desk, Request};
use super::picker::Purpose;
use super::scene::SceneEditor;
use super::widgets::{self, theme, within};
use crate::model::{DiskState, Draft, Edit, EditError, Hazard, OpenError, SaveError};

pub(super) struct Tab {
    draft: Draft,
    view: View,
    /// The draft's revision that the view was last shown.
    shown: Option<u64>,
}

enum View {
    Clip(Box<ClipEditor>),
    Scene(Box<SceneEditor>),
}

impl View {
    /// The scene, unless the file has only clips.
    fn usual(draft: &Draft) -> Self {
        let document = draft.document();
        let clip = document.clips.0.first().filter(|_| document.entities.is_empty());
        Self::of(clip.map(|(name, _)| name))
    }

    fn of(clip: Option<&Name>) -> Self {
        match clip {
            Some(name) => Self::Clip(Box::new(ClipEditor::new(name.clone()))),
            None => Self::Scene(Box::default()),
        }
    }

    fn clip(&self) -> Option<&Name> {
        match self {
            Self::Clip(editor) => Some(editor.name()),
            Self::Scene(_) => None,
        }
    }
}

impl Tab {
    pub(super) fn new(draft: Draft) -> Self {
        Self { view: View::usual(&draft), draft, shown: None }
    }

    pub(super) fn draft(&self) -> &Draft {
        &self.draft
    }

    /// How to work in it, for the line of status.
    pub(super) fn hints(&self) -> &'static [&'static str] {
        match self.view {
            View::Clip(_) => &[
                "Drag images in from the left, and frames to reorder them",
                "Space plays",
                "Left and Right step",
                "The wheel zooms",
            ],
            View::Scene(_) => &[
                "Drag clips and images in from the left, and entities to move them",
                "Space plays",
                "Drag the background to pan",
                "The wheel zooms",
            ],
        }
    }

    /// What an asset is added as.
    pub(super) fn usual_purpose(&self) -> Purpose {
        match &self.view {
            View::Clip(editor) => Purpose::Frames { clip: editor.name().clone(), at: usize::MAX },
            View::Scene(editor) => Purpose::NewEntity(editor.middle()),
        }
    }

    /// Makes an edit, and selects what it made.
    pub(super) fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        let entities = self.draft.document().entities.len();
        let frames = self.frame_count();
        self.draft.apply(edit.clone())?;
        let frames = (frames, self.frame_count());
        self.catch_up();
        match (&mut self.view, edit) {
            (View::Clip(editor), Edit::Frames { edit, .. }) => editor.follow(&edit, frames),
            (View::Scene(editor), Edit::AddEntity { .. } | Edit::DuplicateEntity(_)) => {
                editor.select(Some(entities));
            }
            (View::Scene(editor), Edit::RemoveEntity(_)) => editor.select(None),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) {
        self.draft.undo();
    }

    pub(super) fn redo(&mut self) {
        self.draft.redo();
    }

    pub(super) fn end_gesture(&mut self) {
        self.draft.end_gesture();
    }

    pub(super) fn poll(&mut self) {
        self.draft.poll();
    }

    pub(super) fn reload(&mut self) -> Result<(), OpenError> {
        self.draft.reload()
    }

    pub(super) fn save_as(&mut self, path: &Path, accepted: &[Hazard]) -> Result<(), SaveError> {
        self.draft.save_as(path, accepted)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        self.choose_view(ui);
        self.catch_up();
        self.warn_of_disk(ui, desk);
        let own_error = match &self.view {
            View::Clip(editor) => editor.error().filter(|_| self.frame_count() > 0),
            View::Scene(editor) => editor.error(),
        };
        if let Some(error) = self.draft.loaded().err().or(own_error) {
            widgets::banner(ui, "fault", theme::ERROR, &within(desk.library.root(), error), |_| {});
        }
        // An id of its own, so that a banner that comes or goes takes no field's focus.
        let scope = egui::UiBuilder::new().scope_id(egui::Id::unique(self.draft.path()));
        ui.scope_builder(scope, |ui| match &mut self.view {
            View::Clip(editor) => editor.show(ui, desk, &self.draft),
            View::Scene(editor) => editor.show(ui, desk, &self.draft),
        });
    }

    fn frame_count(&self) -> usize {
        let clip = self.view.clip().and_then(|name| self.draft.document().clips.get(name));
        clip.map_or(0, |clip| self.draft.art().frames_of(clip).len())
    }

    /// Gives the view the draft's latest version.
    fn catch_up(&mut self) {
        if self.view.clip().is_some_and(|name| self.draft.document().clips.get(name).is_none()) {
            self.view = View::usual(&self.draft);
            self.shown = None;
        }
        let revision = Some(self.draft.revision());
        if std::mem::replace(&mut self.shown, revision) != revision
            && let Ok(loaded) = self.draft.loaded()
        {
            match &mut self.view {
                View::Clip(editor) => editor.take(loaded),
                View::Scene(editor) => editor.take(loaded),
            }
        }
    }

    /// A file with more in it than one clip, or than a scene, gets a list of its parts.
    fn choose_view(&mut self, ui: &mut Ui) {
        let document = self.draft.document();
        let has_scene = !document.entities.is_empty()
            || !document.machines.0.is_empty()
            || self.view.clip().is_none();
        if document.clips.0.len() + usize::from(has_scene) < 2 {
            return;
        }
        let text = |clip: Option<&Name>| {
            clip.map_or("The scene".into(), |name| format!("The clip {name}"))
        };
        let current = self.view.clip().cloned();
        let mut chosen = current.as_ref();
        Panel::top("parts").frame(theme::panel()).show(ui, |ui| {
            widgets::form::row(ui, "Editing", |ui| {
                ComboBox::from_id_salt("part").width(220.0).selected_text(text(chosen)).show_ui(
                    ui,
                    |ui| {
                        let clips = document.clips.iter().map(|(name, _)| Some(name));
                        for part in has_scene.then_some(None).into_iter().chain(clips) {
                            ui.selectable_value(&mut chosen, part, text(part));
                        }
                    },
                );
            });
        });
        if chosen != current.as_ref() {
            self.view = View::of(chosen);
            self.shown = None;
        }
    }

    fn warn_of_disk(&self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let text = match self.draft.disk() {
            DiskState::Unchanged => return,
            DiskState::Changed => "This file has been changed on disk, and here too.".into(),
            DiskState::Missing => "This file is no longer on disk.".into(),
            DiskState::Broken(error) => {
                format!(
                    "This is the last good version. On disk, {}",
                    within(desk.library.root(), error)
                )
            }
        };
        widgets::banner(ui, "disk", theme::LIVE, &text, |ui| {
            if *self.draft.disk() == DiskState::Changed
                && ui.button("Load theirs").on_hover_text("Undo brings yours back.").clicked()
            {
                desk.ask(Request::Reload);
            }
            for (text, request) in
                [("Save mine", Request::Save), ("Save mine as…", Request::SaveAs)]
            {
                if ui.button(text).clicked() {
                    desk.ask(request);
                }
            }
        });
    }
}
