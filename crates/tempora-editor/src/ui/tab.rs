//! One open file, shown as a scene or as one of its clips.

use egui::{ComboBox, Panel, Ui};
use tempora::Name;

use super::clip::ClipEditor;
use super::context::{PanelContext, Request};
use super::purpose::Purpose;
use super::scene::SceneEditor;
use super::widgets::{self, theme, without_root};
use crate::model::{DiskState, Edit, EditError, OpenFile};

pub(super) struct Tab {
    file: OpenFile,
    view: TabView,
    /// The open file's revision that the view was last shown.
    shown: Option<u64>,
}

enum TabView {
    Clip(Box<ClipEditor>),
    Scene(Box<SceneEditor>),
}

impl TabView {
    /// The scene, unless the file has only clips.
    fn usual(file: &OpenFile) -> Self {
        let document = file.document();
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
    pub(super) fn new(file: OpenFile) -> Self {
        Self { view: TabView::usual(&file), file, shown: None }
    }

    pub(super) fn file(&self) -> &OpenFile {
        &self.file
    }

    /// The file, for all but edits, which go through [`apply`](Self::apply).
    pub(super) fn file_mut(&mut self) -> &mut OpenFile {
        &mut self.file
    }

    /// How to work in it, for the line of status.
    pub(super) fn hints(&self) -> &'static [&'static str] {
        match self.view {
            TabView::Clip(_) => &[
                "Drag images in from the left, and frames to reorder them",
                "Space plays",
                "Left and Right step",
                "The wheel zooms",
            ],
            TabView::Scene(_) => &[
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
            TabView::Clip(editor) => {
                Purpose::Frames { clip: editor.name().clone(), at: usize::MAX }
            }
            TabView::Scene(editor) => Purpose::NewEntity(editor.middle()),
        }
    }

    /// Makes an edit, and selects what it made.
    pub(super) fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        let entities = self.file.document().entities.len();
        let frames = self.frame_count();
        self.file.apply(edit.clone())?;
        let frames = (frames, self.frame_count());
        self.update_view();
        match (&mut self.view, edit) {
            (TabView::Clip(editor), Edit::Frames { edit, .. }) => editor.follow(&edit, frames),
            (TabView::Scene(editor), Edit::AddEntity { .. } | Edit::DuplicateEntity(_)) => {
                editor.select(Some(entities));
            }
            (TabView::Scene(editor), Edit::RemoveEntity(_)) => editor.select(None),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        self.choose_view(ui);
        self.update_view();
        self.warn_of_disk(ui, cx);
        let own_error = match &self.view {
            TabView::Clip(editor) => editor.error().filter(|_| self.frame_count() > 0),
            TabView::Scene(editor) => editor.error(),
        };
        if let Some(error) = self.file.loaded().err().or(own_error) {
            let text = without_root(cx.library.root(), error);
            widgets::banner(ui, "fault", theme::ERROR, &text, |_| {});
        }
        // An id of its own, so that a banner that comes or goes takes no field's focus.
        let scope = egui::UiBuilder::new().scope_id(egui::Id::unique(self.file.path()));
        ui.scope_builder(scope, |ui| match &mut self.view {
            TabView::Clip(editor) => editor.show(ui, cx, &self.file),
            TabView::Scene(editor) => editor.show(ui, cx, &self.file),
        });
    }

    fn frame_count(&self) -> usize {
        let clip = self.view.clip().and_then(|name| self.file.document().clips.get(name));
        clip.map_or(0, |clip| self.file.scope().frames_of(clip).len())
    }

    /// Gives the view the open file's latest version.
    fn update_view(&mut self) {
        if self.view.clip().is_some_and(|name| self.file.document().clips.get(name).is_none()) {
            self.view = TabView::usual(&self.file);
            self.shown = None;
        }
        let revision = Some(self.file.revision());
        if std::mem::replace(&mut self.shown, revision) != revision
            && let Ok(loaded) = self.file.loaded()
        {
            match &mut self.view {
                TabView::Clip(editor) => editor.load(loaded),
                TabView::Scene(editor) => editor.load(loaded),
            }
        }
    }

    /// A file with more in it than one clip, or than a scene, gets a list of its parts.
    fn choose_view(&mut self, ui: &mut Ui) {
        let document = self.file.document();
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
                let menu = ComboBox::from_id_salt("part").width(220.0).selected_text(text(chosen));
                menu.show_ui(ui, |ui| {
                    let clips = document.clips.iter().map(|(name, _)| Some(name));
                    for part in has_scene.then_some(None).into_iter().chain(clips) {
                        ui.selectable_value(&mut chosen, part, text(part));
                    }
                });
            });
        });
        if chosen != current.as_ref() {
            self.view = TabView::of(chosen);
            self.shown = None;
        }
    }

    fn warn_of_disk(&self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        let text = match self.file.disk() {
            DiskState::Unchanged => return,
            DiskState::Changed => "This file has been changed on disk, and here too.".into(),
            DiskState::Missing => "This file is no longer on disk.".into(),
            DiskState::Broken(error) => {
                let error = without_root(cx.library.root(), error);
                format!("This is the last good version. On disk, {error}")
            }
        };
        widgets::banner(ui, "disk", theme::LIVE, &text, |ui| {
            if *self.file.disk() == DiskState::Changed
                && ui.button("Load theirs").on_hover_text("Undo brings yours back.").clicked()
            {
                cx.ask(Request::Reload);
            }
            for (text, request) in
                [("Save mine", Request::Save), ("Save mine as…", Request::SaveAs)]
            {
                if ui.button(text).clicked() {
                    cx.ask(request);
                }
            }
        });
    }
}
