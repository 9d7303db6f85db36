//! One open file, shown as a scene or as one of its clips or sheets.

use std::io;

use egui::{ComboBox, Panel, Rect, Ui};
use tempora::Name;

use super::clip::ClipEditor;
use super::context::{PanelContext, Request};
use super::purpose::Purpose;
use super::scene::SceneEditor;
use super::sheet::SheetEditor;
use super::widgets::{self, file_name, theme, without_root};
use crate::model::{Backup, Definition, DiskState, Edit, EditError, OpenFile, is_only_a_sheet};

pub(super) struct Tab {
    file: OpenFile,
    backup: Backup,
    view: TabView,
    /// The open file's revision that the view was last shown.
    shown: Option<u64>,
}

enum TabView {
    Clip(Box<ClipEditor>),
    Scene(Box<SceneEditor>),
    Sheet(Box<SheetEditor>),
}

/// What a view is of.
#[derive(Clone, PartialEq)]
enum Part {
    Scene,
    Clip(Name),
    Sheet(Name),
}

impl Part {
    /// The scene, unless the file has only clips or a sheet.
    fn usual(file: &OpenFile) -> Self {
        let document = file.document();
        match (document.clips.0.first(), document.sheets.0.first()) {
            (Some((clip, _)), _) if document.entities.is_empty() => Self::Clip(clip.clone()),
            (_, Some((sheet, _))) if is_only_a_sheet(document) && file.loaded().is_ok() => {
                Self::Sheet(sheet.clone())
            }
            _ => Self::Scene,
        }
    }

    fn is_in(&self, file: &OpenFile) -> bool {
        match self {
            Self::Scene => true,
            Self::Clip(name) => file.document().clips.get(name).is_some(),
            Self::Sheet(name) => file.document().sheets.get(name).is_some(),
        }
    }

    fn title(&self) -> String {
        match self {
            Self::Scene => "The scene".into(),
            Self::Clip(name) => format!("The clip {name}"),
            Self::Sheet(name) => format!("The sheet {name}"),
        }
    }

    fn into_view(self) -> TabView {
        match self {
            Self::Scene => TabView::Scene(Box::default()),
            Self::Clip(name) => TabView::Clip(Box::new(ClipEditor::new(name))),
            Self::Sheet(name) => TabView::Sheet(Box::new(SheetEditor::new(name))),
        }
    }
}

impl Tab {
    pub(super) fn new(file: OpenFile, backup: Backup) -> Self {
        Self { view: Part::usual(&file).into_view(), file, backup, shown: None }
    }

    pub(super) fn file(&self) -> &OpenFile {
        &self.file
    }

    /// The file, for all but edits, which go through [`apply`](Self::apply).
    pub(super) fn file_mut(&mut self) -> &mut OpenFile {
        &mut self.file
    }

    pub(super) fn title(&self) -> String {
        file_name(self.file.source().unwrap_or(self.file.path()))
    }

    /// Follows the disk, and backs up what is not saved.
    pub(super) fn poll(&mut self) -> io::Result<()> {
        self.file.poll();
        self.backup.follow(&self.file)
    }

    /// Gives up whatever is not saved.
    pub(super) fn close(mut self) {
        self.backup.discard();
    }

    /// How to work in it, for the line of status.
    pub(super) fn hints(&self) -> &'static [&'static str] {
        match &self.view {
            TabView::Clip(_) => &[
                "Drag images in from the left, frames to reorder them, and the ends of their bars to retime them",
                "Space plays",
                "Left and Right step",
            ],
            TabView::Scene(editor) => editor.hints(),
            TabView::Sheet(_) => &[
                "Drag the pivot, a slice or its corners",
                "Shift-click selects frames",
                "Left and Right step",
                "The wheel zooms",
            ],
        }
    }

    /// The clip on show, if it is not a scene or a sheet.
    pub(super) fn clip(&self) -> Option<&Name> {
        if let TabView::Clip(editor) = &self.view { Some(editor.name()) } else { None }
    }

    /// What an asset is added as.
    pub(super) fn usual_purpose(&self) -> Option<Purpose> {
        match &self.view {
            TabView::Clip(editor) => {
                Some(Purpose::Frames { clip: editor.name().clone(), at: usize::MAX })
            }
            TabView::Scene(editor) => Some(Purpose::NewEntity(editor.middle())),
            TabView::Sheet(_) => None,
        }
    }

    /// Shows one of the things that the file defines.
    pub(super) fn reveal(&mut self, definition: &Definition) {
        self.turn_to(match definition {
            Definition::Sheet(name) => Part::Sheet(name.clone()),
            _ => Part::Scene,
        });
        if let TabView::Scene(editor) = &mut self.view {
            editor.reveal(definition, &self.file);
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
            (TabView::Sheet(editor), Edit::Sheet { edit, .. }) => editor.follow(&edit, &self.file),
            (TabView::Scene(editor), edit) => editor.follow(&edit, &self.file, entities),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        self.choose_view(ui);
        self.update_view();
        // An id of its own, so that a bar that comes or goes takes no field's focus.
        let scope = egui::UiBuilder::new().scope_id(egui::Id::unique(self.file.path()));
        let preview = ui.scope_builder(scope, |ui| match &mut self.view {
            TabView::Clip(editor) => editor.show(ui, cx, &self.file),
            TabView::Scene(editor) => editor.show(ui, cx, &self.file),
            TabView::Sheet(editor) => editor.show(ui, cx, &self.file),
        });
        self.banners(ui, cx, preview.inner);
    }

    fn part(&self) -> Part {
        match &self.view {
            TabView::Clip(editor) => Part::Clip(editor.name().clone()),
            TabView::Scene(_) => Part::Scene,
            TabView::Sheet(editor) => Part::Sheet(editor.name().clone()),
        }
    }

    fn turn_to(&mut self, part: Part) {
        if part != self.part() {
            self.view = part.into_view();
            self.shown = None;
        }
    }

    fn frame_count(&self) -> usize {
        let clip = self.clip().and_then(|name| self.file.document().clips.get(name));
        clip.map_or(0, |clip| self.file.scope().frames_of(clip).len())
    }

    /// Gives the view the open file's latest version.
    fn update_view(&mut self) {
        if !self.part().is_in(&self.file) {
            self.turn_to(Part::usual(&self.file));
        }
        let revision = Some(self.file.revision());
        if std::mem::replace(&mut self.shown, revision) != revision {
            match (&mut self.view, self.file.loaded()) {
                (TabView::Clip(editor), Ok(loaded)) => editor.load(loaded),
                (TabView::Scene(editor), Ok(loaded)) => editor.load(loaded),
                (TabView::Sheet(editor), Ok(loaded)) => editor.load(loaded),
                (TabView::Scene(editor), Err(_)) => editor.fall_behind(self.file.document()),
                (_, Err(_)) => {}
            }
        }
    }

    /// A file with more in it than one clip, or than a scene, gets a list of its parts. So does
    /// one that has been turned to a sheet, for the way back.
    fn choose_view(&mut self, ui: &mut Ui) {
        let (document, mut chosen) = (self.file.document(), self.part());
        let has_scene = chosen == Part::Scene
            || Part::usual(&self.file) == Part::Scene
            || document.machines.0.len() + document.timelines.0.len() + document.emitters.0.len()
                > 0;
        if document.clips.0.len()
            + usize::from(has_scene)
            + usize::from(matches!(chosen, Part::Sheet(_)))
            < 2
        {
            return;
        }
        Panel::top("parts").frame(theme::panel()).show(ui, |ui| {
            widgets::form::row(ui, "Editing", |ui| {
                let menu =
                    ComboBox::from_id_salt("part").width(220.0).selected_text(chosen.title());
                menu.show_ui(ui, |ui| {
                    let clips = document.clips.iter().map(|(name, _)| Part::Clip(name.clone()));
                    let sheets = document.sheets.iter().map(|(name, _)| Part::Sheet(name.clone()));
                    for part in
                        has_scene.then_some(Part::Scene).into_iter().chain(clips).chain(sheets)
                    {
                        let title = part.title();
                        ui.selectable_value(&mut chosen, part, title);
                    }
                });
            });
        });
        self.turn_to(chosen);
    }

    /// Says what is wrong over the top of the `preview`, so that no control moves.
    fn banners(&self, ui: &mut Ui, cx: &mut PanelContext<'_>, preview: Rect) {
        let own_error = match &self.view {
            TabView::Clip(editor) => editor.error().filter(|_| self.frame_count() > 0),
            TabView::Scene(editor) => editor.error(),
            TabView::Sheet(editor) => editor.error(),
        };
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("banners").max_rect(preview));
        ui.set_clip_rect(preview);
        ui.spacing_mut().item_spacing.y = 0.0;
        self.warn_of_disk(ui, cx);
        if let Some(error) = self.file.loaded().err().or(own_error) {
            widgets::banner(ui, theme::ERROR, &without_root(cx.library.root(), error), |ui| {
                if let Some(link) = self.file.broken_link()
                    && ui.button(format!("Relink {link}…")).clicked()
                {
                    cx.ask(Request::Relink(link.into()));
                }
            });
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
        widgets::banner(ui, theme::LIVE, &text, |ui| {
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
