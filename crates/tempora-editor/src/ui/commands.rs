//! Carries out what panels and dialogs ask for.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};

use super::context::{NewKind, Request};
use super::dialogs::{self, Answer, Dialog, FileNameForm, Picker};
use super::purpose::Purpose;
use super::widgets::{file_name, without_root};
use super::{Closing, Editor, Tab};
use crate::model::{Asset, AssetKind, Edit, Hazard, OpenFile, SaveError};

impl Editor {
    /// Shows a clip or a scene, or else what is wrong with the file.
    pub fn open(&mut self, path: &Path) {
        self.broken = None;
        if let Some(index) = self.tabs.iter().position(|tab| tab.file().path() == path) {
            self.active = index;
            return;
        }
        let asset = self.library.get(path);
        let outcome = match asset.filter(|asset| !asset.kind().is_editable()) {
            Some(asset) => asset.error().map(|error| Err(error.clone().into())),
            None => Some(OpenFile::open(path)),
        };
        match outcome {
            Some(Ok(file)) => self.add_tab(file),
            Some(Err(error)) if path.symlink_metadata().is_ok() => {
                self.broken = Some((path.into(), error));
            }
            _ => {}
        }
    }

    pub(super) fn act(&mut self, request: Request) {
        self.status = None;
        match request {
            Request::Open(path) => self.open(&path),
            Request::New { kind, folder, images } => {
                self.dialog =
                    Some(Dialog::New { kind, images, name_form: FileNameForm::new(folder, kind) });
            }
            Request::Edit(edit) => self.edit(edit),
            Request::Pick(purpose) => {
                self.dialog = Some(Dialog::Pick(Box::new(Picker::new(purpose, None))));
            }
            Request::Use(purpose, files) => self.use_assets(purpose, &files),
            Request::Add(files) => {
                if let Some(purpose) = self.tab().map(|tab| tab.usual_purpose()) {
                    self.use_assets(purpose, &files);
                }
            }
            Request::Undo => self.file_mut().into_iter().for_each(OpenFile::undo),
            Request::Redo => self.file_mut().into_iter().for_each(OpenFile::redo),
            Request::Save => self.save(None, &[]),
            Request::SaveAs => {
                self.dialog = self.file().map(|file| Dialog::SaveAs(FileNameForm::of(file)));
            }
            Request::Reload => {
                if let Some(Err(error)) = self.file_mut().map(OpenFile::reload) {
                    self.complain(error);
                }
            }
            Request::Select(index) | Request::Close(index) if index >= self.tabs.len() => {}
            Request::Select(index) => self.select_tab(index),
            Request::Close(index) if !self.tabs[index].file().is_unsaved() => {
                self.remove_tab(index);
            }
            Request::Close(index) => {
                self.select_tab(index);
                self.closing = Some(Closing::Tab);
            }
            Request::Quit => self.closing = Some(Closing::Window),
            Request::Complain(message) => self.complain(message),
        }
    }

    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let open: Vec<_> = self.tabs.iter().map(|tab| tab.file().path()).collect();
        let cx = dialogs::DialogContext {
            library: &self.library,
            open: &open,
            active: open.get(self.active).copied(),
        };
        let Some(answer) = dialog.show(ctx, &cx, &mut self.thumbnails) else {
            self.dialog = Some(dialog);
            return;
        };
        ctx.request_repaint();
        match answer {
            Answer::Cancel => self.closing = None,
            Answer::Create { kind: NewKind::Scene, path, .. } => {
                self.add_tab(OpenFile::new_scene(path));
            }
            Answer::Create { kind: NewKind::Clip, path, images } => {
                self.add_tab(OpenFile::new_clip(path));
                self.act(Request::Add(images));
            }
            Answer::Edit(edit) => self.act(Request::Edit(edit)),
            Answer::Save { path, accepted } => self.save(path, &accepted),
            Answer::Discard => self.remove_tab(self.active),
        }
    }

    /// Asks about the next unsaved file that is to close, or closes if there is none.
    pub(super) fn go_on_closing(&mut self, ctx: &Context) {
        let Some(closing) = self.closing.filter(|_| self.dialog.is_none()) else { return };
        let is_in_the_way = |&index: &usize| {
            (closing == Closing::Window || index == self.active)
                && self.tabs[index].file().is_unsaved()
        };
        match ((0..self.tabs.len()).find(is_in_the_way), closing) {
            (Some(index), _) => {
                self.select_tab(index);
                self.dialog = Some(Dialog::Unsaved);
            }
            (None, Closing::Tab) => self.remove_tab(self.active),
            (None, Closing::Window) => {
                self.closing = None;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        ctx.request_repaint();
    }

    fn tab(&mut self) -> Option<&mut Tab> {
        self.tabs.get_mut(self.active).filter(|_| self.broken.is_none())
    }

    fn file_mut(&mut self) -> Option<&mut OpenFile> {
        self.tab().map(Tab::file_mut)
    }

    fn select_tab(&mut self, index: usize) {
        self.active = index;
        self.broken = None;
    }

    fn add_tab(&mut self, file: OpenFile) {
        self.select_tab(self.tabs.len());
        self.tabs.push(Tab::new(file));
    }

    fn remove_tab(&mut self, index: usize) {
        self.tabs.remove(index);
        self.active -= usize::from(index < self.active);
        self.active = self.active.min(self.tabs.len().saturating_sub(1));
        self.closing.take_if(|closing| *closing == Closing::Tab);
    }

    fn edit(&mut self, edit: Edit) {
        if let Some(Err(error)) = self.tab().map(|tab| tab.apply(edit)) {
            self.complain(format_args!("That was not done: {error}"));
        }
    }

    fn use_assets(&mut self, purpose: Purpose, files: &[PathBuf]) {
        let assets: Vec<_> = files.iter().filter_map(|file| self.library.get(file)).collect();
        let Some(first) = assets.first() else { return };
        // Otherwise, dragging one of them next would bring them all again.
        self.browser.deselect();
        if let Some(error) = assets.iter().find_map(|asset| asset.error()).cloned() {
            return self.complain(error);
        }
        let parts = assets.iter().filter_map(|asset| asset.contents()).flat_map(|it| &it.parts);
        let sources: Vec<_> =
            parts.map(|part| part.source.clone()).filter(|it| purpose.takes(it)).collect();
        let has_frames = |asset: &&Asset| asset.kind() == AssetKind::Sheet;
        let sheet = assets.iter().copied().find(has_frames);
        if sheet.is_some() || sources.len() > assets.len() {
            let file = sheet.unwrap_or(first).path().to_owned();
            self.dialog = Some(Dialog::Pick(Box::new(Picker::new(purpose, Some(file)))));
        } else if sources.is_empty() {
            self.complain(format!("{} has nothing that can go there.", file_name(first.path())));
        } else {
            purpose.edits(sources).into_iter().for_each(|edit| self.edit(edit));
        }
    }

    fn save(&mut self, path: Option<PathBuf>, accepted: &[Hazard]) {
        let Some(file) = self.file_mut() else { return };
        let path = path.unwrap_or_else(|| file.path().into());
        match file.save_as(&path, accepted) {
            Ok(()) => {
                self.status = Some(Ok(format!("Saved {}", file_name(&path))));
                self.poll();
            }
            Err(SaveError::Hazards(hazards)) => {
                self.dialog = Some(Dialog::Hazards { path, hazards });
            }
            Err(error) => {
                self.dialog = Some(Dialog::NotSaved(without_root(self.library.root(), error)));
            }
        }
    }

    fn complain(&mut self, message: impl std::fmt::Display) {
        self.status = Some(Err(without_root(self.library.root(), message)));
    }
}
